//! What the commands share: flags, input, limits, batches, progress and output.

pub mod batch;
pub mod flags;
pub mod input;
pub mod output;
pub mod save;
pub mod screen;

mod exit;
mod machine;
mod progress;
mod session;

pub use exit::{Exit, Failure};
pub use session::Session;
