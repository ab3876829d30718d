//! Watch lists, much as in a SAT solver: which rules must be tried again after a change.
//!
//! A rule that finds no match goes to *sleep*, and is skipped until some bit changes to the value
//! that one of its literals tests for, which *wakes* it. Nothing else can give it a match. A moving
//! layer likewise sleeps until something in it is given a motion.
//!
//! A rule that is awake may still need an object of which the board has none. So a board also keeps
//! a *presence mask*, with a bit for each object that may be on it. The mask is the last word of
//! each set here, so waking an object's watchers also marks that object present.

/// If sets are longer than this, a precomputed union for each rule would take too much memory.
const MAX_WORDS_TO_JOIN: usize = 64;

/// The offset of a set in [`WatchLists`]. A set has a bit for each rule, then one for each moving
/// layer, then a word for the presence mask.
#[derive(Clone, Copy, Default)]
pub struct SetId(u32);

pub struct WatchLists {
    /// The length of a set, in words.
    pub words: usize,
    /// All sets, end to end, starting with the watchers of each value of each plane.
    sets: Vec<u64>,
    /// The rules that can match while nothing moves, as at the start of a turn.
    pub at_rest: SetId,
    /// The rules of `at_rest` that a motion can keep from matching.
    pub blocked_by_motion: SetId,
    /// For each input, the rules that can match in a turn that starts with it. `Stationary` stands
    /// for no input.
    pub after_input: [SetId; 6],
}

impl WatchLists {
    /// At most the memory of the lists for this many rules and moving layers, and planes.
    pub fn bytes(watchers: usize, planes: usize) -> usize {
        let words = watchers.div_ceil(64) + 1;
        let unions = if words > MAX_WORDS_TO_JOIN { 0 } else { watchers };
        (8 * words).saturating_mul(3 * planes + unions)
    }

    /// Empty sets for this many rules and moving layers together, on a board of this many planes.
    pub fn new(watchers: usize, planes: usize) -> Self {
        let words = watchers.div_ceil(64) + 1;
        let sets = vec![0; 2 * planes * words];
        let (at_rest, blocked_by_motion, after_input) = Default::default();
        let mut lists = Self { words, sets, at_rest, blocked_by_motion, after_input };
        (lists.at_rest, lists.blocked_by_motion) = (lists.add(), lists.add());
        lists
    }

    /// What to wake when a bit of `plane` changes to `value`.
    #[inline(always)]
    pub fn watchers(&self, plane: usize, value: bool) -> SetId {
        SetId(((2 * plane + usize::from(value)) * self.words) as u32)
    }

    #[inline(always)]
    pub fn get(&self, set: SetId) -> &[u64] {
        &self.sets[set.0 as usize..set.0 as usize + self.words]
    }

    /// The bit for an object's plane in a presence mask. Only the first 64 changing objects have
    /// one; for the others this is 0.
    #[inline]
    pub fn presence_bit(&self, plane: usize) -> u64 {
        self.get(self.watchers(plane, true))[self.words - 1]
    }

    /// Adds an empty set.
    pub fn add(&mut self) -> SetId {
        self.sets.resize(self.sets.len() + self.words, 0);
        SetId((self.sets.len() - self.words) as u32)
    }

    pub fn insert(&mut self, set: SetId, index: usize) {
        self.sets[set.0 as usize + index / 64] |= 1 << (index % 64);
    }

    pub fn union(&mut self, sets: &[SetId]) -> SetId {
        let union = self.add();
        for (set, word) in sets.iter().flat_map(|set| (0..self.words).map(move |word| (set, word)))
        {
            self.sets[union.0 as usize + word] |= self.sets[set.0 as usize + word];
        }
        union
    }

    /// Replaces `sets` by their union, unless that would take too much memory.
    pub fn join(&mut self, sets: Box<[SetId]>) -> Box<[SetId]> {
        if self.words > MAX_WORDS_TO_JOIN { sets } else { Box::new([self.union(&sets)]) }
    }
}
