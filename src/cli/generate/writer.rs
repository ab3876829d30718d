//! Where generated levels go, and in what form.

use std::path::{Path, PathBuf};

use super::folder::TestFolder;
use crate::api::{Error, GenerateOptions};
use crate::cli::run::{output, save};
use crate::contest::Contest;
use crate::format::text::Lines;
use crate::format::{Level, Settings};
use crate::generate::GeneratedLevel;
use crate::model::{Move, Solution, plural, printable};
use crate::search::{Budget, Reservation};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A level file
    #[default]
    Levels,
    /// The contest's input; with -o, its answer too
    Contest,
    /// A line of JSON for each level, with its solution and a prompt
    Json,
}

enum Sink {
    Stream,
    /// Written whole at the end, to a file or else to standard output.
    Buffer {
        texts: Vec<HeldText>,
        file: Option<PathBuf>,
    },
    Folder(TestFolder),
}

/// The text of one level, and the memory to keep it.
struct HeldText {
    text: String,
    _memory: Reservation,
}

impl HeldText {
    fn new(mut text: String, budget: &Budget) -> Result<Self, Error> {
        text.shrink_to_fit();
        // Its place in a growing list counts too.
        let _memory = budget.reserve(text.len() + 3 * size_of::<Self>())?;
        Ok(Self { text, _memory })
    }
}

impl AsRef<[u8]> for HeldText {
    fn as_ref(&self) -> &[u8] {
        self.text.as_bytes()
    }
}

pub struct LevelWriter<'a> {
    options: &'a GenerateOptions,
    format: Format,
    /// Only memory limits it: a level that has been found is not lost to the clock or to Ctrl-C.
    budget: Budget,
    sink: Sink,
    levels: usize,
    /// How many levels the folder already had.
    skipped: usize,
    has_warned: bool,
}

impl<'a> LevelWriter<'a> {
    /// Fails now, and not after the search, if `path` can't be written.
    pub fn open(
        options: &'a GenerateOptions,
        settings: Settings,
        format: Format,
        path: Option<&Path>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        if format == Format::Contest && options.puzzle.contest.is_none() {
            let name = options.puzzle.name();
            return Err(Error::invalid(format!(
                "{name} isn't a contest puzzle, so it has no contest format"
            )));
        }
        let mut writer = Self {
            options,
            format,
            budget: budget.uninterruptible(),
            sink: Sink::Stream,
            levels: 0,
            skipped: 0,
            has_warned: false,
        };
        match path {
            Some(path) if format == Format::Contest => {
                let folder =
                    TestFolder::open(path, options.puzzle, settings, options.count, budget)?;
                writer.sink = Sink::Folder(folder);
            }
            Some(path) => {
                save::probe(path)?;
                writer.sink = Sink::Buffer { texts: Vec::new(), file: Some(path.into()) };
            }
            None if writer.joins_cases() => {
                writer.sink = Sink::Buffer { texts: Vec::new(), file: None }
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
        let reader = self.options.puzzle.format.sectioned();
        self.format == Format::Contest && reader.is_some_and(|it| it.skip_case.is_some())
    }

    /// How many levels have been written.
    pub fn levels(&self) -> usize {
        self.levels
    }

    /// The most levels that it may skip.
    pub fn known(&self) -> usize {
        if let Sink::Folder(folder) = &self.sink { folder.known() } else { 0 }
    }

    pub fn write(&mut self, generated: &GeneratedLevel) -> Result<(), Error> {
        // The text is copied on its way into any format. JSON has it twice, in a growing buffer.
        let quarters = if self.format == Format::Json { 26 } else { 9 };
        let scratch = self.budget.reserve(generated.written_bytes() / 4 * quarters)?;
        let input = (self.format == Format::Contest).then(|| generated.level.puzzle.body());
        if let Some(input) = &input {
            if let Sink::Folder(folder) = &self.sink
                && folder.has(input, &self.budget)?
            {
                self.skipped += 1;
                return Ok(());
            }
            self.warn_if_over_contest_limits(input, &generated.level.settings);
        }
        let text = self.text(generated, input);
        drop(scratch);
        let text = HeldText::new(text, &self.budget)?;
        let contest = self.options.puzzle.contest;
        match &mut self.sink {
            Sink::Stream => output::print_file(&text.text),
            Sink::Buffer { texts, .. } => texts.push(text),
            Sink::Folder(folder) => {
                let answer = answer(contest.expect("checked on opening"), generated, &text.text);
                folder.add(self.levels + 1, &text.text, &answer)?;
            }
        }
        self.levels += 1;
        Ok(())
    }

    fn warn_if_over_contest_limits(&mut self, input: &str, settings: &Settings) {
        if let Some(contest) = self.options.puzzle.contest
            && !self.has_warned
            && let Err(fault) = contest.validate_input(input.as_bytes(), settings)
        {
            let (number, cause) = (self.levels + 1, fault.cause());
            output::note(&format!("level {number} is past the contest's limits: {cause}\n"));
            self.has_warned = true;
        }
    }

    /// The next level's text. `input` is its contest input, if that is the format.
    fn text(&self, generated: &GeneratedLevel, input: Option<String>) -> String {
        let separator = if self.levels > 0 { "===\n" } else { "" };
        match input {
            Some(input) if matches!(self.sink, Sink::Folder(_)) => input,
            Some(input) if self.joins_cases() => input.split_inclusive('\n').skip(1).collect(),
            Some(input) => format!("{separator}{input}"),
            None if self.format == Format::Json => output::json_line(generated),
            None if let Some(preamble) = generated.level.puzzle.game_preamble() => {
                let body = generated.level.puzzle.body();
                let map = body[preamble.len()..].trim_start_matches('\n');
                let preamble =
                    if self.levels == 0 { format!("{preamble}\n") } else { String::new() };
                let moves =
                    generated.solution.as_ref().and_then(Solution::moves).unwrap_or_default();
                format!("{preamble}\n({}: {})\n\n{map}", self.title(generated), Move::spell(moves))
            }
            None => {
                let level = generated.level.clone();
                format!("{separator}{}", Level { title: Some(self.title(generated)), ..level })
            }
        }
    }

    fn title(&self, generated: &GeneratedLevel) -> String {
        let answer = match (generated.length(), &generated.solution) {
            (Some(length), _) => plural(length, "move"),
            (None, Some(_)) => "solvable".into(),
            (None, None) => "unsolvable".into(),
        };
        format!("Level {}, {answer}", self.levels + 1)
    }

    /// With no levels, an existing file is left as it was.
    pub fn close(self) -> Result<(), Error> {
        let wrote = |what: String, path: &Path| {
            output::note(&printable(&format!("wrote {what} to {}", path.display())));
            output::note("\n");
        };
        if self.skipped > 0 {
            let tests = plural(self.skipped, "test");
            output::note(&format!("skipped {tests} that the folder already has\n"));
        }
        match self.sink {
            _ if self.levels == 0 => {}
            Sink::Stream => {}
            Sink::Buffer { texts, file: None } => {
                output::print(&format!("{}\n", self.levels));
                texts.iter().for_each(|held| output::print_file(&held.text));
            }
            Sink::Buffer { texts, file: Some(path) } => {
                save::write_parts(&path, &texts)?;
                wrote(plural(self.levels, "level"), &path);
            }
            Sink::Folder(TestFolder { path, last, .. }) if self.levels == 1 => {
                wrote(format!("test {}", last + 1), &path);
            }
            Sink::Folder(TestFolder { path, last, .. }) => {
                wrote(format!("tests {} to {}", last + 1, last + self.levels), &path);
            }
        }
        Ok(())
    }
}

/// The contest's output for `input`. It comes from the solution at hand, since solving the level
/// again could outlast the time limit.
fn answer(contest: &Contest, generated: &GeneratedLevel, input: &str) -> String {
    let moves =
        generated.solution.as_ref().map(|solution| Solution::moves(solution).unwrap_or_default());
    let allows = |moves: &[Move]| {
        let checker = contest.move_checker?(Lines::of(input), &generated.level.settings);
        Some(moves.len() as u64 <= checker.expect("a generated level reads back").max_moves)
    };
    match moves.map(|moves| (moves, allows(moves))) {
        Some((_, None)) => format!("{}\n", contest.yes),
        Some((moves, Some(true))) => format!("{}\n{}\n", contest.yes, Move::spell(moves)),
        Some((_, Some(false))) | None => format!("{}\n", contest.no),
    }
}
