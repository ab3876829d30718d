//! Several searches that take turns, or run side by side on threads. One that pushes and one that
//! pulls may also meet.

use super::macros::Macros;
use super::packing;
use super::plan::Plan;
use super::space::MacroSpace;
use super::strategy::Strategy;
use crate::model::Move;
use crate::platform::for_each_parallel;
use crate::puzzles::sokoban::solve::board::Push;
use crate::puzzles::sokoban::solve::problem::Problem;
use crate::puzzles::sokoban::solve::routes::Direction;
use crate::puzzles::sokoban::solve::space::PushSpace;
use crate::search::{Best, Budget, Ending, FeatureSearch, Path, Search, StateSpace, Status, Stop};

/// How many short searches run at a time, unless there are threads for more.
const SHORT_SEARCHES: usize = 3;
/// The passes of the shortest of those.
const SHORT_PASSES: usize = 2000;

struct Member<'a> {
    strategy: Strategy,
    /// The passes until another takes its place.
    passes_left: usize,
    /// `None` until its first turn.
    search: Option<FeatureSearch<MacroSpace<'a>>>,
    /// How many of its states have been looked for in the other searches.
    compared: usize,
    ending: Result<Option<Ending>, Stop>,
}

impl<'a> Member<'a> {
    fn new(strategy: Strategy, passes_left: usize) -> Self {
        Self { strategy, passes_left, search: None, compared: 0, ending: Ok(None) }
    }

    /// The `nth` short search. Every second is twice as long, every fourth four times, and so on.
    fn varied(nth: u64) -> Self {
        Self::new(Strategy::varied(nth), SHORT_PASSES << (nth + 1).trailing_zeros())
    }

    fn advance(
        &mut self,
        problem: &'a Problem,
        passes: usize,
        budget: &Budget,
    ) -> Result<Option<Ending>, Stop> {
        let search = match &mut self.search {
            Some(search) => search,
            None => {
                let Strategy { direction, order, .. } = self.strategy;
                let stages = packing::stages(problem, direction, order, budget)?;
                let plan = Plan::new(problem, direction, &stages, budget)?;
                let space = MacroSpace::new(problem, self.strategy, plan, budget)?;
                self.search.insert(FeatureSearch::new(space, budget)?)
            }
        };
        self.passes_left = self.passes_left.saturating_sub(passes);
        search.advance(passes)
    }

    fn state_count(&self) -> usize {
        self.search.as_ref().map_or(0, FeatureSearch::state_count)
    }
}

pub struct Portfolio<'a> {
    space: &'a PushSpace<'a>,
    members: Vec<Member<'a>>,
    /// How many short searches have begun, and the states of those that have ended.
    begun: u64,
    dropped_states: usize,
    budget: &'a Budget,
}

impl<'a> Portfolio<'a> {
    pub fn new(space: &'a PushSpace<'a>, budget: &'a Budget) -> Self {
        let usual =
            Self::of(space, &[Direction::Push, Direction::Pull].map(Strategy::usual), budget);
        let begun =
            SHORT_SEARCHES.max(budget.planned_threads().saturating_sub(usual.members.len())) as u64;
        Self {
            members: usual.members.into_iter().chain((0..begun).map(Member::varied)).collect(),
            begun,
            ..usual
        }
    }

    /// Runs just these, each to its end.
    pub fn of(space: &'a PushSpace<'a>, strategies: &[Strategy], budget: &'a Budget) -> Self {
        let members = strategies.iter().map(|&it| Member::new(it, usize::MAX)).collect();
        Self { space, members, begun: 0, dropped_states: 0, budget }
    }

    /// Joins the paths of searches that have reached their goal, or each other.
    fn won(&self, mut paths: Vec<(Direction, Path)>) -> Result<Status<Move>, Stop> {
        paths.sort_by_key(|&(direction, _)| direction == Direction::Pull);
        let parts =
            paths.iter().map(|(direction, path)| pushes(self.space.problem, *direction, path));
        let pushes = parts.collect::<Result<Vec<_>, _>>()?.concat();
        let path = self.space.path(&pushes, self.budget)?;
        Ok(Status::Found(self.space.moves_along(&path, self.budget)?, path))
    }

    /// Takes the outcome of the last turn of the `nth` search.
    fn conclude(&mut self, nth: usize) -> Result<Status<Move>, Stop> {
        let member = &mut self.members[nth];
        let (direction, first) = (member.strategy.direction, member.compared);
        member.compared = member.state_count();
        match std::mem::replace(&mut member.ending, Ok(None))? {
            Some(Ending::Won(path)) => return self.won(vec![(direction, path)]),
            Some(Ending::Exhausted) => return Ok(Status::Exhausted),
            None => {}
        }
        let others = self.members.iter().filter(|it| it.strategy.direction != direction);
        for (own, other) in
            others.filter_map(|it| self.members[nth].search.as_ref().zip(it.search.as_ref()))
        {
            if let Some([own, other]) = own.meet(other, first)? {
                return self.won(vec![(direction, own), (direction.reversed(), other)]);
            }
        }
        Ok(Status::Paused)
    }
}

impl Search for Portfolio<'_> {
    type Move = Move;

    fn state_count(&self) -> usize {
        self.dropped_states + self.members.iter().map(Member::state_count).sum::<usize>()
    }

    /// Its unit of work is a state.
    fn step(&mut self, effort: u64, _: Option<&Best>) -> Result<Status<Move>, Stop> {
        let problem = self.space.problem;
        let budget = self.budget;
        while (self.state_count() as u64) < effort {
            budget.check_states(self.state_count() as u64)?;
            budget.report(None, self.state_count() as u64);
            // Turns grow, so that a small level is solved soon and threads seldom wait.
            let passes = (self.state_count() / 64).clamp(16, 256);
            let threads = budget.available_threads().min(self.members.len());
            for_each_parallel(
                &mut vec![(); threads],
                self.members.iter_mut().zip(0..),
                |(), (it, nth)| {
                    // The usual search by pushes is the likeliest to win.
                    it.ending =
                        it.advance(problem, if nth == 0 { 2 * passes } else { passes }, budget);
                },
            );
            for nth in 0..self.members.len() {
                match self.conclude(nth)? {
                    Status::Paused => {}
                    ended => return Ok(ended),
                }
            }
            for member in self.members.iter_mut().filter(|it| it.passes_left == 0) {
                self.dropped_states +=
                    std::mem::replace(member, Member::varied(self.begun)).state_count();
                self.begun += 1;
            }
        }
        Ok(Status::Paused)
    }
}

/// The pushes along a path of a search in `direction`, in the order of play.
fn pushes(problem: &Problem, direction: Direction, path: &Path) -> Result<Vec<Push>, Stop> {
    // The first key has no player yet.
    let (mut macros, keys) = (Macros::new(problem, direction), Vec::from_iter(path.keys().skip(1)));
    let moves = keys.windows(2).map(|pair| macros.pushes_between(pair[0], pair[1]));
    let mut moves: Vec<_> = moves.collect::<Option<_>>().ok_or(Stop::Bug)?;
    if direction == Direction::Pull {
        moves.reverse();
    }
    Ok(moves.concat())
}
