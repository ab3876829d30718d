//! The fast engine against the general search, on vectors and without.

use fearless_simd::Level as Vectors;
use proptest::prelude::*;

use crate::model::{AnyPuzzle, Cell, CellSet, Check, Ending, Engine, Puzzle, Size, Verdict};
use crate::puzzles::kitten::rules::{Kitten, Options, State};
use crate::search::{self, Budget, seeded};

/// Sides on and around the edges of blocks, tiles and words.
fn side() -> impl Strategy<Value = u32> {
    prop_oneof![1..10u32, 15..=17u32, 31..=33u32, 63..=65u32]
}

fn level(options: impl Strategy<Value = Options>) -> impl Strategy<Value = Kitten> {
    let size = (side(), side()).prop_map(|(rows, cols)| Size::new(rows, cols));
    let size = size.prop_filter("room, yet quick", |size| (3..=1200).contains(&size.area()));
    (size, 0.0..0.4, options).prop_flat_map(|(size, density, options)| {
        let walls = prop::collection::vec(prop::bool::weighted(density), size.area());
        let places = prop::sample::subsequence(size.cells().collect::<Vec<_>>(), 3).prop_shuffle();
        (walls, places, prop::bool::weighted(0.95)).prop_map(move |(walls, places, has_dog)| {
            let is_wall = |cell: &Cell| walls[size.index(*cell)] && !places.contains(cell);
            let start = State { cat: places[0], dog: has_dog.then_some(places[1]) };
            Kitten {
                walls: CellSet::of(size, size.cells().filter(is_wall)),
                kitten: places[2],
                start,
                options,
            }
        })
    })
}

fn assert_same(level: &Kitten, fast: Verdict, budget: &Budget) {
    match (fast, level.play().solve(Engine::Plain, budget)) {
        (Verdict::Solved(fast), Verdict::Solved(plain)) => {
            let moves = fast.moves().unwrap();
            assert_eq!(moves.len(), plain.moves().unwrap().len());
            assert_eq!(Check::of(&mut *level.play(), moves).ending, Ending::Won);
        }
        (Verdict::Unsolvable(fast), Verdict::Unsolvable(plain))
            if budget.max_moves() == u64::MAX =>
        {
            assert_eq!((fast.text(), &fast.region), (plain.text(), &plain.region));
        }
        (Verdict::Unsolvable(_), Verdict::Unsolvable(_)) => {}
        verdicts => panic!("{verdicts:?} for\n{}", level.text()),
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_flood_counts_the_plain_states(level in level(Just(Options::CONTEST))) {
        let plain = search::count_states(&level, &Budget::new()).unwrap();
        for (vectors, threads) in [(Vectors::new(), 3), (Vectors::fallback(), 1)] {
            prop_assert_eq!(level.flood_census(vectors, &Budget::new().threads(threads)), Ok(plain));
        }
    }

    #[test]
    fn the_race_ends_as_the_plain_search_does(level in level(Just(Options::CONTEST))) {
        let budget = Budget::new();
        for (head_start, vectors) in [(1, Vectors::new()), (1, Vectors::fallback()), (u64::MAX, Vectors::new())] {
            assert_same(&level, level.race(level.start, head_start, vectors, &budget), &budget);
        }
    }

    #[test]
    fn options_and_a_limit_on_moves_are_heeded(
        level in level((any::<bool>(), any::<bool>(), 1..=4u8).prop_map(
            |(may_wait, touch_wins, dog_steps)| Options { may_wait, touch_wins, dog_steps }
        )),
        limit in prop_oneof![0..40u64, Just(u64::MAX)],
    ) {
        let budget = Budget::new().moves(limit);
        assert_same(&level, level.race(level.start, 1, Vectors::new(), &budget), &budget);
    }
}
