//! Stepping by a decision diagram so narrow that a level fits in registers, as WireWorld's does: a byte
//! shuffle then takes a whole vector of cells down a level.

use super::{
    Kernel, LookupRule, Patch,
    chunk::{CHUNK, Chunk, cover, load, store},
};
use crate::{
    Buffer, Isa,
    vector::{Job, Vector},
};

#[derive(Debug)]
pub(super) struct Shuffle(Vec<Level>);

#[derive(Debug)]
struct Level {
    column: usize,
    row: usize,
    /// At a node's start plus a state: a node's start on the next level or, on the last, the next state.
    table: [u8; 64],
}

impl Shuffle {
    pub fn new(rule: &LookupRule) -> Option<Self> {
        let level = |(depth, (&(dx, dy), entries)): (usize, (&(i64, i64), &Vec<u32>))| {
            let scale = if depth + 1 < rule.levels.len() { rule.states.into() } else { 1 };
            let mut table = [0; 64];
            for (byte, entry) in table.get_mut(..entries.len())?.iter_mut().zip(entries) {
                *byte = (entry * scale) as u8;
            }
            Some(Level { column: (dx + 1) as usize, row: (dy + 1) as usize, table })
        };
        rule.cells.iter().zip(&rule.levels).enumerate().map(level).collect::<Option<_>>().map(Self)
    }
}

impl Kernel for Shuffle {
    fn cost(&self) -> u64 {
        20 + 25 * self.0.len() as u64
    }

    fn step(&self, isa: Isa, patch: Patch<'_>, _: &mut [Buffer; 2]) {
        isa.dispatch(Step(&self.0, patch));
    }
}

struct Step<'a>(&'a [Level], Patch<'a>);

impl Job for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self(levels, Patch { source, target, stride, width, height, .. }) = self;
        for row in 0..height {
            let (source, target) = (&source[row * stride..], &mut target[row * stride..]);
            cover(
                width,
                #[inline(always)]
                |at| store(target, at, descend::<V>(levels, &source[at..], stride)),
            );
        }
    }
}

#[inline(always)]
fn descend<V: Vector>(levels: &[Level], square: &[u8], stride: usize) -> Chunk<u8> {
    let mut nodes = [0u64; CHUNK / 8];
    for level in levels {
        let cells: [u64; CHUNK / 8] = bytemuck::cast(load(square, level.row * stride + level.column));
        for vector in 0..CHUNK / 8 / V::LANES {
            // No byte's sum reaches 64, so adding whole words carries nothing from cell to cell.
            V::load(&nodes, vector)
                .add(V::load(&cells, vector))
                .look_up(&level.table)
                .store(&mut nodes, vector);
        }
    }
    bytemuck::cast(nodes)
}
