//! The kinds of file that a replay can be written as.

mod difference;
mod gif;
mod html;
mod image;
mod png;
mod raster;
mod svg;

pub use html::{PLAYER_ASSETS, bare_page, script_safe};
pub use image::{DrawOptions, Image, ImageFormat};
pub use png::of_picture as png_of_picture;
pub use svg::escape;

use super::picture::{still, storyboard, thumbnail};
use super::replay::{Highlight, Replay};
use crate::model::Size;
use crate::model::scene::Scene;
use crate::search::{Budget, Stop};

pub fn draw(replay: &Replay, options: DrawOptions, budget: &Budget) -> Result<Image, Stop> {
    let still = if options.is_storyboard { storyboard } else { still };
    let bytes = match options.format {
        ImageFormat::Svg => {
            svg::document(&still(replay, options.size, budget)?, replay, budget)?.into_bytes()
        }
        ImageFormat::Png => png::of_picture(&still(replay, options.size, budget)?, budget)?,
        ImageFormat::Gif => return gif::write(replay, options, budget),
        ImageFormat::Html => return html::write(replay, options, budget),
    };
    Ok(Image { bytes, note: None })
}

/// The board alone, `side` pixels long, as rows of red, green and blue.
pub fn rgb(scene: &Scene, side: u32, budget: &Budget) -> Result<(Size, Vec<u8>), Stop> {
    let picture = thumbnail(scene, Some(side), &Highlight::default(), budget)?;
    let canvas = raster::rasterise(&picture, budget)?;
    let _memory = budget.reserve(3 * canvas.pixels.len())?;
    let mut bytes = Vec::with_capacity(3 * canvas.pixels.len());
    canvas.pixels.iter().for_each(|pixel| bytes.extend_from_slice(&pixel.to_ne_bytes()[..3]));
    Ok((Size::new(canvas.height as u32, canvas.width as u32), bytes))
}
