//! Chooses the fields of a level's keys, which record only what can differ between two positions.
//!
//! Transient objects need no field. A mutex group gets one field, for which member is present and
//! where. Other objects get a field for each cell and layer whose occupant can vary.

use super::bounds::Bounds;
use super::invariants;
use crate::puzzles::puzzlescript::bitboard::Bitboard;
use crate::puzzles::puzzlescript::compile::{CompiledGame, ObjectPlanes};
use crate::puzzles::puzzlescript::run::key::Alternatives;
use crate::puzzles::puzzlescript::run::program::{Address, Program};
use crate::search::Stop;

pub fn key_fields(
    game: &CompiledGame,
    bounds: &Bounds,
    initial: &ObjectPlanes,
    program: &Program,
) -> Result<Vec<Alternatives>, Stop> {
    let layers = &game.layers;
    let variable_cells: Vec<Bitboard> =
        (0..layers.count()).map(|layer| bounds.variable_cells(layer)).collect();
    // A field that selects one of some (object, cell) pairs or, if `may_be_none`, none of them.
    let field = |placements: &mut dyn Iterator<Item = (usize, usize)>, may_be_none: bool| {
        let (mut alternatives, mut first) = (Vec::from_iter(may_be_none.then_some(None)), 0);
        for (object, cell) in placements {
            if initial[object].contains(cell) {
                first = alternatives.len();
            }
            let plane =
                program.layout.objects[object].expect("an object within the bounds has a plane");
            alternatives.push(Some((plane * program.grid.words() * 64 + cell) as Address));
        }
        alternatives.swap(0, first);
        alternatives
    };
    let mut fields = Vec::new();
    let transient = invariants::transient_objects(game, initial);
    let mut by_cell = layers.set(0..layers.objects);
    by_cell.difference_with(&transient);
    for set in invariants::mutex_groups(game, bounds, initial, &transient)? {
        let cells = |object| {
            Vec::from_iter((bounds.cells(object) & &variable_cells[layers.of(object)]).iter())
        };
        let mut placements =
            set.ones().flat_map(|object| cells(object).into_iter().map(move |cell| (object, cell)));
        fields.push(field(&mut placements, true));
        by_cell.difference_with(&set);
    }
    for (layer, variable_cells) in variable_cells.iter().enumerate() {
        let present = layers
            .members(layer)
            .ones()
            .filter(|&occupant| bounds.cells(occupant).intersects(variable_cells));
        let (encoded_here, others): (Vec<_>, Vec<_>) =
            present.partition(|&occupant| by_cell.contains(occupant));
        for cell in variable_cells.iter().filter(|_| !encoded_here.is_empty()) {
            let is_here = |&occupant: &usize| bounds.cells(occupant).contains(cell);
            let mut placements =
                encoded_here.iter().copied().filter(is_here).map(|object| (object, cell));
            fields.push(field(&mut placements, others.iter().any(is_here)));
            bounds.budget.poll_periodically(fields.len())?;
        }
    }
    Ok(fields)
}
