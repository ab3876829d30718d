//! Drafts of colonizers levels.

use super::parse::{self, MAX_STRENGTH};
use super::rules::{Colonizers, Options, State};
use crate::generate::{
    Arrival, Candidate, Dice, Evaluator, Generator, Pattern, Rating, SearchSpace, Spec,
};
use crate::model::{Cell, Size};
use crate::search::{Budget, Rules, Step, Stop};

pub const GENERATOR: Generator = Generator {
    size: Size::new(3, 4),
    pieces: None,
    space,
    candidate: |spec, dice, budget| Ok(Box::new(ColonizersDraft::new(spec, dice, budget)?)),
};

const MAX_CELLS: u64 = 4096 * 4096;
/// The largest board on which levels are made whose shortest walk is known.
const MAX_EXACT_CELLS: u64 = 25;

fn space(spec: &Spec) -> Result<SearchSpace, String> {
    let (size, cells) = (spec.size, u64::from(spec.size.rows) * u64::from(spec.size.cols));
    if cells > MAX_CELLS {
        return Err(format!(
            "a colonizers board has at most {MAX_CELLS} cells, and {size} has more"
        ));
    }
    spec.need_cells(2, "the start and the mine")?;
    let is_huge = cells > MAX_EXACT_CELLS;
    if is_huge && spec.needs_shortest() {
        return Err(format!(
            "a {size} board is too big to spec by length or --unique: the shortest colonizers \
             walk is NP-hard to find, so those are for boards of at most {MAX_EXACT_CELLS} cells"
        ));
    }
    let walk_back = Options::new(&spec.settings).walk_back;
    Ok(SearchSpace {
        // The walk to a fight need not cross any cleared cell twice.
        longest: if walk_back { cells * (cells - 1) / 2 } else { cells - 1 },
        candidate_count: 100u64.saturating_pow(cells as u32),
        is_huge,
        // As many as twelve cells can have, so `solve` can prove each length too.
        max_explored: 12 << 10,
    })
}

struct ColonizersDraft {
    level: Colonizers,
    scratch: State,
    /// Before the last tweak: the start, the mine, and a cell with its strength.
    before: (Cell, Cell, usize, u64),
}

impl ColonizersDraft {
    /// Enemies grow stronger away from the start. The mine is a share of all their strength, so
    /// winning takes a detour, and only a long look tells whether it can be done at all.
    fn new(spec: &Spec, dice: &mut Dice, budget: &Budget) -> Result<Self, Stop> {
        let mut level = Colonizers::blank(Options::new(&spec.settings), budget)?;
        let (size, places) = (spec.size, dice.cells(spec.size, 2));
        (level.size, level.start, level.mine) = (size, places[0], places[1]);
        let (strengths, mut total) = (level.strengths.spare(size.area())?, 0u64);
        for (strength, cell) in strengths.iter_mut().zip(size.cells()) {
            *strength = match u64::from(cell.distance(level.start)) {
                0 => dice.between(3, 9),
                distance => dice.between(1, 3 + 3 * distance),
            };
            total += *strength;
        }
        let percent = if spec.unsolvable { dice.between(95, 105) } else { dice.between(5, 95) };
        let boss = (total * percent / 100).min(MAX_STRENGTH);
        if level.options.mine_is_free {
            let guards = size.neighbours(level.mine).filter(|&cell| cell != level.start);
            guards.for_each(|guard| strengths[size.index(guard)] = boss);
        } else {
            strengths[size.index(level.mine)] = boss;
        }
        level.strengths.keep(size.area());
        Ok(Self { scratch: level.start().0, level, before: Default::default() })
    }
}

impl Candidate for ColonizersDraft {
    fn mutate(&mut self, dice: &mut Dice) {
        let level = &mut self.level;
        let (nth, cell) = (dice.index(level.size.area()), dice.cell(level.size));
        let old = level.strengths[nth];
        self.before = (level.start, level.mine, nth, old);
        let is_free = cell != level.start && cell != level.mine;
        // No enemy needs to be stronger than the rest together, nor to have many digits.
        let most = (level.strengths.iter().sum::<u64>() - old + 1).min(9999);
        match dice.below(10) {
            0 if is_free => level.start = cell,
            1 if is_free => level.mine = cell,
            2..=4 => {
                let magnitude = dice.below(u64::from(most.ilog2()) + 1);
                level.strengths[nth] = dice.between(1, most >> magnitude);
            }
            _ => level.strengths[nth] = dice.between(old / 2, old + old / 2 + 1).clamp(1, 9999),
        }
    }

    fn undo(&mut self) {
        let (start, mine, nth, strength) = self.before;
        (self.level.start, self.level.mine, self.level.strengths[nth]) = (start, mine, strength);
    }

    fn rate(&mut self, evaluator: &mut Evaluator, _: u64) -> Result<Rating, Stop> {
        let (Self { level, scratch, .. }, spec) = (self, evaluator.spec);
        scratch.cleared.words_mut().fill(0);
        scratch.cleared.insert(level.start);
        (scratch.player, scratch.strength) = (level.start, level.strength_at(level.start).into());
        let mut win = Arrival::NEVER;
        let coverage =
            evaluator.explore(level, scratch, spec.max_moves(), |step, _, arrival| {
                if matches!(step, Step::Won) {
                    win.add(arrival);
                }
                Ok(())
            })?;
        let is_direct = win.length == level.start.distance(level.mine);
        let flaws = u32::from(is_direct) + u32::from(spec.unique && win.ways > 1);
        let is_won = win != Arrival::NEVER;
        let as_ordered = if spec.unsolvable { !is_won && coverage.exhausted } else { is_won };
        Ok(if as_ordered {
            Rating { length: coverage.depth.into(), flaws }
        } else {
            Rating::USELESS
        })
    }

    fn body(&self) -> String {
        parse::write(&self.level)
    }

    fn pattern(&self) -> Pattern {
        let level = &self.level;
        let place = |cell| u64::from(cell == level.start) | u64::from(cell == level.mine) << 1;
        Pattern::new(
            level.size,
            |cell| level.strength_at(cell) << 2 | place(cell),
            Some(|mark| mark),
        )
    }
}
