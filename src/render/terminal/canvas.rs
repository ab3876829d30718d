//! A rectangle of coloured characters.

use anstyle::{Ansi256Color, Color, Style};

use crate::model::scene::Colour;
use crate::model::{Cell, Size};

/// What a terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colours {
    /// No colours.
    None,
    /// The usual 256.
    Indexed,
    /// 24-bit colour.
    True,
}

#[derive(Clone, Copy, PartialEq)]
pub struct StyledChar {
    pub symbol: char,
    pub foreground: Colour,
    /// If this is clear, the terminal's own background shows.
    pub background: Colour,
}

pub struct Canvas {
    size: Size,
    chars: Vec<StyledChar>,
}

impl Canvas {
    pub fn new(size: Size, background: Colour) -> Self {
        Self {
            size,
            chars: vec![
                StyledChar { symbol: ' ', foreground: Colour::INK, background };
                size.area()
            ],
        }
    }

    pub fn set(&mut self, at: Cell, styled: StyledChar) {
        self.chars[self.size.index(at)] = styled;
    }

    /// Changes a character and keeps its colours.
    pub fn write(&mut self, at: Cell, symbol: char) {
        self.chars[self.size.index(at)].symbol = symbol;
    }

    pub fn text(&self, colours: Colours) -> String {
        let line = |chars: &[StyledChar]| {
            let runs = chars.chunk_by(|one, other| {
                (one.foreground, one.background) == (other.foreground, other.background)
            });
            let line: String = runs
                .map(|run| {
                    colours
                        .paint(run[0], &run.iter().map(|styled| styled.symbol).collect::<String>())
                })
                .collect();
            line.trim_end().to_owned() + "\n"
        };
        self.chars.chunks(self.size.cols as usize).map(line).collect()
    }
}

impl Colours {
    /// Wraps text in the escape codes for the colours of `like`.
    pub(super) fn paint(self, like: StyledChar, text: &str) -> String {
        let style = Style::new()
            .fg_color(self.nearest(like.foreground))
            .bg_color(self.nearest(like.background));
        format!("{style}{text}{style:#}")
    }

    fn nearest(self, colour: Colour) -> Option<Color> {
        let Colour([red, green, blue, opacity]) = colour;
        match self {
            Self::None => None,
            _ if opacity == 0 => None,
            Self::Indexed => Some(Ansi256Color(indexed([red, green, blue])).into()),
            Self::True => Some(anstyle::RgbColor(red, green, blue).into()),
        }
    }
}

/// The index of the nearest colour in the 256-colour palette's 6×6×6 cube or ramp of greys.
fn indexed(rgb: [u8; 3]) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let error = |other: [u8; 3]| -> u32 {
        rgb.iter().zip(other).map(|(part, other)| u32::from(part.abs_diff(other)).pow(2)).sum()
    };
    let cube = rgb.map(|part| (0..6).min_by_key(|&nth| LEVELS[nth].abs_diff(part)).unwrap_or(0));
    let in_cube = (16 + 36 * cube[0] + 6 * cube[1] + cube[2]) as u8;
    let greys = (0..24).map(|nth| (error([8 + 10 * nth; 3]), 232 + nth));
    greys.fold((error(cube.map(|nth| LEVELS[nth])), in_cube), Ord::min).1
}
