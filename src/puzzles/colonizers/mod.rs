//! Space Colonizers: absorb weaker enemies until you are strong enough to take the mine.

mod contest;
mod generate;
mod parse;
mod rules;
mod scene;
mod solve;

use std::sync::Arc;

use crate::level::{Format, Kind, RuleOption, Sectioned, Values};

pub const KIND: Kind = Kind {
    name: "colonizers",
    rules: include_str!("rules.txt"),
    example: include_str!("../../../examples/colonizers.txt"),
    options: &[
        RuleOption {
            key: "walk-back",
            default: "yes",
            values: Values::OneOf(&["yes", "no"]),
            about: "whether the player may step onto a cleared cell",
        },
        RuleOption {
            key: "mine",
            default: "enemy",
            values: Values::OneOf(&["enemy", "free"]),
            about: "free: stepping on the mine wins, and it takes no revenge",
        },
    ],
    format: Format::Sectioned(Sectioned {
        letters: "",
        fits: parse::fits,
        skip_case: Some(parse::skip_case),
        read: |case, settings, budget| Ok(Arc::new(parse::read(case, settings, budget)?)),
    }),
    contest: Some(&contest::CONTEST),
    generator: Some(&generate::GENERATOR),
};
