//! What every format is given, and what it returns.

#[derive(Clone, Copy)]
pub struct Options {
    /// The most pixels along a side of the board, in place of the format's default.
    pub size: Option<u32>,
    /// How many times faster than usual an animation runs.
    pub speed: f32,
}

pub struct File {
    pub bytes: Vec<u8>,
    /// Says which frames were skipped, if any were.
    pub note: Option<String>,
}
