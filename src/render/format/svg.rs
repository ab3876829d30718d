//! Marks as SVG. Each stencil and glyph is defined once, and then referred to.

use std::collections::{HashMap, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::raster;
use crate::model::printable;
use crate::model::scene::{Colour, Shape};
use crate::render::Replay;
use crate::render::picture::font::Text;
use crate::render::picture::marks::{
    Bitmap, DOT_PITCH, Mark, PAPER, Picture, Point, Stamp, tenths,
};

pub fn document(picture: &Picture, replay: &Replay) -> String {
    let mut svg = Svg::default();
    let body = svg.marks(&picture.marks);
    svg.finish(
        picture.extent,
        replay,
        &format!("<rect width=\"100%\" height=\"100%\" fill=\"{PAPER}\"/>\n{body}"),
    )
}

/// Text that means the same in XML and HTML, in an element or an attribute.
pub fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[derive(Default)]
pub struct Svg {
    definitions: String,
    /// The number of each stencil at each size.
    stamps: HashMap<(usize, u32), usize>,
    glyphs: HashSet<char>,
}

impl Svg {
    /// Wraps marks that were written by this.
    pub fn finish(self, Point { x, y }: Point, replay: &Replay, body: &str) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{x}\" height=\"{y}\" viewBox=\"0 0 {x} {y}\" role=\"img\" \
             fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <title>{}</title>\n<desc>{}</desc>\n<defs>\n{}</defs>\n{body}</svg>\n",
            escape(&replay.title),
            escape(&replay.caption),
            self.definitions,
        )
    }

    pub fn marks(&mut self, marks: &[Mark]) -> String {
        marks.iter().map(|mark| self.mark(mark)).collect()
    }

    pub fn mark(&mut self, mark: &Mark) -> String {
        match mark {
            Mark::Shape(shape) => path(shape, ""),
            Mark::Dotted(shape) => path(
                shape,
                &format!(" stroke-dasharray=\".01 {}\"", tenths(shape.width * DOT_PITCH)),
            ),
            Mark::Text(text) => self.text(text),
            // Unseen text over the strokes can be found and copied.
            Mark::Title(text) if text.has_all_glyphs() => self.text(text) + &typeset(text, 0),
            Mark::Title(text) => typeset(text, 1),
            Mark::Stamp(stamp) => self.stamp(stamp),
            Mark::Bitmap(bitmap) => image(bitmap),
        }
    }

    fn stamp(&mut self, Stamp { stencil, at, side, is_faded }: &Stamp) -> String {
        let key = (stencil.id, *side);
        if !self.stamps.contains_key(&key) {
            let (marks, number) = (self.marks(&stencil.marks), self.stamps.len());
            let crisp = if stencil.is_crisp { " shape-rendering=\"crispEdges\"" } else { "" };
            let scale = *side as f32 / 100.0;
            self.definitions +=
                &format!("<g id=\"s{number}\" transform=\"scale({scale})\"{crisp}>{marks}</g>\n");
            self.stamps.insert(key, number);
        }
        let faded = is_faded.then(|| format!(" opacity=\"{}\"", Stamp::FADED_OPACITY));
        reference(&format!("s{}", self.stamps[&key]), *at, &faded.unwrap_or_default())
    }

    fn text(&mut self, text: &Text) -> String {
        let mut glyphs = String::new();
        for (glyph, at) in text.glyphs() {
            let id = format!("c{}", u32::from(glyph.letter));
            if self.glyphs.insert(glyph.letter) {
                self.definitions += &format!("<path id=\"{id}\" d=\"{}\"/>\n", glyph.path);
            }
            glyphs += &reference(&id, at, "");
        }
        let (font, stroke) = (text.font, paint("stroke", text.font.colour));
        format!(
            "<g transform=\"translate({}) scale({:.3})\"{stroke} stroke-width=\"{}\">{glyphs}</g>\n",
            text.at,
            font.scale(),
            font.weight,
        )
    }
}

fn reference(id: &str, at: Point, more: &str) -> String {
    format!("<use xlink:href=\"#{id}\" x=\"{}\" y=\"{}\"{more}/>", tenths(at.x), tenths(at.y))
}

fn paint(what: &str, colour: Colour) -> String {
    match colour.opacity() {
        0 => String::new(),
        255 => format!(" {what}=\"{colour}\""),
        part => format!(" {what}=\"{colour}\" {what}-opacity=\"{:.2}\"", f32::from(part) / 255.0),
    }
}

fn path(Shape { path, fill, stroke, width }: &Shape<String>, more: &str) -> String {
    if path.is_empty() {
        return String::new();
    }
    let width = (*width > 0.0).then(|| format!(" stroke-width=\"{}\"", tenths(*width)));
    let (fill, stroke) = (paint("fill", *fill), paint("stroke", *stroke));
    format!("<path d=\"{path}\"{fill}{stroke}{}{more}/>\n", width.unwrap_or_default())
}

fn typeset(Text { words, at, font }: &Text, opacity: u8) -> String {
    format!(
        "<text x=\"{}\" y=\"{}\" font-family=\"sans-serif\" font-weight=\"bold\" font-size=\"{}\" \
         fill=\"{}\" fill-opacity=\"{opacity}\">{}</text>\n",
        at.x,
        at.y,
        font.size,
        font.colour,
        escape(words),
    )
}

fn image(Bitmap { at, size, unit, colours }: &Bitmap) -> String {
    let png = raster::encode(size.cols, size.rows, colours);
    format!(
        "<image x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" preserveAspectRatio=\"none\" \
         image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\" \
         xlink:href=\"data:image/png;base64,{}\"/>\n",
        at.x,
        at.y,
        size.cols as f32 * unit.x,
        size.rows as f32 * unit.y,
        BASE64_STANDARD.encode(png),
    )
}
