//! Compiles several inputs in parallel.
//!
//! Each worker takes the next job that has not been started, and writes its file. The main thread
//! prints the other results and the messages in the order of the inputs, so they do not depend on
//! which job finishes first.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::iter;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::files::Stream;
use crate::job::{Job, Product, Setting};
use crate::messages::Messages;
use crate::{Reported, signals};

/// How long the work must take before a progress bar is worth showing.
const PATIENCE: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
const BAR_COLUMNS: usize = 30;

/// The index of a job, any result that it has for standard output, and the messages that it made.
type Outcome = (usize, (Result<Option<Product>, Reported>, Messages));

/// Runs every job, on at most `threads` threads. Zero means one for each processor.
pub fn run(
    jobs: &[Job],
    setting: &Setting,
    threads: usize,
    messages: &mut Messages,
) -> Result<(), Reported> {
    let next = AtomicUsize::new(0);
    let run_next = || {
        let (index, mut messages) = (next.fetch_add(1, Ordering::Relaxed), Messages::default());
        let job = jobs.get(index)?;
        let result = job.run(setting, &mut messages).and_then(|product| match job.destination {
            Stream::Standard => Ok(Some(product)),
            Stream::File(_) => job.write(&product, &mut messages).map(|()| None),
        });
        Some((index, (result, messages)))
    };
    let processors = thread::available_parallelism().map_or(1, usize::from);
    let threads = if threads == 0 { processors } else { threads.min(processors) }.min(jobs.len());
    let mut collector = Collector::new(jobs);
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in vec![sender; if signals::allow_threads() { threads } else { 0 }] {
            let work = move || iter::from_fn(run_next).try_for_each(|it| sender.send(it).ok());
            // A worker that cannot be started leaves its share to the others.
            _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        loop {
            match receiver.recv_timeout(REDRAW) {
                Ok(outcome) => collector.add(outcome),
                Err(RecvTimeoutError::Timeout) => collector.draw(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    });
    // Jobs are left only if no worker could be started.
    iter::from_fn(run_next).for_each(|outcome| collector.add(outcome));
    collector.bar.clear();
    match collector.failures {
        0 => Ok(()),
        failures => Err(messages.fail(format_args!("{failures} of {} inputs failed", jobs.len()))),
    }
}

/// Prints each job's output when those before it have been printed.
struct Collector<'j> {
    jobs: &'j [Job],
    /// The finished jobs whose turn has not come.
    waiting: BTreeMap<usize, (Result<Option<Product>, Reported>, Messages)>,
    printed: usize,
    failures: usize,
    bar: ProgressBar,
}

impl<'j> Collector<'j> {
    fn new(jobs: &'j [Job]) -> Self {
        let bar = ProgressBar::new(jobs.len());
        Self { jobs, waiting: BTreeMap::new(), printed: 0, failures: 0, bar }
    }

    fn add(&mut self, (index, outcome): Outcome) {
        self.waiting.insert(index, outcome);
        while let Some((result, mut messages)) = self.waiting.remove(&self.printed) {
            if !matches!(result, Ok(None)) || !messages.is_empty() {
                self.bar.clear();
            }
            let print = |product| self.jobs[self.printed].write(&product, &mut messages);
            let result = result.and_then(|product| product.map_or(Ok(()), print));
            messages.print();
            self.failures += usize::from(result.is_err());
            self.printed += 1;
        }
        self.draw();
    }

    fn draw(&mut self) {
        self.bar.draw(self.printed + self.waiting.len());
    }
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
