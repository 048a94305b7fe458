//! The bit-plane kernel: a rule as gates, each of which works on a cell in every bit of a vector.
//!
//! A layout supplies, for a vector of cells, the vectors of their neighbours in the same row. A [`Circuit`]
//! sums up each row once, and turns four such rows into the next states of the middle two. Working on two
//! rows at a time lets it share whatever depends on those two alone.

mod counted;
mod life;
mod mapped;

use counted::{Hexagonal, Moore, Triangular, VonNeumann};
pub use life::Life;
use mapped::Mapped;

use crate::{
    Isa, Shape, Transition,
    vector::{Job, Vector},
};

/// A vector of cells, in the middle, with those up to two columns west and east of it.
pub type Span<V> = [V; 5];

pub trait Circuit: Clone {
    /// How many columns away it looks. The outer entries of a [`Span`] may be anything if this is 1.
    const REACH: usize = 1;

    /// What a row contributes.
    type Row<V: Vector>: Copy + AsMut<[V]>;

    /// Sums up a row.
    fn row<V: Vector>(&self, cells: Span<V>) -> Self::Row<V>;

    /// The next states of the second and third row. `down` marks the second's triangles that point down.
    fn next<V: Vector>(&self, rows: [Self::Row<V>; 4], down: V) -> [V; 2];
}

/// Work that is compiled once for each back end and each kind of circuit.
pub trait CircuitJob {
    fn run<V: Vector, C: Circuit>(self, circuit: &C);
}

impl<J: CircuitJob, C: Circuit> Job for (J, &C) {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        // No store to the cells can change a copy, so its constants need not be loaded again after each. Ternary gates
        // reload theirs anyway.
        if V::TERNARY { self.0.run::<V, C>(self.1) } else { self.0.run::<V, C>(&self.1.clone()) }
    }
}

/// A transition that is ready to run.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a rule has three, and the kernel reads them in place")]
pub enum Compiled {
    Life,
    Moore(Moore),
    VonNeumann(VonNeumann),
    Hexagonal(Hexagonal),
    Triangular(Triangular),
    Mapped(Mapped),
}

impl Compiled {
    pub fn new(transition: &Transition) -> Self {
        match *transition {
            Transition::Counted { shape: Shape::Moore, birth: 0b1000, survival: 0b1100 } => Self::Life,
            Transition::Counted { shape, birth, survival } => match shape {
                Shape::Moore => Self::Moore(Moore::new(birth, survival)),
                Shape::VonNeumann => Self::VonNeumann(VonNeumann::new(birth, survival)),
                Shape::Hexagonal => Self::Hexagonal(Hexagonal::new(birth, survival)),
                Shape::Triangular { edges, opposite, outer } => {
                    Self::Triangular(Triangular::new([edges, opposite, outer], birth, survival))
                }
            },
            Transition::Mapped(ref table) => Self::Mapped(Mapped::new(table)),
        }
    }

    #[inline(always)]
    pub fn dispatch(&self, isa: Isa, job: impl CircuitJob) {
        match self {
            Self::Life => isa.dispatch((job, &Life)),
            Self::Moore(circuit) => isa.dispatch((job, circuit)),
            Self::VonNeumann(circuit) => isa.dispatch((job, circuit)),
            Self::Hexagonal(circuit) => isa.dispatch((job, circuit)),
            Self::Triangular(circuit) => isa.dispatch((job, circuit)),
            Self::Mapped(circuit) => isa.dispatch((job, circuit)),
        }
    }

    /// How many columns away it looks.
    pub fn reach(&self) -> usize {
        if matches!(self, Self::Triangular(_)) { Triangular::REACH } else { 1 }
    }

    /// Roughly how many gates a cell takes.
    pub fn gates(&self) -> u64 {
        match self {
            Self::Life => 10,
            Self::VonNeumann(_) | Self::Hexagonal(_) | Self::Moore(_) => 25,
            Self::Triangular(_) => 60,
            Self::Mapped(_) => 80,
        }
    }
}

/// The low and high bit of the number of live cells among a cell and its two neighbours, then the cell.
#[inline(always)]
fn sum_of_three<V: Vector>([_, west, centre, east, _]: Span<V>) -> [V; 3] {
    let [low, high] = V::full_add(west, east, centre);
    [low, high, centre]
}
