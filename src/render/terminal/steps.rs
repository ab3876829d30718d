//! A replay as a list of its moves, for output that can't be animated.

use crate::model::Cell;
use crate::render::replay::Replay;
use crate::search::{Budget, Stop};

/// One line for each move: the cells that each piece steps through, and the status after it.
pub fn steps(replay: &Replay, budget: &Budget) -> Result<String, Stop> {
    let (mut text, mut paths) = (String::new(), Vec::<Vec<Option<Cell>>>::new());
    replay.for_each_scene(budget, |scene, timestamp| {
        paths.resize(scene.pieces.len(), Vec::new());
        paths.iter_mut().zip(&scene.pieces).for_each(|(path, piece)| path.push(piece.cell));
        if !timestamp.ends_turn || timestamp.turn == 0 {
            return;
        }
        let mut parts = vec![format!("{:>3} {}", timestamp.turn, replay.moves[timestamp.turn - 1])];
        for (path, piece) in paths.iter_mut().zip(&scene.pieces) {
            path.dedup();
            let place = |cell: &Option<Cell>| cell.map_or("gone".into(), |cell| cell.to_string());
            let places: Vec<_> = path.iter().skip(1).map(place).collect();
            parts.extend((!places.is_empty()).then(|| {
                format!("{} → {}", piece.sprite.symbol, places.join(" → ")).trim_start().to_owned()
            }));
            *path = vec![piece.cell];
        }
        parts.push(scene.status.clone());
        text += parts.join("   ").trim_end();
        text.push('\n');
    })?;
    Ok(text)
}
