//! Writing a package as a folder or a zip archive: whole or not at all, and over nothing.
//!
//! It is written under a temporary name, which is removed if anything fails, and then renamed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use tempfile::{Builder, TempDir};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::Error;
use crate::cli::run::save;
use crate::judging::PackageFile;
use crate::search::{Budget, Stop};

/// How much is compressed between two looks at the budget.
const CHUNK_BYTES: usize = 1 << 20;

pub struct Destination<'a> {
    path: &'a Path,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Zip(#[from] zip::result::ZipError),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl<'a> Destination<'a> {
    /// Finds out, before any time goes into the package, whether it can be written.
    pub fn probe(path: &'a Path) -> Result<Self, Error> {
        // This drops a slash at the end, behind which a file of that name would hide.
        let destination = Self { path: path.components().as_path() };
        destination.stage().map_err(|error| save::unwritable(path, error))?;
        Ok(destination)
    }

    pub fn is_zip(&self) -> bool {
        self.path.as_os_str().as_encoded_bytes().to_ascii_lowercase().ends_with(b".zip")
    }

    pub fn write(&self, files: &[PackageFile], budget: &Budget) -> Result<(), Error> {
        let write = if self.is_zip() { Self::write_zip } else { Self::write_folder };
        write(self, files, budget).map_err(|failure| match failure {
            Failure::Stopped(stop) => stop.into(),
            other => save::unwritable(self.path, other),
        })
    }

    /// A temporary folder from which a rename reaches the destination. It fails if that is taken.
    fn stage(&self) -> io::Result<TempDir> {
        let is_folder = self.path.is_dir() && !self.is_zip();
        if is_folder && self.path.read_dir()?.next().is_some() {
            return Err(io::Error::other("the folder isn't empty"));
        }
        if !is_folder && self.path.symlink_metadata().is_ok() {
            return Err(io::Error::other("it exists already"));
        }
        let home = if is_folder {
            self.path.into()
        } else {
            path::absolute(self.path)?.with_file_name("")
        };
        if !home.is_dir() {
            return Err(io::Error::other(format!("there is no folder {}", home.display())));
        }
        TempDir::new_in(home)
    }

    fn write_zip(&self, files: &[PackageFile], budget: &Budget) -> Result<(), Failure> {
        let stage = self.stage()?;
        let mut zip = ZipWriter::new(Builder::new().make_in(&stage, |new| File::create_new(new))?);
        // Every file has the format's earliest date, so that the archive repeats.
        let options = SimpleFileOptions::default().system(zip::System::Unix);
        for file in files {
            zip.start_file(&file.path, options)?;
            for chunk in file.contents.chunks(CHUNK_BYTES) {
                budget.poll()?;
                zip.write_all(chunk)?;
            }
        }
        zip.finish()?.persist_noclobber(self.path).map_err(io::Error::from)?;
        Ok(())
    }

    fn write_folder(&self, files: &[PackageFile], budget: &Budget) -> Result<(), Failure> {
        let stays = self.path.is_dir();
        let stage = self.stage()?;
        for file in files {
            budget.poll()?;
            let path = stage.path().join(&file.path);
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(path, &file.contents)?;
        }
        // A folder that exists isn't replaced, since a shell may be in it.
        if stays {
            move_entries(stage.path(), self.path)?;
        } else {
            fs::rename(&stage, self.path)?;
        }
        Ok(())
    }
}

/// Moves all that is in one folder to another, or else none of it.
fn move_entries(from: &Path, to: &Path) -> io::Result<()> {
    let names = from.read_dir()?.map(|entry| Ok(entry?.file_name().into()));
    let names = names.collect::<io::Result<Vec<PathBuf>>>()?;
    for (moved, name) in names.iter().enumerate() {
        if let Err(error) = fs::rename(from.join(name), to.join(name)) {
            names[..moved]
                .iter()
                .try_for_each(|name| fs::rename(to.join(name), from.join(name)))?;
            return Err(error);
        }
    }
    Ok(())
}
