//! Setting a list of coordinates on a grid.

use lifelab_model::{Point, Space};

use super::{Edges, StartError};
use crate::format::{Choice, CountFrom, Document, PairOrder, Warning};

/// Puts `document` on `space` by its numbers, if it is a list that counts that grid's cells. Says whether it has.
pub(super) fn place(document: &mut Document, space: Space) -> Result<bool, StartError> {
    let Some(list) = document.list.take_if(|_| space != Space::PLANE) else { return Ok(false) };
    let mut warn = |message: String| {
        document.warnings.push(Warning { choice: Some(Choice::CountFrom), ..message.into() })
    };
    let way = match list.fitting(&space)[..] {
        // Such coordinates come from the plane, and say nothing about this grid.
        [] if list.order == PairOrder::Xy && list.count_from.is_none() => {
            document
                .warnings
                .push("the coordinates lie off the grid, so the cells are centred".to_owned().into());
            return Ok(false);
        }
        [] => return Err(StartError::ListOffGrid { extent: list.extent.into(), space }),
        [only] => only,
        // A torus runs the same wherever the cells lie.
        [CountFrom::Zero, CountFrom::One, ..] if Edges::of(&space) != Edges::Wrap => {
            return Err(StartError::UnclearCounting);
        }
        [first, ..] => {
            let number = first.name();
            warn(format!(
                "the list does not show where it counts from, so the grid's top-left cell is taken to be ({number}, {number})"
            ));
            first
        }
    };
    let (snapshot, Point { x, y }) = (&mut document.snapshot, way.origin(&space.corner()));
    (snapshot.pattern, snapshot.space) = (snapshot.pattern.translated(x, y), space);
    Ok(true)
}
