//! What the targets share that replace a device's builtins by instructions of their own.
//!
//! Each module reads a family of builtins, under OpenCL C's names and the `__spirv_*` ones alike, and
//! computes what is the same on every device. The target supplies the rest, as values or callbacks.

pub mod barriers;
pub mod images;
pub mod pairs;
pub mod pointers;
pub mod range;
pub mod rewrite;
pub mod sub_groups;

use llspv_ir::{Fault, Func, Module, Value};
use llspv_spirv::Class;

use super::Builtin;
use super::operation::{Operation as O, Spirv, WorkItem};
use crate::source::mangling::demangle;

/// The result of a lowering, or the reason why there is none.
pub type Lowered<T = Value> = Result<T, &'static str>;

/// Whether an operation needs OpenCL's runtime or Intel's GPUs. Such a builtin is refused early, before
/// its types can cause a less helpful error.
pub fn is_impossible(operation: O) -> bool {
    reason(operation, "").is_some()
}

fn reason(operation: O, target: &str) -> Option<String> {
    let lacks = |what| Some(format!("{target} has no {what}"));
    let skips = |what| Some(format!("llspv does not compile {what} to {target}"));
    match operation {
        O::Pipe(_) => lacks("pipes"),
        O::Enqueue(_) => lacks("device-side enqueue"),
        O::BlockRead { image: true } | O::BlockWrite { image: true } => {
            lacks("block access to images")
        }
        O::WorkItem(WorkItem::SubDeviceId | WorkItem::HardwareThreadId) => {
            Some("only Intel's GPUs have this value".into())
        }
        O::Spirv(Spirv::Core(op) | Spirv::OnSpecialTypes(op)) => match op.class() {
            Class::Pipe => lacks("pipes"),
            Class::DeviceSideEnqueue => lacks("device-side enqueue"),
            _ if op.name().starts_with("CooperativeMatrix") => skips("cooperative matrices"),
            _ if op.name().starts_with("ConvertHandleTo") => skips("bindless images"),
            _ => None,
        },
        _ => None,
    }
}

/// Returns the error for a use of a builtin that nothing replaces for `target`.
#[cold]
pub fn refusal(module: &Module, func: Func, builtin: &Builtin, target: &str) -> Fault {
    match builtin.overload(module) {
        Ok(overload) => {
            let reason = reason(overload.operation, target);
            unsupported(module, func, &reason.unwrap_or(format!("it has no form in {target}")))
        }
        Err(fault) => fault,
    }
}

/// Returns the error for a builtin that cannot be translated. It has the builtin's name as the
/// source does, without the types that are mangled into it.
#[cold]
pub fn unsupported(module: &Module, func: Func, reason: &str) -> Fault {
    let symbol = module.function_name(func);
    let name = demangle(symbol).map_or(symbol, |demangled| demangled.name).escape_ascii();
    Fault::unsupported(format!("the builtin `{name}` is not supported: {reason}"))
}
