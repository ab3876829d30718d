//! The [audit](crate::search::audit) of grouping states, and of the bounds on the coming days.

use fearless_simd::Level as SimdLevel;

use super::board::Board;
use super::packed_rules::PackedRules;
use crate::generate::Dice;
use crate::model::{Puzzle, Size};
use crate::puzzles::audit::check_verdicts;
use crate::puzzles::fishy::rules::{DayLimit, Fishy, Options, State};
use crate::search::Rules;
use crate::search::audit::{Audit, Distance, StateGraph, audit_each, merged, scaled, unpack};

/// The fish start in a small patch, so that there are few states. Some walk leads to the target.
fn random_level(dice: &mut Dice) -> Fishy {
    let side = dice.pick(&[2, 3, 3, 4, 4, 4, 5, 6, 8, 9]);
    let patch = side.min(dice.side(3, 4));
    let corner = dice.cell(Size::new(side - patch + 1, side - patch + 1));
    let mut fish = vec![0; side as usize];
    for row in corner.row..corner.row + patch {
        fish[row as usize] = dice.below(1 << patch) << corner.col;
    }
    let options = Options {
        origin: 0,
        may_wait: dice.percent(50),
        erase_first: dice.percent(10),
        days: DayLimit::Any,
    };
    let start = State { fish, urchin: dice.cell(Size::new(side, side)) };
    let mut level = Fishy { target: start.fish.clone(), start, written_days: 0, options };
    let mut end = level.start.clone();
    for _ in 0..dice.between(1, 10) {
        level.step(&mut end, dice.pick(level.moves()));
    }
    level.target = end.fish;
    level
}

#[test]
fn every_claim_holds_in_every_state() {
    audit_each(0..scaled(400), &["grouped", "pruned a day short"], |seed, audit| {
        let level = random_level(&mut Dice::new(seed, 0));
        audit.level = format!("{:?}\n{}", level.options, level.text());
        let Some(graph) = StateGraph::of(&level, 2000) else { return };
        let distances = graph.distances();
        check_verdicts(&level, (&graph, &distances), 4, audit);
        if !level.options.erase_first {
            let check = if level.side() <= 8 { check_groups::<1> } else { check_groups::<4> };
            check(&level, &graph, &distances, audit);
        }
    });
}

fn check_groups<const WORDS: usize>(
    level: &Fishy,
    graph: &StateGraph,
    distances: &[Distance],
    audit: &mut Audit,
) {
    let rules = PackedRules::<WORDS>::new(level, SimdLevel::new());
    let groups = merged(graph.keys.iter().zip(distances).map(|(key, &distance)| {
        let state = unpack(level, key);
        let mut stepped = [Board::from_rows(&state.fish)];
        rules.step_life(&mut stepped);
        ((stepped[0].0, Board::<WORDS>::single(state.urchin).0), distance)
    }));
    audit.note("grouped", groups.len() < graph.keys.len());
    let (stepped, urchins): (Vec<_>, Vec<_>) =
        groups.keys().map(|&(stepped, urchin)| (Board(stepped), Board(urchin))).unzip();
    for days in 1..=distances.iter().max().copied().flatten().unwrap_or(0) {
        let mut kept = urchins.clone();
        rules.prune(&stepped, &mut kept, days.into());
        for (kept, &distance) in kept.iter().zip(groups.values()) {
            assert!(!kept.is_empty() || distance.is_none_or(|it| it > days), "{days} days");
            audit.note("pruned a day short", kept.is_empty() && distance == Some(days + 1));
        }
    }
}
