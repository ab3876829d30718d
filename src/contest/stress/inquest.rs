//! Telling whether a wrong program is right under another reading of the rules.
//!
//! One answer proves little, since most wrong answers suit some reading. So the program is put to
//! more inputs, chosen to part the readings, and one contrary answer rules a reading out.

use std::collections::HashSet;

use super::jury::Aim;
use super::{Jury, TestInput, Trial};
use crate::format::ReadError;
use crate::generate::Dice;
use crate::model::Size;

/// How many random inputs a reading has to withstand.
const QUESTIONS: usize = 120;
/// On how many inputs it has to explain an answer that is otherwise wrong.
const MIN_SUPPORT: usize = 5;
const SIDES: [u32; 5] = [3, 4, 5, 6, 8];

pub struct Inquest<'a> {
    jury: &'a Jury,
    /// The readings that are still possible, the simplest first, and the answers that each explains.
    suspects: Vec<(Jury, usize)>,
    edge_cases: std::vec::IntoIter<Box<dyn TestInput>>,
    dice: Dice,
    drawn: usize,
    heard: HashSet<String>,
}

/// What an inquest found.
pub struct Match {
    /// The changed options of each reading that fits. There are several if no input parted them.
    pub readings: Vec<Vec<(String, String)>>,
    pub inputs: usize,
    /// On how many of those the first reading explains a wrong answer.
    pub explained: usize,
}

impl<'a> Inquest<'a> {
    pub fn new(jury: &'a Jury, seed: u64) -> Self {
        Self {
            jury,
            suspects: jury.other_readings().into_iter().map(|reading| (reading, 0)).collect(),
            edge_cases: (jury.samples().edge_cases)().into_iter(),
            dice: Dice::new(seed, 0),
            drawn: 0,
            heard: HashSet::new(),
        }
    }

    /// Takes the program's output for `trial`, or nothing if it crashed.
    pub fn hear(&mut self, trial: &Trial, output: Option<&[u8]>) {
        let is_wrong = output.is_none_or(|output| trial.key.grade(output).is_err());
        self.heard.insert(trial.input.clone());
        self.suspects.retain_mut(|(reading, support)| match reading.solve(&trial.input) {
            Ok(key) => {
                *support += usize::from(is_wrong);
                output.is_some_and(|output| key.grade(output).is_ok())
            }
            // The input means nothing under this reading, or is too hard. Any answer may come of it.
            Err(ReadError::Bad(_) | ReadError::Stopped(_)) => true,
        });
    }

    /// The next input to put to the program: one that is easy under the likeliest reading.
    pub fn question(&mut self) -> Option<Trial> {
        while !self.suspects.is_empty() && self.drawn < QUESTIONS {
            let sample = self.edge_cases.next().unwrap_or_else(|| self.draw());
            let is_easy = |trial: &Trial| self.suspects[0].0.glance(&trial.input).is_ok();
            let is_new = |trial: &Trial| !self.heard.contains(&trial.input);
            if let Some(trial) = self.jury.trial(sample).filter(is_new).filter(is_easy) {
                return Some(trial);
            }
        }
        None
    }

    /// The simplest readings that the answers bear out.
    pub fn conclusion(mut self) -> Option<Match> {
        self.suspects.retain(|&(_, support)| support >= MIN_SUPPORT);
        let (fewest, explained) = self.suspects.first().map(|(it, n)| (it.changes.len(), *n))?;
        let readings = self.suspects.into_iter().map(|(reading, _)| reading.changes);
        let readings = readings.filter(|changes| changes.len() == fewest).collect();
        Some(Match { readings, inputs: self.heard.len(), explained })
    }

    fn draw(&mut self) -> Box<dyn TestInput> {
        let ((likeliest, support), others) = self.suspects.split_first().expect("one is left");
        let round = self.drawn / 4;
        let aim = match self.drawn % 4 {
            _ if *support < MIN_SUPPORT => Aim::Split(likeliest, self.jury),
            0 => Aim::Split(likeliest, self.jury),
            1 if !others.is_empty() => Aim::Split(likeliest, &others[round % others.len()].0),
            turn => Aim::Verdict(likeliest, turn != 2),
        };
        let side = SIDES[round % SIDES.len()];
        self.drawn += 1;
        self.jury.seek(aim, &mut self.dice, |dice| dice.within(Size::new(side, side)))
    }
}
