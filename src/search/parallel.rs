//! Expanding a layer on several threads, with the very numbering that one thread gives.
//!
//! A round has two phases. First the threads expand runs of parents and claim table slots for new
//! states under provisional indices, which rise with the parent and the move; where two moves reach
//! one state, the lower index ousts the higher. Then the surviving claims are counted in order, and
//! the threads settle them under their lasting indices.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::arena::Arena;
use super::batch::{Batch, runs};
use super::states::View;
use super::table::hash;
use super::{BreadthFirst, Rules, Stop, for_each_parallel};

/// The most words of keys that one round may stage. More would fall out of the cache.
const STAGED_WORDS: usize = 1 << 18;
/// Several tasks a thread even out the load.
const TASKS_A_THREAD: usize = 24;
const FEWEST_PARENTS_A_TASK: usize = 8;

/// What the threads keep from round to round.
pub(super) struct Crew<R: Rules> {
    batches: Vec<Batch<R>>,
    tasks: Vec<Task>,
    /// The key of each provisional index.
    staged: Arena,
    ousted: Vec<AtomicBool>,
}

#[derive(Default)]
#[repr(align(128))] // so that the tasks of two threads never share a cache line
struct Task {
    parents: Range<usize>,
    first_provisional: usize,
    /// The slot and the parent of each provisional index from the first on.
    claims: Vec<(u32, u32)>,
    first_index: usize,
}

impl<R: Rules> Crew<R> {
    pub fn new(rules: &R) -> Self {
        let staged = Arena::new(rules.key_words());
        Self { batches: Vec::new(), tasks: Vec::new(), staged, ousted: Vec::new() }
    }

    /// Expands the first of `parents` in one round, and tells how many: none, if too few are left.
    pub fn expand(
        &mut self,
        search: &mut BreadthFirst<R>,
        parents: Range<usize>,
        threads: usize,
    ) -> Result<usize, Stop> {
        let (moves, words) = (search.rules.moves().len().max(1), search.rules.key_words());
        // The state that passes the limit is left to one thread, which stops exactly there.
        let states_left = search.budget.max_states() - search.states.len() as u64;
        let most_staged = (STAGED_WORDS / words.clamp(1, 16)).min(4 * STAGED_WORDS / words.max(1));
        let count = parents.len().min(states_left.min(most_staged as u64) as usize / moves);
        if count < 2 * FEWEST_PARENTS_A_TASK {
            return Ok(0);
        }
        self.prepare(search, parents.start..parents.start + count, threads)?;
        let win = self.claim(search, threads)?;
        search.note_win(win);
        if win.is_none() || search.past_wins {
            let len = self.number(search)?;
            self.settle(search, threads);
            search.states.grew_to(len);
        }
        Ok(count)
    }

    fn prepare(
        &mut self,
        search: &mut BreadthFirst<R>,
        parents: Range<usize>,
        threads: usize,
    ) -> Result<(), Stop> {
        let moves = search.rules.moves().len();
        let most_new = parents.len() * moves;
        search.states.reserve(most_new, search.budget)?;
        self.staged.reserve(most_new, search.budget)?;
        self.ousted.resize_with(most_new.max(self.ousted.len()), AtomicBool::default);
        while self.batches.len() < threads {
            self.batches.push(Batch::sifting(search.rules, search.budget)?);
        }
        let size = (parents.len() / (threads * TASKS_A_THREAD)).max(FEWEST_PARENTS_A_TASK);
        self.tasks.resize_with(parents.len().div_ceil(size), Task::default);
        for (task, run) in self.tasks.iter_mut().zip(runs(parents.clone(), size)) {
            task.first_provisional = (run.start - parents.start) * moves;
            task.parents = run;
            task.claims.clear();
        }
        Ok(())
    }

    /// The first phase. Gives the first parent with a winning move.
    fn claim(&mut self, search: &BreadthFirst<R>, threads: usize) -> Result<Option<usize>, Stop> {
        let (rules, states, budget) = (search.rules, search.states.view(), search.budget);
        let (staged, ousted, past_wins) = (self.staged.keys(), &self.ousted, search.past_wins);
        let win = AtomicUsize::new(usize::MAX);
        for_each_parallel(&mut self.batches[..threads], self.tasks.iter_mut(), |batch, task| {
            for parents in batch.runs(task.parents.clone()) {
                if budget.poll().is_err() || (!past_wins && win.load(Relaxed) < parents.start) {
                    return;
                }
                batch.expand(rules, states, parents);
                if let Some(&(parent, _)) = batch.wins.first() {
                    win.fetch_min(parent, Relaxed);
                }
                for next in batch.successors(rules) {
                    let provisional = task.first_provisional + task.claims.len();
                    if let Some(claim) = states.claim(next.key, next.hash, staged, provisional) {
                        task.claims.push((claim.slot as u32, next.parent as u32));
                        if let Some(loser) = claim.ousted {
                            ousted[loser].store(true, Relaxed);
                        }
                    }
                }
            }
        });
        budget.poll()?;
        Ok(Some(win.into_inner()).filter(|&parent| parent != usize::MAX))
    }

    /// Counts the surviving claims in order, which gives each task its first lasting index.
    /// Tells how many states there will then be.
    fn number(&mut self, search: &mut BreadthFirst<R>) -> Result<usize, Stop> {
        let mut index = search.states.len();
        for task in &mut self.tasks {
            task.first_index = index;
            let ousted = &self.ousted[task.first_provisional..];
            for (&(_, parent), ousted) in task.claims.iter().zip(ousted) {
                if !ousted.load(Relaxed) {
                    search.tree.push(parent as usize)?;
                    index += 1;
                }
            }
        }
        Ok(index)
    }

    /// The second phase.
    fn settle(&self, search: &BreadthFirst<R>, threads: usize) {
        let (rules, states) = (search.rules, search.states.view());
        let (staged, ousted) = (self.staged.keys(), &self.ousted);
        for_each_parallel(&mut vec![(); threads], self.tasks.iter(), |(), task| {
            let (mut key, mut states) =
                (vec![0; rules.key_words()], View { len: task.first_index, ..states });
            for (provisional, &(slot, _)) in (task.first_provisional..).zip(&task.claims) {
                if ousted[provisional].load(Relaxed) {
                    ousted[provisional].store(false, Relaxed);
                } else {
                    staged.read(provisional, &mut key);
                    states.settle(slot as usize, &key, hash(key.iter().copied()));
                }
            }
        });
    }
}
