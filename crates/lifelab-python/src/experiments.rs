//! Batches, censuses and searches of rules. Each returns the command's JSON, and arrays for what has many rows.

use lifelab_core::{
    Error, ErrorKind, Remedy,
    analysis::{
        batch::{Run, RunKind},
        explore::{Candidate, Measures},
    },
    batch::Request as BatchRequest,
    census::Request as CensusRequest,
    explore::Request as ExploreRequest,
    lists::List,
    open::Start,
    serial,
};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::{
    errors::{self, guarded, raise},
    values::{self, Shape, Word},
    waiting::until_signal,
    world::Handle,
};

/// Refuses a table of this many bytes, if that is more than `cap`.
fn check_table(bytes: u64, cap: Option<u64>) -> Result<(), Error> {
    let cap = cap.unwrap_or(isize::MAX as u64);
    (bytes <= cap).then_some(()).ok_or_else(|| Error::Other {
        cause: format!("the table would take more than the limit of {} MiB", cap >> 20),
        kind: ErrorKind::Memory,
        remedy: Some(Remedy::MoreMemory),
    })
}

type Numbers<'py> = Bound<'py, PyArray1<i64>>;

/// The condition, replicate, seed, kind, lifespan, period, generations and two populations. −1 is missing.
fn fields(condition: usize, run: &Run) -> [i64; 9] {
    let Run {
        replicate, seed, kind, lifespan, period, generations, first_population, last_population, ..
    } = *run;
    let [lifespan, period] = [lifespan, period].map(|value| value.unwrap_or(u64::MAX));
    [
        condition as u64,
        replicate,
        seed,
        kind as u64,
        lifespan,
        period,
        generations,
        first_population,
        last_population,
    ]
    .map(u64::cast_signed)
}

/// The summary, its plot as SVG, the names of the kinds, each run's [`fields`], and all series end to end.
/// Each series goes on until the longest run has ended.
#[pyfunction]
pub fn batch<'py>(
    py: Python<'py>,
    request: &str,
    shapes: Vec<Shape>,
) -> PyResult<(String, String, Vec<&'static str>, Numbers<'py>, Numbers<'py>)> {
    /// About what a row takes once it is a table in Python.
    const ROW_BYTES: u64 = 200;
    /// The same for a row of the series.
    const SERIES_BYTES: u64 = 64;
    let (options, sizes) =
        (values::machine(py, request)?, vec![List(shapes.iter().map(|shape| shape.0).collect())]);
    let request = BatchRequest { sizes, ..serial::request(request).map_err(raise)? };
    let (sweep, notices) = guarded(|| request.begin(options).map_err(raise))?;
    errors::warn(py, notices)?;
    let runs = sweep.batch.runs();
    let check = |length: usize| {
        check_table(runs.saturating_mul(ROW_BYTES + length as u64 * SERIES_BYTES), options.memory)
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
        Ok((serial::json(&report), report.figure().svg(), rows, series.collect()))
    })?;
    let kinds = RunKind::ALL.map(RunKind::name).to_vec();
    Ok((report, plot, kinds, PyArray1::from_vec(py, rows), PyArray1::from_vec(py, series)))
}

fn census_request(request: &str, Shape(size): Shape) -> PyResult<CensusRequest> {
    Ok(CensusRequest { size, ..serial::request(request).map_err(raise)? })
}

/// The report, and its plot as SVG.
#[pyfunction]
pub fn census(py: Python<'_>, request: &str, shape: Shape) -> PyResult<(String, String)> {
    let (options, request) = (values::machine(py, request)?, census_request(request, shape)?);
    let (report, plot, notices) = until_signal(py, |monitor| {
        let (report, notices) = lifelab_core::census::census(&request, options, monitor).map_err(raise)?;
        Ok((serial::json(&report), report.figure().svg(), notices))
    })?;
    errors::warn(py, notices).map(|()| (report, plot))
}

/// The soup of this number in a census.
#[pyfunction]
pub fn soup(py: Python<'_>, number: Word, request: &str, shape: Shape) -> PyResult<Handle> {
    let (options, request) = (values::machine(py, request)?, census_request(request, shape)?);
    guarded(|| {
        let document = request.soup(number.0).map_err(raise)?.0.into();
        Handle::new(Start { document, ..Start::default() }, options)
    })
}

/// The rule, class, spread, density, activity and mobility of a rule in the first pass.
type Measured = (String, &'static str, f64, Option<f64>, Option<f64>, Option<f64>);

/// The report, its plot as SVG, and every rule that was measured.
#[pyfunction]
pub fn explore(py: Python<'_>, request: &str) -> PyResult<(String, String, Vec<Measured>)> {
    /// About what a rule takes once it is in Python.
    const ROW_BYTES: u64 = 400;
    let (options, request) =
        (values::machine(py, request)?, serial::request::<ExploreRequest>(request).map_err(raise)?);
    let mut search = request.begin(options).map_err(raise)?;
    check_table(search.exploration.rules() * ROW_BYTES, options.memory).map_err(raise)?;
    until_signal(py, |monitor| {
        let mut measured = Vec::new();
        let keep = |&Candidate { rule, measures, .. }: &Candidate| {
            let Measures { spread, density, activity, mobility } = measures;
            measured.push((
                rule.rule().to_string(),
                measures.class().name(),
                spread,
                density,
                activity,
                mobility,
            ));
            Ok(())
        };
        let report = search.first_pass(monitor, keep).and_then(|()| search.finish(monitor)).map_err(raise)?;
        Ok((serial::json(&report), report.figure().svg(), measured))
    })
}
