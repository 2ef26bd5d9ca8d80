//! Maps the memory that the arenas of the [heap](crate::heap) hand out.

#![expect(unsafe_code, reason = "`dlmalloc::Allocator` is an unsafe trait")]

use std::cell::Cell;
use std::ptr::null_mut;

use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap_anonymous, munmap};

pub const HUGE_PAGE: usize = 2 << 20;

pub struct Pages {
    /// How many more bytes may be huge pages, or `None` if none have been asked for.
    huge: Cell<Option<usize>>,
}

impl Pages {
    pub const fn small() -> Self {
        Self { huge: Cell::new(None) }
    }

    /// Asks for huge pages in the next `bytes`, and returns false if that has been done before.
    pub fn take_huge(&self, bytes: usize) -> bool {
        let left = self.huge.get();
        self.huge.set(left.or(Some(bytes)));
        left.is_none()
    }
}

// SAFETY: each range is a new private mapping, which stays until dlmalloc gives it back.
unsafe impl dlmalloc::Allocator for Pages {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: the system chooses an address that is not in use.
        let Ok(start) = (unsafe { mmap_anonymous(null_mut(), size, access, MapFlags::PRIVATE) })
        else {
            return (null_mut(), 0, 0);
        };
        if let Some(left) = self.huge.get().and_then(|left| left.checked_sub(size)) {
            self.huge.set(Some(left));
            // SAFETY: this advice changes no byte.
            _ = unsafe { madvise(start, size, Advice::LinuxHugepage) };
        }
        (start.cast(), size, 0)
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        null_mut()
    }

    fn free_part(&self, start: *mut u8, old_size: usize, new_size: usize) -> bool {
        new_size == old_size || self.free(start.wrapping_add(new_size), old_size - new_size)
    }

    fn free(&self, start: *mut u8, size: usize) -> bool {
        // SAFETY: dlmalloc gives back only what it has had from `alloc` and no longer uses.
        unsafe { munmap(start.cast(), size) }.is_ok()
    }

    fn can_release_part(&self, _: u32) -> bool {
        true
    }

    fn allocates_zeros(&self) -> bool {
        true
    }

    fn page_size(&self) -> usize {
        4096
    }
}
