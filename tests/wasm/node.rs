//! The library on wasm32, under Node. Each exported function is a test, which `node.test.js` runs.

#![cfg(target_family = "wasm")]

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use outwit::search::{Budget, Outcome, Rules, Step, Stop, solve};
use outwit::{
    DrawOptions, Ending, Engine, GenerateOptions, ImageFormat, Level, PuzzleKind, ReadOptions,
    Verdict,
};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn error(message: &str);
}

#[wasm_bindgen(start, private)]
fn print_panics() {
    std::panic::set_hook(Box::new(|panic| error(&panic.to_string())));
}

fn read(text: &str) -> Level {
    outwit::read(text).next().unwrap().unwrap()
}

#[wasm_bindgen]
pub fn each_example_is_solved_played_and_drawn() {
    // Asking for threads must be harmless where there are none.
    let budget = Budget::new().threads(4).time(Duration::from_secs(600));
    for kind in PuzzleKind::all() {
        let level = read(kind.example());
        let Verdict::Solved(solution) = level.solve(&budget) else { panic!("{kind:?}") };
        let moves = solution.moves().unwrap();
        assert_eq!(level.check(moves).ending, Ending::Won);
        assert_eq!(level.analyze(&budget).unwrap().length, Some(moves.len() as u64));
        assert_eq!(level.play(&Budget::new()).unwrap().can_win(&budget), Ok(true));
        for (format, start) in [
            (ImageFormat::Svg, &b"<svg"[..]),
            (ImageFormat::Png, b"\x89PNG"),
            (ImageFormat::Gif, b"GIF8"),
        ] {
            let image = level
                .replay(moves, &Budget::new())
                .unwrap()
                .draw(&DrawOptions::new(format), &budget)
                .unwrap();
            assert!(image.bytes.starts_with(start), "{kind:?} as {format:?}");
        }
    }
}

/// `usize` has 32 bits here, which could go unnoticed on the examples alone.
#[wasm_bindgen]
pub fn the_corpus_has_the_same_answers() {
    let corpora = [
        include_str!("../corpus/kitten.jsonl"),
        include_str!("../corpus/fishy.jsonl"),
        include_str!("../corpus/colonizers.jsonl"),
        include_str!("../corpus/maze.jsonl"),
        include_str!("../corpus/options.jsonl"),
    ];
    for line in corpora.into_iter().flat_map(str::lines) {
        let expected: Value = serde_json::from_str(line).unwrap();
        for engine in [Engine::Fast, Engine::Plain] {
            let (text, budget) = (expected["text"].as_str().unwrap(), Budget::new());
            let rule = expected["rule"].as_str().and_then(|rule| rule.split_once('='));
            let options = ReadOptions::new().engine(engine);
            let options = rule.into_iter().fold(options, |it, (name, value)| it.rule(name, value));
            let entry = outwit::entries(text.as_bytes(), &options, &budget).next().unwrap();
            let solved = json!(entry.solve(&budget));
            assert_eq!(solved["verdict"] == "unsolvable", expected["length"].is_null(), "{text}");
            assert!(
                solved["shortest"] == false || solved["length"] == expected["length"],
                "{text}"
            );
            assert_eq!(json!(entry.count_states(&budget))["states"], expected["states"], "{text}");
        }
    }
}

#[wasm_bindgen]
pub fn a_seed_gives_the_same_level_as_elsewhere() {
    let mut options = GenerateOptions::new(PuzzleKind::named("kitten").unwrap());
    (options.seed, options.min_length) = (7, Some(20));
    let mut text = String::new();
    let summary = outwit::generate(&options, &Budget::new(), |it| text = it.level.to_string());
    assert_eq!(summary.unwrap().found, 1);
    let rows = "###K.@..\n.#..#...\n.#.#C##.\n.#.#.###\n#..#..#.\n..#..#.#\n.##.#..#\n.....#..\n";
    assert_eq!(text, format!("puzzle: kitten\n8 8\n{rows}"));
}

/// A walk on an endless plane, which is never won.
struct Plane;

impl Rules for Plane {
    type State = u64;
    type Move = u64;
    type Reason = ();

    fn start(&self) -> (u64, Step<()>) {
        (0, Step::On)
    }

    fn moves(&self) -> &[u64] {
        &[1, 1 << 32]
    }

    fn step(&self, place: &mut u64, step: u64) -> Step<()> {
        *place += step;
        Step::On
    }

    fn key_words(&self) -> usize {
        1
    }

    fn pack(&self, place: &u64, key: &mut [u64]) {
        key[0] = *place;
    }

    fn unpack(&self, key: &[u64], place: &mut u64) {
        *place = key[0];
    }
}

fn stopped_by(budget: &Budget) -> Stop {
    let Outcome::Unknown(stopped) = solve(&Plane, budget) else { panic!("the plane has no end") };
    stopped.by
}

#[wasm_bindgen]
pub fn a_time_limit_stops_a_search_of_over_a_million_states() {
    // The limit doubles until the search gets that far, so a slow machine passes too.
    let gets_far = |milliseconds| {
        let states = Arc::new(AtomicU64::new(0));
        let seen = states.clone();
        let budget = Budget::new().time(Duration::from_millis(milliseconds));
        let budget = budget.progress(move |progress| {
            seen.store(progress.states, Relaxed);
            ControlFlow::Continue(())
        });
        assert_eq!(stopped_by(&budget), Stop::Time);
        states.load(Relaxed) > 1_000_000
    };
    assert!((8..17).map(|power| 1 << power).any(gets_far));
}

#[wasm_bindgen]
pub fn the_other_limits_stop_a_search() {
    assert_eq!(stopped_by(&Budget::new().memory(8 << 20)), Stop::Memory);
    assert_eq!(stopped_by(&Budget::new().states(1000)), Stop::States);
    assert_eq!(stopped_by(&Budget::new().progress(|_| ControlFlow::Break(()))), Stop::Interrupt);
}
