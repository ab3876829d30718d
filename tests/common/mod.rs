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

/// Runs `outwit` with `input` on standard input.
pub fn outwit(args: &[&str], input: impl AsRef<[u8]>) -> Run {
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
