//! `outwit completions`.

use clap_complete::Shell;

use super::run::{Exit, output};
use crate::Error;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(outwit completions bash)")]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "outwit", &mut script);
    output::print(&String::from_utf8_lossy(&script));
    Ok(Exit::Yes)
}
