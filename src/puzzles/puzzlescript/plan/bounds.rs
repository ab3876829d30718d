//! Where each thing can ever be in one level, and with which motions.
//!
//! The bounds start as the opening board and grow until no key, rule or movement leads out of
//! them. Each cell and layer is judged alone and the order of rules is ignored, so they hold too
//! much, never too little: every board that play reaches, even halfway through a rule, is inside.

use crate::puzzles::puzzlescript::bits::Bits;
use crate::puzzles::puzzlescript::compile::{Cell, Game, Layers, Picture, Rule, Term, Thing};
use crate::puzzles::puzzlescript::grid::{Grid, Motion, Motions};
use crate::puzzles::puzzlescript::parse::goals::{Goal, Quantifier};
use crate::puzzles::puzzlescript::parse::names::Meaning;

/// After this many word operations, a plane that grows at all grows to the whole board.
const PATIENCE: usize = 50_000_000;

pub struct Bounds<'a> {
    pub layers: &'a Layers,
    pub grid: &'a Grid,
    /// For each thing, its cells with each motion.
    moving: Vec<[Bits; 6]>,
    /// For each thing, the motions that it has anywhere.
    motions: Vec<Motions>,
    /// For each thing, its cells with whatever motion.
    cells: Vec<Bits>,
    /// Counts the times that a plane grew, and tells when each layer last did.
    clock: usize,
    grown_at: Vec<usize>,
    work: usize,
}

impl<'a> Bounds<'a> {
    fn nothing(layers: &'a Layers, grid: &'a Grid) -> Self {
        Self {
            layers,
            grid,
            moving: vec![std::array::from_fn(|_| grid.nowhere()); layers.things()],
            motions: vec![Motions::NONE; layers.things()],
            cells: vec![grid.nowhere(); layers.things()],
            clock: 0,
            grown_at: vec![0; layers.count()],
            work: 0,
        }
    }

    /// Bounds that assume nothing.
    pub fn anything(layers: &'a Layers, grid: &'a Grid) -> Self {
        let mut bounds = Self::nothing(layers, grid);
        for thing in 0..layers.things() {
            Motion::ALL.into_iter().for_each(|motion| bounds.grow(thing, motion, &grid.everywhere));
        }
        bounds
    }

    /// Bounds on all play from `opening`.
    pub fn reachable(game: &'a Game, grid: &'a Grid, opening: &Picture) -> Self {
        let layers = &game.layers;
        let mut bounds = Self::nothing(layers, grid);
        let mut vacant = vec![grid.everywhere.clone(); layers.count()];
        for (object, cells) in opening.iter().enumerate() {
            bounds.grow(object, Motion::Still, cells);
            vacant[layers.of(object)] = &vacant[layers.of(object)] - cells;
        }
        for (layer, cells) in vacant.iter().enumerate() {
            bounds.grow(layers.vacancy(layer), Motion::Still, cells);
        }
        let inputs: Vec<&Rule> =
            game.keys().iter().flat_map(|&key| &game.inputs[key as usize]).collect();
        let mut rules: Vec<(&Rule, Option<usize>)> =
            game.rules().map(|rule| (rule, None)).collect();
        rules.retain(|(rule, _)| rule.terms().any(Term::writes));
        bounds.saturate(|bounds| {
            // Letting the player walk as far as possible first saves most rounds of the rules.
            bounds.saturate(|bounds| {
                inputs.iter().for_each(|rule| bounds.follow(rule));
                (0..layers.objects + layers.count()).for_each(|thing| bounds.resolve(thing));
            });
            for (rule, followed_at) in &mut rules {
                if rule.terms().any(|term| Some(bounds.grown_at[term.layer]) > *followed_at) {
                    *followed_at = Some(bounds.clock);
                    bounds.follow(rule);
                }
            }
        });
        bounds
    }

    fn saturate(&mut self, mut round: impl FnMut(&mut Self)) {
        let mut before = None;
        while before.replace(self.clock) != Some(self.clock) {
            round(self);
        }
    }

    fn grow(&mut self, thing: Thing, motion: Motion, cells: &Bits) {
        self.work += self.grid.words();
        let plane = &mut self.moving[thing][motion as usize];
        if !cells.is_subset(plane) {
            *plane |= if self.work > PATIENCE { &self.grid.everywhere } else { cells };
            self.cells[thing] |= plane;
            self.motions[thing] = self.motions[thing].with(motion);
            self.clock += 1;
            self.grown_at[self.layers.of(thing)] = self.clock;
        }
    }

    /// Adds what `rule` can make.
    fn follow(&mut self, rule: &Rule) {
        self.work += self.grid.words() * rule.terms().count() * 4;
        let Some(sites) = self.sites(rule) else { return };
        let stride = self.grid.stride(rule.direction);
        for (part, sites) in rule.parts().zip(&sites) {
            for (cell, steps) in part.iter().zip(0..) {
                for term in cell.terms.iter().filter(|term| term.writes()) {
                    self.follow_term(term, rule.late, &sites.shifted(steps * stride));
                }
            }
        }
    }

    fn follow_term(&mut self, term: &Term, late: bool, at: &Bits) {
        let found = if late { Motions::only(Motion::Still) } else { term.motions_found() };
        for thing in self.layers.members(term.layer).iter().filter(|&thing| term.may_find(thing)) {
            for motion in self.motions[thing].common(found).iter() {
                let cells = &self.moving[thing][motion as usize] & at;
                self.grow(term.thing_after(thing), term.motion_after(motion), &cells);
            }
        }
    }

    /// Adds what the movement phase can make of `thing`.
    fn resolve(&mut self, thing: Thing) {
        let vacancy = self.layers.vacancy(self.layers.of(thing));
        for motion in self.motions[thing].iter().filter(|&motion| motion != Motion::Still) {
            let movers = self.moving[thing][motion as usize].clone();
            self.grow(thing, Motion::Still, &movers);
            if motion == Motion::Action || thing == vacancy {
                continue;
            }
            let leaving = self.leaving(thing, motion);
            let arriving = leaving.shifted(self.grid.stride(motion));
            self.grow(vacancy, Motion::Still, &leaving);
            self.grow(thing, Motion::Still, &arriving);
            // `no X` on the right takes an object away and leaves its motion to the next comer.
            for inherited in self.motions[vacancy].iter() {
                self.grow(
                    thing,
                    inherited,
                    &(&arriving & &self.moving[vacancy][inherited as usize]),
                );
            }
        }
    }

    /// For each part of `rule`, the cells at which it may start. `None` if the rule can't match.
    pub fn sites(&self, rule: &Rule) -> Option<Vec<Bits>> {
        let alive = |term: &Term| {
            term.things
                .iter()
                .any(|thing| self.motions[thing].common(term.motions) != Motions::NONE)
        };
        if !rule.terms().all(alive) {
            return None;
        }
        let sites = |part: &[Cell]| {
            let mut sites: Option<Bits> = None;
            for cell in part.iter().rev() {
                let mut here = sites.map_or_else(
                    || self.grid.everywhere.clone(),
                    |next| self.grid.leading_to(&next, rule.direction),
                );
                cell.terms.iter().for_each(|term| here &= &self.matching(term));
                sites = Some(here);
            }
            sites.filter(|sites| !sites.is_empty())
        };
        rule.parts().map(sites).collect()
    }

    fn matching(&self, term: &Term) -> Bits {
        let mut cells = self.grid.nowhere();
        for thing in term.things.iter() {
            if term.motions == Motions::ALL {
                cells |= &self.cells[thing];
            } else {
                term.motions
                    .iter()
                    .for_each(|motion| cells |= &self.moving[thing][motion as usize]);
            }
        }
        cells
    }

    /// Where `thing` may be.
    pub fn cells(&self, thing: Thing) -> &Bits {
        &self.cells[thing]
    }

    /// The motions that `thing` may have in one of the cells `at`.
    pub fn motions_at(&self, thing: Thing, at: &Bits) -> Motions {
        let found = self.motions[thing]
            .iter()
            .filter(|&motion| self.moving[thing][motion as usize].meets(at));
        found.fold(Motions::NONE, Motions::with)
    }

    /// The cells in which a layer may hold different things at different times.
    pub fn contested(&self, layer: usize) -> Bits {
        let (mut once, mut twice) = (self.grid.nowhere(), self.grid.nowhere());
        for thing in self.layers.members(layer).iter() {
            twice |= &(&once & &self.cells[thing]);
            once |= &self.cells[thing];
        }
        twice
    }

    /// Whether anything in `layer` ever has a motion.
    pub fn has_movement(&self, layer: usize) -> bool {
        let mut motions =
            self.layers.members(layer).iter().flat_map(|thing| self.motions[thing].iter());
        motions.any(|motion| motion != Motion::Still)
    }

    /// The cells from which `object` may take a step in `direction`.
    pub fn leaving(&self, object: Thing, direction: Motion) -> Bits {
        let vacant = &self.cells[self.layers.vacancy(self.layers.of(object))];
        &self.moving[object][direction as usize] & &self.grid.leading_to(vacant, direction)
    }

    /// The cells that may answer to a name.
    pub fn possibly(&self, meaning: &Meaning) -> Bits {
        self.join(meaning, |object| self.cells[object].clone())
    }

    /// Cells that answer to a name at all times.
    pub fn always(&self, meaning: &Meaning) -> Bits {
        self.join(meaning, |object| &self.cells[object] - &self.contested(self.layers.of(object)))
    }

    fn join(&self, meaning: &Meaning, cells: impl Fn(Thing) -> Bits) -> Bits {
        let planes = meaning.objects().iter().map(|&object| cells(object));
        if meaning.is_aggregate() {
            planes.fold(self.grid.everywhere.clone(), |all, next| &all & &next)
        } else {
            planes.fold(self.grid.nowhere(), |any, next| &any | &next)
        }
    }

    /// Whether `goal` can ever hold.
    pub fn allows(&self, goal: &Goal) -> bool {
        let place = |cells: fn(&Self, &Meaning) -> Bits| {
            goal.place
                .as_ref()
                .map_or_else(|| self.grid.everywhere.clone(), |place| cells(self, place))
        };
        match goal.quantifier {
            Quantifier::Some => self.possibly(&goal.subject).meets(&place(Self::possibly)),
            Quantifier::All => self.always(&goal.subject).is_subset(&place(Self::possibly)),
            Quantifier::No => !self.always(&goal.subject).meets(&place(Self::always)),
        }
    }
}
