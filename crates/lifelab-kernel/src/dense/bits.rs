//! The dense grid of the bit-plane kernel.

use std::{ops::Range, sync::Arc};

use super::{
    DenseGrid, Source,
    blend::Blend,
    edges::Edges,
    generations_from,
    layout::Layout,
    load_rows, mix,
    step::{Border, LivePlane},
    store_rows,
    transpose::{ReadRows, WriteRows},
};
use crate::{
    BitProgram, Buffer, Draws, Isa,
    chance::advance_as_bytes,
    layers::{Stepper, Surface},
    moves::{Place, set_bit},
    vector::{Job, Vector},
};

#[derive(Clone)]
pub struct BitGrid {
    pub stepper: Arc<Stepper>,
    pub live: LivePlane,
    /// The planes of a rule with more than two states, without borders.
    states: Buffer,
}

impl BitGrid {
    pub fn new(program: &BitProgram, isa: Isa, (width, height): (usize, usize), source: Source<'_>) -> Self {
        let stepper = Stepper::new(program, isa);
        let layout = Layout::new(width, height, stepper.isa.lanes(), stepper.reach());
        Self::with_border(stepper, layout, Border::Edges(Edges::new(layout, source)))
    }

    pub fn with_border(stepper: Stepper, layout: Layout, border: Border) -> Self {
        let states = Buffer::zeroed(stepper.extra_planes() * layout.inner_words());
        Self { live: LivePlane::new(&stepper, layout, border), states, stepper: Arc::new(stepper) }
    }

    /// The columns of every plane of states.
    pub fn cells(&self) -> &[u64] {
        match self.stepper.planes() {
            1 => &self.live.words[self.live.inner()],
            planes => &self.states[..planes * self.live.layout.inner_words()],
        }
    }

    pub fn cells_mut(&mut self) -> &mut [u64] {
        match self.stepper.planes() {
            1 => self.live.words(),
            planes => &mut self.states[..planes * self.live.layout.inner_words()],
        }
    }

    fn plane(&self, plane: usize) -> &[u64] {
        let length = self.live.layout.inner_words();
        &self.cells()[plane * length..][..length]
    }

    fn plane_mut(&mut self, plane: usize) -> &mut [u64] {
        let length = self.live.layout.inner_words();
        &mut self.cells_mut()[plane * length..][..length]
    }

    fn row_words(&self, rows: Range<usize>) -> Vec<usize> {
        rows.map(|y| self.live.layout.row_word(y as i64)).collect()
    }
}

impl DenseGrid for BitGrid {
    fn advance(&mut self, generations: usize, odd: bool) {
        self.stepper.advance(&mut self.live, &mut self.states, generations, odd);
    }

    fn advance_by_chance(&mut self, generations: usize, from: u64, draws: &Draws) {
        let (isa, layout, generations) =
            (self.live.isa, self.live.layout, generations_from(from, generations));
        if draws.columns() != Some(layout.columns) {
            return advance_as_bytes(self, isa, (layout.width, layout.height), draws, generations);
        }
        let (mut buffer, mut rows) = (Buffer::zeroed(self.cells().len()), vec![0; layout.stride()]);
        let old = &mut buffer[..self.cells().len()];
        old.copy_from_slice(self.cells());
        (0..layout.height as i64).for_each(|y| rows[layout.row_word(y)] = draws.row(y));
        for generation in generations {
            self.advance(1, generation % 2 == 1);
            let (old, new) = (&mut old[..], self.cells_mut());
            isa.dispatch(Blend { layout: &layout, draws, generation, rows: &rows, old, new });
        }
    }

    fn write(&mut self, plane: usize, fill: &mut dyn FnMut(usize, &mut [u64])) {
        let (isa, layout) = (self.live.isa, self.live.layout);
        isa.dispatch(WriteRows { layout: &layout, words: self.plane_mut(plane), fill });
    }

    fn read(&self, plane: usize, visit: &mut dyn FnMut(usize, &[u64])) {
        self.live.isa.dispatch(ReadRows { layout: &self.live.layout, words: self.plane(plane), visit });
    }

    fn load(&mut self, cells: &[u8]) {
        let (isa, Layout { width, height, .. }, planes) =
            (self.live.isa, self.live.layout, self.stepper.planes());
        load_rows(self, isa, (width, height), planes, cells);
    }

    fn store(&self, cells: &mut [u8]) {
        let Layout { width, height, .. } = self.live.layout;
        store_rows(self, self.live.isa, (width, height), self.stepper.planes(), cells);
    }

    fn sample(&self, columns: &[usize], rows: &[usize]) -> Vec<u8> {
        let layout = &self.live.layout;
        let rows: Vec<usize> = rows.iter().map(|&y| layout.row_word(y as i64)).collect();
        let mut states = vec![0; columns.len() * rows.len()];
        for plane in 0..self.stepper.planes() {
            let words = self.plane(plane);
            for (index, &x) in columns.iter().enumerate() {
                let (column, bit) = (&words[x % layout.columns * layout.stride()..], x / layout.columns);
                for (states, &row) in states.chunks_exact_mut(columns.len()).zip(&rows) {
                    states[index] |= ((column[row] >> bit & 1) << plane) as u8;
                }
            }
        }
        states
    }

    fn set(&mut self, x: usize, y: usize, state: u8) {
        let layout = self.live.layout;
        let Place { word, bit } = layout.place(x as i64, y as i64);
        for (plane, words) in self.cells_mut().chunks_exact_mut(layout.inner_words()).enumerate() {
            set_bit(&mut words[word - layout.border * layout.stride()], bit, state >> plane & 1 == 1);
        }
    }

    fn export(&self, rows: Range<usize>, words: &mut Vec<u64>) {
        let rows = self.row_words(rows);
        words.clear();
        words.reserve_exact(rows.len() * self.live.layout.columns * self.stepper.planes());
        for column in self.cells().chunks_exact(self.live.layout.stride()) {
            words.extend(rows.iter().map(|&row| column[row]));
        }
    }

    fn import(&mut self, rows: Range<usize>, words: &[u64]) {
        let (rows, stride) = (self.row_words(rows), self.live.layout.stride());
        for (column, part) in self.cells_mut().chunks_exact_mut(stride).zip(words.chunks_exact(rows.len())) {
            rows.iter().zip(part).for_each(|(&row, &word)| column[row] = word);
        }
    }

    fn fingerprint(&self, rows: Range<usize>) -> u64 {
        let layout = &self.live.layout;
        let masks: Vec<u64> = (0..layout.rows)
            .flat_map(|row| layout.row_mask(row, &rows).into_iter().take(layout.lanes))
            .collect();
        let hash =
            |plane| self.live.isa.dispatch(Fingerprint { layout, masks: &masks, words: self.plane(plane) });
        (0..self.stepper.planes()).map(hash).fold(0, mix)
    }

    fn duplicate(&self) -> Box<dyn DenseGrid> {
        Box::new(self.clone())
    }
}

struct Fingerprint<'a> {
    layout: &'a Layout,
    /// For each row of vectors, the lanes that count.
    masks: &'a [u64],
    words: &'a [u64],
}

impl Job for Fingerprint<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        // Two columns at a time, since each step of one must wait for the last.
        let (mut hashes, mut total) = ([V::zero(); 2], V::zero());
        let stride = self.layout.stride();
        for (pair, columns) in self.words.chunks_exact(2 * stride).enumerate() {
            let on_grid = [
                V::splat(self.layout.column_mask(2 * pair)),
                V::splat(self.layout.column_mask(2 * pair + 1)),
            ];
            let (west, east) = (
                columns[V::LANES..].chunks_exact(V::LANES),
                columns[stride + V::LANES..].chunks_exact(V::LANES),
            );
            for ((west, east), mask) in west.zip(east).zip(self.masks.chunks_exact(V::LANES)) {
                let mask = V::load(mask, 0);
                hashes[0] = hashes[0].add(V::load(west, 0) & mask & on_grid[0]).rotate(23);
                hashes[1] = hashes[1].add(V::load(east, 0) & mask & on_grid[1]).rotate(29);
                total = total.add(hashes[0] ^ hashes[1]);
            }
        }
        [hashes[0].lanes(), hashes[1].lanes(), total.lanes()].as_flattened().iter().copied().fold(0, mix)
    }
}
