//! Many small worlds of one size and topology, a world in each bit of a vector.
//!
//! This is a bit grid whose patches never meet. The vector at (column, row) holds that cell of every world,
//! so stepping, comparing and joining edges all work on whole vectors, at any size.

use std::sync::Arc;

use super::{
    DenseGrid, Source,
    bits::BitGrid,
    layout::Layout,
    step::Border,
    transpose::stacked::{ReadWorlds, WriteWorlds},
};
use crate::{
    BitProgram, Isa, Shape,
    circuit::Compiled,
    layers::Stepper,
    vector::{Job, MAX_LANES, Vector},
};

/// A set of a stack's worlds. World n is bit `n % 64` of word `n / 64`.
pub type Worlds = [u64; MAX_LANES];

/// Up to [`Self::capacity`] worlds that step together.
///
/// A plain world is its planes one after another, each row by row. A row starts on a word, and has the cell x
/// in bit `x % 64` of word `x / 64`. The top-left cell, if it is a triangle, points down.
#[derive(Clone)]
pub struct Stack(BitGrid);

impl Stack {
    /// Empty worlds that follow one program.
    pub fn new(program: &BitProgram, isa: Isa, width: usize, height: usize, source: Source<'_>) -> Self {
        let stepper = Stepper::new(program, isa);
        let (border, rows) = (stepper.reach(), height.next_multiple_of(2));
        let layout = Layout { width, height, lanes: stepper.isa.lanes(), border, columns: width, rows };
        let (right, bottom, reach) = (width as i64, height as i64, border as i64);
        let vector = |(x, y): (i64, i64)| (x + reach) as usize * (rows + 2) + (y + 1) as usize;
        let ghosts = (-reach..right + reach)
            .flat_map(|x| (-1..=bottom).map(move |y| (x, y)))
            .filter(|(x, y)| !(0..right).contains(x) || !(0..bottom).contains(y))
            .map(|(x, y)| (vector((x, y)), source(x, y).map(vector)))
            .collect();
        Self(BitGrid::with_border(stepper, layout, Border::Ghosts(ghosts)))
    }

    /// Makes world n of a two-state stack follow `rules[n % 64]`: sets of births and of survivals, as in
    /// [`Transition::Counted`](crate::Transition::Counted). `shape` must be that of the stack's program.
    pub fn mix_rules(&mut self, shape: Shape, rules: &[[u16; 2]]) {
        assert!(rules.len() <= 64 && self.0.stepper.planes() == 1);
        let circuit = Compiled::mixed(shape, rules);
        let stepper = Arc::make_mut(&mut self.0.stepper);
        (stepper.circuits, stepper.code) = ([circuit.clone(), circuit], [None, None]);
    }

    /// How many worlds it holds: a multiple of 64, and a divisor of 512.
    pub fn capacity(&self) -> usize {
        64 * self.0.live.layout.lanes
    }

    /// The words in one plane of a plain world.
    pub fn plane_words(&self) -> usize {
        self.0.live.layout.height * self.0.live.layout.width.div_ceil(64)
    }

    /// The words in a plain world.
    pub fn world_words(&self) -> usize {
        self.0.stepper.planes() * self.plane_words()
    }

    /// Takes some steps, the first of them from an odd generation if `odd`.
    pub fn advance(&mut self, generations: usize, odd: bool) {
        self.0.advance(generations, odd);
    }

    /// Replaces the first worlds with these plain ones, and empties the rest.
    pub fn write(&mut self, worlds: &[&[u64]]) {
        assert!(worlds.len() <= self.capacity());
        let (isa, layout, length) = (self.0.live.isa, &self.0.live.layout.clone(), self.plane_words());
        for (plane, words) in self.0.cells_mut().chunks_exact_mut(layout.inner_words()).enumerate() {
            isa.dispatch(WriteWorlds { layout, words, worlds, offset: plane * length });
        }
    }

    /// Fills `worlds` with the first worlds, plain and one after another.
    pub fn read(&self, worlds: &mut [u64]) {
        let (layout, length) = (&self.0.live.layout, self.world_words());
        assert!(worlds.len() <= self.capacity() * length);
        for (plane, words) in self.0.cells().chunks_exact(layout.inner_words()).enumerate() {
            let offset = plane * self.plane_words();
            self.0.live.isa.dispatch(ReadWorlds { layout, words, worlds, length, offset });
        }
    }

    /// As [`Self::write`], given a byte for each cell, row by row and world by world.
    pub fn load(&mut self, cells: &[u8]) {
        let (Layout { width, height, .. }, length) = (self.0.live.layout, self.world_words());
        let mut plain = vec![0; cells.len() / (width * height) * length];
        for (cells, world) in cells.chunks_exact(width * height).zip(plain.chunks_exact_mut(length)) {
            for (plane, words) in world.chunks_exact_mut(self.plane_words()).enumerate() {
                self.0.live.isa.pack(cells, width, plane, words);
            }
        }
        self.write(&plain.chunks_exact(length).collect::<Vec<_>>());
    }

    /// The reverse of [`Self::load`].
    pub fn store(&self, cells: &mut [u8]) {
        let (Layout { width, height, .. }, length) = (self.0.live.layout, self.world_words());
        let mut plain = vec![0; cells.len() / (width * height) * length];
        self.read(&mut plain);
        for (cells, world) in cells.chunks_exact_mut(width * height).zip(plain.chunks_exact(length)) {
            for (plane, words) in world.chunks_exact(self.plane_words()).enumerate() {
                self.0.live.isa.unpack(words, width, plane, cells);
            }
        }
    }

    /// The worlds that differ in any cell from those of `other`, a clone of this stack.
    pub fn differences(&self, other: &Self) -> Worlds {
        self.0.live.isa.dispatch(Compare(&self.0.live.layout, self.0.cells(), other.0.cells()))
    }

    /// Replaces some worlds with those of `other`, a clone of this stack.
    pub fn copy(&mut self, other: &Self, worlds: &Worlds) {
        self.0.live.isa.dispatch(Blend(self.0.cells_mut(), other.0.cells(), worlds));
    }
}

struct Compare<'a>(&'a Layout, &'a [u64], &'a [u64]);

impl Job for Compare<'_> {
    type Output = Worlds;

    #[inline(always)]
    fn run<V: Vector>(self) -> Worlds {
        let Self(layout, first, second) = self;
        let (stride, on_grid) = ((layout.rows + 2) * V::LANES, V::LANES..(layout.height + 1) * V::LANES);
        let mut all = V::zero();
        for (first, second) in first.chunks(stride).zip(second.chunks(stride)) {
            let mut column = V::zero();
            let (first, second) = (&first[on_grid.clone()], &second[on_grid.clone()]);
            for (first, second) in first.chunks_exact(V::LANES).zip(second.chunks_exact(V::LANES)) {
                column = column | (V::load(first, 0) ^ V::load(second, 0));
            }
            all = all | column;
        }
        all.lanes()
    }
}

struct Blend<'a>(&'a mut [u64], &'a [u64], &'a Worlds);

impl Job for Blend<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self(to, from, worlds) = self;
        let worlds = V::load(worlds, 0);
        for (to, from) in to.chunks_exact_mut(V::LANES).zip(from.chunks_exact(V::LANES)) {
            worlds.select(V::load(from, 0), V::load(to, 0)).store(to, 0);
        }
    }
}
