//! Running the built program as a user would.
//!
//! Test files declare this as `pub mod`, since each uses only a part of it.

#[cfg(target_os = "linux")]
pub mod terminal;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

pub const OUTWIT: &str = env!("CARGO_BIN_EXE_outwit");

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Each line of standard output.
    pub fn json_lines(&self) -> Vec<Value> {
        json_lines(&self.stdout)
    }

    /// The only line of standard output.
    pub fn json(&self) -> Value {
        let [line] = &self.json_lines()[..] else { panic!("not one line: {self:?}") };
        line.clone()
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

/// Runs `outwit` with `input` on standard input. A time limit that the command has by default
/// becomes a mere guard against hangs, so that a slow machine gives the same answer.
pub fn outwit(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    match args {
        [command @ ("check" | "generate" | "report" | "solve" | "stress"), rest @ ..]
            if !rest.iter().any(|word| word.starts_with("--time-limit")) =>
        {
            outwit_as_typed(&[&[command, "--time-limit=600"], rest].concat(), input)
        }
        _ => outwit_as_typed(args, input),
    }
}

/// For a test that needs a result before a time limit ends the run. `attempt` is given ever longer
/// limits in seconds, until it gives `Some`.
#[track_caller]
pub fn with_enough_time<T>(attempt: impl Fn(&str) -> Option<T>) -> T {
    ["0.5", "2", "8", "32", "128"].into_iter().find_map(attempt).expect("no time was enough")
}

pub fn outwit_as_typed(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut child = Command::new(OUTWIT)
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // The program is free to end without reading it all.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    Run {
        code: output.status.code().expect("the program was killed"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// A file among the corpora that can't be kept in the repository.
pub fn outside_corpus(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("OUTWIT_CORPUS").expect("OUTWIT_CORPUS is not set")).join(name)
}
