//! A small pattern of Life, stepped in one window for as long as it stays clear of the edges.
//!
//! That takes a fraction of the time of a round of tiles. Other rules have longer circuits, and gain nothing by it.

use crate::{
    Isa, Program,
    circuit::{Compiled, Life},
    layers::Stepper,
    vector::{Aligned, Job, Vector},
    window::{inside, slot, step},
};

const SIDE: usize = SingleWindow::SIDE;

/// The generations between looks at the edges.
const STRIDE: usize = 4;

/// An oscillator whose period does not divide a stride would otherwise stay for ever.
const MOST_GENERATIONS: usize = 512;

/// Steps small patterns on the plane.
#[derive(Clone, Copy)]
pub struct SingleWindow(Isa);

impl SingleWindow {
    /// The columns and rows of the window.
    pub const SIDE: usize = 64;

    /// `None` unless the rule is Life.
    pub fn new(program: &Program, isa: Isa) -> Option<Self> {
        let Program::Bits(program) = program else { return None };
        let Stepper { is_simple, circuits: [circuit, _], .. } = Stepper::new(program, isa);
        (is_simple && matches!(circuit, Compiled::Life)).then_some(Self(isa))
    }

    /// Steps `rows` until they near an edge or repeat, or for a few hundred generations. Returns how many, a multiple of four.
    pub fn advance(self, rows: &mut [u64; SIDE]) -> usize {
        self.0.dispatch(Advance(rows))
    }
}

struct Advance<'a>(&'a mut [u64; SIDE]);

impl Job for Advance<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(self) -> usize {
        // Nothing can leave the window from these cells within a stride.
        let safe = &const { inside::<SIDE>(STRIDE, V::LANES) };
        let (mut window, mut before, mut generations) = (Aligned([0; SIDE]), Aligned([0; SIDE]), 0);
        for (row, &cells) in self.0.iter().enumerate() {
            window.0[slot::<SIDE>(row, V::LANES)] = cells;
        }
        while generations < MOST_GENERATIONS {
            let (mut near_edge, mut changes) = (V::zero(), V::zero());
            for vector in 0..SIDE / V::LANES {
                let cells = V::load(&window.0, vector);
                near_edge = near_edge | cells.without(V::load(&safe.0, vector));
                changes = changes | cells ^ V::load(&before.0, vector);
            }
            if near_edge.test_halves(u32::MAX) != 0 || changes.test_halves(u32::MAX) == 0 {
                break;
            }
            before = window;
            for _ in 0..STRIDE {
                step::<V, Life, SIDE>(&Life, &mut window.0);
            }
            generations += STRIDE;
        }
        for (row, cells) in self.0.iter_mut().enumerate() {
            *cells = window.0[slot::<SIDE>(row, V::LANES)];
        }
        generations
    }
}
