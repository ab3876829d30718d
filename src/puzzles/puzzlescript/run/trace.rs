//! A summary of all the boards that one turn passes through.

use super::board::Board;

#[derive(Clone)]
pub struct Trace {
    /// The bits that were set at some time.
    pub ever: Box<[u64]>,
    /// The bits that were set at all times.
    pub always: Box<[u64]>,
}

impl Trace {
    pub fn new(board: &Board) -> Self {
        Self { ever: board.words.clone(), always: board.words.clone() }
    }

    pub fn restart(&mut self, board: &Board) {
        self.ever.copy_from_slice(&board.words);
        self.always.copy_from_slice(&board.words);
    }

    #[inline(never)]
    pub fn record(&mut self, board: &Board) {
        for ((ever, always), word) in self.ever.iter_mut().zip(&mut self.always).zip(&board.words) {
            (*ever, *always) = (*ever | word, *always & word);
        }
    }
}
