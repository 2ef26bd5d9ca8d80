//! What a function's declaration alone says that its parameters point to.

use llspv_ir::{FloatKind, Func, MdKind, Module, Type, TypeData};
use smallvec::SmallVec;

use crate::source::mangling::{Base, SourceType, demangle};
use crate::space;

pub(super) type Pointees = SmallVec<[Option<Type>; 16]>;

/// A linked function goes only by its attributes and its name, which both sides of a link see.
pub(super) fn parameter_pointees(module: &mut Module, func: Func, is_linked: bool) -> Pointees {
    let found = find(module, func, is_linked);
    let mut build = |(ty, lanes)| if lanes == 1 { ty } else { module.types.vector(ty, lanes) };
    found.into_iter().map(|found| found.map(&mut build)).collect()
}

/// This and the functions below give an element and its number of lanes.
fn find(module: &Module, func: Func, is_linked: bool) -> SmallVec<[Option<(Type, u32)>; 16]> {
    let function = &module.functions[func];
    let params = module.signature(func).1;
    let is_pointer = |index: usize| module.types.address_space(params[index]).is_some();
    if !(0..params.len()).any(is_pointer) {
        return SmallVec::new();
    }
    // Only a block's kernel takes a generic pointer, and `OpEnqueueKernel` passes it bytes.
    if function.is_kernel() && module.types.address_space(params[0]) == Some(space::GENERIC) {
        return (0..params.len()).map(|index| is_pointer(index).then_some((Type::I8, 1))).collect();
    }
    let mangled = demangle(module.function_name(func)).and_then(|name| name.params);
    let mangled = mangled.filter(|mangled| mangled.len() == params.len());
    let base_types = function.attachments.get(MdKind::KernelArgBaseType);
    let spelled = |index: usize| {
        let from_name = mangled.as_ref().and_then(|mangled| of_mangled(mangled[index]));
        let from_metadata = || of_opencl_c(module.md_string(base_types?, index)?);
        let from_hint = || of_hint(module, (*function.pointee_hints.get(index)?)?);
        if is_linked { from_name } else { from_name.or_else(from_metadata).or_else(from_hint) }
    };
    (0..params.len())
        .map(|index| match module.attributes.of_param(function.attributes, index).pointee {
            _ if !is_pointer(index) => None,
            Some((_, ty)) => Some((ty, 1)),
            None => spelled(index).filter(|&(_, lanes)| matches!(lanes, 1..=4 | 8 | 16)),
        })
        .collect()
}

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

/// `uint*`, `float4*`, or `float __attribute__((ext_vector_type(4)))*`.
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

/// Hints are not legalised, so only those that need not be are taken.
fn of_hint(module: &Module, hint: Type) -> Option<(Type, u32)> {
    let element = module.types.scalar(hint);
    let is_plain = matches!(
        module.types[element],
        TypeData::Int(16 | 32 | 64)
            | TypeData::Float(FloatKind::Half | FloatKind::Float | FloatKind::Double)
    );
    is_plain.then(|| (element, module.types.lanes(hint).unwrap_or(1)))
}
