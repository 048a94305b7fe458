//! The kinds of edge that users choose by name.

use std::fmt;

use lifelab_model::{
    Space,
    space::{EdgePair, SpaceError, Topology},
};
use serde::{Deserialize, Serialize};

/// What lies beyond the edges of a grid. Shifted joins need a rule suffix, such as `:T30+5,20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Edges {
    /// The opposite edge: a torus.
    Wrap,
    /// Dead cells.
    Dead,
    /// There are no edges.
    Infinite,
    /// The opposite edge, with left and right joined upside down: a Klein bottle.
    Klein,
    /// The opposite edge, with both pairs joined in reverse: a cross-surface.
    Cross,
    /// The adjacent edge.
    Sphere,
}

impl Edges {
    /// Every kind.
    pub const ALL: [Self; 6] =
        [Self::Wrap, Self::Dead, Self::Infinite, Self::Klein, Self::Cross, Self::Sphere];

    /// The kind that `space` has.
    pub fn of(space: &Space) -> Self {
        match space.topology() {
            _ if *space == Space::PLANE => Self::Infinite,
            Topology::Dead => Self::Dead,
            Topology::Torus | Topology::ShiftedTorus { .. } => Self::Wrap,
            Topology::Klein { .. } => Self::Klein,
            Topology::CrossSurface => Self::Cross,
            Topology::Sphere => Self::Sphere,
        }
    }

    /// The name by which users choose it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wrap => "wrap",
            Self::Dead => "dead",
            Self::Infinite => "infinite",
            Self::Klein => "klein",
            Self::Cross => "cross",
            Self::Sphere => "sphere",
        }
    }

    /// The grid with these edges and sides.
    pub(super) fn around(self, width: Option<u64>, height: Option<u64>) -> Result<Space, SpaceError> {
        let topology = match self {
            Self::Infinite => return Ok(Space::PLANE),
            Self::Wrap => Topology::Torus,
            Self::Dead => Topology::Dead,
            Self::Klein => Topology::Klein { twisted: EdgePair::LeftAndRight, shifted: false },
            Self::Cross => Topology::CrossSurface,
            Self::Sphere => Topology::Sphere,
        };
        Space::new(width, height, topology)
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
