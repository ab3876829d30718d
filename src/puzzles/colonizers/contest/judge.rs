//! Answering a contest input, which may hold hundreds of thousands of cases.
//!
//! A long input is cut between cases, so that its parts are both parsed and solved in parallel.

use super::case_solver::CaseSolver;
use crate::format::file::Cases;
use crate::format::text::{Lines, Span, field_count};
use crate::format::{ReadError, Settings};
use crate::model::Engine;
use crate::platform::for_each_parallel;
use crate::puzzles::colonizers::parse;
use crate::search::Budget;

pub const YES: &str = "UNOBTANIUM";
pub const NO: &str = "UNOBTAINABLE";

/// About how many bytes of cases a thread takes at a time.
const BYTES_PER_TASK: usize = 1 << 18;
/// How many lines are searched for the start of a case. Longer cases are not split off here, since
/// the rows of one case can be parsed in parallel.
const MAX_SCAN_LINES: usize = 16;

pub fn judge(
    mut body: Lines,
    settings: &Settings,
    engine: Engine,
    budget: &Budget,
    output: &mut String,
) -> Result<(), ReadError> {
    let mut cases = Cases::begin(&mut body)?;
    let verdicts = match decide_in_parallel(&body, settings, engine, budget) {
        Some(verdicts) if cases.allow(verdicts.len()) => verdicts,
        // Only reading from the start can report the first fault and its line.
        _ => decide(body, &mut cases, settings, engine, budget)?,
    };
    output.reserve(verdicts.len() * (NO.len() + 1));
    for can_win in verdicts {
        output.push_str(if can_win { YES } else { NO });
        output.push('\n');
    }
    Ok(())
}

fn decide(
    mut body: Lines,
    cases: &mut Cases,
    settings: &Settings,
    engine: Engine,
    budget: &Budget,
) -> Result<Vec<bool>, ReadError> {
    let (mut solver, mut verdicts) = (CaseSolver::new(settings, budget)?, Vec::new());
    while cases.more(&body)? {
        budget.poll_periodically(verdicts.len())?;
        parse::read_into(&mut solver.level, &mut body, budget)?;
        verdicts.push(solver.can_win(engine, budget)?);
    }
    Ok(verdicts)
}

/// Cuts the input into parts and decides each on a thread. The cuts are guesses, but if every part
/// parses as whole cases, each cut was between two cases. Otherwise this returns `None`.
fn decide_in_parallel(
    body: &Lines,
    settings: &Settings,
    engine: Engine,
    budget: &Budget,
) -> Option<Vec<bool>> {
    let threads = Some(budget.available_threads()).filter(|&threads| threads > 1)?;
    let (mut rest, mut parts) = (body.span(), Vec::new());
    while let Some(cut) = guess_case_start(body, rest.start + BYTES_PER_TASK) {
        parts.push((Span { end: cut, ..rest }, None));
        rest.start = cut;
    }
    if parts.is_empty() {
        return None;
    }
    parts.push((rest, None));
    let mut budgets = vec![budget.clone().threads(1); threads];
    for_each_parallel(&mut budgets, parts.iter_mut(), |budget, (span, verdicts)| {
        *verdicts = decide(body.at(*span), &mut Cases::default(), settings, engine, budget).ok();
    });
    let parts: Option<Vec<_>> = parts.into_iter().map(|(_, verdicts)| verdicts).collect();
    Some(parts?.concat())
}

/// Where a case seems to begin soon after `offset`: at a line of two numbers after a line of four.
fn guess_case_start(body: &Lines, offset: usize) -> Option<usize> {
    let whole = body.span();
    let after = body.rest().as_bytes().get(offset - whole.start..)?;
    let start = offset + memchr::memchr(b'\n', after)? + 1;
    let mut lines = body.at(Span { start, ..whole });
    for _ in 0..MAX_SCAN_LINES {
        if field_count(lines.next()?, 5) == 4 && field_count(lines.peek()?, 3) == 2 {
            return Some(lines.span().start);
        }
    }
    None
}
