//! Layers.

use crate::format::Fault;
use crate::puzzles::puzzlescript::bits::Bits;
use crate::puzzles::puzzlescript::parse::Source;
use crate::puzzles::puzzlescript::parse::names::ObjectId;

/// An object, or the vacancy of a layer. Objects keep their numbers, and the vacancies follow.
pub type Thing = usize;

/// Each layer of each cell holds exactly one [`Thing`]: an object, or that layer's vacancy.
#[derive(Clone)]
pub struct Layers {
    pub objects: usize,
    layer_of: Vec<usize>,
    members: Vec<Bits>,
}

impl Layers {
    pub(super) fn new(source: &Source) -> Result<Self, Fault> {
        let objects = source.objects.list.len();
        let mut layer_of = Vec::new();
        for object in &source.objects.list {
            if object.colors.is_empty() {
                return Err(source.fault(object.line, format!("`{}` has no colour", object.name)));
            }
            let unlayered =
                || source.fault(object.line, format!("`{}` is in no collision layer", object.name));
            layer_of.push(object.layer.ok_or_else(unlayered)?);
        }
        layer_of.extend(0..source.layers);
        let mut members = vec![Bits::empty(layer_of.len()); source.layers];
        for (thing, &layer) in layer_of.iter().enumerate() {
            members[layer].insert(thing);
        }
        Ok(Self { objects, layer_of, members })
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    pub fn things(&self) -> usize {
        self.layer_of.len()
    }

    pub fn of(&self, thing: Thing) -> usize {
        self.layer_of[thing]
    }

    pub fn vacancy(&self, layer: usize) -> Thing {
        self.objects + layer
    }

    /// A layer's objects and its vacancy.
    pub fn members(&self, layer: usize) -> &Bits {
        &self.members[layer]
    }

    pub fn set(&self, things: impl IntoIterator<Item = Thing>) -> Bits {
        Bits::of(self.things(), things)
    }

    /// The one layer that holds all of `objects`, if there is one.
    pub fn shared_by(&self, objects: &[ObjectId]) -> Option<usize> {
        let layer = self.of(*objects.first()?);
        objects.iter().all(|&object| self.of(object) == layer).then_some(layer)
    }
}

pub fn clash(source: &Source, line: usize, objects: [ObjectId; 2]) -> Fault {
    let [first, second] = objects.map(|object| &source.objects.list[object].name);
    source.fault(
        line,
        format!("`{first}` and `{second}` are on one layer, so they can't share a cell"),
    )
}
