//! How well `difficulty` and plain length agree with the order in which authors put their levels.
//!
//! `cargo bench --bench difficulty -- FOLDER` reads each PuzzleScript game in a folder. The limits
//! are on states, so the figures differ between machines only by the levels that hit the backstop.

use std::path::PathBuf;
use std::time::Duration;

use outwit::search::Budget;
use outwit::{Mode, ReadOptions, Verdict};
use rayon::prelude::*;

const MAX_STATES: u64 = 50_000;
/// For the few games in which one move takes long.
const BACKSTOP: Duration = Duration::from_secs(2);
/// A game counts if this many of its levels are measured.
const MIN_LEVELS: usize = 5;

fn main() {
    let Some(folder) = std::env::args().skip(1).find(|arg| !arg.starts_with('-')) else {
        return println!("give a folder of PuzzleScript games");
    };
    let files = std::fs::read_dir(folder).expect("a folder").map(|entry| entry.unwrap().path());
    let games: Vec<_> = Vec::from_iter(files).par_iter().map(measure).collect();
    let games = Vec::from_iter(games.into_iter().filter(|levels| levels.len() >= MIN_LEVELS));
    println!("{} levels of {} games", games.iter().map(Vec::len).sum::<usize>(), games.len());
    let [difficulty, length] = [0, 1].map(|nth| {
        let column = |levels: &Vec<[f64; 2]>| Vec::from_iter(levels.iter().map(|it| it[nth]));
        Vec::from_iter(games.iter().map(|levels| spearman(&column(levels))))
    });
    let wins = difficulty.iter().zip(&length).filter(|(one, other)| one > other).count();
    let losses = difficulty.iter().zip(&length).filter(|(one, other)| one < other).count();
    for (name, mut values) in [("difficulty", difficulty), ("length", length)] {
        values.sort_by(f64::total_cmp);
        let (mean, median) = (mean(&values), values[values.len() / 2]);
        println!("{name:<10}  Spearman's rho: mean {mean:.3}, median {median:.3}");
    }
    println!("difficulty agrees better in {wins} games, and length in {losses}");
}

/// The difficulty and the length of each level that has both.
fn measure(file: &PathBuf) -> Vec<[f64; 2]> {
    let budget = || Budget::new().threads(1).states(MAX_STATES).time(BACKSTOP);
    let (text, options) =
        (std::fs::read(file).unwrap_or_default(), ReadOptions::new().mode(Mode::Any));
    let levels =
        outwit::entries(&text, &options, &budget()).filter_map(|it| it.read(&budget()).ok());
    let measured = levels.filter_map(|level| {
        let difficulty = level.difficulty(&budget()).ok()??;
        let Verdict::Solved(solution) = level.solve(&budget()) else { return None };
        Some([difficulty, solution.moves()?.len() as f64])
    });
    measured.collect()
}

/// The rank correlation of `values` with their order. Equal values share their ranks.
fn spearman(values: &[f64]) -> f64 {
    let count =
        |is_counted: &dyn Fn(&&f64) -> bool| values.iter().filter(is_counted).count() as f64;
    let middle = (values.len() - 1) as f64 / 2.0;
    let rank = |value: &f64| count(&|&it| it < value) + (count(&|&it| it == value) - 1.0) / 2.0;
    let ranks = Vec::from_iter(values.iter().map(|value| rank(value) - middle));
    let places = Vec::from_iter((0..values.len()).map(|place| place as f64 - middle));
    let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
    dot(&ranks, &places)
        / (dot(&ranks, &ranks) * dot(&places, &places)).sqrt().max(f64::MIN_POSITIVE)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
