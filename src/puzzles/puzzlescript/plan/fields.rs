//! What a level's keys must record: only what can differ between two positions.

use super::bounds::Bounds;
use super::census;
use crate::puzzles::puzzlescript::bits::Bits;
use crate::puzzles::puzzlescript::compile::{Game, Picture};
use crate::puzzles::puzzlescript::run::key::Alternatives;
use crate::puzzles::puzzlescript::run::program::{Address, Program};

pub fn fields(
    game: &Game,
    bounds: &Bounds,
    opening: &Picture,
    program: &Program,
) -> Vec<Alternatives> {
    let layers = &game.layers;
    let contested: Vec<Bits> = (0..layers.count()).map(|layer| bounds.contested(layer)).collect();
    // One field that chooses among objects in cells, and perhaps none of them.
    let field = |spots: &mut dyn Iterator<Item = (usize, usize)>, may_be_none: bool| {
        let (mut alternatives, mut first) = (Vec::from_iter(may_be_none.then_some(None)), 0);
        for (object, cell) in spots {
            if opening[object].contains(cell) {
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
    let fleeting = census::fleeting(game, opening);
    let mut by_cell = &layers.set(0..layers.objects) - &fleeting;
    for set in census::solitary(game, bounds, opening, &fleeting) {
        let cells =
            |object| Vec::from_iter((bounds.cells(object) & &contested[layers.of(object)]).iter());
        let mut spots =
            set.iter().flat_map(|object| cells(object).into_iter().map(move |cell| (object, cell)));
        fields.push(field(&mut spots, true));
        by_cell = &by_cell - &set;
    }
    for (layer, contested) in contested.iter().enumerate() {
        let present =
            layers.members(layer).iter().filter(|&thing| bounds.cells(thing).meets(contested));
        let (own, others): (Vec<_>, Vec<_>) = present.partition(|&thing| by_cell.contains(thing));
        for cell in contested.iter().filter(|_| !own.is_empty()) {
            let is_here = |&thing: &usize| bounds.cells(thing).contains(cell);
            let mut spots = own.iter().copied().filter(is_here).map(|object| (object, cell));
            fields.push(field(&mut spots, others.iter().any(is_here)));
        }
    }
    fields
}
