//! Gives a module for `spirv64-amd-amdhsa` the forms that AMD's HIP runtime looks for.
//!
//! That runtime turns SPIR-V back into LLVM IR for the GPU at hand, and recognises what SPIR-V
//! cannot say by conventions that it shares with LLVM's back end:
//!
//! ```text
//! @tile = external addrspace(3) global [0 x i32]          ; the launch gives its size
//! define spir_kernel void @k(ptr addrspace(2) byref(%s) %argument)
//! declare void @llvm.trap()
//! declare i1 @llvm.amdgcn.is.shared(ptr)
//!   =>
//! @tile = external addrspace(3) global [4294967295 x i32]
//! define spir_kernel void @k(ptr addrspace(2) byval(%s) %argument)
//! declare void @spirv.llvm_trap()
//! declare i1 @spirv.llvm_amdgcn_is_shared(ptr addrspace(4))
//! ```
//!
//! The intrinsics that llspv does not know keep their names until they are written, so that no pass
//! changes their types. They are then imported under their [`import_name`].

use llspv_ir::{
    AttributeData, Builder, CastOp, Func, Module, Op, PointeeRole, Result, Rewrite, Type, TypeData,
    Value, Visit,
};
use llspv_passes::Context;

use crate::space;

/// The intrinsics that llspv would replace by something weaker than what the GPU has.
const NATIVE_INTRINSICS: [&[u8]; 4] =
    [b"llvm.trap", b"llvm.debugtrap", b"llvm.readcyclecounter", b"llvm.readsteadycounter"];

/// The intrinsics that ask which memory a flat pointer points to.
const FLAT_INTRINSICS: [&[u8]; 2] = [b"llvm.amdgcn.is.shared", b"llvm.amdgcn.is.private"];

/// The variables from which the runtime learns the options that the source was compiled with.
const OPTION_RECORDS: [&[u8]; 2] = [b"llvm.embedded.module", b"llvm.cmdline"];

/// Whether the vendor in the module's triple is AMD.
pub(crate) fn is_for_amd(module: &Module) -> bool {
    module.symbols[module.triple].split(|&byte| byte == b'-').nth(1) == Some(b"amd")
}

/// Returns the name by which the runtime knows an intrinsic, such as `spirv.llvm_trap`.
pub(crate) fn import_name(intrinsic: &[u8]) -> Vec<u8> {
    let name = intrinsic.iter().map(|&byte| if byte == b'.' { b'_' } else { byte });
    b"spirv.".iter().copied().chain(name).collect()
}

pub(crate) fn read_conventions(module: &mut Module, cx: &mut Context) -> Result<()> {
    if !is_for_amd(module) {
        return Ok(());
    }
    adjust_variables(module);
    for func in module.functions.keys() {
        if module.functions[func].is_kernel() {
            pass_arguments_by_value(module, func);
        } else if NATIVE_INTRINSICS.contains(&module.function_name(func)) {
            import_as_function(module, func);
        }
    }
    pass_flat_pointers(module, cx)
}

fn import_as_function(module: &mut Module, intrinsic: Func) {
    let name = import_name(module.function_name(intrinsic));
    module.functions[intrinsic].name = module.symbols.fresh(name);
}

/// Gives a generic pointer to each of the [`FLAT_INTRINSICS`]. Flat is address space 0 on the GPU,
/// but here that is private, and the runtime makes generic pointers flat.
fn pass_flat_pointers(module: &mut Module, cx: &mut Context) -> Result<()> {
    let [flat, generic] = [space::PRIVATE, space::GENERIC].map(|it| module.types.pointer(it));
    let takes_flat = |&func: &Func| {
        FLAT_INTRINSICS.contains(&module.function_name(func))
            && module.signature(func) == (Type::I1, &[flat][..])
    };
    let intrinsics = Vec::from_iter(module.functions.keys().filter(takes_flat));
    if intrinsics.is_empty() {
        return Ok(());
    }
    let [old, new] = [flat, generic].map(|ty| module.types.function(Type::I1, &[ty]));
    for &func in &intrinsics {
        import_as_function(module, func);
        module.functions[func].signature = new;
    }
    let callers = module.callers(|callee| intrinsics.contains(&callee));
    let mut pass = FlatPointers { intrinsics, old, generic };
    callers.into_iter().try_for_each(|func| cx.rewriter.rewrite(module, func, &mut pass))
}

/// Casts the argument in each call of the `intrinsics` that has their `old` signature.
struct FlatPointers {
    intrinsics: Vec<Func>,
    old: Type,
    generic: Type,
}

impl Rewrite for FlatPointers {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Call { site, callee, args, .. } = visit.op else { return Ok(None) };
        let callee = b.module.constants.function(callee).filter(|callee| {
            self.intrinsics.contains(callee) && b.module.attributes[site].signature == self.old
        });
        Ok(callee.map(|callee| {
            let pointer = b.cast(CastOp::AddrSpaceCast, b.body[args][0], self.generic);
            b.call(callee, &[pointer])
        }))
    }
}

/// Gives the empty arrays that mean something a length, since SPIR-V has no empty array. It
/// also marks the [`OPTION_RECORDS`] as known outside the module, which keeps them.
fn adjust_variables(module: &mut Module) {
    for global in module.globals.keys() {
        let data = &mut module.globals[global];
        let is_record = OPTION_RECORDS.contains(&&module.symbols[data.name]);
        data.externally_initialized |= is_record;
        let TypeData::Array { element, len: 0 } = module.types[data.value_type] else { continue };
        if data.space == space::LOCAL && data.initializer.is_none() {
            module.globals[global].value_type = module.types.array(element, u32::MAX.into());
        } else if is_record {
            let ty = module.types.array(Type::I8, 1);
            let data = &mut module.globals[global];
            data.value_type = ty;
            data.initializer = data.initializer.map(|_| module.constants.zero(&module.types, ty));
        }
    }
}

/// Turns `byref` into `byval`, which SPIR-V has. The runtime turns it back.
fn pass_arguments_by_value(module: &mut Module, kernel: Func) {
    let mut sets = module.attributes[module.functions[kernel].attributes].to_vec();
    for set in &mut sets {
        let data = &module.attributes[*set];
        if let Some(ty) = data.pointee_as(PointeeRole::ByRef) {
            let data = AttributeData { pointee: Some((PointeeRole::ByVal, ty)), ..data.clone() };
            *set = module.attributes.set(data);
        }
    }
    module.functions[kernel].attributes = module.attributes.list(&sets);
}
