//! Expands a written rule into *variants*: one for each direction, each motion of a word such as
//! `moving`, and each member of a property that spans layers or that the right-hand side must
//! infer.
//!
//! Variants run in the order in which they are made here, so that order must be the reference
//! engine's.

use std::collections::HashSet;

use super::layers::Layers;

use crate::format::Fault;
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::Source;
use crate::puzzles::puzzlescript::parse::names::{Meaning, Name, ObjectId};
use crate::puzzles::puzzlescript::parse::syntax::{Cell, Item, Modifier, MotionClass, Rule};

/// A limit on all variants of a game together, counting each cell and each object in it.
const MAX_EXPANDED_SIZE: usize = 2_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Object(ObjectId),
    Property(Name),
}

/// One entry in a cell of a rule, such as `> Player`. Aggregates have been replaced by their
/// objects.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Atom {
    pub modifier: Modifier,
    pub subject: Subject,
}

impl Subject {
    pub fn objects<'a>(&'a self, source: &'a Source) -> &'a [ObjectId] {
        match self {
            Self::Object(object) => std::slice::from_ref(object),
            Self::Property(name) => source.names[*name].meaning.objects(),
        }
    }
}

/// A rule in one direction. Once it is expanded, each modifier is absent, `no`, `stationary`, random or one
/// motion, and each property not after `no` lies on one layer.
pub struct Variant {
    pub direction: Motion,
    /// The cells of all brackets, end to end.
    pub cells: Vec<Cell<Atom>>,
}

/// A word on the left-hand side that stands for several alternatives. Each variant picks one.
#[derive(PartialEq)]
struct Choice {
    cell: usize,
    subject: Subject,
    /// The motions to choose from, or `None` to choose among the subject's members.
    motion_class: Option<MotionClass>,
}

pub struct Expander<'a> {
    source: &'a Source,
    layers: &'a Layers,
    size: usize,
}

impl<'a> Expander<'a> {
    pub fn new(source: &'a Source, layers: &'a Layers) -> Self {
        Self { source, layers, size: 0 }
    }

    pub fn variants(&mut self, rule: &Rule) -> Result<Vec<Variant>, Fault> {
        let mut variants = Vec::new();
        for forward in directions(rule) {
            let template = self.orient(rule, forward);
            self.expand(rule, &template, &mut variants)
                .map_err(|message| self.source.fault(rule.line, message))?;
        }
        // Of two equal variants, keep the later one.
        let has_direction = rule.brackets.iter().any(|cells| cells.len() > 1);
        let mut seen = HashSet::new();
        let latest_first = variants.iter().rev();
        let mut is_new: Vec<bool> = latest_first
            .map(|v| seen.insert((has_direction.then_some(v.direction), &v.cells)))
            .collect();
        variants.retain(|_| is_new.pop() == Some(true));
        Ok(variants)
    }

    /// The rule in one direction. Without an ellipsis, up and left become down and right, reversed.
    fn orient(&self, rule: &Rule, forward: Motion) -> Variant {
        let has_ellipsis = rule.brackets.iter().flatten().any(|cell| cell.after_ellipsis);
        let reverse = !has_ellipsis && matches!(forward, Motion::Up | Motion::Left);
        let mut cells = Vec::new();
        for bracket in &rule.brackets {
            let start = cells.len();
            cells.extend(bracket.iter().map(|cell| Cell {
                after_ellipsis: cell.after_ellipsis,
                lhs: self.atoms(&cell.lhs, forward),
                rhs: self.atoms(&cell.rhs, forward),
            }));
            if reverse {
                cells[start..].reverse();
            }
        }
        Variant { direction: if reverse { forward.rotated(2) } else { forward }, cells }
    }

    fn atoms(&self, items: &[Item], forward: Motion) -> Vec<Atom> {
        let (mut atoms, mut last) = (Vec::new(), Vec::new());
        for item in items {
            let modifier = match item.modifier {
                Modifier::Relative(quarters) => Modifier::Absolute(forward.rotated(quarters)),
                other => other,
            };
            let atom = |&object| Atom { modifier, subject: Subject::Object(object) };
            match &self.source.names[item.name].meaning {
                Meaning::Object(object) => atoms.push(atom(object)),
                Meaning::Property(_) => {
                    atoms.push(Atom { modifier, subject: Subject::Property(item.name) })
                }
                Meaning::Aggregate(objects) => {
                    atoms.push(atom(&objects[0]));
                    last.extend(objects[1..].iter().map(atom));
                }
            }
        }
        atoms.append(&mut last);
        atoms
    }

    fn expand(
        &mut self,
        rule: &Rule,
        template: &Variant,
        variants: &mut Vec<Variant>,
    ) -> Result<(), String> {
        let size: usize =
            template.cells.iter().map(|cell| 1 + cell.lhs.len() + cell.rhs.len()).sum();
        let choices = self.choices(&template.cells);
        let options = |choice: &Choice| match choice.motion_class {
            Some(motion_class) => motion_class.motions(template.direction).len(),
            None => choice.subject.objects(self.source).len(),
        };
        let count = choices.iter().map(options).fold(1, usize::saturating_mul);
        self.size = self.size.saturating_add(count.saturating_mul(size));
        if self.size > MAX_EXPANDED_SIZE {
            return Err(
                "with this rule, the game's properties and directions expand to too many rules"
                    .to_owned(),
            );
        }
        let mut picks = vec![0; choices.len()];
        for mut number in 0..count {
            // The last choice varies fastest.
            for (pick, choice) in picks.iter_mut().zip(&choices).rev() {
                (number, *pick) = (number / options(choice), number % options(choice));
            }
            let mut cells = template.cells.clone();
            for (index, cell) in cells.iter_mut().enumerate() {
                let left = &template.cells[index].lhs;
                for atom in cell.lhs.iter_mut().chain(&mut cell.rhs) {
                    *atom = self.substitute(
                        *atom,
                        (index, left),
                        template.direction,
                        &choices,
                        &picks,
                    )?;
                }
                if !rule.late {
                    self.make_spawned_objects_stationary(cell);
                }
            }
            variants.push(Variant { direction: template.direction, cells });
        }
        Ok(())
    }

    /// The choices in the order of expansion: motions from the last cell backwards, then properties
    /// from the first cell on.
    fn choices(&self, cells: &[Cell<Atom>]) -> Vec<Choice> {
        let mut choices = Vec::new();
        for (cell, contents) in cells.iter().enumerate().rev() {
            for &Atom { modifier, subject } in &contents.lhs {
                if let Modifier::AnyOf(motion_class) = modifier {
                    let choice = Choice { cell, subject, motion_class: Some(motion_class) };
                    choices.extend((!choices.contains(&choice)).then_some(choice));
                }
            }
        }
        let inferred_in = |cell: &Cell<Atom>| {
            let rhs_only =
                properties(&cell.rhs).filter(|&subject| !has_property(&cell.lhs, subject));
            rhs_only.collect::<Vec<_>>()
        };
        let inferred: HashSet<Subject> = cells.iter().flat_map(inferred_in).collect();
        for (cell, contents) in cells.iter().enumerate() {
            let spans_layers =
                |subject: &Subject| self.layers.shared_by(subject.objects(self.source)).is_none();
            let split = properties(&contents.lhs)
                .filter(|subject| inferred.contains(subject) || spans_layers(subject));
            choices.extend(split.map(|subject| Choice { cell, subject, motion_class: None }));
        }
        choices
    }

    /// Makes one atom concrete, given a pick for each choice. A word on the right takes the pick of
    /// the same word in the same cell on the left, or else of its only occurrence on the left.
    fn substitute(
        &self,
        atom: Atom,
        (cell, left): (usize, &[Atom]),
        direction: Motion,
        choices: &[Choice],
        picks: &[usize],
    ) -> Result<Atom, String> {
        let only = |fits: &dyn Fn(&Choice) -> bool| {
            let mut fitting = choices.iter().zip(picks).filter(|(choice, _)| fits(choice));
            fitting.next().filter(|_| fitting.next().is_none()).map(|(_, &pick)| pick)
        };
        let nearest = |motion_class| {
            let same = |choice: &Choice| {
                choice.motion_class == motion_class && choice.subject == atom.subject
            };
            only(&|choice| same(choice) && choice.cell == cell).or_else(|| only(&same))
        };
        let mut substituted = atom;
        if let Modifier::AnyOf(motion_class) = atom.modifier {
            let pick = nearest(Some(motion_class))
                .or_else(|| only(&|choice| choice.motion_class == Some(motion_class)));
            let pick = pick.ok_or("a word such as `moving` or `horizontal` on the right has no single match on the left")?;
            substituted.modifier = Modifier::Absolute(motion_class.motions(direction)[pick]);
        }
        if let Subject::Property(name) = atom.subject
            && !matches!(atom.modifier, Modifier::No | Modifier::Random)
        {
            match nearest(None) {
                Some(pick) => {
                    substituted.subject = Subject::Object(atom.subject.objects(self.source)[pick])
                }
                None if has_property(left, atom.subject) => {}
                None => {
                    let name = &self.source.names[name].text;
                    return Err(format!(
                        "the left of this rule doesn't say which `{name}` is meant on the right"
                    ));
                }
            }
        }
        Ok(substituted)
    }

    /// An object that is placed on a layer which the left-hand cell doesn't mention starts out
    /// stationary.
    fn make_spawned_objects_stationary(&self, cell: &mut Cell<Atom>) {
        for atom in cell.rhs.iter_mut().filter(|atom| atom.modifier == Modifier::Plain) {
            let Subject::Object(spawned) = atom.subject else { continue };
            let mut mentioned = cell.lhs.iter().flat_map(|atom| atom.subject.objects(self.source));
            if !mentioned.any(|&object| self.layers.of(object) == self.layers.of(spawned)) {
                atom.modifier = Modifier::Stationary;
            }
        }
    }
}

/// The directions in which a rule runs. One that is the same in every direction runs in its first
/// only.
fn directions(rule: &Rule) -> Vec<Motion> {
    let mut directions = if rule.directions.is_empty() {
        Motion::DIRECTIONS.into()
    } else {
        rule.directions.clone()
    };
    let mut items =
        rule.brackets.iter().flatten().flat_map(|cell| cell.lhs.iter().chain(&cell.rhs));
    if rule.brackets.iter().all(|cells| cells.len() == 1)
        && !items.any(|item| item.modifier.is_relative())
    {
        directions.truncate(1);
    }
    directions
}

/// The properties among these atoms, except those after `no` or `random`.
fn properties(atoms: &[Atom]) -> impl Iterator<Item = Subject> {
    let positive =
        atoms.iter().filter(|atom| !matches!(atom.modifier, Modifier::No | Modifier::Random));
    positive.map(|atom| atom.subject).filter(|subject| matches!(subject, Subject::Property(_)))
}

fn has_property(atoms: &[Atom], property: Subject) -> bool {
    properties(atoms).any(|named| named == property)
}
