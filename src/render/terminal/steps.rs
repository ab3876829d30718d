//! A replay as a list of its moves, for output that can't be animated.

use crate::model::Cell;
use crate::render::allowance::Allowance;
use crate::render::replay::Replay;
use crate::search::{Budget, Stop};

/// Where a piece is, and the cells that it has stepped through in this move, as text.
struct Trail {
    cell: Option<Cell>,
    steps: String,
}

/// One line for each move: the cells that each piece steps through, and the status after it.
pub fn steps(replay: &Replay, budget: &Budget) -> Result<String, Stop> {
    let (mut text, mut memory) = (String::new(), Allowance::new(budget));
    let start = replay.start.scene().pieces.into_iter();
    let mut trails: Vec<_> =
        start.map(|piece| Trail { cell: piece.cell, steps: String::new() }).collect();
    replay.for_each_scene(budget, |scene, timestamp| {
        for (trail, piece) in trails.iter_mut().zip(&scene.pieces) {
            if std::mem::replace(&mut trail.cell, piece.cell) != piece.cell {
                let place = piece.cell.map_or("gone".into(), |cell| cell.to_string());
                memory.append(&mut trail.steps, &format!(" → {place}"))?;
            }
        }
        if !timestamp.ends_turn || timestamp.turn == 0 {
            return Ok(());
        }
        text += &format!("{:>3} {}", timestamp.turn, replay.moves[timestamp.turn - 1]);
        for (trail, piece) in trails.iter_mut().zip(&scene.pieces) {
            if !trail.steps.is_empty() {
                trail.steps.insert(0, piece.sprite.symbol);
                text += "   ";
                memory.append(&mut text, trail.steps.trim_start())?;
                trail.steps.clear();
            }
        }
        text += format!("   {}", scene.status).trim_end();
        text.push('\n');
        Ok(())
    })?;
    Ok(text)
}
