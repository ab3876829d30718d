//! A budget's time counts for each call, from its start.
//!
//! No test here needs work to be quick: each waits for a limit to pass, and never races it.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};

use outwit::search::{self, Budget, Outcome, Rules, Step, Stop};
use outwit::{
    Board, Document, DrawOptions, Edit, GenerateOptions, ImageFormat, Level, Move, PuzzleKind,
    ReadOptions, ReportPage,
};
use serde_json::json;

const LIMIT: Duration = Duration::from_millis(50);
const GAME: &str = include_str!("../examples/puzzlescript/sokoban.txt");
const TEXT: &str = "C.#@\n..K#";

fn read(text: &str) -> Level {
    outwit::read(text).next().unwrap().unwrap()
}

/// Counts from 0 to 3, and calls `on_step` with the budget that the search gave it.
struct Counter<F>(F);

impl<F: Fn(&Budget) -> Step<()> + Sync> Rules for Counter<F> {
    type State = (u64, Budget);
    type Move = ();
    type Reason = ();

    fn start(&self) -> (Self::State, Step<()>) {
        ((0, Budget::new()), Step::On)
    }
    fn set_budget(&self, state: &mut Self::State, budget: &Budget) {
        state.1 = budget.clone();
    }
    fn moves(&self) -> &[()] {
        &[()]
    }
    fn step(&self, (count, budget): &mut Self::State, (): ()) -> Step<()> {
        *count += 1;
        if *count == 3 { Step::Won } else { self.0(budget) }
    }
    fn key_words(&self) -> usize {
        1
    }
    fn pack(&self, state: &Self::State, key: &mut [u64]) {
        key[0] = state.0;
    }
    fn unpack(&self, key: &[u64], state: &mut Self::State) {
        state.0 = key[0];
    }
}

/// A move that only a limit ends.
fn endless_move(budget: &Budget) -> Step<()> {
    let began = Instant::now();
    while budget.poll().is_ok() {
        assert!(began.elapsed() < Duration::from_secs(600), "there is no deadline");
    }
    Step::Illegal(())
}

fn is_out_of_time<M>(outcome: &Outcome<M>) -> bool {
    matches!(outcome, Outcome::Unknown(stopped) if stopped.by == Stop::Time)
}

/// Asserts that `call` answers on a budget that is older than its time limit as it does without a
/// limit. It may answer otherwise only if it really took a good part of the time: some calls give
/// a search only a share. Then it is tried again with more.
#[track_caller]
fn assert_starts_its_clock<T: PartialEq>(call: impl Fn(&Budget) -> T) {
    let expected = call(&Budget::new().threads(1));
    for limit in (0..).map(|doublings| LIMIT * (1 << doublings)) {
        let budget = Budget::new().threads(1).time(limit);
        sleep(limit);
        let began = Instant::now();
        if call(&budget) == expected {
            return;
        }
        assert!(began.elapsed() > limit / 8, "it stopped before its time");
    }
}

/// Likewise for each expression, by its `Debug` form.
macro_rules! assert_each_starts_its_clock {
    (|$budget:ident| $($call:expr;)*) => {
        $(assert_starts_its_clock(|$budget| format!("{:?}", $call));)*
    };
}

#[test]
fn each_search_starts_its_own_clock() {
    let counter = Counter(|_: &Budget| Step::On);
    assert_each_starts_its_clock! { |budget|
        search::solve(&counter, budget);
        search::solve_any(&counter, budget);
        search::solve_best(&counter, budget);
        search::solve_simple(0, &[1], |n, by| Some(n + by), |&n| n == 3, budget);
    }
}

#[test]
fn each_call_that_reads_starts_its_own_clock() {
    let (options, unlimited) = (ReadOptions::new(), Budget::new());
    let entry = |text: &str| outwit::entries(text.as_bytes(), &options, &unlimited).next().unwrap();
    let line = json!({"text": GAME, "level": 1, "moves": "R"}).to_string();
    let document = Document::new(GAME.as_bytes(), &unlimited).unwrap();
    assert_each_starts_its_clock! { |budget|
        Vec::from_iter(outwit::read_with(GAME.as_bytes(), &options, budget));
        outwit::entries(GAME.as_bytes(), &options, budget).count();
        outwit::grade_line(&line, 1, &options, budget);
        entry(GAME).read(budget);
        entry("puzzle: sokoban\n#####\n#@$.#\n#####").to_sok(None, budget);
        entry(TEXT).solve(budget).answer;
        entry(TEXT).all_shortest(NonZero::<usize>::MAX, budget).answer;
        entry(TEXT).report(budget).answer;
        entry(TEXT).analyze(budget).answer;
        entry(TEXT).count_states(budget).answer;
        Document::new(GAME.as_bytes(), budget);
        document.edit(0, &Edit::Copy, budget);
        document.board(0, budget);
        Board::of(&read(GAME), budget).and_then(|board| board.text(budget));
    }
}

#[test]
fn each_level_of_a_file_is_read_in_time_of_its_own() {
    let ones = format!(
        "puzzle: colonizers\n99 99\n{}1 1 2 2\n",
        format!("{}\n", "1 ".repeat(99)).repeat(99)
    );
    let file = [ones.as_str(); 2].join("===\n");
    for limit in (0..).map(|doublings| LIMIT * (1 << doublings)) {
        let budget = Budget::new().time(limit);
        let mut levels = outwit::read_with(file.as_bytes(), &ReadOptions::new(), &budget);
        sleep(limit);
        let began = Instant::now();
        match levels.try_for_each(|level| level.map(drop)) {
            Ok(()) => return,
            Err(error) => assert!(began.elapsed() >= limit, "{error}"),
        }
    }
}

#[test]
fn each_question_about_a_level_starts_its_own_clock() {
    let level = read(TEXT);
    let options = GenerateOptions::new(PuzzleKind::named("kitten").unwrap());
    assert_each_starts_its_clock! { |budget|
        level.solve(budget);
        level.analyze(budget);
        level.count_states(budget);
        level.difficulty(budget);
        level.all_shortest(NonZero::<usize>::MAX, budget);
        level.report(budget);
        level.simplify(budget);
        level.check_report(&[Move::Right], budget);
        level.check_written("right", budget);
        level.grade(Some("right"), budget);
        level.parse_moves_within(&"up ".repeat(5000), budget);
        outwit::generate(&options, budget, drop);
    }
}

#[test]
fn each_call_in_play_starts_its_own_clock() {
    let unlimited = Budget::new();
    let session = || read(TEXT).play(&unlimited).unwrap();
    // One move of this game takes long enough to look at the clock.
    let counter = include_str!("cases/long-again-chain.txt");
    let slow =
        outwit::read(format!("{counter}\n\nP{}E\n", ".".repeat(12))).last().unwrap().unwrap();
    let mut moved = slow.play(&unlimited).unwrap();
    moved.step(Move::Action, &unlimited).unwrap();
    assert_each_starts_its_clock! { |budget|
        read(GAME).play(budget);
        read(GAME).episode(budget);
        slow.play(&unlimited).unwrap().step(Move::Action, budget);
        slow.episode(&unlimited).unwrap().step(Move::Action, budget);
        moved.substeps(budget, |_| ());
        session().solve(budget);
        session().can_win(budget);
        session().hint(budget);
        read(TEXT).episode(&unlimited).unwrap().distance(budget);
    }
}

#[test]
fn each_drawing_starts_its_own_clock() {
    let (level, unlimited) = (read(TEXT), Budget::new());
    let replay = level.replay_solution(&unlimited).unwrap();
    let session = level.play(&unlimited).unwrap();
    let entry = outwit::entries(TEXT.as_bytes(), &ReadOptions::new(), &unlimited).next().unwrap();
    let report = entry.report(&unlimited);
    let page = |budget: &Budget| {
        let mut page = ReportPage::new(budget);
        page.add(&report, budget).map(|()| page.finish())
    };
    assert_each_starts_its_clock! { |budget|
        read(GAME).replay(&[Move::Right], budget);
        level.replay_solution(budget);
        replay.draw(&DrawOptions::new(ImageFormat::Svg), budget).map(|image| image.bytes);
        replay.to_text(budget);
        session.scene().to_rgb(10, budget);
        page(budget);
    }
}

#[test]
fn the_work_within_a_call_shares_its_deadline() {
    // The first poll is in reading, and uses up all the time. Searching gets no more.
    let mut pause = Some(LIMIT);
    let budget = Budget::new().time(LIMIT).progress(move |_| {
        sleep(pause.take().unwrap_or_default());
        ControlFlow::Continue(())
    });
    let entry = outwit::entries(TEXT.as_bytes(), &ReadOptions::new(), &Budget::new()).next();
    assert_eq!(entry.unwrap().solve(&budget).answer.unwrap_err().stopped_by(), Some(Stop::Time));

    let inner = Mutex::new(Vec::new());
    let outer = Counter(|budget: &Budget| {
        sleep(LIMIT);
        inner.lock().unwrap().push(search::solve(&Counter(|_: &Budget| Step::On), budget));
        Step::On
    });
    assert!(is_out_of_time(&search::solve(&outer, &Budget::new().time(LIMIT))));
    assert!(matches!(&inner.lock().unwrap()[..], [only] if is_out_of_time(only)));
}

#[test]
fn rules_that_poll_see_the_deadline_of_each_call() {
    let budget = Budget::new().time(LIMIT);
    for _ in 0..2 {
        let began = Instant::now();
        assert!(is_out_of_time(&search::solve(&Counter(endless_move), &budget)));
        assert!(began.elapsed() >= LIMIT);
        // If the caller's own budget ran out first, this would pass for a proof.
        assert!(is_out_of_time(&search::solve(
            &Counter(|_: &Budget| endless_move(&budget)),
            &budget
        )));
    }
}

#[test]
fn a_limit_from_now_is_for_all_calls_together() {
    let (each, all) = (Budget::new().time(LIMIT), Budget::new().time_from_now(LIMIT));
    sleep(LIMIT);
    assert!(is_out_of_time(&search::solve(&Counter(|_: &Budget| Step::On), &all)));
    // Outside any call, so is the other.
    assert_eq!(each.poll(), Err(Stop::Time));
}
