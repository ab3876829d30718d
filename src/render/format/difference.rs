//! Turns the change from one canvas to the next into a GIF frame.

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::HashMap;

use super::canvas::{Canvas, Pixel};
use super::palette::{Palette, UNCHANGED};
use crate::model::scene::Colour;
use crate::search::{Budget, Stop};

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
