//! The order of a stress test's inputs: edge cases, then random ones that grow to the contest's size.

use super::jury::Aim;
use super::{Jury, Trial};
use crate::generate::Dice;
use crate::model::Size;

const MIN_SIDE: u32 = 2;

/// `runs` trials. Random boards have about `max_cells` cells at most.
pub fn series(jury: &Jury, seed: u64, runs: u64, max_cells: u64) -> impl Iterator<Item = Trial> {
    // However few the runs, half are left for growing.
    let edge_cases = (jury.samples().edge_cases)().into_iter().filter_map(|edge| jury.trial(edge));
    let edge_cases: Vec<_> = edge_cases.zip(0..runs.div_ceil(2)).map(|(trial, _)| trial).collect();
    let drawn = runs - edge_cases.len() as u64;
    let rivals = jury.neighbours();
    let max_side = jury.samples().max_side.min(max_cells.isqrt() as u32);
    let mut dice = Dice::new(seed, 0);
    edge_cases.into_iter().chain((0..drawn).map(move |run| {
        let side = side_at(run, drawn).min(max_side);
        let aim = match run % 3 {
            0 => Aim::Verdict(jury, true),
            1 => Aim::Verdict(jury, false),
            _ => {
                let values = &rivals[(run / 3 % rivals.len() as u64) as usize];
                Aim::Split(jury, &values[dice.index(values.len())])
            }
        };
        // Counting from the end makes the last board the largest there can be.
        draw(jury, aim, &mut dice, side, (drawn - run) % 4 == 1)
    }))
}

/// The most rows and columns of a run. Most mistakes show on small boards, and large ones are slow,
/// so it creeps to 10, climbs to 64, and leaps to 1,000 only in the last few runs.
fn side_at(run: u64, runs: u64) -> u32 {
    let percent = (u128::from(run) * 100 / u128::from(runs)) as u32;
    let creep = MIN_SIDE + percent * 9 / 100;
    let climb = percent.pow(4) / (100u32.pow(4) / 70);
    let leap = (1000 / (runs - run)) as u32;
    // A short series has no room for leaps but in its last tenth.
    creep.max(climb).max(if percent >= 90 || run + 1 == runs { leap } else { 0 })
}

/// Falls back on smaller boards where the rules make large ones too hard to solve.
fn draw(jury: &Jury, aim: Aim, dice: &mut Dice, mut side: u32, is_square: bool) -> Trial {
    loop {
        side = side.max(MIN_SIDE);
        let square = Size::new(side, side);
        let sample =
            jury.seek(aim, dice, |dice| if is_square { square } else { dice.within(square) });
        match jury.trial(sample) {
            Some(trial) => return trial,
            None => side /= 2,
        }
    }
}
