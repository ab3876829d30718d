//! A position as planes, for an agent.

use super::rules::{Sokoban, State};
use crate::model::{Marker, Observe, Plane};

impl Observe for Sokoban {
    fn planes(&self) -> Vec<Plane> {
        Plane::named(["wall", "goal", "box", "player"])
    }

    fn mark_fixed(&self, marker: &mut Marker) {
        marker.mark(0, self.walls.iter());
        marker.mark(1, self.goals.iter());
    }

    fn mark_changing(&self, state: &State, marker: &mut Marker) {
        marker.mark(2, state.boxes.iter());
        marker.mark(3, [state.player]);
    }
}
