//! The maze's fast engine: the general breadth-first search, run on [`PackedRules`].

mod packed;

#[cfg(test)]
mod audit;
#[cfg(test)]
mod tests;

use self::packed::PackedRules;
use super::parse;
use super::rules::{Edge, Maze};
use crate::model::{Cell, CellSet, Move, Puzzle, Solver, Why, breadth_first, solve_plainly};
use crate::puzzles::chase::{Explainer, walkable};
use crate::search::{self, Analysis, BreadthFirst, Budget, Rules, StateCount, Stop, Stopped};

/// A win mostly takes a detour, which distance to the exit does nothing to find.
const BEST_FIRST_COST: f64 = 300.0;

impl Puzzle for Maze {
    fn text(&self) -> String {
        parse::write(self)
    }

    fn explain(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        self.walled_off(self.start.hero).map_or_else(|| self.caught(search, |state| state.hero), Ok)
    }

    fn solve(&self, solver: &mut Solver<Self::State>) -> Result<(), Stop> {
        if let Some(why) = self.walled_off(solver.from.hero) {
            return solver.refute(why);
        }
        let Some(packed) = PackedRules::new(self, solver.from) else {
            return solve_plainly(self, solver);
        };
        let from = packed.start().0;
        let explain = |search: &BreadthFirst<PackedRules>| self.caught(search, |it| it.hero());
        let exact = breadth_first(&packed, &from, explain, solver.budget);
        solver.run_with_best_first([exact], self, BEST_FIRST_COST)
    }

    fn count_states_fast(&self, budget: &Budget) -> Result<StateCount, Stopped> {
        match PackedRules::new(self, &self.start) {
            Some(packed) => search::count_states(&packed, budget),
            None => search::count_states(self, budget),
        }
    }

    fn analyze_fast(&self, budget: &Budget) -> Result<Analysis<Move>, Stopped> {
        match PackedRules::new(self, &self.start) {
            Some(packed) => search::analyze(&packed, budget),
            None => search::analyze(self, budget),
        }
    }
}

const EXPLAINER: Explainer = Explainer { hero: "the hero", goal: "the exit" };

impl Maze {
    /// The explanation, if walls alone keep the hero from the exit. If the maze has a key, every
    /// gate counts as open, so this never rejects a maze that can be solved.
    fn walled_off(&self, hero: Cell) -> Option<Why> {
        let has_key = self.keys.count() > 0;
        let is_open = |cell: Cell, mv: Move| match self.edge(cell, mv) {
            Edge::Open | Edge::OpenGate => true,
            Edge::ClosedGate => has_key,
            Edge::Wall => false,
        };
        let walkable = walkable(self.size, hero, is_open);
        (!walkable.contains(self.exit)).then(|| EXPLAINER.walled_off(walkable, self.exit))
    }

    /// For a search that has visited every reachable state and found no win. `hero` gives the
    /// hero's cell in a state.
    fn caught<R: Rules>(
        &self,
        search: &BreadthFirst<R>,
        hero: impl Fn(&R::State) -> Cell,
    ) -> Result<Why, Stop> {
        let mut safe = CellSet::new(self.size);
        search.for_each_state(|state| safe.set(hero(state), true))?;
        Ok(EXPLAINER.caught(safe, self.exit))
    }
}
