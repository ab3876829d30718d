//! A specification of the levels to generate.

use std::time::Duration;

use crate::format::{PuzzleFormat, Settings};
use crate::model::{Engine, Size};

#[derive(Clone)]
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
    /// One capital letter for each piece.
    pub pieces: Option<String>,
    /// Whether each level is to come with its difficulty and the number of its shortest solutions.
    pub measure: bool,
    /// The engine that verifies each level.
    pub engine: Engine,
}

impl Spec {
    /// Only flawless levels meet such a spec. Any other may fall back on random ones.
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

    /// The length at which annealing stops.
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

    /// Fails unless some level could have the count, the size and the lengths.
    pub fn check_lengths(&self) -> Result<(), String> {
        let (least, most) = (self.min_length.unwrap_or(0), self.max_moves());
        if self.count == 0 || self.size.rows.min(self.size.cols) == 0 {
            Err("the count, the rows and the columns must each be at least 1".into())
        } else if least > most {
            Err(format!("no length is both at least {least} and at most {most}"))
        } else if most == 0 {
            Err("the maximum length must be at least 1".into())
        } else {
            Ok(())
        }
    }

    /// Fails unless the board has at most `most` rows and columns.
    pub fn check_max_side(&self, most: u32) -> Result<(), String> {
        if self.size.rows.max(self.size.cols) <= most {
            return Ok(());
        }
        Err(format!("a {} board is at most {most}×{most}, not {}", self.format.name, self.size))
    }

    /// Fails unless the board has the `cells` that `pieces` take up.
    pub fn check_room(&self, cells: usize, pieces: &str) -> Result<(), String> {
        if self.size.area() >= cells {
            return Ok(());
        }
        Err(format!("a {} board has no room for {pieces}, which need {cells} cells", self.size))
    }
}
