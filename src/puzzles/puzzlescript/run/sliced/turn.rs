//! One move in every lane: a turn with the input, then the `again` turns.

use super::board::SlicedBoard;
use super::lanes::Lanes;
use super::movement::{self, Mover};
use super::rewrite::{Fired, Rewriter};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::win_conditions::Quantifier;
use crate::puzzles::puzzlescript::run::engine::Engine;
use crate::puzzles::puzzlescript::run::meter::{Abort, WorkMeter};
use crate::puzzles::puzzlescript::run::program::Program;

/// A sliced turn costs about as much as this many plain ones. Lanes with long chains of `again`
/// turns are deferred once the average turn of the move has had fewer lanes than that.
const MIN_MEAN_LANES: usize = 24;
/// Only a plain board can tell that a chain is endless.
const MAX_TURNS: usize = 128;

/// The lanes by the result of their move. In the others, it has changed nothing.
#[derive(Clone, Copy, Default)]
pub struct Results {
    pub on: Lanes,
    pub won: Lanes,
    pub deferred: Lanes,
}

pub struct TurnRunner {
    rewriter: Rewriter,
    /// The positions before the current `again` turn.
    before: SlicedBoard,
    movers: Vec<Mover>,
}

impl TurnRunner {
    pub fn new(engine: &Engine, meter: WorkMeter) -> Self {
        let (board, layout) = (&engine.initial.position.board, &engine.program.layout);
        Self {
            rewriter: Rewriter::new(SlicedBoard::new(board, layout.words), meter),
            before: SlicedBoard::new(board, layout.changing_words.end),
            movers: Vec::new(),
        }
    }

    pub fn board(&self) -> &SlicedBoard {
        &self.rewriter.board
    }

    /// Makes a move from the positions that `lanes` have on `base`.
    pub fn play(
        &mut self,
        program: &Program,
        base: &SlicedBoard,
        input: Option<Motion>,
        lanes: Lanes,
    ) -> Result<Results, Abort> {
        let changing = || program.layout.changing_words.clone();
        self.rewriter.board.copy_from(base, changing());
        let (mut live, fired) = self.run_rules(program, input, lanes)?;
        let deferred = lanes - live - fired.cancel;
        if program.player_must_move && input.is_some() {
            live -= self.player_stayed(program, base);
        }
        let changed = live & self.changes(program, base);
        let won = live & (fired.win | self.win_conditions_hold(program));
        let mut results = Results { on: changed - won, won, deferred };
        let (mut again, mut lane_turns) = (results.on & fired.again, lanes.len());
        for turns in 2..MAX_TURNS {
            lane_turns += again.len();
            if again.is_empty() || lane_turns < MIN_MEAN_LANES * turns {
                break;
            }
            self.before.copy_from(&self.rewriter.board, changing());
            let (live, fired) = self.run_rules(program, None, again)?;
            if !fired.cancel.is_empty() {
                self.rewriter.board.copy_lanes_from(&self.before, changing(), fired.cancel);
            }
            let changed = live & self.changes(program, &self.before);
            results.won |= live & fired.win | changed & self.win_conditions_hold(program);
            results.deferred |= again - live - fired.cancel;
            again = (changed & fired.again) - results.won;
        }
        results.deferred |= again;
        results.on -= results.won | results.deferred;
        Ok(results)
    }

    /// Gives the lanes that have been neither cancelled nor deferred, and the commands.
    fn run_rules(
        &mut self,
        program: &Program,
        input: Option<Motion>,
        lanes: Lanes,
    ) -> Result<(Lanes, Fired), Abort> {
        let rewriter = &mut self.rewriter;
        (rewriter.live, rewriter.fired) = (lanes, Fired::default());
        if let Some(input) = input {
            rewriter.apply_each(program, program.inputs[input as usize].clone(), lanes)?;
        }
        rewriter.run_phase(program, &program.early)?;
        movement::resolve(program, &mut rewriter.board, rewriter.live, &mut self.movers);
        rewriter.run_phase(program, &program.late)?;
        Ok((rewriter.live, rewriter.fired))
    }

    /// The lanes whose position differs from that on `before`.
    fn changes(&self, program: &Program, before: &SlicedBoard) -> Lanes {
        let (words, mut changed) = (program.layout.changing_words.clone(), Lanes::NONE);
        self.board().compare(before, words, |_, lanes| changed |= lanes);
        changed
    }

    fn win_conditions_hold(&self, program: &Program) -> Lanes {
        let (board, mut holding) =
            (self.board(), Lanes::all_if(!program.win_conditions.is_empty()));
        for condition in &program.win_conditions {
            let outside = Lanes::all_if(condition.quantifier == Quantifier::All);
            let witnessed =
                board.cells(program, &condition.subject).fold(Lanes::NONE, |any, cell| {
                    let target = board.query(&condition.target, cell) ^ outside;
                    any | board.query(&condition.subject, cell) & target
                });
            holding &= witnessed ^ Lanes::all_if(condition.quantifier != Quantifier::Some);
        }
        holding
    }

    /// The lanes that had a player on `before`, and still have one of its objects in all its cells.
    fn player_stayed(&self, program: &Program, before: &SlicedBoard) -> Lanes {
        let (player, mut occupied, mut left) = (&program.player, Lanes::NONE, Lanes::NONE);
        for cell in before.cells(program, player) {
            let lanes = before.query(player, cell);
            let objects = player.starts.iter().map(|start| self.board().bit(64 * start + cell));
            occupied |= lanes;
            left |= objects.fold(lanes, |vacated, object| vacated - object);
        }
        occupied - left
    }
}
