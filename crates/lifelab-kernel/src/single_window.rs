//! A small pattern on the plane, stepped in one window for as long as it stays clear of the edges. The window stays in
//! registers, so this takes a fraction of the time of a round of tiles.

use crate::{
    Isa, Program,
    circuit::{Circuit, CircuitJob},
    layers::Stepper,
    vector::{Aligned, Vector},
    window::{slot, step},
};

const SIDE: usize = 64;

/// Steps the patterns of one rule.
pub struct SingleWindow {
    stepper: Stepper,
    /// The cells from which something could reach the edge before the next look.
    border: Aligned<[u64; SIDE]>,
}

impl SingleWindow {
    /// The columns and rows of the window.
    pub const SIDE: usize = SIDE;

    /// The generations between looks at the border.
    const STRIDE: usize = 4;

    /// An oscillator of another period would stay for ever.
    const MOST_STRIDES: usize = 128;

    /// A dearer cell makes the whole window slower than the tiles, which step only what changes.
    const MOST_PICOSECONDS: u64 = 8;

    /// `None` unless the rule has two states, and a circuit that is the same in every generation and is fast.
    pub fn new(program: &Program, isa: Isa) -> Option<Self> {
        let Program::Bits(program) = program else { return None };
        let stepper = Stepper::new(program, isa);
        let (across, mut border) = (Self::STRIDE * stepper.reach(), Aligned([u64::MAX; SIDE]));
        for row in Self::STRIDE..SIDE - Self::STRIDE {
            border.0[slot::<SIDE>(row, stepper.isa.lanes())] = !(u64::MAX >> across & u64::MAX << across);
        }
        (stepper.is_simple && stepper.cost() <= Self::MOST_PICOSECONDS).then_some(Self { stepper, border })
    }

    /// Steps `rows` until they near the edge or repeat within a stride, or for a few hundred generations. Returns how many.
    pub fn advance(&self, rows: &mut [u64; SIDE]) -> usize {
        let mut strides = 0;
        let job = Advance { rows, border: &self.border.0, strides: &mut strides };
        self.stepper.circuits[0].dispatch(self.stepper.isa, job);
        strides * Self::STRIDE
    }
}

struct Advance<'a> {
    rows: &'a mut [u64; SIDE],
    border: &'a [u64; SIDE],
    strides: &'a mut usize,
}

impl CircuitJob for Advance<'_> {
    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        let Self { rows, border, strides } = self;
        let (mut window, mut before) = (Aligned([0; SIDE]), Aligned([0; SIDE]));
        for (row, &cells) in rows.iter().enumerate() {
            window.0[slot::<SIDE>(row, V::LANES)] = cells;
        }
        while *strides < SingleWindow::MOST_STRIDES {
            let (mut near_edge, mut changes) = (V::zero(), V::zero());
            for vector in 0..SIDE / V::LANES {
                let cells = V::load(&window.0, vector);
                near_edge = near_edge | cells & V::load(border, vector);
                changes = changes | cells ^ V::load(&before.0, vector);
            }
            if near_edge.test_halves(u32::MAX) != 0 || changes.test_halves(u32::MAX) == 0 {
                break;
            }
            before = window;
            for _ in 0..SingleWindow::STRIDE {
                step::<V, C, SIDE>(circuit, &mut window.0);
            }
            *strides += 1;
        }
        for (row, cells) in rows.iter_mut().enumerate() {
            *cells = window.0[slot::<SIDE>(row, V::LANES)];
        }
    }
}
