//! The reference engine's own regression cases: a game, some inputs, and the board they end on.

use serde_json::Value;

use super::compile;
use crate::puzzles::puzzlescript::compile::CompiledGame;
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::syntax::Commands;
use crate::puzzles::puzzlescript::plan::bounds::Bounds;
use crate::puzzles::puzzlescript::plan::{self};
use crate::puzzles::puzzlescript::run::board::Board;
use crate::puzzles::puzzlescript::run::engine::Engine;
use crate::puzzles::puzzlescript::run::turn::{InitialState, Position, TurnRunner};
use crate::search::{Budget, Step};

/// What the recordings use beyond the rules: undo, a manual restart, and going on to the next
/// level.
struct Session<'a> {
    game: &'a CompiledGame,
    screen: usize,
    /// Whether a message or the title screen is showing. The last board then stays in play, but
    /// can't be won again.
    on_text: bool,
    can_undo: bool,
    can_restart: bool,
    engine: Engine,
    runner: TurnRunner,
    history: Vec<Board>,
}

/// The level that is screen number `screen`, unless that is a message.
fn level(game: &CompiledGame, screen: usize) -> Option<Engine> {
    let map = game.source.levels.maps.iter().flatten().find(|map| map.screen == screen)?;
    plan::generic(game, map, &Budget::new()).ok()
}

fn motion(input: &str) -> Option<Motion> {
    Motion::MOVING.into_iter().find(|motion| format!("{motion:?}").eq_ignore_ascii_case(input))
}

impl<'a> Session<'a> {
    fn open(
        game: &'a CompiledGame,
        screen: usize,
        can_undo: bool,
        can_restart: bool,
    ) -> Option<Self> {
        let engine = level(game, screen)?;
        let InitialState { position: Position { board, checkpoint }, again } =
            engine.initial.clone();
        let runner = TurnRunner::new(&engine.program, board, checkpoint);
        let mut session = Self {
            game,
            screen,
            on_text: false,
            can_undo,
            can_restart,
            engine,
            runner,
            history: Vec::new(),
        };
        session.run_again_turns(again);
        Some(session)
    }

    fn input(&mut self, input: &str) {
        let program = &self.engine.program;
        let again = match input {
            "undo" if self.can_undo => {
                while self
                    .history
                    .pop_if(|saved| saved.same_position(self.runner.board(), program))
                    .is_some()
                {}
                if let Some(saved) = self.history.pop() {
                    self.runner.rewriter.board = saved;
                }
                false
            }
            "restart" if self.can_restart => {
                self.history.push(self.runner.board().clone());
                self.runner.restart(program, &self.engine.initial).is_ok_and(|again| again)
            }
            "undo" | "restart" => false,
            _ => self.turn(motion(input), false),
        };
        self.run_again_turns(again);
    }

    fn run_again_turns(&mut self, mut again: bool) {
        for _ in 0..20_000 {
            again = again && self.turn(None, true);
        }
        assert!(!again, "a recorded chain ends");
    }

    /// Tells whether an `again` turn is due.
    fn turn(&mut self, input: Option<Motion>, is_again_turn: bool) -> bool {
        let before = self.runner.board().clone();
        let turn = self
            .runner
            .turn(&self.engine.program, &self.engine.initial, &before, input)
            .ok()
            .unwrap();
        if turn.commands.has(Commands::RESTART) || (turn.changed && input.is_some()) {
            self.history.push(before);
        }
        let is_tested = !turn.commands.has(Commands::CANCEL) && (turn.changed || !is_again_turn);
        let won = turn.commands.has(Commands::WIN)
            || (is_tested && self.engine.win_conditions_hold(self.runner.board()));
        if won && !self.on_text {
            match Self::open(self.game, self.screen + 1, self.can_undo, self.can_restart) {
                Some(next) => {
                    *self = next;
                    return false;
                }
                None => self.on_text = true,
            }
            return turn.again && !turn.commands.has(Commands::RESTART);
        }
        turn.again
    }

    fn cells(&self) -> Value {
        let (grid, planes) =
            (&self.engine.program.grid, self.runner.board().object_planes(&self.engine.program));
        let names = |cell| {
            let objects = self.game.source.objects.list.iter().zip(&planes);
            let mut names: Vec<_> = objects
                .filter(|(_, cells)| cells.contains(cell))
                .map(|(object, _)| &*object.name)
                .collect();
            names.sort_unstable();
            names
        };
        (0..grid.cells())
            .map(|index| names(grid.cell(index / grid.width, index % grid.width)))
            .collect()
    }
}

/// Plays the moves among `inputs` on both engines. The specialised one packs and unpacks its
/// position before each move.
fn engines_agree(game: &CompiledGame, screen: usize, inputs: &[&str]) -> bool {
    let generic = level(game, screen).unwrap();
    let initial = generic.initial();
    let budget = Budget::new();
    let bounds = Bounds::reachable(game, &generic.program.grid, &initial.position.board, &budget);
    let specialised = plan::specialised(game, &bounds.unwrap(), &initial).unwrap();
    let [(mut expected, first), (mut actual, specialised_first)] =
        [&generic, &specialised].map(|engine| engine.start(&Budget::new()));
    let (mut steps, mut packed) = ([first, specialised_first], vec![0; specialised.key_words()]);
    for input in inputs
        .iter()
        .filter_map(|input| motion(input))
        .filter(|input| game.allowed_inputs().contains(input))
    {
        if steps != [Step::On; 2]
            || generic.position(&expected).board != specialised.position(&actual).board
        {
            break;
        }
        specialised.pack(&actual, &mut packed);
        specialised.unpack(&packed, &mut actual);
        steps = [
            generic.play(&mut expected, input, |_| ()),
            specialised.play(&mut actual, input, |_| ()),
        ];
    }
    steps[0] == steps[1] && generic.position(&expected).board == specialised.position(&actual).board
}

fn check(case: &Value) -> Result<(), String> {
    let text = case["source"].as_str().unwrap();
    let game = compile(text).map_err(|fault| fault.to_string())?;
    let inputs: Vec<&str> =
        case["inputs"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    let screen = case["level_index"].as_u64().unwrap() as usize;
    let allows = |flag| !has_flag(case, flag);
    let mut session = Session::open(&game, screen, allows("noundo"), allows("norestart"))
        .ok_or("no such level")?;
    inputs.iter().for_each(|input| session.input(input));
    if session.cells() != case["expected"]["cells"] {
        return Err("it ends on another board".to_owned());
    }
    engines_agree(&game, screen, &inputs)
        .then_some(())
        .ok_or("the specialised engine differs".to_owned())
}

/// The cases without chance, and those with it.
fn cases() -> (Vec<Value>, Vec<Value>) {
    let corpus = std::env::var("OUTWIT_CORPUS").expect("OUTWIT_CORPUS names the corpus folder");
    let text =
        std::fs::read_to_string(format!("{corpus}/puzzlescript/playthroughs.jsonl")).unwrap();
    let cases = text.lines().map(|line| serde_json::from_str(line).unwrap());
    cases.partition(|case| !has_flag(case, "random"))
}

fn has_flag(case: &Value, flag: &str) -> bool {
    case["flags"].as_array().unwrap().iter().any(|listed| listed == flag)
}

#[test]
#[ignore = "needs the corpus that OUTWIT_CORPUS names"]
fn deterministic_playthroughs_end_on_the_recorded_board() {
    let (cases, _) = cases();
    let failure = |case: &Value| {
        check(case).err().map(|why| format!("{} {}: {why}", case["id"], case["name"]))
    };
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert_eq!(cases.len(), 392);
}

#[test]
#[ignore = "needs the corpus that OUTWIT_CORPUS names"]
fn the_games_with_chance_compile() {
    let (_, cases) = cases();
    let failure = |case: &Value| {
        let fault = compile(case["source"].as_str().unwrap()).err()?;
        Some(format!("{} {}: {fault}", case["id"], case["name"]))
    };
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(!cases.is_empty());
}
