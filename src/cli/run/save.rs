//! Writing a file whole or not at all.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::api::Error;

/// Finds out, before any time goes into a search, whether `path` can be written.
pub fn probe(path: &Path) -> Result<(), Error> {
    temporary_for(path).map(drop).map_err(|error| unwritable(path, error))
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    replace(path, contents.as_ref()).map_err(|error| unwritable(path, error))
}

pub fn unwritable(path: &Path, cause: impl Display) -> Error {
    Error::invalid(format!("can't write {}: {cause}", path.display()))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let Some((mut file, path)) = temporary_for(path)? else { return fs::write(path, contents) };
    file.write_all(contents)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// A temporary file beside `path`, and `path` with its links resolved. Gives `None` for a device or
/// a pipe, which has to be written directly.
fn temporary_for(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let old = fs::metadata(path).ok();
    match &old {
        Some(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Some(old) if !old.is_file() => return Ok(None),
        _ => {}
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.with_file_name("");
    if !folder.is_dir() {
        return Err(io::Error::other(format!("there is no folder {}", folder.display())));
    }
    let file = tempfile::Builder::new().make_in(folder, |new| fs::File::create_new(new))?;
    old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
    Ok(Some((file, path)))
}
