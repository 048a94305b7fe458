//! NumPy arrays.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lifelab_fuzz::read(b"\x93NUMPY", data));
