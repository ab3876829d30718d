//! All that a designer asks of one level, within one budget.
//!
//! Finding a solution may take all of the time. Improving it takes at most a third, and the
//! difficulty at most half of what is then left. Rules and pieces get the rest.

use super::closest::with_closest;
use super::needless::{Part, without_each};
use crate::format::Level;
use crate::model::draft::{Draft, DraftError, Placement};
use crate::model::{Cell, Mode, Move, Request, RuleLine, Solution, Verdict};
use crate::search::{Budget, Stop};

/// The most positions that are compared to find the nearest miss.
const CLOSEST_STATES: u64 = 1 << 22;

/// What a designer wants to know about a level.
///
/// It serialises as the fields of `outwit report --json` from `verdict` on. The lists are empty for
/// a level that has no solution.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DesignReport {
    /// The level.
    pub level: Level,
    /// As [`Mode::Best`] gives it. A level without a solution has its [nearest
    /// miss](crate::Why::closest).
    pub verdict: Verdict,
    /// How hard the level is to solve. Each 1 more means twice the search. It is the same in every
    /// run.
    pub difficulty: Option<f64>,
    /// The rules without which, each alone, the level can still be won.
    pub needless_rules: Vec<NeedlessRule>,
    /// The lines of the rules that never fire in the solution.
    pub unused_rules: Vec<usize>,
    /// The pieces whose removal, each alone, leaves the shortest length as it is.
    pub needless_objects: Vec<PlacedObject>,
    /// What a limit left open.
    pub undecided: Option<Undecided>,
}

/// A rule that a level can do without.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NeedlessRule {
    /// Its line in the file.
    pub line: usize,
    /// Moves that win without it, unless the level's own solution does.
    pub moves: Option<Vec<Move>>,
}

/// An object as the level starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlacedObject {
    /// Its name, such as `dog`.
    pub name: String,
    /// Its cell.
    pub cell: Cell,
}

impl PlacedObject {
    pub(crate) fn of(draft: &Draft, placement: Placement) -> Self {
        Self { name: draft.object(placement).name().into(), cell: placement.cell }
    }
}

/// The questions of a [`DesignReport`] that a limit left open.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Undecided {
    /// The first limit that was reached.
    pub stopped_by: Stop,
    /// The names of the fields that are missing or may be incomplete.
    pub fields: Vec<&'static str>,
    /// The lines of the rules that may or may not be needless.
    pub rules: Vec<usize>,
    /// Likewise the pieces. They aren't listed for a level that is too large to be changed.
    pub objects: Vec<PlacedObject>,
}

impl DesignReport {
    pub(crate) fn of(level: &Level, budget: &Budget) -> Self {
        let best =
            Level { request: Request::new(Mode::Best, level.request.engine), ..level.clone() };
        let verdict = best.solve_as(best.request, &budget.improving_for_part(1.0 / 3.0));
        let verdict = with_closest(&best, verdict, &budget.within_states(CLOSEST_STATES));
        let (difficulty, needless_rules, unused_rules, needless_objects, undecided) =
            Default::default();
        let mut report = Self {
            level: best,
            verdict: verdict.clone(),
            difficulty,
            needless_rules,
            unused_rules,
            needless_objects,
            undecided,
        };
        match &verdict {
            Verdict::Solved(solution) => report.examine(solution, budget),
            Verdict::Unsolvable(why) if why.closest().is_some_and(|it| it.complete) => {}
            Verdict::Unsolvable(_) => {
                report.leave_open("closest", budget.poll().err().unwrap_or(Stop::States));
            }
            Verdict::Unknown(stopped) => report.leave_all_open(stopped.by),
        }
        report
    }

    fn leave_open(&mut self, field: &'static str, stopped_by: Stop) -> &mut Undecided {
        let (fields, rules, objects) = Default::default();
        let undecided =
            self.undecided.get_or_insert(Undecided { stopped_by, fields, rules, objects });
        undecided.fields.extend((!undecided.fields.contains(&field)).then_some(field));
        undecided
    }

    fn leave_all_open(&mut self, stop: Stop) {
        self.leave_open("difficulty", stop);
        self.leave_open("needless_objects", stop);
        for rule in self.level.puzzle.rule_lines() {
            self.leave_open("unused_rules", stop);
            self.leave_open("needless_rules", stop).rules.push(rule.line);
        }
    }

    fn examine(&mut self, solution: &Solution, budget: &Budget) {
        // A walk that is too long to list is on a board that is too large for any of this.
        let Some(moves) = solution.moves() else { return self.leave_all_open(Stop::Memory) };
        let level = self.level.clone();
        let mut rules = Vec::from_iter(level.puzzle.rule_lines().iter().map(|rule| rule.line));
        match level.puzzle.fired_rules(moves, budget) {
            Ok(fired) => {
                (rules, self.unused_rules) = rules.iter().partition(|it| fired.contains(it))
            }
            Err(stop) => _ = self.leave_open("unused_rules", stop),
        }
        let needless = |&line| NeedlessRule { line, moves: None };
        self.needless_rules = self.unused_rules.iter().map(needless).collect();
        let draft = level.puzzle.draft(budget);
        match level.measure_difficulty(&budget.for_part(0.5)) {
            Ok(difficulty) => self.difficulty = difficulty,
            Err(stop) => _ = self.leave_open("difficulty", stop),
        }
        let mut parts = Vec::from_iter(rules.into_iter().map(Part::Rule));
        let mut unasked = Vec::new();
        match &draft {
            Ok(draft) => {
                let pieces = pieces(draft).map(|piece| Part::Piece(draft, piece));
                if solution.is_shortest() { &mut parts } else { &mut unasked }.extend(pieces);
            }
            Err(DraftError::TooLarge) => _ = self.leave_open("needless_objects", Stop::Memory),
            Err(DraftError::Stopped(stop)) => _ = self.leave_open("needless_objects", *stop),
        }
        let answers = without_each(&level, moves, &parts, budget);
        parts.into_iter().zip(answers).for_each(|(part, answer)| self.record(part, answer, moves));
        let unproven = match () {
            _ if solution.replays().is_some() => Stop::Chance,
            _ if budget.max_states() < u64::MAX => Stop::States,
            _ => budget.poll().err().unwrap_or(Stop::Time),
        };
        unasked.into_iter().for_each(|part| self.record(part, Err(unproven), moves));
        self.needless_rules.sort_by_key(|rule| rule.line);
    }

    fn record(&mut self, part: Part, answer: Result<Option<Vec<Move>>, Stop>, solution: &[Move]) {
        let placed = PlacedObject::of;
        match (part, answer) {
            (_, Ok(None)) => {}
            (Part::Rule(line), Ok(moves)) => {
                let moves = moves.filter(|moves| moves != solution);
                self.needless_rules.push(NeedlessRule { line, moves });
            }
            (Part::Piece(draft, piece), Ok(_)) => self.needless_objects.push(placed(draft, piece)),
            (Part::Rule(line), Err(stop)) => {
                self.leave_open("needless_rules", stop).rules.push(line)
            }
            (Part::Piece(draft, piece), Err(stop)) => {
                self.leave_open("needless_objects", stop).objects.push(placed(draft, piece));
            }
        }
    }
}

/// Those that a level may be without.
fn pieces(draft: &Draft) -> impl Iterator<Item = Placement> {
    let may_go =
        |&it: &Placement| draft.object(it).is_piece() && *draft.object(it).count.start() == 0;
    draft.placements().filter(may_go)
}

/// The rules of one game that none of its levels needs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleSummary {
    /// Every level that has a solution can be won without any one of these.
    pub needless: Vec<RuleLine>,
    /// No level is known to need these, but some level is undecided or couldn't be read.
    pub undecided: Vec<RuleLine>,
}

impl RuleSummary {
    /// Sums up the reports on the levels of one game. `None` is a level that couldn't be read, and
    /// so may need any rule. If no level was solved, it names no rule.
    pub fn of<'a>(reports: impl IntoIterator<Item = Option<&'a DesignReport>>) -> Self {
        let reports = Vec::from_iter(reports);
        let are_all_read = reports.iter().all(Option::is_some);
        let can_be_won = |it: &&DesignReport| !matches!(it.verdict, Verdict::Unsolvable(_));
        let reports = Vec::from_iter(reports.into_iter().flatten().filter(can_be_won));
        let solved = reports.iter().find(|it| matches!(it.verdict, Verdict::Solved(_)));
        let mut summary = Self::default();
        for rule in solved.map_or(Vec::new(), |it| it.level.puzzle.rule_lines()) {
            let is_needless =
                |it: &&DesignReport| it.needless_rules.iter().any(|it| it.line == rule.line);
            let is_open = |it: &&DesignReport| {
                it.undecided.as_ref().is_some_and(|it| it.rules.contains(&rule.line))
            };
            if are_all_read && reports.iter().all(is_needless) {
                summary.needless.push(rule);
            } else if reports.iter().all(|it| is_needless(it) || is_open(it)) {
                summary.undecided.push(rule);
            }
        }
        summary
    }
}
