//! Levels whose answers come from other programs.

pub mod common;

use std::fs::read_to_string;
use std::path::Path;

use common::{json_lines, outside_corpus, outwit};
use serde_json::{Value, json};

const ENGINES: [&str; 2] = ["fast", "plain"];

/// Holds `solve` and `analyze` to every figure of every level in a corpus.
fn agrees_with(corpus: impl AsRef<Path>) {
    let levels = json_lines(&read_to_string(corpus).unwrap());
    let section = |level: &Value| {
        let rule = level["rule"].as_str().map(|rule| rule.replace('=', ": ") + "\n");
        rule.unwrap_or_default() + level["text"].as_str().unwrap()
    };
    let file = levels.iter().map(section).collect::<Vec<_>>().join("===\n");
    let agree = |args: &[&str], fields: &[&str]| {
        let reports = outwit(&[args, &["-", "--json"]].concat(), &file).json_lines();
        assert_eq!(reports.len(), levels.len());
        for (level, report) in levels.iter().zip(reports) {
            let verdict = if level["length"].is_null() { "unsolvable" } else { "solved" };
            assert_eq!(report["verdict"], verdict, "{args:?} gave {report} for {level}");
            assert_ne!(report["shortest"], false, "{args:?} gave {report} for {level}");
            for &field in fields {
                let found = report[field].to_string().replace('"', "");
                assert_eq!(found, level[field].to_string(), "{args:?} gave {report} for {level}");
            }
        }
    };
    for engine in ENGINES {
        agree(
            &["analyze", "--engine", engine],
            &["length", "shortest_count", "states", "dead_states"],
        );
        agree(&["solve", "--engine", engine], &["length"]);
        agree(&["analyze", "--only", "states", "--engine", engine], &["states"]);
    }
}

#[test]
fn kitten() {
    agrees_with("tests/corpus/kitten.jsonl");
}

#[test]
fn fishy() {
    agrees_with("tests/corpus/fishy.jsonl");
}

#[test]
fn colonizers() {
    agrees_with("tests/corpus/colonizers.jsonl");
}

#[test]
fn maze() {
    agrees_with("tests/corpus/maze.jsonl");
}

#[test]
fn options() {
    agrees_with("tests/corpus/options.jsonl");
}

#[test]
#[ignore = "needs OUTWIT_CORPUS"]
fn published_theseus_mazes() {
    agrees_with(outside_corpus("theseus.jsonl"));
}

#[test]
fn large_boards() {
    for engine in ENGINES {
        let report = |command: &[&str], name: &str| {
            let path = format!("tests/corpus/large/{name}.txt");
            outwit(&[command, &[&path, "--json", "--engine", engine]].concat(), "").json()
        };
        for (side, length) in [(60, 15_374), (120, 99_414), (240, 799_142)] {
            assert_eq!(report(&["solve"], &format!("kitten-long-{side}"))["length"], length);
        }
        for (name, states) in [("kitten-dense-60", 1_315_344), ("fishy-dense-8", 26_840)] {
            assert_eq!(report(&["solve"], name)["verdict"], "unsolvable");
            let counted = report(&["analyze", "--only", "states"], name);
            assert_eq!(
                json!([counted["verdict"], counted["states"]]),
                json!(["unsolvable", states])
            );
        }
    }
}
