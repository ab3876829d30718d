//! Checking the moves in a program's output by replaying them, so that any winning sequence passes.

use crate::model::{AnyPuzzle, Check, Ending, Move, plural};
use crate::search::Step;

/// A level to replay a program's moves on, and the contest's limit on their number.
pub struct MoveChecker {
    pub level: Box<dyn AnyPuzzle>,
    pub max_moves: u64,
}

impl MoveChecker {
    /// Parses the next token as a string of moves. A level that is won at its start consumes no
    /// token, because its solution is the empty string.
    pub(super) fn parse_moves<'a>(
        &self,
        tokens: &mut impl Iterator<Item = &'a str>,
    ) -> Result<Vec<Move>, String> {
        let is_won = *self.level.play().status() == Step::Won;
        let letters = if is_won { "" } else { tokens.next().unwrap_or_default() };
        let allowed = self.level.moves();
        let parse_move = |(letter, number): (char, usize)| {
            let mv = allowed.iter().find(|mv| mv.letter() == letter.to_ascii_uppercase());
            let spelled = || Move::spell(allowed);
            mv.copied()
                .ok_or_else(|| format!("move {number} is {letter:?}, not one of {}", spelled()))
        };
        letters.chars().filter(|&letter| letter != ',').zip(1..).map(parse_move).collect()
    }

    /// Fails with the reason unless `moves` win the level within the limit.
    pub(super) fn check(&self, moves: &[Move]) -> Result<(), String> {
        if moves.len() as u64 > self.max_moves {
            return Err(format!("{} moves are over the limit of {}", moves.len(), self.max_moves));
        }
        let check = Check::of(&mut *self.level.play(), moves);
        match check.ending {
            Ending::Won => Ok(()),
            Ending::Unfinished => {
                Err(format!("the level isn't won after {}", plural(moves.len(), "move")))
            }
            Ending::Lost | Ending::Illegal | Ending::Stopped(_) => {
                Err(format!("move {}: {}", check.last_move, check.reason))
            }
        }
    }
}
