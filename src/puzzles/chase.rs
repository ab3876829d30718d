//! What the kitten and maze puzzles share: a greedy pursuer's step, and the explanations of a level
//! with no solution.
//!
//! A greedy pursuer only ever steps closer to the hero. It never plans a way round a wall.

use std::collections::VecDeque;

use crate::model::{Axis, Cell, CellSet, Move, Size, Why, plural};

pub const HORIZONTAL_FIRST: [Axis; 2] = [Axis::Horizontal, Axis::Vertical];

/// Where a pursuer at `from` steps: closer to `hero`, along the first of `axes` on which that step
/// is open. If there is none, it stays.
#[inline(always)]
pub fn pursue(
    from: Cell,
    hero: Cell,
    axes: [Axis; 2],
    is_open: impl Fn(Cell, Move) -> bool,
) -> Cell {
    for axis in axes {
        let (here, there, back, forth) = match axis {
            Axis::Horizontal => (from.col, hero.col, Move::Left, Move::Right),
            Axis::Vertical => (from.row, hero.row, Move::Up, Move::Down),
        };
        if there < here && is_open(from, back) {
            return from.moved(back);
        }
        if there > here && is_open(from, forth) {
            return from.moved(forth);
        }
    }
    from
}

/// The cells that the hero could walk to from `start` if there were no pursuer.
pub fn walkable(size: Size, start: Cell, is_open: impl Fn(Cell, Move) -> bool) -> CellSet {
    let (mut reached, mut queue) = (CellSet::of(size, [start]), VecDeque::from([start]));
    while let Some(cell) = queue.pop_front() {
        for mv in Move::STEPS {
            if size.step(cell, mv).is_some_and(|next| is_open(cell, mv) && reached.insert(next)) {
                queue.push_back(cell.moved(mv));
            }
        }
    }
    reached
}

/// Explains why a level has no solution, using the puzzle's own names for its hero and goal.
pub struct Explainer {
    pub hero: &'static str,
    pub goal: &'static str,
}

impl Explainer {
    /// For a `goal` that is not among the `walkable` cells.
    pub fn walled_off(&self, walkable: CellSet, goal: Cell) -> Why {
        let text = format!(
            "{} at {goal} is walled off: {} can walk to only {}",
            self.goal,
            self.hero,
            plural(walkable.count(), "cell"),
        );
        Why::new("walled-off", text).showing(walkable, Some(goal))
    }

    /// For a `goal` that can't be reached alive. `safe` holds the cells on which the hero can start
    /// or end a turn alive.
    pub fn caught(&self, safe: CellSet, goal: Cell) -> Why {
        let nearest = safe.iter().min_by_key(|cell| cell.distance(goal)).unwrap_or(goal);
        let listed = if (2..=12).contains(&safe.count()) {
            let cells: Vec<_> = safe.iter().map(|cell| cell.to_string()).collect();
            format!(" ({})", cells.join(" "))
        } else {
            String::new()
        };
        let text = format!(
            "{} can safely reach only {}{listed}; the nearest to {} at {goal} is {nearest}",
            self.hero,
            plural(safe.count(), "cell"),
            self.goal,
        );
        Why::new("caught", text).showing(safe, Some(goal))
    }
}
