//! Marking and timing people's own functions and programs.
//!
//! The work stays on the calling thread, where a function expects to run and where signals arrive. Grids cross as the
//! contents of `.npy` files, so that an array is marked exactly as a file is.

use std::{sync::OnceLock, time::Duration};

use lifelab_core::{
    Cancelled, Error, Monitor,
    bench::Request as BenchRequest,
    check::Request as CheckRequest,
    format::{self, Document, ReadOptions, Syntax},
    lists::List,
    open::Source,
    program::{Fault, Output, Program},
    serial::json,
};
use pyo3::prelude::*;

use crate::{
    errors::{advice, raise, warn},
    plots::Figure,
    setting::Setting,
    values::{Shape, parsed},
    waiting::unlocked,
    world::Handle,
};

/// The exception that ends the work, such as that of Ctrl-C.
#[derive(Default)]
struct Interruption(OnceLock<PyErr>);

impl Monitor for Interruption {
    fn is_cancelled(&self) -> bool {
        self.0.get().is_some()
            || Python::attach(|py| py.check_signals()).map_err(|error| self.0.set(error)).is_err()
    }
}

/// A user's function, as `lifelab._classroom` wraps it.
struct Function<'a> {
    name: String,
    run: Py<PyAny>,
    interruption: &'a Interruption,
}

impl Program for Function<'_> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn takes_generations(&self) -> bool {
        true
    }

    fn run(
        &self,
        start: &Document,
        generations: u64,
        reading: &ReadOptions,
    ) -> Result<Result<Output, Fault>, Cancelled> {
        let mut grid = Vec::new();
        let written = format::write(start, Syntax::Npy.into(), &mut grid).map_err(raise);
        let reply =
            written.and_then(|_| Python::attach(|py| self.run.call1(py, (grid, generations))?.extract(py)));
        let (verdict, cause, answer, seconds): (String, String, Vec<u8>, f64) = reply.map_err(|error| {
            let _ = self.interruption.0.set(error);
            Cancelled
        })?;
        Ok(match &*verdict {
            "crashed" => Err(Fault::Crashed(cause)),
            "stopped" => Err(Fault::Stopped(cause)),
            "unreadable" => Err(Fault::Unreadable(cause)),
            _ => format::read(&answer[..], reading)
                .map(|answer| Output { answer, time: Duration::from_secs_f64(seconds) })
                .map_err(|error| Fault::Unreadable(format!("What it returned is no grid: {error}"))),
        })
    }
}

type Functions = Vec<(String, Py<PyAny>)>;

/// Does `work` with the functions as programs.
fn with_programs<T: Send>(
    py: Python<'_>,
    functions: Functions,
    work: impl FnOnce(&[&dyn Program], &dyn Monitor) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let interruption = Interruption::default();
    let result = unlocked(py, || {
        let functions = Vec::from_iter(functions.into_iter().map(|(name, run)| Function {
            name,
            run,
            interruption: &interruption,
        }));
        work(&Vec::from_iter(functions.iter().map(|function| function as &dyn Program)), &interruption)
            .map_err(raise)
    });
    interruption.0.into_inner().map_or(result, Err)
}

/// A start that is no file: a world, or what a file would hold.
#[derive(FromPyObject)]
pub enum Held<'py> {
    World(Bound<'py, Handle>),
    Contents(Vec<u8>),
}

impl Held<'_> {
    fn source(self) -> PyResult<Source> {
        Ok(match self {
            Self::World(world) => Source::Document(world.get().document(world.py())?.into()),
            Self::Contents(bytes) => Source::Bytes { path: None, bytes },
        })
    }
}

/// The report, and each mark in words.
#[pyfunction]
pub fn check(
    py: Python<'_>,
    setting: &Setting,
    start: Option<Held<'_>>,
    request: &str,
    functions: Functions,
    contents: Vec<(String, Vec<u8>)>,
) -> PyResult<(String, Vec<String>)> {
    let mut request = CheckRequest { start: setting.request.clone(), contents, ..parsed(request)? };
    request.start.source = start.map_or(Ok(request.start.source), Held::source)?;
    let (report, notices) = with_programs(py, functions, |programs, monitor| {
        lifelab_core::check::check(&request, programs, setting.options, monitor)
    })?;
    warn(py, notices)?;
    let texts = report.answers.iter().map(|answer| answer.in_words(true, advice) + &report.limits(advice));
    Ok((json(&report), texts.collect()))
}

/// Writes a folder of exercises, and returns the report.
#[pyfunction]
pub fn exercises(py: Python<'_>, setting: &Setting, request: &str) -> PyResult<String> {
    let (folder, marking) =
        (parsed(request)?, CheckRequest { start: setting.request.clone(), ..parsed(request)? });
    let (report, notices) = with_programs(py, Vec::new(), |_, monitor| {
        lifelab_core::check::exercises::write(&folder, &marking, setting.options, monitor)
    })?;
    warn(py, notices).map(|()| json(&report))
}

/// The time of each run of each method.
type Seconds = Vec<Vec<f64>>;

/// The report, its plot, and the times of each case.
#[pyfunction]
pub fn bench(
    py: Python<'_>,
    setting: &Setting,
    start: Option<Held<'_>>,
    request: &str,
    functions: Functions,
    shapes: Vec<Shape>,
) -> PyResult<(String, Figure, Vec<Seconds>)> {
    let sizes = Vec::from_iter(shapes.iter().map(|shape| List(vec![shape.0])));
    let mut request = BenchRequest { start: setting.request.clone(), sizes, ..parsed(request)? };
    request.start.source = start.map_or(Ok(request.start.source), Held::source)?;
    let (results, notices) = with_programs(py, functions, |programs, monitor| {
        lifelab_core::bench::bench(&request, programs, setting.options, monitor)
    })?;
    warn(py, notices)?;
    let seconds = results
        .timings
        .cases
        .iter()
        .map(|case| case.samples.iter().map(|sample| sample.seconds.clone()).collect());
    Ok((json(&results), Figure(results.figure()), seconds.collect()))
}
