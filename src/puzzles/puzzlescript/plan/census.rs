//! Two facts about the boards between turns that make keys much shorter.

use super::bounds::Bounds;
use crate::puzzles::puzzlescript::bits::Bits;
use crate::puzzles::puzzlescript::compile::{Block, Game, Picture, Rule, Term};
use crate::puzzles::puzzlescript::grid::Motions;

/// The objects that no turn leaves on the board: a rule such as `late [ X ] -> [ ]` always runs
/// after the last rule that can make them.
pub fn fleeting(game: &Game, opening: &Picture) -> Bits {
    let mut gone = game.layers.set([]);
    for phase in [&game.early, &game.late] {
        // A loop that gives up skips the rest of its phase.
        let mut sure_to_run = true;
        for block in phase {
            for (rules, may_be_banned) in repeating_sets(block) {
                if sure_to_run && !may_be_banned {
                    rules.iter().for_each(|rule| gone |= &swept(game, rule));
                }
                let terms = rules.iter().flat_map(|rule| rule.terms());
                terms
                    .filter(|term| term.victims().next().is_some())
                    .for_each(|term| gone.remove(term.put));
            }
            sure_to_run &= !block.looped;
        }
    }
    game.layers.set(gone.iter().filter(|&thing| opening.get(thing).is_some_and(Bits::is_empty)))
}

/// The sets of rules that may run in any order, and whether a rigid failure may skip any of them.
fn repeating_sets(block: &Block) -> Vec<(Vec<&Rule>, bool)> {
    if block.looped {
        return vec![(
            block.rules().collect(),
            block.groups.iter().any(|group| group.rigid_tag != 0),
        )];
    }
    block.groups.iter().map(|group| (group.rules.iter().collect(), group.rigid_tag != 0)).collect()
}

/// The things that `rule` replaces wherever they are.
fn swept(game: &Game, rule: &Rule) -> Bits {
    let asks = |term: &&Term| {
        term.things != *game.layers.members(term.layer) || term.motions != Motions::ALL
    };
    let mut conditions = rule.terms().filter(asks);
    match (rule.cells().count(), conditions.next(), conditions.next()) {
        (1, Some(term), None) if term.motions == Motions::ALL => game.layers.set(term.victims()),
        _ => game.layers.set([]),
    }
}

/// Disjoint sets of objects of which the board never holds more than one in all, such as the
/// four sprites of a player.
pub fn solitary(game: &Game, bounds: &Bounds, opening: &Picture, skip: &Bits) -> Vec<Bits> {
    let layers = &game.layers;
    let rules: Vec<&Rule> = game.rules().filter(|rule| bounds.sites(rule).is_some()).collect();
    let mut open =
        &layers.set((0..layers.objects).filter(|&object| !bounds.cells(object).is_empty())) - skip;
    let player = layers.set(game.player.objects().iter().copied());
    let whole_layers = (0..layers.count()).map(|layer| layers.members(layer).clone());
    let players = (0..layers.count()).map(|layer| layers.members(layer) & &player);
    let singles = (0..layers.objects).map(|object| layers.set([object]));
    let mut sets = Vec::new();
    for candidate in whole_layers.chain(players).chain(singles) {
        let set = &candidate & &open;
        let count: usize = set.iter().map(|object| opening[object].len()).sum();
        if !set.is_empty()
            && count <= 1
            && rules.iter().all(|rule| never_adds_a_second(rule, &set, bounds))
        {
            open = &open - &set;
            sets.push(set);
        }
    }
    sets
}

/// Given at most one member of `set` on the board, there is at most one after `rule` if the rule
/// makes none, or makes one and removes the one that it matched.
fn never_adds_a_second(rule: &Rule, set: &Bits, bounds: &Bounds) -> bool {
    let is_outsider = |thing| !set.contains(thing) && !bounds.cells(thing).is_empty();
    let makes = |term: &&Term| set.contains(term.put) && term.victims().any(is_outsider);
    let removes = |term: &Term| {
        let mut members = set.iter().filter(|&member| term.may_find(member));
        !term.things.iter().any(is_outsider)
            && members.all(|member| !set.contains(term.thing_after(member)))
    };
    match rule.terms().filter(makes).count() {
        0 => true,
        1 => rule.terms().any(removes),
        _ => false,
    }
}
