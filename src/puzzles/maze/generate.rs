//! Candidate mazes for the generator.
//!
//! A mutation changes an edge, or moves a piece or a gate. The exit is placed last, while the
//! candidate is rated, because one search gives the solution length for every cell that it could be
//! on.

use super::parse;
use super::rules::{Chaser, Edge, MAX_CHASERS, MAX_SIDE, Maze};

use crate::generate::{
    Candidate, Dice, Effect, Evaluator, Generator, GoalPicker, PursuitRules, Rating, SearchSpace,
    SinglePursuerSearch, Spec, fingerprint,
};
use crate::model::{Cell, Move, Size};
use crate::search::{Budget, Step, Stop};

pub const GENERATOR: Generator = Generator {
    size: Size::new(6, 6),
    pieces: Some("M"),
    space,
    candidate: |spec, dice, budget| Ok(Box::new(MazeCandidate::new(spec, dice, budget)?)),
    input_fingerprint: None,
};

#[derive(Clone, Copy)]
enum Piece {
    Hero,
    /// The chaser of this rank.
    Chaser(usize),
    Trap,
    Key,
}

/// Names an inner edge by the step that crosses it, which is down or right from a cell.
type EdgeId = (Cell, Move);

/// The pieces that `spec` asks for: the chasers in order of rank, and the numbers of traps and
/// keys.
fn parse_pieces(spec: &Spec) -> Result<(Vec<Chaser>, usize, usize), String> {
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
    spec.check_max_side(MAX_SIDE)?;
    let (chasers, traps, keys) = parse_pieces(spec)?;
    let pieces = 2 + chasers.len() + traps + keys;
    spec.check_room(pieces, "the hero, the exit and the pieces")?;
    let (cells, edges) = (spec.size.area() as u64, inner_edges(spec.size).len() as u64);
    let power = |base: u64, exponent: usize| base.saturating_pow(exponent as u32);
    // A shortest solution never repeats a state. Each chaser has as many choices as there are
    // cells: any cell but the hero's, or removed.
    let states = power(cells, 1 + chasers.len());
    let choices = [power(2, edges as usize), power(cells, pieces), power(2 * edges, keys)];
    Ok(SearchSpace {
        longest: states.saturating_mul(if keys > 0 { 2 } else { 1 }),
        candidate_count: choices.into_iter().fold(1, u64::saturating_mul),
        is_huge: false,
        // Making many pieces all matter takes many candidates, so each search must be quick. It is
        // cut short, and covers only the states near the start.
        max_explored: match spec.hardest {
            None if pieces > 3 => 64 * spec.target_length().clamp(32, 1 << 12) as usize,
            _ => 1 << 18,
        },
        body_bytes: (2 * spec.size.rows as usize + 1) * (2 * spec.size.cols as usize + 2),
    })
}

fn inner_edges(size: Size) -> Vec<EdgeId> {
    let all = size.cells().flat_map(|cell| [(cell, Move::Down), (cell, Move::Right)]);
    all.filter(|&(cell, step)| size.step(cell, step).is_some()).collect()
}

#[derive(Clone, Copy)]
enum Change {
    Edge(EdgeId, Edge),
    /// Moves the piece with this index.
    MovePiece(usize, Cell),
}

struct MazeCandidate {
    maze: Maze,
    inner_edges: Vec<EdgeId>,
    /// The hero, then the chasers, traps and keys. No two share a cell, so the drawing shows them
    /// all.
    pieces: Vec<(Piece, Cell)>,
    /// The number of gates, which is one for each key.
    gates: usize,
    goals: GoalPicker,
    /// A faster way to rate a maze with one chaser and no trap or key.
    single_pursuer: Option<SinglePursuerSearch>,
    /// The changes that undo the last mutation, to be applied last first.
    undo_log: Vec<Change>,
}

impl MazeCandidate {
    fn new(spec: &Spec, dice: &mut Dice, budget: &Budget) -> Result<Self, Stop> {
        let (chasers, traps, gates) = parse_pieces(spec).expect("`space` has checked the pieces");
        let (size, mut maze) = (spec.size, Maze::empty(spec.size));
        let inner_edges = inner_edges(size);
        let density = if spec.needs_labyrinth() { 97 } else { dice.between(20, 40) };
        for &(cell, step) in inner_edges.iter().filter(|_| dice.percent(density)) {
            maze.set_edge(cell, step, Edge::Wall);
        }
        if spec.needs_labyrinth() {
            dice.labyrinth(size, |cell, step| maze.set_edge(cell, step, Edge::Open));
        }
        for place in dice.cells(Size::new(1, inner_edges.len() as u32), gates) {
            let (cell, step) = inner_edges[place.col as usize];
            maze.set_edge(cell, step, dice.pick(&[Edge::ClosedGate, Edge::OpenGate]));
        }
        let mut piece_kinds = vec![Piece::Hero];
        piece_kinds.extend((0..chasers.len()).map(Piece::Chaser));
        piece_kinds
            .extend([Piece::Trap].repeat(traps).into_iter().chain([Piece::Key].repeat(gates)));
        let piece_cells = dice.cells(size, piece_kinds.len() + 1);
        (maze.kinds, maze.exit) = (chasers, piece_cells[piece_kinds.len()]);
        let pieces: Vec<_> = piece_kinds.into_iter().zip(piece_cells).collect();
        pieces.iter().for_each(|&(piece, cell)| set_piece(&mut maze, piece, cell, true));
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
            inner_edges,
            pieces,
            gates,
            goals: GoalPicker::new(size),
            single_pursuer,
            undo_log: Vec::new(),
        })
    }

    fn edge(&self, (cell, step): EdgeId) -> Edge {
        self.maze.edge(cell, step)
    }

    fn gate(&self, nth: usize) -> EdgeId {
        let is_gate =
            |&edge_id: &EdgeId| matches!(self.edge(edge_id), Edge::ClosedGate | Edge::OpenGate);
        self.inner_edges
            .iter()
            .copied()
            .filter(is_gate)
            .nth(nth)
            .expect("mutations keep every gate")
    }

    /// Applies a change, and returns its inverse.
    fn apply(&mut self, change: Change) -> Change {
        match change {
            Change::Edge(edge_id, edge) => {
                let old = self.edge(edge_id);
                self.maze.set_edge(edge_id.0, edge_id.1, edge);
                if let Some(single_pursuer) = &mut self.single_pursuer {
                    single_pursuer.update(edge_id.0, is_open(&self.maze));
                    single_pursuer.update(edge_id.0.moved(edge_id.1), is_open(&self.maze));
                }
                Change::Edge(edge_id, old)
            }
            Change::MovePiece(nth, cell) => {
                let (piece, old) = self.pieces[nth];
                set_piece(&mut self.maze, piece, old, false);
                set_piece(&mut self.maze, piece, cell, true);
                self.pieces[nth].1 = cell;
                Change::MovePiece(nth, old)
            }
        }
    }

    fn apply_and_log(&mut self, change: Change) {
        let inverse = self.apply(change);
        self.undo_log.push(inverse);
    }

    /// Finds the solution length for each cell that the exit could be on.
    fn explore(&mut self, evaluator: &mut Evaluator) -> Result<(), Stop> {
        self.goals.explore(evaluator, &self.maze, |step, state| {
            matches!(step, Step::On).then_some(state.hero)
        })
    }

    /// Penalises each possible exit for which something in the maze doesn't matter. Removing all
    /// the chasers must shorten the solution, and removing any one piece or gate must change its
    /// length. The checks stop once no exit can score `min_score`.
    fn require_every_piece_to_matter(
        &mut self,
        evaluator: &mut Evaluator,
        min_score: u64,
    ) -> Result<(), Stop> {
        let (chasers, start) = (self.maze.kinds.len(), self.maze.start);
        if chasers > 0 && self.goals.may_reach(evaluator, min_score) {
            self.maze.start.chasers = Default::default();
            self.explore(evaluator)?;
            self.maze.start = start;
            self.goals.require(Effect::Shortens);
        }
        // Skip the hero, and also a lone chaser, which has just been checked.
        for nth in if chasers == 1 { 2 } else { 1 }..self.pieces.len() {
            if self.goals.may_reach(evaluator, min_score) {
                let (piece, cell) = self.pieces[nth];
                set_piece(&mut self.maze, piece, cell, false);
                self.explore(evaluator)?;
                set_piece(&mut self.maze, piece, cell, true);
                self.goals.require(Effect::Changes);
            }
        }
        for nth in 0..self.gates {
            if self.goals.may_reach(evaluator, min_score) {
                let inverse = self.apply(Change::Edge(self.gate(nth), Edge::Open));
                self.explore(evaluator)?;
                self.apply(inverse);
                self.goals.require(Effect::Changes);
            }
        }
        Ok(())
    }
}

/// Puts a piece on the board, or takes it off. The hero can only be moved.
fn set_piece(maze: &mut Maze, piece: Piece, cell: Cell, present: bool) {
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
        self.undo_log.clear();
        let (edge_id, movable) = (dice.pick(&self.inner_edges), self.pieces.len() + self.gates);
        if !dice.percent((3 * movable as u64).min(50)) {
            let other = match self.edge(edge_id) {
                Edge::Open => Edge::Wall,
                Edge::Wall => Edge::Open,
                Edge::ClosedGate => Edge::OpenGate,
                Edge::OpenGate => Edge::ClosedGate,
            };
            return self.apply_and_log(Change::Edge(edge_id, other));
        }
        let nth = dice.index(movable);
        if let Some(&(_, from)) = self.pieces.get(nth) {
            let to = dice.nearby_or_any_cell(self.maze.size, from);
            if is_free(&self.pieces, to) {
                self.apply_and_log(Change::MovePiece(nth, to));
            }
        } else {
            let gate = self.gate(nth - self.pieces.len());
            let (here, there) = (self.edge(gate), self.edge(edge_id));
            self.apply_and_log(Change::Edge(edge_id, here));
            self.apply_and_log(Change::Edge(gate, there));
        }
    }

    fn undo(&mut self) {
        while let Some(change) = self.undo_log.pop() {
            self.apply(change);
        }
    }

    fn rate(&mut self, evaluator: &mut Evaluator, min_score: u64) -> Result<Rating, Stop> {
        if let Some(single_pursuer) = &mut self.single_pursuer {
            let starts = [self.pieces[0].1, self.pieces[1].1];
            if let Some(rating) =
                single_pursuer.rate(evaluator, starts, min_score, &mut self.maze.exit)?
            {
                return Ok(rating);
            }
        }
        self.maze.exit = GoalPicker::OFF_BOARD;
        self.goals.clear();
        self.explore(evaluator)?;
        self.goals.list_options(evaluator, |cell| is_free(&self.pieces, cell));
        self.require_every_piece_to_matter(evaluator, min_score)?;
        Ok(self.goals.choose(evaluator, &mut self.maze.exit))
    }

    fn body(&self) -> String {
        parse::write(&self.maze)
    }

    /// The marks are the drawing, which has no header since no piece covers another. In the
    /// transposed maze, each chaser tries the other axis first.
    fn fingerprint(&self, budget: &Budget) -> Result<u64, Stop> {
        let Size { rows, cols } = self.maze.size;
        let drawing = self.body().replace('-', "|");
        let lines: Vec<_> = drawing.lines().map(str::as_bytes).collect();
        let mark = |cell: Cell| lines[cell.row as usize][cell.col as usize].into();
        let transposed = |mark: u64| match mark as u8 {
            b'M' => b'V'.into(),
            b'V' => b'M'.into(),
            b'S' => b'Z'.into(),
            b'Z' => b'S'.into(),
            _ => mark,
        };
        fingerprint(Size::new(2 * rows + 1, 2 * cols + 1), mark, Some(transposed), budget)
    }
}
