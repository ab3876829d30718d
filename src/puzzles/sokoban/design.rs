//! A Sokoban level as a designer changes it, and how near its boxes come to the goals.

use super::rules::{Sokoban, State, enclosed};
use super::scene;
use crate::model::draft::{Draft, DraftError, Object, ObjectId, Role};
use crate::model::scene::{Draw, Scene, stock};
use crate::model::{Brush, Cell, Closest, Design, Paint, Puzzle, Rebuilt, rebuilt};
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
        let is_enclosed = |Self { floor, goals, start, .. }: &Self| {
            goals
                .iter()
                .chain(start.boxes.iter())
                .chain([start.player])
                .all(|it| floor.contains(it))
        };
        rebuilt(draft, || unchecked(draft).filter(is_enclosed))
    }

    fn brushes(&self) -> Vec<Brush<'_>> {
        vec![
            Brush::eraser("floor", &stock::FLOOR),
            Brush::new("wall", [&stock::WALL], Paint::Object(WALL)),
            Brush::object(PLAYER, &stock::FLOOR, &scene::PLAYER),
            Brush::object(BOX, &stock::FLOOR, &scene::BOX),
            Brush::object(GOAL, &stock::FLOOR, &scene::GOAL),
        ]
    }

    fn show_as_written(&self, show: &mut dyn FnMut(Scene<'_>)) {
        show(self.scene(&self.start));
    }

    /// A designer places a box before its goal, and moves a wall one cell at a time.
    fn text_of(&self, draft: &Draft, _: &Budget) -> Result<Option<String>, Stop> {
        Ok(unchecked(draft).map(|it| it.text()))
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

/// Its walls may be open, and its boxes and goals may differ in number.
fn unchecked(draft: &Draft) -> Option<Sokoban> {
    let (walls, goals) = (draft.set_of(WALL), draft.set_of(GOAL));
    let start = State { player: draft.cells_of(PLAYER).next()?, boxes: draft.set_of(BOX) };
    Some(Sokoban { floor: enclosed(&walls), walls, goals, start })
}
