//! Cuts a replay into the panels of a storyboard: one for each move that does more than walk.

use super::replay::Replay;
use crate::model::{Move, Position, plural};
use crate::search::{Budget, Stop};

/// Past this many, each panel covers several of the moves that matter.
const MAX_PANELS: usize = 100;
/// A label spells no more moves than this.
const MAX_SPELLED: usize = 16;

pub struct Storyboard<'a> {
    replay: &'a Replay,
    /// How many moves have been made by the end of each panel. The first shows the start.
    ends: Vec<usize>,
    /// Says what is left out, if anything is.
    pub note: Option<String>,
}

pub struct Panel {
    /// Such as "3. Moves 7–12".
    pub heading: String,
    pub letters: String,
    /// Its own moves, from where the panel before it ends.
    pub replay: Replay,
    pub end: Box<dyn Position>,
}

impl<'a> Storyboard<'a> {
    pub fn new(replay: &'a Replay, budget: &Budget) -> Result<Self, Stop> {
        let _memory = budget.reserve(2 * replay.moves.len() * size_of::<usize>())?;
        let (mut position, mut matter) = (replay.start.fork(), Vec::new());
        for (turn, &mv) in (1..).zip(&replay.moves) {
            budget.poll()?;
            if turn == replay.moves.len() || !position.only_walks(mv, budget)? {
                matter.push(turn);
            }
            position.step(mv, budget)?;
        }
        let stride = matter.len().div_ceil(MAX_PANELS).max(1);
        let ends =
            [0].into_iter().chain(matter.chunks(stride).map(|it| it[it.len() - 1])).collect();
        let note = (stride > 1)
            .then(|| format!("Each panel covers {} that matter.", plural(stride, "move")));
        Ok(Self { replay, ends, note })
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn for_each_panel(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(usize, Panel) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (mut position, mut made) = (self.replay.start.fork(), 0);
        for (nth, &end) in self.ends.iter().enumerate() {
            let moves = &self.replay.moves[made..end];
            let heading = match moves.len() {
                0 => "Start".into(),
                1 => format!("{nth}. Move {end}"),
                _ => format!("{nth}. Moves {}–{end}", made + 1),
            };
            let cut = moves.len().saturating_sub(MAX_SPELLED);
            let letters =
                format!("{}{}", if cut > 0 { "…" } else { "" }, Move::spell(&moves[cut..]));
            let mut replay = Replay::of(position, moves.to_vec());
            if nth + 1 == self.ends.len() {
                replay.highlight = self.replay.highlight.clone();
            }
            (position, made) = (replay.end(budget)?, end);
            visit(nth, Panel { heading, letters, replay, end: position.fork() })?;
        }
        Ok(())
    }
}
