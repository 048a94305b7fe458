//! Pattern files. [`read`] recognises a format by its content, and [`write()`] says what a format loses.
//!
//! Reading has three steps. `find` locates the patterns in a text, whatever surrounds them. The reader of one
//! format turns its slice of that text into cells, and tells a `Parser` what else it meets. The parser then decides
//! the rule and the placement, in the same way for every format. `syntax` lists the formats.

#[macro_use]
mod error;

pub mod apgcode;
mod canvas;
mod codec;
mod declaration;
mod document;
mod find;
mod life;
mod limits;
mod list;
mod literal;
mod loss;
mod macrocell;
mod marks;
mod mcell;
mod npy;
mod output;
mod parser;
mod picture;
mod plaintext;
mod raster;
mod read;
mod rle;
mod script;
mod size;
mod syntax;
mod table;
mod text;
mod transform;
mod write;

pub use document::{Document, ReadOptions, Stagger};
pub use error::{Choice, Listed, Place, Problem, ReadError, Warning, WriteError, harmless};
pub use limits::{Limit, MAX_PERIOD};
pub use list::{CellList, CountFrom, PairOrder};
pub use loss::{Loss, losses, lost_by_replacing};
pub use macrocell::caveat;
pub use npy::write_npy_header;
pub use picture::RENDERING_MARK;
pub use read::{decode, read};
pub use syntax::{Format, Syntax, UnknownFormat};
pub use transform::{Symmetry, Turn, TurnError};
pub use write::write;

// What every format is written in terms of.
use codec::{Codec, Part, Reader};
use error::Result;
use find::{Found, Line, classify};
use output::Output;
use parser::{Parser, Placement};
