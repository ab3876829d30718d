//! A level being played: the one place where moves meet the plain rules, and where a search's
//! verdict is checked before anyone sees it.

use std::ops::Deref;

use super::scene::Scene;
use super::{Engine, Move, Puzzle, Solution, Verdict, Warning, Why, plural};
use crate::search::{BreadthFirst, Budget, Step, Stop, Stopped};

/// A level and the position that play has reached in it.
pub trait Position: Send + Sync {
    /// Makes a move. An illegal one changes nothing, and nor does one that a limit cuts short.
    fn step(&mut self, mv: Move, budget: &Budget) -> Result<Step<String>, Stop>;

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

    /// Caveats about `moves`, which win from here.
    fn win_warnings(&self, moves: &[Move], budget: &Budget) -> Vec<Warning>;

    fn scene(&self) -> Scene<'_>;

    /// Calls `show` with each scene between this position and the one after `mv`.
    fn substeps(
        &self,
        mv: Move,
        budget: &Budget,
        show: &mut dyn FnMut(Scene<'_>),
    ) -> Result<(), Stop>;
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

    /// `budget` for a new search, limited to the moves that the rules still allow.
    fn for_search(&self, budget: &Budget) -> Budget {
        budget
            .renewed()
            .within_moves(self.puzzle.horizon().map_or(u64::MAX, |all| all - self.played))
    }

    /// The verdict of the rules as they are, even if they aren't exact.
    fn search(&self, engine: Engine, budget: &Budget) -> Verdict {
        match &self.status {
            Step::On => {}
            Step::Won => return Verdict::shortest(Vec::new()),
            Step::Lost(reason) | Step::Illegal(reason) => {
                return Verdict::Unsolvable(Why::new("lost", reason));
            }
        }
        let (puzzle, budget) = (&*self.puzzle, &self.for_search(budget));
        let fast = (engine == Engine::Fast).then(|| puzzle.solve_fast(&self.state, budget));
        let verdict = fast.flatten().unwrap_or_else(|| match puzzle.prepare_search(budget) {
            Ok(()) => Verdict::search(puzzle, &self.state, budget, |search| puzzle.explain(search)),
            Err(stop) => Verdict::Unknown(stop.at_least(1)),
        });
        let Verdict::Solved(solution) = &verdict else { return verdict };
        match solution.moves().map_or(Ok(true), |moves| self.is_won_by(moves, budget)) {
            Ok(true) => verdict,
            Ok(false) => Verdict::Unknown(Stop::Bug.at_least(1)),
            Err(stop) => Verdict::Unknown(stop.at_least(1)),
        }
    }

    /// Replays a solution. It skips the bookkeeping of `step`, since there may be millions of
    /// moves.
    fn is_won_by(&self, moves: &[Move], budget: &Budget) -> Result<bool, Stop> {
        let (puzzle, mut state, mut last) = (&*self.puzzle, self.state.clone(), Step::On);
        for &mv in moves {
            if !matches!(last, Step::On) || !puzzle.moves().contains(&mv) {
                return Ok(false);
            }
            last = puzzle.step_within(&mut state, mv, budget)?;
        }
        let is_in_time = puzzle.horizon().is_none_or(|all| self.played + moves.len() as u64 <= all);
        Ok(is_in_time && matches!(last, Step::Won))
    }

    fn add_caveats(&self, solution: &mut Solution, budget: &Budget) {
        let moves = solution.moves().unwrap_or_default();
        let replays =
            (self.played == 0).then(|| self.puzzle.random_replays(moves, budget)).flatten();
        solution.warnings = self.puzzle.win_warnings(&self.state, moves, budget);
        solution.replays = replays;
        solution.shortest &= self.puzzle.is_exact();
    }
}

impl<P: Puzzle, H: Deref<Target = P> + Clone + Send + Sync> Position for PuzzlePosition<P, H> {
    #[inline]
    fn step(&mut self, mv: Move, budget: &Budget) -> Result<Step<String>, Stop> {
        if let Some(reason) = self.reason_to_refuse(mv) {
            return Ok(Step::Illegal(reason));
        }
        let step =
            self.puzzle.step_within(&mut self.state, mv, budget)?.map(|reason| reason.to_string());
        if !matches!(step, Step::Illegal(_)) {
            self.played += 1;
            self.status = step.clone();
        }
        Ok(step)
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
        match self.search(engine, budget) {
            Verdict::Solved(mut solution) => {
                self.add_caveats(&mut solution, budget);
                Verdict::Solved(solution)
            }
            verdict if self.puzzle.is_exact() => verdict,
            Verdict::Unsolvable(_) => Verdict::Unknown(Stop::Chance.at_least(0)),
            Verdict::Unknown(stopped) => Verdict::Unknown(stopped.by.at_least(0)),
        }
    }

    fn can_win(&self, engine: Engine, budget: &Budget) -> Result<bool, Stopped> {
        let (puzzle, budget) = (&*self.puzzle, &self.for_search(budget));
        let fast = || (engine == Engine::Fast).then(|| puzzle.can_win_fast(&self.state, budget));
        let plain = || {
            puzzle.prepare_search(budget).map_err(|stop| stop.at_least(1))?;
            Ok(BreadthFirst::new(puzzle, &self.state, budget)?.solve()?.is_some())
        };
        let can_win = match self.status {
            Step::On => fast().flatten().unwrap_or_else(plain),
            _ => Ok(self.status == Step::Won),
        };
        match can_win {
            Ok(false) if !puzzle.is_exact() => Err(Stop::Chance.at_least(0)),
            Err(stopped) if !puzzle.is_exact() => Err(stopped.by.at_least(0)),
            exact => exact,
        }
    }

    fn win_warnings(&self, moves: &[Move], budget: &Budget) -> Vec<Warning> {
        self.puzzle.win_warnings(&self.state, moves, budget)
    }

    fn scene(&self) -> Scene<'_> {
        self.puzzle.scene(&self.state)
    }

    fn substeps(
        &self,
        mv: Move,
        budget: &Budget,
        show: &mut dyn FnMut(Scene<'_>),
    ) -> Result<(), Stop> {
        if self.reason_to_refuse(mv).is_none() {
            self.puzzle.substeps(&self.state, mv, budget, show)?;
        }
        Ok(())
    }
}
