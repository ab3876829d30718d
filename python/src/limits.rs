//! Running within limits, without the GIL, until Ctrl-C.
//!
//! Python handles a signal only when its main thread asks, so that thread asks 20 times a second.

use std::fmt::Display;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, mpsc};
use std::time::Duration;
use std::{process, thread};

use outwit::search::Budget;
use outwit::{Engine, Mode};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
const MAX_THREADS: usize = 512;
/// As large as a main thread's.
const STACK_BYTES: usize = 8 << 20;

/// The process that may have started the thread pool. A fork has the pool, but not its threads.
static POOL_OWNER: LazyLock<u32> = LazyLock::new(process::id);

#[derive(FromPyObject)]
enum Bytes {
    Number(usize),
    WithUnit(String),
}

#[pyclass(frozen, module = "outwit._native")]
pub struct Limits {
    /// Every limit but the time, which starts anew for each call.
    budget: Budget,
    time: Option<Duration>,
    max_states: Option<u64>,
    threads: Option<usize>,
}

#[pymethods]
impl Limits {
    #[new]
    #[pyo3(signature = (*, time_limit=None, memory_limit=None, max_states=None, threads=None))]
    fn new(
        time_limit: Option<f64>,
        memory_limit: Option<Bytes>,
        max_states: Option<u64>,
        threads: Option<NonZero<usize>>,
    ) -> PyResult<Self> {
        let invalid = |what, cause: &dyn Display| PyValueError::new_err(format!("{what}: {cause}"));
        let time = time_limit.map(Duration::try_from_secs_f64).transpose();
        let time =
            time.map_err(|_| invalid("time_limit", &"give a number of seconds, like 0.5"))?;
        let budget = match memory_limit {
            None => Budget::new(),
            Some(Bytes::Number(bytes)) => Budget::new().memory(bytes),
            Some(Bytes::WithUnit(text)) => Budget::new()
                .memory(outwit::parse_size(&text).map_err(|it| invalid("memory_limit", &it))?),
        };
        let threads = threads.map(|count| count.get().min(MAX_THREADS));
        Ok(Self {
            budget: budget.states(max_states.unwrap_or(u64::MAX)),
            time,
            max_states,
            threads,
        })
    }
}

impl Limits {
    /// These limits for a solve, which may have a time limit by default.
    pub fn solving(&self, mode: Mode) -> Self {
        let time = self.time.or(mode.default_time(Engine::Fast, self.max_states));
        Self { budget: self.budget.clone(), time, ..*self }
    }

    pub fn time(&self) -> Option<Duration> {
        self.time
    }

    pub fn untimed(&self) -> &Budget {
        &self.budget
    }

    /// `budget`, with the time limit counted from now.
    pub fn restarted(&self, budget: &Budget) -> Budget {
        self.time.into_iter().fold(budget.clone(), Budget::time_from_now)
    }

    fn threads(&self) -> Option<usize> {
        if *POOL_OWNER == process::id() { self.threads } else { Some(1) }
    }

    pub fn is_parallel(&self) -> bool {
        self.threads() != Some(1)
    }

    /// Runs work that may use many threads. The calling one then only waits for signals.
    pub fn search<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Budget) -> T + Send,
    ) -> PyResult<T> {
        if !self.is_parallel() {
            return self.run(py, work);
        }
        let interrupted = Arc::new(AtomicBool::new(false));
        let budget = self.threads.into_iter().fold(self.restarted(&self.budget), Budget::threads);
        let budget = budget.interrupt(interrupted.clone());
        py.detach(|| {
            thread::scope(|scope| {
                // The channel closes when the work ends, even by a panic.
                let (running, ended) = mpsc::channel::<()>();
                let worker = thread::Builder::new().stack_size(STACK_BYTES);
                let worker =
                    worker.spawn_scoped(scope, move || (work(&budget), drop(running)).0)?;
                while ended.recv_timeout(SIGNAL_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                    Python::attach(|py| py.check_signals())
                        .inspect_err(|_| interrupted.store(true, Relaxed))?;
                }
                Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }

    /// Runs work on the calling thread alone, which is far quicker to start.
    pub fn run<T: Send>(&self, py: Python, work: impl FnOnce(&Budget) -> T + Send) -> PyResult<T> {
        let raised = Arc::new(Mutex::new(None));
        let budget = self.restarted(&self.budget).threads(1).progress({
            let raised = raised.clone();
            move |progress| {
                if progress.elapsed >= SIGNAL_INTERVAL
                    && let Err(error) = Python::attach(|py| py.check_signals())
                {
                    *raised.lock().expect("nothing panics with it") = Some(error);
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            }
        });
        let result = py.detach(|| work(&budget));
        let raised = raised.lock().expect("nothing panics with it").take();
        raised.map_or(Ok(result), Err)
    }
}
