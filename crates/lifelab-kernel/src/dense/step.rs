//! The live plane of a bit grid or a stack, which is stepped in place.
//!
//! The kernel walks down a column at a time, with the row sums in registers. It writes each result a
//! border's width to one side, over columns that are no longer needed, so the plane drifts west on one step
//! and back east on the next. That needs no second copy, and each step starts where the cache is warmest.

use std::{ops::Range, sync::Arc};

use super::{edges::Edges, layout::Layout};
use crate::{
    Buffer, Isa,
    circuit::{Circuit, CircuitJob, Compiled},
    jit::{self, Function, OnDemand},
    layers::{Stepper, Surface},
    vector::Vector,
};

/// How a plane's border is filled before each step.
pub enum Border {
    Edges(Edges),
    /// In a stack: each vector beyond the edge, and the one that the topology puts there unless it is dead.
    Ghosts(Vec<(usize, Option<usize>)>),
}

/// The live cells of a dense grid or a stack.
#[derive(Clone)]
pub struct LivePlane {
    pub isa: Isa,
    pub layout: Layout,
    border: Arc<Border>,
    /// The patches' columns, both borders, and a third border's width in which to drift.
    pub words: Buffer,
    /// Whether the plane lies at the east end of `words`.
    lies_east: bool,
}

impl LivePlane {
    pub fn new(stepper: &Stepper, layout: Layout, border: Border) -> Self {
        assert_eq!(layout.lanes, stepper.isa.lanes());
        let words = Buffer::zeroed((layout.columns + 3 * layout.border) * layout.stride());
        Self { isa: stepper.isa, layout, border: Arc::new(border), words, lies_east: false }
    }

    /// The words of the patches' columns, without borders.
    pub fn inner(&self) -> Range<usize> {
        let start = (1 + usize::from(self.lies_east)) * self.layout.border * self.layout.stride();
        start..start + self.layout.inner_words()
    }
}

impl Surface for LivePlane {
    #[inline(always)]
    fn words(&mut self) -> &mut [u64] {
        let inner = self.inner();
        &mut self.words[inner]
    }

    fn step(&mut self, circuit: &Compiled, code: Option<&OnDemand>) {
        let function = code.and_then(|code| code.function(self.isa, jit::Layout::Column, self.words.len()));
        circuit.dispatch(self.isa, Step(self, function));
        self.lies_east = !self.lies_east;
    }
}

/// A step of a plane, with the circuit's generated code if it has some.
struct Step<'a>(&'a mut LivePlane, Option<&'a Function>);

impl CircuitJob for Step<'_> {
    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        let Self(plane, function) = self;
        let (Layout { columns, rows, border, .. }, lies_east) = (plane.layout, plane.lies_east);
        let words = &mut plane.words[..];
        let stride = (rows + 2) * V::LANES;
        let start = usize::from(lies_east) * border;
        let bordered = &mut words[start * stride..];
        let mut short = None;
        match &*plane.border {
            Border::Edges(edges) => {
                short = edges.has_dead_ends().filter(|_| rows == 2 && C::REACH == 1 && function.is_none());
                edges.fill::<V>(bordered, short.is_none());
            }
            Border::Ghosts(ghosts) => {
                for &(to, from) in ghosts {
                    if let Some(from) = from { V::load(bordered, from) } else { V::zero() }
                        .store(bordered, to);
                }
            }
        }

        assert!(C::REACH <= border && (columns + 3 * border) * stride <= words.len());
        let words = words.as_mut_ptr();
        for done in 0..columns {
            let column = if lies_east { done } else { columns - 1 - done };
            // SAFETY: by the assertion, both columns and a border on either side lie in `words`.
            // `Layout::new` makes `rows` even and not zero, so a turn of two rows reads no further than the border rows.
            unsafe {
                let from = words.add((start + border + column) * stride);
                let to = words.add((2 * border - start + column) * stride);
                if let Some(function) = function {
                    function.call([from, from.sub(stride), from.add(stride), to], rows * V::LANES);
                } else if let Some(has_dead_ends) = short {
                    Column { circuit, from, to, stride, down: V::zero() }.step_short(has_dead_ends);
                } else if C::REACH == 2 && column % 2 == 1 {
                    // Only triangles care, and for them a constant saves gates.
                    Column { circuit, from, to, stride, down: V::zero() }.step(rows);
                } else {
                    Column { circuit, from, to, stride, down: V::splat(u64::MAX) }.step(rows);
                }
            }
        }
    }
}

/// A column that is being stepped. The columns within `C::REACH` of `from` must be readable, and `to` writable.
struct Column<'a, V, C> {
    circuit: &'a C,
    from: *const u64,
    to: *mut u64,
    stride: usize,
    /// All ones if the triangles of its first row point down.
    down: V,
}

impl<V: Vector, C: Circuit> Column<'_, V, C> {
    /// # Safety
    /// Each column must have `rows + 2` vectors.
    #[inline(always)]
    unsafe fn step(&self, rows: usize) {
        // SAFETY: no row beyond `rows + 1` is touched.
        unsafe {
            let mut known = [self.sum_up(0), self.sum_up(1)];
            // Two pairs a turn, so that the sums take turns in registers and need not be moved.
            for four in 0..rows / 4 {
                known = self.step_pair(known, 4 * four + 1);
                known = self.step_pair(known, 4 * four + 3);
            }
            if rows % 4 == 2 {
                self.step_pair(known, rows - 1);
            }
        }
    }

    /// Steps a column of two rows. Its border would double the work, so the sums of those rows are moved between lanes.
    ///
    /// # Safety
    /// Each column must have four vectors.
    #[inline(always)]
    unsafe fn step_short(&self, has_dead_ends: bool) {
        let dead = V::splat(u64::from(has_dead_ends).wrapping_neg());
        // SAFETY: only rows 1 and 2 are touched.
        unsafe {
            let (upper, lower) = (self.sum_up(1), self.sum_up(2));
            let (mut above, mut below) = (lower, upper);
            for (above, below) in above.as_mut().iter_mut().zip(below.as_mut()) {
                *above = above.previous_lanes().without(dead & V::lane_mask(0));
                *below = below.next_lanes().without(dead & V::lane_mask(V::LANES - 1));
            }
            let next = self.circuit.next([above, upper, lower, below], self.down);
            next[0].write(self.to.add(V::LANES));
            next[1].write(self.to.add(2 * V::LANES));
        }
    }

    /// Steps `row` and the next, given the sums up to `row`, and returns the two sums after those.
    ///
    /// # Safety
    /// Each column must have `row + 3` vectors.
    #[inline(always)]
    unsafe fn step_pair(&self, [above, upper]: [C::Row<V>; 2], row: usize) -> [C::Row<V>; 2] {
        // SAFETY: no row beyond `row + 2` is touched.
        unsafe {
            let (lower, below) = (self.sum_up(row + 1), self.sum_up(row + 2));
            let next = self.circuit.next([above, upper, lower, below], self.down);
            next[0].write(self.to.add(row * V::LANES));
            next[1].write(self.to.add((row + 1) * V::LANES));
            [lower, below]
        }
    }

    /// # Safety
    /// Each column must have that row.
    #[inline(always)]
    unsafe fn sum_up(&self, row: usize) -> C::Row<V> {
        let mut cells = [V::zero(); 5];
        for (distance, cell) in (-2isize..).zip(&mut cells) {
            if distance.unsigned_abs() <= C::REACH {
                // SAFETY: the column is within `C::REACH` of `from`.
                *cell =
                    unsafe { V::read(self.from.offset(distance * self.stride as isize).add(row * V::LANES)) };
            }
        }
        self.circuit.row(cells)
    }
}
