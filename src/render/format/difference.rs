//! Turns the change from one canvas to the next into a GIF frame.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use hashbrown::HashMap;

use super::raster::{Canvas, Pixel};
use crate::model::scene::Colour;
use crate::search::{Budget, Stop};

/// One of the 256 is kept for the pixels that don't change.
const MAX_COLOURS: usize = 255;
const UNCHANGED: u8 = 0;
/// This many of the most frequent colours always join the palette.
const EXACT_COLOURS: usize = 48;
/// A rarer colour joins only if its squared distance from every entry is more than this.
const MERGE_DISTANCE: u32 = 150;

/// The smallest rectangle that covers every changed pixel. Unchanged ones in it are transparent.
/// Its pixels are kept in `buffer`, which has a byte for each of the canvas's.
pub fn frame<'a>(
    old: &Canvas,
    new: &Canvas,
    buffer: &'a mut [u8],
    budget: &Budget,
) -> Result<gif::Frame<'a>, Stop> {
    let mut spans = Vec::new();
    let mut counts = HashMap::<Colour, usize>::new();
    for y in (0..new.height).filter(|&y| old.row(y) != new.row(y)) {
        budget.poll()?;
        let span = changed_span(old.row(y), new.row(y));
        for (colour, run) in changed_runs(old.row(y), new.row(y), span.clone()) {
            *counts.entry(colour).or_default() += run.len();
        }
        spans.push((y, span));
    }
    let palette = Palette::of(&counts);

    let top = spans.first().map_or(0, |&(y, _)| y);
    let height = spans.last().map_or(1, |&(y, _)| y + 1) - top;
    let left = spans.iter().map(|(_, span)| span.start).min().unwrap_or(0);
    let width = spans.iter().map(|(_, span)| span.end).max().unwrap_or(1) - left;
    let indices = &mut buffer[..width * height];
    indices.fill(UNCHANGED);
    for (y, span) in spans {
        budget.poll()?;
        let row = &mut indices[(y - top) * width..];
        for (colour, run) in changed_runs(old.row(y), new.row(y), span) {
            row[run.start - left..run.end - left].fill(palette.index(colour));
        }
    }
    Ok(gif::Frame {
        left: left as u16,
        top: top as u16,
        width: width as u16,
        height: height as u16,
        palette: Some(palette.rgb()),
        transparent: Some(UNCHANGED),
        buffer: Cow::Borrowed(indices),
        ..gif::Frame::default()
    })
}

/// From the first pixel that differs to the last.
fn changed_span(old: &[Pixel], new: &[Pixel]) -> Range<usize> {
    let differs = |&x: &usize| old[x] != new[x];
    let columns = || 0..new.len();
    columns().find(differs).unwrap_or(0)..columns().rfind(differs).map_or(0, |x| x + 1)
}

/// Each run of pixels in `span` that have changed to one colour.
fn changed_runs(
    old: &[Pixel],
    new: &[Pixel],
    mut span: Range<usize>,
) -> impl Iterator<Item = (Colour, Range<usize>)> {
    std::iter::from_fn(move || {
        let start = span.find(|&x| old[x] != new[x])?;
        let end = span.clone().find(|&x| new[x] != new[start] || old[x] == new[x]);
        span.start = end.unwrap_or(span.end);
        Some((Colour(new[start].to_ne_bytes()), start..span.start))
    })
}

/// Colour quantisation: chooses the palette of a GIF frame, taking the most frequent colours first.
///
/// Flat art is a few common colours, which must stay exact, and many rare blends along their edges.
struct Palette {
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
