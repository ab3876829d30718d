//! Generating colonizers levels. A mutation moves the start or the mine, or changes one strength.

use super::parse::{self, MAX_STRENGTH};
use super::rules::{Colonizers, Options, State};
use crate::generate::{
    Arrival, Candidate, Dice, Evaluator, Generator, Rating, SearchSpace, Spec, fingerprint,
};
use crate::model::{Cell, Size};
use crate::search::{Budget, Rules, Step, Stop};

pub const GENERATOR: Generator = Generator {
    size: Size::new(3, 4),
    pieces: None,
    space,
    candidate: |spec, dice, budget| Ok(Box::new(ColonizersCandidate::new(spec, dice, budget)?)),
    input_fingerprint: Some(|mut input, settings, budget| {
        crate::format::file::Cases::begin(&mut input)?;
        Ok(fingerprint_of(&parse::read(input, settings, budget)?, budget)?)
    }),
};

const MAX_CELLS: u64 = 4096 * 4096;
/// The largest board for which a spec may depend on the shortest walk.
const MAX_EXACT_CELLS: u64 = 25;

fn space(spec: &Spec) -> Result<SearchSpace, String> {
    let (size, cells) = (spec.size, u64::from(spec.size.rows) * u64::from(spec.size.cols));
    if cells > MAX_CELLS {
        return Err(format!(
            "a colonizers board has at most {MAX_CELLS} cells, and {size} has more"
        ));
    }
    spec.check_room(2, "the start and the mine")?;
    let is_huge = cells > MAX_EXACT_CELLS;
    if is_huge && spec.needs_shortest() {
        return Err(format!(
            "a {size} board is too big to generate by length or with --unique: the shortest \
             colonizers walk is NP-hard to find, so those need a board of at most \
             {MAX_EXACT_CELLS} cells"
        ));
    }
    let walk_back = Options::new(&spec.settings).walk_back;
    // Only the mine or its guards, and the mutants on a small board, are stronger than this.
    let digits = (3 * (u64::from(size.rows) + u64::from(size.cols))).ilog10() as usize + 1;
    Ok(SearchSpace {
        // The walk to a fight need not cross any cleared cell twice.
        longest: if walk_back { cells * (cells - 1) / 2 } else { cells - 1 },
        candidate_count: 100u64.saturating_pow(cells as u32),
        is_huge,
        // As many states as twelve cells can have, so `solve` can also prove each length shortest.
        max_explored: 12 << 10,
        body_bytes: size.area() * (digits + 1) + 256,
    })
}

struct ColonizersCandidate {
    level: Colonizers,
    scratch: State,
    undo: Undo,
}

/// What it takes to reverse the last mutation.
#[derive(Clone, Copy, Default)]
struct Undo {
    start: Cell,
    mine: Cell,
    /// The one cell whose strength may have changed, and its old strength.
    index: usize,
    strength: u64,
}

impl ColonizersCandidate {
    /// Enemies grow stronger away from the start. The mine (or, if it is free, each neighbour) gets
    /// a percentage of their total strength. So winning takes a detour, and it is not obvious
    /// whether it can be done at all.
    fn new(spec: &Spec, dice: &mut Dice, budget: &Budget) -> Result<Self, Stop> {
        let mut level = Colonizers::empty(Options::new(&spec.settings), budget)?;
        let (size, endpoints) = (spec.size, dice.cells(spec.size, 2));
        (level.size, level.start, level.mine) = (size, endpoints[0], endpoints[1]);
        let (strengths, mut total) = (level.strengths.spare(size.area())?, 0u64);
        for (nth, (strength, cell)) in strengths.iter_mut().zip(size.cells()).enumerate() {
            budget.poll_periodically(nth + 1)?;
            *strength = match u64::from(cell.distance(level.start)) {
                0 => dice.between(3, 9),
                distance => dice.between(1, 3 + 3 * distance),
            };
            total += *strength;
        }
        let percent = if spec.unsolvable { dice.between(95, 105) } else { dice.between(5, 95) };
        let final_strength = (total * percent / 100).min(MAX_STRENGTH);
        if level.options.mine_is_free {
            let guards = size.neighbours(level.mine).filter(|&cell| cell != level.start);
            guards.for_each(|guard| strengths[size.index(guard)] = final_strength);
        } else {
            strengths[size.index(level.mine)] = final_strength;
        }
        level.strengths.keep(size.area());
        Ok(Self { scratch: level.start().0, level, undo: Default::default() })
    }
}

impl Candidate for ColonizersCandidate {
    fn mutate(&mut self, dice: &mut Dice) {
        let level = &mut self.level;
        let (index, cell) = (dice.index(level.size.area()), dice.cell(level.size));
        let old = level.strengths[index];
        self.undo = Undo { start: level.start, mine: level.mine, index, strength: old };
        let is_free = cell != level.start && cell != level.mine;
        // No enemy needs to be stronger than the rest together, nor to have many digits.
        let max_strength = (level.strengths.iter().sum::<u64>() - old + 1).min(9999);
        match dice.below(10) {
            0 if is_free => level.start = cell,
            1 if is_free => level.mine = cell,
            2..=4 => {
                let magnitude = dice.below(u64::from(max_strength.ilog2()) + 1);
                level.strengths[index] = dice.between(1, max_strength >> magnitude);
            }
            _ => level.strengths[index] = dice.between(old / 2, old + old / 2 + 1).clamp(1, 9999),
        }
    }

    fn undo(&mut self) {
        let Undo { start, mine, index, strength } = self.undo;
        (self.level.start, self.level.mine, self.level.strengths[index]) = (start, mine, strength);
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
        let meets_spec = if spec.unsolvable { !is_won && coverage.exhausted } else { is_won };
        Ok(if meets_spec {
            Rating { length: coverage.depth.into(), flaws }
        } else {
            Rating::UNUSABLE
        })
    }

    fn body(&self) -> String {
        parse::write(&self.level)
    }

    fn body_within(&self, budget: &Budget) -> Result<String, Stop> {
        parse::write_within(&self.level, budget)
    }

    fn fingerprint(&self, budget: &Budget) -> Result<u64, Stop> {
        fingerprint_of(&self.level, budget)
    }
}

fn fingerprint_of(level: &Colonizers, budget: &Budget) -> Result<u64, Stop> {
    let markers = |cell| u64::from(cell == level.start) | u64::from(cell == level.mine) << 1;
    let mark = |cell| level.strength_at(cell) << 2 | markers(cell);
    fingerprint(level.size, mark, Some(|mark| mark), budget)
}
