//! One level being played: its history, and what to tell the player.

use super::adviser::{Adviser, Outlook, Pending, Question};
use super::keys;
use crate::cli::run::output::{BAD, DIM, GOOD, UNSURE};
use crate::format::Level;
use crate::model::{Move, Position, plural, printable};
use crate::search::Step;

pub struct Round<'a> {
    level: &'a Level,
    adviser: Adviser,
    now: Visit,
    /// A restart is one more entry, so that it too can be undone.
    earlier: Vec<Visit>,
    /// About the present position.
    pending: Option<Pending>,
    wants_hint: bool,
    /// Why the last key did nothing.
    refusal: Option<String>,
}

struct Visit {
    game: Box<dyn Position>,
    /// The move that led here, unless this is the start.
    by: Option<Move>,
    outlook: Outlook,
}

impl<'a> Round<'a> {
    pub fn new(level: &'a Level, adviser: Adviser) -> Self {
        let now = Visit { game: level.start(), by: None, outlook: Outlook::Open };
        let (earlier, pending, wants_hint, refusal) = Default::default();
        Self { level, adviser, now, earlier, pending, wants_hint, refusal }
    }

    pub fn game(&self) -> &(dyn Position + 'static) {
        &*self.now.game
    }

    /// The game before the last move.
    pub fn before(&self) -> Option<&dyn Position> {
        self.earlier.last().map(|position| &*position.game)
    }

    /// Tells whether the move could be made.
    pub fn step(&mut self, mv: Move) -> bool {
        let mut game = self.now.game.fork();
        if let Step::Illegal(reason) = game.step(mv) {
            // The usual words would name the move by its letter, and here W means up.
            let is_known = self.level.puzzle.moves().contains(&mv);
            self.refusal =
                Some(if is_known { reason } else { format!("you can't {} here", keys::name(mv)) });
            return false;
        }
        self.advance(Visit { game, by: Some(mv), outlook: self.now.outlook.after(mv) });
        true
    }

    pub fn restart(&mut self) {
        if let Some(start) = self.earlier.first().filter(|_| self.now.by.is_some()) {
            let outlook = start.outlook.clone();
            self.advance(Visit { game: self.level.start(), by: None, outlook });
        }
    }

    pub fn undo(&mut self) {
        if let Some(position) = self.earlier.pop() {
            self.go_to(position);
        }
    }

    pub fn hint(&mut self) {
        (self.wants_hint, self.refusal) = (true, None);
    }

    fn advance(&mut self, next: Visit) {
        let left = self.go_to(next);
        self.earlier.push(left);
    }

    fn go_to(&mut self, position: Visit) -> Visit {
        (self.pending, self.wants_hint, self.refusal) = Default::default();
        std::mem::replace(&mut self.now, position)
    }

    /// Asks the adviser what is worth asking, and tells whether an answer has come.
    pub fn consult(&mut self) -> bool {
        let answer = self.pending.as_ref().and_then(Pending::answer);
        let has_news = answer.map(|answer| self.now.outlook = answer).is_some();
        let question = match self.now.outlook {
            _ if *self.game().status() != Step::On => None,
            Outlook::Open | Outlook::Winnable if self.wants_hint => Some(Question::HowToWin),
            Outlook::Open => Some(Question::CanWin),
            _ => None,
        };
        if self.pending.as_ref().map(|pending| pending.question) != question {
            self.pending = question.map(|question| self.adviser.ask(self.game(), question));
        }
        has_news
    }

    /// The moves since the start, if they have won.
    pub fn win(&self) -> Option<Vec<Move>> {
        let backwards = [&self.now].into_iter().chain(self.earlier.iter().rev());
        let mut moves: Vec<_> = backwards.map_while(|position| position.by).collect();
        moves.reverse();
        (*self.game().status() == Step::Won).then_some(moves)
    }

    /// Two lines: how things stand, and the answer to the last key.
    pub fn message(&self) -> [String; 2] {
        let standing = match (self.game().status(), &self.now.outlook) {
            (Step::Won, _) => {
                format!("{GOOD}Won{GOOD:#} in {}!", plural(self.game().played(), "move"))
            }
            (Step::Lost(reason), _) => format!("{BAD}Lost:{BAD:#} {}.", printable(reason)),
            (_, Outlook::Doomed) => {
                format!("{UNSURE}This can't be won{UNSURE:#}{}", self.way_back())
            }
            _ => String::new(),
        };
        let reply = match &self.refusal {
            Some(reason) => format!("{DIM}No: {}.{DIM:#}", printable(reason)),
            None if self.wants_hint && standing.is_empty() => self.advice(),
            None => String::new(),
        };
        [standing, reply]
    }

    fn way_back(&self) -> &'static str {
        match self.earlier.first().unwrap_or(&self.now).outlook {
            Outlook::Doomed => ": the level has no solution.",
            _ => " from here. Undo or restart.",
        }
    }

    fn advice(&self) -> String {
        match &self.now.outlook {
            Outlook::Plan { moves, left } => {
                let next = keys::name(moves[moves.len() - left]);
                format!(
                    "Hint: {GOOD}{next}{GOOD:#}. It can be won in {}.",
                    plural(left, "more move")
                )
            }
            Outlook::Take(cell) => format!("Hint: {GOOD}take {cell}{GOOD:#} next."),
            Outlook::Unknown(stop) => format!("No hint: {stop}."),
            _ => format!("{DIM}Thinking…{DIM:#}"),
        }
    }
}
