//! Why a level can't be won, as far as its bounds can tell.

use crate::model::Why;
use crate::puzzles::puzzlescript::compile::{CompiledGame, Features};
use crate::puzzles::puzzlescript::parse::syntax::Commands;
use crate::puzzles::puzzlescript::parse::win_conditions::{Quantifier, WinCondition};
use crate::puzzles::puzzlescript::plan::bounds::Bounds;

/// With these, a level is won only by all its win conditions at once.
const SAFE: Features = Features::basic_and(&[
    Features::AGAIN,
    Features::CHECKPOINT,
    Features::RESTART,
    Features::LOOP,
    Features::RANDOM_GROUP,
]);

/// Why the level can't be won, if the bounds show that. They cover every reachable board, so
/// whatever they exclude never happens.
pub fn why_unwinnable(game: &CompiledGame, bounds: &Bounds) -> Option<Why> {
    if !bounds.uses_only(game, SAFE) {
        return None;
    }
    let (kind, cause) = match (
        game.win_conditions.iter().find(|condition| !bounds.may_hold(condition)),
        game.uses(Commands::WIN),
    ) {
        (Some(condition), _) => (
            "out-of-reach",
            format!("the win condition on line {} can never hold in this level", condition.line),
        ),
        (None, _) if !game.win_conditions.is_empty() => return None,
        (None, true) => {
            ("out-of-reach", "no rule with `win` can ever match in this level".to_owned())
        }
        (None, false) => {
            ("no-goal", "the game has no win condition and no `win` command".to_owned())
        }
    };
    let missing = missing_object(game, bounds).map(|it| it + ", so ").unwrap_or_default();
    Some(Why::new(kind, format!("there is no way to win: {missing}{cause}")))
}

/// An object that the level plainly needs and can never have. If it has no solution, this is the
/// likely cause.
pub fn missing_object(game: &CompiledGame, bounds: &Bounds) -> Option<String> {
    if bounds.possible_cells(&game.player).is_empty() {
        let has_part = game.player.objects().iter().any(|&part| !bounds.cells(part).is_empty());
        let hint = " (it is defined with `and`, so one cell must hold all its parts; \
                    older engines read that as `or`)";
        return Some(format!("this level has no Player{}", if has_part { hint } else { "" }));
    }
    let missing = |condition: &WinCondition| {
        let has_subject = !bounds.possible_cells(&condition.subject).is_empty();
        let has_target = condition
            .target
            .as_ref()
            .is_none_or(|target| !bounds.possible_cells(target).is_empty());
        match (condition.quantifier, has_subject, has_target) {
            (Quantifier::Some, false, _) => {
                Some(format!("this level has no {}", condition.names[0]))
            }
            (Quantifier::Some | Quantifier::All, true, false) => Some(format!(
                "this level has no {} for {} to be on",
                condition.names[1], condition.names[0]
            )),
            _ => None,
        }
    };
    game.win_conditions.iter().find_map(missing)
}
