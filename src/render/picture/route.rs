//! Draws the paths of pieces as lines over a board.
//!
//! The player's route is a chain of segments, one for each step between two cells. Segments between
//! the same two cells run side by side in lanes, so that going there and back can be read. If the
//! lanes would be too narrow, or the route is too long, each edge that it uses is drawn just once.

use std::collections::BTreeMap;

use super::font::Font;
use super::geometry::{Point, circle, rounded_rect};
use super::grid::PixelGrid;
use super::primitives::Primitive;
use crate::model::scene::{Colour, Shape};
use crate::model::{Cell, Move};
use crate::render::allowance::Allowance;
use crate::render::piece_path::{PiecePath, Visit};
use crate::render::theme::ACCENT;
use crate::search::Stop;

const MIN_LANE_WIDTH: f32 = 4.5;
const MIN_BADGE_RADIUS: f32 = 8.0;

/// The lines are drawn under the pieces, and the labels over them.
#[derive(Default)]
pub struct Route {
    pub lines: Vec<Primitive>,
    pub labels: Vec<Primitive>,
}

/// One step of the route.
struct Segment {
    /// Halfway between the two cells, and moved sideways into its lane.
    middle: Point,
    /// From the centre of one cell to that of the next.
    span: Point,
    turn: usize,
    /// Whether the route goes on to it from the segment before, without a break.
    follows: bool,
    ends: [Cell; 2],
}

impl Route {
    /// `turns` is the number of the last move.
    pub fn of_player(
        piece_paths: &[PiecePath],
        turns: usize,
        grid: PixelGrid,
        memory: &mut Allowance,
    ) -> Result<Self, Stop> {
        let Some(piece_path) = piece_paths.first() else { return Ok(Self::default()) };
        if let Some(visits) = &piece_path.visits
            && let Some(laned) = Self::in_lanes(visits, turns, grid)
        {
            return Ok(laned);
        }
        let width =
            if grid.cells_per_block.area() > 1 { 3.0 } else { (grid.side() * 0.2).clamp(1.5, 6.0) };
        let path = memory.concat(edges(piece_path, grid, Point::default()))?;
        Ok(Self { lines: vec![Primitive::line(ACCENT, width, path)], labels: Vec::new() })
    }

    fn in_lanes(visits: &[Visit], turns: usize, grid: PixelGrid) -> Option<Self> {
        let (segments, lane) = segments(visits, grid);
        if lane < MIN_LANE_WIDTH || segments.is_empty() {
            return None;
        }
        let width = (grid.side() * 0.06).max(3.0).min(lane * 0.3);
        let strokes = || segments.chunk_by(|_, next| next.follows);
        let path: String = strokes().map(|stroke| curve(stroke, grid)).collect();
        let start = strokes().map(|it| circle(grid.centre(it[0].ends[0]), width * 1.5)).collect();
        let lines = vec![
            Primitive::line(Colour::WHITE, width * 1.8, path.clone()),
            Primitive::line(ACCENT, width, path),
            Primitive::Shape(Shape::new(Colour::WHITE, ACCENT, width * 0.8, start)),
        ];
        let radius = (grid.side() * 0.12).max(MIN_BADGE_RADIUS);
        let labels = if lane >= radius * 1.7 {
            let badges = segments.iter().flat_map(|segment| badge(segment, radius));
            badges.chain(wait_tags(visits, turns, grid, radius)).collect()
        } else {
            let arrows = segments.iter().map(|segment| arrowhead(segment, width * 1.5)).collect();
            vec![Primitive::fill(ACCENT, arrows)]
        };
        Some(Self { lines, labels })
    }
}

/// A dotted line, a little off centre so that the player's route doesn't hide them.
pub fn of_pursuer(
    piece_path: &PiecePath,
    colour: Colour,
    grid: PixelGrid,
    memory: &mut Allowance,
) -> Result<Primitive, Stop> {
    let path = memory.concat(edges(piece_path, grid, grid.block_size * 0.25))?;
    Ok(Primitive::Dotted(Shape::line(colour, (grid.side() * 0.06).max(1.5), path)))
}

fn edges(piece_path: &PiecePath, grid: PixelGrid, shift: Point) -> impl Iterator<Item = String> {
    let along = move |step| {
        grid.lines(step, grid.block_size * 0.5 + shift, move |block| {
            piece_path.connects(block, step)
        })
    };
    along(Move::Right).chain(along(Move::Down))
}

/// The segments in order, and the width of the narrowest lane. As on a road, opposite directions
/// each keep to their right.
fn segments(visits: &[Visit], grid: PixelGrid) -> (Vec<Segment>, f32) {
    let mut segments = Vec::new();
    let mut shared = BTreeMap::<_, Vec<_>>::new();
    for [before, visit] in visits.array_windows().filter(|[_, visit]| visit.is_joined) {
        let (ends @ [from, to], turn) = ([before.cell, visit.cell], visit.turn);
        let (span, follows) = (grid.centre(to) - grid.centre(from), before.is_joined);
        shared.entry((from.min(to), from.max(to))).or_default().push((from < to, segments.len()));
        segments.push(Segment {
            middle: grid.centre(from) + span * 0.5,
            span,
            turn,
            follows,
            ends,
        });
    }
    let mut narrowest = f32::INFINITY;
    for ((from, to), mut lanes) in shared {
        lanes.sort_unstable();
        let (span, count) = (grid.centre(to) - grid.centre(from), lanes.len() as f32);
        let width = grid.side() * (0.82 / count).min(0.3);
        narrowest = narrowest.min(width);
        for (lane, (_, nth)) in lanes.into_iter().enumerate() {
            let offset = (lane as f32 - (count - 1.0) / 2.0) * width;
            segments[nth].middle =
                segments[nth].middle + span.perpendicular() * (offset / span.length());
        }
    }
    (segments, narrowest)
}

/// A smooth line from the first cell through the middle of every segment to the last.
fn curve(segments: &[Segment], grid: PixelGrid) -> String {
    let bend = |[from, to]: &[Segment; 2]| {
        let chord = to.middle - from.middle;
        // At a corner, Bézier handles grow with the lane's radius, so that lanes stay parallel.
        let handle = |span: Point| match from.span.dot(to.span) {
            ..0.0 => span * 0.7,
            _ => span * (0.55 * chord.dot(span).abs() / span.dot(span)),
        };
        format!(
            "C{} {} {}",
            from.middle + handle(from.span),
            to.middle - handle(to.span),
            to.middle
        )
    };
    let (first, last) = (&segments[0], &segments[segments.len() - 1]);
    let (start, end) = (grid.centre(first.ends[0]), grid.centre(last.ends[1]));
    let bends: String = segments.array_windows().map(bend).collect();
    let (enter, leave) = (first.middle - first.span * 0.3, last.middle + last.span * 0.3);
    format!("M{start}Q{enter} {}{bends}Q{leave} {end}", first.middle)
}

fn arrowhead(segment: &Segment, size: f32) -> String {
    let ahead = segment.span * (size / segment.span.length());
    let base = segment.middle - ahead * 0.8;
    format!(
        "M{}L{} {}z",
        segment.middle + ahead * 1.2,
        base + ahead.perpendicular(),
        base - ahead.perpendicular()
    )
}

/// The number of a move, on a disc that points in its direction.
fn badge(segment: &Segment, radius: f32) -> [Primitive; 3] {
    let ahead = segment.span * (radius / segment.span.length());
    let (base, wing) = (segment.middle + ahead * 0.6, ahead.perpendicular() * 0.8);
    let tip = format!("M{}L{} {}z", base - wing, segment.middle + ahead * 1.6, base + wing);
    let outline = circle(segment.middle, radius) + &tip;
    let font = Font::bold(radius * 1.4, Colour::WHITE);
    [
        Primitive::line(Colour::WHITE, radius * 0.25, outline.clone()),
        Primitive::fill(ACCENT, outline),
        Primitive::Text(font.centred(segment.turn.to_string(), segment.middle, radius * 1.7)),
    ]
}

/// A tag on each cell in which the player stays for some moves, such as "stay 4–6".
fn wait_tags(visits: &[Visit], turns: usize, grid: PixelGrid, radius: f32) -> Vec<Primitive> {
    let mut tags = BTreeMap::<Cell, Vec<String>>::new();
    let departures = visits.iter().skip(1).map(|visit| visit.turn).chain([turns + 1]);
    for (&Visit { cell, turn: arrival, .. }, departure) in visits.iter().zip(departures) {
        match departure - arrival {
            0 | 1 => {}
            2 => tags.entry(cell).or_default().push((arrival + 1).to_string()),
            _ => tags.entry(cell).or_default().push(format!("{}–{}", arrival + 1, departure - 1)),
        }
    }
    let tag = |(cell, turns): (Cell, Vec<String>)| {
        let (font, label) = (Font::bold(radius * 1.2, ACCENT), format!("stay {}", turns.join(",")));
        let centre = grid.centre(cell) - Point::new(0.0, grid.side() * 0.44 - radius * 0.85);
        let text = font.centred(label, centre, grid.side() * 0.8);
        let extent = Point::new(text.font.width(&text.content) + radius * 0.7, radius * 1.7);
        let pill = rounded_rect(centre - extent * 0.5, extent, radius * 0.5);
        [
            Primitive::Shape(Shape::new(Colour::WHITE, ACCENT, radius * 0.12, pill)),
            Primitive::Text(text),
        ]
    };
    tags.into_iter().flat_map(tag).collect()
}
