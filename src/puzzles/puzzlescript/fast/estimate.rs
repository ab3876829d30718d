//! Guessing how far a board is from a win, to guide the search for any solution.
//!
//! Each cell that breaks a win condition is an unmet goal. The distance adds up how far each is
//! from an object that would put it right, and how far the player is from the nearest of those.

use super::cells::Cells;
use super::prune::LiveRules;
use crate::puzzles::puzzlescript::bitboard::{Bitboard, ones};
use crate::puzzles::puzzlescript::compile::{CompiledGame, OccupantSet, Rule};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::syntax::Commands;
use crate::puzzles::puzzlescript::parse::win_conditions::Quantifier;
use crate::puzzles::puzzlescript::plan::bounds::Bounds;
use crate::puzzles::puzzlescript::run::board::{Board, is_blank};
use crate::puzzles::puzzlescript::run::engine::Engine;
use crate::puzzles::puzzlescript::run::program::{ObjectQuery, Program, WinCondition};
use crate::search::{Budget, Estimate, Stop};

/// Cells that are further from a landmark count as this far, which keeps measuring them quick.
const MAX_LANDMARK_DISTANCE: u32 = 1 << 10;

pub struct Estimator {
    conditions: Vec<WinCondition>,
    /// For each condition, the place that it leads to, if that is fixed.
    landmarks: Vec<Option<Landmark>>,
    /// For each direction, the cells with a neighbour that way, among those that the player or an
    /// object of a condition can ever be on. Distances are measured over them.
    terrain: [Box<[u64]>; 4],
}

/// Cells such as an exit, which never change, so that distances from them are measured only once.
struct Landmark {
    /// What has to get there.
    traveller: ObjectQuery,
    distances: Box<[u32]>,
}

impl Estimator {
    pub fn new(live: &LiveRules, program: &Program) -> Self {
        let (grid, mut conditions) = (live.bounds.grid, program.win_conditions.clone());
        let mut objects = live.player.clone();
        for condition in &live.game.win_conditions {
            condition
                .target
                .iter()
                .chain([&condition.subject])
                .for_each(|it| objects |= live.objects(it));
        }
        if let Some(meeting) = meeting_to_win(live) {
            meeting.iter().for_each(|set| objects |= set);
            conditions.push(as_condition(meeting, program));
        }
        let cells =
            objects.ones().fold(grid.no_cells(), |cells, it| &cells | live.bounds.cells(it));
        let terrain = |way| grid.plane(&(&grid.predecessors(&grid.all_cells, way) & &cells));
        let landmarks =
            conditions.iter().map(|it| Landmark::new(it, live, program, &cells)).collect();
        Self { conditions, landmarks, terrain: Motion::DIRECTIONS.map(terrain) }
    }

    pub fn estimate(&self, program: &Program, board: &Board, scratch: &mut [Cells; 4]) -> Estimate {
        let ([from, to, spare, work], board) = (scratch, &*board.words);
        let (mut estimate, words) = (Estimate::default(), to.len());
        // Where the player has something to do.
        work.fill(0);
        for (condition, landmark) in self.conditions.iter().zip(&self.landmarks) {
            let by_landmark = || landmark.as_ref().map(|it| it.distance(board, words));
            let subject = |word| condition.subject.cells(board, word);
            let target = |word| condition.target.cells(board, word);
            to.set_with(|word| condition.witnesses(board, word));
            match (condition.quantifier, is_blank(to)) {
                (Quantifier::All, false) => {
                    from.set_with(|word| target(word) & !subject(word));
                    work.add(from);
                    work.add(to);
                    estimate.goals += to.count();
                    estimate.distance +=
                        by_landmark().unwrap_or_else(|| self.distance([from, to, spare], false));
                }
                (Quantifier::Some, true) => {
                    from.set_with(target);
                    to.set_with(subject);
                    estimate.goals += 1;
                    estimate.distance +=
                        by_landmark().unwrap_or_else(|| self.distance([from, to, spare], true));
                }
                (Quantifier::No, false) => {
                    work.add(to);
                    estimate.goals += to.count();
                }
                _ => {}
            }
        }
        from.set_with(|word| program.player.cells(board, word));
        estimate.distance += self.distance([from, work, spare], true);
        estimate
    }

    /// The sum of the distances from the nearest of `from` to each of `to`, or only the least of
    /// them. It overwrites all three sets.
    fn distance(&self, [from, to, next]: [&mut Cells; 3], only_least: bool) -> u32 {
        let (mut sum, all) = (0, to.count());
        loop {
            to.iter_mut().zip(from.iter()).for_each(|(to, from)| *to &= !from);
            let left = to.count();
            if left == 0 || (only_least && left < all) {
                return sum;
            }
            sum += if only_least { 1 } else { left };
            let mut grown = 0;
            next.set_with(|word| {
                let entered = |way: usize| from.ahead(way, word) & self.terrain[way][word];
                let entered = entered(0) | entered(1) | entered(2) | entered(3);
                grown |= entered & !from[word];
                entered | from[word]
            });
            if grown == 0 {
                return sum;
            }
            std::mem::swap(from, next);
        }
    }
}

impl Landmark {
    fn new(
        condition: &WinCondition,
        live: &LiveRules,
        program: &Program,
        terrain: &Bitboard,
    ) -> Option<Self> {
        let (grid, board) = (&program.grid, Board::new(program, live.initial));
        let is_fixed = |query: &ObjectQuery| {
            !query.starts.is_empty()
                && !query.starts.iter().any(|it| program.layout.changing_words.contains(it))
        };
        let WinCondition { subject, target, quantifier } = condition;
        // A condition without a target, such as `some Key`, has nothing that travels.
        let (place, traveller) = [(target, subject), (subject, target)]
            .into_iter()
            .find(|(place, traveller)| is_fixed(place) && !traveller.starts.is_empty())?;
        let mut ring = Bitboard::of(
            grid.cells(),
            (0..grid.cells()).filter(|&it| place.contains(&board.words, it)),
        );
        // With several places to fill, it matters which are still free.
        (*quantifier == Quantifier::Some || (*quantifier == Quantifier::All && ring.len() == 1))
            .then_some(())?;
        let (mut distances, mut unseen) = (vec![0; grid.cells()], terrain - &ring);
        for distance in 1..MAX_LANDMARK_DISTANCE {
            let beside = Motion::DIRECTIONS.map(|way| grid.predecessors(&ring, way));
            ring = &beside.iter().fold(grid.no_cells(), |all, next| &all | next) & &unseen;
            unseen = &unseen - &ring;
            ring.iter().for_each(|cell| distances[cell] = distance);
            if ring.is_empty() || distance + 1 == MAX_LANDMARK_DISTANCE {
                unseen.iter().for_each(|cell| distances[cell] = distance);
                break;
            }
        }
        Some(Self { traveller: traveller.clone(), distances: distances.into() })
    }

    /// How far the nearest traveller that isn't there yet has to go.
    fn distance(&self, board: &[u64], words: usize) -> u32 {
        let cells = |word| ones(self.traveller.cells(board, word)).map(move |bit| 64 * word + bit);
        let distances = (0..words).flat_map(cells).map(|cell| self.distances[cell]);
        distances.filter(|&distance| distance > 0).min().unwrap_or(0)
    }
}

/// What the `win` commands of a level roughly ask for, as a win condition.
pub fn meeting_condition(
    game: &CompiledGame,
    engine: &Engine,
    budget: &Budget,
) -> Result<Option<WinCondition>, Stop> {
    let (program, initial) = (&engine.program, engine.initial().position.board);
    // Rules that can't match in this level count too, since they are what it falls short of.
    let bounds = Bounds::of_any_level(game, &program.grid, budget)?;
    let meeting = meeting_to_win(&LiveRules::new(game, &bounds, &initial)?);
    Ok(meeting.map(|meeting| as_condition(meeting, program)))
}

fn as_condition(meeting: [OccupantSet; 2], program: &Program) -> WinCondition {
    let [subject, target] = meeting.map(|set| program.query(set.ones()));
    WinCondition { quantifier: Quantifier::Some, subject, target }
}

/// Two sets of objects that a `win` rule needs, such as the player and an exit. Of those that each
/// such rule names, they are the two of which the level has fewest.
fn meeting_to_win(live: &LiveRules) -> Option<[OccupantSet; 2]> {
    let layers = live.bounds.layers;
    let needed = |rule: &Rule| {
        let terms =
            rule.terms().filter(|term| !term.occupants.contains(layers.vacancy(term.layer)));
        let mut sets: Vec<_> = terms
            .map(|term| layers.set(live.found(term).filter(|&it| term.occupants.contains(it))))
            .collect();
        sets.sort_by_key(|set| (live.count(set) == 0, live.count(set)));
        sets.dedup();
        sets
    };
    let (mut first, mut second) = (layers.set([]), layers.set([]));
    for rule in live.rules.iter().filter(|rule| rule.commands.has(Commands::WIN)) {
        if let [one, other, ..] = &needed(rule)[..] {
            first |= one;
            second |= other;
        }
    }
    second.difference_with(&first);
    (!second.is_clear()).then_some([first, second])
}
