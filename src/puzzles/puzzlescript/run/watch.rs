//! Which rules need another look after a change.
//!
//! A rule that finds no match goes to sleep, and is passed over until some bit turns to the value
//! that one of its literals wants. Nothing else can give it a match. Lanes sleep likewise, until
//! something in them is given a motion.
//!
//! A rule that does wake may still need an object of which the board has none. So the last word of
//! a set is a roll of objects, and a board's roll has at least those that are on it.

/// Beyond this many words a set, a set for each rule would take too much memory.
const MAX_WORDS_TO_JOIN: usize = 64;

/// A bit for each rule, then one for each moving layer, then a word for the roll.
#[derive(Clone, Copy, Default)]
pub struct SetId(u32);

pub struct WatchLists {
    /// The length of a set.
    pub words: usize,
    /// Sets end to end. The first are those for each value of each plane.
    sets: Vec<u64>,
    /// The rules that can match while nothing moves, as at the start of a turn.
    pub at_rest: SetId,
    /// Those of them that a motion can keep from matching.
    pub blocked_by_motion: SetId,
    /// For each motion, all that can happen in a turn that starts with it.
    pub after_input: [SetId; 6],
}

impl WatchLists {
    /// Empty sets for this many rules and moving layers together, on a board of this many planes.
    pub fn new(watchers: usize, planes: usize) -> Self {
        let words = watchers.div_ceil(64) + 1;
        let sets = vec![0; 2 * planes * words];
        let (at_rest, blocked_by_motion, after_input) = Default::default();
        let mut lists = Self { words, sets, at_rest, blocked_by_motion, after_input };
        (lists.at_rest, lists.blocked_by_motion) = (lists.add(), lists.add());
        lists
    }

    /// Whom a bit of `plane` wakes by turning to `value`.
    #[inline(always)]
    pub fn watchers(&self, plane: usize, value: bool) -> SetId {
        SetId(((2 * plane + usize::from(value)) * self.words) as u32)
    }

    #[inline(always)]
    pub fn get(&self, set: SetId) -> &[u64] {
        &self.sets[set.0 as usize..set.0 as usize + self.words]
    }

    /// The bit of an object's plane in a roll. Objects beyond the first 64 go without.
    #[inline]
    pub fn presence_bit(&self, plane: usize) -> u64 {
        self.get(self.watchers(plane, true))[self.words - 1]
    }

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

    pub fn join(&mut self, sets: Box<[SetId]>) -> Box<[SetId]> {
        if self.words > MAX_WORDS_TO_JOIN { sets } else { Box::new([self.union(&sets)]) }
    }
}
