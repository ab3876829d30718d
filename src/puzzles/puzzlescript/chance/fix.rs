//! Building the first outcome of every draw into the rules.

use crate::puzzles::puzzlescript::compile::{Cell, CompiledGame};

pub fn has_chance(game: &CompiledGame) -> bool {
    let mut groups = game.groups();
    groups.any(|group| group.random || group.rules.iter().any(|rule| rule.draws().next().is_some()))
}

/// `game` with no draws left in its cells. Its random groups stay, and take their first match.
pub fn with_fixed_draws(game: &CompiledGame) -> CompiledGame {
    let mut fixed = game.clone();
    let groups = fixed.groups_mut();
    let rules = groups.flat_map(|group| &mut group.rules);
    rules.flat_map(|rule| &mut rule.brackets).flatten().for_each(fix);
    fixed
}

fn fix(cell: &mut Cell) {
    for mut draw in std::mem::take(&mut cell.draws) {
        let outcome = draw.swap_remove(0);
        let Some(term) = cell.terms.iter_mut().find(|term| term.layer == outcome.layer) else {
            cell.terms.push(outcome);
            continue;
        };
        (term.replaced_motions, term.new_motion) = (outcome.replaced_motions, outcome.new_motion);
        if !outcome.replaced_occupants.is_clear() {
            (term.replaced_occupants, term.new_occupant) =
                (outcome.replaced_occupants, outcome.new_occupant);
        }
    }
}
