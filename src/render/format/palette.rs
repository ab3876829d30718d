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

/// The palette as red, green and blue bytes, and each pixel's index in it. `None` is a pixel that
/// has not changed.
pub fn quantise(pixels: &[Option<Colour>]) -> (Vec<u8>, Vec<u8>) {
    let runs = || pixels.chunk_by(PartialEq::eq);
    let mut counts = HashMap::<Colour, usize>::new();
    for run in runs() {
        run[0].inspect(|&colour| *counts.entry(colour).or_default() += run.len());
    }
    let mut by_count: Vec<_> = counts.keys().copied().collect();
    by_count.sort_unstable_by_key(|colour| (Reverse(counts[colour]), *colour));

    let mut palette = Vec::new();
    for &colour in &by_count {
        let is_new = || palette.iter().all(|&other| distance(colour, other) > MERGE_DISTANCE);
        if palette.len() < EXACT_COLOURS || palette.len() < MAX_COLOURS && is_new() {
            palette.push(colour);
        }
    }
    let nearest = |colour| {
        let entries = (1..=u8::MAX).zip(&palette);
        entries.min_by_key(|&(_, &other)| distance(colour, other)).map_or(UNCHANGED, |best| best.0)
    };
    let index_of: HashMap<_, _> =
        by_count.iter().map(|&colour| (colour, nearest(colour))).collect();
    let mut indices = Vec::with_capacity(pixels.len());
    for run in runs() {
        indices.resize(
            indices.len() + run.len(),
            run[0].map_or(UNCHANGED, |colour| index_of[&colour]),
        );
    }
    let rgb = [Colour::CLEAR].iter().chain(&palette).flat_map(|&Colour([r, g, b, _])| [r, g, b]);
    (rgb.collect(), indices)
}

fn distance(one: Colour, other: Colour) -> u32 {
    one.0.iter().zip(other.0).map(|(this, that)| u32::from(this.abs_diff(that)).pow(2)).sum()
}
