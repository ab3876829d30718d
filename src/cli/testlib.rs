//! The arguments and files of testlib.h, by which Polygon and other contest systems call a checker
//! or a validator.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, Write};
use std::num::NonZero;
use std::path::Path;

use super::run::{output, save};
use crate::Error;
use crate::judging::Contest;
use crate::words::printable;

const MARKUP_SIGNATURE: &[u8] = b"MU\xF3\x01";

/// Where a test stands in its problem. The same rules hold for all of them.
#[derive(clap::Args)]
#[command(next_help_heading = "testlib")]
pub struct TestSetFlags {
    /// The test's set; it is ignored
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    testset: Option<OsString>,

    /// The test's group; it is ignored
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    group: Option<OsString>,
}

/// The files that a validator writes about a valid input.
#[derive(clap::Args)]
#[command(next_help_heading = "testlib")]
pub struct ValidatorFiles {
    /// Write the log of bounds and features here; it lists none
    #[arg(long = "testOverviewLogFileName", value_name = "FILE")]
    overview_log: Option<OsString>,

    /// Write the input here, with a mark before each of its cases
    #[arg(long = "testMarkupFileName", value_name = "FILE")]
    markup: Option<OsString>,

    /// Write out this case of the input, counting from 1
    #[arg(long = "testCase", value_name = "N")]
    case: Option<NonZero<usize>>,

    /// Where --testCase goes [default: stdout]
    #[arg(long = "testCaseFileName", value_name = "FILE")]
    case_file: Option<OsString>,
}

impl ValidatorFiles {
    /// Those that are files, and not streams.
    pub fn paths(&self) -> impl Iterator<Item = &OsStr> {
        let names = [&self.overview_log, &self.markup, &self.case_file];
        names.into_iter().filter_map(named).filter(|&name| name != "stdout" && name != "stderr")
    }

    pub fn write(&self, contest: &Contest, input: &str) -> Result<(), Error> {
        if let Some(file) = named(&self.overview_log) {
            write_to(file, b"")?;
        }
        if let Some(file) = named(&self.markup) {
            write_to(file, &markup(contest, input))?;
        }
        let Some(number) = self.case else { return Ok(()) };
        let file = named(&self.case_file).unwrap_or("stdout".as_ref());
        let (_, cases) = contest.split_cases(input).unwrap_or(("", vec![input]));
        cases.get(number.get() - 1).map_or(Ok(()), |case| write_to(file, case.as_bytes()))
    }
}

/// An empty name stands for none.
fn named(file: &Option<OsString>) -> Option<&OsStr> {
    file.as_deref().filter(|name| !name.is_empty())
}

fn write_to(file: &OsStr, contents: &[u8]) -> Result<(), Error> {
    let written = match file.to_str() {
        Some("stdout") => {
            output::print_bytes(contents);
            Ok(())
        }
        Some("stderr") => io::stderr().write_all(contents),
        _ => fs::write(file, contents),
    };
    written.map_err(|error| save::unwritable(Path::new(file), error))
}

/// Markup escapes `!` and `\`, but no valid input has either.
fn markup(contest: &Contest, input: &str) -> Vec<u8> {
    let (head, cases) = contest.split_cases(input).unwrap_or((input, Vec::new()));
    let marked: String = (1..).zip(cases).map(|(nth, case)| format!("!c{nth};{case}")).collect();
    [MARKUP_SIGNATURE, head.as_bytes(), marked.as_bytes()].concat()
}

/// A checker's report under `-appes`. It is all ASCII, so the encoding that callers expect is true.
pub fn xml_result(outcome: &str, reason: &str) -> String {
    let escape = |symbol: char| match symbol {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        ' '..='~' => symbol.to_string(),
        // XML has no way to write these.
        '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => "?".into(),
        _ => format!("&#{};", u32::from(symbol)),
    };
    let reason: String = printable(reason).chars().map(escape).collect();
    let declaration = r#"<?xml version="1.0" encoding="windows-1251"?>"#;
    format!(r#"{declaration}<result outcome = "{outcome}">{reason}</result>"#)
}
