//! The [audit](crate::search::audit) of the packed rules, and of calling a maze walled off.

use super::packed::PackedRules;
use super::tests::random_maze;
use crate::generate::Dice;
use crate::model::{Puzzle, Size};
use crate::puzzles::audit::check_verdicts;
use crate::search::Rules;
use crate::search::audit::{StateGraph, audit_each, pack, plain_moves, scaled, unpack};

#[test]
fn every_claim_holds_in_every_state() {
    audit_each(0..scaled(600), &["winnable", "walled off", "packed"], |seed, audit| {
        let mut dice = Dice::new(seed, 0);
        let size = dice.within(Size::new(6, 6));
        let maze = random_maze(&mut dice, size);
        audit.level = maze.text();
        let Some(graph) = StateGraph::of(&maze, 2000) else { return };
        let distances = graph.distances();
        check_verdicts(&maze, (&graph, &distances), 4, audit);
        for (key, distance) in graph.keys.iter().zip(distances) {
            let is_walled_off = maze.walled_off(unpack(&maze, key).hero).is_some();
            assert!(!is_walled_off || distance.is_none());
            audit.note("walled off", is_walled_off);
        }
        if let Some(packed) = PackedRules::new(&maze, &maze.start) {
            graph.keys_under(pack(&packed, &packed.start().0), plain_moves(&packed));
            audit.note("packed", true);
        }
    });
}
