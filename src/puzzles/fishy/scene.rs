//! What a fishy level looks like.

use super::rules::{Fishy, State};
use crate::level::Cell;
use crate::level::scene::{Draw, Scene};

impl Draw for Fishy {
    fn scene<'a>(&'a self, state: &'a State) -> Scene<'a> {
        let symbol = |cell: Cell| match cell {
            _ if cell == state.urchin => 'U',
            _ if state.fish[cell.row as usize] >> cell.col & 1 == 1 => 'O',
            _ => '.',
        };
        Scene { size: self.size(), symbol: Box::new(symbol) }
    }
}
