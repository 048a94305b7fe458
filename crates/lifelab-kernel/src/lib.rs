//! The stepping kernels of lifelab. They own the rule and the layout of cells in memory; the engines in
//! `lifelab-engines` own storage and scheduling.
//!
//! A [`Program`] is a rule. It makes a [`dense`] grid, which steps every cell of a finite grid; a [`tile`] kernel,
//! which steps small pieces of the plane; or a [`leaf`] kernel, which steps the smallest squares of HashLife.

#[cfg(target_endian = "big")]
compile_error!("the byte kernels take the first byte of a word to be its lowest");

mod buffer;
pub mod bytes;
mod chance;
mod circuit;
pub mod dense;
pub mod heap;
mod isa;
mod jit;
mod layers;
pub mod leaf;
mod moves;
pub mod netlist;
mod packing;
mod pages;
mod program;
mod single_step;
mod single_window;
pub mod tile;
mod vector;
mod window;

pub use buffer::{Buffer, Line};
pub use chance::Draws;
pub use isa::Isa;
pub use pages::{Pages, prefer_huge_pages, prefetch};
use program::planes_for;
pub use program::{BitProgram, Layers, Program, Shape, Transition};
pub use single_step::SingleStepper;
pub use single_window::SingleWindow;
