//! What a colonizers level looks like.

use super::rules::{Colonizers, State};
use crate::level::scene::{Draw, Scene};

impl Draw for Colonizers {
    fn scene<'a>(&'a self, state: &'a State) -> Scene<'a> {
        let symbol = |cell| match cell {
            _ if cell == state.player => 'P',
            _ if cell == self.mine => 'M',
            _ if state.cleared.contains(cell) => '.',
            _ => '#',
        };
        Scene { size: self.size, symbol: Box::new(symbol) }
    }
}
