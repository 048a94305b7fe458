//! The limits on what is read and written. docs/formats.md states them for users.

use thiserror::Error;

/// The bytes of a file.
pub(super) const MAX_BYTES: u64 = 4 << 30;
/// The bytes that gzip data unpacks to.
pub(super) const MAX_UNPACKED: u64 = 1 << 30;
/// How far from the origin a cell lies, in formats that list cells or runs.
pub(super) const MAX_COORDINATE: u64 = 1 << 60;
/// The digits of a position or generation, which take quadratic time to read.
pub(super) const MAX_DIGITS: usize = 10_000;
/// The level of a macrocell node. Walks of the tree recurse this deep.
pub(super) const MAX_LEVEL: u32 = 1024;
/// The patterns in one text.
pub(super) const MAX_PATTERNS: usize = 100_000;
/// The comment lines that are kept.
pub(super) const MAX_COMMENTS: usize = 100_000;
/// The pixels of a picture.
pub(super) const MAX_PIXELS: u64 = 1 << 30;
/// The cells, dead ones included, that are written as plaintext or as a matrix.
pub(super) const MAX_TEXT_AREA: u64 = 1 << 28;
/// The side of a picture, or of what is written as plaintext or as a matrix.
pub(super) const MAX_SIDE: u64 = 1 << 24;
/// The live cells that are written as RLE.
pub(super) const MAX_RLE_POPULATION: u64 = 1 << 31;
/// The live cells that are written one by one.
pub(super) const MAX_LISTED_POPULATION: u64 = 1 << 27;
/// The 64×64 blocks that a tree is expanded to for writing.
pub(super) const MAX_BLOCKS: u64 = 1 << 23;
/// The characters of an apgcode that is read.
pub(super) const MAX_APGCODE: usize = 1 << 20;
/// The period of an object that is written as an apgcode.
pub const MAX_PERIOD: u64 = 4096;

/// A limit that a file exceeds.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Limit {
    #[error("the file is larger than the limit of {} GiB; save the pattern as .mc or .pbm", MAX_BYTES >> 30)]
    Bytes,
    #[error("the gzip data unpacks to more than the limit of {} GiB; if the file is meant to be that large, unpack it first", MAX_UNPACKED >> 30)]
    Unpacked,
    #[error("reading this file needs more than the {} MiB of memory that are free", .0 >> 20)]
    Memory(u64),
    #[error("the cells would take more than {} MiB, the limit for a file of this length; use a .mc file for so large a pattern", .0 >> 20)]
    Expansion(u64),
    #[error("the pattern reaches past the limit of 2^60 cells from (0, 0); only a .mc file can hold it")]
    Coordinate,
    #[error("this number is longer than the limit of {MAX_DIGITS} digits")]
    Digits,
    #[error("this macrocell node is above the limit of {MAX_LEVEL} levels")]
    Level,
    #[error("the text holds more than the limit of {MAX_PATTERNS} patterns; split it into several files")]
    Patterns,
    #[error("the picture is larger than the limit of 2^30 pixels, or of 2^24 pixels on a side")]
    Pixels,
    #[error("the apgcode is longer than the limit of {MAX_APGCODE} characters")]
    Apgcode,
}
