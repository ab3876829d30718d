//! Rasterises primitives with tiny-skia, and encodes pixels as PNG.

use std::collections::HashMap;

use svgtypes::{SimplePathSegment as Segment, SimplifyingPathParser};
use tiny_skia::{
    FillRule, IntSize, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke,
    StrokeDash, Transform,
};

use crate::model::scene::{Colour, Shape};
use crate::render::picture::font::Text;
use crate::render::picture::primitives::{Bitmap, DOT_PITCH, Instance, Picture, Primitive};
use crate::render::theme::BACKGROUND;

pub fn png(picture: &Picture) -> Vec<u8> {
    let canvas = Rasteriser::default().picture(picture);
    encode(canvas.width(), canvas.height(), &colours(&canvas).collect::<Vec<_>>())
}

/// The pixels of an opaque canvas.
pub fn colours(canvas: &Pixmap) -> impl Iterator<Item = Colour> {
    canvas.data().as_chunks().0.iter().copied().map(Colour)
}

pub fn encode(width: u32, height: u32, colours: &[Colour]) -> Vec<u8> {
    let rgb: Vec<_> = colours.iter().flat_map(|&Colour([r, g, b, _])| [r, g, b]).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    // Runs of flat colour compress best unfiltered.
    encoder.set_filter(png::Filter::NoFilter);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&rgb));
    written.expect("a whole image fits in memory");
    bytes
}

#[derive(Default)]
pub struct Rasteriser {
    /// The graphics rasterised so far, by id and size.
    cache: HashMap<(usize, u32), Pixmap>,
}

impl Rasteriser {
    pub fn picture(&mut self, Picture { extent, primitives }: &Picture) -> Pixmap {
        let mut canvas = blank(extent.x as u32, extent.y as u32);
        let [red, green, blue, opacity] = BACKGROUND.0;
        canvas.fill(tiny_skia::Color::from_rgba8(red, green, blue, opacity));
        self.paint(&mut canvas, primitives);
        canvas
    }

    pub fn paint(&mut self, canvas: &mut Pixmap, primitives: &[Primitive]) {
        self.paint_scaled(canvas, primitives, Transform::identity());
    }

    fn paint_scaled(&mut self, canvas: &mut Pixmap, primitives: &[Primitive], scale: Transform) {
        for primitive in primitives {
            match primitive {
                Primitive::Shape(shape) => draw_shape(canvas, shape, None, scale),
                Primitive::Dotted(shape) => {
                    let dots = StrokeDash::new(vec![0.01, shape.width * DOT_PITCH], 0.0);
                    draw_shape(canvas, shape, dots, scale);
                }
                Primitive::Text(text) | Primitive::Title(text) => draw_text(canvas, text, scale),
                Primitive::Instance(draw_instance) => self.draw_instance(canvas, draw_instance),
                Primitive::Bitmap(bitmap) => draw_bitmap(canvas, bitmap),
            }
        }
    }

    fn draw_instance(
        &mut self,
        canvas: &mut Pixmap,
        Instance { graphic, at, side, is_faded }: &Instance,
    ) {
        let id_and_size = (graphic.id, *side);
        if !self.cache.contains_key(&id_and_size) {
            let (mut art, scale) = (blank(*side, *side), *side as f32 / 100.0);
            self.paint_scaled(&mut art, &graphic.primitives, Transform::from_scale(scale, scale));
            self.cache.insert(id_and_size, art);
        }
        let opacity = if *is_faded { Instance::FADED_OPACITY } else { 1.0 };
        let (art, paint) =
            (self.cache[&id_and_size].as_ref(), PixmapPaint { opacity, ..Default::default() });
        canvas.draw_pixmap(at.x as i32, at.y as i32, art, &paint, Transform::identity(), None);
    }
}

fn blank(width: u32, height: u32) -> Pixmap {
    Pixmap::new(width, height).expect("a picture has some pixels")
}

fn draw_text(canvas: &mut Pixmap, text: &Text, scale: Transform) {
    let (font, line) = (text.font, scale.pre_translate(text.at.x, text.at.y));
    for (glyph, offset) in text.glyphs() {
        let transform = line.pre_scale(font.scale(), font.scale()).pre_translate(offset, 0.0);
        draw_shape(canvas, &Shape::fill(font.colour, glyph.outline()), None, transform);
    }
}

fn draw_bitmap(canvas: &mut Pixmap, Bitmap { at, size, block_size, colours }: &Bitmap) {
    let bytes = colours.iter().flat_map(|colour| colour.0).collect();
    let bitmap =
        IntSize::from_wh(size.cols, size.rows).and_then(|size| Pixmap::from_vec(bytes, size));
    let transform = Transform::from_translate(at.x, at.y).pre_scale(block_size.x, block_size.y);
    let bitmap = bitmap.expect("a colour for each block");
    canvas.draw_pixmap(0, 0, bitmap.as_ref(), &PixmapPaint::default(), transform, None);
}

fn draw_shape(
    canvas: &mut Pixmap,
    shape: &Shape<impl AsRef<str>>,
    dash: Option<StrokeDash>,
    transform: Transform,
) {
    let Some(path) = parse_path(shape.path.as_ref()) else { return };
    let paint = |Colour([red, green, blue, opacity])| {
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, opacity);
        paint
    };
    if shape.fill != Colour::CLEAR {
        canvas.fill_path(&path, &paint(shape.fill), FillRule::Winding, transform, None);
    }
    if shape.stroke != Colour::CLEAR {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width: shape.width, line_cap, line_join, dash, ..Stroke::default() };
        canvas.stroke_path(&path, &paint(shape.stroke), &stroke, transform, None);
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
