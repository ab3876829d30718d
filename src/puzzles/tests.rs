//! What holds for every row of the table.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::named;
use crate::level::generate::{Order, Surveyor};
use crate::level::{Dice, Engine, Settings, Size, Verdict};
use crate::search::Budget;

fn hardest(name: &str, size: Size, pieces: Option<&str>, rules: &[(&str, &str)]) -> Order {
    let kind = named(name).unwrap();
    let rules: Vec<_> = rules.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let mut settings = Settings::new(kind.options);
    settings.overrule(&rules).unwrap();
    Order {
        kind,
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
        count_solutions: false,
    }
}

/// Drafts are rated by searches of their own, which keep what they can from tweak to tweak.
#[test]
fn a_draft_is_rated_by_the_length_that_the_plain_search_finds() {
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
    ];
    let (budget, never) = (Budget::new().threads(1), AtomicBool::new(false));
    for order in &orders {
        let mut surveyor = Surveyor::new(order, 1 << 20, &budget, &never).unwrap();
        let mut dice = Dice::new(1, 0);
        let mut draft = (order.kind.generator.unwrap().draft)(order, &mut dice, &budget).unwrap();
        let (mut best, mut compared) = (0, 0);
        for round in 0..400 {
            draft.tweak(&mut dice);
            // A high floor invites the quickest rating, and a low one the fullest.
            let rating = draft.rate(&mut surveyor, [0, u64::MAX][round % 2]).unwrap();
            if rating.length > 0 {
                let (name, header) = (order.kind.name, order.settings.header());
                let text = format!("puzzle: {name}\n{header}{}", draft.body());
                let level = crate::read(&text).next().unwrap().unwrap();
                let Verdict::Solved(solution) = level.play().solve(Engine::Plain, &budget) else {
                    panic!("no solution for\n{text}");
                };
                assert_eq!(solution.moves().unwrap().len() as u64, rating.length, "\n{text}");
                compared += 1;
            }
            best = best.max(rating.length);
            if rating.length < best / 2 {
                draft.undo();
            }
        }
        assert!(compared > 100, "{} {}: only {compared}", order.kind.name, order.size);
    }
}
