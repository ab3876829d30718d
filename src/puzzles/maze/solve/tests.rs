//! Compares the packed rules with the plain ones.

use crate::generate::Dice;
use crate::model::{AnyPuzzle, Cell, Engine, Move, Puzzle, Size, Verdict};
use crate::puzzles::maze::rules::{Chaser, Edge, Maze};
use crate::search::Budget;

/// Crowded, so that chasers meet on keys. Pieces may share a cell.
pub fn random_maze(dice: &mut Dice, size: Size) -> Maze {
    let mut maze = Maze::empty(size);
    let edges = [Edge::Wall, Edge::Wall, Edge::ClosedGate, Edge::OpenGate];
    let keys = dice.pick(&[0, 10, 20]);
    for cell in size.cells() {
        for step in [Move::Down, Move::Right] {
            if size.step(cell, step).is_some() && dice.percent(35) {
                maze.set_edge(cell, step, dice.pick(&edges));
            }
        }
        maze.keys.set(cell, dice.percent(keys));
        maze.traps.set(cell, dice.percent(3));
    }
    let corner = Cell::new(size.rows - 1, size.cols - 1);
    let anywhere = dice.cell(size);
    (maze.start.hero, maze.exit) = (dice.pick(&[corner, anywhere]), dice.cell(size));
    for _ in 0..dice.up_to(4) {
        maze.add_chaser(dice.pick(&Chaser::ALL), dice.cell(size));
    }
    maze
}

#[test]
fn the_packed_rules_give_the_plain_analysis_and_solutions() {
    let (mut dice, mut solved) = (Dice::new(1, 0), 0);
    for round in 0..1500 {
        let small = dice.within(Size::new(6, 6));
        let size = dice.pick(&[small, small, small, Size::new(2, 64), Size::new(64, 2)]);
        let maze = random_maze(&mut dice, size);
        let analysis = |engine| {
            let all = maze.analyze(engine, &Budget::new()).unwrap();
            (all.length, all.shortest_count, all.depths, all.first_moves)
        };
        assert_eq!(analysis(Engine::Fast), analysis(Engine::Plain), "\n{}", maze.text());

        let (mut position, budget) = (maze.play(), Budget::new().moves([u64::MAX, 4][round % 2]));
        position.step(dice.pick(Move::steps(true)), &budget).unwrap();
        match [Engine::Fast, Engine::Plain].map(|engine| position.shortest(engine, &budget)) {
            [Verdict::Solved(fast), Verdict::Solved(plain)] => {
                assert_eq!(fast.moves(), plain.moves());
                solved += 1;
            }
            [Verdict::Unsolvable(fast), Verdict::Unsolvable(plain)] => {
                assert!(fast.kind() == "walled-off" || fast.text() == plain.text());
            }
            verdicts => panic!("{verdicts:?} for\n{}", maze.text()),
        }
    }
    assert!(solved > 200, "{solved}");
}
