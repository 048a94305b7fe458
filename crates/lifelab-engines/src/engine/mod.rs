//! Engines own storage and scheduling; the kernels own the rule.

mod canvas;
mod card;
mod cell_map;
mod dense;
mod hashlife;
mod lanes;
mod methods;
mod overview;
mod polynomial;
mod reference;
mod tiles;
mod workers;

use std::{any::Any, fmt, sync::Arc};

use lifelab_kernel::{Isa, Program};
use lifelab_model::{
    Budget, Lattice, Pattern, Point, Space,
    pattern::{Builder, Plane},
};

pub(crate) use canvas::View;
pub use canvas::{Canvas, Viewport};
pub(crate) use card::Card;
pub(crate) use dense::Dense;
pub(crate) use hashlife::HashLife;
pub use lanes::Lanes;
pub(crate) use methods::Method;
pub(crate) use reference::Reference;
pub(crate) use tiles::Tiles;
pub(crate) use workers::Workers;

/// The ways to step a world. All give the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EngineKind {
    /// Every cell of a finite grid, every generation.
    Dense,
    /// Only the regions that are changing.
    Tiles,
    /// Each distinct square of the plane once, jumping many generations at a time.
    HashLife,
    /// Every cell of a torus or a dead-edged grid, on the graphics card that [`crate::Options::gpu`] gives.
    Gpu,
    /// A cell at a time: slow, and right by inspection.
    Reference,
    /// A classroom method: a loop over every cell and each of its neighbours.
    Loop,
    /// A classroom method: the counts of neighbours as a sum of shifted copies of the grid.
    Shifted,
    /// A classroom method: the counts as a sparse matrix times the flattened grid.
    Matrix,
    /// A classroom method: only live cells are kept, and each adds to its neighbours' counts.
    Sparse,
}

impl EngineKind {
    /// Every engine.
    pub const ALL: [Self; 9] = [
        Self::Dense,
        Self::Tiles,
        Self::HashLife,
        Self::Gpu,
        Self::Reference,
        Self::Loop,
        Self::Shifted,
        Self::Matrix,
        Self::Sparse,
    ];

    /// The methods of the classroom, which are written to be read. They run the rules that count neighbours.
    pub const METHODS: [Self; 4] = [Self::Loop, Self::Shifted, Self::Matrix, Self::Sparse];

    /// The name by which users choose it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dense => "dense",
            Self::Tiles => "tiles",
            Self::HashLife => "hashlife",
            Self::Gpu => "gpu",
            Self::Reference => "reference",
            Self::Loop => "loop",
            Self::Shifted => "shifted",
            Self::Matrix => "matrix",
            Self::Sparse => "sparse",
        }
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// The cells would take this many bytes, which is more than they may.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OutOfMemory(pub u64);

/// Receives the position of a 64×64 square's top-left cell, and its planes.
pub(crate) type Visitor<'a> = &'a mut dyn FnMut(i64, i64, &[Plane]);

/// What an engine needs beside its cells.
pub(crate) struct Setting<'a> {
    pub program: &'a Program,
    pub lattice: Lattice,
    /// Whether the step from an odd generation differs from the step from an even one.
    pub alternates: bool,
    pub space: Space,
    pub isa: Isa,
    pub memory: u64,
    pub workers: Arc<Workers>,
}

/// An engine that takes every generation, and whose positions are machine words counted from some origin.
pub(crate) trait FlatEngine: Any + Send {
    /// Takes from one to `generations` steps, stopping once the budget is spent, and returns how many it
    /// took. After an error it has taken none.
    fn advance(&mut self, generations: u64, odd: bool, budget: &mut Budget) -> Result<u64, OutOfMemory>;

    /// Shows every cell that is not in state 0 once, in squares that may overlap where they are empty.
    fn scan(&self, visit: Visitor<'_>);

    fn pattern(&self, origin: &Point) -> Pattern {
        let mut builder = Builder::default();
        self.scan(&mut |x, y, planes| {
            planes.iter().enumerate().for_each(|(plane, rows)| builder.add_square(x, y, plane, rows));
        });
        builder.build(origin)
    }

    fn draw(&self, view: &mut View<'_>) {
        self.scan(&mut |x, y, planes| view.plot(x, y, planes));
    }

    /// Sets the state of a cell that is on the grid.
    fn set(&mut self, x: i64, y: i64, state: u8);

    /// A hash of the cells, and 0 if there are none. Engines of one kind in one space agree on it. Moving the
    /// cells along an infinite side does not change it.
    fn fingerprint(&mut self) -> u64;
}
