//! `--print-after`, which shows the IR on standard error as the chosen passes leave it.
//!
//! The passes are run once for this alone, before the real compilation. So the flag changes neither
//! the result nor the timings, and it shows the passes before one that fails.

use llspv::Options;

use crate::messages::{Messages, printable};

/// The value of `--print-after` that stands for every pass.
pub const EVERY_PASS: &str = "all";

/// Prints the input called `name` after each of `passes`, and warns of those that its target lacks.
pub fn print_after(
    passes: &[String],
    name: &str,
    input: &[u8],
    options: &Options,
    messages: &mut Messages,
) {
    let mut unseen = Vec::from_iter(passes.iter().filter(|&pass| pass != EVERY_PASS));
    let traced = llspv::trace_passes(input, options, |pass, ir| {
        unseen.retain(|&wanted| wanted != pass);
        if passes.iter().any(|wanted| wanted == pass || wanted == EVERY_PASS) {
            messages.listing(format_args!("; *** {} after {pass} ***\n{ir}\n", printable(name)));
        }
    });
    // If a pass has failed, the compilation that follows reports why.
    for pass in unseen.iter().filter(|_| traced.is_ok()) {
        messages
            .warn(format_args!("{name}: its target has no pass `{pass}` to print the IR after"));
    }
}
