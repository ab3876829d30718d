//! The difficulty curve, as SVG. Each point is a link to its level's row.

use super::words;
use crate::design::DesignReport;

const WIDTH: f64 = 1000.0;
const HEIGHT: f64 = 170.0;
const LEFT: f64 = 34.0;
const TOP: f64 = 14.0;
/// The most levels whose numbers are written under the axis.
const MAX_LABELS: usize = 30;

/// `levels` has each one's number and report. One without a difficulty is a mark on the axis.
pub fn svg(levels: &[(usize, Option<&DesignReport>)]) -> String {
    let difficulty = |nth: usize| levels[nth].1?.difficulty;
    let hardest = (0..levels.len()).filter_map(difficulty).fold(1.0, f64::max);
    let top = (hardest / 4.0).ceil() * 4.0;
    let x = |nth: usize| LEFT + (WIDTH - LEFT) * (nth as f64 + 0.5) / levels.len() as f64;
    let y = |difficulty: f64| TOP + HEIGHT * (1.0 - difficulty / top);
    let grid = (0..=4).map(|nth| {
        let (value, at) = (top * f64::from(nth) / 4.0, y(top * f64::from(nth) / 4.0));
        format!("<path class=\"grid\" d=\"M{LEFT} {at:.1}H{WIDTH}\"/><text x=\"14\" y=\"{:.1}\">{value}</text>", at + 4.0)
    });
    // The line has a gap at each level without a difficulty.
    let line = (0..levels.len()).filter_map(|nth| {
        let joins = nth.checked_sub(1).and_then(difficulty).is_some();
        Some(format!("{}{:.1} {:.1}", if joins { 'L' } else { 'M' }, x(nth), y(difficulty(nth)?)))
    });
    let radius = (400.0 / levels.len() as f64).clamp(1.5, 5.0);
    let point = |(nth, &(number, report)): (usize, &(usize, Option<&DesignReport>))| {
        let (x, result) = (x(nth), report.map_or("not read", |it| words::result(&it.verdict)));
        let (mark, about) = match difficulty(nth) {
            Some(it) => (
                format!("<circle cx=\"{x:.1}\" cy=\"{:.1}\" r=\"{radius:.1}\"/>", y(it)),
                format!("difficulty {it:.1}"),
            ),
            None => {
                let (class, sign) =
                    if result == "unsolvable" { (result, '×') } else { ("unknown", '?') };
                (
                    format!(
                        "<text class=\"mark {class}\" x=\"{x:.1}\" y=\"{:.1}\">{sign}</text>",
                        y(0.0) - 5.0
                    ),
                    result.into(),
                )
            }
        };
        let label = nth.is_multiple_of(levels.len().div_ceil(MAX_LABELS));
        let label =
            label.then(|| format!("<text x=\"{x:.1}\" y=\"{:.1}\">{number}</text>", y(0.0) + 18.0));
        format!(
            "<a href=\"#level-{nth}\"><title>Level {number}: {about}</title>{mark}{}</a>",
            label.unwrap_or_default()
        )
    };
    format!(
        "<svg viewBox=\"0 0 {WIDTH} {}\" role=\"group\" aria-label=\"Difficulty by level\">{}\
         <path class=\"line\" d=\"{}\"/>{}</svg>",
        TOP + HEIGHT + 24.0,
        String::from_iter(grid),
        String::from_iter(line),
        String::from_iter(levels.iter().enumerate().map(point)),
    )
}
