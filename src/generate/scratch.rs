//! Making levels from scratch, by annealing a puzzle's own [`Candidate`] from a random board.
//!
//! A candidate is rated by a search of its own, for speed. The level is then read back from its
//! text and solved like any other, so a wrong rating can't produce a wrong level.

use super::anneal::{Effort, Longest, Schedule, Walk, anneal};
use super::jobs::{self, Attempt, Failures, Output};
use super::verify::{Snapshot, verify};
use super::{
    Candidate, Dice, Evaluator, GeneratedLevel, Generator, Rating, SearchSpace, Shortfall, Spec,
    hardest,
};
use crate::format::file::{Overrides, find_levels};
use crate::format::text::{Lines, Text};
use crate::format::{Level, ReadError};
use crate::model::plural;
use crate::search::{Budget, Reservation, Stop};

/// The patience of a job, in steps and in states.
const IDLE_STEPS_PER_CELL: u64 = 100;
const IDLE_WORK: u64 = 1 << 21;
/// The patience of a run for the hardest level, which has more to lose.
const HARDEST_IDLE_STEPS_PER_CELL: u64 = 3_200;
const HARDEST_IDLE_WORK_PER_CELL: u64 = 1 << 18;
/// The search ends once it has tried this many times more candidates than exist, with no new level.
const EXHAUSTION_FACTOR: u64 = 200;
/// Starting a job and checking its result costs about as much as this many steps.
const STEPS_PER_JOB: u64 = 20;
/// On a board of up to this many cells, the runs for the hardest level reach a minimum length as
/// well as jobs do.
const SMALL_BOARD: usize = 400;

/// A spec that has been checked against its puzzle.
pub struct LevelGenerator {
    spec: Spec,
    space: SearchSpace,
    puzzle: &'static Generator,
    longest: Longest,
}

impl LevelGenerator {
    /// Fails, with the reason, for a spec that plainly no level meets.
    pub fn new(spec: Spec, puzzle: &'static Generator) -> Result<Self, String> {
        let name = spec.format.name;
        if spec.pieces.is_some() && puzzle.pieces.is_none() {
            return Err(format!("{name} has no choice of pieces"));
        }
        let cells = spec.format.options.iter().filter(|option| option.names_cells());
        if let Some(key) = cells.map(|o| o.name).find(|name| spec.settings.all(name).count() > 0) {
            return Err(format!(
                "`{key}` can't be set here: the generator chooses that cell itself"
            ));
        }
        if spec.unsolvable && spec.needs_shortest() {
            return Err(
                "an unsolvable level has no solution whose length or uniqueness could be set"
                    .into(),
            );
        }
        spec.check_lengths()?;
        let space = (puzzle.space)(&spec)?;
        if spec.constrains_length() && space.longest < spec.min_length.unwrap_or(0).max(1) {
            let size = spec.size;
            let longest = plural(space.longest, "move");
            return Err(format!("no such {size} {name} level can take more than {longest}"));
        }
        Ok(Self { spec, space, puzzle, longest: Longest::default() })
    }

    /// Makes the levels. Gives the greatest length that came up.
    pub fn generate(
        &self,
        budget: &Budget,
        deliver: &mut (dyn FnMut(GeneratedLevel) + Send),
    ) -> (u64, Result<(), Shortfall>) {
        let output = Output::new(self.spec.count, budget, deliver).map_err(Shortfall::from);
        let end = output.and_then(|mut output| match self.spec.hardest {
            Some(time) => {
                let for_runs = budget.within_time(time);
                let fallback = self.ordinary_level(&budget.or_time(time));
                let start = |run, budget: &_| self.start(run, budget);
                hardest::generate(
                    &self.spec,
                    self.schedule(),
                    start,
                    fallback,
                    &mut output,
                    &for_runs,
                )
            }
            None => self.run_jobs(&mut output, budget),
        });
        (self.longest.get(), end)
    }

    /// Makes the levels from contest inputs of one case, which `build` gives as they are to be.
    pub fn generate_built(
        &self,
        build: impl Fn(&mut Dice, &Budget) -> Result<String, Stop> + Sync,
        budget: &Budget,
        deliver: &mut (dyn FnMut(GeneratedLevel) + Send),
    ) -> Result<(), Shortfall> {
        let Self { spec, puzzle, .. } = self;
        let fingerprint = puzzle.input_fingerprint.expect("the puzzle has a contest");
        let job = |job, budget: &Budget| {
            let board = build(&mut Dice::new(spec.seed, job), budget)?;
            let memory = budget.reserve(board.len())?;
            let fingerprint =
                fingerprint(Lines::of(&board), &spec.settings, budget).map_err(stop)?;
            Attempt::new(Some(snapshot(spec, board, fingerprint, memory)), 1, budget)
        };
        // A surplus job would take as long as a wanted one.
        let budget = &budget.clone().threads(budget.available_threads().min(spec.count));
        let gives_up = |failures: Failures, _| failures.jobs > EXHAUSTION_FACTOR;
        jobs::run(&mut Output::new(spec.count, budget, deliver)?, budget, job, gives_up)
    }

    /// A level that needn't be the hardest, since on a large board the runs may find none.
    fn ordinary_level(&self, budget: &Budget) -> Option<GeneratedLevel> {
        let mut level = None;
        if self.spec.min_length.is_none() || self.spec.size.area() > SMALL_BOARD {
            let spec = Spec { hardest: None, count: 1, ..self.spec.clone() };
            let ordinary = Self::new(spec, self.puzzle).expect("it asks for no more than before");
            // The runs will meet any limit that ends this.
            let _ = ordinary.generate(budget, &mut |found| level = Some(found));
        }
        level
    }

    /// Anneals. If the spec allows it, random boards serve once that is too slow.
    fn run_jobs(&self, output: &mut Output, budget: &Budget) -> Result<(), Shortfall> {
        let Self { spec, space, .. } = self;
        // A surplus job is slow to cancel on a huge board, so there no more run than are needed.
        let most = if space.is_huge { spec.count } else { usize::MAX };
        let budget = &budget.clone().threads(budget.available_threads().min(most));
        let is_exhausted =
            |failures: Failures| failures.evidence / EXHAUSTION_FACTOR > space.candidate_count;
        let may_sample = !spec.constrains_length();
        if spec.needs_shortest() || !space.is_huge {
            let gives_up = |failures: Failures, delivered| {
                is_exhausted(failures) || (may_sample && failures.jobs > 6 + 4 * delivered as u64)
            };
            let end = jobs::run(output, budget, |job, budget| self.improve(job, budget), gives_up);
            if end != Err(Shortfall::Exhausted) || !may_sample {
                return end;
            }
        }
        let gives_up = |failures, _| is_exhausted(failures);
        jobs::run(output, budget, |job, budget| self.sample(job, budget), gives_up)
    }

    /// A job that anneals a candidate until it meets the spec.
    fn improve(&self, job: u64, budget: &Budget) -> Result<Attempt, Stop> {
        let schedule = self.schedule().for_run(job);
        let mut walk = self.start(2 * job, budget)?;
        let is_met = anneal(&mut walk, schedule, || 0.0, |it| Ok(schedule.is_met_by(it.rating)))?;
        let snapshot = if is_met { walk.snapshot()? } else { None };
        let steps = walk.steps;
        // The solver may need the memory of its tables.
        drop(walk);
        Attempt::new(snapshot, steps, budget)
    }

    /// A job that takes a random candidate as it is.
    fn sample(&self, job: u64, budget: &Budget) -> Result<Attempt, Stop> {
        let snapshot = self.start(2 * job + 1, budget)?.snapshot()?;
        Attempt::new(snapshot, STEPS_PER_JOB, budget)
    }

    fn schedule(&self) -> Schedule {
        let cells = self.spec.size.area() as u64;
        // At this temperature a board keeps changing and yet holds most of its score. A larger
        // board has more ways to get worse, so it needs a lower one.
        let warm = 1_100_000 / cells.max(16);
        let target = self.spec.target_length();
        if self.spec.hardest.is_none() {
            let patience = Effort { steps: IDLE_STEPS_PER_CELL * cells, work: IDLE_WORK };
            return Schedule { target, hot: warm, cold: warm, patience };
        }
        let steps = HARDEST_IDLE_STEPS_PER_CELL * cells;
        let work = HARDEST_IDLE_WORK_PER_CELL * cells;
        Schedule {
            target,
            hot: warm * 3 / 2,
            cold: warm * 7 / 20,
            patience: Effort { steps, work },
        }
    }

    fn start(&self, stream: u64, budget: &Budget) -> Result<CandidateWalk<'_>, Stop> {
        let mut dice = Dice::new(self.spec.seed, stream);
        Ok(CandidateWalk {
            generator: self,
            candidate: (self.puzzle.candidate)(&self.spec, &mut dice, budget)?,
            evaluator: Evaluator::new(&self.spec, self.space.max_explored, budget)?,
            dice,
            rating: Rating::UNUSABLE,
            steps: STEPS_PER_JOB,
        })
    }
}

struct CandidateWalk<'a> {
    generator: &'a LevelGenerator,
    candidate: Box<dyn Candidate>,
    evaluator: Evaluator<'a>,
    dice: Dice,
    rating: Rating,
    steps: u64,
}

impl<'a> Walk<'a> for CandidateWalk<'a> {
    fn step(&mut self, temperature: u64) -> Result<(), Stop> {
        self.steps += 1;
        let target = self.evaluator.spec.target_length();
        let floor = self.dice.floor(self.rating.score(target), temperature);
        self.candidate.mutate(&mut self.dice);
        self.evaluator.spend(1)?;
        let rating = self.candidate.rate(&mut self.evaluator, floor)?;
        if rating.score(target) < floor {
            self.candidate.undo();
            return Ok(());
        }
        if rating.flaws == 0 {
            self.generator.longest.record(rating.length, &self.evaluator.budget);
        }
        self.rating = rating;
        Ok(())
    }

    fn rating(&self) -> Rating {
        self.rating
    }

    fn effort(&self) -> Effort {
        Effort { steps: self.steps, work: self.evaluator.work() }
    }

    fn snapshot(&self) -> Result<Option<Snapshot<'a>>, Stop> {
        let LevelGenerator { spec, space, .. } = self.generator;
        let budget = &self.evaluator.budget;
        let memory = budget.reserve(size_of::<Snapshot>() + space.body_bytes)?;
        let fingerprint = self.candidate.fingerprint(budget)?;
        let board = self.candidate.body_within(budget)?;
        debug_assert!(board.len() <= space.body_bytes);
        Ok(Some(snapshot(spec, board, fingerprint, memory)))
    }
}

fn snapshot(spec: &Spec, mut board: String, fingerprint: u64, memory: Reservation) -> Snapshot<'_> {
    board.shrink_to_fit();
    let verify = Box::new(move |budget: &Budget| {
        let text_bytes = spec.settings.header().len() + board.len();
        let level = read(spec, board, memory, budget)?;
        verify(spec, level, fingerprint, text_bytes, budget)
    });
    Snapshot { fingerprint, verify }
}

/// Reads a board, and frees its `memory` as soon as it can.
fn read(
    spec: &Spec,
    mut board: String,
    memory: Reservation,
    budget: &Budget,
) -> Result<Level, Stop> {
    budget.poll()?;
    let header = spec.settings.header();
    board.reserve_exact(header.len());
    board.insert_str(0, &header);
    let text = Text::new(board.as_bytes(), budget)?;
    drop((board, memory));
    let overrides = Overrides { format: Some(spec.format), ..Overrides::default() };
    let found = find_levels(text, &[], &overrides, budget).next().expect("there is always one");
    found.read(budget).map_err(stop)
}

/// The limit at which reading a generated level ended.
fn stop(error: ReadError) -> Stop {
    match error {
        ReadError::Bad(fault) => unreachable!("a generated level doesn't read back: {fault}"),
        ReadError::Stopped(stop) => stop,
    }
}
