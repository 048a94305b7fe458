//! Pictures and animations of worlds, in [`render`], and charts, in [`plot`].

#![forbid(unsafe_code)]

pub mod plot;
pub mod render;
