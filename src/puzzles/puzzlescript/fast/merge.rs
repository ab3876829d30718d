//! Merges things that differ only in looks: the sprites of a player who faces four ways, or a trail
//! that nothing ever reads, which is as good as an empty cell.
//!
//! The things of each layer are split into classes until no win condition, and no rule that does
//! more than swap a thing for another of its class, can tell two of a class apart. Boards that
//! differ only within classes then match those rules at the same cells, move alike and win alike,
//! and so turn into boards that again differ only within classes. One thing can stand for its class.
//!
//! A cosmetic change can still keep a group going for more rounds, but those find nothing else to
//! do. It can also prolong an `again` chain or exhaust a loop, which does affect play, so a level
//! that uses either is left alone.

use crate::puzzles::puzzlescript::bits::Bits;
use crate::puzzles::puzzlescript::compile::{Game, Layers, Picture, Rule, Term, Thing};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::syntax::Commands;
use crate::puzzles::puzzlescript::plan::bounds::Bounds;

pub struct Merger {
    /// For each thing, the one that stands for its class.
    stand_ins: Vec<Thing>,
}

impl Merger {
    /// The merger and the merged game, unless there is nothing to merge.
    pub fn new(game: &Game, bounds: &Bounds) -> Option<(Self, Game)> {
        let is_live = |rule: &&Rule| bounds.sites(rule).is_some();
        let mut looped = game
            .early
            .iter()
            .chain(&game.late)
            .filter(|block| block.looped)
            .flat_map(|block| block.rules());
        let live: Vec<&Rule> =
            game.rules().chain(game.inputs.iter().flatten()).filter(is_live).collect();
        if looped.any(|rule| is_live(&rule))
            || live.iter().any(|rule| rule.commands.has(Commands::AGAIN))
        {
            return None;
        }
        let classes = Classes::coarsest(game, bounds, &live);
        let merger = Self {
            stand_ins: (0..game.layers.things()).map(|thing| classes.stand_in(thing)).collect(),
        };
        if classes.present.iter().all(|thing| merger.stand_ins[thing] == thing) {
            return None;
        }
        let mut merged = game.clone();
        let groups =
            merged.early.iter_mut().chain(&mut merged.late).flat_map(|block| &mut block.groups);
        for rules in groups.map(|group| &mut group.rules).chain(&mut merged.inputs) {
            rules.retain(|rule| classes.matters(rule) && is_live(&rule));
            for cell in rules.iter_mut().flat_map(|rule| &mut rule.brackets).flatten() {
                cell.terms.retain(|term| classes.seen[term.layer]);
                cell.terms.iter_mut().for_each(|term| term.put = merger.stand_ins[term.put]);
            }
        }
        Some((merger, merged))
    }

    pub fn merge(&self, picture: &Picture) -> Picture {
        let mut merged: Picture =
            picture.iter().map(|cells| Bits::empty(64 * cells.words().len())).collect();
        for (cells, &stand_in) in picture.iter().zip(&self.stand_ins) {
            if let Some(plane) = merged.get_mut(stand_in) {
                *plane |= cells;
            }
        }
        merged
    }
}

struct Classes<'a> {
    layers: &'a Layers,
    /// The things that the level can hold. The others are in no class.
    present: Bits,
    /// For each thing, the greatest of its class, which is the vacancy if that is among them.
    leaders: Vec<Thing>,
    /// For each layer, whether anything in it moves.
    moves: Vec<bool>,
    /// For each layer, whether it has any bearing on play.
    seen: Vec<bool>,
    splits: usize,
}

impl<'a> Classes<'a> {
    fn coarsest(game: &'a Game, bounds: &Bounds, rules: &[&Rule]) -> Self {
        let layers = &game.layers;
        let present =
            layers.set((0..layers.things()).filter(|&thing| !bounds.cells(thing).is_empty()));
        let leader = |thing| {
            (layers.members(layers.of(thing)) & &present)
                .iter()
                .last()
                .filter(|_| present.contains(thing))
        };
        let mut classes = Self {
            layers,
            leaders: (0..layers.things()).map(|thing| leader(thing).unwrap_or(thing)).collect(),
            present,
            moves: (0..layers.count()).map(|layer| bounds.has_movement(layer)).collect(),
            seen: vec![false; layers.count()],
            splits: 0,
        };
        let must_move = game.source.prelude.require_player_movement.then_some(&game.player);
        for meaning in game
            .goals
            .iter()
            .flat_map(|goal| goal.place.iter().chain([&goal.subject]))
            .chain(must_move)
        {
            let objects = layers.set(meaning.objects().iter().copied());
            for layer in objects.iter().map(|object| layers.of(object)) {
                classes.see(layer);
                classes.split(layer, &objects, None);
            }
        }
        let mut before = None;
        while before.replace(classes.splits) != Some(classes.splits) {
            for rule in rules {
                if classes.matters(rule) {
                    rule.terms().for_each(|term| classes.respect(term));
                }
            }
        }
        classes
    }

    fn stand_in(&self, thing: Thing) -> Thing {
        let layer = self.layers.of(thing);
        if self.seen[layer] { self.leaders[thing] } else { self.layers.vacancy(layer) }
    }

    /// Whether `rule` may do more than swap things for others of their class.
    fn matters(&self, rule: &Rule) -> bool {
        let has_effect = |term: &Term| {
            let shows = |thing| {
                self.present.contains(thing) && self.leaders[thing] != self.leaders[term.put]
            };
            term.rigid
                || term.victims().any(shows)
                || (self.seen[term.layer] && self.moves[term.layer] && term.steers())
        };
        rule.commands != Commands::NONE || rule.terms().any(has_effect)
    }

    /// Splits classes until `term` treats the things of each alike.
    fn respect(&mut self, term: &Term) {
        self.split(term.layer, &term.things, None);
        self.split(term.layer, &term.replaces, Some(self.leaders[term.put]));
        let asks_about_motion = !Motion::ALL.iter().all(|&motion| term.motions.contains(motion));
        if term.rigid || (asks_about_motion && self.moves[term.layer]) {
            self.see(term.layer);
        }
    }

    /// In a layer that bears on play, any object blocks a mover where a vacancy does not.
    fn see(&mut self, layer: usize) {
        if !std::mem::replace(&mut self.seen[layer], true) {
            self.splits += 1;
            if self.moves[layer] {
                self.split(layer, &self.layers.set([self.layers.vacancy(layer)]), None);
            }
        }
    }

    /// Parts `things` from the rest in each class of `layer`, but for the class that `spared` leads.
    fn split(&mut self, layer: usize, things: &Bits, spared: Option<Thing>) {
        let members = self.layers.members(layer) & &self.present;
        let stray = |classes: &Self| {
            let differs =
                |&thing: &Thing| things.contains(thing) != things.contains(classes.leaders[thing]);
            members
                .iter()
                .filter(|&thing| Some(classes.leaders[thing]) != spared)
                .filter(differs)
                .last()
        };
        while let Some(leader) = stray(self) {
            let old = self.leaders[leader];
            for thing in
                members.iter().filter(|&thing| things.contains(thing) == things.contains(leader))
            {
                if self.leaders[thing] == old {
                    self.leaders[thing] = leader;
                }
            }
            self.splits += 1;
            self.see(layer);
        }
    }
}
