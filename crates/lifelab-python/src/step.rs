//! `lifelab.step`. A whole call may take less than a microsecond, so the usual arrays never touch Python code.

use std::sync::atomic::AtomicBool;

use lifelab_core::{
    BigUint, GridError, GridStepper,
    arrays::{Refusal, Setting, Stepper, Wide, blank, narrowed, widen},
};
use numpy::{
    Element, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::{intern, prelude::*};

use crate::{
    arrays,
    errors::{self, guarded},
    values::{Count, Integer, Word},
    waiting,
};

/// Shorter work keeps the interpreter's lock, since getting it back from a busy thread takes far longer.
const UNLOCKED_NANOSECONDS: u64 = 20_000;

/// Longer work can be stopped by Ctrl-C.
const STOPPABLE_NANOSECONDS: u64 = 100_000_000;

/// Does `work` with the stepper for a setting.
fn with_stepper<T>(
    py: Python<'_>,
    setting: Setting<'_>,
    work: impl FnOnce(&mut Arrays<'_>) -> PyResult<T>,
) -> PyResult<T> {
    let warn_and_work = |stepper: &mut Stepper| {
        if !stepper.notices.is_empty() {
            errors::warn(py, stepper.notices.drain(..))?;
        }
        work(&mut Arrays { stepper, cells: (setting.size.0 * setting.size.1) as usize })
    };
    setting.with_stepper(warn_and_work).map_err(|refusal| match refusal {
        Refusal::Invalid(error) => errors::raise(error),
        Refusal::NeedsWorld(error @ GridError::Chance) => {
            errors::value(format!("{error}; use World(array, rule=rule).step()"))
        }
        Refusal::NeedsWorld(error) => errors::value(format!("{error}; use World(array, edges=\"infinite\")")),
    })?
}

/// Steps NumPy's arrays.
struct Arrays<'a> {
    stepper: &'a mut Stepper,
    /// The cells of one grid.
    cells: usize,
}

/// Each way to step gives `None` if some value is no state of the rule.
type Stepped<'py> = PyResult<Option<Bound<'py, PyAny>>>;

impl Arrays<'_> {
    /// Does `work`, with as much regard for other threads and for signals as so many cells call for.
    fn run(
        &mut self,
        py: Python<'_>,
        cells: usize,
        generations: &BigUint,
        work: impl FnOnce(&mut GridStepper, &AtomicBool) -> Result<(), GridError> + Send,
    ) -> PyResult<bool> {
        let nanoseconds = self.stepper.grids.nanoseconds(cells / self.cells, generations);
        let work = |stop: &AtomicBool| match work(&mut self.stepper.grids, stop) {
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

    fn wide<'py, T: Wide + Element>(
        &mut self,
        array: &Bound<'py, PyArrayDyn<T>>,
        generations: &BigUint,
    ) -> Stepped<'py> {
        let (next, isa) = (arrays::blank::<T>(array.py(), array.shape())?, self.stepper.isa);
        let (from, mut to) = (array.try_readonly()?, next.try_readwrite()?);
        let (from, to) = (from.as_slice()?, to.as_slice_mut()?);
        let work = |stepper: &mut GridStepper, stop: &_| {
            let states = narrowed(isa, from).ok_or(GridError::State { index: 0 })?;
            let mut later = blank(states.len());
            stepper.step(&states, &mut later, generations, stop).map(|()| widen(isa, &later, to))
        };
        Ok(self.run(array.py(), from.len(), generations, work)?.then(|| next.clone().into_any()))
    }

    /// Steps an array that lies row by row. It also gives `None` for a type of element that it leaves to Python.
    fn any<'py>(&mut self, array: &Bound<'py, PyUntypedArray>, generations: &BigUint) -> Stepped<'py> {
        let kind = array.dtype();
        match (kind.kind(), kind.itemsize()) {
            (b'u', 1) => self.bytes(array.cast()?, generations),
            (b'b', 1) if self.stepper.grids.rule().states() == 2 => self.viewed(array, generations),
            (b'i', 1) if self.stepper.grids.rule().states() <= 128 => self.viewed(array, generations),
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
        let setting = Setting { rule, edges, threads, size: (columns as u64, rows as u64) };
        if array.is_c_contiguous() {
            return with_stepper(py, setting, |arrays| arrays.any(array, &generations));
        }
        if array.ndim() == 2
            && array.is_fortran_contiguous()
            && let Some(setting) = with_stepper(py, setting, |arrays| Ok(setting.transposed(arrays.stepper)))?
        {
            let transposed = intern!(py, "T");
            let next = with_stepper(py, setting, |arrays| {
                arrays.any(array.getattr(transposed)?.cast()?, &generations)
            })?;
            return next.map(|next| next.getattr(transposed)).transpose();
        }
        let by_row = array.call_method0(intern!(py, "copy"))?;
        with_stepper(py, setting, |arrays| arrays.any(by_row.cast()?, &generations))
    };
    if let Some(next) = guarded(directly)? {
        return Ok(next);
    }
    let arguments = (cells, Integer::from(generations), rule, edges, threads);
    py.import(intern!(py, "lifelab._arrays"))?.call_method1(intern!(py, "convert_and_step"), arguments)
}
