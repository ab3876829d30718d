//! Making a failing input smaller, one simplification at a time.
//!
//! The search is greedy. The caller runs the program on each input offered, and keeps any that
//! still fails as the new smallest.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Oracle, SolvedInput};

/// Offers simpler forms of whichever input is the smallest to fail so far.
pub struct Shrinker<'a> {
    oracle: &'a Oracle,
    /// The index reached in the list of simpler forms. It resumes there when the smallest input
    /// changes, because simplifications that didn't help before are unlikely to help now.
    index: usize,
    /// Hashes of the inputs that were offered. A collision would only skip one input.
    offered: HashSet<u64>,
}

impl<'a> Shrinker<'a> {
    pub(crate) fn new(oracle: &'a Oracle) -> Self {
        Self { oracle, index: 0, offered: HashSet::new() }
    }

    /// A simpler form of `smallest` that hasn't been offered yet, if any is left.
    pub fn next(&mut self, smallest: &SolvedInput) -> Option<SolvedInput> {
        self.mark_offered(&smallest.text);
        self.next_from(self.index, smallest).or_else(|| self.next_from(0, smallest))
    }

    fn next_from(&mut self, index: usize, smallest: &SolvedInput) -> Option<SolvedInput> {
        smallest.source.simpler().enumerate().skip(index).find_map(|(index, input)| {
            self.index = index;
            self.mark_offered(&self.oracle.text(&*input))
                .then(|| self.oracle.with_answers(input))?
        })
    }

    /// Records `text` as offered, and returns whether it is new.
    fn mark_offered(&mut self, text: &str) -> bool {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        self.offered.insert(hasher.finish())
    }
}
