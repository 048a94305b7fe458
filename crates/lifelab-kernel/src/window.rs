//! The bit-plane kernel on a small window: one word wide and `ROWS` high, with rubbish beyond its edges.
//!
//! Each lane has its own band of rows, so the rows above and below a vector are the adjacent vectors, and
//! only the first and last need their lanes rotated. The top-left cell, if it is a triangle, points down.

use crate::{
    Isa,
    circuit::{Circuit, CircuitJob, Compiled},
    jit::OnDemand,
    layers::{Stepper, Surface},
    vector::{Aligned, Vector},
};

/// The word that holds a row of a window.
#[inline(always)]
pub const fn slot<const ROWS: usize>(row: usize, lanes: usize) -> usize {
    let band = ROWS / lanes;
    row % band * lanes + row / band
}

/// The cells of a window that are at least `margin` from its edges.
pub const fn inside<const ROWS: usize>(margin: usize, lanes: usize) -> Aligned<[u64; ROWS]> {
    let (mut cells, mut row) = ([0; ROWS], margin);
    while row < ROWS - margin {
        cells[slot::<ROWS>(row, lanes)] = u64::MAX >> margin & u64::MAX << margin;
        row += 1;
    }
    Aligned(cells)
}

/// Takes one generation of one circuit.
#[inline(always)]
pub fn step<V: Vector, C: Circuit, const ROWS: usize>(circuit: &C, window: &mut [u64; ROWS]) {
    let band = ROWS / V::LANES;
    let (first, last) =
        (sum_up::<V, C>(circuit, V::load(window, 0)), sum_up::<V, C>(circuit, V::load(window, band - 1)));
    let (mut above, mut upper, mut after_last) = (last, first, first);
    for (above, below) in above.as_mut().iter_mut().zip(after_last.as_mut()) {
        (*above, *below) = (above.previous_lanes(), below.next_lanes());
    }
    let down = V::splat(0x5555_5555_5555_5555);
    for pair in 0..band / 2 - 1 {
        let (lower, below) = (
            sum_up::<V, C>(circuit, V::load(window, 2 * pair + 1)),
            sum_up::<V, C>(circuit, V::load(window, 2 * pair + 2)),
        );
        let next = circuit.next([above, upper, lower, below], down);
        next[0].store(window, 2 * pair);
        next[1].store(window, 2 * pair + 1);
        (above, upper) = (lower, below);
    }
    let next = circuit.next([above, upper, last, after_last], down);
    next[0].store(window, band - 2);
    next[1].store(window, band - 1);
}

/// Sums up rows whose cells lie side by side in each lane.
#[inline(always)]
pub fn sum_up<V: Vector, C: Circuit>(circuit: &C, cells: V) -> C::Row<V> {
    circuit.row([cells.shl(2), cells.add(cells), cells, cells.shr(1), cells.shr(2)])
}

/// A window for any rule: the live plane, then up to eight planes of states.
pub struct Windows<const ROWS: usize>(Aligned<[[u64; ROWS]; 9]>);

impl<const ROWS: usize> Default for Windows<ROWS> {
    fn default() -> Self {
        Self(Aligned([[0; ROWS]; 9]))
    }
}

impl<const ROWS: usize> Windows<ROWS> {
    /// The planes that hold the cells of a rule with this many.
    #[inline(always)]
    pub fn states(&mut self, planes: usize) -> &mut [[u64; ROWS]] {
        &mut self.0.0[usize::from(planes > 1)..][..planes]
    }

    pub fn advance(&mut self, stepper: &Stepper, generations: usize, odd: bool) {
        let [window, states @ ..] = &mut self.0.0;
        let mut live = LiveWindow { isa: stepper.isa, window };
        stepper.advance(&mut live, states.as_flattened_mut(), generations, odd);
    }
}

struct LiveWindow<'a, const ROWS: usize> {
    isa: Isa,
    window: &'a mut [u64; ROWS],
}

impl<const ROWS: usize> Surface for LiveWindow<'_, ROWS> {
    #[inline(always)]
    fn words(&mut self) -> &mut [u64] {
        self.window
    }

    fn step(&mut self, circuit: &Compiled, _: Option<&OnDemand>) {
        circuit.dispatch(self.isa, &mut *self.window);
    }
}

impl<const ROWS: usize> CircuitJob for &mut [u64; ROWS] {
    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        step::<V, C, ROWS>(circuit, self);
    }
}
