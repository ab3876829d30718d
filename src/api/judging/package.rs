//! A whole problem in the Kattis package format, as files.
//!
//! It is the format's `legacy` version, the only one that problemtools supports in full. DOMjudge
//! imports it, and BAPCtools converts it with `bt upgrade`.

use std::borrow::Cow;

use uuid::Uuid;

use super::{Contest, Test};
use crate::api::{Error, ReadOptions, read_with};
use crate::contest::package::{PICTURE, Problem, Source, Statement};
use crate::format::text::quote;
use crate::model::{Mode, Verdict};
use crate::render::{DrawOptions, ImageFormat};
use crate::search::Budget;

const TIME_LIMIT_SECONDS: u32 = 2;
const MEMORY_LIMIT_MIB: u32 = 1024;
/// The usual 8 is too little for the verdicts of a million cases.
const OUTPUT_LIMIT_MIB: u32 = 32;

/// One file of a [problem package](Contest::package).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackageFile<'a> {
    /// Its path within the package, with `/` after each folder.
    pub path: String,
    /// Those of a secret test are borrowed from the test.
    pub contents: Cow<'a, [u8]>,
}

impl<'a> PackageFile<'a> {
    fn owned(path: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), contents: contents.into().into() }
    }

    fn program(path: &str, source: Source) -> Self {
        Self::owned(format!("{path}.cpp"), source.into_text())
    }

    fn borrowed(path: String, text: &'a str) -> Self {
        Self { path, contents: text.as_bytes().into() }
    }
}

impl Contest {
    /// The files of a problem package, in the order of their paths: a statement, samples, `tests`
    /// as the secret data, and validators and submissions in C++17.
    ///
    /// `tests` are meant to be the [secret tests](Self::secret_tests) for `seed`, which the package
    /// records. Others may let its wrong submissions pass.
    pub fn package<'a>(
        &self,
        tests: &'a [Test],
        seed: u64,
        budget: &Budget,
    ) -> Result<Vec<PackageFile<'a>>, Error> {
        let budget = &*budget.for_call();
        // Options that have no secret tests have no statement or programs either.
        self.examiner()?;
        let definition = self.definition;
        let problem = (definition.problem)(&self.settings, definition.yes, definition.no);
        let mut files = secret_data(tests)?;
        files.extend(self.statement_and_samples(&problem, budget)?);
        files.extend([
            PackageFile::owned("problem.yaml", self.metadata(&problem, seed)),
            PackageFile::owned(".timelimit", format!("{TIME_LIMIT_SECONDS}\n")),
            PackageFile::program("input_validators/format/validator", problem.input_validator),
            PackageFile::program("output_validators/checker/validator", problem.output_validator),
        ]);
        files.extend(problem.submissions.into_iter().map(|submission| {
            let path = format!("submissions/{}/{}", submission.verdict, submission.name);
            PackageFile::program(&path, submission.source)
        }));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    fn metadata(&self, problem: &Problem, seed: u64) -> String {
        let puzzle = self.puzzle.name();
        let rules = self.settings.changed().map(|(name, value)| format!(" --rule {name}={value}"));
        let command = format!("outwit package {puzzle} --seed {seed}{}", String::from_iter(rules));
        format!(
            "# Made by outwit {version}. To make it again: {command} -o {puzzle}\n\
             name: {name}\n\
             source: outwit, after {origin}\n\
             uuid: {uuid}\n\
             validation: custom\n\
             limits:\n  memory: {MEMORY_LIMIT_MIB}\n  output: {OUTPUT_LIMIT_MIB}\n",
            version = env!("CARGO_PKG_VERSION"),
            name = problem.name,
            origin = problem.origin,
            uuid = Uuid::new_v5(&Uuid::NAMESPACE_OID, command.as_bytes()),
        )
    }

    fn statement_and_samples(
        &self,
        problem: &Problem,
        budget: &Budget,
    ) -> Result<Vec<PackageFile<'static>>, Error> {
        let answer = |input: &String| Ok(self.solve("a sample", input, budget)?.output().into());
        let answers = problem.samples.iter().map(answer).collect::<Result<Vec<String>, Error>>()?;
        let samples = problem.samples.iter().zip(&answers);
        let samples = samples.map(|(input, answer)| (input.as_str(), answer.as_str()));
        let picture = self.picture(problem, budget)?;
        let statement = Statement {
            name: problem.name,
            markdown: &problem.statement,
            picture_width: problem.picture_width,
        };
        let limits = format!(
            "Time limit: {TIME_LIMIT_SECONDS} seconds. Memory limit: {MEMORY_LIMIT_MIB} MiB."
        );
        let mut files = vec![
            PackageFile::owned("problem.html", statement.html(&limits, &picture, samples.clone())),
            PackageFile::owned("problem_statement/problem.en.tex", statement.latex()),
            PackageFile::owned(format!("problem_statement/{PICTURE}"), picture),
        ];
        for (number, (input, answer)) in (1..).zip(samples) {
            files.push(PackageFile::owned(format!("data/sample/{number}.in"), input));
            files.push(PackageFile::owned(format!("data/sample/{number}.ans"), answer));
        }
        Ok(files)
    }

    /// The first sample with its solution, as a PNG.
    fn picture(&self, problem: &Problem, budget: &Budget) -> Result<Vec<u8>, Error> {
        let options = ReadOptions::new().puzzle(self.puzzle).mode(Mode::Shortest);
        let options = self.settings.changed().fold(options, |all, rule| all.rule(rule.0, rule.1));
        let level = read_with(problem.samples[0].as_bytes(), &options, budget).next();
        let level = level.expect("there is always an item")?.with_title("Sample 1");
        let verdict = level.solve(budget);
        verdict.is_solvable()?;
        let Verdict::Solved(solution) = verdict else {
            unreachable!("the first sample can be won")
        };
        let replay = level.replay(solution.moves().unwrap_or_default(), budget)?;
        let options = DrawOptions::new(ImageFormat::Png).storyboard(problem.has_storyboard);
        Ok(replay.draw(&options, budget)?.bytes)
    }
}

/// Judges run tests in the order of their names, so these are numbered to one width.
fn secret_data(tests: &[Test]) -> Result<Vec<PackageFile<'_>>, Error> {
    let digits = tests.len().to_string().len().max(2);
    let mut files = Vec::new();
    for (number, Test { name, description, input, answer }) in (1..).zip(tests) {
        if !name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')) {
            let name = quote(name);
            return Err(Error::invalid(format!("a test's name is of a-z, 0-9 and -, not {name}")));
        }
        let path = |extension| format!("data/secret/{number:0digits$}-{name}.{extension}");
        files.extend([
            PackageFile::borrowed(path("in"), input),
            PackageFile::borrowed(path("ans"), answer),
            PackageFile::owned(path("desc"), format!("{description}\n")),
        ]);
    }
    Ok(files)
}
