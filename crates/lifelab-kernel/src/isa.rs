//! Instruction sets, detected at run time.

use std::fmt;

use crate::vector::{Job, Vector};

/// An instruction set that this processor is known to have: holding one proves that it may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa(Backend);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128,
    Words,
}

impl Isa {
    /// Every instruction set that can run here, fastest first.
    pub fn available() -> Vec<Self> {
        Self::detect().collect()
    }

    fn detect() -> impl Iterator<Item = Self> {
        let backends = [
            #[cfg(target_arch = "x86_64")]
            (has_avx2()
                && is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512bw")
                && is_x86_feature_detected!("avx512vl")
                && is_x86_feature_detected!("avx512dq"))
            .then_some(Backend::Avx512),
            #[cfg(target_arch = "x86_64")]
            has_avx2().then_some(Backend::Avx2),
            #[cfg(target_arch = "aarch64")]
            Some(Backend::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Some(Backend::Simd128),
            Some(Backend::Words),
        ];
        backends.into_iter().flatten().map(Self)
    }

    /// The fastest instruction set that can run here.
    pub fn best() -> Self {
        Self::detect().next().unwrap_or(Self(Backend::Words))
    }

    /// `avx512`, `avx2`, `neon`, `simd128` or `words`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => "avx2",
            #[cfg(target_arch = "aarch64")]
            Backend::Neon => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Backend::Simd128 => "simd128",
            Backend::Words => "words",
        }
    }

    /// Calls `work` compiled for this instruction set, so that its plain loops are vectorised.
    ///
    /// That holds only for code that is inlined: mark the closure and what it calls `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        struct Plain<F>(F);
        impl<T, F: FnOnce() -> T> Job for Plain<F> {
            type Output = T;

            #[inline(always)]
            fn run<V: Vector>(self) -> T {
                self.0()
            }
        }
        self.dispatch(Plain(work))
    }

    /// Runs `job` on this instruction set's vector type.
    #[inline(always)]
    pub(crate) fn dispatch<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            // SAFETY: `detect` made this value, having detected each feature that the function enables.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 => unsafe { on_avx512(job) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => unsafe { on_avx2(job) },
            #[cfg(target_arch = "aarch64")]
            Backend::Neon => on_baseline::<crate::vector::neon::Neon, J>(job),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Backend::Simd128 => on_baseline::<crate::vector::simd128::Simd128, J>(job),
            Backend::Words => on_baseline::<u64, J>(job),
        }
    }

    /// This instruction set, or the next best if its table look-up needs more than the processor has.
    pub(crate) fn for_look_up(self) -> Self {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 if !is_x86_feature_detected!("avx512vbmi") => Self(Backend::Avx2),
            _ => self,
        }
    }

    /// The number of words in a vector.
    pub(crate) fn lanes(self) -> usize {
        struct Lanes;
        impl Job for Lanes {
            type Output = usize;

            fn run<V: Vector>(self) -> usize {
                V::LANES
            }
        }
        self.dispatch(Lanes)
    }
}

#[cfg(target_arch = "x86_64")]
fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512dq")]
fn on_avx512<J: Job>(job: J) -> J::Output {
    job.run::<crate::vector::avx512::Avx512>()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn on_avx2<J: Job>(job: J) -> J::Output {
    job.run::<crate::vector::avx2::Avx2>()
}

#[inline(never)]
fn on_baseline<V: Vector, J: Job>(job: J) -> J::Output {
    job.run::<V>()
}

impl fmt::Display for Isa {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
