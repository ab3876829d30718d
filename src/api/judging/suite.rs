//! Making a contest's tests, and auditing those that a setter has.

use serde::Serialize;

use super::contest::Contest;
use crate::api::Error;
use crate::contest::suite::{Builder, Coverage, Draft, MAX_TESTS, Mistake, Purpose, Reach};
use crate::format::ReadError;
use crate::model::printable;
use crate::search::Budget;

/// A contest input and the jury's answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// Lower-case words and hyphens that say what it is for, such as `one-row`.
    pub name: String,
    /// The same in a sentence or two, on one line.
    pub description: String,
    /// In the contest's format.
    pub input: String,
    /// The solver's output.
    pub answer: String,
}

impl Contest {
    /// At most 60 tests that reject wrong and slow programs, the smallest first. A seed gives the
    /// same ones everywhere. `deliver` is shown each as it is made.
    ///
    /// It fails for rule options under which no program could keep to the contest's limits.
    pub fn secret_tests(
        &self,
        seed: u64,
        budget: &Budget,
        mut deliver: impl FnMut(&Test),
    ) -> Result<Vec<Test>, Error> {
        let budget = &*budget.for_call();
        let mut builder = self.builder(Coverage::new(self.examiner()?), Purpose::Contest, seed);
        let mut tests = Vec::new();
        let mut memory = budget.reserve(0)?;
        let mut bytes = 0;
        while tests.len() < MAX_TESTS
            && let Some(test) = self.next_test(&mut builder, budget)?
        {
            bytes += test.input.capacity() + test.answer.capacity();
            memory.grow_to(bytes)?;
            deliver(&test);
            tests.push(test);
        }
        tests.sort_by_key(|test| test.input.len());
        Ok(tests)
    }

    /// An audit of no tests yet. It fails as [`Self::secret_tests`] does.
    ///
    /// ```
    /// use outwit::judging::Contest;
    /// use outwit::{PuzzleKind, search::Budget};
    ///
    /// let contest = Contest::new(PuzzleKind::named("kitten")?, &[])?;
    /// let mut audit = contest.audit()?;
    /// audit.add("1.in", b"1 3\nCK@\n", Ok(b"No\n"), &Budget::new())?;
    /// let missed = audit.report().let_through;
    /// assert!(missed.iter().any(|mistake| mistake.name == "wait=yes"));
    /// assert!(missed.iter().all(|mistake| mistake.name != "goal=touch"));
    /// # Ok::<(), outwit::Error>(())
    /// ```
    pub fn audit(&self) -> Result<Audit<'_>, Error> {
        let coverage = Coverage::new(self.examiner()?);
        let mistakes = coverage.let_through().len();
        Ok(Audit { contest: self, coverage, mistakes, tests: 0, valid: 0, faults: Vec::new() })
    }

    fn next_test(&self, builder: &mut Builder, budget: &Budget) -> Result<Option<Test>, Error> {
        let draft = builder.next(budget).map_err(|error| Error::reading(None, error))?;
        let Some(Draft { name, description, text: mut input, .. }) = draft else { return Ok(None) };
        input.shrink_to_fit();
        let answer = self.solve(&name, &input, budget)?.output().into();
        Ok(Some(Test { name, description, input, answer }))
    }
}

/// What some tests reject. See [`Contest::audit`].
pub struct Audit<'a> {
    contest: &'a Contest,
    coverage: Coverage<'a>,
    mistakes: usize,
    tests: usize,
    valid: usize,
    faults: Vec<BadTest>,
}

/// The findings of an [`Audit`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AuditReport {
    /// The puzzle's name.
    pub puzzle: &'static str,
    /// How many tests there are.
    pub tests: usize,
    /// How many of them have a valid input. Only those count as rejecting anything.
    pub valid: usize,
    /// The tests that are invalid, or whose answer is wrong or missing.
    pub faults: Vec<BadTest>,
    /// How many rule variants and usual mistakes were looked for.
    pub mistakes: usize,
    /// Those with which a program can pass every valid test.
    pub let_through: Vec<Mistake>,
    /// How near the valid tests come to each of the contest's limits.
    pub limits: Vec<Reach>,
}

/// A test that a contest can't use as it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BadTest {
    /// Its name.
    pub test: String,
    /// What is wrong, and where.
    pub reason: String,
}

impl AuditReport {
    /// Whether there are tests and none is valid, as when they are for another puzzle.
    pub fn has_only_invalid_tests(&self) -> bool {
        self.valid == 0 && self.tests > 0
    }

    /// Whether every test is sound, and no mistake is let through.
    pub fn is_clean(&self) -> bool {
        self.faults.is_empty() && self.let_through.is_empty()
    }
}

impl Audit<'_> {
    /// Takes in one test, with its answer or the reason why there is none. It is fastest to add
    /// the smallest tests first. This fails only if a limit is reached.
    pub fn add(
        &mut self,
        name: &str,
        input: &[u8],
        answer: Result<&[u8], &Error>,
        budget: &Budget,
    ) -> Result<(), Error> {
        let budget = &*budget.for_call();
        self.tests += 1;
        let mut note = |reason: String| {
            self.faults.push(BadTest { test: name.into(), reason: printable(&reason) });
        };
        if let Err(error) = self.contest.validate(name, input) {
            error.faults().for_each(|fault| note(format!("invalid at {fault}")));
            return Ok(());
        }
        self.valid += 1;
        let input = str::from_utf8(input).expect("a valid input is ASCII");
        let expected = self.contest.solve(name, input, budget)?;
        match answer.map(|answer| expected.grade(answer)) {
            Ok(Ok(())) => {}
            Ok(Err(rejection)) => note(format!("its answer is wrong: {rejection}")),
            Err(error) => note(error.to_string()),
        }
        let added = self.coverage.add(name, input, budget);
        added.map(drop).map_err(|error: ReadError| Error::reading(name, error))
    }

    /// Makes tests for the mistakes that are let through, and takes them in. `keep` is given each
    /// one to store, and gives the name that it has from then on.
    pub fn fill_gaps(
        &mut self,
        seed: u64,
        budget: &Budget,
        mut keep: impl FnMut(Test) -> Result<String, Error>,
    ) -> Result<(), Error> {
        let budget = &*budget.for_call();
        let mut builder = self.contest.builder(self.coverage.clone(), Purpose::FillGaps, seed);
        while let Some(test) = self.contest.next_test(&mut builder, budget)? {
            let input = test.input.clone();
            let name = keep(test)?;
            self.tests += 1;
            self.valid += 1;
            self.coverage
                .add(&name, &input, budget)
                .map_err(|error| Error::reading(&*name, error))?;
        }
        Ok(())
    }

    /// The findings so far.
    pub fn report(&self) -> AuditReport {
        let mut faults = self.faults.clone();
        faults.sort_by(|one, other| one.test.cmp(&other.test));
        AuditReport {
            puzzle: self.contest.puzzle.name(),
            tests: self.tests,
            valid: self.valid,
            faults,
            mistakes: self.mistakes,
            let_through: self.coverage.let_through(),
            limits: self.coverage.reaches(),
        }
    }
}
