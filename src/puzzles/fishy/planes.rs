//! A position as planes, for an agent.

use super::rules::{Fishy, State};
use crate::model::{Cell, Marker, Observe, Plane, ones};

impl Observe for Fishy {
    fn planes(&self) -> Vec<Plane> {
        Plane::named(["target", "fish", "urchin"])
    }

    fn mark_fixed(&self, marker: &mut Marker) {
        marker.mark(0, cells(&self.target));
    }

    fn mark_changing(&self, state: &State, marker: &mut Marker) {
        marker.mark(1, cells(&state.fish));
        marker.mark(2, [state.urchin]);
    }
}

fn cells(rows: &[u64]) -> impl Iterator<Item = Cell> {
    (0..).zip(rows).flat_map(|(row, &word)| ones(word).map(move |col| Cell::new(row, col)))
}
