//! One level of a game, as the search and the commands see it.
//!
//! Single moves, and so every replay, run on the whole engine. Only the search's keys and its
//! expansion of a position come from the engine that is tailored to the level.

use std::sync::{Arc, OnceLock};

use super::artwork::Artwork;
use super::compile::{Game, Picture};
use super::fast::Reduction;
use super::grid::Motion;
use super::parse::levels::Map;
use super::plan;
use super::plan::bounds::Bounds;
use super::run::engine::{Engine, Machine, Snag};
use super::run::turn::Position;
use crate::format::Fault;
use crate::model::{Move, Puzzle, Verdict, Why};
use crate::search::{BreadthFirst, Budget, Rules, Step, Stop};

/// The order in which the reference engine numbers its keys.
const MOVES: [Move; 5] = [Move::Up, Move::Left, Move::Down, Move::Right, Move::Action];

pub struct Level {
    pub game: Arc<Game>,
    pub artwork: Arc<Artwork>,
    map: Map,
    // Built on first use, so that asking for one level doesn't cost those of the whole file.
    whole: OnceLock<Engine>,
    start: OnceLock<(Position<Picture>, Step<Snag>)>,
    tailored: OnceLock<Engine>,
    reduction: OnceLock<Result<Reduction, Why>>,
}

#[derive(Clone)]
pub struct State {
    pub machine: Machine,
    /// Which engine the machine belongs to.
    is_tailored: bool,
}

impl Level {
    pub fn new(game: &Arc<Game>, artwork: &Arc<Artwork>, map: Map) -> Result<Self, Fault> {
        game.check_size(&map)?;
        Ok(Self {
            game: game.clone(),
            artwork: artwork.clone(),
            map,
            whole: OnceLock::new(),
            start: OnceLock::new(),
            tailored: OnceLock::new(),
            reduction: OnceLock::new(),
        })
    }

    pub fn title(&self) -> Option<String> {
        self.game.source.prelude.title.clone()
    }

    pub fn whole(&self) -> &Engine {
        let build = || plan::whole(&self.game, &self.map, &Budget::new()).ok();
        self.whole.get_or_init(|| build().expect("a budget without limits never runs out"))
    }

    fn tailored(&self) -> &Engine {
        self.tailored.get_or_init(|| {
            let (grid, opening) = (&self.whole().program.grid, self.whole().opening());
            plan::tailored(
                &self.game,
                &Bounds::reachable(&self.game, grid, &opening.position.board),
                &opening,
            )
        })
    }

    pub fn reduction(&self) -> Result<&Reduction, Why> {
        self.reduction
            .get_or_init(|| Reduction::new(&self.game, self.whole()))
            .as_ref()
            .map_err(Why::clone)
    }

    fn engine(&self, is_tailored: bool) -> &Engine {
        if is_tailored { self.tailored() } else { self.whole() }
    }

    pub fn position(&self, state: &State) -> Position<Picture> {
        self.engine(state.is_tailored).position(&state.machine)
    }

    /// The same position on one engine or the other.
    fn transfer(&self, state: &State, is_tailored: bool) -> State {
        let machine =
            self.engine(is_tailored).machine(&self.position(state), state.machine.budget());
        State { machine, is_tailored }
    }
}

impl Rules for Level {
    type State = State;
    type Move = Move;
    type Reason = Snag;

    fn start(&self) -> (State, Step<Snag>) {
        self.start_within(&Budget::new())
    }

    fn start_within(&self, budget: &Budget) -> (State, Step<Snag>) {
        let (position, step) = self.start.get_or_init(|| {
            let (machine, step) = self.whole().start(&Budget::new());
            (self.whole().position(&machine), step)
        });
        (State { machine: self.whole().machine(position, budget), is_tailored: false }, *step)
    }

    fn moves(&self) -> &[Move] {
        &MOVES[..self.game.keys().len()]
    }

    fn step(&self, state: &mut State, mv: Move) -> Step<Snag> {
        if state.is_tailored {
            *state = self.transfer(state, false);
        }
        self.whole().play(&mut state.machine, Motion::from_move(mv), |_| ())
    }

    #[inline]
    fn key_words(&self) -> usize {
        self.tailored().key_words()
    }

    #[inline]
    fn pack(&self, state: &State, packed: &mut [u64]) {
        if state.is_tailored {
            self.tailored().pack(&state.machine, packed);
        } else {
            self.tailored().pack(&self.transfer(state, true).machine, packed);
        }
    }

    fn unpack(&self, packed: &[u64], state: &mut State) {
        if !state.is_tailored {
            *state = self.transfer(state, true);
        }
        self.tailored().unpack(packed, &mut state.machine);
    }

    #[inline]
    fn expand(&self, packed: &[u64], state: &mut State, mut visit: impl FnMut(Step<Snag>, &State)) {
        if !state.is_tailored {
            *state = self.transfer(state, true);
        }
        let engine = self.tailored();
        engine.stand_at(&mut state.machine, packed);
        for &mv in self.moves() {
            if let Some(step) = engine.try_key(&mut state.machine, Motion::from_move(mv)) {
                visit(step, state);
            }
        }
    }
}

impl Puzzle for Level {
    /// The game with this level alone.
    fn text(&self) -> String {
        let (source, map) = (&self.game.source, &self.map);
        let row = |row| {
            (0..map.width()).map(|column| &*source.names[map.symbol(row, column)].text).collect()
        };
        let rows: Vec<String> = (0..map.height()).map(row).collect();
        format!("{}\n\n{}\n", source.preamble, rows.join("\n"))
    }

    fn explain(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        Ok(self.reduction().err().unwrap_or_else(|| Why::exhausted(search.state_count())))
    }

    fn solve_fast(&self, from: &State, budget: &Budget) -> Option<Verdict> {
        let solve =
            |reduction: &Reduction| reduction.solve(self.position(from), self.moves(), budget);
        Some(self.reduction().map_or_else(Verdict::Unsolvable, solve))
    }
}
