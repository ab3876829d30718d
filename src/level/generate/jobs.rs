//! Filling an ordinary order.
//!
//! The work is a row of numbered jobs, each of which may find one level. A job depends on nothing
//! but the seed and its number, and measures its effort in states and not in time. Results are
//! taken in the order of those numbers, so neither the threads nor the machine can change them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::anneal::Annealer;
use super::{Dice, Draft, Made, Shortfall, Surveyor, Workshop};
use crate::search::{Budget, Stop, share};

/// A job's least patience with a draft that doesn't improve: either of these is too long.
const IDLE_TWEAKS_A_CELL: u64 = 100;
const IDLE_WORK: u64 = 1 << 21;
/// How many times over all drafts could have been tried before an order counts as exhausted.
const OVERKILL: u64 = 200;
/// Starting a job and checking its result costs about as much as this many tweaks.
const TWEAKS_A_JOB: u64 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Improves a draft until it is worth playing.
    Search,
    /// Takes a draft as it comes.
    Sample,
}

struct Outcome {
    /// With its fingerprint.
    level: Option<(u64, Made)>,
    tweaks: u64,
}

pub fn fill(
    workshop: &Workshop,
    budget: &Budget,
    deliver: &mut (dyn FnMut(Made) + Send),
) -> Result<(), Shortfall> {
    let (order, mut shelf) = (workshop.order, Shelf { delivered: HashSet::new(), deliver });
    if order.needs_shortest() || !workshop.scope.is_huge {
        let searched = run(workshop, Method::Search, budget, &mut shelf);
        if searched != Err(Shortfall::Exhausted) || order.is_about_length() {
            return searched;
        }
    }
    run(workshop, Method::Sample, budget, &mut shelf)
}

fn run(
    workshop: &Workshop,
    method: Method,
    budget: &Budget,
    shelf: &mut Shelf,
) -> Result<(), Shortfall> {
    // A job that turns out to be one too many can be dismissed only while it surveys.
    let wanted = if workshop.scope.is_huge { workshop.order.count } else { usize::MAX };
    let mut budgets = vec![budget.clone().threads(1); budget.free_threads().min(wanted)];
    let (next, early, drought, end) = Default::default();
    let collector = Mutex::new(Collector { workshop, method, shelf, next, early, drought, end });
    let over = AtomicBool::new(false);
    share(&mut budgets, (0..).take_while(|_| !over.load(Relaxed)), |budget, job: u64| {
        let outcome = work(workshop, method, job, budget, &over);
        let mut collector = collector.lock().expect("no job panics");
        collector.take(job, outcome);
        over.fetch_or(collector.end.is_some(), Relaxed);
    });
    collector.into_inner().expect("no job panics").finish()
}

fn work(
    workshop: &Workshop,
    method: Method,
    job: u64,
    budget: &Budget,
    over: &AtomicBool,
) -> Result<Outcome, Stop> {
    budget.poll()?;
    let (order, mut tweaks) = (workshop.order, TWEAKS_A_JOB);
    let mut dice = Dice::new(order.seed, 2 * job + method as u64);
    let draft = (workshop.generator.draft)(order, &mut dice, budget)?;
    let draft = match method {
        Method::Sample => Some(draft),
        Method::Search => {
            let surveyor = Surveyor::new(order, workshop.scope.survey_limit, budget, over)?;
            // Patience doubles in every other job, again in every fourth, and so on. So each
            // degree of it gets an equal share of the time, however hard the order is.
            let patience = 1 << (job + 1).trailing_zeros();
            improve(workshop, Annealer::new(draft, surveyor, dice), patience, &mut tweaks)?
        }
    };
    let Some(draft) = draft else { return Ok(Outcome { level: None, tweaks }) };
    let made = workshop.verify(&draft.body(), budget)?;
    Ok(Outcome { level: made.map(|made| (draft.pattern().fingerprint(), made)), tweaks })
}

/// Anneals until the draft fills the order, or has stopped getting better.
fn improve(
    workshop: &Workshop,
    mut annealer: Annealer,
    patience: u64,
    tweaks: &mut u64,
) -> Result<Option<Box<dyn Draft>>, Stop> {
    let (enough, heat) = (workshop.order.enough(), annealer.working_heat());
    let idle_tweaks = IDLE_TWEAKS_A_CELL * workshop.order.size.area() as u64;
    let (mut record, mut last_tweak, mut last_work) = (0, 0, 0);
    while *tweaks <= 2 * last_tweak + patience * idle_tweaks
        && annealer.surveyor.work() <= 2 * last_work + patience * IDLE_WORK
    {
        *tweaks += 1;
        let Some(rating) = annealer.step(heat)? else { continue };
        if rating.flaws == 0 {
            workshop.longest.fetch_max(rating.length, Relaxed);
            if rating.length >= enough {
                return Ok(Some(annealer.draft));
            }
        }
        if rating.score(enough) > record {
            record = rating.score(enough);
            (last_tweak, last_work) = (*tweaks, annealer.surveyor.work());
        }
    }
    Ok(None)
}

/// Passes on each level that is new.
struct Shelf<'a> {
    delivered: HashSet<u64>,
    deliver: &'a mut (dyn FnMut(Made) + Send),
}

/// Jobs since the last new level, and their tweaks.
#[derive(Default)]
struct Drought {
    jobs: u64,
    tweaks: u64,
}

/// Takes the outcomes of jobs in the order of their numbers.
struct Collector<'a, 'b> {
    workshop: &'a Workshop<'a>,
    method: Method,
    shelf: &'a mut Shelf<'b>,
    next: u64,
    early: BTreeMap<u64, Result<Outcome, Stop>>,
    drought: Drought,
    end: Option<Result<(), Shortfall>>,
}

impl Collector<'_, '_> {
    fn take(&mut self, job: u64, outcome: Result<Outcome, Stop>) {
        match outcome {
            Err(stop @ (Stop::Time | Stop::Interrupt)) => {
                self.end.get_or_insert(Err(Shortfall::Stopped(stop)));
            }
            outcome => _ = self.early.insert(job, outcome),
        }
        while self.end.is_none()
            && let Some(outcome) = self.early.remove(&self.next)
        {
            self.next += 1;
            self.end = outcome.map_or_else(
                |stop| Some(Err(Shortfall::Stopped(stop))),
                |outcome| self.shelve(outcome),
            );
        }
    }

    /// Gives the end of the run, if this outcome brings it.
    fn shelve(&mut self, Outcome { level, tweaks }: Outcome) -> Option<Result<(), Shortfall>> {
        let Workshop { order, scope, .. } = self.workshop;
        if let Some((_, made)) = level.filter(|level| self.shelf.delivered.insert(level.0)) {
            (self.shelf.deliver)(made);
            self.drought = Drought::default();
            return (self.shelf.delivered.len() == order.count).then_some(Ok(()));
        }
        self.drought =
            Drought { jobs: self.drought.jobs + 1, tweaks: self.drought.tweaks + tweaks };
        let can_sample = self.method == Method::Search && !order.is_about_length();
        let is_slow = self.drought.jobs > 6 + 4 * self.shelf.delivered.len() as u64;
        let is_dry = self.drought.tweaks / OVERKILL > scope.variety;
        (is_dry || (can_sample && is_slow)).then_some(Err(Shortfall::Exhausted))
    }

    /// After a limit, levels that were waiting for an earlier job are kept too.
    fn finish(mut self) -> Result<(), Shortfall> {
        let end = self.end.expect("jobs go on until there is an end");
        if let Err(Shortfall::Stopped(_)) = end {
            let mut waiting = std::mem::take(&mut self.early).into_values().flatten();
            waiting.any(|outcome| self.shelve(outcome) == Some(Ok(())));
        }
        end
    }
}
