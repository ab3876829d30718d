//! Finding the position that is nearest a win, where no win can be reached.
//!
//! Nothing is pruned, since the nearest position may well be a dead one. The first half of the
//! states are expanded breadth-first, so that a small level gets the shortest way there. The rest
//! are expanded nearest first.

use super::rules::{move_between, scratch};
use super::{Budget, BudgetVec, Estimate, OpenList, Rules, StateStore, Step, Stop};

pub struct Nearest<M> {
    pub moves: Vec<M>,
    /// How many positions were compared.
    pub states: usize,
    /// Whether those were all.
    pub is_complete: bool,
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Node {
    parent: u32,
    depth: u32,
    /// By unmet goals, and then by distance.
    rank: u64,
}

/// The position in play that `measure` finds nearest, and the way there. `measure` sees each
/// position once. A limit ends the search with the nearest so far.
pub fn nearest<R: Rules>(
    rules: &R,
    budget: &Budget,
    mut measure: impl FnMut(&R::State) -> Estimate,
) -> Result<(Nearest<R::Move>, R::State), Stop> {
    let rank = |state: &R::State| {
        let Estimate { goals, distance } = measure(state);
        u64::from(goals) << 32 | u64::from(distance)
    };
    let (store, nodes) = (StateStore::new(rules.key_words(), budget)?, BudgetVec::new(budget)?);
    let mut search = Search { rules, budget, store, nodes, rank };
    let (mut state, status) = rules.start();
    search.add(&state, None, &mut vec![0; rules.key_words()])?;
    let is_complete = !matches!(status, Step::On) || search.explore() == Ok(true);
    let states = search.nodes.len();
    let best = (0..states).min_by_key(|&it| search.nodes[it].rank).expect("there is the start");
    let moves = search.route(best, &mut state)?;
    Ok((Nearest { moves, states, is_complete }, state))
}

struct Search<'a, R, F> {
    rules: &'a R,
    budget: &'a Budget,
    store: StateStore,
    nodes: BudgetVec<Node>,
    rank: F,
}

impl<R: Rules, F: FnMut(&R::State) -> u64> Search<'_, R, F> {
    fn add(
        &mut self,
        state: &R::State,
        parent: Option<usize>,
        key: &mut [u64],
    ) -> Result<(), Stop> {
        self.rules.pack(state, key);
        if self.store.insert(key, self.budget)?.1 {
            let depth = parent.map_or(0, |parent| self.nodes[parent].depth + 1);
            let (parent, rank) = (parent.unwrap_or(0) as u32, (self.rank)(state));
            self.nodes.push(Node { parent, depth, rank })?;
        }
        Ok(())
    }

    /// Tells whether it has found every position.
    fn explore(&mut self) -> Result<bool, Stop> {
        let (rules, budget) = (self.rules, self.budget);
        let mut scratch = scratch(rules, budget);
        let mut open = OpenList::new(budget)?;
        let (mut from, mut key) = (vec![0; rules.key_words()], vec![0; rules.key_words()]);
        let horizon = rules.horizon().unwrap_or(u64::MAX);
        // States from `next` on have been neither expanded nor put in the open list.
        let (mut next, mut is_in_order) = (0, true);
        while next < self.nodes.len() || open.lowest().is_some() {
            budget.poll()?;
            budget.check_states(self.nodes.len() as u64)?;
            is_in_order &= self.nodes.len() as u64 <= budget.max_states() / 2;
            let end = if is_in_order { next + 1 } else { self.nodes.len() };
            (next..end).try_for_each(|it| open.push(self.nodes[it].rank, it as u32))?;
            next = end;
            let parent = open.pop().expect("a state is open") as usize;
            if u64::from(self.nodes[parent].depth) < horizon {
                self.store.read(parent, &mut from);
                let mut added = Ok(());
                rules.expand(&from, &mut scratch, |step, state| {
                    if matches!(step, Step::On) {
                        added = added.and_then(|()| self.add(state, Some(parent), &mut key));
                    }
                });
                added?;
            }
        }
        // Out of order, a state may be found too late for the horizon, though it can be in time.
        budget.poll().map(|()| is_in_order || horizon == u64::MAX)
    }

    /// The moves to state number `last`, which is left in `state`.
    fn route(&self, last: usize, state: &mut R::State) -> Result<Vec<R::Move>, Stop> {
        let key = |index: usize| {
            let mut key = vec![0; self.rules.key_words()];
            self.store.read(index, &mut key);
            key
        };
        let (mut moves, mut child) = (Vec::new(), last);
        while child != 0 {
            let parent = self.nodes[child].parent as usize;
            let mv = move_between(self.rules, &key(parent), Some(&key(child)), state);
            moves.push(mv.ok_or(Stop::Bug)?);
            child = parent;
        }
        moves.reverse();
        self.rules.unpack(&key(last), state);
        Ok(moves)
    }
}
