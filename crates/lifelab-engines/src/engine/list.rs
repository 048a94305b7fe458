//! The list of engines. A new engine needs its module, and one entry here.

use super::{Cost, Factory, Setup, dense, gpu, hashlife, methods::Method, reference, tiles};

macro_rules! engines {
    ($($(#[$doc:meta])* $kind:ident = $name:literal, $factory:expr;)*) => {
        lifelab_model::named_enum! {
            /// The ways to step a world. All give the same cells.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum EngineKind { $($(#[$doc])* $kind = $name,)* }
        }

        impl EngineKind {
            pub(crate) fn factory(self) -> &'static dyn Factory {
                match self {
                    $(Self::$kind => &$factory,)*
                }
            }
        }
    };
}

impl EngineKind {
    /// See [`Factory::cost`].
    pub(crate) fn cost(self, setup: &Setup) -> Result<Cost, &'static str> {
        if setup.rule.needs_every_cell() && !self.factory().steps_every_cell() {
            return Err("cannot run a rule with chance, or an odd Wolfram rule");
        }
        self.factory().cost(setup)
    }
}

engines! {
    /// Steps every cell of a finite grid in every generation.
    Dense = "dense", dense::DenseFactory;
    /// Steps only the regions that are changing.
    Tiles = "tiles", tiles::TilesFactory;
    /// Computes each distinct square of the plane once, and jumps many generations at a time.
    HashLife = "hashlife", hashlife::HashLifeFactory;
    /// Steps every cell of a torus or a dead-edged grid on the GPU that [`crate::Options::gpu`] gives.
    Gpu = "gpu", gpu::GpuFactory;
    /// Steps a cell at a time. It is slow, and simple enough to check by reading it.
    Reference = "reference", reference::ReferenceFactory;
    /// A classroom method: a loop over every cell and each of its neighbours.
    Loop = "loop", Method::Loop;
    /// A classroom method: the counts of neighbours as a sum of shifted copies of the grid.
    Shifted = "shifted", Method::Shifted;
    /// A classroom method: the counts as a sparse matrix times the flattened grid.
    Matrix = "matrix", Method::Matrix;
    /// A classroom method: only live cells are kept, and each adds to its neighbours' counts.
    Sparse = "sparse", Method::Sparse;
}
