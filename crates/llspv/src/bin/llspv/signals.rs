//! Holds back the signals that end the process, such as that of Ctrl-C, while a file is half made.
//!
//! A blocked signal stays pending and takes effect when it is unblocked. So no handler is needed,
//! and a signal that the parent process has set to be ignored stays so.

#[cfg(not(unix))]
pub use self::other::{allow_threads, deferred};
#[cfg(unix)]
pub use self::unix::{allow_threads, deferred};

#[cfg(unix)]
mod unix {
    use std::sync::RwLock;
    use std::thread;

    use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    use nix::sys::signal::{SigSet, SigmaskHow, raise};

    /// Each thread that is inside [`deferred`] holds this for reading.
    static BUSY: RwLock<()> = RwLock::new(());

    fn ending() -> SigSet {
        SigSet::from_iter([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ])
    }

    /// Runs `work` to its end before any of those signals takes effect. There must be no other
    /// thread, unless [`allow_threads`] came before it.
    pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
        let _busy = BUSY.read();
        let earlier = ending().thread_swap_mask(SigmaskHow::SIG_BLOCK);
        let result = work();
        // Neither call can fail with a valid set.
        _ = earlier.and_then(|earlier| earlier.thread_set_mask());
        result
    }

    /// Prepares for other threads, any of which could otherwise receive a signal, and returns
    /// whether that succeeded. The signals are blocked for good on the caller and on the threads
    /// that it starts. One more thread waits for them, and lets each in when no other is busy.
    pub fn allow_threads() -> bool {
        let Ok(earlier) = ending().thread_swap_mask(SigmaskHow::SIG_BLOCK) else { return false };
        let awaited = SigSet::from_iter(ending().iter().filter(|&it| !earlier.contains(it)));
        let watch = move || {
            while let Ok(signal) = awaited.wait() {
                let _alone = BUSY.write();
                _ = awaited.thread_unblock().and_then(|()| raise(signal));
                _ = awaited.thread_block();
            }
        };
        thread::Builder::new().spawn(watch).inspect_err(|_| _ = earlier.thread_set_mask()).is_ok()
    }
}

#[cfg(not(unix))]
mod other {
    pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    pub fn allow_threads() -> bool {
        true
    }
}
