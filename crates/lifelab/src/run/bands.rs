//! A run under MPI, whose grid is cut into a band for each rank where that is a gain.

use lifelab_core::{
    EngineKind, Options, Snapshot,
    open::{self, Origin, Request, Start},
    pattern::{Amount, Fill},
    start::DEFAULT_AMOUNT,
};

use crate::{Failure, ranks, start_options::StartOptions, terminal};

/// Loads the start, and gives `options` the cluster if it is to be used.
///
/// Unless rank 0 `needs_all` the cells, those of a random fill are left out, and the fill is returned for each rank
/// to draw its own band of.
pub fn load(
    start: &StartOptions,
    options: &mut Options,
    needs_all: bool,
) -> Result<(Start, Option<Fill>), Failure> {
    let Some(cluster) = ranks::cluster() else { return Ok((start.load(*options)?, None)) };
    let objection = |cells: &Snapshot, population| {
        cluster.reason_to_run_alone(&cells.rule, &cells.space, options.engine, population)
    };
    let mut left_out = None;
    if start.start.is_none() {
        let bare = open::open(&Request { random: Some(Amount::Count(0)), ..start.request()? }, *options)?;
        let fill = Fill {
            amount: start.request.random.unwrap_or(DEFAULT_AMOUNT),
            seed: open::seed(bare.origin.seed())?,
        };
        let grid = &bare.document.snapshot;
        let is_split = objection(grid, grid.space.size().map_or(0, |size| fill.expected(size))).is_none();
        if is_split && needs_all {
            let note =
                "rank 0 holds a copy of the whole grid, which it needs to save, plot or find a verdict";
            terminal::remark("note", note);
        } else if is_split {
            terminal::notify(bare.notices.clone());
            left_out = Some((Start { origin: Origin::Random(fill), ..bare }, Some(fill)));
        }
    }
    let (loaded, left_out) =
        left_out.map_or_else(|| start.load(*options).map(|loaded| (loaded, None)), Ok)?;
    let cells = &loaded.document.snapshot;
    let population = left_out.is_none().then(|| cells.pattern.population().try_into().ok()).flatten();
    let population = population.unwrap_or(u128::MAX);
    match objection(cells, population) {
        Some(reason) => terminal::warn(format!("rank 0 runs alone: {reason}")),
        None => (options.engine, options.cluster) = (Some(EngineKind::Dense), Some(cluster)),
    }
    Ok((loaded, left_out))
}
