//! The OBJECTS section: for each object a line of names, a line of colours, and perhaps a sprite.

use super::dialects;
use super::lines::{Line, first_token, skip_space, split_word};
use super::names::{Meaning, Names};
use super::palette::{Color, Palette};

use crate::format::Fault;

pub const SPRITE_SIDE: usize = 5;
const MAX_COLORS: usize = 10;

pub struct Object {
    pub name: String,
    pub line: usize,
    pub layer: Option<usize>,
    /// Its place in that layer's list.
    pub rank: usize,
    pub colors: Vec<Color>,
    rows: Vec<Vec<Color>>,
}

impl Object {
    /// An object without a sprite is a square of its first colour.
    pub fn pixel(&self, row: usize, column: usize) -> Color {
        if self.rows.is_empty() {
            return *self.colors.first()?;
        }
        *self.rows.get(row)?.get(column)?
    }

    fn read_colors(&mut self, line: &Line, palette: Palette) -> Result<(), Fault> {
        let mut text = skip_space(line.code());
        while !text.is_empty() {
            let Some((color, rest)) = palette.split_color(text) else {
                return Err(self.not_a_color(line, text));
            };
            if self.colors.len() == MAX_COLORS {
                return Err(
                    line.fault(text, format!("`{}` has more than {MAX_COLORS} colours", self.name))
                );
            }
            self.colors.push(color);
            text = skip_space(rest);
        }
        Ok(())
    }

    fn not_a_color(&self, line: &Line, text: &str) -> Fault {
        let has_alpha = |word: &&str| word.starts_with('#') && matches!(word.len(), 5 | 9);
        if let Some(word) = line.code().split_whitespace().find(has_alpha) {
            return dialects::unsupported(line, word);
        }
        let word = first_token(text);
        let message = format!("expected a colour for `{}`, found `{word}`", self.name);
        dialects::unsupported_or(line, word, "", message)
    }

    /// Returns what follows the sprite on this line, if the row completes it.
    fn read_row<'a>(&mut self, line: &'a Line) -> Result<Option<&'a str>, Fault> {
        let mut text = skip_space(line.code());
        let mut row = Vec::new();
        let is_last = self.rows.len() + 1 == SPRITE_SIDE;
        while let Some(pixel) = text.chars().next() {
            if !is_pixel(pixel) {
                let word = first_token(text);
                let message = format!(
                    "the sprite of `{}` has `{word}` in place of digits and dots",
                    self.name
                );
                return Err(dialects::unsupported_or(line, word, "", message));
            }
            if row.len() == SPRITE_SIDE {
                break;
            }
            row.push(match pixel.to_digit(10) {
                None => None,
                Some(index) => *self.colors.get(index as usize).ok_or_else(|| {
                    line.fault(
                        text,
                        format!("`{}` has no colour {index}: colours count from 0", self.name),
                    )
                })?,
            });
            text = skip_space(&text[1..]);
            if is_last && row.len() == SPRITE_SIDE {
                self.rows.push(row);
                return Ok(Some(text));
            }
        }
        self.rows.push(row);
        Ok(None)
    }
}

fn is_pixel(letter: char) -> bool {
    letter == '.' || letter.is_ascii_digit()
}

#[derive(Clone, Copy, Default)]
enum Expect {
    #[default]
    Name,
    Colors,
    Sprite,
}

#[derive(Default)]
pub struct Objects {
    pub list: Vec<Object>,
    expect: Expect,
}

impl Objects {
    pub fn end_object(&mut self) {
        self.expect = Expect::Name;
    }

    pub fn read(&mut self, line: &Line, palette: Palette, names: &mut Names) -> Result<(), Fault> {
        let text = skip_space(line.code());
        match (self.expect, self.list.last_mut()) {
            (Expect::Colors, Some(object)) => {
                self.expect = Expect::Sprite;
                object.read_colors(line, palette)
            }
            (Expect::Sprite, Some(object))
                if text.starts_with(is_pixel) || !object.rows.is_empty() =>
            {
                let Some(rest) = object.read_row(line)? else { return Ok(()) };
                self.expect = Expect::Name;
                self.read_aliases(line, rest, names)
            }
            _ => self.read_name(line, text, names),
        }
    }

    fn read_name(&mut self, line: &Line, text: &str, names: &mut Names) -> Result<(), Fault> {
        let (name, aliases) = split_word(text);
        if name.is_empty() {
            // The reference engine skips such a line with a warning.
            return Ok(());
        }
        if aliases.starts_with(':') && first_token(text).len() > name.len() + 1 {
            return Err(dialects::unsupported(line, first_token(text)));
        }
        names.define(line, name, Meaning::Object(self.list.len()))?;
        let (colors, rows) = (Vec::new(), Vec::new());
        self.list.push(Object {
            name: name.to_owned(),
            line: line.number,
            layer: None,
            rank: 0,
            colors,
            rows,
        });
        self.expect = Expect::Colors;
        self.read_aliases(line, aliases, names)
    }

    fn read_aliases(&mut self, line: &Line, text: &str, names: &mut Names) -> Result<(), Fault> {
        for alias in text.split(|c: char| c.is_whitespace() || c == ')').filter(|a| !a.is_empty()) {
            if alias
                .split_once(':')
                .is_some_and(|(option, _)| dialects::is_listed(dialects::IN_OBJECTS, option))
            {
                return Err(dialects::unsupported(line, alias));
            }
            names.define(line, alias, Meaning::Object(self.list.len() - 1))?;
            self.expect = Expect::Colors;
        }
        Ok(())
    }
}
