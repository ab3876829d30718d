//! A Sokoban level as a designer changes it, and how near its boxes come to the goals.

use super::rules::{Sokoban, State, enclosed};
use crate::model::draft::{Draft, DraftError, Object, ObjectId, Role};
use crate::model::{Cell, Closest, Design, Rebuilt, rebuilt};
use crate::search::{Budget, Estimate, Stop};

const WALL: ObjectId = 0;
const PLAYER: ObjectId = 1;
const BOX: ObjectId = 2;
const GOAL: ObjectId = 3;

impl Design for Sokoban {
    fn draft(&self, _: &Budget) -> Result<Draft, DraftError> {
        let palette = [
            Object::new("wall", Role::Wall, 0),
            Object::new("player", Role::Player, 0).sole(),
            Object { partner: Some(GOAL), ..Object::new("box", Role::Piece, 0) },
            Object { partner: Some(BOX), ..Object::new("goal", Role::Piece, 1) },
        ];
        Ok(Draft::new(self.size(), palette)?
            .with(WALL, self.walls.iter())
            .with(PLAYER, [self.start.player])
            .with(BOX, self.start.boxes.iter())
            .with(GOAL, self.goals.iter()))
    }

    fn with_draft(&self, draft: &Draft, _: &Budget) -> Rebuilt {
        rebuilt(draft, || {
            let (walls, goals) = (draft.set_of(WALL), draft.set_of(GOAL));
            let start = State { player: draft.cells_of(PLAYER).next()?, boxes: draft.set_of(BOX) };
            let floor = enclosed(&walls);
            let pieces = || goals.iter().chain(start.boxes.iter()).chain([start.player]);
            pieces().all(|cell| floor.contains(cell)).then_some(())?;
            Some(Self { walls, floor, goals, start })
        })
    }

    fn closest(&self, budget: &Budget) -> Result<Closest, Stop> {
        let empty = |state: &State| {
            Vec::from_iter(self.goals.iter().filter(|&cell| !state.boxes.contains(cell)))
        };
        let distance = |state: &State| {
            let loose = || state.boxes.iter().filter(|&cell| !self.goals.contains(cell));
            let to_box = |goal: &Cell| loose().map(|cell| goal.distance(cell)).min().unwrap_or(0);
            let empty = empty(state);
            Estimate::new(empty.len() as u32, empty.iter().map(to_box).sum())
        };
        let words = ["there is no box on", "no box ever reaches"];
        Closest::to_cells(self, empty, distance, words, budget)
    }
}
