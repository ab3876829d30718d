//! Running the program under test, which may do anything at all.
//!
//! Its input is a file, as in a contest, so that it need not read any of it. Its outputs are drained
//! by threads, so that nothing it does or leaves undone can block the watch on it.

use std::ffi::OsString;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::family::{Family, Warden};
use crate::api::Error;
use crate::contest::stress::Trial;
use crate::search::Stop;

/// How much of the end of its standard error is kept.
const ERROR_TAIL: usize = 4 << 10;
/// The wait between looks at the program grows from the first of these to the second.
const PAUSE: [Duration; 2] = [Duration::from_micros(200), Duration::from_millis(10)];
/// How long to wait for the end of a pipe that a process out of reach may be holding open.
const LINGER: Duration = Duration::from_secs(2);

pub struct Program<'a> {
    command: &'a [OsString],
    time_limit: Duration,
    warden: Warden,
}

pub struct Reply {
    pub end: End,
    pub time: Duration,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

impl End {
    pub fn was_forced(self) -> bool {
        !matches!(self, Self::Exited(_))
    }
}

impl Reply {
    /// The output of a run that ended well.
    pub fn answer(&self) -> Option<&[u8]> {
        matches!(self.end, End::Exited(status) if status.success()).then_some(&self.output)
    }
}

impl<'a> Program<'a> {
    pub fn new(command: &'a [OsString], time_limit: Duration) -> Result<Self, Error> {
        let warden = Warden::new();
        let warden =
            warden.map_err(|error| Error::invalid(format!("can't catch signals: {error}")))?;
        Ok(Self { command, time_limit, warden })
    }

    /// When this returns, for whatever reason, the program and all that it started are gone.
    pub fn run(&self, trial: &Trial) -> Result<Reply, Error> {
        self.poll()?;
        let input = as_file(&trial.input);
        let input =
            input.map_err(|error| Error::invalid(format!("can't save an input: {error}")))?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
        let began = Instant::now();
        let mut family = self.warden.start(&mut command).map_err(|error| self.failed(&error))?;
        let (stdout, stderr) = family.pipes();
        let most = trial.key.max_output();
        let output = Drain::new(stdout.take(most as u64 + 1), usize::MAX);
        let errors = Drain::new(stderr, ERROR_TAIL);
        let forced = self.watch(&mut family, began, || output.len() > most)?;
        let time = began.elapsed();
        let status = family.end().map_err(|error| self.failed(&error))?;
        let (output, errors) = (output.finish(), errors.finish());
        // Closing the pipe on a flood may well have ended the program first.
        let end =
            if output.len() > most { End::Flooded } else { forced.unwrap_or(End::Exited(status)) };
        Ok(Reply { end, time, output, errors })
    }

    /// Waits for the program to exit, or else gives the reason to end it.
    fn watch(
        &self,
        family: &mut Family,
        began: Instant,
        is_flooding: impl Fn() -> bool,
    ) -> Result<Option<End>, Error> {
        loop {
            let waited = began.elapsed();
            let has_exited = family.has_exited().map_err(|error| self.failed(&error))?;
            self.poll()?;
            if has_exited {
                return Ok(None);
            } else if is_flooding() {
                return Ok(Some(End::Flooded));
            } else if waited >= self.time_limit {
                return Ok(Some(End::TimedOut));
            }
            thread::sleep((waited / 16).clamp(PAUSE[0], PAUSE[1]));
        }
    }

    fn poll(&self) -> Result<(), Stop> {
        if self.warden.is_interrupted() { Err(Stop::Interrupt) } else { Ok(()) }
    }

    fn failed(&self, error: &io::Error) -> Error {
        Error::invalid(format!("can't run {}: {error}", self.command[0].display()))
    }
}

/// A file without a name, so that none is ever left behind.
fn as_file(text: &str) -> io::Result<std::fs::File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

/// A pipe that a thread reads to its end.
struct Drain {
    bytes: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when the thread is done.
    done: Receiver<()>,
}

impl Drain {
    /// Keeps the last `keep` bytes.
    fn new(mut pipe: impl Read + Send + 'static, keep: usize) -> Self {
        let (bytes, (alive, done)) = (Arc::<Mutex<Vec<u8>>>::default(), mpsc::channel());
        let mut tail = Tail { bytes: bytes.clone(), keep };
        thread::spawn(move || {
            // What was read before an error is all that there is to have.
            let _ = io::copy(&mut pipe, &mut tail);
            drop(alive);
        });
        Self { bytes, done }
    }

    fn len(&self) -> usize {
        self.bytes.lock().expect("draining doesn't panic").len()
    }

    fn finish(self) -> Vec<u8> {
        let _ = self.done.recv_timeout(LINGER);
        std::mem::take(&mut self.bytes.lock().expect("draining doesn't panic"))
    }
}

struct Tail {
    bytes: Arc<Mutex<Vec<u8>>>,
    keep: usize,
}

impl Write for Tail {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = self.bytes.lock().expect("draining doesn't panic");
        bytes.extend_from_slice(more);
        let surplus = bytes.len().saturating_sub(self.keep);
        bytes.drain(..surplus);
        Ok(more.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
