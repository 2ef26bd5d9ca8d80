//! Brings the IR of every release to one form, like LLVM's `AutoUpgrade`.
//!
//! Both readers call these functions, so that text and bitcode give the same module. Most are
//! called while reading, for one type, cast or constant. [`finish`] makes the changes that need the
//! whole module.

mod block_addresses;
mod debug;
mod denormals;
mod exceptions;
mod handles;
mod intrinsics;
mod pointees;

use llspv_ir::{
    AttributeData, AttributeList, CastOp, Constant, ConstantKind, Func, MdKind, MdNode, Module, Op,
    Result, Type, TypeData, Types, Value, print,
};

pub(crate) use block_addresses::{block_address, indirect_branch, number_cases};
pub(crate) use debug::{DWARF_VERSION, UNITS, assignment, is_plain_number, note_debug_list};
pub(crate) use denormals::{DENORMAL_MODES, set_float_denormals};
pub(crate) use exceptions::{PAD_BUNDLE, attachment_holder, pad};
pub(crate) use handles::pointer_to;
pub use handles::{handle_type, scalar_type};
pub(crate) use pointees::{UNTYPED, pointee_hints};

/// Upgrades intrinsics, untyped attributes and SPIR 1.2's kernel metadata, once all is read. It also
/// validates the debug information.
pub(crate) fn finish(module: &mut Module) -> Result<()> {
    intrinsics::upgrade(module);
    pointees::type_attributes(module)?;
    attach_kernel_metadata(module);
    llspv_ir::debug::validate(module);
    Ok(())
}

/// Whether a declaration of this name is left out of the module, with every call of it. A call of
/// `llvm.dbg.*` may become a record instead.
pub(crate) fn is_dropped(function_name: &[u8]) -> bool {
    // LLVM 22 leaves the last two behind, unused, when it upgrades lifetime markers.
    function_name.starts_with(b"llvm.dbg.")
        || matches!(function_name, b"llvm.lifetime.start.i64" | b"llvm.lifetime.end.i64")
}

/// Returns the string attributes of a variable. LLVM lets it have others, which mean nothing there.
pub(crate) fn only_strings(module: &mut Module, list: AttributeList) -> AttributeList {
    if list == AttributeList::EMPTY {
        return list;
    }
    let strings = module.attributes.of_function(list).strings.clone();
    let set = module.attributes.set(AttributeData { strings, ..AttributeData::default() });
    module.attributes.list(&[set])
}

/// Interns a type, unless it exceeds a limit.
pub(crate) fn limited_type(types: &mut Types, data: TypeData) -> Result<Type> {
    let ty = types.intern(data);
    types.check_limits(ty).map(|()| ty)
}

/// Returns the type for `<vscale x lanes x element>`, of which the IR keeps only the spelling.
pub(crate) fn scalable_vector(module: &mut Module, element: Type, lanes: u32) -> TypeData {
    let spelling = format!("<vscale x {lanes} x {}>", print::ty(module, element));
    TypeData::Foreign(module.symbols.intern(spelling.as_bytes()))
}

/// Turns an `addrspacecast` of a handle into a `bitcast`. A handle has no address space, though the
/// typed pointer that it replaces had one.
#[inline]
pub(crate) fn cast_op(types: &Types, op: CastOp, from: Type, to: Type) -> CastOp {
    let is_handle = |ty| matches!(types[ty], TypeData::Target(_));
    if op == CastOp::AddrSpaceCast && (is_handle(from) || is_handle(to)) {
        CastOp::BitCast
    } else {
        op
    }
}

/// Replaces `undef` by `poison` in the mask of a `shufflevector`. Older releases write `undef` for
/// an unused lane.
#[inline]
pub(crate) fn shuffle_mask(module: &mut Module, mask: Value) -> Value {
    let Module { types, constants, .. } = module;
    let Some(old) = mask.constant() else { return mask };
    let is_undef = |&lane: &Constant| matches!(constants[lane].kind, ConstantKind::Undef);
    match &constants[old].kind {
        ConstantKind::Undef => constants.poison(constants[old].ty).into(),
        ConstantKind::Aggregate(lanes) if lanes.iter().any(is_undef) => {
            let mut lanes = lanes.clone();
            for lane in &mut lanes {
                if constants.is_undefined(*lane) {
                    *lane = constants.poison(constants[*lane].ty);
                }
            }
            constants.aggregate(types, constants[old].ty, lanes).into()
        }
        _ => mask,
    }
}

/// Returns a constant expression, or just its operand if the expression only changed the pointee of
/// a typed pointer, as a `bitcast` or a `getelementptr` with zero indices does.
pub(crate) fn expression(module: &mut Module, ty: Type, op: Op, pool: Vec<Value>) -> Constant {
    let constants = &mut module.constants;
    let is_zero = |&index: &Value| constants.is_zero_value(index);
    let operand = match op {
        Op::Cast { op: CastOp::BitCast, value, .. } => value.constant(),
        Op::Gep { base, .. } if pool.iter().all(is_zero) => base.constant(),
        _ => None,
    };
    operand
        .filter(|&operand| constants[operand].ty == ty)
        .unwrap_or_else(|| constants.expr(ty, op, pool))
}

/// Turns SPIR 1.2's list of kernels, if the caller kept it, into attachments:
///
/// ```text
/// !opencl.kernels = !{!{ptr @k, !{!"reqd_work_group_size", i32 8, i32 1, i32 1}}}
///   =>
/// define spir_kernel void @k() !reqd_work_group_size !{i32 8, i32 1, i32 1}
/// ```
fn attach_kernel_metadata(module: &mut Module) {
    let mut kernels = module.named_metadata("opencl.kernels").to_vec();
    kernels.sort_unstable();
    kernels.dedup();
    let mut converted = rustc_hash::FxHashMap::default();
    for kernel in kernels {
        let described = |item| module.constants.function(module.metadata.constant(item)?);
        let Some::<Func>(func) = module.metadata.item(kernel, 0).and_then(described) else {
            continue;
        };
        for old in module.metadata.items(kernel).to_vec().into_iter().flatten() {
            let Some(kind) = module.md_string(old, 0).and_then(MdKind::from_keyword) else {
                continue;
            };
            let attachments = &mut module.functions[func].attachments;
            if attachments.get(kind).is_none() {
                let new = converted.entry(old).or_insert_with(|| {
                    let items = module.metadata.items(old)[1..].into();
                    module.metadata.nodes.push(MdNode::Tuple { distinct: false, items })
                });
                attachments.set(kind, *new);
            }
        }
    }
}
