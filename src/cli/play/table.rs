//! One level on the screen, until the player leaves it.

use std::io;
use std::time::Duration;

use crossterm::event;

use super::adviser::{Adviser, Limits};
use super::keys::{self, Command};
use super::round::Round;
use crate::api::Error;
use crate::cli::run::output::{BAD, DIM, STRONG};
use crate::cli::run::screen::{self, FullScreen};
use crate::format::Level;
use crate::model::Move;
use crate::model::scene::Scene;
use crate::render;
use crate::render::terminal::{self, Colours};
use crate::search::Step;

/// How often to look whether the adviser has an answer.
const TICK: Duration = Duration::from_millis(40);
/// How long each step within a move is shown. A key skips the rest of them.
const STEP_TIME: Duration = Duration::from_millis(110);
/// The heading, a blank line, the message, the keys and the cursor's line.
const RESERVED_LINES: u32 = 6;

pub struct Table<'a> {
    pub screen: &'a FullScreen,
    pub level: &'a Result<Level, Error>,
    /// From 1, of `count`.
    pub number: usize,
    pub count: usize,
}

pub enum Leave {
    Next,
    Previous,
    Quit,
    Interrupt,
}

impl Table<'_> {
    /// Also gives the latest moves that won.
    pub fn play(&self, limits: &Limits) -> io::Result<(Leave, Option<Vec<Move>>)> {
        match self.level {
            Ok(level) => std::thread::scope(|scope| {
                self.play_round(level, Round::new(level, Adviser::start(scope, limits)))
            }),
            Err(error) => Ok((self.show_fault(error)?, None)),
        }
    }

    fn play_round(
        &self,
        level: &Level,
        mut round: Round,
    ) -> io::Result<(Leave, Option<Vec<Move>>)> {
        let has_action = level.puzzle.moves().contains(&Move::Action);
        let (mut is_stale, mut win) = (true, round.win());
        loop {
            if round.consult() || is_stale {
                self.draw(level, &round, &round.game().scene(), round.message())?;
            }
            let command = keys::read(TICK)?;
            is_stale = command.is_some();
            match command {
                Some(Command::Move(mv)) => self.step(level, &mut round, mv)?,
                Some(Command::Act) if has_action => self.step(level, &mut round, Move::Action)?,
                Some(Command::Act) => self.step(level, &mut round, Move::Wait)?,
                Some(Command::Undo) => round.undo(),
                Some(Command::Restart) => round.restart(),
                Some(Command::Hint) => round.hint(),
                Some(other) => {
                    if let Some(leave) = self.leave(other, round.win().is_some()) {
                        return Ok((leave, win));
                    }
                }
                None => continue,
            }
            win = round.win().or(win);
        }
    }

    fn show_fault(&self, error: &Error) -> io::Result<Leave> {
        loop {
            let (heading, fault) = (self.heading(None), error.to_string());
            self.print(&format!(
                "{heading}\n\n{BAD}error:{BAD:#} {fault}\n\n{DIM}N/P level  Q quit{DIM:#}"
            ))?;
            if let Some(leave) =
                keys::read(Duration::from_secs(60))?.and_then(|key| self.leave(key, true))
            {
                return Ok(leave);
            }
        }
    }

    fn leave(&self, command: Command, is_over: bool) -> Option<Leave> {
        let has_next = self.number < self.count;
        match command {
            Command::Next if has_next => Some(Leave::Next),
            Command::Continue if is_over => Some(if has_next { Leave::Next } else { Leave::Quit }),
            Command::Previous if self.number > 1 => Some(Leave::Previous),
            Command::Quit => Some(Leave::Quit),
            Command::Interrupt => Some(Leave::Interrupt),
            _ => None,
        }
    }

    /// Makes a move, and shows the steps within it.
    fn step(&self, level: &Level, round: &mut Round, mv: Move) -> io::Result<()> {
        let mut is_skipped = Ok(false);
        if let Some(before) = round.step(mv).then(|| round.before()).flatten() {
            before.substeps(mv, &mut |scene| {
                if matches!(is_skipped, Ok(false)) {
                    let drawn = self.draw(level, round, &scene, Default::default());
                    is_skipped = drawn.and_then(|()| event::poll(STEP_TIME));
                }
            });
        }
        is_skipped.map(drop)
    }

    fn draw(
        &self,
        level: &Level,
        round: &Round,
        scene: &Scene,
        message: [String; 2],
    ) -> io::Result<()> {
        let board = terminal::draw_in(scene, screen::view(RESERVED_LINES));
        let [standing, reply] = message;
        let onward = match round.game().status() {
            Step::Won if standing.is_empty() => "",
            Step::Won if self.number < self.count => " Press Enter for the next level.",
            Step::Won => " Press Enter to finish.",
            _ => "",
        };
        let heading = format!(
            "{}   move {}   {}",
            self.heading(Some(level)),
            round.game().played(),
            scene.status
        );
        let help = keys::help(level.puzzle.moves(), self.count > 1);
        self.print(&format!("{heading}\n\n{board}{standing}{onward}\n{reply}\n{DIM}{help}{DIM:#}"))
    }

    fn heading(&self, level: Option<&Level>) -> String {
        let title = level.map_or("Unreadable".into(), render::title);
        let place = (self.count > 1).then(|| format!("   level {} of {}", self.number, self.count));
        format!("{STRONG}{title}{STRONG:#}{}", place.unwrap_or_default())
    }

    fn print(&self, text: &str) -> io::Result<()> {
        match screen::colours() {
            Colours::None => self.screen.draw(&anstream::adapter::strip_str(text).to_string()),
            _ => self.screen.draw(text),
        }
    }
}
