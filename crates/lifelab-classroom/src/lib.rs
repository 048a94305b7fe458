//! What a lesson needs beside Life itself: [`marking`] a student's answer, and [`timing`] programs.

#![forbid(unsafe_code)]

pub mod marking;
pub mod program;
pub mod timing;
