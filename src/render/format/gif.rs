//! A replay as an animated GIF. Each frame holds only the pixels that change.

use std::borrow::Cow;
use std::rc::Rc;

use tiny_skia::Pixmap;

use super::raster::Painter;
use super::{File, Options, animate, palette};
use crate::model::scene::{Colour, Shape};
use crate::render::picture::marks::{ACCENT, Mark, Point, Stamp};
use crate::render::picture::page::{LABEL, Page, SMALL};
use crate::render::picture::{Frame, Grid, Stage};
use crate::render::replay::Cut;
use crate::render::{Moment, Replay};
use crate::search::{Budget, Stop};

const MAX_FRAMES: usize = 400;
/// Pieces slide from cell to cell in an animation of no more frames than this.
const MAX_SLIDING: usize = 120;
/// The shares of the way at which a sliding piece is seen.
const SLIDE: [f32; 3] = [0.2, 0.55, 0.87];

// In hundredths of a second. Browsers slow down any frame that is shorter than the least.
const LEAST: f32 = 2.0;
const SLIDE_TIME: f32 = 4.0;
const START_TIME: f32 = 100.0;
const END_TIME: f32 = 300.0;

pub fn write(replay: &Replay, options: Options, budget: &Budget) -> Result<File, Stop> {
    let grid = Grid::fit(replay.size(), options.size, 70, 900);
    let limit = Stage::max_frames(replay, grid).min(MAX_FRAMES);
    animate(replay, limit, |cut| film(replay, cut, grid, options.speed, budget))
}

fn film(
    replay: &Replay,
    cut: Cut,
    grid: Grid,
    speed: f32,
    budget: &Budget,
) -> Result<Vec<u8>, Stop> {
    let mut page = Page::new(grid.extent().x);
    page.heading(replay);
    let mut stage = Stage::new(page, grid);
    let counter = Counter { at: stage.page.take(40.0), width: stage.page.width };
    stage.legend(replay);
    cut.note().inspect(|note| stage.page.paragraph(note, SMALL, 2));
    let route = stage.route(replay, budget)?;
    let ending = [stage.highlight(replay), route.lines].concat();

    let mut camera = Camera::new(&stage.page, speed);
    let slides = cut.is_smooth() && cut.frames <= MAX_SLIDING && !grid.is_map;
    let mut last: Option<Frame> = None;
    replay.film(cut, budget, |scene, moment| {
        let (frame, counter) = (stage.frame(scene), counter.marks(replay, moment, &scene.status));
        if let Some(last) = last.take().filter(|last| slides && last.pieces != frame.pieces) {
            for share in SLIDE {
                camera.shoot(&last.board, &[&slid(&last, &frame, share), &counter], SLIDE_TIME);
            }
        }
        let pieces = slid(&frame, &frame, 1.0);
        let is_end = moment == Moment { turn: replay.moves.len(), is_settled: true };
        if !is_end || moment.turn > 0 {
            camera.shoot(&frame.board, &[&pieces, &counter], time(moment, cut));
        }
        if is_end {
            camera.shoot(&frame.board, &[&ending, &pieces, &route.labels, &counter], END_TIME);
        }
        last = Some(frame);
    })?;
    Ok(camera.finish())
}

/// How long a scene is held.
fn time(moment: Moment, cut: Cut) -> f32 {
    match moment {
        Moment { turn: 0, .. } => START_TIME,
        _ if cut.frames > MAX_SLIDING => 8.0,
        Moment { is_settled: true, .. } => 28.0,
        _ => 5.0,
    }
}

/// The pieces on their way from one frame to the next.
fn slid(from: &Frame, to: &Frame, share: f32) -> Vec<Mark> {
    let centre = |stamp: &Stamp| stamp.at + Point::new(0.5, 0.5) * stamp.side as f32;
    let slide = |(from, to): (&Option<Stamp>, &Option<Stamp>)| {
        let from = from.as_ref()?;
        let way = centre(to.as_ref().unwrap_or(from)) - centre(from);
        Some(Mark::Stamp(Stamp { at: (from.at + way * share).round(), ..from.clone() }))
    };
    from.pieces.iter().zip(&to.pieces).filter_map(slide).collect()
}

/// The bar and the words under the board that tell how far play has come.
struct Counter {
    at: Point,
    width: f32,
}

impl Counter {
    fn marks(&self, replay: &Replay, moment: Moment, status: &str) -> Vec<Mark> {
        let bar = |colour, share: f32| {
            let path =
                format!("M{}h{}", self.at + Point::new(0.0, 4.0), (self.width * share).round());
            Mark::Shape(Shape::line(colour, 4.0, path))
        };
        let (progress, baseline) = (replay.progress(moment.turn), self.at + Point::new(0.0, 29.0));
        let status = SMALL.wrap(status, self.width - LABEL.width(&progress) - 16.0, 1).concat();
        let right = baseline + Point::new((self.width - SMALL.width(&status)).round(), 0.0);
        vec![
            bar(Colour::hex(0xE4E0D8), 1.0),
            bar(ACCENT, moment.turn as f32 / replay.moves.len().max(1) as f32),
            Mark::Text(LABEL.text(progress, baseline)),
            Mark::Text(SMALL.text(status, right)),
        ]
    }
}

struct Camera {
    painter: Painter,
    page: Pixmap,
    /// The page with the latest board on it.
    set: Option<(Rc<[Mark]>, Pixmap)>,
    shown: Option<Pixmap>,
    encoder: gif::Encoder<Vec<u8>>,
    speed: f32,
}

const IN_MEMORY: &str = "writing to memory doesn't fail";

impl Camera {
    fn new(page: &Page, speed: f32) -> Self {
        let mut painter = Painter::default();
        let page = painter.picture(&page.picture());
        let (width, height) = (page.width() as u16, page.height() as u16);
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).expect(IN_MEMORY);
        encoder.set_repeat(gif::Repeat::Infinite).expect(IN_MEMORY);
        Self { painter, page, set: None, shown: None, encoder, speed }
    }

    fn shoot(&mut self, board: &Rc<[Mark]>, layers: &[&[Mark]], time: f32) {
        self.set.take_if(|(old, _)| !Rc::ptr_eq(old, board) && old != board);
        let (_, set) = self.set.get_or_insert_with(|| {
            let mut set = self.page.clone();
            self.painter.paint(&mut set, board);
            (board.clone(), set)
        });
        let mut canvas = set.clone();
        layers.iter().for_each(|marks| self.painter.paint(&mut canvas, marks));
        let delay = (time / self.speed).round().max(LEAST) as u16;
        let frame = gif::Frame { delay, ..changes(self.shown.as_ref(), &canvas) };
        self.encoder.write_frame(&frame).expect(IN_MEMORY);
        self.shown = Some(canvas);
    }

    fn finish(self) -> Vec<u8> {
        self.encoder.into_inner().expect(IN_MEMORY)
    }
}

/// The least rectangle that turns one canvas into the next, with what stays left transparent.
fn changes(old: Option<&Pixmap>, new: &Pixmap) -> gif::Frame<'static> {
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
    let (palette, indices) = palette::index(&pixels);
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
