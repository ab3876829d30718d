//! Best-first search for any solution, with an open list for each ranking of [`Novelty`].
//!
//! A search that only follows its estimate spends most of its time on small variations of one dead
//! end. Favouring *novel* states, those with a feature that has seldom been seen, gets it out.
//!
//! The lists take turns, and share one tree. They only order the search: every state is expanded in
//! the end, so running out of states proves that there is no solution.

use std::sync::Arc;

use super::expander::Expander;
use super::open_list::OpenList;
use super::space::{Estimate, StateSpace};
use super::tree::{Arrival, Node, Tree, UNREACHED};
use crate::search::store::hash;
use crate::search::{Best, Budget, BudgetSlice, Search, Status, Stop};

/// The most states in a batch for each of several threads. A batch is picked before any of it is
/// expanded, so a larger one follows up good states more slowly.
const MAX_BATCH: usize = 1024;
/// With several threads, a batch has one state for each this many that have been found.
const STATES_PER_BATCHED: usize = 64;

pub struct NoveltySearch<S: StateSpace> {
    budget: Budget,
    tree: Tree,
    expander: Expander<S>,
    novelty: Novelty,
    lists: Vec<OpenList>,
    /// States that a walk has reached. They skip the lists, since only other moves make progress.
    walked: Vec<u32>,
    /// The list that gave the last state.
    turn: usize,
    hit_move_limit: bool,
}

impl<S: StateSpace> NoveltySearch<S> {
    pub fn new(space: Arc<S>, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            budget: budget.clone(),
            tree: Tree::new(space.start(), budget)?,
            expander: Expander::new(space, budget),
            novelty: Novelty::new(budget)?,
            lists: (0..RANKINGS).map(|_| OpenList::new(budget)).collect::<Result<_, _>>()?,
            walked: vec![0],
            turn: 0,
            hit_move_limit: false,
        })
    }

    /// Makes `batch` the next states to expand, and closes them.
    fn pick(&mut self, batch: &mut Vec<u32>) {
        let size = match self.budget.planned_threads() {
            1 => RANKINGS,
            threads => (self.tree.len() / STATES_PER_BATCHED).clamp(RANKINGS, MAX_BATCH * threads),
        };
        let Self { tree, lists, walked, turn, .. } = self;
        batch.clear();
        batch.extend(walked.drain(..).filter(|&state| tree.close(state)));
        let mut empty_lists = 0;
        while batch.len() < size && empty_lists < RANKINGS {
            *turn = (*turn + 1) % RANKINGS;
            let state = std::iter::from_fn(|| lists[*turn].pop()).find(|&state| tree.close(state));
            empty_lists = if state.is_some() { 0 } else { empty_lists + 1 };
            batch.extend(state);
        }
    }

    /// Makes `opened` the states that are now due to be ranked, unless one of `batch` has a winning
    /// move.
    fn expand(
        &mut self,
        batch: &[u32],
        opened: &mut Vec<u32>,
        limit: u64,
    ) -> Result<Option<u32>, Stop> {
        let Self { walked, hit_move_limit, expander, tree, .. } = self;
        opened.clear();
        expander.expand(tree, batch, |tree, Arrival { edge, state, known, offered }| {
            if u64::from(offered.depth) + u64::from(edge.bound) > limit {
                *hit_move_limit = true;
                return Ok(());
            }
            // Under a limit, a shorter way to a state may put more within its reach.
            let is_shorter = offered.depth < known.depth;
            let is_closed = known.is_closed && !(is_shorter && limit < u64::MAX);
            if is_shorter {
                tree.set(state, Node { is_closed, ..offered });
            }
            if !is_closed && edge.is_walk() {
                walked.push(state);
            } else if !is_closed && (known.is_closed || known.depth == UNREACHED) {
                opened.push(state);
            }
            Ok(())
        })
    }
}

impl<S: StateSpace> Search for NoveltySearch<S> {
    type Move = S::Move;

    fn state_count(&self) -> usize {
        self.tree.len()
    }

    fn step(&mut self, effort: u64, best: Option<&Best>) -> Result<Status<S::Move>, Stop> {
        let limit = self.budget.max_moves().min(Best::to_beat(best));
        let mut batch = Vec::new();
        let mut opened = Vec::new();
        while self.expander.work < effort {
            self.budget.report(None, self.tree.len() as u64);
            self.pick(&mut batch);
            if batch.is_empty() || limit == 0 {
                return Ok(Status::exhausted(self.hit_move_limit || limit == 0));
            }
            if let Some(last) = self.expand(&batch, &mut opened, limit)? {
                let path = self.tree.path_to(last, &self.budget)?;
                let moves = self.expander.space.moves_along(&path, &self.budget)?;
                return Ok(Status::Found(moves, path));
            }
            let evaluations = self.expander.evaluate(&self.tree, &opened)?;
            for (&state, (estimate, features)) in opened.iter().zip(evaluations) {
                let priorities = self.novelty.rank(estimate, self.tree.node(state).depth, features);
                for (list, priority) in self.lists.iter_mut().zip(priorities) {
                    priority.map_or(Ok(()), |priority| list.push(priority, state))?;
                }
            }
        }
        Ok(Status::Paused)
    }
}

/// How many ways there are to rank a state.
const RANKINGS: usize = 5;

struct Novelty {
    /// How often each feature has been seen, with each number of unmet goals.
    features: Counts,
    /// Likewise for pairs of features.
    pairs: Counts,
    /// How often each depth has been seen, with each estimate.
    depths: Counts,
}

impl Novelty {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        let [features, pairs, depths] = [18, 20, 16].map(|bits| Counts::new(bits, budget));
        Ok(Self { features: features?, pairs: pairs?, depths: depths? })
    }

    /// Counts a state, and gives its priority in each ranking, where less is better. One that is so
    /// common that its turn would hardly come has none, but every state has the first.
    #[inline]
    pub fn rank(
        &mut self,
        estimate: Estimate,
        depth: u32,
        features: &[u32],
    ) -> [Option<u64>; RANKINGS] {
        let (goals, distance) = (u64::from(estimate.goals), u64::from(estimate.distance));
        let remaining = distance + 2 * goals;
        let (seen, rarest) = self.features.record(goals, features);
        // Counting every pair would take too long, so only those with the rarest feature are.
        let (pair_seen, _) = self.pairs.record(goals << 32 | u64::from(rarest), features);
        let (depth_seen, _) = self.depths.record(remaining, &[depth]);
        let log = |count: u64| u64::from((count + 1).ilog2());
        let class = |class: u64, limit| (class < limit).then_some(class << 40 | remaining);
        [
            // Near a win, with a penalty for being common.
            Some(remaining + 2 * log(seen)),
            // Count-based novelty: the rarest feature first.
            class(seen, 512),
            // A new feature, or else a new pair (Lipovetzky and Geffner, 2017).
            class(seen.min(1) + pair_seen.min(1), 2),
            // Spread evenly over estimates and depths.
            class(log(depth_seen), 8),
            // Greedy.
            Some(goals << 32 | distance),
        ]
    }
}

/// Counters for the features of each group. Groups may overlap, which only blurs a ranking.
struct Counts(BudgetSlice<u16>);

impl Counts {
    fn new(bits: u32, budget: &Budget) -> Result<Self, Stop> {
        BudgetSlice::new(1 << bits, budget).map(Self)
    }

    /// Counts `features`. Gives the least count that one had before, and that feature.
    #[inline]
    fn record(&mut self, group: u64, features: &[u32]) -> (u64, u32) {
        let (first, mask) = (hash([group]) >> 32, self.0.len() - 1);
        let mut rarest = u64::from(u16::MAX) << 32;
        for &feature in features {
            let count = &mut self.0[(first + u64::from(feature)) as usize & mask];
            rarest = rarest.min(u64::from(*count) << 32 | u64::from(feature));
            *count = count.saturating_add(1);
        }
        (rarest >> 32, rarest as u32)
    }
}
