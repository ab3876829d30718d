//! The mistakes that programs for Fishy Study make. `max_days` is the most that any input has.

use super::mutant::Flaw;
use super::test_inputs::{MAX_DAYS, MAX_SIDE};
use crate::contest::suite::{Limit, Mistake, move_orders};
use crate::model::Move;
use crate::puzzles::fishy::rules::{DayLimit, Options};

/// Each has the fewest days in which it surely shows.
const FLAWS: &[(Flaw, u64, &str, &str)] = &[
    (Flaw::SwapsRowAndColumn, 1, "swaps-row-and-column", "reads the urchin's column first"),
    (Flaw::EatsAtStart, 0, "eats-at-start", "removes a fish that starts under the urchin"),
    (Flaw::NeverEats, 1, "never-eats", "doesn't empty the urchin's cell after Life's step"),
    (Flaw::EatsOldCell, 1, "eats-old-cell", "empties the cell that the urchin has left"),
    (Flaw::UrchinCountsAsFish, 1, "urchin-counts-as-fish", "counts the urchin as a neighbour"),
    (Flaw::UrchinStepsDiagonally, 1, "urchin-steps-diagonally", "gives the urchin eight steps"),
    (Flaw::UrchinWrapsRound, 1, "urchin-wraps-round", "lets the urchin wrap round the edge"),
    (Flaw::UrchinAvoidsFish, 1, "urchin-avoids-fish", "never lets the urchin step onto a fish"),
    (Flaw::UrchinNeverTurnsBack, 2, "urchin-never-turns-back", "never undoes a step"),
    (Flaw::BoardWrapsRound, 1, "board-wraps-round", "plays Life on a torus"),
    (Flaw::RowsRunTogether, 1, "rows-run-together", "shifts a row's last cell into the next row"),
    (Flaw::UpdatesInPlace, 1, "updates-in-place", "counts neighbours on a half-updated board"),
    (Flaw::CountsInTwoBits, 1, "counts-in-two-bits", "takes seven neighbours for three"),
    (Flaw::BoardIn32Bits, 0, "board-in-32-bits", "compares only the first 32 cells"),
    (Flaw::SkipsDayZero, 0, "skips-day-zero", "doesn't compare the start with the target"),
    (Flaw::OnlyLastDay, 1, "only-last-day", "wants the target on the last day, and no sooner"),
    (Flaw::OneDayTooFew, 1, "one-day-too-few", "stops a day early"),
    (Flaw::OneDayTooMany, 0, "one-day-too-many", "lets one more day pass"),
    (Flaw::ComparesBeforeEating, 1, "compares-before-eating", "compares before the urchin eats"),
    (Flaw::AlsoComparesBeforeEating, 1, "compares-twice", "compares both before and after eating"),
    (Flaw::IgnoresUrchinCell, 0, "ignores-urchin-cell", "doesn't compare the urchin's cell"),
    (Flaw::AllowsExtraFish, 0, "allows-extra-fish", "accepts fish that the target lacks"),
    (Flaw::StopsWhenStill, 3, "stops-when-still", "gives up once a day has changed no fish"),
    (Flaw::OnlyApproaches, 2, "only-approaches", "drops boards that get less like the target"),
    (Flaw::Beam(1000), 8, "beam-search", "keeps only the 1,000 likeliest states of each day"),
    (Flaw::SeenByBoard, 3, "seen-by-board", "leaves the urchin out of its visited set"),
    (Flaw::SeenByUrchin, 4, "seen-by-urchin", "leaves the fish out of its visited set"),
    (Flaw::KeyDropsTopBits, 5, "key-drops-top-bits", "packs 64 cells and the urchin into 64 bits"),
    (Flaw::KeyIn32Bits, 5, "key-in-32-bits", "keys a state by only its first 32 cells"),
    (Flaw::KeyInFloat, 5, "key-in-float64", "keys a state by a number with 53 bits"),
    (Flaw::KeyDrawsUrchin, 5, "key-draws-urchin", "keys a state as if the urchin were a fish"),
    (Flaw::KeyMixesUrchinIn, 5, "key-mixes-urchin-in", "keys a state by its fish XOR its urchin"),
    (Flaw::DepthFirstForgetsDay, 6, "depth-first-forgets-day", "never revisits a state sooner"),
];

/// Each mutant, with the order in which it tries moves.
pub fn mutants(options: Options, max_days: u64) -> Vec<(Flaw, [Move; 4], Mistake)> {
    let flaws =
        FLAWS.iter().map(|&(flaw, days, name, about)| (flaw, days, Mistake::new(name, about)));
    let mut mutants = Vec::new();
    for (flaw, days, mistake) in rule_variants(options).into_iter().chain(flaws) {
        let orders = match flaw {
            _ if days > max_days => Vec::new(),
            // Which of two states hides the other depends on which is found first.
            Flaw::SeenByBoard
            | Flaw::SeenByUrchin
            | Flaw::KeyDropsTopBits
            | Flaw::KeyIn32Bits
            | Flaw::KeyInFloat
            | Flaw::KeyDrawsUrchin
            | Flaw::KeyMixesUrchinIn
            | Flaw::DepthFirstForgetsDay => move_orders().collect(),
            _ => vec![Move::STEPS],
        };
        mutants.extend(orders.into_iter().map(|order| (flaw, order, mistake.clone())));
    }
    mutants
}

fn rule_variants(options: Options) -> Vec<(Flaw, u64, Mistake)> {
    let Options { origin, may_wait, erase_first, days } = options;
    let about = format!("counts the urchin's row and column from {}", 1 - origin);
    let counting = Mistake::new(format!("origin={}", 1 - origin), about);
    let wait = match may_wait {
        true => Mistake::new("wait=no", "never lets the urchin stay"),
        false => Mistake::new("wait=yes", "lets the urchin stay"),
    };
    let erase = match erase_first {
        true => Mistake::new("erase=after", "counts the fish on the urchin's new cell"),
        false => {
            Mistake::new("erase=both", "empties the urchin's cell before it counts neighbours")
        }
    };
    let mut variants = vec![
        (Options { origin: 1 - origin, ..options }, 1, counting),
        (Options { may_wait: !may_wait, ..options }, 1, wait),
        (Options { erase_first: !erase_first, ..options }, 1, erase),
        (
            Options { days: DayLimit::Any, ..options },
            0,
            Mistake::new("days=any", "has no day limit"),
        ),
    ];
    if days != DayLimit::AsWritten {
        let mistake = Mistake::new("days-as-written", "takes the day limit from the input");
        variants.push((Options { days: DayLimit::AsWritten, ..options }, 0, mistake));
    }
    variants.into_iter().map(|(rules, days, mistake)| (Flaw::Rules(rules), days, mistake)).collect()
}

pub fn limits(options: Options, max_days: u64) -> Vec<Limit> {
    let moves = Move::steps(options.may_wait).len() as u64;
    let walks = (0..=max_days as u32).map(|days| moves.pow(days)).sum();
    let side = Limit::new("rows", MAX_SIDE.into());
    let days = Limit::new("days", max_days);
    let yes = Limit::new("states searched, for a Yes with one winning walk", walks);
    let no = Limit::new("states searched, for No", walks);
    let side = side.rejects(MAX_SIDE.into(), "too-few-rows", "has room for under 8 rows");
    // With fewer days, no program is too slow.
    if max_days < MAX_DAYS {
        return vec![side, days, yes, no];
    }
    vec![
        side,
        days.rejects(MAX_DAYS, "too-few-days", "has room for under 8 days"),
        yes.rejects(15_000, "samples-walks", "tries only some of the walks"),
        no.rejects(15_000, "slow-to-refute", "is slow over many states, or short of room"),
    ]
}
