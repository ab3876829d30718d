//! Dead cells, as in Sokoban: those from which an object can never get to where it is needed.
//!
//! Suppose that a win condition needs some objects all to end on target cells, and that no rule can
//! take one off the board and put it back elsewhere. They then travel only in the movement phase,
//! by steps that the bounds allow. If no chain of such steps leads from a cell to a target, a
//! position with one of them on that cell is lost, and so is every position after it.
//!
//! A `win` command would be another way to win, and `restart` a way back, so a level that uses
//! either has no dead cells.

use crate::puzzles::puzzlescript::bitboard::Bitboard;
use crate::puzzles::puzzlescript::compile::{
    CompiledGame, ObjectPlanes, Occupant, OccupantSet, Rule,
};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::names::Meaning;
use crate::puzzles::puzzlescript::parse::syntax::Commands;
use crate::puzzles::puzzlescript::parse::win_conditions::{Quantifier, WinCondition};
use crate::puzzles::puzzlescript::plan::bounds::Bounds;
use crate::puzzles::puzzlescript::run::board::Board;
use crate::puzzles::puzzlescript::run::program::Program;
use crate::search::Stop;

/// Pairs of an index into the board's words and a mask of the bits there that mean a deadlock.
pub struct DeadCells(Vec<(usize, u64)>);

impl DeadCells {
    pub fn new(
        game: &CompiledGame,
        bounds: &Bounds,
        initial: &ObjectPlanes,
        program: &Program,
    ) -> Result<Self, Stop> {
        let mut masks = Vec::new();
        if program.uses(Commands::WIN | Commands::RESTART) {
            return Ok(Self(masks));
        }
        let live = bounds.live(game.rules())?;
        let requirements = game
            .win_conditions
            .iter()
            .flat_map(|condition| requirements(condition, bounds, initial, &live));
        for (objects, targets) in requirements {
            let alive = cells_reaching(&objects, targets, bounds)?;
            for object in objects.ones() {
                let Some(plane) = program.layout.objects[object] else { continue };
                let dead = bounds.cells(object) - &alive;
                let words = (plane * program.grid.words()..).zip(dead.words().iter().copied());
                masks.extend(words.filter(|&(_, mask)| mask != 0));
            }
        }
        Ok(Self(masks))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether some object stands on one of its dead cells.
    #[inline]
    pub fn is_deadlocked(&self, board: &Board) -> bool {
        self.0.iter().any(|&(word, mask)| board.words[word] & mask != 0)
    }
}

/// Sets of objects, each with the cells on which all of them must end for `condition` to hold.
fn requirements(
    condition: &WinCondition,
    bounds: &Bounds,
    initial: &ObjectPlanes,
    rules: &[&Rule],
) -> Vec<(OccupantSet, Bitboard)> {
    let (Quantifier::All, Some(target)) = (condition.quantifier, &condition.target) else {
        return Vec::new();
    };
    let layers = bounds.layers;
    let on_one_layer = |meaning: &Meaning| {
        layers.shared_by(meaning.objects()).map(|_| layers.set(meaning.objects().iter().copied()))
    };
    let never_replaces = |is_forbidden: &dyn Fn(Occupant, Occupant) -> bool| {
        let mut terms = rules.iter().flat_map(|rule| rule.terms());
        !terms.any(|term| {
            term.overwritten()
                .any(|old| !bounds.cells(old).is_empty() && is_forbidden(old, term.new_occupant))
        })
    };
    // `all Crate on Target`, and no crate is ever destroyed.
    let subjects = on_one_layer(&condition.subject)
        .filter(|set| never_replaces(&|old, new| set.contains(old) && !set.contains(new)));
    // `all Target on Crate`, and there are never more crates than targets.
    let targets = bounds.certain_cells(&condition.subject);
    let covers = on_one_layer(target).filter(|set| {
        let count: usize = set.ones().map(|object| initial[object].len()).sum();
        count <= targets.len()
            && never_replaces(&|old, new| !set.contains(old) && set.contains(new))
    });
    subjects
        .map(|set| (set, bounds.possible_cells(target)))
        .into_iter()
        .chain(covers.map(|set| (set, targets)))
        .collect()
}

/// The cells from which a chain of steps by `objects` can reach one of `targets`.
fn cells_reaching(
    objects: &OccupantSet,
    mut targets: Bitboard,
    bounds: &Bounds,
) -> Result<Bitboard, Stop> {
    let mut before = None;
    while before.replace(targets.len()) != Some(targets.len()) {
        bounds.budget.poll()?;
        for object in objects.ones() {
            for direction in Motion::DIRECTIONS {
                targets |= &(&bounds.grid.predecessors(&targets, direction)
                    & &bounds.departures(object, direction));
            }
        }
    }
    Ok(targets)
}
