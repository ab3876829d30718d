//! The state graph: for each state of a finished search, where its moves lead.

use std::ops::Range;

use crate::platform::for_each_parallel;
use crate::search::bfs::{Batch, Successor};
use crate::search::{BreadthFirst, Budget, BudgetSlice, BudgetVec, Rules, Search, Stop, Stopped};

/// The successor that stands for a win.
pub const WIN: u32 = u32::MAX;
/// The distance of a state from which no win can be reached.
pub const NO_WIN: u32 = 0;

const STATES_PER_TASK: usize = 1 << 10;
/// Up to this many states, edges are recorded during the search, on one thread. Past it, the search
/// uses all threads and the remaining edges are found in a second pass.
const SMALL_SEARCH: usize = 1 << 16;

pub struct Graph {
    /// `width` slots for each expanded state: 0 if unused, `WIN`, or a successor plus one.
    edges: BudgetVec<u32>,
    width: usize,
    states: usize,
}

impl Graph {
    /// Runs a search to its end, calling `on_layer` with each layer. No solution can be read from
    /// it.
    pub fn explore<R: Rules>(
        search: &mut BreadthFirst<R>,
        mut on_layer: impl FnMut(Range<usize>) -> Result<(), Stop>,
    ) -> Result<Self, Stopped> {
        search.exhaustive = true;
        let (rules, budget) = (search.rules, search.budget);
        let begin = || Ok((BudgetVec::new(budget)?, Batch::new(rules, budget)?));
        let (edges, mut batch) = begin().map_err(|stop| search.stopped(stop))?;
        let mut graph = Self { edges, width: rules.moves().len().max(1), states: 0 };
        let mut has_more = true;
        while has_more && !search.exhausted() {
            on_layer(search.layer.clone()).map_err(|stop| search.stopped(stop))?;
            has_more = if search.state_count() < SMALL_SEARCH {
                search.next_layer_by(|search| graph.record_layer(search, &mut batch))?
            } else {
                search.next_layer()?
            };
        }
        graph.complete(search).map_err(|stop| search.stopped(stop))?;
        Ok(graph)
    }

    fn record_layer<R: Rules>(
        &mut self,
        search: &mut BreadthFirst<R>,
        batch: &mut Batch<R>,
    ) -> Result<(), Stop> {
        let (rules, budget) = (search.rules, search.budget);
        for parents in batch.chunks(search.layer.clone()) {
            budget.report(search.depth, search.state_count() as u64);
            batch.expand(rules, search.store.view(), parents.clone());
            budget.poll()?;
            search.store.reserve(batch.len(), budget)?;
            let (mut states, slots) = (search.store.view(), parents.len() * self.width);
            let edges = &mut self.edges.spare(slots)?[..slots];
            link(rules, batch, parents.start, edges, |next| {
                states.insert(next.key, next.hash).unwrap_or(states.len - 1)
            });
            self.edges.keep(slots);
            search.store.set_len(states.len);
            budget.check_states(search.state_count() as u64)?;
            search.record_win(batch.wins.first().map(|&(parent, _)| parent));
        }
        Ok(())
    }

    /// Finds the edges that were not recorded during the search, by expanding their states again.
    fn complete<R: Rules>(&mut self, search: &BreadthFirst<R>) -> Result<(), Stop> {
        let (rules, states, budget) = (search.rules, search.store.view(), search.budget);
        let (width, recorded) = (self.width, self.edges.len() / self.width);
        let slots = (search.layer.start - recorded) * width;
        self.states = states.len;
        if slots == 0 {
            return Ok(());
        }
        let batches = (0..budget.available_threads()).map(|_| Batch::new(rules, budget));
        let mut batches = batches.collect::<Result<Vec<_>, _>>()?;
        let edges = self.edges.spare(slots)?[..slots].chunks_mut(STATES_PER_TASK * width);
        let tasks = (recorded..).step_by(STATES_PER_TASK).zip(edges);
        for_each_parallel(&mut batches, tasks, |batch, (first, edges): (usize, &mut [u32])| {
            let chunks = batch.chunks(first..first + edges.len() / width);
            for parents in chunks.take_while(|_| budget.poll().is_ok()) {
                batch.expand(rules, states, parents);
                link(rules, batch, first, edges, |next| {
                    states.index_of(next.key, next.hash).expect("a finished search")
                });
            }
        });
        self.edges.keep(slots);
        budget.poll()
    }

    /// Where each move from an expanded state leads: to a state, or to [`WIN`].
    pub fn successors(&self, state: usize) -> impl Iterator<Item = u32> {
        let edges = self.edges[state * self.width..][..self.width].iter();
        edges.take_while(|&&edge| edge != 0).map(|&edge| if edge == WIN { WIN } else { edge - 1 })
    }

    /// For each state, the fewest moves that win from it, or [`NO_WIN`].
    pub fn moves_to_win(&self, budget: &Budget) -> Result<BudgetSlice<u32>, Stop> {
        let mut to_win = BudgetSlice::<u32>::new(self.states, budget)?;
        let mut queue = BudgetSlice::<u32>::new(self.states, budget)?;
        let mut queued = 0;
        // The edges into a state form a linked list, of their slots in `edges` plus one.
        u32::try_from(self.edges.len()).map_err(|_| Stop::Memory)?;
        let mut last_into = BudgetSlice::<u32>::new(self.states, budget)?;
        let mut earlier = BudgetSlice::<u32>::new(self.edges.len(), budget)?;
        for state in 0..self.edges.len() / self.width {
            budget.poll_periodically(state)?;
            for (slot, next) in (state * self.width..).zip(self.successors(state)) {
                if next != WIN {
                    earlier[slot] =
                        std::mem::replace(&mut last_into[next as usize], slot as u32 + 1);
                } else if to_win[state] == NO_WIN {
                    (to_win[state], queue[queued]) = (1, state as u32);
                    queued += 1;
                }
            }
        }
        let mut head = 0;
        while head < queued {
            budget.poll_periodically(head)?;
            let state = queue[head] as usize;
            head += 1;
            let mut link = last_into[state];
            while let Some(slot) = link.checked_sub(1) {
                let parent = (slot / self.width as u32) as usize;
                if to_win[parent] == NO_WIN {
                    (to_win[parent], queue[queued]) = (to_win[state] + 1, parent as u32);
                    queued += 1;
                }
                link = earlier[slot as usize];
            }
        }
        Ok(to_win)
    }
}

/// Writes a batch's moves into `edges`, which begin with those of the state `first` and are all 0.
#[inline(always)]
fn link<R: Rules>(
    rules: &R,
    batch: &Batch<R>,
    first: usize,
    edges: &mut [u32],
    mut index: impl FnMut(Successor) -> usize,
) {
    let (width, mut slot) = (rules.moves().len(), 0);
    for next in batch.successors(rules) {
        slot = slot.max((next.parent - first) * width);
        edges[slot] = index(next) as u32 + 1;
        slot += 1;
    }
    for &(parent, _) in &batch.wins {
        let slots = &mut edges[(parent - first) * width..][..width];
        *slots.iter_mut().find(|slot| **slot == 0).expect("there is a slot for each move") = WIN;
    }
}
