//! Where readers put cells, within a limit on memory.

use lifelab_model::{Pattern, Point, pattern::Builder};

use super::{Limit, limits::expansion};

/// The memory that reading may still take.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    bytes: u64,
    limit: Limit,
}

impl Allowance {
    /// What is left for the cells of a file of this length, while `held` bytes are in use.
    pub fn new(file_bytes: usize, held: usize, memory: Option<u64>) -> Self {
        let bytes = expansion(file_bytes as u64);
        match memory.map(|cap| (cap, cap.saturating_sub(held as u64))) {
            Some((cap, left)) if left < bytes => Self { bytes: left, limit: Limit::Memory(cap) },
            _ => Self { bytes, limit: Limit::Expansion(bytes) },
        }
    }

    pub fn check(self, bytes: u64) -> Result<(), Limit> {
        if bytes <= self.bytes { Ok(()) } else { Err(self.limit) }
    }
}

/// A [`Builder`] that refuses to outgrow its allowance.
pub(super) struct Canvas {
    builder: Builder,
    allowance: Allowance,
}

impl Canvas {
    pub fn new(allowance: Allowance) -> Self {
        Self { builder: Builder::default(), allowance }
    }

    /// Sets `length` cells, from `(x, y)` rightward. A run that cannot fit is refused before it is drawn.
    pub fn add_run(&mut self, x: i64, y: i64, length: u64, state: u8) -> Result<(), Limit> {
        let planes = u64::from(u8::BITS - state.leading_zeros());
        self.allowance.check((length / 64).saturating_mul(planes * 640))?;
        self.builder.add_run(x, y, length, state);
        self.allowance.check(self.builder.bytes())
    }

    /// Sets the cells from `(x, y)` rightward to `states`.
    pub fn add_states(&mut self, x: i64, y: i64, states: &[u8]) -> Result<(), Limit> {
        let (groups, rest) = states.as_chunks::<64>();
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        (x..)
            .step_by(64)
            .zip(groups.iter().chain([&last]))
            .try_for_each(|(x, group)| self.add_group(x, y, group))
    }

    /// Sets the 64 cells from `(x, y)` rightward.
    #[inline]
    pub fn add_group(&mut self, x: i64, y: i64, states: &[u8; 64]) -> Result<(), Limit> {
        let any = states.iter().fold(0, |any, state| any | state);
        for plane in lifelab_model::pattern::set_bits(any.into()) {
            let eights = states.as_chunks().0.iter().map(|&eight| gather(u64::from_le_bytes(eight) >> plane));
            let bits = eights.rev().fold(0, |bits, eight| bits << 8 | u64::from(eight));
            self.builder.add_word(x, y, plane, bits);
        }
        self.allowance.check(self.builder.bytes())
    }

    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.builder.state(x, y)
    }

    pub fn finish(self) -> Pattern {
        self.builder.build(&Point::default())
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
