//! A level that has been read. Most of its public methods are in `api`.

use std::fmt;
use std::sync::Arc;

use super::{PuzzleFormat, Settings};
use crate::model::draft::Draft;
use crate::model::{
    AnyPuzzle, Check, Engine, Fewest, Mode, Move, Position, Verdict, Warning, printable,
};
use crate::search::{Budget, Step, Stop};

/// A level of one of the built-in puzzles. Cloning it is cheap.
///
/// Its `Display` form is a level file that reads back as the same level.
#[derive(Clone)]
pub struct Level {
    pub(crate) format: &'static PuzzleFormat,
    pub(crate) title: Option<String>,
    /// Its number in its file, if that has other levels.
    pub(crate) number: Option<usize>,
    pub(crate) settings: Settings,
    pub(crate) puzzle: Arc<dyn AnyPuzzle>,
    pub(crate) warnings: Arc<[Warning]>,
    pub(crate) engine: Engine,
    pub(crate) mode: Mode,
    pub(crate) fewest: Fewest,
}

impl Level {
    pub(super) fn new(
        format: &'static PuzzleFormat,
        title: Option<String>,
        settings: Settings,
        puzzle: Arc<dyn AnyPuzzle>,
    ) -> Self {
        let title = title.as_deref().map(printable);
        Self {
            format,
            title,
            number: None,
            settings,
            puzzle,
            warnings: Arc::default(),
            engine: Engine::default(),
            mode: Mode::default(),
            fewest: Fewest::default(),
        }
    }

    /// How hard it is: the binary logarithm of the states that a search for any solution stores, to
    /// one decimal. It is `None` if there is no solution.
    pub fn difficulty(&self, budget: &Budget) -> Result<Option<f64>, Stop> {
        let budget = &*budget.for_call();
        let effort = self.start(budget)?.effort(budget)?;
        Ok(effort.map(|states| (10.0 * (states as f64).log2()).round() / 10.0))
    }

    pub(crate) fn start(&self, budget: &Budget) -> Result<Box<dyn Position>, Stop> {
        self.puzzle.clone().play_owned(budget)
    }

    /// The position after `moves`, or after as many of them as are legal.
    pub(crate) fn after(&self, moves: &[Move], budget: &Budget) -> Result<Box<dyn Position>, Stop> {
        let mut position = self.start(budget)?;
        Check::within(&mut *position, moves, budget)?;
        Ok(position)
    }

    /// How many of `moves` it takes to win, if they do.
    pub(crate) fn wins_after(
        &self,
        moves: &[Move],
        budget: &Budget,
    ) -> Result<Option<usize>, Stop> {
        let end = self.after(moves, budget)?;
        Ok((*end.status() == Step::Won).then_some(end.played() as usize))
    }

    /// Solves a position of this level with its engine and in its mode.
    pub(crate) fn solve_from(&self, position: &dyn Position, budget: &Budget) -> Verdict {
        self.solve_with_effort(position, self.mode.effort(), budget)
    }

    /// Likewise, for a person to watch or to follow, who would rather have a good solution than
    /// none. In place of the shortest, it gives the best that rounds of `effort` states find.
    pub(crate) fn solve_well(
        &self,
        position: &dyn Position,
        effort: u64,
        budget: &Budget,
    ) -> Verdict {
        self.solve_with_effort(position, self.mode.effort().or(Some(effort)), budget)
    }

    fn solve_with_effort(
        &self,
        position: &dyn Position,
        effort: Option<u64>,
        budget: &Budget,
    ) -> Verdict {
        match (self.fewest, effort) {
            (Fewest::Pushes, _) => position.solve_pushes(self.engine, effort, budget),
            (Fewest::Moves, None) => position.solve(self.engine, budget),
            (Fewest::Moves, Some(effort)) => position.solve_anytime(self.engine, effort, budget),
        }
    }

    /// Looks for a shortest solution, whatever the level's engine and mode.
    pub(crate) fn solve_with(&self, engine: Engine, budget: &Budget) -> Verdict {
        self.start(budget).map_or_else(Verdict::stopped, |start| start.solve(engine, budget))
    }

    /// Likewise with the level's engine, and then with the plain one if the solution may not be the
    /// shortest. Only one for a game of chance is left unproven.
    pub(crate) fn solve_proven(&self, budget: &Budget) -> Verdict {
        self.start(budget).map_or_else(Verdict::stopped, |it| self.solve_proven_from(&*it, budget))
    }

    pub(crate) fn solve_proven_from(&self, position: &dyn Position, budget: &Budget) -> Verdict {
        match position.solve(self.engine, budget) {
            Verdict::Solved(it) if !it.is_shortest() && self.puzzle.is_exact() => {
                position.solve(Engine::Plain, budget)
            }
            verdict => verdict,
        }
    }

    /// The level that a changed draft of this one describes, if it describes one.
    pub(crate) fn with_draft(&self, draft: &Draft, budget: &Budget) -> Result<Option<Self>, Stop> {
        Ok(self.puzzle.with_draft(draft, budget)?.map(|puzzle| Self { puzzle, ..self.clone() }))
    }

    pub(crate) fn without_rule(&self, line: usize, budget: &Budget) -> Result<Option<Self>, Stop> {
        Ok(self.puzzle.without_rule(line, budget)?.map(|puzzle| Self { puzzle, ..self.clone() }))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.format.sectioned().is_some() {
            writeln!(f, "puzzle: {}", self.format.name)?;
            self.title.as_ref().map_or(Ok(()), |title| writeln!(f, "title: {title}"))?;
            f.write_str(&self.settings.header())?;
        }
        f.write_str(&self.puzzle.body())
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut level = f.debug_struct("Level");
        level.field("puzzle", &self.format.name).field("title", &self.title).finish_non_exhaustive()
    }
}
