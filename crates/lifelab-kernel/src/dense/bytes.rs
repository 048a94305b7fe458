//! The dense grid of the byte kernels: plain rows inside a border of ghosts as deep as the rule reaches.

use std::{ops::Range, sync::Arc};

use super::{DenseGrid, Source, generations_from, mix};
use crate::{
    Buffer, Draws, Isa,
    bytes::{ByteProgram, Patch, Scratch},
    chance::advance_as_bytes,
    moves::{self, Move, MoveList, Place},
    packing,
};

pub struct ByteGrid {
    shape: Arc<Shape>,
    cells: Buffer,
    next: Buffer,
    scratch: Scratch,
}

struct Shape {
    program: Arc<ByteProgram>,
    isa: Isa,
    width: usize,
    height: usize,
    stride: usize,
    /// The offset of the cell (0, 0).
    first: usize,
    ghosts: Vec<Move>,
    /// The ghosts that are quicker to copy as bytes than to move by word.
    long_runs: Vec<Run>,
}

struct Run {
    from: Range<usize>,
    to: usize,
}

impl Shape {
    fn row(&self, y: usize) -> Range<usize> {
        let start = self.first + y * self.stride;
        start..start + self.width
    }

    /// The words of some rows, ghosts included.
    fn words(&self, rows: Range<usize>) -> Range<usize> {
        let top = self.program.reach().1;
        (top + rows.start) * self.stride / 8..(top + rows.end) * self.stride / 8
    }
}

impl ByteGrid {
    pub fn new(
        program: Arc<ByteProgram>,
        isa: Isa,
        (width, height): (usize, usize),
        source: Source<'_>,
    ) -> Self {
        let (across, down) = program.reach();
        // Rows start on a cache line.
        let left = across.next_multiple_of(64);
        let stride = (left + width + across).next_multiple_of(64);
        let first = down * stride + left;
        let byte = |(x, y): (i64, i64)| first.wrapping_add_signed((y * stride as i64 + x) as isize);
        let mut runs: Vec<Run> = Vec::new();
        let (columns, rows) = (width as i64, height as i64);
        for y in -(down as i64)..rows + down as i64 {
            let gap = if (0..rows).contains(&y) { columns } else { 0 };
            for x in (-(across as i64)..0).chain(gap..columns + across as i64) {
                // Nothing else writes to the border, so dead ghosts stay dead.
                let Some(from) = source(x, y).map(byte) else { continue };
                match runs.last_mut() {
                    Some(run) if (run.from.end, run.to + run.from.len()) == (from, byte((x, y))) => {
                        run.from.end += 1
                    }
                    _ => runs.push(Run { from: from..from + 1, to: byte((x, y)) }),
                }
            }
        }
        let (long_runs, short_runs): (Vec<_>, Vec<_>) = runs.into_iter().partition(|run| run.from.len() > 16);
        let place = |byte: usize| Place { word: byte / 8, bit: 8 * (byte % 8) as u32 };
        let mut ghosts = MoveList::new(8);
        for Run { from, to } in short_runs {
            from.zip(to..).for_each(|(from, to)| ghosts.add(place(to), Some(place(from))));
        }
        let ghosts = ghosts.moves;
        let cells = Buffer::zeroed((height + 2 * down) * stride / 8);
        let shape = Arc::new(Shape { program, isa, width, height, stride, first, ghosts, long_runs });
        Self { shape, next: cells.clone(), cells, scratch: Scratch::default() }
    }

    fn row(&self, y: usize) -> &[u8] {
        &bytemuck::cast_slice(&self.cells)[self.shape.row(y)]
    }
}

impl DenseGrid for ByteGrid {
    fn advance(&mut self, generations: usize, odd: bool) {
        let Shape { ref program, isa, width, height, stride, first, ref ghosts, ref long_runs } = *self.shape;
        let (across, down) = program.reach();
        for generation in 0..generations {
            moves::apply_all(ghosts, &mut self.cells);
            let cells: &mut [u8] = bytemuck::cast_slice_mut(&mut self.cells);
            long_runs.iter().for_each(|run| cells.copy_within(run.from.clone(), run.to));
            let source = &bytemuck::cast_slice(&self.cells)[first - down * stride - across..];
            let target = &mut bytemuck::cast_slice_mut(&mut self.next)[first..];
            let odd_generation = odd != (generation % 2 == 1);
            let patch = Patch { source, target, stride, width, height, odd_corner: false, odd_generation };
            program.step(isa, patch, &mut self.scratch);
            std::mem::swap(&mut self.cells, &mut self.next);
        }
    }

    fn advance_by_chance(&mut self, generations: usize, from: u64, draws: &Draws) {
        let Shape { isa, width, height, .. } = *self.shape;
        advance_as_bytes(self, isa, (width, height), draws, generations_from(from, generations));
    }

    fn write(&mut self, plane: usize, fill: &mut dyn FnMut(usize, &mut [u64])) {
        let mut plain = vec![0; self.shape.width.div_ceil(64)];
        for y in 0..self.shape.height {
            plain.fill(0);
            fill(y, &mut plain);
            let row = &mut bytemuck::cast_slice_mut(&mut self.cells)[self.shape.row(y)];
            for (&bits, cells) in plain.iter().zip(row.chunks_mut(64)) {
                packing::unpack(bits, cells, plane);
            }
        }
    }

    fn read(&self, plane: usize, visit: &mut dyn FnMut(usize, &[u64])) {
        let mut plain = Vec::new();
        for y in 0..self.shape.height {
            plain.clear();
            plain.extend(self.row(y).chunks(64).map(|cells| crate::vector::pack(cells, plane)));
            visit(y, &plain);
        }
    }

    fn load(&mut self, cells: &[u8]) {
        let own: &mut [u8] = bytemuck::cast_slice_mut(&mut self.cells);
        for (y, row) in cells.chunks_exact(self.shape.width).enumerate() {
            own[self.shape.row(y)].copy_from_slice(row);
        }
    }

    fn store(&self, cells: &mut [u8]) {
        for (y, row) in cells.chunks_exact_mut(self.shape.width).enumerate() {
            row.copy_from_slice(self.row(y));
        }
    }

    fn sample(&self, columns: &[usize], rows: &[usize]) -> Vec<u8> {
        rows.iter().map(|&y| self.row(y)).flat_map(|row| columns.iter().map(|&x| row[x])).collect()
    }

    fn set(&mut self, x: usize, y: usize, state: u8) {
        bytemuck::cast_slice_mut(&mut self.cells)[self.shape.row(y)][x] = state;
    }

    fn export(&self, rows: Range<usize>, words: &mut Vec<u64>) {
        self.cells[self.shape.words(rows)].clone_into(words);
    }

    fn import(&mut self, rows: Range<usize>, words: &[u64]) {
        self.cells[self.shape.words(rows)].copy_from_slice(words);
    }

    fn fingerprint(&self, rows: Range<usize>) -> u64 {
        let hash = |y: usize| {
            let (words, rest) = self.row(y).as_chunks::<8>();
            let words = words.iter().map(|word| u64::from_le_bytes(*word));
            words.chain(rest.iter().map(|&cell| cell.into())).fold(0, mix)
        };
        rows.map(hash).fold(0, mix)
    }

    fn duplicate(&self) -> Box<dyn DenseGrid> {
        let (cells, next) = (self.cells.clone(), self.next.clone());
        Box::new(Self { shape: self.shape.clone(), cells, next, scratch: Scratch::default() })
    }
}
