//! A *macro move* takes one box anywhere that it can go without moving another.

use crate::puzzles::sokoban::solve::board::{Board, Push, Reach};
use crate::puzzles::sokoban::solve::floor::{Floor, Square, WALL, WAYS, opposite};
use crate::puzzles::sokoban::solve::problem::Problem;
use crate::puzzles::sokoban::solve::routes::{Direction, Placement, Routes};
use crate::puzzles::sokoban::solve::sides::Sides;
use crate::search::{Frontier, Rank, Stop};

/// A position, with what it takes to list its macro moves.
pub struct Macros<'a> {
    pub problem: &'a Problem,
    pub direction: Direction,
    pub board: Board,
    pub player: Square,
    pub reach: Reach,
    /// Of the board without the box that was lifted last, and that box's routes.
    pub sides: Sides,
    pub routes: Routes,
    /// For each free square, the number of its region: the squares that it is connected to.
    labels: Vec<u16>,
    regions: Vec<Square>,
    stack: Vec<Square>,
}

impl<'a> Macros<'a> {
    pub fn new(problem: &'a Problem, direction: Direction) -> Self {
        let floor = &problem.floor;
        Self {
            problem,
            direction,
            board: Board::new(floor, []),
            player: WALL,
            reach: Reach::new(floor),
            sides: Sides::new(floor),
            routes: Routes::new(floor),
            labels: vec![0; floor.len()],
            regions: Vec::new(),
            stack: Vec::new(),
        }
    }

    /// The squares of the boxes at the beginning and at the end of play in this direction.
    pub fn ends(&self) -> [&'a [Square]; 2] {
        let Problem { boxes, goals, .. } = self.problem;
        if self.direction == Direction::Push { [boxes, goals] } else { [goals, boxes] }
    }

    /// The key that a search begins with, which has no player yet.
    pub fn root(&self) -> Vec<u64> {
        self.problem.codec.key(self.ends()[0].iter().copied(), WALL)
    }

    /// Offers `root` with each place of the player's. Play can end in any region, so pulling may
    /// begin in any.
    pub fn offer_first_positions(
        &mut self,
        root: &[u64],
        frontier: &mut Frontier,
    ) -> Result<(), Stop> {
        let (Problem { floor, player, codec, .. }, mut key) = (self.problem, root.to_vec());
        self.board.set(codec.boxes(root));
        let players = match self.direction {
            Direction::Push => vec![self.reach.fill(floor, &self.board, *player).first()],
            Direction::Pull => self.label_regions().to_vec(),
        };
        players.into_iter().try_for_each(|player| {
            codec.set_player(&mut key, player);
            frontier.offer(&key, Rank { cell: u64::MAX, weight: 0, score: 0 })
        })
    }

    #[inline]
    pub fn load(&mut self, key: &[u64]) {
        self.player = self.problem.load(key, &mut self.board, &mut self.reach);
    }

    /// Gives the first square of each region.
    #[inline]
    pub fn label_regions(&mut self) -> &[Square] {
        let Self { problem, board, labels, regions, stack, .. } = self;
        labels.fill(0);
        regions.clear();
        for first in problem.floor.squares() {
            if board.is_free(first) && labels[first] == 0 {
                regions.push(first);
                labels[first] = regions.len() as u16;
                stack.push(first);
            }
            while let Some(square) = stack.pop() {
                for next in problem.floor.around(square) {
                    if board.is_free(next) && labels[next] == 0 {
                        labels[next] = labels[first];
                        stack.push(next);
                    }
                }
            }
        }
        regions
    }

    /// How many regions there are besides the player's, with the box on `square` lifted. The
    /// regions must have been labelled.
    #[inline]
    pub fn other_regions(&self, square: Square) -> u32 {
        let labels = self.problem.floor.around(square).map(|it| self.labels[it]);
        let joined = WAYS
            .into_iter()
            .filter(|&way| labels[way] != 0 && !labels[..way].contains(&labels[way]));
        (self.regions.len() - joined.count()) as u32
    }

    /// Takes the `nth` box off the board and finds its routes, unless it can't move. The caller
    /// puts it back.
    #[inline]
    pub fn lift(&mut self, nth: usize) -> Option<Square> {
        let Self { problem, direction, board, player, reach, sides, routes, .. } = self;
        let (floor, from) = (&problem.floor, board.boxes()[nth]);
        let can_move = |side| {
            let to = floor.next(from, direction.way(side));
            let has_room = *direction == Direction::Push || board.is_free(floor.next(to, side));
            reach.contains(floor.next(from, side))
                && board.is_free(to)
                && problem.is_live[to]
                && has_room
        };
        WAYS.into_iter().any(can_move).then_some(())?;
        board.place(nth, WALL);
        sides.analyze(floor, board, [*player]);
        let start = Placement { square: from, sides: sides.reached(floor, from, *player) };
        routes.explore((floor, sides), *direction, [start], |square| problem.is_live[square]);
        Some(from)
    }

    /// The pushes between two keys that are one macro move apart, in the order of play.
    pub fn pushes_between(&mut self, from: &[u64], to: &[u64]) -> Option<Vec<Push>> {
        let Problem { floor, codec, .. } = self.problem;
        let (left, square) = codec.moved_box(from, to)?;
        self.load(from);
        self.lift(self.board.index_of(left)?)?;
        let end = Placement { square, sides: self.sides.reached(floor, square, codec.player(to)) };
        let steps = self.routes.trace(floor, self.direction, end).into_iter();
        Some(match self.direction {
            Direction::Push => steps.map(|(from, way)| Push { from, way }).collect(),
            Direction::Pull => {
                steps.rev().map(|(square, way)| undoing(floor, square, way)).collect()
            }
        })
    }
}

/// The push that takes back a pull from `square`.
fn undoing(floor: &Floor, square: Square, way: usize) -> Push {
    Push { from: floor.next(square, way), way: opposite(way) }
}
