//! Kitten rescue: reach the kitten before a greedy dog reaches you.

#[cfg(feature = "cli")]
mod contest;
mod design;
mod generate;
mod parse;
mod rules;
mod scene;
mod solve;

use std::sync::Arc;

use super::kind::PuzzleKind;

use crate::format::{PuzzleFormat, Reader, RuleOption, Sectioned, Values};

pub static KIND: PuzzleKind = PuzzleKind {
    format: PuzzleFormat {
        name: "kitten",
        options: &[
            RuleOption {
                name: "wait",
                default: "no",
                values: Values::OneOf(&["no", "yes"]),
                about: "whether the cat may wait",
            },
            RuleOption {
                name: "goal",
                default: "survive",
                values: Values::OneOf(&["survive", "touch"]),
                about: "touch: the cat wins on arrival, before the dog moves",
            },
            RuleOption {
                name: "dog-steps",
                default: "2",
                values: Values::Between(1, 8),
                about: "how many steps the dog takes in a turn",
            },
        ],
        reader: Reader::Sectioned(Sectioned {
            letters: "CK",
            detect: parse::detect,
            skip_case: None,
            read: |body, settings, _| Ok(Arc::new(parse::read(body, settings)?)),
        }),
    },
    rules: include_str!("rules.txt"),
    example: include_str!("../../../examples/kitten.txt"),
    #[cfg(feature = "cli")]
    contest: Some(&contest::CONTEST),
    generator: Some(&generate::GENERATOR),
};
