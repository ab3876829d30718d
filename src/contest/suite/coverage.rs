//! What a set of tests rejects, and how near it comes to the limits.
//!
//! A mutant that one test has rejected is never run again, so small tests are best taken first.

use serde::Serialize;

use super::examiner::{Examiner, Limit, Mistake};
use crate::format::ReadError;
use crate::search::Budget;

#[derive(Clone)]
pub struct Coverage<'a> {
    pub(super) examiner: &'a dyn Examiner,
    pub(super) mutants: Vec<Mistake>,
    /// The indices of the mutants that pass every test so far.
    pub(super) survivors: Vec<usize>,
    limits: Vec<(Limit, Reach)>,
}

/// How near some tests come to one of the contest's limits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reach {
    /// What is counted, such as "rows".
    pub name: &'static str,
    /// The most in any of the tests.
    pub reached: u64,
    /// No valid input has more. For states and the like, that may be out of any input's reach.
    pub limit: u64,
    /// The first test with that many, unless it is 0.
    pub test: Option<String>,
}

impl<'a> Coverage<'a> {
    /// That of no tests.
    pub fn new(examiner: &'a dyn Examiner) -> Self {
        let mutants = examiner.mutants();
        let unreached = |limit: Limit| {
            let reach = Reach { name: limit.name, reached: 0, limit: limit.most, test: None };
            (limit, reach)
        };
        let limits = examiner.limits().into_iter().map(unreached).collect();
        Self { examiner, survivors: (0..mutants.len()).collect(), mutants, limits }
    }

    /// Takes in one more test, and gives the mistakes of the programs that it is first to reject.
    pub fn add(
        &mut self,
        name: &str,
        input: &str,
        budget: &Budget,
    ) -> Result<Vec<Mistake>, ReadError> {
        let rejected = self.examiner.rejected(input, &self.survivors, budget)?;
        let measures = self.examiner.measure(input, budget)?;
        self.survivors.retain(|mutant| !rejected.contains(mutant));
        let mut mistakes = self.mistakes_of(&rejected);
        for ((limit, reach), measure) in self.limits.iter_mut().zip(measures) {
            if measure > reach.reached {
                (reach.reached, reach.test) = (measure, Some(name.into()));
                let outgrown = limit.mistakes.extract_if(.., |(from, _)| measure >= *from);
                mistakes.extend(outgrown.map(|(_, mistake)| mistake));
            }
        }
        Ok(mistakes)
    }

    /// The mistakes with which a program can still pass every test.
    pub fn let_through(&self) -> Vec<Mistake> {
        let unreached = self.limits.iter().flat_map(|(limit, _)| &limit.mistakes);
        let mut mistakes = self.mistakes_of(&self.survivors);
        mistakes.extend(unreached.map(|(_, mistake)| mistake.clone()));
        mistakes
    }

    pub fn reaches(&self) -> Vec<Reach> {
        self.limits.iter().map(|(_, reach)| reach.clone()).collect()
    }

    fn mistakes_of(&self, mutants: &[usize]) -> Vec<Mistake> {
        let mut mistakes = Vec::from_iter(mutants.iter().map(|&nth| self.mutants[nth].clone()));
        mistakes.dedup();
        mistakes
    }
}
