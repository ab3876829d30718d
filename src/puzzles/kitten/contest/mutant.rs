//! A contestant's search for the kitten, with one flaw.

use super::survey::{Node, Seen, path_to};
use crate::model::{Axis, Cell, Move};
use crate::puzzles::chase::{HORIZONTAL_FIRST, pursue};
use crate::puzzles::kitten::rules::{Kitten, Options, State};
use crate::search::{Budget, BudgetVec, Stop};

const VERTICAL_FIRST: [Axis; 2] = [Axis::Vertical, Axis::Horizontal];

/// `mistakes.rs` says what each is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    Rules(Options),
    DogVerticalFirst,
    DogLongerAxisFirst,
    DogGivesUp,
    DogIgnoresWalls,
    DogCutsCorners,
    DogChasesOldCell,
    DogKeepsDirection,
    DogAvoidsKitten,
    DogStartIsWall,
    CatStartIsWall,
    CatWrapsRound,
    CatNeverTurnsBack,
    CatOnlyApproaches,
    CatKeepsClear,
    AssumesADog,
    AssumesACat,
    SeenByCat,
    SeenByDogRow,
    SeenByDogColumn,
    SeenAsIfSquare,
    CapsDepthAtCells,
    DepthFirst,
}

pub struct Mutant<'a> {
    level: &'a Kitten,
    flaw: Flaw,
    options: Options,
    moves: Vec<Move>,
}

impl<'a> Mutant<'a> {
    pub fn new(level: &'a Kitten, flaw: Flaw, order: [Move; 4]) -> Self {
        let options = if let Flaw::Rules(options) = flaw { options } else { level.options };
        let moves = order.into_iter().chain(options.may_wait.then_some(Move::Wait)).collect();
        Self { level, flaw, options, moves }
    }

    /// The cells of the cat on the way that it prints, or `None` if it answers no.
    pub fn solve(&self, budget: &Budget) -> Result<Option<Vec<Cell>>, Stop> {
        let Kitten { kitten, mut start, .. } = *self.level;
        if start.cat == kitten {
            return Ok((self.flaw != Flaw::AssumesACat).then(|| vec![kitten]));
        }
        if self.flaw == Flaw::AssumesADog {
            start.dog.get_or_insert_default();
        }
        let area = self.level.size().area();
        let mut seen = Seen::new(area * area, budget)?;
        let mut nodes = BudgetVec::new(budget)?;
        seen.insert(self.key(start));
        nodes.push(Node::new(start, 0))?;
        // Each entry is the index of a node, and how many moves have been tried from it.
        let mut open = BudgetVec::new(budget)?;
        open.push([0, 0])?;
        let mut front = 0;
        for round in 0.. {
            budget.poll_periodically(round)?;
            if front == open.len() {
                break;
            }
            let place = if self.flaw == Flaw::DepthFirst { open.len() - 1 } else { front };
            let [parent, tried] = open[place].map(|number: u32| number as usize);
            let Some(&mv) = self.moves.get(tried) else {
                if self.flaw == Flaw::DepthFirst {
                    open.truncate(place)
                } else {
                    front += 1
                }
                continue;
            };
            open[place][1] += 1;
            let before = nodes[nodes[parent].parent as usize].state().cat;
            let Some(state) = self.turn(nodes[parent].state(), mv, before) else { continue };
            if state.cat == kitten {
                let path = path_to(&nodes, parent).into_iter().map(|state| state.cat);
                let path = Vec::from_iter(path.chain([kitten]));
                let is_cut_off = self.flaw == Flaw::CapsDepthAtCells && path.len() > area + 1;
                return Ok((!is_cut_off).then_some(path));
            }
            if seen.insert(self.key(state)) {
                open.push([nodes.len() as u32, 0])?;
                nodes.push(Node::new(state, parent))?;
            }
        }
        Ok(None)
    }

    /// What the visited set holds of a state.
    fn key(&self, State { cat, dog }: State) -> usize {
        let size = self.level.size();
        let dog = dog.unwrap_or_default();
        let [cat, dog] = match self.flaw {
            Flaw::SeenByCat => [size.index(cat), 0],
            Flaw::SeenByDogRow => [size.index(cat), dog.row as usize],
            Flaw::SeenByDogColumn => [size.index(cat), dog.col as usize],
            Flaw::SeenAsIfSquare => {
                [cat, dog].map(|cell| (cell.row * size.rows.min(size.cols) + cell.col) as usize)
            }
            _ => [size.index(cat), size.index(dog)],
        };
        dog * size.area() + cat
    }

    /// `None` if it takes the move to be illegal or to lose. The cat was at `before` a turn ago.
    fn turn(&self, from: State, mv: Move, before: Cell) -> Option<State> {
        let cat = self.cat_step(from.cat, mv).filter(|&cat| self.is_floor(cat))?;
        let kitten = self.level.kitten;
        let is_pruned = match self.flaw {
            Flaw::CatNeverTurnsBack => cat == before && cat != from.cat,
            Flaw::CatOnlyApproaches => cat.distance(kitten) > from.cat.distance(kitten),
            Flaw::CatKeepsClear => from.dog.is_some_and(|dog| dog.distance(cat) <= 2),
            _ => false,
        };
        if is_pruned || from.dog == Some(cat) {
            return None;
        }
        if self.options.touch_wins && cat == kitten {
            return Some(State { cat, ..from });
        }
        let Some(start) = from.dog else { return Some(State { cat, dog: None }) };
        let prey = if self.flaw == Flaw::DogChasesOldCell { from.cat } else { cat };
        let mut dog = start;
        for _ in 0..self.options.dog_steps {
            let next = self.dog_step(dog, prey);
            let has_turned = next.row != start.row && next.col != start.col;
            if self.flaw == Flaw::DogKeepsDirection && has_turned {
                break;
            }
            dog = Some(next).filter(|&next| next != cat)?;
        }
        Some(State { cat, dog: Some(dog) })
    }

    fn cat_step(&self, cat: Cell, mv: Move) -> Option<Cell> {
        let size = self.level.size();
        if self.flaw != Flaw::CatWrapsRound {
            return size.step(cat, mv);
        }
        let (down, right) = mv.offset();
        let index = size.index(cat).checked_add_signed((down * size.cols as i32 + right) as isize);
        index.filter(|&index| index < size.area()).map(|index| size.cell(index))
    }

    fn dog_step(&self, dog: Cell, prey: Cell) -> Cell {
        let may_enter = |cell| match self.flaw {
            Flaw::DogIgnoresWalls => true,
            Flaw::DogAvoidsKitten if cell == self.level.kitten => false,
            _ => self.is_floor(cell),
        };
        let is_tall = dog.row.abs_diff(prey.row) > dog.col.abs_diff(prey.col);
        let axes = match self.flaw {
            Flaw::DogVerticalFirst => VERTICAL_FIRST,
            Flaw::DogLongerAxisFirst if is_tall => VERTICAL_FIRST,
            Flaw::DogGivesUp if dog.col != prey.col => [Axis::Horizontal; 2],
            _ => HORIZONTAL_FIRST,
        };
        let along = |cell: Cell, axis| cell.toward(prey, axis).map_or(cell, |mv| cell.moved(mv));
        match HORIZONTAL_FIRST.into_iter().fold(dog, along) {
            diagonal if self.flaw == Flaw::DogCutsCorners && may_enter(diagonal) => diagonal,
            _ => pursue(dog, prey, axes, |from, mv| may_enter(from.moved(mv))),
        }
    }

    fn is_floor(&self, cell: Cell) -> bool {
        let State { cat, dog } = self.level.start;
        match self.flaw {
            Flaw::DogStartIsWall if Some(cell) == dog => false,
            Flaw::CatStartIsWall if cell == cat => false,
            _ => !self.level.walls.contains(cell),
        }
    }
}
