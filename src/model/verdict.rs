//! The result of solving a level.

use super::{Cell, CellSet, Move, Warning, plural};
use crate::search::{BreadthFirst, Budget, Rules, Stop, Stopped};

/// The answer for one level.
///
/// It serialises as the fields of `outwit solve --json` from `verdict` on.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// A solution that was replayed under the plain rules.
    Solved(Solution),
    /// It is proven that there is no solution, within the budget's moves if it limits them.
    Unsolvable(Why),
    /// A limit ended the search first.
    Unknown(Stopped),
}

impl Verdict {
    /// The verdict of an exact search.
    pub(crate) fn of(result: Result<Result<Vec<Move>, Why>, Stopped>) -> Self {
        match result {
            Ok(Ok(moves)) => Self::shortest(moves),
            Ok(Err(why)) => Self::Unsolvable(why),
            Err(stopped) => Self::Unknown(stopped),
        }
    }

    /// The verdict of the general search from a position in which play goes on. `explain` is asked
    /// only if the search ran to its end or to the rules' horizon.
    pub(crate) fn search<R: Rules<Move = Move>>(
        rules: &R,
        from: &R::State,
        budget: &Budget,
        explain: impl FnOnce(&BreadthFirst<R>) -> Result<Why, Stop>,
    ) -> Self {
        Self::of(BreadthFirst::new(rules, from, budget).and_then(|mut search| {
            Ok(search.solve()?.ok_or_else(|| {
                let limit = budget.max_moves();
                if !search.exhausted() && limit < rules.horizon().unwrap_or(u64::MAX) {
                    return Why::move_limit(limit);
                }
                // The verdict is already proven, so it stands even if a limit stops its
                // explanation.
                explain(&search).unwrap_or_else(|_| Why::exhausted(search.state_count()))
            }))
        }))
    }

    pub(crate) fn shortest(moves: Vec<Move>) -> Self {
        let length = moves.len() as u64;
        Self::Solved(Solution::new(Route::Moves(moves), length))
    }

    pub(crate) fn is_solvable(&self) -> Result<bool, Stopped> {
        match self {
            Self::Solved(_) => Ok(true),
            Self::Unsolvable(_) => Ok(false),
            Self::Unknown(stopped) => Err(*stopped),
        }
    }
}

/// A way to win.
#[derive(Clone, Debug)]
pub struct Solution {
    pub(crate) route: Route,
    pub(crate) shortest: bool,
    pub(crate) at_least: u64,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) replays: Option<RandomReplays>,
}

/// How a solution that was found with fixed draws fares with real ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct RandomReplays {
    /// How often it was replayed: 100 times, unless a limit came first.
    pub played: u32,
    /// How many of those replays won.
    pub won: u32,
}

#[derive(Clone, Debug)]
pub enum Route {
    Moves(Vec<Move>),
    /// The cells to take, in order, where the moves between them are too many to list.
    Order(Vec<Cell>),
}

impl Solution {
    /// It is a shortest solution if it has `at_least` moves, which must be a proven lower bound.
    pub(crate) fn new(route: Route, at_least: u64) -> Self {
        let shortest = matches!(&route, Route::Moves(moves) if moves.len() as u64 == at_least);
        Self { route, shortest, at_least, warnings: Vec::new(), replays: None }
    }

    /// Caveats about these very moves, beyond the level's own warnings.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// For a game of chance: how often the moves win with real draws.
    pub fn replays(&self) -> Option<RandomReplays> {
        self.replays
    }

    /// The winning moves. Only a colonizers walk of over ten million moves is left out.
    pub fn moves(&self) -> Option<&[Move]> {
        match &self.route {
            Route::Moves(moves) => Some(moves),
            Route::Order(_) => None,
        }
    }

    /// For a solution without [`Self::moves`]: the cells to take, in order.
    pub fn order(&self) -> Option<&[Cell]> {
        match &self.route {
            Route::Moves(_) => None,
            Route::Order(cells) => Some(cells),
        }
    }

    /// Whether it is proven that no solution is shorter. In [`Mode::Shortest`](super::Mode), only
    /// one for colonizers may not be. One for a game of chance never is.
    pub fn is_shortest(&self) -> bool {
        self.shortest
    }

    /// It is proven that no solution has fewer moves than this.
    pub fn at_least(&self) -> u64 {
        self.at_least
    }
}

/// Why a level has no solution, in its puzzle's own terms.
#[derive(Clone, Debug)]
pub struct Why {
    kind: &'static str,
    text: String,
    /// The cells that the explanation is about, such as those that can be reached.
    pub(crate) region: Option<CellSet>,
    /// The one cell to look at, such as the goal.
    pub(crate) focus: Option<Cell>,
}

impl Why {
    pub(crate) fn new(kind: &'static str, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), region: None, focus: None }
    }

    pub(crate) fn showing(self, region: CellSet, focus: Option<Cell>) -> Self {
        Self { region: Some(region), focus, ..self }
    }

    pub(crate) fn move_limit(limit: u64) -> Self {
        Self::new("max-moves", format!("there is no solution of at most {}", plural(limit, "move")))
    }

    pub(crate) fn exhausted(states: usize) -> Self {
        let tried = plural(states, "reachable position");
        Self::new("exhausted", format!("every move was tried in {tried}, and none wins"))
    }

    /// A short, stable name for this kind of reason, such as `walled-off`.
    pub fn kind(&self) -> &str {
        self.kind
    }

    /// The cells that the reason is about, such as those that the player can reach.
    pub fn region(&self) -> impl Iterator<Item = Cell> {
        self.region.iter().flat_map(CellSet::iter)
    }

    /// The one cell that the reason is most about, such as the goal.
    pub fn focus(&self) -> Option<Cell> {
        self.focus
    }

    /// The reason, for a person to read.
    pub fn text(&self) -> &str {
        &self.text
    }
}
