//! The standard that an answer is graded against.

use crate::format::Level;
use crate::model::{Engine, Move, Solution, Verdict};
use crate::search::{Budget, Stop, Stopped};

/// The length of a shortest solution, or `None` if there is no solution.
pub fn shortest_length(level: &Level, budget: &Budget) -> Result<Option<usize>, Stopped> {
    let mut verdict = level.solve_with(level.engine, budget);
    // The plain engine insists on the shortest, which is no use where chance is fixed.
    let may_be_longer = |it: &Solution| !it.is_shortest() && it.replays().is_none();
    if matches!(&verdict, Verdict::Solved(solution) if may_be_longer(solution)) {
        verdict = level.solve_with(Engine::Plain, budget);
    }
    match verdict {
        Verdict::Solved(solution) if !solution.is_shortest() => Err(Stop::Chance.at_least(0)),
        Verdict::Solved(solution) => Ok(solution.moves().map(<[Move]>::len)),
        Verdict::Unsolvable(_) => Ok(None),
        Verdict::Unknown(stopped) => Err(stopped),
    }
}
