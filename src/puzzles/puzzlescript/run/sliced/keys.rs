//! A key for each lane, and the packing and unpacking of all of them at once.

use super::board::SlicedBoard;
use super::lanes::{Lanes, transpose};
use crate::puzzles::puzzlescript::bitboard::ones;
use crate::puzzles::puzzlescript::run::engine::Engine;
use crate::puzzles::puzzlescript::run::key::KeyCodec;

/// For each bit of a key, the lanes that have it.
#[derive(Clone)]
pub struct SlicedKeys(Vec<[Lanes; 64]>);

/// The same keys, transposed so that each lane's can be read word by word.
pub struct PlainKeys(Vec<[Lanes; 64]>);

impl SlicedKeys {
    /// Slices `keys` of so many `words` each. Lanes past the last key repeat it.
    pub fn new(keys: &[u64], words: usize) -> Self {
        let slice = |word: usize| {
            let key = |lane: usize| keys[(lane * words).min(keys.len() - words) + word];
            let row = |row| Lanes(std::array::from_fn(|square| key(64 * square + row)));
            let mut rows = std::array::from_fn(row);
            transpose(&mut rows);
            rows
        };
        Self((0..words).map(slice).collect())
    }

    /// Turns the initial board into the positions of these keys, or back again.
    pub fn toggle(&self, codec: &KeyCodec, board: &mut SlicedBoard) {
        for field in codec.fields() {
            let code = &self.0[field.at / 64][field.at % 64..][..field.width];
            let changed = code.iter().fold(Lanes::NONE, |any, &bit| any | bit);
            let mut flip = |value, lanes| {
                if let Some(bit) = codec.alternative(&field, value) {
                    board.flip(bit, lanes);
                }
            };
            if !changed.is_empty() {
                flip(0, changed);
                split_by_value(code, 0, changed, &mut flip);
            }
        }
    }

    /// Given that these are the keys of `from`, gives those of `to` in `lanes`. The lanes that come
    /// with them differ in a bit that no field has.
    pub fn patched(
        &self,
        engine: &Engine,
        [from, to]: [&SlicedBoard; 2],
        lanes: Lanes,
    ) -> (PlainKeys, Lanes) {
        let (mut keys, mut failed) = (self.0.clone(), Lanes::NONE);
        from.compare(to, engine.program.layout.changing_words.clone(), |bit, flipped| {
            if !(flipped & lanes).is_empty() {
                let (word, mask) = engine.codec.patch(bit);
                match keys.get_mut(word) {
                    Some(word) => ones(mask).for_each(|bit| word[bit] ^= flipped),
                    None => failed |= flipped & lanes,
                }
            }
        });
        keys.iter_mut().for_each(transpose);
        (PlainKeys(keys), failed)
    }
}

impl PlainKeys {
    #[inline(always)]
    pub fn read(&self, lane: usize, key: &mut [u64]) {
        for (word, rows) in key.iter_mut().zip(&self.0) {
            *word = rows[lane % 64].0[lane / 64];
        }
    }
}

/// Calls `visit` with each value that `code` has in some of `lanes`, after the high bits `prefix`.
fn split_by_value(
    code: &[Lanes],
    prefix: usize,
    lanes: Lanes,
    visit: &mut impl FnMut(usize, Lanes),
) {
    let [low @ .., top] = code else { return visit(prefix, lanes) };
    for (bit, lanes) in [(0, lanes - *top), (1, lanes & *top)] {
        if !lanes.is_empty() {
            split_by_value(low, 2 * prefix + bit, lanes, visit);
        }
    }
}
