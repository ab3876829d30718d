//! A breadth-first search for rating candidates.
//!
//! The solver's search is built for one large level. This one is built for a million small ones: it
//! keeps its memory from one to the next, and reports every move that it makes, so that one search
//! can rate every goal that a level might be given.

use super::Spec;
use crate::search::{Budget, BudgetVec, Rules, StateStore, Step, Stop};

const WORK_PER_POLL: u64 = 1 << 13;

/// How much of the state space a search covered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    /// Every sequence of up to this many moves was tried.
    pub depth: u32,
    /// Whether longer ones lead nowhere new.
    pub exhausted: bool,
}

/// What one thread rates candidates with.
pub struct Evaluator<'a> {
    pub spec: &'a Spec,
    /// A search ends with the layer in which it passes this many states.
    pub limit: usize,
    /// The states expanded so far. Unlike time, this measure of effort is the same on every
    /// machine.
    work: u64,
    next_poll: u64,
    states: VisitedStates,
    key: Vec<u64>,
    parent_key: Vec<u64>,
    pub(super) budget: Budget,
}

impl<'a> Evaluator<'a> {
    pub fn new(spec: &'a Spec, limit: usize, budget: &Budget) -> Result<Self, Stop> {
        let limit = budget.max_states().min(limit as u64) as usize;
        let states = VisitedStates::new(budget)?;
        Ok(Self {
            spec,
            limit,
            work: 0,
            next_poll: 0,
            states,
            key: Vec::new(),
            parent_key: Vec::new(),
            budget: budget.clone(),
        })
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    /// Counts some effort, and now and then checks the limits.
    #[inline(always)]
    pub fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.work += work as u64;
        if self.work < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.work + WORK_PER_POLL;
        self.budget.poll()
    }

    /// Searches from `state`, which it overwrites, to `max_depth` or the first win. It calls
    /// `visit` with the result of each move from each state, in order of depth.
    #[inline]
    pub fn explore<R: Rules>(
        &mut self,
        rules: &R,
        state: &mut R::State,
        max_depth: u64,
        mut visit: impl FnMut(&Step<R::Reason>, &R::State, Arrival) -> Result<(), Stop>,
    ) -> Result<Coverage, Stop> {
        self.key.resize(rules.key_words(), 0);
        self.parent_key.resize(rules.key_words(), 0);
        rules.pack(state, &mut self.key);
        self.states.clear(self.key.len())?;
        self.states.add(&self.key, Arrival { length: 0, ways: 1 })?;
        let mut layer = 0..1;
        let mut depth = 0;
        let mut won = false;
        while !layer.is_empty() && !won && u64::from(depth) < max_depth && layer.end <= self.limit {
            depth += 1;
            for parent in layer.clone() {
                self.spend(1)?;
                let ways = self.states.read(parent, &mut self.parent_key).ways;
                for &mv in rules.moves() {
                    rules.unpack(&self.parent_key, state);
                    let step = rules.step(state, mv);
                    let arrival = Arrival { length: depth, ways };
                    visit(&step, state, arrival)?;
                    won |= matches!(step, Step::Won);
                    if matches!(step, Step::On) {
                        rules.pack(state, &mut self.key);
                        self.states.add(&self.key, arrival)?;
                    }
                }
            }
            layer = layer.end..self.states.len();
        }
        Ok(Coverage { depth, exhausted: layer.is_empty() })
    }
}

/// The shortest paths to a state or a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
pub struct Arrival {
    pub length: u32,
    /// How many move strings of that length arrive, or `u32::MAX` for more.
    pub ways: u32,
}

impl Arrival {
    pub const NEVER: Self = Self { length: u32::MAX, ways: 0 };

    /// Counts `more` if it is a shortest path too. Paths must be added in order of length.
    #[inline(always)]
    pub fn add(&mut self, more: Self) {
        if more.length <= self.length {
            *self = Self { length: more.length, ways: self.ways.saturating_add(more.ways) };
        }
    }
}

/// States with their arrivals, in the order found. Clearing it keeps its memory.
pub struct VisitedStates {
    store: StateStore,
    arrivals: BudgetVec<Arrival>,
    budget: Budget,
}

impl VisitedStates {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            store: StateStore::new(1, budget)?,
            arrivals: BudgetVec::new(budget)?,
            budget: budget.clone(),
        })
    }

    /// Starts again, with keys of `words` words.
    pub fn clear(&mut self, words: usize) -> Result<(), Stop> {
        if words != self.store.words() {
            self.store = StateStore::new(words, &self.budget)?;
        }
        self.store.clear();
        self.arrivals.clear();
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.arrivals.len()
    }

    /// Copies the `nth` state into `key`, and gives its arrival.
    #[inline(always)]
    pub fn read(&self, nth: usize, key: &mut [u64]) -> Arrival {
        self.store.read(nth, key);
        self.arrivals[nth]
    }

    #[inline(always)]
    pub fn add(&mut self, key: &[u64], arrival: Arrival) -> Result<(), Stop> {
        match self.store.insert(key, &self.budget)? {
            (_, true) => self.arrivals.push(arrival)?,
            (nth, false) => self.arrivals[nth].add(arrival),
        }
        Ok(())
    }
}
