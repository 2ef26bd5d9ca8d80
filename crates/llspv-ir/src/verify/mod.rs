//! The verifier, which checks that a module is well formed, so that later stages need not.
//!
//! It checks the [`types`] first, then the [`constants`], the [`globals`] and the [`code`], and
//! each step relies on those before it.
//!
//! The rules are LLVM's, with one allowance for IR that had typed pointers, where a handle such as
//! an image was a pointer. A value of a target type may be null, be compared, have a pointer's
//! attributes, and be cast to and from pointers, integers and other handles.
//!
//! As in LLVM, an operand in an unreachable block need not be dominated by its definition, so a
//! pass must not follow operands there.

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
use crate::{CheckedIntrinsic, Constant, Fault, Func, Module, Result, Value};

/// Checks a module, and returns the first fault in it.
///
/// Three things are assumed, which the readers guarantee: entity references and lists are in range,
/// the members of aggregate constants have the right types, and each body begins with its
/// parameters.
pub fn verify(module: &Module) -> Result<()> {
    verify_with_threads(module, 1)
}

/// Does what [`verify`] does, on up to `threads` threads. If the module has several faults, it may
/// return one that is not the first.
pub fn verify_with_threads(module: &Module, threads: usize) -> Result<()> {
    check(module, module.constants.keys(), Stage::Read, threads)
}

/// Checks a module that passes have changed. Nothing is ever removed from the table of constants,
/// so it may still hold, say, the old address of a global that has moved. Only the constants in use
/// are checked.
///
/// Declared variables may also share a name, as the variables for two views of one shader resource
/// do. The printer gives them different suffixes.
pub fn verify_rewritten(module: &Module) -> Result<()> {
    check(module, constants::in_use(module).iter(), Stage::Rewritten, 1)
}

/// Where the module that is being checked comes from.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Read,
    Rewritten,
}

fn check(
    module: &Module,
    constants: impl Iterator<Item = Constant>,
    stage: Stage,
    threads: usize,
) -> Result<()> {
    let shapes = Shapes::of(module)?;
    constants::check(&shapes, constants)?;
    let intrinsics = globals::check(&shapes, stage)?;
    share(threads, module.bodies(), |bodies| code::check(&shapes, &intrinsics, bodies))
        .into_iter()
        .collect()
}

/// The checked declaration of each function that is an intrinsic.
type Intrinsics = SecondaryMap<Func, Option<CheckedIntrinsic>>;

const NO_ADDRESS: &str = "an intrinsic can only be called: it has no address";

/// Whether a value is an intrinsic, be it one of LLVM's own or a target's.
#[inline]
fn is_intrinsic(module: &Module, value: impl Into<Value>) -> bool {
    module
        .constants
        .function(value)
        .is_some_and(|it| module.function_name(it).starts_with(b"llvm."))
}

#[inline]
fn require(condition: bool, complaint: &'static str) -> Result<()> {
    if condition { Ok(()) } else { Err(Fault::invalid(complaint)) }
}
