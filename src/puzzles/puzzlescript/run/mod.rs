//! Playing a linked [`Program`](program::Program). Nothing here knows a name or a line of the game.

pub mod board;
pub mod engine;
pub mod key;
mod matches;
mod meter;
mod movement;
pub mod program;
mod rewrite;
mod rigid;
pub mod turn;
pub mod watch;
