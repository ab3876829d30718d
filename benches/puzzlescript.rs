//! How fast the plain search finds new positions in PuzzleScript games, on one thread and on all.
//!
//! Each level is far too large to finish, so each run stops at the same number of states.

use std::time::Instant;

use outwit::search::Budget;
use outwit::{Engine, Verdict};

const SOKOBAN: &str = include_str!("../examples/puzzlescript/sokoban.txt");
const PUSH: &str = "[ > Player | Crate ] -> [ > Player | > Crate ]";
const STATES: u64 = 500_000;
const RUNS: usize = 3;

const WAREHOUSE: &str = "\
##############
#O..........O#
#..*..#...*..#
#....*#.*....#
#.##.....##..#
#..*..P...*..#
#....#..#....#
#O.O......O.O#
##############
";

/// Each takes the place of Sokoban's one rule, and leans on another part of the engine.
const GAMES: [(&str, &str); 5] = [
    ("push", PUSH),
    (
        "again",
        "[ > Player | Crate ] -> [ > Player | > Crate ]\n\
        [ action Player ] -> cancel\n\
        left [ stationary Crate no Mark | no Wall no Player no Crate | Wall ] -> [ > Crate | | Wall ] again",
    ),
    ("ellipsis", "[ > Player | ... | Crate ] -> [ > Player | ... | > Crate ]"),
    ("brackets", "[ > Player | Crate ] [ Crate no Mark ] -> [ > Player | > Crate ] [ > Crate ]"),
    (
        "rigid",
        "rigid [ > Player | Crate ] -> [ > Player | > Crate ]\n\
        + rigid [ moving Crate | Crate ] -> [ moving Crate | moving Crate ]",
    ),
];

fn main() {
    let (preamble, _) = SOKOBAN.split_once("LEVELS").expect("the example has levels");
    println!("{:<10}{:>20}{:>20}", "game", "states/s, 1 thread", "all threads");
    for (name, rules) in GAMES {
        let text = format!("{}LEVELS\n{WAREHOUSE}", preamble.replace(PUSH, rules));
        let [one, all] = [Budget::new().threads(1), Budget::new()].map(|budget| {
            let best = (0..RUNS).map(|_| seconds(&text, &budget)).fold(f64::MAX, f64::min);
            STATES as f64 / best
        });
        println!("{name:<10}{one:>20.0}{all:>20.0}");
    }
}

fn seconds(text: &str, budget: &Budget) -> f64 {
    let began = Instant::now();
    let level = outwit::read(text).next().expect("there is a level").expect("the game loads");
    let verdict = level.with_engine(Engine::Plain).solve(&budget.clone().states(STATES));
    assert!(matches!(verdict, Verdict::Unknown(_)), "the search ended early: {verdict:?}");
    began.elapsed().as_secs_f64()
}
