//! One level of a game, as the search and the commands see it.
//!
//! A level has two engines. The *generic* one assumes nothing about the level. It plays single
//! moves, and so checks every solution. The *specialised* one leaves out whatever can't happen in
//! the level, and is used only to pack, unpack and expand positions in a search.

use std::sync::{Arc, OnceLock};

use super::artwork::Artwork;
use super::compile::{CompiledGame, ObjectPlanes};
use super::fast::ReducedLevel;
use super::grid::Motion;
use super::parse::levels::Map;
use super::plan;
use super::plan::bounds::Bounds;
use super::run::engine::{Engine, MoveError, Simulator};
use super::run::turn::Position;
use crate::format::Fault;
use crate::model::{Move, Puzzle, Verdict, Warning, Why};
use crate::search::{BreadthFirst, Budget, Rules, Step, Stop};

/// The order in which the reference engine numbers its inputs.
const MOVES: [Move; 5] = [Move::Up, Move::Left, Move::Down, Move::Right, Move::Action];

/// One level of a PuzzleScript game.
pub struct ScriptLevel {
    pub game: Arc<CompiledGame>,
    pub artwork: Arc<Artwork>,
    map: Map,
    // Built on first use, so that reading a file doesn't plan the levels that nobody asks for.
    generic: OnceLock<Engine>,
    start: OnceLock<(Position<ObjectPlanes>, Step<MoveError>)>,
    specialised: OnceLock<Engine>,
    reduced: OnceLock<Result<ReducedLevel, Why>>,
}

#[derive(Clone)]
pub struct State {
    pub simulator: Simulator,
    /// Which of the two engines the simulator belongs to.
    is_specialised: bool,
}

impl ScriptLevel {
    pub fn new(game: &Arc<CompiledGame>, artwork: &Arc<Artwork>, map: Map) -> Result<Self, Fault> {
        game.check_size(&map)?;
        Ok(Self {
            game: game.clone(),
            artwork: artwork.clone(),
            map,
            generic: OnceLock::new(),
            start: OnceLock::new(),
            specialised: OnceLock::new(),
            reduced: OnceLock::new(),
        })
    }

    pub fn title(&self) -> Option<String> {
        self.game.source.prelude.title.clone()
    }

    pub fn warnings(&self) -> Vec<Warning> {
        [&self.game.source.warnings[..], &self.map.warnings].concat()
    }

    pub fn generic(&self) -> &Engine {
        let build = || plan::generic(&self.game, &self.map, &Budget::new()).ok();
        self.generic.get_or_init(|| build().expect("a budget without limits never runs out"))
    }

    fn specialised(&self) -> &Engine {
        self.specialised.get_or_init(|| {
            let (grid, initial) = (&self.generic().program.grid, self.generic().initial());
            plan::specialised(
                &self.game,
                &Bounds::reachable(&self.game, grid, &initial.position.board),
                &initial,
            )
        })
    }

    /// The level as the fast solver searches it, or the reason why it can't be won.
    pub fn reduced(&self) -> Result<&ReducedLevel, Why> {
        self.reduced
            .get_or_init(|| ReducedLevel::new(&self.game, self.generic()))
            .as_ref()
            .map_err(Why::clone)
    }

    fn engine(&self, is_specialised: bool) -> &Engine {
        if is_specialised { self.specialised() } else { self.generic() }
    }

    pub fn position(&self, state: &State) -> Position<ObjectPlanes> {
        self.engine(state.is_specialised).position(&state.simulator)
    }

    /// The same position on the specialised engine or on the generic one.
    fn transfer(&self, state: &State, is_specialised: bool) -> State {
        let simulator =
            self.engine(is_specialised).simulator(&self.position(state), state.simulator.budget());
        State { simulator, is_specialised }
    }
}

impl Rules for ScriptLevel {
    type State = State;
    type Move = Move;
    type Reason = MoveError;

    fn start(&self) -> (State, Step<MoveError>) {
        self.start_within(&Budget::new())
    }

    fn start_within(&self, budget: &Budget) -> (State, Step<MoveError>) {
        let (position, step) = self.start.get_or_init(|| {
            let (simulator, step) = self.generic().start(&Budget::new());
            (self.generic().position(&simulator), step)
        });
        (
            State { simulator: self.generic().simulator(position, budget), is_specialised: false },
            *step,
        )
    }

    fn moves(&self) -> &[Move] {
        &MOVES[..self.game.allowed_inputs().len()]
    }

    fn step(&self, state: &mut State, mv: Move) -> Step<MoveError> {
        if state.is_specialised {
            *state = self.transfer(state, false);
        }
        self.generic().play(&mut state.simulator, Motion::from_move(mv), |_| ())
    }

    #[inline]
    fn key_words(&self) -> usize {
        self.specialised().key_words()
    }

    #[inline]
    fn pack(&self, state: &State, packed: &mut [u64]) {
        if state.is_specialised {
            self.specialised().pack(&state.simulator, packed);
        } else {
            self.specialised().pack(&self.transfer(state, true).simulator, packed);
        }
    }

    fn unpack(&self, packed: &[u64], state: &mut State) {
        if !state.is_specialised {
            *state = self.transfer(state, true);
        }
        self.specialised().unpack(packed, &mut state.simulator);
    }

    #[inline]
    fn expand(
        &self,
        packed: &[u64],
        state: &mut State,
        mut visit: impl FnMut(Step<MoveError>, &State),
    ) {
        if !state.is_specialised {
            *state = self.transfer(state, true);
        }
        let engine = self.specialised();
        engine.prepare_expansion(&mut state.simulator, packed);
        for &mv in self.moves() {
            if let Some(step) = engine.try_input(&mut state.simulator, Motion::from_move(mv)) {
                visit(step, state);
            }
        }
    }
}

impl Puzzle for ScriptLevel {
    /// The game's text, with this level as its only one.
    fn text(&self) -> String {
        let (source, map) = (&self.game.source, &self.map);
        let row = |row| {
            (0..map.width()).map(|column| &*source.names[map.symbol(row, column)].text).collect()
        };
        let rows: Vec<String> = (0..map.height()).map(row).collect();
        format!("{}\n\n{}\n", source.preamble, rows.join("\n"))
    }

    fn explain(&self, search: &BreadthFirst<Self>) -> Result<Why, Stop> {
        Ok(self.reduced().err().unwrap_or_else(|| Why::exhausted(search.state_count())))
    }

    fn solve_fast(&self, from: &State, budget: &Budget) -> Option<Verdict> {
        let solve =
            |reduced: &ReducedLevel| reduced.solve(self.position(from), self.moves(), budget);
        Some(self.reduced().map_or_else(Verdict::Unsolvable, solve))
    }
}
