//! Reads the ordering and the scope that a call of an atomic builtin passes as numbers.
//!
//! OpenCL C and the `__spirv_*` convention number them differently, and put them in other places:
//!
//! ```text
//! atomic_fetch_add_explicit(pointer, value, memory_order, memory_scope)
//! __spirv_AtomicFAddEXT(pointer, Scope, MemorySemantics, value)
//! ```

use llspv_ir::Ordering::{self, AcqRel, Acquire, Monotonic, Release, SeqCst};
use llspv_ir::SyncScope::{self, Device, SingleThread, Subgroup, System, Workgroup};
use llspv_ir::{Builder, Value};

use super::Overload;

/// The values of `memory_order`, in the order of their numbers. C's `consume` is the second.
const MEMORY_ORDERS: [Ordering; 6] = [Monotonic, Acquire, Acquire, Release, AcqRel, SeqCst];
/// The values of `memory_scope`, in the order of their numbers.
const MEMORY_SCOPES: [SyncScope; 5] = [SingleThread, Workgroup, Device, System, Subgroup];
/// The weakest orderings of SPIR-V's `MemorySemantics`, indexed by its bits 1 to 4.
const SPIRV_ORDERS: [Ordering; 3] = [Monotonic, Acquire, Release];
/// The values of SPIR-V's `Scope`, in the order of their numbers.
const SPIRV_SCOPES: [SyncScope; 5] = [System, Device, Workgroup, Subgroup, SingleThread];

/// Returns the value, the ordering and the scope of a call that reads, modifies and writes memory.
///
/// `default` applies if the call has no argument for the ordering. An argument that is no constant,
/// or is not in the lists above, counts as the strongest ordering or the widest scope.
pub fn update_operands(
    b: &Builder,
    overload: &Overload,
    args: &[Value],
    default: Ordering,
) -> (Value, Ordering, SyncScope) {
    if overload.has_spirv_operands {
        let order = b.constant_bits(args[2]).map(|semantics| semantics >> 1 & 0xF);
        let scope = b.constant_bits(args[1]);
        return (args[3], pick(&SPIRV_ORDERS, order, SeqCst), pick(&SPIRV_SCOPES, scope, System));
    }
    let ordering =
        args.get(2).map_or(default, |&arg| pick(&MEMORY_ORDERS, b.constant_bits(arg), SeqCst));
    let scope =
        args.get(3).map_or(Device, |&arg| pick(&MEMORY_SCOPES, b.constant_bits(arg), System));
    (args[1], ordering, scope)
}

fn pick<T: Copy>(list: &[T], index: Option<u64>, otherwise: T) -> T {
    index.and_then(|index| list.get(usize::try_from(index).ok()?).copied()).unwrap_or(otherwise)
}
