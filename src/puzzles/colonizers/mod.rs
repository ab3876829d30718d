//! Space Colonizers: absorb weaker enemies until you are strong enough to take the mine.

#[cfg(feature = "cli")]
mod contest;
mod design;
mod generate;
mod parse;
mod rules;
mod scene;
mod solve;

#[cfg(test)]
mod test_support;

use std::sync::Arc;

use super::kind::PuzzleKind;
use crate::format::{PuzzleFormat, Reader, RuleOption, Sectioned, Values};

pub static KIND: PuzzleKind = PuzzleKind {
    format: PuzzleFormat {
        name: "colonizers",
        options: &[
            RuleOption {
                name: "walk-back",
                default: "yes",
                values: Values::OneOf(&["yes", "no"]),
                about: "whether the player may step onto a cleared cell",
            },
            RuleOption {
                name: "mine",
                default: "enemy",
                values: Values::OneOf(&["enemy", "free"]),
                about: "free: stepping on the mine wins, and it takes no revenge",
            },
        ],
        reader: Reader::Sectioned(Sectioned {
            letters: "",
            detect: parse::detect,
            skip_case: Some(parse::skip_case),
            read: |case, settings, budget| Ok(Arc::new(parse::read(case, settings, budget)?)),
        }),
    },
    rules: include_str!("rules.txt"),
    example: include_str!("../../../examples/colonizers.txt"),
    #[cfg(feature = "cli")]
    contest: Some(&contest::CONTEST),
    generator: Some(&generate::GENERATOR),
};
