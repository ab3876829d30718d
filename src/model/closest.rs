//! How near a level without a solution comes to being won.

use super::{Cell, CellSet, Move, plural};
use crate::search::{self, Budget, Estimate, Nearest, Rules, Stop};

/// A list of cells names no more than this many.
const MAX_NAMED: usize = 8;

/// The position nearest a win, in a level that has no solution.
///
/// It serialises as the `closest` field of `outwit report --json`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Closest {
    /// The moves that lead to it.
    pub moves: Vec<Move>,
    /// The condition that is still unmet there, and the cells that are never covered.
    pub text: String,
    /// Whether every position was compared. If a limit came first, a nearer one may exist.
    pub complete: bool,
    /// The cells that the goal needs covered, and that no position that was compared covers.
    pub never_covered: Vec<Cell>,
    /// The name of each kind of object that moves, and the cells in which it was seen.
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "only pictures use it"))]
    pub(crate) reach: Vec<(String, CellSet)>,
}

impl Closest {
    /// `unmet` says what is missing there. `remark` is about the cells that are never covered, and
    /// may be empty.
    pub(crate) fn new(
        nearest: Nearest<Move>,
        [unmet, remark]: [String; 2],
        never_covered: Vec<Cell>,
    ) -> Self {
        let Nearest { moves, states, is_complete } = nearest;
        let mut text = if remark.is_empty() { unmet } else { format!("{unmet}; {remark}") };
        if !is_complete {
            text += &format!(", as far as a search of {} shows", plural(states, "position"));
        }
        Self { moves, text, complete: is_complete, never_covered, reach: Vec::new() }
    }

    /// For a puzzle whose goal is to cover some cells. `unmet` lists those that a state has wrong,
    /// in reading order. The `words` come before a list of them, and of those never covered.
    pub(crate) fn to_cells<R: Rules<Move = Move>>(
        rules: &R,
        unmet: impl Fn(&R::State) -> Vec<Cell>,
        distance: impl Fn(&R::State) -> Estimate,
        [words, never]: [&str; 2],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut never_covered = unmet(&rules.start().0);
        let (nearest, state) = search::nearest(rules, budget, |state| {
            if !never_covered.is_empty() {
                let unmet = unmet(state);
                never_covered.retain(|cell| unmet.binary_search(cell).is_ok());
            }
            distance(state)
        })?;
        let unmet = format!("{words} {}", list_cells(&unmet(&state)));
        let remark = match never_covered[..] {
            [] => "each cell can be put right, but not all at once".into(),
            _ => format!("{never} {}", list_cells(&never_covered)),
        };
        Ok(Self::new(nearest, [unmet, remark], never_covered))
    }

    /// Such as "after 9 moves, there is no box on (2,3)".
    pub fn sentence(&self) -> String {
        match self.moves.len() {
            0 => format!("at the start, {}", self.text),
            count => format!("after {}, {}", plural(count, "move"), self.text),
        }
    }
}

/// Such as "(2,3), (2,4) and (5,1)", with the number of any that are left out.
pub fn list_cells(cells: &[Cell]) -> String {
    let mut items = Vec::from_iter(cells.iter().take(MAX_NAMED).map(|cell| format!("({cell})")));
    items.extend((cells.len() > MAX_NAMED).then(|| format!("{} more", cells.len() - MAX_NAMED)));
    match &items[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}
