//! Ending a program together with everything that it started.
//!
//! On Unix the program leads a process group, which is killed as one. On Linux this process also
//! adopts the orphans of its descendants, and so finds those that left the group. Elsewhere only the
//! program itself is ended.

use std::io;
use std::process::{Child, ChildStderr, ChildStdout, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Starts programs. While there is one, a signal to stop only raises a flag, so that there is time
/// to end them.
pub struct Supervisor {
    interrupted: Arc<AtomicBool>,
    orphans: system::Orphans,
}

/// A running program and its descendants. Dropping it ends them.
pub struct ProcessTree<'a> {
    leader: Child,
    status: Option<ExitStatus>,
    supervisor: &'a Supervisor,
}

impl Supervisor {
    pub fn new() -> io::Result<Self> {
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in system::stop_signals() {
            signal_hook::flag::register(signal, interrupted.clone())?;
        }
        Ok(Self { interrupted, orphans: system::Orphans::adopt() })
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<ProcessTree<'_>> {
        Ok(ProcessTree { leader: system::spawn(command)?, status: None, supervisor: self })
    }
}

impl ProcessTree<'_> {
    pub fn pipes(&mut self) -> (ChildStdout, ChildStderr) {
        self.leader.stdout.take().zip(self.leader.stderr.take()).expect("both outputs are piped")
    }

    pub fn has_exited(&mut self) -> io::Result<bool> {
        system::has_exited(&mut self.leader)
    }

    /// Kills whatever still runs, and tells how the program itself ended.
    pub fn kill(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        system::kill_group(&self.leader);
        // It may have left its own group. If it has exited, there is nothing to kill.
        let _ = self.leader.kill();
        let status = *self.status.insert(self.leader.wait()?);
        self.supervisor.orphans.kill_all();
        Ok(status)
    }
}

impl Drop for ProcessTree<'_> {
    fn drop(&mut self) {
        let _ = self.kill();
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::{fs, io};

    use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    pub fn stop_signals() -> impl Iterator<Item = i32> {
        [SIGINT, SIGTERM, SIGQUIT].into_iter().chain((!is_under_nohup()).then_some(SIGHUP))
    }

    /// Whether hang-ups are ignored, which a handler would undo. Only Linux tells.
    fn is_under_nohup() -> bool {
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
        mask.is_some_and(|mask| mask >> (SIGHUP - 1) & 1 == 1)
    }

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        command.process_group(0).spawn()
    }

    /// Leaves the child unreaped, so that its id can't pass to a stranger before its group is killed.
    pub fn has_exited(child: &mut Child) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(process::waitid(WaitId::Pid(Pid::from_child(child)), options)?.is_some())
    }

    pub fn kill_group(leader: &Child) {
        // This fails only if no one is left in it whom we may kill.
        let _ = process::kill_process_group(Pid::from_child(leader), Signal::KILL);
    }

    pub struct Orphans {
        /// Children that a shell handed down, such as the `tee` of `> >(tee log)`.
        spared: Vec<Pid>,
    }

    impl Orphans {
        pub fn adopt() -> Self {
            // Should this fail, the process group is still killed.
            #[cfg(target_os = "linux")]
            let _ = process::set_child_subreaper(Some(process::getpid()));
            Self { spared: children() }
        }

        /// Each one that dies leaves its own children to be ended in turn.
        pub fn kill_all(&self) {
            loop {
                let mut orphans = children();
                orphans.retain(|pid| !self.spared.contains(pid));
                orphans.retain(|&pid| process::kill_process(pid, Signal::KILL).is_ok());
                if orphans.is_empty() {
                    return;
                }
                for pid in orphans {
                    let _ = process::waitpid(Some(pid), WaitOptions::empty());
                }
            }
        }
    }

    /// Those of the main thread, to which orphans go. Only Linux lists them.
    fn children() -> Vec<Pid> {
        let list = fs::read_to_string(format!("/proc/self/task/{}/children", std::process::id()));
        let pid = |number: &str| Pid::from_raw(number.parse().ok()?);
        list.unwrap_or_default().split_whitespace().filter_map(pid).collect()
    }
}

#[cfg(not(unix))]
mod system {
    use std::io;
    use std::process::{Child, Command};

    use signal_hook::consts::{SIGINT, SIGTERM};

    pub fn stop_signals() -> [i32; 2] {
        [SIGINT, SIGTERM]
    }

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    pub fn has_exited(child: &mut Child) -> io::Result<bool> {
        Ok(child.try_wait()?.is_some())
    }

    pub fn kill_group(_: &Child) {}

    pub struct Orphans;

    impl Orphans {
        pub fn adopt() -> Self {
            Self
        }

        pub fn kill_all(&self) {}
    }
}
