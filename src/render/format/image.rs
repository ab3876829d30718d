//! What every format is given, and what it returns.

use crate::render::replay::{FrameSelection, Replay};
use crate::search::{Budget, Stop};

pub const MAX_BYTES: usize = 5 << 20;

#[derive(Clone, Copy, Debug)]
pub struct ImageOptions {
    /// The most pixels along a side of the board, in place of the format's default.
    pub size: Option<u32>,
    /// How many times faster than usual an animation runs.
    pub speed: f32,
    /// Whether a still picture has a panel for each move that matters.
    pub is_storyboard: bool,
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
