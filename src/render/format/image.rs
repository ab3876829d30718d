//! What every format is given, and what it returns.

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
