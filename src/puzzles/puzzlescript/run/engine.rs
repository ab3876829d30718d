//! Whole moves: a key press and the `again` turns that follow it.

use std::fmt;

use super::board::{Board, by_width};
use super::key::Codec;
use super::program::Program;
use super::turn::{Opening, OutOfBudget, Position, Runner, Turn};
use crate::puzzles::puzzlescript::compile::Picture;
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::syntax::Commands;
use crate::search::{Budget, Step};

/// A longer chain of `again` turns counts as endless.
const MOST_TURNS: usize = 10_000;

/// Why a move has no outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Snag {
    Endless,
    OutOfBudget,
}

impl fmt::Display for Snag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Endless => {
                write!(f, "a chain of `again` turns never ends, or passes {MOST_TURNS} turns")
            }
            Self::OutOfBudget => f.write_str("a limit was reached in the middle of the move"),
        }
    }
}

/// All that is fixed about a level.
pub struct Engine {
    pub program: Program,
    pub opening: Opening,
    pub codec: Codec,
    /// Whether the checkpoint is part of a position.
    pub keeps_checkpoint: bool,
}

/// A position, with the space to play on from it.
#[derive(Clone)]
pub struct Machine {
    runner: Runner,
    /// The position last unpacked, from which the next keys are patched.
    origin: Board,
    origin_key: Vec<u64>,
    origin_checkpoint: Option<Board>,
    /// The board before the current turn.
    before: Board,
    /// An earlier board of the current chain, to notice a repeat.
    landmark: Board,
}

impl Machine {
    pub fn board(&self) -> &Board {
        self.runner.board()
    }

    pub fn budget(&self) -> &Budget {
        &self.runner.rewriter.meter.budget
    }
}

impl Engine {
    pub fn machine(&self, position: &Position<Picture>, budget: &Budget) -> Machine {
        let Position { board, checkpoint } =
            position.map(|picture| Board::new(&self.program, picture));
        let mut runner = Runner::new(&self.program, board, checkpoint);
        runner.rewriter.meter.budget = budget.clone();
        let origin = &self.opening.position.board;
        Machine {
            runner,
            origin: origin.clone(),
            origin_key: vec![0; self.codec.words],
            origin_checkpoint: self.opening.position.checkpoint.clone(),
            before: origin.clone(),
            landmark: origin.clone(),
        }
    }

    pub fn position(&self, machine: &Machine) -> Position<Picture> {
        let picture = |board: &Board| board.picture(&self.program);
        Position {
            board: picture(machine.board()),
            checkpoint: machine.runner.checkpoint.as_ref().map(picture),
        }
    }

    pub fn opening(&self) -> Opening<Picture> {
        self.opening.map(|board| board.picture(&self.program))
    }

    /// The first position, once the opening's `again` turns have run.
    pub fn start(&self, budget: &Budget) -> (Machine, Step<Snag>) {
        let mut machine = self.machine(&self.opening().position, budget);
        let step = match self.opening.again.then(|| self.follow_up(&mut machine, |_| ())) {
            None => Step::On,
            Some(Ok(Step::Illegal(snag))) => Step::Lost(snag),
            Some(outcome) => outcome.unwrap_or(Step::Illegal(Snag::OutOfBudget)),
        };
        (machine, step)
    }

    /// Makes one move, unless it is illegal. `watch` sees the board before each `again` turn.
    pub fn play(
        &self,
        machine: &mut Machine,
        key: Motion,
        watch: impl FnMut(&Board),
    ) -> Step<Snag> {
        let (board, checkpoint) = (machine.board().clone(), machine.runner.checkpoint.clone());
        let turn = machine.runner.turn(&self.program, &self.opening, &board, Some(key));
        let step = self.finish(machine, turn, watch);
        if let Some(Step::Illegal(_)) = step {
            (machine.runner.rewriter.board, machine.runner.checkpoint) = (board, checkpoint);
        }
        step.unwrap_or(Step::On)
    }

    /// Gets ready to try each key from one position.
    #[inline]
    pub fn stand_at(&self, machine: &mut Machine, packed: &[u64]) {
        self.move_origin(machine, packed);
        let rewriter = &mut machine.runner.rewriter;
        by_width!(self.program, rewriter.lull(&self.program, &mut machine.origin));
    }

    /// Makes one move from where the machine stands. Gives `None` if it changes nothing.
    #[inline]
    pub fn try_key(&self, machine: &mut Machine, key: Motion) -> Option<Step<Snag>> {
        self.rewind(machine);
        let turn = machine.runner.turn(&self.program, &self.opening, &machine.origin, Some(key));
        self.finish(machine, turn, |_| ())
    }

    /// The rest of a move after its first turn. Gives `None` if the position stays as it was.
    #[inline(always)]
    fn finish(
        &self,
        machine: &mut Machine,
        turn: Result<Turn, OutOfBudget>,
        watch: impl FnMut(&Board),
    ) -> Option<Step<Snag>> {
        let cut_short = Step::Illegal(Snag::OutOfBudget);
        let Ok(turn) = turn else { return Some(cut_short) };
        if turn.commands.has(Commands::CANCEL) {
            None
        } else if turn.commands.has(Commands::WIN) || self.goals_hold(machine.board()) {
            Some(Step::Won)
        } else if turn.again {
            Some(self.follow_up(machine, watch).unwrap_or(cut_short))
        } else {
            (turn.changed || turn.commands.has(Commands::CHECKPOINT)).then_some(Step::On)
        }
    }

    /// Runs `again` turns. The language tries each one first and skips it if it does nothing;
    /// running it for real is the same, except that a skipped turn tests no win condition.
    fn follow_up(
        &self,
        machine: &mut Machine,
        mut watch: impl FnMut(&Board),
    ) -> Result<Step<Snag>, OutOfBudget> {
        let (program, Machine { runner, before, landmark, .. }) = (&self.program, machine);
        let mut has_landmark = false;
        for count in 1..=MOST_TURNS {
            runner.rewriter.meter.spend(program.layout.words).map_err(|_| OutOfBudget)?;
            before.copy_from(runner.board(), program);
            let turn = runner.turn(program, &self.opening, before, None)?;
            if turn.changed {
                watch(before);
            }
            if turn.commands.has(Commands::WIN) || (turn.changed && self.goals_hold(runner.board()))
            {
                return Ok(Step::Won);
            }
            if !turn.again {
                return Ok(Step::On);
            }
            has_landmark &= !(self.keeps_checkpoint && turn.commands.has(Commands::CHECKPOINT));
            if has_landmark && runner.board().same_position(landmark, program) {
                break;
            }
            // Brent's method: a cycle comes back to a landmark that is set ever more rarely.
            if count >= 8 && count.is_power_of_two() {
                landmark.copy_from(runner.board(), program);
                has_landmark = true;
            }
        }
        Ok(Step::Illegal(Snag::Endless))
    }

    #[inline]
    pub fn goals_hold(&self, board: &Board) -> bool {
        let Program { goals, grid, .. } = &self.program;
        !goals.is_empty() && goals.iter().all(|goal| goal.holds(&board.words, grid.words()))
    }

    /// The board's key. If the checkpoint counts, a word that says whether there is one, and its key.
    #[inline]
    pub fn key_words(&self) -> usize {
        if self.keeps_checkpoint { 2 * self.codec.words + 1 } else { self.codec.words }
    }

    #[inline]
    pub fn pack(&self, machine: &Machine, packed: &mut [u64]) {
        let pack = |board: &Board, key: &mut [u64]| {
            key.copy_from_slice(&machine.origin_key);
            self.codec.patch_key(&self.program, key, &machine.origin, board);
        };
        let (key, rest) = packed.split_at_mut(self.codec.words);
        pack(machine.runner.board(), key);
        if let [flag, key @ ..] = rest {
            *flag = u64::from(machine.runner.checkpoint.is_some());
            match &machine.runner.checkpoint {
                Some(checkpoint) => pack(checkpoint, key),
                None => key.fill(0),
            }
        }
    }

    pub fn unpack(&self, packed: &[u64], machine: &mut Machine) {
        self.move_origin(machine, packed);
        self.rewind(machine);
    }

    #[inline]
    fn move_origin(&self, machine: &mut Machine, packed: &[u64]) {
        let (key, rest) = packed.split_at(self.codec.words);
        self.codec.patch_board(&self.program, &mut machine.origin, &machine.origin_key, key);
        machine.origin.come_to_rest(&self.program);
        machine.origin_key.copy_from_slice(key);
        match rest {
            [] => {}
            [0, ..] => machine.origin_checkpoint = None,
            [_, saved_key @ ..] => {
                let checkpoint =
                    machine.origin_checkpoint.get_or_insert_with(|| machine.origin.clone());
                checkpoint.copy_from(&machine.origin, &self.program);
                self.codec.patch_board(&self.program, checkpoint, key, saved_key);
            }
        }
    }

    #[inline]
    fn rewind(&self, machine: &mut Machine) {
        machine.runner.rewriter.board.copy_from(&machine.origin, &self.program);
        if self.keeps_checkpoint {
            match (&mut machine.runner.checkpoint, &machine.origin_checkpoint) {
                (Some(current), Some(origin)) => current.copy_from(origin, &self.program),
                (current, origin) => current.clone_from(origin),
            }
        }
    }
}
