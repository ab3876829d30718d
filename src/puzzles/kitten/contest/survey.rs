//! One breadth-first search that tells how much work a board is, and where its kitten could go.

use crate::generate::GoalPicker;
use crate::model::{Cell, CellSet};
use crate::puzzles::chase::walkable;
use crate::puzzles::kitten::rules::{Kitten, Reason, State};
use crate::search::{Budget, BudgetSlice, BudgetVec, Rules, Step, Stop};

/// A state on a board of contest size, and the index of the node that it was reached from.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Node {
    cells: [u8; 4],
    pub parent: u32,
}

impl Node {
    const NO_DOG: Cell = Cell::new(u8::MAX as u32, 0);

    #[inline(always)]
    pub fn new(State { cat, dog }: State, parent: usize) -> Self {
        let dog = dog.unwrap_or(Self::NO_DOG);
        let cells = [cat.row as u8, cat.col as u8, dog.row as u8, dog.col as u8];
        Self { cells, parent: parent as u32 }
    }

    #[inline(always)]
    pub fn state(self) -> State {
        let cell = |nth: usize| Cell::new(self.cells[nth].into(), self.cells[nth + 1].into());
        State { cat: cell(0), dog: Some(cell(2)).filter(|&dog| dog != Self::NO_DOG) }
    }
}

/// The states on the way from the start to `nodes[last]`.
pub fn path_to(nodes: &[Node], last: usize) -> Vec<State> {
    let parent = |&nth: &usize| (nth > 0).then(|| nodes[nth].parent as usize);
    let back = std::iter::successors(Some(last), parent);
    let mut path = Vec::from_iter(back.map(|nth| nodes[nth].state()));
    path.reverse();
    path
}

/// A set of numbers, one bit each.
pub struct Seen(BudgetSlice<u64>);

impl Seen {
    pub fn new(bound: usize, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self(BudgetSlice::new(bound.div_ceil(64), budget)?))
    }

    #[inline(always)]
    pub fn insert(&mut self, key: usize) -> bool {
        let (word, bit) = (&mut self.0[key / 64], 1 << (key % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}

pub struct Survey {
    /// In the order found.
    nodes: BudgetVec<Node>,
    /// The cells on which a kitten would be rescued.
    reached: CellSet,
    /// The node of the last cell to be reached. That is the kitten's if the level `is_won`.
    last_arrival: usize,
    pub is_won: bool,
}

impl Survey {
    /// Searches until the level is won.
    pub fn of(level: &Kitten, budget: &Budget) -> Result<Self, Stop> {
        let size = level.size();
        let key = |State { cat, dog }| {
            dog.map_or(0, |dog| size.index(dog)) * size.area() + size.index(cat)
        };
        let mut seen = Seen::new(size.area().pow(2), budget)?;
        let mut nodes = BudgetVec::new(budget)?;
        let mut reached = CellSet::of(size, [level.start.cat]);
        let mut last_arrival = 0;
        let mut is_won = level.start.cat == level.kitten;
        seen.insert(key(level.start));
        nodes.push(Node::new(level.start, 0))?;
        let mut parent = 0;
        while !is_won && parent < nodes.len() {
            budget.poll_periodically(parent)?;
            for &mv in level.moves() {
                let mut state = nodes[parent].state();
                match level.step(&mut state, mv) {
                    step @ (Step::On | Step::Won) if !is_won && seen.insert(key(state)) => {
                        is_won = matches!(step, Step::Won);
                        if reached.insert(state.cat) {
                            last_arrival = nodes.len();
                        }
                        nodes.push(Node::new(state, parent))?;
                    }
                    Step::Lost(Reason::Caught(cell)) if level.options.touch_wins => {
                        reached.insert(cell);
                    }
                    _ => {}
                }
            }
            parent += 1;
        }
        Ok(Self { nodes, reached, last_arrival, is_won })
    }

    /// Searches every state, as if the level had no kitten.
    pub fn whole(level: &Kitten, budget: &Budget) -> Result<Self, Stop> {
        Self::of(&Kitten { kitten: GoalPicker::OFF_BOARD, ..level.clone() }, budget)
    }

    pub fn states(&self) -> u64 {
        self.nodes.len() as u64
    }

    /// The states on a shortest way to the cell that takes longest to reach.
    pub fn longest_path(&self) -> Vec<State> {
        path_to(&self.nodes, self.last_arrival)
    }

    /// The farthest cell that the cat could walk to, but for the dog.
    pub fn guarded_cell(&self, level: &Kitten) -> Option<Cell> {
        let State { cat, dog } = level.start;
        let cells = walkable(level.size(), cat, |cell, mv| level.is_open(cell, mv));
        let guarded =
            cells.iter().filter(|&cell| !self.reached.contains(cell) && Some(cell) != dog);
        guarded.max_by_key(|cell| cell.distance(cat))
    }
}
