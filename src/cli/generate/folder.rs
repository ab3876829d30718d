//! A folder of numbered contest tests, which gains only tests that it doesn't have.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Error;
use crate::cli::run::{input, save};
use crate::judging::Contest;
use crate::search::Budget;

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

    /// Writes the `nth` new test. The answer comes first, so that no input is ever without one.
    pub fn add(&self, nth: usize, input: &str, answer: &str) -> Result<(), Error> {
        let name = format!("{:01$}", self.last + nth, self.digits);
        let paths = ["ans", "in"].map(|extension| self.path.join(format!("{name}.{extension}")));
        // The numbering misses a few names, such as `01.IN` where letter case doesn't count.
        if let Some(taken) = paths.iter().find(|path| path.exists()) {
            return Err(save::unwritable(taken, "the folder has that file already"));
        }
        paths.iter().zip([answer, input]).try_for_each(|(path, text)| save::write(path, text))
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
