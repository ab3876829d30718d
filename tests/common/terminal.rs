//! A pseudo-terminal to run the program on.

use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::process::{Child, Command};

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

/// The user's end. Once it is dropped, the program's writes fail, as they do after a hang-up.
pub struct Terminal(File);

impl Terminal {
    /// Starts `command` with both its outputs on a new terminal that has colours.
    pub fn start(mut command: Command) -> (Self, Child) {
        let user = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&user).and_then(|()| unlockpt(&user)).unwrap();
        let name = ptsname(&user, Vec::new()).unwrap();
        let name = std::ffi::OsStr::from_bytes(name.as_bytes());
        let not_ours = OpenptFlags::NOCTTY.bits().cast_signed();
        let program = File::options().write(true).custom_flags(not_ours).open(name).unwrap();
        command.env("TERM", "xterm").env_remove("NO_COLOR");
        let child = command.stdout(program.try_clone().unwrap()).stderr(program).spawn().unwrap();
        (Self(user.into()), child)
    }

    /// Reads until `words` have been shown.
    pub fn see(&mut self, words: &str) {
        let (mut shown, mut byte) = (Vec::new(), [0]);
        while !shown.ends_with(words.as_bytes()) {
            let read = self.0.read_exact(&mut byte);
            assert!(read.is_ok(), "no {words:?} in {:?}", String::from_utf8_lossy(&shown));
            shown.extend(byte);
        }
    }

    /// All that is shown until the program ends.
    pub fn rest(mut self) -> String {
        let mut shown = Vec::new();
        // The end comes as an error.
        let _ = self.0.read_to_end(&mut shown);
        String::from_utf8_lossy(&shown).into()
    }
}
