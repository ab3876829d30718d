//! PuzzleScript games through the command line.

pub mod common;

use std::collections::BTreeMap;

use common::{json_lines, outside_corpus, outwit};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const SOKOBAN: &str = include_str!("../examples/puzzlescript/sokoban.txt");
const KITTEN: &str = include_str!("../examples/puzzlescript/kitten.txt");

fn fields(line: &Value, names: &[&str]) -> Value {
    names.iter().map(|&name| line[name].clone()).collect()
}

#[test]
fn a_game_is_recognised_and_each_level_solved_and_checked() {
    let run = outwit(&["solve", "-", "--json"], SOKOBAN);
    assert_eq!((run.code, run.json_lines().len()), (0, 2), "{run:?}");
    for line in run.json_lines() {
        assert_eq!(fields(&line, &["puzzle", "shortest"]), json!(["puzzlescript", true]));
        let (level, moves) = (line["level"].to_string(), line["moves"].as_str().unwrap());
        let check =
            |moves| outwit(&["check", "-", moves, "--level", &level, "--json"], SOKOBAN).json();
        assert_eq!(check(moves)["result"], "won");
        assert_eq!(check(&moves[..moves.len() - 1])["result"], "unfinished");
        assert_eq!(check("X")["result"], "illegal", "the game has `noaction`");
    }
}

#[test]
fn a_broken_game_is_an_error_with_its_line_and_cause() {
    let broken = SOKOBAN.replace("| > Crate ]", "| > Crates ]");
    let line = 1 + broken.lines().position(|line| line.contains("Crates")).unwrap();
    let run = outwit(&["solve", "-"], broken);
    assert_eq!(run.code, 2);
    assert!(run.stderr.contains(&format!(":{line}:")), "{run:?}");
    assert!(run.stderr.contains("`crates` is not defined; did you mean `crate`?"), "{run:?}");
}

#[test]
fn a_bad_level_spoils_no_other() {
    let run = outwit(&["solve", "-", "--json"], SOKOBAN.replace("#P....#", "#P..?.#"));
    let verdicts: Vec<Value> =
        run.json_lines().iter().map(|line| line["verdict"].clone()).collect();
    assert_eq!((run.code, verdicts), (2, vec![json!("error"), json!("solved")]));
}

#[test]
fn a_time_limit_ends_a_move_that_would_take_hours() {
    let rule = "[ ] [ ] [ ] [ ] [ ] [ ] [ ] -> [ Mark ] [ no Mark ] [ Mark ] [ no Mark ] [ Mark ] [ no Mark ] [ Mark ]";
    let slow = SOKOBAN.replace("\nRULES\n", &format!("\nRULES\n{rule}\n"));
    for engine in ["fast", "plain"] {
        let run = outwit(
            &["solve", "-", "--level", "2", "--time-limit", "0.1", "--engine", engine, "--json"],
            &slow,
        );
        assert_eq!(fields(&run.json(), &["verdict", "stopped_by"]), json!(["unknown", "time"]));
    }
}

#[test]
fn the_kitten_game_agrees_with_the_built_in_puzzle() {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    let board = |_| {
        let (rows, columns) = (rng.random_range(2..9), rng.random_range(2..12));
        let mut cells: Vec<u8> =
            (0..rows * columns).map(|_| if rng.random_bool(0.25) { b'#' } else { b'.' }).collect();
        for (cell, piece) in
            rand::seq::index::sample(&mut rng, cells.len(), 3).into_iter().zip(*b"CK@")
        {
            cells[cell] = piece;
        }
        cells.chunks(columns).map(|row| format!("{}\n", str::from_utf8(row).unwrap())).collect()
    };
    let boards: Vec<String> = (0..150).map(board).collect();
    let game =
        format!("{}\nLEVELS\n{}", KITTEN.split_once("\nLEVELS\n").unwrap().0, boards.join("\n"));
    let built_in = format!("puzzle: kitten\n{}", boards.join("===\n"));
    for (command, figures) in
        [("solve", &["verdict", "length"][..]), ("analyze", &["states", "dead_states"])]
    {
        let [ours, theirs] =
            [&game, &built_in].map(|text| outwit(&[command, "-", "--json"], text).json_lines());
        assert_eq!(ours.len(), boards.len());
        for ((ours, theirs), board) in ours.iter().zip(&theirs).zip(&boards) {
            assert_eq!(fields(ours, figures), fields(theirs, figures), "{command}\n{board}");
        }
        assert!(ours.iter().filter(|line| line["verdict"] == "solved").count() > 20);
    }
}

#[test]
#[ignore = "needs the corpus that OUTWIT_CORPUS names"]
fn the_corpus_levels_get_their_recorded_lengths() {
    let recorded = json_lines(
        &std::fs::read_to_string(outside_corpus("puzzlescript/shortest.jsonl")).unwrap(),
    );
    assert_eq!(recorded.len(), 301);
    let mut without_goal = BTreeMap::new();
    for case in recorded {
        let file = outside_corpus("puzzlescript/demo").join(case["game"].as_str().unwrap());
        for engine in ["fast", "plain"] {
            let level = case["level"].to_string();
            let line = outwit(
                &["solve", file.to_str().unwrap(), "--level", &level, "--engine", engine, "--json"],
                "",
            )
            .json();
            let found =
                if line["verdict"] == "solved" { &line["length"] } else { &line["verdict"] };
            assert_eq!(found, &case["shortest"], "{engine}: {line}");
            if case["has_goal"] == false {
                without_goal.insert(file.clone(), line["why"]["kind"].clone());
            }
        }
    }
    assert!(
        !without_goal.is_empty() && without_goal.values().all(|kind| kind == "no-goal"),
        "{without_goal:?}"
    );
}
