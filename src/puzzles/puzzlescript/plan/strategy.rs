//! Decides whether a rule's matches can all be rewritten at once, which is far faster than one by
//! one, and whether any match is left afterwards.

use crate::puzzles::puzzlescript::run::program::{
    Address, Literal, Pattern, RewriteStrategy, Write,
};

/// The plane and address of a bit that a pattern tests or writes, and the value that it expects or
/// sets.
type BitValue = (u32, Address, bool);

fn tests(pattern: &Pattern) -> impl Iterator<Item = BitValue> {
    pattern
        .guard
        .iter()
        .chain(&pattern.literals)
        .map(|literal| (literal.plane, literal.at, literal.value))
}

fn writes(pattern: &Pattern) -> impl Iterator<Item = BitValue> {
    pattern.writes.iter().map(|write| (write.plane, write.at, write.value))
}

fn conflicts(write: &Write, (plane, _, value): BitValue) -> bool {
    write.plane == plane && write.value != value
}

/// Rewriting one match can affect another only by setting a bit to the opposite of what the other
/// tests or writes. If no write can do that, every match stays valid and their order doesn't
/// matter.
///
/// A part may also invalidate its own match, as `[ A ] -> [ B ]` does, provided that no other part
/// writes. It is then rewritten once, with whichever match of the other parts comes first.
pub fn choose(patterns: &[Pattern], has_ellipsis: bool) -> RewriteStrategy {
    let writers = patterns.iter().filter(|pattern| !pattern.writes.is_empty()).count();
    let interferes = |(part, pattern): (usize, &Pattern)| {
        pattern.writes.iter().any(|write| {
            patterns.iter().enumerate().any(|(other_part, other)| {
                let is_own =
                    |&(_, at, _): &BitValue| writers == 1 && other_part == part && at == write.at;
                tests(other).chain(writes(other)).any(|bit| conflicts(write, bit) && !is_own(&bit))
            })
        })
    };
    if patterns.iter().any(|pattern| !pattern.rigid_marks.is_empty() || !pattern.draws.is_empty())
        || patterns.iter().enumerate().any(interferes)
    {
        RewriteStrategy::Sequential
    } else if has_ellipsis {
        RewriteStrategy::Aligned
    } else {
        RewriteStrategy::Simultaneous
    }
}

/// Whether rewriting a match always makes it stop matching. If so, the rule has no match left after
/// it has run, unless its own writes create one and so wake it.
pub fn invalidates_own_match(pattern: &Pattern) -> bool {
    let is_false = |literal: &Literal| {
        pattern.writes.iter().any(|write| {
            write.at == literal.at && write.plane == literal.plane && write.value != literal.value
        })
    };
    pattern.guard.iter().any(is_false)
        || pattern.clauses().any(|clause| clause.iter().all(is_false))
}

/// If only one part writes, makes it match only where it would change something, so that a rule
/// such as `[ A ] -> [ A B ]` can sleep once it is done. The rule's matches must be independent.
pub fn exclude_no_op_matches(patterns: &mut [Pattern]) {
    let mut writers = patterns.iter_mut().filter(|pattern| !pattern.writes.is_empty());
    let (Some(pattern), None) = (writers.next(), writers.next()) else { return };
    if invalidates_own_match(pattern) {
        return;
    }
    let signalling: Vec<&Write> =
        pattern.writes.iter().filter(|write| write.signals_change).collect();
    let not_yet_written =
        signalling.iter().zip(1..).map(|(&&Write { at, plane, value, .. }, nth)| Literal {
            at,
            plane,
            value: !value,
            ends_clause: nth == signalling.len(),
        });
    pattern.literals = pattern.literals.iter().copied().chain(not_yet_written).collect();
}
