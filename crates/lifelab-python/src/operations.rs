//! The operations that need no world. Each returns the command's JSON, and arrays for what has many rows.

use std::path::PathBuf;

use lifelab_core::{
    Error, Options,
    analysis::{
        batch::{Run, RunKind},
        explore::Candidate,
    },
    batch::Request as BatchRequest,
    census::Request as CensusRequest,
    explore::Request as ExploreRequest,
    files,
    lists::List,
    operations,
    serial::json,
    wording::name_of,
};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::{
    errors::{check_size, guarded, raise, warn},
    plots::Figure,
    values::{Shape, Word, machine, parsed},
    waiting::{unlocked, until_signal},
    world::Handle,
};

/// About the bytes that a row takes once it is in Python: for a run, for a generation of a run, and for a rule.
const RUN_BYTES: u64 = 200;
const SERIES_BYTES: u64 = 64;
const RULE_BYTES: u64 = 400;

/// The report of a quick operation.
#[pyfunction]
pub fn call(py: Python<'_>, name: &str, request: &str) -> PyResult<String> {
    let reply =
        unlocked(py, || operations::call(name, request, None, Options::default(), &()).map_err(raise))?;
    warn(py, reply.notices).map(|()| reply.report)
}

/// Gives a file these contents. A failure leaves an older file whole.
#[pyfunction]
pub fn replace_file(py: Python<'_>, path: PathBuf, contents: &[u8]) -> PyResult<()> {
    let failed = |error| raise(Error::Io(error).context(format!("cannot write {}", name_of(&path))));
    unlocked(py, || files::replace(&path, contents).map_err(failed))
}

type Numbers<'py> = Bound<'py, PyArray1<i64>>;

type Batch<'py> = (String, Figure, Vec<&'static str>, Vec<f64>, Numbers<'py>, Numbers<'py>);

/// The condition, replicate, seed, kind, lifespan, period, generations, two populations and changes. −1 is missing.
fn fields(condition: usize, run: &Run) -> impl Iterator<Item = i64> {
    let [lifespan, period, changes] =
        [run.lifespan, run.period, run.changes].map(|value| value.unwrap_or(u64::MAX));
    let start = [condition as u64, run.replicate, run.seed];
    let end = [
        run.kind as u64,
        lifespan,
        period,
        run.generations,
        run.first_population,
        run.last_population,
        changes,
    ];
    start.into_iter().chain(end).map(u64::cast_signed)
}

/// The summary, its plot, the names of the kinds, the cells of each condition's grid, each run's [`fields`], and all series end to end.
/// Each series goes on until the longest run has ended.
#[pyfunction]
pub fn batch<'py>(py: Python<'py>, request: &str, shapes: Vec<Shape>) -> PyResult<Batch<'py>> {
    let sizes = vec![List(shapes.iter().map(|shape| shape.0).collect())];
    let style = parsed(request)?;
    let (options, request) = (machine(py, request)?, BatchRequest { sizes, ..parsed(request)? });
    let (sweep, notices) = guarded(|| request.begin(options).map_err(raise))?;
    warn(py, notices)?;
    let (runs, cells) = (sweep.batch.runs(), sweep.parameters.iter().map(|own| own.cells).collect());
    let check = |length| {
        check_size(runs.saturating_mul(RUN_BYTES + length as u64 * SERIES_BYTES), options, "the table")
    };
    check(0).map_err(raise)?;
    let (report, plot, rows, series) = until_signal(py, |monitor| {
        let (mut rows, mut recorded, mut length) = (Vec::new(), Vec::new(), 0);
        let deliver = |condition, made: &[Run], ()| {
            rows.extend(made.iter().flat_map(|run| fields(condition, run)));
            recorded.extend(made.iter().filter(|_| request.series).cloned());
            length = made.iter().map(|run| run.series.len()).fold(length, usize::max);
            check(length)
        };
        let report = sweep.finish(monitor, |_, _| (), deliver).map_err(raise)?;
        let series = recorded.iter().flat_map(|run| run.populations().take(length).map(u64::cast_signed));
        Ok((json(&report), Figure(report.styled_figure(&style)), rows, series.collect()))
    })?;
    let kinds = RunKind::ALL.map(RunKind::name).to_vec();
    Ok((report, plot, kinds, cells, PyArray1::from_vec(py, rows), PyArray1::from_vec(py, series)))
}

/// The report, and its plot.
#[pyfunction]
pub fn census(py: Python<'_>, request: &str, shape: Shape) -> PyResult<(String, Figure)> {
    let (options, request) = (machine(py, request)?, CensusRequest { size: shape.0, ..parsed(request)? });
    let (report, plot, notices) = until_signal(py, |monitor| {
        let (report, notices) = lifelab_core::census::census(&request, options, monitor).map_err(raise)?;
        Ok((json(&report), Figure(report.figure()), notices))
    })?;
    warn(py, notices).map(|()| (report, plot))
}

/// The soup of this number in a census.
#[pyfunction]
pub fn soup(py: Python<'_>, number: Word, request: &str, shape: Shape) -> PyResult<Handle> {
    let (options, request) = (machine(py, request)?, CensusRequest { size: shape.0, ..parsed(request)? });
    guarded(|| Handle::new(request.soup(number.0).map_err(raise)?.0.into(), options, None, None))
}

/// The rule and class of a rule in the first pass, and its spread, density, activity and mobility.
type Measured = (String, &'static str, f64, Option<f64>, Option<f64>, Option<f64>);

/// The report, its plot, and every rule that was measured.
#[pyfunction]
pub fn explore(py: Python<'_>, request: &str) -> PyResult<(String, Figure, Vec<Measured>)> {
    let options = machine(py, request)?;
    let mut search = parsed::<ExploreRequest>(request)?.begin(options).map_err(raise)?;
    check_size(search.exploration.rules() * RULE_BYTES, options, "the table").map_err(raise)?;
    until_signal(py, |monitor| {
        let mut all = Vec::new();
        let keep = |Candidate { rule, measures: own, .. }: &Candidate| {
            let (rule, class) = (rule.rule().to_string(), own.class().name());
            all.push((rule, class, own.spread, own.density, own.activity, own.mobility));
            Ok(())
        };
        let report = search.first_pass(monitor, keep).and_then(|()| search.finish(monitor)).map_err(raise)?;
        Ok((json(&report), Figure(report.figure()), all))
    })
}
