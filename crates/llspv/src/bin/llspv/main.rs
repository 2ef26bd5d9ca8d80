//! The `llspv` command, which adds files, flags and messages to the library.
//!
//! [`arguments`] turns the command line into a [`job`] for each input. A single job runs on the
//! main thread, and [`batch`] runs several in parallel.

mod arguments;
mod batch;
mod builtins;
mod clashes;
mod clspv;
mod companions;
mod compatibility;
mod contents;
mod extensions;
mod files;
#[cfg(target_os = "linux")]
mod heap;
mod job;
mod manual;
mod messages;
#[cfg(target_os = "linux")]
mod pages;
mod program;
mod replace;
mod response;
mod signals;
mod spec_constants;
mod trace;
mod vulkan_host;

use std::process::ExitCode;

use arguments::Arguments;
use companions::Companions;
use files::Stream;
use job::Setting;
use messages::Messages;

fn main() -> ExitCode {
    let mut messages = Messages::default();
    let result = run(&mut messages);
    messages.print();
    result.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// A failure that needs no further message, because any that it needs is in [`Messages`] already.
struct Reported;

fn run(messages: &mut Messages) -> Result<(), Reported> {
    let arguments = Arguments::from_command_line();
    if let Some(text) = manual::requested(&arguments) {
        return Stream::Standard.write(&[&text], messages);
    }
    if let Some(text) = builtins::requested(&arguments) {
        let text = text.map_err(|unknown| messages.fail(unknown))?;
        let destination = arguments.output.as_deref().map_or(Stream::Standard, Stream::named);
        return destination.write(&[text.as_bytes()], messages);
    }
    let jobs = arguments.jobs();
    let mut options = arguments.options(messages).leave_memory(jobs.len() == 1);
    let companions =
        Companions::read(arguments.linked(), &arguments.library, &mut options, messages)?;
    let has_spare_thread = jobs.len() == 1 && arguments.threads() != 1;
    let setting = Setting { options, companions, has_spare_thread };
    if let Some(folder) = &arguments.out_dir {
        files::create_folder(folder, messages)?;
    }
    match &jobs[..] {
        [job] => job.run(&setting, messages).and_then(|product| job.write(&product, messages)),
        jobs => {
            messages.print();
            batch::run(jobs, &setting, arguments.threads(), messages)
        }
    }
}
