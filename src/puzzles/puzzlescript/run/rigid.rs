//! Rigid rules: if a movement that one of them asked for is blocked, the turn is replayed with that
//! rule's group banned. Each rigid group has a number, its *tag*, with which it marks the movements
//! that it sets.

use super::program::Program;

/// Tags on one cell and layer are combined by bitwise or, which can give a tag that no group has.
/// All such tags are banned as this one.
const NO_GROUP: u8 = 31;

#[derive(Clone)]
pub struct RigidGroups {
    layers: usize,
    groups: u8,
    /// For each cell and layer, the tag of the group that set its motion, or 0.
    tags: Vec<u8>,
    marked_cells: Vec<usize>,
    /// The cells and layers whose movement was both marked and blocked.
    blocked: Vec<(usize, usize)>,
    /// A bit for each tag.
    banned: u32,
}

impl RigidGroups {
    pub fn new(program: &Program) -> Self {
        let (layers, groups) = (program.layers, program.rigid_groups);
        let tags = vec![0; if groups == 0 { 0 } else { layers * program.grid.cells() }];
        Self { layers, groups, tags, marked_cells: Vec::new(), blocked: Vec::new(), banned: 0 }
    }

    #[inline]
    pub fn bans(&self, tag: u8) -> bool {
        self.banned >> tag & 1 == 1
    }

    #[inline]
    pub fn lift_bans(&mut self) {
        self.banned = 0;
    }

    /// Marks all of `layers`, unless all are marked already. Tells whether it did.
    pub fn mark(&mut self, cell: usize, layers: &[usize], tag: u8) -> bool {
        let tags = &mut self.tags[cell * self.layers..];
        let is_new = layers.iter().any(|&layer| tags[layer] == 0);
        if is_new {
            layers.iter().for_each(|&layer| tags[layer] |= tag);
            self.marked_cells.push(cell);
        }
        is_new
    }

    #[inline]
    pub fn note_blocked(&mut self, cell: usize, layer: usize) {
        if self.tags.get(cell * self.layers + layer).is_some_and(|&tag| tag != 0) {
            self.blocked.push((cell, layer));
        }
    }

    /// In each cell, bans the group that marked the lowest blocked layer. Then clears all marks.
    /// Tells whether any ban is new.
    #[inline(always)]
    pub fn update_bans(&mut self) -> bool {
        !self.marked_cells.is_empty() && self.ban_blocked_groups()
    }

    fn ban_blocked_groups(&mut self) -> bool {
        let before = self.banned;
        self.blocked.sort_unstable();
        self.blocked.dedup_by_key(|&mut (cell, _)| cell);
        for (cell, layer) in self.blocked.drain(..) {
            let tag = self.tags[cell * self.layers + layer];
            self.banned |= 1 << if tag > self.groups { NO_GROUP } else { tag };
        }
        for cell in self.marked_cells.drain(..) {
            self.tags[cell * self.layers..][..self.layers].fill(0);
        }
        self.banned != before
    }
}
