//! `outwit audit`, and the secret tests that it is held to.

pub mod common;

use std::fs;
use std::path::Path;

use common::{Run, outwit};
use outwit::PuzzleKind;
use outwit::judging::{AuditReport, Contest};
use outwit::search::Budget;
use serde_json::{Value, json};
use tempfile::TempDir;

fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn audit(puzzle: &str, folder: &Path, flags: &[&str]) -> Run {
    outwit(&[&["audit", puzzle, folder.to_str().unwrap()], flags].concat(), "")
}

fn names(mistakes: &Value) -> Vec<&str> {
    mistakes.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

/// The audit of the secret tests for these rules.
fn audit_of_secret_tests(puzzle: &str, rules: &[&str], seed: u64) -> AuditReport {
    let rules = rules.iter().map(|rule| rule.split_once('=').unwrap());
    let rules = Vec::from_iter(rules.map(|(key, value)| (key.into(), value.into())));
    let contest = Contest::new(PuzzleKind::named(puzzle).unwrap(), &rules).unwrap();
    let mut audit = contest.audit().unwrap();
    for test in contest.secret_tests(seed, &Budget::new(), |_| {}).unwrap() {
        let answer = Ok(test.answer.as_bytes());
        audit.add(&test.name, test.input.as_bytes(), answer, &Budget::new()).unwrap();
    }
    audit.report()
}

#[test]
fn lists_what_is_let_through_and_how_near_the_limits_are() {
    let folder = folder_of(&[
        ("1.in", "1 3\nCK@\n"),
        ("1.ans", "No\n"),
        ("deep/er/2.in", "2 2\nC.\n.K\n"),
        ("deep/er/2.ans", "yes\r\nRLRD\r\n"),
        ("invalid_input/3.in", "junk"),
    ]);
    let run = audit("kitten", folder.path(), &["--json"]);
    let report = run.json();
    assert_eq!((run.code, &report["tests"], &report["faults"]), (1, &json!(2), &json!([])));
    let missed = names(&report["let_through"]);
    assert!(["dog-steps=3", "seen-by-cat", "slow-to-refute"].iter().all(|it| missed.contains(it)));
    assert!(!missed.contains(&"goal=touch") && !missed.contains(&"assumes-a-dog"));
    let columns = json!({"name": "columns", "reached": 3, "limit": 60, "test": "1.in"});
    assert_eq!(report["limits"][1], columns);
    let text = audit("kitten", folder.path(), &[]).stdout;
    assert!(text.contains(&format!("lets through {} of", missed.len())), "{text}");
    assert!(missed.iter().all(|name| text.contains(name)), "{text}");
}

#[test]
fn names_each_test_that_is_invalid_or_wrongly_answered() {
    let folder = folder_of(&[
        ("a.in", "1 3\nCK@ \n"),
        ("a.ans", "No\n"),
        ("b.in", "1 2\nCK\n"),
        ("b.ans", "No\n"),
        ("c.in", "1 2\nCK\n"),
    ]);
    let run = audit("kitten", folder.path(), &[]);
    let expected = [
        "3 faults in 3 tests",
        "a.in: invalid at 2:4: expected a line end",
        "b.in: its answer is wrong: the answer is Yes, not No",
        "c.in: can't read",
        // The invalid test would have rejected it.
        "goal=touch",
    ];
    assert!(run.code == 1 && expected.iter().all(|it| run.stdout.contains(it)), "{run:?}");
}

#[test]
fn adds_only_the_missing_tests_and_changes_no_file() {
    let own = [
        ("data/secret/1.in", "1 0\n0 0\n0\n0\n"),
        ("data/secret/1.ans", "Yes\n"),
        ("data/secret/added-fish-under-urchin.desc", "mine"),
    ];
    let folder = folder_of(&own);
    let rules = ["--json", "--rule", "days=5"];
    let run = audit("fishy", folder.path(), &[&rules[..], &["--add"]].concat());
    let added = run.json()["added"].as_array().unwrap().clone();
    assert!(run.code == 0 && (5..40).contains(&added.len()), "{run:?}");
    for name in added.iter().map(|name| Path::new(name.as_str().unwrap())) {
        let description = fs::read_to_string(folder.path().join(name.with_extension("desc")));
        assert!(name.starts_with("data/secret") && description.unwrap().contains("It rejects"));
    }
    for (name, text) in own {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
    let again = audit("fishy", folder.path(), &[&rules[..], &["--add"]].concat());
    assert_eq!((again.code, &again.json()["added"]), (0, &json!([])));
    assert_eq!(again.json()["tests"], added.len() + 1);
}

#[test]
fn adds_a_missing_answer_but_nothing_among_another_puzzles_tests() {
    let folder = folder_of(&[("1.in", "1 0\n0 0\n0\n1\n")]);
    let wrong = audit("kitten", folder.path(), &["--add"]);
    assert!(wrong.code == 1 && wrong.stdout.contains("No test is a valid kitten"), "{wrong:?}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    let right = audit("fishy", folder.path(), &["--add", "--json", "--rule", "days=0"]);
    assert_eq!((right.code, &right.json()["added"][0]), (0, &json!("1.ans")));
    assert_eq!(fs::read_to_string(folder.path().join("1.ans")).unwrap(), "No\n");
}

#[test]
fn bad_usage_and_limits_are_no_verdict() {
    let folder = folder_of(&[("1.in", "1 2\nCK\n"), ("1.ans", "Yes\nR\n"), ("empty/x", "")]);
    let root = folder.path();
    let runs = [
        (audit("kitten", &root.join("empty"), &[]), 2, "no .in file"),
        (audit("kitten", &root.join("missing"), &["--add"]), 2, "can't read"),
        (audit("colonizers", root, &["--rule", "walk-back=no"]), 2, "without walking back"),
        (audit("fishy", root, &["--rule", "days=9"]), 2, "at most 8 days"),
        (audit("kitten", root, &["--time-limit", "0"]), 3, "time"),
        (audit("kitten", root, &["--add", "--memory-limit", "1M"]), 3, "added"),
    ];
    for (run, code, words) in runs {
        assert!(run.code == code && run.stderr.contains(words) && run.stdout.is_empty(), "{run:?}");
    }
}

#[test]
fn secret_tests_pass_the_audit_under_other_rules() {
    let contests = [
        ("kitten", &["wait=yes", "goal=touch", "dog-steps=5"][..]),
        ("fishy", &["origin=1", "wait=yes", "erase=both", "days=3"]),
        ("fishy", &["days=0"]),
    ];
    for (puzzle, rules) in contests {
        let report = audit_of_secret_tests(puzzle, rules, 7);
        assert!(report.is_clean() && report.tests <= 60, "{rules:?}: {report:?}");
    }
}

#[test]
fn heavy_levels_are_unsolvable_and_take_work() {
    // Each has one of the audit's measures of work, and the least that it has to be.
    let orders = [
        ("kitten", "20x24", "states searched, for No", 5_000),
        ("fishy", "6x6", "states searched, for No", 5_000),
        ("colonizers", "60x70", "fights in a case, for no", 1_500),
    ];
    for (puzzle, size, measure, least) in orders {
        let folder = TempDir::new().unwrap();
        let path = folder.path().to_str().unwrap();
        let order = ["generate", puzzle, "--unsolvable", "--heavy", "--size", size, "--seed", "1"];
        let run = outwit(&[&order[..], &["--format", "contest", "-o", path]].concat(), "");
        assert_eq!(run.code, 0, "{run:?}");
        let report = audit(puzzle, folder.path(), &["--json"]).json();
        let limits = report["limits"].as_array().unwrap();
        let reached = &limits.iter().find(|it| it["name"] == measure).unwrap()["reached"];
        assert!(report["faults"] == json!([]) && reached.as_u64() >= Some(least), "{report}");
    }
    for order in [&["maze"][..], &["kitten", "--size", "61x5"], &["fishy", "--rule", "days=any"]] {
        let run = outwit(&[&["generate", "--unsolvable", "--heavy"], order].concat(), "");
        assert!(run.code == 2 && run.stdout.is_empty(), "{run:?}");
    }
}
