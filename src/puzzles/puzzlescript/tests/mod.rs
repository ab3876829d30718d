//! The language's tests, on small games of our own, and the checks against the outside corpus.

mod playthroughs;

use std::path::PathBuf;

use serde_json::Value;

fn corpus_path(name: &str) -> PathBuf {
    let root = std::env::var_os("OUTWIT_CORPUS").expect("OUTWIT_CORPUS names the corpus folder");
    PathBuf::from(root).join("puzzlescript").join(name)
}

fn corpus(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(corpus_path(name)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
