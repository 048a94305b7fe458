//! The vector type over which the bit-plane kernel is written, and its back ends.
//!
//! The back ends' operations are safe to call because their types are named in one place only: the
//! dispatcher in `isa.rs`, which has proof that the processor has their instructions.
//!
//! Code that is generic over [`Vector`] must be `#[inline(always)]` all the way up to its [`Job`], and must
//! not put vector operations in a closure. Whatever is not inlined is compiled without the instruction set.

#[cfg(target_arch = "x86_64")]
pub mod avx2;
#[cfg(target_arch = "x86_64")]
pub mod avx512;
#[cfg(target_arch = "aarch64")]
pub mod neon;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod orders;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub mod simd128;
mod word;

use std::ops::{BitAnd, BitOr, BitXor};

/// The most lanes that a vector has.
pub const MAX_LANES: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

/// Work that is compiled once for each back end.
pub trait Job {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

/// Some lanes of 64 bits.
pub trait Vector: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    const LANES: usize;

    /// Whether any gate of three inputs takes one instruction.
    const TERNARY: bool = false;

    fn splat(word: u64) -> Self;

    /// `self & !other`.
    fn without(self, other: Self) -> Self;

    /// Shifts each lane toward its high end, by fewer than 64 bits.
    fn shl(self, bits: u32) -> Self;

    /// Shifts each lane toward its low end, by fewer than 64 bits.
    fn shr(self, bits: u32) -> Self;

    /// Adds lane by lane, wrapping.
    fn add(self, other: Self) -> Self;

    /// Multiplies each lane, wrapping.
    #[inline(always)]
    fn times(self, factor: u64) -> Self {
        let mut lanes = self.lanes();
        for lane in &mut lanes[..Self::LANES] {
            *lane = lane.wrapping_mul(factor);
        }
        Self::load(&lanes, 0)
    }

    /// Multiplies each half of each lane, wrapping.
    #[inline(always)]
    fn times_halves(self, factor: u32) -> Self {
        let mut lanes = self.lanes();
        for lane in &mut lanes[..Self::LANES] {
            let [low, high] = [*lane as u32, (*lane >> 32) as u32];
            *lane = u64::from(low.wrapping_mul(factor)) | u64::from(high.wrapping_mul(factor)) << 32;
        }
        Self::load(&lanes, 0)
    }

    /// Lane l of the result is lane `sources[l]`. Each source is less than `LANES`.
    fn permute(self, sources: [u8; MAX_LANES]) -> Self;

    /// The halves of lanes from the second of `self` to the first of `after`.
    fn next_halves(self, after: Self) -> Self;

    /// The halves of lanes from the last of `before` to the last but one of `self`.
    fn previous_halves(self, before: Self) -> Self;

    /// A bit for each half of a lane that has any of the bits of `mask`.
    fn test_halves(self, mask: u32) -> u32;

    /// `half` in the halves of lanes that have a bit in `chosen`, and zero in the rest. Bits beyond the last half are ignored.
    fn select_halves(half: u32, chosen: u32) -> Self;

    /// Moves the halves of lanes that have a bit in `chosen` to the front. The rest are rubbish.
    fn compress_halves(self, chosen: u32) -> Self;

    /// The reverse of [`Self::compress_halves`].
    fn expand_halves(self, chosen: u32) -> Self;

    /// Replaces each byte, which must be less than 64, with that entry of `table`.
    fn look_up(self, table: &[u8; 64]) -> Self;

    /// Replaces each byte b, which must be less than 8, with `1 << b`.
    fn one_hot(self) -> Self;

    /// Sets `bit` in each byte where `value` has the one bit that `probe` has. Start from zero and mark the
    /// bits 0 to 7 in turn: until the last, a back end may keep them in other places.
    fn mark(self, value: Self, probe: Self, bit: u8) -> Self;

    /// Bit `plane` of each cell. The cells' bytes are added to `union`.
    #[inline(always)]
    fn pack(cells: &[u8; 64], plane: usize, union: &mut Self) -> u64 {
        let words: [u64; 8] = bytemuck::cast(*cells);
        for index in 0..8 / Self::LANES {
            *union = *union | Self::load(&words, index);
        }
        pack(cells, plane)
    }

    /// A byte, 0 or 1, for each bit.
    #[inline(always)]
    fn unpack(bits: u64) -> [u8; 64] {
        // Each byte keeps its own bit of a copy, which the sum carries to its top.
        let expand = |byte: u8| (u64::from_le_bytes([byte; 8]) & POWERS_OF_TWO) + 0x7f7f_7f7f_7f7f_7f7f;
        bytemuck::cast(bits.to_le_bytes().map(|byte| expand(byte) >> 7 & LOW_BITS))
    }

    /// # Safety
    /// `LANES` words must be readable at `from`.
    #[inline(always)]
    unsafe fn read(from: *const u64) -> Self {
        // SAFETY: every back end is plain bits, `LANES` words long; the caller vouches for the memory.
        unsafe { from.cast::<Self>().read_unaligned() }
    }

    /// # Safety
    /// `LANES` words must be writable at `to`.
    #[inline(always)]
    unsafe fn write(self, to: *mut u64) {
        // SAFETY: as for `read`.
        unsafe { to.cast::<Self>().write_unaligned(self) }
    }

    /// Vector number `index` of `words`.
    #[inline(always)]
    fn load(words: &[u64], index: usize) -> Self {
        // SAFETY: the slice has just been cut to `LANES` words.
        unsafe { Self::read(words[index * Self::LANES..][..Self::LANES].as_ptr()) }
    }

    #[inline(always)]
    fn store(self, words: &mut [u64], index: usize) {
        // SAFETY: the slice has just been cut to `LANES` words.
        unsafe { self.write(words[index * Self::LANES..][..Self::LANES].as_mut_ptr()) }
    }

    /// The vector at the start of some halves of words.
    #[inline(always)]
    fn load_halves(halves: &[u32]) -> Self {
        // SAFETY: the slice has just been cut to the size of a vector.
        unsafe { Self::read(halves[..2 * Self::LANES].as_ptr().cast()) }
    }

    #[inline(always)]
    fn splat_halves(half: u32) -> Self {
        Self::splat(u64::from(half) * 0x1_0000_0001)
    }

    /// Shifts each half of a lane toward its high end.
    #[inline(always)]
    fn shl_halves(self, bits: u32) -> Self {
        self.shl(bits) & Self::splat_halves(u32::MAX << bits)
    }

    #[inline(always)]
    fn shr_halves(self, bits: u32) -> Self {
        self.shr(bits) & Self::splat_halves(u32::MAX >> bits)
    }

    /// Loads a constant each time that it is used. A gate overwrites an operand, and copying one that is kept
    /// in a register takes as long as the gate, where a load is free.
    #[inline(always)]
    fn reload(constant: &Aligned<[u64; MAX_LANES]>) -> Self {
        // SAFETY: the array is as long and as aligned as the widest vector.
        unsafe { constant.0.as_ptr().cast::<Self>().read_volatile() }
    }

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0)
    }

    /// All ones in one lane, and zero in the rest.
    #[inline(always)]
    fn lane_mask(lane: usize) -> Self {
        let mut lanes = [0; MAX_LANES];
        lanes[lane] = u64::MAX;
        Self::load(&lanes, 0)
    }

    /// The lanes, followed by zeros.
    #[inline(always)]
    fn lanes(self) -> [u64; MAX_LANES] {
        let mut lanes = [0; MAX_LANES];
        self.store(&mut lanes, 0);
        lanes
    }

    /// The union of the lanes.
    #[inline(always)]
    fn any(self) -> u64 {
        self.lanes().into_iter().fold(0, BitOr::bitor)
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        self.shl(bits) | self.shr(bits.wrapping_neg() % 64)
    }

    /// Each lane takes the value of the one before it, and the first that of the last.
    #[inline(always)]
    fn previous_lanes(self) -> Self {
        self.permute(const { rotation(Self::LANES, Self::LANES - 1) })
    }

    /// Each lane takes the value of the one after it, and the last that of the first.
    #[inline(always)]
    fn next_lanes(self) -> Self {
        self.permute(const { rotation(Self::LANES, 1) })
    }

    /// The gate whose result for the bits a, b, c is bit `4a + 2b + c` of `TABLE`. Slow unless `TERNARY`.
    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let mut result = Self::zero();
        for row in 0..8 {
            let mut term = Self::splat(if TABLE >> row & 1 == 1 { u64::MAX } else { 0 });
            for (input, weight) in [(a, 4), (b, 2), (c, 1)] {
                term = if row & weight == 0 { term.without(input) } else { term & input };
            }
            result = result | term;
        }
        result
    }

    /// The low and high bit of `a + b + c`. Calls with the same `b` and `c` share work.
    #[inline(always)]
    fn full_add(a: Self, b: Self, c: Self) -> [Self; 2] {
        if Self::TERNARY {
            // The carry is worked out from the sum, so that each gate can overwrite an input that is spent.
            let sum = Self::gate::<0x96>(a, b, c);
            [sum, Self::gate::<0xd4>(b, c, sum)]
        } else {
            [a ^ (b ^ c), (b & c) | (a & (b ^ c))]
        }
    }

    /// `self ^ (a & b)`.
    #[inline(always)]
    fn toggle(self, a: Self, b: Self) -> Self {
        if Self::TERNARY { Self::gate::<0x78>(self, a, b) } else { self ^ (a & b) }
    }

    /// `set` where `self` is 1, and `clear` elsewhere.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        (set & self) | clear.without(self)
    }
}

/// Bit `plane` of each of up to 64 cells.
pub fn pack(cells: &[u8], plane: usize) -> u64 {
    let (groups, rest) = cells.as_chunks::<8>();
    let rest = rest.iter().rev().fold(0, |bits, cell| bits << 1 | u64::from(cell >> plane & 1));
    // The product gathers the low bits of eight bytes in the top byte.
    let gather = |group: &[u8; 8]| {
        (u64::from_le_bytes(*group) >> plane & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    groups.iter().rev().fold(rest, |bits, group| bits << 8 | gather(group))
}

const fn rotation(lanes: usize, by: usize) -> [u8; MAX_LANES] {
    let mut sources = [0; MAX_LANES];
    let mut lane = 0;
    while lane < lanes {
        sources[lane] = ((lane + by) % lanes) as u8;
        lane += 1;
    }
    sources
}

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// The bytes 1, 2, 4, ..., 128.
const POWERS_OF_TWO: u64 = 0x8040_2010_0804_0201;

/// Gives a back end its operators `&`, `|` and `^`, from three intrinsics.
#[allow(unused_macros, reason = "a target with no vector back end has no use for it")]
macro_rules! bit_operators {
    ($vector:ty: $and:ident, $or:ident, $xor:ident) => {
        $crate::vector::bit_operators!($vector, BitAnd, bitand, $and);
        $crate::vector::bit_operators!($vector, BitOr, bitor, $or);
        $crate::vector::bit_operators!($vector, BitXor, bitxor, $xor);
    };
    ($vector:ty, $operator:ident, $method:ident, $intrinsic:ident) => {
        impl std::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            #[allow(unused_unsafe, reason = "WebAssembly's intrinsics are safe")]
            fn $method(self, other: Self) -> Self {
                // SAFETY: the type is only used where its instructions are present.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}
#[allow(unused_imports, reason = "a target with no vector back end has no use for it")]
use bit_operators;
