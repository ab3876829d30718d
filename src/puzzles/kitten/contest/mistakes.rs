//! The mistakes that programs for Kitten rescue make.

use super::limits::{MAX_MOVES, MAX_SIDE};
use super::mutant::Flaw;
use crate::contest::suite::{Limit, Mistake, move_orders};
use crate::model::{Move, plural};
use crate::puzzles::kitten::rules::Options;

const FLAWS: &[(Flaw, &str, &str)] = &[
    (Flaw::DogVerticalFirst, "dog-vertical-first", "lets the dog try the vertical step first"),
    (Flaw::DogLongerAxisFirst, "dog-longer-axis-first", "lets the dog close the wider gap first"),
    (Flaw::DogGivesUp, "dog-gives-up", "leaves the dog standing if its horizontal step is blocked"),
    (Flaw::DogIgnoresWalls, "dog-ignores-walls", "lets the dog walk through walls"),
    (Flaw::DogCutsCorners, "dog-cuts-corners", "lets the dog step diagonally"),
    (Flaw::DogChasesOldCell, "dog-chases-old-cell", "sends the dog to where the cat was"),
    (Flaw::DogKeepsDirection, "dog-keeps-direction", "never lets the dog turn within a turn"),
    (Flaw::DogAvoidsKitten, "dog-avoids-kitten", "keeps the dog off the kitten's cell"),
    (Flaw::DogStartIsWall, "dog-start-is-wall", "doesn't count the dog's first cell as floor"),
    (Flaw::CatStartIsWall, "cat-start-is-wall", "doesn't count the cat's first cell as floor"),
    (Flaw::CatWrapsRound, "cat-wraps-round", "lets the cat step from a row's end to the next row"),
    (Flaw::CatNeverTurnsBack, "cat-never-turns-back", "never lets the cat undo its last step"),
    (Flaw::CatOnlyApproaches, "cat-only-approaches", "never moves the cat away from the kitten"),
    (Flaw::CatKeepsClear, "cat-keeps-clear", "takes the cat for lost within two cells of the dog"),
    (Flaw::AssumesADog, "assumes-a-dog", "puts a dog in the corner of a board that has none"),
    (Flaw::AssumesACat, "assumes-a-cat", "fails on the 1×1 board, which has no cat"),
    (Flaw::SeenByCat, "seen-by-cat", "leaves the dog out of its visited set"),
    (Flaw::SeenByDogRow, "seen-by-dog-row", "leaves the dog's column out of its visited set"),
    (Flaw::SeenByDogColumn, "seen-by-dog-column", "leaves the dog's row out of its visited set"),
    (Flaw::SeenAsIfSquare, "seen-as-if-square", "numbers the cells by the wrong side of the board"),
    (Flaw::CapsDepthAtCells, "caps-depth-at-cells", "tries no more moves than the board has cells"),
    (Flaw::DepthFirst, "depth-first", "searches depth-first, and prints too many moves"),
];

/// Each mutant, with the order in which it tries moves.
pub fn mutants(options: Options) -> Vec<(Flaw, [Move; 4], Mistake)> {
    let flaws = FLAWS.iter().map(|&(flaw, name, about)| (flaw, Mistake::new(name, about)));
    let mut mutants = Vec::new();
    for (flaw, mistake) in rule_variants(options).into_iter().chain(flaws) {
        let orders = match flaw {
            Flaw::DogKeepsDirection if options.dog_steps == 1 => Vec::new(),
            Flaw::DepthFirst => move_orders().collect(),
            // Of two equally short ways, these two orders take different ones.
            _ => vec![Move::STEPS, [Move::Right, Move::Left, Move::Down, Move::Up]],
        };
        mutants.extend(orders.into_iter().map(|order| (flaw, order, mistake.clone())));
    }
    mutants
}

fn rule_variants(options: Options) -> Vec<(Flaw, Mistake)> {
    let Options { may_wait, touch_wins, dog_steps } = options;
    let wait = match may_wait {
        true => Mistake::new("wait=no", "never lets the cat wait"),
        false => Mistake::new("wait=yes", "lets the cat wait"),
    };
    let goal = match touch_wins {
        true => Mistake::new("goal=survive", "lets the dog move once the cat has arrived"),
        false => Mistake::new("goal=touch", "lets the cat win before the dog has moved"),
    };
    let speeds = (1..=8).filter(|&steps| steps != dog_steps).map(|dog_steps| {
        let about = format!("gives the dog {} a turn", plural(dog_steps, "step"));
        (Options { dog_steps, ..options }, Mistake::new(format!("dog-steps={dog_steps}"), about))
    });
    let switches = [
        (Options { may_wait: !may_wait, ..options }, wait),
        (Options { touch_wins: !touch_wins, ..options }, goal),
    ];
    switches.into_iter().chain(speeds).map(|(rules, it)| (Flaw::Rules(rules), it)).collect()
}

pub fn limits(options: Options) -> Vec<Limit> {
    let side = MAX_SIDE.into();
    let states = side * side * (side * side - 1);
    // A faster dog leaves the cat fewer safe states.
    let many = if options.dog_steps <= 2 { 1_000_000 } else { 500_000 };
    vec![
        Limit::new("rows", side).rejects(side, "too-few-rows", "has room for under 60 rows"),
        Limit::new("columns", side).rejects(
            side,
            "too-few-columns",
            "has room for under 60 columns",
        ),
        Limit::new("moves of a shortest solution", MAX_MOVES)
            .rejects(10_001, "caps-depth", "gives up after 10,000 moves")
            .rejects(1 << 16, "depth-in-16-bits", "counts moves in 16 bits"),
        Limit::new("states searched, for Yes", states).rejects(
            many / 2,
            "slow-to-win",
            "is slow over many states, on its way to a win",
        ),
        Limit::new("states searched, for No", states).rejects(
            many,
            "slow-to-refute",
            "is slow over many states, or short of room",
        ),
    ]
}
