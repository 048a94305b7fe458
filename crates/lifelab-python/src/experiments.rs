//! Batches, censuses and searches of rules. Each returns the command's JSON, and arrays for what has many rows.

use std::time::Instant;

use lifelab_core::{
    Lattice, Space,
    analysis::{
        batch::{Batch, BatchError, Run, RunKind},
        census::{Census, Plan, Symmetry},
        explore::Exploration,
    },
    batch::{self as sweeps, Sweep, SweepError, lists},
    census::{self as counting, json_report},
    explore::{self as search, Findings},
    rule::RuleSources,
    rules,
    start::Edges,
};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::{
    errors::{self, guarded},
    values::{self, Shape, Word},
    waiting::on_threads,
    world::Handle,
};

/// The shapes, the amounts as the command takes them, the rules and the edges.
type Lists = (Vec<Shape>, Vec<String>, Vec<String>, Vec<String>);

fn sweep((shapes, amounts, rules, edges): Lists) -> PyResult<Sweep> {
    let rules = rules.iter().map(|text| rules::list(text, &RuleSources::default()));
    let amounts = amounts.iter().map(|text| lists::amounts(text).map(|list| list.0));
    let edges = edges.iter().map(|name| values::choice("edges", name, &Edges::ALL, Edges::name));
    Ok(Sweep {
        rules: rules.collect::<Result<Vec<_>, _>>().map_err(errors::raise)?.concat(),
        edges: edges.collect::<PyResult<_>>()?,
        sizes: shapes.iter().map(|shape| shape.0).collect(),
        amounts: amounts.collect::<Result<Vec<_>, _>>().map_err(errors::value)?.concat(),
    })
}

/// Why a batch ended early.
enum Cut {
    Run(BatchError),
    Full,
}

impl From<BatchError> for Cut {
    fn from(error: BatchError) -> Self {
        Self::Run(error)
    }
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
#[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn batch<'py>(
    py: Python<'py>,
    lists: Lists,
    replicates: Word,
    seed: Option<Word>,
    limit: Word,
    series: bool,
    threads: Option<Word>,
    memory: Option<&str>,
) -> PyResult<(String, String, Vec<&'static str>, Numbers<'py>, Numbers<'py>)> {
    /// About what a row takes once it is a table in Python.
    const ROW_BYTES: u64 = 200;
    /// The same for a row of the series.
    const SERIES_BYTES: u64 = 64;
    let (sweep, options) = (guarded(|| sweep(lists))?, values::options(None, threads, memory)?);
    errors::warn(py, sweep.rules.iter().filter_map(|spec| spec.warning))?;
    let [replicates, limit] = [replicates, limit].map(|Word(number)| sweeps::positive(&number.to_string()));
    let (replicates, limit) = (replicates.map_err(errors::value)?, limit.map_err(errors::value)?);
    let (seed, cap) = (values::seed(seed)?, options.memory.unwrap_or(isize::MAX as u64));
    let too_long =
        || errors::memory(format!("the table would take more than the limit of {} MiB", cap >> 20));

    let (report, plot, rows, series) = on_threads(py, options.threads, |stop| {
        let conditions = sweep.conditions().map_err(|error| match error {
            SweepError::Start(error) => errors::raise(error),
            SweepError::TooMany => errors::value(error),
        })?;
        let (conditions, parameters): (Vec<_>, Vec<_>) = conditions.into_iter().unzip();
        let runs = replicates.saturating_mul(conditions.len() as u64);
        let room = cap.checked_sub(runs.saturating_mul(ROW_BYTES)).ok_or_else(too_long)? / SERIES_BYTES;
        let batch = Batch { conditions, replicates, seed, limit, series };
        let (mut rows, mut recorded, mut length) = (Vec::new(), Vec::new(), 0);
        let deliver = |condition, made: &[Run], ()| {
            rows.extend(made.iter().flat_map(|run| fields(condition, run)));
            recorded.extend(made.iter().filter(|_| series).cloned());
            length = made.iter().map(|run| run.series.len()).fold(length, usize::max);
            if runs.saturating_mul(length as u64) > room { Err(Cut::Full) } else { Ok(()) }
        };
        let summaries = batch.run(options, stop, |_, _| (), deliver).map_err(|cut| match cut {
            Cut::Run(BatchError::Start(error)) => errors::raise(error),
            Cut::Run(BatchError::World(error)) => errors::raise(error),
            Cut::Run(error) => errors::value(error),
            Cut::Full => too_long(),
        })?;
        let series = recorded.iter().flat_map(|run| run.populations().take(length).map(u64::cast_signed));
        let series: Vec<_> = series.collect();
        let plot = sweeps::figure(&batch, &parameters, &summaries).svg();
        Ok((sweeps::json(&batch, &parameters, &summaries).to_string(), plot, rows, series))
    })?;
    let kinds = RunKind::ALL.map(RunKind::name).to_vec();
    Ok((report, plot, kinds, PyArray1::from_vec(py, rows), PyArray1::from_vec(py, series)))
}

/// The rule, the seed, the shape of a soup and its symmetry.
type Soups = (Option<String>, Option<Word>, Shape, String);

fn open_census(
    py: Python<'_>,
    (rule, seed, shape, symmetry): Soups,
    threads: Option<Word>,
) -> PyResult<Census> {
    let spec = rules::Request { rule, ..Default::default() }.spec().map_err(errors::raise)?;
    errors::warn(py, spec.as_ref().and_then(|spec| spec.warning))?;
    if let Some(space) = spec.as_ref().and_then(|spec| spec.space).filter(|&space| space != Space::PLANE) {
        return Err(errors::value(format!(
            "a census runs on the infinite plane, not on the grid {space}; lifelab.batch runs soups on finite grids"
        )));
    }
    let plan = Plan {
        rule: spec.map(|spec| spec.rule).unwrap_or_default(),
        seed: values::seed(seed)?,
        size: shape.0,
        symmetry: values::choice("symmetry", &symmetry, &Symmetry::ALL, Symmetry::name)?,
    };
    Census::new(plan, values::options(None, threads, None)?).map_err(errors::value)
}

/// The report, and its plot as SVG.
#[pyfunction]
pub fn census(
    py: Python<'_>,
    count: Word,
    soups: Soups,
    threads: Option<Word>,
) -> PyResult<(String, String)> {
    let mut census = guarded(|| open_census(py, soups, threads))?;
    on_threads(py, values::options(None, threads, None)?.threads, |stop| {
        let clock = Instant::now();
        census.search_with(count.0, stop, |_| Ok::<_, lifelab_core::Error>(())).map_err(errors::raise)?;
        let report = json_report(&census, true, clock.elapsed().as_secs_f64());
        Ok((report.to_string(), counting::figure(&census).svg()))
    })
}

/// The soup of this number in a census.
#[pyfunction]
pub fn soup(py: Python<'_>, number: Word, soups: Soups) -> PyResult<Handle> {
    guarded(|| {
        let document = open_census(py, soups, None)?.soup(number.0).into();
        Handle::new(
            lifelab_core::open::Start { document, ..Default::default() },
            values::options(None, None, None)?,
        )
    })
}

/// The rule, class, spread, density, activity and mobility of a rule in the first pass.
type Measured = (String, &'static str, f64, Option<f64>, Option<f64>, Option<f64>);

/// The report, its plot as SVG, and every rule that was measured.
#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn explore(
    py: Python<'_>,
    lattice: &str,
    sample: Word,
    shortlist: Word,
    soups: Word,
    sift: Option<Word>,
    top: Word,
    seed: Option<Word>,
    threads: Option<Word>,
) -> PyResult<(String, String, Vec<Measured>)> {
    /// About what a rule takes once it is in Python.
    const ROW_BYTES: u64 = 400;
    let lattice = values::choice("lattice", lattice, &Lattice::ALL, Lattice::name)?;
    let sifted = sift.map_or(search::default_sift(lattice), |sift| sift.0);
    let sample = sweeps::positive(&sample.0.to_string()).map_err(errors::value)?;
    let exploration = Exploration { lattice, sample, seed: values::seed(seed)?, soups: soups.0, sifted };
    let options = values::options(None, threads, None)?;
    if options.memory.is_some_and(|cap| exploration.rules() > cap / ROW_BYTES) {
        return Err(errors::value("a table of so many rules would not fit in memory; take a smaller sample"));
    }
    on_threads(py, options.threads, |stop| {
        let (mut findings, mut measured) = (Findings::default(), Vec::new());
        exploration
            .first_pass(options, stop, |candidates| {
                for candidate in candidates {
                    let (rule, own) = (candidate.rule.rule().to_string(), candidate.measures);
                    measured.push((
                        rule,
                        own.class().name(),
                        own.spread,
                        own.density,
                        own.activity,
                        own.mobility,
                    ));
                    findings.add(candidate);
                }
                Ok::<_, lifelab_core::Error>(())
            })
            .map_err(errors::raise)?;
        findings.examine(&exploration, shortlist.0, options, stop).map_err(errors::raise)?;
        let top = top.0.try_into().unwrap_or(usize::MAX);
        let plot = search::figure(&exploration, &findings, top).svg();
        Ok((search::json(&exploration, &findings, top).to_string(), plot, measured))
    })
}
