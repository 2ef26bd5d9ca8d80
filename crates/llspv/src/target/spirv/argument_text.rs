//! A pass that limits the size of the metadata strings which describe arguments.
//!
//! Any number of arguments can share one string, such as a name in `!kernel_arg_name`. The emitter
//! reads that string, and may write it, once for each of them, so without a limit a small input
//! could cost time and memory in the square of its size.

use llspv_ir::{Fault, Module, Result, Site, Symbol, limits};
use llspv_passes::Context;

/// Fails if the long strings, counted once for each argument that has one, exceed the limit.
pub(crate) fn check_argument_text(module: &mut Module, _: &mut Context) -> Result<()> {
    let is_long = |text: Symbol| module.symbols[text].len() > limits::ARGUMENT_STRING_BYTES;
    let strings = module.metadata.nodes.keys().filter_map(|node| module.metadata.string(node));
    let long = strings.filter(|&text| is_long(text)).map(|text| module.symbols[text].len());
    let limit = match long.sum::<usize>() {
        0 => return Ok(()),
        bytes => limits::ARGUMENT_TEXT_BYTES + bytes * limits::EXPANSION_FACTOR,
    };
    let mut excess = 0;
    for (func, function) in &module.functions {
        for (_, node) in function.attachments.iter() {
            let strings =
                (0..module.signature(func).1.len()).flat_map(|at| module.md_string(node, at));
            excess += strings
                .map(|text| text.len().saturating_sub(limits::ARGUMENT_STRING_BYTES))
                .sum::<usize>();
        }
        if excess > limit {
            let message = format!("the names and types of arguments take more than {limit} bytes");
            return Err(Fault::limit(message).at(Site::Function(func)));
        }
    }
    Ok(())
}
