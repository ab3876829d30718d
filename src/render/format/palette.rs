//! Choosing the few colours that a frame of a GIF may have.
//!
//! Flat art is a few common colours, which must stay exact, and many rare blends along their edges.

use std::cmp::Reverse;

use hashbrown::HashMap;

use crate::model::scene::Colour;

/// One of the 256 is kept for the pixels that don't change.
const MAX_COLOURS: usize = 255;
pub const UNCHANGED: u8 = 0;
/// A rarer colour gets a place only if none is this near, as a squared distance.
const NEAR: u32 = 150;
const COMMON: usize = 48;

/// The palette as red, green and blue bytes, and each pixel's place in it.
pub fn index(pixels: &[Option<Colour>]) -> (Vec<u8>, Vec<u8>) {
    let runs = || pixels.chunk_by(PartialEq::eq);
    let mut counts = HashMap::<Colour, usize>::new();
    for run in runs() {
        run[0].inspect(|&colour| *counts.entry(colour).or_default() += run.len());
    }
    let mut by_count: Vec<_> = counts.keys().copied().collect();
    by_count.sort_unstable_by_key(|colour| (Reverse(counts[colour]), *colour));

    let mut palette = Vec::new();
    for &colour in &by_count {
        let is_new = || palette.iter().all(|&other| distance(colour, other) > NEAR);
        if palette.len() < COMMON || palette.len() < MAX_COLOURS && is_new() {
            palette.push(colour);
        }
    }
    let nearest = |colour| {
        let places = (1..=u8::MAX).zip(&palette);
        places.min_by_key(|&(_, &other)| distance(colour, other)).map_or(UNCHANGED, |best| best.0)
    };
    let places: HashMap<_, _> = by_count.iter().map(|&colour| (colour, nearest(colour))).collect();
    let mut indices = Vec::with_capacity(pixels.len());
    for run in runs() {
        indices
            .resize(indices.len() + run.len(), run[0].map_or(UNCHANGED, |colour| places[&colour]));
    }
    let rgb = [Colour::CLEAR].iter().chain(&palette).flat_map(|&Colour([r, g, b, _])| [r, g, b]);
    (rgb.collect(), indices)
}

fn distance(one: Colour, other: Colour) -> u32 {
    one.0.iter().zip(other.0).map(|(this, that)| u32::from(this.abs_diff(that)).pow(2)).sum()
}
