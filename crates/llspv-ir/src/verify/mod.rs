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
use crate::threads::{even_runs, in_parallel};
use crate::{CheckedIntrinsic, Fault, Func, Module, Result};

/// Several, so that the others make up for a thread that starts late.
const RUNS_PER_HELPER: usize = 16;

/// Finds the first fault of a module whose handles and lists are in range, whose aggregate
/// constants have members of the right types, and whose bodies begin with their parameters.
pub fn verify(module: &Module) -> Result<()> {
    verify_with_threads(module, 1)
}

/// Finds the same fault as [`verify`].
pub fn verify_with_threads(module: &Module, threads: usize) -> Result<()> {
    let shapes = Shapes::of(module)?;
    constants::check(&shapes)?;
    let intrinsics = globals::check(&shapes)?;
    let bodies = module.functions.iter().filter_map(|(func, it)| Some((func, it.body.as_ref()?)));
    let bodies: Vec<_> = bodies.collect();
    let runs = even_runs(&bodies, (threads - 1) * RUNS_PER_HELPER + 1, |it| it.1.insts.len());
    in_parallel(threads, runs, |run| code::check(&shapes, &intrinsics, run)).into_iter().collect()
}

type Intrinsics = SecondaryMap<Func, Option<CheckedIntrinsic>>;

#[inline]
fn require(condition: bool, complaint: &'static str) -> Result<()> {
    if condition { Ok(()) } else { Err(Fault::invalid(complaint)) }
}
