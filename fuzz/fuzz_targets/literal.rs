//! JSON, and the literals of programs.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lifelab_fuzz::read(b"{\"cells\": [", data));
