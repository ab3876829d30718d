//! The moves between the states of a finished search.

use crate::search::batch::Batch;
use crate::search::{Block, Budget, Rules, Search, Stop, share};

/// The successor that stands for a win.
pub const WIN: u32 = u32::MAX;
/// The distance of a state from which no win can be reached.
pub const NO_WIN: u32 = 0;

const STATES_A_TASK: usize = 1 << 10;

pub struct Graph {
    /// `width` places for each expanded state: 0 if unused, `WIN`, or a successor plus one.
    edges: Block<u32>,
    width: usize,
    states: usize,
}

impl Graph {
    /// Expands every state again. The search itself keeps no edges, since only analysis needs them.
    pub fn of<R: Rules>(search: &Search<R>) -> Result<Self, Stop> {
        let (rules, states, budget) = (search.rules, search.states.view(), search.budget);
        let (expanded, width) = (search.layer.start, rules.moves().len().max(1));
        let mut edges = Block::new(expanded * width, budget)?;
        let threads = if expanded > 4 * STATES_A_TASK { budget.free_threads() } else { 1 };
        let batches = (0..threads).map(|_| Batch::new(rules, budget));
        let mut batches = batches.collect::<Result<Vec<_>, _>>()?;
        let tasks = (0..).step_by(STATES_A_TASK).zip(edges.chunks_mut(STATES_A_TASK * width));
        share(&mut batches, tasks, |batch, (first, edges): (usize, &mut [u32])| {
            let runs = batch.runs(first..first + edges.len() / width);
            let mut add = |parent: usize, edge: u32| {
                let places = &mut edges[(parent - first) * width..][..width];
                *places.iter_mut().find(|place| **place == 0).expect("a place a move") = edge;
            };
            for parents in runs.take_while(|_| budget.poll().is_ok()) {
                batch.expand(rules, states, parents);
                for next in batch.successors(rules) {
                    let index = states.index_of(next.key, next.hash).expect("a finished search");
                    add(next.parent, index as u32 + 1);
                }
                batch.wins.iter().for_each(|&(parent, _)| add(parent, WIN));
            }
        });
        budget.poll()?;
        Ok(Self { edges, width, states: states.len })
    }

    /// Where each move from an expanded state leads: to a state, or to [`WIN`].
    pub fn successors(&self, state: usize) -> impl Iterator<Item = u32> {
        let edges = self.edges[state * self.width..][..self.width].iter();
        edges.take_while(|&&edge| edge != 0).map(|&edge| if edge == WIN { WIN } else { edge - 1 })
    }

    /// For each state, the fewest moves that win from it, or [`NO_WIN`].
    pub fn moves_to_win(&self, budget: &Budget) -> Result<Block<u32>, Stop> {
        let mut to_win = Block::<u32>::new(self.states, budget)?;
        let mut queue = Block::<u32>::new(self.states, budget)?;
        let mut queued = 0;
        // The edges into a state form a linked list, of their places in `edges` plus one.
        u32::try_from(self.edges.len()).map_err(|_| Stop::Memory)?;
        let mut last_into = Block::<u32>::new(self.states, budget)?;
        let mut earlier = Block::<u32>::new(self.edges.len(), budget)?;
        for state in 0..self.edges.len() / self.width {
            budget.poll_at(state)?;
            for (place, next) in (state * self.width..).zip(self.successors(state)) {
                if next != WIN {
                    earlier[place] =
                        std::mem::replace(&mut last_into[next as usize], place as u32 + 1);
                } else if to_win[state] == NO_WIN {
                    (to_win[state], queue[queued]) = (1, state as u32);
                    queued += 1;
                }
            }
        }
        let mut head = 0;
        while head < queued {
            budget.poll_at(head)?;
            let state = queue[head] as usize;
            head += 1;
            let mut link = last_into[state];
            while let Some(place) = link.checked_sub(1) {
                let parent = (place / self.width as u32) as usize;
                if to_win[parent] == NO_WIN {
                    (to_win[parent], queue[queued]) = (to_win[state] + 1, parent as u32);
                    queued += 1;
                }
                link = earlier[place as usize];
            }
        }
        Ok(to_win)
    }
}
