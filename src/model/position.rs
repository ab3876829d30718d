//! A level being played: the one place where moves meet the plain rules, and where a search's
//! verdict is checked before anyone sees it.

use std::ops::Deref;
use std::time::Duration;

use super::scene::Scene;
use super::{
    Engine, Fewest, Marker, Move, Puzzle, Solution, Verdict, Warning, Why, anytime, plural,
};
use crate::search::{BreadthFirst, Budget, Step, Stop, Stopped};

const CAVEAT_TIME: Duration = Duration::from_millis(100);

/// A level and the position that play has reached in it.
pub trait Position: Send + Sync {
    /// Makes a move. An illegal one changes nothing, and nor does one that a limit cuts short.
    fn step(&mut self, mv: Move, budget: &Budget) -> Result<Step<String>, Stop>;

    /// Likewise, but only tells whether the move was legal. Wording the reason takes longer than
    /// most moves do.
    fn try_step(&mut self, mv: Move, budget: &Budget) -> Result<bool, Stop>;

    /// `On`, `Won` or `Lost`.
    fn status(&self) -> &Step<String>;

    /// How many moves have been made.
    fn played(&self) -> u64;

    /// Whether the rules allow no more moves than have been made.
    fn is_at_horizon(&self) -> bool;

    /// A copy, to play on from here without changing this one.
    fn fork<'a>(&self) -> Box<dyn Position + 'a>
    where
        Self: 'a;

    /// About how much memory such a copy takes.
    fn bytes(&self) -> usize;

    /// Solves the rest of the level.
    fn solve(&self, engine: Engine, budget: &Budget) -> Verdict;

    /// Finds some solution, and improves it in rounds of up to `effort` states.
    fn solve_anytime(&self, engine: Engine, effort: u64, budget: &Budget) -> Verdict;

    /// Solves for the fewest pushes, in a puzzle that has them. See [`Puzzle::solve_pushes`].
    fn solve_pushes(&self, engine: Engine, effort: Option<u64>, budget: &Budget) -> Verdict;

    /// Decides by the search for a shortest solution, or by a quicker one of the puzzle's own.
    fn can_win(&self, engine: Engine, budget: &Budget) -> Result<bool, Stopped>;

    /// Likewise for a small level, and for a larger one by the search for any solution.
    fn can_win_somehow(&self, engine: Engine, budget: &Budget) -> Result<bool, Stopped>;

    /// How many states the search for any solution stores before it finds one, or `None` if there
    /// is none. It is the same in every run.
    fn effort(&self, budget: &Budget) -> Result<Option<u64>, Stop>;

    /// Caveats about `moves`, which win from here.
    fn win_warnings(&self, moves: &[Move], budget: &Budget) -> Vec<Warning>;

    fn scene(&self) -> Scene<'_>;

    fn mark_changing(&self, marker: &mut Marker);

    /// Whether a legal move does no more than take the player a step.
    #[cfg(feature = "render")]
    fn only_walks(&self, mv: Move, budget: &Budget) -> Result<bool, Stop>;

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

    /// The verdict of a position in which play is over.
    fn final_verdict(&self) -> Option<Verdict> {
        match &self.status {
            Step::On => None,
            Step::Won => Some(Verdict::shortest(Vec::new())),
            Step::Lost(reason) | Step::Illegal(reason) => {
                Some(Verdict::Unsolvable(Why::new("lost", reason)))
            }
        }
    }

    /// The search for a shortest solution. Its moves have not been replayed yet.
    fn search(&self, engine: Engine, budget: &Budget) -> Verdict {
        let puzzle = &*self.puzzle;
        let fast = (engine == Engine::Fast).then(|| puzzle.solve_fast(&self.state, budget));
        fast.flatten().unwrap_or_else(|| match puzzle.prepare_search(budget) {
            Ok(()) => Verdict::search(puzzle, &self.state, budget, |search| puzzle.explain(search)),
            Err(stop) => Verdict::Unknown(stop.at_least(1)),
        })
    }

    /// Runs `search` unless play is over, and replays any solution that it gives.
    fn solve_by(&self, search: impl FnOnce() -> Verdict, budget: &Budget) -> Verdict {
        let verdict = self.final_verdict().unwrap_or_else(|| match search() {
            Verdict::Solved(solution)
                if let Some(Err(stop)) = solution.moves().map(|it| self.verify(it, budget)) =>
            {
                Verdict::Unknown(stop.at_least(1))
            }
            verdict => verdict,
        });
        self.qualified(verdict, budget)
    }

    fn verify(&self, moves: &[Move], budget: &Budget) -> Result<(), Stop> {
        self.is_won_by(moves, budget)?.then_some(()).ok_or(Stop::Bug)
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

    /// Adds a solution's caveats. If the rules aren't exact, it takes back all that a search
    /// proved.
    fn qualified(&self, verdict: Verdict, budget: &Budget) -> Verdict {
        let is_exact = self.puzzle.is_exact();
        match verdict {
            Verdict::Solved(mut solution) => {
                let moves = solution.moves().unwrap_or_default();
                let replays = || self.puzzle.random_replays(moves, budget);
                let replays = (self.played == 0).then(replays).flatten();
                let lurd = self.puzzle.lurd(&self.state, moves);
                solution.warnings = self.puzzle.win_warnings(&self.state, moves, budget);
                (solution.replays, solution.lurd) = (replays, lurd);
                if !is_exact {
                    (solution.shortest, solution.at_least) = (false, 0);
                }
                Verdict::Solved(solution)
            }
            verdict if is_exact => verdict,
            Verdict::Unsolvable(_) => Verdict::Unknown(Stop::Chance.at_least(0)),
            Verdict::Unknown(stopped) => Verdict::Unknown(stopped.by.at_least(0)),
        }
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

    fn try_step(&mut self, mv: Move, budget: &Budget) -> Result<bool, Stop> {
        if self.reason_to_refuse(mv).is_some() {
            return Ok(false);
        }
        let step = self.puzzle.step_within(&mut self.state, mv, budget)?;
        let is_legal = !matches!(step, Step::Illegal(_));
        if is_legal {
            (self.played, self.status) = (self.played + 1, step.map(|reason| reason.to_string()));
        }
        Ok(is_legal)
    }

    fn status(&self) -> &Step<String> {
        &self.status
    }

    fn played(&self) -> u64 {
        self.played
    }

    fn is_at_horizon(&self) -> bool {
        self.puzzle.horizon() == Some(self.played)
    }

    fn fork<'a>(&self) -> Box<dyn Position + 'a>
    where
        Self: 'a,
    {
        let (state, status) = (self.state.clone(), self.status.clone());
        Box::new(Self { puzzle: self.puzzle.clone(), state, status, played: self.played })
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.puzzle.heap_bytes(&self.state)
    }

    fn solve(&self, engine: Engine, budget: &Budget) -> Verdict {
        let budget = &self.for_search(budget);
        self.solve_by(|| self.search(engine, budget), budget)
    }

    fn solve_pushes(&self, engine: Engine, effort: Option<u64>, budget: &Budget) -> Verdict {
        let budget = &self.for_search(budget);
        let search = || self.puzzle.solve_pushes(&self.state, engine, effort, budget);
        match self.solve_by(|| search().expect("only a level with pushes counts them"), budget) {
            Verdict::Solved(solution) => {
                Verdict::Solved(Solution { fewest: Fewest::Pushes, ..solution })
            }
            other => other,
        }
    }

    fn solve_anytime(&self, engine: Engine, effort: u64, budget: &Budget) -> Verdict {
        let budget = &self.for_search(budget);
        let verdict = self.final_verdict().unwrap_or_else(|| {
            let exact = |budget: &Budget| self.search(engine, budget);
            let verify = |moves: &[Move]| self.verify(moves, budget);
            anytime::solve((&*self.puzzle, &self.state, engine), exact, &verify, effort, budget)
        });
        // A limit is the usual way for this search to end, so the caveats get time of their own.
        let extended =
            budget.poll().is_err().then(|| budget.uninterruptible().time_from_now(CAVEAT_TIME));
        self.qualified(verdict, extended.as_ref().unwrap_or(budget))
    }

    fn can_win_somehow(&self, engine: Engine, budget: &Budget) -> Result<bool, Stopped> {
        let head_start = self.puzzle.exact_quota().head_start;
        match self.can_win(engine, &budget.within_states(head_start)) {
            Err(Stopped { by: Stop::States, .. }) => {
                self.solve_anytime(engine, 0, budget).is_solvable()
            }
            answer => answer,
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

    fn effort(&self, budget: &Budget) -> Result<Option<u64>, Stop> {
        let effort = match self.status {
            Step::On => anytime::measure(&*self.puzzle, &self.state, &self.for_search(budget))?,
            _ => (self.status == Step::Won).then_some(1),
        };
        if effort.is_none() && !self.puzzle.is_exact() { Err(Stop::Chance) } else { Ok(effort) }
    }

    fn win_warnings(&self, moves: &[Move], budget: &Budget) -> Vec<Warning> {
        self.puzzle.win_warnings(&self.state, moves, budget)
    }

    fn scene(&self) -> Scene<'_> {
        self.puzzle.scene(&self.state)
    }

    fn mark_changing(&self, marker: &mut Marker) {
        self.puzzle.mark_changing(&self.state, marker);
    }

    #[cfg(feature = "render")]
    fn only_walks(&self, mv: Move, budget: &Budget) -> Result<bool, Stop> {
        let mut after = self.state.clone();
        self.puzzle.step_within(&mut after, mv, budget)?;
        let [from, to] = [&self.state, &after].map(|state| self.puzzle.scene(state).player());
        let is_step = from == to || from.map(|cell| cell.moved(mv)) == to;
        Ok(is_step && self.puzzle.only_player_differs([&self.state, &after], budget)?)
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
