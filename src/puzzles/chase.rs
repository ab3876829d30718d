//! What puzzles about outrunning a greedy pursuer share.

use crate::model::{Axis, Cell, CellSet, Move, Size, Why, plural};

pub const HORIZONTAL_FIRST: [Axis; 2] = [Axis::Horizontal, Axis::Vertical];

/// Where a pursuer at `from` steps: closer to `prey` along the first of `axes` that is open, if any.
#[inline(always)]
pub fn pursue(
    from: Cell,
    prey: Cell,
    axes: [Axis; 2],
    is_open: impl Fn(Cell, Move) -> bool,
) -> Cell {
    for axis in axes {
        if let Some(mv) = from.toward(prey, axis).filter(|&mv| is_open(from, mv)) {
            return from.moved(mv);
        }
    }
    from
}

/// The cells that can be walked to from `start`, were there no pursuer.
pub fn walkable(size: Size, start: Cell, is_open: impl Fn(Cell, Move) -> bool) -> CellSet {
    let (mut reached, mut queue) =
        (CellSet::of(size, [start]), std::collections::VecDeque::from([start]));
    while let Some(cell) = queue.pop_front() {
        for mv in Move::STEPS {
            if size.step(cell, mv).is_some_and(|next| is_open(cell, mv) && reached.insert(next)) {
                queue.push_back(cell.moved(mv));
            }
        }
    }
    reached
}

/// The words in which a chase is explained.
pub struct Cast {
    pub hero: &'static str,
    pub goal: &'static str,
}

impl Cast {
    pub fn walled_off(&self, walkable: CellSet, goal: Cell) -> Why {
        let text = format!(
            "{} at {goal} is walled off: {} can walk to only {}",
            self.goal,
            self.hero,
            plural(walkable.count(), "cell"),
        );
        Why::new("walled-off", text).showing(walkable, Some(goal))
    }

    /// `safe` holds the cells on which the hero can start or end a turn alive.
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
