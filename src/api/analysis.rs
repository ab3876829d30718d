//! The figures of `outwit analyze`.

use serde::{Serialize, Serializer};

use crate::model::Move;
use crate::search::{self, FirstMove, StateCount};

/// A level's whole state space in figures.
///
/// It serialises as the fields of `outwit analyze --json` from `verdict` on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// Whether the level can be won.
    #[serde(rename = "verdict", serialize_with = "as_verdict")]
    pub solvable: bool,
    /// The reachable positions in which play goes on, the start included.
    pub states: u64,
    /// Those from which no win is left.
    pub dead_states: u64,
    /// The length of a shortest solution.
    pub length: Option<u64>,
    /// How many move strings win in `length` moves. It is in decimal, since it has no bound.
    pub shortest_count: String,
    /// For each number of moves, how many states are first reached then, and how many are dead.
    #[serde(skip)]
    pub depths: Vec<(u64, u64)>,
    /// What each first move leads to.
    #[serde(skip)]
    pub first_moves: Vec<(Move, FirstMove)>,
}

impl Analysis {
    pub(super) fn new(found: search::Analysis<Move>) -> Self {
        let search::Analysis { states, dead_states, length, shortest_count, depths, first_moves } =
            found;
        let (solvable, shortest_count) = (length.is_some(), shortest_count.to_string());
        Self { solvable, states, dead_states, length, shortest_count, depths, first_moves }
    }
}

impl Serialize for StateCount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields {
            #[serde(serialize_with = "as_verdict")]
            verdict: bool,
            states: u64,
        }
        Fields { verdict: self.solvable, states: self.states }.serialize(serializer)
    }
}

fn as_verdict<S: Serializer>(&solvable: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(if solvable { "solved" } else { "unsolvable" })
}
