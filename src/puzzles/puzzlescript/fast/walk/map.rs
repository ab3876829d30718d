//! What each input would do from each cell of one board: a plain step, nothing, or perhaps more.

use super::triggers::{LATE, Test, Trigger, Walker};
use crate::puzzles::puzzlescript::bitboard::ones;
use crate::puzzles::puzzlescript::fast::cells::{Cells, bits_at};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::win_conditions::Quantifier;
use crate::puzzles::puzzlescript::run::board::{Board, is_blank};
use crate::puzzles::puzzlescript::run::engine::{Engine, Simulator};
use crate::puzzles::puzzlescript::run::program::Program;
use crate::puzzles::puzzlescript::run::trace::Trace;

pub struct WalkMap {
    /// For each word of a plane and each direction, the cells from which that is a plain step.
    pub steps: Box<[[u64; 4]]>,
    /// For each word and each [`Motion`], the cells from which that input has to be played.
    turns: Box<[[u64; LATE]]>,
    /// The cells from which some input has to be.
    pub any_turn: Box<[u64]>,
    /// The inputs that the player has, as bits by [`Motion`].
    inputs: u8,
    /// The cells such that a turn which leaves the player there has to be played.
    endings: Cells,
    /// `None` only while the engine has it.
    trace: Option<Trace>,
    /// The cells where the player's layer holds the same object all through the turn.
    blocked: Cells,
    /// Those where something enters it, leaves it, or tries to.
    unsettled: Cells,
    /// For each word, where a rule involves the player, and where all its parts match.
    scratch: Box<[[u64; 2]]>,
}

impl WalkMap {
    pub fn new(program: &Program, board: &Board, inputs: u8) -> Self {
        let words = program.grid.words();
        let cells = |_| Cells::new(&program.grid);
        Self {
            steps: vec![[0; 4]; words].into(),
            turns: vec![[0; LATE]; words].into(),
            any_turn: vec![0; words].into(),
            inputs,
            endings: cells(0),
            trace: Some(Trace::new(board)),
            blocked: cells(0),
            unsettled: cells(0),
            scratch: vec![[0; 2]; words].into(),
        }
    }

    /// Maps the base position, whose only player is `walker` on `cell`. Fails if the board would
    /// not stay as it is without the player.
    pub fn update(
        &mut self,
        engine: &Engine,
        simulator: &mut Simulator,
        walker: &Walker,
        cell: usize,
    ) -> bool {
        let trace = self.trace.take().expect("the engine gave it back");
        let (trace, is_idle) = engine.trace_turn_without(simulator, (walker.plane, cell), trace);
        let is_mapped = is_idle && self.map(&engine.program, walker, &trace, simulator.board());
        self.trace = Some(trace);
        is_mapped
    }

    /// The inputs that have to be played from `cell`, as bits by [`Motion`].
    #[inline]
    pub fn turns_from(&self, cell: usize) -> u8 {
        let turns = self.turns[cell / 64].iter().rev();
        turns.fold(0, |bits, turns| 2 * bits + (turns >> (cell % 64) & 1) as u8) & self.inputs
    }

    /// `board` is without the player.
    fn map(&mut self, program: &Program, walker: &Walker, trace: &Trace, board: &Board) -> bool {
        let (words, layer) = (program.grid.words(), &program.moving_layers[walker.layer]);
        let motions = &program.layout.motion_planes;
        let has_motion = !is_blank(&trace.ever[motions.start * words..motions.end * words]);
        // Without a player, the rules made one. Or the player might block a rigid move, and so
        // have the turn replayed.
        if (0..words).any(|word| program.player.cells(&trace.ever, word) != 0)
            || (has_motion && program.rigid_groups > 0)
        {
            return false;
        }
        for word in 0..words {
            let (mut always, mut unsettled) = (0, 0);
            for at in layer.objects.iter().map(|object| object.0 * words + word) {
                always |= trace.always[at];
                unsettled |= trace.ever[at] ^ trace.always[at];
            }
            for plane in (layer.motions..).take(if has_motion { Motion::MOVING.len() } else { 0 }) {
                unsettled |= trace.ever[plane * words + word];
            }
            (self.blocked[word], self.unsettled[word]) = (always, unsettled);
            self.turns[word] = [unsettled; LATE];
        }
        self.mark_wins(program, walker, board);
        for trigger in walker.triggers.iter().filter(|it| has_motion || !it.needs_motion) {
            self.mark_trigger(trigger, trace);
        }
        for (word, (turns, steps)) in self.turns.iter_mut().zip(&mut self.steps).enumerate() {
            let endings = self.endings[word];
            for (way, open) in layer.open.iter().enumerate() {
                let moves = open[word] & !self.blocked.ahead(way, word);
                turns[way] |= open[word] & self.unsettled.ahead(way, word)
                    | moves & self.endings.ahead(way, word)
                    | !moves & endings;
                steps[way] = moves & !turns[way];
            }
            turns[layer.open.len()..].iter_mut().for_each(|turns| *turns |= endings);
            self.any_turn[word] = ones(self.inputs.into()).fold(0, |any, input| any | turns[input]);
        }
        true
    }

    /// Sets `endings` to cover every cell on which the player would win.
    fn mark_wins(&mut self, program: &Program, walker: &Walker, board: &Board) {
        let (wins, own_start) = (&mut self.endings, walker.plane * program.grid.words());
        wins.fill(if program.win_conditions.is_empty() { 0 } else { !0 });
        for condition in &program.win_conditions {
            // The cells that decide the condition, with the player on all cells or on none.
            let witnesses = |word: usize, player: u64| {
                condition.witnesses_in(|at| {
                    if at == own_start { player } else { board.words[at + word] }
                })
            };
            let count: u32 = (0..wins.len()).map(|word| witnesses(word, 0).count_ones()).sum();
            for (word, wins) in wins.iter_mut().enumerate() {
                *wins &= match (condition.quantifier, count) {
                    (Quantifier::Some, 0) => witnesses(word, !0),
                    (Quantifier::Some, _) => !0,
                    (_, 0) => !witnesses(word, !0),
                    (_, 1) => !witnesses(word, !0) & witnesses(word, 0),
                    _ => 0,
                };
            }
        }
    }

    fn mark_trigger(&mut self, trigger: &Trigger, trace: &Trace) {
        if let [part] = &trigger.parts[..] {
            for word in 0..self.scratch.len() {
                let tests = part.with_player.iter();
                self.mark(
                    trigger,
                    word,
                    tests.fold(0, |any, test| any | passes(test, trace, word)),
                );
            }
            return;
        }
        self.scratch.fill([0, !0]);
        for part in &trigger.parts {
            let words = self.scratch.len();
            let matches = |test| (0..words).any(|word| passes(test, trace, word) != 0);
            let elsewhere = if part.without_player.as_ref().is_some_and(matches) { !0 } else { 0 };
            let mut any = 0;
            for (word, [involved, possible]) in self.scratch.iter_mut().enumerate() {
                let here =
                    part.with_player.iter().fold(0, |any, test| any | passes(test, trace, word));
                (*involved, *possible) = (*involved | here, *possible & (here | elsewhere));
                any |= *possible;
            }
            if any == 0 {
                return;
            }
        }
        for word in 0..self.scratch.len() {
            self.mark(trigger, word, self.scratch[word][0] & self.scratch[word][1]);
        }
    }

    #[inline(always)]
    fn mark(&mut self, trigger: &Trigger, word: usize, cells: u64) {
        for phase in ones(if cells == 0 { 0 } else { trigger.phases.into() }) {
            *self.turns[word].get_mut(phase).unwrap_or(&mut self.endings[word]) |= cells;
        }
    }
}

/// One word of the cells that may pass `test` on some board of `trace`.
#[inline(always)]
fn passes(test: &Test, trace: &Trace, word: usize) -> u64 {
    let (mut cells, mut clause) = (test.cells[word], 0);
    for literal in &test.literals {
        if cells == 0 {
            break;
        }
        let at = literal.at as usize + 64 * word;
        clause |=
            if literal.value { bits_at(&trace.ever, at) } else { !bits_at(&trace.always, at) };
        if literal.ends_clause {
            cells &= std::mem::take(&mut clause);
        }
    }
    cells
}
