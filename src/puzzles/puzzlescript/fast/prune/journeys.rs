//! A lower bound from how far objects are from their targets.
//!
//! A win takes as many moves as any one object needs. If objects only step when the player pushes
//! them, and only so many at a time, the steps of all of them add up too.

use super::live_rules::LiveRules;
use super::requirements::Requirement;
use super::travel::{NEVER, Travel};
use crate::puzzles::puzzlescript::compile::OccupantSet;
use crate::puzzles::puzzlescript::run::program::{ObjectQuery, Program};
use crate::search::{Reservation, Stop};

/// Distances are kept to each target only if there are no more targets than this.
const MAX_TARGETS: usize = 16;

/// A cell's distance to each target. The lanes past the last target are 0.
type ToEach = [u8; MAX_TARGETS];

/// The distances for one [`Requirement`].
pub struct Journeys {
    pub objects: ObjectQuery,
    /// For each cell, to the nearest target. Empty unless every object must be placed.
    to_nearest: Box<[u16]>,
    /// Empty unless every target must be covered.
    to_each: Box<[ToEach]>,
    _memory: Reservation,
}

impl Journeys {
    pub fn new(
        live: &LiveRules,
        requirement: &Requirement,
        program: &Program,
    ) -> Result<Self, Stop> {
        let (Requirement { travel, targets, .. }, budget) = (requirement, live.bounds.budget);
        let (grid, cells) = (&program.grid, program.grid.cells());
        let _memory = budget.reserve(cells * (size_of::<ToEach>() + size_of::<u16>()))?;
        let (mut to_nearest, mut to_each) = (Box::default(), Box::<[ToEach]>::default());
        if requirement.places_all {
            to_nearest = travel.distances(targets.iter().map(|cell| (cell, 0)), grid, budget)?;
        }
        if requirement.covers_all && targets.len() <= MAX_TARGETS {
            to_each = vec![[0; MAX_TARGETS]; cells].into();
            for (lane, target) in targets.iter().enumerate() {
                let distances = travel.distances([(target, 0)], grid, budget)?;
                for (lanes, distance) in to_each.iter_mut().zip(distances) {
                    lanes[lane] = if distance == NEVER { u8::MAX } else { distance.min(254) as u8 };
                }
            }
        }
        Ok(Self { objects: program.query(travel.objects.ones()), to_nearest, to_each, _memory })
    }

    /// The moves that some one object on `cells` needs, and the sum of those that all need. It is
    /// `None` if one can't arrive.
    #[inline]
    pub fn moves(&self, cells: &[usize]) -> Option<(u32, u32)> {
        let (mut most, mut sum) = (0, 0);
        for &cell in cells.iter().filter(|_| !self.to_nearest.is_empty()) {
            let distance = u32::from(self.to_nearest[cell]);
            (most, sum) = (most.max(distance), sum + distance);
        }
        if !self.to_each.is_empty() {
            let nearest = cells.iter().fold([u8::MAX; MAX_TARGETS], |nearest: ToEach, &cell| {
                std::array::from_fn(|lane| nearest[lane].min(self.to_each[cell][lane]))
            });
            let farthest = nearest.into_iter().max().filter(|&farthest| farthest < u8::MAX)?;
            most = most.max(farthest.into());
            sum = sum.max(nearest.into_iter().map(u32::from).sum());
        }
        (most < NEVER.into()).then_some((most, sum))
    }
}

/// The most of `objects` that can step in one move, if only a push by the player starts them.
pub fn pushes_per_move(live: &LiveRules, player: &Travel, objects: &OccupantSet) -> Option<usize> {
    let stays_put = !player.may_appear && player.jumps.is_empty() && live.never_start_player();
    (stays_put && player.objects.is_disjoint(objects)).then_some(())?;
    let places = live.places_per_turn(|term| live.starts(term, objects).is_some())?;
    Some(places * live.count(&player.objects))
}
