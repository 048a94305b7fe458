//! The back end for AVX2.
//!
//! Every `unsafe` block here relies only on those instructions being present: see the parent module.
#![allow(clippy::undocumented_unsafe_blocks, reason = "the reason is the same for all, and stands above")]

use std::arch::x86_64::*;

use super::{MAX_LANES, POWERS_OF_TWO, Vector, bit_operators, orders::Orders};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Avx2(__m256i);

bit_operators!(Avx2: _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);

static ORDERS: Orders<8, 256> = Orders::new();

impl Avx2 {
    #[inline(always)]
    fn permute_halves(self, sources: &[u8; 8]) -> Self {
        let sources = unsafe { _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(*sources))) };
        Self(unsafe { _mm256_permutevar8x32_epi32(self.0, sources) })
    }
}

impl Vector for Avx2 {
    const LANES: usize = 4;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(unsafe { _mm256_set1_epi64x(word as i64) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(unsafe { _mm256_sllv_epi64(self.0, Self::splat(bits.into()).0) })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(unsafe { _mm256_srlv_epi64(self.0, Self::splat(bits.into()).0) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { _mm256_add_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn times_halves(self, factor: u32) -> Self {
        Self(unsafe { _mm256_mullo_epi32(self.0, _mm256_set1_epi32(factor as i32)) })
    }

    #[inline(always)]
    fn times(self, factor: u64) -> Self {
        // Only halves of lanes can be multiplied.
        let (low, high) = (Self::splat(factor).0, Self::splat(factor >> 32).0);
        let products = unsafe {
            [
                _mm256_mul_epu32(self.0, low),
                _mm256_mul_epu32(self.0, high),
                _mm256_mul_epu32(self.shr(32).0, low),
            ]
        };
        Self(products[0]).add(Self(products[1]).add(Self(products[2])).shl(32))
    }

    #[inline(always)]
    fn permute(self, sources: [u8; MAX_LANES]) -> Self {
        // The instruction moves halves of lanes: lane n is the halves 2n and 2n + 1.
        let halves = |lane: usize| (u64::from(sources[lane]) * 0x2_0000_0002 + (1 << 32)) as i64;
        Self(unsafe {
            _mm256_permutevar8x32_epi32(
                self.0,
                _mm256_setr_epi64x(halves(0), halves(1), halves(2), halves(3)),
            )
        })
    }

    #[inline(always)]
    fn next_halves(self, after: Self) -> Self {
        Self(unsafe { _mm256_alignr_epi8::<4>(_mm256_permute2x128_si256::<0x21>(self.0, after.0), self.0) })
    }

    #[inline(always)]
    fn previous_halves(self, before: Self) -> Self {
        Self(unsafe { _mm256_alignr_epi8::<12>(self.0, _mm256_permute2x128_si256::<0x21>(before.0, self.0)) })
    }

    #[inline(always)]
    fn test_halves(self, mask: u32) -> u32 {
        let is_clear = unsafe { _mm256_cmpeq_epi32((self & Self::splat_halves(mask)).0, Self::zero().0) };
        unsafe { _mm256_movemask_ps(_mm256_castsi256_ps(is_clear)) as u32 ^ 0xff }
    }

    #[inline(always)]
    fn shl_halves(self, bits: u32) -> Self {
        Self(unsafe { _mm256_sllv_epi32(self.0, Self::splat_halves(bits).0) })
    }

    #[inline(always)]
    fn shr_halves(self, bits: u32) -> Self {
        Self(unsafe { _mm256_srlv_epi32(self.0, Self::splat_halves(bits).0) })
    }

    #[inline(always)]
    fn select_halves(half: u32, chosen: u32) -> Self {
        let tops = unsafe {
            _mm256_sllv_epi32(Self::splat_halves(chosen).0, _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24))
        };
        Self(unsafe { _mm256_srai_epi32::<31>(tops) }) & Self::splat_halves(half)
    }

    #[inline(always)]
    fn compress_halves(self, chosen: u32) -> Self {
        self.permute_halves(ORDERS.compress(chosen))
    }

    #[inline(always)]
    fn expand_halves(self, chosen: u32) -> Self {
        self.permute_halves(ORDERS.expand(chosen))
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 64]) -> Self {
        let mut found = Self::zero();
        for (quarter, entries) in (0..).zip(differences(table)) {
            let index = unsafe { _mm256_sub_epi8(self.0, _mm256_set1_epi8(16 * quarter)) };
            found = found ^ Self(unsafe { _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(entries), index) });
        }
        found
    }

    #[inline(always)]
    fn one_hot(self) -> Self {
        Self(unsafe { _mm256_shuffle_epi8(Self::splat(POWERS_OF_TWO).0, self.0) })
    }

    #[inline(always)]
    fn pack(cells: &[u8; 64], plane: usize, union: &mut Self) -> u64 {
        let [low, high]: [__m256i; 2] = bytemuck::cast(*cells);
        *union = *union | Self(low) | Self(high);
        let (low, high) = (Self(low).shl(7 - plane as u32), Self(high).shl(7 - plane as u32));
        let [low, high] = unsafe { [_mm256_movemask_epi8(low.0), _mm256_movemask_epi8(high.0)] };
        u64::from(low as u32) | u64::from(high as u32) << 32
    }

    #[inline(always)]
    fn unpack(bits: u64) -> [u8; 64] {
        const ONES: i64 = 0x0101_0101_0101_0101;
        let mut halves = [Self::splat(bits).0; 2];
        for (half, first) in halves.iter_mut().zip([0, 4]) {
            // Each lane is filled with one byte of the bits, and each of its bytes keeps its own bit.
            *half = unsafe {
                let bytes = _mm256_setr_epi64x(
                    first * ONES,
                    (first + 1) * ONES,
                    (first + 2) * ONES,
                    (first + 3) * ONES,
                );
                let own = Self(_mm256_shuffle_epi8(*half, bytes)) & Self::splat(POWERS_OF_TWO);
                _mm256_min_epu8(own.0, _mm256_set1_epi8(1))
            };
        }
        bytemuck::cast(halves)
    }

    #[inline(always)]
    fn mark(self, value: Self, probe: Self, _bit: u8) -> Self {
        // The average with all ones or none shifts each byte down, and puts that in its top bit.
        Self(unsafe { _mm256_avg_epu8(self.0, _mm256_cmpeq_epi8((value & probe).0, probe.0)) })
    }
}

/// Each quarter of a table, xor the one before. A shuffle gives zero for a negative index, so shuffles of
/// these by an index less 0, 16, 32 and 48 add up to the entry.
#[inline(always)]
fn differences(table: &[u8; 64]) -> [__m128i; 4] {
    let [first, second, third, fourth]: [__m128i; 4] = bytemuck::cast(*table);
    unsafe {
        [first, _mm_xor_si128(first, second), _mm_xor_si128(second, third), _mm_xor_si128(third, fourth)]
    }
}
