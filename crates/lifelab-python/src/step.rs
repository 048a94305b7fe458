//! `lifelab.step`. A whole call may take less than a microsecond, so the usual arrays never touch Python code.

use std::{cell::RefCell, sync::atomic::AtomicBool};

use lifelab_core::{BigUint, GridError, GridStepper, Isa, open, request::Parse, rules};
use numpy::{
    Element, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::{intern, prelude::*};

use crate::{
    arrays::{self, Wide},
    errors::{self, guarded},
    values::{self, Count, Integer, Word},
    waiting,
};

/// Shorter work keeps the interpreter's lock, since getting it back from a busy thread takes far longer.
const UNLOCKED_NANOSECONDS: u64 = 20_000;

/// Longer work can be stopped by Ctrl-C.
const STOPPABLE_NANOSECONDS: u64 = 100_000_000;

const MOST_CACHED: usize = 8;

thread_local! {
    /// The steppers that this thread has used, the latest last.
    #[allow(clippy::vec_box, reason = "each is moved out and back for every call")]
    static CACHE: RefCell<Vec<Box<Cached>>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy)]
struct Request<'a> {
    rule: Option<&'a str>,
    edges: Option<&'a str>,
    threads: Option<u64>,
    size: (u64, u64),
}

/// A stepper, and what was asked for to get it.
struct Cached {
    rule: Option<String>,
    edges: Option<String>,
    threads: Option<u64>,
    size: (u64, u64),
    stepper: GridStepper,
    isa: Isa,
}

impl Request<'_> {
    /// Does `work` with the stepper for this request.
    fn with_stepper<T>(self, py: Python<'_>, work: impl FnOnce(&mut Cached) -> PyResult<T>) -> PyResult<T> {
        let is_it = |cached: &Cached| {
            (cached.size, cached.threads, cached.rule.as_deref(), cached.edges.as_deref())
                == (self.size, self.threads, self.rule, self.edges)
        };
        let found = CACHE
            .with_borrow_mut(|all| all.iter().rposition(|cached| is_it(cached)).map(|at| all.remove(at)));
        let mut cached = found.map_or_else(|| self.prepare(py), Ok)?;
        let result = work(&mut cached)?;
        // A rule's file may be edited between two calls.
        if cached.stepper.rule().file_text().is_none() {
            CACHE.with_borrow_mut(|all| {
                if all.len() == MOST_CACHED {
                    all.remove(0);
                }
                all.push(cached);
            });
        }
        Ok(result)
    }

    fn prepare(self, py: Python<'_>) -> PyResult<Box<Cached>> {
        let Self { rule, edges, threads, size } = self;
        let request = open::Request {
            size: Some(size),
            edges: edges.map(Parse::parse).transpose().map_err(errors::value)?,
            rule: rules::Request { rule: rule.map(str::to_owned), ..Default::default() },
            ..Default::default()
        };
        let overrides = request.overrides().map_err(errors::raise)?;
        let space = overrides.grid().map_err(errors::raise)?;
        let parsed = overrides.rule.clone().map(|spec| spec.rule).unwrap_or_default();
        errors::warn(py, open::notices(&overrides, &parsed, &space))?;
        let machine = threads.map_or("{}".to_owned(), |threads| format!(r#"{{"threads": {threads}}}"#));
        let stepper =
            GridStepper::new(parsed, space, values::machine(py, &machine)?).map_err(|error| match error {
                GridError::World(error) => errors::raise(error),
                GridError::Chance => errors::value(format!("{error}; use World(array, rule=rule).step()")),
                _ => errors::value(format!("{error}; use World(array, edges=\"infinite\")")),
            })?;
        let (rule, edges) = (rule.map(str::to_owned), edges.map(str::to_owned));
        Ok(Box::new(Cached { rule, edges, threads, size, stepper, isa: Isa::best() }))
    }
}

/// Each way to step gives `None` if some value is no state of the rule.
type Stepped<'py> = PyResult<Option<Bound<'py, PyAny>>>;

impl Cached {
    /// Does `work`, with as much regard for other threads and for signals as so many cells call for.
    fn run(
        &mut self,
        py: Python<'_>,
        cells: usize,
        generations: &BigUint,
        work: impl FnOnce(&mut GridStepper, &AtomicBool) -> Result<(), GridError> + Send,
    ) -> PyResult<bool> {
        let nanoseconds = self.stepper.nanoseconds(cells / (self.size.0 * self.size.1) as usize, generations);
        let work = |stop: &AtomicBool| match work(&mut self.stepper, stop) {
            Err(GridError::World(error)) => Err(errors::raise(error)),
            Err(error @ GridError::OnBorder) => Err(errors::value(error)),
            result => Ok(result.is_ok()),
        };
        match nanoseconds {
            ..UNLOCKED_NANOSECONDS => work(&false.into()),
            UNLOCKED_NANOSECONDS..STOPPABLE_NANOSECONDS => waiting::unlocked(py, || work(&false.into())),
            _ => waiting::until_signal(py, work),
        }
    }

    fn bytes<'py>(&mut self, array: &Bound<'py, PyArrayDyn<u8>>, generations: &BigUint) -> Stepped<'py> {
        let next = arrays::blank::<u8>(array.py(), array.shape())?;
        let (from, mut to) = (array.try_readonly()?, next.try_readwrite()?);
        let (from, to) = (from.as_slice()?, to.as_slice_mut()?);
        let work = |stepper: &mut GridStepper, stop: &_| stepper.step(from, to, generations, stop);
        Ok(self.run(array.py(), from.len(), generations, work)?.then(|| next.clone().into_any()))
    }

    /// Steps an array of one byte a cell, whose type can hold every state.
    fn viewed<'py>(&mut self, array: &Bound<'py, PyUntypedArray>, generations: &BigUint) -> Stepped<'py> {
        let (py, view) = (array.py(), intern!(array.py(), "view"));
        match self.bytes(array.call_method1(view, (u8::get_dtype(py),))?.cast()?, generations)? {
            Some(next) => next.call_method1(view, (array.dtype(),)).map(Some),
            None => Ok(None),
        }
    }

    fn wide<'py, T: Wide>(
        &mut self,
        array: &Bound<'py, PyArrayDyn<T>>,
        generations: &BigUint,
    ) -> Stepped<'py> {
        let (next, isa) = (arrays::blank::<T>(array.py(), array.shape())?, self.isa);
        let (from, mut to) = (array.try_readonly()?, next.try_readwrite()?);
        let (from, to) = (from.as_slice()?, to.as_slice_mut()?);
        let work = |stepper: &mut GridStepper, stop: &_| {
            let states = arrays::narrowed(isa, from).ok_or(GridError::State { index: 0 })?;
            let mut later = vec![0; states.len()];
            stepper.step(&states, &mut later, generations, stop).map(|()| arrays::widen(isa, &later, to))
        };
        Ok(self.run(array.py(), from.len(), generations, work)?.then(|| next.clone().into_any()))
    }

    /// Steps an array that lies row by row. It also gives `None` for a type of element that it leaves to Python.
    fn any<'py>(&mut self, array: &Bound<'py, PyUntypedArray>, generations: &BigUint) -> Stepped<'py> {
        let kind = array.dtype();
        match (kind.kind(), kind.itemsize()) {
            (b'u', 1) => self.bytes(array.cast()?, generations),
            (b'b', 1) if self.stepper.rule().states() == 2 => self.viewed(array, generations),
            (b'i', 1) if self.stepper.rule().states() <= 128 => self.viewed(array, generations),
            _ if kind.is_native_byteorder() != Some(true) || !array.is_aligned() => Ok(None),
            (b'i', 8) => self.wide::<i64>(array.cast()?, generations),
            (b'i', 4) => self.wide::<i32>(array.cast()?, generations),
            (b'i', 2) => self.wide::<i16>(array.cast()?, generations),
            (b'u', 8) => self.wide::<u64>(array.cast()?, generations),
            (b'u', 4) => self.wide::<u32>(array.cast()?, generations),
            (b'u', 2) => self.wide::<u16>(array.cast()?, generations),
            (b'f', 8) => self.wide::<f64>(array.cast()?, generations),
            (b'f', 4) => self.wide::<f32>(array.cast()?, generations),
            _ => Ok(None),
        }
    }
}

/// Return a grid of cells, or a stack of grids, after a number of generations.
///
/// `cells` is indexed `[row, column]`, or `[..., row, column]` for a stack. It may be boolean, integer or
/// float, in any layout, and is not changed. The result has its shape and its dtype, or uint8 if that dtype
/// cannot hold the rule's states. A value that is no state of the rule raises ValueError.
///
/// `rule` is a string such as "B36/S23", a name such as "HighLife", or the path of a .rule file. The default
/// is Life. `edges` is "wrap" (the default), "dead", "border" (the outer ring stays dead), "klein", "cross" or "sphere". Only long runs of large
/// grids use several threads, of which `threads` is the most.
#[pyfunction]
#[pyo3(signature = (cells, generations = Count(1u8.into()), *, rule = None, edges = None, threads = None))]
#[pyo3(text_signature = "(cells, generations=1, *, rule=None, edges=None, threads=None)")]
pub fn step<'py>(
    cells: &Bound<'py, PyAny>,
    generations: Count,
    rule: Option<&Bound<'py, PyAny>>,
    edges: Option<&str>,
    threads: Option<Word>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, Count(generations), threads) = (cells.py(), generations, threads.map(|threads| threads.0));
    let directly = || {
        let Ok(array) = cells.cast_exact::<PyUntypedArray>() else { return Ok(None) };
        let Ok(rule) = rule.map(|rule| rule.extract::<&str>()).transpose() else { return Ok(None) };
        let &[.., rows, columns] = array.shape() else { return Ok(None) };
        let request = Request { rule, edges, threads, size: (columns as u64, rows as u64) };
        if array.is_c_contiguous() {
            return request.with_stepper(py, |cached| cached.any(array, &generations));
        }
        // Column by column, it is its own transpose row by row.
        let is_by_column = array.ndim() == 2 && array.is_fortran_contiguous();
        if is_by_column
            && rule.is_none_or(|rule| !rule.contains(':'))
            && request.with_stepper(py, |cached| Ok(cached.stepper.commutes_with_transposing()))?
        {
            let (transposed, request) =
                (intern!(py, "T"), Request { size: (rows as u64, columns as u64), ..request });
            let next = request
                .with_stepper(py, |cached| cached.any(array.getattr(transposed)?.cast()?, &generations))?;
            return next.map(|next| next.getattr(transposed)).transpose();
        }
        let by_row = array.call_method0(intern!(py, "copy"))?;
        request.with_stepper(py, |cached| cached.any(by_row.cast()?, &generations))
    };
    if let Some(next) = guarded(directly)? {
        return Ok(next);
    }
    let arguments = (cells, Integer::from(generations), rule, edges, threads);
    py.import(intern!(py, "lifelab._arrays"))?.call_method1(intern!(py, "convert_and_step"), arguments)
}
