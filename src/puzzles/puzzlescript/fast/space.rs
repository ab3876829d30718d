//! A reduced level as a state space, in which a whole walk is one edge.
//!
//! Its states are the positions after a turn that had to be played, and those from which one has to
//! be. An edge to the second kind notes the inputs to play. No walks are listed from there, because
//! the state that the walk began in has edges to the same places that are no longer.

use super::breadth_first::ReducedRules;
use super::cells::Cells;
use super::reduced::Guides;
use super::walk::{Flood, WalkMap, Walker};
use crate::generate::Dice;
use crate::model::Move;
use crate::puzzles::puzzlescript::bitboard::ones;
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::run::board::Board;
use crate::puzzles::puzzlescript::run::engine::{Engine, Simulator};
use crate::search::{Budget, Edge, Estimate, Rules, StateSpace, Step, Stop, Successors, scratch};

/// How many positions of a random game are sampled to decide whether mapping walks pays.
const SAMPLES: usize = 128;
/// A map costs as much as a few turns, so it has to settle this many of a hundred moves.
const MIN_SETTLED_PERCENT: usize = 40;
/// A lower bound that starts under this is too weak to pay for A*.
const MIN_USEFUL_BOUND: u32 = 4;

pub struct WalkSpace<'a> {
    rules: ReducedRules<'a>,
    engine: &'a Engine,
    guides: &'a Guides,
    start: Vec<u64>,
    /// The inputs to search, as bits by [`Motion`].
    inputs: u8,
    /// Empty if walks aren't mapped.
    walkers: &'a [Walker],
}

pub struct Scratch {
    simulator: Simulator,
    map: WalkMap,
    flood: Flood,
    cells: [Cells; 4],
}

impl<'a> WalkSpace<'a> {
    pub(super) fn new(rules: ReducedRules<'a>, guides: &'a Guides, budget: &Budget) -> Self {
        let (engine, mut start) = (rules.engine, vec![0; rules.key_words()]);
        engine.pack(&scratch(&rules, budget), &mut start);
        let inputs = rules.moves.iter().map(|&mv| 1 << Motion::from_move(mv) as u8).sum();
        Self { rules, engine, guides, start, inputs, walkers: &guides.walkers }
    }

    /// Maps no walks if they would settle too few of the moves of a short random game.
    pub fn with_walks_if_they_pay(self, budget: &Budget) -> Result<Self, Stop> {
        let (mut scratch, mut key) = (self.scratch(budget), self.start.clone());
        let (inputs, mut dice) = (Vec::from_iter(ones(self.inputs.into())), Dice::new(0, 0));
        let mut settled = 0;
        for _ in (0..SAMPLES).filter(|_| !self.walkers.is_empty()) {
            self.engine.prepare_expansion(&mut scratch.simulator, &key);
            let turns = self.map_walks(&mut scratch).map(|(_, cell)| scratch.map.turns_from(cell));
            settled += (self.inputs & !turns.unwrap_or(!0)).count_ones() as usize;
            if self.play(&mut scratch, dice.pick(&inputs)) == Some(Step::On) {
                self.engine.pack(&scratch.simulator, &mut key);
            }
            budget.poll()?;
        }
        let pays = 100 * settled > MIN_SETTLED_PERCENT * SAMPLES * inputs.len();
        Ok(Self { walkers: if pays { self.walkers } else { &[] }, ..self })
    }

    /// Whether A* is likely to be faster here than breadth-first search, which costs less a state.
    pub fn suits_astar(&self, budget: &Budget) -> bool {
        let bound = self.lower_bound(scratch(&self.rules, budget).board(), None);
        !self.walkers.is_empty() || bound.is_none_or(|bound| bound >= MIN_USEFUL_BOUND)
    }

    #[inline]
    fn lower_bound(&self, board: &Board, walked: Option<(usize, usize)>) -> Option<u32> {
        let can_prune = self.rules.deadlocks.is_some();
        if can_prune {
            self.guides.lower_bound.of(&self.engine.program, board, walked)
        } else {
            Some(1)
        }
    }

    /// Maps the base position if it can be, and gives the player and its cell.
    #[inline]
    fn map_walks(&self, scratch: &mut Scratch) -> Option<(&'a Walker, usize)> {
        self.walkers.first()?;
        let (plane, cell) = self.engine.program.only_player(&scratch.simulator.base().words)?;
        let walker = self.walkers.iter().find(|walker| walker.plane == plane)?;
        scratch
            .map
            .update(self.engine, &mut scratch.simulator, walker, cell)
            .then_some((walker, cell))
    }

    /// Plays an input from the base position. Gives `None` if it is of no use.
    #[inline]
    fn play(&self, scratch: &mut Scratch, input: usize) -> Option<Step<()>> {
        self.rules.try_input(&mut scratch.simulator, Motion::ALL[input]).map(|step| step.map(drop))
    }

    /// Moves the player of `key` from one cell to another.
    #[inline]
    fn move_player(&self, key: &mut [u64], walker: &Walker, cells: [usize; 2], budget: &Budget) {
        let first = walker.plane * self.engine.program.grid.words() * 64;
        if !cells.iter().all(|cell| self.engine.codec.flip(key, first + cell)) {
            budget.abort(Stop::Bug);
        }
    }

    /// Whether the move just played changed nothing but the player.
    #[inline]
    fn only_walked(&self, simulator: &Simulator) -> bool {
        let program = &self.engine.program;
        let (words, [before, after]) =
            (program.grid.words(), [simulator.base(), simulator.board()]);
        let mut others = program.layout.changing_words.clone().step_by(words);
        others.all(|at| {
            (at..at + words).all(|word| before.words[word] == after.words[word])
                || program.player.starts.contains(&at)
        })
    }
}

impl StateSpace for WalkSpace<'_> {
    type Move = Move;
    type Scratch = Scratch;

    fn start(&self) -> &[u64] {
        &self.start
    }

    fn scratch(&self, budget: &Budget) -> Scratch {
        let (program, simulator) = (&self.engine.program, scratch(&self.rules, budget));
        Scratch {
            map: WalkMap::new(program, simulator.board(), self.inputs),
            flood: Flood::new(&program.grid),
            cells: std::array::from_fn(|_| Cells::new(&program.grid)),
            simulator,
        }
    }

    fn expand(&self, key: &[u64], note: u8, scratch: &mut Scratch, edges: &mut Successors) {
        // Putting rules to sleep pays only if several turns are played.
        if note.is_power_of_two() {
            self.engine.set_base(&mut scratch.simulator, key);
        } else {
            self.engine.prepare_expansion(&mut scratch.simulator, key);
        }
        let mut inputs = if note == 0 { self.inputs } else { note };
        if let Some((walker, here)) = (note == 0).then(|| self.map_walks(scratch)).flatten() {
            let Scratch { map, flood, simulator, .. } = scratch;
            let bound_on = |cell| self.lower_bound(simulator.base(), Some((walker.plane, cell)));
            let involves_player = self.guides.lower_bound.involves_player;
            let bound_here = bound_on(here);
            flood.for_each_turn(map, here, |cell, distance, inputs| {
                let bound = if involves_player { bound_on(cell) } else { bound_here };
                let Some(bound) = bound else { return };
                edges.add(Edge::walk(distance, inputs).with_bound(bound), |there| {
                    there.copy_from_slice(key);
                    self.move_player(there, walker, [here, cell], simulator.budget());
                });
            });
            inputs &= map.turns_from(here);
        }
        let is_alone = edges.wants_walks()
            && self.engine.program.only_player(&scratch.simulator.base().words).is_some();
        for input in ones(inputs.into()) {
            match self.play(scratch, input) {
                Some(Step::On) => {
                    let simulator = &scratch.simulator;
                    let Some(bound) = self.lower_bound(simulator.board(), None) else { continue };
                    let is_walk = is_alone && self.only_walked(simulator);
                    let edge = if is_walk { Edge::walk(1, 0) } else { Edge::MOVE };
                    edges.add(edge.with_bound(bound), |key| self.engine.pack(simulator, key));
                }
                Some(Step::Won) => edges.add_win(),
                _ => {}
            }
        }
    }

    fn moves_between(
        &self,
        from: &[u64],
        to: Option<&[u64]>,
        scratch: &mut Scratch,
    ) -> Option<Vec<Move>> {
        self.engine.prepare_expansion(&mut scratch.simulator, from);
        let mut key = from.to_vec();
        let single = ones(self.inputs.into()).find(|&input| match self.play(scratch, input) {
            Some(Step::On) => {
                self.engine.pack(&scratch.simulator, &mut key);
                to == Some(&key)
            }
            step => step == Some(Step::Won) && to.is_none(),
        });
        if let Some(input) = single {
            return Some(vec![Motion::ALL[input].as_move()]);
        }
        let (_, here) = self.map_walks(scratch)?;
        self.engine.set_base(&mut scratch.simulator, to?);
        let (_, there) = self.engine.program.only_player(&scratch.simulator.base().words)?;
        let steps = scratch.flood.walk(&scratch.map, &self.engine.program.grid, here, there)?;
        Some(steps.into_iter().map(Motion::as_move).collect())
    }

    fn evaluate(&self, key: &[u64], scratch: &mut Scratch, features: &mut Vec<u32>) -> Estimate {
        self.engine.codec.changed_fields(key, features);
        self.engine.set_base(&mut scratch.simulator, key);
        let (program, board) = (&self.engine.program, scratch.simulator.base());
        self.guides.estimator.estimate(program, board, &mut scratch.cells)
    }
}
