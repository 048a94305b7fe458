//! Several small patterns on the plane that are stepped together, as the soups of a census are.
//!
//! A round of one soup has so few segments that preparing for it costs as much as stepping them. So the *members* lie far
//! apart in one field, and share its rounds. Each has its own time and its own ships, and nothing that happens to one depends
//! on the others.

use std::{hash::BuildHasher, ops::Range};

use lifelab_kernel::Isa;
use lifelab_model::{Rule, Space, orbit::Bounds, pattern::count_cells};

use super::{
    field::Field,
    ships::{Fleet, Ships},
    universe::Universe,
};
use crate::runtime::Threads;

/// A field with room for [`Self::MEMBERS`] patterns. Each must stay within a hundred thousand cells of its origin.
pub struct Ensemble {
    field: Field,
    /// For each member, the generations that it has taken, and its ships.
    members: [(i64, Fleet); Self::MEMBERS],
    /// Where a member goes when it leaves.
    universe: Universe,
    threads: Threads,
}

impl Ensemble {
    /// How many patterns it holds.
    pub const MEMBERS: usize = 8;
    /// The generations in a step.
    pub const STEP: i64 = 16;
    /// The columns of tiles from one member's origin to the next's.
    const SPACING: i64 = 1 << 14;

    /// `None` if the rule has more than two states, or reaches more than eight cells.
    pub fn new(rule: &Rule, isa: Isa) -> Option<Self> {
        let (program, threads) = (rule.program(), Threads::new(Some(1)));
        let universe = Universe::new(&program, Space::PLANE, isa, Some(Ships::new(rule, isa)?));
        let mut field = Field::new(&program, Space::PLANE, isa);
        field.restart(field.store.shape.generations, &threads);
        Some(Self { field, members: Default::default(), universe, threads })
    }

    /// The width and height of a tile. One has its top left at each member's origin.
    pub fn tile_size(&self) -> [usize; 2] {
        self.universe.tile_size()
    }

    fn columns(member: usize) -> Range<i64> {
        let origin = member as i64 * Self::SPACING;
        origin - Self::SPACING / 2..origin + Self::SPACING / 2
    }

    fn origin(&self, member: usize) -> i64 {
        member as i64 * Self::SPACING * self.field.store.shape.width as i64
    }

    /// Starts an empty member from an even generation. Each square is the position of its top left, and up to 64 rows.
    pub fn start<'a>(&mut self, member: usize, squares: impl Iterator<Item = ([i64; 2], &'a [u64])>) {
        let origin = self.origin(member);
        squares.for_each(|([x, y], rows)| self.field.store.load(self.field.current, 0, origin + x, y, rows));
        self.field.wake_new(&Self::columns(member), &self.threads);
        self.members[member] = Default::default();
    }

    /// Takes every member [`Self::STEP`] generations on, and says how many tiles of each are then awake.
    pub fn step(&mut self) -> [usize; Self::MEMBERS] {
        for (member, (time, fleet)) in self.members.iter_mut().enumerate() {
            if let Some(ships) = self.universe.ships.as_mut().filter(|_| *time >= fleet.next_review) {
                ships.review(fleet, &mut self.field, &Self::columns(member), *time);
            }
            *time += Self::STEP;
        }
        for generation in (0..Self::STEP as usize).step_by(self.field.store.shape.generations) {
            self.field.round(generation % 2 == 1, &self.threads);
        }
        let mut awake = [0; Self::MEMBERS];
        for &tile in self.field.awake.tiles() {
            awake[((self.field.store.key(tile).0 + Self::SPACING / 2) / Self::SPACING) as usize] += 1;
        }
        awake
    }

    /// The generations that a member has taken.
    pub fn time(&self, member: usize) -> i64 {
        self.members[member].0
    }

    /// As [`Universe::field_population`].
    pub fn field_population(&self, member: usize) -> u64 {
        let Field { store, current, isa, .. } = &self.field;
        store
            .tiles_in(&Self::columns(member))
            .map(|tile| u64::from(count_cells(*isa, store.words(*current, tile))))
            .sum()
    }

    /// As [`Universe::field_bounds`].
    pub fn field_bounds(&self, member: usize) -> Bounds {
        self.field.bounds(&Self::columns(member)).moved([-self.origin(member), 0])
    }

    /// As [`Universe::activity_hash`]. It can only be compared with others of the same member.
    pub fn activity_hash(&self, member: usize, hasher: &impl BuildHasher) -> u64 {
        self.field.activity_hash(&Self::columns(member), hasher)
    }

    /// Empties a member, and returns a universe that goes on from where it was.
    pub fn take(&mut self, member: usize) -> &mut Universe {
        let (origin, Self { field, universe, .. }) = (self.origin(member), &mut *self);
        universe.field.clear();
        for tile in Vec::from_iter(field.store.tiles_in(&Self::columns(member))) {
            if !field.store.is_empty(field.current, tile) {
                let ((column, row), to) = (field.store.key(tile), &mut universe.field);
                let copy = to.store.find_or_add((column - member as i64 * Self::SPACING, row));
                to.store.words_mut(to.current, copy).copy_from_slice(field.store.words(field.current, tile));
            }
            field.remove(tile);
        }
        (self.universe.time, self.universe.fleet) = std::mem::take(&mut self.members[member]);
        self.universe.fleet.shift(-origin);
        self.universe.have_ships_left = false;
        &mut self.universe
    }
}
