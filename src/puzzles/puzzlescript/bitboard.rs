//! A set of cells, used to analyse a level before play.
//!
//! It is not a general bit set because the analysis shifts it to reach neighbouring cells, and
//! because its 64-bit words are copied straight into a board.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub};

use smallvec::{SmallVec, smallvec};

/// The operands of any one operation must have the same capacity.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bitboard(SmallVec<[u64; 4]>);

impl Bitboard {
    pub fn empty(capacity: usize) -> Self {
        Self(smallvec![0; capacity.div_ceil(64)])
    }

    pub fn of(capacity: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut bits = Self::empty(capacity);
        members.into_iter().for_each(|member| bits.insert(member));
        bits
    }

    pub fn from_words(words: &[u64]) -> Self {
        Self(words.into())
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    pub fn insert(&mut self, member: usize) {
        self.0[member / 64] |= 1 << (member % 64);
    }

    pub fn remove(&mut self, member: usize) {
        self.0[member / 64] &= !(1 << (member % 64));
    }

    pub fn contains(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(other.words()).any(|(a, b)| a & b != 0)
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().zip(other.words()).all(|(a, b)| a & !b == 0)
    }

    pub fn iter(&self) -> Members<'_> {
        Members { words: self.0.iter(), rest: 0, end: 0 }
    }

    /// Adds `distance` to each member, and drops those that fall outside the set's words.
    pub fn shifted(&self, distance: isize) -> Self {
        let (skip, shift) = ((-distance).div_euclid(64), (-distance).rem_euclid(64));
        let word = |index: usize| {
            self.0.get(index.wrapping_add_signed(skip)).map_or(0, |&word| u128::from(word))
        };
        Self(
            (0..self.0.len())
                .map(|index| ((word(index + 1) << 64 | word(index)) >> shift) as u64)
                .collect(),
        )
    }

    fn combined(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        let mut result = Self::from_words(&self.0);
        result.combine(other, operation);
        result
    }

    fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        for (word, &operand) in self.0.iter_mut().zip(other.words()) {
            *word = operation(*word, operand);
        }
    }
}

/// The indices of the set bits of `word`, lowest first.
#[inline(always)]
pub fn ones(word: u64) -> impl Iterator<Item = usize> + Clone {
    crate::model::ones(word).map(|bit| bit as usize)
}

/// The members of a set, lowest first.
pub struct Members<'a> {
    words: std::slice::Iter<'a, u64>,
    /// What is left of the current word, and the number just past that word.
    rest: u64,
    end: usize,
}

impl Iterator for Members<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.rest == 0 {
            (self.rest, self.end) = (*self.words.next()?, self.end + 64);
        }
        let lowest = self.rest.trailing_zeros() as usize;
        self.rest &= self.rest - 1;
        Some(self.end - 64 + lowest)
    }
}

impl BitOrAssign<&Self> for Bitboard {
    fn bitor_assign(&mut self, other: &Self) {
        self.combine(other, |a, b| a | b);
    }
}

impl BitAndAssign<&Self> for Bitboard {
    fn bitand_assign(&mut self, other: &Self) {
        self.combine(other, |a, b| a & b);
    }
}

impl BitAnd for &Bitboard {
    type Output = Bitboard;

    fn bitand(self, other: Self) -> Bitboard {
        self.combined(other, |a, b| a & b)
    }
}

impl BitOr for &Bitboard {
    type Output = Bitboard;

    fn bitor(self, other: Self) -> Bitboard {
        self.combined(other, |a, b| a | b)
    }
}

impl Sub for &Bitboard {
    type Output = Bitboard;

    fn sub(self, other: Self) -> Bitboard {
        self.combined(other, |a, b| a & !b)
    }
}
