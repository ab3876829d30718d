//! Applying rules to a board: loops, groups, and one rule at a time.

use smallvec::SmallVec;

use super::super::bits::members;
use super::super::grid::Motion;
use super::super::parse::syntax::Commands;
use super::board::Board;
use super::program::{Block, Bracket, Probe, Program, Rule};
use super::rigid::Rigidity;
use crate::search::Budget;

/// The language gives up on a group, or on a phase's loops together, after this many rounds.
const MOST_ROUNDS: usize = 200;

/// Why a turn ends before its rules do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Abort {
    Cancelled,
    OutOfBudget,
}

/// The first cell of each part of a bracket.
type Match = [u32; 3];

/// A board on which a turn is under way, with the scratch space that keeps it free of allocation.
#[derive(Clone)]
pub struct Rewriter {
    pub board: Board,
    pub commands: Commands,
    pub rigidity: Rigidity,
    pub budget: Budget,
    work: usize,
    /// A plane of matches for each probe of the current rule.
    found: Vec<u64>,
    /// The matches of each bracket of the current rule, end to end.
    matches: Vec<Match>,
}

/// One bracket's matches, and the one that is being tried.
struct Cursor {
    start: usize,
    end: usize,
    current: Match,
}

impl Rewriter {
    pub fn new(program: &Program, board: Board) -> Self {
        let most_probes = program.rules.iter().map(|rule| rule.probes.len()).max();
        Self {
            board,
            commands: Commands::NONE,
            rigidity: Rigidity::new(program),
            budget: Budget::new(),
            work: 0,
            found: vec![0; most_probes.unwrap_or(0) * program.grid.words()],
            matches: Vec::new(),
        }
    }

    /// One move may take hours, so it watches the clock itself.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Abort> {
        self.work += work;
        if self.work > 1 << 16 {
            self.budget.poll().map_err(|_| Abort::OutOfBudget)?;
            self.work = 0;
        }
        Ok(())
    }

    /// Puts to sleep the rules that have no match on `board`, so that no move from it tries them.
    #[inline]
    pub fn lull(&mut self, program: &Program, board: &mut Board) {
        let mut next = 0;
        while let Some(index) = board.next_awake(next..program.inputs[0].start) {
            if !program.rules[index].probes.iter().all(|probe| board.find(probe, &mut self.found)) {
                board.sleep(index);
            }
            next = index + 1;
        }
    }

    pub fn run_phase(&mut self, program: &Program, blocks: &[Block]) -> Result<(), Abort> {
        let (mut changed, mut repeats) = (false, 0);
        for block in blocks {
            loop {
                let mut next = block.rules.start;
                while let Some(first) = self.board.next_awake(next..block.rules.end) {
                    next = program.rules[first].group.end;
                    if !self.rigidity.bans(program.rules[first].rigid_tag) {
                        changed |= self.run_group(program, first)?;
                    }
                }
                // A change from before the loop counts too, as it does in the language.
                if !(block.looped && std::mem::take(&mut changed)) {
                    break;
                }
                repeats += 1;
                if repeats > MOST_ROUNDS {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Runs the group of which `first` is the first rule awake. Tells whether anything changed.
    #[inline]
    fn run_group(&mut self, program: &Program, first: usize) -> Result<bool, Abort> {
        let group = &program.rules[first].group;
        let mut next = first;
        for round in 0..MOST_ROUNDS {
            let mut changed = false;
            while let Some(index) = self.board.next_awake(next..group.end) {
                changed |= self.apply(program, index)?;
                next = index + 1;
            }
            if !changed {
                return Ok(round > 0);
            }
            self.spend(group.len() * program.grid.words())?;
            next = group.start;
        }
        Ok(true)
    }

    /// Finds all matches of a rule, then rewrites those that still match when their turn comes.
    #[inline(always)]
    pub fn apply(&mut self, program: &Program, index: usize) -> Result<bool, Abort> {
        let (rule, words) = (&program.rules[index], program.grid.words());
        for (nth, probe) in rule.probes.iter().enumerate() {
            if !self.board.find(probe, &mut self.found[nth * words..]) {
                self.board.sleep(index);
                return Ok(false);
            }
        }
        if !rule.wholesale {
            return self.apply_in_order(program, rule);
        }
        self.queue(program, rule)?;
        let mut changed = false;
        for (word, &cells) in
            self.found[..words].iter().enumerate().filter(|&(_, &cells)| cells != 0)
        {
            for &write in &rule.probes[0].writes {
                changed |= self.board.write(&program.wakes, write, word * 64, cells);
            }
        }
        Ok(changed)
    }

    /// `cancel` beats `restart`, which beats the commands of all other rules.
    #[inline]
    fn queue(&mut self, program: &Program, rule: &Rule) -> Result<(), Abort> {
        if rule.commands.has(Commands::CANCEL) {
            self.commands = Commands::CANCEL;
            // A failed rigid move may yet replay the turn without this command.
            return if program.rigid_groups == 0 { Err(Abort::Cancelled) } else { Ok(()) };
        }
        if !self.commands.has(Commands::CANCEL | Commands::RESTART) {
            let kept =
                if rule.commands.has(Commands::RESTART) { Commands::NONE } else { self.commands };
            self.commands = kept | rule.commands;
        }
        Ok(())
    }

    #[inline(never)]
    fn apply_in_order(&mut self, program: &Program, rule: &Rule) -> Result<bool, Abort> {
        self.matches.clear();
        let mut cursors = SmallVec::<[Cursor; 4]>::new();
        for bracket in &rule.brackets {
            let start = self.matches.len();
            self.list_matches(program, rule, bracket)?;
            let Some(&current) = self.matches.get(start) else { return Ok(false) };
            cursors.push(Cursor { start, end: self.matches.len(), current });
        }
        self.queue(program, rule)?;
        self.sweep(program, rule, &mut cursors, rule.brackets.len() - 1, &mut true)
    }

    fn list_matches(
        &mut self,
        program: &Program,
        rule: &Rule,
        bracket: &Bracket,
    ) -> Result<(), Abort> {
        let (grid, start) = (&program.grid, self.matches.len());
        let plane = |probe: usize| &self.found[probe * grid.words()..][..grid.words()];
        let heads = members(plane(bracket.parts[0]));
        // The matches of the part after a gap, nearest first.
        let beyond = |part: usize, from: usize| {
            let (skip, found) =
                (rule.probes[bracket.parts[part - 1]].length, plane(bracket.parts[part]));
            let stride = grid.stride(rule.direction);
            let ahead = (skip..=grid.room(from, rule.direction))
                .map(move |steps| from.wrapping_add_signed(steps.cast_signed() * stride));
            ahead.filter(move |cell| found[cell / 64] >> (cell % 64) & 1 == 1)
        };
        let mut list = |cells: [usize; 3]| self.matches.push(cells.map(|cell| cell as u32));
        match bracket.parts.len() {
            1 => heads.for_each(|head| list([head, 0, 0])),
            2 => heads.for_each(|head| beyond(1, head).for_each(|tail| list([head, tail, 0]))),
            _ => heads.for_each(|head| {
                beyond(1, head).for_each(|middle| {
                    beyond(2, middle).for_each(|tail| list([head, middle, tail]))
                });
            }),
        }
        // A horizontal rule goes row by row. With one bracket, rows can't affect one another.
        if rule.brackets.len() > 1 && matches!(rule.direction, Motion::Left | Motion::Right) {
            self.matches[start..].sort_by_key(|&[head, ..]| head % grid.height as u32);
        }
        self.spend(self.matches.len() - start)
    }

    /// Tries each match of bracket `depth` with each combination of the brackets before it, the
    /// first varying fastest. The later brackets stand on matches that hold at the outset.
    fn sweep(
        &mut self,
        program: &Program,
        rule: &Rule,
        cursors: &mut [Cursor],
        depth: usize,
        untouched: &mut bool,
    ) -> Result<bool, Abort> {
        let mut changed = false;
        for index in cursors[depth].start..cursors[depth].end {
            self.spend(1)?;
            cursors[depth].current = self.matches[index];
            if !*untouched && !self.holds(rule, depth, &cursors[depth]) {
                continue;
            }
            let wrote = match depth {
                0 => self.rewrite(program, rule, cursors),
                _ => self.sweep(program, rule, cursors, depth - 1, untouched)?,
            };
            if wrote {
                (changed, *untouched) = (true, false);
                if !(depth + 1..cursors.len()).all(|later| self.holds(rule, later, &cursors[later]))
                {
                    break;
                }
            } else if !rule.brackets[depth].writes {
                // Where this bracket matches makes no difference, so the rest would do nothing too.
                break;
            }
        }
        Ok(changed)
    }

    #[inline]
    fn holds(&self, rule: &Rule, bracket: usize, cursor: &Cursor) -> bool {
        placed(rule, bracket, cursor).all(|(probe, cell)| self.board.still_matches(probe, cell))
    }

    #[inline]
    fn rewrite(&mut self, program: &Program, rule: &Rule, cursors: &[Cursor]) -> bool {
        let mut changed = false;
        for (bracket, cursor) in cursors.iter().enumerate() {
            for (probe, cell) in placed(rule, bracket, cursor) {
                for &write in &probe.writes {
                    changed |= self.board.write(&program.wakes, write, cell, 1);
                }
                for mark in &probe.marks {
                    changed |= self.rigidity.mark(
                        cell.wrapping_add_signed(mark.offset),
                        &mark.layers,
                        rule.rigid_tag,
                    );
                }
            }
        }
        changed
    }
}

/// Each part of a bracket, with the cell at which the cursor has it.
#[inline]
fn placed<'a>(
    rule: &'a Rule,
    bracket: usize,
    cursor: &Cursor,
) -> impl Iterator<Item = (&'a Probe, usize)> {
    let parts = rule.brackets[bracket].parts.iter();
    parts.zip(cursor.current).map(|(&probe, cell)| (&rule.probes[probe], cell as usize))
}
