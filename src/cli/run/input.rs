//! From the files named on the command line to their levels.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::flags::LevelFlags;
use super::{Runner, signals};
use crate::api::{self, Entry, Error};
use crate::format::Level;
use crate::format::text::{self, Line, LineStream, LoadError, Text};
use crate::search::{Budget, Stop};

pub const STDIN: &str = "-";
const NAMED_TWICE: &str = "standard input is named twice";

/// The text of a file, or of standard input for `-`.
pub fn load(path: &Path, budget: &Budget) -> Result<Text, Error> {
    let length = |file: &File| file.metadata().map_or(0, |about| about.len() as usize);
    let bytes = reading(path, || {
        if path == STDIN {
            text::load(io::stdin().lock(), stdin_file().map_or(0, |file| length(&file)), budget)
        } else {
            let file = File::open(path)?;
            text::load(&file, length(&file), budget)
        }
    })?;
    Ok(Text::decode(bytes, budget)?)
}

/// Runs a read of `path`, such that a signal can end it even if it blocks.
pub fn reading<T>(path: &Path, read: impl FnOnce() -> Result<T, LoadError>) -> Result<T, Error> {
    let result = if may_block(path) { signals::waiting(read)? } else { read() };
    result.map_err(|error| unreadable(path, error))
}

/// Whether it is a pipe, a terminal or the like.
fn may_block(path: &Path) -> bool {
    if path == STDIN {
        !stdin_file().is_some_and(|file| file.metadata().is_ok_and(|about| about.is_file()))
    } else {
        fs::metadata(path).is_ok_and(|about| !about.is_file())
    }
}

fn unreadable(path: &Path, error: LoadError) -> Error {
    match error {
        LoadError::Stopped(stop) => stop.into(),
        LoadError::Io(error) => Error::invalid(format!("can't read {}: {error}", path.display())),
    }
}

/// The lines of a file that aren't blank, with their numbers, as they arrive. An error ends them.
pub fn lines(
    path: &Path,
    budget: &Budget,
) -> impl Iterator<Item = Result<(usize, impl Deref<Target = str> + Send + use<>), Error>> + Send + use<>
{
    let (path, budget) = (path.to_owned(), budget.clone());
    let (mut stream, mut has_failed) = (None, false);
    let mut next = move || {
        let mut read = || {
            let stream = match &mut stream {
                Some(stream) => stream,
                None if path == Path::new(STDIN) => stream.insert(LineStream::new(io::stdin())),
                None => stream.insert(LineStream::new(File::open(&path)?)),
            };
            stream.next(&budget)
        };
        read().map_err(|error| unreadable(&path, error)).transpose()
    };
    let numbered = (1..).map_while(move |number| {
        let line = (!has_failed).then(&mut next)??;
        has_failed = line.is_err();
        Some(line.map(|line| (number, line)))
    });
    numbered.filter(|it| !it.as_ref().is_ok_and(|(_, line)| Line::new(line, 0).text.is_empty()))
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
    // A pipe can't be read twice, so it is loaded while all the memory is still free. Nor is there
    // any work yet for a signal to lose, should one end the wait.
    let mut piped = HashMap::new();
    for path in paths.iter().filter(|&path| path == STDIN || may_block(path)) {
        piped.entry(path).or_insert_with(|| load(path, &runner.budget));
    }
    paths.iter().flat_map(move |path| {
        let text = if let Some(text) = piped.remove(path) {
            text
        } else if path == STDIN {
            Err(Error::invalid(NAMED_TWICE))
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
        runner.read(|budget| api::entries_of(|_| text, &options, budget))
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

/// Gives `read` the text of some moves: the argument, or for `@path` that file.
pub fn with_moves<T>(
    argument: &str,
    level_file: &Path,
    budget: &Budget,
    read: impl FnOnce(&str) -> Result<T, Error>,
) -> Result<T, Error> {
    match moves_file(argument) {
        Some(path) if path == STDIN && level_file == STDIN => Err(Error::invalid(NAMED_TWICE)),
        Some(path) => read(&load(path, budget)?),
        None => read(argument),
    }
}

pub fn moves_file(argument: &str) -> Option<&Path> {
    argument.strip_prefix('@').map(Path::new)
}
