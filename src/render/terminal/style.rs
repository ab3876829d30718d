//! Chooses the character and colours for a sprite, so that the board and its legend agree.

use unicode_width::UnicodeWidthChar;

use super::canvas::StyledChar;
use crate::model::scene::{Art, Colour, Sprite};

/// The one symbol that fills its cell.
pub const SOLID: char = '█';
/// Marks an empty cell of the highlighted region.
pub const IN_REGION: char = '+';

/// A game chooses its own symbols, so any that is not one column wide is replaced.
fn symbol(sprite: &Sprite) -> char {
    Some(sprite.symbol).filter(|symbol| symbol.width() == Some(1)).unwrap_or('?')
}

/// A sprite's symbol on a background of the sprite's colour.
pub fn inverted(sprite: &Sprite) -> StyledChar {
    let background = sprite.colour.with_opacity(255);
    StyledChar { symbol: symbol(sprite), foreground: background.lettering(), background }
}

/// A sprite's symbol in a colour that can be read on `background`. A figure keeps its own colour,
/// and is drawn [`inverted`] if that has too little contrast.
pub fn on_background(sprite: &Sprite, background: Colour) -> StyledChar {
    let foreground = match sprite.art {
        Art::Ground(_) if sprite.symbol == SOLID => background,
        Art::Ground(_) => background.lettering().with_opacity(150).over(background),
        Art::Pixels(_) => background.lettering(),
        Art::Figure(_) if sprite.colour.lightness().abs_diff(background.lightness()) > 70 => {
            sprite.colour
        }
        Art::Figure(_) => return inverted(sprite),
    };
    StyledChar { symbol: symbol(sprite), foreground, background }
}
