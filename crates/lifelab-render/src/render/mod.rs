//! Pictures: the one renderer of the command, the app and Python.
//!
//! A [`Renderer`] paints what a [`Camera`] sees of a world or a snapshot, in time that follows the pixels.
//! [`Picture`] chooses the camera too, and [`Animation`] films a whole run.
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
mod error;
mod film;
mod frame_step;
mod gif;
mod history;
mod image;
mod look;
mod paint;
mod picture;
mod probe;
mod renderer;
mod replay;
mod scene;
mod selection;
mod stamp;
mod subject;
mod svg;
mod text;
mod tiling;
mod timing;

pub use self::gif::Gif;
pub use animation::Animation;
pub use camera::Camera;
pub use error::RenderError;
pub use film::Film;
pub use image::{Colour, Image};
pub use look::{Look, Theme, UnknownLook};
pub(crate) use picture::thumbnail_of_grid;
pub use picture::{Picture, Size, thumbnail};
pub use renderer::{Renderer, Still, Style};
pub use replay::Replay;
pub use selection::Velocity;
pub use subject::Subject;
pub(crate) use svg::LONGEST_SVG_ELEMENT;
pub(crate) use text::{Align, Label, text_width};
pub use tiling::Tiling;
