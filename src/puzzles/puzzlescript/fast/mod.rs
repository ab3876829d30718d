//! The fast engine of `solve`: the general search, over fewer positions.
//!
//! It first checks whether the level's [`Bounds`] rule out every way to win. If not, [`merge`]
//! treats positions that differ only in decoration as one, and [`dead_cells`] skips those that hold
//! a stuck object. Neither changes which move strings win, so the solution is the one that the
//! plain search finds.

mod dead_cells;
mod explain;
mod merge;

use self::dead_cells::DeadCells;
use self::explain::{missing_object, why_unwinnable};
use self::merge::Merger;
use super::compile::{CompiledGame, ObjectPlanes};
use super::grid::Motion;

use super::plan;
use super::plan::bounds::Bounds;
use super::run::engine::{Engine, MoveError, Simulator};
use super::run::turn::{InitialState, Position};

use crate::model::{Move, Verdict, Why, plural};
use crate::search::{Budget, Rules, Step, Stop};

/// A level with decorative objects merged and dead cells found.
pub struct ReducedLevel {
    engine: Engine,
    pub merger: Option<Merger>,
    pub dead_cells: DeadCells,
    missing_object: Option<String>,
}

impl ReducedLevel {
    /// The inner result is an error if the level has no way to win.
    pub fn new(
        game: &CompiledGame,
        generic: &Engine,
        budget: &Budget,
    ) -> Result<Result<Self, Why>, Stop> {
        let (grid, initial) = (&generic.program.grid, generic.initial());
        let bounds = Bounds::reachable(game, grid, &initial.position.board, budget)?;
        if let Some(why) = why_unwinnable(game, &bounds) {
            return Ok(Err(why));
        }
        let missing_object = missing_object(game, &bounds);
        let assemble =
            |game: &CompiledGame, bounds: &Bounds, initial: &InitialState<ObjectPlanes>, merger| {
                let engine = plan::specialised(game, bounds, initial)?;
                let dead_cells =
                    DeadCells::new(game, bounds, &initial.position.board, &engine.program)?;
                Ok(Ok(Self { engine, merger, dead_cells, missing_object }))
            };
        let Some((merger, merged)) = Merger::new(game, &bounds)?.filter(|_| !initial.again) else {
            return assemble(game, &bounds, &initial, None);
        };
        let initial = initial.map(|planes| merger.merge(planes));
        assemble(
            &merged,
            &Bounds::reachable(&merged, grid, &initial.position.board, budget)?,
            &initial,
            Some(merger),
        )
    }

    pub fn solve(&self, from: Position<ObjectPlanes>, moves: &[Move], budget: &Budget) -> Verdict {
        let from = match &self.merger {
            Some(merger) => from.map(|planes| merger.merge(planes)),
            None => from,
        };
        let rules =
            ReducedRules { engine: &self.engine, dead_cells: &self.dead_cells, from, moves };
        Verdict::search(&rules, &rules.start().0, budget, |search| {
            Ok(self.why_exhausted(
                search.state_count(),
                self.merger.is_some() || !self.dead_cells.is_empty(),
            ))
        })
    }

    /// The reason after a search of `states` states, which `was_reduced` or not.
    pub fn why_exhausted(&self, states: usize, was_reduced: bool) -> Why {
        let tried = match was_reduced {
            false => Why::exhausted(states).text().to_owned(),
            true => format!(
                "every move was tried in {}, and none wins; positions that differ only in decoration, or hold a stuck object, were skipped",
                plural(states, "position")
            ),
        };
        let missing = self.missing_object.as_ref().map(|missing| format!("{missing}: "));
        Why::new("exhausted", missing.unwrap_or_default() + &tried)
    }
}

/// The rules that the search sees: the merged game from one position, less its deadlocks.
struct ReducedRules<'a> {
    engine: &'a Engine,
    dead_cells: &'a DeadCells,
    from: Position<ObjectPlanes>,
    moves: &'a [Move],
}

impl Rules for ReducedRules<'_> {
    type State = Simulator;
    type Move = Move;
    type Reason = MoveError;

    fn start(&self) -> (Simulator, Step<MoveError>) {
        self.start_within(&Budget::new())
    }

    fn start_within(&self, budget: &Budget) -> (Simulator, Step<MoveError>) {
        (self.engine.simulator(&self.from, budget), Step::On)
    }

    fn moves(&self) -> &[Move] {
        self.moves
    }

    fn step(&self, simulator: &mut Simulator, mv: Move) -> Step<MoveError> {
        self.engine.play(simulator, Motion::from_move(mv), |_| ())
    }

    #[inline]
    fn key_words(&self) -> usize {
        self.engine.key_words()
    }

    #[inline]
    fn pack(&self, simulator: &Simulator, packed: &mut [u64]) {
        self.engine.pack(simulator, packed);
    }

    fn unpack(&self, packed: &[u64], simulator: &mut Simulator) {
        self.engine.unpack(packed, simulator);
    }

    #[inline]
    fn expand(
        &self,
        packed: &[u64],
        simulator: &mut Simulator,
        mut visit: impl FnMut(Step<MoveError>, &Simulator),
    ) {
        self.engine.prepare_expansion(simulator, packed);
        for &mv in self.moves {
            match self.engine.try_input(simulator, Motion::from_move(mv)) {
                Some(Step::On) if self.dead_cells.is_deadlocked(simulator.board()) => {}
                Some(step) => visit(step, simulator),
                None => {}
            }
        }
    }
}
