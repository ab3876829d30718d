//! Fills in a program's [`WatchLists`]: which rules each change to the board must wake.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::run::program::{Layout, Literal, MovingLayer, Pattern, Rule};
use crate::puzzles::puzzlescript::run::watch::{SetId, WatchLists};
use crate::search::{Budget, Stop};

/// Also stores in each rule and moving layer what its own writes wake, and in each rule the objects
/// that it requires.
pub fn build(
    rules: &mut [Rule],
    moving_layers: &mut [MovingLayer],
    layout: &Layout,
    inputs: &[Range<usize>; 5],
    budget: &Budget,
) -> Result<WatchLists, Stop> {
    let mut lists = WatchLists::new(rules.len() + moving_layers.len(), layout.blank + 1);
    let no_planes = FixedBitSet::new();
    for (index, rule) in rules.iter().enumerate() {
        rule.literals().for_each(|literal| {
            lists.insert(lists.watchers(literal.plane as usize, literal.value), index)
        });
        if can_match(rule, layout, &no_planes) {
            lists.insert(lists.at_rest, index);
            if rule.literals().any(|literal| !literal.value && layout.is_motion(literal.plane)) {
                lists.insert(lists.blocked_by_motion, index);
            }
        }
    }
    for (moving_layer, index) in moving_layers.iter().zip(rules.len()..) {
        Motion::MOVING.iter().for_each(|&motion| {
            lists.insert(lists.watchers(moving_layer.motions + motion as usize, true), index)
        });
    }
    for plane in layout.changing_planes.clone().take(64) {
        let bit = (lists.words - 1) * 64 + plane - layout.changing_planes.start;
        lists.insert(lists.watchers(plane, true), bit);
        lists.insert(lists.at_rest, bit);
    }
    let first_input = inputs[0].start;
    for input in Motion::ALL {
        let own = inputs.get(input as usize).cloned().unwrap_or_default();
        lists.after_input[input as usize] =
            closure(&mut lists, rules, (0..first_input).chain(own).collect(), layout, budget)?;
    }
    for rule in rules {
        budget.poll()?;
        let needed =
            rule.patterns.iter().flat_map(Pattern::unit_literals).filter(|literal| literal.value);
        rule.required_objects =
            needed.fold(0, |mask, literal| mask | lists.presence_bit(literal.plane as usize));
        let writes = rule.patterns.iter().flat_map(Pattern::possible_writes);
        rule.wake_sets = lists
            .join(writes.map(|write| lists.watchers(write.plane as usize, write.value)).collect());
    }
    for (plane, set) in moving_layers.iter_mut().flat_map(|moving_layer| &mut moving_layer.objects)
    {
        *set = lists.union(&[lists.watchers(*plane, false), lists.watchers(*plane, true)]);
    }
    Ok(lists)
}

/// The rules of `pending` that can match in a turn whose only motions are those that these rules
/// create.
fn closure(
    lists: &mut WatchLists,
    rules: &[Rule],
    mut pending: Vec<usize>,
    layout: &Layout,
    budget: &Budget,
) -> Result<SetId, Stop> {
    let mut active_planes = FixedBitSet::with_capacity(layout.blank + 1);
    let (set, mut before) = (lists.add(), None);
    while before.replace(pending.len()) != Some(pending.len()) {
        budget.poll()?;
        pending.retain(|&index| {
            let joins = can_match(&rules[index], layout, &active_planes);
            if joins {
                lists.insert(set, index);
                let writes = rules[index].patterns.iter().flat_map(Pattern::possible_writes);
                active_planes
                    .extend(writes.filter(|write| write.value).map(|write| write.plane as usize));
            }
            !joins
        });
    }
    Ok(set)
}

/// Whether `rule` can match while every motion plane outside `active_planes` is clear.
fn can_match(rule: &Rule, layout: &Layout, active_planes: &FixedBitSet) -> bool {
    let may_hold = |literal: &Literal| {
        !literal.value
            || !layout.is_motion(literal.plane)
            || active_planes.contains(literal.plane as usize)
    };
    rule.patterns.iter().all(|pattern| {
        pattern.guard.iter().all(may_hold)
            && pattern.clauses().all(|clause| clause.iter().any(may_hold))
    })
}
