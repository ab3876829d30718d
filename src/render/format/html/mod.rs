//! Writes a replay as one self-contained HTML page with a player.
//!
//! The picture is an SVG with a list of slots, each a `<g>` that holds one primitive. A frame lists
//! only the slots that change, so the script knows nothing of boards, and a long solution stays
//! small.

use std::rc::Rc;

use indexmap::IndexSet;

use super::image::{Image, ImageOptions};
use super::size_limit::write_within_size_limit;
use super::svg::{Svg, escape};
use crate::render::picture::page::Page;
use crate::render::picture::primitives::Primitive;
use crate::render::picture::{Frame, FrameBuilder, PixelGrid};
use crate::render::replay::{FrameSelection, Replay};
use crate::search::{Budget, Stop};

const MAX_FRAMES: usize = 60_000;

pub fn write(replay: &Replay, options: ImageOptions, budget: &Budget) -> Result<Image, Stop> {
    let grid = PixelGrid::fit(replay.size(), options.size, 95, 1200);
    let limit = FrameBuilder::max_frames(replay, grid).min(MAX_FRAMES);
    write_within_size_limit(replay, limit, budget, |selection| {
        Ok(page(replay, selection, grid, options.speed, budget)?.into_bytes())
    })
}

fn page(
    replay: &Replay,
    selection: FrameSelection,
    grid: PixelGrid,
    speed: f32,
    budget: &Budget,
) -> Result<String, Stop> {
    let mut builder = FrameBuilder::new(Page::new(grid.extent().x), grid);
    builder.legend(replay, budget)?;
    let mut encoder = DeltaEncoder::default();
    replay.for_each_frame(selection, budget, |scene, timestamp| {
        let letter = timestamp
            .turn
            .checked_sub(1)
            .map_or(String::new(), |nth| replay.moves[nth].to_string());
        let header = [timestamp.turn, encoder.intern(letter), encoder.intern(scene.status.clone())];
        encoder.add(header, builder.frame(scene));
    })?;

    let DeltaEncoder { mut svg, strings, frames, first, .. } = encoder;
    let (first, route, picture) = (
        first.expect("a replay has a start"),
        builder.route(replay, budget)?,
        builder.page.picture(),
    );
    let slot = |class: &str, markup: String| format!("<g class=\"{class}\">{markup}</g>");
    let mut body = svg.primitives(&picture.primitives);
    body.extend(first.board.iter().map(|primitive| slot("slot", svg.primitive(primitive))));
    body += &slot("ending", svg.primitives(&builder.highlight(replay)));
    body += &slot("route", svg.primitives(&route.lines));
    body.extend(pieces(&first).map(|piece| slot("slot piece", svg.primitives(piece.as_slice()))));
    body += &slot("route", svg.primitives(&route.labels));

    let strings: Vec<_> = strings.into_iter().collect();
    let animation = serde_json::json!({ "strings": strings, "frames": frames, "speed": speed });
    Ok(format!(
        include_str!("page.html"),
        title = escape(&replay.title),
        caption = escape(&replay.caption),
        note = selection.note().unwrap_or_default(),
        picture = svg.finish(picture.extent, replay, &body),
        // Only these sequences can change where a `<script>` ends, so use JSON escapes for them.
        animation = animation.to_string().replace("</", "<\\/").replace("<!", "<\\u0021"),
        style = include_str!("player.css"),
        script = include_str!("player.js"),
    ))
}

fn pieces(frame: &Frame) -> impl Iterator<Item = Option<Primitive>> {
    frame.pieces.iter().map(|piece| piece.clone().map(Primitive::Instance))
}

/// Encodes each frame as its difference from the one before, in the form that `player.js` reads.
#[derive(Default)]
struct DeltaEncoder {
    svg: Svg,
    strings: IndexSet<String>,
    /// Each is the turn, its move and the status, and then a pair for each slot that changes: its
    /// number and its new markup. Text is given as an index into `strings`.
    frames: Vec<Vec<usize>>,
    first: Option<Frame>,
    last: Option<Frame>,
}

impl DeltaEncoder {
    fn intern(&mut self, string: String) -> usize {
        self.strings.insert_full(string).0
    }

    fn add(&mut self, header: [usize; 3], frame: Frame) {
        let last = self
            .last
            .replace(frame.clone())
            .unwrap_or_else(|| self.first.insert(frame.clone()).clone());
        let mut changed = Vec::new();
        if !Rc::ptr_eq(&last.board, &frame.board) {
            let primitives = frame
                .board
                .iter()
                .enumerate()
                .filter(|&(slot, primitive)| *primitive != last.board[slot]);
            changed.extend(primitives.map(|(slot, primitive)| (slot, Some(primitive.clone()))));
        }
        let moved = (frame.board.len()..).zip(pieces(&frame)).zip(pieces(&last));
        changed.extend(moved.filter(|((_, new), old)| new != old).map(|(change, _)| change));
        let mut numbers = header.to_vec();
        for (slot, primitive) in changed {
            let markup = self.svg.primitives(primitive.as_slice());
            numbers.extend([slot, self.intern(markup)]);
        }
        self.frames.push(numbers);
    }
}
