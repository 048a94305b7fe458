//! Where cells live: the shape of a cell, the size of the grid and how its edges are joined.

mod suffix;

use thiserror::Error;

use crate::{Point, Rect};

crate::named_enum! {
    /// The shape of a cell. Every lattice is stored as a square array; the rule says which one is meant.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
    pub enum Lattice {
        /// Squares.
        #[default]
        Square = "square",
        /// Hexagons: squares that do not touch their NE and SW neighbours.
        Hexagonal = "hexagonal",
        /// Triangles. One whose column and row, counted from [`Space::corner`], have an even sum points down.
        Triangular = "triangular",
    }
}

/// A pair of opposite edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgePair {
    /// The edges that run along the width.
    TopAndBottom,
    /// The edges that run along the height.
    LeftAndRight,
}

/// What a cell sees beyond the edges of the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// Dead cells.
    #[default]
    Dead,
    /// The opposite edge. With one infinite side this is a tube.
    Torus,
    /// The opposite edge, with one pair joined out of line.
    ShiftedTorus {
        /// The pair that is out of line.
        edges: EdgePair,
        /// How far along them, in cells.
        shift: i64,
    },
    /// The opposite edge, with one pair joined in reverse.
    Klein {
        /// The pair that is reversed.
        twisted: EdgePair,
        /// Whether that pair is also one cell out of line.
        shifted: bool,
    },
    /// The opposite edge, with both pairs joined in reverse.
    CrossSurface,
    /// The top is joined to the left edge, and the bottom to the right.
    Sphere,
    /// Dead cells, and the grid's own outer ring is always dead too. Many programs keep such a border in their matrix.
    Border,
}

/// A grid and its edges. The default is the infinite plane. It prints as Golly's suffix, such as `:T30,20`.
///
/// ```
/// use lifelab_model::{Space, space::Topology};
///
/// let torus = Space::finite(30, 20, Topology::Torus)?;
/// assert_eq!(torus, ":T30,20".parse()?);
/// assert_eq!(torus.source(-1, 0), Some((29, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Space {
    width: Option<u64>,
    height: Option<u64>,
    topology: Topology,
}

/// A grid that cannot exist.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum SpaceError {
    #[error("a side of a grid must be from 1 to 2^60 cells long, not {0}")]
    Side(u64),
    #[error(
        "only a plain torus or a dead-edged grid can have an infinite side; give both a width and a height"
    )]
    InfiniteSide,
    #[error("a grid with a border must be at least 3×3, since its outer ring stays dead")]
    NoRoomInBorder,
    #[error("a sphere must be square, as {width}×{width} is; {width}×{height} is not")]
    OblongSphere { width: u64, height: u64 },
    #[error("{0:?} is not a grid; write it as in :T30,20 (a torus) or :P30,20 (dead edges)")]
    Suffix(String),
}

impl Space {
    /// The longest side of a grid.
    pub const MAX_SIDE: u64 = 1 << 60;

    /// The infinite plane.
    pub const PLANE: Self = Self { width: None, height: None, topology: Topology::Dead };

    /// A grid with these sides, where `None` is infinite. A shift is reduced to less than its side.
    pub fn new(width: Option<u64>, height: Option<u64>, topology: Topology) -> Result<Self, SpaceError> {
        if let Some(side) = width.into_iter().chain(height).find(|side| !(1..=Self::MAX_SIDE).contains(side))
        {
            return Err(SpaceError::Side(side));
        }
        let (Some(columns), Some(rows)) = (width, height) else {
            return match topology {
                Topology::Dead | Topology::Torus if width.or(height).is_none() => Ok(Self::PLANE),
                Topology::Dead | Topology::Torus => Ok(Self { width, height, topology }),
                _ => Err(SpaceError::InfiniteSide),
            };
        };
        let length = |edges: EdgePair| if edges == EdgePair::TopAndBottom { columns } else { rows };
        let topology = match topology {
            Topology::ShiftedTorus { edges, shift } => match shift % length(edges) as i64 {
                0 => Topology::Torus,
                shift => Topology::ShiftedTorus { edges, shift },
            },
            // Along an odd side, a shift only moves the axis of the twist, and Golly ignores it.
            Topology::Klein { twisted, shifted } => {
                Topology::Klein { twisted, shifted: shifted && length(twisted) % 2 == 0 }
            }
            Topology::Sphere if columns != rows => {
                return Err(SpaceError::OblongSphere { width: columns, height: rows });
            }
            Topology::Border if columns.min(rows) < 3 => return Err(SpaceError::NoRoomInBorder),
            other => other,
        };
        Ok(Self { width, height, topology })
    }

    /// A grid with two finite sides.
    pub fn finite(width: u64, height: u64, topology: Topology) -> Result<Self, SpaceError> {
        Self::new(Some(width), Some(height), topology)
    }

    /// The number of columns, unless it is infinite.
    pub fn width(&self) -> Option<u64> {
        self.width
    }

    /// The number of rows, unless it is infinite.
    pub fn height(&self) -> Option<u64> {
        self.height
    }

    /// The width and height, if both are finite.
    #[inline]
    pub fn size(&self) -> Option<(u64, u64)> {
        self.width.zip(self.height)
    }

    /// How the edges are joined.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The top-left cell. As in Golly, a grid is centred on (0, 0). An infinite side counts from 0.
    pub fn corner(&self) -> Point {
        let start = |side: Option<u64>| -(side.unwrap_or(0) as i64 / 2);
        Point::new(start(self.width), start(self.height))
    }

    /// The whole grid, if it is finite.
    pub fn area(&self) -> Option<Rect> {
        self.size().map(|(width, height)| Rect::new(self.corner(), width, height))
    }

    /// `area`, stretched from edge to edge along each finite side.
    pub fn spanned_by(&self, mut area: Rect) -> Rect {
        if let Some(width) = self.width() {
            (area.corner.x, area.width) = (self.corner().x, width.into());
        }
        if let Some(height) = self.height() {
            (area.corner.y, area.height) = (self.corner().y, height.into());
        }
        area
    }

    /// The grid of the cells that can be alive, which keep their coordinates. Only a border makes it another.
    pub fn interior(&self) -> Self {
        let inside = |side: Option<u64>| side.map(|side| side - 2);
        match self.topology {
            Topology::Border => {
                Self { width: inside(self.width), height: inside(self.height), topology: Topology::Dead }
            }
            _ => *self,
        }
    }

    /// Whether all the cells of `area` can be alive.
    pub fn holds(&self, area: &Rect) -> bool {
        self.interior().covers(area)
    }

    /// Whether all of `area` lies on the grid, its border included.
    pub fn covers(&self, area: &Rect) -> bool {
        let (corner, end) = (self.corner(), area.end());
        self.width.is_none_or(|width| corner.x <= area.corner.x && end.x <= &corner.x + width)
            && self.height.is_none_or(|height| corner.y <= area.corner.y && end.y <= &corner.y + height)
    }

    /// The cell that is seen at column `u` and row `v`, both counted from [`Self::corner`]; `None` is dead.
    ///
    /// This is the one definition of every topology. On a torus or a dead-edged grid it holds at any
    /// distance; on the others, one step beyond the edge.
    #[inline]
    pub fn source(&self, u: i64, v: i64) -> Option<(i64, i64)> {
        // Each coordinate as the number of times that it has crossed the grid, and what remains.
        let fold = |at: i64, side: Option<u64>| {
            side.map_or((0, at), |side| (at.div_euclid(side as i64), at.rem_euclid(side as i64)))
        };
        let ((across, x), (down, y)) = (fold(u, self.width), fold(v, self.height));
        if (across, down) == (0, 0) {
            return Some((u, v));
        }
        let (width, height) = (self.width.unwrap_or(0) as i64, self.height.unwrap_or(0) as i64);
        let (last_x, last_y) = (width - 1, height - 1);
        Some(match self.topology {
            Topology::Dead | Topology::Border => return None,
            Topology::Torus => (x, y),
            Topology::ShiftedTorus { edges: EdgePair::TopAndBottom, shift } => {
                ((x + shift * down).rem_euclid(width), y)
            }
            Topology::ShiftedTorus { edges: EdgePair::LeftAndRight, shift } => {
                (x, (y + shift * across).rem_euclid(height))
            }
            Topology::Klein { twisted: EdgePair::TopAndBottom, shifted } if down != 0 => {
                ((last_x - x - i64::from(shifted)).rem_euclid(width), y)
            }
            Topology::Klein { twisted: EdgePair::LeftAndRight, shifted } if across != 0 => {
                (x, (last_y - y - i64::from(shifted)).rem_euclid(height))
            }
            Topology::Klein { .. } => (x, y),
            Topology::CrossSurface | Topology::Sphere if across != 0 && down != 0 => {
                (u.clamp(0, last_x), v.clamp(0, last_y))
            }
            Topology::CrossSurface if down != 0 => (last_x - x, y),
            Topology::CrossSurface => (x, last_y - y),
            Topology::Sphere => (v.clamp(0, last_x), u.clamp(0, last_y)),
        })
    }
}
