//! The back end for any processor: one machine word.

use super::{MAX_LANES, Vector};

impl Vector for u64 {
    const LANES: usize = 1;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        word
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        self >> bits
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn permute(self, _sources: [u8; MAX_LANES]) -> Self {
        self
    }

    #[inline(always)]
    fn next_halves(self, after: Self) -> Self {
        self >> 32 | after << 32
    }

    #[inline(always)]
    fn previous_halves(self, before: Self) -> Self {
        before >> 32 | self << 32
    }

    #[inline(always)]
    fn test_halves(self, mask: u32) -> u32 {
        u32::from(self as u32 & mask != 0) | u32::from((self >> 32) as u32 & mask != 0) << 1
    }

    #[inline(always)]
    fn select_halves(half: u32, chosen: u32) -> Self {
        u64::from(half) * (u64::from(chosen & 1) | u64::from(chosen & 2) << 31)
    }

    #[inline(always)]
    fn compress_halves(self, chosen: u32) -> Self {
        self >> (32 * (!chosen & 1))
    }

    #[inline(always)]
    fn expand_halves(self, chosen: u32) -> Self {
        self << (32 * (!chosen & 1))
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 64]) -> Self {
        Self::from_le_bytes(self.to_le_bytes().map(|index| table[usize::from(index % 64)]))
    }

    #[inline(always)]
    fn one_hot(self) -> Self {
        Self::from_le_bytes(self.to_le_bytes().map(|bit| 1 << (bit % 8)))
    }

    #[inline(always)]
    fn mark(self, value: Self, probe: Self, bit: u8) -> Self {
        // A byte with one bit set is at most 128, so adding 127 sets its top bit and carries no further.
        let found = ((value & probe) + 0x7f7f_7f7f_7f7f_7f7f) & 0x8080_8080_8080_8080;
        self | found >> (7 - bit)
    }
}
