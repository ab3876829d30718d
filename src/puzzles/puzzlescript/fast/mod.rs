//! The engine of `solve`: the general search, over fewer positions.
//!
//! A level that can't be won is seen to be so before any search. Otherwise [`merge`] makes one
//! position of those that only look different, and [`doom`] drops those that are lost for good.
//! Neither changes which move strings win, so the solution is the one that the plain search finds.

mod doom;
mod merge;

use self::doom::Doom;
use self::merge::Merger;
use super::compile::{Game, Picture};
use super::grid::Motion;
use super::parse::syntax::Commands;
use super::plan;
use super::plan::bounds::Bounds;
use super::run::engine::{Engine, Machine, Snag};
use super::run::turn::{Opening, Position};
use crate::model::{Move, Verdict, Why, plural};
use crate::search::{Budget, Rules, Step};

/// A level with its reductions made.
pub struct Reduction {
    engine: Engine,
    pub merger: Option<Merger>,
    pub doom: Doom,
}

impl Reduction {
    /// Fails if the level has no way to win.
    pub fn new(game: &Game, whole: &Engine) -> Result<Self, Why> {
        let (grid, opening) = (&whole.program.grid, whole.opening());
        let bounds = Bounds::reachable(game, grid, &opening.position.board);
        why_hopeless(game, &bounds).map_or(Ok(()), Err)?;
        let Some((merger, merged)) = Merger::new(game, &bounds).filter(|_| !opening.again) else {
            return Ok(Self::of(game, &bounds, &opening, None));
        };
        let opening = opening.map(|picture| merger.merge(picture));
        Ok(Self::of(
            &merged,
            &Bounds::reachable(&merged, grid, &opening.position.board),
            &opening,
            Some(merger),
        ))
    }

    fn of(
        game: &Game,
        bounds: &Bounds,
        opening: &Opening<Picture>,
        merger: Option<Merger>,
    ) -> Self {
        let engine = plan::tailored(game, bounds, opening);
        Self {
            doom: Doom::new(game, bounds, &opening.position.board, &engine.program),
            engine,
            merger,
        }
    }

    pub fn solve(&self, from: Position<Picture>, moves: &[Move], budget: &Budget) -> Verdict {
        let from = match &self.merger {
            Some(merger) => from.map(|picture| merger.merge(picture)),
            None => from,
        };
        let rules = Reduced { engine: &self.engine, doom: &self.doom, from, moves };
        Verdict::search(&rules, &rules.start().0, budget, |search| {
            Ok(self.why(search.state_count()))
        })
    }

    fn why(&self, states: usize) -> Why {
        if self.merger.is_none() && self.doom.is_empty() {
            return Why::exhausted(states);
        }
        let tried = plural(states, "position");
        let text = format!(
            "every move was tried in {tried}, and none wins; any other only looks different or is plainly lost"
        );
        Why::new("exhausted", text)
    }
}

/// A level is won by a `win` command or by all win conditions at once. The bounds hold every board
/// that play can reach, so what they don't allow never happens.
fn why_hopeless(game: &Game, bounds: &Bounds) -> Option<Why> {
    let mut winning_rules = game.rules().filter(|rule| rule.commands.has(Commands::WIN));
    if winning_rules.any(|rule| bounds.sites(rule).is_some()) {
        return None;
    }
    let (kind, cause) =
        match (game.goals.iter().find(|goal| !bounds.allows(goal)), game.uses(Commands::WIN)) {
            (Some(goal), _) => (
                "out-of-reach",
                format!("the win condition on line {} can never hold in this level", goal.line),
            ),
            (None, _) if !game.goals.is_empty() => return None,
            (None, true) => {
                ("out-of-reach", "no rule with `win` can ever match in this level".to_owned())
            }
            (None, false) => {
                ("no-goal", "the game has no win condition and no `win` command".to_owned())
            }
        };
    Some(Why::new(kind, format!("there is no way to win: {cause}")))
}

struct Reduced<'a> {
    engine: &'a Engine,
    doom: &'a Doom,
    from: Position<Picture>,
    moves: &'a [Move],
}

impl Rules for Reduced<'_> {
    type State = Machine;
    type Move = Move;
    type Reason = Snag;

    fn start(&self) -> (Machine, Step<Snag>) {
        self.start_within(&Budget::new())
    }

    fn start_within(&self, budget: &Budget) -> (Machine, Step<Snag>) {
        (self.engine.machine(&self.from, budget), Step::On)
    }

    fn moves(&self) -> &[Move] {
        self.moves
    }

    fn step(&self, machine: &mut Machine, mv: Move) -> Step<Snag> {
        self.engine.play(machine, Motion::from_move(mv), |_| ())
    }

    #[inline]
    fn key_words(&self) -> usize {
        self.engine.key_words()
    }

    #[inline]
    fn pack(&self, machine: &Machine, packed: &mut [u64]) {
        self.engine.pack(machine, packed);
    }

    fn unpack(&self, packed: &[u64], machine: &mut Machine) {
        self.engine.unpack(packed, machine);
    }

    #[inline]
    fn expand(
        &self,
        packed: &[u64],
        machine: &mut Machine,
        mut visit: impl FnMut(Step<Snag>, &Machine),
    ) {
        self.engine.stand_at(machine, packed);
        for &mv in self.moves {
            match self.engine.try_key(machine, Motion::from_move(mv)) {
                Some(Step::On) if self.doom.awaits(machine.board()) => {}
                Some(step) => visit(step, machine),
                None => {}
            }
        }
    }
}
