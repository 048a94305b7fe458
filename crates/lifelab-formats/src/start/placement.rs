//! Moving a pattern from the grid of its file to the one that the user asks for.

use lifelab_model::{Lattice, Point, Rect, Space};
use num_bigint::{BigInt, BigUint};

use super::{Edges, StartError};
use crate::format::{CellList, Choice, CountFrom, Document, PairOrder, Warning};

/// The rectangle of this size in the middle of any grid, where Golly puts it.
pub(super) fn centred(width: BigUint, height: BigUint) -> Rect {
    let start = |side: &BigUint| -BigInt::from(side / 2u8);
    Rect::new(Point::new(start(&width), start(&height)), width, height)
}

/// Puts `document` on `space`. A list of coordinates goes where its numbers say. Any other pattern stays
/// where it is on the plane and on a grid of its own size, and is centred on any other grid.
pub(super) fn place(document: &mut Document, space: Space) -> Result<(), StartError> {
    let snapshot = &mut document.snapshot;
    if let Some(list) = document.list.take_if(|_| space != Space::PLANE)
        && let Some(Point { x, y }) = list_origin(list, space, &mut document.warnings)?
    {
        (snapshot.pattern, snapshot.space) = (snapshot.pattern.translated(x, y), space);
        return Ok(());
    }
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
    if !space.covers(&target) {
        return Err(StartError::OffGrid { area: area.into(), space });
    }

    let points_up = |area: &Rect, space: Space| area.corner.is_odd() != space.corner().is_odd();
    if snapshot.rule.lattice() == Lattice::Triangular && points_up(&area, old) != points_up(&target, space) {
        let nudged = [(1, 0), (-1, 0), (0, 1), (0, -1)]
            .map(|(dx, dy)| Rect { corner: target.corner.offset(dx, dy), ..target.clone() });
        target =
            nudged.into_iter().find(|nudged| space.covers(nudged)).ok_or(StartError::Flipped { space })?;
    }
    if target != area {
        snapshot.pattern =
            snapshot.pattern.translated(&target.corner.x - area.corner.x, &target.corner.y - area.corner.y);
    }
    document.frame = document.frame.take().and(Some(target));
    Ok(())
}

/// Where the list's (0, 0) lies on `space`, unless its numbers do not count that grid's cells.
fn list_origin(
    list: CellList,
    space: Space,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Point>, StartError> {
    let way = match list.fitting(&space)[..] {
        // Such coordinates come from the plane, and say nothing about this grid.
        [] if list.order == PairOrder::Xy && list.count_from.is_none() => {
            warnings.push("the coordinates lie off the grid, so the cells are centred".to_owned().into());
            return Ok(None);
        }
        [] => return Err(StartError::ListOffGrid { extent: list.extent.into(), space }),
        [only] => only,
        // A torus runs the same wherever the cells lie.
        [CountFrom::Zero, CountFrom::One, ..] if Edges::of(&space) != Edges::Wrap => {
            return Err(StartError::UnclearCounting);
        }
        [first, ..] => {
            let cell = format!("the grid's top-left cell is taken to be ({0}, {0})", first.name());
            let message = format!("the list does not show where it counts from, so {cell}");
            warnings.push(Warning { choice: Some(Choice::CountFrom), ..message.into() });
            first
        }
    };
    Ok(Some(way.origin(&space.corner())))
}
