//! What a maze looks like.

use super::rules::{Maze, State};
use crate::level::scene::{Draw, Scene};

impl Draw for Maze {
    fn scene<'a>(&'a self, state: &'a State) -> Scene<'a> {
        let symbol = |cell| match self.chasers(state).find(|&(_, at)| at == cell) {
            Some((kind, _)) => kind.letter(),
            None if cell == state.hero => 'T',
            None if cell == self.exit => 'E',
            None => '.',
        };
        Scene { size: self.size, symbol: Box::new(symbol) }
    }
}
