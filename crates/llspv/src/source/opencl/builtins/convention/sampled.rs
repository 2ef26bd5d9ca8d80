//! Moves each call of `__spirv_SampledImage` to the place where its result is used.
//!
//! SPIR-V lets only image instructions in the same block use the result of `OpSampledImage`, but
//! LLVM may hoist the call. So each such instruction gets a call of its own:
//!
//! ```text
//!   %s = call @__spirv_SampledImage(%image, %sampler)
//!   br label %loop
//! loop:
//!   %texel = call @__spirv_ImageSampleExplicitLod(%s, …)
//!   =>
//!   br label %loop
//! loop:
//!   %s = call @__spirv_SampledImage(%image, %sampler)
//!   %texel = call @__spirv_ImageSampleExplicitLod(%s, …)
//! ```
//!
//! Any other use, such as a phi or a store, gets an `OpCopyObject` of the result, which is an
//! ordinary value.

use llspv_ir::{
    Body, Builder, EntityRef, EntitySet, Func, Inst, Module, Op, Result, Rewrite, Rewriter, Type,
    TypeData, Value, Visit,
};
use smallvec::SmallVec;

use super::names;
use crate::source::mangling::demangle;

#[derive(Default)]
struct Localize {
    /// The declarations of `__spirv_SampledImage`.
    makers: EntitySet<Func>,
    /// The declarations of the builtins that take a sampled image.
    readers: EntitySet<Func>,
    /// The values of the current function that are used other than as a reader's sampled image.
    escaping: EntitySet<Inst>,
}

pub fn localize_sampled_images(module: &mut Module) -> Result<()> {
    let mut pass = Localize::default();
    for (func, function) in module.functions.iter().filter(|it| it.1.body.is_none()) {
        let symbol = &module.symbols[function.name];
        let has_handle = || {
            module
                .types
                .parts(function.signature)
                .any(|ty| matches!(module.types[ty], TypeData::Target(_)))
        };
        if has_handle() && symbol.array_windows().any(|word| word == b"Image") {
            let name = demangle(symbol).map_or(symbol, |demangled| demangled.name);
            match &*names::split(&String::from_utf8_lossy(name)).0 {
                "__spirv_SampledImage" if module.signature(func).0 != Type::VOID => {
                    pass.makers.insert(func)
                }
                "__spirv_ImageSampleExplicitLod" | "__spirv_Image" => pass.readers.insert(func),
                _ => false,
            };
        }
    }
    if pass.makers.is_empty() {
        return Ok(());
    }
    let mut rewriter = Rewriter::default();
    for func in module.functions.keys() {
        let Some(body) = &module.functions[func].body else { continue };
        if body.insts.keys().any(|inst| call(module, body, inst, &pass.makers).is_some()) {
            pass.find_escaping(module, body);
            rewriter.rewrite(module, func, &mut pass)?;
        }
    }
    Ok(())
}

/// Returns the callee and the arguments, if the instruction calls one of `among` with the type that
/// it is declared with.
fn call<'a>(
    module: &Module,
    body: &'a Body,
    inst: Inst,
    among: &EntitySet<Func>,
) -> Option<(Func, &'a [Value])> {
    let Op::Call { callee, args, site, .. } = body[inst].op else { return None };
    let func = module.constants.function(callee).filter(|&func| among.contains(func))?;
    let is_exact = module.attributes[site].signature == module.functions[func].signature;
    is_exact.then(|| (func, &body[args]))
}

impl Localize {
    fn find_escaping(&mut self, module: &Module, body: &Body) {
        self.escaping.clear();
        for inst in body.insts.keys() {
            let mut escape = |value: Value| _ = value.inst().map(|it| self.escaping.insert(it));
            match call(module, body, inst, &self.readers) {
                Some((_, args)) => args.iter().skip(1).copied().for_each(escape),
                None => body.for_each_operand(inst, &mut escape),
            }
        }
    }
}

impl Rewrite for Localize {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let mapped = |args: &[Value]| -> SmallVec<[Value; 6]> {
            args.iter().map(|&arg| arg.inst().map_or(arg, |inst| visit.mapped(inst))).collect()
        };
        if let Some((maker, args)) = call(b.module, visit.old, visit.inst, &self.makers) {
            if !self.escaping.contains(visit.inst) {
                return Ok(Some(b.poison(visit.ty)));
            }
            let made = b.call(maker, &mapped(args));
            // The suffix only tells apart the copies of different types.
            let name = format!("__spirv_CopyObject_RP{}", maker.index());
            let copy = b.declare(&name, visit.ty, &[visit.ty]);
            return Ok(Some(b.call(copy, &[made])));
        }
        let Some((reader, args)) = call(b.module, visit.old, visit.inst, &self.readers) else {
            return Ok(None);
        };
        let source = args.first().and_then(|image| image.inst());
        let Some((maker, parts)) =
            source.and_then(|it| call(b.module, visit.old, it, &self.makers))
        else {
            return Ok(None);
        };
        let mut args = mapped(args);
        args[0] = b.call(maker, &mapped(parts));
        Ok(Some(b.call(reader, &args)))
    }
}
