//! What is asked for.

use std::time::Duration;

use super::{Generator, Scope};
use crate::level::{Kind, Settings, Size, Values, plural};

pub struct Order {
    pub kind: &'static Kind,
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

impl Order {
    /// Such an order is filled with levels that are worth playing, or not at all.
    pub fn is_about_length(&self) -> bool {
        self.min_length.is_some() || self.max_length.is_some() || self.hardest.is_some()
    }

    /// Whether a level can't be accepted until its shortest solution is known.
    pub fn needs_shortest(&self) -> bool {
        self.is_about_length() || self.unique
    }

    pub fn most(&self) -> u64 {
        self.max_length.unwrap_or(u64::MAX)
    }

    /// The length at which a search is content.
    pub fn enough(&self) -> u64 {
        match (self.hardest, self.min_length) {
            (Some(_), _) => self.most(),
            (None, Some(least)) => least.max(1),
            // Any length will do, but one too short to cross the board would disappoint.
            (None, None) => self.most().min(self.size.rows.min(self.size.cols).min(8).into()),
        }
    }

    /// Whether the board is so large and the level so long that annealing alone would take too
    /// long to build its corridors.
    pub fn is_sprawling(&self) -> bool {
        self.size.area() > 100 && self.enough() > u64::from(self.size.rows + self.size.cols)
    }

    /// For a puzzle whose boards have at most `most` rows and columns.
    pub fn limit_sides(&self, most: u32) -> Result<(), String> {
        if self.size.rows.max(self.size.cols) <= most {
            return Ok(());
        }
        Err(format!("a {} board is at most {most}×{most}, not {}", self.kind.name, self.size))
    }

    /// For a puzzle that puts each of its `pieces` on a cell of its own.
    pub fn need_cells(&self, cells: usize, pieces: &str) -> Result<(), String> {
        if self.size.area() >= cells {
            return Ok(());
        }
        Err(format!("a {} board has no room for {pieces}, which need {cells} cells", self.size))
    }

    pub(super) fn scope(&self, generator: &Generator) -> Result<Scope, String> {
        let (name, least) = (self.kind.name, self.min_length.unwrap_or(0));
        if self.pieces.is_some() && generator.pieces.is_none() {
            return Err(format!("{name} has no choice of pieces"));
        }
        let mut places =
            self.kind.options.iter().filter(|o| matches!(o.values, Values::Cell | Values::Cells));
        if let Some(option) = places.find(|option| self.settings.all(option.key).count() > 0) {
            return Err(format!("`{}` is a place on the board, which is not made yet", option.key));
        }
        if least > self.most() {
            return Err(format!("no length is at least {least} and at most {}", self.most()));
        }
        if self.most() == 0 {
            return Err("a level worth playing takes at least one move".into());
        }
        let scope = (generator.scope)(self)?;
        if self.is_about_length() && scope.longest < least.max(1) {
            let (size, longest) = (self.size, plural(scope.longest, "move"));
            return Err(format!("no such {size} {name} level can take more than {longest}"));
        }
        Ok(scope)
    }
}
