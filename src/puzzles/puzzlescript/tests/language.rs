//! Each feature of the language, on a few cells.

use super::{TestGame, level};

use crate::model::{Engine, Move, Puzzle, Verdict};
use crate::puzzles::puzzlescript::KIND;
use crate::search::{Budget, Rules, Step};

/// Asserts the board after `moves`. Rows are separated by `/`, and rules by `;`.
#[track_caller]
fn plays(rules: &str, map: &str, moves: &str, expected: &str) {
    assert_eq!(TestGame::new(rules, "", map).after(moves), (expected.to_owned(), Step::On));
}

const PUSH: &str = "[ > p | c ] -> [ > p | > c ]";

#[test]
fn movement_is_blocked_by_edges_and_by_its_own_layer_only() {
    plays("", "P.#", "RR", ".P#");
    plays("", "P./..", "ULD", "../P.");
    plays("", "PX.", "R", ".(PX).");
    plays(PUSH, "PC..", "RRR", "..PC");
    plays(PUSH, "PCC.", "R", "PCC.");
}

#[test]
fn the_first_mover_by_columns_takes_a_cell_and_a_swap_blocks_both() {
    plays("[ a ] -> [ down a ]; [ b ] -> [ right b ]", ".A/B.", "X", ".A/.B");
    plays("[ a ] -> [ down a ]; [ b ] -> [ left b ]", "A./.B", "X", "../AB");
    plays("[ a ] -> [ right a ]; [ b ] -> [ left b ]", "AB", "X", "AB");
    plays("[ a ] -> [ right a ]", "AAA.", "X", ".AAA");
}

#[test]
fn relative_directions_turn_with_the_rule() {
    plays("[ < p | c ] -> [ < p | < c ]", ".PC", "L", "PC.");
    plays("right [ > p | c ] -> [ p | ^ c ]", "../PC/..", "R", ".C/P./..");
    plays("down [ > p | c ] -> [ p | v c ]", ".P./.C.", "D", ".P./C..");
    plays(&format!("horizontal {PUSH}"), "PC./C../...", "DR", ".PC/C../...");
}

#[test]
fn words_for_several_motions_carry_over_to_the_right() {
    plays("[ moving p ] [ c ] -> [ moving p ] [ moving c ]", "P.C./....", "RD", "..../.P.C");
    plays("[ vertical p ] [ c ] -> [ vertical p ] [ vertical c ]", "P.C./....", "RD", "..../.PC.");
    plays("[ orthogonal p ] -> [ a ]", "P", "X", "P");
    plays(
        "[ perpendicular p | c ] -> [ perpendicular p | perpendicular c ]",
        "PC/..",
        "D",
        "../PC",
    );
    plays("[ parallel p | c ] -> [ parallel p | parallel c ]", ".PC", "L", "PC.");
    plays("[ action p ] -> [ a ]", "P.", "RX", ".A");
    plays("[ stationary p ] -> [ a ]", "P.", "R", ".P");
    plays("[ stationary c ] -> [ a ]", "PC", "L", "PA");
}

#[test]
fn a_right_hand_side_clears_layers_and_keeps_or_stops_motion() {
    plays("[ x ] -> [ x a ]", "@", "X", "(AX)");
    plays("[ p ] -> [ a ]", "P.", "R", ".A");
    plays("[ > p ] -> [ a ]", "P.", "R", "A.");
    plays("[ x ] -> [ x p ]", "1.", "R", "(PX).");
    plays("[ x ] -> [ x no c ]", "@C", "X", "XC");
    plays("[ x no c ] -> [ y ]", "@X", "X", "(CX)Y");
}

#[test]
fn removing_an_object_with_no_leaves_its_motion() {
    plays("[ c ] -> [ left c ]; [ x ] -> [ x no c ]", ".@P", "L", ".(PX).");
    plays("[ c ] -> [ left c ]; [ x ] -> [ x no c ]", "#@P", "L", "#(PX).");
    plays("[ c ] -> [ right c ]; [ x ] -> [ x no c ]", "P@.", "R", ".XP");
}

#[test]
fn properties_and_aggregates_stand_for_their_members() {
    plays("[ > p | ab ] -> [ > p | > ab ]", ".APB.", "LRR", "A..PB");
    plays("right [ action p | ab | ] -> [ p | | ab ]", "PB.", "X", "P.B");
    plays("[ ax ] -> [ ]", "AXB", "X", "..B");
    plays("[ cx ] -> [ a ]", "@CX", "X", "ACX");
    plays("[ no ab no p ] -> [ x ]", "AP.", "X", "APX");
}

#[test]
fn properties_expand_in_the_order_of_the_legend() {
    plays("right [ ab ] [ x ] -> [ ] [ ab ]", "BAX", "X", "B.A");
    plays("right [ ba ] [ x ] -> [ ] [ ba ]", "ABX", "X", "A.B");
}

#[test]
fn matches_go_by_rows_or_columns_with_the_first_bracket_fastest() {
    plays("right [ a ] [ p ] -> [ b ] [ c ]", "PA/A.", "X", "CB/A.");
    plays("down [ a ] [ p ] -> [ b ] [ c ]", "PA/A.", "X", "CA/B.");
    plays("left [ a | a ] -> [ b | c ]", "AAA", "X", "CBA");
    plays("[ c ] [ c ] -> [ a ] [ b ]", "CC", "X", "BB");
}

#[test]
fn an_ellipsis_spans_any_gap_nearest_first() {
    plays("[ > p | ... | c ] -> [ | ... | p ]", "P.C.C", "R", "..P.C");
    plays("[ > p | ... | c ] -> [ | ... | p ]", "C.CP", "L", "C.P.");
    plays("right [ p | ... | ] -> [ p | ... | x ]", ".P../....", "X", ".PXX/....");
    plays("right [ a | ... | c | ... | b ] -> [ a | ... | | ... | b ]", "CAC.CBC", "X", "CA...BC");
}

#[test]
fn groups_and_loops_repeat_until_nothing_changes() {
    let (first, second) = ("right [ a | no ab ] -> [ a | b ]", "right [ b | no ab ] -> [ b | a ]");
    plays(&format!("{first}; {second}"), "A....", "X", "ABA..");
    plays(&format!("{first}; + {second}"), "A....", "X", "ABABA");
    plays(&format!("startloop; {first}; {second}; endloop"), "A....", "X", "ABABA");
}

#[test]
fn groups_and_loops_give_up_after_200_rounds() {
    let far = format!("{}A{}", ".".repeat(200), ".".repeat(9));
    plays("right [ a | ] -> [ | a ]", &format!("A{}", ".".repeat(209)), "X", &far);
    plays("startloop; [ a ] -> [ b ]; [ b ] -> [ a ]; endloop; [ a ] -> [ c ]", "A", "X", "A");
}

#[test]
fn late_rules_see_the_board_after_movement() {
    plays("late [ p x ] -> [ p ]", "PX", "R", ".P");
    plays("[ p x ] -> [ p ]", "PX", "R", ".(PX)");
}

#[test]
fn a_blocked_rigid_move_bans_its_group() {
    let body = "[ > p | c ] -> [ > p | > c ]; + rigid [ moving c | c ] -> [ moving c | moving c ]";
    plays(body, "PC./.C.", "R", ".PC/..C");
    plays(body, "PC./.C#", "R", "PC./.C#");
    plays(&body.replace("rigid", ""), "PC./.C#", "R", ".PC/.C#");
}

#[test]
fn again_goes_on_while_the_board_changes() {
    plays("down [ c | no wall ] -> [ > c | ] again", "C/././#", "X", "././C/#");
    plays("[ action p ] -> again; [ stationary p ] -> [ a ]", "P", "X", "P");
}

#[test]
fn an_endless_chain_is_an_illegal_move_that_changes_nothing() {
    let rules = "[ a ] -> [ c ]; [ b ] -> [ a ] again; [ c ] -> [ b ] again";
    let (board, step) = TestGame::new(rules, "", "AP.").after("R");
    assert!(board == "AP." && matches!(step, Step::Illegal(_)), "{board} {step:?}");
    let at_once =
        TestGame { prelude: "run_rules_on_level_start", rules, map: "AP.", ..TestGame::default() };
    assert!(matches!(at_once.after("").1, Step::Lost(_)));
}

#[test]
fn cancel_beats_restart_which_beats_the_rest() {
    plays("late [ p x ] -> cancel", "P.X", "RR", ".PX");
    plays("late [ p x ] -> restart; late [ p x ] -> win", "P.X", "RR", "P.X");
    plays("late [ p x ] -> restart; late [ p x ] -> cancel", "P.X", "RR", ".PX");
    plays("late [ p y ] -> checkpoint; late [ p x ] -> restart", "PY.X", "RRR", ".(PY).X");
}

#[test]
fn sounds_and_messages_change_nothing() {
    plays("[ p ] -> sfx0 message (not a comment; [ p ] -> [ a ]", "P", "X", "A");
}

#[test]
fn prelude_flags_affect_play() {
    let with = |prelude, rules, map, moves| {
        TestGame { prelude, rules, map, ..TestGame::default() }.after(moves).0
    };
    assert_eq!(with("run_rules_on_level_start", "[ a ] -> [ b ]", "A", ""), "B");
    assert_eq!(
        with("run_rules_on_level_start", "[ a ] -> [ b ]; [ action p ] -> restart", "AP.", "RX"),
        "BP."
    );
    assert_eq!(with("require_player_movement", "[ a ] -> [ b ]", "AP.", "L"), "AP.");
    assert_eq!(with("require_player_movement", "[ a ] -> [ b ]", "AP.", "R"), "B.P");
    let moves =
        |prelude| TestGame { prelude, map: "P", ..TestGame::default() }.level().moves().len();
    assert_eq!((moves(""), moves("noaction")), (5, 4));
}

/// The shortest solution, or the kind of reason why there is none.
fn solution(game: &TestGame) -> String {
    match crate::model::AnyPuzzle::play(&game.level()).shortest(Engine::Fast, &Budget::new()) {
        Verdict::Solved(solution) => Move::spell(solution.moves().unwrap()),
        Verdict::Unsolvable(why) => why.kind().to_owned(),
        Verdict::Unknown(_) => unreachable!(),
    }
}

#[test]
fn win_conditions_must_all_hold() {
    let solve = |win_conditions, map| solution(&TestGame::new(PUSH, win_conditions, map));
    assert_eq!(solve("all c on x", "XCP.CX"), "LRRR");
    assert_eq!(solve("some c on x", "X.CPCX"), "R");
    assert_eq!(solve("any cx; no p on y", "XCPY"), "L");
    assert_eq!(solve("no c on x", "P@."), "R");
    assert_eq!(solve("all c on x; some p on y", "Y.PCX"), "RLLL");
    // True from the start, but tested only after a move, even one that changes nothing.
    assert_eq!(solve("all c on x", "P"), "U");
}

#[test]
fn a_win_is_ignored_at_the_start_of_a_level_but_not_in_the_turns_after() {
    let solve = |rules| {
        solution(&TestGame {
            prelude: "run_rules_on_level_start",
            rules,
            win_conditions: "no a",
            map: "AP",
        })
    };
    assert_eq!(solve("[ a ] -> [ b ] win"), "U");
    assert_eq!(solve("[ a ] -> [ b ] again"), "U");
    assert_eq!(solve("[ b ] -> [ ]; [ a ] -> [ b ] again"), "");
}

#[test]
fn a_level_with_no_way_to_win_says_so() {
    let solve = |rules, win_conditions, map| solution(&TestGame::new(rules, win_conditions, map));
    assert_eq!(solve(PUSH, "", "PC."), "no-goal");
    assert_eq!(solve("[ p x ] -> win", "", "P#X"), "out-of-reach");
    assert_eq!(solve(PUSH, "some c on x", "CP.X"), "out-of-reach");
    assert_eq!(solve(PUSH, "all c on x", "PCC.X"), "out-of-reach");
    assert_eq!(solve(PUSH, "all x on c", "PCXX"), "exhausted");
    assert_eq!(solve("[ p x ] -> win", "", "PX"), "RU");
}

#[test]
fn short_rows_are_padded_and_a_level_reads_back_from_its_text() {
    plays("", "P../C", "X", "P../CCC");
    let text = TestGame::new(PUSH, "", "P@./.").level().text();
    assert_eq!(super::after(&text, "R").0, ".(PX)C/...");
}

#[test]
fn a_small_sokoban_position_is_one_word() {
    assert_eq!(level(KIND.example).key_words(), 1);
}
