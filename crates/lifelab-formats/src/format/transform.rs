//! Rotating, flipping and trimming a document, so that it runs as it did.

use lifelab_model::{
    Lattice, Pattern, Point, Rect, Space,
    pattern::{Builder, Orientation, Placed},
    space::{EdgePair, Topology},
};
use num_bigint::BigInt;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{Document, Result, write::tight_box};

/// A way to turn a pattern, as it is drawn with its lattice's own shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Turn {
    /// Clockwise, by this many degrees.
    Rotate(i32),
    /// Left and right change places.
    FlipLeftRight,
    /// Top and bottom change places.
    FlipTopBottom,
}

/// A turn that would change what the pattern does.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum TurnError {
    #[error("a pattern of {cells} can be rotated by a multiple of {step} degrees, but not by {degrees}")]
    Angle { cells: &'static str, step: i32, degrees: i32 },
    #[error("after this rotation or flip, the pattern would not run the same on the grid {0}")]
    Grid(Space),
    #[error("so large a pattern of hexagons can only be rotated by 180 degrees")]
    TooLarge,
}

/// The most blocks of hexagons that are turned cell by cell.
const MAX_SHEARED_BLOCKS: u64 = 1 << 16;

/// A symmetry of a lattice, as the images of one step right and of one step down in the square array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry([(i64, i64); 2]);

impl Symmetry {
    const IDENTITY: Self = Self([(1, 0), (0, 1)]);

    /// Where this symmetry takes a cell.
    pub fn apply(self, (x, y): (i64, i64)) -> (i64, i64) {
        let [right, down] = self.0;
        (x * right.0 + y * down.0, x * right.1 + y * down.1)
    }

    fn then(self, next: Self) -> Self {
        Self(self.0.map(|step| next.apply(step)))
    }

    /// What a lattice's cells are called, its least rotation that the array can show, in degrees and as a
    /// symmetry, and its flip of left and right. Each row of hexagons is drawn half a cell left of the last.
    fn generators(lattice: Lattice) -> (&'static str, i32, Self, Self) {
        let flip = Self([(-1, 0), (0, 1)]);
        match lattice {
            Lattice::Square => ("squares", 90, Self([(0, 1), (-1, 0)]), flip),
            Lattice::Hexagonal => ("hexagons", 60, Self([(1, 1), (-1, 0)]), Self([(-1, 0), (1, 1)])),
            Lattice::Triangular => ("triangles", 180, Self([(-1, 0), (0, -1)]), flip),
        }
    }

    /// Every rotation and reflection, the identity first.
    pub fn all(lattice: Lattice) -> impl Iterator<Item = Self> {
        let (_, step, rotation, flip) = Self::generators(lattice);
        let rotations = std::iter::successors(Some(Self::IDENTITY), move |last| Some(last.then(rotation)));
        rotations.take((360 / step) as usize).flat_map(move |turned| [turned, turned.then(flip)])
    }

    fn of(turn: Turn, lattice: Lattice) -> Result<Self, TurnError> {
        let (cells, step, rotation, flip) = Self::generators(lattice);
        let rotated = |degrees: i32| {
            (0..degrees.rem_euclid(360) / step).fold(Self::IDENTITY, |turned, _| turned.then(rotation))
        };
        match turn {
            Turn::Rotate(degrees) if degrees % step != 0 => Err(TurnError::Angle { cells, step, degrees }),
            Turn::Rotate(degrees) => Ok(rotated(degrees)),
            Turn::FlipLeftRight => Ok(flip),
            Turn::FlipTopBottom => Ok(flip.then(rotated(180))),
        }
    }

    /// The same as an [`Orientation`], if it turns rectangles of the array into rectangles.
    fn orientation(self) -> Option<Orientation> {
        match self.0 {
            [(x, 0), (0, y)] => Some(Orientation { transpose: false, mirror_x: x < 0, mirror_y: y < 0 }),
            [(0, y), (x, 0)] => Some(Orientation { transpose: true, mirror_x: x < 0, mirror_y: y < 0 }),
            _ => None,
        }
    }
}

impl Document {
    /// The document turned. A finite grid turns with its cells; on the plane, the top-left corner stays.
    pub fn turned(mut self, turn: Turn) -> Result<Self, TurnError> {
        let snapshot = &mut self.snapshot;
        let (lattice, old) = (snapshot.rule.lattice(), snapshot.space);
        let symmetry = Symmetry::of(turn, lattice)?;
        let rule = &snapshot.rule;
        if !rule.is_symmetric_under(|offset| symmetry.apply(offset)) {
            let message = format!("{rule} may not be symmetric, so the turned pattern may run differently");
            self.warnings.push(message.into());
        }
        let Some(orientation) = symmetry.orientation() else {
            if old != Space::PLANE {
                return Err(TurnError::Grid(old));
            }
            (snapshot.pattern, self.frame) = (sheared(&snapshot.pattern, symmetry)?, None);
            return Ok(self);
        };
        let space = oriented_space(&old, orientation).ok_or(TurnError::Grid(old))?;
        let area = self.frame.clone().unwrap_or_else(|| tight_box(snapshot, &snapshot.pattern));
        let turned = oriented_rect(&area, orientation);

        // Along a finite side, the grid comes back to its place; along an infinite one, the area does.
        let grid = Rect::new(old.corner(), old.width().unwrap_or(1), old.height().unwrap_or(1));
        let (from, to) = (oriented_rect(&grid, orientation).corner, space.corner());
        let Point { x, y } = area.corner;
        let (x, y) = if orientation.transpose && old != Space::PLANE { (y, x) } else { (x, y) };
        let mut dx = if space.width().is_some() { to.x - from.x } else { x - &turned.corner.x };
        let mut dy = if space.height().is_some() { to.y - from.y } else { y - &turned.corner.y };
        let mut pattern = snapshot.pattern.oriented(orientation).translated(dx.clone(), dy.clone());
        // A triangle must land on one that points the same way, or the other way if it is turned upside down.
        if lattice == Lattice::Triangular && (&dx + &dy).bit(0) != orientation.mirror_y {
            let can_move = |&(x, y): &(i8, i8)| {
                let side = if x == 0 { space.height() } else { space.width() };
                (space.interior().topology() != Topology::Dead || side.is_none())
                    && pattern.translated(x, y).bounding_box().is_none_or(|bounds| space.holds(&bounds))
            };
            let (x, y) =
                [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().find(can_move).ok_or(TurnError::Grid(old))?;
            (pattern, dx, dy) = (pattern.translated(x, y), dx + x, dy + y);
        }
        (snapshot.pattern, snapshot.rule, snapshot.space) = (pattern, snapshot.rule.on(&space), space);
        let frame = Rect { corner: turned.corner.offset(dx, dy), ..turned };
        self.frame = self.frame.and(Some(frame).filter(|frame| space.covers(frame)));
        Ok(self)
    }

    /// The cells alone, on the plane, with their top-left corner at (0, 0).
    pub fn trimmed(mut self) -> Self {
        let snapshot = &mut self.snapshot;
        let Point { x, y } = tight_box(snapshot, &snapshot.pattern).corner;
        if snapshot.space != Space::PLANE {
            let message = format!("trimming moves the pattern from the grid {} to the plane", snapshot.space);
            self.warnings.push(message.into());
        }
        (snapshot.pattern, snapshot.space) = (snapshot.pattern.translated(-x, -y), Space::PLANE);
        Self { frame: None, names_grid: false, ..self }
    }
}

fn sheared(pattern: &Pattern, symmetry: Symmetry) -> Result<Pattern, TurnError> {
    let Some(bounds) = pattern.bounding_box() else { return Ok(Pattern::default()) };
    if pattern.block_count() > MAX_SHEARED_BLOCKS {
        return Err(TurnError::TooLarge);
    }
    let mut builder = Builder::default();
    for Placed { column, row, block } in pattern.blocks(&bounds.corner).map_err(|_| TurnError::TooLarge)? {
        for (x, y, state) in block.cells() {
            let (x, y) = symmetry.apply((column * 64 + x as i64, row * 64 + y as i64));
            builder.add_cell(x, y, state);
        }
    }
    let turned = builder.build(&Point::default());
    let corner = turned.bounding_box().map(|bounds| bounds.corner).unwrap_or_default();
    Ok(turned.translated(bounds.corner.x - corner.x, bounds.corner.y - corner.y))
}

fn oriented_rect(Rect { corner, width, height }: &Rect, orientation: Orientation) -> Rect {
    let (across, down) = ((&corner.x, width), (&corner.y, height));
    let ((x, width), (y, height)) = if orientation.transpose { (down, across) } else { (across, down) };
    let x = if orientation.mirror_x { 1 - x - BigInt::from(width.clone()) } else { x.clone() };
    let y = if orientation.mirror_y { 1 - y - BigInt::from(height.clone()) } else { y.clone() };
    Rect::new(Point { x, y }, width.clone(), height.clone())
}

/// The grid whose edges are joined as those of `space` are once it is turned, if there is one.
fn oriented_space(space: &Space, orientation: Orientation) -> Option<Space> {
    let Orientation { transpose, mirror_x, mirror_y } = orientation;
    let turned = |edges| match edges {
        EdgePair::TopAndBottom if transpose => EdgePair::LeftAndRight,
        EdgePair::LeftAndRight if transpose => EdgePair::TopAndBottom,
        edges => edges,
    };
    let topology = match space.topology() {
        Topology::ShiftedTorus { edges, shift } => Topology::ShiftedTorus {
            edges: turned(edges),
            shift: if mirror_x == mirror_y { shift } else { -shift },
        },
        Topology::Klein { twisted, shifted } => {
            // Mirrored along its twisted edges, the shift would have to be −1.
            let is_mirrored = if turned(twisted) == EdgePair::TopAndBottom { mirror_x } else { mirror_y };
            (!shifted || !is_mirrored).then_some(Topology::Klein { twisted: turned(twisted), shifted })?
        }
        Topology::Sphere if mirror_x != mirror_y => return None,
        other => other,
    };
    let (width, height) =
        if transpose { (space.height(), space.width()) } else { (space.width(), space.height()) };
    Space::new(width, height, topology).ok()
}
