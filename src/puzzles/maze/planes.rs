//! A position as planes, for an agent.

use super::rules::{Edge, Maze, State};
use crate::model::{Cell, Marker, Move, Observe, Plane};

impl Observe for Maze {
    fn planes(&self) -> Vec<Plane> {
        let cells = ["exit", "trap", "key", "hero", "M", "V", "S", "Z"];
        let walls = ["wall right", "wall below"];
        let gates =
            ["closed gate right", "closed gate below", "open gate right", "open gate below"];
        Plane::named(cells.into_iter().chain(walls).chain(gates))
    }

    fn mark_fixed(&self, marker: &mut Marker) {
        marker.mark(0, [self.exit]);
        marker.mark(1, self.traps.iter());
        marker.mark(2, self.keys.iter());
        for (side, cell, edge) in self.sides() {
            marker.mark(8 + side, (edge == Edge::Wall).then_some(cell));
        }
    }

    fn mark_changing(&self, state: &State, marker: &mut Marker) {
        marker.mark(3, [state.hero]);
        self.chasers(state).for_each(|(kind, cell)| marker.mark(4 + kind as usize, [cell]));
        for (side, cell, edge) in self.sides() {
            if matches!(edge, Edge::ClosedGate | Edge::OpenGate) {
                marker.mark(if edge.is_open(state.flipped) { 12 } else { 10 } + side, [cell]);
            }
        }
    }
}

impl Maze {
    /// The edge on the right of each cell, as side 0, and the one below it, as side 1.
    fn sides(&self) -> impl Iterator<Item = (usize, Cell, Edge)> {
        self.size.cells().flat_map(|cell| {
            [(0, cell, self.edge(cell, Move::Right)), (1, cell, self.edge(cell, Move::Down))]
        })
    }
}
