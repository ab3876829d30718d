//! What a game looks like: its own sprites, stacked in the order of their layers.

use super::compile::Picture;
use super::grid::Motion;
use super::rules::{Level, State};
use crate::model::scene::{Draw, Scene, stock};
use crate::model::{Cell, Move, Size};
use crate::search::Step;

impl Level {
    fn draw(&self, picture: Picture) -> Scene<'_> {
        let (grid, art) = (&self.whole().program.grid, &*self.artwork);
        let player =
            self.game.player.objects().iter().find_map(|&object| picture[object].iter().next());
        let player = player.map(|cell| Cell {
            row: (cell % grid.height) as u32,
            col: (cell / grid.height) as u32,
        });
        let size = Size { rows: grid.height as u32, cols: grid.width as u32 };
        let scene = Scene::new(size, move |cell, tile| {
            let cell = grid.cell(cell.row as usize, cell.col as usize);
            let present = art.objects.iter().filter(|&&(object, _)| picture[object].contains(cell));
            tile.sprites.push(&art.backdrop);
            tile.sprites.extend(present.map(|(_, sprite)| sprite));
        });
        scene.with_piece(&stock::UNSEEN, player)
    }
}

impl Draw for Level {
    fn scene<'a>(&'a self, state: &'a State) -> Scene<'a> {
        self.draw(self.position(state).board)
    }

    /// A frame for each `again` turn of a legal move.
    fn substeps(&self, state: &State, mv: Move, show: &mut dyn FnMut(Scene<'_>)) {
        let whole = self.whole();
        let machine = || whole.machine(&self.position(state), state.machine.budget());
        if !matches!(whole.play(&mut machine(), Motion::from_move(mv), |_| ()), Step::Illegal(_)) {
            whole.play(&mut machine(), Motion::from_move(mv), |board| {
                show(self.draw(board.picture(&whole.program)))
            });
        }
    }
}
