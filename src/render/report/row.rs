//! One level's row of the table, as HTML, with its thumbnail and replays. A cell's `data-order` is
//! what its column sorts by.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::words;
use crate::design::DesignReport;
use crate::model::{Move, RuleLine, plural};
use crate::render::caption::{of_moves, of_verdict};
use crate::render::format::{bare_page, escape, png_of_picture};
use crate::render::picture;
use crate::render::replay::{Highlight, Replay};
use crate::search::{Budget, Stop};

/// A list of more items than this is folded away.
const MAX_SHOWN: usize = 4;

/// The row's place on the page, and the level's file and number.
pub type Name<'a> = (usize, &'a str, usize);

pub fn of_error(name: Name, message: &str) -> String {
    let message = escape(message);
    let result = format!("<strong class=\"unsolvable\">not read</strong><p>{message}</p>");
    let empty = cell(None, "").repeat(2);
    let rules = "<td class=\"rules\"></td>".repeat(2);
    format!(
        "{}<td></td>{}{empty}{rules}<td></td></tr>\n",
        start(name, None),
        cell(Some(3.0), &result)
    )
}

pub fn of_report(name: Name, report: &DesignReport, pictures: &Pictures) -> String {
    let (verdict, puzzle) = (&report.verdict, &report.level.puzzle);
    let title = report.level.title.as_deref().filter(|_| puzzle.game_preamble().is_none());
    let result = words::result(verdict);
    let rank = ["solved", "unknown", "unsolvable"].iter().position(|&it| it == result);
    let remarks = words::remarks(report).into_iter().map(|it| format!("<p>{}</p>", escape(&it)));
    let result =
        format!("<strong class=\"{result}\">{result}</strong>{}", String::from_iter(remarks));
    let unused =
        puzzle.rule_lines().into_iter().filter(|it| report.unused_rules.contains(&it.line));
    let unused = Vec::from_iter(unused.map(|it| rule(&it)));
    let pieces = words::objects(&report.needless_objects).into_iter().map(|it| escape(&it));
    [
        start(name, title),
        format!("<td>{}</td>", thumbnail(name, pictures)),
        cell(rank.map(|it| it as f64), &result),
        cell(words::length(verdict).map(|it| it as f64), &words::lengths(verdict)),
        cell(report.difficulty, &report.difficulty.map_or(String::new(), |it| format!("{it:.1}"))),
        avoidable(report, pictures),
        rules_cell(unused.len(), &folded(&plural(unused.len(), "rule"), &unused)),
        cell(Some(report.needless_objects.len() as f64), &first_few(&Vec::from_iter(pieces))),
        "</tr>\n".into(),
    ]
    .concat()
}

pub fn rule(RuleLine { line, text }: &RuleLine) -> String {
    format!("<code><b>{line}</b> {}</code>", escape(text))
}

fn start((nth, file, number): Name, title: Option<&str>) -> String {
    let (file, title) = (escape(file), escape(title.unwrap_or_default()));
    format!(
        "<tr id=\"level-{nth}\"><th scope=\"row\" data-order=\"{nth}\">{number}\
         <small class=\"file\">{file}</small><small>{title}</small></th>"
    )
}

fn cell(order: Option<f64>, contents: &str) -> String {
    let order = order.map(|order| format!(" data-order=\"{order}\""));
    format!("<td{}>{contents}</td>", order.unwrap_or_default())
}

fn rules_cell(count: usize, contents: &str) -> String {
    format!("<td class=\"rules\" data-order=\"{count}\">{contents}</td>")
}

fn list(items: &[String]) -> String {
    let items = String::from_iter(items.iter().map(|it| format!("<li>{it}</li>")));
    if items.is_empty() { items } else { format!("<ul>{items}</ul>") }
}

fn folded(summary: &str, items: &[String]) -> String {
    match items {
        [] => String::new(),
        _ => format!("<details><summary>{summary}</summary>{}</details>", list(items)),
    }
}

fn first_few(items: &[String]) -> String {
    let (first, rest) = items.split_at(MAX_SHOWN.min(items.len()));
    list(first) + &folded(&format!("{} more", rest.len()), rest)
}

fn thumbnail((_, _, number): Name, pictures: &Pictures) -> String {
    let image = pictures
        .thumbnail
        .as_ref()
        .map(|png| format!("<img src=\"data:image/png;base64,{png}\" alt=\"Level {number}\">"));
    let image = image.unwrap_or_default();
    match pictures.replay {
        Some(replay) => format!(
            "<button class=\"thumbnail\" data-replay=\"{replay}\" title=\"Replay\">{image}</button>"
        ),
        None => format!(
            "<span class=\"thumbnail\">{image}</span><p>A limit left no time or room for a replay.</p>"
        ),
    }
}

/// The needless rules that fire. Those that the same moves can do without mostly just draw
/// something, so they are folded away.
fn avoidable(report: &DesignReport, pictures: &Pictures) -> String {
    let (mut other_moves, mut same_moves) = (Vec::new(), Vec::new());
    for (written, needless) in words::avoidable(report) {
        match &needless.moves {
            Some(moves) => other_moves.push(without(&written, moves, pictures)),
            None => same_moves.push(rule(&written)),
        }
    }
    let summary = format!("{}, with the same moves", plural(same_moves.len(), "rule"));
    let contents = first_few(&other_moves) + &folded(&summary, &same_moves);
    rules_cell(other_moves.len() + same_moves.len(), &contents)
}

/// A needless rule, with a button to watch `moves` win without it.
fn without(written: &RuleLine, moves: &[Move], pictures: &Pictures) -> String {
    let how = match pictures.without_rule.get(&written.line) {
        Some(replay) => {
            format!("<button data-replay=\"{replay}\">▶ {}</button>", plural(moves.len(), "move"))
        }
        None => format!("<small class=\"moves\">{}</small>", Move::spell(moves)),
    };
    format!("{how} {}", rule(written))
}

/// The most replays of a level without one of its rules.
const MAX_RULE_REPLAYS: usize = 20;

#[derive(Default)]
pub struct Pictures {
    /// A PNG of the start with the needless pieces ringed, in base 64.
    thumbnail: Option<String>,
    /// The number of the replay of the solution or of the nearest miss.
    replay: Option<usize>,
    /// The numbers of the other replays, by the line of the rule that each does without.
    without_rule: BTreeMap<usize, usize>,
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
        let picture = picture::thumbnail(
            &start.scene(),
            None,
            &Highlight { focus, ..Highlight::default() },
            budget,
        )?;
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
