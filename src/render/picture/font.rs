//! Lettering drawn as strokes, so that a picture is the same on every machine.
//!
//! A line of `glyphs.txt` is a character, its width and its path. Capitals stand from 0 down to 14.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::geometry::Point;
use crate::model::scene::Colour;

const EM: f32 = 20.0;
const BASELINE: f32 = 14.0;
const SPACE: f32 = 6.2;
/// Stands for a character that has no glyph.
const MISSING: char = '□';

/// An accent, the letters that have it, and what they are without it.
const ACCENTED: [(char, &str, &str); 8] = [
    ('´', "áéíóúýćńśźÁÉÍÓÚÝĆŃŚŹ", "aeıouycnszAEIOUYCNSZ"),
    ('ˋ', "àèìòùÀÈÌÒÙ", "aeıouAEIOU"),
    ('ˆ', "âêîôûÂÊÎÔÛ", "aeıouAEIOU"),
    ('ˇ', "čěňřšžČĚŇŘŠŽ", "cenrszCENRSZ"),
    ('¨', "äëïöüÿÄËÏÖÜ", "aeıouyAEIOU"),
    ('˜', "ãñõÃÑÕ", "anoANO"),
    ('˚', "åůÅŮ", "auAU"),
    ('¸', "çşÇŞ", "csCS"),
];

pub struct Glyph {
    pub letter: char,
    pub path: &'static str,
    width: f32,
}

static GLYPHS: LazyLock<HashMap<char, Glyph>> = LazyLock::new(|| {
    let read = |line: &'static str| {
        let (letter, rest) = line.split_once(' ')?;
        let (letter, (width, path)) = (letter.parse().ok()?, rest.split_once(' ')?);
        Some((letter, Glyph { letter, path, width: width.parse().ok()? }))
    };
    include_str!("glyphs.txt").lines().map(|line| read(line).expect(line)).collect()
});

/// The glyph for a character, and its accent if it has one.
fn glyphs_of(letter: char) -> Option<(&'static Glyph, Option<&'static Glyph>)> {
    let letter = match letter {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        letter => letter,
    };
    GLYPHS.get(&letter).map(|glyph| (glyph, None)).or_else(|| {
        ACCENTED.iter().find_map(|(accent, with, without)| {
            let (_, base) = with.chars().zip(without.chars()).find(|pair| pair.0 == letter)?;
            Some((&GLYPHS[&base], Some(&GLYPHS[accent])))
        })
    })
}

#[derive(Clone, Copy, PartialEq)]
pub struct Font {
    pub size: f32,
    pub colour: Colour,
    /// The width of a stroke, in the units of a glyph.
    pub weight: f32,
}

impl Font {
    pub const fn regular(size: f32, colour: Colour) -> Self {
        Self { size, colour, weight: 1.85 }
    }

    pub const fn bold(size: f32, colour: Colour) -> Self {
        Self { size, colour, weight: 2.5 }
    }

    /// Pixels to a unit of a glyph.
    pub fn scale(self) -> f32 {
        self.size / EM
    }

    fn gap(self) -> f32 {
        self.weight + 1.7
    }

    fn advance(self, letter: char) -> f32 {
        match glyphs_of(letter) {
            Some((glyph, _)) => glyph.width + self.gap(),
            None if letter.is_whitespace() => SPACE,
            // Enough for whatever font an SVG viewer sets it in.
            None if unicode_width::UnicodeWidthChar::width(letter) == Some(2) => EM,
            None => GLYPHS[&MISSING].width + self.gap(),
        }
    }

    pub fn width(self, words: &str) -> f32 {
        words.chars().map(|letter| self.advance(letter)).sum::<f32>() * self.scale()
    }

    /// `at` is the left end of the baseline.
    pub fn text(self, words: impl Into<String>, at: Point) -> Text {
        Text { content: words.into(), at, font: self }
    }

    /// Centred on a point, and made smaller if it would be wider than `room`.
    pub fn centred(self, words: String, centre: Point, room: f32) -> Text {
        let font = Self { size: self.size * (room / self.width(&words)).min(1.0), ..self };
        let half = Point::new(font.width(&words), -BASELINE * font.scale()) * 0.5;
        font.text(words, centre - half)
    }

    /// Breaks text into lines no wider than `room`. What passes `max_lines` becomes an ellipsis.
    pub fn wrap(self, words: &str, room: f32, max_lines: usize) -> Vec<String> {
        let (mut lines, mut rest) = (Vec::new(), words.trim());
        while !rest.is_empty() && lines.len() < max_lines {
            let mut width = 0.0;
            let too_far = rest.char_indices().find(|&(at, letter)| {
                width += self.advance(letter) * self.scale();
                width > room && at > 0
            });
            let end = too_far.map_or(rest.len(), |(at, _)| rest[..at].rfind(' ').unwrap_or(at));
            lines.push(rest[..end].to_owned());
            rest = rest[end..].trim_start();
        }
        if let Some(last) = lines.last_mut().filter(|_| !rest.is_empty()) {
            last.push('…');
        }
        lines
    }
}

/// One line of lettering.
#[derive(Clone, PartialEq)]
pub struct Text {
    pub content: String,
    pub at: Point,
    pub font: Font,
}

impl Text {
    pub fn has_all_glyphs(&self) -> bool {
        self.content.chars().all(|letter| letter.is_whitespace() || glyphs_of(letter).is_some())
    }

    /// Each glyph and its offset from `at`, in the units of a glyph.
    pub fn glyphs(&self) -> Vec<(&'static Glyph, Point)> {
        let (mut placed, mut pen) = (Vec::new(), Point::new(self.font.gap() / 2.0, -BASELINE));
        for letter in self.content.chars() {
            if !letter.is_whitespace() {
                let (glyph, accent) = glyphs_of(letter).unwrap_or((&GLYPHS[&MISSING], None));
                placed.push((glyph, pen));
                placed.extend(accent.map(|accent| {
                    let is_raised = letter.is_uppercase() && accent.letter != '¸';
                    (
                        accent,
                        pen + Point::new(glyph.width / 2.0, if is_raised { -4.0 } else { 0.0 }),
                    )
                }));
            }
            pen.x += self.font.advance(letter);
        }
        placed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FONT: Font = Font::regular(20.0, Colour::INK);

    #[test]
    fn ascii_and_accented_letters_have_well_formed_glyphs() {
        let accented = ACCENTED.iter().flat_map(|(_, letters, _)| letters.chars());
        let text = FONT.text((' '..='~').chain(accented).collect::<String>(), Point::default());
        assert!(text.has_all_glyphs());
        for glyph in GLYPHS.values() {
            let mut segments = svgtypes::PathParser::from(glyph.path);
            assert!(segments.all(|segment| segment.is_ok()), "{}", glyph.letter);
        }
    }

    #[test]
    fn lines_break_at_spaces_and_else_within_a_word() {
        let room = FONT.width("ooo ooo") + 1.0;
        assert_eq!(FONT.wrap("ooo oo oooo", room, 9), ["ooo oo", "oooo"]);
        assert_eq!(FONT.wrap(&"o".repeat(99), room, 2), ["oooooo", "oooooo…"]);
    }
}
