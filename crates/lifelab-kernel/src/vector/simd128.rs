//! The back end for WebAssembly built with `-C target-feature=+simd128`.

use std::arch::wasm32::*;

use super::{MAX_LANES, POWERS_OF_TWO, Vector, bit_operators, orders::Orders};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Simd128(v128);

bit_operators!(Simd128: v128_and, v128_or, v128_xor);

static ORDERS: Orders<16, 16> = Orders::new();

impl Vector for Simd128 {
    const LANES: usize = 2;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(u64x2_splat(word))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(v128_andnot(self.0, other.0))
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(u64x2_shl(self.0, bits))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(u64x2_shr(self.0, bits))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(u64x2_add(self.0, other.0))
    }

    #[inline(always)]
    fn permute(self, sources: [u8; MAX_LANES]) -> Self {
        let bytes = |lane: usize| u64::from(sources[lane]) * 0x0808_0808_0808_0808 + 0x0706_0504_0302_0100;
        Self(u8x16_swizzle(self.0, u64x2(bytes(0), bytes(1))))
    }

    #[inline(always)]
    fn next_halves(self, after: Self) -> Self {
        Self(u32x4_shuffle::<1, 2, 3, 4>(self.0, after.0))
    }

    #[inline(always)]
    fn previous_halves(self, before: Self) -> Self {
        Self(u32x4_shuffle::<3, 4, 5, 6>(before.0, self.0))
    }

    #[inline(always)]
    fn test_halves(self, mask: u32) -> u32 {
        u32x4_bitmask(u32x4_ne(v128_and(self.0, u32x4_splat(mask)), u32x4_splat(0))).into()
    }

    #[inline(always)]
    fn select_halves(half: u32, chosen: u32) -> Self {
        let is_chosen = u32x4_ne(v128_and(u32x4_splat(chosen), u32x4(1, 2, 4, 8)), u32x4_splat(0));
        Self(v128_and(is_chosen, u32x4_splat(half)))
    }

    #[inline(always)]
    fn compress_halves(self, chosen: u32) -> Self {
        Self(u8x16_swizzle(self.0, bytemuck::cast(*ORDERS.compress(chosen))))
    }

    #[inline(always)]
    fn expand_halves(self, chosen: u32) -> Self {
        Self(u8x16_swizzle(self.0, bytemuck::cast(*ORDERS.expand(chosen))))
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 64]) -> Self {
        // A swizzle gives zero for an index beyond its 16 entries, so each quarter answers for its own.
        let mut found = Self::zero();
        for (quarter, entries) in (0..).zip(bytemuck::cast::<_, [v128; 4]>(*table)) {
            found = found | Self(u8x16_swizzle(entries, u8x16_sub(self.0, u8x16_splat(16 * quarter))));
        }
        found
    }

    #[inline(always)]
    fn one_hot(self) -> Self {
        Self(u8x16_swizzle(Self::splat(POWERS_OF_TWO).0, self.0))
    }

    #[inline(always)]
    fn mark(self, value: Self, probe: Self, bit: u8) -> Self {
        self | Self(v128_and(u8x16_eq((value & probe).0, probe.0), u8x16_splat(1 << bit)))
    }
}
