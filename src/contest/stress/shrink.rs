//! Making a failing input smaller, one simplification at a time.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Jury, Trial};

/// Offers simpler forms of whichever trial is the smallest to fail so far.
pub struct Shrinker<'a> {
    jury: &'a Jury,
    /// How far down the list of simpler forms it has come. After a success it carries on from the
    /// same place, because what failed higher up is likely to fail again.
    place: usize,
    /// Hashes of the inputs that were offered. A collision would only pass one over.
    offered: HashSet<u64>,
}

impl<'a> Shrinker<'a> {
    pub fn new(jury: &'a Jury) -> Self {
        Self { jury, place: 0, offered: HashSet::new() }
    }

    /// A simpler form of `smallest` that hasn't been offered yet, if any is left.
    pub fn next(&mut self, smallest: &Trial) -> Option<Trial> {
        self.is_new(&smallest.input);
        self.next_from(self.place, smallest).or_else(|| self.next_from(0, smallest))
    }

    fn next_from(&mut self, place: usize, smallest: &Trial) -> Option<Trial> {
        smallest.sample.simpler().enumerate().skip(place).find_map(|(place, sample)| {
            self.place = place;
            self.is_new(&self.jury.text(&*sample)).then(|| self.jury.trial(sample))?
        })
    }

    fn is_new(&mut self, input: &str) -> bool {
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        self.offered.insert(hasher.finish())
    }
}
