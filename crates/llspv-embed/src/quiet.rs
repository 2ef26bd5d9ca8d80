//! Keeps a panic in llspv from printing on the host's standard error.
//!
//! The library turns a panic into an error, but Rust's panic hook has printed by then. So this
//! module installs a hook that ignores llspv's panics. A host that links the static library may
//! share the hook, so the panics of other code still go to the earlier one.

use std::cell::Cell;
use std::panic;
use std::sync::{Once, OnceLock};

type Hook = Box<dyn Fn(&panic::PanicHookInfo<'_>) + Send + Sync>;

thread_local! {
    static IS_COMPILING: Cell<bool> = const { Cell::new(false) };
}

/// Returns whether this thread is inside [`quietly`], or is one of llspv's helpers.
fn is_compiling() -> bool {
    IS_COMPILING.get() || std::thread::current().name() == Some(llspv::THREAD_NAME)
}

/// Runs `work` without printing its panics, which it must catch itself.
pub fn quietly<T>(work: impl FnOnce() -> T) -> T {
    static HOOK: Once = Once::new();
    // A thread that is unwinding may not change the hook.
    if !std::thread::panicking() {
        HOOK.call_once(|| {
            // Neither box allocates in the usual case, so unloading the library leaks nothing.
            static EARLIER: OnceLock<Hook> = OnceLock::new();
            EARLIER.get_or_init(panic::take_hook);
            panic::set_hook(Box::new(|info| {
                if let Some(earlier) = EARLIER.get().filter(|_| !is_compiling()) {
                    earlier(info);
                }
            }));
        });
    }
    let was_compiling = IS_COMPILING.replace(true);
    let result = work();
    IS_COMPILING.set(was_compiling);
    result
}

#[test]
fn only_other_panics_reach_the_earlier_hook() {
    use std::sync::atomic::{AtomicUsize, Ordering};

    static SEEN: AtomicUsize = AtomicUsize::new(0);
    let fail = || panic::catch_unwind(|| panic!("a bug")).unwrap_err();
    panic::set_hook(Box::new(|_| _ = SEEN.fetch_add(1, Ordering::Relaxed)));
    quietly(fail);
    let helper = std::thread::Builder::new().name(llspv::THREAD_NAME.into());
    helper.spawn(fail).unwrap().join().unwrap();
    let while_compiling = SEEN.load(Ordering::Relaxed);
    fail();
    drop(panic::take_hook());
    assert_eq!((while_compiling, SEEN.load(Ordering::Relaxed)), (0, 1));
}
