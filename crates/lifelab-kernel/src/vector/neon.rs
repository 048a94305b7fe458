//! The back end for NEON, which every 64-bit Arm processor has.
//!
//! Every `unsafe` block here relies only on those instructions being present.
#![allow(clippy::undocumented_unsafe_blocks, reason = "the reason is the same for all, and stands above")]

use std::arch::aarch64::*;

use super::{MAX_LANES, Vector, bit_operators, orders::Orders};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Neon(uint64x2_t);

bit_operators!(Neon: vandq_u64, vorrq_u64, veorq_u64);

static ORDERS: Orders<16, 16> = Orders::new();

impl Neon {
    #[inline(always)]
    fn bytes(self) -> uint8x16_t {
        unsafe { vreinterpretq_u8_u64(self.0) }
    }

    #[inline(always)]
    fn from_bytes(bytes: uint8x16_t) -> Self {
        Self(unsafe { vreinterpretq_u64_u8(bytes) })
    }
}

impl Vector for Neon {
    const LANES: usize = 2;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(unsafe { vdupq_n_u64(word) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(unsafe { vbicq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(bits.into())) })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(-i64::from(bits))) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { vaddq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn permute(self, sources: [u8; MAX_LANES]) -> Self {
        let lanes = self.lanes();
        Self::load(&[lanes[usize::from(sources[0] % 2)], lanes[usize::from(sources[1] % 2)]], 0)
    }

    #[inline(always)]
    fn next_halves(self, after: Self) -> Self {
        Self::from_bytes(unsafe { vextq_u8::<4>(self.bytes(), after.bytes()) })
    }

    #[inline(always)]
    fn previous_halves(self, before: Self) -> Self {
        Self::from_bytes(unsafe { vextq_u8::<12>(before.bytes(), self.bytes()) })
    }

    #[inline(always)]
    fn test_halves(self, mask: u32) -> u32 {
        let bits = bytemuck::cast([1u32, 2, 4, 8]);
        unsafe { vaddvq_u32(vandq_u32(vtstq_u32(vreinterpretq_u32_u64(self.0), vdupq_n_u32(mask)), bits)) }
    }

    #[inline(always)]
    fn select_halves(half: u32, chosen: u32) -> Self {
        let bits = bytemuck::cast([1u32, 2, 4, 8]);
        Self(unsafe { vreinterpretq_u64_u32(vtstq_u32(vdupq_n_u32(chosen), bits)) })
            & Self::splat_halves(half)
    }

    #[inline(always)]
    fn compress_halves(self, chosen: u32) -> Self {
        Self::from_bytes(unsafe { vqtbl1q_u8(self.bytes(), bytemuck::cast(*ORDERS.compress(chosen))) })
    }

    #[inline(always)]
    fn expand_halves(self, chosen: u32) -> Self {
        Self::from_bytes(unsafe { vqtbl1q_u8(self.bytes(), bytemuck::cast(*ORDERS.expand(chosen))) })
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 64]) -> Self {
        Self::from_bytes(unsafe { vqtbl4q_u8(bytemuck::cast(*table), self.bytes()) })
    }

    #[inline(always)]
    fn one_hot(self) -> Self {
        Self::from_bytes(unsafe { vshlq_u8(vdupq_n_u8(1), vreinterpretq_s8_u64(self.0)) })
    }

    #[inline(always)]
    fn mark(self, value: Self, probe: Self, bit: u8) -> Self {
        Self::from_bytes(unsafe {
            vbslq_u8(vdupq_n_u8(1 << bit), vtstq_u8(value.bytes(), probe.bytes()), self.bytes())
        })
    }
}
