//! A level being played: the one place where moves meet the plain rules.

use super::{Engine, Move, Puzzle, Verdict, Why, plural};
use crate::search::{BreadthFirst, Budget, Step, Stopped};
use std::ops::Deref;

use super::scene::Scene;

/// A level and the position that play has reached in it.
pub trait Position: Send + Sync {
    /// Makes a move. An illegal one changes nothing.
    fn step(&mut self, mv: Move) -> Step<String>;

    /// `On`, `Won` or `Lost`.
    fn status(&self) -> &Step<String>;

    /// How many moves have been made.
    fn played(&self) -> u64;

    /// A copy, to play on from here without changing this one.
    fn fork<'a>(&self) -> Box<dyn Position + 'a>
    where
        Self: 'a;

    /// Solves the rest of the level.
    fn solve(&self, engine: Engine, budget: &Budget) -> Verdict;

    fn can_win(&self, engine: Engine, budget: &Budget) -> Result<bool, Stopped>;

    fn scene(&self) -> Scene<'_>;

    /// Calls `show` with each scene between this position and the one after `mv`.
    fn substeps(&self, mv: Move, show: &mut dyn FnMut(Scene<'_>));
}

/// `H` holds the puzzle: it is `&P` or `Arc<P>`.
pub(super) struct PuzzlePosition<P: Puzzle, H> {
    puzzle: H,
    state: P::State,
    status: Step<String>,
    played: u64,
}

impl<P: Puzzle, H: Deref<Target = P>> PuzzlePosition<P, H> {
    pub fn start(puzzle: H) -> Self {
        let (state, status) = puzzle.start();
        Self { puzzle, state, status: status.map(|reason| reason.to_string()), played: 0 }
    }

    /// Why `mv` can't even be tried.
    fn reason_to_refuse(&self, mv: Move) -> Option<String> {
        match self.status {
            Step::Won => Some("the level is already won".into()),
            Step::Lost(_) | Step::Illegal(_) => Some("the level is already lost".into()),
            Step::On if !self.puzzle.moves().contains(&mv) => {
                Some(format!("{mv} isn't a move under these rules"))
            }
            Step::On if self.puzzle.horizon() == Some(self.played) => {
                Some(format!("the level allows only {}", plural(self.played, "move")))
            }
            Step::On => None,
        }
    }

    /// `budget`, limited to the moves that the rules still allow.
    fn within_horizon(&self, budget: &Budget) -> Budget {
        budget.within_moves(self.puzzle.horizon().map_or(u64::MAX, |all| all - self.played))
    }

    /// Replays a solution. It skips the bookkeeping of `step`, since there may be millions of moves.
    fn is_won_by(&self, moves: &[Move]) -> bool {
        let (puzzle, mut state) = (&*self.puzzle, self.state.clone());
        let mut step = |mv| puzzle.moves().contains(mv).then(|| puzzle.step(&mut state, *mv));
        let Some((last, others)) = moves.split_last() else { return false };
        puzzle.horizon().is_none_or(|all| self.played + moves.len() as u64 <= all)
            && others.iter().all(|mv| matches!(step(mv), Some(Step::On)))
            && matches!(step(last), Some(Step::Won))
    }

    fn solve_fast(&self, budget: &Budget) -> Option<Verdict> {
        let verdict = self.puzzle.solve_fast(&self.state, budget)?;
        let sound = match &verdict {
            Verdict::Solved(solution) => solution.moves().is_none_or(|moves| self.is_won_by(moves)),
            Verdict::Unsolvable(_) | Verdict::Unknown(_) => true,
        };
        debug_assert!(sound, "a fast engine's solution fails under the plain rules");
        sound.then_some(verdict)
    }
}

impl<P: Puzzle, H: Deref<Target = P> + Clone + Send + Sync> Position for PuzzlePosition<P, H> {
    #[inline]
    fn step(&mut self, mv: Move) -> Step<String> {
        if let Some(reason) = self.reason_to_refuse(mv) {
            return Step::Illegal(reason);
        }
        let step = self.puzzle.step(&mut self.state, mv).map(|reason| reason.to_string());
        if !matches!(step, Step::Illegal(_)) {
            self.played += 1;
            self.status = step.clone();
        }
        step
    }

    fn status(&self) -> &Step<String> {
        &self.status
    }

    fn played(&self) -> u64 {
        self.played
    }

    fn fork<'a>(&self) -> Box<dyn Position + 'a>
    where
        Self: 'a,
    {
        let (state, status) = (self.state.clone(), self.status.clone());
        Box::new(Self { puzzle: self.puzzle.clone(), state, status, played: self.played })
    }

    fn solve(&self, engine: Engine, budget: &Budget) -> Verdict {
        match &self.status {
            Step::On => {}
            Step::Won => return Verdict::shortest(Vec::new()),
            Step::Lost(reason) | Step::Illegal(reason) => {
                return Verdict::Unsolvable(Why::new("lost", reason));
            }
        }
        let budget = self.within_horizon(budget);
        let fast = (engine == Engine::Fast).then(|| self.solve_fast(&budget)).flatten();
        fast.unwrap_or_else(|| {
            Verdict::search(&*self.puzzle, &self.state, &budget, |search| {
                self.puzzle.explain(search)
            })
        })
    }

    fn can_win(&self, engine: Engine, budget: &Budget) -> Result<bool, Stopped> {
        if self.status != Step::On {
            return Ok(self.status == Step::Won);
        }
        let budget = self.within_horizon(budget);
        let fast = (engine == Engine::Fast).then(|| self.puzzle.can_win_fast(&self.state, &budget));
        let plain =
            || Ok(BreadthFirst::new(&*self.puzzle, &self.state, &budget)?.solve()?.is_some());
        fast.flatten().unwrap_or_else(plain)
    }

    fn scene(&self) -> Scene<'_> {
        self.puzzle.scene(&self.state)
    }

    fn substeps(&self, mv: Move, show: &mut dyn FnMut(Scene<'_>)) {
        if self.reason_to_refuse(mv).is_none() {
            self.puzzle.substeps(&self.state, mv, show);
        }
    }
}
