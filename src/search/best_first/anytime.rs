//! Solving where a shortest solution may be out of reach: find one, and then improve it.
//!
//! Searches take turns in rounds, each with four times the states of the round before. Turns are
//! counted in states and never in seconds, so that a limit on states gives the same answer on
//! every machine.

use super::astar::AStar;
use super::novelty_search::NoveltySearch;
use super::space::StateSpace;
use super::tree::{Ending, Exhaustion, Finder, Path};
use crate::search::{Answer, Budget, Outcome, Stop, Stopped};

/// The states of the first round.
const FIRST_ROUND: u64 = 1 << 10;
/// A quick shortening may store this many states, or half as many as it took to find the solution.
const QUICK_SHORTENING: u64 = 3_000;

/// A search for a shortest solution, which takes turns with the others.
pub struct Exact<'a, M> {
    pub solve: &'a mut dyn FnMut(&Budget) -> Answer<M>,
    pub quota: Quota,
}

/// How many states the exact search gets until there is a first solution.
#[derive(Clone, Copy)]
pub struct Quota {
    /// Before any other search starts.
    pub head_start: u64,
    /// After that, for each state of the novelty search.
    pub share: f64,
}

impl Quota {
    pub const fn share(share: f64) -> Self {
        Self { head_start: (FIRST_ROUND as f64 * share.max(1.0)) as u64, share }
    }
}

/// How far the exact search has got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ExactRun {
    /// It had this many states, and may do better with more.
    Had(u64),
    OutOfStates,
    OutOfMemory,
}

/// The best solution and the best lower bound so far, and what is needed to improve them.
pub struct Anytime<'a, M> {
    exact: Exact<'a, M>,
    exact_run: ExactRun,
    /// The states of the largest round that may be spent on improving a solution. With 0, it only
    /// gets a quick shortening.
    effort: u64,
    /// Replays a solution. That is done as each is found, while there is still time for it.
    verify: &'a dyn Fn(&[M]) -> Result<(), Stop>,
    budget: &'a Budget,
    best: Option<Vec<M>>,
    /// The states along the best solution that a best-first search has found.
    path: Option<Path>,
    /// How far from `path` the next shortening looks.
    width: u8,
    at_least: u64,
    /// Whether it is proven that there is no solution, or none shorter than `best`.
    is_proven: bool,
    /// How a search for any solution ran out of states to expand, if one did.
    exhausted: Option<Exhaustion>,
    /// Set if only the effort is wanted. It is then the states that the first solution took.
    measured: Option<Option<u64>>,
}

impl<'a, M> Anytime<'a, M> {
    pub fn new(
        exact: Exact<'a, M>,
        effort: u64,
        verify: &'a dyn Fn(&[M]) -> Result<(), Stop>,
        budget: &'a Budget,
    ) -> Self {
        let (best, path, width, at_least, is_proven, exhausted) = Default::default();
        Self {
            exact,
            exact_run: ExactRun::Had(0),
            effort,
            verify,
            budget,
            best,
            path,
            width,
            at_least,
            is_proven,
            exhausted,
            measured: None,
        }
    }

    /// How many states it takes to find a first solution, with no help from an exact search. `None`
    /// if there is no solution. `search` is as for [`Self::run`].
    pub fn measure(
        budget: &Budget,
        search: impl FnOnce(&mut Anytime<M>) -> Result<(), Stop>,
    ) -> Result<Option<u64>, Stop> {
        let unused = &mut |_: &Budget| unreachable!("measuring runs no exact search");
        let exact = Exact { solve: unused, quota: Quota::share(0.0) };
        let mut anytime = Anytime::new(exact, 0, &|_| Ok(()), budget);
        anytime.measured = Some(None);
        search(&mut anytime).map(|()| anytime.measured.flatten())
    }

    /// Gives the exact search a head start, which settles small levels. For the others, `search`
    /// builds a state space and passes it to [`Self::search`].
    ///
    /// If that proves that there is no solution, its ending comes with the answer.
    pub fn run(
        mut self,
        search: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> (Answer<M>, Option<Exhaustion>) {
        let result = self.run_exact(self.exact.quota.head_start).and_then(|()| {
            // A solution that the exact search left unproven is one that it knows to be hard to
            // prove.
            let is_done = self.is_proven || (self.best.is_some() && self.effort < u64::MAX);
            if is_done { Ok(()) } else { search(&mut self) }
        });
        let outcome = match (self.best, result) {
            (_, Err(Stop::Bug)) => Outcome::Unknown(Stop::Bug.at_least(1)),
            (Some(moves), _) => Outcome::Solved(moves),
            (None, Ok(())) => Outcome::Unsolvable,
            (None, Err(stop)) => Outcome::Unknown(stop.at_least(self.at_least)),
        };
        (Answer { outcome, at_least: self.at_least }, self.exhausted)
    }

    /// Finds a solution in `space` if there is none yet, and improves it.
    pub fn search<S: StateSpace<Move = M>>(&mut self, space: &S) -> Result<(), Stop> {
        let budget = self.budget;
        self.search_with(space, || NoveltySearch::new(space, budget))
    }

    /// Likewise, where a search of the puzzle's own finds the first solution.
    pub fn search_with<S: StateSpace<Move = M>, F: Finder>(
        &mut self,
        space: &S,
        finder: impl FnOnce() -> Result<F, Stop>,
    ) -> Result<(), Stop> {
        if let Some(measured) = &mut self.measured {
            let mut search = finder()?;
            let is_won = matches!(search.advance(u64::MAX)?, Some(Ending::Won(_)));
            *measured = is_won.then_some(search.state_count() as u64);
            return Ok(());
        }
        if self.best.is_none() {
            let states = self.find(space, finder())?;
            self.shorten(space, QUICK_SHORTENING.max(states / 2))?;
        }
        self.improve(space)
    }

    /// Finds a first solution or proves that there is none. Gives the states that this took.
    fn find<S: StateSpace<Move = M>>(
        &mut self,
        space: &S,
        mut search: Result<impl Finder, Stop>,
    ) -> Result<u64, Stop> {
        for states in rounds() {
            match search.as_mut().map_err(|stop| *stop).and_then(|it| it.advance(states)) {
                Ok(Some(ending)) => {
                    let states = self.release(search);
                    return self.accept(space, ending, true).map(|()| states);
                }
                Ok(None) => {
                    self.run_exact((4.0 * states as f64 * self.exact.quota.share) as u64)?
                }
                // The exact search takes less memory for a state, and may need fewer.
                Err(stop @ (Stop::States | Stop::Memory)) => {
                    self.release(search);
                    self.run_exact(u64::MAX)?;
                    return if self.is_proven || self.best.is_some() { Ok(0) } else { Err(stop) };
                }
                Err(stop) => return Err(stop),
            }
            if self.is_proven || self.best.is_some() {
                break;
            }
        }
        Ok(0)
    }

    /// Ends the search for a first solution, and gives its number of states. The exact search may
    /// have lacked the memory that this frees.
    fn release(&mut self, search: Result<impl Finder, Stop>) -> u64 {
        if self.exact_run == ExactRun::OutOfMemory {
            self.exact_run = ExactRun::Had(0);
        }
        search.map_or(0, |search| search.state_count() as u64)
    }

    /// Goes on until the best solution is proven shortest, or no search can be any larger.
    fn improve<S: StateSpace<Move = M>>(&mut self, space: &S) -> Result<(), Stop> {
        let effort = self.effort;
        for states in rounds().skip(3).take_while(|&states| states <= effort) {
            self.run_exact(states)?;
            if self.is_proven {
                break;
            }
            // Starting afresh with fewer moves allowed may find quite another way.
            let budget = self.for_shorter(states / 8);
            let ending = NoveltySearch::new(space, &budget).and_then(|mut it| it.advance(u64::MAX));
            let is_last = ending.as_ref().is_err_and(|&stop| stop == Stop::Memory)
                || states / 8 >= self.budget.max_states();
            match ending {
                Ok(Some(ending)) => self.accept(space, ending, true)?,
                Ok(None) | Err(Stop::States | Stop::Memory) => {}
                Err(stop) => return Err(stop),
            }
            self.shorten(space, states / 2)?;
            if is_last && !matches!(self.exact_run, ExactRun::Had(_)) {
                break;
            }
        }
        Ok(())
    }

    /// Runs the exact search afresh, unless `states` are too few more than it had last time.
    fn run_exact(&mut self, states: u64) -> Result<(), Stop> {
        if self.is_proven
            || !matches!(self.exact_run, ExactRun::Had(had) if states >= had.saturating_mul(2))
        {
            return Ok(());
        }
        let budget = self.for_shorter(states);
        let Answer { outcome, at_least } = (self.exact.solve)(&budget);
        self.exact_run = if states < self.budget.max_states() {
            ExactRun::Had(states)
        } else {
            ExactRun::OutOfStates
        };
        self.raise_bound(at_least);
        match outcome {
            Outcome::Solved(moves) => self.offer(moves)?,
            Outcome::Unsolvable => self.prove(),
            Outcome::Unknown(Stopped { by: Stop::States, .. }) => {}
            Outcome::Unknown(Stopped { by: Stop::Memory, .. }) => {
                self.exact_run = ExactRun::OutOfMemory
            }
            Outcome::Unknown(stopped) => return Err(stopped.by),
        }
        Ok(())
    }

    /// Searches ever wider corridors round the best solution, with about `states` states in all.
    fn shorten<S: StateSpace<Move = M>>(&mut self, space: &S, mut states: u64) -> Result<(), Stop> {
        while let Some(path) =
            self.path.as_ref().filter(|_| !self.is_proven && self.width < u8::MAX)
        {
            let budget = self.for_shorter(states);
            let search =
                AStar::new(space, &budget).and_then(|search| search.near(path, self.width));
            let ended = search.and_then(|mut search| {
                let ending = search.run().map_err(|stopped| stopped.by)?;
                Ok((ending, search.is_complete(), search.state_count() as u64))
            });
            match ended {
                Ok((ending, is_complete, used)) => {
                    states = states.saturating_sub(used);
                    self.width = self.width.saturating_add(match ending {
                        Ending::Won(_) => 0,
                        Ending::Exhausted(_) => 1 + self.width / 3,
                    });
                    self.accept(space, ending, false)?;
                    if is_complete {
                        self.prove();
                    }
                }
                Err(Stop::States | Stop::Memory) => break,
                Err(stop) => return Err(stop),
            }
        }
        Ok(())
    }

    /// Takes the ending of a search, which left no state out if it `is_complete`.
    fn accept<S: StateSpace<Move = M>>(
        &mut self,
        space: &S,
        ending: Ending,
        is_complete: bool,
    ) -> Result<(), Stop> {
        match ending {
            Ending::Won(path) => {
                self.offer(path.moves(space, self.budget)?)?;
                self.path = Some(path);
                self.width = if is_complete { 0 } else { self.width };
            }
            Ending::Exhausted(exhaustion) if is_complete => {
                self.exhausted = Some(exhaustion);
                self.prove();
            }
            Ending::Exhausted(_) => {}
        }
        Ok(())
    }

    /// The budget for a search of `states` states, for a solution that is shorter than the best.
    fn for_shorter(&self, states: u64) -> Budget {
        match &self.best {
            Some(best) => self.budget.improving().within_moves(best.len() as u64 - 1),
            None => self.budget.renewed(),
        }
        .within_states(states)
    }

    fn offer(&mut self, moves: Vec<M>) -> Result<(), Stop> {
        (self.verify)(&moves)?;
        self.best = Some(moves);
        self.raise_bound(0);
        Ok(())
    }

    fn prove(&mut self) {
        self.is_proven = true;
        self.raise_bound(self.best.as_ref().map_or(0, |best| best.len() as u64));
    }

    fn raise_bound(&mut self, at_least: u64) {
        let length = self.best.as_ref().map(|best| best.len() as u64);
        // A search for something shorter proves nothing about greater lengths.
        self.at_least = self.at_least.max(at_least).min(length.unwrap_or(u64::MAX));
        self.is_proven |= length == Some(self.at_least);
        self.budget.report_bounds(length, self.at_least);
    }
}

/// The states of each round.
fn rounds() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(FIRST_ROUND), |states| Some(states.saturating_mul(4)))
}
