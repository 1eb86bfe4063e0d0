//! The table's memory, and its only unsafe code: two hints that change no result.
//! Their gains were measured by solving the first 200 positions of `Test_L2_R2` without each.

use std::sync::atomic::AtomicU64;

/// One cache line of entries.
#[derive(Debug, Default)]
#[repr(align(64))]
pub(super) struct Bucket(pub [AtomicU64; 8]);

/// Empty buckets, or `None` if the machine cannot provide them.
pub(super) fn allocate(count: usize) -> Option<Vec<Bucket>> {
    let bytes = count.checked_mul(size_of::<Bucket>())?;
    if !crate::memory::can_hold::<Bucket>(count) {
        return None;
    }
    let mut buckets: Vec<Bucket> = Vec::new();
    buckets.try_reserve_exact(count).ok()?;
    ask_for_huge_pages(buckets.as_ptr().addr(), bytes);
    buckets.resize_with(count, Bucket::default);
    Some(buckets)
}

/// Probes land anywhere in the table, so with small pages nearly each one misses the TLB.
/// This makes a solve 1.1 times as fast with 256 MiB, and no faster with 4 MiB.
#[cfg(all(target_os = "linux", not(miri)))]
#[allow(unsafe_code)]
fn ask_for_huge_pages(start: usize, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let first = start.next_multiple_of(HUGE_PAGE);
    let length = (start + bytes).saturating_sub(first) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within our own allocation, and this advice leaves its contents
        // and its protection alone. A refusal only costs speed.
        unsafe { libc::madvise(first as *mut libc::c_void, length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(all(target_os = "linux", not(miri))))]
fn ask_for_huge_pages(_start: usize, _bytes: usize) {}

/// Starts loading a bucket, so that the wait for memory overlaps with other work.
/// This makes a solve 1.4 times as fast with a table of 4 MiB, and 1.3 times with 256 MiB.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline]
pub(super) fn prefetch(bucket: &Bucket) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor writes a value.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(bucket).cast()) };
}

#[cfg(not(target_arch = "x86_64"))]
#[inline]
pub(super) fn prefetch(_bucket: &Bucket) {}
