//! The kinds of file that a replay can be written as.

mod file;
mod gif;
mod html;
mod palette;
mod raster;
mod size_limit;
mod svg;

use std::path::Path;

pub use file::{File, Options};

use super::picture::still;
use super::replay::Replay;
use crate::search::{Budget, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Svg,
    Png,
    Gif,
    Html,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            "gif" => Some(Self::Gif),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }

    /// Returns the file's contents. Fails only if it is interrupted.
    pub fn write(self, replay: &Replay, options: Options, budget: &Budget) -> Result<File, Stop> {
        let bytes = match self {
            Self::Svg => svg::document(&still(replay, options.size, budget)?, replay).into_bytes(),
            Self::Png => raster::png(&still(replay, options.size, budget)?),
            Self::Gif => return gif::write(replay, options, budget),
            Self::Html => return html::write(replay, options, budget),
        };
        Ok(File { bytes, note: None })
    }
}
