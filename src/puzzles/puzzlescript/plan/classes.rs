//! Which of a game's objects play alike in every level.
//!
//! This only sorts objects for a designer, such as into pieces and decoration. No verdict rests on
//! it.

use super::bounds::Bounds;
use super::partition::Partition;
#[cfg(feature = "render")]
use crate::puzzles::puzzlescript::bitboard::Bitboard;
use crate::puzzles::puzzlescript::compile::{CompiledGame, Occupant};
use crate::puzzles::puzzlescript::grid::Grid;
use crate::search::{Budget, Stop};

pub struct Classes {
    /// For each occupant, the one that stands for its class.
    representatives: Vec<Occupant>,
    objects: usize,
}

impl Classes {
    pub fn new(game: &CompiledGame, budget: &Budget) -> Result<Self, Stop> {
        let longest = game.rules().flat_map(|rule| rule.parts()).map(<[_]>::len).max();
        let side = longest.unwrap_or(0) + 2;
        let grid = Grid::new(side, side);
        let partition = Partition::new(game, &Bounds::of_any_level(game, &grid, budget)?)?;
        let occupants = 0..game.layers.occupant_count();
        let representatives = occupants.map(|it| partition.representative(it)).collect();
        Ok(Self { representatives, objects: game.layers.objects })
    }

    pub fn play_alike(&self, one: Occupant, other: Occupant) -> bool {
        self.representatives[one] == self.representatives[other]
    }

    /// Whether a cell plays the same without it.
    pub fn is_decoration(&self, object: Occupant) -> bool {
        self.representatives[object] >= self.objects
    }

    /// Whether two boards differ only in how they look, and in the objects `ignored`.
    #[cfg(feature = "render")]
    pub fn are_alike(&self, boards: [&[Bitboard]; 2], ignored: &[Occupant]) -> bool {
        let [one, other] = boards.map(|planes| {
            let mut merged = vec![Bitboard::empty(64 * planes[0].words().len()); planes.len()];
            for id in
                (0..self.objects).filter(|id| !self.is_decoration(*id) && !ignored.contains(id))
            {
                merged[self.representatives[id]] |= &planes[id];
            }
            merged
        });
        one == other
    }
}
