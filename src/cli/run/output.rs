//! Standard output and standard error. Styles are stripped unless they go to a terminal.

use std::io::{self, ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::{Exit, diagnostic};
use crate::api::Error;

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

/// Prints an error to standard error, and gives its exit code.
pub fn error(error: &Error) -> Exit {
    note(&diagnostic::render(error));
    error.into()
}

pub fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("reports are plain data") + "\n"
}

/// Ends the program if the output is closed, since further results would be lost.
fn write(mut stdout: impl Write, text: &str) {
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            self::error(&Error::invalid(format!("can't write the output: {error}")));
            std::process::exit(2);
        }
    }
}
