//! Shares work among threads.
//!
//! A stage starts its own scoped threads, the helpers, and the caller's thread works alongside
//! them. Which thread takes which item varies from run to run, so a stage must make its result
//! independent of that.

use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// The name of every helper thread.
pub const THREAD_NAME: &str = "llspv-helper";
/// The size of a helper's stack. The [`limits`](crate::limits) on nesting are chosen to fit in it.
const STACK_BYTES: usize = 2 << 20;
/// The least work that pays for starting one more thread.
const INSTRUCTIONS_PER_THREAD: usize = 1 << 14;
/// The size of each allocation by which [`expect_allocations`] grows the heap. It is just under the size for
/// which glibc uses a separate mapping instead.
const PIECE: usize = 120 << 10;
const MOST_PIECES: usize = 256;

/// Runs each of `tasks` on a thread of its own while the caller runs `own`.
///
/// A task is left out if its thread cannot be started, and then has no result.
pub fn with_helpers<T, R: Send>(
    tasks: Vec<impl FnOnce() -> R + Send>,
    own: impl FnOnce() -> T,
) -> (T, Vec<R>) {
    if tasks.is_empty() {
        return (own(), Vec::new());
    }
    let leave_caller = placement::away_from_here();
    thread::scope(|scope| {
        let mut helpers = Vec::new();
        for task in tasks {
            let helper = thread::Builder::new().name(THREAD_NAME.into()).stack_size(STACK_BYTES);
            helpers.extend(helper.spawn_scoped(scope, || {
                leave_caller();
                task()
            }));
        }
        // A helper that is queued on this processor must run briefly in order to move to another.
        thread::yield_now();
        let result = own();
        let results = helpers.into_iter().map(|helper| helper.join());
        (result, results.map(|it| it.unwrap_or_else(|panic| resume_unwind(panic))).collect())
    })
}

/// Moves helpers off the caller's processor. Linux may queue a new thread behind its parent until
/// the next tick, which is milliseconds away.
#[cfg(target_os = "linux")]
mod placement {
    use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};

    pub fn allowed() -> Option<usize> {
        sched_getaffinity(None).ok().map(|allowed| allowed.count() as usize)
    }

    /// Returns a function for a helper to call. It moves the helper off the processor that the
    /// caller is on, and then lets it run anywhere again.
    pub fn away_from_here() -> impl Fn() + Sync {
        let taken = sched_getcpu();
        move || {
            if sched_getcpu() == taken
                && let Ok(allowed) = sched_getaffinity(None)
            {
                let mut others = allowed;
                others.unset(taken);
                _ = sched_setaffinity(None, &others)
                    .and_then(|()| sched_setaffinity(None, &allowed));
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod placement {
    pub fn allowed() -> Option<usize> {
        None
    }

    pub fn away_from_here() -> impl Fn() + Sync {
        || {}
    }
}

/// Returns how many of the `wanted` threads can run at once.
pub fn available(wanted: usize) -> usize {
    /// A run with so little work ends long before a container's quota could hold it back, and reading
    /// that quota would take a fiftieth of its time.
    const FEW: usize = 3;
    let allowed = placement::allowed().filter(|_| wanted <= FEW);
    allowed.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from)).min(wanted)
}

/// Returns how many of `threads` are worth using, given the number of instructions in each
/// function. The largest function is not counted, since it can keep only one thread busy.
pub fn busy(threads: usize, sizes: impl Iterator<Item = usize>) -> usize {
    let (mut count, mut total, mut largest) = (0, 0, 0);
    for size in sizes {
        (count, total, largest) = (count + 1, total + size, largest.max(size));
    }
    threads.min(count).min((total - largest) / INSTRUCTIONS_PER_THREAD + 1).max(1)
}

/// Returns how many of `threads` are worth using for this many instructions, if each helper needs a
/// copy of a table of that many constants. A module that is mostly data is best left to one.
pub fn worth_copying(threads: usize, instructions: usize, constants: usize) -> usize {
    /// A smaller table is copied in less time than it takes to start a thread.
    const LEAST_CONSTANTS: usize = 1 << 12;
    /// How many instructions a helper must take over to make up for copying one constant.
    const INSTRUCTIONS_PER_CONSTANT: usize = 4;
    if constants < LEAST_CONSTANTS {
        return threads;
    }
    threads.min(instructions / (constants * INSTRUCTIONS_PER_CONSTANT) + 1)
}

/// Grows a helper's heap ahead of `bytes` of small allocations, by allocating and freeing large
/// pieces. Otherwise glibc's allocator would grow it by a system call for every page or two. With
/// any other C library this does nothing.
pub fn expect_allocations(bytes: usize) {
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        let pieces = (0..MOST_PIECES.min(bytes / PIECE)).map(|_| Vec::<u8>::with_capacity(PIECE));
        std::hint::black_box(Vec::from_iter(pieces));
    }
}

/// A queue of work that the caller takes from the front and its helpers from the back.
///
/// A helper that starts late, or not at all, simply takes less. From one stage to the next, each
/// thread meets mostly the same functions, whose memory it allocated itself.
pub struct Queue<I>(Mutex<I>);

impl<I: DoubleEndedIterator> Queue<I> {
    pub fn new(items: I) -> Self {
        Self(Mutex::new(items))
    }

    /// Returns an iterator that takes items from the front, for the caller.
    pub fn front(&self) -> impl Iterator<Item = I::Item> {
        self.in_batches(I::next)
    }

    /// Returns an iterator that takes items from the back, for a helper.
    pub fn back(&self) -> impl Iterator<Item = I::Item> {
        self.in_batches(I::next_back)
    }

    /// Takes several items under one lock while many are left, so that threads with small items do
    /// not contend for it. An iterator that is dropped early drops the rest of its batch too.
    fn in_batches(&self, next: fn(&mut I) -> Option<I::Item>) -> impl Iterator<Item = I::Item> {
        const LEFT_PER_EXTRA_ITEM: usize = 256;
        const MOST_EXTRA: usize = 63;
        let mut batch = VecDeque::new();
        std::iter::from_fn(move || {
            if batch.is_empty() {
                let mut items = self.0.lock().unwrap_or_else(PoisonError::into_inner);
                let (least, most) = items.size_hint();
                let extra = MOST_EXTRA.min(most.unwrap_or(least) / LEFT_PER_EXTRA_ITEM);
                batch.extend(std::iter::from_fn(|| next(&mut items)).take(1 + extra));
            }
            batch.pop_front()
        })
    }
}

/// Shares `items` among `threads`, of which the caller is one. Each thread calls `work` once, with
/// an iterator over the items that it takes. The caller's result comes first.
pub fn share<I: DoubleEndedIterator + Send, R: Send>(
    threads: usize,
    items: I,
    work: impl Fn(&mut dyn Iterator<Item = I::Item>) -> R + Sync,
) -> Vec<R> {
    let queue = Queue::new(items);
    let tasks = (1..threads).map(|_| || work(&mut queue.back())).collect();
    let (own, mut all) = with_helpers(tasks, || work(&mut queue.front()));
    all.insert(0, own);
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_part_keeps_only_one_thread_busy() {
        let busy = |threads, sizes: &[usize]| {
            busy(threads, sizes.iter().map(|tenths| tenths * INSTRUCTIONS_PER_THREAD / 10))
        };
        assert_eq!([busy(8, &[]), busy(8, &[900, 9]), busy(8, &[900, 900])], [1, 1, 2]);
        assert_eq!([busy(8, &[5; 7]), busy(3, &[5; 7])], [4, 3]);
    }

    #[test]
    fn many_constants_take_much_code_to_pay_for_a_helper() {
        assert_eq!(worth_copying(8, 100, 1000), 8);
        assert_eq!([30_000, 90_000, 9_000_000].map(|it| worth_copying(8, it, 20_000)), [1, 2, 8]);
    }

    #[test]
    fn threads_run_at_once_and_leave_nothing_out() {
        let all_have_one = std::sync::Barrier::new(3);
        let work = |items: &mut dyn Iterator<Item = u32>| {
            let first = items.next();
            all_have_one.wait();
            Vec::from_iter(first.into_iter().chain(items))
        };
        let shares = share(3, 0..9000, work);
        assert_eq!(shares[0][0], 0);
        let mut all = shares.concat();
        all.sort_unstable();
        assert_eq!(all, Vec::from_iter(0..9000));
    }
}
