//! The kinds of file that a replay can be written as.

mod canvas;
mod difference;
mod gif;
mod html;
mod image;
mod png;
mod raster;
mod svg;

pub use html::{PLAYER_ASSETS, bare_page, script_safe};
pub use image::{Image, ImageOptions};
pub use png::of_picture as png_of_picture;
pub use svg::escape;

use super::picture::{still, storyboard, thumbnail};
use super::replay::{Highlight, Replay};
use crate::model::Size;
use crate::model::scene::Scene;
use crate::search::{Budget, Stop};

/// A kind of image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageFormat {
    /// A still picture of the board with the route, as vectors.
    Svg,
    /// The same, as pixels.
    Png,
    /// An animation.
    Gif,
    /// A self-contained page that plays, pauses and steps.
    Html,
}

impl ImageFormat {
    /// The format of files with this extension, such as `png`, in any letter case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            "gif" => Some(Self::Gif),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }

    pub(crate) fn write(
        self,
        replay: &Replay,
        options: ImageOptions,
        budget: &Budget,
    ) -> Result<Image, Stop> {
        let still = if options.is_storyboard { storyboard } else { still };
        let bytes = match self {
            Self::Svg => {
                svg::document(&still(replay, options.size, budget)?, replay, budget)?.into_bytes()
            }
            Self::Png => png::of_picture(&still(replay, options.size, budget)?, budget)?,
            Self::Gif => return gif::write(replay, options, budget),
            Self::Html => return html::write(replay, options, budget),
        };
        Ok(Image { bytes, note: None })
    }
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
