//! The tiles of the bit-plane kernel.
//!
//! A tile is stored as its [window](crate::window) with the margin cleared.

use std::ops::Range;

use super::{
    CENTRE, Changes, Crossing, Edge, EdgeSource, Links, Round, Target, TileKernel, TileShape, changes,
};
use crate::{
    BitProgram, Isa,
    circuit::{Circuit, CircuitJob},
    layers::Stepper,
    moves::{Place, set_bit},
    vector::{Aligned, Job, MAX_LANES, Vector},
    window::{Windows, slot, step},
};

const MARGIN: usize = 6;
const ROWS: usize = 64;
const WIDTH: usize = 64 - 2 * MARGIN;
const HEIGHT: usize = ROWS - 2 * MARGIN;
const INSIDE: u64 = ((1 << WIDTH) - 1) << MARGIN;
const WEST: u64 = ((1 << MARGIN) - 1) << MARGIN;
const EAST: u64 = WEST << (WIDTH - MARGIN);

type Window = [u64; ROWS];

/// The window that has `word` in these rows, and is clear elsewhere.
const fn stripe(rows: Range<usize>, word: u64, lanes: usize) -> Window {
    let mut window = [0; ROWS];
    let mut row = rows.start;
    while row < rows.end {
        window[slot::<ROWS>(row, lanes)] = word;
        row += 1;
    }
    window
}

pub struct BitTiles {
    stepper: Stepper,
    planes: usize,
    /// The word of each row of a window.
    slots: [usize; ROWS],
}

impl BitTiles {
    pub fn new(program: &BitProgram, isa: Isa) -> Self {
        let stepper = Stepper::new(program, isa);
        let lanes = stepper.isa.lanes();
        Self { planes: stepper.planes(), slots: std::array::from_fn(|row| slot::<ROWS>(row, lanes)), stepper }
    }
}

impl TileKernel for BitTiles {
    fn shape(&self) -> TileShape {
        let generations = MARGIN / self.stepper.reach();
        TileShape { width: WIDTH, height: HEIGHT, margin: MARGIN, generations, words: self.planes * ROWS }
    }

    fn visit(&self, round: &Round<'_>, tiles: &[u32], mut target: Target<'_>, changes: &mut [Changes]) {
        let isa = self.stepper.isa;
        if self.stepper.is_simple {
            return self.stepper.circuits[0].dispatch(isa, SimpleVisits { round, tiles, target, changes });
        }
        let windows = &mut Windows::default();
        for (&tile, changes) in tiles.iter().zip(changes) {
            let target = target.tile(tile, self.planes * ROWS);
            *changes = isa.dispatch(AnyVisit { kernel: self, round, tile, edge: None, windows, target });
        }
    }

    fn visit_edge(&self, round: &Round<'_>, tile: u32, edge: Crossing<'_>, target: &mut [u64]) -> Changes {
        let (edge, windows) = (Some(edge), &mut Windows::default());
        self.stepper.isa.dispatch(AnyVisit { kernel: self, round, tile, edge, windows, target })
    }

    fn edge(&self, columns: Range<i64>, rows: Range<i64>, source: EdgeSource<'_>) -> Edge {
        let margin = MARGIN as i64;
        let place =
            |x: i64, y: i64| Place { word: self.slots[(y + margin) as usize], bit: (x + margin) as u32 };
        Edge::new(self.shape(), 1, [&place, &place], columns, rows, source)
    }

    fn write(&self, tile: &mut [u64], plane: usize, x: usize, y: usize, rows: &[u64]) {
        for (slot, bits) in self.slots[MARGIN + y..].iter().zip(rows) {
            tile[plane * ROWS + slot] |= bits << (MARGIN + x);
        }
    }

    fn set(&self, tile: &mut [u64], x: usize, y: usize, state: u8) {
        for (plane, window) in tile.chunks_exact_mut(ROWS).enumerate() {
            set_bit(&mut window[self.slots[MARGIN + y]], (MARGIN + x) as u32, state >> plane & 1 == 1);
        }
    }

    fn read(&self, tile: &[u64], plane: usize, x: usize, y: usize) -> [u64; 64] {
        let mut rows = [0; 64];
        for (bits, slot) in rows.iter_mut().zip(&self.slots[MARGIN + y..]) {
            *bits = tile[plane * ROWS + slot] >> (MARGIN + x);
        }
        rows
    }
}

/// Visits for a rule of two states and one circuit, away from any edge.
struct SimpleVisits<'a> {
    round: &'a Round<'a>,
    tiles: &'a [u32],
    target: Target<'a>,
    changes: &'a mut [Changes],
}

impl CircuitJob for SimpleVisits<'_> {
    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        let Self { round, tiles, target, changes } = self;
        let (source, targets) = (round.source.as_chunks().0, target.words.as_chunks_mut().0);
        for (&tile, changes) in tiles.iter().zip(changes) {
            let mut window = Aligned([0; ROWS]);
            gather::<V>(source, &round.links[tile as usize], 1, &mut window.0);
            for _ in 0..round.generations {
                step::<V, C, ROWS>(circuit, &mut window.0);
            }
            *changes = commit::<V>(&window.0, &mut targets[tile as usize - target.first]);
        }
    }
}

/// A visit for any rule, with or without an edge.
struct AnyVisit<'a> {
    kernel: &'a BitTiles,
    round: &'a Round<'a>,
    tile: u32,
    edge: Option<Crossing<'a>>,
    windows: &'a mut Windows<ROWS>,
    target: &'a mut [u64],
}

impl Job for AnyVisit<'_> {
    type Output = Changes;

    #[inline(always)]
    fn run<V: Vector>(self) -> Changes {
        let Self { kernel, round, tile, edge, windows, target } = self;
        let (stepper, planes) = (&kernel.stepper, kernel.planes);
        for (plane, window) in windows.states(planes).iter_mut().enumerate() {
            gather::<V>(&round.source.as_chunks().0[plane..], &round.links[tile as usize], planes, window);
            if let Some((edge, sources)) = edge {
                edge.complete(window, round.source, sources, plane * ROWS);
            }
        }
        windows.advance(stepper, round.generations, round.odd, edge.map_or(&[], |(edge, _)| &edge.clears));
        let mut changes = 0;
        for (window, target) in windows.states(planes).iter_mut().zip(target.as_chunks_mut().0) {
            if let Some((edge, _)) = edge {
                kernel.clip(window, edge);
            }
            changes |= commit::<V>(window, target);
        }
        changes
    }
}

impl BitTiles {
    /// Clears what lies beyond the grid.
    fn clip(&self, window: &mut Window, edge: &Edge) {
        let before = |x: i64| ((1u128 << (x + MARGIN as i64)) - 1) as u64;
        let columns = before(edge.columns.end) & !before(edge.columns.start);
        for (y, &slot) in (-(MARGIN as i64)..).zip(&self.slots) {
            window[slot] &= if edge.rows.contains(&y) { columns } else { 0 };
        }
    }
}

/// Fills `window` from one plane of nine tiles, each of which is `planes` entries of `tiles`.
#[inline(always)]
fn gather<V: Vector>(tiles: &[Window], links: &Links, planes: usize, window: &mut Window) {
    const { assert!(MARGIN <= ROWS / MAX_LANES) };
    let band = ROWS / V::LANES;
    let mut around = [&tiles[links[CENTRE] as usize * planes]; 9];
    for (tile, &link) in around.iter_mut().zip(links) {
        *tile = &tiles[link as usize * planes];
    }
    for row in 0..band {
        let mut columns = [V::zero(); 3];
        for (column, cells) in columns.iter_mut().enumerate() {
            *cells = V::load(around[3 + column], row);
            if row < MARGIN {
                *cells = *cells
                    | (V::splat(around[column][slot::<ROWS>(row + HEIGHT, V::LANES)]) & V::lane_mask(0));
            }
            if row + MARGIN >= band {
                let south = around[6 + column][slot::<ROWS>(row + 2 * MARGIN - band, V::LANES)];
                *cells = *cells | (V::splat(south) & V::lane_mask(V::LANES - 1));
            }
        }
        (columns[0].shr(WIDTH as u32) | columns[1] | columns[2].shl(WIDTH as u32)).store(window, row);
    }
}

/// Overwrites `tile` with the inside of `window`, and says where they differed.
#[inline(always)]
fn commit<V: Vector>(window: &Window, tile: &mut Window) -> Changes {
    let inside = &const { stripe(MARGIN..ROWS - MARGIN, INSIDE, V::LANES) };
    let top = &const { stripe(MARGIN..2 * MARGIN, u64::MAX, V::LANES) };
    let bottom = &const { stripe(HEIGHT..ROWS - MARGIN, u64::MAX, V::LANES) };
    let mut changed = [V::zero(); 3];
    for row in 0..ROWS / V::LANES {
        let cells = V::load(window, row) & V::load(inside, row);
        let difference = cells ^ V::load(tile, row);
        cells.store(tile, row);
        changed[0] = changed[0] | (difference & V::load(top, row));
        changed[1] = changed[1] | difference;
        changed[2] = changed[2] | (difference & V::load(bottom, row));
    }
    changes(
        [changed[0].any(), changed[1].any(), changed[2].any()]
            .map(|row| [row & WEST != 0, row != 0, row & EAST != 0]),
    )
}
