//! The order of a stress test's inputs: edge cases, random ones that grow to full size, those
//! that are aimed at the usual mistakes, and after a failure ever simpler ones. The aimed ones come
//! last because they take longest to make.
//!
//! The random inputs aim in turn to be solvable, to be unsolvable, and to change their verdict when
//! one rule option changes.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::TestInput;
use super::oracle::{Criterion, Oracle, SolvedInput};
use crate::generate::Dice;
use crate::model::Size;

const MIN_SIDE: u32 = 2;
/// One run in so many is for an aimed input, up to a number that is enough for all of them.
const RUNS_PER_AIMED: u64 = 10;
const MAX_AIMED: u64 = 50;
/// The limit on the rows and columns of the random boards that make up for too few aimed inputs.
const FILLER_SIDE: u32 = 8;

/// The `runs` inputs of a stress test. Past the edge cases, they have at most about `max_cells` cells.
pub fn input_sequence(
    oracle: &Oracle,
    aimed: impl Iterator<Item = Box<dyn TestInput>>,
    seed: u64,
    runs: u64,
    max_cells: u64,
) -> impl Iterator<Item = SolvedInput> {
    // Edge cases take at most half of the runs, so that a short test still reaches large boards.
    let edge_cases = (oracle.generators().edge_cases)().into_iter();
    let edge_cases = edge_cases.filter_map(|edge| oracle.with_answers(edge.input));
    let edge_cases: Vec<_> =
        edge_cases.zip(0..runs.div_ceil(2)).map(|(solved, _)| solved).collect();
    let aimed_runs = MAX_AIMED.min(runs / RUNS_PER_AIMED);
    let random_runs = runs - edge_cases.len() as u64 - aimed_runs;
    let aimed = aimed.filter(move |input| input.cells() as u64 <= max_cells);
    let mut aimed = aimed.filter_map(|input| oracle.with_answers(input)).fuse();
    let variants_by_option = oracle.single_option_variants();
    let max_side = oracle.generators().max_side.min(max_cells.isqrt() as u32);
    let mut dice = Dice::new(seed, 0);
    edge_cases.into_iter().chain((0..random_runs + aimed_runs).map(move |run| {
        let is_growing = run < random_runs;
        if !is_growing && let Some(input) = aimed.next() {
            return input;
        }
        let side = if is_growing { side_limit(run, random_runs) } else { FILLER_SIDE };
        let criterion = match run % 3 {
            0 => Criterion::HasVerdict(oracle, true),
            1 => Criterion::HasVerdict(oracle, false),
            _ => {
                let variants =
                    &variants_by_option[(run / 3 % variants_by_option.len() as u64) as usize];
                Criterion::Distinguishes(oracle, &variants[dice.index(variants.len())])
            }
        };
        // Every fourth board is a full square. Counting from the end makes the largest board one.
        let is_square = random_runs.abs_diff(run) % 4 == 1;
        random_solved_input(oracle, criterion, &mut dice, side.min(max_side), is_square)
    }))
}

/// The limit on rows and columns in a run. Most bugs show on small boards, and large ones are slow.
/// So the limit is the highest of three curves: a linear one to 10, a quartic one to about 70, and
/// a spike to 1,000 in the last few runs.
fn side_limit(run: u64, runs: u64) -> u32 {
    let percent = (u128::from(run) * 100 / u128::from(runs)) as u32;
    let linear = MIN_SIDE + percent * 9 / 100;
    let quartic = percent.pow(4) / (100u32.pow(4) / 70);
    let spike = (1000 / (runs - run)) as u32;
    // In a short test the spike would cover every run, so it applies only to the last tenth.
    linear.max(quartic).max(if percent >= 90 || run + 1 == runs { spike } else { 0 })
}

/// A random input. Falls back on smaller boards if the rules make large ones too hard to solve.
fn random_solved_input(
    oracle: &Oracle,
    criterion: Criterion,
    dice: &mut Dice,
    mut side: u32,
    is_square: bool,
) -> SolvedInput {
    loop {
        side = side.max(MIN_SIDE);
        let square = Size::new(side, side);
        let input = oracle.random_input(criterion, dice, |dice| {
            if is_square { square } else { dice.within(square) }
        });
        match oracle.with_answers(input) {
            Some(solved) => return solved,
            None => side /= 2,
        }
    }
}

/// Offers simpler forms of whichever input is the smallest to fail so far. The caller runs the
/// program on each, and keeps any that still fails as the new smallest.
pub struct Shrinker<'a> {
    oracle: &'a Oracle,
    /// The index reached in the list of simpler forms. It resumes there when the smallest input
    /// changes, because simplifications that didn't help before are unlikely to help now.
    index: usize,
    /// Hashes of the inputs that were offered. A collision would only skip one input.
    offered: HashSet<u64>,
}

impl<'a> Shrinker<'a> {
    pub(crate) fn new(oracle: &'a Oracle) -> Self {
        Self { oracle, index: 0, offered: HashSet::new() }
    }

    /// A simpler form of `smallest` that hasn't been offered yet, if any is left.
    pub fn next(&mut self, smallest: &SolvedInput) -> Option<SolvedInput> {
        self.mark_offered(&smallest.text);
        self.next_from(self.index, smallest).or_else(|| self.next_from(0, smallest))
    }

    fn next_from(&mut self, index: usize, smallest: &SolvedInput) -> Option<SolvedInput> {
        smallest.source.simpler().enumerate().skip(index).find_map(|(index, input)| {
            self.index = index;
            self.mark_offered(&self.oracle.text(&*input))
                .then(|| self.oracle.with_answers(input))?
        })
    }

    /// Records `text` as offered, and returns whether it is new.
    fn mark_offered(&mut self, text: &str) -> bool {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        self.offered.insert(hasher.finish())
    }
}
