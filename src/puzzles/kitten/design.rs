//! A kitten level as a designer changes it, and how near its cat comes to the kitten.

use super::rules::{Kitten, State};
use super::scene;
use crate::model::draft::{Draft, DraftError, Object, ObjectId, Role};
use crate::model::scene::{Draw, Scene, stock};
use crate::model::{Brush, Closest, Design, Paint, Rebuilt, rebuilt};
use crate::search::{Budget, Rules, Stop};

const WALL: ObjectId = 0;
const CAT: ObjectId = 1;
const KITTEN: ObjectId = 2;
const DOG: ObjectId = 3;

impl Design for Kitten {
    fn draft(&self, _: &Budget) -> Result<Draft, DraftError> {
        let palette = [
            Object::new("wall", Role::Wall, 0),
            Object::new("cat", Role::Player, 0).sole(),
            Object::new("kitten", Role::Piece, 0).sole(),
            Object { count: 0..=1, ..Object::new("dog", Role::Piece, 0) },
        ];
        Ok(Draft::new(self.size(), palette)?
            .with(WALL, self.walls.iter())
            .with(CAT, [self.start.cat])
            .with(KITTEN, [self.kitten])
            .with(DOG, self.start.dog))
    }

    fn with_draft(&self, draft: &Draft, _: &Budget) -> Rebuilt {
        let cell = |object| draft.cells_of(object).next();
        rebuilt(draft, || {
            let start = State { cat: cell(CAT)?, dog: cell(DOG) };
            Some(Self { walls: draft.set_of(WALL), kitten: cell(KITTEN)?, start, ..*self })
        })
    }

    fn brushes(&self) -> Vec<Brush<'_>> {
        vec![
            Brush::eraser("floor", &stock::FLOOR),
            Brush::new("wall", [&stock::WALL], Paint::Object(WALL)),
            Brush::object(CAT, &stock::FLOOR, &scene::CAT),
            Brush::object(KITTEN, &stock::FLOOR, &scene::KITTEN),
            Brush::object(DOG, &stock::FLOOR, &scene::DOG),
        ]
    }

    fn show_as_written(&self, show: &mut dyn FnMut(Scene<'_>)) {
        show(self.scene(&self.start));
    }

    fn closest(&self, budget: &Budget) -> Result<Closest, Stop> {
        let words = ["the cat has yet to reach the kitten at", "it is never safe on"];
        Closest::to_cells(self, |_| vec![self.kitten], |it| self.estimate(it), words, budget)
    }
}
