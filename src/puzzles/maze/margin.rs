//! Finding the maze in a drawing whose exit lies outside it, beyond a gap in the outer wall.
//!
//! The *margin* is the lines on that side that are not part of the maze. Each is blank or all wall,
//! apart from the exit and the way to it.

use crate::format::text::Line;
use crate::model::Move;

/// Enough for a line with the exit, an extra line of wall, and a line between them.
pub const MAX_MARGIN: usize = 3;

/// A drawing without its margin.
pub struct Trimmed<'a> {
    pub lines: Vec<Line<'a>>,
    /// The line and column of the gap, counting from 0.
    pub gap: (usize, usize),
}

/// Each way to cut a margin off `lines`, the thinnest first.
pub fn trimmings<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = Trimmed<'a>> {
    let drawing = Drawing::new(lines);
    let margins = (1..=MAX_MARGIN).flat_map(|depth| Move::STEPS.map(|side| (side, depth)));
    margins.filter_map(move |(side, depth)| drawing.trim(side, depth))
}

/// Lines in their columns. Indents count here, since they place an exit that is above or to the
/// left.
struct Drawing<'a, 'b> {
    lines: &'b [Line<'a>],
    /// The indent that all lines share.
    left: usize,
    width: usize,
}

impl<'a, 'b> Drawing<'a, 'b> {
    fn new(lines: &'b [Line<'a>]) -> Self {
        let left = lines.iter().map(|line| line.indent().len()).min().unwrap_or(0);
        let right = lines.iter().map(|line| line.indent().len() + line.text.chars().count()).max();
        Self { lines, left, width: right.unwrap_or(0) - left }
    }

    fn symbol(&self, y: usize, x: usize) -> char {
        let line = self.lines[y];
        let nth = (self.left + x).checked_sub(line.indent().len());
        nth.and_then(|nth| line.text.chars().nth(nth)).unwrap_or(' ').to_ascii_uppercase()
    }

    /// The row or column that is `depth` in from `side`.
    fn strip(&self, side: Move, depth: usize) -> Vec<char> {
        let (height, width) = (self.lines.len(), self.width);
        match side {
            Move::Up => (0..width).map(|x| self.symbol(depth, x)).collect(),
            Move::Down => (0..width).map(|x| self.symbol(height - 1 - depth, x)).collect(),
            Move::Left => (0..height).map(|y| self.symbol(y, depth)).collect(),
            _ => (0..height).map(|y| self.symbol(y, width - 1 - depth)).collect(),
        }
    }

    /// How far along `side` the gap is, if the outer wall there lies behind a margin of `depth`.
    fn find_gap(&self, side: Move, depth: usize) -> Option<usize> {
        let margin: Vec<_> = (0..depth).map(|depth| self.strip(side, depth)).collect();
        let (exit_depth, along) = margin.iter().enumerate().find_map(|(depth, strip)| {
            Some((depth, strip.iter().position(|symbol| "EX".contains(*symbol))?))
        })?;
        let is_wall = |symbol: &char| "#+-|".contains(*symbol);
        let is_margin = |(depth, strip): (usize, &Vec<char>)| {
            let rest = || strip[..along].iter().chain(&strip[along + 1..]);
            let is_plain = rest().all(is_wall) || rest().all(|&symbol| symbol == ' ');
            let fits =
                if depth < exit_depth { is_wall(&strip[along]) } else { strip[along] == ' ' };
            is_plain && (fits || depth == exit_depth)
        };
        let has_gap = along % 2 == 1 && self.strip(side, depth)[along] == ' ';
        (has_gap && margin.iter().enumerate().all(is_margin)).then_some(along)
    }

    fn trim(&self, side: Move, depth: usize) -> Option<Trimmed<'a>> {
        let cut = |from: Move| if side == from { depth } else { 0 };
        let height = self.lines.len().checked_sub(cut(Move::Up) + cut(Move::Down))?;
        let width = self.width.checked_sub(cut(Move::Left) + cut(Move::Right))?;
        if [height, width].iter().any(|&length| length < 3 || length % 2 == 0) {
            return None;
        }
        let along = self.find_gap(side, depth)?;
        let gap = match side {
            Move::Up => (0, along),
            Move::Down => (height - 1, along),
            Move::Left => (along, 0),
            _ => (along, width - 1),
        };
        let clip = |&(mut line): &Line<'a>| {
            let offset = |x: usize| {
                let nth = (self.left + cut(Move::Left) + x).saturating_sub(line.indent().len());
                line.text.char_indices().nth(nth).map_or(line.text.len(), |(at, _)| at)
            };
            line.text = &line.text[offset(0)..offset(width)];
            line
        };
        Some(Trimmed {
            lines: self.lines[cut(Move::Up)..][..height].iter().map(clip).collect(),
            gap,
        })
    }
}
