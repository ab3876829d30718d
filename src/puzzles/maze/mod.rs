//! Chase mazes with thin walls: *Theseus and the Minotaur*, and *Mummy Maze*.

mod generate;
mod parse;
mod rules;
mod scene;
mod solve;

use std::sync::Arc;

use crate::level::{Format, Kind, RuleOption, Sectioned, Values};

pub const KIND: Kind = Kind {
    name: "maze",
    rules: include_str!("rules.txt"),
    example: include_str!("../../../examples/maze.txt"),
    options: &[
        RuleOption {
            key: "exit",
            default: "",
            values: Values::Cell,
            about: "the exit, if a piece covers it",
        },
        RuleOption {
            key: "key",
            default: "",
            values: Values::Cells,
            about: "a covered key; may repeat",
        },
        RuleOption {
            key: "trap",
            default: "",
            values: Values::Cells,
            about: "a covered trap; may repeat",
        },
    ],
    format: Format::Sectioned(Sectioned {
        letters: "TEXMVSZOK",
        fits: parse::fits,
        skip_case: None,
        read: |body, settings, _| Ok(Arc::new(parse::read(body, settings)?)),
    }),
    contest: None,
    generator: Some(&generate::GENERATOR),
};
