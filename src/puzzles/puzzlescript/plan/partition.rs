//! Which occupants play alike, and which rules only change how the board looks.
//!
//! This is partition refinement. The occupants of each layer are split into classes until two of
//! one class can't be told apart by any win condition, nor by any rule that does more than swap
//! occupants within a class. Boards that differ only within classes then match those rules at the
//! same cells, move alike and win alike, and so turn into boards that again differ only within
//! classes.
//!
//! A cosmetic change can keep a rule group running for more rounds, but those rounds do nothing
//! else. It can also prolong an `again` chain or use up a loop's rounds, which does affect play. So
//! those two are not [`SAFE_FOR_COSMETICS`].

use super::bounds::Bounds;

use crate::puzzles::puzzlescript::compile::{
    CompiledGame, Features, Layers, Occupant, OccupantSet, Rule, Term,
};
use crate::puzzles::puzzlescript::parse::syntax::Commands;
use crate::search::Stop;

/// With these, a cosmetic change stays cosmetic.
pub const SAFE_FOR_COSMETICS: Features = Features::basic_and(&[
    Features::CHECKPOINT,
    Features::RESTART,
    Features::WIN,
    Features::RANDOM_GROUP,
    Features::DRAW,
]);

/// The classes of occupants that nothing has told apart so far.
pub struct Partition<'a> {
    layers: &'a Layers,
    /// The occupants that the level can hold. The others are in no class.
    pub present: OccupantSet,
    /// For each occupant, the highest-numbered one of its class: the vacancy, if that is in the
    /// class.
    leaders: Vec<Occupant>,
    /// For each layer, whether anything in it moves.
    has_movement: Vec<bool>,
    /// For each layer, whether it can affect play. All of an irrelevant layer merges into its
    /// vacancy.
    pub relevant: Vec<bool>,
    /// Counts refinements, to detect the fixpoint.
    splits: usize,
}

impl<'a> Partition<'a> {
    pub fn new(game: &'a CompiledGame, bounds: &Bounds) -> Result<Self, Stop> {
        let rules = bounds.live(game.rules().chain(game.inputs.iter().flatten()))?;
        let (layers, present) = (&game.layers, bounds.present());
        let leader = |occupant| {
            (layers.members(layers.of(occupant)) & &present)
                .ones()
                .next_back()
                .filter(|_| present.contains(occupant))
        };
        let mut partition = Self {
            layers,
            leaders: (0..layers.occupant_count())
                .map(|occupant| leader(occupant).unwrap_or(occupant))
                .collect(),
            present,
            has_movement: (0..layers.count()).map(|layer| bounds.has_movement(layer)).collect(),
            relevant: vec![false; layers.count()],
            splits: 0,
        };
        let must_move = game.source.prelude.require_player_movement.then_some(&game.player);
        for meaning in game
            .win_conditions
            .iter()
            .flat_map(|condition| condition.target.iter().chain([&condition.subject]))
            .chain(must_move)
        {
            let objects = layers.set(meaning.objects().iter().copied());
            for layer in objects.ones().map(|object| layers.of(object)) {
                partition.mark_relevant(layer);
                partition.split(layer, &objects, None);
            }
        }
        let mut before = None;
        while before.replace(partition.splits) != Some(partition.splits) {
            for rule in &rules {
                bounds.budget.poll()?;
                if partition.affects_play(rule) {
                    rule.terms().for_each(|term| partition.refine(term));
                }
            }
        }
        Ok(partition)
    }

    /// The occupant that stands for all of a class.
    pub fn representative(&self, occupant: Occupant) -> Occupant {
        let layer = self.layers.of(occupant);
        if self.relevant[layer] { self.leaders[occupant] } else { self.layers.vacancy(layer) }
    }

    /// Whether `rule` may do more than swap occupants for others of their class.
    pub fn affects_play(&self, rule: &Rule) -> bool {
        rule.commands != Commands::NONE || rule.possible_terms().any(|term| self.has_effect(term))
    }

    pub fn has_effect(&self, term: &Term) -> bool {
        let changes_class = |occupant| {
            self.present.contains(occupant)
                && self.leaders[occupant] != self.leaders[term.new_occupant]
        };
        term.rigid
            || term.overwritten().any(changes_class)
            || (self.relevant[term.layer] && self.has_movement[term.layer] && term.changes_motion())
    }

    /// Splits classes until `term` treats the occupants of each alike.
    fn refine(&mut self, term: &Term) {
        self.split(term.layer, &term.occupants, None);
        self.split(term.layer, &term.replaced_occupants, Some(self.leaders[term.new_occupant]));
        let tests_motion = !term.motions.is_all();
        if term.rigid || (tests_motion && self.has_movement[term.layer]) {
            self.mark_relevant(term.layer);
        }
    }

    /// Records that `layer` affects play. If anything in it moves, its vacancy needs a class of its
    /// own, since objects block movement and a vacancy does not.
    fn mark_relevant(&mut self, layer: usize) {
        if !std::mem::replace(&mut self.relevant[layer], true) {
            self.splits += 1;
            if self.has_movement[layer] {
                self.split(layer, &self.layers.set([self.layers.vacancy(layer)]), None);
            }
        }
    }

    /// Splits each class of `layer` into those in `occupants` and the rest, except for the class
    /// whose leader is `exempt`.
    fn split(&mut self, layer: usize, occupants: &OccupantSet, exempt: Option<Occupant>) {
        let members = self.layers.members(layer) & &self.present;
        let find_misplaced = |partition: &Self| {
            let differs = |&occupant: &Occupant| {
                occupants.contains(occupant) != occupants.contains(partition.leaders[occupant])
            };
            members
                .ones()
                .filter(|&occupant| Some(partition.leaders[occupant]) != exempt)
                .rfind(differs)
        };
        while let Some(leader) = find_misplaced(self) {
            let old = self.leaders[leader];
            for occupant in members
                .ones()
                .filter(|&occupant| occupants.contains(occupant) == occupants.contains(leader))
            {
                if self.leaders[occupant] == old {
                    self.leaders[occupant] = leader;
                }
            }
            self.splits += 1;
            self.mark_relevant(layer);
        }
    }
}
