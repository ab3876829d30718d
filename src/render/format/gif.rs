//! Writes a replay as an animated GIF. Each frame holds only the pixels that change.
//!
//! A short animation also has tweens: extra frames in which pieces slide between cells.

use std::borrow::Cow;
use std::rc::Rc;

use tiny_skia::Pixmap;

use super::image::{Image, ImageOptions};
use super::palette;
use super::raster::Rasteriser;
use super::size_limit::write_within_size_limit;
use crate::model::scene::{Colour, Shape};
use crate::render::picture::geometry::Point;
use crate::render::picture::page::{LABEL, Page, SMALL};
use crate::render::picture::primitives::{Instance, Primitive};
use crate::render::picture::{Frame, FrameBuilder, PixelGrid};
use crate::render::replay::{FrameSelection, Replay, Timestamp};
use crate::render::theme::ACCENT;
use crate::search::{Budget, Stop};

const MAX_FRAMES: usize = 400;
/// An animation of more frames than this has no tweens, and plays faster.
const MAX_TWEENED_FRAMES: usize = 120;
/// How far a piece has gone in each tween.
const TWEEN_FRACTIONS: [f32; 3] = [0.2, 0.55, 0.87];

// In hundredths of a second. Browsers slow down any frame that is shorter than the minimum.
const MIN_DELAY: f32 = 2.0;
const TWEEN_TIME: f32 = 4.0;
const START_TIME: f32 = 100.0;
const END_TIME: f32 = 300.0;

pub fn write(replay: &Replay, options: ImageOptions, budget: &Budget) -> Result<Image, Stop> {
    let grid = PixelGrid::fit(replay.size(), options.size, 70, 900);
    let limit = FrameBuilder::max_frames(replay, grid).min(MAX_FRAMES);
    write_within_size_limit(replay, limit, budget, |selection| {
        encode(replay, selection, grid, options.speed, budget)
    })
}

fn encode(
    replay: &Replay,
    selection: FrameSelection,
    grid: PixelGrid,
    speed: f32,
    budget: &Budget,
) -> Result<Vec<u8>, Stop> {
    let mut page = Page::new(grid.extent().x);
    page.heading(replay);
    let mut builder = FrameBuilder::new(page, grid);
    let progress_bar =
        ProgressBar { at: builder.page.allocate_row(40.0), width: builder.page.width };
    builder.legend(replay, budget)?;
    selection.note().inspect(|note| builder.page.paragraph(note, SMALL, 2));
    let route = builder.route(replay, budget)?;
    let ending = [builder.highlight(replay), route.lines].concat();

    let mut writer = GifWriter::new(&builder.page, speed);
    let has_tweens =
        selection.keeps_all() && selection.count <= MAX_TWEENED_FRAMES && !grid.is_minimap;
    let mut last: Option<Frame> = None;
    replay.for_each_frame(selection, budget, |scene, timestamp| {
        let frame = builder.frame(scene);
        let progress = progress_bar.primitives(replay, timestamp, &scene.status);
        if let Some(last) = last.take().filter(|last| has_tweens && last.pieces != frame.pieces) {
            for fraction in TWEEN_FRACTIONS {
                writer.add_frame(
                    &last.board,
                    &[&interpolate(&last, &frame, fraction), &progress],
                    TWEEN_TIME,
                );
            }
        }
        let pieces = interpolate(&frame, &frame, 1.0);
        let is_end = timestamp == Timestamp { turn: replay.moves.len(), ends_turn: true };
        if !is_end || timestamp.turn > 0 {
            writer.add_frame(&frame.board, &[&pieces, &progress], duration(timestamp, selection));
        }
        if is_end {
            writer.add_frame(&frame.board, &[&ending, &pieces, &route.labels, &progress], END_TIME);
        }
        last = Some(frame);
    })?;
    Ok(writer.finish())
}

/// How long a scene is shown at normal speed.
fn duration(timestamp: Timestamp, selection: FrameSelection) -> f32 {
    match timestamp {
        Timestamp { turn: 0, .. } => START_TIME,
        _ if selection.count > MAX_TWEENED_FRAMES => 8.0,
        Timestamp { ends_turn: true, .. } => 28.0,
        _ => 5.0,
    }
}

/// The pieces, `fraction` of the way from one frame to the next.
fn interpolate(from: &Frame, to: &Frame, fraction: f32) -> Vec<Primitive> {
    let centre = |instance: &Instance| instance.at + Point::new(0.5, 0.5) * instance.side as f32;
    let slide = |(from, to): (&Option<Instance>, &Option<Instance>)| {
        let from = from.as_ref()?;
        let offset = centre(to.as_ref().unwrap_or(from)) - centre(from);
        Some(Primitive::Instance(Instance {
            at: (from.at + offset * fraction).round(),
            ..from.clone()
        }))
    };
    from.pieces.iter().zip(&to.pieces).filter_map(slide).collect()
}

/// A bar under the board, with the number of the move and the scene's status below it.
struct ProgressBar {
    at: Point,
    width: f32,
}

impl ProgressBar {
    fn primitives(&self, replay: &Replay, timestamp: Timestamp, status: &str) -> Vec<Primitive> {
        let bar = |colour, fraction: f32| {
            let path =
                format!("M{}h{}", self.at + Point::new(0.0, 4.0), (self.width * fraction).round());
            Primitive::Shape(Shape::line(colour, 4.0, path))
        };
        let (progress, baseline) =
            (replay.progress(timestamp.turn), self.at + Point::new(0.0, 29.0));
        let status = SMALL.wrap(status, self.width - LABEL.width(&progress) - 16.0, 1).concat();
        let right = baseline + Point::new((self.width - SMALL.width(&status)).round(), 0.0);
        vec![
            bar(Colour::hex(0xE4E0D8), 1.0),
            bar(ACCENT, timestamp.turn as f32 / replay.moves.len().max(1) as f32),
            Primitive::Text(LABEL.text(progress, baseline)),
            Primitive::Text(SMALL.text(status, right)),
        ]
    }
}

/// Rasterises frames and appends them to a GIF.
struct GifWriter {
    rasteriser: Rasteriser,
    page: Pixmap,
    /// The latest board, and the page with it drawn on. It is reused until the board changes.
    backdrop: Option<(Rc<[Primitive]>, Pixmap)>,
    previous: Option<Pixmap>,
    encoder: gif::Encoder<Vec<u8>>,
    speed: f32,
}

const IN_MEMORY: &str = "writing to memory doesn't fail";

impl GifWriter {
    fn new(page: &Page, speed: f32) -> Self {
        let mut rasteriser = Rasteriser::default();
        let page = rasteriser.picture(&page.picture());
        let (width, height) = (page.width() as u16, page.height() as u16);
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).expect(IN_MEMORY);
        encoder.set_repeat(gif::Repeat::Infinite).expect(IN_MEMORY);
        Self { rasteriser, page, backdrop: None, previous: None, encoder, speed }
    }

    fn add_frame(&mut self, board: &Rc<[Primitive]>, layers: &[&[Primitive]], time: f32) {
        self.backdrop.take_if(|(old, _)| !Rc::ptr_eq(old, board) && old != board);
        let (_, backdrop) = self.backdrop.get_or_insert_with(|| {
            let mut backdrop = self.page.clone();
            self.rasteriser.paint(&mut backdrop, board);
            (board.clone(), backdrop)
        });
        let mut canvas = backdrop.clone();
        layers.iter().for_each(|primitives| self.rasteriser.paint(&mut canvas, primitives));
        let delay = (time / self.speed).round().max(MIN_DELAY) as u16;
        let frame = gif::Frame { delay, ..difference(self.previous.as_ref(), &canvas) };
        self.encoder.write_frame(&frame).expect(IN_MEMORY);
        self.previous = Some(canvas);
    }

    fn finish(self) -> Vec<u8> {
        self.encoder.into_inner().expect(IN_MEMORY)
    }
}

/// The smallest rectangle that covers every changed pixel. Unchanged ones in it are transparent.
fn difference(old: Option<&Pixmap>, new: &Pixmap) -> gif::Frame<'static> {
    let (width, height) = (new.width() as usize, new.height() as usize);
    fn row(canvas: &Pixmap, y: usize) -> &[[u8; 4]] {
        &canvas.data().as_chunks().0[y * canvas.width() as usize..][..canvas.width() as usize]
    }
    let changed = |x: usize, y| {
        let pixel = row(new, y)[x];
        old.is_none_or(|old| row(old, y)[x] != pixel).then_some(Colour(pixel))
    };
    let rows: Vec<_> =
        (0..height).filter(|&y| old.is_none_or(|old| row(old, y) != row(new, y))).collect();
    let column_changed = |&x: &usize| rows.iter().any(|&y| changed(x, y).is_some());
    let (top, bottom) = (*rows.first().unwrap_or(&0), *rows.last().unwrap_or(&0));
    let left = (0..width).find(column_changed).unwrap_or(0);
    let right = (0..width).rfind(column_changed).unwrap_or(0);
    let pixels: Vec<_> =
        (top..=bottom).flat_map(|y| (left..=right).map(move |x| changed(x, y))).collect();
    let (palette, indices) = palette::quantise(&pixels);
    gif::Frame {
        left: left as u16,
        top: top as u16,
        width: (right + 1 - left) as u16,
        height: (bottom + 1 - top) as u16,
        palette: Some(palette),
        transparent: Some(palette::UNCHANGED),
        buffer: Cow::Owned(indices),
        ..gif::Frame::default()
    }
}
