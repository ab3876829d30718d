//! The last word on a draft: its text is read and solved like any other level.

use num_bigint::BigUint;

use super::LevelGenerator;
use crate::format::file::{Overrides, entries};
use crate::format::text::Text;
use crate::format::{Level, ReadError};
use crate::model::{Engine, Move, Solution, Verdict};
use crate::search::{Budget, Stop};

/// A level that takes more states than this to decide is passed over. It is far above any limit on
/// a survey, so it binds only on boards that were too large to survey.
const MAX_STATES: u64 = 1 << 24;

/// A level that fills the order.
pub struct GeneratedLevel {
    pub level: Level,
    /// `None` for an unsolvable level.
    pub solution: Option<Solution>,
    /// If it was asked for, and the level is small enough to count them.
    pub shortest_count: Option<BigUint>,
}

impl GeneratedLevel {
    pub fn moves(&self) -> Option<&[Move]> {
        self.solution.as_ref()?.moves()
    }

    /// Of the shortest solution, if there is one and it is known.
    pub fn length(&self) -> Option<u64> {
        let shortest = self.solution.as_ref().filter(|solution| solution.is_shortest());
        Some(shortest?.moves()?.len() as u64)
    }
}

impl LevelGenerator<'_> {
    /// The level that `body` describes, if it is what was ordered.
    pub(super) fn verify(
        &self,
        body: &str,
        budget: &Budget,
    ) -> Result<Option<GeneratedLevel>, Stop> {
        let (spec, budget) = (self.spec, &budget.within_states(MAX_STATES));
        let level = self.read(body, budget)?;
        let mut verdict = level.start().solve(self.engine, budget);
        if spec.needs_shortest() && matches!(&verdict, Verdict::Solved(s) if !s.is_shortest()) {
            verdict = level.start().solve(Engine::Plain, budget);
        }
        let solution = match verdict {
            Verdict::Solved(solution) if !spec.unsolvable => Some(solution),
            Verdict::Unsolvable(_) if spec.unsolvable => None,
            Verdict::Unknown(stopped) if stopped.by != Stop::States => return Err(stopped.by),
            _ => return Ok(None),
        };
        let mut generated = GeneratedLevel { level, solution, shortest_count: None };
        let lengths = spec.min_length.unwrap_or(0)..=spec.max_moves();
        if spec.needs_shortest()
            && !generated.length().is_some_and(|moves| lengths.contains(&moves))
        {
            return Ok(None);
        }
        if spec.unique || spec.count_solutions {
            generated.shortest_count = count_shortest(&generated, self.engine, budget)?;
        }
        Ok((!spec.unique || generated.shortest_count == Some(1u8.into())).then_some(generated))
    }

    fn read(&self, body: &str, budget: &Budget) -> Result<Level, Stop> {
        let text = Text::new((self.spec.settings.header() + body).as_bytes(), budget)?;
        let overrides = Overrides { format: Some(self.spec.format), rules: Vec::new() };
        let entry = entries(text, &[], &overrides, budget).next().expect("a file has an entry");
        entry.open(budget).map_err(|error| match error {
            ReadError::Bad(fault) => unreachable!("a generated level doesn't read back: {fault}"),
            ReadError::Stopped(stop) => stop,
        })
    }
}

fn count_shortest(
    generated: &GeneratedLevel,
    engine: Engine,
    budget: &Budget,
) -> Result<Option<BigUint>, Stop> {
    let Some(length) = generated.length() else {
        return Ok(generated.solution.is_none().then_some(BigUint::ZERO));
    };
    match generated.level.puzzle.analyze(engine, &budget.within_moves(length)) {
        Ok(analysis) => Ok(Some(analysis.shortest_count)),
        Err(stopped) if stopped.by == Stop::States => Ok(None),
        Err(stopped) => Err(stopped.by),
    }
}
