//! Builds a captioned [`Replay`] from a solver's verdict or from a list of moves.

use super::replay::{Highlight, Replay, title};
use crate::format::Level;
use crate::model::{
    CellSet, Check, Ending, Move, Position, Route, Solution, Verdict, grouped, plural,
};

/// Replays the solution, or highlights the reason why there is none.
pub fn of_verdict(level: &Level, verdict: Verdict) -> Replay {
    let stopped = verdict.is_solvable().err();
    let (mut moves, mut highlight) = Default::default();
    let caption = match verdict {
        Verdict::Solved(Solution { route: Route::Moves(solution), shortest }) => {
            moves = solution;
            match (Vec::len(&moves), shortest) {
                (0, _) => "Won at the start, with no moves.".into(),
                (count, true) => {
                    format!("Solved in {}, the fewest possible.", plural(grouped(count), "move"))
                }
                (count, false) => {
                    format!("Solved in {}, perhaps not the fewest.", plural(grouped(count), "move"))
                }
            }
        }
        Verdict::Solved(Solution { route: Route::Order(cells), .. }) => {
            let region = CellSet::of(level.start().scene().size, cells.iter().copied());
            highlight = Highlight { region: Some(region), focus: cells.last().copied() };
            format!(
                "Solved by taking {}. The walk is too long to draw.",
                plural(grouped(cells.len()), "cell")
            )
        }
        Verdict::Unsolvable(why) => {
            let caption = format!("Unsolvable: {}.", why.text());
            highlight = Highlight { region: why.region, focus: why.focus };
            caption
        }
        Verdict::Unknown(stopped) => format!("Not known to be solvable: {}.", stopped.by),
    };
    Replay { start: level.start(), title: title(level), moves, caption, highlight, stopped }
}

/// Replays moves until the game ends or one is illegal, and drops the rest.
pub fn of_moves(level: &Level, mut moves: Vec<Move>) -> Replay {
    let mut position = level.start();
    let Check { ending, last_move, reason } = Check::of(&mut *position, &moves);
    let place = match last_move.checked_sub(1) {
        Some(nth) => format!("at move {last_move} ({})", moves[nth]),
        None => "at the start".into(),
    };
    let caption = match ending {
        Ending::Won => format!("Won in {}.", plural(grouped(last_move), "move")),
        Ending::Lost => format!("Lost {place}: {reason}."),
        Ending::Illegal => format!("Illegal {place}: {reason}."),
        Ending::Unfinished if moves.is_empty() => String::new(),
        Ending::Unfinished => format!("Unfinished after {}.", plural(grouped(last_move), "move")),
    };
    let has_failed = matches!(ending, Ending::Lost | Ending::Illegal);
    let focus = position.scene().player().filter(|_| has_failed);
    moves.truncate(position.played() as usize);
    let highlight = Highlight { region: None, focus };
    Replay { start: level.start(), title: title(level), moves, caption, highlight, stopped: None }
}

/// One position of `level`, with no moves and no caption.
pub fn of_position(level: &Level, start: Box<dyn Position>) -> Replay {
    let (moves, caption, highlight, stopped) = Default::default();
    Replay { start, title: title(level), moves, caption, highlight, stopped }
}
