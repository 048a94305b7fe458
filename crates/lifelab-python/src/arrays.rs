//! Between NumPy's arrays and rows of states.

use numpy::{Element, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::{prelude::*, sync::PyOnceLock, types::PyTuple};

/// An array that is about to be overwritten.
pub fn blank<'py, T: Element>(py: Python<'py>, shape: &[usize]) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    /// Up to here, clearing it costs less than a call through Python.
    const MOST_CLEARED_BYTES: usize = 8 << 10;
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let bytes = shape.iter().fold(size_of::<T>(), |bytes, &side| bytes.saturating_mul(side.max(1)));
    if bytes <= MOST_CLEARED_BYTES {
        return Ok(PyArrayDyn::zeros(py, shape, false));
    }
    let empty = EMPTY.import(py, "numpy", "empty")?;
    Ok(empty.call1((PyTuple::new(py, shape)?, T::get_dtype(py)))?.cast_into()?)
}

/// An array of this shape, whose elements `fill` sets in order.
pub fn filled<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    fill: impl FnOnce(&mut [T]) -> PyResult<()>,
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    let array = blank(py, shape)?;
    if !array.is_empty() {
        fill(array.try_readwrite()?.as_slice_mut()?)?;
    }
    Ok(array)
}

/// An array with a `value` for each item of `rows`.
pub fn mapped<'py, S: Copy, T: Element>(
    py: Python<'py>,
    rows: &[Vec<S>],
    value: impl Fn(S) -> T,
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    let width = rows.first().map_or(0, Vec::len);
    filled(py, &[rows.len(), width], |values| {
        for (values, row) in values.chunks_mut(width).zip(rows) {
            values.iter_mut().zip(row).for_each(|(place, &item)| *place = value(item));
        }
        Ok(())
    })
}
