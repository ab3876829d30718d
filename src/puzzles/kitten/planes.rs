//! A position as planes, for an agent.

use super::rules::{Kitten, State};
use crate::model::{Marker, Observe, Plane};

impl Observe for Kitten {
    fn planes(&self) -> Vec<Plane> {
        Plane::named(["wall", "kitten", "cat", "dog"])
    }

    fn mark_fixed(&self, marker: &mut Marker) {
        marker.mark(0, self.walls.iter());
        marker.mark(1, [self.kitten]);
    }

    fn mark_changing(&self, state: &State, marker: &mut Marker) {
        marker.mark(2, [state.cat]);
        marker.mark(3, state.dog);
    }
}
