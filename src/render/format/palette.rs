//! Colour quantisation: chooses the palette of a GIF frame, taking the most frequent colours first.
//!
//! Flat art is a few common colours, which must stay exact, and many rare blends along their edges.

use std::cmp::Reverse;

use hashbrown::HashMap;

use crate::model::scene::Colour;

/// One of the 256 is kept for the pixels that don't change.
const MAX_COLOURS: usize = 255;
pub const UNCHANGED: u8 = 0;
/// This many of the most frequent colours always join the palette.
const EXACT_COLOURS: usize = 48;
/// A rarer colour joins only if its squared distance from every entry is more than this.
const MERGE_DISTANCE: u32 = 150;

pub struct Palette {
    colours: Vec<Colour>,
    index_of: HashMap<Colour, u8>,
}

impl Palette {
    /// `counts` has the number of pixels of each colour.
    pub fn of(counts: &HashMap<Colour, usize>) -> Self {
        let mut by_count: Vec<_> = counts.keys().copied().collect();
        by_count.sort_unstable_by_key(|colour| (Reverse(counts[colour]), *colour));

        let mut colours = Vec::new();
        for &colour in &by_count {
            let is_new = || colours.iter().all(|&other| distance(colour, other) > MERGE_DISTANCE);
            if colours.len() < EXACT_COLOURS || colours.len() < MAX_COLOURS && is_new() {
                colours.push(colour);
            }
        }
        let nearest = |colour| {
            let entries = (1..=u8::MAX).zip(&colours);
            entries
                .min_by_key(|&(_, &other)| distance(colour, other))
                .map_or(UNCHANGED, |best| best.0)
        };
        let index_of = by_count.iter().map(|&colour| (colour, nearest(colour))).collect();
        Self { colours, index_of }
    }

    /// The entry that is nearest to one of the counted colours.
    pub fn index(&self, colour: Colour) -> u8 {
        self.index_of[&colour]
    }

    /// The red, green and blue bytes of each entry.
    pub fn rgb(&self) -> Vec<u8> {
        let entries = [Colour::CLEAR].iter().chain(&self.colours);
        entries.flat_map(|&Colour([r, g, b, _])| [r, g, b]).collect()
    }
}

fn distance(one: Colour, other: Colour) -> u32 {
    one.0.iter().zip(other.0).map(|(this, that)| u32::from(this.abs_diff(that)).pow(2)).sum()
}
