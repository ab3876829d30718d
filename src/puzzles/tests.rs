//! What holds for every row of the table.

use std::time::Duration;

use super::named;
use crate::format::Settings;
use crate::generate::{Dice, Evaluator, Spec};
use crate::model::{Engine, Size, Verdict};
use crate::search::Budget;

fn hardest(name: &str, size: Size, pieces: Option<&str>, rules: &[(&str, &str)]) -> Spec {
    let kind = named(name).unwrap();
    let rules: Vec<_> = rules.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let mut settings = Settings::new(kind.format.options);
    settings.override_with(&rules).unwrap();
    Spec {
        format: &kind.format,
        settings,
        size,
        count: 1,
        seed: 0,
        min_length: None,
        max_length: None,
        unique: false,
        unsolvable: false,
        hardest: Some(Duration::MAX),
        pieces: pieces.map(Into::into),
        measure: false,
        engine: Engine::Fast,
    }
}

/// Candidates are rated by searches of their own, which reuse work from one mutation to the next.
#[test]
fn a_candidate_is_rated_by_the_length_that_the_plain_search_finds() {
    let kitten = |rows, cols, rules| hardest("kitten", Size::new(rows, cols), None, rules);
    let maze = |rows, cols, pieces| hardest("maze", Size::new(rows, cols), Some(pieces), &[]);
    let orders = [
        kitten(8, 8, &[]),
        kitten(5, 13, &[("wait", "yes")]),
        kitten(7, 5, &[("dog-steps", "1")]),
        kitten(7, 7, &[("goal", "touch")]),
        maze(4, 8, "M"),
        maze(7, 5, "V"),
        maze(3, 11, "S"),
        maze(6, 6, "Z"),
        maze(5, 5, "MSKO"),
        hardest("fishy", Size::new(4, 4), None, &[("days", "4")]),
        hardest("colonizers", Size::new(2, 4), None, &[]),
        hardest("sokoban", Size::new(6, 6), Some("2"), &[]),
    ];
    let budget = Budget::new().threads(1);
    for spec in &orders {
        let mut evaluator = Evaluator::new(spec, 1 << 20, &budget).unwrap();
        let mut dice = Dice::new(1, 0);
        let mut candidate = (named(spec.format.name).unwrap().generator.unwrap().candidate)(
            spec, &mut dice, &budget,
        )
        .unwrap();
        let (mut best, mut compared) = (0, 0);
        for round in 0..400 {
            candidate.mutate(&mut dice);
            // A high floor invites the quickest rating, and a low one the fullest.
            let rating = candidate.rate(&mut evaluator, [0, u64::MAX][round % 2]).unwrap();
            if rating.length > 0 {
                let (name, header) = (spec.format.name, spec.settings.header());
                let text = format!("puzzle: {name}\n{header}{}", candidate.body());
                let level = crate::read(&text).next().unwrap().unwrap();
                let Verdict::Solved(solution) = level.with_engine(Engine::Plain).solve(&budget)
                else {
                    panic!("no solution for\n{text}");
                };
                assert_eq!(solution.moves().unwrap().len() as u64, rating.length, "\n{text}");
                compared += 1;
            }
            best = best.max(rating.length);
            if rating.length < best / 2 {
                candidate.undo();
            }
        }
        assert!(compared > 100, "{} {}: only {compared}", spec.format.name, spec.size);
    }
}
