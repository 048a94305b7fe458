//! Python's numbers and names as the library's.

use std::{num::NonZeroUsize, sync::LazyLock};

use lifelab_core::{BigInt, BigUint, EngineKind, Options, Point, Rect, Space, machine, numbers};
use pyo3::{
    intern,
    prelude::*,
    types::{PyFloat, PyInt, PyString},
};

use crate::errors;

/// An integer of any size.
pub struct Integer(pub BigInt);

impl FromPyObject<'_, '_> for Integer {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        object.extract::<i64>().map(|small| Self(small.into())).or_else(|_| {
            let integer = object.py().import("operator")?.call_method1("index", (object,))?;
            // Python limits the length of decimal text only.
            let digits: String = integer.call_method1("__format__", ("x",))?.extract()?;
            Ok(Self(
                BigInt::parse_bytes(digits.as_bytes(), 16).ok_or_else(|| errors::value("not an integer"))?,
            ))
        })
    }
}

impl<'py> IntoPyObject<'py> for Integer {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match i64::try_from(&self.0) {
            Ok(small) => Ok(PyInt::new(py, small).into_any()),
            Err(_) => py.get_type::<PyInt>().call1((self.0.to_str_radix(16), 16)),
        }
    }
}

impl From<BigUint> for Integer {
    fn from(number: BigUint) -> Self {
        Self(number.into())
    }
}

/// A whole number from 0 up: an integer, a float such as `1e6`, or text as the command takes it.
pub struct Count(pub BigUint);

impl FromPyObject<'_, '_> for Count {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let refusal = || errors::value(format!("{:?} is not a whole number from 0 up", &*object));
        if object.is_instance_of::<PyString>() {
            numbers::whole(&object.extract::<String>()?).map(Self).map_err(errors::value)
        } else if object.is_instance_of::<PyFloat>() {
            // By its shortest digits, so that 1e23 is that power of ten.
            numbers::whole(&object.extract::<f64>()?.to_string()).map(Self).map_err(|_| refusal())
        } else {
            object.extract::<Integer>()?.0.try_into().map(Self).map_err(|_| refusal())
        }
    }
}

/// A [`Count`] that fits a machine word.
#[derive(Clone, Copy)]
pub struct Word(pub u64);

impl FromPyObject<'_, '_> for Word {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        numbers::word(&object.extract::<Count>()?.0.to_string()).map(Self).map_err(errors::value)
    }
}

/// The width and height, from one side or from `(rows, columns)`.
#[derive(Clone, Copy)]
pub struct Shape(pub (u64, u64));

impl FromPyObject<'_, '_> for Shape {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let is_pair = object.hasattr(intern!(object.py(), "__len__"))?;
        if is_pair && (object.is_instance_of::<PyString>() || object.len()? != 2) {
            return Err(errors::value("a shape is one side or (rows, columns), as in 100 or (80, 120)"));
        }
        let [Word(rows), Word(columns)] = if is_pair { object.extract()? } else { [object.extract()?; 2] };
        Ok(Self((columns, rows)))
    }
}

/// The top row, the left column, and the numbers of rows and columns.
pub type Window = (Integer, Integer, Integer, Integer);

pub fn point(space: &Space, row: Integer, column: Integer) -> Point {
    space.corner().offset(column.0, row.0)
}

pub fn area(space: &Space, (top, left, rows, columns): Window) -> PyResult<Rect> {
    let side =
        |side: Integer| BigUint::try_from(side.0).map_err(|_| errors::value("a side cannot be negative"));
    Ok(Rect::new(point(space, top, left), side(columns)?, side(rows)?))
}

pub fn window(space: &Space, Rect { corner, width, height }: Rect) -> Window {
    let first = space.corner();
    (Integer(corner.y - first.y), Integer(corner.x - first.x), height.into(), width.into())
}

/// The one of `choices` that has this name.
pub fn choice<T: Copy>(what: &str, text: &str, choices: &[T], name: fn(T) -> &'static str) -> PyResult<T> {
    choices.iter().copied().find(|&choice| name(choice) == text).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&choice| name(choice)).collect();
        errors::value(format!("invalid value {text:?} for {what}; possible values: {}", names.join(", ")))
    })
}

pub fn seed(given: Option<Word>) -> PyResult<u64> {
    given.map_or_else(|| machine::draw_seed().map_err(errors::value), |seed| Ok(seed.0))
}

/// How the machine may be used. `memory` is an amount as the command takes it.
pub fn options(engine: Option<&str>, threads: Option<Word>, memory: Option<&str>) -> PyResult<Options> {
    static DEFAULT_MEMORY: LazyLock<Option<u64>> = LazyLock::new(machine::default_memory);
    let engines = || Vec::from_iter(EngineKind::ALL.into_iter().filter(|&engine| engine != EngineKind::Gpu));
    let engine = engine.filter(|&name| name != "auto");
    let allowed = |Word(threads)| {
        NonZeroUsize::new(threads as usize).ok_or_else(|| errors::value("give 1 thread or more"))
    };
    let memory = memory.map(numbers::bytes).transpose().map_err(errors::value)?.or(*DEFAULT_MEMORY);
    // All worlds together keep to the default, or to the highest cap that any has been given.
    static HIGHEST: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
    let cap = memory.max(*DEFAULT_MEMORY).unwrap_or(u64::MAX);
    if HIGHEST.fetch_max(cap, std::sync::atomic::Ordering::Relaxed) < cap {
        lifelab_core::memory::set_limit(cap);
    }
    Ok(Options {
        engine: engine.map(|name| choice("engine", name, &engines(), EngineKind::name)).transpose()?,
        threads: threads.map(allowed).transpose()?.map(machine::threads),
        memory,
        ..Options::default()
    })
}
