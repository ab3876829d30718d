//! What is asked for.

use std::time::Duration;

use super::{Generator, SearchSpace};
use crate::format::PuzzleFormat;
use crate::format::{Settings, Values};
use crate::model::{Size, plural};

pub struct Spec {
    pub format: &'static PuzzleFormat,
    pub settings: Settings,
    pub size: Size,
    pub count: usize,
    pub seed: u64,
    pub min_length: Option<u64>,
    pub max_length: Option<u64>,
    /// Exactly one shortest solution.
    pub unique: bool,
    pub unsolvable: bool,
    /// How long to look for the longest levels.
    pub hardest: Option<Duration>,
    /// A capital letter a piece.
    pub pieces: Option<String>,
    /// Whether each level is to come with the number of its shortest solutions.
    pub count_solutions: bool,
}

impl Spec {
    /// Such an order is filled with levels that are worth playing, or not at all.
    pub fn constrains_length(&self) -> bool {
        self.min_length.is_some() || self.max_length.is_some() || self.hardest.is_some()
    }

    /// Whether a level can't be accepted until its shortest solution is known.
    pub fn needs_shortest(&self) -> bool {
        self.constrains_length() || self.unique
    }

    pub fn max_moves(&self) -> u64 {
        self.max_length.unwrap_or(u64::MAX)
    }

    /// The length at which a search is content.
    pub fn target_length(&self) -> u64 {
        match (self.hardest, self.min_length) {
            (Some(_), _) => self.max_moves(),
            (None, Some(least)) => least.max(1),
            // Any length will do, but one too short to cross the board would disappoint.
            (None, None) => self.max_moves().min(self.size.rows.min(self.size.cols).min(8).into()),
        }
    }

    /// Whether the board is so large and the level so long that annealing alone would take too
    /// long to build its corridors.
    pub fn needs_labyrinth(&self) -> bool {
        self.size.area() > 100 && self.target_length() > u64::from(self.size.rows + self.size.cols)
    }

    /// For a puzzle whose boards have at most `most` rows and columns.
    pub fn limit_sides(&self, most: u32) -> Result<(), String> {
        if self.size.rows.max(self.size.cols) <= most {
            return Ok(());
        }
        Err(format!("a {} board is at most {most}×{most}, not {}", self.format.name, self.size))
    }

    /// For a puzzle that puts each of its `pieces` on a cell of its own.
    pub fn need_cells(&self, cells: usize, pieces: &str) -> Result<(), String> {
        if self.size.area() >= cells {
            return Ok(());
        }
        Err(format!("a {} board has no room for {pieces}, which need {cells} cells", self.size))
    }

    pub(super) fn space(&self, generator: &Generator) -> Result<SearchSpace, String> {
        let (name, least) = (self.format.name, self.min_length.unwrap_or(0));
        if self.pieces.is_some() && generator.pieces.is_none() {
            return Err(format!("{name} has no choice of pieces"));
        }
        let mut places =
            self.format.options.iter().filter(|o| matches!(o.values, Values::Cell | Values::Cells));
        if let Some(option) = places.find(|option| self.settings.all(option.name).count() > 0) {
            return Err(format!(
                "`{}` is a place on the board, which is not made yet",
                option.name
            ));
        }
        if least > self.max_moves() {
            return Err(format!("no length is at least {least} and at most {}", self.max_moves()));
        }
        if self.max_moves() == 0 {
            return Err("a level worth playing takes at least one move".into());
        }
        let space = (generator.space)(self)?;
        if self.constrains_length() && space.longest < least.max(1) {
            let (size, longest) = (self.size, plural(space.longest, "move"));
            return Err(format!("no such {size} {name} level can take more than {longest}"));
        }
        Ok(space)
    }
}
