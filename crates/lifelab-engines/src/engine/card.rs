//! The engine that keeps a grid on a graphics card.
//!
//! A card can be lost at any moment, with its cells. So the last state that was written to it or saved from
//! it stays in main memory, and the dense engine can work out the present one from that.

mod check;

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use lifelab_kernel::{Isa, Program};
use lifelab_model::{
    Budget, Lattice, Pattern, Point, Space,
    pattern::{BLOCK_SIDE, Block, Placed},
};

use super::{Dense, FlatEngine, OutOfMemory, Setting, View, Visitor, Workers};
use crate::gpu::{CardError, CardGrid, Survey};

pub(crate) struct Card {
    grid: Box<dyn CardGrid>,
    /// The bytes of main memory that `grid` takes.
    main_memory: u64,
    /// The cells of `age` generations ago, and whether that generation was odd.
    saved: Vec<Placed>,
    saved_is_odd: bool,
    age: u64,
    /// Whether `saved` has been edited since the card was last written.
    is_edited: bool,
    /// Why the card was lost, and then the present cells, if they have been asked for.
    loss: OnceLock<CardError>,
    replayed: OnceLock<Vec<Placed>>,
    /// What the dense engine needs for a replay.
    program: Program,
    lattice: Lattice,
    alternates: bool,
    space: Space,
    isa: Isa,
    workers: Arc<Workers>,
}

impl Card {
    /// Saving the cells takes as long as some thousands of generations, on a grid of any size.
    const GENERATIONS_BETWEEN_SAVES: u64 = 1 << 17;

    /// `blocks` count from the grid's corner, and lie on it.
    pub fn new(
        Setting { program, lattice, alternates, space, isa, workers, .. }: Setting<'_>,
        mut grid: Box<dyn CardGrid>,
        main_memory: u64,
        blocks: Vec<Placed>,
    ) -> Result<Self, CardError> {
        grid.write(&blocks)?;
        Ok(Self {
            grid,
            main_memory,
            saved: blocks,
            saved_is_odd: false,
            age: 0,
            is_edited: false,
            loss: OnceLock::new(),
            replayed: OnceLock::new(),
            program: program.clone(),
            lattice,
            alternates,
            space,
            isa,
            workers,
        })
    }

    /// The cells of the last good state, and how many generations ago that was.
    pub fn last_saved(&self, origin: &Point) -> (Pattern, u64) {
        (Pattern::from_blocks(origin, self.saved.clone()), self.age)
    }

    pub fn main_memory(&self) -> u64 {
        self.main_memory
    }

    /// Why the card was lost, if it was.
    pub fn loss(&self) -> Option<&CardError> {
        self.loss.get()
    }

    /// How long a generation has been taking.
    pub fn nanoseconds(&self) -> u64 {
        self.grid.nanoseconds()
    }

    /// `None` if the card does not have the present cells.
    pub fn survey(&self, odd_only: bool) -> Option<Survey> {
        self.ask(|grid| grid.survey(odd_only))
    }

    fn ask<T>(&self, question: impl FnOnce(&dyn CardGrid) -> Result<T, CardError>) -> Option<T> {
        if self.is_edited || self.loss().is_some() {
            return None;
        }
        question(&*self.grid).map_err(|error| self.loss.set(error)).ok()
    }

    /// The present blocks in some rows of blocks, and perhaps in others.
    fn blocks(&self, rows: Range<u64>) -> Vec<Placed> {
        if self.age == 0 {
            return self.saved.clone();
        }
        self.ask(|grid| grid.read(rows))
            .unwrap_or_else(|| self.replayed.get_or_init(|| self.replay()).clone())
    }

    fn replay(&self) -> Vec<Placed> {
        let Self { ref program, lattice, alternates, space, isa, .. } = *self;
        let workers = self.workers.clone();
        let setting = Setting { program, lattice, alternates, space, isa, memory: u64::MAX, workers };
        let mut dense = Dense::new(setting, &self.saved);
        dense.step(self.age, self.saved_is_odd);
        dense.blocks()
    }

    fn upload_edits(&mut self) {
        if std::mem::take(&mut self.is_edited) && self.loss().is_none() {
            self.loss = self.grid.write(&self.saved).err().map(OnceLock::from).unwrap_or_default();
        }
    }

    fn step(&mut self, generations: u64, odd: bool, nanoseconds: u64) -> Result<u64, CardError> {
        if self.age >= Self::GENERATIONS_BETWEEN_SAVES {
            (self.saved, self.age) = (self.grid.read(ALL_ROWS)?, 0);
        }
        if self.age == 0 {
            self.saved_is_odd = odd;
        }
        self.grid.advance(generations.min(Self::GENERATIONS_BETWEEN_SAVES), odd, nanoseconds)
    }
}

const ALL_ROWS: Range<u64> = 0..u64::MAX;

impl FlatEngine for Card {
    /// It takes no steps once the card is lost.
    fn advance(&mut self, generations: u64, odd: bool, budget: &mut Budget) -> Result<u64, OutOfMemory> {
        self.upload_edits();
        if self.loss().is_some() {
            return Ok(0);
        }
        let taken =
            self.step(generations, odd, budget.left()).map_err(|error| self.loss.set(error)).unwrap_or(0);
        self.age += taken;
        budget.spend(taken.saturating_mul(self.grid.nanoseconds()));
        Ok(taken)
    }

    fn scan(&self, visit: Visitor<'_>) {
        for Placed { column, row, block } in self.blocks(ALL_ROWS) {
            visit(64 * column, 64 * row, block.planes());
        }
    }

    fn pattern(&self, origin: &Point) -> Pattern {
        Pattern::from_blocks(origin, self.blocks(ALL_ROWS))
    }

    fn draw(&self, view: &mut View<'_>) {
        let Range { start, end } = view.down.visible();
        for Placed { column, row, block } in self.blocks(start.max(0) as u64 / 64..end.max(0) as u64 / 64 + 1)
        {
            if view.overlaps(64 * column, 64 * row, 64, 64) {
                view.plot(64 * column, 64 * row, block.planes());
            }
        }
    }

    fn set(&mut self, x: i64, y: i64, state: u8) {
        if self.age > 0 {
            (self.saved, self.age) = (self.blocks(ALL_ROWS), 0);
            self.replayed.take();
        }
        self.is_edited = true;
        let (column, row) = (x / 64, y / 64);
        let mut planes = [[0; BLOCK_SIDE]; 8];
        let place = self.saved.binary_search_by_key(&(row, column), |placed| (placed.row, placed.column));
        if let Ok(index) = place {
            let old = self.saved[index].block.planes();
            planes[..old.len()].copy_from_slice(old);
        }
        for (digit, plane) in planes.iter_mut().enumerate() {
            let word = &mut plane[y as usize % BLOCK_SIDE];
            *word = *word & !(1 << (x % 64)) | u64::from(state >> digit & 1) << (x % 64);
        }
        let replaced = place.map_or_else(|index| index..index, |index| index..index + 1);
        self.saved.splice(replaced, Block::new(&planes).map(|block| Placed { column, row, block }));
    }

    /// It means nothing once the card is lost, which the next step will show.
    fn fingerprint(&mut self) -> u64 {
        self.upload_edits();
        self.survey(false).map_or(0, |survey| survey.fingerprint)
    }
}
