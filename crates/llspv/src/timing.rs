//! The time that each stage and pass takes, as `--timings` prints it.

use std::time::Duration;

/// The wall time of one stage or pass of [`compile`](crate::compile).
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// A name for people, such as `read`, `mem2reg` or `emit`. A pass that runs twice has two
    /// timings. The stages and the passes may change between releases.
    pub stage: &'static str,
    /// How long it took.
    pub duration: Duration,
}
