//! Whether a rule's matches can be rewritten all at once, and whether any are left afterwards.

use crate::puzzles::puzzlescript::run::program::{Address, Literal, Method, Probe, Write};

/// A bit that a probe reads or writes, with the value that it wants there.
type Wish = (u32, Address, bool);

fn tests(probe: &Probe) -> impl Iterator<Item = Wish> {
    probe
        .gate
        .iter()
        .chain(&probe.literals)
        .map(|literal| (literal.plane, literal.at, literal.value))
}

fn writes(probe: &Probe) -> impl Iterator<Item = Wish> {
    probe.writes.iter().map(|write| (write.plane, write.at, write.value))
}

fn thwarts(write: &Write, (plane, _, value): Wish) -> bool {
    write.plane == plane && write.value != value
}

/// Rewriting one match can affect another only by turning a bit against what the other tests or
/// writes. If no write can do that, all matches hold to the end and their order is of no account.
///
/// A part may also spoil its own match, as `[ A ] -> [ B ]` does, if no other part writes. It is
/// then rewritten on meeting its first partner, whichever that is.
pub fn choose(probes: &[Probe], has_gap: bool) -> Method {
    let writers = probes.iter().filter(|probe| !probe.writes.is_empty()).count();
    let disturbs = |(part, probe): (usize, &Probe)| {
        probe.writes.iter().any(|write| {
            probes.iter().enumerate().any(|(other_part, other)| {
                let is_own =
                    |&(_, at, _): &Wish| writers == 1 && other_part == part && at == write.at;
                tests(other).chain(writes(other)).any(|wish| thwarts(write, wish) && !is_own(&wish))
            })
        })
    };
    if probes.iter().any(|probe| !probe.marks.is_empty()) || probes.iter().enumerate().any(disturbs)
    {
        Method::InOrder
    } else if has_gap {
        Method::Aligned
    } else {
        Method::Wholesale
    }
}

/// Whether rewriting a match always spoils it. Then the rule has no match left after it has run,
/// unless one of its own writes wakes it.
pub fn spoils_own_match(probe: &Probe) -> bool {
    let is_false = |literal: &Literal| {
        probe.writes.iter().any(|write| {
            write.at == literal.at && write.plane == literal.plane && write.value != literal.value
        })
    };
    probe.gate.iter().any(is_false) || probe.clauses().any(|clause| clause.iter().all(is_false))
}

/// Makes the only part that writes match only where it would change something, so that a rule
/// such as `[ A ] -> [ A B ]` can sleep once it is done. Its matches must be independent.
pub fn skip_idle_matches(probes: &mut [Probe]) {
    let mut writers = probes.iter_mut().filter(|probe| !probe.writes.is_empty());
    let (Some(probe), None) = (writers.next(), writers.next()) else { return };
    if spoils_own_match(probe) {
        return;
    }
    let telling: Vec<&Write> = probe.writes.iter().filter(|write| write.tells).collect();
    let undone = telling.iter().zip(1..).map(|(&&Write { at, plane, value, .. }, nth)| Literal {
        at,
        plane,
        value: !value,
        ends_clause: nth == telling.len(),
    });
    probe.literals = probe.literals.iter().copied().chain(undone).collect();
}
