//! The general search against `pathfinding::bfs`, both on one thread and on the very same rules.

use std::hint::select_unpredictable;

use outwit::search::{Budget, Outcome, Rules, Step, solve};

use crate::inputs;
use crate::process::{Bench, Job};

/// Makes this program one of the two searches, so that each has a process to be measured in.
pub const FLAG: &str = "--search";

pub fn compare(bench: &Bench) {
    let workloads: [(_, fn() -> String); 2] = [
        ("pathfinding-60", || inputs::stored("kitten-dense-60")),
        ("pathfinding-120", || inputs::kitten(120, false)),
    ];
    for (name, input) in workloads.into_iter().filter(|(name, _)| bench.wants(name)) {
        let (program, input) = (std::env::current_exe().unwrap(), bench.file("input", &input()));
        let rounds = bench.rounds(
            ["outwit", "pathfinding"]
                .map(|search| Job::new(&program, &format!("{FLAG} {search}"), &input)),
        );
        assert_eq!(
            rounds.first()[0].stdout,
            rounds.first()[1].stdout,
            "{name}: the answers differ"
        );
        println!(
            "{name:18} pathfinding {}; outwit {}: {:.1}× as fast, {:.1}× less memory",
            rounds.cost(1),
            rounds.cost(0),
            rounds.time_ratio(1, 0),
            rounds.memory_ratio(1, 0),
        );
    }
}

/// Prints the length of a shortest solution of the kitten board on standard input.
pub fn search(which: &str) {
    let rules = Kitten::read(&std::io::read_to_string(std::io::stdin()).unwrap());
    let length = if which == "outwit" {
        match solve(&rules, &Budget::new().threads(1)) {
            Outcome::Solved(moves) => Some(moves.len()),
            _ => None,
        }
    } else {
        let rules = &rules;
        let successors = |&state: &State| {
            rules.moves().iter().filter_map(move |&mv| {
                let mut next = state;
                matches!(rules.step(&mut next, mv), Step::On | Step::Won).then_some(next)
            })
        };
        pathfinding::prelude::bfs(&rules.start, successors, |state| state.cat == rules.kitten)
            .map(|path| path.len() - 1)
    };
    println!("{length:?}");
}

/// A row and a column, as the high and the low byte.
type Cell = u16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    cat: Cell,
    dog: Cell,
}

/// The contest's rules, on a board of at most 254×254 with a wall around it.
struct Kitten {
    walls: Box<[bool; 1 << 16]>,
    start: State,
    kitten: Cell,
}

impl Kitten {
    fn read(text: &str) -> Self {
        let rows = (1..).zip(text.lines().skip(1));
        let cells = rows.flat_map(|(row, line): (Cell, _)| (row << 8 | 1..).zip(line.chars()));
        let find = |wanted| cells.clone().find(|&(_, symbol)| symbol == wanted).unwrap().0;
        let mut walls = Box::new([true; 1 << 16]);
        cells.clone().for_each(|(cell, symbol)| walls[usize::from(cell)] = symbol == '#');
        Self { walls, start: State { cat: find('C'), dog: find('@') }, kitten: find('K') }
    }
}

impl Rules for Kitten {
    type State = State;
    type Move = i16;
    type Reason = ();

    fn start(&self) -> (State, Step<()>) {
        (self.start, Step::On)
    }

    fn moves(&self) -> &[i16] {
        &[-256, 256, -1, 1]
    }

    #[inline]
    fn step(&self, State { cat, dog }: &mut State, mv: i16) -> Step<()> {
        *cat = cat.wrapping_add_signed(mv);
        if self.walls[usize::from(*cat)] {
            return Step::Illegal(());
        }
        for _ in 0..2 {
            let across = dog.wrapping_add_signed((*cat & 255).cmp(&(*dog & 255)) as i16);
            let along = dog.wrapping_add_signed((*cat >> 8).cmp(&(*dog >> 8)) as i16 * 256);
            let along = select_unpredictable(self.walls[usize::from(along)], *dog, along);
            let is_blocked = (across == *dog) | self.walls[usize::from(across)];
            *dog = select_unpredictable(is_blocked, along, across);
        }
        match *cat {
            cat if cat == *dog => Step::Lost(()),
            cat if cat == self.kitten => Step::Won,
            _ => Step::On,
        }
    }

    fn key_words(&self) -> usize {
        1
    }

    fn pack(&self, state: &State, key: &mut [u64]) {
        key[0] = u64::from(state.dog) << 16 | u64::from(state.cat);
    }

    fn unpack(&self, key: &[u64], state: &mut State) {
        *state = State { cat: key[0] as Cell, dog: (key[0] >> 16) as Cell };
    }
}
