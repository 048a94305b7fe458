//! Pictures: the one renderer of the command, the app and Python.
//!
//! A [`Renderer`] paints what a [`Camera`] sees of a world or a snapshot, in time that follows the pixels.
//! [`Picture`] chooses the camera too, and [`Animation`] shows a whole run.
//!
//! ```
//! use lifelab_formats::library;
//! use lifelab_render::render::Picture;
//!
//! let glider = library::find("glider").unwrap().document().snapshot;
//! let png = Picture::default().png(&glider)?;
//! assert!(png.starts_with(b"\x89PNG"));
//! # Ok::<(), lifelab_render::render::RenderError>(())
//! ```

mod animation;
mod camera;
mod counts;
mod drawable;
mod error;
mod frame_step;
mod gif_encoder;
mod gif_writer;
mod growth;
mod history;
mod image;
mod legend;
mod look;
mod paint;
mod picture;
mod planning;
mod probe;
mod renderer;
mod replay;
mod scene;
mod selection;
mod sliced_run;
mod stamp;
mod svg;
mod text;
mod tiling;

pub use animation::Animation;
pub use camera::Camera;
pub use drawable::Drawable;
pub use error::RenderError;
pub use gif_writer::GifWriter;
pub use image::{Colour, Image};
pub(crate) use image::{band_height, css, rgb, write_png};
pub use look::{Look, Theme};
pub use picture::{Picture, Size, thumbnail};
pub use renderer::{Renderer, Still, Style};
pub use replay::Replay;
pub use selection::Velocity;
pub(crate) use svg::LONGEST_SVG_ELEMENT;
pub(crate) use text::{Align, Label, text_width};
pub use tiling::Tiling;
