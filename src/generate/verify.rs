//! The final check of a new level: it is solved like any other, whatever its rating said.

use super::Spec;
use crate::format::Level;
use crate::model::{Engine, Mode, Request, Solution, Verdict};
use crate::search::{Budget, Stop};

/// A level that takes more states than this to decide is skipped. Rating stops far sooner, so this
/// matters only for boards that were too large to rate.
const MAX_STATES: u64 = 1 << 24;
/// The search that measures difficulty gives up here.
const MAX_EFFORT: u64 = 1 << 20;
/// About what a level takes besides its board and its solution.
const LEVEL_OVERHEAD: usize = 1 << 10;

/// A new level, which the solver has verified.
///
/// It serialises as a line of `outwit generate --format json`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GeneratedLevel {
    /// The level.
    pub level: Level,
    /// `None` for an unsolvable level.
    pub solution: Option<Solution>,
    /// The number of shortest solutions, in decimal, if it was asked for and could be counted.
    pub shortest_count: Option<String>,
    /// Its [difficulty](Level::difficulty), if that was asked for and is at most 20.
    pub difficulty: Option<f64>,
    /// A hash that its reflections and rotations share, where they play the same way. It tells
    /// whether runs with different seeds have made the same level.
    pub fingerprint: u64,
    /// The length of the level's text.
    text_bytes: usize,
}

impl GeneratedLevel {
    /// The length of the shortest solution, if there is one and it is known.
    pub fn length(&self) -> Option<u64> {
        let shortest = self.solution.as_ref().filter(|solution| solution.is_shortest());
        Some(shortest?.moves()?.len() as u64)
    }

    /// About how many bytes the level and its solution take when they are written out.
    pub fn written_bytes(&self) -> usize {
        let moves = self.solution.as_ref().and_then(Solution::moves);
        self.text_bytes + moves.map_or(0, <[_]>::len)
    }

    /// About how much memory it takes.
    pub(super) fn kept_bytes(&self) -> usize {
        let order = self.solution.as_ref().and_then(Solution::order).map_or(0, size_of_val);
        LEVEL_OVERHEAD + self.written_bytes() + order
    }
}

/// `None` for a level that doesn't meet the spec.
pub type Verified = Result<Option<GeneratedLevel>, Stop>;

/// A level that is written down to be verified later, and needs none of a walk's tables.
pub struct Snapshot<'a> {
    pub fingerprint: u64,
    pub verify: Box<dyn FnOnce(&Budget) -> Verified + Send + 'a>,
}

/// `level` with its solution, if it meets `spec`.
pub fn verify(
    spec: &Spec,
    level: Level,
    fingerprint: u64,
    text_bytes: usize,
    budget: &Budget,
) -> Verified {
    let budget = &budget.within_states(MAX_STATES);
    let request = Request::new(Mode::Shortest, spec.engine);
    let verdict = match spec.needs_shortest() {
        true => Level { request, ..level.clone() }.solve_proven(budget),
        false => level.solve_as(request, budget),
    };
    let solution = match verdict {
        Verdict::Solved(solution) if !spec.unsolvable => Some(solution),
        Verdict::Unsolvable(_) if spec.unsolvable => None,
        Verdict::Unknown(stopped) if stopped.by != Stop::States => return Err(stopped.by),
        _ => return Ok(None),
    };
    let mut generated = GeneratedLevel {
        level,
        solution,
        shortest_count: None,
        difficulty: None,
        fingerprint,
        text_bytes,
    };
    let lengths = spec.min_length.unwrap_or(0)..=spec.max_moves();
    if spec.needs_shortest() && !generated.length().is_some_and(|moves| lengths.contains(&moves)) {
        return Ok(None);
    }
    if spec.unique || spec.measure {
        generated.shortest_count = match count_shortest(&generated, spec.engine, budget) {
            // The hardest level took all the time to find, and is worth having without its count.
            Err(_) if spec.hardest.is_some() && !spec.unique => None,
            counted => counted?,
        };
    }
    if spec.unique && generated.shortest_count.as_deref() != Some("1") {
        return Ok(None);
    }
    if spec.measure && generated.solution.is_some() {
        // No limit here costs the level, which is verified.
        let difficulty = generated.level.measure_difficulty(&budget.within_states(MAX_EFFORT));
        generated.difficulty = difficulty.ok().flatten();
    }
    Ok(Some(generated))
}

fn count_shortest(
    generated: &GeneratedLevel,
    engine: Engine,
    budget: &Budget,
) -> Result<Option<String>, Stop> {
    let Some(length) = generated.length() else {
        return Ok(generated.solution.is_none().then(|| "0".into()));
    };
    match generated.level.puzzle.analyze(engine, &budget.within_moves(length)) {
        Ok(analysis) => Ok(Some(analysis.shortest_count.to_string())),
        Err(stopped) if stopped.by == Stop::States => Ok(None),
        Err(stopped) => Err(stopped.by),
    }
}
