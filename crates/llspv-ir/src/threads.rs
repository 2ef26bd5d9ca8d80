//! Work on several threads, with results that do not depend on how many.

use std::panic::resume_unwind;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// That of each thread that is started.
pub const THREAD_NAME: &str = "llspv-helper";
/// What the [`limits`](crate::limits) are made for.
const STACK_BYTES: usize = 2 << 20;

/// The result of `work` for each part, in the order of the parts.
///
/// The calling thread is one of the `threads`. Each takes the next part when it is free, so one that
/// starts late or cannot be started at all only costs time.
pub fn in_parallel<P: Send, R: Send>(
    threads: usize,
    parts: Vec<P>,
    work: impl Fn(P) -> R + Sync,
) -> Vec<R> {
    let helpers = threads.min(parts.len()).saturating_sub(1);
    if helpers == 0 {
        return parts.into_iter().map(work).collect();
    }
    let queue = Mutex::new(parts.into_iter().enumerate());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || Vec::from_iter(std::iter::from_fn(next).map(|(at, part)| (at, work(part))));
    let mut results = thread::scope(|scope| {
        let helper = || thread::Builder::new().name(THREAD_NAME.into()).stack_size(STACK_BYTES);
        let start = |_| helper().spawn_scoped(scope, drain);
        let helpers: Vec<_> = (0..helpers).map(start).map_while(Result::ok).collect();
        let mut results = drain();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}

/// Cuts `items` into at most `count` runs of about the same weight.
pub fn even_runs<T>(items: &[T], count: usize, weight: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let (mut rest, mut left) = (items, items.iter().map(&weight).sum::<usize>());
    let mut runs = Vec::new();
    for count in (2..=count.min(items.len())).rev() {
        let (share, mut taken) = (left / count, 0);
        let is_full = |item| {
            taken += weight(item);
            taken >= share
        };
        let Some(last) = rest.iter().position(is_full) else { break };
        runs.extend(rest.split_off(..=last));
        left -= taken;
    }
    runs.extend(Some(rest).filter(|rest| !rest.is_empty()));
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_even_and_leave_nothing_out() {
        let runs = |items: &'static [usize], count| even_runs(items, count, |&item| item);
        assert_eq!(runs(&[1, 1, 1, 1, 4], 2), [&[1, 1, 1, 1][..], &[4]]);
        assert_eq!(runs(&[9, 1, 1], 3), [[9], [1], [1]]);
        assert_eq!(runs(&[1, 1, 9], 3), [[1, 1, 9]]);
        assert!(runs(&[], 2).is_empty());
    }

    #[test]
    fn parts_run_at_once_and_come_back_in_order() {
        let all_started = std::sync::Barrier::new(3);
        let work = |part| {
            all_started.wait();
            part * 2
        };
        assert_eq!(in_parallel(3, Vec::from_iter(0..9), work), [0, 2, 4, 6, 8, 10, 12, 14, 16]);
    }
}
