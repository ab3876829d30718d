//! What a kitten level looks like.

use super::rules::{Kitten, State};
use crate::level::scene::{Draw, Scene};

impl Draw for Kitten {
    fn scene<'a>(&'a self, state: &'a State) -> Scene<'a> {
        let symbol = |cell| match cell {
            _ if Some(cell) == state.dog => '@',
            _ if cell == state.cat => 'C',
            _ if cell == self.kitten => 'K',
            _ if self.walls.contains(cell) => '#',
            _ => '.',
        };
        Scene { size: self.size(), symbol: Box::new(symbol) }
    }
}
