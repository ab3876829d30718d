//! From the files named on the command line to their levels.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Runner;
use super::flags::LevelFlags;
use crate::api::Error;
use crate::format::Level;
use crate::format::file::{Entry, entries};
use crate::format::text::{LoadError, Text};
use crate::model::{Move, plural};
use crate::puzzles::FORMATS;
use crate::search::{Budget, Stop};

pub const STDIN: &str = "-";
const NAMED_TWICE: &str = "standard input is named twice";

/// A level of a file, or a file that has none to give.
pub struct Found {
    pub file: Arc<str>,
    /// From 1.
    pub number: usize,
    /// Whether the file has other levels.
    pub is_one_of_many: bool,
    pub entry: Result<Entry, Error>,
}

impl Found {
    pub fn open(&self, budget: &Budget) -> Result<Level, Error> {
        let entry = self.entry.as_ref().map_err(Error::clone)?;
        entry.open(budget).map_err(|error| Error::reading(&*self.file, error))
    }
}

/// The text of a file, or of standard input for `-`.
pub fn load(path: &Path, budget: &Budget) -> Result<Text, Error> {
    let length = |file: &File| file.metadata().map_or(0, |about| about.len() as usize);
    let text = if path == Path::new(STDIN) {
        Text::load(io::stdin().lock(), stdin_file().map_or(0, |file| length(&file)), budget)
    } else {
        let file = File::open(path).map_err(LoadError::Io);
        file.and_then(|file| Text::load(&file, length(&file), budget))
    };
    text.map_err(|error| match error {
        LoadError::Io(error) => Error::invalid(format!("can't read {}: {error}", path.display())),
        LoadError::Stopped(stop) => stop.into(),
    })
}

/// Knowing the length of a redirected file saves growing the buffer.
fn stdin_file() -> Option<File> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().ok().map(File::from);
    #[cfg(not(unix))]
    None
}

/// The levels of `paths` in order, or only the one that `--level` picks from each. A file is loaded
/// when its turn comes.
pub fn levels<'a>(
    paths: &'a [PathBuf],
    flags: &'a LevelFlags,
    runner: &'a Runner,
) -> impl Iterator<Item = Found> + Send + 'a {
    // Standard input can't be read twice, so it is loaded while all the memory is still free.
    let stdin = Path::new(STDIN);
    let mut piped = paths.iter().any(|path| path == stdin).then(|| load(stdin, &runner.budget));
    paths.iter().flat_map(move |path| {
        let text = if path == stdin {
            piped.take().unwrap_or_else(|| Err(Error::invalid(NAMED_TWICE)))
        } else {
            let lacked_memory =
                |text: &Result<_, _>| matches!(text, Err(Error::Stopped(stopped)) if stopped.by == Stop::Memory);
            runner.attempt(|_| load(path, &runner.budget), lacked_memory)
        };
        levels_of(path.to_string_lossy().into(), text, flags, &runner.budget)
    })
}

fn levels_of(
    file: Arc<str>,
    text: Result<Text, Error>,
    flags: &LevelFlags,
    budget: &Budget,
) -> Box<dyn Iterator<Item = Found> + Send> {
    let only = |number, entry| {
        let found =
            Found { file: file.clone(), number, is_one_of_many: flags.level.is_some(), entry };
        Box::new(std::iter::once(found))
    };
    let mut entries = match text {
        Ok(text) => entries(text, &FORMATS, &flags.overrides(), budget).peekable(),
        Err(error) => return only(flags.level.map_or(1, usize::from), Err(error)),
    };
    let Some(wanted) = flags.level.map(usize::from) else {
        return Box::new((1..).map_while(move |number| {
            let entry = Ok(entries.next()?);
            let is_one_of_many = number > 1 || entries.peek().is_some();
            Some(Found { file: file.clone(), number, is_one_of_many, entry })
        }));
    };
    let (last, count) = entries.zip(1..=wanted).last().expect("a file has at least one entry");
    if count == wanted {
        return only(wanted, Ok(last));
    }
    // A fault in the last entry may be what hides the level that was asked for.
    let missing = || Error::invalid(format!("{file} has only {}", plural(count, "level")));
    let error = last.open(budget).map_or_else(|error| Error::reading(&*file, error), |_| missing());
    only(wanted, Err(error))
}

/// The level for a command that takes just one.
pub fn one_level(path: &PathBuf, flags: &LevelFlags, runner: &Runner) -> Result<Level, Error> {
    let mut found = levels(std::slice::from_ref(path), flags, runner);
    let first = found.next().expect("a file has at least one entry");
    let Some(second) = found.next() else { return first.open(&runner.budget) };
    // What looks like a second level may be only the faulty end of the first.
    if found.next().is_none() {
        second.open(&runner.budget)?;
    }
    Err(Error::invalid(format!("{} has several levels: choose one with --level", first.file)))
}

/// A move string, or for `@path` the one in that file.
pub fn moves(argument: &str, level_file: &Path, budget: &Budget) -> Result<Vec<Move>, Error> {
    match argument.strip_prefix('@') {
        Some(STDIN) if level_file == Path::new(STDIN) => return Err(Error::invalid(NAMED_TWICE)),
        Some(path) => Move::parse(&load(Path::new(path), budget)?),
        None => Move::parse(argument),
    }
    .map_err(Error::invalid)
}
