//! Answering a contest input, which may hold hundreds of thousands of cases.

use super::CONTEST;
use crate::format::file::Cases;
use crate::format::text::{Lines, Span, field_count};
use crate::format::{ReadError, Settings};
use crate::model::Engine;
use crate::puzzles::colonizers::parse;
use crate::puzzles::colonizers::solve::Judge;
use crate::search::{Budget, for_each_parallel};

/// About so many bytes of cases are a thread's task.
const PART: usize = 1 << 18;
/// Where cases are longer than this, they use the threads themselves.
const LINES_TO_SEEK: usize = 16;

pub fn judge(
    mut body: Lines,
    settings: &Settings,
    engine: Engine,
    budget: &Budget,
    output: &mut String,
) -> Result<(), ReadError> {
    let mut cases = Cases::begin(&mut body)?;
    let verdicts = match in_parts(&body, settings, engine, budget) {
        Some(verdicts) if cases.allow(verdicts.len()) => verdicts,
        // Only a reading from the start can name the first fault and its line.
        _ => decide(body, &mut cases, settings, engine, budget)?,
    };
    output.reserve(verdicts.len() * (CONTEST.no.len() + 1));
    for can_win in verdicts {
        output.push_str(if can_win { CONTEST.yes } else { CONTEST.no });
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
    let (mut judge, mut verdicts) = (Judge::new(settings, budget)?, Vec::new());
    while cases.more(&body)? {
        budget.poll_periodically(verdicts.len())?;
        parse::read_into(&mut judge.level, &mut body, budget)?;
        verdicts.push(judge.can_win(engine, budget)?);
    }
    Ok(verdicts)
}

/// The cuts are guesses. But if every part reads as whole cases, then each cut was a true one.
fn in_parts(
    body: &Lines,
    settings: &Settings,
    engine: Engine,
    budget: &Budget,
) -> Option<Vec<bool>> {
    let threads = Some(budget.available_threads()).filter(|&threads| threads > 1)?;
    let (mut rest, mut parts) = (body.span(), Vec::new());
    while let Some(cut) = next_case(body, rest.start + PART) {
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

/// Where a case seems to begin soon after `offset`: only there do two numbers follow four.
fn next_case(body: &Lines, offset: usize) -> Option<usize> {
    let whole = body.span();
    let after = body.rest().as_bytes().get(offset - whole.start..)?;
    let start = offset + memchr::memchr(b'\n', after)? + 1;
    let mut lines = body.at(Span { start, ..whole });
    for _ in 0..LINES_TO_SEEK {
        if field_count(lines.next()?, 5) == 4 && field_count(lines.peek()?, 3) == 2 {
            return Some(lines.span().start);
        }
    }
    None
}
