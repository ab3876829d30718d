//! The kinds of file that a replay can be written as.

mod gif;
mod html;
mod palette;
mod raster;
mod svg;

use std::path::Path;

use super::Replay;
use super::picture::still;
use super::replay::Cut;
use crate::search::{Budget, Stop};

/// An animation that would be larger is made again with fewer frames.
const MAX_BYTES: usize = 5 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Svg,
    Png,
    Gif,
    Html,
}

#[derive(Clone, Copy)]
pub struct Options {
    /// The most pixels along a side of the board, in place of the format's own choice.
    pub size: Option<u32>,
    /// How many times faster than usual an animation runs.
    pub speed: f32,
}

pub struct File {
    pub bytes: Vec<u8>,
    /// Says which frames were skipped, if any were.
    pub note: Option<String>,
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

    /// Only an interrupt stops this.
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

/// Animates the fullest cut of at most `limit` frames that gives a file of a sensible size.
fn animate(
    replay: &Replay,
    mut limit: usize,
    write: impl Fn(Cut) -> Result<Vec<u8>, Stop>,
) -> Result<File, Stop> {
    loop {
        let cut = replay.cut(limit);
        let bytes = write(cut)?;
        if bytes.len() <= MAX_BYTES || cut.frames <= 2 {
            return Ok(File { bytes, note: cut.note() });
        }
        limit = (cut.frames as f64 * 0.8 * MAX_BYTES as f64 / bytes.len() as f64) as usize;
    }
}
