//! Holds back the signals that end the process, such as that of Ctrl-C, while a file is half made.
//!
//! A blocked signal stays pending and takes effect when it is unblocked, so no handler is needed,
//! and a signal that the parent process has set to be ignored stays so.

/// Runs `work` with those signals blocked on this thread. A thread that `work` starts keeps them
/// blocked for good.
///
/// Any thread may receive a signal, so this protects only while all others have them blocked too.
#[cfg(unix)]
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    use nix::sys::signal::{SigSet, SigmaskHow};

    let ending = SigSet::from_iter([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ]);
    let earlier = ending.thread_swap_mask(SigmaskHow::SIG_BLOCK);
    let result = work();
    // Neither call can fail with a valid set.
    _ = earlier.and_then(|earlier| earlier.thread_set_mask());
    result
}

#[cfg(not(unix))]
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    work()
}
