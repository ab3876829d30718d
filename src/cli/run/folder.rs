//! Folders of contest tests: finding their inputs, and adding numbered ones.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use walkdir::{DirEntry, WalkDir};

use super::{input, save};
use crate::Error;
use crate::judging::Contest;
use crate::search::{Budget, Reservation};

/// How many bytes of a test are read. Every valid input is shorter, so a longer one has a fault
/// within them.
pub const MAX_TEST_BYTES: u64 = 64 << 20;

/// The `.in` files at any depth under `root`, by name. It leaves out hidden folders, and those like
/// `invalid_input`, in which a problem package keeps tests of its validators.
pub fn inputs_under(root: &Path, budget: &Budget) -> Result<Vec<PathBuf>, Error> {
    let is_left_out = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        name.starts_with('.') || (name.starts_with("invalid_") && entry.file_type().is_dir())
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut inputs = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_left_out(entry)) {
        budget.poll()?;
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(root).display();
            let cause = error
                .io_error()
                .map_or("it links to a folder above it".into(), io::Error::to_string);
            Error::invalid(format!("can't read {path}: {cause}"))
        })?;
        if entry.file_type().is_file() && entry.path().extension() == Some("in".as_ref()) {
            inputs.push(entry.into_path());
        }
    }
    Ok(inputs)
}

pub fn no_inputs(root: &Path) -> Error {
    Error::invalid(format!("there is no .in file under {}", root.display()))
}

/// What a report calls a file that is under `root`, or is `root`.
pub fn name_in(root: &Path, file: &Path) -> String {
    let inner = file.strip_prefix(root).ok().filter(|inner| *inner != Path::new(""));
    inner.unwrap_or(file).display().to_string()
}

/// The bytes of an input or an answer, and the memory to hold them.
pub fn read(path: &Path, budget: &Budget) -> Result<(Vec<u8>, Reservation), Error> {
    let length = fs::metadata(path).map_or(0, |file| file.len().min(MAX_TEST_BYTES));
    // A vector has up to twice the room that it needs.
    let memory = budget.reserve(2 * length as usize)?;
    Ok((input::open(path).bytes(MAX_TEST_BYTES)?, memory))
}

/// A folder that gains numbered tests.
pub struct TestFolder {
    pub path: PathBuf,
    /// New tests are numbered from one past this.
    pub last: usize,
    digits: usize,
    /// The fingerprints of the inputs that were there before.
    known: HashSet<u64>,
}

impl TestFolder {
    /// Makes the folder if need be, to take `count` more tests.
    pub fn open(
        path: &Path,
        contest: &Contest,
        count: usize,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let files = list_files(path).map_err(|error| save::unwritable(path, error))?;
        let last = files.iter().filter_map(|file| test_number(file)).max().unwrap_or(0) as usize;
        let digits = last.saturating_add(count).to_string().len().max(2);
        let mut known = HashSet::new();
        let is_input = |file: &&PathBuf| file.extension() == Some("in".as_ref()) && file.is_file();
        for file in files.iter().filter(is_input) {
            match input::load(file, budget) {
                Ok(input) => known.extend(contest.fingerprint(&input, budget)?),
                Err(error) if error.stopped_by().is_some() => return Err(error),
                // Nothing can be told of a file that can't be read.
                Err(_) => {}
            }
        }
        Ok(Self { path: path.into(), last, digits, known })
    }

    /// How many tests it had that a new level could repeat.
    pub fn known(&self) -> usize {
        self.known.len()
    }

    /// Whether it had this input, or a reflection or rotation of it.
    pub fn has(&self, contest: &Contest, input: &str, budget: &Budget) -> Result<bool, Error> {
        if self.known.is_empty() {
            return Ok(false);
        }
        Ok(contest.fingerprint(input, budget)?.is_some_and(|print| self.known.contains(&print)))
    }

    /// Writes the `nth` new test, and gives the path of its input. The answer comes first, so that
    /// no input is ever without one.
    pub fn add(&self, nth: usize, input: &str, answer: &str) -> Result<PathBuf, Error> {
        let name = format!("{:01$}", self.last + nth, self.digits);
        let paths = ["ans", "in"].map(|extension| self.path.join(format!("{name}.{extension}")));
        // The numbering misses a few names, such as `01.IN` where letter case doesn't count.
        if let Some(taken) = paths.iter().find(|path| path.exists()) {
            return Err(save::unwritable(taken, "the folder has that file already"));
        }
        paths.iter().zip([answer, input]).try_for_each(|(path, text)| save::write(path, text))?;
        let [_, input] = paths;
        Ok(input)
    }
}

/// Fails if the folder can't be made or written to.
fn list_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::create_dir_all(folder)?;
    NamedTempFile::new_in(folder)?;
    Ok(fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect())
}

fn test_number(file: &Path) -> Option<u32> {
    file.extension().filter(|&extension| extension == "in" || extension == "ans")?;
    file.file_stem()?.to_str()?.parse().ok()
}
