//! The passes on what a module is made of: its symbols, its variables and its sizes.

mod addresses;
mod flatten;
mod oversized;
mod parameters;
mod private;
mod substitute;
mod symbols;
mod traps;
mod variables;

pub(super) use addresses::adapt_function_addresses;
pub(super) use oversized::{split_oversized, split_switches};
pub(super) use parameters::pack_surplus_parameters;
pub(super) use private::move_private_globals;
pub(super) use symbols::resolve_symbols;
pub(super) use traps::return_from_traps;
pub(super) use variables::legalize_variables;
