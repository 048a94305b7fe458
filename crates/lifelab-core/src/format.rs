//! Pattern files. [`read`] recognises a format by its content, and [`write()`] says what a format loses.
//!
//! ```
//! use lifelab_core::format::{self, ReadOptions, Syntax};
//!
//! let post = "Try this: [code]x = 3, y = 3\nbo$2bo$3o![/code]";
//! let glider = format::read(post.as_bytes(), &ReadOptions::default())?;
//! let mut picture = Vec::new();
//! format::write(&glider, Syntax::Plaintext.into(), &mut picture)?;
//! assert_eq!(picture, b".O.\n..O\nOOO\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::io::Write;

use lifelab_analysis::apgcode_of;
pub use lifelab_formats::format::*;

/// Writes a pattern, and returns what the format could not hold. A pattern that is too large for the format
/// is refused before any of it is written.
pub fn write(document: &Document, format: Format, mut sink: impl Write) -> Result<Vec<Loss>, WriteError> {
    lifelab_formats::format::write(document, format, &mut sink, apgcode_of)
}

/// All that `document` would lose in this format. [`write()`] returns the same.
pub fn losses(document: &Document, syntax: Syntax) -> Vec<Loss> {
    lifelab_formats::format::losses(document, syntax, apgcode_of)
}
