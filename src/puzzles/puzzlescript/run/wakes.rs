//! Which rules need another look after a change.
//!
//! A rule that finds no match goes to sleep, and is passed over until some bit turns to the value
//! that one of its literals wants. Nothing else can give it a match. Lanes sleep likewise, until
//! something in them is given a motion.
//!
//! A rule that does wake may still need an object of which the board has none. So the last word of
//! a set is a roll of objects, and a board's roll has at least those that are on it.

use super::super::grid::Motion;
use super::program::{Lane, Layout, Literal, Probe, Rule};

/// Beyond this many words a set, a set for each rule would take too much memory.
const MOST_WORDS_TO_JOIN: usize = 64;

/// A bit for each rule, then one for each lane, then a word for the roll.
#[derive(Clone, Copy, Default)]
pub struct Set(u32);

pub struct Wakes {
    /// The length of a set.
    pub words: usize,
    /// Sets end to end. The first are those for each value of each plane.
    sets: Vec<u64>,
    /// The rules that can match while nothing moves, as at the start of a turn.
    pub at_rest: Set,
    /// Those of them that a motion can keep from matching.
    pub motion_shy: Set,
    /// For each motion, all that can happen in a turn that starts with it.
    pub after_key: [Set; 6],
}

impl Wakes {
    /// Also tells each rule and lane whom it wakes.
    pub fn new(
        rules: &mut [Rule],
        lanes: &mut [Lane],
        layout: &Layout,
        inputs: &[std::ops::Range<usize>; 5],
    ) -> Self {
        let words = (rules.len() + lanes.len()).div_ceil(64) + 1;
        let sets = vec![0; 2 * (layout.blank + 1) * words];
        let (at_rest, motion_shy, after_key) = Default::default();
        let mut wakes = Self { words, sets, at_rest, motion_shy, after_key };
        (wakes.at_rest, wakes.motion_shy) = (wakes.add(), wakes.add());
        let (still, mut stirred) = (vec![false; layout.blank + 1], vec![false; layout.blank + 1]);
        for (index, rule) in rules.iter().enumerate() {
            rule.literals().for_each(|literal| {
                wakes.insert(wakes.of(literal.plane as usize, literal.value), index)
            });
            if can_match(rule, layout, &still) {
                wakes.insert(wakes.at_rest, index);
                if rule.literals().any(|literal| !literal.value && layout.is_motion(literal.plane))
                {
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
            let bit = (words - 1) * 64 + plane - layout.changing_planes.start;
            wakes.insert(wakes.of(plane, true), bit);
            wakes.insert(wakes.at_rest, bit);
        }
        let first_input = inputs[0].start;
        for key in Motion::ALL {
            let own = inputs.get(key as usize).cloned().unwrap_or_default();
            stirred.fill(false);
            wakes.after_key[key as usize] =
                wakes.closure(rules, (0..first_input).chain(own).collect(), layout, &mut stirred);
        }
        for rule in rules {
            let needed =
                rule.probes.iter().flat_map(Probe::sole_literals).filter(|literal| literal.value);
            rule.needs =
                needed.fold(0, |roll, literal| roll | wakes.roll_bit(literal.plane as usize));
            let writes = rule.probes.iter().flat_map(|probe| &probe.writes);
            rule.wakes = wakes
                .join(writes.map(|write| wakes.of(write.plane as usize, write.value)).collect());
        }
        for (plane, set) in lanes.iter_mut().flat_map(|lane| &mut lane.objects) {
            *set = wakes.union(&[wakes.of(*plane, false), wakes.of(*plane, true)]);
        }
        wakes
    }

    /// Those of `waiting` that can match, given only the motions that they themselves can start.
    fn closure(
        &mut self,
        rules: &[Rule],
        mut waiting: Vec<usize>,
        layout: &Layout,
        stirred: &mut [bool],
    ) -> Set {
        let (set, mut before) = (self.add(), None);
        while before.replace(waiting.len()) != Some(waiting.len()) {
            waiting.retain(|&index| {
                let joins = can_match(&rules[index], layout, stirred);
                if joins {
                    self.insert(set, index);
                    let writes = rules[index].probes.iter().flat_map(|probe| &probe.writes);
                    writes.for_each(|write| stirred[write.plane as usize] |= write.value);
                }
                !joins
            });
        }
        set
    }

    /// Whom a bit of `plane` wakes by turning to `value`.
    #[inline(always)]
    pub fn of(&self, plane: usize, value: bool) -> Set {
        Set(((2 * plane + usize::from(value)) * self.words) as u32)
    }

    #[inline(always)]
    pub fn get(&self, set: Set) -> &[u64] {
        &self.sets[set.0 as usize..set.0 as usize + self.words]
    }

    /// The bit of an object's plane in a roll. Objects beyond the first 64 go without.
    #[inline]
    pub fn roll_bit(&self, plane: usize) -> u64 {
        self.get(self.of(plane, true))[self.words - 1]
    }

    fn add(&mut self) -> Set {
        self.sets.resize(self.sets.len() + self.words, 0);
        Set((self.sets.len() - self.words) as u32)
    }

    fn insert(&mut self, set: Set, index: usize) {
        self.sets[set.0 as usize + index / 64] |= 1 << (index % 64);
    }

    fn union(&mut self, sets: &[Set]) -> Set {
        let union = self.add();
        for (set, word) in sets.iter().flat_map(|set| (0..self.words).map(move |word| (set, word)))
        {
            self.sets[union.0 as usize + word] |= self.sets[set.0 as usize + word];
        }
        union
    }

    fn join(&mut self, sets: Box<[Set]>) -> Box<[Set]> {
        if self.words > MOST_WORDS_TO_JOIN { sets } else { Box::new([self.union(&sets)]) }
    }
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
