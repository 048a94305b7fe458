//! The tiles of the bit-plane kernel.
//!
//! Only the [segments](super::segments) that are awake are stepped. Each run of them, with one more segment at either end
//! as a margin, is copied to the end of one long [strip](super::strip). That is stepped as a whole, and the runs are
//! copied back. So vectors stay full however small and scattered the activity is.

use std::{cell::RefCell, ops::Range};

use bytemuck::{cast_slice, cast_slice_mut};

use super::{
    ALL, Changes, Crossing, Edge, EdgeSource, Round, Target, TileKernel, TileShape, Visit,
    layout::*,
    packing::{commit, gather},
    segments::with_margins,
    strip::{ROWS, Strip},
};
use crate::{
    BitProgram, Buffer, Isa,
    layers::Stepper,
    moves::{Place, set_bit},
    vector::{Job, Vector},
};

/// Visits are collected until they have this many segments, which stay in the fastest cache.
const BATCH: usize = 256;

thread_local! {
    /// The long strip, a plane after another.
    static WORKSPACE: RefCell<Buffer> = RefCell::default();
}

pub struct BitTiles {
    stepper: Stepper,
    planes: usize,
}

impl BitTiles {
    pub fn new(program: &BitProgram, isa: Isa) -> Self {
        let stepper = Stepper::new(program, isa);
        Self { planes: stepper.planes(), stepper }
    }

    /// If there is an edge, there is one visit.
    #[inline(always)]
    fn run(
        &self,
        round: &Round<'_>,
        visits: &[Visit],
        edge: Option<Crossing<'_>>,
        target: Target<'_>,
        changes: &mut [Changes],
    ) {
        let Self { ref stepper, planes } = *self;
        WORKSPACE.with_borrow_mut(|buffer| {
            stepper.isa.dispatch(Visits { stepper, planes, round, visits, edge, target, changes, buffer });
        });
    }
}

struct Visits<'a, 'b> {
    stepper: &'a Stepper,
    planes: usize,
    round: &'a Round<'a>,
    visits: &'a [Visit],
    edge: Option<Crossing<'a>>,
    target: Target<'b>,
    changes: &'a mut [Changes],
    buffer: &'a mut Buffer,
}

impl Job for Visits<'_, '_> {
    type Output = ();

    /// A round of a small pattern is very short, so all but the circuit is inlined into one call.
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { stepper, planes, round, mut visits, edge, target, mut changes, buffer } = self;
        let size = planes * PLANE + PADDING;
        while !visits.is_empty() {
            let (count, segments) = batch(visits);
            let length = ROWS * stride(V::LANES, segments) / 2;
            if buffer.len() < (1 + stepper.extra_planes()) * length {
                buffer.grow((1 + stepper.extra_planes()) * length);
            }
            let (words, states) = buffer.split_at_mut(length);
            let mut strip =
                Strip { isa: stepper.isa, words, clears: edge.map_or(&[], |(edge, _)| &edge.clears) };
            for plane in 0..planes {
                let words =
                    if planes == 1 { &mut *strip.words } else { &mut states[plane * length..][..length] };
                let tiles = &cast_slice(round.source)[plane * PLANE..];
                gather::<V>(tiles, size, round.links, &visits[..count], cast_slice_mut(words));
                if let Some((edge, sources)) = edge {
                    edge.complete(words, round.source, sources, plane * PLANE / 2);
                }
            }
            stepper.advance(&mut strip, states, round.generations, round.odd);
            for plane in 0..planes {
                let words =
                    if planes == 1 { &mut *strip.words } else { &mut states[plane * length..][..length] };
                if let Some((edge, _)) = edge {
                    clip(cast_slice_mut(words), edge);
                }
                let tiles = &mut cast_slice_mut(target.words)[plane * PLANE..];
                commit::<V>(cast_slice(words), &visits[..count], (tiles, target.first), size, changes);
            }
            (visits, changes) = (&visits[count..], &mut changes[count..]);
        }
    }
}

/// The length of each array of a long strip with so many segments.
#[inline(always)]
fn stride(lanes: usize, segments: usize) -> usize {
    (segments + 4 * lanes - 1) & (2 * lanes).wrapping_neg()
}

impl TileKernel for BitTiles {
    fn shape(&self) -> TileShape {
        let (generations, words) = (MARGIN / self.stepper.reach(), (self.planes * PLANE + PADDING) / 2);
        TileShape { width: WIDTH, height: HEIGHT, margin: MARGIN, generations, words, scratch_bytes: 0 }
    }

    fn visit(&self, round: &Round<'_>, visits: &[Visit], target: Target<'_>, changes: &mut [Changes]) {
        self.run(round, visits, None, target, changes);
    }

    fn visit_edge(&self, round: &Round<'_>, tile: u32, edge: Crossing<'_>, words: &mut [u64]) -> Changes {
        let (target, mut changes) = (Target { words, first: tile as usize }, [Changes::default()]);
        self.run(round, &[Visit { tile, segments: ALL }], Some(edge), target, &mut changes);
        changes[0]
    }

    fn edge(&self, columns: Range<i64>, rows: Range<i64>, source: EdgeSource<'_>) -> Edge {
        let stride = stride(self.stepper.isa.lanes(), 2 * ARRAY);
        let [west, east] = [0, 1].map(|strip| {
            move |x: i64, y: i64| {
                let bit = x + MARGIN as i64 - (strip * COLUMNS) as i64;
                (0..32).contains(&bit).then(|| place(window_place(stride, strip, y), bit as usize))
            }
        });
        // Along one axis, whether a part of the tile with its margins reaches off the grid.
        let crosses = |on_grid: &Range<i64>, length: usize, part: usize| {
            on_grid.start > (part * length) as i64 - MARGIN as i64
                || on_grid.end < ((part + 1) * length + MARGIN) as i64
        };
        let segments = (0..2).flat_map(|strip| (0..HEIGHT / ROWS).map(move |segment| (strip, segment)));
        let crossing = segments
            .filter(|&(strip, segment)| crosses(&columns, COLUMNS, strip) || crosses(&rows, ROWS, segment))
            .map(|(strip, segment)| 2 << (strip * ARRAY + segment))
            .sum();
        let mut edge = Edge::new(self.shape(), 1, &[&west, &east], &cell_place, columns, rows, source);
        edge.crossing = crossing;
        edge
    }

    fn write(&self, tile: &mut [u64], plane: usize, x: usize, y: usize, rows: &[u64]) {
        let halves: &mut [u32] = &mut cast_slice_mut(tile)[plane * PLANE..][..PLANE];
        for (y, bits) in (y as i64..).zip(rows) {
            halves[row_place(y)] |= (bits << x << MARGIN) as u32 & INSIDE;
            halves[STRIP + row_place(y)] |= (bits << x >> COLUMNS << MARGIN) as u32;
        }
    }

    fn set(&self, tile: &mut [u64], x: usize, y: usize, state: u8) -> Changes {
        let Place { word, bit } = cell_place(x as i64, y as i64);
        for plane in 0..self.planes {
            set_bit(&mut tile[plane * PLANE / 2 + word], bit, state >> plane & 1 == 1);
        }
        let segment = 2 << (x / COLUMNS * ARRAY + y / ROWS);
        Changes([WEST, INSIDE, EAST].map(|columns| segment * u64::from(columns >> (bit % 32) & 1)))
    }

    fn read(&self, tile: &[u64], plane: usize, x: usize, y: usize, rows: &mut [u64]) {
        let halves: &[u32] = &cast_slice(tile)[plane * PLANE..][..PLANE];
        for (bits, y) in rows.iter_mut().zip(y..HEIGHT) {
            let [west, east] = [0, STRIP].map(|strip| u64::from(halves[strip + row_place(y as i64)]));
            *bits = (west | east << COLUMNS) >> MARGIN >> x;
        }
    }

    fn bounds(&self, tile: &[u64], columns: Range<usize>) -> Option<[[usize; 2]; 2]> {
        self.stepper
            .isa
            .dispatch(Bounds(&cast_slice(tile)[..PLANE], (1 << columns.end) - (1 << columns.start)))
    }
}

/// Finds the bounds of the cells of a plane that lie in the columns of a mask.
struct Bounds<'a>(&'a [u32], u64);

impl Job for Bounds<'_> {
    type Output = Option<[[usize; 2]; 2]>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let Self(plane, mask) = self;
        let masks = [(mask << MARGIN) as u32 & INSIDE, (mask >> COLUMNS << MARGIN) as u32 & INSIDE];
        let (mut columns, mut segments) = (0, 0);
        for (strip, mask) in masks.into_iter().enumerate() {
            let mut all = V::zero();
            for segment in (0..ARRAY).step_by(2 * V::LANES) {
                let mut cells = V::zero();
                for row in 0..ROWS {
                    cells = cells | V::load_halves(&plane[strip * STRIP + row * ARRAY + segment..]);
                }
                (all, segments) = (all | cells, segments | cells.test_halves(mask) << segment);
            }
            let all = all.any();
            columns |= u64::from((all | all >> 32) as u32 & mask) >> MARGIN << (strip * COLUMNS);
        }
        let rows = |segment: u32| {
            let cells = |at: usize| plane[at] & masks[0] | plane[STRIP + at] & masks[1];
            (0..ROWS).fold(0, |rows, row| rows | u32::from(cells(row * ARRAY + segment as usize) != 0) << row)
        };
        let (first, last) = (segments.trailing_zeros(), segments.checked_ilog2()?);
        let row = |segment: u32, row: u32| (segment - 1) * ROWS as u32 + row;
        let down = [row(first, rows(first).trailing_zeros()), row(last, rows(last).ilog2())];
        Some([[columns.trailing_zeros(), columns.ilog2()], down].map(|ends| ends.map(|end| end as usize)))
    }
}

/// How many of the first visits make a batch, and how many segments their long strip has.
#[inline(always)]
fn batch(visits: &[Visit]) -> (usize, usize) {
    let (mut count, mut segments) = (0, 0);
    while count < visits.len() && segments < BATCH {
        (count, segments) =
            (count + 1, segments + with_margins(visits[count].segments).count_ones() as usize);
    }
    (count, segments)
}

/// Clears what lies beyond the grid, in a long strip that holds one whole tile.
#[inline(always)]
fn clip(long: &mut [u32], edge: &Edge) {
    for (row, array) in (0..).zip(long.chunks_exact_mut(long.len() / ROWS)) {
        // The first segment of a strip is its margin.
        let on_grid = (1 + (edge.rows.end - row + ROWS as i64 - 1).max(0) as usize / ROWS).min(ARRAY);
        for (strip, segments) in (0..2).zip(array.as_chunks_mut::<ARRAY>().0) {
            let columns = (edge.columns.end - strip * COLUMNS as i64).clamp(0, COLUMNS as i64);
            for (segment, cells) in segments.iter_mut().enumerate() {
                *cells &= if segment < on_grid { ((1 << columns) - 1) << MARGIN } else { 0 };
            }
        }
    }
}
