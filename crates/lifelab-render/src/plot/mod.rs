//! Plots, as PNG or SVG.
//!
//! Each kind of plot lays itself out as a [`Figure`], a list of polygons, lines, words and pictures, from
//! which either format is written. The font is built in. Series differ in the shape of their marks as well as
//! in colour, and the colours are Okabe and Ito's, which stay apart under colour blindness.
//!
//! ```
//! use lifelab_render::plot::Trace;
//!
//! let mut trace = Trace::new(0u8.into());
//! for (generation, population) in (0..).zip([5.0, 6.0, 7.0, 9.0, 8.0]) {
//!     trace.record(generation, population);
//! }
//! assert!(trace.figure("R-pentomino").svg().contains(">Population</text>"));
//! ```

mod axis;
mod boxes;
mod chart;
mod figure;
mod frame;
mod gallery;
mod raster;
mod recorder;
mod svg;
mod trace;

pub use axis::{Axis, grouped};
pub use boxes::BoxPlot;
pub use chart::{Chart, Datum, Series};
pub use figure::Figure;
pub use gallery::{Gallery, GalleryItem};
pub use recorder::Recorder;
pub use trace::{Trace, float};
