//! The back end for AVX-512 (F and BW).
//!
//! Every `unsafe` block here relies only on those instructions being present: see the parent module.
#![allow(clippy::undocumented_unsafe_blocks, reason = "the reason is the same for all, and stands above")]

use std::arch::x86_64::*;

use super::{MAX_LANES, POWERS_OF_TWO, Vector, bit_operators};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Avx512(__m512i);

bit_operators!(Avx512: _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512);

impl Vector for Avx512 {
    const LANES: usize = 8;
    const TERNARY: bool = true;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(unsafe { _mm512_set1_epi64(word as i64) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(unsafe { _mm512_sllv_epi64(self.0, Self::splat(bits.into()).0) })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(unsafe { _mm512_srlv_epi64(self.0, Self::splat(bits.into()).0) })
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        Self(unsafe { _mm512_rolv_epi64(self.0, Self::splat(bits.into()).0) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { _mm512_add_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn times_halves(self, factor: u32) -> Self {
        Self(unsafe { _mm512_mullo_epi32(self.0, _mm512_set1_epi32(factor as i32)) })
    }

    #[inline(always)]
    fn times(self, factor: u64) -> Self {
        Self(unsafe { _mm512_mullo_epi64(self.0, Self::splat(factor).0) })
    }

    #[inline(always)]
    fn permute(self, sources: [u8; MAX_LANES]) -> Self {
        Self(unsafe {
            _mm512_permutexvar_epi64(
                _mm512_cvtepu8_epi64(_mm_cvtsi64_si128(i64::from_le_bytes(sources))),
                self.0,
            )
        })
    }

    #[inline(always)]
    fn next_halves(self, after: Self) -> Self {
        Self(unsafe { _mm512_alignr_epi32::<1>(after.0, self.0) })
    }

    #[inline(always)]
    fn previous_halves(self, before: Self) -> Self {
        Self(unsafe { _mm512_alignr_epi32::<15>(self.0, before.0) })
    }

    #[inline(always)]
    fn test_halves(self, mask: u32) -> u32 {
        unsafe { _mm512_test_epi32_mask(self.0, Self::splat_halves(mask).0).into() }
    }

    #[inline(always)]
    fn select_halves(half: u32, chosen: u32) -> Self {
        Self(unsafe { _mm512_maskz_mov_epi32(chosen as u16, Self::splat_halves(half).0) })
    }

    #[inline(always)]
    fn compress_halves(self, chosen: u32) -> Self {
        Self(unsafe { _mm512_mask_compress_epi32(self.0, chosen as u16, self.0) })
    }

    #[inline(always)]
    fn expand_halves(self, chosen: u32) -> Self {
        Self(unsafe { _mm512_mask_expand_epi32(self.0, chosen as u16, self.0) })
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 64]) -> Self {
        // SAFETY: only a mapped circuit looks up, and `Isa::for_look_up` keeps it off a processor without VBMI.
        Self(unsafe { permute_bytes(self.0, _mm512_loadu_si512(table.as_ptr().cast())) })
    }

    #[inline(always)]
    fn one_hot(self) -> Self {
        Self(unsafe { _mm512_shuffle_epi8(Self::splat(POWERS_OF_TWO).0, self.0) })
    }

    #[inline(always)]
    fn mark(self, value: Self, probe: Self, bit: u8) -> Self {
        Self(unsafe {
            _mm512_mask_add_epi8(
                self.0,
                _mm512_test_epi8_mask(value.0, probe.0),
                self.0,
                _mm512_set1_epi8(1 << bit),
            )
        })
    }

    #[inline(always)]
    fn pack(cells: &[u8; 64], plane: usize, union: &mut Self) -> u64 {
        let cells = Self(unsafe { _mm512_loadu_si512(cells.as_ptr().cast()) });
        *union = *union | cells;
        unsafe { _mm512_test_epi8_mask(cells.0, _mm512_set1_epi8(1 << plane)) }
    }

    #[inline(always)]
    fn unpack(bits: u64) -> [u8; 64] {
        unsafe { std::mem::transmute(_mm512_maskz_set1_epi8(bits, 1)) }
    }

    #[inline(always)]
    fn any(self) -> u64 {
        unsafe { _mm512_reduce_or_epi64(self.0) as u64 }
    }

    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0) })
    }
}

/// In assembly because the intrinsic would need VBMI to be enabled for every rule, and so for every processor.
///
/// # Safety
/// The processor must have AVX-512 VBMI.
#[target_feature(enable = "avx512f")]
#[inline]
unsafe fn permute_bytes(indices: __m512i, table: __m512i) -> __m512i {
    let found;
    unsafe {
        std::arch::asm!("vpermb {}, {}, {}", lateout(zmm_reg) found, in(zmm_reg) indices, in(zmm_reg) table, options(pure, nomem, nostack, preserves_flags));
    }
    found
}
