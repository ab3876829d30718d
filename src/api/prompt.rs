//! A level as a question in a benchmark.

use std::fmt::{self, Display};
use std::hash::Hasher;

use fnv::FnvHasher;

use crate::format::Level;
use crate::model::Move;
use crate::puzzles::PuzzleKind;

/// It is the same whether or not the level has a solution.
const TASK: &str = "\
Win this level in as few moves as you can. Play ends at the win, and a move that
is not allowed makes the whole answer wrong. The level may have no solution.

End your reply with one line: \"Answer:\" and then a letter for each move, as in
\"Answer: RRUL\", or else \"Answer: unsolvable\".";

impl Level {
    /// All that a person or a model needs to solve the level: the rules in force, the legend, the
    /// moves, the board, and a form of answer that [`Level::grade`] reads. The title is left out,
    /// since it may give the answer away.
    pub fn prompt(&self) -> impl Display {
        let rules = (PuzzleKind::named(self.puzzle_name()).expect("it has been read").rules)(
            &self.settings,
        );
        fmt::from_fn(move |f| {
            let (_name, rules) = rules.split_once("\n\n").expect("rules begin with a name");
            let (moves, board) = (Move::legend(self.moves()), self.puzzle.body());
            writeln!(f, "Solve this puzzle on a grid.\n\n{rules}")?;
            writeln!(
                f,
                "Moves: {moves}.\nUp is towards the first row, and left towards the first column.\n"
            )?;
            write!(f, "The level:\n\n```\n{}\n```\n\n{TASK}", board.trim_end())
        })
    }

    /// Such as `kitten-5e1f0c3a9b7d2468`. It depends only on the puzzle, the rule options and the
    /// board, and is the same on every platform.
    pub fn id(&self) -> String {
        // The standard library's hash may change.
        let mut hasher = FnvHasher::default();
        hasher.write(self.settings.header().as_bytes());
        hasher.write(self.puzzle.body().as_bytes());
        format!("{}-{:016x}", self.puzzle_name(), hasher.finish())
    }
}
