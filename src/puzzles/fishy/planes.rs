//! A position as planes, for an agent.

use super::rules::{Fishy, State, cells};
use crate::model::{Marker, Observe, Plane};

impl Observe for Fishy {
    fn planes(&self) -> Vec<Plane> {
        Plane::named(["target", "fish", "urchin"])
    }

    fn mark_fixed(&self, marker: &mut Marker) {
        marker.mark(0, cells(self.target.iter().copied()));
    }

    fn mark_changing(&self, state: &State, marker: &mut Marker) {
        marker.mark(1, cells(state.fish.iter().copied()));
        marker.mark(2, [state.urchin]);
    }
}
