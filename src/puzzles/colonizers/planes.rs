//! A position as planes, for an agent.

use super::rules::{Colonizers, State};
use crate::model::{Marker, Observe, Plane};

impl Observe for Colonizers {
    /// A float can't tell every pair of strengths apart, so `weaker` does.
    fn planes(&self) -> Vec<Plane> {
        let mut planes = Plane::named(["mine", "player", "enemy", "weaker"]);
        planes.push(Plane { name: "strength".into(), has_amounts: true });
        planes
    }

    fn mark_fixed(&self, marker: &mut Marker) {
        marker.mark(0, [self.mine]);
    }

    fn mark_changing(&self, state: &State, marker: &mut Marker) {
        let cells =
            self.size.cells().filter(|&it| self.is_enemy(it) && !state.cleared.contains(it));
        for cell in cells {
            let strength = self.strength_at(cell);
            marker.mark(2, [cell]);
            marker.mark(3, (state.strength > strength.into()).then_some(cell));
            marker.set(4, cell, strength as f32);
        }
        marker.mark(1, [state.player]);
        marker.set(4, state.player, state.strength as f32);
    }
}
