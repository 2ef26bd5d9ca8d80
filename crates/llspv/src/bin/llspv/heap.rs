//! The command's allocator on Linux: a `dlmalloc` arena for each thread.
//!
//! The distributed command is linked with musl, which starts much sooner than glibc. With musl's
//! own allocator, though, large modules take up to 80% longer, and mimalloc's set-up costs a small
//! kernel most of what musl gains. Every Linux build uses this one, so that the tests exercise it.
//!
//! One thread often frees what another allocated, so each arena has a lock, and the byte after each
//! block, its mark, holds the number of its arena.

#![expect(unsafe_code, reason = "`GlobalAlloc` is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ops::Range;
use std::ptr::without_provenance_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};

use dlmalloc::Dlmalloc;
use llspv_ir::threads::with_helpers;
use rustix::mm::{Advice, madvise};

use crate::pages::{HUGE_PAGE, Pages};

/// More threads than this share arenas.
const ARENA_COUNT: u8 = 64;
/// How much an arena maps at a time. With 2 MiB or more, Linux could use a transparent huge page,
/// and clear all of it for a run that needs a few kilobytes.
const GROWTH: usize = 1 << 20;
/// A block of at least this size goes to the C library, which gives it a mapping of its own. That
/// grows without a copy, needs no clearing, and returns to the system when it is freed.
const LEAST_MAPPED: usize = 32 << 20;

#[global_allocator]
static HEAP: Heap = Heap;
static ARENAS: [Arena; ARENA_COUNT as usize] = [const { Arena::new() }; _];
/// The number of threads that allocate from each arena.
static TENANTS: Mutex<[u32; ARENA_COUNT as usize]> = Mutex::new([0; _]);

thread_local! {
    static LEASE: Lease = Lease::take();
}

/// The alignment keeps two threads' locks out of one cache line.
#[repr(align(64))]
struct Arena(Mutex<Dlmalloc<Pages>>);

impl Arena {
    const fn new() -> Self {
        let mut allocator = Dlmalloc::new_with_allocator(Pages::small());
        assert!(allocator.set_granularity(GROWTH));
        Self(Mutex::new(allocator))
    }
}

/// A thread's claim on an arena. It ends with the thread, so that the helpers of one stage reuse
/// the memory of those before them.
struct Lease(u8);

impl Lease {
    fn take() -> Self {
        let mut tenants = lock(&TENANTS);
        let arena = (0..ARENA_COUNT).min_by_key(|&arena| tenants[usize::from(arena)]).unwrap_or(0);
        tenants[usize::from(arena)] += 1;
        Self(arena)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        lock(&TENANTS)[usize::from(self.0)] -= 1;
    }
}

/// An allocator must not panic, so this ignores poisoning.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn arena(number: u8) -> MutexGuard<'static, Dlmalloc<Pages>> {
    lock(&ARENAS[usize::from(number)].0)
}

/// Records the arena of a new block, unless the allocation failed, and returns the block.
///
/// # Safety
///
/// `block` is null, or has room for `size + 1` bytes.
unsafe fn marked(block: *mut u8, size: usize, owner: u8) -> *mut u8 {
    if !block.is_null() {
        // SAFETY: the caller promises room for this byte.
        unsafe { block.add(size).write(owner) };
    }
    block
}

/// Makes the next megabytes that this thread allocates huge pages, where Linux has any to give.
///
/// One takes as long to provide as 60 small pages, and holds 512. So this pays for a run that needs
/// about a megabyte or more.
pub fn prefer_huge_pages() {
    const MOST: usize = 2;
    let mut arena = arena(LEASE.with(|lease| lease.0));
    if arena.allocator().take_huge(MOST * HUGE_PAGE) {
        arena.set_granularity(HUGE_PAGE);
        // SAFETY: the block is never used. It takes up the small pages that the arena has already.
        _ = unsafe { arena.malloc(GROWTH / 16 * 15, 1) };
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum PageSize {
    Small,
    Huge,
}

/// Runs `work`, which will allocate about `bytes`, while a helper has the system provide the pages.
///
/// The first write to a page costs about as much as a pass over all that the page holds. Asking for
/// many pages at once is cheaper, and leaves their contents alone, so `work` need not wait for it.
/// Huge pages, where Linux has any, also take less time to give back.
pub fn with_pages_ahead<T>(bytes: usize, size: PageSize, work: impl FnOnce() -> T) -> T {
    /// The process can map nothing while a request is served, so each is kept short.
    const REQUEST: usize = 128 << 10;
    const PAGE: usize = 4096;
    if bytes < GROWTH {
        return work();
    }
    let bytes = bytes.min(LEAST_MAPPED / 2);
    // With this granularity the arena grows by one mapping, which it keeps when that is free again.
    let mut own = arena(LEASE.with(|lease| lease.0));
    own.set_granularity(bytes.next_power_of_two());
    if size == PageSize::Huge {
        own.allocator().take_huge(bytes.next_power_of_two());
    }
    drop(own);
    let rest_of_first_mapping = GROWTH / 8 * 7;
    let blocks =
        [rest_of_first_mapping, bytes - rest_of_first_mapping].map(Vec::<u8>::with_capacity);
    let ranges = std::hint::black_box(blocks).map(|block| {
        let start = block.as_ptr().addr();
        start / PAGE * PAGE..start + block.capacity()
    });
    let provide = move || {
        for Range { start, end } in ranges {
            for start in (start..end).step_by(REQUEST) {
                let (pages, length) = (without_provenance_mut(start), REQUEST.min(end - start));
                // SAFETY: this advice changes no byte, and fails where nothing is mapped any more.
                _ = unsafe { madvise(pages, length, Advice::LinuxPopulateWrite) };
            }
        }
    };
    with_helpers(vec![provide], work).0
}

struct Heap;

// SAFETY: a block's size decides whether it belongs to the system or to an arena, and the caller
// gives the same size again when it returns the block. A block of an arena has one byte more than
// the caller may write to, so its mark leads back to that arena.
//
// `alloc`, `dealloc` and `realloc` touch the mark after a block and dlmalloc's header before it.
// They are never inlined, because in a caller that knows the block's size, the optimiser could
// treat those accesses as out of bounds.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let size = layout.size();
        if size >= LEAST_MAPPED {
            return unsafe { System.alloc(layout) };
        }
        // A thread that is ending may have given up its lease.
        let owner = LEASE.try_with(|lease| lease.0).unwrap_or(0);
        unsafe { marked(arena(owner).malloc(size + 1, layout.align()), size, owner) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if layout.size() >= LEAST_MAPPED {
            return unsafe { System.alloc_zeroed(layout) };
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let size = layout.size();
        if size >= LEAST_MAPPED {
            return unsafe { System.dealloc(block, layout) };
        }
        unsafe { arena(block.add(size).read()).free(block, size + 1, layout.align()) }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        let (size, align) = (layout.size(), layout.align());
        match (size >= LEAST_MAPPED, new_size >= LEAST_MAPPED) {
            (true, true) => unsafe { System.realloc(block, layout, new_size) },
            (false, false) => unsafe {
                let owner = block.add(size).read();
                marked(arena(owner).realloc(block, size + 1, align, new_size + 1), new_size, owner)
            },
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(new_size, align));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(new_size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Barrier, mpsc};
    use std::thread;

    use super::*;

    #[test]
    fn a_block_keeps_its_contents_between_an_arena_and_the_system() {
        let start = Vec::from_iter(0..=u8::MAX);
        let mut block = start.clone();
        for size in [
            1000,
            LEAST_MAPPED - 1,
            LEAST_MAPPED,
            2 * LEAST_MAPPED,
            LEAST_MAPPED,
            LEAST_MAPPED - 1,
            LEAST_MAPPED + 1,
            start.len(),
        ] {
            block.reserve_exact(size.saturating_sub(block.len()));
            block.resize(size, u8::MAX);
            block.shrink_to_fit();
            assert_eq!((block.capacity(), block[size - 1]), (size, u8::MAX));
            assert!(block.starts_with(&start), "at {size} bytes");
        }
    }

    #[test]
    fn reused_memory_is_cleared_on_request() {
        for size in [1, 24, 5000, GROWTH, LEAST_MAPPED] {
            drop(std::hint::black_box(vec![1_u8; size]));
            assert!(std::hint::black_box(vec![0_u8; size]) == [0].repeat(size), "at {size} bytes");
        }
    }

    #[test]
    fn providing_pages_leaves_what_is_written_to_them() {
        let fill = || Vec::from_iter((0..2000_u32).map(|number| vec![number; 1000]));
        for size in [PageSize::Small, PageSize::Huge] {
            assert!(with_pages_ahead(8 * GROWTH, size, fill) == fill());
        }
    }

    #[test]
    fn a_block_stays_aligned_as_it_grows() {
        #[derive(Clone, Copy, PartialEq, Debug)]
        #[repr(align(256))]
        struct Aligned(usize);
        let mut blocks = Vec::new();
        for index in 0..1000 {
            blocks.push(Aligned(index));
            assert_eq!(std::hint::black_box(blocks.as_ptr()).addr() % 256, 0);
        }
        assert_eq!(blocks, Vec::from_iter((0..1000).map(Aligned)));
    }

    /// There are more threads than arenas. Each passes blocks to the next, which grows and frees
    /// them while their owner goes on allocating.
    #[test]
    fn threads_grow_and_free_the_blocks_of_others() {
        const THREADS: u8 = ARENA_COUNT + 6;
        let (mut senders, receivers): (Vec<_>, Vec<_>) =
            (0..THREADS).map(|_| mpsc::channel::<Vec<u8>>()).unzip();
        senders.rotate_left(1);
        let all_have_leases = &Barrier::new(THREADS.into());
        let owners = thread::scope(|scope| {
            let ring = (0..THREADS).zip(senders).zip(receivers).map(|((own, next), received)| {
                scope.spawn(move || {
                    let owner = LEASE.with(|lease| lease.0);
                    all_have_leases.wait();
                    let previous = (own + THREADS - 1) % THREADS;
                    for size in 1..200 {
                        next.send(vec![own; size]).unwrap();
                        let mut block = received.recv().unwrap();
                        block.extend_from_within(..);
                        assert_eq!(block, vec![previous; 2 * size]);
                    }
                    owner
                })
            });
            Vec::from_iter(Vec::from_iter(ring).into_iter().map(|it| it.join().unwrap()))
        });
        // The threads of other tests hold some of the arenas.
        let distinct = std::collections::BTreeSet::from_iter(owners).len();
        assert!(distinct > usize::from(ARENA_COUNT / 2), "only {distinct} arenas were used");
        let remaining: u32 = lock(&TENANTS).iter().sum();
        assert!(remaining < u32::from(ARENA_COUNT / 2), "{remaining} leases remain");
    }
}
