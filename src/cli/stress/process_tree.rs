//! Running a program so that it can be killed together with everything that it started.
//!
//! `process-wrap` puts the program in a process group on Unix and in a job object on Windows, and
//! kills either as a whole. A process can leave its group, so on Linux this process also becomes a
//! *subreaper*: orphaned descendants become its children, and it can find and kill them.

use std::io;
use std::process::{ChildStderr, ChildStdout, Command, ExitStatus};

use process_wrap::std::{ChildWrapper, CommandWrap};

#[cfg(unix)]
use super::unix;
use crate::cli::run::signals;

/// Starts programs. Once one exists, a signal to stop only sets a flag, which leaves time to kill
/// the running program before exiting.
pub struct Supervisor {
    #[cfg(unix)]
    subreaper: unix::Subreaper,
}

/// A running program and its descendants. Dropping it kills them.
pub struct ProcessTree<'a> {
    /// The process group or job object. Its `inner` is the program alone.
    group: Box<dyn ChildWrapper>,
    status: Option<ExitStatus>,
    supervisor: &'a Supervisor,
}

impl Supervisor {
    pub fn new() -> io::Result<Self> {
        for signal in signals::ending() {
            signal_hook::flag::register(signal, signals::IS_INTERRUPTED.clone())?;
        }
        Ok(Self {
            #[cfg(unix)]
            subreaper: unix::Subreaper::new(),
        })
    }

    pub fn spawn(&self, command: Command) -> io::Result<ProcessTree<'_>> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        Ok(ProcessTree { group: command.spawn()?, status: None, supervisor: self })
    }

    /// Kills the descendants that left the program's group. None can leave a job object.
    fn kill_orphans(&self) {
        #[cfg(unix)]
        self.subreaper.kill_orphans();
    }
}

impl ProcessTree<'_> {
    pub fn pipes(&mut self) -> (ChildStdout, ChildStderr) {
        self.group.stdout().take().zip(self.group.stderr().take()).expect("both outputs are piped")
    }

    /// Whether the program itself has exited. The group's own `try_wait` won't do: it reaps the
    /// program on Unix, and is false until every descendant has exited on Windows.
    pub fn has_exited(&mut self) -> io::Result<bool> {
        #[cfg(unix)]
        return unix::has_exited(self.group.id());
        #[cfg(not(unix))]
        Ok(self.group.inner_mut().try_wait()?.is_some())
    }

    /// Kills whatever still runs, and returns the exit status of the program itself.
    pub fn kill(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        // This fails only if the group has no process left that we may kill.
        let _ = self.group.start_kill();
        // The program may have left its own group. If it has exited, there is nothing to kill.
        let program = self.group.inner_mut();
        let _ = program.start_kill();
        // Waiting for the whole group would hang on a process that we may not kill.
        let status = *self.status.insert(program.wait()?);
        self.supervisor.kill_orphans();
        Ok(status)
    }
}

impl Drop for ProcessTree<'_> {
    fn drop(&mut self) {
        let _ = self.kill();
    }
}
