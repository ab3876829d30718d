//! Two invariants of the board between turns, which make keys much shorter: some objects are never
//! present, and some sets of objects never have more than one member present.

use super::bounds::Bounds;
use crate::puzzles::puzzlescript::bitboard::Bitboard;
use crate::puzzles::puzzlescript::compile::{
    Block, CompiledGame, Features, Group, ObjectPlanes, OccupantSet, Rule, Term,
};
use crate::search::Stop;

/// With these, every turn runs its groups in order, and only a rule's terms make an object.
const SAFE: Features = Features::basic_and(&[
    Features::AGAIN,
    Features::CHECKPOINT,
    Features::RESTART,
    Features::WIN,
    Features::LOOP,
    Features::RANDOM_GROUP,
]);

/// The objects that are never on the board between turns, because a rule such as
/// `late [ X ] -> [ ]` always runs after the last rule that can create them.
pub fn transient_objects(game: &CompiledGame, initial: &ObjectPlanes) -> OccupantSet {
    let mut cleared = game.layers.set([]);
    if !SAFE.cover(game, |_| true) {
        return cleared;
    }
    for phase in [&game.early, &game.late] {
        // A loop that hits its limit of rounds skips the rest of its phase.
        let mut sure_to_run = true;
        for block in phase {
            for (rules, may_be_skipped) in repeating_sets(block) {
                if sure_to_run && !may_be_skipped {
                    rules.iter().for_each(|rule| cleared |= &always_replaced(game, rule));
                }
                let terms = rules.iter().flat_map(|rule| rule.terms());
                terms
                    .filter(|term| term.overwritten().next().is_some())
                    .for_each(|term| cleared.remove(term.new_occupant));
            }
            sure_to_run &= !block.looped;
        }
    }
    game.layers.set(
        cleared.ones().filter(|&occupant| initial.get(occupant).is_some_and(Bitboard::is_empty)),
    )
}

/// The sets of rules that repeat together, and so may run in any order. With each, whether some of
/// its matches may be skipped, after a blocked rigid movement or because the group is random.
fn repeating_sets(block: &Block) -> Vec<(Vec<&Rule>, bool)> {
    let may_skip = |group: &Group| group.rigid_tag != 0 || group.random;
    if block.looped {
        return vec![(block.rules().collect(), block.groups.iter().any(may_skip))];
    }
    block.groups.iter().map(|group| (group.rules.iter().collect(), may_skip(group))).collect()
}

/// The occupants that `rule` replaces wherever they are.
fn always_replaced(game: &CompiledGame, rule: &Rule) -> OccupantSet {
    let is_condition =
        |term: &&Term| term.occupants != *game.layers.members(term.layer) || !term.motions.is_all();
    let mut conditions = rule.terms().filter(is_condition);
    match (rule.cells().count(), conditions.next(), conditions.next()) {
        (1, Some(term), None) if term.motions.is_all() => game.layers.set(term.overwritten()),
        _ => game.layers.set([]),
    }
}

/// Disjoint sets of objects, such as the four sprites of a player, of which the whole board never
/// holds more than one instance. Objects in `skip` are left out.
pub fn mutex_groups(
    game: &CompiledGame,
    bounds: &Bounds,
    initial: &ObjectPlanes,
    skip: &OccupantSet,
) -> Result<Vec<OccupantSet>, Stop> {
    if !bounds.uses_only(game, SAFE) {
        return Ok(Vec::new());
    }
    let layers = &game.layers;
    let rules = bounds.live(game.rules())?;
    let mut ungrouped =
        layers.set((0..layers.objects).filter(|&object| !bounds.cells(object).is_empty()));
    ungrouped.difference_with(skip);
    let player = layers.set(game.player.objects().iter().copied());
    let whole_layers = (0..layers.count()).map(|layer| layers.members(layer).clone());
    let players = (0..layers.count()).map(|layer| layers.members(layer) & &player);
    let singles = (0..layers.objects).map(|object| layers.set([object]));
    let mut sets = Vec::new();
    for candidate in whole_layers.chain(players).chain(singles) {
        bounds.budget.poll()?;
        let set = &candidate & &ungrouped;
        let count: usize = set.ones().map(|object| initial[object].len()).sum();
        if !set.is_clear()
            && count <= 1
            && rules.iter().all(|rule| preserves_mutex(rule, &set, bounds))
        {
            ungrouped.difference_with(&set);
            sets.push(set);
        }
    }
    Ok(sets)
}

/// Whether `rule` keeps the board at no more than one member of `set`. It does if it creates none,
/// or if it creates one and removes the one that it matched.
fn preserves_mutex(rule: &Rule, set: &OccupantSet, bounds: &Bounds) -> bool {
    let is_outsider = |occupant| !set.contains(occupant) && !bounds.cells(occupant).is_empty();
    let makes =
        |term: &&Term| set.contains(term.new_occupant) && term.overwritten().any(is_outsider);
    let removes = |term: &Term| {
        let mut members = set.ones().filter(|&member| term.may_find(member));
        !term.occupants.ones().any(is_outsider)
            && members.all(|member| !set.contains(term.occupant_after(member)))
    };
    match rule.terms().filter(makes).count() {
        0 => true,
        1 => rule.terms().any(removes),
        _ => false,
    }
}
