//! Breadth-first search over shoals: groups of states that have the same future but for the urchin.
//!
//! Life steps before the urchin erases, so all that matters of a day's fish is what they grow into.
//! A shoal is that grown board and the set of cells where the urchin may be.

use super::board::Board;
use super::sea::{Sea, any_cell};
use crate::model::{Cell, Move};
use crate::puzzles::fishy::rules::State;
use crate::search::{Budget, BudgetVec, StateMap, Stop, Stopped};

/// About how many words of boards are grown and looked up together.
const BATCH_WORDS: usize = 512;
/// Further ahead than this, no forecast is tried.
const LONGEST_FORECAST: u64 = 128;

/// What is known of one grown board: every cell that the urchin has been on with it, and the
/// number of its latest shoal plus one.
type Known<const WORDS: usize> = (Board<WORDS>, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The target is first reached on this day.
    Won(u64),
    /// Not within the days allowed.
    NoWin,
}

pub struct Shoals<'a, const WORDS: usize> {
    sea: Sea<WORDS>,
    budget: &'a Budget,
    boards: StateMap<WORDS, Known<WORDS>>,
    /// Day by day: a board's number, and the urchin's cells that are new with it on that day.
    shoals: BudgetVec<(u32, Board<WORDS>)>,
    /// Where each day's shoals begin.
    days: BudgetVec<usize>,
    /// The next day's shoals, on their way into the map.
    grown: Vec<Board<WORDS>>,
    urchins: Vec<Board<WORDS>>,
}

impl<'a, const WORDS: usize> Shoals<'a, WORDS> {
    pub fn new(sea: Sea<WORDS>, from: &State, budget: &'a Budget) -> Result<Self, Stop> {
        Ok(Self {
            sea,
            budget,
            boards: StateMap::new(budget)?,
            shoals: BudgetVec::new(budget)?,
            days: BudgetVec::new(budget)?,
            grown: vec![Board::of_rows(&from.fish)],
            urchins: vec![Board::only(from.urchin)],
        })
    }

    /// Looks for a win within the budget's limit on moves.
    pub fn run(&mut self) -> Result<End, Stopped> {
        let limit = self.budget.max_moves();
        let begun = self.days.push(0).and_then(|()| self.store(limit, true));
        begun.map_err(|stop| stop.at_least(1))?;
        for day in 1..=limit {
            if self.days.last() == Some(&self.shoals.len()) {
                break;
            }
            if self.pass_day(limit - day).map_err(|stop| stop.at_least(day))? {
                return Ok(End::Won(day));
            }
        }
        Ok(End::NoWin)
    }

    /// Tells whether the day can be won.
    fn pass_day(&mut self, days_left: u64) -> Result<bool, Stop> {
        let yesterday = self.days[self.days.len() - 1]..self.shoals.len();
        self.days.push(yesterday.end)?;
        let (mut won, mut forecasts_pay) = (false, true);
        for shoal in yesterday.clone() {
            let (grown, urchins) = self.shoal(shoal);
            self.sea.erase(grown, urchins, |fish, urchins| {
                won |= fish == self.sea.target;
                self.grown.push(fish);
                self.urchins.push(urchins);
            });
            if won {
                return Ok(true);
            }
            if self.grown.len() * WORDS >= BATCH_WORDS || shoal + 1 == yesterday.end {
                forecasts_pay = self.store(days_left, forecasts_pay)?;
            }
        }
        Ok(false)
    }

    /// Grows the waiting boards and stores what is new. Tells whether a forecast was worth making.
    fn store(&mut self, days_left: u64, forecast: bool) -> Result<bool, Stop> {
        self.budget.poll()?;
        self.budget.report(self.days.len() as u64 - 1, self.shoals.len() as u64);
        self.sea.grow(&mut self.grown);
        let forecast = forecast && days_left <= LONGEST_FORECAST;
        if forecast {
            self.sea.forecast(&self.grown, &mut self.urchins, days_left);
        }
        let (all, mut kept) = (self.grown.len(), 0);
        for nth in 0..all {
            (self.grown[kept], self.urchins[kept]) = (self.grown[nth], self.urchins[nth]);
            kept += usize::from(!self.urchins[nth].is_empty());
        }
        self.grown[..kept].iter().for_each(|grown| self.boards.prefetch(&grown.0));
        for nth in 0..kept {
            self.add(self.grown[nth], self.urchins[nth])?;
        }
        self.grown.clear();
        self.urchins.clear();
        self.budget.check_states(self.shoals.len() as u64)?;
        // With one day left or none, a forecast drops nearly everything, whatever one batch says.
        Ok(forecast && (days_left <= 1 || kept < all - all / 32))
    }

    #[inline(always)]
    fn add(&mut self, grown: Board<WORDS>, urchins: Board<WORDS>) -> Result<(), Stop> {
        let board = self.boards.index(&grown.0, self.budget)?;
        let (seen, latest) = &mut self.boards.values[board];
        let new = urchins & !*seen;
        if new.is_empty() {
            return Ok(());
        }
        *seen = *seen | new;
        if *latest as usize > self.days[self.days.len() - 1] {
            let today = &mut self.shoals[*latest as usize - 1].1;
            *today = *today | new;
        } else {
            self.shoals.push((board as u32, new))?;
            *latest = u32::try_from(self.shoals.len()).map_err(|_| Stop::Memory)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn shoal(&self, shoal: usize) -> (Board<WORDS>, Board<WORDS>) {
        let (board, urchins) = self.shoals[shoal];
        (Board(self.boards.key(board as usize)), urchins)
    }

    /// The moves of the win that [`Shoals::run`] found. No parents are kept: each day is searched
    /// again for a shoal that leads to the next.
    pub fn route(&self) -> Result<Vec<Move>, Stop> {
        let mut places: Vec<Cell> = Vec::new();
        let mut wanted = None;
        for day in self.days.windows(2).rev() {
            let mut found = None;
            for shoal in day[0]..day[1] {
                self.budget.poll_periodically(shoal)?;
                let (grown, urchins) = self.shoal(shoal);
                found = self.way_on(grown, urchins, wanted).map(|place| (grown, urchins, place));
                if found.is_some() {
                    break;
                }
            }
            let (grown, urchins, place) = found.expect("each shoal comes from the day before");
            let before = any_cell(self.sea.reach(Board::only(place)) & urchins);
            places.extend(wanted.is_none().then_some(place).into_iter().chain([before]));
            wanted = Some((grown, before));
        }
        let step = |from: Cell, to: Cell| {
            Move::steps(true).iter().copied().find(|&mv| from.moved(mv) == to)
        };
        Ok(places.windows(2).rev().filter_map(|pair| step(pair[1], pair[0])).collect())
    }

    /// Where the urchin of a shoal must go for the `wanted` grown board and place, or else to win.
    fn way_on(
        &self,
        grown: Board<WORDS>,
        urchins: Board<WORDS>,
        wanted: Option<(Board<WORDS>, Cell)>,
    ) -> Option<Cell> {
        let reach = self.sea.reach(urchins);
        let Some((wanted, place)) = wanted else {
            return reach.cells().find(|&place| grown & !Board::only(place) == self.sea.target);
        };
        if (reach & Board::only(place)).is_empty() {
            return None;
        }
        let mut fish = [grown & !Board::only(place)];
        self.sea.grow(&mut fish);
        (fish == [wanted]).then_some(place)
    }
}
