//! Keeps an animation's file small. Its size is known only once it is encoded, so one that turns
//! out too large is encoded again with fewer frames.

use super::image::Image;
use crate::render::replay::{FrameSelection, Replay};
use crate::search::{Budget, Stop};

pub const MAX_BYTES: usize = 5 << 20;

/// Calls `write` with at most `limit` frames, and then with fewer until the file fits `max_bytes`
/// or only the first and the last are left.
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
