//! The terminal as a place to draw: its size and colours, and taking it over for a while.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crossterm::{cursor, execute, terminal};

use crate::Size;
use crate::terminal::{Colours, View};

/// Whether standard output is a terminal whose cursor can be moved.
pub fn is_interactive() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// The terminal as it is now, less `reserved` lines.
pub fn view(reserved: u32) -> View {
    let size = terminal::size().ok().filter(|&(columns, lines)| columns > 0 && lines > 0);
    let (columns, lines) = size.unwrap_or((80, 24));
    let room = Size::new(u32::from(lines).saturating_sub(reserved), columns.into());
    View { room, colours: colours(), may_zoom: true }
}

pub fn colours() -> Colours {
    match std::env::var("COLORTERM").as_deref() {
        _ if anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never => {
            Colours::None
        }
        Ok("truecolor" | "24bit") => Colours::True,
        _ => Colours::Indexed,
    }
}

/// Lines that replace whatever is on the screen from the cursor down, with no flicker.
fn overwriting(text: &str) -> String {
    // With wrapping off, a long line is cut short and can't push the others down.
    let rest_of_line = terminal::Clear(terminal::ClearType::UntilNewLine);
    let lines: String = text.lines().map(|line| format!("{rest_of_line}{line}\r\n")).collect();
    let (no_wrap, wrap) = ("\x1b[?7l", "\x1b[?7h");
    let below = terminal::Clear(terminal::ClearType::FromCursorDown);
    format!("{no_wrap}{lines}{below}{wrap}")
}

/// Pages that take each other's place among ordinary output. It leaves nothing to restore.
#[derive(Default)]
pub struct Flipbook {
    lines: u16,
}

impl Flipbook {
    pub fn turn(&mut self, page: &str) {
        let back = (self.lines > 0).then(|| cursor::MoveToPreviousLine(self.lines).to_string());
        // If the terminal is gone, the next ordinary output finds that out.
        let _ = send(&(back.unwrap_or_default() + &overwriting(page)));
        self.lines = page.lines().count() as u16;
    }
}

fn send(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// The whole screen and every key, until this is dropped or the program ends in any other way.
pub struct FullScreen(());

impl FullScreen {
    pub fn take() -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let _no_more_drawing = io::stdout().lock();
            restore();
            report(panic);
            std::process::exit(101);
        }));
        #[cfg(unix)]
        restore_on_signals()?;
        let _no_signal_meanwhile = io::stdout().lock();
        terminal::enable_raw_mode()?;
        IS_TAKEN.store(true, SeqCst);
        let screen = Self(());
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
        Ok(screen)
    }

    pub fn draw(&self, text: &str) -> io::Result<()> {
        send(&format!("{}{}", cursor::MoveTo(0, 0), overwriting(text)))
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    let mut stdout = io::stdout().lock();
    if IS_TAKEN.swap(false, SeqCst) {
        // If the terminal is gone, there is nothing left to restore.
        let _ = execute!(stdout, cursor::Show, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

/// On a thread of its own, since the main one may be deep in a slow move.
#[cfg(unix)]
fn restore_on_signals() -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new(super::signals::ending())?;
    let watch = move || {
        for signal in signals.forever() {
            let _no_more_drawing = io::stdout().lock();
            restore();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}
