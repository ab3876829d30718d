//! What the commands share: flags, input, limits, batches, progress and output.

pub mod answer;
pub mod batch;
pub mod flags;
pub mod input;
pub mod machine;
pub mod output;
pub mod save;
pub mod screen;

mod diagnostic;
mod exit;
mod progress;
mod runner;

pub use exit::Exit;
pub use runner::Runner;
