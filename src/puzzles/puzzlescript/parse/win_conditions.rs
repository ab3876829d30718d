//! The WINCONDITIONS section.

use super::lines::{Line, first_token, split_word};
use super::names::{Meaning, Names};
use super::prelude::as_written;
use crate::format::Fault;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantifier {
    All,
    Some,
    No,
}

/// `quantifier subject [on target]`
#[derive(Clone)]
pub struct WinCondition {
    pub line: usize,
    pub quantifier: Quantifier,
    pub subject: Meaning,
    pub target: Option<Meaning>,
    /// The names of the subject and the target, as they were written.
    pub names: [String; 2],
}

pub fn read(line: &Line, names: &Names) -> Result<WinCondition, Fault> {
    let (word, rest) = split_word(line.code_before_comment());
    let quantifier = match word {
        "all" => Quantifier::All,
        "some" | "any" => Quantifier::Some,
        "no" => Quantifier::No,
        _ => {
            return Err(
                line.fault(word, "a win condition starts with `all`, `some`, `any` or `no`")
            );
        }
    };
    let mut written = [as_written(line, split_word(rest).0), String::new()];
    let (subject, rest) = names.split_known(line, rest)?;
    let unexpected =
        |text| line.fault(text, format!("unexpected `{}` in a win condition", first_token(text)));
    let target = match split_word(rest) {
        ("" | "on", "") => None,
        ("on", text) => match names.split_known(line, text)? {
            (target, "") => {
                written[1] = as_written(line, split_word(text).0);
                Some(target.clone())
            }
            (_, extra) => return Err(unexpected(extra)),
        },
        _ => return Err(unexpected(rest)),
    };
    // The reference engine counts a stray `)` as a word, and then ignores the target.
    let target = target.filter(|_| line.code_before_comment().split_whitespace().count() == 4);
    Ok(WinCondition {
        line: line.number,
        quantifier,
        subject: subject.clone(),
        target,
        names: written,
    })
}
