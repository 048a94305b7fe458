//! Between NumPy's arrays and rows of states.

use lifelab_core::Isa;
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

/// A type of element that is converted here, for speed. The Python half converts the rest.
pub trait Wide: Element + Copy + PartialEq + From<u8> {
    /// The state that it stands for, if it is one.
    fn low_byte(self) -> u8;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Wide for $integer {
            fn low_byte(self) -> u8 {
                self as u8
            }
        }
    )*};
}

integers!(i16 u16 i32 u32 i64 u64);

// A sum with this power of two has the integer in its lowest bits. A cast would not be vectorised.
impl Wide for f64 {
    fn low_byte(self) -> u8 {
        (self + (1u64 << 52) as f64).to_bits() as u8
    }
}

impl Wide for f32 {
    fn low_byte(self) -> u8 {
        (self + (1u32 << 23) as f32).to_bits() as u8
    }
}

/// The states that `values` stand for, unless one is no whole number from 0 to 255.
pub fn narrowed<T: Wide>(isa: Isa, values: &[T]) -> Option<Vec<u8>> {
    let mut states = vec![0; values.len()];
    let is_exact = isa.run(
        #[inline(always)]
        || {
            let mut is_exact = true;
            for (state, &value) in states.iter_mut().zip(values) {
                *state = value.low_byte();
                is_exact &= T::from(*state) == value;
            }
            is_exact
        },
    );
    is_exact.then_some(states)
}

pub fn widen<T: Wide>(isa: Isa, states: &[u8], values: &mut [T]) {
    isa.run(
        #[inline(always)]
        || {
            for (value, &state) in values.iter_mut().zip(states) {
                *value = state.into();
            }
        },
    );
}
