//! Between arrays of numbers and arrays of states.

use lifelab_kernel::prefer_huge_pages;

use crate::Isa;

/// A type of number in which an array may hold states.
pub trait Wide: Copy + PartialEq + From<u8> {
    /// The state that it stands for, if it is one.
    fn low_byte(self) -> u8;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Wide for $integer {
            #[inline]
            fn low_byte(self) -> u8 {
                self as u8
            }
        }
    )*};
}

integers!(u8 i16 u16 i32 u32 i64 u64);

// A sum with this power of two has the integer in its lowest bits. A cast would not be vectorised.
impl Wide for f64 {
    #[inline]
    fn low_byte(self) -> u8 {
        (self + (1u64 << 52) as f64).to_bits() as u8
    }
}

impl Wide for f32 {
    #[inline]
    fn low_byte(self) -> u8 {
        (self + (1u32 << 23) as f32).to_bits() as u8
    }
}

/// So many states, which are about to be overwritten.
pub fn blank(count: usize) -> Vec<u8> {
    let mut states = vec![0; count];
    prefer_huge_pages(&mut states);
    states
}

/// The states that `values` stand for, unless one is no whole number from 0 to 255.
pub fn narrowed<T: Wide>(isa: Isa, values: &[T]) -> Option<Vec<u8>> {
    let mut states = blank(values.len());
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

/// Writes each state as a number of another type.
pub fn widen<T: Wide>(isa: Isa, states: &[u8], values: &mut [T]) {
    prefer_huge_pages(values);
    isa.run(
        #[inline(always)]
        || {
            for (value, &state) in values.iter_mut().zip(states) {
                *value = state.into();
            }
        },
    );
}
