//! Cells from which a crate, or the like, can never get to where it is needed.
//!
//! Some objects must all end on certain cells, and no rule can take one off the board and put it
//! back elsewhere. They then travel only in the movement phase, by steps that the bounds allow. If
//! no chain of such steps leads from a cell to a goal, a position with one of them there is lost,
//! and so is every position after it. A `win` command would be another way to win, and `restart`
//! another way back, so a level that uses either is left alone.

use crate::puzzles::puzzlescript::bits::Bits;
use crate::puzzles::puzzlescript::compile::{Game, Picture, Rule, Thing};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::goals::{Goal, Quantifier};
use crate::puzzles::puzzlescript::parse::names::Meaning;
use crate::puzzles::puzzlescript::parse::syntax::Commands;
use crate::puzzles::puzzlescript::plan::bounds::Bounds;
use crate::puzzles::puzzlescript::run::board::Board;
use crate::puzzles::puzzlescript::run::program::Program;

/// A word of the board, and the bits in it that doom a position.
pub struct Doom(Vec<(usize, u64)>);

impl Doom {
    pub fn new(game: &Game, bounds: &Bounds, opening: &Picture, program: &Program) -> Self {
        let mut masks = Vec::new();
        if program.uses(Commands::WIN | Commands::RESTART) {
            return Self(masks);
        }
        let live: Vec<&Rule> = game.rules().filter(|rule| bounds.sites(rule).is_some()).collect();
        let demands = game.goals.iter().flat_map(|goal| demands(goal, bounds, opening, &live));
        for (objects, goals) in demands {
            let hopeful = leading_to(&objects, goals, bounds);
            for object in objects.iter() {
                let Some(plane) = program.layout.objects[object] else { continue };
                let dead = bounds.cells(object) - &hopeful;
                let words = (plane * program.grid.words()..).zip(dead.words().iter().copied());
                masks.extend(words.filter(|&(_, mask)| mask != 0));
            }
        }
        Self(masks)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn awaits(&self, board: &Board) -> bool {
        self.0.iter().any(|&(word, mask)| board.words[word] & mask != 0)
    }
}

/// Sets of objects, each with the cells on which every one of them must end if `goal` is to hold.
fn demands(goal: &Goal, bounds: &Bounds, opening: &Picture, rules: &[&Rule]) -> Vec<(Bits, Bits)> {
    let (Quantifier::All, Some(place)) = (goal.quantifier, &goal.place) else { return Vec::new() };
    let layers = bounds.layers;
    let on_one_layer = |meaning: &Meaning| {
        layers.shared_by(meaning.objects()).map(|_| layers.set(meaning.objects().iter().copied()))
    };
    let never_turns = |crosses: &dyn Fn(Thing, Thing) -> bool| {
        let mut terms = rules.iter().flat_map(|rule| rule.terms());
        !terms.any(|term| {
            term.victims().any(|old| !bounds.cells(old).is_empty() && crosses(old, term.put))
        })
    };
    // `all Crate on Target`, and no crate is ever destroyed.
    let subjects = on_one_layer(&goal.subject)
        .filter(|set| never_turns(&|old, new| set.contains(old) && !set.contains(new)));
    // `all Target on Crate`, and there will never be a crate to spare.
    let targets = bounds.always(&goal.subject);
    let places = on_one_layer(place).filter(|set| {
        let count: usize = set.iter().map(|object| opening[object].len()).sum();
        count <= targets.len() && never_turns(&|old, new| !set.contains(old) && set.contains(new))
    });
    subjects
        .map(|set| (set, bounds.possibly(place)))
        .into_iter()
        .chain(places.map(|set| (set, targets)))
        .collect()
}

/// The cells from which some steps of `objects` lead to one of `goals`.
fn leading_to(objects: &Bits, mut goals: Bits, bounds: &Bounds) -> Bits {
    let mut before = None;
    while before.replace(goals.len()) != Some(goals.len()) {
        for object in objects.iter() {
            for direction in Motion::DIRECTIONS {
                goals |= &(&bounds.grid.leading_to(&goals, direction)
                    & &bounds.leaving(object, direction));
            }
        }
    }
    goals
}
