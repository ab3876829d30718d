//! Measuring a level's whole state space: its size, its dead states and its shortest solutions.

mod graph;

use std::ops::Range;

use num_bigint::BigUint;

use super::{BreadthFirst, Budget, BudgetVec, Rules, Search, Step, Stop, Stopped, scratch};
use graph::{Graph, NO_WIN, WIN};

/// How many states a level has, and whether it can be won.
///
/// It serialises as the fields of `outwit analyze --only states --json` from `verdict` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateCount {
    /// Reachable positions in which play goes on, the start included.
    pub states: u64,
    /// Whether the level can be won.
    pub solvable: bool,
}

pub(crate) struct Analysis<M> {
    pub states: u64,
    /// The states from which no win is left.
    pub dead_states: u64,
    pub length: Option<u64>,
    /// How many different move strings win in `length` moves.
    pub shortest_count: BigUint,
    /// For each depth, how many states are first reached there and how many of them are dead.
    pub depths: Vec<(u64, u64)>,
    pub first_moves: Vec<(M, FirstMove)>,
}

/// What a first move leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FirstMove {
    /// The shortest solution that begins with it has this many moves.
    WinsIn(u64),
    /// Play goes on, but no win is left.
    Dead,
    /// It loses at once.
    Loses,
    /// It can't be made.
    Illegal,
    /// It leaves the position as it was.
    ChangesNothing,
}

pub(crate) fn count_states<R: Rules>(rules: &R, budget: &Budget) -> Result<StateCount, Stopped> {
    let (start, step) = rules.start();
    if !matches!(step, Step::On) {
        return Ok(StateCount { states: 0, solvable: matches!(step, Step::Won) });
    }
    let mut search = BreadthFirst::new(rules, &start, budget).map_err(|stop| stop.at_least(1))?;
    search.exhaustive = true;
    while search.next_layer()? {}
    Ok(StateCount { states: search.state_count() as u64, solvable: search.win.is_some() })
}

pub(crate) fn analyze<R: Rules>(rules: &R, budget: &Budget) -> Result<Analysis<R::Move>, Stopped> {
    let (start, step) = rules.start();
    if !matches!(step, Step::On) {
        let won = matches!(step, Step::Won);
        return Ok(Analysis {
            states: 0,
            dead_states: 0,
            length: won.then_some(0),
            shortest_count: BigUint::from(won),
            depths: Vec::new(),
            first_moves: Vec::new(),
        });
    }
    let mut search = BreadthFirst::new(rules, &start, budget).map_err(|stop| stop.at_least(1))?;
    let mut layers = BudgetVec::new(budget).map_err(|stop| search.stopped(stop))?;
    let graph = Graph::explore(&mut search, |layer| layers.push((layer.start, layer.end)))?;
    measure(&search, &graph, &layers).map_err(|stop| search.stopped(stop))
}

fn measure<R: Rules>(
    search: &BreadthFirst<R>,
    graph: &Graph,
    layers: &[(usize, usize)],
) -> Result<Analysis<R::Move>, Stop> {
    let budget = search.budget;
    let to_win = graph.moves_to_win(budget)?;
    let horizon = search.rules.horizon().unwrap_or(u64::MAX);
    let fits = |depth: u64, moves: u32| moves != NO_WIN && depth + u64::from(moves) <= horizon;

    let _reservation = budget.reserve(size_of_val(layers))?;
    let mut depths = Vec::with_capacity(layers.len());
    for (depth, &(first, end)) in (0..).zip(layers) {
        let dead = to_win[first..end].iter().filter(|&&moves| !fits(depth, moves)).count();
        depths.push(((end - first) as u64, dead as u64));
    }
    let length = search.win.map(|(_, length)| length);
    let solution_layers = layers[..length.unwrap_or(0) as usize].iter().map(|&(a, b)| a..b);
    let first_move = |state: Option<usize>| match state.map(|state| to_win[state]) {
        _ if state == Some(0) => FirstMove::ChangesNothing,
        Some(moves) if fits(1, moves) => FirstMove::WinsIn(u64::from(moves) + 1),
        _ => FirstMove::Dead,
    };
    let first_moves = first_moves(search, first_move);
    // A first move that was cut short would pass for an illegal one.
    budget.poll()?;
    Ok(Analysis {
        states: search.state_count() as u64,
        dead_states: depths.iter().map(|&(_, dead)| dead).sum(),
        length,
        shortest_count: count_shortest(graph, &to_win, solution_layers, budget)?,
        depths,
        first_moves,
    })
}

/// Counts backwards from the last layer of a solution, over the states on a shortest one.
fn count_shortest(
    graph: &Graph,
    to_win: &[u32],
    layers: impl DoubleEndedIterator<Item = Range<usize>>,
    budget: &Budget,
) -> Result<BigUint, Stop> {
    let mut later: Vec<(usize, BigUint)> = Vec::new();
    let mut _later_reservation = budget.reserve(0)?;
    for (moves_left, layer) in (1..).zip(layers.rev()) {
        let on_route = layer.filter(|&state| to_win[state] == moves_left);
        let digits = later.iter().map(|(_, ways)| ways.bits() as usize / 8).max().unwrap_or(0);
        let reservation = budget.reserve(on_route.clone().count() * (96 + digits))?;
        let mut counts = Vec::new();
        for state in on_route {
            budget.poll_periodically(counts.len())?;
            let mut ways = BigUint::ZERO;
            for next in graph.successors(state) {
                if next == WIN {
                    ways += 1u32;
                } else if let Ok(at) = later.binary_search_by_key(&(next as usize), |pair| pair.0) {
                    ways += &later[at].1;
                }
            }
            counts.push((state, ways));
        }
        (later, _later_reservation) = (counts, reservation);
    }
    Ok(later.pop().map_or(BigUint::ZERO, |(_, ways)| ways))
}

fn first_moves<R: Rules>(
    search: &BreadthFirst<R>,
    from_state: impl Fn(Option<usize>) -> FirstMove,
) -> Vec<(R::Move, FirstMove)> {
    let rules = search.rules;
    let mut key = vec![0; rules.key_words()];
    let mut first_move = |mv| {
        let mut state = scratch(rules, search.budget);
        match rules.step(&mut state, mv) {
            _ if rules.horizon() == Some(0) => FirstMove::Illegal,
            Step::Illegal(_) => FirstMove::Illegal,
            Step::Lost(_) => FirstMove::Loses,
            Step::Won => FirstMove::WinsIn(1),
            Step::On => {
                rules.pack(&state, &mut key);
                from_state(search.store.index_of(&key))
            }
        }
    };
    rules.moves().iter().map(|&mv| (mv, first_move(mv))).collect()
}
