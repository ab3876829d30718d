//! Finding out whether a wrong program is right under some variant of the rules.
//!
//! One answer proves little, since most wrong answers fit some variant. So the program is run on
//! more inputs, chosen to tell the variants apart, and one answer that contradicts a variant
//! eliminates it. A variant's *support* is the number of wrong answers that it explains.

use std::collections::HashSet;

use super::oracle::{Criterion, Oracle, SolvedInput};
use super::{EdgeCase, TestInput};
use crate::format::ReadError;
use crate::generate::Dice;
use crate::model::Size;

/// How many random inputs are generated to test the variants.
const RANDOM_INPUTS: usize = 120;
/// The support that a variant needs to be reported.
const MIN_SUPPORT: usize = 5;
/// The limits on the rows and columns of random boards, used in turn.
const SIDES: [u32; 5] = [3, 4, 5, 6, 8];

/// Offers inputs that tell variants of the rules apart, and keeps those variants that a program's
/// answers fit.
pub struct RuleVariantFinder<'a> {
    /// Answers under the rules that the program should follow.
    oracle: &'a Oracle,
    /// The variants not yet eliminated, each with its support. Those with the fewest changes come
    /// first, and are taken to be the likeliest.
    remaining: Vec<(Oracle, usize)>,
    edge_cases: std::vec::IntoIter<EdgeCase>,
    dice: Dice,
    generated: usize,
    /// The inputs that the program has run on.
    seen: HashSet<String>,
}

/// The rule variants that fit a program's answers.
pub struct VariantMatch {
    /// The changed options of each variant that fits. Several fit if no input told them apart.
    pub variants: Vec<Vec<(String, String)>>,
    /// How many inputs the program ran on.
    pub inputs: usize,
    /// On how many of those the first variant explains a wrong answer.
    pub explained: usize,
}

impl<'a> RuleVariantFinder<'a> {
    pub(crate) fn new(oracle: &'a Oracle, seed: u64) -> Self {
        Self {
            oracle,
            remaining: oracle.all_variants().into_iter().map(|variant| (variant, 0)).collect(),
            edge_cases: (oracle.generators().edge_cases)().into_iter(),
            dice: Dice::new(seed, 0),
            generated: 0,
            seen: HashSet::new(),
        }
    }

    /// Records the program's output for `input`. `None` means that it crashed.
    pub fn record(&mut self, input: &SolvedInput, output: Option<&[u8]>) {
        let is_wrong = output.is_none_or(|output| input.expected.grade(output).is_err());
        self.seen.insert(input.text.clone());
        self.remaining.retain_mut(|(variant, support)| match variant.solve(&input.text) {
            Ok(expected) => {
                *support += usize::from(is_wrong);
                output.is_some_and(|output| expected.grade(output).is_ok())
            }
            // The input is invalid or too hard under this variant, so no answer contradicts it.
            Err(ReadError::Bad(_) | ReadError::Stopped(_)) => true,
        });
    }

    /// The next input to run the program on: a new one that is easy under the likeliest variant.
    pub fn next_input(&mut self) -> Option<SolvedInput> {
        while !self.remaining.is_empty() && self.generated < RANDOM_INPUTS {
            let source = self.edge_cases.next().map_or_else(|| self.random_input(), |it| it.input);
            let is_easy =
                |input: &SolvedInput| self.remaining[0].0.solve_quickly(&input.text).is_ok();
            let is_new = |input: &SolvedInput| !self.seen.contains(&input.text);
            if let Some(input) = self.oracle.with_answers(source).filter(is_new).filter(is_easy) {
                return Some(input);
            }
        }
        None
    }

    /// Of the variants with enough support, those that change the fewest options.
    pub fn best_match(mut self) -> Option<VariantMatch> {
        self.remaining.retain(|&(_, support)| support >= MIN_SUPPORT);
        let (fewest, explained) = self.remaining.first().map(|(it, n)| (it.changes.len(), *n))?;
        let variants = self.remaining.into_iter().map(|(variant, _)| variant.changes);
        let variants = variants.filter(|changes| changes.len() == fewest).collect();
        Some(VariantMatch { variants, inputs: self.seen.len(), explained })
    }

    /// Until the likeliest variant has enough support, every input aims to tell it from the rules
    /// under test. After that, inputs aim in turn to do so, to tell it from another remaining
    /// variant, to be unsolvable under it, and to be solvable under it.
    fn random_input(&mut self) -> Box<dyn TestInput> {
        let ((likeliest, support), others) =
            self.remaining.split_first().expect("a variant remains");
        let round = self.generated / 4;
        let criterion = match self.generated % 4 {
            _ if *support < MIN_SUPPORT => Criterion::Distinguishes(likeliest, self.oracle),
            0 => Criterion::Distinguishes(likeliest, self.oracle),
            1 if !others.is_empty() => {
                Criterion::Distinguishes(likeliest, &others[round % others.len()].0)
            }
            turn => Criterion::HasVerdict(likeliest, turn != 2),
        };
        let side = SIDES[round % SIDES.len()];
        self.generated += 1;
        self.oracle
            .random_input(criterion, &mut self.dice, |dice| dice.within(Size::new(side, side)))
    }
}
