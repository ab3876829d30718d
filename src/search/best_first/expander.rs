//! Expanding and evaluating a batch of states, on several threads if that pays.
//!
//! A batch is cut into tasks, whose results are read back in order. So what a search does with a
//! batch doesn't depend on how many threads worked on it.

use std::sync::Arc;
use std::time::Duration;

use super::space::{Estimate, StateSpace, Successors};
use super::tree::{Arrival, Tree};
use crate::platform::{Instant, for_each_parallel};
use crate::search::{Budget, Stop};

const TASK_STATES: usize = 16;
/// Expanding a state counts as so many edges, for the moves that lead nowhere.
const EXPANSION_WORK: u64 = 2;
/// Work that one thread finishes sooner than this isn't worth waking others for.
const MIN_PARALLEL_TIME: Duration = Duration::from_micros(100);

pub struct Expander<S: StateSpace> {
    pub space: Arc<S>,
    budget: Budget,
    workers: Vec<Worker<S>>,
    tasks: Vec<Task>,
    /// How many of `tasks` the last batch used.
    used: usize,
    /// See [`Successors::wants_walks`].
    pub wants_walks: bool,
    /// The states expanded and the edges followed so far.
    pub work: u64,
}

#[repr(align(128))] // so that two threads never share a cache line
struct Worker<S: StateSpace> {
    scratch: S::Scratch,
    key: Vec<u64>,
}

#[repr(align(128))]
struct Task {
    edges: Successors,
    /// Each state's estimate, and where its features end.
    estimates: Vec<(Estimate, usize)>,
    features: Vec<u32>,
}

impl<S: StateSpace> Expander<S> {
    pub fn new(space: Arc<S>, budget: &Budget) -> Self {
        Self {
            space,
            budget: budget.clone(),
            workers: Vec::new(),
            tasks: Vec::new(),
            used: 0,
            wants_walks: true,
            work: 0,
        }
    }

    /// Calls `visit` for each edge from `states`, adding new states to `tree`. If one of `states`
    /// has a winning move, it gives the first such instead.
    pub fn expand(
        &mut self,
        tree: &mut Tree,
        states: &[u32],
        mut visit: impl FnMut(&mut Tree, Arrival) -> Result<(), Stop>,
    ) -> Result<Option<u32>, Stop> {
        let wants_walks = self.wants_walks;
        self.work += EXPANSION_WORK * states.len() as u64;
        self.run(tree, states, |space, state, Worker { scratch, key }, task| {
            (task.edges.parent, task.edges.wants_walks) = (state, wants_walks);
            space.expand(key, tree.node(state).note, scratch, &mut task.edges);
        })?;
        let tasks = &self.tasks[..self.used];
        if let Some(winner) = tasks.iter().find_map(|task| task.edges.winner) {
            return Ok(Some(winner));
        }
        for Task { edges, .. } in tasks {
            // A look-up waits for its slot and then for its state, so each is fetched in a pass of
            // its own.
            edges.iter().for_each(|it| tree.store.prefetch_slot(it.hash));
            edges
                .iter()
                .filter_map(|it| tree.store.guess(it.hash))
                .for_each(|it| tree.prefetch(it));
            for successor in edges.iter() {
                self.work += 1;
                let arrival = tree.follow(successor, &self.budget)?;
                visit(tree, arrival)?;
            }
        }
        Ok(None)
    }

    /// The estimate and the features of each of `states`.
    pub fn evaluate(
        &mut self,
        tree: &Tree,
        states: &[u32],
    ) -> Result<impl Iterator<Item = (Estimate, &[u32])> + use<'_, S>, Stop> {
        self.run(tree, states, |space, _, Worker { scratch, key }, task| {
            let estimate = space.evaluate(key, scratch, &mut task.features);
            task.estimates.push((estimate, task.features.len()));
        })?;
        Ok(self.tasks[..self.used].iter().flat_map(|task| {
            task.estimates.iter().scan(0, |start, &(estimate, end)| {
                Some((estimate, &task.features[std::mem::replace(start, end)..end]))
            })
        }))
    }

    /// Does `work` for each of `states`, with its key in the worker.
    fn run(
        &mut self,
        tree: &Tree,
        states: &[u32],
        work: impl Fn(&S, u32, &mut Worker<S>, &mut Task) + Sync,
    ) -> Result<(), Stop> {
        let space = &*self.space;
        let budget = &self.budget;
        let words = tree.store.words();
        self.used = states.len().div_ceil(TASK_STATES);
        while self.tasks.len() < self.used {
            let edges = Successors::new(words, budget)?;
            self.tasks.push(Task { edges, estimates: Vec::new(), features: Vec::new() });
        }
        let run_task = |worker: &mut Worker<S>, (task, states): (&mut Task, &[u32])| {
            task.edges.clear();
            task.estimates.clear();
            task.features.clear();
            states.iter().for_each(|&state| tree.store.prefetch_key(state as usize));
            for &state in states {
                tree.store.read(state as usize, &mut worker.key);
                work(space, state, worker, task);
            }
        };
        let hire = |workers: &mut Vec<Worker<S>>, count: usize| {
            let new = || Worker { scratch: space.scratch(budget), key: vec![0; words] };
            workers.resize_with(count.max(workers.len()), new);
        };
        hire(&mut self.workers, 1);
        let mut tasks = self.tasks.iter_mut().zip(states.chunks(TASK_STATES));
        // The first task is timed to decide whether the rest are worth threads.
        let began = (self.used > 2).then(Instant::now);
        tasks.by_ref().take(1).for_each(|task| run_task(&mut self.workers[0], task));
        if self.used > 1 {
            let rest = began.map(|began| began.elapsed() * (self.used as u32 - 1));
            let is_worth_threads = rest > Some(MIN_PARALLEL_TIME);
            let threads = if is_worth_threads { budget.available_threads() } else { 1 };
            let threads = threads.min(self.used - 1);
            hire(&mut self.workers, threads);
            let tasks = tasks.take_while(|_| budget.poll().is_ok());
            for_each_parallel(&mut self.workers[..threads], tasks, run_task);
        }
        budget.poll()?;
        self.tasks[..self.used].iter().find_map(|task| task.edges.failure).map_or(Ok(()), Err)
    }
}
