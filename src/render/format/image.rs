//! What every format is given, and what it returns.

use crate::render::replay::{FrameSelection, Replay};
use crate::search::{Budget, Stop};

pub const MAX_BYTES: usize = 5 << 20;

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
}

/// How to [draw](Replay::draw) an image.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct DrawOptions {
    pub(super) format: ImageFormat,
    /// In place of the format's default.
    pub(super) size: Option<u32>,
    pub(super) speed: f32,
    pub(super) is_storyboard: bool,
}

impl DrawOptions {
    /// A size that suits the board, and the usual speed.
    pub fn new(format: ImageFormat) -> Self {
        Self { format, size: None, speed: 1.0, is_storyboard: false }
    }

    /// The most pixels along a side of the board. It is clamped to the range from 100 to 4000.
    pub fn size(mut self, pixels: u32) -> Self {
        self.size = Some(pixels.clamp(100, 4000));
        self
    }

    /// Draws a numbered panel for each move that does more than walk, in place of one route. Only
    /// SVG and PNG have storyboards.
    pub fn storyboard(mut self, is_wanted: bool) -> Self {
        self.is_storyboard = is_wanted;
        self
    }

    /// How many times faster an animation runs. It is clamped to the range from 0.1 to 100.
    pub fn speed(mut self, factor: f32) -> Self {
        self.speed = if factor.is_nan() { 1.0 } else { factor.clamp(0.1, 100.0) };
        self
    }
}

/// An image that has been drawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Image {
    /// The contents of the file.
    pub bytes: Vec<u8>,
    /// Says which frames were skipped, if any were.
    pub note: Option<String>,
}

/// An animation's size is known only once it is encoded, so this calls `write` with at most `limit`
/// frames, and then with fewer until the file fits `max_bytes` or only the first and the last are left.
pub fn write_within_size_limit(
    replay: &Replay,
    (mut limit, max_bytes): (usize, usize),
    budget: &Budget,
    write: impl Fn(FrameSelection) -> Result<Vec<u8>, Stop>,
) -> Result<Image, Stop> {
    loop {
        let selection = replay.select_frames(limit, budget)?;
        let bytes = write(selection)?;
        if bytes.len() <= max_bytes || selection.count <= 2 {
            return Ok(Image { bytes, note: selection.note() });
        }
        limit = (selection.count as f64 * 0.8 * max_bytes as f64 / bytes.len() as f64) as usize;
    }
}
