//! Words that start on a cache line, so that no vector straddles two.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

/// A cache line of words.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line([u64; 8]);

/// A growable array of words, aligned for the widest vector.
#[derive(Clone, Default)]
pub struct Buffer(Vec<Line>);

impl Buffer {
    /// At least this many words, all zero.
    pub fn zeroed(words: usize) -> Self {
        Self(vec![Line::zeroed(); words.div_ceil(8)])
    }

    /// Adds zeros until there are at least this many words.
    pub fn grow(&mut self, words: usize) {
        self.0.resize(self.0.len().max(words.div_ceil(8)), Line::zeroed());
    }
}

impl Deref for Buffer {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Buffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
