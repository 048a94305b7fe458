//! Python's numbers and names as the library's.

use lifelab_core::{BigInt, BigUint, Options, Point, Rect, Space, machine, numbers, request};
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
            BigInt::parse_bytes(digits.as_bytes(), 16)
                .map(Self)
                .ok_or_else(|| errors::value("not an integer"))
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
        let not_whole = || errors::value(format!("{:?} is not a whole number from 0 up", &*object));
        if object.is_instance_of::<PyString>() {
            numbers::whole(&object.extract::<String>()?).map(Self).map_err(errors::value)
        } else if object.is_instance_of::<PyFloat>() {
            // By its shortest digits, so that 1e23 is that power of ten.
            numbers::whole(&object.extract::<f64>()?.to_string()).map(Self).map_err(|_| not_whole())
        } else {
            object.extract::<Integer>()?.0.try_into().map(Self).map_err(|_| not_whole())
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

/// A request from its JSON.
pub fn parsed<T: serde::de::DeserializeOwned>(request: &str) -> PyResult<T> {
    request::from_json(request).map_err(errors::raise)
}

/// How the machine may be used, by the fields `engine`, `threads` and `memory` of a request.
pub fn machine(py: Python<'_>, request: &str) -> PyResult<Options> {
    let (options, notice) = parsed::<machine::Request>(request)?.options_in_library();
    errors::warn(py, notice).map(|()| options)
}
