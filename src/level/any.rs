//! A level of any puzzle, which is all that commands see.

use std::fmt;
use std::sync::Arc;

use super::game::Play;
use super::{Check, Engine, Game, Kind, Move, Puzzle, Settings, Verdict};
use crate::search::{self, Analysis, Budget, Census, Step, Stopped};

/// A [`Puzzle`] without its type.
pub trait AnyPuzzle: Send + Sync {
    fn play(&self) -> Box<dyn Game<'_> + '_>;
    fn moves(&self) -> &[Move];
    fn body(&self) -> String;
    fn census(&self, engine: Engine, budget: &Budget) -> Result<Census, Stopped>;
    fn analyze(&self, engine: Engine, budget: &Budget) -> Result<Analysis<Move>, Stopped>;
}

impl<P: Puzzle> AnyPuzzle for P {
    fn play(&self) -> Box<dyn Game<'_> + '_> {
        Box::new(Play::new(self))
    }

    fn moves(&self) -> &[Move] {
        search::Rules::moves(self)
    }

    fn body(&self) -> String {
        self.text()
    }

    fn census(&self, engine: Engine, budget: &Budget) -> Result<Census, Stopped> {
        let use_fast = engine == Engine::Fast && matches!(self.start().1, Step::On);
        let fast = use_fast.then(|| self.census_fast(budget)).flatten();
        fast.unwrap_or_else(|| search::census(self, budget))
    }

    fn analyze(&self, engine: Engine, budget: &Budget) -> Result<Analysis<Move>, Stopped> {
        let fast = (engine == Engine::Fast).then(|| self.analyze_fast(budget)).flatten();
        fast.unwrap_or_else(|| search::analyze(self, budget))
    }
}

/// A level that has been read. It shows as a level file that reads back the same.
#[derive(Clone)]
pub struct Level {
    pub(crate) kind: &'static Kind,
    pub(crate) settings: Settings,
    pub(crate) puzzle: Arc<dyn AnyPuzzle>,
    title: Option<String>,
}

impl Level {
    pub(crate) fn new(
        kind: &'static Kind,
        title: Option<String>,
        settings: Settings,
        puzzle: Arc<dyn AnyPuzzle>,
    ) -> Self {
        Self { kind, settings, puzzle, title }
    }

    /// The name of the puzzle, such as `kitten`.
    pub fn puzzle_name(&self) -> &str {
        self.kind.name
    }

    /// The title that the file gives it.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Finds a solution, or proves that there is none and says why.
    pub fn solve(&self, budget: &Budget) -> Verdict {
        self.play().solve(Engine::Fast, budget)
    }

    /// Replays `moves` under the plain rules.
    pub fn check(&self, moves: &[Move]) -> Check {
        Check::of(&mut *self.play(), moves)
    }

    pub(crate) fn play(&self) -> Box<dyn Game<'_> + '_> {
        self.puzzle.play()
    }

    /// The game after `moves`, or after as many of them as are legal.
    pub(crate) fn after(&self, moves: &[Move]) -> Box<dyn Game<'_> + '_> {
        let mut game = self.play();
        Check::of(&mut *game, moves);
        game
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let super::Format::Sectioned(_) = self.kind.format {
            writeln!(f, "puzzle: {}", self.kind.name)?;
            self.title().map_or(Ok(()), |title| writeln!(f, "title: {title}"))?;
        }
        write!(f, "{}{}", self.settings.header(), self.puzzle.body())
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut level = f.debug_struct("Level");
        level.field("puzzle", &self.kind.name).field("title", &self.title).finish_non_exhaustive()
    }
}
