//! The pass `copy-printf-strings`, which gives `printf` its strings in constant memory.
//!
//! SPIR-V's `printf` reads strings only from the constant address space, unless
//! `SPV_EXT_relaxed_printf_string_address_space` is allowed. Some front ends put string literals
//! elsewhere. Where the format is such a literal, it and every other literal among the arguments is
//! copied, and the call goes to a declaration that takes a constant pointer:
//!
//! ```text
//! @text = private addrspace(1) constant [3 x i8] c"hi\00"
//! %n = call i32 (ptr addrspace(1), ...) @printf(ptr addrspace(1) @text)
//! ;  =>
//! @0 = private addrspace(2) constant [3 x i8] c"hi\00"
//! %n = call i32 (ptr addrspace(2), ...) @_Z18__spirv_ocl_printfPU3AS2Kcz.1(ptr addrspace(2) @0)
//! ```
//!
//! This is a local rewrite of each call. A call whose format is not a literal is left as it is.

use llspv_ir::{
    Builder, CastOp, ConstantKind, Func, Function, Global, GlobalVariable, Linkage, Module, Op,
    Result, Rewrite, Symbol, Type, TypeData, Value, Visit,
};
use llspv_passes::Context;
use rustc_hash::FxHashMap;

use crate::source::opencl::builtins::is_printf;
use crate::space;

/// Runs the pass.
pub(crate) fn copy_strings(module: &mut Module, cx: &mut Context) -> Result<()> {
    if cx.legality.printf_from_any_space {
        return Ok(());
    }
    let mut rewrite = CopyStrings::default();
    for func in module.functions.keys() {
        let (result, params) = module.signature(func);
        let format = params.first().and_then(|&ty| module.types.address_space(ty));
        if result == Type::I32
            && format.is_some_and(|space| space != space::CONSTANT)
            && is_printf(module, func)
        {
            rewrite.variants.insert(func, None);
        }
    }
    if rewrite.variants.is_empty() {
        return Ok(());
    }
    let callers = module.callers(|callee| rewrite.variants.contains_key(&callee));
    callers.into_iter().try_for_each(|func| cx.rewriter.rewrite(module, func, &mut rewrite))
}

#[derive(Default)]
struct CopyStrings {
    /// Each declaration of `printf` whose format is outside constant memory, with its variant for
    /// constant memory once a call has needed one.
    variants: FxHashMap<Func, Option<Func>>,
    /// The copy of each string that has been copied.
    copies: FxHashMap<Global, Global>,
}

impl Rewrite for CopyStrings {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Call { callee, args, .. } = visit.op else { return Ok(None) };
        let func = b.module.constants.function(callee).filter(|it| self.variants.contains_key(it));
        let Some(func) = func.filter(|_| visit.ty == Type::I32) else { return Ok(None) };
        let mut args = b.body[args].to_vec();
        if args.len() < b.module.signature(func).1.len()
            || args.first().is_none_or(|&format| constant_string(b, format).is_none())
        {
            return Ok(None);
        }
        for arg in &mut args {
            if let Some(string) = constant_string(b, *arg) {
                let copy = *self
                    .copies
                    .entry(string)
                    .or_insert_with(|| copy_to_constant(b.module, string));
                *arg = b.module.global_address(copy).into();
            }
        }
        let format = b.type_of(args[0]);
        let variant = self.variants.entry(func).or_default();
        let variant = *variant.get_or_insert_with(|| declare_variant(b.module, func, format));
        Ok(Some(b.call(variant, &args)))
    }
}

/// Returns the constant array of bytes that `pointer` is the start of, looking through a few casts
/// and zero offsets. Returns `None` if it is not known to be one.
fn constant_string(b: &Builder, mut pointer: Value) -> Option<Global> {
    const MOST_CASTS: usize = 4;
    for _ in 0..MOST_CASTS {
        let (op, pool) = match pointer.constant().map(|it| &b.module.constants[it].kind) {
            Some(&ConstantKind::Global(global)) => {
                let data = &b.module.globals[global];
                let is_text = matches!(
                    b.module.types[data.value_type],
                    TypeData::Array { element: Type::I8, .. }
                );
                return (is_text && data.is_constant && data.initializer.is_some())
                    .then_some(global);
            }
            Some(ConstantKind::Expr(expr)) => (expr.op, &expr.pool[..]),
            _ => (b.definition(pointer)?, &b.body.values[..]),
        };
        pointer = match op {
            Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. } => value,
            Op::Gep { base, indices, .. }
                if pool[indices.range()].iter().all(|&at| b.is_zero(at)) =>
            {
                base
            }
            _ => return None,
        };
    }
    None
}

fn copy_to_constant(module: &mut Module, string: Global) -> Global {
    let GlobalVariable { value_type, initializer, .. } = module.globals[string];
    module.globals.push(GlobalVariable {
        linkage: Linkage::Private,
        is_constant: true,
        initializer,
        ..GlobalVariable::new(Symbol::EMPTY, value_type, space::CONSTANT)
    })
}

/// Declares a `printf` whose format has the type `format`. The suffix keeps its name unique.
fn declare_variant(module: &mut Module, func: Func, format: Type) -> Func {
    let name = module
        .symbols
        .intern(format!("_Z18__spirv_ocl_printfPU3AS2Kcz.{}", func.as_u32()).as_bytes());
    let signature =
        TypeData::Function { result: Type::I32, params: [format].into(), variadic: true };
    let (signature, convention) =
        (module.types.intern(signature), module.functions[func].convention);
    module.functions.push(Function { convention, ..Function::new(name, signature) })
}
