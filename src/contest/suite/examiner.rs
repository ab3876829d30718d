//! What a puzzle knows about wrong programs, and about the inputs that show them up.

use serde::Serialize;

use crate::contest::test_input::TestInput;
use crate::format::ReadError;
use crate::generate::Dice;
use crate::model::{Move, Size};
use crate::search::{Budget, Stop};

pub type Made = Result<Box<dyn TestInput>, Stop>;

/// A contest's puzzle under some rule options. It is only given inputs that are valid.
pub trait Examiner: Send + Sync {
    /// The mistake of each mutant that can go wrong under these options. Mutants that differ only
    /// in the order in which they try moves share a mistake.
    fn mutants(&self) -> Vec<Mistake>;

    /// Those of the mutants with these indices that answer `input` wrongly.
    fn rejected(
        &self,
        input: &str,
        mutants: &[usize],
        budget: &Budget,
    ) -> Result<Vec<usize>, ReadError>;

    fn limits(&self) -> Vec<Limit>;

    /// How near `input` comes to each of the limits.
    fn measure(&self, input: &str, budget: &Budget) -> Result<Vec<u64>, ReadError>;

    /// A random light input with a chance of rejecting that mutant, unless this try came to
    /// nothing. An input is *light* if a right program in a slow language passes it.
    fn aim(
        &self,
        mutant: usize,
        dice: &mut Dice,
        budget: &Budget,
    ) -> Result<Option<Box<dyn TestInput>>, Stop>;

    /// The tests that every suite has, those that it could best do without last.
    fn recipes(&self) -> Vec<Recipe<'_>>;

    /// One case without a solution that takes as much work to refute as `size` allows.
    fn heavy_unsolvable(&self, size: Size, dice: &mut Dice, budget: &Budget) -> Made;
}

/// A way in which programs go wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// Such as `seen-by-cat`, or `goal=touch` for a rule variant.
    pub name: String,
    /// What such a program does, such as "lets the dog try the vertical step first".
    pub about: String,
}

impl Mistake {
    pub(crate) fn new(name: impl Into<String>, about: impl Into<String>) -> Self {
        Self { name: name.into(), about: about.into() }
    }
}

/// Something that can be measured in a test, and that the contest's limits bound.
#[derive(Clone)]
pub struct Limit {
    pub name: &'static str,
    pub most: u64,
    /// Each mistake is rejected by a test that measures at least so much.
    pub mistakes: Vec<(u64, Mistake)>,
}

impl Limit {
    pub fn new(name: &'static str, most: u64) -> Self {
        Self { name, most, mistakes: Vec::new() }
    }

    pub fn rejects(mut self, from: u64, name: &str, about: &str) -> Self {
        self.mistakes.push((from, Mistake::new(name, about)));
        self
    }
}

/// How to make one test.
pub struct Recipe<'a> {
    pub name: String,
    pub about: String,
    pub is_light: bool,
    pub make: Make<'a>,
}

type Make<'a> = Box<dyn Fn(&mut Dice, &Budget) -> Made + 'a>;

impl<'a> Recipe<'a> {
    pub fn light(
        name: impl Into<String>,
        about: impl Into<String>,
        make: impl Fn(&mut Dice, &Budget) -> Made + 'a,
    ) -> Self {
        Self { name: name.into(), about: about.into(), is_light: true, make: Box::new(make) }
    }

    pub fn heavy(
        name: impl Into<String>,
        about: impl Into<String>,
        make: impl Fn(&mut Dice, &Budget) -> Made + 'a,
    ) -> Self {
        Self { is_light: false, ..Self::light(name, about, make) }
    }
}

/// All 24 orders in which a program could try the four steps.
pub fn move_orders() -> impl Iterator<Item = [Move; 4]> {
    (0..24).map(|number| {
        let mut order = Move::STEPS;
        order.swap(0, number % 4);
        order.swap(1, 1 + number / 4 % 3);
        order.swap(2, 2 + number / 12);
        order
    })
}
