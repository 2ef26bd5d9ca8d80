//! Writes a module as the bitcode or the text of a chosen LLVM release.
//!
//! What is written must pass that release's verifier, and be read by later releases if it is
//! bitcode. There are four steps:
//!
//! 1. [`conform`] applies the rules in which LLVM's verifier is stricter than llspv's, whatever the
//!    release. A hint that breaks one is dropped, and anything else is an error. On the way it
//!    finds the oldest release that can express the module.
//! 2. [`adapt`] gives the module the forms of the chosen release, which undoes the readers'
//!    [`upgrade`](crate::upgrade) as far as is needed.
//! 3. [`inventory`] lists what the module then uses, and [`check`] refuses the types and constants
//!    among that which the release lacks.
//! 4. [`bitcode`] or the IR's printer makes the file.

mod adapt;
mod bitcode;
mod check;
mod conform;
mod handles;
mod intrinsics;
mod inventory;
mod release;

use llspv_ir::{Fault, Module, Result, limits, print};

use self::intrinsics::Declarations;
use self::inventory::Inventory;
use self::release::Choice;
pub use self::release::Release;

/// One of LLVM's two forms of IR.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Form {
    Bitcode,
    Text,
}

/// What file to write, and how.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// The release to write for. Without one, it is the oldest that can express the module.
    pub release: Option<Release>,
    pub form: Form,
    /// Whether images, samplers, events and their kin are pointers even if the release has target
    /// types for them.
    pub lowers_handles: bool,
    /// The most threads to use. The file does not depend on it.
    pub threads: usize,
}

impl Request {
    /// Asks for a file with target types where the release has them, written on one thread.
    pub fn new(release: Option<Release>, form: Form) -> Self {
        Self { release, form, lowers_handles: false, threads: 1 }
    }
}

/// A module's file, and the release that it is for.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Written {
    pub bytes: Vec<u8>,
    pub release: Release,
}

/// Writes a verified module.
///
/// The module is adapted to the release in place. Its intrinsics may then have older forms than the
/// rest of llspv knows, so it is of no further use. The site of a fault is valid in it.
pub fn write(module: &mut Module, request: Request) -> Result<Written> {
    let Request { release, form, lowers_handles, threads } = request;
    let mut choice = Choice::new(release)?;
    // The table of types may hold a target type that is not in use.
    let mut may_have_handles = module.types.keys().any(|ty| handles::is_handle(module, ty));
    if may_have_handles && lowers_handles {
        may_have_handles = adapt::lower_handles(module);
    }
    let declarations = Declarations::of(module);
    let unsettled = conform::module(module, &declarations, may_have_handles, &mut choice)?;
    let has_debug_info = !module.debug.is_empty();
    if has_debug_info {
        adapt::debug::prefer_release(module, &mut choice);
    }
    let release = choice.release;
    adapt::module(module, &declarations, &unsettled, may_have_handles, release)?;
    if has_debug_info {
        let has_calls = form == Form::Bitcode || release.dialect(module).has_debug_calls;
        adapt::debug::adapt(module, release, has_calls);
    }
    let mut inventory = Inventory::of(module);
    check::inventory(module, &inventory, release)?;
    if adapt::name_intrinsics(module, &declarations, &inventory, release) {
        inventory = Inventory::of(module);
    }
    let bytes = match form {
        Form::Bitcode => bitcode::write(module, &inventory, release, threads),
        Form::Text => {
            let limit = limits::PRINTED_BYTES;
            let too_long = || Fault::limit(format!("the text exceeds the limit of {limit} bytes"));
            print::module_in(module, release.dialect(module)).ok_or_else(too_long)?.into_bytes()
        }
    };
    Ok(Written { bytes, release })
}
