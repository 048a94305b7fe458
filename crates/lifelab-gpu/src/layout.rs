//! How a grid is cut into bands, one to a buffer, and a band into bricks. `layout.wgsl` has the addresses.

use std::ops::Range;

use lifelab_engines::gpu::GpuError;
use lifelab_kernel::netlist::Netlists;
use lifelab_model::pattern::Plane;

use crate::device::THREADS;

/// The words in a row of a brick.
pub const WORDS: u32 = 8;

/// The depth of the cells round a band or a stack of bricks that belong to its neighbours.
pub const MARGIN: u32 = 16;

/// The counters of finished workgroups in the `Proof` of layout.wgsl.
pub const COUNTERS: u32 = 63;

/// The cells in a row of a brick that are its own.
const OWN_CELLS: u32 = 32 * WORDS - 2 * MARGIN;

/// Blocks go to and from the GPU in strips of about this many bytes.
const STRIP_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy)]
pub struct Layout {
    pub width: u32,
    pub planes: u32,
    pub brick_rows: u32,
}

impl Layout {
    /// The tallest bricks that fit the registers and the cache of instructions, and still keep a GPU busy.
    pub fn new(netlists: &Netlists, (width, height): (u64, u64), registers: u32) -> Result<Self, GpuError> {
        let width = u32::try_from(width).ok().filter(|&width| width < 1 << 31).ok_or(TOO_WIDE)?;
        if height >= 1 << 31 {
            return Err("a grid on a GPU has fewer than 2^31 rows".into());
        }
        let held = netlists.layering.as_ref().map_or(1, |layering| layering.settle.inputs as u32);
        let gates = netlists.steps[0].next.gates.len() as u32 / 2;
        let with_rows = |brick_rows| Self { width, planes: netlists.planes as u32, brick_rows };
        let suits = |layout: &Self| {
            let words = WORDS * layout.brick_rows;
            words * held <= registers && words * gates <= 4000 && layout.stacks(height as u32) >= 512
        };
        Ok([16, 8, 4].map(with_rows).into_iter().find(suits).unwrap_or(with_rows(2)))
    }

    /// The number of bricks across.
    pub fn columns(&self) -> u32 {
        (self.width + 2 * MARGIN).div_ceil(OWN_CELLS)
    }

    /// The number of bricks down a band of this height, which are stored in eights.
    pub fn bricks(&self, height: u32) -> u32 {
        (height + 2 * MARGIN).div_ceil(self.brick_rows).next_multiple_of(8)
    }

    /// The number of workgroups that step a band.
    pub fn stacks(&self, height: u32) -> u64 {
        u64::from(self.columns()) * u64::from(height.div_ceil(THREADS * self.brick_rows - 2 * MARGIN))
    }

    /// The size of a small grid that has a workgroup which touches no edge.
    pub fn test_size(&self) -> (u32, u32) {
        (2 * OWN_CELLS + 12, 2 * THREADS * self.brick_rows + 4)
    }

    /// The number of words in a row, over all its planes.
    pub fn row_words(&self) -> u64 {
        u64::from(self.columns()) * u64::from(self.planes * WORDS)
    }

    pub fn bytes(&self, height: u32) -> u64 {
        4 * self.row_words() * u64::from(self.bricks(height) * self.brick_rows)
    }

    /// The planes in a row of blocks.
    pub fn planes_across(&self) -> usize {
        self.width.div_ceil(64) as usize * self.planes as usize
    }

    /// The most rows of blocks in a strip of a grid of this height, and their bytes.
    pub fn strip_size(&self, height: u32) -> (u32, u64) {
        let row_bytes = (self.planes_across() * size_of::<Plane>()) as u64;
        let rows = (STRIP_BYTES / row_bytes).clamp(1, height.div_ceil(64).into());
        (rows as u32, rows * row_bytes)
    }

    /// The rows of each band. They start at whole blocks.
    pub fn bands(&self, height: u32, buffer_bytes: u64) -> Result<Vec<Range<u32>>, GpuError> {
        let spare_rows = u64::from(2 * MARGIN + 8 * self.brick_rows);
        let rows = (buffer_bytes / (4 * self.row_words())).saturating_sub(spare_rows);
        let (blocks, most) = (u64::from(height.div_ceil(64)), rows / 64);
        if most < blocks.min(3) {
            return Err(TOO_WIDE.into());
        }
        // Each of several bands has two rows of blocks, so that even the last is as deep as a margin.
        let count = blocks.div_ceil(most);
        let boundary = |band: u64| ((blocks * band / count * 64) as u32).min(height);
        Ok((0..count).map(|band| boundary(band)..boundary(band + 1)).collect())
    }
}

const TOO_WIDE: &str = "the grid is too wide for the GPU's buffers";
