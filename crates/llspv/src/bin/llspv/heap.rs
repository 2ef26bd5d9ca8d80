//! Makes glibc's allocator reuse the memory of large blocks.
//!
//! By default each block of 128 KiB or more is a mapping of its own, which goes back to the system
//! when it is freed. The next stage then pays a page fault for each page of its own blocks. Freeing
//! a mapping raises that threshold to its size, as `mallopt(3)` describes, and the one for trimming
//! the heap to twice as much.

/// A smaller input makes few large blocks.
const LEAST_INPUT: usize = 256 << 10;
/// This is just under the greatest size that raises the threshold.
const THRESHOLD: usize = 31 << 20;

pub fn prepare_for(input: &[u8]) {
    if cfg!(all(target_os = "linux", target_env = "gnu")) && input.len() >= LEAST_INPUT {
        let mut block = Vec::<u8>::new();
        _ = block.try_reserve(THRESHOLD);
        std::hint::black_box(block);
    }
}
