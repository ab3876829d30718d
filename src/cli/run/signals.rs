//! Ctrl-C, SIGTERM and SIGHUP, which all ask a command to stop and to give what it has.
//!
//! They raise one flag, which the searches poll. Before any work has begun, and while a command
//! waits for input, there is nothing to keep and nothing polls, so they end the program as usual.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::search::Stop;

/// What a shell reports for a program that Ctrl-C ended.
const ENDED_BY_CTRL_C: c_int = 130;

pub static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static IS_WAITING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on a signal only raises the flag, but a second Ctrl-C ends the program. The others
/// come in pairs by themselves: `timeout` signals the program, and then its process group.
pub fn catch() {
    static CATCHING: Once = Once::new();
    // A signal that can't be caught simply keeps its usual meaning.
    CATCHING.call_once(|| {
        let _ =
            flag::register_conditional_shutdown(SIGINT, ENDED_BY_CTRL_C, IS_INTERRUPTED.clone());
        for signal in stopping() {
            let _ = flag::register_conditional_default(signal, IS_WAITING.clone());
            let _ = flag::register(signal, IS_INTERRUPTED.clone());
        }
    });
}

pub fn check() -> Result<(), Stop> {
    if IS_INTERRUPTED.load(SeqCst) { Err(Stop::Interrupt) } else { Ok(()) }
}

/// Runs a read that may block for ever, unless a signal has come already.
pub fn waiting<T>(read: impl FnOnce() -> T) -> Result<T, Stop> {
    IS_WAITING.store(true, SeqCst);
    let result = check().map(|()| read());
    IS_WAITING.store(false, SeqCst);
    result
}

/// The signals that ask a command to stop.
fn stopping() -> impl Iterator<Item = c_int> {
    let signals = [SIGINT, SIGTERM].into_iter();
    #[cfg(unix)]
    let signals = signals.chain((!is_under_nohup()).then_some(libc::SIGHUP));
    signals
}

/// Those and SIGQUIT, for a command that has to clean up however it ends.
pub fn ending() -> impl Iterator<Item = c_int> {
    let signals = stopping();
    #[cfg(unix)]
    let signals = signals.chain([libc::SIGQUIT]);
    signals
}

/// Whether SIGHUP is ignored. Catching it would undo that.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
