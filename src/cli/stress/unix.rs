//! The Unix process control that `process-wrap` lacks. The parts that read `/proc` find nothing
//! outside Linux, where only the process group is killed.

use std::{fs, io};

use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

/// Leaves the child unreaped, so that no other process can get its id before its group is killed.
pub fn has_exited(child_id: u32) -> io::Result<bool> {
    let pid = Pid::from_raw(child_id.cast_signed()).expect("a child's id isn't 0");
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    Ok(process::waitid(WaitId::Pid(pid), options)?.is_some())
}

/// Makes this process the parent of every descendant whose own parent exits.
pub struct Subreaper {
    /// Children inherited from the shell, such as the `tee` of `> >(tee log)`. They are spared.
    inherited: Vec<Pid>,
}

impl Subreaper {
    pub fn new() -> Self {
        // Should this fail, the process group is still killed.
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
        Self { inherited: children() }
    }

    /// Repeats until none is left, because killing an orphan makes orphans of its children.
    pub fn kill_orphans(&self) {
        loop {
            let mut orphans = children();
            orphans.retain(|pid| !self.inherited.contains(pid));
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

/// The children of the main thread, which is the one that adopts orphans.
fn children() -> Vec<Pid> {
    let list = fs::read_to_string(format!("/proc/self/task/{}/children", std::process::id()));
    let pid = |number: &str| Pid::from_raw(number.parse().ok()?);
    list.unwrap_or_default().split_whitespace().filter_map(pid).collect()
}
