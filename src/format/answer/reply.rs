//! Finding the answer in a longer reply.

use crate::format::text::fenced_blocks;
use crate::search::{Budget, Stop};

/// What may stand between a label and its colon.
const MARKUP: [char; 7] = [' ', '*', '_', '"', '\'', '`', '}'];

/// These are claims only where they are the whole answer.
const BARE_CLAIMS: [&str; 3] = ["no", "none", "null"];
/// Each is without the `FILLER`, so `no solution` stands for "There is no valid solution" too.
const CLAIMS: [&str; 16] = [
    "unsolvable",
    "unwinnable",
    "unobtainable",
    "impossible",
    "no solution",
    "no solutions",
    "no solution possible",
    "no possible solution",
    "not possible",
    "not solvable",
    "not winnable",
    "cannot solved",
    "cannot won",
    "can t solved",
    "can t won",
    "no way win",
];
const FILLER: [&str; 16] = [
    "the", "this", "it", "there", "is", "s", "are", "has", "be", "to", "exists", "valid", "level",
    "puzzle", "maze", "text",
];

/// The parts of `text` that may be its answer, the likeliest first.
pub fn candidates<'a>(text: &'a str, budget: &Budget) -> Result<Vec<&'a str>, Stop> {
    let text = text.trim();
    let lower = text.to_ascii_lowercase();
    let enclosed = |open: &str, close: &str| {
        let start = lower.rfind(open)? + open.len();
        Some(&text[start..start + lower[start..].find(close)?])
    };
    let labelled = |label| after_label(&lower, label).map(|start| text[start..].trim_start());
    let marked = enclosed("<answer>", "</answer>").or_else(|| enclosed("\\boxed{", "}"));
    Ok(match marked.or_else(|| labelled("answer")) {
        Some(rest) => Vec::from_iter(beginnings(rest)),
        None => {
            let fenced = fenced_blocks(text, budget)?.pop();
            let fenced = fenced.map(|block| text[block].trim_matches(['`', '~']));
            let rest = ["solution", "moves"].map(labelled).into_iter().flatten();
            let rest = rest.min_by_key(|it| it.len()).into_iter().flat_map(beginnings);
            let last = paragraphs(text).last();
            [text].into_iter().chain(rest).chain(fenced).chain(last).collect()
        }
    })
}

/// An explanation may follow the answer, after a line break.
fn beginnings(text: &str) -> impl Iterator<Item = &str> {
    [text].into_iter().chain(paragraphs(text).next()).chain(text.lines().next())
}

fn paragraphs(text: &str) -> impl Iterator<Item = &str> {
    text.split("\n\n").flat_map(|it| it.split("\r\n\r\n"))
}

/// Where the text goes on after the last `label:` or `label is`.
fn after_label(text: &str, label: &str) -> Option<usize> {
    text.rmatch_indices(label).find_map(|(start, _)| {
        let rest = text[start + label.len()..].trim_start_matches(MARKUP);
        let verb = ["is", "are"].into_iter().find_map(|verb| rest.strip_prefix(verb));
        let rest = verb
            .filter(|rest| !rest.starts_with(char::is_alphabetic))
            .or_else(|| rest.strip_prefix([':', '：', '=']))?;
        Some(text.len() - rest.len())
    })
}

/// A reason may follow the claim, as in "Unsolvable: the dog is too near."
pub fn claims_no_solution(text: &str) -> bool {
    let essence = |text: &str| {
        let text = text.to_lowercase();
        let words = text.split(|it: char| !it.is_alphanumeric());
        // Four words are more than any claim has.
        Vec::from_iter(words.filter(|it| !it.is_empty() && !FILLER.contains(it)).take(4)).join(" ")
    };
    let mut clauses = text.split(['.', ',', ':', ';', '(', '—', '\n']).map(essence);
    let first = clauses.find(|it| !it.is_empty()).unwrap_or_default();
    CLAIMS.contains(&&*first) || BARE_CLAIMS.contains(&&*essence(text))
}
