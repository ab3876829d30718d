//! Breadth-first search over a [`WalkMap`]'s plain steps, a whole ring of cells at a time.

use super::map::WalkMap;
use crate::puzzles::puzzlescript::bitboard::ones;
use crate::puzzles::puzzlescript::grid::{Grid, Motion};

pub struct Flood {
    seen: Box<[u64]>,
    ring: Box<[u64]>,
    next: Box<[u64]>,
    /// A step sideways shifts a cell by this, which is under 64.
    height: usize,
}

impl Flood {
    pub fn new(grid: &Grid) -> Self {
        let empty = grid.plane(&grid.no_cells());
        Self { seen: empty.clone(), ring: empty.clone(), next: empty, height: grid.height }
    }

    /// Calls `visit` with the distance and the cells of each ring round `start`, nearest first.
    #[inline(always)]
    fn run(&mut self, map: &WalkMap, start: usize, mut visit: impl FnMut(u32, &[u64])) {
        let (seen, mut ring, mut next, height) =
            (&mut *self.seen, &mut *self.ring, &mut *self.next, self.height);
        ring.fill(0);
        ring[start / 64] = 1 << (start % 64);
        seen.copy_from_slice(ring);
        for distance in 1.. {
            let mut any = 0;
            // Steps that cross into the next word, and into the word before.
            let mut forward = 0;
            for ((next, &ring), steps) in next.iter_mut().zip(&*ring).zip(&map.steps) {
                let [_, down, _, right] = steps.map(|steps| steps & ring);
                *next = forward | down << 1 | right << height;
                forward = down >> 63 | right >> (64 - height);
            }
            let mut backward = 0;
            let words = next.iter_mut().zip(&mut *seen).zip(&*ring).zip(&map.steps);
            for (((next, seen), &ring), steps) in words.rev() {
                let [up, _, left, _] = steps.map(|steps| steps & ring);
                *next = (*next | backward | up >> 1 | left >> height) & !*seen;
                backward = up << 63 | left << (64 - height);
                *seen |= *next;
                any |= *next;
            }
            if any == 0 {
                return;
            }
            std::mem::swap(&mut ring, &mut next);
            visit(distance, ring);
        }
    }

    /// Calls `visit` for each other cell that the player can walk to and play a turn from, with its
    /// distance and the inputs that need playing, as bits by [`Motion`].
    #[inline]
    pub fn for_each_turn(
        &mut self,
        map: &WalkMap,
        start: usize,
        mut visit: impl FnMut(usize, u32, u8),
    ) {
        self.run(map, start, |distance, ring| {
            for (word, (cells, turns)) in ring.iter().zip(&map.any_turn).enumerate() {
                for cell in ones(cells & turns).map(|bit| 64 * word + bit) {
                    visit(cell, distance, map.turns_from(cell));
                }
            }
        });
    }

    /// The steps of a shortest walk.
    pub fn walk(
        &mut self,
        map: &WalkMap,
        grid: &Grid,
        from: usize,
        to: usize,
    ) -> Option<Vec<Motion>> {
        let mut distances = vec![u32::MAX; grid.cells()];
        distances[from] = 0;
        self.run(map, from, |distance, ring| {
            for (word, &cells) in ring.iter().enumerate() {
                ones(cells).for_each(|bit| distances[64 * word + bit] = distance);
            }
        });
        let (mut cell, mut steps) = (to, Vec::new());
        while cell != from {
            let step_back = |way: Motion| {
                let before = cell.checked_add_signed(-grid.stride(way))?;
                let is_nearer = *distances.get(before)? == distances[cell] - 1;
                (is_nearer && map.steps[before / 64][way as usize] >> (before % 64) & 1 == 1)
                    .then_some((before, way))
            };
            let (before, way) = Motion::DIRECTIONS.into_iter().find_map(step_back)?;
            cell = before;
            steps.push(way);
        }
        steps.reverse();
        Some(steps)
    }
}
