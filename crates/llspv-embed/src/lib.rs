//! Runs llspv inside a program that is not written in Rust. This crate is internal to llspv's
//! interfaces for C and Python, and may change in any release.
//!
//! Such a program's threads may have small stacks: musl gives each 128 KB, and macOS 512 KB. So the
//! work moves to a stack of its own, on the same thread.

mod quiet;

use std::io;

/// Runs `work` on a stack that is large enough for any input, and without printing its panics, which
/// it must catch itself. It fails if there is no memory for the stack.
pub fn isolated<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    quiet::quietly(|| on_own_stack(work))
}

#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", unix)))]
fn on_own_stack<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    /// Twice what llspv needs, so that a callback has room too. Only the pages that are used take memory.
    const STACK_BYTES: usize = 4 << 20;
    Ok(corosensei::on_stack(corosensei::stack::DefaultStack::new(STACK_BYTES)?, work))
}

/// Elsewhere the caller's stack must do. `build.rs` of the C interface sets its size for WebAssembly.
#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", unix))))]
fn on_own_stack<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    Ok(work())
}
