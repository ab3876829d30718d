//! A program written against the released library. It must keep compiling and passing.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use outwit::search::{Budget, Outcome, Rules, Step, Stop, Stopped, solve, solve_simple};
use outwit::{BadMove, Check, Ending, Fault, Level, Move, Solution, Verdict, Why};

struct CountTo(u64);

impl Rules for CountTo {
    type State = u64;
    type Move = u64;
    type Reason = ();

    fn start(&self) -> (u64, Step<()>) {
        (0, Step::On)
    }
    fn start_within(&self, budget: &Budget) -> (u64, Step<()>) {
        let _: Result<(), Stop> = budget.poll();
        self.start()
    }
    fn moves(&self) -> &[u64] {
        &[1, 3]
    }
    fn step(&self, sum: &mut u64, add: u64) -> Step<()> {
        *sum += add;
        if *sum == self.0 {
            Step::Won
        } else if *sum > self.0 {
            Step::Lost(())
        } else {
            Step::On
        }
    }
    fn key_words(&self) -> usize {
        1
    }
    fn pack(&self, sum: &u64, key: &mut [u64]) {
        key[0] = *sum
    }
    fn unpack(&self, key: &[u64], sum: &mut u64) {
        *sum = key[0]
    }
    fn horizon(&self) -> Option<u64> {
        Some(1000)
    }
    fn expand(&self, key: &[u64], sum: &mut u64, mut visit: impl FnMut(Step<()>, &u64)) {
        for &add in self.moves() {
            self.unpack(key, sum);
            match self.step(sum, add) {
                step @ (Step::On | Step::Won) => visit(step, sum),
                Step::Lost(()) | Step::Illegal(()) => {}
            }
        }
    }
}

fn shared<T: Clone + Send + Sync + std::fmt::Debug + 'static>() {}

#[test]
fn the_released_library_still_works() {
    shared::<(Level, Verdict, Solution, Why, Check, Fault, BadMove, Budget, Stopped)>();
    let budget = Budget::new().time(Duration::from_secs(60)).memory(1 << 28).threads(2);
    assert_eq!(solve(&CountTo(7), &budget), Outcome::Solved(vec![1, 3, 3]));
    assert_eq!(solve(&CountTo(7), &budget.clone().moves(2)), Outcome::Unsolvable);
    match solve(
        &CountTo(900),
        &Budget::default().states(10).interrupt(Arc::new(AtomicBool::new(false))),
    ) {
        Outcome::Unknown(Stopped { by, at_least, .. }) => {
            assert!(by == Stop::States && at_least > 0)
        }
        Outcome::Solved(_) | Outcome::Unsolvable => panic!("ten states can't decide it"),
    }
    let doubled =
        solve_simple(1_u32, &[2, 3], |&n, by| (n < 99).then_some(n * by), |&n| n == 12, &budget);
    assert_eq!(doubled, Outcome::Solved(vec![2, 2, 3]));

    let levels: Vec<Result<Level, Fault>> =
        outwit::read("title: Near\nC.K\n===\nC#K\n===\nC.x").collect();
    let near = levels[0].as_ref().unwrap();
    assert_eq!((near.puzzle_name(), near.title()), ("kitten", Some("Near")));
    assert!(outwit::read(near.to_string().into_bytes()).all(|level| level.is_ok()));
    match near.solve(&budget) {
        Verdict::Solved(found) => {
            assert!(found.is_shortest() && Move::spell(found.moves().unwrap()) == "RR")
        }
        Verdict::Unsolvable(_) | Verdict::Unknown(_) => panic!("two steps win"),
    }
    let Verdict::Unsolvable(why) = levels[1].as_ref().unwrap().solve(&budget) else {
        panic!("a wall is in the way")
    };
    assert!(why.kind() == "walled-off" && !why.text().is_empty());
    let fault = levels[2].as_ref().unwrap_err();
    let _: (usize, &str, Option<&str>, &dyn std::error::Error) =
        (fault.column(), fault.cause(), fault.mend(), fault);
    assert_eq!(fault.line(), 6);

    let all = [Move::Up, Move::Down, Move::Left, Move::Right, Move::Wait, Move::Action];
    assert_eq!(Move::parse("u, D L r wx").unwrap(), all);
    let BadMove { number, letter, .. } = Move::parse("R?").unwrap_err();
    assert_eq!((number, letter), (2, '?'));
    let Check { ending, last_move, reason, .. } = near.check(&[Move::Right]);
    assert!(ending == Ending::Unfinished && last_move == 1 && !reason.is_empty());
    assert_eq!(near.check(&[Move::Up]).ending, Ending::Illegal);
}
