//! What there is to show: a level, some moves, and what came of them.

use crate::format::Level;
use crate::model::scene::Scene;
use crate::model::{Cell, CellSet, Check, Move, Position, Size, plural, printable};
use crate::search::{Budget, Stop, Stopped};

pub struct Replay {
    pub start: Box<dyn Position>,
    pub title: String,
    /// All of them can be made.
    pub moves: Vec<Move>,
    /// What came of them, as a sentence.
    pub caption: String,
    pub highlight: Highlight,
    /// Set if a limit stopped the search for the moves.
    pub stopped: Option<Stopped>,
}

/// The cells that a caption is about.
#[derive(Default)]
pub struct Highlight {
    pub region: Option<CellSet>,
    pub focus: Option<Cell>,
}

/// When a scene happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// The move that is being made, from 1, or 0 at the start.
    pub turn: usize,
    /// Whether this is that move's last scene.
    pub is_settled: bool,
}

/// Which scenes of a replay an animation keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    pub frames: usize,
    /// It keeps the position after one move in so many, or else every single step.
    stride: Option<usize>,
}

impl Cut {
    /// Says what is left out, if anything is.
    pub fn note(self) -> Option<String> {
        self.stride.map(|stride| match stride {
            1 => "Frames are skipped: the steps within a move are not shown.".into(),
            _ => format!("Frames are skipped: one move in {stride} is shown."),
        })
    }

    /// Whether one frame follows another closely enough for pieces to slide between them.
    pub fn is_smooth(self) -> bool {
        self.stride.is_none()
    }
}

/// A level's own title, or else one such as "Kitten, 6×8".
pub fn title(level: &Level) -> String {
    level.title.as_deref().map(printable).unwrap_or_else(|| {
        let (initial, rest) = level.format.name.split_at(1);
        format!("{}{rest}, {}", initial.to_uppercase(), level.start().scene().size)
    })
}

impl Replay {
    /// The position after all the moves.
    pub fn end(&self) -> Box<dyn Position> {
        let mut end = self.start.fork();
        Check::of(&mut *end, &self.moves);
        end
    }

    pub fn size(&self) -> Size {
        self.start.scene().size
    }

    /// Keeps the first and the last scene, and as many others as fit in `limit` frames.
    pub fn cut(&self, limit: usize) -> Cut {
        let (mut game, mut frames) = (self.start.fork(), 1 + self.moves.len());
        for &mv in &self.moves {
            if frames > limit {
                break;
            }
            game.substeps(mv, &mut |_| frames += 1);
            game.step(mv);
        }
        if frames <= limit {
            return Cut { frames, stride: None };
        }
        let stride = self.moves.len().div_ceil(limit.max(2) - 1).max(1);
        Cut { frames: 1 + self.moves.len().div_ceil(stride), stride: Some(stride) }
    }

    /// Shows the scenes of a cut in order.
    pub fn film(
        &self,
        cut: Cut,
        budget: &Budget,
        mut show: impl FnMut(&Scene, Moment),
    ) -> Result<(), Stop> {
        let mut game = self.start.fork();
        show(&game.scene(), Moment { turn: 0, is_settled: true });
        for (turn, &mv) in (1_usize..).zip(&self.moves) {
            budget.poll()?;
            if cut.stride.is_none() {
                game.substeps(mv, &mut |scene| show(&scene, Moment { turn, is_settled: false }));
            }
            game.step(mv);
            if turn.is_multiple_of(cut.stride.unwrap_or(1)) || turn == self.moves.len() {
                show(&game.scene(), Moment { turn, is_settled: true });
            }
        }
        Ok(())
    }

    /// Shows every scene in order.
    pub fn film_all(&self, budget: &Budget, show: impl FnMut(&Scene, Moment)) -> Result<(), Stop> {
        self.film(Cut { frames: usize::MAX, stride: None }, budget, show)
    }

    /// Such as "Move 3 of 9: L".
    pub fn progress(&self, turn: usize) -> String {
        match turn.checked_sub(1) {
            Some(nth) => format!("Move {turn} of {}: {}", self.moves.len(), self.moves[nth]),
            None if self.moves.is_empty() => "Start".into(),
            None => format!("Start, {} to go", plural(self.moves.len(), "move")),
        }
    }
}
