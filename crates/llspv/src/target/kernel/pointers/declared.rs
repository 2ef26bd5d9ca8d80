//! Finds what a function's declaration says that its parameters point to.
//!
//! The sources are, from the strongest to the weakest: an attribute such as `byval`, the mangled
//! name, the `kernel_arg_base_type` metadata, and the pointee hints that the reader keeps from IR
//! with typed pointers. All but the attributes are trusted only for numbers and vectors of them.

use llspv_ir::{FloatKind, Func, MdKind, Module, Type, TypeData};
use smallvec::SmallVec;

use super::parameters::aligned_type;
use crate::source::mangling::{Base, SourceType, demangle};
use crate::space;

/// The declared pointee of each parameter. It may be empty if no parameter is a pointer.
pub(super) type Pointees = SmallVec<[Option<Type>; 16]>;

/// Returns the declared pointees of a function's parameters. For a linked function only the
/// attributes and the name count, because both sides of a link see those.
pub(super) fn parameter_pointees(module: &mut Module, func: Func, is_linked: bool) -> Pointees {
    let found = find(module, func, is_linked);
    let mut build = |(ty, lanes)| if lanes == 1 { ty } else { module.types.vector(ty, lanes) };
    found.into_iter().map(|found| found.map(&mut build)).collect()
}

/// Returns each pointee as an element type and a number of lanes, which is 1 for a scalar. The
/// functions below do the same, so that none of them has to intern a type.
fn find(module: &Module, func: Func, is_linked: bool) -> SmallVec<[Option<(Type, u32)>; 16]> {
    let function = &module.functions[func];
    let params = module.signature(func).1;
    let is_pointer = |index: usize| module.types.address_space(params[index]).is_some();
    if !(0..params.len()).any(is_pointer) {
        return SmallVec::new();
    }
    let stated = |index| module.attributes.of_param(function.attributes, index).pointee;
    // `OpEnqueueKernel` passes pointers to bytes.
    if is_block_kernel(module, func) {
        let pointee = |index| stated(index).map_or(Type::I8, |(_, ty)| ty);
        return (0..params.len())
            .map(|index| is_pointer(index).then(|| (pointee(index), 1)))
            .collect();
    }
    let mangled = demangle(module.function_name(func)).and_then(|name| name.params);
    let mangled = mangled.filter(|mangled| mangled.len() == params.len());
    let base_types = function.attachments.get(MdKind::KernelArgBaseType);
    let spelled = |index: usize| {
        let from_name = mangled.as_ref().and_then(|mangled| of_mangled(mangled[index]));
        let from_metadata = || of_opencl_c(module.md_string(base_types?, index)?);
        let from_hint = || of_hint(module, (*function.pointee_hints.get(index)?)?);
        if is_linked {
            from_name.or_else(|| of_kernel_body(module, func, index))
        } else {
            from_name.or_else(from_metadata).or_else(from_hint)
        }
    };
    (0..params.len())
        .map(|index| match stated(index) {
            _ if !is_pointer(index) => None,
            Some((_, ty)) => Some((ty, 1)),
            None => spelled(index).filter(|&(_, lanes)| matches!(lanes, 1..=4 | 8 | 16)),
        })
        .collect()
}

/// Whether a function is the kernel of an enqueued block. After `legalize-kernel-arguments`, no
/// other kernel takes a generic pointer.
pub(super) fn is_block_kernel(module: &Module, func: Func) -> bool {
    let first = module.signature(func).1.first().and_then(|&ty| module.types.address_space(ty));
    module.functions[func].is_kernel() && first == Some(space::GENERIC)
}

/// From release 21, clang exports the body of each kernel as an ordinary function. Its definition
/// and its declarations all state the kernel's alignments, so its local pointers can keep those.
fn of_kernel_body(module: &Module, func: Func, index: usize) -> Option<(Type, u32)> {
    let align = module.attributes.of_param(module.functions[func].attributes, index).align?;
    let is_local =
        module.types.address_space(module.signature(func).1[index]) == Some(space::LOCAL);
    (is_local && module.function_name(func).starts_with(b"__clang_ocl_kern_imp_"))
        .then(|| aligned_type(align))
}

/// Returns the pointee of a mangled parameter type, if it points to a number or a vector.
fn of_mangled(param: SourceType<'_>) -> Option<(Type, u32)> {
    let (pointee, _) = param.pointee().filter(|(pointee, _)| pointee.pointee().is_none())?;
    let element = match pointee.base {
        Base::Int { bits: 8, .. } => Type::I8,
        Base::Int { bits: 16, .. } => Type::I16,
        Base::Int { bits: 32, .. } => Type::I32,
        Base::Int { bits: 64, .. } => Type::I64,
        Base::Float(FloatKind::Half) => Type::HALF,
        Base::Float(FloatKind::Float) => Type::FLOAT,
        Base::Float(FloatKind::Double) => Type::DOUBLE,
        _ => return None,
    };
    Some((element, pointee.lanes))
}

/// Parses the pointee out of an OpenCL C type such as `uint*`, `float4*` or `float
/// __attribute__((ext_vector_type(4)))*`.
fn of_opencl_c(spelling: &[u8]) -> Option<(Type, u32)> {
    let spelling = str::from_utf8(spelling).ok()?.strip_suffix('*')?;
    let (element, lanes) = match spelling.split_once(' ') {
        Some((element, rest)) => {
            (element, rest.strip_prefix("__attribute__((ext_vector_type(")?.strip_suffix(")))")?)
        }
        None => spelling.split_at(spelling.trim_end_matches(|c: char| c.is_ascii_digit()).len()),
    };
    Some((
        llspv_llvm::scalar_type(element)?,
        if lanes.is_empty() { 1 } else { lanes.parse().ok()? },
    ))
}

/// Returns the pointee that a hint names. The passes do not legalise hints, so only those with a
/// legal element type are taken.
fn of_hint(module: &Module, hint: Type) -> Option<(Type, u32)> {
    let element = module.types.scalar(hint);
    let is_plain = matches!(
        module.types[element],
        TypeData::Int(16 | 32 | 64)
            | TypeData::Float(FloatKind::Half | FloatKind::Float | FloatKind::Double)
    );
    is_plain.then(|| (element, module.types.lanes(hint).unwrap_or(1)))
}
