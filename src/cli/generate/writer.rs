//! Where generated levels go, and in what form.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::api::{Error, GenerateOptions};
use crate::cli::run::{Runner, output, save};
use crate::format::file::Overrides;
use crate::format::{Level, Reader};
use crate::generate::GeneratedLevel;
use crate::model::{plural, printable};
use crate::puzzles::FORMATS;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A level file
    #[default]
    Levels,
    /// The contest's input; with -o, its answer too
    Contest,
    /// A line of JSON for each level, with its solution
    Json,
}

enum Sink {
    Stream,
    /// Written whole at the end, to a file or else to standard output.
    Buffer {
        text: String,
        file: Option<PathBuf>,
    },
    /// New tests are numbered from one past `last`.
    Folder {
        path: PathBuf,
        last: usize,
    },
}

pub struct LevelWriter<'a> {
    options: &'a GenerateOptions,
    format: Format,
    runner: &'a Runner,
    sink: Sink,
    levels: usize,
    has_warned: bool,
}

impl<'a> LevelWriter<'a> {
    /// Fails now, and not after the search, if `path` can't be written.
    pub fn open(
        options: &'a GenerateOptions,
        format: Format,
        path: Option<&Path>,
        runner: &'a Runner,
    ) -> Result<Self, Error> {
        if format == Format::Contest && options.puzzle.contest.is_none() {
            let name = options.puzzle.name();
            return Err(Error::invalid(format!(
                "{name} isn't a contest puzzle, so it has no contest format"
            )));
        }
        let mut writer =
            Self { options, format, runner, sink: Sink::Stream, levels: 0, has_warned: false };
        match path.filter(|&path| path != Path::new("-")) {
            Some(path) if format == Format::Contest => {
                let last = open_folder(path).map_err(|error| save::unwritable(path, error))?;
                writer.sink = Sink::Folder { path: path.into(), last };
            }
            Some(path) => {
                save::probe(path)?;
                writer.sink = Sink::Buffer { text: String::new(), file: Some(path.into()) };
            }
            None if writer.joins_cases() => {
                writer.sink = Sink::Buffer { text: String::new(), file: None }
            }
            None if format == Format::Contest && options.count > 1 => output::note(
                "only `outwit judge` reads inputs joined by ===; -o DIR gives each its own file\n",
            ),
            None => {}
        }
        Ok(writer)
    }

    /// Whether the levels are the cases of one contest input, under their count.
    fn joins_cases(&self) -> bool {
        let Reader::Sectioned(reader) = &self.options.puzzle.format.reader else {
            return false;
        };
        self.format == Format::Contest && reader.skip_case.is_some()
    }

    pub fn write(&mut self, generated: &GeneratedLevel) {
        self.levels += 1;
        self.warn_if_over_contest_limits(generated);
        let write = match &self.sink {
            Sink::Folder { path, last } => self.add_test(path, last + self.levels, generated),
            _ => Ok(self.text(generated)).map(|text| match &mut self.sink {
                Sink::Buffer { text: buffer, .. } => buffer.push_str(&text),
                _ => output::print(&text),
            }),
        };
        // As with standard output, there is no point in making levels that can't be kept.
        if let Err(error) = write {
            output::error(&error);
            std::process::exit(2);
        }
    }

    fn warn_if_over_contest_limits(&mut self, generated: &GeneratedLevel) {
        if let Some(contest) = self.options.puzzle.contest
            && self.format == Format::Contest
            && !self.has_warned
            && let Err(fault) = contest
                .validate_input(generated.level.puzzle.body().as_bytes(), &generated.level.settings)
        {
            let (number, cause) = (self.levels, fault.cause());
            output::note(&format!("level {number} is past the contest's limits: {cause}\n"));
            self.has_warned = true;
        }
    }

    fn text(&self, generated: &GeneratedLevel) -> String {
        let (level, separator) = (&generated.level, if self.levels > 1 { "===\n" } else { "" });
        match self.format {
            Format::Contest if self.joins_cases() => {
                level.puzzle.body().split_inclusive('\n').skip(1).collect()
            }
            Format::Contest => format!("{separator}{}", level.puzzle.body()),
            Format::Levels => {
                let titled = Level { title: Some(self.title(generated)), ..level.clone() };
                format!("{separator}{titled}")
            }
            Format::Json => output::json_line(generated),
        }
    }

    fn title(&self, generated: &GeneratedLevel) -> String {
        let answer = match (generated.length(), &generated.solution) {
            (Some(length), _) => plural(length, "move"),
            (None, Some(_)) => "solvable".into(),
            (None, None) => "unsolvable".into(),
        };
        format!("Level {}, {answer}", self.levels)
    }

    fn add_test(
        &self,
        folder: &Path,
        number: usize,
        generated: &GeneratedLevel,
    ) -> Result<(), Error> {
        let input = generated.level.puzzle.body();
        let contest = self.options.puzzle.contest.expect("checked on opening");
        // The level has been solved once, so this is short, and Ctrl-C mustn't lose it.
        let budget = self.runner.budget.uninterruptible();
        let (text, overrides) = (generated.level.to_string(), Overrides::default());
        let answer = contest.output(&text, &FORMATS, overrides, self.runner.engine, &budget);
        let answer = answer.map_err(|error| Error::reading("a generated level", error))?;
        let digits =
            (number - self.levels).saturating_add(self.options.count).to_string().len().max(2);
        // The answer comes first, so that no input is ever without one.
        for (extension, text) in [("ans", answer), ("in", input)] {
            let path = folder.join(format!("{number:0digits$}.{extension}"));
            save::write(&path, text)?;
        }
        Ok(())
    }

    /// With no levels, an existing file is left as it was.
    pub fn close(self) -> Result<(), Error> {
        let wrote = |what: String, path: &Path| {
            output::note(&printable(&format!("wrote {what} to {}", path.display())));
            output::note("\n");
        };
        match self.sink {
            _ if self.levels == 0 => {}
            Sink::Stream => {}
            Sink::Buffer { text, file: None } => output::print(&format!("{}\n{text}", self.levels)),
            Sink::Buffer { text, file: Some(path) } => {
                save::write(&path, text)?;
                wrote(plural(self.levels, "level"), &path);
            }
            Sink::Folder { path, last } if self.levels == 1 => {
                wrote(format!("test {}", last + 1), &path);
            }
            Sink::Folder { path, last } => {
                wrote(format!("tests {} to {}", last + 1, last + self.levels), &path);
            }
        }
        Ok(())
    }
}

/// Makes the folder if need be, and gives the highest number of a test in it.
fn open_folder(path: &Path) -> io::Result<usize> {
    fs::create_dir_all(path)?;
    NamedTempFile::new_in(path)?;
    let number = |file: PathBuf| {
        file.extension().filter(|&extension| extension == "in" || extension == "ans")?;
        file.file_stem()?.to_str()?.parse::<u32>().ok()
    };
    let files = fs::read_dir(path)?.flatten().map(|entry| entry.path());
    Ok(files.filter_map(number).max().unwrap_or(0) as usize)
}
