//! The bars round the canvas, and the banners that float over it.

pub mod banners;
pub mod tools;
pub mod top;
pub mod transport;
