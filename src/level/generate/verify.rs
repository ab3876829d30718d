//! The last word on a draft: its text is read and solved like any other level.

use num_bigint::BigUint;

use super::Workshop;
use crate::level::file::{Overrides, entries};
use crate::level::text::Text;
use crate::level::{Engine, Level, Move, ReadError, Solution, Verdict};
use crate::search::{Budget, Stop};

/// A level that takes more states than this to decide is passed over. It is far above any limit on
/// a survey, so it binds only on boards that were too large to survey.
const MAX_STATES: u64 = 1 << 24;

/// A level that fills the order.
pub struct Made {
    pub level: Level,
    /// `None` for an unsolvable level.
    pub solution: Option<Solution>,
    /// If it was asked for, and the level is small enough to count them.
    pub shortest_count: Option<BigUint>,
}

impl Made {
    pub fn moves(&self) -> Option<&[Move]> {
        self.solution.as_ref()?.moves()
    }

    /// Of the shortest solution, if there is one and it is known.
    pub fn length(&self) -> Option<u64> {
        let shortest = self.solution.as_ref().filter(|solution| solution.is_shortest());
        Some(shortest?.moves()?.len() as u64)
    }
}

impl Workshop<'_> {
    /// The level that `body` describes, if it is what was ordered.
    pub(super) fn verify(&self, body: &str, budget: &Budget) -> Result<Option<Made>, Stop> {
        let (order, budget) = (self.order, &budget.within_states(MAX_STATES));
        let level = self.read(body, budget)?;
        let mut verdict = level.play().solve(self.engine, budget);
        if order.needs_shortest() && matches!(&verdict, Verdict::Solved(s) if !s.is_shortest()) {
            verdict = level.play().solve(Engine::Plain, budget);
        }
        let solution = match verdict {
            Verdict::Solved(solution) if !order.unsolvable => Some(solution),
            Verdict::Unsolvable(_) if order.unsolvable => None,
            Verdict::Unknown(stopped) if stopped.by != Stop::States => return Err(stopped.by),
            _ => return Ok(None),
        };
        let mut made = Made { level, solution, shortest_count: None };
        let lengths = order.min_length.unwrap_or(0)..=order.most();
        if order.needs_shortest() && !made.length().is_some_and(|moves| lengths.contains(&moves)) {
            return Ok(None);
        }
        if order.unique || order.count_solutions {
            made.shortest_count = count_shortest(&made, self.engine, budget)?;
        }
        Ok((!order.unique || made.shortest_count == Some(1u8.into())).then_some(made))
    }

    fn read(&self, body: &str, budget: &Budget) -> Result<Level, Stop> {
        let text = Text::new((self.order.settings.header() + body).as_bytes(), budget)?;
        let overrides = Overrides { kind: Some(self.order.kind), rules: Vec::new() };
        let entry = entries(text, &[], &overrides, budget).next().expect("a file has an entry");
        entry.open(budget).map_err(|error| match error {
            ReadError::Bad(fault) => unreachable!("a generated level doesn't read back: {fault}"),
            ReadError::Stopped(stop) => stop,
        })
    }
}

fn count_shortest(made: &Made, engine: Engine, budget: &Budget) -> Result<Option<BigUint>, Stop> {
    let Some(length) = made.length() else {
        return Ok(made.solution.is_none().then_some(BigUint::ZERO));
    };
    match made.level.puzzle.analyze(engine, &budget.within_moves(length)) {
        Ok(analysis) => Ok(Some(analysis.shortest_count)),
        Err(stopped) if stopped.by == Stop::States => Ok(None),
        Err(stopped) => Err(stopped.by),
    }
}
