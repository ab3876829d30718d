//! A position as planes, for an agent.

use super::level::ScriptLevel;
use super::rules::State;
use crate::model::{Cell, Marker, Observe, Plane};

impl Observe for ScriptLevel {
    /// One for each object, even for those that can't be seen.
    fn planes(&self) -> Vec<Plane> {
        Plane::named(self.game().source.objects.list.iter().map(|object| &*object.name))
    }

    fn mark_changing(&self, state: &State, marker: &mut Marker) {
        let (height, objects) = (self.map.height(), self.game().source.objects.list.len());
        let cell = |index| Cell::new((index % height) as u32, (index / height) as u32);
        for (object, plane) in self.position(state).board.iter().take(objects).enumerate() {
            marker.mark(object, plane.iter().map(cell));
        }
    }
}
