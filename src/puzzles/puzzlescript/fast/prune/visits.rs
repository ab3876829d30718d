//! A lower bound from cells that the player has to visit, such as dots to eat or tiles to paint.
//!
//! Suppose that a cell breaks a win condition, that none of the condition's objects can step, and
//! that each rule which could put it right needs the player nearby. The player must then get there.
//! If it can put right only so many cells in a move, each of the others takes a move more.

use super::live_rules::{LiveRules, placed_terms};
use super::travel::{NEVER, Travel};
use crate::puzzles::puzzlescript::bitboard::ones;
use crate::puzzles::puzzlescript::compile::{Rule, Term};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::win_conditions::{self, Quantifier};
use crate::puzzles::puzzlescript::run::board::Board;
use crate::puzzles::puzzlescript::run::program::{Program, WinCondition};
use crate::search::{Reservation, Stop};

/// The most pairs of cells for which a distance is kept.
const MAX_PAIRS: usize = 1 << 19;

pub struct Visits {
    /// The index of the win condition.
    condition: usize,
    /// For each cell that may break it: the moves to put that right, for each cell of the player's.
    distances: Vec<Box<[u16]>>,
    per_move: Option<u32>,
    _memory: Reservation,
}

impl Visits {
    pub fn new(live: &LiveRules, player: &Travel, index: usize) -> Result<Option<Self>, Stop> {
        let (bounds, condition) = (live.bounds, &live.game.win_conditions[index]);
        let (grid, cells) = (bounds.grid, bounds.possible_cells(&condition.subject));
        let is_remedy = remedies(live, condition);
        let pairs = cells.len() * grid.cells();
        if player.may_appear || pairs > MAX_PAIRS || !is_fixed(live, condition) {
            return Ok(None);
        }
        // For each cell, those from which the player may put it right, and at what further cost.
        let mut posts = vec![Vec::new(); grid.cells()];
        let mut stays_put = live.never_start_player() && live.take_one_turn_a_move();
        for rule in &live.rules {
            bounds.budget.poll()?;
            for remedy in placed_terms(rule).filter(|it| is_remedy(it.term)) {
                let Some(beside) = live.player_beside(rule, remedy) else { return Ok(None) };
                let is_before_moving = is_before_moving(live, player, rule, beside.term);
                stays_put &= player.jumps.is_empty()
                    || (is_before_moving && player.jumps.iter().all(|it| it.cost == 1));
                let starts = &bounds.start_cells(rule).expect("the rule is live")[remedy.part];
                let at = |start: usize, steps| {
                    start.wrapping_add_signed(steps * grid.stride(rule.direction))
                };
                for start in starts.iter() {
                    posts[at(start, remedy.steps)]
                        .push((at(start, beside.steps), is_before_moving.into()));
                }
            }
        }
        let _memory = bounds.budget.reserve(pairs * size_of::<u16>())?;
        let mut distances = vec![Box::default(); grid.cells()];
        for cell in cells.iter() {
            distances[cell] = player.distances(posts[cell].iter().copied(), grid, bounds.budget)?;
        }
        let places = stays_put.then(|| live.places_per_turn(&is_remedy)).flatten();
        let per_move = places.map(|places| (places * live.count(&player.objects)).max(1) as u32);
        Ok(Some(Self { condition: index, distances, per_move, _memory }))
    }

    /// The moves that players on `players` need, or `None` if they can't put every cell right.
    #[inline]
    pub fn moves(&self, program: &Program, board: &Board, players: &[usize]) -> Option<u32> {
        let condition: &WinCondition = &program.win_conditions[self.condition];
        let (mut nearest, mut farthest, mut count) = (NEVER, 0, 0_u32);
        for word in 0..program.grid.words() {
            for bit in ones(condition.witnesses(&board.words, word)) {
                let distances = &self.distances[64 * word + bit];
                let distance = players.iter().fold(NEVER, |least, &it| least.min(distances[it]));
                (nearest, farthest, count) =
                    (nearest.min(distance), farthest.max(distance), count + 1);
            }
        }
        let in_turn = self
            .per_move
            .filter(|_| count > 0)
            .map(|per_move| u32::from(nearest.max(1)) + count.div_ceil(per_move) - 1);
        (farthest < NEVER).then(|| in_turn.unwrap_or(0).max(farthest.into()))
    }
}

/// Whether the cells that break `condition` can change only where a rule rewrites them.
fn is_fixed(live: &LiveRules, condition: &win_conditions::WinCondition) -> bool {
    let mut meanings = condition.target.iter().chain([&condition.subject]);
    let is_still = |object| {
        Motion::DIRECTIONS.iter().all(|&way| live.bounds.departures(object, way).is_empty())
    };
    condition.quantifier != Quantifier::Some
        && meanings.all(|meaning| {
            let objects = live.objects(meaning);
            !meaning.is_aggregate()
                && objects.is_disjoint(&live.player)
                && objects.ones().all(is_still)
        })
}

/// Tells whether a term may make a cell stop breaking `condition`.
fn remedies(live: &LiveRules, condition: &win_conditions::WinCondition) -> impl Fn(&Term) -> bool {
    let subject = live.objects(&condition.subject);
    let target = condition.target.as_ref().map(|target| live.objects(target));
    let is_all = condition.quantifier == Quantifier::All;
    move |term| {
        live.destroys(term, &subject)
            || target.as_ref().is_some_and(|it| {
                if is_all { live.creates(term, it) } else { live.destroys(term, it) }
            })
    }
}

/// Whether `rule` matches only before the player has done anything that costs this move.
fn is_before_moving(live: &LiveRules, player: &Travel, rule: &Rule, beside: &Term) -> bool {
    let may_have_jumped =
        beside.motions.has(Motion::Stationary) && player.jumps.iter().any(|jump| jump.cost == 1);
    !rule.late && !live.may_run_again(rule) && !may_have_jumped
}
