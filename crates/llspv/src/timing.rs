//! The time that each stage takes.

use std::time::{Duration, Instant};

/// The wall time of one stage of [`compile`](crate::compile).
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// A name for people, such as `read` or `emit`. The stages may change between releases.
    pub stage: &'static str,
    /// How long it took.
    pub duration: Duration,
}

/// Reads the clock only if it is running, since some platforms have none.
#[derive(Default)]
pub(crate) struct Stopwatch {
    last: Option<Instant>,
    pub timings: Vec<Timing>,
}

impl Stopwatch {
    pub fn new(is_running: bool) -> Self {
        Self { last: is_running.then(Instant::now), timings: Vec::new() }
    }

    /// Counts the time since the last call to `stage`, which may have run before.
    pub fn lap(&mut self, stage: &'static str) {
        let Some(last) = &mut self.last else { return };
        let now = Instant::now();
        let duration = now - std::mem::replace(last, now);
        match self.timings.iter_mut().find(|earlier| earlier.stage == stage) {
            Some(earlier) => earlier.duration += duration,
            None => self.timings.push(Timing { stage, duration }),
        }
    }
}
