//! A run under MPI, whose grid is cut into a band for each rank where that is a gain.

use lifelab_core::{EngineKind, Options, Snapshot, pattern::Fill};

use crate::{
    Failure, ranks,
    start_options::{Start, StartOptions},
    terminal,
};

/// Loads the start, and gives `options` the cluster if it is to be used.
///
/// Unless rank 0 `needs_all` the cells, those of a random fill are left out, and the fill is returned for each rank
/// to draw its own band of.
pub fn load(
    start: &StartOptions,
    options: &mut Options,
    needs_all: bool,
) -> Result<(Start, Option<Fill>), Failure> {
    let Some(cluster) = ranks::cluster() else { return Ok((start.load(options.memory)?, None)) };
    let mut left_out = None;
    let objection = |cells: &Snapshot, population| {
        cluster.objection(&cells.rule, &cells.space, options.engine, population)
    };
    let loaded = start.load_unless(options.memory, |bare, fill| {
        let is_split = objection(bare, bare.space.size().map_or(0, |size| fill.expected(size))).is_none();
        if is_split && needs_all {
            terminal::remark(
                "note",
                "rank 0 holds a copy of the whole grid, as it must to save, plot or watch it",
            );
        }
        left_out = (is_split && !needs_all).then_some(fill);
        left_out.is_some()
    })?;
    let cells = &loaded.document.snapshot;
    let population = if left_out.is_some() {
        u128::MAX
    } else {
        cells.pattern.population().try_into().unwrap_or(u128::MAX)
    };
    match objection(cells, population) {
        Some(reason) => terminal::warn(format!("rank 0 runs alone: {reason}")),
        None => (options.engine, options.cluster) = (Some(EngineKind::Dense), Some(cluster)),
    }
    Ok((loaded, left_out))
}
