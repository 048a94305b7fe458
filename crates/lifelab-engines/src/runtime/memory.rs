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

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use lifelab_kernel::heap;
pub use lifelab_kernel::heap::{CountingAllocator, limit, set_limit};
use thiserror::Error;

/// What the program itself has allocated.
static BASELINE: AtomicU64 = AtomicU64::new(0);

/// Some work needs more memory than the limit allows.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("this needs at least {needed} bytes of memory, and the limit is {limit}")]
pub struct OutOfMemory {
    /// The bytes that would be in use.
    pub needed: u64,
    /// The bytes that may be.
    pub limit: u64,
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

/// Sees that `bytes` more can be allocated now, and shrinks HashLife's caches if that is needed. It sets nothing
/// aside, so the caller should allocate soon.
pub fn reserve(bytes: u64) -> Result<(), OutOfMemory> {
    let (needed, limit) = (used().saturating_add(bytes), limit());
    if needed > limit { Err(OutOfMemory { needed, limit }) } else { Ok(()) }
}

/// The cap to give to work that checks its own size, such as reading a file: the lower of `cap` and what is left.
pub fn available(cap: Option<u64>) -> Option<u64> {
    cap.into_iter().chain((limit() < u64::MAX).then(left)).min()
}
