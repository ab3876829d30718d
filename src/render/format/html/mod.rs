//! A replay as one self-contained page with a player.
//!
//! The picture is a row of slots, each of which holds one mark. A frame lists only the slots that
//! change, so the script needs to know nothing of boards, and a long solution stays small.

use std::rc::Rc;

use indexmap::IndexSet;

use super::svg::{Svg, escape};
use super::{File, Options, animate};
use crate::render::Replay;
use crate::render::picture::marks::Mark;
use crate::render::picture::page::Page;
use crate::render::picture::{Frame, Grid, Stage};
use crate::render::replay::Cut;
use crate::search::{Budget, Stop};

const MAX_FRAMES: usize = 60_000;

pub fn write(replay: &Replay, options: Options, budget: &Budget) -> Result<File, Stop> {
    let grid = Grid::fit(replay.size(), options.size, 95, 1200);
    let limit = Stage::max_frames(replay, grid).min(MAX_FRAMES);
    animate(replay, limit, |cut| Ok(page(replay, cut, grid, options.speed, budget)?.into_bytes()))
}

fn page(
    replay: &Replay,
    cut: Cut,
    grid: Grid,
    speed: f32,
    budget: &Budget,
) -> Result<String, Stop> {
    let mut stage = Stage::new(Page::new(grid.extent().x), grid);
    stage.legend(replay);
    let mut reel = Reel::default();
    replay.film(cut, budget, |scene, moment| {
        let letter =
            moment.turn.checked_sub(1).map_or(String::new(), |nth| replay.moves[nth].to_string());
        let head = [moment.turn, reel.number(letter), reel.number(scene.status.clone())];
        reel.add(head, stage.frame(scene));
    })?;

    let Reel { mut svg, strings, frames, first, .. } = reel;
    let (first, route, picture) =
        (first.expect("a replay has a start"), stage.route(replay, budget)?, stage.page.picture());
    let slot = |class: &str, mark: String| format!("<g class=\"{class}\">{mark}</g>");
    let mut body = svg.marks(&picture.marks);
    body.extend(first.board.iter().map(|mark| slot("slot", svg.mark(mark))));
    body += &slot("ending", svg.marks(&stage.highlight(replay)));
    body += &slot("route", svg.marks(&route.lines));
    body.extend(pieces(&first).map(|piece| slot("slot piece", svg.marks(piece.as_slice()))));
    body += &slot("route", svg.marks(&route.labels));

    let strings: Vec<_> = strings.into_iter().collect();
    let film = serde_json::json!({ "strings": strings, "frames": frames, "speed": speed });
    Ok(format!(
        include_str!("page.html"),
        title = escape(&replay.title),
        caption = escape(&replay.caption),
        note = cut.note().unwrap_or_default(),
        picture = svg.finish(picture.extent, replay, &body),
        // Only these can end a script early, and JSON has other ways to write them.
        film = film.to_string().replace("</", "<\\/").replace("<!", "<\\u0021"),
        style = include_str!("player.css"),
        script = include_str!("player.js"),
    ))
}

fn pieces(frame: &Frame) -> impl Iterator<Item = Option<Mark>> {
    frame.pieces.iter().map(|piece| piece.clone().map(Mark::Stamp))
}

/// The frames so far, as the script reads them.
#[derive(Default)]
struct Reel {
    svg: Svg,
    strings: IndexSet<String>,
    /// The turn, its move and the status, and then each slot that changes and what it changes to.
    frames: Vec<Vec<usize>>,
    first: Option<Frame>,
    last: Option<Frame>,
}

impl Reel {
    fn number(&mut self, string: String) -> usize {
        self.strings.insert_full(string).0
    }

    fn add(&mut self, head: [usize; 3], frame: Frame) {
        let last = self
            .last
            .replace(frame.clone())
            .unwrap_or_else(|| self.first.insert(frame.clone()).clone());
        let mut changed = Vec::new();
        if !Rc::ptr_eq(&last.board, &frame.board) {
            let marks =
                frame.board.iter().enumerate().filter(|&(slot, mark)| *mark != last.board[slot]);
            changed.extend(marks.map(|(slot, mark)| (slot, Some(mark.clone()))));
        }
        let moved = (frame.board.len()..).zip(pieces(&frame)).zip(pieces(&last));
        changed.extend(moved.filter(|((_, new), old)| new != old).map(|(change, _)| change));
        let mut numbers = head.to_vec();
        for (slot, mark) in changed {
            let markup = self.svg.marks(mark.as_slice());
            numbers.extend([slot, self.number(markup)]);
        }
        self.frames.push(numbers);
    }
}
