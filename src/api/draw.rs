//! Drawing. A search and the drawing of its result are separate steps, each with its own budget,
//! so that a search which ran out of time can still be drawn.

use std::fmt;

use super::{Error, Report, Session};
use crate::design::{self, DesignReport};
use crate::format::Level;
use crate::model::scene::Scene;
use crate::model::{Move, Size, Warning};
use crate::render::terminal::{self, Colours, View};
use crate::render::{self, DrawOptions, Image, Replay, ReportPage};
use crate::search::{Budget, Stop};

/// The work of improving a solution that is to be drawn, if no limit would end that.
const REPLAY_EFFORT: u64 = 1 << 23;

impl Level {
    /// `moves` being played, as far as they are legal. With none, it is just the level.
    pub fn replay(&self, moves: &[Move], budget: &Budget) -> Result<Replay, Error> {
        let budget = &*budget.for_call();
        Ok(render::of_moves(self, moves, budget)?)
    }

    /// Solves the level, and shows the solution, or else why there is none. It fails only if a
    /// limit is reached before the level has a starting position to show.
    ///
    /// Without a limit on time or states, a hard level's solution is improved only for a while.
    pub fn replay_solution(&self, budget: &Budget) -> Result<Replay, Error> {
        let budget = &*budget.for_call();
        let start = self.start(budget)?;
        let verdict = start.solve(self.request, &budget.or_improving_for(REPLAY_EFFORT));
        Ok(render::of_verdict(self, start, design::explained(self, verdict, budget)))
    }
}

impl Session {
    /// The present position alone, to be drawn.
    pub fn snapshot(&self) -> Replay {
        render::of_position(self.level(), self.position().fork())
    }
}

impl Scene<'_> {
    /// The board and its legend as plain text. Of a large board, it has the part round the player.
    pub fn to_text(&self) -> String {
        anstream::adapter::strip_str(&terminal::draw(self)).to_string()
    }

    /// The board in a thin frame: its size in pixels, and then rows of red, green and blue. A cell
    /// has `cell` pixels a side, which is rounded down to a multiple of 5, and is at least 10.
    pub fn to_rgb(&self, cell: u32, budget: &Budget) -> Result<(Size, Vec<u8>), Error> {
        let budget = &*budget.for_call();
        let side = self.size.rows.max(self.size.cols).saturating_mul(cell.max(10));
        Ok(render::rgb(self, side, budget)?)
    }
}

impl ReportPage {
    /// Draws one level's row. A limit that stops the drawing leaves out some of its replays. It
    /// fails only if the page has no memory left.
    pub fn add(&mut self, report: &Report<DesignReport>, budget: &Budget) -> Result<(), Error> {
        let budget = &*budget.for_call();
        let name = (report.file.as_deref().unwrap_or_default(), report.level);
        Ok(self.add_level(name, report.answer.as_ref().map_err(Error::to_string), budget)?)
    }
}

impl Replay {
    /// The level's own title, or else its puzzle and size.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The moves that it shows. All are legal.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The outcome as a sentence, such as "Solved in 3 moves, the fewest possible."
    pub fn caption(&self) -> &str {
        &self.caption
    }

    /// The level's warnings, and any about the moves.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Whether it shows a solution that a longer search might beat.
    pub fn may_be_shortened(&self) -> bool {
        self.may_be_shortened
    }

    /// The limit that stopped the search for a solution, if one did.
    pub fn stopped_by(&self) -> Option<Stop> {
        self.stopped.map(|stopped| stopped.by)
    }

    /// Draws an image file. The budget's memory must hold its pixels: about 5 bytes each for a PNG,
    /// and 14 for a GIF.
    pub fn draw(&self, options: &DrawOptions, budget: &Budget) -> Result<Image, Error> {
        let budget = &*budget.for_call();
        Ok(render::draw(self, *options, budget)?)
    }

    /// Draws plain text, as `outwit show` prints it into a pipe.
    pub fn to_text(&self, budget: &Budget) -> Result<String, Error> {
        let budget = &*budget.for_call();
        let styled = terminal::still(self, View { colours: Colours::None, ..View::PAGE }, budget)?;
        let _with_copy = budget.reserve(2 * styled.len())?;
        Ok(anstream::adapter::strip_str(&styled).to_string())
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut replay = f.debug_struct("Replay");
        replay.field("title", &self.title).field("caption", &self.caption).finish_non_exhaustive()
    }
}
