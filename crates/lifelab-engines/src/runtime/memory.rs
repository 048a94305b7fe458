//! One account of memory for the whole process.
//!
//! A program installs [`CountingAllocator`] and calls [`set_limit`]. Whatever is about to allocate much then asks
//! [`reserve`] first.
//!
//! ```
//! use lifelab_engines::memory;
//!
//! #[global_allocator]
//! static ALLOCATOR: memory::CountingAllocator = memory::CountingAllocator;
//!
//! fn main() {
//!     memory::set_limit(10 << 20);
//!     let cells = vec![0u8; 6 << 20];
//!     assert!(memory::reserve(6 << 20).is_err());
//!     drop(cells);
//!     assert!(memory::reserve(6 << 20).is_ok());
//! }
//! ```
//!
//! With or without the allocator, each world also keeps to its own [`Options::memory`](crate::Options::memory).

use std::sync::{
    Mutex, Weak,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use lifelab_kernel::heap;
pub use lifelab_kernel::heap::{CountingAllocator, limit, set_limit};
use serde::{Deserialize, Serialize};
use thiserror::Error;

/// What the program itself has allocated.
static BASELINE: AtomicU64 = AtomicU64::new(0);

static CACHES: Mutex<Vec<Weak<dyn Cache>>> = Mutex::new(Vec::new());

/// Some work needs more memory than the limit allows.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq, Serialize, Deserialize)]
#[error("this needs at least {} of memory, and the limit is {}", in_units(*needed, u64::div_ceil), in_units(*limit, std::ops::Div::div))]
pub struct OutOfMemory {
    /// The bytes that would be in use.
    pub needed: u64,
    /// The bytes that may be.
    pub limit: u64,
}

fn in_units(bytes: u64, divide: fn(u64, u64) -> u64) -> String {
    let (unit, name) = if bytes < 10 << 20 { (1 << 10, "KiB") } else { (1 << 20, "MiB") };
    format!("{} {name}", divide(bytes, unit))
}

/// Counts all that is allocated now as the program itself, which the limit does not cover. A program calls this
/// before it loads any cells, and after it has opened its window.
pub fn set_baseline() {
    BASELINE.store(heap::allocated(), Relaxed);
}

/// The bytes that count toward the limit.
#[inline]
pub fn used() -> u64 {
    heap::allocated().saturating_sub(BASELINE.load(Relaxed))
}

/// The bytes that are free under the limit. [`reserve`] may find more, by shrinking caches.
#[inline]
pub fn left() -> u64 {
    limit().saturating_sub(used())
}

/// How far the process may go beyond the limit, for work that must not be refused.
pub fn margin() -> u64 {
    limit() / 5
}

/// Sees that `bytes` more can be allocated now, and shrinks HashLife's caches if that is needed. It sets nothing
/// aside, so the caller should allocate soon.
pub fn reserve(bytes: u64) -> Result<(), OutOfMemory> {
    loop {
        let (needed, limit) = (used().saturating_add(bytes), limit());
        if needed <= limit {
            return Ok(());
        } else if bytes > limit || !shrink_caches(0) {
            return Err(OutOfMemory { needed, limit });
        }
    }
}

/// As [`reserve`], for work that also has a cap of its own.
pub fn reserve_within(bytes: u64, cap: Option<u64>) -> Result<(), OutOfMemory> {
    match cap {
        Some(limit) if bytes > limit => Err(OutOfMemory { needed: bytes, limit }),
        _ => reserve(bytes),
    }
}

/// The cap to give to work that checks its own size, such as reading a file: the lower of `cap` and what is left.
/// It first shrinks the caches that take much of the limit.
pub fn available(cap: Option<u64>) -> Option<u64> {
    while shrink_caches(limit() / 16) {}
    cap.into_iter().chain((limit() < u64::MAX).then(left)).min()
}

/// Memory that only saves time, and is given back when other work needs it.
pub(crate) trait Cache: Send + Sync {
    /// Frees up to half, if it holds more than `above` bytes and is not in use. Returns whether it freed any.
    fn shrink(&self, above: u64) -> bool;
}

pub(crate) fn add_cache(cache: Weak<dyn Cache>) {
    if limit() < u64::MAX {
        let mut caches = CACHES.lock().expect("no thread has panicked");
        caches.retain(|cache| cache.strong_count() > 0);
        caches.push(cache);
    }
}

/// Whether any cache of more than `above` bytes could be shrunk.
pub(crate) fn shrink_caches(above: u64) -> bool {
    let caches = CACHES.lock().expect("no thread has panicked").clone();
    caches.iter().filter_map(Weak::upgrade).any(|cache| cache.shrink(above))
}

/// What one engine may take: its share of its world's cap, as far as the process has that much left.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Quota {
    cap: u64,
    shares: u64,
}

impl Quota {
    /// Refuses nothing, whatever the process has left.
    pub const UNLIMITED: Self = Self { cap: u64::MAX, shares: 1 };

    /// A world this small runs even in a full process, since saving and reporting may need one.
    const SMALL: u64 = 512 << 10;

    /// One of so many equal shares of `cap`.
    pub fn new(cap: Option<u64>, shares: u64) -> Self {
        Self { cap: cap.unwrap_or(u64::MAX).min(isize::MAX as u64), shares }
    }

    /// The whole cap.
    pub fn whole(self) -> Self {
        Self { shares: 1, ..self }
    }

    pub fn bytes(self) -> u64 {
        self.cap / self.shares
    }

    /// Allows an engine `total` bytes, of which it has yet to allocate `more`.
    pub fn check(self, total: u64, more: u64) -> Result<(), OutOfMemory> {
        if total > self.bytes() {
            return Err(self.error(total, 0));
        }
        if total <= Self::SMALL || self == Self::UNLIMITED { Ok(()) } else { reserve(more) }
    }

    /// The most that an engine which now holds `held` bytes may have, unless some cache shrinks.
    pub fn most(self, held: u64) -> u64 {
        let in_process = limit().saturating_add(held).saturating_sub(used()).max(Self::SMALL);
        if self == Self::UNLIMITED { u64::MAX } else { self.bytes().min(in_process) }
    }

    /// The error for an engine that holds `held` bytes and cannot have `total`.
    pub fn error(self, total: u64, held: u64) -> OutOfMemory {
        if total <= self.bytes() && limit() < u64::MAX {
            return OutOfMemory { needed: used().saturating_add(total).saturating_sub(held), limit: limit() };
        }
        OutOfMemory { needed: total.saturating_mul(self.shares), limit: self.cap }
    }
}
