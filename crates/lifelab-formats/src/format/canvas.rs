//! Where readers put cells, within a limit on memory.

use lifelab_model::{Pattern, Point, pattern::Builder};

use super::{Limit, ReadError, Result};

/// A [`Builder`] with a limit on its memory. Each method takes the text that an error should point at.
#[derive(Default)]
pub(super) struct Canvas {
    builder: Builder,
    /// States that wait for [`Self::flush_row`].
    pub row: Vec<u8>,
    most_bytes: u64,
    /// The user's cap on memory, if that is what limits the cells.
    cap: Option<u64>,
}

impl Canvas {
    /// A canvas for a file of this length, while `held` bytes of the `memory` are in use.
    pub fn new(file_bytes: usize, held: usize, memory: Option<u64>) -> Self {
        // Only long runs and packed pictures get more than a few blocks from a byte, so a short file needs little.
        let fixed = (1 << 30) + ((file_bytes as u64) << 10);
        let most_bytes = memory.map_or(fixed, |cap| cap.saturating_sub(held as u64).min(fixed));
        Self { most_bytes, cap: memory.filter(|_| most_bytes < fixed), ..Self::default() }
    }

    /// Refuses to go on if reading needs this many bytes and they are over the limit.
    #[inline]
    pub fn check(&self, bytes: u64, place: &str) -> Result<()> {
        let limit = || self.cap.map_or(Limit::Expansion(self.most_bytes), Limit::Memory);
        if bytes <= self.most_bytes { Ok(()) } else { Err(ReadError::at(place, limit())) }
    }

    /// Sets `length` cells, from `(x, y)` rightward. A run that cannot fit is refused before it is drawn.
    pub fn add_run(&mut self, x: i64, y: i64, length: u64, state: u8, place: &str) -> Result<()> {
        let planes = u64::from(u8::BITS - state.leading_zeros());
        self.check((length / 64).saturating_mul(planes * 640), place)?;
        self.builder.add_run(x, y, length, state);
        self.check(self.builder.bytes(), place)
    }

    /// Moves the states in `row` to the cells from `(x, y)` rightward, and returns how many there were.
    pub fn flush_row(&mut self, x: i64, y: i64, place: &str) -> Result<usize> {
        let (length, mut row) = (self.row.len(), std::mem::take(&mut self.row));
        row.resize(length.next_multiple_of(64), 0);
        for (x, group) in (x..).step_by(64).zip(row.as_chunks().0) {
            self.add_group(x, y, group, place)?;
        }
        row.clear();
        self.row = row;
        Ok(length)
    }

    /// Sets the 64 cells from `(x, y)` rightward.
    #[inline]
    pub fn add_group(&mut self, x: i64, y: i64, states: &[u8; 64], place: &str) -> Result<()> {
        let any = states.iter().fold(0, |any, state| any | state);
        for plane in lifelab_model::pattern::set_bits(any.into()) {
            let eights = states.as_chunks().0.iter().map(|&eight| gather(u64::from_le_bytes(eight) >> plane));
            let bits = eights.rev().fold(0, |bits, eight| bits << 8 | u64::from(eight));
            self.builder.add_word(x, y, plane, bits);
        }
        self.check(self.builder.bytes(), place)
    }

    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.builder.state(x, y)
    }

    /// Takes out the cells.
    pub fn finish(&mut self) -> Pattern {
        std::mem::take(&mut self.builder).build(&Point::default())
    }
}

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// The lowest bit of each byte. The product moves bit 8i to bit 56 + i, and nothing carries.
pub(super) fn gather(bytes: u64) -> u8 {
    ((bytes & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// The inverse of [`gather`]: bit i becomes the lowest bit of byte i.
pub(super) fn scatter(bits: u8) -> u64 {
    let apart = (u64::from(bits) * LOW_BITS) & 0x8040_2010_0804_0201;
    (apart + 0x7f * LOW_BITS) >> 7 & LOW_BITS
}
