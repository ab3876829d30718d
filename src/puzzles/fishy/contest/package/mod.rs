//! Fishy Study as a problem package: its statement, samples and programs.

use crate::contest::package::{Problem, Source, Submission};
use crate::format::Settings;
use crate::model::{Cell, Move};
use crate::puzzles::fishy::parse;
use crate::puzzles::fishy::rules::{DayLimit, Fishy, Options, State};
use crate::search::Rules;

/// The urchin's walk in the first sample. Under all options it eats on each day, and no shorter
/// walk gives the same fish.
const WALK: [Move; 3] = [Move::Right, Move::Down, Move::Down];

pub fn problem(settings: &Settings, yes: &str, no: &str) -> Problem {
    let options = Options::new(settings);
    let walk = &WALK[..fixed_days(options).unwrap_or(u64::MAX).min(WALK.len() as u64) as usize];
    let validator = Source::input_validator(include_str!("input_validator.cpp"));
    Problem {
        name: "Fishy Study",
        origin: "Codeforces gym 102946 F",
        statement: statement(options, walk.len()),
        samples: samples(options, walk),
        has_storyboard: true,
        picture_width: 0.25 + 0.2 * walk.len() as f32,
        input_validator: validator.with("ORIGIN", options.origin),
        output_validator: Source::verdict_validator(yes, no),
        submissions: submissions(options),
    }
}

/// The limit that replaces the input's.
fn fixed_days(options: Options) -> Option<u64> {
    if let DayLimit::AtMost(days) = options.days { Some(days) } else { None }
}

fn samples(options: Options, walk: &[Move]) -> Vec<String> {
    let level = |written_days, urchin, fish: &[u64], target: &[u64]| Fishy {
        start: State { fish: fish.into(), urchin },
        target: target.into(),
        written_days,
        options,
    };
    let mut steered = level(3, Cell::new(1, 0), &[0b0100, 0b0010, 0b0110, 0b0100], &[0; 4]);
    let mut end = steered.start.clone();
    for &mv in walk {
        steered.step(&mut end, mv);
    }
    steered.target = end.fish;
    let won = level(2, Cell::new(0, 1), &[0b010, 0b000, 0b101], &[0b010, 0b000, 0b101]);
    let dying = level(8, Cell::new(2, 0), &[0b110, 0b000, 0b000], &[0b110, 0b100, 0b000]);
    [steered, won, dying].iter().map(parse::write).collect()
}

fn statement(options: Options, sample_days: usize) -> String {
    let wait = match options.may_wait {
        true => "It may also stay where it is.",
        false => "It may not stay where it is, so in a tank of one cell no day can pass.",
    };
    let (erase, counts) = match options.erase_first {
        true => (" If the cell that it is in now has a fish, it eats that fish.", ""),
        false => ("", " The urchin makes no difference here: a fish in its cell still counts."),
    };
    let (days, ignored) = match fixed_days(options) {
        Some(days) => (days.to_string(), " The value of $d$ plays no part in this problem."),
        None => ("d".into(), ""),
    };
    let first_sample = match sample_days {
        0 => "the fish are on the target's cells from the start.",
        _ => "the urchin can bring about the target as the picture shows. Each move is a day.",
    };
    let (last, labels) = match options.origin {
        0 => ("n - 1", "unlike the input"),
        _ => ("n", "as the input does"),
    };
    format!(
        include_str!("statement.md"),
        wait = wait,
        erase = erase,
        counts = counts,
        day_or_days = if days == "1" { "day" } else { "days" },
        days = days,
        ignored = ignored,
        origin = options.origin,
        last = last,
        first_sample = first_sample,
        labels = labels,
    )
}

fn submissions(options: Options) -> Vec<Submission> {
    let rules = Source::new(include_str!("rules.h"))
        .with("ORIGIN", options.origin)
        .with("MAY_WAIT", options.may_wait)
        .with("ERASES_FIRST", options.erase_first)
        .with("FIXED_DAYS", fixed_days(options).map_or("-1".into(), |days| days.to_string()));
    let right = Source::new(include_str!("every_walk.cpp")).including("rules.h", &rules);
    let only_if =
        |day: &str| right.replacing("if (state.fish ==", &format!("if ({day} && state.fish =="));
    let mut submissions = vec![
        Submission::wrong(
            "skips_day_zero",
            "the start never counts as the target",
            only_if("day > 0"),
        ),
        Submission::accepted("every_walk", right.clone()),
    ];
    // The other mistakes show only if a day may pass.
    if fixed_days(options) != Some(0) {
        submissions.extend([
            Submission::wrong(
                "last_day_only",
                "the target counts only on the last day",
                only_if("day == tank.days"),
            ),
            Submission::wrong(
                "other_meal_time",
                "it mistakes whether the urchin also eats before the step of Life",
                right.with("ERASES_FIRST", !options.erase_first),
            ),
            Submission::slow(
                "unbounded_search",
                "it searches past the last day, and scans the queue for repeats",
                Source::new(include_str!("unbounded_search.cpp")).including("rules.h", &rules),
            ),
        ]);
    }
    submissions
}
