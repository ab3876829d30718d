//! Collision layers. An empty layer is treated as holding one more kind of occupant, its *vacancy*,
//! so that `no X` and the removal of an object need no special cases.

use fixedbitset::FixedBitSet;

use crate::format::Fault;
use crate::puzzles::puzzlescript::parse::Source;
use crate::puzzles::puzzlescript::parse::names::ObjectId;
use crate::search::{Budget, Stop};

/// An object, or the vacancy of a layer. Objects keep their ids, and the vacancies are numbered
/// after them.
pub type Occupant = usize;

/// Make one with [`Layers::set`], so that all have the same capacity and can be compared.
pub type OccupantSet = FixedBitSet;

/// Each layer of each cell holds exactly one [`Occupant`]: an object, or that layer's vacancy.
#[derive(Clone)]
pub struct Layers {
    /// The number of objects.
    pub objects: usize,
    layer_of: Vec<usize>,
    members: Vec<OccupantSet>,
}

impl Layers {
    /// Objects that are in no layer get one of their own, though they never appear.
    pub(super) fn new(source: &mut Source, budget: &Budget) -> Result<Self, Stop> {
        let objects = source.objects.list.len();
        let mut layer_of: Vec<usize> = source
            .objects
            .list
            .iter()
            .map(|object| object.layer.unwrap_or(source.layers))
            .collect();
        let count = source.layers + usize::from(layer_of.contains(&source.layers));
        layer_of.extend(0..count);
        source.memory.push(budget.reserve(count.saturating_mul(layer_of.len() / 8))?);
        let mut members = vec![OccupantSet::with_capacity(layer_of.len()); count];
        for (occupant, &layer) in layer_of.iter().enumerate() {
            members[layer].insert(occupant);
        }
        Ok(Self { objects, layer_of, members })
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    pub fn occupant_count(&self) -> usize {
        self.layer_of.len()
    }

    /// The layer of an occupant.
    pub fn of(&self, occupant: Occupant) -> usize {
        self.layer_of[occupant]
    }

    pub fn vacancy(&self, layer: usize) -> Occupant {
        self.objects + layer
    }

    /// A layer's objects and its vacancy.
    pub fn members(&self, layer: usize) -> &OccupantSet {
        &self.members[layer]
    }

    pub fn set(&self, occupants: impl IntoIterator<Item = Occupant>) -> OccupantSet {
        let mut set = OccupantSet::with_capacity(self.occupant_count());
        set.extend(occupants);
        set
    }

    /// The one layer that holds all of `objects`, if there is one.
    pub fn shared_by(&self, objects: &[ObjectId]) -> Option<usize> {
        let layer = self.of(*objects.first()?);
        objects.iter().all(|&object| self.of(object) == layer).then_some(layer)
    }
}

pub fn layer_conflict_fault(source: &Source, line: usize, objects: [ObjectId; 2]) -> Fault {
    let [first, second] = objects.map(|object| &source.objects.list[object].name);
    source.fault(
        line,
        format!("`{first}` and `{second}` are on one layer, so they can't share a cell"),
    )
}
