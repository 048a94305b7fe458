//! The kinds of edge that users choose by name.

use lifelab_model::{
    Space,
    space::{EdgePair, SpaceError, Topology},
};
use serde::{Deserialize, Serialize};

lifelab_model::named_enum! {
    /// What lies beyond the edges of a grid. Shifted joins need a rule suffix, such as `:T30+5,20`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Edges {
        /// The opposite edge: a torus.
        Wrap = "wrap",
        /// Dead cells.
        Dead = "dead",
        /// There are no edges.
        Infinite = "infinite",
        /// The opposite edge, with left and right joined upside down: a Klein bottle.
        Klein = "klein",
        /// The opposite edge, with both pairs joined in reverse: a cross-surface.
        Cross = "cross",
        /// The adjacent edge.
        Sphere = "sphere",
        /// Dead cells, which begin with the grid's own outer ring.
        Border = "border",
    }
}

impl Edges {
    /// The kind that `space` has.
    pub fn of(space: &Space) -> Self {
        match space.topology() {
            _ if *space == Space::PLANE => Self::Infinite,
            Topology::Dead => Self::Dead,
            Topology::Torus | Topology::ShiftedTorus { .. } => Self::Wrap,
            Topology::Klein { .. } => Self::Klein,
            Topology::CrossSurface => Self::Cross,
            Topology::Sphere => Self::Sphere,
            Topology::Border => Self::Border,
        }
    }

    /// The grid with these edges and sides.
    pub fn around(self, width: Option<u64>, height: Option<u64>) -> Result<Space, SpaceError> {
        let topology = match self {
            Self::Infinite => return Ok(Space::PLANE),
            Self::Wrap => Topology::Torus,
            Self::Dead => Topology::Dead,
            Self::Klein => Topology::Klein { twisted: EdgePair::LeftAndRight, shifted: false },
            Self::Cross => Topology::CrossSurface,
            Self::Sphere => Topology::Sphere,
            Self::Border => Topology::Border,
        };
        Space::new(width, height, topology)
    }
}
