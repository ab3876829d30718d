//! A slow but simple engine that plays a turn cell by cell, as an oracle for the real one.

use crate::puzzles::puzzlescript::compile::{
    Block, CompiledGame, ObjectPlanes, Occupant, Rule, Term,
};
use crate::puzzles::puzzlescript::grid::{Grid, Motion};

/// What each layer of each cell holds, and its motion.
pub struct NaiveEngine<'a> {
    game: &'a CompiledGame,
    grid: &'a Grid,
    cells: Vec<Vec<(Occupant, Motion)>>,
}

impl<'a> NaiveEngine<'a> {
    pub fn new(game: &'a CompiledGame, grid: &'a Grid, planes: &ObjectPlanes) -> Self {
        let vacant = Vec::from_iter(
            (0..game.layers.count()).map(|layer| (game.layers.vacancy(layer), Motion::Stationary)),
        );
        let mut cells = vec![vacant; grid.cells()];
        for (object, places) in planes.iter().enumerate() {
            places.iter().for_each(|cell| cells[cell][game.layers.of(object)].0 = object);
        }
        Self { game, grid, cells }
    }

    pub fn shows(&self, planes: &ObjectPlanes) -> bool {
        self.cells == Self::new(self.game, self.grid, planes).cells
    }

    /// For a game without commands, rigid rules or `require_player_movement`.
    pub fn turn(&mut self, input: Motion) {
        for rule in &self.game.inputs[input as usize] {
            self.apply(rule);
        }
        self.phase(&self.game.early);
        while (0..self.grid.cells()).filter(|&cell| self.step(cell)).count() > 0 {}
        self.cells.iter_mut().flatten().for_each(|(_, motion)| *motion = Motion::Stationary);
        self.phase(&self.game.late);
    }

    fn step(&mut self, cell: usize) -> bool {
        let mut moved = false;
        for layer in 0..self.game.layers.count() {
            let ((occupant, motion), vacancy) =
                (self.cells[cell][layer], self.game.layers.vacancy(layer));
            if Motion::DIRECTIONS.contains(&motion) && self.grid.steps_to_edge(cell, motion) > 0 {
                let target =
                    &mut self.cells[cell.wrapping_add_signed(self.grid.stride(motion))][layer].0;
                if *target == vacancy {
                    *target = occupant;
                    self.cells[cell][layer] = (vacancy, Motion::Stationary);
                    moved = true;
                }
            }
        }
        moved
    }

    fn phase(&mut self, blocks: &[Block]) {
        let (mut changed, mut repeats, mut next) = (false, 0, 0);
        while next < blocks.len() && repeats <= 200 {
            for group in &blocks[next].groups {
                changed |= (0..200)
                    .take_while(|_| group.rules.iter().filter(|rule| self.apply(rule)).count() > 0)
                    .count()
                    > 0;
            }
            if blocks[next].looped && std::mem::take(&mut changed) {
                repeats += 1
            } else {
                next += 1
            }
        }
    }

    fn apply(&mut self, rule: &Rule) -> bool {
        let mut tuples = vec![Vec::new()];
        for bracket in 0..rule.brackets.len() {
            let extend = |found: Vec<usize>| {
                Vec::from_iter(
                    tuples.iter().map(|tuple: &Vec<usize>| [&tuple[..], &found].concat()),
                )
            };
            tuples = self.matches(rule, bracket).into_iter().flat_map(extend).collect();
        }
        let mut changed = false;
        for tuple in tuples {
            let placed_terms = || {
                rule.cells()
                    .zip(&tuple)
                    .flat_map(|(cell, &at)| cell.terms.iter().map(move |term| (term, at)))
            };
            if placed_terms().all(|(term, at)| self.holds(term, at)) {
                for (term, at) in placed_terms() {
                    let slot = &mut self.cells[at][term.layer];
                    let new = (term.occupant_after(slot.0), term.motion_after(slot.1));
                    changed |= std::mem::replace(slot, new) != new;
                }
            }
        }
        changed
    }

    /// Each match of a bracket, as a cell of the board for each of its own.
    fn matches(&self, rule: &Rule, bracket: usize) -> Vec<Vec<usize>> {
        let (grid, mut partial) = (self.grid, vec![Vec::new()]);
        for cell in &rule.brackets[bracket] {
            let extend = |found: Vec<usize>| {
                let mut next: Vec<usize> = match found.last() {
                    None => (0..grid.cells()).collect(),
                    Some(&last) => {
                        let reach = grid
                            .steps_to_edge(last, rule.direction)
                            .min(if cell.after_ellipsis { usize::MAX } else { 1 });
                        (1..=reach.cast_signed())
                            .map(|steps| {
                                last.wrapping_add_signed(steps * grid.stride(rule.direction))
                            })
                            .collect()
                    }
                };
                if found.is_empty() && rule.direction.is_horizontal() {
                    next.sort_by_key(|at| at % grid.height);
                }
                next.retain(|&at| cell.terms.iter().all(|term| self.holds(term, at)));
                next.into_iter().map(move |at| [&found[..], &[at]].concat())
            };
            partial = partial.into_iter().flat_map(extend).collect();
        }
        partial
    }

    fn holds(&self, term: &Term, cell: usize) -> bool {
        let (occupant, motion) = self.cells[cell][term.layer];
        term.occupants.contains(occupant) && term.motions.has(motion)
    }
}
