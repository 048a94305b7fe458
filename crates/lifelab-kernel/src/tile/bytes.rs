//! The tiles of the byte kernels: plain rows, large enough that the margin is a small part of a window.

use std::{cell::RefCell, ops::Range, sync::Arc};

use super::{Changes, Crossing, Edge, EdgeSource, Round, Target, TileKernel, TileShape, Visit};
use crate::{
    Buffer, Isa,
    bytes::{ByteProgram, Patch, Scratch},
    moves::Place,
    packing,
};

pub struct ByteTiles {
    program: Arc<ByteProgram>,
    isa: Isa,
    side: usize,
    margin: usize,
    /// The distance between the rows of a window.
    stride: usize,
}

thread_local! {
    /// Two windows and the kernel's working memory. A wide rule's are too large to make for each round.
    static WORKSPACE: RefCell<(Buffer, Buffer, Scratch)> = RefCell::default();
}

impl ByteTiles {
    pub fn new(program: Arc<ByteProgram>, isa: Isa) -> Self {
        let (across, down) = program.reach();
        let margin = across.max(down).max(1);
        let side = (2 * margin).next_multiple_of(64);
        Self { program, isa, side, margin, stride: (side + 2 * margin).next_multiple_of(64) }
    }

    fn visit_one(&self, round: &Round<'_>, tile: u32, edge: Option<Crossing>, target: &mut [u64]) -> Changes {
        let Self { isa, side, margin, stride, .. } = *self;
        WORKSPACE.with_borrow_mut(|(window, next, scratch)| {
            window.grow((side + 2 * margin) * stride / 8);
            next.grow(side * stride / 8);
            self.gather(round, tile, bytemuck::cast_slice_mut(window));
            if let Some((edge, sources)) = edge {
                edge.complete(window, round.source, sources, 0);
            }
            let (window, next): (&[u8], &mut [u8]) =
                (bytemuck::cast_slice(window), bytemuck::cast_slice_mut(next));
            if round.generations == 0 {
                let rows = window[margin * stride + margin..].chunks(stride);
                for (to, from) in next.chunks_mut(stride).zip(rows).take(side) {
                    to[..side].copy_from_slice(&from[..side]);
                }
            } else {
                self.step(window, next, round.odd, scratch);
            }
            let on_grid = |end: i64| side.min(end as usize);
            let size =
                edge.map_or((side, side), |(edge, _)| (on_grid(edge.columns.end), on_grid(edge.rows.end)));
            isa.run(
                #[inline(always)]
                || self.commit(next, size, bytemuck::cast_slice_mut(target)),
            )
        })
    }

    /// Steps the part of a window's tile that is within reach of any cell, and clears the rest.
    fn step(&self, window: &[u8], next: &mut [u8], odd_generation: bool, scratch: &mut Scratch) {
        let Self { ref program, isa, side, margin, stride } = *self;
        let (columns, rows) = isa.run(
            #[inline(always)]
            || self.within_reach(window),
        );
        if columns.len() < side || rows.len() < side {
            next[..side * stride].fill(0);
        }
        let ((across, down), first) = (program.reach(), rows.start * stride + columns.start);
        let patch = Patch {
            source: &window[first + (margin - down) * stride + margin - across..],
            target: &mut next[first..],
            stride,
            width: columns.len(),
            height: rows.len(),
            odd_corner: rows.start % 2 == 1,
            odd_generation,
        };
        program.step(isa, patch, scratch);
    }

    /// The columns, in whole lines of 64, and the rows of a window's tile that can have a cell after a step.
    #[inline(always)]
    fn within_reach(&self, window: &[u8]) -> (Range<usize>, Range<usize>) {
        let Self { side, margin, stride, .. } = *self;
        let (mut top, mut bottom, mut left, mut right) = (0, side + 2 * margin, 0, stride);
        while top < bottom && is_clear(window, 0..stride, top..top + 1, stride) {
            top += 1;
        }
        if top == bottom {
            return (0..0, 0..0);
        }
        while is_clear(window, 0..stride, bottom - 1..bottom, stride) {
            bottom -= 1;
        }
        if side > 64 {
            while is_clear(window, left..left + 64, top..bottom, stride) {
                left += 64;
            }
            while is_clear(window, right - 64..right, top..bottom, stride) {
                right -= 64;
            }
        }
        // A cell of the tile sees the window from its own row and column to two margins further on.
        let [left, top] = [left, top].map(|start| start.saturating_sub(2 * margin).min(side - 1));
        (left / 64 * 64..right.min(side), top..bottom.min(side))
    }

    fn gather(&self, round: &Round<'_>, tile: u32, window: &mut [u8]) {
        let Self { side, margin, stride, .. } = *self;
        let tiles: &[u8] = bytemuck::cast_slice(round.source);
        // For each third of a window: where it starts in its tile, where in the window, and its length.
        let thirds = [(side - margin, 0, margin), (0, margin, side), (0, margin + side, margin)];
        for (index, &link) in round.links[tile as usize].iter().enumerate() {
            let ((from_x, to_x, width), (from_y, to_y, height)) = (thirds[index % 3], thirds[index / 3]);
            let from = tiles[(link as usize * side + from_y) * side + from_x..].chunks(side);
            let rows = window[to_y * stride + to_x..].chunks_mut(stride).zip(from).take(height);
            match width {
                1 => rows.for_each(|(to, from)| to[0] = from[0]),
                64 => rows.for_each(|(to, from)| to[..64].copy_from_slice(&from[..64])),
                _ => rows.for_each(|(to, from)| to[..width].copy_from_slice(&from[..width])),
            }
        }
    }

    /// Overwrites `tile` with the top-left `width` × `height` cells of `next`, and says where they differed.
    #[inline(always)]
    fn commit(&self, next: &mut [u8], (width, height): (usize, usize), tile: &mut [u8]) -> Changes {
        let Self { side, margin, stride, .. } = *self;
        if width < side {
            next.chunks_mut(stride).take(height).for_each(|row| row[width..side].fill(0));
        }
        let mut found = [[false; 3]; 3];
        for x in (0..side).step_by(64) {
            // A tile is at least two margins high, so these bands do not overlap.
            for (band, rows) in
                [0..margin, margin..side - margin, side - margin..side].into_iter().enumerate()
            {
                let mut differences = [0; 64];
                for y in rows.start..rows.end.min(height) {
                    let new: [u8; 64] = next[y * stride + x..].as_chunks().0[0];
                    let old: &mut [u8; 64] = &mut tile[y * side + x..].as_chunks_mut().0[0];
                    for column in 0..64 {
                        differences[column] |= new[column] ^ old[column];
                    }
                    *old = new;
                }
                if differences != [0; 64] {
                    let differ = |columns: Range<usize>| {
                        let [start, end] =
                            [columns.start, columns.end].map(|column| column.clamp(x, x + 64) - x);
                        differences[start..end].iter().any(|&difference| difference != 0)
                    };
                    let row = [differ(0..margin), true, differ(side - margin..side)];
                    for band in [band, 1] {
                        found[band] = std::array::from_fn(|column| found[band][column] || row[column]);
                    }
                }
            }
        }
        Changes::of_whole_tile(found)
    }
}

/// Whether a rectangle whose sides lie on lines of 64 is all in state 0.
#[inline(always)]
fn is_clear(window: &[u8], columns: Range<usize>, rows: Range<usize>, stride: usize) -> bool {
    for y in rows {
        for line in window[y * stride..][columns.clone()].as_chunks::<64>().0 {
            if line.iter().fold(0, |any, cell| any | cell) != 0 {
                return false;
            }
        }
    }
    true
}

impl TileKernel for ByteTiles {
    fn shape(&self) -> TileShape {
        let Self { side, margin, stride, .. } = *self;
        let scratch_bytes = (2 * (side + margin) * stride) as u64 + self.program.scratch_bytes(side as u64);
        TileShape { width: side, height: side, margin, generations: 1, words: side * side / 8, scratch_bytes }
    }

    fn visit(&self, round: &Round<'_>, visits: &[Visit], mut target: Target<'_>, changes: &mut [Changes]) {
        let words = self.shape().words;
        for (&Visit { tile, .. }, changes) in visits.iter().zip(changes) {
            *changes = self.visit_one(round, tile, None, target.tile(tile, words));
        }
    }

    fn visit_edge(&self, round: &Round<'_>, tile: u32, edge: Crossing<'_>, target: &mut [u64]) -> Changes {
        self.visit_one(round, tile, Some(edge), target)
    }

    fn edge(&self, columns: Range<i64>, rows: Range<i64>, source: EdgeSource<'_>) -> Edge {
        let place = |byte: i64| Place { word: byte as usize / 8, bit: 8 * (byte % 8) as u32 };
        let (side, margin, stride) = (self.side as i64, self.margin as i64, self.stride as i64);
        let in_window = |x: i64, y: i64| Some(place((y + margin) * stride + x + margin));
        Edge::new(self.shape(), 8, &[&in_window], &|x, y| place(y * side + x), columns, rows, source)
    }

    fn write(&self, tile: &mut [u64], plane: usize, x: usize, y: usize, rows: &[u64]) {
        for (row, &bits) in bytemuck::cast_slice_mut(tile).chunks_exact_mut(self.side).skip(y).zip(rows) {
            packing::unpack(bits, &mut row[x..self.side.min(x + 64)], plane);
        }
    }

    fn set(&self, tile: &mut [u64], x: usize, y: usize, state: u8) -> Changes {
        bytemuck::cast_slice_mut(tile)[y * self.side + x] = state;
        let near = |at: usize| [at < self.margin, true, at + self.margin >= self.side];
        Changes::of_whole_tile(near(y).map(|row| near(x).map(|column| row && column)))
    }

    fn read(&self, tile: &[u64], plane: usize, x: usize, y: usize, rows: &mut [u64]) {
        for (row, bits) in bytemuck::cast_slice(tile).chunks_exact(self.side).skip(y).zip(rows) {
            *bits = crate::vector::pack(&row[x..self.side.min(x + 64)], plane);
        }
    }

    fn bounds(&self, tile: &[u64], columns: Range<usize>) -> Option<[[usize; 2]; 2]> {
        let rows = bytemuck::cast_slice(tile).chunks_exact(self.side).map(|row: &[u8]| &row[columns.clone()]);
        let ends = rows.enumerate().filter(|(_, row)| row.contains(&1)).filter_map(|(y, row)| {
            let ends = [row.iter().position(|&cell| cell == 1)?, row.iter().rposition(|&cell| cell == 1)?];
            Some([ends.map(|x| columns.start + x), [y; 2]])
        });
        ends.reduce(|[across, down], [ends, [y, _]]| {
            [[across[0].min(ends[0]), across[1].max(ends[1])], [down[0], y]]
        })
    }
}
