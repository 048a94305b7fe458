//! Moving a pattern from the grid of its file to the one that the user asks for.

use lifelab_model::{Lattice, Point, Rect, Space};
use num_bigint::{BigInt, BigUint};

use super::StartError;
use crate::format::Document;

/// The rectangle of this size in the middle of any grid, where Golly puts it.
pub(super) fn centred(width: BigUint, height: BigUint) -> Rect {
    let start = |side: &BigUint| -BigInt::from(side / 2u8);
    Rect::new(Point::new(start(&width), start(&height)), width, height)
}

/// Puts `document` on `space`. It stays where it is on the plane and on a grid of its own size, and is
/// centred on any other.
pub(super) fn place(document: &mut Document, space: Space) -> Result<(), StartError> {
    let snapshot = &mut document.snapshot;
    let old = std::mem::replace(&mut snapshot.space, space);
    let Some(area) = document.frame.clone().or_else(|| snapshot.pattern.bounding_box()) else {
        return Ok(());
    };

    let fits = |length: &BigUint, side: Option<u64>| side.is_none_or(|side| *length <= side.into());
    if !fits(&area.width, space.width()) || !fits(&area.height, space.height()) {
        return Err(StartError::TooLarge { width: area.width, height: area.height, space });
    }
    let stays = space == Space::PLANE || (old.width(), old.height()) == (space.width(), space.height());
    let mut target = if stays { area.clone() } else { centred(area.width.clone(), area.height.clone()) };
    if !space.holds(&target) {
        return Err(StartError::OffGrid { area: area.into(), space });
    }

    let points_up = |area: &Rect, space: Space| area.corner.is_odd() != space.corner().is_odd();
    if snapshot.rule.lattice() == Lattice::Triangular && points_up(&area, old) != points_up(&target, space) {
        let nudged = [(1, 0), (-1, 0), (0, 1), (0, -1)]
            .map(|(dx, dy)| Rect { corner: target.corner.offset(dx, dy), ..target.clone() });
        target =
            nudged.into_iter().find(|nudged| space.holds(nudged)).ok_or(StartError::Flipped { space })?;
    }
    if target != area {
        snapshot.pattern =
            snapshot.pattern.translated(&target.corner.x - area.corner.x, &target.corner.y - area.corner.y);
    }
    document.frame = document.frame.take().and(Some(target));
    Ok(())
}
