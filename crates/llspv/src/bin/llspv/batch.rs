//! Compiles several inputs in parallel.
//!
//! Each thread takes the next job that has not been started. The main thread prints the results and
//! messages in the order of the inputs, so they do not depend on which job finishes first.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use llspv::Options;

use crate::Reported;
use crate::job::Job;
use crate::messages::Messages;

/// How long the work must take before a progress bar is worth showing.
const PATIENCE: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
const BAR_COLUMNS: usize = 30;

/// What [`Job::run`] returned, and the messages that it made.
type Outcome = (Result<Option<Vec<u8>>, Reported>, Messages);

/// Runs every job, on at most `threads` threads. Zero means one for each processor.
pub fn run(
    jobs: &[Job],
    options: &Options,
    threads: usize,
    messages: &mut Messages,
) -> Result<(), Reported> {
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    let work = |sender: mpsc::Sender<_>| {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(index) else { break };
            let mut messages = Messages::default();
            if sender.send((index, (job.run(options, &mut messages), messages))).is_err() {
                break;
            }
        }
    };
    let processors = thread::available_parallelism().map_or(1, usize::from);
    let threads = if threads == 0 { processors } else { threads.min(processors) }.min(jobs.len());
    let failures = thread::scope(|scope| {
        for sender in vec![sender; threads] {
            scope.spawn(|| work(sender));
        }
        collect(jobs, &receiver)
    });
    match failures {
        0 => Ok(()),
        _ => Err(messages.fail(format_args!("{failures} of {} inputs failed", jobs.len()))),
    }
}

/// Prints each outcome when those before it have been printed, and counts the failures.
fn collect(jobs: &[Job], outcomes: &Receiver<(usize, Outcome)>) -> usize {
    let mut bar = ProgressBar::new(jobs.len());
    let (mut waiting, mut printed, mut failures) = (BTreeMap::new(), 0, 0);
    loop {
        match outcomes.recv_timeout(REDRAW) {
            Ok((index, outcome)) => drop(waiting.insert(index, outcome)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        while let Some((result, mut messages)) = waiting.remove(&printed) {
            if !matches!(result, Ok(None)) || !messages.is_empty() {
                bar.clear();
            }
            let result = result.and_then(|bytes| jobs[printed].print(bytes, &mut messages));
            messages.print();
            failures += usize::from(result.is_err());
            printed += 1;
        }
        bar.draw(printed + waiting.len());
    }
    bar.clear();
    failures
}

/// A line on standard error that shows how many inputs are done.
struct ProgressBar {
    total: usize,
    /// When the bar is next drawn, or `None` if standard error is not a terminal.
    next_drawing: Option<Instant>,
    /// How many columns the bar takes on the screen, which is 0 while it is hidden.
    shown: usize,
}

impl ProgressBar {
    fn new(total: usize) -> Self {
        let next_drawing = io::stderr().is_terminal().then(|| Instant::now() + PATIENCE);
        Self { total, next_drawing, shown: 0 }
    }

    fn draw(&mut self, done: usize) {
        if self.next_drawing.is_some_and(|next| next <= Instant::now()) {
            let filled = "=".repeat(BAR_COLUMNS * done / self.total);
            let line = format!("[{filled:BAR_COLUMNS$}] {done}/{}", self.total);
            (self.next_drawing, self.shown) = (Some(Instant::now() + REDRAW), line.len());
            Self::overwrite(&line);
        }
    }

    fn clear(&mut self) {
        if self.shown > 0 {
            Self::overwrite(&" ".repeat(std::mem::take(&mut self.shown)));
        }
    }

    fn overwrite(line: &str) {
        // A failure to draw the bar is no reason to stop compiling.
        let _ = io::stderr().write_all(format!("{line}\r").as_bytes());
    }
}
