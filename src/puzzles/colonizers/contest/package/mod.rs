//! Space Colonizers as a problem package: its statement, samples and programs.

use crate::contest::package::{Problem, Source, Submission};
use crate::format::Settings;
use crate::puzzles::colonizers::rules::Options;

const SAMPLES: [&str; 2] = [
    "1\n2 4\n2 3 4 9\n5 12 8 15\n1 2 2 4\n",
    "4\n\
     1 3\n2 2 1\n1 1 1 3\n\
     2 3\n3 1 0\n9 5 9\n1 1 1 3\n\
     1 1\n0\n1 1 1 1\n\
     1 2\n4 7\n1 1 1 2\n",
];

pub fn problem(settings: &Settings, yes: &str, no: &str) -> Problem {
    let mine_is_free = Options::new(settings).mine_is_free;
    Problem {
        name: "Space Colonizers",
        origin: "Codeforces gym 105093 K",
        statement: statement(mine_is_free),
        samples: SAMPLES.map(String::from).into(),
        has_storyboard: true,
        picture_width: 1.0,
        input_validator: Source::input_validator(include_str!("input_validator.cpp")),
        output_validator: Source::verdict_validator(yes, no),
        submissions: submissions(mine_is_free),
    }
}

fn statement(mine_is_free: bool) -> String {
    let (mine, win, last_case) = match mine_is_free {
        true => (
            "One cell is the mine, and a step onto it takes it at once, whatever its strength. The \
             mine never takes revenge. A step onto any other cell is a fight:",
            "",
            ", but it takes no fight",
        ),
        false => (
            "One cell is the mine, which is guarded like the rest. A step onto a cell that is not \
             cleared is a fight:",
            "\n4. If this cell is the mine and you have not lost, you have taken the mine.",
            "",
        ),
    };
    format!(include_str!("statement.md"), mine = mine, win = win, last_case = last_case)
}

fn submissions(mine_is_free: bool) -> Vec<Submission> {
    let rules = Source::new(include_str!("rules.h")).with("MINE_IS_FREE", mine_is_free);
    let right = Source::new(include_str!("easiest_first.cpp")).including("rules.h", &rules);
    vec![
        Submission::wrong(
            "wins_ties",
            "the player beats a cell of equal strength",
            right.replacing("least = gain + 1", "least = gain"),
        ),
        Submission::wrong(
            "revenge_before_gain",
            "the neighbours take revenge before the player's strength has grown",
            right
                .replacing("> least + gain", "> least")
                .replacing("strengths[next] - gain", "strengths[next]"),
        ),
        Submission::wrong(
            "overflow",
            "the player's strength wraps round at 64 bits",
            right.replacing(
                "strength = add(strength, planet.strengths[cell])",
                "strength += planet.strengths[cell]",
            ),
        ),
        Submission::slow(
            "repeated_sweeps",
            "a sweep may clear only one cell",
            Source::new(include_str!("repeated_sweeps.cpp")).including("rules.h", &rules),
        ),
        Submission::accepted("easiest_first", right),
    ]
}
