//! The ways that some objects of one layer can get from cell to cell, and the moves that it takes.
//!
//! An object *steps* in the movement phase, once a turn. It *jumps* where a rule removes it from
//! one cell and puts it on another. A step costs a move unless an `again` turn can make it. A jump
//! is free, since a rule can repeat, unless it uses up the motion that the input gave to the
//! player.

use std::collections::VecDeque;

use super::live_rules::{LiveRules, Placed, placed_terms};
use crate::puzzles::puzzlescript::bitboard::Bitboard;
use crate::puzzles::puzzlescript::compile::{OccupantSet, Rule, Term};
use crate::puzzles::puzzlescript::grid::{Grid, Motion};
use crate::search::{Budget, Stop};

/// The distance of a cell from which there is no way.
pub const NEVER: u16 = u16::MAX;
/// With more jumps than this, objects are taken to appear anywhere.
const MAX_JUMPS: usize = 1 << 14;

#[derive(Clone)]
pub struct Travel {
    pub objects: OccupantSet,
    pub layer: usize,
    /// Whether one may appear or vanish, other than in a jump.
    pub may_appear: bool,
    pub may_vanish: bool,
    /// Whether the level starts with one of them, and no rule can make another.
    pub is_unique: bool,
    /// For each direction, the cells from which one may step that way.
    pub departures: [Bitboard; 4],
    pub step_costs: [u16; 4],
    /// In order of destination.
    pub jumps: Vec<Jump>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Jump {
    to: usize,
    from: usize,
    pub cost: u16,
}

impl Travel {
    /// `None` unless `objects` share a layer.
    pub fn new(live: &LiveRules, objects: OccupantSet) -> Result<Option<Self>, Stop> {
        let bounds = live.bounds;
        let Some(layer) = bounds.layers.shared_by(&Vec::from_iter(objects.ones())) else {
            return Ok(None);
        };
        let departures = Motion::DIRECTIONS.map(|direction| {
            let each = objects.ones().map(|object| bounds.departures(object, direction));
            each.fold(bounds.grid.no_cells(), |all, next| &all | &next)
        });
        // With a motion that is left behind, an object can step twice in a turn.
        let step_costs = [u16::from(!live.leave_motions(layer)); 4];
        let (may_appear, may_vanish, is_unique, jumps) = Default::default();
        let mut travel = Self {
            objects,
            layer,
            may_appear,
            may_vanish,
            is_unique,
            departures,
            step_costs,
            jumps,
        };
        let is_input_only = !live.leave_motions(layer) && live.never_start_player();
        for rule in &live.rules {
            bounds.budget.poll()?;
            travel.add_rule(live, rule, is_input_only);
        }
        travel.is_unique = live.count(&travel.objects) == 1 && !travel.may_appear;
        travel.may_vanish |= !travel.is_unique && travel.may_land_on_another(live);
        travel.jumps.sort_unstable();
        travel.jumps.dedup();
        if travel.jumps.iter().any(|jump| jump.cost == 1) && travel.may_inherit_motion(live) {
            travel.jumps.iter_mut().for_each(|jump| jump.cost = 0);
        }
        Ok(Some(travel))
    }

    fn add_rule(&mut self, live: &LiveRules, rule: &Rule, is_input_only: bool) {
        let objects = &self.objects.clone();
        for term in rule.terms().filter(|_| live.may_run_again(rule)) {
            // One that lands on a moving object's cell takes over that motion.
            let started = if live.creates(term, objects) { &Motion::DIRECTIONS[..] } else { &[] };
            let inherits = |way: &&Motion| {
                live.found(term).any(|old| live.motions(old).has(**way))
                    && term.motion_after(**way) == **way
            };
            for way in live.starts(term, objects).iter().chain(started.iter().filter(inherits)) {
                self.step_costs.get_mut(*way as usize).into_iter().for_each(|cost| *cost = 0);
            }
        }
        let made: Vec<Placed> =
            placed_terms(rule).filter(|it| live.creates(it.term, objects)).collect();
        let lost: Vec<Placed> =
            placed_terms(rule).filter(|it| live.destroys(it.term, objects)).collect();
        let is_sure = |it: &&Placed| {
            !it.term.may_be_stale
                && live.needs(it.term, objects)
                && live.found(it.term).all(|old| !objects.contains(it.term.occupant_after(old)))
        };
        let (&[to], Some(&from)) = (&made[..], lost.iter().find(is_sure)) else {
            self.may_appear |= !made.is_empty();
            self.may_vanish |= !lost.is_empty();
            return;
        };
        // It may be wiped out by a later bracket of the rule.
        let may_not_land =
            live.found(to.term).any(|it| !objects.contains(to.term.occupant_after(it)));
        self.may_vanish |= lost.len() > 1 || may_not_land;
        let uses_input = is_input_only
            && objects.is_subset(&live.player)
            && !from.term.motions.has(Motion::Stationary)
            && !live.may_run_again(rule);
        self.add_jumps(live, rule, [from, to], uses_input.into());
    }

    /// Whether a jump may end on a cell that holds one already, so that two become one.
    fn may_land_on_another(&self, live: &LiveRules) -> bool {
        let objects = &self.objects;
        let lands_on_one = |term: &Term| {
            live.creates(term, objects) && live.found(term).any(|it| objects.contains(it))
        };
        live.rules.iter().any(|rule| {
            rule.terms().any(lands_on_one) && rule.terms().any(|term| live.destroys(term, objects))
        })
    }

    /// Whether an object may have a motion on landing, and so jump or step again in that turn.
    fn may_inherit_motion(&self, live: &LiveRules) -> bool {
        let terms = live.rules.iter().flat_map(|rule| rule.terms());
        terms.filter(|term| live.creates(term, &self.objects)).any(|term| {
            let found =
                live.found(term).filter(|&old| !self.is_unique || !self.objects.contains(old));
            let mut motions =
                found.flat_map(|old| (live.motions(old) & term.motions_found()).members());
            motions.any(|motion| term.motion_after(motion) != Motion::Stationary)
        })
    }

    fn add_jumps(&mut self, live: &LiveRules, rule: &Rule, [from, to]: [Placed; 2], cost: u16) {
        let start_cells = live.bounds.start_cells(rule).expect("the rule is live");
        let stride = live.bounds.grid.stride(rule.direction);
        let [sources, landings] =
            [from, to].map(|it| start_cells[it.part].shifted(it.steps * stride));
        let count = sources.len() * if from.part == to.part { 1 } else { landings.len() };
        if self.jumps.len() + count > MAX_JUMPS {
            (self.may_appear, self.may_vanish) = (true, true);
        } else if from.part == to.part {
            self.jumps.extend(sources.iter().zip(landings.iter()).map(|(from, to)| Jump {
                to,
                from,
                cost,
            }));
        } else {
            let from_each = |from| landings.iter().map(move |to| Jump { to, from, cost });
            self.jumps.extend(sources.iter().flat_map(from_each));
        }
    }

    pub fn can_move(&self) -> bool {
        !self.jumps.is_empty() || self.departures.iter().any(|cells| !cells.is_empty())
    }

    /// For each cell, the fewest moves from it to a target, or [`NEVER`]. Each target comes with a
    /// further cost of 0 or 1.
    pub fn distances(
        &self,
        targets: impl IntoIterator<Item = (usize, u16)>,
        grid: &Grid,
        budget: &Budget,
    ) -> Result<Box<[u16]>, Stop> {
        budget.poll()?;
        let (mut distances, mut queue) = (vec![NEVER; grid.cells()], VecDeque::new());
        // Breadth-first search, in which a free edge goes to the front of the queue.
        let reach =
            |distances: &mut [u16], queue: &mut VecDeque<_>, cell: usize, base: u16, cost: u16| {
                let distance = (base + cost).min(NEVER - 2);
                if distance < distances[cell] {
                    distances[cell] = distance;
                    if cost == 0 { queue.push_front(cell) } else { queue.push_back(cell) }
                }
            };
        targets
            .into_iter()
            .for_each(|(cell, cost)| reach(&mut distances, &mut queue, cell, 0, cost));
        while let Some(cell) = queue.pop_front() {
            let base = distances[cell];
            for (way, direction) in Motion::DIRECTIONS.into_iter().enumerate() {
                let before = cell.wrapping_add_signed(-grid.stride(direction));
                if before < grid.cells() && self.departures[way].contains(before) {
                    reach(&mut distances, &mut queue, before, base, self.step_costs[way]);
                }
            }
            let jumps = &self.jumps[self.jumps.partition_point(|jump| jump.to < cell)..];
            for jump in jumps.iter().take_while(|jump| jump.to == cell) {
                reach(&mut distances, &mut queue, jump.from, base, jump.cost);
            }
        }
        Ok(distances.into())
    }
}
