//! Any [`Rules`] as a state space, with an edge for each move.

use super::space::{Edge, Estimate, StateSpace, Successors};
use crate::search::{Budget, Rules, Step, scratch};

pub struct SingleMoves<'a, R> {
    rules: &'a R,
    start: Vec<u64>,
}

impl<'a, R: Rules> SingleMoves<'a, R> {
    /// Begins at `from`, a position in which play goes on.
    pub fn new(rules: &'a R, from: &R::State) -> Self {
        let mut start = vec![0; rules.key_words()];
        rules.pack(from, &mut start);
        Self { rules, start }
    }
}

impl<R: Rules> StateSpace for SingleMoves<'_, R> {
    type Move = R::Move;
    type Scratch = R::State;

    fn start(&self) -> &[u64] {
        &self.start
    }

    fn scratch(&self, budget: &Budget) -> R::State {
        scratch(self.rules, budget)
    }

    fn expand(&self, key: &[u64], _note: u8, scratch: &mut R::State, edges: &mut Successors) {
        self.rules.expand(key, scratch, |step, state| match step {
            Step::On => edges.add(Edge::MOVE, |key| self.rules.pack(state, key)),
            Step::Won => edges.add_win(),
            Step::Lost(_) | Step::Illegal(_) => {}
        });
    }

    fn moves_between(
        &self,
        from: &[u64],
        to: Option<&[u64]>,
        state: &mut R::State,
    ) -> Option<Vec<R::Move>> {
        crate::search::rules::move_between(self.rules, from, to, state).map(|mv| vec![mv])
    }

    fn evaluate(&self, key: &[u64], state: &mut R::State, features: &mut Vec<u32>) -> Estimate {
        self.rules.unpack(key, state);
        let before = features.len();
        self.rules.features(state, features);
        if features.len() == before {
            // Each byte of the key that has changed, with its value.
            for at in 0..8 * key.len() {
                let byte = |key: &[u64]| u32::from(key[at / 8].to_le_bytes()[at % 8]);
                if byte(key) != byte(&self.start) {
                    features.push((at as u32) << 8 | byte(key));
                }
            }
        }
        self.rules.estimate(state)
    }
}
