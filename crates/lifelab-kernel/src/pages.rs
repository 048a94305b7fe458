//! Memory for large tables that are read at random: on huge pages where the system offers them, since a
//! miss in the address translation costs as much as one in the cache.

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

/// An array that starts as zeros, and can grow without being there twice.
pub struct Pages<T> {
    #[cfg(target_os = "linux")]
    map: Option<(memmap2::MmapMut, crate::heap::External)>,
    /// The items while they are few, or wherever they cannot be mapped.
    heap: Vec<T>,
    start: std::ptr::NonNull<T>,
    length: usize,
}

// SAFETY: `start` points into `map` or `heap`, which this value owns, as a vector's pointer does.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: likewise.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T> Default for Pages<T> {
    fn default() -> Self {
        Self {
            #[cfg(target_os = "linux")]
            map: None,
            heap: Vec::new(),
            start: std::ptr::NonNull::dangling(),
            length: 0,
        }
    }
}

impl<T: Zeroable> Pages<T> {
    /// Keeps the first items and adds zeros, or says that the system has no more memory.
    #[must_use]
    pub fn resize(&mut self, length: usize) -> bool {
        const { assert!(!std::mem::needs_drop::<T>() && align_of::<T>() <= 4096) };
        #[cfg(target_os = "linux")]
        if self.map.is_some() || length.saturating_mul(size_of::<T>()) >= HUGE_PAGE {
            return self.remap(length).is_some();
        }
        if self.heap.try_reserve_exact(length.saturating_sub(self.length)).is_err() {
            return false;
        }
        self.heap.resize_with(length, T::zeroed);
        self.heap.shrink_to_fit();
        (self.start, self.length) = (std::ptr::NonNull::from(&mut self.heap[..]).cast(), length);
        true
    }

    #[cfg(target_os = "linux")]
    fn remap(&mut self, length: usize) -> Option<()> {
        let used = length.checked_mul(size_of::<T>())?;
        // Rounding up to whole huge pages would take a large part of a small limit on memory.
        let unit = if crate::heap::limit() < 128 * HUGE_PAGE as u64 { 64 << 10 } else { HUGE_PAGE };
        let bytes = used.max(1).checked_next_multiple_of(unit)?;
        if let Some((map, _)) = &mut self.map {
            // SAFETY: the map is anonymous, so any length is backed; `&mut self` rules out references to it.
            unsafe { map.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }.ok()?;
            // What is cut off the last page must be zero if the array grows again.
            map[used..(self.length * size_of::<T>()).clamp(used, bytes)].fill(0);
        } else {
            let mut map = memmap2::MmapMut::map_anon(bytes).ok()?;
            // Without huge pages the table is only slower.
            map.advise(memmap2::Advice::HugePage).ok();
            // SAFETY: the map is new, aligned to a page, and longer than the heap's items, which need no drop.
            unsafe {
                map.as_mut_ptr().cast::<T>().copy_from_nonoverlapping(self.heap.as_ptr(), self.heap.len())
            };
            (self.map, self.heap) = (Some((map, Default::default())), Vec::new());
        }
        let (map, counted) = self.map.as_mut()?;
        counted.resize(bytes as u64);
        (self.start, self.length) = (std::ptr::NonNull::new(map.as_mut_ptr().cast())?, length);
        Some(())
    }
}

#[cfg(target_os = "linux")]
const HUGE_PAGE: usize = 2 << 20;

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `resize` left `length` items at `start`, each of them zero, which is valid, or since written.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and this value is the only owner.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}

/// Asks for huge pages under a large array that is about to be written for the first time. Otherwise most of the time
/// of writing it goes into page faults.
#[inline]
pub fn prefer_huge_pages<T>(_items: &mut [T]) {
    #[cfg(target_os = "linux")]
    if size_of_val(_items) >= 2 * HUGE_PAGE {
        let (first, bytes) = (_items.as_mut_ptr().cast::<u8>(), size_of_val(_items));
        let skipped = first.align_offset(HUGE_PAGE);
        let length = (bytes - skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range lies within the array, and this advice changes none of its contents.
        unsafe { libc::madvise(first.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

/// Asks the processor to start loading an item, which need not exist.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let _address = items.as_ptr().wrapping_add(index);
    // SAFETY: a prefetch never faults and changes nothing, and every x86-64 processor has one.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
    // SAFETY: likewise.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resizing_keeps_the_first_items_and_adds_zeros() {
        let mut pages = Pages::<u32>::default();
        for length in [0, 10, 3, 1000, 1 << 20, 700_000, 5 << 20, 5, 0, 2000] {
            let kept = pages.len().min(length);
            assert!(pages.resize(length));
            assert_eq!(pages.len(), length);
            assert!(
                pages[..kept].iter().all(|&item| item == 7) && pages[kept..].iter().all(|&item| item == 0)
            );
            pages.fill(7);
        }
    }
}
