//! The engine of `solve`: the same search, after a look at whether the level can be won at all.

use super::compile::{Game, Picture};
use super::parse::syntax::Commands;
use super::plan::{self, bounds::Bounds};
use super::rules::key;
use super::run::engine::{Engine, Machine, Snag};
use super::run::turn::Position;
use crate::level::{Move, Verdict, Why};
use crate::search::{Budget, Rules, Search, Step, Stopped};

/// What is known of a level before any search.
pub enum Plan {
    Hopeless(Why),
    Search(Box<Engine>),
}

impl Plan {
    pub fn new(game: &Game, whole: &Engine) -> Self {
        let opening = whole.opening();
        let bounds = Bounds::reachable(game, &whole.program.grid, &opening.position.board);
        match why_hopeless(game, &bounds) {
            Some(why) => Self::Hopeless(why),
            None => Self::Search(Box::new(plan::tailored(game, &bounds, &opening))),
        }
    }

    pub fn hopeless(&self) -> Option<&Why> {
        if let Self::Hopeless(why) = self { Some(why) } else { None }
    }

    pub fn solve(&self, from: &Position<Picture>, moves: &[Move], budget: &Budget) -> Verdict {
        match self {
            Self::Hopeless(why) => Verdict::Unsolvable(why.clone()),
            Self::Search(engine) => Verdict::of(Reduced { engine, from, moves, budget }.search()),
        }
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
    from: &'a Position<Picture>,
    moves: &'a [Move],
    budget: &'a Budget,
}

impl Reduced<'_> {
    fn search(&self) -> Result<Result<Vec<Move>, Why>, Stopped> {
        let mut search = Search::new(self, &self.start().0, self.budget)?;
        Ok(search.solve()?.ok_or_else(|| {
            if search.exhausted() {
                Why::exhausted(search.state_count())
            } else {
                Why::move_limit(self.budget.max_moves())
            }
        }))
    }
}

impl Rules for Reduced<'_> {
    type State = Machine;
    type Move = Move;
    type Reason = Snag;

    fn start(&self) -> (Machine, Step<Snag>) {
        self.start_within(&Budget::new())
    }

    fn start_within(&self, budget: &Budget) -> (Machine, Step<Snag>) {
        (self.engine.machine(self.from, budget), Step::On)
    }

    fn moves(&self) -> &[Move] {
        self.moves
    }

    fn step(&self, machine: &mut Machine, mv: Move) -> Step<Snag> {
        self.engine.play(machine, key(mv), |_| ())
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
            if let Some(step) = self.engine.try_key(machine, key(mv)) {
                visit(step, machine);
            }
        }
    }
}
