//! Stepping by a decision diagram. Runs of its levels are fused into single tables, whose keys are computed a
//! chunk at a time, so that most rules take one or two look-ups a cell.

use super::{
    Kernel, LookupRule, Patch,
    chunk::{CHUNK, Sum, cover, lanes, load},
};
use crate::{Buffer, Isa};

/// The most entries in a fused table.
const MOST_FUSED: usize = 1 << 16;

/// `N` is wide enough to index each table.
#[derive(Debug)]
pub(super) struct Lookup<N> {
    states: u16,
    stages: Vec<Stage<N>>,
}

#[derive(Debug)]
struct Stage<N> {
    /// The column and row in the 3×3 square of each digit of the key, most significant first.
    cells: Vec<(usize, usize)>,
    /// At a node's start plus a key: a node's start in the next table or, in the last, the next state.
    table: Vec<N>,
}

impl<N: Sum> Lookup<N> {
    pub fn new(rule: &LookupRule) -> Self {
        let states = usize::from(rule.states);
        let mut stages: Vec<Stage<u32>> = Vec::new();
        for (&(dx, dy), level) in rule.cells.iter().zip(&rule.levels) {
            let cell = ((dx + 1) as usize, (dy + 1) as usize);
            match stages.last_mut() {
                Some(stage) if stage.table.len() * states <= MOST_FUSED => {
                    stage.cells.push(cell);
                    let branches = |&node: &u32| &level[node as usize * states..][..states];
                    stage.table = stage.table.iter().flat_map(branches).copied().collect();
                }
                _ => stages.push(Stage { cells: vec![cell], table: level.clone() }),
            }
        }
        let finished = stages.iter().enumerate().map(|(index, Stage { cells, table })| {
            let keys_below =
                stages.get(index + 1).map_or(1, |next| states.pow(next.cells.len() as u32) as u32);
            let table = table.iter().map(|node| N::truncate(node * keys_below)).collect();
            Stage { cells: cells.clone(), table }
        });
        Self { states: rule.states, stages: finished.collect() }
    }

    #[inline(always)]
    fn step_chunk(&self, square: &[u8], stride: usize, target: &mut [u8; CHUNK]) {
        if is_empty(square, stride) {
            return target.fill(0);
        }
        let (mut nodes, states) = ([N::default(); CHUNK], N::truncate(self.states.into()));
        for (index, stage) in self.stages.iter().enumerate() {
            let mut keys = [N::default(); CHUNK];
            for &(column, row) in &stage.cells {
                let cells = load(square, row * stride + column);
                let cells = lanes(|lane| N::truncate(cells[lane].into()));
                keys = lanes(|lane| keys[lane] * states + cells[lane]);
            }
            let indices = lanes(|lane| nodes[lane] + keys[lane]);
            // The last goes straight to the target, since reloading single stores as a vector stalls.
            if index + 1 == self.stages.len() {
                look_up(&stage.table, &indices, target, |state| state.widen() as u8);
            } else {
                look_up(&stage.table, &indices, &mut nodes, |node| node);
            }
        }
    }
}

impl<N: Sum> Kernel for Lookup<N> {
    fn cost(&self) -> u64 {
        100 + 500 * self.stages.len() as u64
    }

    fn step(&self, isa: Isa, patch: Patch<'_>, _: &mut [Buffer; 2]) {
        let Patch { source, target, stride, width, height, .. } = patch;
        isa.run(
            #[inline(always)]
            move || {
                for row in 0..height {
                    let (source, target) = (&source[row * stride..], &mut target[row * stride..]);
                    cover(
                        width,
                        #[inline(always)]
                        |at| self.step_chunk(&source[at..], stride, &mut target[at..].as_chunks_mut().0[0]),
                    );
                }
            },
        );
    }
}

/// Not inlined, so that it stays plain loads and stores: vector gathers are slower.
#[inline(never)]
fn look_up<N: Sum, T>(table: &[N], indices: &[N; CHUNK], entries: &mut [T; CHUNK], convert: impl Fn(N) -> T) {
    for (entry, index) in entries.iter_mut().zip(indices) {
        *entry = convert(table[index.widen() as usize]);
    }
}

/// Whether a chunk and its halo are all in state 0.
#[inline(always)]
fn is_empty(square: &[u8], stride: usize) -> bool {
    let mut any = [0; CHUNK];
    for row in 0..3 {
        let (left, right) = (load(square, row * stride), load(square, row * stride + 2));
        any = lanes(|lane| any[lane] | left[lane] | right[lane]);
    }
    any.iter().fold(0, |any, cell| any | cell) == 0
}
