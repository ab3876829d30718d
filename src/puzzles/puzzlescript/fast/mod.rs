//! The fast engine of `solve`: the general search, over fewer positions.
//!
//! It first checks whether the level's [`Bounds`] rule out every way to win. If not, [`merge`]
//! treats positions that differ only in decoration as one, and [`dead_cells`] skips those that hold
//! a stuck object. Neither changes which move strings win, so the solution is the one that the
//! plain search finds.

mod dead_cells;
mod merge;

use self::dead_cells::DeadCells;
use self::merge::Merger;
use super::compile::{CompiledGame, ObjectPlanes};
use super::grid::Motion;
use super::parse::syntax::Commands;
use super::plan;
use super::plan::bounds::Bounds;
use super::run::engine::{Engine, MoveError, Simulator};
use super::run::turn::{InitialState, Position};

use crate::model::{Move, Verdict, Why, plural};
use crate::search::{Budget, Rules, Step};

/// A level with decorative objects merged and dead cells found.
pub struct ReducedLevel {
    engine: Engine,
    pub merger: Option<Merger>,
    pub dead_cells: DeadCells,
}

impl ReducedLevel {
    /// Fails if the level has no way to win.
    pub fn new(game: &CompiledGame, generic: &Engine) -> Result<Self, Why> {
        let (grid, initial) = (&generic.program.grid, generic.initial());
        let bounds = Bounds::reachable(game, grid, &initial.position.board);
        why_unwinnable(game, &bounds).map_or(Ok(()), Err)?;
        let Some((merger, merged)) = Merger::new(game, &bounds).filter(|_| !initial.again) else {
            return Ok(Self::assemble(game, &bounds, &initial, None));
        };
        let initial = initial.map(|planes| merger.merge(planes));
        Ok(Self::assemble(
            &merged,
            &Bounds::reachable(&merged, grid, &initial.position.board),
            &initial,
            Some(merger),
        ))
    }

    fn assemble(
        game: &CompiledGame,
        bounds: &Bounds,
        initial: &InitialState<ObjectPlanes>,
        merger: Option<Merger>,
    ) -> Self {
        let engine = plan::specialised(game, bounds, initial);
        Self {
            dead_cells: DeadCells::new(game, bounds, &initial.position.board, &engine.program),
            engine,
            merger,
        }
    }

    pub fn solve(&self, from: Position<ObjectPlanes>, moves: &[Move], budget: &Budget) -> Verdict {
        let from = match &self.merger {
            Some(merger) => from.map(|planes| merger.merge(planes)),
            None => from,
        };
        let rules =
            ReducedRules { engine: &self.engine, dead_cells: &self.dead_cells, from, moves };
        Verdict::search(&rules, &rules.start().0, budget, |search| {
            Ok(self.why_exhausted(search.state_count()))
        })
    }

    fn why_exhausted(&self, states: usize) -> Why {
        if self.merger.is_none() && self.dead_cells.is_empty() {
            return Why::exhausted(states);
        }
        let tried = plural(states, "position");
        let text = format!(
            "every move was tried in {tried}, and none wins; positions that differ only in decoration, or hold a stuck object, were skipped"
        );
        Why::new("exhausted", text)
    }
}

/// Why the level can't be won, if the bounds show that. A level is won by a `win` command or by all
/// win conditions at once. The bounds cover every reachable board, so whatever they exclude never
/// happens.
fn why_unwinnable(game: &CompiledGame, bounds: &Bounds) -> Option<Why> {
    let mut winning_rules = game.rules().filter(|rule| rule.commands.has(Commands::WIN));
    if winning_rules.any(|rule| bounds.start_cells(rule).is_some()) {
        return None;
    }
    let (kind, cause) = match (
        game.win_conditions.iter().find(|condition| !bounds.may_hold(condition)),
        game.uses(Commands::WIN),
    ) {
        (Some(condition), _) => (
            "out-of-reach",
            format!("the win condition on line {} can never hold in this level", condition.line),
        ),
        (None, _) if !game.win_conditions.is_empty() => return None,
        (None, true) => {
            ("out-of-reach", "no rule with `win` can ever match in this level".to_owned())
        }
        (None, false) => {
            ("no-goal", "the game has no win condition and no `win` command".to_owned())
        }
    };
    Some(Why::new(kind, format!("there is no way to win: {cause}")))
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
