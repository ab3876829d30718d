//! Writes primitives as SVG. Each graphic and glyph is defined once, and placed with `<use>`.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use indexmap::IndexSet;

use super::png;
use crate::model::printable;
use crate::model::scene::{Colour, Shape};
use crate::render::allowance::Allowance;
use crate::render::picture::font::{Glyph, Text};
use crate::render::picture::geometry::{Point, round_to_tenth};
use crate::render::picture::primitives::{Bitmap, DOT_PITCH, Instance, Picture, Primitive};
use crate::render::replay::Replay;
use crate::render::theme::BACKGROUND;
use crate::search::{Budget, Stop};

pub fn document(picture: &Picture, replay: &Replay, budget: &Budget) -> Result<String, Stop> {
    let mut svg = Svg::new(budget);
    svg.write(&format!("<rect width=\"100%\" height=\"100%\" fill=\"{BACKGROUND}\"/>\n"))?;
    svg.draw(&picture.primitives)?;
    svg.finish(picture.extent, replay)
}

/// Escapes text for XML and HTML alike, in an element or an attribute.
pub fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    html_escape::encode_double_quoted_attribute(&text).into()
}

pub struct Svg {
    body: String,
    definitions: String,
    /// The number of each graphic's definition, by the graphic's id and size.
    graphics: HashMap<(usize, u32), usize>,
    /// The glyphs defined so far. Each one's index is the number of its definition.
    glyphs: IndexSet<Glyph>,
    memory: Allowance,
}

impl Svg {
    pub fn new(budget: &Budget) -> Self {
        let (body, definitions, graphics, glyphs) = Default::default();
        Self { body, definitions, graphics, glyphs, memory: Allowance::new(budget) }
    }

    /// Wraps the body in a document with the definitions that it uses.
    pub fn finish(mut self, Point { x, y }: Point, replay: &Replay) -> Result<String, Stop> {
        self.memory.spend(self.definitions.len() + self.body.len())?;
        Ok(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{x}\" height=\"{y}\" viewBox=\"0 0 {x} {y}\" role=\"img\" \
             fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <title>{}</title>\n<desc>{}</desc>\n<defs>\n{}</defs>\n{}</svg>\n",
            escape(&replay.title),
            escape(&replay.caption),
            self.definitions,
            self.body,
        ))
    }

    /// Adds markup to the body.
    pub fn write(&mut self, markup: &str) -> Result<(), Stop> {
        self.memory.append(&mut self.body, markup)
    }

    /// Adds primitives to the body.
    pub fn draw(&mut self, primitives: &[Primitive]) -> Result<(), Stop> {
        for primitive in primitives {
            let markup = self.markup(primitive)?;
            let _while_copied = self.memory.budget().reserve(markup.len())?;
            self.write(&markup)?;
        }
        Ok(())
    }

    /// Defines whatever a primitive uses, and leaves the body alone.
    pub fn markup(&mut self, primitive: &Primitive) -> Result<String, Stop> {
        let _markup = self.memory.budget().reserve(primitive.bytes())?;
        Ok(match primitive {
            Primitive::Shape(shape) => path(shape, ""),
            Primitive::Dotted(shape) => path(
                shape,
                &format!(" stroke-dasharray=\".01 {}\"", round_to_tenth(shape.width * DOT_PITCH)),
            ),
            Primitive::Text(text) => self.text(text),
            // Invisible text over the glyphs lets a reader search for the title and copy it.
            Primitive::Title(text) if text.font.covers(&text.content) => {
                self.text(text) + &invisible_text(text)
            }
            // The viewer's own fonts may have the characters that ours lacks.
            Primitive::Title(text) => text_element(text, ""),
            Primitive::Instance(instance) => self.instance(instance)?,
            Primitive::Bitmap(bitmap) => image(bitmap, self.memory.budget())?,
        })
    }

    fn instance(
        &mut self,
        Instance { graphic, at, side, is_faded }: &Instance,
    ) -> Result<String, Stop> {
        let id_and_size = (graphic.id, *side);
        if !self.graphics.contains_key(&id_and_size) {
            let primitives = graphic.primitives.iter().map(|primitive| self.markup(primitive));
            let primitives = primitives.collect::<Result<String, _>>()?;
            let number = self.graphics.len();
            let crisp = if graphic.is_pixel_art { " shape-rendering=\"crispEdges\"" } else { "" };
            let scale = *side as f32 / 100.0;
            self.memory.append(
                &mut self.definitions,
                &format!(
                    "<g id=\"s{number}\" transform=\"scale({scale})\"{crisp}>{primitives}</g>\n"
                ),
            )?;
            self.graphics.insert(id_and_size, number);
        }
        let faded = is_faded.then(|| format!(" opacity=\"{}\"", Instance::FADED_OPACITY));
        Ok(use_element(
            &format!("s{}", self.graphics[&id_and_size]),
            *at,
            &faded.unwrap_or_default(),
        ))
    }

    fn text(&mut self, text: &Text) -> String {
        let mut glyphs = String::new();
        for (glyph, offset) in text.glyphs() {
            let (number, is_new) = self.glyphs.insert_full(glyph);
            if is_new {
                self.definitions +=
                    &format!("<path id=\"c{number}\" d=\"{}\"/>\n", glyph.outline());
            }
            glyphs += &use_element(&format!("c{number}"), Point::new(offset, 0.0), "");
        }
        let (at, scale, fill) = (text.at, text.font.scale(), paint("fill", text.font.colour));
        format!("<g transform=\"translate({at}) scale({scale:.6})\"{fill}>{glyphs}</g>\n")
    }
}

fn use_element(id: &str, at: Point, attributes: &str) -> String {
    format!(
        "<use xlink:href=\"#{id}\" x=\"{}\" y=\"{}\"{attributes}/>",
        round_to_tenth(at.x),
        round_to_tenth(at.y)
    )
}

fn paint(property: &str, colour: Colour) -> String {
    match colour.opacity() {
        0 => String::new(),
        255 => format!(" {property}=\"{colour}\""),
        part => format!(
            " {property}=\"{colour}\" {property}-opacity=\"{:.2}\"",
            f32::from(part) / 255.0
        ),
    }
}

fn path(Shape { path, fill, stroke, width }: &Shape<String>, attributes: &str) -> String {
    if path.is_empty() {
        return String::new();
    }
    let width = (*width > 0.0).then(|| format!(" stroke-width=\"{}\"", round_to_tenth(*width)));
    let (fill, stroke) = (paint("fill", *fill), paint("stroke", *stroke));
    format!("<path d=\"{path}\"{fill}{stroke}{}{attributes}/>\n", width.unwrap_or_default())
}

/// Stretched to the width of our glyphs, so that a selection lines up with them.
fn invisible_text(text: &Text) -> String {
    let width = round_to_tenth(text.font.width(&text.content));
    text_element(text, &format!(" fill-opacity=\"0\" textLength=\"{width}\""))
}

fn text_element(Text { content, at, font }: &Text, attributes: &str) -> String {
    format!(
        "<text x=\"{}\" y=\"{}\" font-family=\"sans-serif\" font-weight=\"bold\" font-size=\"{}\" \
         fill=\"{}\"{attributes}>{}</text>\n",
        at.x,
        at.y,
        font.size,
        font.colour,
        escape(content),
    )
}

fn image(bitmap: &Bitmap, budget: &Budget) -> Result<String, Stop> {
    let (Bitmap { at, size, block_size, .. }, png) = (bitmap, png::of_bitmap(bitmap, budget)?);
    Ok(format!(
        "<image x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" preserveAspectRatio=\"none\" \
         image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\" \
         xlink:href=\"data:image/png;base64,{}\"/>\n",
        at.x,
        at.y,
        size.cols as f32 * block_size.x,
        size.rows as f32 * block_size.y,
        BASE64_STANDARD.encode(png),
    ))
}
