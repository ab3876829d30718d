//! Fishy Study: steer Conway's Life to a target with an urchin that empties one cell a day.

#[cfg(feature = "cli")]
mod contest;
mod design;
mod generate;
mod life;
mod parse;
mod rules;
mod scene;
mod solve;

use std::sync::Arc;

use super::kind::PuzzleKind;
use crate::format::{PuzzleFormat, Reader, RuleOption, Sectioned, Values};

pub static KIND: PuzzleKind = PuzzleKind {
    format: PuzzleFormat {
        name: "fishy",
        options: &[
            RuleOption {
                name: "origin",
                default: "0",
                values: Values::OneOf(&["0", "1"]),
                about: "from where the file counts the urchin's row and column",
            },
            RuleOption {
                name: "wait",
                default: "no",
                values: Values::OneOf(&["no", "yes"]),
                about: "whether the urchin may stay",
            },
            RuleOption {
                name: "erase",
                default: "after",
                values: Values::OneOf(&["after", "both"]),
                about: "both: the urchin's cell is also emptied before neighbours are counted",
            },
            RuleOption {
                name: "days",
                default: "",
                values: Values::NumberOr("any"),
                about: "the most days, in place of the file's",
            },
        ],
        reader: Reader::Sectioned(Sectioned {
            letters: "O",
            detect: parse::detect,
            skip_case: None,
            read: |body, settings, _| Ok(Arc::new(parse::read(body, settings)?)),
        }),
    },
    rules: include_str!("rules.txt"),
    example: include_str!("../../../examples/fishy.txt"),
    #[cfg(feature = "cli")]
    contest: Some(&contest::CONTEST),
    generator: Some(&generate::GENERATOR),
};
