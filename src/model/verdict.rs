//! The result of solving a level.

use super::{Cell, CellSet, Closest, Move, Warning, plural};
use crate::search::{BreadthFirst, Budget, Exhaustion, Rules, Stop, Stopped};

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

    /// For a limit that came before any search.
    pub(crate) fn stopped(stop: Stop) -> Self {
        Self::Unknown(stop.at_least(0))
    }

    pub(crate) fn is_solvable(&self) -> Result<bool, Stopped> {
        match self {
            Self::Solved(_) => Ok(true),
            Self::Unsolvable(_) => Ok(false),
            Self::Unknown(stopped) => Err(*stopped),
        }
    }
}

/// What a shortest solution has the fewest of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fewest {
    /// Every move counts.
    #[default]
    Moves,
    /// Only the moves that push a box count, in lower bounds and in [`Budget::moves`] too. This is
    /// for Sokoban.
    Pushes,
}

/// A way to win.
#[derive(Clone, Debug)]
pub struct Solution {
    pub(crate) route: Route,
    pub(crate) shortest: bool,
    pub(crate) at_least: u64,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) replays: Option<RandomReplays>,
    pub(crate) lurd: Option<String>,
    pub(crate) fewest: Fewest,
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
        let (warnings, replays, lurd, fewest) = Default::default();
        Self { route, shortest, at_least, warnings, replays, lurd, fewest }
    }

    /// For Sokoban: the moves with a capital for each push and a small letter for each other step.
    pub fn lurd(&self) -> Option<&str> {
        self.lurd.as_deref()
    }

    /// For Sokoban: how many of the moves push a box.
    pub fn pushes(&self) -> Option<usize> {
        Some(self.lurd()?.bytes().filter(u8::is_ascii_uppercase).count())
    }

    /// Its length and what is proven about that, such as "9 moves, the fewest possible".
    #[cfg(feature = "render")]
    pub(crate) fn claim(&self, number: fn(usize) -> String) -> String {
        let moves = plural(number(self.moves().map_or(0, <[_]>::len)), "move");
        let length = match (self.pushes().map(|it| plural(number(it), "push")), self.fewest) {
            (None, _) => moves,
            (Some(pushes), Fewest::Moves) => format!("{moves} ({pushes})"),
            (Some(pushes), Fewest::Pushes) => format!("{pushes} ({moves})"),
        };
        match self.shortest {
            true => format!("{length}, the fewest possible"),
            false => format!(
                "{length}, perhaps not the fewest; it takes at least {}",
                number(self.at_least as usize)
            ),
        }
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

    /// It is proven that no solution has fewer moves than this, or with [`Fewest::Pushes`], fewer
    /// pushes.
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
    /// What a legend calls that region.
    pub(crate) region_name: &'static str,
    /// The one cell to look at, such as the goal.
    pub(crate) focus: Option<Cell>,
    pub(crate) closest: Option<Box<Closest>>,
}

impl Why {
    pub(crate) fn new(kind: &'static str, text: impl Into<String>) -> Self {
        let (region, focus, closest) = Default::default();
        Self { kind, text: text.into(), region, region_name: "within reach", focus, closest }
    }

    pub(crate) fn showing(self, region: CellSet, focus: Option<Cell>) -> Self {
        Self { region: Some(region), focus, ..self }
    }

    pub(crate) fn showing_deadlock(self, region: CellSet, focus: Cell) -> Self {
        Self { region_name: "deadlock", ..self.showing(region, Some(focus)) }
    }

    /// The reason after a best-first search has run out of states. `exhausted` explains a search
    /// of so many that left none out.
    pub(crate) fn after(
        end: Exhaustion,
        budget: &Budget,
        exhausted: impl FnOnce(usize) -> Self,
    ) -> Self {
        if end.hit_move_limit {
            Self::move_limit(budget.max_moves())
        } else {
            exhausted(end.states)
        }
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

    /// What a legend calls those cells, such as "within reach".
    pub fn region_name(&self) -> &str {
        self.region_name
    }

    /// The one cell that the reason is most about, such as the goal.
    pub fn focus(&self) -> Option<Cell> {
        self.focus
    }

    /// The position nearest a win. [`Level::report`](crate::Level::report) finds it for any puzzle,
    /// and [`Level::solve`](crate::Level::solve) for a PuzzleScript game.
    pub fn closest(&self) -> Option<&Closest> {
        self.closest.as_deref()
    }

    /// The reason, for a person to read.
    pub fn text(&self) -> &str {
        &self.text
    }
}
