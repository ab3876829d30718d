//! Games that are refused, and sloppy ones that are accepted.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{TestGame, after, read};
use crate::model::{AnyPuzzle, Engine};
use crate::puzzles::puzzlescript::{KIND, parse};
use crate::search::Budget;

fn game() -> String {
    TestGame {
        rules: "[ > p | c ] -> [ > p | > c ]",
        win_conditions: "all c on x",
        map: "PC.X",
        ..TestGame::default()
    }
    .text()
}

/// Adds `line` at the top of a section, and asserts that the fault is on it, with this cause.
#[track_caller]
fn refuses(section: &str, line: &str, cause: &str) {
    let text = format!("\n{}", game()).replacen(
        &format!("{section}\n"),
        &format!("{section}\n{line}\n"),
        1,
    );
    let fault = read(&text).and_then(|mut levels| levels.remove(0)).err().expect("the game loads");
    assert!(fault.cause().contains(cause), "{fault}");
    assert!(line.lines().any(|line| Some(line) == text.lines().nth(fault.line() - 1)), "{fault}");
}

#[test]
fn chance_and_real_time_are_refused() {
    refuses("RULES", "random [ a ] -> [ b ]", "chance");
    refuses("RULES", "[ a ] -> [ random ab ]", "chance");
    refuses("RULES", "[ a ] -> [ randomdir a ]", "chance");
    refuses("", "realtime_interval 0.1", "real-time");
}

#[test]
fn plus_and_next_syntax_is_reported_as_such() {
    for (section, line) in [
        ("", "sprite_size 8"),
        ("", "case_sensitive"),
        ("", "TAGS"),
        ("", "// a comment"),
        ("OBJECTS", "Ghost copy:Wall"),
        ("OBJECTS", "Arrow:directions"),
        ("OBJECTS", "Ghost\n#ffffff80"),
        ("COLLISIONLAYERS", "--"),
        ("RULES", "global [ a ] -> [ b ]"),
        ("RULES", "[ a ] -> goto two"),
        ("RULES", "[ a ] -> undo"),
        ("RULES", "[ lclick a ] -> [ b ]"),
        ("RULES", "[ a:up ] -> [ b ]"),
        ("LEVELS", "section One"),
    ] {
        refuses(section, line, "PuzzleScript Plus or Next");
    }
}

#[test]
fn a_broken_line_is_named_with_its_cause() {
    for (section, line, cause) in [
        ("", "titel Oops", "not a prelude setting"),
        ("", "color_palette sepia", "not a palette"),
        ("", "background_color #12", "not a colour"),
        ("OBJECTS", "Ghost\nmauve", "expected a colour"),
        ("OBJECTS", "Ghost\nred\n01000", "no colour 1"),
        ("OBJECTS", "Ghost\nred", "no collision layer"),
        ("LEGEND", "a = b", "already defined"),
        ("LEGEND", "q = a and x or y", "can't mix"),
        ("LEGEND", "q = a and b", "can't share a cell"),
        ("LEGEND", "q = a or", "missing"),
        ("SOUNDS", "a explode 123", "expected `move`"),
        ("COLLISIONLAYERS", "background, a", "a layer to itself"),
        ("RULES", "[ a ] [ b ]", "no `->`"),
        ("RULES", "[ a | b ] -> [ a ]", "2 cells on the left and 1"),
        ("RULES", "[ a b ] -> [ ]", "can't share a cell"),
        ("RULES", "[ a ] -> [ ab ]", "which `ab`"),
        ("RULES", "[ a ] -> [ moving a ]", "no single match"),
        ("RULES", "[ ... | a ] -> [ ... | a ]", "start or end"),
        ("RULES", "[ no cx ] -> [ a ]", "`no` can't apply"),
        ("RULES", "late [ > a ] -> [ a ]", "after movement"),
        ("RULES", "+ [ a ] -> [ b ]", "a rule before it"),
        ("RULES", "startloop", "no `endloop`"),
        ("RULES", "( never closed", "never closed"),
        ("RULES", "LEVELS", "expected the WINCONDITIONS"),
        ("WINCONDITIONS", "most c on x", "starts with"),
        ("LEVELS", "P?", "not in the legend"),
    ] {
        refuses(section, line, cause);
    }
}

#[test]
fn expansion_is_capped() {
    let side = format!("[ {} ]", ["moving ax"; 30].join(" | "));
    refuses("RULES", &format!("{side} -> {side}"), "too many rules");
}

#[test]
fn what_the_language_only_warns_of_plays_as_usual() {
    for (from, to) in [
        ("\n", "\r\n"),
        ("RULES\n", "=====\nrules (a (nested)\ncomment)\n=====\n"),
        ("RULES\n", "RULES\n[ a ] [ b ] -> [ a ]\n[ cx no c ] -> [ ]\n"),
        ("| > c ]", "| > c sfx3 ] (no such sound) cancel"),
        ("SOUNDS\n", "SOUNDS\nsfx0\np move up 123\n"),
        ("COLLISIONLAYERS\n", "COLLISIONLAYERS\nc\n"),
        ("LEVELS\n", "LEVELS\nmessage Hello :(\n"),
        ("OBJECTS\n", "OBJECTS\n-----\n"),
    ] {
        assert_eq!(after(&game().replace(from, to), "R").0, ".PCX", "{to}");
    }
    assert_eq!(after(&format!("```\n{}```\n", game()), "R").0, ".PCX");
}

#[test]
fn a_game_is_distinguished_from_other_level_files() {
    assert!(parse::is_game(&game()) && parse::is_game(&game().replace("WINCONDITIONS", "")));
    assert!(!parse::is_game("Objects\nC.K\n===\nRules\nC.K\n"));
}

#[test]
fn no_damage_to_a_game_causes_a_panic() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let junk = [
        "", "(", ")", "\n", "[", "]", "|", "->", "...", "no", "+", "=", "é", "İ", "#", "0",
        "moving", "endloop",
    ];
    let (mut loaded, pieces) = (0, KIND.example.split_inclusive([' ', '\n']).collect::<Vec<_>>());
    for _ in 0..2000 {
        let mut damaged = pieces.clone();
        for _ in 0..rng.random_range(1..4) {
            let source = if rng.random() { &junk[..] } else { &pieces };
            damaged[rng.random_range(0..pieces.len())] = source.choose(&mut rng).unwrap();
        }
        for level in read(&damaged.concat()).into_iter().flatten().flatten() {
            level.play().solve(Engine::Fast, &Budget::new().states(20));
            loaded += 1;
        }
    }
    assert!(loaded > 200, "only {loaded} levels loaded");
}
