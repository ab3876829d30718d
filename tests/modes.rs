//! The modes of `solve`, lists of levels, and the commands that fall back on any solution.

pub mod common;

use common::outwit;
use serde_json::{Value, json};

/// Far too many positions for an exact search, though each crate is near a target.
fn warehouse() -> String {
    let game = include_str!("../examples/puzzlescript/sokoban.txt");
    let crates = "..*...*...*.\n..O...O...O.\n............\n".repeat(3);
    format!("{}LEVELS\nP...........\n{crates}", game.split_once("LEVELS").unwrap().0)
}

/// A crowded sea that has to be emptied, with more days than an exact search can look through.
fn long_fishy() -> String {
    let row = |row: u32| -> String {
        let is_fish = |column: u32| (row * 16 + column).wrapping_mul(2_654_435_761) >> 13 & 3 == 0;
        (0..16).map(|column| if is_fish(column) { 'O' } else { '.' }).chain(['\n']).collect()
    };
    let (sea, empty) = ((0..16).map(row).collect::<String>(), "................\n".repeat(16));
    format!("16 500\n0 1\n{sea}{empty}")
}

/// The mine is beyond any search of every walk, since the player may not walk back.
fn colonizers() -> String {
    let rows = "1 1 1 1 1 1 1 1 1 1 1 1\n".repeat(12);
    format!("walk-back: no\n12 12\n2{} 40\n1 1 12 12\n", &rows[1..rows.len() - 3])
}

const LIMITS: [&str; 4] = ["--threads", "1", "--max-states", "60000"];

fn solve(flags: &[&str], level: &str) -> (Value, i32) {
    let run = outwit(&[&["solve", "-", "--json"], flags].concat(), level);
    let mut report = run.json();
    report["seconds"].take();
    (report, run.code)
}

fn wins(report: &Value, level: &str) -> bool {
    outwit(&["check", "-", report["moves"].as_str().unwrap()], level).code == 0
}

#[test]
fn the_other_modes_solve_what_the_exact_search_cannot() {
    for level in [warehouse(), long_fishy(), colonizers()] {
        let plain = outwit(&[&["solve", "-", "--shortest"], &LIMITS[..]].concat(), &level);
        assert!(plain.code == 3 && plain.stdout.contains("--any"), "{plain:?}");

        let [_, any, best] = [&[][..], &["--any"], &["--best"]].map(|mode| {
            let flags = [mode, &LIMITS[..]].concat();
            let (report, code) = solve(&flags, &level);
            assert_eq!(
                json!([code, report["verdict"], report["shortest"]]),
                json!([0, "solved", false]),
                "{level}"
            );
            assert!(wins(&report, &level));
            let on_threads = [mode, &["--threads", "3"], &LIMITS[2..]].concat();
            assert_eq!(solve(&on_threads, &level).0, report, "a limit on states repeats");
            ["at_least", "length"].map(|field| report[field].as_u64().unwrap())
        });
        assert!([1, any[0], best[0], best[1] - 1, any[1] - 1].is_sorted(), "{any:?} {best:?}");
    }
}

#[test]
fn an_unproven_solution_says_how_to_look_further() {
    let text = outwit(&[&["solve", "-"], &LIMITS[..]].concat(), warehouse()).stdout;
    assert!(
        text.contains("A shorter solution may exist") && text.contains("--max-states"),
        "{text}"
    );
    let text = outwit(&["solve", "-", "--any"], warehouse()).stdout;
    assert!(text.contains("A shorter solution may exist") && text.contains("--best"), "{text}");
}

/// The proof for this level has no end within reach, so only the default limit ends the run. A slow
/// machine may have no solution by then.
#[test]
fn the_default_mode_ends_by_itself() {
    let report =
        common::outwit_as_typed(&["solve", "-", "--json", "--threads=1"], warehouse()).json();
    assert!(report["shortest"] == false || report["stopped_by"] == "time", "{report}");
}

#[test]
fn only_the_default_mode_has_a_default_time() {
    use outwit::{Engine, Mode};
    let seconds = |mode: Mode, engine, states| Some(mode.default_time(engine, states)?.as_secs());
    assert_eq!(seconds(Mode::default(), Engine::Fast, None), Some(10));
    assert_eq!(seconds(Mode::Auto, Engine::Fast, Some(1000)), None);
    assert_eq!(seconds(Mode::Auto, Engine::Plain, None), None);
    for mode in [Mode::Shortest, Mode::Any, Mode::Best] {
        assert_eq!(seconds(mode, Engine::Fast, None), None);
    }
}

#[test]
fn a_shortest_kitten_solution_is_the_same_in_every_mode_and_on_any_threads() {
    let level = std::fs::read_to_string("tests/corpus/large/kitten-long-60.txt").unwrap();
    let expected = solve(&["--shortest", "--threads", "1"], &level);
    assert_eq!(expected.0["shortest"], true);
    for flags in [&[][..], &["--best"], &["--best", "--threads", "3"]] {
        assert_eq!(solve(flags, &level), expected, "{flags:?}");
    }
}

#[test]
fn several_threads_find_a_solution_too() {
    let (report, _) = solve(&["--any", "--threads", "3"], &warehouse());
    assert!(wins(&report, &warehouse()));
}

#[test]
fn the_modes_agree_with_the_corpus() {
    for name in ["kitten", "fishy", "colonizers", "maze", "options"] {
        let lines = std::fs::read_to_string(format!("tests/corpus/{name}.jsonl")).unwrap();
        let levels = common::json_lines(&lines);
        let with_rule = |level: &Value| {
            let header = level["rule"].as_str().map(|rule| rule.replace('=', ": ") + "\n");
            header.unwrap_or_default() + level["text"].as_str().unwrap()
        };
        let file = Vec::from_iter(levels.iter().map(with_rule)).join("\n===\n");
        for flags in [&["--shortest"][..], &["--any"], &["--best"], &["--any", "--engine", "plain"]]
        {
            let reports = outwit(&[&["solve", "-", "--json"], flags].concat(), &file).json_lines();
            assert_eq!(reports.len(), levels.len());
            for (report, level) in reports.iter().zip(&levels) {
                let (found, shortest) = (report["length"].as_u64(), level["length"].as_u64());
                assert_eq!(report["verdict"] == "unsolvable", shortest.is_none(), "{level}");
                if report["shortest"] == false && flags != ["--best"] {
                    assert!([report["at_least"].as_u64(), shortest, found].is_sorted(), "{level}");
                } else {
                    assert_eq!(found, shortest, "{flags:?} {level}");
                }
            }
        }
    }
}

#[test]
fn a_limit_on_moves_binds_every_mode() {
    for mode in ["--engine=fast", "--shortest", "--any", "--best"] {
        let (report, code) = solve(&[mode, "--max-moves", "12"], &warehouse());
        assert_eq!(json!([code, report["why"]["kind"]]), json!([1, "max-moves"]));
    }
}

#[test]
fn a_hard_level_still_gets_a_replay_a_hint_and_a_fatal_move() {
    let shown = outwit(&[&["show", "-"], &LIMITS[..]].concat(), warehouse());
    assert!(shown.code == 0 && shown.stdout.contains("perhaps not the fewest"), "{shown:?}");
    assert!(shown.stderr.contains("--best"), "{shown:?}");

    // The last move pushes a crate against the top wall, along which there is no target.
    let checked = outwit(&[&["check", "-", "DDRRU", "--json"], &LIMITS[..]].concat(), warehouse());
    assert_eq!(checked.json()["last_winnable"], 4);

    let budget = outwit::search::Budget::new().states(60_000).threads(1);
    let mut session = outwit::read(warehouse()).next().unwrap().unwrap().play(&budget).unwrap();
    while let outwit::Hint::Move { next, .. } = session.hint(&budget).unwrap() {
        session.step(next, &budget).unwrap();
    }
    assert_eq!(*session.status(), outwit::search::Step::Won);
}

#[test]
fn level_takes_lists_and_ranges() {
    let file = ["CK\n"; 9].join("===\n");
    let run = |list: &str| outwit(&["solve", "-", "--json", "--level", list], &file);
    let levels =
        |list| Value::from_iter(run(list).json_lines().iter().map(|it| it["level"].clone()));
    assert_eq!(levels("3,7-9"), json!([3, 7, 8, 9]));
    assert_eq!(levels("8, 2-3,3"), json!([2, 3, 8]));

    // Levels past the end make one error, and cost the others nothing.
    let past = run("8-4000000000");
    assert_eq!((past.code, levels("8-4000000000")), (2, json!([8, 9, 10])));
    assert!(past.stderr.contains("has only 9 levels"), "{past:?}");

    for junk in ["0", "3-", "-3", "5-3", "1,,2", "x"] {
        assert_eq!(run(junk).code, 2, "{junk}");
    }
    let check = outwit(&["check", "-", "R", "--level", "1-2"], &file);
    assert!(check.code == 2 && check.stderr.contains("one number"), "{check:?}");
}
