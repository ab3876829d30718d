//! Rasterises primitives with tiny-skia, onto a canvas whose memory counts against the budget.

use std::collections::HashMap;

use svgtypes::{SimplePathSegment as Segment, SimplifyingPathParser};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PixmapMut, PixmapPaint, PixmapRef,
    Stroke, StrokeDash, Transform,
};

use crate::model::scene::{Colour, Shape};
use crate::render::picture::font::Text;
use crate::render::picture::primitives::{Bitmap, DOT_PITCH, Instance, Picture, Primitive};
use crate::render::theme::BACKGROUND;
use crate::search::{Budget, BudgetSlice, Stop};

/// The bytes of a colour, in their order in memory. Whole words are quicker to compare.
pub type Pixel = u32;

const NOT_EMPTY: &str = "a picture has some pixels";

pub struct Canvas {
    pub width: usize,
    pub height: usize,
    /// In reading order.
    pub pixels: BudgetSlice<Pixel>,
}

impl Canvas {
    /// It starts transparent.
    pub fn new(width: usize, height: usize, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { width, height, pixels: BudgetSlice::new(width * height, budget)? })
    }

    pub fn row(&self, y: usize) -> &[Pixel] {
        &self.pixels[y * self.width..][..self.width]
    }

    fn row_mut(&mut self, y: usize) -> &mut [Pixel] {
        &mut self.pixels[y * self.width..][..self.width]
    }

    fn is_opaque(&self) -> bool {
        self.pixels.iter().all(|pixel| pixel.to_ne_bytes()[3] == u8::MAX)
    }

    fn pixmap(&self) -> PixmapRef<'_> {
        let bytes = bytemuck::cast_slice(&self.pixels);
        PixmapRef::from_bytes(bytes, self.width as u32, self.height as u32).expect(NOT_EMPTY)
    }

    fn pixmap_mut(&mut self) -> PixmapMut<'_> {
        let bytes = bytemuck::cast_slice_mut(&mut self.pixels);
        PixmapMut::from_bytes(bytes, self.width as u32, self.height as u32).expect(NOT_EMPTY)
    }
}

// About how much memory tiny-skia takes for a path, as outlines and sorted edges.
const BYTES_PER_CHARACTER: usize = 4;
const BYTES_PER_FILLED_SEGMENT: usize = 128;
const BYTES_PER_STROKED_SEGMENT: usize = 768;

pub fn rasterise(picture: &Picture, budget: &Budget) -> Result<Canvas, Stop> {
    let mut canvas = Canvas::new(picture.extent.x as usize, picture.extent.y as usize, budget)?;
    Rasteriser::new(budget).page(&mut canvas, &picture.primitives)?;
    Ok(canvas)
}

pub struct Rasteriser<'a> {
    /// The graphics rasterised so far, by id and size.
    cache: HashMap<(usize, u32), Art>,
    budget: &'a Budget,
}

struct Art {
    canvas: Canvas,
    is_opaque: bool,
}

impl<'a> Rasteriser<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { cache: HashMap::new(), budget }
    }

    /// Replaces all that is on the canvas.
    pub fn page(&mut self, canvas: &mut Canvas, primitives: &[Primitive]) -> Result<(), Stop> {
        canvas.pixels.fill(Pixel::from_ne_bytes(BACKGROUND.0));
        self.paint(canvas, primitives)
    }

    pub fn paint(&mut self, canvas: &mut Canvas, primitives: &[Primitive]) -> Result<(), Stop> {
        self.paint_scaled(canvas, primitives, Transform::identity())
    }

    /// Runs `work`, and if that lacks memory, runs it again with the cache emptied.
    pub fn making_room(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        match work(self) {
            Err(Stop::Memory) if !self.cache.is_empty() => {
                self.cache.clear();
                work(self)
            }
            done => done,
        }
    }

    fn paint_scaled(
        &mut self,
        canvas: &mut Canvas,
        primitives: &[Primitive],
        scale: Transform,
    ) -> Result<(), Stop> {
        for primitive in primitives {
            self.budget.poll()?;
            self.making_room(|this| this.paint_one(canvas, primitive, scale))?;
        }
        Ok(())
    }

    fn paint_one(
        &mut self,
        canvas: &mut Canvas,
        primitive: &Primitive,
        scale: Transform,
    ) -> Result<(), Stop> {
        match primitive {
            Primitive::Shape(shape) => draw_shape(canvas, shape, None, scale, self.budget)?,
            Primitive::Dotted(shape) => {
                draw_shape(canvas, shape, Some(shape.width * DOT_PITCH), scale, self.budget)?;
            }
            Primitive::Text(text) | Primitive::Title(text) => draw_text(canvas, text, scale),
            Primitive::Instance(instance) => self.draw_instance(canvas, instance)?,
            Primitive::Bitmap(bitmap) => draw_bitmap(canvas, bitmap),
        }
        Ok(())
    }

    fn draw_instance(
        &mut self,
        canvas: &mut Canvas,
        Instance { graphic, at, side, is_faded }: &Instance,
    ) -> Result<(), Stop> {
        let (id_and_size, side) = ((graphic.id, *side), *side as usize);
        if !self.cache.contains_key(&id_and_size) {
            let (mut art, scale) = (Canvas::new(side, side, self.budget)?, side as f32 / 100.0);
            self.paint_scaled(&mut art, &graphic.primitives, Transform::from_scale(scale, scale))?;
            self.cache.insert(id_and_size, Art { is_opaque: art.is_opaque(), canvas: art });
        }
        let (art, left, top) = (&self.cache[&id_and_size], at.x as usize, at.y as usize);
        let is_inside =
            at.x.min(at.y) >= 0.0 && left + side <= canvas.width && top + side <= canvas.height;
        // Most tiles are opaque, and copying is many times quicker than blending.
        if art.is_opaque && !is_faded && is_inside {
            for y in 0..side {
                canvas.row_mut(top + y)[left..][..side].copy_from_slice(art.canvas.row(y));
            }
        } else {
            let opacity = if *is_faded { Instance::FADED_OPACITY } else { 1.0 };
            let (art, paint) = (art.canvas.pixmap(), PixmapPaint { opacity, ..Default::default() });
            canvas.pixmap_mut().draw_pixmap(
                at.x as i32,
                at.y as i32,
                art,
                &paint,
                Transform::identity(),
                None,
            );
        }
        Ok(())
    }
}

fn draw_text(canvas: &mut Canvas, text: &Text, scale: Transform) {
    let (font, line) = (text.font, scale.pre_translate(text.at.x, text.at.y));
    for (glyph, offset) in text.glyphs() {
        let transform = line.pre_scale(font.scale(), font.scale()).pre_translate(offset, 0.0);
        let shape = Shape::fill(font.colour, glyph.outline());
        parse_path(&shape.path).inspect(|path| draw_path(canvas, path, &shape, None, transform));
    }
}

fn draw_bitmap(canvas: &mut Canvas, Bitmap { at, size, block_size, colours }: &Bitmap) {
    let (width, height) = (block_size.x as usize, block_size.y as usize);
    let rows = colours.chunks(size.cols as usize).flat_map(|row| std::iter::repeat_n(row, height));
    for (y, colours) in (at.y as usize..).zip(rows) {
        for (block, colour) in canvas.row_mut(y)[at.x as usize..].chunks_mut(width).zip(colours) {
            block.fill(Pixel::from_ne_bytes(colour.0));
        }
    }
}

/// With a `pitch`, the line is a row of dots that far apart.
fn draw_shape(
    canvas: &mut Canvas,
    shape: &Shape<String>,
    pitch: Option<f32>,
    transform: Transform,
    budget: &Budget,
) -> Result<(), Stop> {
    let _parsed = budget.reserve(shape.path.len() * BYTES_PER_CHARACTER)?;
    let Some(path) = parse_path(&shape.path) else { return Ok(()) };
    // A dot is a move and a line.
    let segments = path.len() + pitch.map_or(0, |pitch| 2 * (length(&path) / pitch) as usize);
    let each = if shape.stroke == Colour::CLEAR {
        BYTES_PER_FILLED_SEGMENT
    } else {
        BYTES_PER_STROKED_SEGMENT
    };
    let _edges = budget.reserve(segments.saturating_mul(each))?;
    let dots = pitch.and_then(|pitch| StrokeDash::new(vec![0.01, pitch], 0.0));
    draw_path(canvas, &path, shape, dots, transform);
    Ok(())
}

/// Of a path's straight lines.
fn length(path: &Path) -> f32 {
    let (mut length, mut from) = (0.0, tiny_skia::Point::zero());
    for segment in path.segments() {
        match segment {
            tiny_skia::PathSegment::MoveTo(to) => from = to,
            tiny_skia::PathSegment::LineTo(to) => (length, from) = (length + from.distance(to), to),
            _ => {}
        }
    }
    length
}

fn draw_path(
    canvas: &mut Canvas,
    path: &Path,
    shape: &Shape<String>,
    dash: Option<StrokeDash>,
    transform: Transform,
) {
    let mut canvas = canvas.pixmap_mut();
    let paint = |Colour([red, green, blue, opacity])| {
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, opacity);
        paint
    };
    if shape.fill != Colour::CLEAR {
        canvas.fill_path(path, &paint(shape.fill), FillRule::Winding, transform, None);
    }
    if shape.stroke != Colour::CLEAR {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width: shape.width, line_cap, line_join, dash, ..Stroke::default() };
        canvas.stroke_path(path, &paint(shape.stroke), &stroke, transform, None);
    }
}

/// Returns `None` for an empty path.
fn parse_path(path: &str) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for segment in SimplifyingPathParser::from(path) {
        match segment.expect("paths are written by the program") {
            Segment::MoveTo { x, y } => builder.move_to(x as f32, y as f32),
            Segment::LineTo { x, y } => builder.line_to(x as f32, y as f32),
            Segment::Quadratic { x1, y1, x, y } => {
                builder.quad_to(x1 as f32, y1 as f32, x as f32, y as f32);
            }
            Segment::CurveTo { x1, y1, x2, y2, x, y } => {
                builder.cubic_to(x1 as f32, y1 as f32, x2 as f32, y2 as f32, x as f32, y as f32);
            }
            Segment::ClosePath => builder.close(),
        }
    }
    builder.finish()
}
