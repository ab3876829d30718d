//! Collecting a child's output on a background thread, so that a full pipe never blocks the child
//! and a silent one never blocks the caller.

use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

/// How long to wait for the end of a pipe. A process that couldn't be killed may hold it open.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

/// A pipe that a thread reads to its end.
pub struct PipeReader {
    bytes: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when the thread is done.
    done: Receiver<()>,
}

impl PipeReader {
    /// Keeps the last `keep` bytes.
    pub fn new(mut pipe: impl Read + Send + 'static, keep: usize) -> Self {
        let (bytes, (alive, done)) = (Arc::<Mutex<Vec<u8>>>::default(), mpsc::channel());
        let mut tail = TailBuffer { bytes: bytes.clone(), keep };
        thread::spawn(move || {
            // A read error counts as the end of the output.
            let _ = io::copy(&mut pipe, &mut tail);
            drop(alive);
        });
        Self { bytes, done }
    }

    pub fn len(&self) -> usize {
        self.bytes.lock().expect("the reader thread doesn't panic").len()
    }

    /// Waits for the pipe to close, and returns the bytes kept.
    pub fn finish(self) -> Vec<u8> {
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
