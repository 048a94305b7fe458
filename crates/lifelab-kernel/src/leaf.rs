//! The bottom of HashLife's recursion: from four leaves to the one in their middle, some generations later.
//!
//! A leaf is as large as can be stepped in about the time of a cache miss: 32×32 cells in bit planes, 8×8
//! in bytes, or 4×4 under rule files, whose cells are looked up one by one.

pub mod motion;

use std::sync::Arc;

use self::motion::{Directions, FindDirections};
use crate::{
    Isa, Program,
    bytes::{ByteProgram, Patch, Scratch},
    circuit::{Circuit, CircuitJob},
    layers::Stepper,
    packing,
    vector::{Aligned, Job, Vector},
    window::{Windows, slot, step},
};

const SIDE: usize = 32;
const ROWS: usize = 2 * SIDE;

/// The rows of one plane of a leaf, in the order of [`leaf_slot`].
type LeafPlane = [u32; SIDE];

/// Steps the leaves of one rule, and knows how their cells are laid out. An empty leaf is all zeros.
pub struct LeafKernel {
    kind: Kind,
    side: usize,
    planes: usize,
    /// Roughly how long a generation takes.
    nanoseconds: u64,
}

enum Kind {
    /// With the place of each row in a plane.
    Bits(Box<Stepper>, [u8; SIDE]),
    /// A byte to each cell, row by row.
    Bytes(Arc<ByteProgram>, Isa),
}

/// Working memory for one thread.
#[derive(Default)]
pub struct Workspace {
    windows: Windows<ROWS>,
    scratch: Scratch,
}

impl Program {
    /// The kernel for this program's leaves, unless it reaches too far for them.
    pub fn leaf_kernel(&self, isa: Isa) -> Option<LeafKernel> {
        let (kind, side) = match self {
            Self::Bits(program) => {
                let stepper = Box::new(Stepper::new(program, isa));
                let lanes = stepper.isa.lanes();
                (Kind::Bits(stepper, std::array::from_fn(|row| leaf_slot(row, lanes) as u8)), SIDE)
            }
            Self::Bytes(program) if program.reach().0.max(program.reach().1) > 2 => return None,
            Self::Bytes(program) => {
                (Kind::Bytes(program.clone(), isa), if program.reach() == (1, 1) { 4 } else { 8 })
            }
        };
        let nanoseconds = self.cost(isa) * (4 * side * side) as u64 / 1000;
        Some(LeafKernel { kind, side, planes: self.planes(), nanoseconds })
    }
}

impl LeafKernel {
    /// The side of a leaf, in cells.
    #[inline]
    pub fn side(&self) -> usize {
        self.side
    }

    /// The words that a leaf takes. It is even.
    #[inline]
    pub fn words(&self) -> usize {
        if matches!(self.kind, Kind::Bits(..)) { self.planes * SIDE / 2 } else { self.side * self.side / 8 }
    }

    /// The number of binary digits in a state.
    #[inline]
    pub fn planes(&self) -> usize {
        self.planes
    }

    /// How many cells away a cell's farthest neighbours are: 1 or 2.
    pub fn reach(&self) -> usize {
        match &self.kind {
            Kind::Bits(stepper, _) => stepper.reach(),
            Kind::Bytes(program, _) => program.reach().0.max(program.reach().1).max(1),
        }
    }

    /// Roughly how long [`Self::step`] takes, with fetching its leaves and storing its result.
    #[inline]
    pub fn nanoseconds(&self, generations: usize) -> u64 {
        6 * self.words() as u64 + generations as u64 * self.nanoseconds
    }

    /// Makes `leaf` the cells from `(x, y)` of a 64×64 square, whose highest planes may be left out.
    pub fn cut(&self, square: &[[u64; 64]], x: usize, y: usize, leaf: &mut [u64]) {
        leaf.fill(0);
        for (plane, rows) in square.iter().enumerate() {
            match &self.kind {
                Kind::Bits(_, slots) => {
                    let cells = &mut bytemuck::cast_slice_mut::<_, LeafPlane>(leaf)[plane];
                    for (&slot, row) in slots.iter().zip(&rows[y..]) {
                        cells[usize::from(slot)] = (row >> x) as u32;
                    }
                }
                Kind::Bytes(..) => {
                    for (cells, row) in
                        bytemuck::cast_slice_mut(leaf).chunks_exact_mut(self.side).zip(&rows[y..])
                    {
                        packing::unpack(row >> x & ((1 << self.side) - 1), cells, plane);
                    }
                }
            }
        }
    }

    /// Adds the cells of `leaf` to a 64×64 square, from `(x, y)`.
    pub fn paste(&self, leaf: &[u64], square: &mut [[u64; 64]], x: usize, y: usize) {
        for (plane, rows) in square.iter_mut().enumerate() {
            match &self.kind {
                Kind::Bits(_, slots) => {
                    let cells = &bytemuck::cast_slice::<_, LeafPlane>(leaf)[plane];
                    for (row, &slot) in rows[y..].iter_mut().zip(slots) {
                        *row |= u64::from(cells[usize::from(slot)]) << x;
                    }
                }
                Kind::Bytes(..) => {
                    for (cells, row) in bytemuck::cast_slice(leaf).chunks_exact(self.side).zip(&mut rows[y..])
                    {
                        *row |= crate::vector::pack(cells, plane) << x;
                    }
                }
            }
        }
    }

    /// Whether [`Self::directions`] suits the rule: it has two states, is the same in every generation, and reaches one cell.
    pub fn finds_directions(&self) -> bool {
        matches!(&self.kind, Kind::Bits(stepper, _) if stepper.is_simple && stepper.reach() == 1)
    }

    /// The directions in which the square made of four leaves [moves](motion), and those in which its middle does.
    pub fn directions(&self, leaves: &[u64]) -> [Directions; 2] {
        let Kind::Bits(stepper, _) = &self.kind else { panic!("the rule keeps its cells in bytes") };
        let mut found = [0; 2];
        stepper.circuits[0].dispatch(stepper.isa, FindDirections(bytemuck::cast_slice(leaves), &mut found));
        found
    }

    /// Steps the square made of four leaves, NW, NE, SW and SE in turn, and writes the leaf in its middle.
    ///
    /// The generations times the reach must be at most half a leaf's side.
    pub fn step(
        &self,
        leaves: &[u64],
        generations: usize,
        odd: bool,
        middle: &mut [u64],
        workspace: &mut Workspace,
    ) {
        let stepper = match &self.kind {
            Kind::Bits(stepper, _) => stepper,
            Kind::Bytes(program, isa) => {
                let step = if self.side == 4 { step_bytes::<4> } else { step_bytes::<8> };
                return step(program, *isa, leaves, generations, odd, middle, &mut workspace.scratch);
            }
        };
        let (isa, leaves, middle) =
            (stepper.isa, bytemuck::cast_slice(leaves), bytemuck::cast_slice_mut(middle));
        if stepper.is_simple {
            stepper.circuits[0].dispatch(isa, SimpleStep { leaves, generations, middle: &mut middle[0] });
        } else {
            let windows = &mut workspace.windows;
            isa.dispatch(AnyStep { stepper, leaves, generations, odd, middle, windows });
        }
    }
}

fn step_bytes<const SIDE: usize>(
    program: &ByteProgram,
    isa: Isa,
    leaves: &[u64],
    generations: usize,
    odd: bool,
    middle: &mut [u64],
    scratch: &mut Scratch,
) {
    // The window is too narrow to fill a vector, so its rows are stepped end to end as one long row. What
    // comes out between them is rubbish. With an odd stride, triangles still alternate as they should.
    let stride = 2 * SIDE + 1;
    let [mut cells, mut next] = [&mut [0u8; 16 * 17], &mut [0; 16 * 17]];
    for (index, row) in bytemuck::cast_slice(leaves).as_chunks::<SIDE>().0.iter().enumerate() {
        let (leaf, y) = (index / SIDE, index % SIDE);
        cells[(leaf / 2 * SIDE + y) * stride + leaf % 2 * SIDE..][..SIDE].copy_from_slice(row);
    }
    let (across, down) = program.reach();
    let (reach, corner) = (down * stride + across, SIDE / 2 * (stride + 1));
    for generation in 0..generations {
        // Only what can still reach the middle is stepped, but at least a vector of it.
        let margin = (generations - 1 - generation) * reach;
        let patch = Patch {
            source: &cells[corner - margin - reach..],
            target: &mut next[corner - margin..],
            stride,
            width: ((SIDE - 1) * stride + SIDE + 2 * margin).max(64),
            height: 1,
            odd_corner: margin % 2 == 1,
            odd_generation: odd != (generation % 2 == 1),
        };
        program.step(isa, patch, scratch);
        std::mem::swap(&mut cells, &mut next);
    }
    for (y, row) in bytemuck::cast_slice_mut(middle).as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
        row.copy_from_slice(&cells[corner + y * stride..][..SIDE]);
    }
}

/// A leaf keeps its rows in the order of half a window's, so that assembling one takes few shuffles.
#[inline(always)]
const fn leaf_slot(row: usize, lanes: usize) -> usize {
    slot::<SIDE>(row, lanes.div_ceil(2))
}

/// The window of the first plane of four leaves, each of which has this many.
#[inline(always)]
fn assemble<V: Vector>(leaves: &[LeafPlane], planes: usize) -> Aligned<[u64; ROWS]> {
    let (mut window, half) = (Aligned([0; ROWS]), V::LANES.div_ceil(2));
    for pair in 0..2 {
        let (west, east) = (&leaves[2 * pair * planes], &leaves[(2 * pair + 1) * planes]);
        let mut rows = [0; SIDE];
        for index in 0..SIDE {
            rows[index] = u64::from(west[index]) | u64::from(east[index]) << SIDE;
        }
        for (row, lanes) in rows.chunks_exact(half).enumerate() {
            window.0[slot::<ROWS>(pair * SIDE + row, V::LANES)..][..half].copy_from_slice(lanes);
        }
    }
    window
}

#[inline(always)]
fn take_middle<V: Vector>(window: &[u64; ROWS], middle: &mut LeafPlane) {
    let half = V::LANES.div_ceil(2);
    for (row, lanes) in middle.chunks_exact_mut(half).enumerate() {
        for (lane, cells) in lanes.iter_mut().enumerate() {
            *cells =
                (window[slot::<ROWS>(SIDE / 2 + row + lane * SIDE / half, V::LANES)] >> (SIDE / 2)) as u32;
        }
    }
}

struct SimpleStep<'a> {
    leaves: &'a [LeafPlane],
    generations: usize,
    middle: &'a mut LeafPlane,
}

impl CircuitJob for SimpleStep<'_> {
    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        let Self { leaves, generations, middle } = self;
        let mut window = assemble::<V>(leaves, 1);
        for _ in 0..generations {
            step::<V, C, ROWS>(circuit, &mut window.0);
        }
        take_middle::<V>(&window.0, middle);
    }
}

struct AnyStep<'a> {
    stepper: &'a Stepper,
    leaves: &'a [LeafPlane],
    generations: usize,
    odd: bool,
    middle: &'a mut [LeafPlane],
    windows: &'a mut Windows<ROWS>,
}

impl Job for AnyStep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { stepper, leaves, generations, odd, middle, windows } = self;
        let planes = middle.len();
        for (plane, window) in windows.states(planes).iter_mut().enumerate() {
            *window = assemble::<V>(&leaves[plane..], planes).0;
        }
        windows.advance(stepper, generations, odd);
        for (window, middle) in windows.states(planes).iter().zip(middle) {
            take_middle::<V>(window, middle);
        }
    }
}
