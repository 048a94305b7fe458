//! Counting the memory that the process has allocated, and returning freed memory to the system.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed},
};

/// A thread adds to the shared count only when its own has reached this size, so small allocations stay fast.
const BATCH_BYTES: u64 = 16 << 10;

/// What the system's allocator adds to each allocation, on average.
const OVERHEAD_BYTES: i64 = 16;

static ALLOCATED: AtomicI64 = AtomicI64::new(0);

/// The bytes freed since memory was last returned to the system. They may still be resident.
static FREED: AtomicU64 = AtomicU64::new(0);

static LIMIT: AtomicU64 = AtomicU64::new(u64::MAX);

/// The system's allocator, with a count of the bytes in use. A program installs it with `#[global_allocator]`.
pub struct CountingAllocator;

// SAFETY: every request goes to `System` unchanged. Counting does not unwind, and does not call this allocator:
// the standard library takes a thread-local's memory from `System`.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract with this function.
        counted(unsafe { System.alloc(layout) }, layout.size() as i64 + OVERHEAD_BYTES)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: likewise.
        counted(unsafe { System.alloc_zeroed(layout) }, layout.size() as i64 + OVERHEAD_BYTES)
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: likewise.
        counted(unsafe { System.realloc(pointer, layout, size) }, size as i64 - layout.size() as i64)
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: likewise.
        unsafe { System.dealloc(counted(pointer, -(layout.size() as i64) - OVERHEAD_BYTES), layout) };
    }
}

/// One thread's bytes that are not yet in the shared count.
struct Batch(Cell<i64>);

impl Drop for Batch {
    fn drop(&mut self) {
        publish(self.0.get());
    }
}

/// Counts a request, unless it failed.
#[inline]
fn counted(pointer: *mut u8, bytes: i64) -> *mut u8 {
    thread_local!(static BATCH: Batch = const { Batch(Cell::new(0)) });
    let add = |Batch(batch): &Batch| {
        batch.set(batch.get() + bytes);
        if batch.get().unsigned_abs() >= BATCH_BYTES {
            publish(batch.take());
        }
    };
    if !pointer.is_null() && BATCH.try_with(add).is_err() {
        publish(bytes);
    }
    pointer
}

#[cold]
fn publish(bytes: i64) {
    ALLOCATED.fetch_add(bytes, Relaxed);
    let (freed, limit) = (FREED.fetch_add(bytes.min(0).unsigned_abs(), Relaxed), limit());
    if bytes > 0 && freed > (limit / 16).max(1 << 20) && freed.saturating_add(allocated()) > limit {
        FREED.store(0, Relaxed);
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        glibc::malloc_trim(0);
    }
}

/// Memory that does not come from the allocator, such as a mapping or a driver's buffer. It is counted until this
/// value is dropped.
#[derive(Default)]
pub struct External(i64);

impl External {
    /// Makes it this many bytes.
    pub fn resize(&mut self, bytes: u64) {
        publish(bytes as i64 - std::mem::replace(&mut self.0, bytes as i64));
    }
}

impl Drop for External {
    fn drop(&mut self) {
        self.resize(0);
    }
}

/// The bytes that the process has allocated, to within 16 KiB a thread. Unless [`CountingAllocator`] is installed,
/// only [`External`] memory is counted.
#[inline]
pub fn allocated() -> u64 {
    ALLOCATED.load(Relaxed).max(0) as u64
}

/// The limit that [`set_limit`] set, or `u64::MAX`.
#[inline]
pub fn limit() -> u64 {
    LIMIT.load(Relaxed)
}

/// Limits the memory of the whole process. No allocation fails because of this: large users ask before they
/// allocate, and freed memory goes back to the system before it could take the process beyond the limit.
pub fn set_limit(bytes: u64) {
    LIMIT.store(bytes, Relaxed);
    // By itself, glibc raises these thresholds until each thread's arena may keep 64 MiB of freed memory.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if bytes <= 1 << 30 {
        let threshold = (bytes / 128).max(128 << 10) as i32;
        glibc::mallopt(glibc::M_MMAP_THRESHOLD, threshold);
        glibc::mallopt(glibc::M_TRIM_THRESHOLD, 2 * threshold);
    } else {
        // Freeing this raises them at once. Otherwise each job of a batch gives its memory back, and asks for it again.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::c_int;

    pub const M_TRIM_THRESHOLD: c_int = -1;
    pub const M_MMAP_THRESHOLD: c_int = -3;

    // SAFETY: these are the signatures in malloc.h. Both functions accept any values, and lock the arenas that they use.
    unsafe extern "C" {
        pub safe fn malloc_trim(pad: usize) -> c_int;
        pub safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
    }
}
