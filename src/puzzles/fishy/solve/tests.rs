//! The plain rules against Life cell by cell, and the fast engine against the plain rules.

use fearless_simd::Level as Vectors;
use proptest::prelude::*;

use super::End;
use crate::model::{AnyPuzzle, Cell, Check, Ending, Engine, Move, Verdict};
use crate::puzzles::fishy::life;
use crate::puzzles::fishy::rules::{Days, Fishy, Options, State};
use crate::search::{self, Budget, Outcome, Rules, seeded};

/// Sides on and around those at which boards take more words.
fn fish() -> impl Strategy<Value = Vec<u64>> {
    let side = prop_oneof![3 => 1..=9usize, 1 => prop::sample::select(&[15, 16, 17, 31, 32, 33, 63, 64][..])];
    side.prop_flat_map(|side| {
        let row = any::<[u64; 3]>().prop_map(move |[a, b, c]| (a & (b | c)) >> (64 - side));
        prop::collection::vec(row, side)
    })
}

/// The target is where a random walk ends, which may be after the last day, or one cell off that.
fn level() -> impl Strategy<Value = Fishy> {
    let walk = prop::collection::vec(prop::sample::select(Move::steps(true)), 1..9);
    let flags = (any::<bool>(), prop::bool::weighted(0.2));
    (fish(), any::<[u32; 2]>(), walk, 0..8u64, flags).prop_map(
        |(fish, place, walk, days, (may_wait, spoil))| {
            let [row, col] = place.map(|line| line % fish.len() as u32);
            let options =
                Options { origin: 0, may_wait, erase_first: false, days: Days::AsWritten };
            let start = State { fish: fish.clone(), urchin: Cell::new(row, col) };
            let mut level =
                Fishy { start: start.clone(), target: fish, written_days: days, options };
            let mut end = start;
            walk.into_iter().for_each(|mv| _ = level.step(&mut end, mv));
            level.target = end.fish;
            level.target[row as usize] ^= u64::from(spoil) << col;
            level
        },
    )
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn life_on_words_is_life_on_cells(fish in fish()) {
        let side = fish.len() as i32;
        let at = |row: i32, col: i32| (0..side).contains(&row) && (0..side).contains(&col) && fish[row as usize] >> col & 1 == 1;
        let lives = |row: i32, col: i32| {
            let around = (0..9).filter(|&nth| nth != 4 && at(row + nth / 3 - 1, col + nth % 3 - 1)).count();
            around == 3 || (around == 2 && at(row, col))
        };
        let expected: Vec<u64> = (0..side).map(|row| (0..side).map(|col| u64::from(lives(row, col)) << col).sum()).collect();
        let mut stepped = fish.clone();
        life::step(&mut stepped);
        prop_assert_eq!(stepped, expected);
    }

    #[test]
    fn the_engine_finds_the_plain_length(level in level()) {
        prop_assume!(level.start.fish != level.target);
        let expected = match search::solve(&level, &Budget::new()) {
            Outcome::Solved(moves) => End::Won(moves.len() as u64),
            _ => End::NoWin,
        };
        for vectors in [Vectors::new(), Vectors::fallback()] {
            let (budget, mut moves) = (Budget::new().moves(level.written_days), Vec::new());
            prop_assert_eq!(level.search(&level.start, Some(&mut moves), vectors, &budget), Some(Ok(expected)));
            if let End::Won(days) = expected {
                let check = Check::of(&mut *level.play(), &moves);
                prop_assert_eq!((check.ending, moves.len() as u64), (Ending::Won, days));
            }
        }
    }

    #[test]
    fn never_means_that_no_number_of_days_would_do(level in level().prop_filter("small", |level| level.side() < 5)) {
        let endless = search::solve(&level.without_days(), &Budget::new());
        for engine in [Engine::Fast, Engine::Plain] {
            if let Verdict::Unsolvable(why) = level.play().solve(engine, &Budget::new()) {
                prop_assert_eq!(why.kind(), if endless == Outcome::Unsolvable { "never" } else { "out-of-days" });
            }
        }
    }
}
