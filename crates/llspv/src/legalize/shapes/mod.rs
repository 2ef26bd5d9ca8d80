//! The passes on what a module is made of: its symbols, its variables and its sizes.

mod addresses;
mod argument_text;
mod flatten;
mod parameters;
mod private;
mod substitute;
mod switches;
mod symbols;
mod tables;
mod traps;
mod variables;

pub(super) use addresses::adapt_function_addresses;
pub(super) use argument_text::check_argument_text;
pub(super) use parameters::pack_surplus_parameters;
pub(super) use private::move_private_globals;
pub(super) use switches::split_switches;
pub(super) use symbols::resolve_symbols;
pub(super) use tables::split_tables;
pub(super) use traps::return_from_traps;
pub(super) use variables::{is_odd_variable, legalize_variables};

/// The most words in an instruction, less its opcode, its type and its result.
const OPERANDS: usize = llspv_spirv::Limit::INSTRUCTION_WORDS.maximum as usize - 3;
