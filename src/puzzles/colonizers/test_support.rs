//! Random cases and helpers for the tests of the engine and of the contest's solvers.

use std::ops::RangeInclusive;

use proptest::prelude::*;

use super::rules::Colonizers;
use super::{KIND, parse};
use crate::format::Settings;
use crate::format::text::Lines;
use crate::search::Budget;

/// A case whose strengths are near enough to one another for ties and revenge to matter. Scaled up,
/// their sums pass 64 bits.
pub fn case(
    rows: RangeInclusive<usize>,
    cols: RangeInclusive<usize>,
) -> impl Strategy<Value = String> {
    (rows, cols, prop_oneof![Just(1), Just(10u64.pow(18) / 40)]).prop_flat_map(
        |(rows, cols, scale)| {
            let strength = prop_oneof![6 => 0..4u64, 2 => 0..12u64, 1 => 0..=40u64];
            let row =
                prop::collection::vec(strength.prop_map(move |n| (n * scale).to_string()), cols);
            let coordinates = [1..=rows, 1..=cols, 1..=rows, 1..=cols];
            (prop::collection::vec(row.prop_map(|row| row.join(" ")), rows), coordinates).prop_map(
                move |(grid, [a, b, c, d])| {
                    format!("{rows} {cols}\n{}\n{a} {b} {c} {d}\n", grid.join("\n"))
                },
            )
        },
    )
}

pub fn settings(walk_back: bool, free_mine: bool) -> Settings {
    let mut settings = Settings::new(KIND.format.options);
    settings.add("walk-back", if walk_back { "yes" } else { "no" }, None).unwrap();
    settings.add("mine", if free_mine { "free" } else { "enemy" }, None).unwrap();
    settings
}

pub fn read(case: &str, settings: &Settings) -> Colonizers {
    parse::read(Lines::of(case), settings, &Budget::new()).unwrap()
}
