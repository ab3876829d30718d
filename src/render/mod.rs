//! From a scene to a screen or a picture. Nothing here knows a puzzle.

pub mod terminal;
