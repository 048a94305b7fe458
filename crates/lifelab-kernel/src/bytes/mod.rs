//! The kernels that keep a cell in a byte: running sums for wide ranges, and look-up for rule files.
//!
//! They are plain loops over chunks of a row, which the compiler turns into vector code once for each
//! instruction set.

mod chunk;
mod decision;
mod lookup;
mod shuffle;
mod square;
mod stencil;
mod sums;

use std::{fmt::Debug, num::Wrapping, ops::RangeInclusive};

use self::{
    chunk::{CHUNK, Sum},
    lookup::Lookup,
    shuffle::Shuffle,
    square::Square,
    sums::Sums,
};
use crate::{Buffer, Isa};

/// A rule that is ready to step bytes. It leaves an empty region empty.
#[derive(Debug)]
pub struct ByteProgram {
    reach: (usize, usize),
    states: u16,
    kernel: Box<dyn Kernel>,
}

/// One way to step bytes.
trait Kernel: Debug + Send + Sync {
    /// Roughly how many picoseconds a cell takes.
    fn cost(&self) -> u64;

    /// Roughly the working memory for a patch of this width, if that is more than a few rows.
    fn scratch_bytes(&self, _width: usize) -> usize {
        0
    }

    /// Steps a patch that is at least a chunk wide. `rows` is working memory for cells and for sums.
    fn step(&self, isa: Isa, patch: Patch<'_>, rows: &mut [Buffer; 2]);
}

/// A rule that decides by a weighted sum over a rectangle. A cell that fails to survive counts up through the
/// states, and then is dead.
#[derive(Clone, Debug)]
pub struct SumRule {
    /// How many columns and rows the rectangle extends from the centre.
    pub reach: (usize, usize),
    /// The weight of each cell of the rectangle, the centre included, in reading order.
    pub weights: Vec<i16>,
    /// Whether the rectangle is upside down for a triangle that points up.
    pub triangular: bool,
    /// What each state counts for, if not 1 for state 1 and 0 for the others.
    pub state_weights: Option<Vec<u8>>,
    /// The number of states, state 0 included.
    pub states: u16,
    /// The step from an even generation, and from an odd one. Neither may bring an empty region to life.
    pub outcomes: [Outcomes; 2],
}

/// The sums at which a cell lives, as runs that are ascending and apart.
#[derive(Clone, Debug)]
pub struct Outcomes {
    /// For a cell in state 0.
    pub birth: Vec<RangeInclusive<i64>>,
    /// For a cell in state 1.
    pub survival: Vec<RangeInclusive<i64>>,
}

/// A rule that is a decision diagram over cells of the 3×3 square. It must leave an empty region empty.
#[derive(Clone, Debug)]
pub struct LookupRule {
    /// The number of states, state 0 included.
    pub states: u16,
    /// The offset `(dx, dy)` of the cell that each level asks about.
    pub cells: &'static [(i64, i64)],
    /// Entry `node * states + state` of a level is a node of the next one or, on the last level, the next
    /// state. The root is node 0 of the first.
    pub levels: Vec<Vec<u32>>,
}

/// A rectangle of cells to step. Both arrays are row-major, with the same stride.
#[derive(Debug)]
pub struct Patch<'a> {
    /// The cells, starting [`ByteProgram::reach`] columns left of and rows above the first one to step.
    /// It may end with the last cell of that halo. Every cell is in one of the program's states.
    pub source: &'a [u8],
    /// Where their next states go, starting with the first. Exactly `width` × `height` cells are written.
    pub target: &'a mut [u8],
    /// The distance from a row to the next.
    pub stride: usize,
    /// The number of columns to step.
    pub width: usize,
    /// The number of rows to step.
    pub height: usize,
    /// Whether the first cell to step is a triangle that points up.
    pub odd_corner: bool,
    /// Whether the step starts from an odd generation.
    pub odd_generation: bool,
}

/// Working memory that is kept from step to step. It suits any program and any patch.
#[derive(Default)]
pub struct Scratch {
    rows: [Buffer; 2],
    /// The source and target of a patch that had to be widened.
    widened: [Vec<u8>; 2],
}

impl ByteProgram {
    /// Prepares a rule of sums, in the narrowest type that tells all its sums apart.
    pub fn sums(rule: &SumRule) -> Self {
        fn square_or_sums<S: Sum>(rule: &SumRule) -> Box<dyn Kernel> {
            match Square::<S>::new(rule) {
                Some(square) => Box::new(square),
                None => Box::new(Sums::<S>::new(rule)),
            }
        }
        let possible = decision::possible_sums(rule);
        let kernel = match possible.end() - possible.start() {
            ..0xff => square_or_sums::<Wrapping<u8>>(rule),
            0xff..0xffff => square_or_sums::<Wrapping<u16>>(rule),
            _ => Box::new(Sums::<Wrapping<u32>>::new(rule)),
        };
        Self { reach: rule.reach, states: rule.states, kernel }
    }

    /// Prepares a decision diagram.
    pub fn lookup(rule: &LookupRule) -> Self {
        let is_short = rule.levels.iter().all(|level| level.len() <= 1 << 16);
        let kernel: Box<dyn Kernel> = match Shuffle::new(rule) {
            Some(shuffle) => Box::new(shuffle),
            None if is_short => Box::new(Lookup::<Wrapping<u16>>::new(rule)),
            None => Box::new(Lookup::<Wrapping<u32>>::new(rule)),
        };
        Self { reach: (1, 1), states: rule.states, kernel }
    }

    /// How many columns and rows away a cell's farthest neighbours are.
    pub fn reach(&self) -> (usize, usize) {
        self.reach
    }

    /// The number of states, state 0 included.
    pub fn states(&self) -> u16 {
        self.states
    }

    /// Roughly how many picoseconds a cell takes.
    pub fn cost(&self) -> u64 {
        self.kernel.cost()
    }

    /// Roughly the bytes that a [`Scratch`] takes once it has served a patch of this width.
    pub fn scratch_bytes(&self, width: u64) -> u64 {
        self.kernel.scratch_bytes(width.min(2 * self.strip_width() as u64) as usize) as u64
    }

    /// Strips of even width keep the rows that are in use in the cache, however wide a patch is. Each is at least this wide.
    fn strip_width(&self) -> usize {
        2048 + 8 * self.reach.0
    }

    /// Steps a patch by one generation.
    pub fn step(&self, isa: Isa, patch: Patch<'_>, scratch: &mut Scratch) {
        let Patch { width, height, .. } = patch;
        if width == 0 || height == 0 {
            return;
        }
        if width < CHUNK {
            return self.step_widened(isa, patch, scratch);
        }
        let strips = (width / self.strip_width()).max(1);
        for strip in 0..strips {
            let [left, right] = [strip, strip + 1]
                .map(|edge| if edge == strips { width } else { width / strips / CHUNK * CHUNK * edge });
            let (source, target) = (&patch.source[left..], &mut patch.target[left..]);
            self.kernel.step(isa, Patch { source, target, width: right - left, ..patch }, &mut scratch.rows);
        }
    }

    /// Steps a patch that is narrower than a chunk as part of one that is not.
    fn step_widened(&self, isa: Isa, patch: Patch<'_>, scratch: &mut Scratch) {
        let (halo, rows) = (2 * self.reach.0, patch.height + 2 * self.reach.1);
        let stride = CHUNK + halo;
        let [source, target] = &mut scratch.widened;
        source.clear();
        for row in 0..rows {
            source.extend(&patch.source[row * patch.stride..][..patch.width + halo]);
            source.resize((row + 1) * stride, 0);
        }
        target.resize(patch.height * stride, 0);
        self.kernel.step(isa, Patch { source, target, stride, width: CHUNK, ..patch }, &mut scratch.rows);
        for (row, cells) in target.chunks(stride).enumerate() {
            patch.target[row * patch.stride..][..patch.width].copy_from_slice(&cells[..patch.width]);
        }
    }
}
