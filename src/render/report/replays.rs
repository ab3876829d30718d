//! Drawing one level's thumbnail and replays.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::words;
use crate::design::DesignReport;
use crate::model::plural;
use crate::render::caption::{of_moves, of_verdict};
use crate::render::format::{bare_page, png_of_picture};
use crate::render::picture::thumbnail;
use crate::render::replay::{Highlight, Replay};
use crate::search::{Budget, Stop};

/// The most replays of a level without one of its rules.
const MAX_RULE_REPLAYS: usize = 20;

#[derive(Default)]
pub struct Pictures {
    /// A PNG of the start with the needless pieces ringed, in base 64.
    pub thumbnail: Option<String>,
    /// The number of the replay of the solution or of the nearest miss.
    pub replay: Option<usize>,
    /// Likewise, by the line of the rule that it does without.
    pub without_rule: BTreeMap<usize, usize>,
    /// The size of them all.
    pub bytes: usize,
}

impl Pictures {
    /// Adds the replays to `pages`, as many as the budget allows.
    pub fn draw(report: &DesignReport, pages: &mut Vec<String>, budget: &Budget) -> Self {
        let (mut pictures, before) = (Self::default(), pages.len());
        // The row shows what is missing, and the rest of it is still worth having.
        let _ = pictures.fill(report, pages, budget);
        let texts = pages[before..].iter().chain(&pictures.thumbnail);
        Self { bytes: texts.map(String::len).sum(), ..pictures }
    }

    fn fill(
        &mut self,
        report: &DesignReport,
        pages: &mut Vec<String>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (level, start) = (&report.level, report.level.start(budget)?);
        let focus = report.needless_objects.iter().map(|it| it.cell).collect();
        let picture =
            thumbnail(&start.scene(), None, &Highlight { focus, ..Highlight::default() }, budget)?;
        self.thumbnail = Some(BASE64_STANDARD.encode(png_of_picture(&picture, budget)?));
        let mut add = |replay: &Replay| {
            pages.push(bare_page(replay, budget)?);
            Ok(pages.len() - 1)
        };
        self.replay = Some(add(&of_verdict(level, start, report.verdict.clone()))?);
        for (rule, needless) in words::avoidable(report).into_iter().take(MAX_RULE_REPLAYS) {
            let Some(moves) = &needless.moves else { break };
            let Some(level) = level.without_rule(rule.line, budget)? else { continue };
            let length = plural(moves.len(), "move");
            let caption =
                format!("Won in {length} without the rule on line {}: {}", rule.line, rule.text);
            let replay = Replay { caption, ..of_moves(&level, moves, budget)? };
            self.without_rule.insert(rule.line, add(&replay)?);
        }
        Ok(())
    }
}
