//! The flags of `outwit generate --from`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::run::flags::{LevelFlags, RuleFlags};
use crate::cli::run::{Runner, input};
use crate::{Cell, Error, Measure, PuzzleKind, Variation};

#[derive(clap::Args)]
#[command(next_help_heading = "Varying a level")]
pub struct VariationFlags {
    /// Vary a level of this file or PuzzleScript game; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "pieces", "unsolvable"])]
    pub from: Option<PathBuf>,

    /// The level to vary, counting from 1
    #[arg(long, value_name = "N", requires = "from")]
    level: Option<NonZero<usize>>,

    /// What makes a level harder [default: length]
    #[arg(long, value_name = "MEASURE", requires = "from", value_parser = measure())]
    by: Option<Measure>,

    /// The objects that may be added or removed; pieces move in any case [default: walls]
    #[arg(long, value_name = "OBJECT,...", requires = "from", value_delimiter = ',')]
    vary: Vec<String>,

    /// Change nothing from one corner to the other, counting from 1, like 1,1-3,4 (repeatable)
    #[arg(long, value_name = "ROW,COL-ROW,COL", requires = "from", value_parser = rectangle)]
    keep: Vec<[Cell; 2]>,

    /// A level can't be won without the game's rule on this line (repeatable)
    #[arg(long, value_name = "LINE", requires = "from", value_delimiter = ',')]
    needs_rule: Vec<usize>,
}

impl VariationFlags {
    /// Reads the level, if there is one to vary.
    pub fn read(
        &self,
        puzzle: Option<&'static PuzzleKind>,
        rules: &RuleFlags,
        runner: &Runner,
    ) -> Result<Option<Variation>, Error> {
        let Some(path) = &self.from else { return Ok(None) };
        let level = Vec::from_iter(self.level.map(|number| number..=number));
        let level =
            input::one_level(path, &LevelFlags { puzzle, rules: rules.clone(), level }, runner)?;
        runner.warn(&path.to_string_lossy(), level.warnings());
        let mut variation = Variation::new(level);
        variation.by = self.by.unwrap_or_default();
        variation.vary.clone_from(&self.vary);
        variation.keep.clone_from(&self.keep);
        variation.needs_rules.clone_from(&self.needs_rule);
        Ok(Some(variation))
    }
}

fn measure() -> impl TypedValueParser<Value = Measure> {
    let measure =
        |name: String| if name == "length" { Measure::Length } else { Measure::Difficulty };
    PossibleValuesParser::new(["length", "difficulty"]).map(measure)
}

/// One cell is a rectangle too.
fn rectangle(text: &str) -> Result<[Cell; 2], &'static str> {
    let from_zero = |number: &str| number.trim().parse::<u32>().ok()?.checked_sub(1);
    let numbers: Option<Vec<_>> = text.split([',', '-', ':']).map(from_zero).collect();
    match numbers.as_deref() {
        Some(&[row, col]) => Ok([Cell::new(row, col); 2]),
        Some(&[row, col, other_row, other_col]) => {
            Ok([Cell::new(row, col), Cell::new(other_row, other_col)])
        }
        _ => Err("write the row and column of two opposite corners, from 1, like 1,1-3,4"),
    }
}
