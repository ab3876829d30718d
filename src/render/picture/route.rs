//! The way that pieces go, as lines over a board.
//!
//! The player's route gives each pass between two cells a lane of its own, so that going there and
//! back again can be read. One too tangled for that is drawn as the ways that it uses.

use std::collections::BTreeMap;

use super::font::Font;
use super::grid::Grid;
use super::marks::{ACCENT, Mark, Point, circle, rounded};
use crate::model::scene::{Colour, Shape};
use crate::model::{Cell, Move};
use crate::render::trail::Trail;

const MIN_LANE: f32 = 4.5;
const MIN_BADGE: f32 = 8.0;

/// What is drawn under the pieces, and what over them.
#[derive(Default)]
pub struct Route {
    pub lines: Vec<Mark>,
    pub labels: Vec<Mark>,
}

/// One step of the route, by its middle.
struct Pass {
    middle: Point,
    /// From the centre of one cell to that of the next.
    span: Point,
    turn: usize,
}

impl Route {
    /// `turns` is how many moves are made.
    pub fn of_player(trails: &[Trail], turns: usize, grid: Grid) -> Self {
        let Some(trail) = trails.first() else { return Self::default() };
        let laned = trail.visits.as_ref().and_then(|visits| Self::in_lanes(visits, turns, grid));
        laned.unwrap_or_else(|| {
            let width =
                if grid.grain.area() > 1 { 3.0 } else { (grid.side() * 0.2).clamp(1.5, 6.0) };
            let ways = Mark::Shape(Shape::line(ACCENT, width, ways(trail, grid, Point::default())));
            Self { lines: vec![ways], labels: Vec::new() }
        })
    }

    fn in_lanes(visits: &[(Cell, usize)], turns: usize, grid: Grid) -> Option<Self> {
        let (passes, lane) = passes(visits, grid);
        if lane < MIN_LANE || passes.is_empty() {
            return None;
        }
        let (path, width) =
            (curve(&passes, grid, visits), (grid.side() * 0.06).max(3.0).min(lane * 0.3));
        let start = circle(grid.centre(visits[0].0), width * 1.5);
        let lines = vec![
            Mark::Shape(Shape::line(Colour::WHITE, width * 1.8, path.clone())),
            Mark::Shape(Shape::line(ACCENT, width, path)),
            Mark::Shape(Shape::new(Colour::WHITE, ACCENT, width * 0.8, start)),
        ];
        let radius = (grid.side() * 0.12).max(MIN_BADGE);
        let labels = if lane >= radius * 1.7 {
            let badges = passes.iter().flat_map(|pass| badge(pass, radius));
            badges.chain(stays(visits, turns, grid, radius)).collect()
        } else {
            let arrows = passes.iter().map(|pass| arrowhead(pass, width * 1.5)).collect();
            vec![Mark::Shape(Shape::fill(ACCENT, arrows))]
        };
        Some(Self { lines, labels })
    }
}

/// Dots, a little off the centre so that the player's route doesn't hide them.
pub fn of_pursuer(trail: &Trail, colour: Colour, grid: Grid) -> Mark {
    let path = ways(trail, grid, grid.unit * 0.25);
    Mark::Dotted(Shape::line(colour, (grid.side() * 0.06).max(1.5), path))
}

fn ways(trail: &Trail, grid: Grid, shift: Point) -> String {
    let along = |step| grid.lines(step, grid.unit * 0.5 + shift, |block| trail.joins(block, step));
    along(Move::Right) + &along(Move::Down)
}

/// The passes in order, each keeping to the right, and the width of the narrowest lane.
fn passes(visits: &[(Cell, usize)], grid: Grid) -> (Vec<Pass>, f32) {
    let mut passes = Vec::new();
    let mut shared = BTreeMap::<_, Vec<_>>::new();
    for (nth, &[(from, _), (to, turn)]) in visits.array_windows().enumerate() {
        let span = grid.centre(to) - grid.centre(from);
        passes.push(Pass { middle: grid.centre(from) + span * 0.5, span, turn });
        shared.entry((from.min(to), from.max(to))).or_default().push((from < to, nth));
    }
    let mut narrowest = f32::INFINITY;
    for ((from, to), mut lanes) in shared {
        lanes.sort_unstable();
        let (span, count) = (grid.centre(to) - grid.centre(from), lanes.len() as f32);
        let width = grid.side() * (0.82 / count).min(0.3);
        narrowest = narrowest.min(width);
        for (lane, (_, nth)) in lanes.into_iter().enumerate() {
            let offset = (lane as f32 - (count - 1.0) / 2.0) * width;
            passes[nth].middle = passes[nth].middle + span.right() * (offset / span.length());
        }
    }
    (passes, narrowest)
}

/// A smooth line from the first cell through the middle of every pass to the last.
fn curve(passes: &[Pass], grid: Grid, visits: &[(Cell, usize)]) -> String {
    let bend = |[from, to]: &[Pass; 2]| {
        let way = to.middle - from.middle;
        // A turn reaches as far as its lane does, so that lanes side by side stay parallel.
        let reach = |span: Point| match from.span.dot(to.span) {
            ..0.0 => span * 0.7,
            _ => span * (0.55 * way.dot(span).abs() / span.dot(span)),
        };
        format!("C{} {} {}", from.middle + reach(from.span), to.middle - reach(to.span), to.middle)
    };
    let (first, last) = (&passes[0], &passes[passes.len() - 1]);
    let (start, end) = (grid.centre(visits[0].0), grid.centre(visits[passes.len()].0));
    let bends: String = passes.array_windows().map(bend).collect();
    let (enter, leave) = (first.middle - first.span * 0.3, last.middle + last.span * 0.3);
    format!("M{start}Q{enter} {}{bends}Q{leave} {end}", first.middle)
}

fn arrowhead(pass: &Pass, size: f32) -> String {
    let ahead = pass.span * (size / pass.span.length());
    let base = pass.middle - ahead * 0.8;
    format!("M{}L{} {}z", pass.middle + ahead * 1.2, base + ahead.right(), base - ahead.right())
}

/// The number of a move, on a disc that points the way.
fn badge(pass: &Pass, radius: f32) -> [Mark; 3] {
    let ahead = pass.span * (radius / pass.span.length());
    let (base, wing) = (pass.middle + ahead * 0.6, ahead.right() * 0.8);
    let tip = format!("M{}L{} {}z", base - wing, pass.middle + ahead * 1.6, base + wing);
    let outline = circle(pass.middle, radius) + &tip;
    let font = Font::bold(radius * 1.3, Colour::WHITE);
    [
        Mark::Shape(Shape::line(Colour::WHITE, radius * 0.25, outline.clone())),
        Mark::Shape(Shape::fill(ACCENT, outline)),
        Mark::Text(font.centred(pass.turn.to_string(), pass.middle, radius * 1.7)),
    ]
}

/// A tag on each cell in which the player stays for some moves, such as "stay 4–6".
fn stays(visits: &[(Cell, usize)], turns: usize, grid: Grid, radius: f32) -> Vec<Mark> {
    let mut tags = BTreeMap::<Cell, Vec<String>>::new();
    let departures = visits.iter().skip(1).map(|&(_, turn)| turn).chain([turns + 1]);
    for (&(cell, arrival), departure) in visits.iter().zip(departures) {
        match departure - arrival {
            0 | 1 => {}
            2 => tags.entry(cell).or_default().push((arrival + 1).to_string()),
            _ => tags.entry(cell).or_default().push(format!("{}–{}", arrival + 1, departure - 1)),
        }
    }
    let tag = |(cell, turns): (Cell, Vec<String>)| {
        let (font, words) =
            (Font::bold(radius * 1.15, ACCENT), format!("stay {}", turns.join(",")));
        let centre = grid.centre(cell) - Point::new(0.0, grid.side() * 0.44 - radius * 0.85);
        let text = font.centred(words, centre, grid.side() * 0.8);
        let extent = Point::new(text.font.width(&text.words) + radius * 0.7, radius * 1.7);
        let pill = rounded(centre - extent * 0.5, extent, radius * 0.5);
        [Mark::Shape(Shape::new(Colour::WHITE, ACCENT, radius * 0.12, pill)), Mark::Text(text)]
    };
    tags.into_iter().flat_map(tag).collect()
}
