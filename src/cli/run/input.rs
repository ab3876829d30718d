//! From the files named on the command line to their levels.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::Runner;
use super::flags::LevelFlags;
use crate::api::{self, Entry, Error};
use crate::format::Level;
use crate::format::text::{self, LoadError, Text};
use crate::model::Move;
use crate::search::{Budget, Stop};

pub const STDIN: &str = "-";
const NAMED_TWICE: &str = "standard input is named twice";

/// The text of a file, or of standard input for `-`.
pub fn load(path: &Path, budget: &Budget) -> Result<Text, Error> {
    let length = |file: &File| file.metadata().map_or(0, |about| about.len() as usize);
    let bytes = if path == Path::new(STDIN) {
        text::load(io::stdin().lock(), stdin_file().map_or(0, |file| length(&file)), budget)
    } else {
        let file = File::open(path).map_err(LoadError::Io);
        file.and_then(|file| text::load(&file, length(&file), budget))
    };
    match bytes {
        Ok(bytes) => Ok(Text::decode(bytes, budget)?),
        Err(LoadError::Stopped(stop)) => Err(stop.into()),
        Err(LoadError::Io(error)) => {
            Err(Error::invalid(format!("can't read {}: {error}", path.display())))
        }
    }
}

/// Knowing the length of a redirected file saves growing the buffer.
fn stdin_file() -> Option<File> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().ok().map(File::from);
    #[cfg(not(unix))]
    None
}

/// The levels of `paths` in order, or only those that `--level` picks from each. A file is loaded
/// when its turn comes.
pub fn levels<'a>(
    paths: &'a [PathBuf],
    flags: &'a LevelFlags,
    runner: &'a Runner,
) -> impl Iterator<Item = Entry> + Send + 'a {
    // Standard input can't be read twice, so it is loaded while all the memory is still free.
    let stdin = Path::new(STDIN);
    let mut piped = paths.iter().any(|path| path == stdin).then(|| load(stdin, &runner.budget));
    paths.iter().flat_map(move |path| {
        let text = if path == stdin {
            piped.take().unwrap_or_else(|| Err(Error::invalid(NAMED_TWICE)))
        } else {
            let lacked_memory = |text: &Result<_, Error>| {
                text.as_ref().is_err_and(|error| error.stopped_by() == Some(Stop::Memory))
            };
            runner.attempt(|_| load(path, &runner.budget), lacked_memory)
        };
        let options = flags
            .options(&path.to_string_lossy(), runner.engine)
            .mode(runner.mode)
            .fewest(runner.fewest);
        runner.read(|budget| api::entries_of(text, &options, budget))
    })
}

/// The level for a command that takes just one.
pub fn one_level(path: &PathBuf, flags: &LevelFlags, runner: &Runner) -> Result<Level, Error> {
    flags.one_level()?;
    let mut found = levels(std::slice::from_ref(path), flags, runner);
    let first = found.next().expect("a file has at least one entry");
    let Some(second) = found.next() else { return runner.read(|budget| first.read(budget)) };
    // What looks like a second level may be only the faulty end of the first.
    if found.next().is_none() {
        runner.read(|budget| second.read(budget))?;
    }
    Err(Error::invalid(format!("{} has several levels: choose one with --level", path.display())))
}

/// A move string, or for `@path` the one in that file.
pub fn moves(
    argument: &str,
    level: &Level,
    level_file: &Path,
    budget: &Budget,
) -> Result<Vec<Move>, Error> {
    match argument.strip_prefix('@') {
        Some(STDIN) if level_file == Path::new(STDIN) => Err(Error::invalid(NAMED_TWICE)),
        Some(path) => level.parse_moves(&load(Path::new(path), budget)?),
        None => level.parse_moves(argument),
    }
}
