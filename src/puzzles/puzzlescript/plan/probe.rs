//! From a run of a rule's cells to the bits that it must read and write.

use smallvec::SmallVec;

use super::bounds::Bounds;
use crate::puzzles::puzzlescript::bits::Bits;
use crate::puzzles::puzzlescript::compile::{Cell, Picture, Rule, Term};
use crate::puzzles::puzzlescript::grid::{CHUNK, Motion, Motions};
use crate::puzzles::puzzlescript::run::program::{Address, Layout, Literal, Mark, Probe, Write};

/// One of the values that a layer of a cell can take: a thing, or a motion. The vacancy and
/// `Still` have no plane, and show as all the other planes being blank.
#[derive(Clone, Copy)]
struct Value {
    plane: Option<usize>,
    matches: bool,
    /// Whether the rule's replacement may find it here, and replace it.
    replaced: bool,
    /// A guess at how many cells have it.
    odds: usize,
}

type Values = SmallVec<[Value; 8]>;

/// Alternatives of which one must hold, with a guess at how many cells pass.
struct Clause {
    literals: SmallVec<[Literal; 2]>,
    odds: usize,
}

pub struct Prober<'a> {
    pub bounds: &'a Bounds<'a>,
    layout: &'a Layout,
    /// How many of each object the level starts with.
    counts: Vec<usize>,
}

impl<'a> Prober<'a> {
    pub fn new(bounds: &'a Bounds, layout: &'a Layout, opening: &Picture) -> Self {
        Self { bounds, layout, counts: opening.iter().map(Bits::len).collect() }
    }

    /// The probe for `part`, which can only start at `sites`, and a guess at its matches.
    pub fn probe(&self, rule: &Rule, part: &[Cell], sites: &Bits) -> (usize, Probe) {
        let (mut clauses, mut writes, mut marks) = (Vec::new(), Vec::new(), Vec::new());
        for (cell, steps) in part.iter().zip(0..) {
            let offset = steps * self.bounds.grid.stride(rule.direction);
            let at = sites.shifted(offset);
            for term in &cell.terms {
                let (things, motions) = self.values(term, rule.late, &at);
                let put = self.layout.objects.get(term.put).copied().flatten();
                for (values, put) in
                    [(things, put), (motions, self.motion_plane(term.layer, term.push))]
                {
                    self.test(&values, offset, &mut clauses);
                    self.replace(&values, put, offset, &mut writes);
                }
            }
            let layers: Box<[usize]> =
                cell.terms.iter().filter(|term| term.rigid).map(|term| term.layer).collect();
            marks.extend((!layers.is_empty()).then_some(Mark { offset, layers }));
        }
        clauses.sort_by_key(|clause| clause.odds);
        let odds = clauses.first().map_or(usize::MAX, |clause| clause.odds);
        let mut sole = clauses
            .extract_if(.., |clause| clause.literals.len() == 1)
            .map(|clause| clause.literals[0]);
        let blank = self.layout.blank;
        let always = Literal {
            at: self.address(blank, 0),
            plane: blank as u32,
            value: false,
            ends_clause: true,
        };
        let gate = [sole.next().unwrap_or(always), sole.next().unwrap_or(always)];
        drop(sole);
        let chunk = |site: Option<usize>| site.unwrap_or(0) / 64 / CHUNK;
        let probe = Probe {
            sites: self.bounds.grid.plane(sites),
            gate,
            literals: clauses.into_iter().flat_map(|clause| clause.literals).collect(),
            writes: writes.into(),
            marks: marks.into(),
            length: part.len(),
            chunks: chunk(sites.iter().next())..chunk(sites.iter().last()) + 1,
        };
        (odds, probe)
    }

    fn motion_plane(&self, layer: usize, motion: Motion) -> Option<usize> {
        self.layout.motions[layer]
            .filter(|_| motion != Motion::Still)
            .map(|first| first + motion as usize)
    }

    /// The things, and the motions, that `term` may meet in the cells `at`.
    fn values(&self, term: &Term, late: bool, at: &Bits) -> (Values, Values) {
        let (mut things, mut met, mut found) = (Values::new(), Motions::NONE, Motions::NONE);
        for thing in self.bounds.layers.members(term.layer).iter() {
            let motions = self.bounds.motions_at(thing, at);
            met = motions.iter().fold(met, Motions::with);
            // A thing that can't have the motion is already ruled out by the test of the motion.
            if motions.common(term.motions_found()) == Motions::NONE {
                continue;
            }
            if term.may_find(thing) {
                found = motions.common(term.motions_found()).iter().fold(found, Motions::with);
            }
            things.push(Value {
                plane: self.layout.objects.get(thing).copied().flatten(),
                matches: term.things.contains(thing),
                replaced: term.may_find(thing) && term.thing_after(thing) != thing,
                odds: self.counts.get(thing).map_or(0, |count| count + 1),
            });
        }
        let motion = |motion| Value {
            plane: self.motion_plane(term.layer, motion),
            matches: term.motions.contains(motion),
            replaced: found.contains(motion) && term.motion_after(motion) != motion,
            odds: 0,
        };
        (things, if late { Values::new() } else { met.iter().map(motion).collect() })
    }

    fn address(&self, plane: usize, offset: isize) -> Address {
        (plane * self.bounds.grid.words() * 64).wrapping_add_signed(offset) as Address
    }

    /// Asks for one of the values that match, or for none of those that don't.
    fn test(&self, values: &[Value], offset: isize, clauses: &mut Vec<Clause>) {
        let (wanted, unwanted): (Values, Values) =
            values.iter().copied().partition(|value| value.matches);
        let have_planes = |values: &Values| values.iter().all(|value| value.plane.is_some());
        let literal = |value: &Value, ends_clause| {
            let plane = value.plane?;
            Some(Literal {
                at: self.address(plane, offset),
                plane: plane as u32,
                value: value.matches,
                ends_clause,
            })
        };
        if have_planes(&unwanted) && (unwanted.len() < wanted.len() || !have_planes(&wanted)) {
            let cells = self.bounds.grid.cells() + 1;
            let absence = |value| Clause {
                literals: literal(value, true).into_iter().collect(),
                odds: cells - value.odds,
            };
            clauses.extend(unwanted.iter().map(absence));
        } else {
            let literals = wanted
                .iter()
                .zip(1..)
                .filter_map(|(value, nth)| literal(value, nth == wanted.len()));
            clauses.push(Clause {
                literals: literals.collect(),
                odds: wanted.iter().map(|value| value.odds).sum(),
            });
        }
    }

    fn replace(
        &self,
        values: &[Value],
        put: Option<usize>,
        offset: isize,
        writes: &mut Vec<Write>,
    ) {
        // Values exclude one another, so if the new one is there already, the old ones are gone.
        let write = |plane: usize, value| Write {
            at: self.address(plane, offset),
            plane: plane as u32,
            value,
            tells: value || put.is_none(),
        };
        let replaced = || values.iter().filter(|value| value.replaced);
        writes.extend(replaced().filter_map(|value| Some(write(value.plane?, false))));
        writes.extend(put.filter(|_| replaced().next().is_some()).map(|plane| write(plane, true)));
    }
}
