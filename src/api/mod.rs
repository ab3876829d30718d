//! The one way in for every front end.

mod error;
mod level;

pub use error::Error;
