//! Gives each kernel only the kinds of parameter that a host can set.
//!
//! OpenCL's are numbers, handles, structs, and pointers to global, constant or local memory. Each
//! other kind becomes the one that has the same bytes, and the kernel starts by converting it back:
//!
//! | In the input | In the output |
//! |---|---|
//! | `i1` | `i8` |
//! | A generic pointer, or a private one that is not `byval` | A global pointer |
//! | `byval(T)`, where `T` is no struct | `byval({ T })` |
//! | An array or a struct, as a value | `byval` of a struct |
//!
//! A kernel whose address is taken is left alone, since that is the kernel of an enqueued block and
//! its arguments come from the device.

use llspv_ir::{
    AttributeData, AttributeFlags, AttributeList, AttributeSet, Builder, CastOp, Func, Inst,
    Module, PointeeRole, Predicate, Result, Rewrite, Type, TypeData, Value, Visit,
};

use crate::references::References;
use crate::{AddressSpaces, Context, outline_called_kernels};

/// Changes the parameters of the kernels that need it.
pub fn legalize_kernel_arguments(module: &mut Module, cx: &mut Context) -> Result<()> {
    let spaces = cx.legality.spaces;
    let mut kernels = Vec::from_iter(module.bodies().map(|(func, _)| func));
    kernels.retain(|&func| {
        module.functions[func].is_kernel()
            && (0..module.signature(func).1.len())
                .any(|at| legal_form(module, spaces, func, at).is_some())
    });
    if kernels.is_empty() {
        return Ok(());
    }
    let taken = References::of(module, &cx.legality).taken;
    kernels.retain(|&func| !taken.contains(func));
    if !module.callers(|callee| kernels.binary_search(&callee).is_ok()).is_empty() {
        outline_called_kernels(module)?;
    }
    for kernel in kernels {
        let declared = change_parameters(module, spaces, kernel);
        cx.rewriter.rewrite(module, kernel, &mut ConvertBack { declared })?;
    }
    Ok(())
}

/// Returns the type and the attributes that a parameter must have, unless it has them.
fn legal_form(
    module: &mut Module,
    spaces: AddressSpaces,
    kernel: Func,
    index: usize,
) -> Option<(Type, AttributeData)> {
    let ty = module.signature(kernel).1[index];
    let data = module.attributes.of_param(module.functions[kernel].attributes, index);
    let types = &mut module.types;
    let (space, flat) = (types.address_space(ty), [Some(spaces.private), Some(spaces.generic)]);
    let copied = match data.pointee {
        _ if ty == Type::I1 => {
            return Some((
                Type::I8,
                AttributeData { flags: AttributeFlags::empty(), ..data.clone() },
            ));
        }
        _ if types.is_aggregate(ty) => ty,
        _ if !flat.contains(&space) => return None,
        Some((PointeeRole::ByVal | PointeeRole::ByRef, copied)) => copied,
        _ => return Some((types.pointer(spaces.global), data.clone())),
    };
    let is_struct = matches!(types[copied], TypeData::Struct { .. });
    let pointee =
        Some((PointeeRole::ByVal, if is_struct { copied } else { types.tuple(&[copied]) }));
    let private = types.pointer(spaces.private);
    ((ty, data.pointee) != (private, pointee)).then(|| {
        let align = data.align.or(Some(types.align(copied)));
        (private, AttributeData { pointee, align, ..data.clone() })
    })
}

/// Gives a kernel and its body the legal parameters, and returns the types that they had.
fn change_parameters(module: &mut Module, spaces: AddressSpaces, kernel: Func) -> Vec<Type> {
    let (result, declared) = module.signature(kernel);
    let (declared, mut params) = (declared.to_vec(), declared.to_vec());
    let mut sets = module.attributes[module.functions[kernel].attributes].to_vec();
    sets.resize(AttributeList::FIRST_PARAM + params.len(), AttributeSet::EMPTY);
    for (index, set) in sets[AttributeList::FIRST_PARAM..].iter_mut().enumerate() {
        if let Some((ty, data)) = legal_form(module, spaces, kernel, index) {
            (params[index], *set) = (ty, module.attributes.set(data));
        }
    }
    let function = &mut module.functions[kernel];
    function.signature = module.types.function(result, &params);
    function.attributes = module.attributes.list(&sets);
    let body = function.body.as_mut().expect("it is a definition");
    (0..).zip(params).for_each(|(index, ty)| body.insts[Inst::from_u32(index)].ty = ty);
    declared
}

/// Converts each parameter to the type that the code expects.
struct ConvertBack {
    declared: Vec<Type>,
}

impl Rewrite for ConvertBack {
    fn parameter(&mut self, b: &mut Builder, index: usize, param: Value) -> Result<Value> {
        Ok(match self.declared[index] {
            Type::I1 => b.compare(Predicate::Ne, param, 0),
            ty if b.module.types.is_aggregate(ty) => b.load(ty, param, b.module.types.align(ty)),
            ty => b.cast(CastOp::AddrSpaceCast, param, ty),
        })
    }

    fn instruction(&mut self, _: &mut Builder, _: Visit) -> Result<Option<Value>> {
        Ok(None)
    }
}
