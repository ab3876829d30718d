//! Deadlocks, as in Sokoban: positions from which a win condition can never be met.
//!
//! A *dead cell* is one from which an object that must end on a target has no way to one. For an
//! object that must be got rid of, and that no rule destroys, every cell is dead. A level is also
//! lost once fewer objects are left than there are targets to cover. And a set of objects that
//! can't jump is *frozen* if each could move only after another of the set: none can be the first.

use smallvec::{SmallVec, smallvec};

use super::live_rules::{LiveRules, placed_terms};
use super::requirements::{Requirement, binding_conditions, requirements};
use super::travel::{NEVER, Travel};
use crate::puzzles::puzzlescript::bitboard::{Bitboard, ones};
use crate::puzzles::puzzlescript::compile::{Occupant, OccupantSet, Rule};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::win_conditions::Quantifier;
use crate::puzzles::puzzlescript::run::board::Board;
use crate::puzzles::puzzlescript::run::program::{ObjectQuery, Program};
use crate::search::Stop;

/// A larger clump of objects is taken not to be frozen.
const MAX_CLUMP: usize = 16;

#[derive(Default)]
pub struct Deadlocks {
    /// Pairs of an index into the board's words and a mask of the dead cells there.
    dead_cells: Vec<(usize, u64)>,
    /// Objects that may be destroyed but not replaced, and how many of them a win needs.
    quotas: Vec<(ObjectQuery, u32)>,
    freezers: Vec<Freezer>,
}

/// The objects of one layer that may freeze one another.
struct Freezer {
    objects: ObjectQuery,
    /// For each requirement, its objects and its targets.
    targets: Vec<(ObjectQuery, Bitboard)>,
    ways: [Way; 4],
}

/// Stepping in one direction.
struct Way {
    stride: isize,
    departures: Bitboard,
    /// Whether only something else of the same layer, standing behind, can push an object so.
    needs_room_behind: bool,
}

impl Deadlocks {
    pub fn new(live: &LiveRules, program: &Program) -> Result<Self, Stop> {
        let (bounds, mut deadlocks) = (live.bounds, Self::default());
        let mut placed = requirements(live)?;
        for it in placed.iter().filter(|it| it.covers_all && it.travel.may_vanish) {
            deadlocks
                .quotas
                .push((program.query(it.travel.objects.ones()), it.targets.len() as u32));
        }
        for condition in binding_conditions(live)
            .iter()
            .filter(|it| it.quantifier == Quantifier::No && it.target.is_none())
        {
            let objects = live.objects(&condition.subject);
            let mut terms = live.rules.iter().flat_map(|rule| rule.terms());
            if !condition.subject.is_aggregate() && !terms.any(|term| live.destroys(term, &objects))
            {
                objects
                    .ones()
                    .for_each(|it| deadlocks.add_dead_cells(it, bounds.cells(it), program));
            }
        }
        placed.retain(|it| it.places_all);
        for requirement in &placed {
            let distances = requirement.travel.distances(
                requirement.targets.iter().map(|cell| (cell, 0)),
                bounds.grid,
                bounds.budget,
            )?;
            for object in requirement.travel.objects.ones() {
                let dead = bounds.cells(object).iter().filter(|&cell| distances[cell] == NEVER);
                deadlocks.add_dead_cells(object, &Bitboard::of(distances.len(), dead), program);
            }
        }
        for layer in 0..bounds.layers.count() {
            let together: Vec<_> = placed
                .iter()
                .filter(|it| it.travel.layer == layer && it.travel.jumps.is_empty())
                .collect();
            let objects =
                bounds.layers.set(together.iter().flat_map(|it| it.travel.objects.ones()));
            let all = Travel::new(live, objects)?;
            deadlocks
                .freezers
                .extend(all.and_then(|all| Freezer::new(live, &all, &together, program)));
        }
        Ok(deadlocks)
    }

    fn add_dead_cells(&mut self, object: Occupant, cells: &Bitboard, program: &Program) {
        if let Some(plane) = program.layout.objects[object] {
            let words = (plane * program.grid.words()..).zip(cells.words().iter().copied());
            self.dead_cells.extend(words.filter(|&(_, mask)| mask != 0));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.dead_cells.is_empty() && self.quotas.is_empty() && self.freezers.is_empty()
    }

    /// Whether the move from `before` to `board` has made a deadlock.
    #[inline]
    pub fn is_deadlocked(&self, program: &Program, before: &Board, board: &Board) -> bool {
        self.dead_cells.iter().any(|&(word, mask)| board.words[word] & mask != 0)
            || self.quotas.iter().any(|(objects, needed)| {
                let words = 0..program.grid.words();
                words.map(|word| objects.cells(&board.words, word).count_ones()).sum::<u32>()
                    < *needed
            })
            || self.freezers.iter().any(|freezer| {
                (0..program.grid.words()).any(|word| {
                    let cells = |board: &Board| freezer.objects.cells(&board.words, word);
                    ones(cells(board) & !cells(before))
                        .any(|bit| freezer.freezes(board, 64 * word + bit))
                })
            })
    }
}

impl Freezer {
    /// `all` has the objects of all of `requirements`.
    fn new(
        live: &LiveRules,
        all: &Travel,
        requirements: &[&Requirement],
        program: &Program,
    ) -> Option<Self> {
        let rules = || live.rules.iter().copied().chain(live.game.inputs.iter().flatten());
        let ways = Motion::DIRECTIONS.map(|direction| Way {
            stride: program.grid.stride(direction),
            departures: all.departures[direction as usize].clone(),
            needs_room_behind: !live.leave_motions(all.layer)
                && rules().all(|rule| only_pushes(live, rule, &all.objects, direction)),
        });
        // Where nothing needs room, only objects that are stuck by themselves would be found.
        ways.iter().any(|way| way.needs_room_behind).then(|| Self {
            objects: program.query(all.objects.ones()),
            targets: requirements
                .iter()
                .map(|it| (program.query(it.travel.objects.ones()), it.targets.clone()))
                .collect(),
            ways,
        })
    }

    /// Whether the object on `cell` is frozen, in a set of which some member is off its targets.
    fn freezes(&self, board: &Board, cell: usize) -> bool {
        let cells = self.ways[0].departures.words().len() * 64;
        let is_object = |cell: usize| cell < cells && self.objects.contains(&board.words, cell);
        if self.can_move(cell, is_object) {
            return false;
        }
        let (mut clump, mut next): (SmallVec<[usize; MAX_CLUMP]>, _) = (smallvec![cell], 0);
        while let Some(&member) = clump.get(next) {
            for beside in self.ways.iter().map(|way| member.wrapping_add_signed(way.stride)) {
                if is_object(beside) && !clump.contains(&beside) && clump.len() < MAX_CLUMP {
                    clump.push(beside);
                }
            }
            next += 1;
        }
        while let Some(free) =
            clump.iter().position(|&it| self.can_move(it, |it| clump.contains(&it)))
        {
            clump.swap_remove(free);
        }
        let is_misplaced = |&cell: &usize| {
            self.targets.iter().any(|(objects, targets)| {
                objects.contains(&board.words, cell) && !targets.contains(cell)
            })
        };
        clump.iter().any(is_misplaced)
    }

    #[inline]
    fn can_move(&self, cell: usize, is_frozen: impl Fn(usize) -> bool) -> bool {
        self.ways.iter().any(|way| {
            way.departures.contains(cell)
                && !is_frozen(cell.wrapping_add_signed(way.stride))
                && !(way.needs_room_behind && is_frozen(cell.wrapping_add_signed(-way.stride)))
        })
    }
}

/// Whether `rule` sets `objects` moving in `direction` only where the cell behind holds something
/// else in their layer.
fn only_pushes(live: &LiveRules, rule: &Rule, objects: &OccupantSet, direction: Motion) -> bool {
    let forward = match rule.direction {
        along if along == direction => Some(1),
        along if along == direction.rotated(2) => Some(-1),
        _ => None,
    };
    placed_terms(rule).filter(|it| live.starts(it.term, objects) == Some(direction)).all(|pushed| {
        placed_terms(rule).any(|it| {
            (it.part, it.term.layer) == (pushed.part, pushed.term.layer)
                && forward == Some(pushed.steps - it.steps)
                && it.term.occupants.is_disjoint(objects)
        })
    })
}
