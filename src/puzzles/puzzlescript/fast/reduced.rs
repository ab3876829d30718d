//! A level with its decorative objects merged, and what has been worked out about it.

use std::sync::OnceLock;

use super::estimate::Estimator;
use super::explain::{missing_object, why_unwinnable};
use super::merge::Merger;
use super::prune::{Deadlocks, LiveRules, LowerBound, Restarts};
use super::walk::Walker;
use crate::model::{Why, plural};
use crate::puzzles::puzzlescript::cached::cached;
use crate::puzzles::puzzlescript::compile::{CompiledGame, ObjectPlanes};
use crate::puzzles::puzzlescript::plan::{self, bounds::Bounds};
use crate::puzzles::puzzlescript::run::engine::Engine;
use crate::puzzles::puzzlescript::run::turn::{InitialState, Position};
use crate::search::{Budget, Stop};

pub struct ReducedLevel {
    pub engine: Engine,
    /// With the merged game, unless there is nothing to merge.
    pub merged: Option<(Merger, CompiledGame)>,
    pub deadlocks: Deadlocks,
    restarts: Restarts,
    missing_object: Option<String>,
    guides: OnceLock<Guides>,
}

/// What only the best-first searches use. Most levels are solved before it is needed.
pub struct Guides {
    pub walkers: Vec<Walker>,
    pub lower_bound: LowerBound,
    pub estimator: Estimator,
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
        let link = |game: &CompiledGame, bounds: &Bounds, initial: &InitialState<ObjectPlanes>| {
            let engine = plan::specialised(game, bounds, initial)?;
            let live = LiveRules::new(game, bounds, &initial.position.board)?;
            Deadlocks::new(&live, &engine.program).map(|deadlocks| (engine, deadlocks))
        };
        let merged = Merger::new(game, &bounds)?.filter(|_| !initial.again);
        let (engine, deadlocks) = match &merged {
            None => link(game, &bounds, &initial)?,
            Some((merger, game)) => {
                let initial = initial.map(|planes| merger.merge(planes));
                link(
                    game,
                    &Bounds::reachable(game, grid, &initial.position.board, budget)?,
                    &initial,
                )?
            }
        };
        let (missing_object, guides) = (missing_object(game, &bounds), OnceLock::new());
        let restarts = Restarts::of(game, &bounds, generic);
        Ok(Ok(Self { engine, merged, deadlocks, restarts, missing_object, guides }))
    }

    /// `game` is the one that this was made from.
    pub fn guides(&self, game: &CompiledGame, budget: &Budget) -> Result<&Guides, Stop> {
        cached(&self.guides, || {
            let game = self.merged.as_ref().map_or(game, |(_, merged)| merged);
            let (program, initial) = (&self.engine.program, self.engine.initial().position.board);
            let bounds = Bounds::reachable(game, &program.grid, &initial, budget)?;
            let live = LiveRules::new(game, &bounds, &initial)?;
            Ok(Guides {
                walkers: Walker::all(game, &bounds, program)?,
                lower_bound: LowerBound::new(&live, program)?,
                estimator: Estimator::new(&live, program),
            })
        })
    }

    pub fn merge(&self, position: Position<ObjectPlanes>) -> Position<ObjectPlanes> {
        match &self.merged {
            Some((merger, _)) => position.map(|planes| merger.merge(planes)),
            None => position,
        }
    }

    /// Whether deadlocks and lower bounds hold for a search from a merged position.
    pub fn can_prune(&self, from: &Position<ObjectPlanes>) -> bool {
        match self.restarts {
            Restarts::Never => true,
            Restarts::AtStart => *from == self.engine.initial().position,
            Restarts::Anywhere => false,
        }
    }

    /// The reason after a search of `states` states, which `was_reduced` or not.
    pub fn why_exhausted(&self, states: usize, was_reduced: bool) -> Why {
        let skipped = "positions that differ from those only in decoration or by a walk, or that \
                       hold a stuck object, were skipped";
        let tried = match was_reduced {
            false => Why::exhausted(states).text().to_owned(),
            true => format!(
                "every move was tried in {}, and none wins; {skipped}",
                plural(states, "position")
            ),
        };
        let missing = self.missing_object.as_ref().map(|missing| format!("{missing}: "));
        Why::new("exhausted", missing.unwrap_or_default() + &tried)
    }
}
