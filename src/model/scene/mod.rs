//! How a puzzle describes a position, so that renderers need know no puzzle.
//!
//! A scene is asked about one cell at a time, so it costs nothing to make, and a renderer pays only
//! for the cells that it shows.

mod colour;
mod sprite;
pub mod stock;

pub use colour::Colour;
pub use sprite::{Art, PIXELS, Pixels, Shape, Sprite};

use super::{Cell, Move, Size};
use crate::search::{Budget, Rules, Stop};

pub trait Draw: Rules {
    fn scene<'a>(&'a self, state: &'a Self::State) -> Scene<'a>;

    /// Whether nothing but the player differs between two positions.
    #[cfg(feature = "render")]
    fn only_player_differs(
        &self,
        [one, other]: [&Self::State; 2],
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let (one, other) = (self.scene(one), self.scene(other));
        let mut others = one.pieces.iter().zip(&other.pieces).skip(1);
        let has_same_board = match one.revision {
            Some(_) => one.revision == other.revision,
            None => one.has_same_tiles(&other, budget)?,
        };
        Ok(has_same_board && others.all(|(one, other)| one.cell == other.cell))
    }

    /// Calls `show` with each scene between `state` and the position after `mv`, such as a
    /// pursuer's steps.
    fn substeps(
        &self,
        _state: &Self::State,
        _mv: Move,
        _budget: &Budget,
        _show: &mut dyn FnMut(Scene<'_>),
    ) -> Result<(), Stop> {
        Ok(())
    }
}

/// What a position looks like: a board of tiles, and the pieces that move over it.
pub struct Scene<'a> {
    /// The size of the board.
    pub size: Size,
    /// Every scene of a level lists the same pieces, in the same order. The first is the player.
    pub pieces: Vec<Piece<'a>>,
    /// A few words on what the board doesn't show, such as the player's strength.
    pub status: String,
    /// Scenes of a level that have the same `Some` revision have the same tiles and borders, so
    /// those need not be drawn again.
    pub revision: Option<u64>,
    tiles: Tiles<'a>,
    borders: Option<Borders<'a>>,
}

type Tiles<'a> = Box<dyn Fn(Cell, &mut Tile<'a>) + 'a>;
type Borders<'a> = Box<dyn Fn(Cell, Move) -> Border + 'a>;

/// What lies on a cell, apart from pieces.
#[derive(Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tile<'a> {
    /// From the ground up.
    pub sprites: Vec<&'a Sprite>,
    /// A number to write on the cell, such as an enemy's strength.
    pub number: Option<u64>,
}

/// Something that moves from cell to cell, and leaves a trail.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Piece<'a> {
    /// What it looks like.
    pub sprite: &'a Sprite,
    /// Where it is, or `None` once it is gone.
    pub cell: Option<Cell>,
}

/// What stands between two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Border {
    /// The way is open.
    Nothing,
    /// A thin wall.
    Wall,
    /// A gate that is closed now.
    ClosedGate,
    /// A gate that is open now.
    OpenGate,
}

impl<'a> Scene<'a> {
    /// `tiles` fills in an empty tile for any cell of the board.
    pub(crate) fn new(size: Size, tiles: impl Fn(Cell, &mut Tile<'a>) + 'a) -> Self {
        let (pieces, status, revision, borders) = Default::default();
        Self { size, pieces, status, revision, tiles: Box::new(tiles), borders }
    }

    pub(crate) fn with_piece(mut self, sprite: &'a Sprite, cell: impl Into<Option<Cell>>) -> Self {
        self.pieces.push(Piece { sprite, cell: cell.into() });
        self
    }

    /// `borders` tells what a step from a cell would cross.
    pub(crate) fn with_borders(self, borders: impl Fn(Cell, Move) -> Border + 'a) -> Self {
        Self { borders: Some(Box::new(borders)), ..self }
    }

    pub(crate) fn with_status(self, status: String) -> Self {
        Self { status, ..self }
    }

    pub(crate) fn with_revision(self, revision: u64) -> Self {
        Self { revision: Some(revision), ..self }
    }

    /// What lies on `cell`, or `None` if that is off the board.
    pub fn tile(&self, cell: Cell) -> Option<Tile<'a>> {
        let mut tile = Tile::default();
        self.size.contains(cell).then(|| self.read(cell, &mut tile))?;
        Some(tile)
    }

    /// Replaces `tile` with the one at `cell`, reusing its memory.
    pub(crate) fn read(&self, cell: Cell, tile: &mut Tile<'a>) {
        tile.sprites.clear();
        tile.number = None;
        (self.tiles)(cell, tile);
    }

    #[cfg(feature = "render")]
    pub(crate) fn has_same_tiles(&self, other: &Scene, budget: &Budget) -> Result<bool, Stop> {
        let (mut this, mut that) = (Tile::default(), Tile::default());
        for (nth, cell) in self.size.cells().enumerate() {
            budget.poll_periodically(nth)?;
            self.read(cell, &mut this);
            other.read(cell, &mut that);
            if this != that {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The sprites of the pieces and of some cells, each once.
    #[cfg(feature = "render")]
    pub(crate) fn sprites(&self, cells: impl Iterator<Item = Cell>) -> Vec<&'a Sprite> {
        let (mut seen, mut tile) = (Vec::new(), Tile::default());
        let mut note = |sprite| {
            if !seen.contains(&sprite) {
                seen.push(sprite);
            }
        };
        self.pieces
            .iter()
            .filter(|piece| piece.cell.is_some())
            .for_each(|piece| note(piece.sprite));
        for cell in cells {
            self.read(cell, &mut tile);
            tile.sprites.iter().copied().for_each(&mut note);
        }
        seen
    }

    /// Whether the puzzle has thin walls at all.
    pub fn has_borders(&self) -> bool {
        self.borders.is_some()
    }

    /// What a step from `cell` would cross.
    pub fn border(&self, cell: Cell, step: Move) -> Border {
        let is_edge = self.size.contains(cell) && Move::STEPS.contains(&step);
        self.borders
            .as_ref()
            .filter(|_| is_edge)
            .map_or(Border::Nothing, |borders| borders(cell, step))
    }

    /// The player's cell, if the player is on the board.
    pub fn player(&self) -> Option<Cell> {
        self.pieces.first()?.cell
    }
}
