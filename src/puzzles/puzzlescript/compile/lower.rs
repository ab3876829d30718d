//! From a rule's variants to [`Rule`]s: what each cell's words mean for each collision layer.

use super::expand::{Atom, Subject, Variant};
use super::layers::{Layers, clash};
use super::rule::{Cell, Rule, Term};
use crate::format::Fault;
use crate::puzzles::puzzlescript::grid::{Motion, Motions};
use crate::puzzles::puzzlescript::parse::Source;
use crate::puzzles::puzzlescript::parse::names::{Meaning, ObjectId};
use crate::puzzles::puzzlescript::parse::syntax::{self, Commands, Modifier};

/// Why a variant can never match.
enum Void {
    /// It asks for an object and for `no` such object.
    Denied,
    /// It asks for two objects on one layer.
    Crowded([ObjectId; 2]),
}

/// Variants that can't match are dropped, but a rule that is nothing but crowded is a fault.
pub fn rules(
    source: &Source,
    layers: &Layers,
    written: &syntax::Rule,
    variants: &[Variant],
) -> Result<Vec<Rule>, Fault> {
    let lowering = Lowering { source, layers, written };
    let (mut rules, mut crowded) = (Vec::new(), None);
    for variant in variants {
        match lowering.why_void(variant)? {
            None => rules.push(lowering.rule(variant)),
            Some(Void::Crowded(objects)) => crowded = crowded.or(Some(objects)),
            Some(Void::Denied) => {}
        }
    }
    match crowded {
        Some(objects) if rules.is_empty() => Err(clash(source, written.line, objects)),
        _ => Ok(rules),
    }
}

/// What a key does: it gives `motion` to each layer on which a cell holds the player.
pub fn input(layers: &Layers, player: &Meaning, motion: Motion) -> Vec<Rule> {
    let objects = layers.set(player.objects().iter().copied());
    let terms =
        (0..layers.count()).filter(|&layer| layers.members(layer).meets(&objects)).map(|layer| {
            Term {
                things: layers.members(layer) & &objects,
                halts: Motions::only(Motion::Still),
                push: motion,
                ..blank_term(layers, layer)
            }
        });
    let rule = |terms| Rule {
        line: 0,
        direction: Motion::Down,
        late: false,
        brackets: vec![vec![Cell { after_gap: false, terms }]],
        commands: Commands::NONE,
    };
    if player.is_aggregate() {
        vec![rule(terms.collect())]
    } else {
        terms.map(|term| rule(vec![term])).collect()
    }
}

/// A term that matches anything and changes nothing.
fn blank_term(layers: &Layers, layer: usize) -> Term {
    Term {
        layer,
        things: layers.members(layer).clone(),
        motions: Motions::ALL,
        replaces: layers.set([]),
        put: layers.vacancy(layer),
        halts: Motions::NONE,
        push: Motion::Still,
        rigid: false,
        stale: false,
    }
}

struct Lowering<'a> {
    source: &'a Source,
    layers: &'a Layers,
    written: &'a syntax::Rule,
}

impl Lowering<'_> {
    /// An object of the subject. Unless the subject follows `no`, all of them are on its layer.
    fn sample(&self, atom: &Atom) -> ObjectId {
        atom.subject.objects(self.source)[0]
    }

    fn layer(&self, atom: &Atom) -> usize {
        self.layers.of(self.sample(atom))
    }

    fn denied<'a>(&'a self, atoms: &'a [Atom]) -> impl Iterator<Item = ObjectId> {
        let denials = atoms.iter().filter(|atom| atom.modifier == Modifier::No);
        denials.flat_map(|atom| atom.subject.objects(self.source)).copied()
    }

    fn crowding(&self, atoms: &[Atom]) -> Option<[ObjectId; 2]> {
        wanted(atoms).enumerate().find_map(|(count, atom)| {
            let rival =
                wanted(atoms).take(count).find(|rival| self.layer(rival) == self.layer(atom))?;
            Some([self.sample(rival), self.sample(atom)])
        })
    }

    fn why_void(&self, variant: &Variant) -> Result<Option<Void>, Fault> {
        let mut crowded = None;
        for cell in &variant.cells {
            crowded = crowded.or_else(|| self.crowding(&cell.before));
            let is_wanted =
                |object| wanted(&cell.before).any(|atom| atom.subject == Subject::Object(object));
            if self.denied(&cell.before).any(is_wanted) {
                return Ok(Some(Void::Denied));
            }
            if let (None, Some(objects)) = (crowded, self.crowding(&cell.after)) {
                return Err(clash(self.source, self.written.line, objects));
            }
        }
        Ok(crowded.map(Void::Crowded))
    }

    fn rule(&self, variant: &Variant) -> Rule {
        let mut cells = variant.cells.iter();
        let mut brackets: Vec<Vec<Cell>> = Vec::new();
        for written in &self.written.brackets {
            let mut bracket: Vec<Cell> =
                cells.by_ref().take(written.len()).map(|cell| self.cell(cell)).collect();
            for cell in &mut bracket {
                brackets.iter().flatten().for_each(|earlier| mark_stale(cell, earlier));
            }
            brackets.push(bracket);
        }
        let &syntax::Rule { line, late, commands, .. } = self.written;
        Rule { line, direction: variant.direction, late, brackets, commands }
    }

    fn cell(&self, cell: &syntax::Cell<Atom>) -> Cell {
        let mut terms = Vec::new();
        for atom in wanted(&cell.before) {
            let term = self.term(&mut terms, self.layer(atom));
            term.things = self.layers.set(atom.subject.objects(self.source).iter().copied());
            term.motions = motion(atom).map_or(Motions::ALL, Motions::only);
            if let Modifier::Go(motion) = atom.modifier
                && self.written.rewrites
            {
                term.halts = Motions::only(motion);
            }
            let stays = wanted(&cell.after).any(|kept| self.layer(kept) == term.layer);
            if self.written.rewrites && !stays {
                term.replaces = self.layers.members(term.layer).clone();
                self.steer(term, Motion::Still);
            }
        }
        for object in self.denied(&cell.before) {
            self.term(&mut terms, self.layers.of(object)).things.remove(object);
        }
        for object in self.denied(&cell.after) {
            self.term(&mut terms, self.layers.of(object)).replaces.insert(object);
        }
        for atom in wanted(&cell.after) {
            let term = self.term(&mut terms, self.layer(atom));
            if let Subject::Object(object) = atom.subject {
                (term.replaces, term.put) = (self.layers.members(term.layer).clone(), object);
            }
            if let Some(motion) = motion(atom) {
                self.steer(term, motion);
            }
        }
        Cell { after_gap: cell.after_gap, terms }
    }

    fn term<'t>(&self, terms: &'t mut Vec<Term>, layer: usize) -> &'t mut Term {
        let index = terms.iter().position(|term| term.layer == layer).unwrap_or_else(|| {
            terms.push(blank_term(self.layers, layer));
            terms.len() - 1
        });
        &mut terms[index]
    }

    fn steer(&self, term: &mut Term, motion: Motion) {
        (term.halts, term.push, term.rigid) = (Motions::ALL, motion, self.written.rigid);
    }
}

fn wanted(atoms: &[Atom]) -> impl Iterator<Item = &Atom> {
    atoms.iter().filter(|atom| atom.modifier != Modifier::No)
}

fn motion(atom: &Atom) -> Option<Motion> {
    match atom.modifier {
        Modifier::Go(motion) => Some(motion),
        Modifier::Stationary => Some(Motion::Still),
        _ => None,
    }
}

/// Two brackets may match the same cell, and the earlier one is rewritten first.
fn mark_stale(cell: &mut Cell, earlier: &Cell) {
    let excludes = |term: &Term| {
        let other = earlier.term(term.layer);
        other.is_some_and(|other| {
            !other.things.meets(&term.things) || other.motions.common(term.motions) == Motions::NONE
        })
    };
    if !cell.terms.iter().any(excludes) {
        for term in &mut cell.terms {
            term.stale |= earlier.term(term.layer).is_some_and(Term::writes);
        }
    }
}
