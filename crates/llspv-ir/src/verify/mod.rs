//! Checks that a module is well formed, so that later stages may index freely.
//!
//! The rules are LLVM's, with one allowance for IR that had typed pointers: a handle (a target
//! type) may be null, be compared, have a pointer's attributes, and be cast to and from pointers,
//! integers and other handles. As in LLVM, an operand in an unreachable block need not be
//! dominated by its definition, so a pass must not follow operands there.

mod attributes;
mod code;
mod constants;
mod flow;
mod globals;
mod locate;
mod memory;
mod operations;
mod types;

use cranelift_entity::SecondaryMap;

use self::types::Shapes;
use crate::threads::share;
use crate::{CheckedIntrinsic, Constant, Fault, Func, Module, Result};

/// Finds the first fault of a module whose handles and lists are in range, whose aggregate
/// constants have members of the right types, and whose bodies begin with their parameters.
pub fn verify(module: &Module) -> Result<()> {
    verify_with_threads(module, 1)
}

/// Finds a fault if [`verify`] does, though not always the first.
pub fn verify_with_threads(module: &Module, threads: usize) -> Result<()> {
    check(module, module.constants.keys(), threads)
}

/// Checks a module that passes have changed. Nothing is ever removed from the table of constants, so
/// it may still hold, say, the old address of a global that has moved. Only those in use are checked.
pub fn verify_rewritten(module: &Module) -> Result<()> {
    check(module, constants::in_use(module).iter(), 1)
}

fn check(module: &Module, constants: impl Iterator<Item = Constant>, threads: usize) -> Result<()> {
    let shapes = Shapes::of(module)?;
    constants::check(&shapes, constants)?;
    let intrinsics = globals::check(&shapes)?;
    share(threads, module.bodies(), |bodies| code::check(&shapes, &intrinsics, bodies))
        .into_iter()
        .collect()
}

type Intrinsics = SecondaryMap<Func, Option<CheckedIntrinsic>>;

#[inline]
fn require(condition: bool, complaint: &'static str) -> Result<()> {
    if condition { Ok(()) } else { Err(Fault::invalid(complaint)) }
}
