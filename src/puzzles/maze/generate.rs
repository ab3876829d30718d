//! Drafts of mazes.

use super::parse;
use super::rules::{Chaser, Edge, MAX_CHASERS, MAX_SIDE, Maze};
use crate::generate::{
    Candidate, Dice, Effect, Evaluator, Generator, GoalPicker, Pattern, PursuitRules, Rating,
    SearchSpace, SinglePursuerSearch, Spec,
};
use crate::model::{Cell, Move, Size};
use crate::search::{Budget, Step, Stop};

pub const GENERATOR: Generator = Generator {
    size: Size::new(6, 6),
    pieces: Some("M"),
    space,
    candidate: |spec, dice, budget| Ok(Box::new(MazeCandidate::new(spec, dice, budget)?)),
};

#[derive(Clone, Copy)]
enum Piece {
    Hero,
    /// Of this rank among the chasers.
    Chaser(usize),
    Trap,
    Key,
}

/// An inner edge: what a step down or right from a cell crosses.
type Side = (Cell, Move);

/// The chasers in order of rank, and how many traps and keys there are.
fn cast(spec: &Spec) -> Result<(Vec<Chaser>, usize, usize), String> {
    let (mut chasers, mut traps, mut keys) = (Vec::new(), 0, 0);
    for letter in spec.pieces.as_deref().or(GENERATOR.pieces).unwrap_or_default().chars() {
        match (letter, Chaser::ALL.into_iter().find(|kind| kind.letter() == letter)) {
            (_, Some(kind)) => chasers.push(kind),
            ('O', _) => traps += 1,
            ('K', _) => keys += 1,
            _ => return Err(format!("{letter:?} is none of the pieces M V S Z O K")),
        }
    }
    chasers.sort();
    match chasers.len() {
        0 if traps + keys == 0 => Err("a maze needs at least one of the pieces M V S Z O K".into()),
        0..=MAX_CHASERS => Ok((chasers, traps, keys)),
        _ => Err(format!("a maze has at most {MAX_CHASERS} chasers")),
    }
}

fn space(spec: &Spec) -> Result<SearchSpace, String> {
    spec.limit_sides(MAX_SIDE)?;
    let (chasers, traps, keys) = cast(spec)?;
    let pieces = 2 + chasers.len() + traps + keys;
    spec.need_cells(pieces, "the hero, the exit and the pieces")?;
    let (cells, sides) = (spec.size.area() as u64, sides(spec.size).len() as u64);
    let power = |base: u64, exponent: usize| base.saturating_pow(exponent as u32);
    // A shortest solution never repeats a position. A chaser is on another cell, or gone.
    let positions = power(cells, 1 + chasers.len());
    let choices = [power(2, sides as usize), power(cells, pieces), power(2 * sides, keys)];
    Ok(SearchSpace {
        longest: positions.saturating_mul(if keys > 0 { 2 } else { 1 }),
        candidate_count: choices.into_iter().fold(1, u64::saturating_mul),
        is_huge: false,
        // Many pieces can all be made to matter only if surveys are quick, and so stay nearby.
        max_explored: match spec.hardest {
            None if pieces > 3 => 64 * spec.target_length().clamp(32, 1 << 12) as usize,
            _ => 1 << 18,
        },
    })
}

fn sides(size: Size) -> Vec<Side> {
    let all = size.cells().flat_map(|cell| [(cell, Move::Down), (cell, Move::Right)]);
    all.filter(|&(cell, step)| size.step(cell, step).is_some()).collect()
}

#[derive(Clone, Copy)]
enum Change {
    Edge(Side, Edge),
    /// Moves the piece with this index.
    Place(usize, Cell),
}

struct MazeCandidate {
    maze: Maze,
    sides: Vec<Side>,
    /// No two share a cell, so the drawing shows them all.
    pieces: Vec<(Piece, Cell)>,
    /// One for each key.
    gates: usize,
    goals: GoalPicker,
    /// For a lone chaser and no other piece.
    single_pursuer: Option<SinglePursuerSearch>,
    /// What takes the last tweak back, last first.
    undo: Vec<Change>,
}

impl MazeCandidate {
    fn new(spec: &Spec, dice: &mut Dice, budget: &Budget) -> Result<Self, Stop> {
        let (chasers, traps, gates) = cast(spec).expect("the order was accepted");
        let (size, mut maze) = (spec.size, Maze::empty(spec.size));
        let sides = sides(size);
        let density = if spec.needs_labyrinth() { 97 } else { dice.between(20, 40) };
        for &(cell, step) in sides.iter().filter(|_| dice.percent(density)) {
            maze.set_edge(cell, step, Edge::Wall);
        }
        if spec.needs_labyrinth() {
            dice.labyrinth(size, |cell, step| maze.set_edge(cell, step, Edge::Open));
        }
        for place in dice.cells(Size::new(1, sides.len() as u32), gates) {
            let (cell, step) = sides[place.col as usize];
            maze.set_edge(cell, step, dice.pick(&[Edge::ClosedGate, Edge::OpenGate]));
        }
        let mut cast = vec![Piece::Hero];
        cast.extend((0..chasers.len()).map(Piece::Chaser));
        cast.extend([Piece::Trap].repeat(traps).into_iter().chain([Piece::Key].repeat(gates)));
        let places = dice.cells(size, cast.len() + 1);
        (maze.kinds, maze.exit) = (chasers, places[cast.len()]);
        let pieces: Vec<_> = cast.into_iter().zip(places).collect();
        pieces.iter().for_each(|&(piece, cell)| put(&mut maze, piece, cell, true));
        let single_pursuer = match maze.kinds[..] {
            [kind] if traps + gates == 0 => {
                let steps = if kind.is_fast() { 2 } else { 1 };
                let pursuit = PursuitRules { may_wait: true, axes: kind.axes(), steps };
                SinglePursuerSearch::new(spec, pursuit, is_open(&maze), budget)?
            }
            _ => None,
        };
        Ok(Self {
            maze,
            sides,
            pieces,
            gates,
            goals: GoalPicker::new(size),
            single_pursuer,
            undo: Vec::new(),
        })
    }

    fn edge(&self, (cell, step): Side) -> Edge {
        self.maze.edge(cell, step)
    }

    fn gate(&self, nth: usize) -> Side {
        let is_gate = |&side: &Side| matches!(self.edge(side), Edge::ClosedGate | Edge::OpenGate);
        self.sides.iter().copied().filter(is_gate).nth(nth).expect("tweaks keep every gate")
    }

    /// Gives the change that takes this one back.
    fn apply(&mut self, change: Change) -> Change {
        match change {
            Change::Edge(side, edge) => {
                let old = self.edge(side);
                self.maze.set_edge(side.0, side.1, edge);
                if let Some(single_pursuer) = &mut self.single_pursuer {
                    single_pursuer.update(side.0, is_open(&self.maze));
                    single_pursuer.update(side.0.moved(side.1), is_open(&self.maze));
                }
                Change::Edge(side, old)
            }
            Change::Place(nth, cell) => {
                let (piece, old) = self.pieces[nth];
                put(&mut self.maze, piece, old, false);
                put(&mut self.maze, piece, cell, true);
                self.pieces[nth].1 = cell;
                Change::Place(nth, old)
            }
        }
    }

    fn change(&mut self, change: Change) {
        let back = self.apply(change);
        self.undo.push(back);
    }

    fn explore(&mut self, evaluator: &mut Evaluator) -> Result<(), Stop> {
        self.goals.explore(evaluator, &self.maze, |step, state| {
            matches!(step, Step::On).then_some(state.hero)
        })
    }

    /// Holds the goals to what is asked of a maze worth playing, while any can still score `floor`.
    fn demand_everything(&mut self, evaluator: &mut Evaluator, floor: u64) -> Result<(), Stop> {
        let (chasers, start) = (self.maze.kinds.len(), self.maze.start);
        if chasers > 0 && self.goals.may_reach(evaluator, floor) {
            self.maze.start.chasers = Default::default();
            self.explore(evaluator)?;
            self.maze.start = start;
            self.goals.require(Effect::Shortens);
        }
        // A lone chaser has just been shown to matter.
        for nth in if chasers == 1 { 2 } else { 1 }..self.pieces.len() {
            if self.goals.may_reach(evaluator, floor) {
                let (piece, cell) = self.pieces[nth];
                put(&mut self.maze, piece, cell, false);
                self.explore(evaluator)?;
                put(&mut self.maze, piece, cell, true);
                self.goals.require(Effect::Changes);
            }
        }
        for nth in 0..self.gates {
            if self.goals.may_reach(evaluator, floor) {
                let back = self.apply(Change::Edge(self.gate(nth), Edge::Open));
                self.explore(evaluator)?;
                self.apply(back);
                self.goals.require(Effect::Changes);
            }
        }
        Ok(())
    }
}

/// Puts a piece on the board, or takes it off. The hero can only be moved.
fn put(maze: &mut Maze, piece: Piece, cell: Cell, present: bool) {
    match piece {
        Piece::Hero => maze.start.hero = cell,
        Piece::Chaser(rank) => maze.start.chasers[rank] = present.then_some(cell),
        Piece::Trap => maze.traps.set(cell, present),
        Piece::Key => maze.keys.set(cell, present),
    }
}

fn is_open(maze: &Maze) -> impl Fn(Cell, Move) -> bool {
    |cell, step| maze.edge(cell, step) == Edge::Open
}

fn is_free(pieces: &[(Piece, Cell)], cell: Cell) -> bool {
    pieces.iter().all(|&(_, at)| at != cell)
}

impl Candidate for MazeCandidate {
    fn mutate(&mut self, dice: &mut Dice) {
        self.undo.clear();
        let (side, movable) = (dice.pick(&self.sides), self.pieces.len() + self.gates);
        if !dice.percent((3 * movable as u64).min(50)) {
            let other = match self.edge(side) {
                Edge::Open => Edge::Wall,
                Edge::Wall => Edge::Open,
                Edge::ClosedGate => Edge::OpenGate,
                Edge::OpenGate => Edge::ClosedGate,
            };
            return self.change(Change::Edge(side, other));
        }
        let nth = dice.index(movable);
        if let Some(&(_, from)) = self.pieces.get(nth) {
            let to = dice.hop(self.maze.size, from);
            if is_free(&self.pieces, to) {
                self.change(Change::Place(nth, to));
            }
        } else {
            let gate = self.gate(nth - self.pieces.len());
            let (here, there) = (self.edge(gate), self.edge(side));
            self.change(Change::Edge(side, here));
            self.change(Change::Edge(gate, there));
        }
    }

    fn undo(&mut self) {
        while let Some(change) = self.undo.pop() {
            self.apply(change);
        }
    }

    fn rate(&mut self, evaluator: &mut Evaluator, floor: u64) -> Result<Rating, Stop> {
        if let Some(single_pursuer) = &mut self.single_pursuer {
            let starts = [self.pieces[0].1, self.pieces[1].1];
            if let Some(rating) =
                single_pursuer.rate(evaluator, starts, floor, &mut self.maze.exit)?
            {
                return Ok(rating);
            }
        }
        self.maze.exit = GoalPicker::OFF_BOARD;
        self.goals.clear();
        self.explore(evaluator)?;
        self.goals.list_options(evaluator, |cell| is_free(&self.pieces, cell));
        self.demand_everything(evaluator, floor)?;
        Ok(self.goals.choose(evaluator, &mut self.maze.exit))
    }

    fn body(&self) -> String {
        parse::write(&self.maze)
    }

    /// The drawing itself, which has no header. Transposed, each chaser tries the other axis first.
    fn pattern(&self) -> Pattern {
        let Size { rows, cols } = self.maze.size;
        let drawing = self.body().replace('-', "|");
        let marks = drawing.lines().flat_map(str::bytes).map(u64::from).collect();
        let transposed = |mark: u64| match mark as u8 {
            b'M' => b'V'.into(),
            b'V' => b'M'.into(),
            b'S' => b'Z'.into(),
            b'Z' => b'S'.into(),
            _ => mark,
        };
        Pattern { size: Size::new(2 * rows + 1, 2 * cols + 1), marks, transposed: Some(transposed) }
    }
}
