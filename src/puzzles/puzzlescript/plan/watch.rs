//! Watch.

use std::ops::Range;

use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::run::program::{Lane, Layout, Literal, Probe, Rule};
use crate::puzzles::puzzlescript::run::watch::{Set, Wakes};

/// Also tells each rule and lane whom it wakes.
pub fn build(
    rules: &mut [Rule],
    lanes: &mut [Lane],
    layout: &Layout,
    inputs: &[Range<usize>; 5],
) -> Wakes {
    let mut wakes = Wakes::new(rules.len() + lanes.len(), layout.blank + 1);
    let (still, mut stirred) = (vec![false; layout.blank + 1], vec![false; layout.blank + 1]);
    for (index, rule) in rules.iter().enumerate() {
        rule.literals().for_each(|literal| {
            wakes.insert(wakes.of(literal.plane as usize, literal.value), index)
        });
        if can_match(rule, layout, &still) {
            wakes.insert(wakes.at_rest, index);
            if rule.literals().any(|literal| !literal.value && layout.is_motion(literal.plane)) {
                wakes.insert(wakes.motion_shy, index);
            }
        }
    }
    for (lane, index) in lanes.iter().zip(rules.len()..) {
        Motion::ACTIVE.iter().for_each(|&motion| {
            wakes.insert(wakes.of(lane.motions + motion as usize, true), index)
        });
    }
    for plane in layout.changing_planes.clone().take(64) {
        let bit = (wakes.words - 1) * 64 + plane - layout.changing_planes.start;
        wakes.insert(wakes.of(plane, true), bit);
        wakes.insert(wakes.at_rest, bit);
    }
    let first_input = inputs[0].start;
    for key in Motion::ALL {
        let own = inputs.get(key as usize).cloned().unwrap_or_default();
        stirred.fill(false);
        wakes.after_key[key as usize] =
            closure(&mut wakes, rules, (0..first_input).chain(own).collect(), layout, &mut stirred);
    }
    for rule in rules {
        let needed =
            rule.probes.iter().flat_map(Probe::sole_literals).filter(|literal| literal.value);
        rule.needs = needed.fold(0, |roll, literal| roll | wakes.roll_bit(literal.plane as usize));
        let writes = rule.probes.iter().flat_map(|probe| &probe.writes);
        rule.wakes =
            wakes.join(writes.map(|write| wakes.of(write.plane as usize, write.value)).collect());
    }
    for (plane, set) in lanes.iter_mut().flat_map(|lane| &mut lane.objects) {
        *set = wakes.union(&[wakes.of(*plane, false), wakes.of(*plane, true)]);
    }
    wakes
}

/// Those of `waiting` that can match, given only the motions that they themselves can start.
fn closure(
    wakes: &mut Wakes,
    rules: &[Rule],
    mut waiting: Vec<usize>,
    layout: &Layout,
    stirred: &mut [bool],
) -> Set {
    let (set, mut before) = (wakes.add(), None);
    while before.replace(waiting.len()) != Some(waiting.len()) {
        waiting.retain(|&index| {
            let joins = can_match(&rules[index], layout, stirred);
            if joins {
                wakes.insert(set, index);
                let writes = rules[index].probes.iter().flat_map(|probe| &probe.writes);
                writes.for_each(|write| stirred[write.plane as usize] |= write.value);
            }
            !joins
        });
    }
    set
}

/// Whether `rule` can match if the only motion planes with any bit are those that are `stirred`.
fn can_match(rule: &Rule, layout: &Layout, stirred: &[bool]) -> bool {
    let may_hold = |literal: &Literal| {
        !literal.value || !layout.is_motion(literal.plane) || stirred[literal.plane as usize]
    };
    rule.probes.iter().all(|probe| {
        probe.gate.iter().all(may_hold) && probe.clauses().all(|clause| clause.iter().any(may_hold))
    })
}
