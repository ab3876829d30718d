//! `outwit checker`.

use super::run::{Exit, Failure};

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {}

pub fn run(_: &Args) -> Result<Exit, Failure> {
    Err(Failure::usage("checker is not available in this version"))
}
