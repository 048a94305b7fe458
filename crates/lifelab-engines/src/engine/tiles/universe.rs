//! A field of tiles and the spaceships that have left it. The tile engine is one of these, and a census runs soup after
//! soup in one.

use lifelab_kernel::{Isa, Program};
use lifelab_model::{
    Rule, Space,
    orbit::{Bounds, Cell},
};

use super::{field::Field, flight::Flight, ships::Ships};
use crate::runtime::Threads;

/// The cells of a world on tiles. Its public methods are for a rule of two states on the plane, and use one thread.
pub struct Universe {
    pub(super) field: Field,
    pub(super) ships: Option<Ships>,
    time: i64,
    /// Whether the ships have been reviewed since the field fell asleep, and so are safe for ever.
    have_ships_left: bool,
    /// For [`Self::cycle`]: the words of the first phase, and of all phases together.
    pub(super) phases: [Vec<u64>; 2],
}

impl Universe {
    /// Ships fly as formulas until this time, so that their positions fit machine words.
    const LAST_FLIGHT: i64 = 1 << 48;

    /// An empty plane, unless the rule has more than two states or reaches more than eight cells.
    pub fn plane(rule: &Rule, isa: Isa) -> Option<Self> {
        Some(Self::new(&rule.program(), Space::PLANE, isa, Some(Ships::new(rule, isa)?)))
    }

    pub(super) fn new(program: &Program, space: Space, isa: Isa, ships: Option<Ships>) -> Self {
        let field = Field::new(program, space, isa);
        Self { field, ships, time: 0, have_ships_left: false, phases: Default::default() }
    }

    /// Starts again with no cells, at an even `time`.
    pub fn clear(&mut self, time: i64) {
        assert!(time % 2 == 0, "{time} is odd");
        self.field.clear();
        self.ships.iter_mut().for_each(Ships::clear);
        (self.time, self.have_ships_left) = (time, false);
    }

    /// Before the first step, adds the 64 cells of each of up to 64 rows from `(left, top)` down.
    pub fn add_rows(&mut self, left: i64, top: i64, rows: &[u64]) {
        assert!(self.field.stride.is_none(), "the universe has been stepped");
        self.field.store.load(self.field.current, 0, left, top, rows);
    }

    /// The width and height of a tile. One has its top left at (0, 0).
    pub fn tile_size(&self) -> [usize; 2] {
        [self.field.store.shape.width, self.field.store.shape.height]
    }

    /// The generation that it is in.
    pub fn time(&self) -> i64 {
        self.time
    }

    /// Goes on to an even time, or stops at an earlier one if the field falls asleep.
    pub fn advance_to(&mut self, end: i64) {
        assert!(end % 2 == 0, "{end} is odd");
        let (threads, longest) = (&Threads::new(Some(1)), self.field.store.shape.generations);
        let stride = if (end - self.time) % longest as i64 == 0 { longest } else { 2 };
        if self.field.stride != Some(stride) {
            self.field.restart(stride, threads);
        }
        while self.time < end && !(self.time % 2 == 0 && self.field.is_asleep()) {
            self.round(self.time % 2 == 1, threads);
        }
    }

    #[inline]
    pub(super) fn round(&mut self, odd: bool, threads: &Threads) {
        let stride = self.field.stride.unwrap_or(0) as i64;
        if let Some(ships) = self.ships.as_mut().filter(|ships| self.time + stride > ships.next_review) {
            ships.review(&mut self.field, self.time);
        }
        self.field.round(odd, threads);
        if self.field.store.has_doubled() {
            self.field.store.drop_empty_tiles(&self.field.awake);
        }
        (self.time, self.have_ships_left) = (self.time + stride, false);
    }

    /// Whether the field will repeat itself every two rounds for ever, and no ship will return to it.
    pub fn is_asleep(&mut self) -> bool {
        if self.field.is_asleep()
            && !self.flights().is_empty()
            && !std::mem::replace(&mut self.have_ships_left, true)
        {
            self.ships.iter_mut().for_each(|ships| ships.review(&mut self.field, self.time));
        }
        self.field.is_asleep()
    }

    /// Takes up to this many rounds at once, when it [is asleep](Self::is_asleep). Returns how many.
    pub(super) fn skip(&mut self, mut rounds: u64) -> u64 {
        if !self.flights().is_empty() {
            let stride = self.field.stride.unwrap_or(1) as i64;
            let most = (Self::LAST_FLIGHT - self.time).max(0) / stride;
            rounds = rounds.min(most as u64);
            self.time += rounds as i64 * stride;
            if most == 0 {
                self.put_ships_back();
                self.ships = None;
            }
        }
        self.field.current ^= (rounds % 2) as usize;
        rounds
    }

    pub(super) fn put_ships_back(&mut self) {
        self.ships.iter_mut().for_each(|ships| ships.put_back(&mut self.field, self.time));
    }

    /// The spaceships that have left the field.
    pub fn flights(&self) -> &[Flight] {
        self.ships.as_ref().map_or(&[], |ships| &ships.flights)
    }

    /// All the cells, in no order.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = self.field.cells();
        cells.extend(self.flights().iter().flat_map(|flight| flight.orbit.cells(self.time)));
        cells
    }

    /// How many tiles there are, and how many of them are awake.
    pub fn tile_counts(&self) -> (usize, usize) {
        (self.field.store.tiles().count(), self.field.awake.tiles().len())
    }

    /// The number of cells that are not in flight.
    pub fn field_population(&self) -> u64 {
        self.field.population()
    }

    /// The bounds of the cells that are not in flight.
    pub fn field_bounds(&self) -> Bounds {
        self.field.occupied().fold(Bounds::EMPTY, |all, (_, bounds)| all.joined(bounds))
    }
}
