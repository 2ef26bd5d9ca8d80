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

use super::operation::Operation;
use super::{Call, Element, Overload};

/// The values of `memory_order`, in the order of their numbers. C's `consume` is the second.
pub const MEMORY_ORDERS: [Ordering; 6] = [Monotonic, Acquire, Acquire, Release, AcqRel, SeqCst];
/// The values of `memory_scope`, in the order of their numbers.
pub const MEMORY_SCOPES: [SyncScope; 5] = [SingleThread, Workgroup, Device, System, Subgroup];
/// The three weakest orderings of SPIR-V's `MemorySemantics`, indexed by the number in its bits 1 to 4.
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

/// Returns a call's `nth` ordering, or `None` if it has no such argument. As above, one that is not
/// known counts as the strongest.
pub fn ordering(b: &Builder, call: &Call, nth: usize) -> Option<Ordering> {
    if !call.overload.has_spirv_operands {
        let index = call.overload.signature.position(Element::Order)? + nth;
        return Some(pick(&MEMORY_ORDERS, b.constant_bits(call.args[index]), SeqCst));
    }
    let semantics = b.constant_bits(call.args[spirv_scope_index(call) + 1 + nth]);
    Some(match semantics.map(|semantics| semantics >> 1 & 0xF) {
        Some(0b100) => AcqRel,
        order => pick(&SPIRV_ORDERS, order, SeqCst),
    })
}

/// Returns a call's memory scope, or `None` if it has no such argument. One that is not known
/// counts as the widest.
pub fn scope(b: &Builder, call: &Call) -> Option<SyncScope> {
    if call.overload.has_spirv_operands {
        return Some(spirv_scope(b, call.args[spirv_scope_index(call)]).unwrap_or(System));
    }
    let index = call.overload.signature.position(Element::Scope)?;
    Some(pick(&MEMORY_SCOPES, b.constant_bits(call.args[index]), System))
}

/// Returns the scope that a SPIR-V operand names, if it is a constant and names one.
pub fn spirv_scope(b: &Builder, operand: Value) -> Option<SyncScope> {
    SPIRV_SCOPES.get(usize::try_from(b.constant_bits(operand)?).ok()?).copied()
}

/// An atomic instruction has its memory scope after the pointer. A barrier has it last but one.
fn spirv_scope_index(call: &Call) -> usize {
    if matches!(call.operation, Operation::Atomic(..)) { 1 } else { call.args.len() - 2 }
}

/// Returns the ordering and the scope of the fence that a barrier or a fence has, or `None` if it
/// orders nothing. The given ones apply where the call has no argument.
///
/// A fence for images has at least the scope of the work-group: with a narrower one it would be
/// dropped, although even a work item's own writes to an image need it.
pub fn fence(
    b: &Builder,
    call: &Call,
    default_ordering: Ordering,
    default_scope: SyncScope,
) -> Option<(Ordering, SyncScope)> {
    const CLK_LOCAL_MEM_FENCE: u64 = 1;
    const CLK_IMAGE_MEM_FENCE: u64 = 4;
    const SPIRV_IMAGE_MEMORY: u64 = 0x800;
    let ordering = ordering(b, call, 0).unwrap_or(default_ordering);
    let mut scope = scope(b, call).unwrap_or(default_scope);
    let has_images = if call.overload.has_spirv_operands {
        b.constant_bits(call.args[call.args.len() - 1])
            .is_none_or(|it| it & SPIRV_IMAGE_MEMORY != 0)
    } else {
        let flags = b.constant_bits(call.args[0]);
        match flags {
            Some(0) => return None,
            Some(CLK_LOCAL_MEM_FENCE) => scope = scope.min(Workgroup),
            _ => {}
        }
        flags.is_none_or(|flags| flags & CLK_IMAGE_MEM_FENCE != 0)
    };
    if has_images {
        scope = scope.max(Workgroup);
    }
    (ordering != Monotonic && scope != SingleThread).then_some((ordering, scope))
}

/// Returns an item of a list, or `otherwise` if its index is not known or not in range.
pub fn pick<T: Copy>(list: &[T], index: Option<u64>, otherwise: T) -> T {
    index.and_then(|index| list.get(usize::try_from(index).ok()?).copied()).unwrap_or(otherwise)
}
