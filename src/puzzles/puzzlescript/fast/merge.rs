//! Merges occupants that differ only in appearance, such as the sprites of a player who faces four
//! ways, or an empty cell and a trail that no rule reads. One occupant stands for each class of the
//! level's [`Partition`], and the rules that only change appearances are dropped.

use crate::puzzles::puzzlescript::bitboard::Bitboard;
use crate::puzzles::puzzlescript::compile::{CompiledGame, ObjectPlanes, Occupant, Rule};
use crate::puzzles::puzzlescript::plan::bounds::Bounds;
use crate::puzzles::puzzlescript::plan::partition::{Partition, SAFE_FOR_COSMETICS};
use crate::search::Stop;

pub struct Merger {
    /// For each occupant, the representative of its class.
    representatives: Vec<Occupant>,
}

impl Merger {
    /// The merger and the merged game, unless there is nothing to merge.
    pub fn new(game: &CompiledGame, bounds: &Bounds) -> Result<Option<(Self, CompiledGame)>, Stop> {
        let is_live = |rule: &&Rule| bounds.is_live(rule);
        if !bounds.uses_only(game, SAFE_FOR_COSMETICS) {
            return Ok(None);
        }
        let partition = Partition::new(game, bounds)?;
        // In a random group, a cosmetic match may be picked in place of one that affects play.
        let random_groups = game.groups().filter(|group| group.random);
        if random_groups
            .flat_map(|group| &group.rules)
            .filter(is_live)
            .any(|rule| partition.affects_play(rule))
        {
            return Ok(None);
        }
        let merger = Self {
            representatives: (0..game.layers.occupant_count())
                .map(|occupant| partition.representative(occupant))
                .collect(),
        };
        if partition.present.ones().all(|occupant| merger.representatives[occupant] == occupant) {
            return Ok(None);
        }
        let mut merged = game.clone();
        let groups =
            merged.early.iter_mut().chain(&mut merged.late).flat_map(|block| &mut block.groups);
        for rules in groups.map(|group| &mut group.rules).chain(&mut merged.inputs) {
            rules.retain(|rule| partition.affects_play(rule) && is_live(&rule));
            for cell in rules.iter_mut().flat_map(|rule| &mut rule.brackets).flatten() {
                cell.terms.retain(|term| partition.relevant[term.layer]);
                cell.terms
                    .iter_mut()
                    .for_each(|term| term.new_occupant = merger.representatives[term.new_occupant]);
            }
        }
        Ok(Some((merger, merged)))
    }

    /// Replaces each object by its representative.
    pub fn merge(&self, planes: &ObjectPlanes) -> ObjectPlanes {
        let mut merged: ObjectPlanes =
            planes.iter().map(|cells| Bitboard::empty(64 * cells.words().len())).collect();
        for (cells, &representative) in planes.iter().zip(&self.representatives) {
            if let Some(plane) = merged.get_mut(representative) {
                *plane |= cells;
            }
        }
        merged
    }
}
