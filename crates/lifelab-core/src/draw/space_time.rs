//! The picture of a one-dimensional run, with each generation as a row below the last.

use super::Request;
use crate::{
    BigUint, Error, Monitor, Options, Pattern, Rect, Remedy, Snapshot, Space,
    history::{self, Stack},
    memory,
    render::Drawable,
    wording::grouped,
};

const MOST_CELLS: u64 = 1 << 28;

/// Refuses the diagram of so many steps if it is too large.
pub(super) fn check(width: u64, steps: &BigUint) -> Result<(), Error> {
    let cause = || format!("a space-time picture has at most {} cells", grouped(MOST_CELLS));
    let fits = (steps + 1u8) * width <= MOST_CELLS.into();
    if fits { Ok(()) } else { Err(Error::usage(cause(), Some(Remedy::FewerGenerations))) }
}

/// The generations from `start` to `last` as the cells of one grid, and the request that draws them.
pub(super) fn diagram(
    start: &Snapshot,
    last: &dyn Drawable,
    request: &Request,
    options: Options,
    monitor: &dyn Monitor,
) -> Result<(Snapshot, Request), Error> {
    let generations = last.generation() - &start.generation;
    check(start.space.width().unwrap_or(1), &generations)?;
    let stack = Stack::new(
        &start.clone().into(),
        &history::Request { generations: generations.clone(), every: None },
        options,
        monitor,
    )?;
    let [height, _, width] = stack.shape();
    check(width, &generations)?;
    memory::reserve(width * height)?;
    let mut cells = Vec::with_capacity((width * height) as usize);
    stack.for_each(monitor, |row| {
        cells.extend_from_slice(row);
        Ok(())
    })?;
    // It is only drawn, so its edges matter only to the counts of neighbours, which lie in the same row.
    let space = Space::new(start.space.width(), Some(height), start.space.topology())
        .or_else(|_| Space::finite(width, height, Default::default()));
    let space = space.expect("its sides are not too long");
    let top = space.corner().y;
    let pattern = Pattern::from_states(&stack.area.corner.offset(0, top.clone()), width as usize, &cells);
    let region = request.region.clone().map(|region| Rect { corner: region.corner.offset(0, top), ..region });
    let fill = |title: &String| {
        title.replace("{population}", &last.population().to_string()).replace("{rule}", &start.rule_string())
    };
    let request =
        Request { region, title: request.title.as_ref().map(fill), no_legend: true, ..request.clone() };
    Ok((
        Snapshot { pattern, rule: start.rule.clone(), space, generation: last.generation().clone() },
        request,
    ))
}
