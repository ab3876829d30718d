//! Standard output and standard error. Styles are stripped unless they go to a terminal.

use std::io::{self, ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::Failure;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// Prints a result that may hold styles.
pub fn print(text: &str) {
    if text.contains('\x1b') {
        write(anstream::stdout().lock(), text)
    } else {
        write(io::stdout().lock(), text)
    }
}

/// Prints to standard error, if it is still there.
pub fn note(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("reports are plain data") + "\n"
}

/// With no one left to read the results, there is nothing to go on for.
fn write(mut stdout: impl Write, text: &str) {
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            Failure::usage(format!("can't write the output: {error}")).report();
            std::process::exit(2);
        }
    }
}

/// `1234567` as "1,234,567".
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}
