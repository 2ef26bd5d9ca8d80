//! Huge pages for a large input, which otherwise spends a fifth of its time on page faults.
//!
//! glibc's allocator takes them if the environment says so when the process starts, so the process
//! starts again. An allocator that always takes them slows the usual, small input down.

use std::{env, fs};

use crate::files::Stream;

/// From about this size on, the faults cost more than a second start.
const LARGE_BYTES: u64 = 384 << 10;
const HUGE_PAGE_BYTES: usize = 2 << 20;

const TUNABLES: &str = "GLIBC_TUNABLES";
/// Grows the heap in large steps, and keeps all but the largest blocks in it.
const SETTINGS: &str =
    "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x2000000:glibc.malloc.mmap_threshold=0x400000";
/// Tells the second start apart, since glibc may take its own variable out of the environment.
const RESTARTED: &str = "LLSPV_RESTARTED";

/// Nothing may have been read or printed yet. Whoever has set glibc's variable is left alone.
pub fn use_if_large(input: &Stream) {
    // Only then is the C library known, and the running program certain to be this one.
    if !cfg!(static_glibc) {
        return;
    }
    if env::var_os(RESTARTED).is_some() {
        // Passes over the heap's start, which is not aligned for a huge page.
        std::hint::black_box(Vec::<u8>::with_capacity(HUGE_PAGE_BYTES)).leak();
    } else if let Stream::File(path) = input
        && env::var_os(TUNABLES).is_none()
        && fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() >= LARGE_BYTES)
    {
        restart();
    }
}

/// Returns only if it fails, which costs nothing but the gain.
fn restart() {
    #[cfg(unix)]
    if let Ok(program) = env::current_exe() {
        use std::os::unix::process::CommandExt;
        let mut arguments = env::args_os();
        let mut command = std::process::Command::new(program);
        command.arg0(arguments.next().unwrap_or_default()).args(arguments);
        let _ = command.env(TUNABLES, SETTINGS).env(RESTARTED, "1").exec();
    }
}
