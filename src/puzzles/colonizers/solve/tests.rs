//! The fast engine against the general search and the plain rules.

use std::ops::RangeInclusive;

use fearless_simd::Level as Vectors;
use proptest::prelude::*;

use super::{Judge, sweep};
use crate::format::Settings;
use crate::format::text::Lines;
use crate::model::{AnyPuzzle, Check, Ending, Engine, Move, Route, Solution, Verdict};
use crate::puzzles::colonizers::rules::Colonizers;
use crate::puzzles::colonizers::{KIND, parse};
use crate::search::{Budget, Rules, seeded};

/// A case whose strengths are near enough to one another for ties and revenge to matter. Scaled up,
/// their sums pass 64 bits.
fn case(rows: RangeInclusive<usize>, cols: RangeInclusive<usize>) -> impl Strategy<Value = String> {
    (rows, cols, prop_oneof![Just(1), Just(10u64.pow(18) / 40)]).prop_flat_map(
        |(rows, cols, scale)| {
            let strength = prop_oneof![6 => 0..4u64, 2 => 0..12u64, 1 => 0..=40u64];
            let row =
                prop::collection::vec(strength.prop_map(move |n| (n * scale).to_string()), cols);
            let places = [1..=rows, 1..=cols, 1..=rows, 1..=cols];
            (prop::collection::vec(row.prop_map(|row| row.join(" ")), rows), places).prop_map(
                move |(grid, [a, b, c, d])| {
                    format!("{rows} {cols}\n{}\n{a} {b} {c} {d}\n", grid.join("\n"))
                },
            )
        },
    )
}

fn settings(walk_back: bool, free_mine: bool) -> Settings {
    let mut settings = Settings::new(KIND.format.options);
    settings.add("walk-back", if walk_back { "yes" } else { "no" }, None).unwrap();
    settings.add("mine", if free_mine { "free" } else { "enemy" }, None).unwrap();
    settings
}

fn read(case: &str, settings: &Settings) -> Colonizers {
    parse::read(Lines::of(case), settings, &Budget::new()).unwrap()
}

fn length(verdict: Verdict) -> Option<usize> {
    let Verdict::Solved(solution) = verdict else { return None };
    assert!(solution.shortest);
    solution.moves().map(<[Move]>::len)
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn small_boards_get_the_plain_answer_from_any_position(
        case in case(1..=3, 1..=4),
        (walk_back, free_mine) in any::<(bool, bool)>(),
        moves in prop::collection::vec(prop::sample::select(&Move::STEPS[..]), 0..4),
        limit in prop_oneof![0..8u64, Just(u64::MAX)],
    ) {
        let (level, budget) = (read(&case, &settings(walk_back, free_mine)), Budget::new().moves(limit));
        let mut game = level.play();
        moves.into_iter().for_each(|mv| _ = game.step(mv));
        let plain = length(game.solve(Engine::Plain, &budget));
        prop_assert_eq!(length(game.solve(Engine::Fast, &budget)), plain);
        prop_assert_eq!(game.can_win(Engine::Fast, &budget), Ok(plain.is_some()));
    }

    /// A strip has few states, so the general search can follow it across a word of its key.
    #[test]
    fn one_judge_decides_case_after_case(
        cases in prop::collection::vec(prop_oneof![9 => case(1..=4, 1..=3), 2 => case(1..=2, 7..=9), 1 => case(1..=1, 14..=18), 1 => case(1..=1, 62..=66)], 1..4),
        free_mine: bool,
    ) {
        let (settings, budget) = (settings(true, free_mine), Budget::new());
        let mut judge = Judge::new(&settings, &budget).unwrap();
        for case in cases {
            parse::read_into(&mut judge.level, &mut Lines::of(&case), &budget).unwrap();
            prop_assert_eq!(judge.can_win(Engine::Fast, &budget), judge.can_win(Engine::Plain, &budget));
        }
    }

    #[test]
    fn the_sweep_agrees_with_the_conquest(
        case in prop_oneof![case(1..=9, 1..=30), case(1..=6, 62..=66), case(3..=4, 127..=130)],
        free_mine: bool,
    ) {
        let (level, budget) = (read(&case, &settings(true, free_mine)), Budget::new());
        prop_assume!(level.start != level.mine);
        let expected = level.play().can_win(Engine::Fast, &budget).unwrap();
        for vectors in [Vectors::new(), Vectors::fallback()] {
            prop_assert_eq!(sweep::mine_falls(&level, vectors, &budget), Ok(expected));
        }
    }

    #[test]
    fn large_boards_get_a_winning_walk_or_its_order(case in case(7..=12, 10..=14), free_mine: bool) {
        let (level, budget) = (read(&case, &settings(true, free_mine)), Budget::new());
        prop_assume!(level.start != level.mine);
        let start = level.start().0;
        match level.solve_within(&start, usize::MAX, &budget).unwrap().unwrap() {
            Verdict::Solved(solution) => {
                prop_assert_eq!(Check::of(&mut *level.play(), solution.moves().unwrap()).ending, Ending::Won);
                let listed = level.solve_within(&start, 0, &budget).unwrap();
                let Some(Verdict::Solved(Solution { route: Route::Order(order), .. })) = listed else { panic!("{listed:?}") };
                prop_assert_eq!(order.last(), Some(&level.mine));
            }
            Verdict::Unsolvable(why) => {
                // No step out of the land that was taken survives.
                let land = why.region.unwrap();
                let strength = land.iter().map(|cell| u128::from(level.strength_at(cell))).sum();
                for cell in land.iter().flat_map(|cell| level.size.neighbours(cell)).filter(|&cell| !land.contains(cell)) {
                    let mut state = crate::puzzles::colonizers::rules::State { player: cell, cleared: land.clone(), strength };
                    prop_assert!(matches!(level.fight(&mut state, cell), crate::search::Step::Lost(_)));
                }
            }
            Verdict::Unknown(_) => panic!("there is no limit"),
        }
    }
}
