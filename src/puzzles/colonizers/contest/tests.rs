//! The contest's verdict-only solvers against the general search and the plain flood fill.

use fearless_simd::Level as SimdLevel;
use proptest::prelude::*;

use super::case_solver::CaseSolver;
use super::wide_board;
use crate::format::text::Lines;
use crate::model::{AnyPuzzle, Engine};
use crate::puzzles::colonizers::parse;
use crate::puzzles::colonizers::test_support::{case, read, settings};
use crate::search::{Budget, seeded};

proptest! {
    #![proptest_config(seeded(1000))]

    /// A board of one row has few states, so the general search can check those of about 64 cells,
    /// where the cleared set grows to a second word of the key.
    #[test]
    fn one_solver_decides_case_after_case(
        cases in prop::collection::vec(prop_oneof![9 => case(1..=4, 1..=3), 2 => case(1..=2, 7..=9), 1 => case(1..=1, 14..=18), 1 => case(1..=1, 62..=66)], 1..4),
        free_mine: bool,
    ) {
        let (settings, budget) = (settings(true, free_mine), Budget::new());
        let mut solver = CaseSolver::new(&settings, &budget).unwrap();
        for case in cases {
            parse::read_into(&mut solver.level, &mut Lines::of(&case), &budget).unwrap();
            prop_assert_eq!(solver.can_win(Engine::Fast, &budget), solver.can_win(Engine::Plain, &budget));
        }
    }

    #[test]
    fn the_wide_fill_agrees_with_the_cell_by_cell_fill(
        case in prop_oneof![case(1..=9, 1..=30), case(1..=6, 62..=66), case(3..=4, 127..=130)],
        free_mine: bool,
    ) {
        let (level, budget) = (read(&case, &settings(true, free_mine)), Budget::new());
        prop_assume!(level.start != level.mine);
        let expected = level.play().can_win(Engine::Fast, &budget).unwrap();
        for simd_level in [SimdLevel::new(), SimdLevel::fallback()] {
            prop_assert_eq!(wide_board::can_take_mine(&level, simd_level, &budget), Ok(expected));
        }
    }
}
