//! The plain rules against Life cell by cell, and the fast engine against the plain rules.

use fearless_simd::Level as SimdLevel;
use proptest::prelude::*;

use super::{DaySearch, PackedRules, Tuning};
use crate::model::{AnyPuzzle, Cell, Check, Ending, Engine, Move, Verdict, solve_by};
use crate::puzzles::fishy::life;
use crate::puzzles::fishy::rules::{DayLimit, Fishy, Options, State};
use crate::search::{self, Budget, Outcome, Rules, Search, Status, seeded};

/// Random boards, with sides on and around those at which the bitboard takes more words.
fn fish() -> impl Strategy<Value = Vec<u64>> {
    let side = prop_oneof![3 => 1..=9usize, 1 => prop::sample::select(&[15, 16, 17, 31, 32, 33, 63, 64][..])];
    side.prop_flat_map(|side| {
        let row = any::<[u64; 3]>().prop_map(move |[a, b, c]| (a & (b | c)) >> (64 - side));
        prop::collection::vec(row, side)
    })
}

/// The target is the board after some random moves, which may outnumber the days allowed. Sometimes
/// one of its cells is flipped.
fn level() -> impl Strategy<Value = Fishy> {
    let walk = prop::collection::vec(prop::sample::select(Move::steps(true)), 1..9);
    let flags = (any::<bool>(), prop::bool::weighted(0.2));
    (fish(), any::<[u32; 2]>(), walk, 0..8u64, flags).prop_map(
        |(fish, urchin, walk, days, (may_wait, flip))| {
            let [row, col] = urchin.map(|line| line % fish.len() as u32);
            let options =
                Options { origin: 0, may_wait, erase_first: false, days: DayLimit::AsWritten };
            let start = State { fish: fish.clone(), urchin: Cell::new(row, col) };
            let mut level =
                Fishy { start: start.clone(), target: fish, written_days: days, options };
            let mut end = start;
            walk.into_iter().for_each(|mv| _ = level.step(&mut end, mv));
            level.target = end.fish;
            level.target[row as usize] ^= u64::from(flip) << col;
            level
        },
    )
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn bit_parallel_life_matches_life_cell_by_cell(fish in fish()) {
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
    fn the_engine_finds_the_same_length_as_the_general_search(level in level()) {
        prop_assume!(level.start.fish != level.target);
        let expected = match search::solve(&level, &Budget::new()) {
            Outcome::Solved(moves) => Some(moves.len()),
            _ => None,
        };
        let in_parts = Tuning { simd_level: SimdLevel::fallback(), part_words: 1 };
        let mut routes = Vec::new();
        for (tuning, threads) in [(Tuning::best(), 1), (in_parts, 1), (in_parts, 3)] {
            let budget = Budget::new().moves(level.written_days).threads(threads);
            let moves = match solve_by(&level.start, &budget, |solver| level.solve_tuned(tuning, solver)) {
                Verdict::Solved(solution) => solution.moves().map(<[Move]>::to_vec),
                Verdict::Unsolvable(_) => None,
                Verdict::Unknown(stopped) => panic!("{stopped}"),
            };
            prop_assert_eq!(moves.as_ref().map(Vec::len), expected);
            if let Some(moves) = &moves {
                prop_assert_eq!(Check::of(&mut *level.play(), moves).ending, Ending::Won);
            }
            routes.push(moves);
        }
        prop_assert_eq!(&routes[1], &routes[2]);
    }

    #[test]
    fn pausing_changes_no_move(level in level().prop_filter("one word", |level| level.side() <= 8)) {
        prop_assume!(level.start.fish != level.target);
        let rules = PackedRules::<1>::new(&level, SimdLevel::new());
        let budget = Budget::new().moves(level.written_days).threads(2);
        let [whole, paused] = [u64::MAX, 1].map(|turn| {
            let mut search = DaySearch::new(&rules, &level.start, 1, true, &budget).unwrap();
            (1..).find_map(|turns| match search.step(turn.saturating_mul(turns), None).unwrap() {
                Status::Paused => None,
                Status::Shortest(moves) => Some(Some(moves)),
                _ => Some(None),
            })
        });
        prop_assert_eq!(whole, paused);
    }

    #[test]
    fn never_is_reported_only_if_no_number_of_days_is_enough(level in level().prop_filter("small", |level| level.side() < 5)) {
        let unlimited = search::solve(&level.without_day_limit(), &Budget::new());
        for engine in [Engine::Fast, Engine::Plain] {
            if let Verdict::Unsolvable(why) = level.play().shortest(engine, &Budget::new()) {
                prop_assert_eq!(why.kind(), if unlimited == Outcome::Unsolvable { "never" } else { "out-of-days" });
            }
        }
    }
}
