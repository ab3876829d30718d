//! A reduced level as rules for breadth-first search: from one position, less its deadlocks.

use super::prune::Deadlocks;
use crate::model::Move;
use crate::puzzles::puzzlescript::compile::ObjectPlanes;
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::run::engine::{Engine, MoveError, Simulator};
use crate::puzzles::puzzlescript::run::turn::Position;
use crate::search::{Budget, Rules, Step};

pub struct ReducedRules<'a> {
    pub engine: &'a Engine,
    pub deadlocks: Option<&'a Deadlocks>,
    pub from: &'a Position<ObjectPlanes>,
    pub moves: &'a [Move],
}

impl Rules for ReducedRules<'_> {
    type State = Simulator;
    type Move = Move;
    type Reason = MoveError;

    fn start(&self) -> (Simulator, Step<MoveError>) {
        (self.engine.simulator(self.from, &Budget::unlimited()), Step::On)
    }

    fn set_budget(&self, simulator: &mut Simulator, budget: &Budget) {
        simulator.set_budget(budget.clone());
    }

    fn moves(&self) -> &[Move] {
        self.moves
    }

    fn step(&self, simulator: &mut Simulator, mv: Move) -> Step<MoveError> {
        self.engine.play(simulator, Motion::from_move(mv), |_| ())
    }

    #[inline]
    fn key_words(&self) -> usize {
        self.engine.key_words()
    }

    #[inline]
    fn pack(&self, simulator: &Simulator, packed: &mut [u64]) {
        self.engine.pack(simulator, packed);
    }

    fn unpack(&self, packed: &[u64], simulator: &mut Simulator) {
        self.engine.unpack(packed, simulator);
    }

    #[inline]
    fn expand(
        &self,
        packed: &[u64],
        simulator: &mut Simulator,
        mut visit: impl FnMut(Step<MoveError>, &Simulator),
    ) {
        self.engine.prepare_expansion(simulator, packed);
        for &mv in self.moves {
            if let Some(step) = self.try_input(simulator, Motion::from_move(mv)) {
                visit(step, simulator);
            }
        }
    }
}

impl ReducedRules<'_> {
    /// Makes one move from the base position. Gives `None` if it changes nothing, or makes a
    /// deadlock.
    #[inline(always)]
    pub fn try_input(&self, simulator: &mut Simulator, input: Motion) -> Option<Step<MoveError>> {
        let step = self.engine.try_input(simulator, input)?;
        let is_deadlocked = |deadlocks: &Deadlocks| {
            deadlocks.is_deadlocked(&self.engine.program, simulator.base(), simulator.board())
        };
        (step != Step::On || !self.deadlocks.is_some_and(is_deadlocked)).then_some(step)
    }
}
