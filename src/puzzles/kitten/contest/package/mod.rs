//! Kitten rescue as a problem package: its statement, samples and programs.

use crate::contest::package::{Problem, Source, Submission};
use crate::format::Settings;
use crate::model::plural;
use crate::puzzles::kitten::rules::Options;

/// What the statement says of these holds under all options.
const SAMPLES: [&str; 3] =
    ["4 6\n.@..#.\n#.#..K\n##...#\n..C...\n", "3 6\n..###.\nC..@..\n..###K\n", "2 3\nCK.\n#@.\n"];

pub fn problem(settings: &Settings, yes: &str, no: &str) -> Problem {
    let options = Options::new(settings);
    let rules = Source::new(include_str!("rules.h"))
        .with("MAY_WAIT", options.may_wait)
        .with("TOUCH_WINS", options.touch_wins)
        .with("DOG_STEPS", options.dog_steps);
    let checker = Source::output_validator(include_str!("output_validator.cpp"), yes, no);
    Problem {
        name: "Kitten Rescue",
        origin: "Codeforces gym 104255 E",
        statement: statement(options),
        samples: SAMPLES.map(String::from).into(),
        has_storyboard: false,
        picture_width: 0.45,
        input_validator: Source::input_validator(include_str!("input_validator.cpp")),
        output_validator: checker.including("rules.h", &rules),
        submissions: submissions(options, &rules),
    }
}

fn statement(Options { may_wait, touch_wins, dog_steps }: Options) -> String {
    let (or_waits, last_letters) = match may_wait {
        true => (", or waits where it is", ", `R` for right and `W` to wait"),
        false => (". It may not stand still", " and `R` for right"),
    };
    let (touch, survive, last_sample) = match touch_wins {
        true => (
            " Otherwise, if it is now on the kitten's cell, the kitten is rescued at once, and the \
             dog moves no more.",
            "",
            "That is a rescue, since the dog doesn't get to move.",
        ),
        false => (
            "",
            "\n3. If the cat is on the kitten's cell and has not been caught, the kitten is rescued.",
            "That is no rescue, since the dog catches it in the same turn.",
        ),
    };
    format!(
        include_str!("statement.md"),
        or_waits = or_waits,
        touch = touch,
        steps = plural(dog_steps, "step"),
        survive = survive,
        last_letters = last_letters,
        last_sample = last_sample,
    )
}

fn submissions(options: Options, rules: &Source) -> Vec<Submission> {
    let search = Source::new(include_str!("breadth_first.cpp")).including("rules.h", rules);
    let right = search.including("seen.h", &Source::new(include_str!("seen.h")));
    vec![
        Submission::wrong(
            "vertical_first",
            "the dog tries a vertical step before a horizontal one",
            right
                .replacing("first = horizontal", "first = vertical")
                .replacing("second = vertical", "second = horizontal"),
        ),
        Submission::wrong(
            "each_cell_once",
            "the cat never returns to a cell, wherever the dog is by then",
            right.replacing("state.dog * CELLS + state.cat", "state.cat"),
        ),
        Submission::wrong(
            "other_goal",
            "it mistakes whether the dog moves once the cat has reached the kitten",
            right.with("TOUCH_WINS", !options.touch_wins),
        ),
        Submission::slow(
            "scans_the_queue",
            "it scans the whole queue to tell whether a state is new",
            search.including("seen.h", &Source::new(include_str!("seen_in_queue.h"))),
        ),
        Submission::accepted("breadth_first", right),
    ]
}
