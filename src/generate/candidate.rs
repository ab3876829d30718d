//! What a puzzle supplies in order to have its levels generated.

use super::{Dice, Evaluator, Spec};
use crate::format::{ReadError, Settings, text::Lines};
use crate::model::Size;
use crate::search::{Budget, Stop};

/// The part of a puzzle's row in the table that generating needs.
pub struct Generator {
    /// The default size of a board.
    pub size: Size,
    /// The default pieces, if the puzzle has a choice of them.
    pub pieces: Option<&'static str>,
    /// Describes the levels that a spec allows, or says why there are none.
    pub space: fn(&Spec) -> Result<SearchSpace, String>,
    /// A random level, for a spec that `space` accepted.
    pub candidate: NewCandidate,
    /// The fingerprint of a contest input of one case, if the puzzle has a contest.
    pub input_fingerprint: Option<InputFingerprint>,
}

type InputFingerprint = fn(Lines, &Settings, &Budget) -> Result<u64, ReadError>;

type NewCandidate = fn(&Spec, &mut Dice, &Budget) -> Result<Box<dyn Candidate>, Stop>;

/// Bounds on the levels that a spec allows.
#[derive(Clone, Copy)]
pub struct SearchSpace {
    /// No shortest solution has more moves.
    pub longest: u64,
    /// An upper bound on the number of different candidates, which saturates.
    pub candidate_count: u64,
    /// Whether rating is so slow that random candidates are taken as they are, unless the spec
    /// asks for a length or a unique solution.
    pub is_huge: bool,
    /// The number of states at which the search that rates a candidate is cut short.
    pub max_explored: usize,
    /// No candidate's body is longer.
    pub body_bytes: usize,
}

/// A level that annealing works on. Only its body and fingerprint may allocate on every call.
pub trait Candidate {
    /// Makes a small random change.
    fn mutate(&mut self, dice: &mut Dice);

    /// Takes the last mutation back. The goal is out of date until the next `rate`.
    fn undo(&mut self);

    /// Moves the goal to where it suits the spec best, and rates the resulting level. It may return
    /// early with any rating that scores under `floor`, since that will be rejected anyway.
    fn rate(&mut self, evaluator: &mut Evaluator, floor: u64) -> Result<Rating, Stop>;

    /// The board, as it is written in a file.
    fn body(&self) -> String;

    /// [`Self::body`], for a puzzle whose boards can take long to write.
    fn body_within(&self, _budget: &Budget) -> Result<String, Stop> {
        Ok(self.body())
    }

    /// See [`fingerprint`](super::fingerprint).
    fn fingerprint(&self, budget: &Budget) -> Result<u64, Stop>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rating {
    /// The length of the shortest solution. For an unsolvable level, the number of moves for which
    /// new positions can still be reached.
    pub length: u64,
    /// How many of the puzzle's checks for a dull level it fails, such as having a needless piece.
    pub flaws: u32,
}

impl Rating {
    /// For a candidate that doesn't meet the spec wherever its goal is put.
    pub const UNUSABLE: Self = Self { length: 0, flaws: 1 };

    /// The length, up to `target_length`, less an eighth for each flaw.
    pub fn score(self, target_length: u64) -> u64 {
        (0..self.flaws).fold(self.length.min(target_length) << 8, |score, _| score - score / 8)
    }
}
