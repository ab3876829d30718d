//! Running the program under test on one input, with limits on its time and its output.
//!
//! The input is a file, as in a contest, so the program need not read any of it. Its outputs are
//! read by threads, so nothing that the program does can block the loop that enforces the limits.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::process_tree::{ProcessTree, Supervisor};
use crate::Error;
use crate::cli::run::signals;
use crate::judging::ExpectedAnswers;

/// How many bytes are kept from the end of the program's standard error.
const STDERR_TAIL_BYTES: usize = 4 << 10;
/// The program is polled less often the longer it has run, within these bounds.
const MIN_POLL_INTERVAL: Duration = Duration::from_micros(200);
const MAX_POLL_INTERVAL: Duration = Duration::from_millis(10);

pub struct Program<'a> {
    command: &'a [OsString],
    pub time_limit: Duration,
    supervisor: Supervisor,
}

/// The result of one run of the program.
pub struct Execution {
    pub termination: Termination,
    pub time: Duration,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Termination {
    Exited(ExitStatus),
    TimedOut,
    OutputTooLong,
}

impl Termination {
    pub fn exceeded_limit(self) -> bool {
        !matches!(self, Self::Exited(_))
    }
}

impl Execution {
    /// The standard output, if the program exited with status 0.
    pub fn successful_output(&self) -> Option<&[u8]> {
        matches!(self.termination, Termination::Exited(status) if status.success())
            .then_some(&self.stdout)
    }
}

impl<'a> Program<'a> {
    pub fn new(command: &'a [OsString], time_limit: Duration) -> Result<Self, Error> {
        let supervisor = Supervisor::new();
        let supervisor =
            supervisor.map_err(|error| Error::invalid(format!("can't catch signals: {error}")))?;
        Ok(Self { command, time_limit, supervisor })
    }

    /// When this returns, for whatever reason, the program and all that it started are killed.
    pub fn run(&self, input: &[u8], expected: &ExpectedAnswers) -> Result<Execution, Error> {
        signals::check()?;
        let stdin = temporary_file(input);
        let stdin =
            stdin.map_err(|error| Error::invalid(format!("can't save an input: {error}")))?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        let start = Instant::now();
        let mut tree = self.supervisor.spawn(command).map_err(|error| self.run_error(&error))?;
        let (stdout, stderr) = tree.pipes();
        let max_output = expected.max_output();
        let stdout = PipeReader::new(stdout.take(max_output as u64 + 1), usize::MAX);
        let stderr = PipeReader::new(stderr, STDERR_TAIL_BYTES);
        let exceeded = self.wait(&mut tree, start, || stdout.len() > max_output)?;
        let time = start.elapsed();
        let status = tree.kill().map_err(|error| self.run_error(&error))?;
        let (stdout, stderr) = (stdout.finish(), stderr.finish());
        // The pipe closes at the output limit, which may make the program exit before the limit is
        // noticed here. That still counts as too much output, not as a crash.
        let termination = if stdout.len() > max_output {
            Termination::OutputTooLong
        } else {
            exceeded.unwrap_or(Termination::Exited(status))
        };
        Ok(Execution { termination, time, stdout, stderr })
    }

    /// Waits until the program exits, which gives `None`, or exceeds a limit.
    fn wait(
        &self,
        tree: &mut ProcessTree,
        start: Instant,
        is_output_too_long: impl Fn() -> bool,
    ) -> Result<Option<Termination>, Error> {
        loop {
            let waited = start.elapsed();
            let has_exited = tree.has_exited().map_err(|error| self.run_error(&error))?;
            signals::check()?;
            if has_exited {
                return Ok(None);
            } else if is_output_too_long() {
                return Ok(Some(Termination::OutputTooLong));
            } else if waited >= self.time_limit {
                return Ok(Some(Termination::TimedOut));
            }
            thread::sleep((waited / 16).clamp(MIN_POLL_INTERVAL, MAX_POLL_INTERVAL));
        }
    }

    fn run_error(&self, error: &io::Error) -> Error {
        Error::invalid(format!("can't run {}: {error}", self.command[0].display()))
    }
}

/// A file without a name, so that none is ever left behind.
fn temporary_file(bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

/// How long to wait for the end of a pipe. A process that couldn't be killed may hold it open.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

/// A pipe that a thread reads to its end, so that a full one never blocks the program.
struct PipeReader {
    bytes: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when the thread is done.
    done: Receiver<()>,
}

impl PipeReader {
    /// Keeps the last `keep` bytes.
    fn new(mut pipe: impl Read + Send + 'static, keep: usize) -> Self {
        let (bytes, (alive, done)) = (Arc::<Mutex<Vec<u8>>>::default(), mpsc::channel());
        let mut tail = TailBuffer { bytes: bytes.clone(), keep };
        thread::spawn(move || {
            // A read error counts as the end of the output.
            let _ = io::copy(&mut pipe, &mut tail);
            drop(alive);
        });
        Self { bytes, done }
    }

    fn len(&self) -> usize {
        self.bytes.lock().expect("the reader thread doesn't panic").len()
    }

    /// Waits for the pipe to close, and returns the bytes kept.
    fn finish(self) -> Vec<u8> {
        let _ = self.done.recv_timeout(CLOSE_TIMEOUT);
        std::mem::take(&mut self.bytes.lock().expect("the reader thread doesn't panic"))
    }
}

/// A writer that keeps only the last `keep` bytes.
struct TailBuffer {
    bytes: Arc<Mutex<Vec<u8>>>,
    keep: usize,
}

impl Write for TailBuffer {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = self.bytes.lock().expect("the reader thread doesn't panic");
        bytes.extend_from_slice(more);
        let surplus = bytes.len().saturating_sub(self.keep);
        bytes.drain(..surplus);
        Ok(more.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
