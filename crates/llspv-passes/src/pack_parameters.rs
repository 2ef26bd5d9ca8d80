//! Packs the last parameters of a function into a struct, if it has more than the target allows.
//!
//! If the limit were two:
//!
//! ```text
//! define i32 @f(i32 %a, i32 %b, i32 %c) {
//!   ...
//!
//! =>
//!
//! define i32 @f(i32 %a, { i32, i32 } %rest) {
//!   %b = extractvalue { i32, i32 } %rest, 0
//!   %c = extractvalue { i32, i32 } %rest, 1
//!   ...
//! ```
//!
//! Each direct call builds the struct. The new signature depends only on the old one, so a
//! declaration in one module still agrees with the definition in another. The parameters of a
//! kernel are set by the host, so they stay as they are, as do those of intrinsics and variadic
//! functions.

use llspv_ir::{
    AttributeList, Body, Builder, EntityRef, EntitySet, Func, Inst, Module, Op, Result, Rewrite,
    Type, TypeData, Value, Visit,
};

use crate::Context;
use crate::thunks::{copy_byval_arguments, with_last_parameter};

/// Changes the functions that have too many parameters, and their calls.
pub fn pack_parameters(module: &mut Module, cx: &mut Context) -> Result<()> {
    // This many parameters stay as they are, and the struct comes after them.
    let kept = cx.legality.sizes.parameters - 1;
    let mut packed = EntitySet::new();
    for func in module.functions.keys() {
        let function = &module.functions[func];
        if let TypeData::Function { result, ref params, variadic: false } =
            module.types[function.signature]
            && params.len() > kept + 1
            && !function.is_kernel()
            && !module.function_name(func).starts_with(b"llvm.")
        {
            change_signature(module, func, result, params.to_vec(), kept);
            packed.insert(func);
        }
    }
    if packed.is_empty() {
        return Ok(());
    }
    for func in module.callers(|callee| packed.contains(callee)) {
        cx.rewriter.rewrite(module, func, &mut PackArguments(&packed))?;
    }
    for func in packed.iter() {
        let mut sets = module.attributes[module.functions[func].attributes].to_vec();
        sets.truncate(AttributeList::FIRST_PARAM + kept);
        module.functions[func].attributes = module.attributes.list(&sets);
    }
    Ok(())
}

fn change_signature(
    module: &mut Module,
    func: Func,
    result: Type,
    mut params: Vec<Type>,
    kept: usize,
) {
    let surplus = params.split_off(kept);
    params.push(module.types.tuple(&surplus));
    let function = &mut module.functions[func];
    function.signature = module.types.function(result, &params);
    function.pointee_hints = Box::default();
    let unpack = |body: &mut Body| {
        for (index, &ty) in (0..).zip(&surplus) {
            body.push(Op::ExtractValue { aggregate: Inst::new(kept).into(), index }, ty);
        }
    };
    function.body = function.body.take().map(|old| with_last_parameter(&old, &params, unpack));
}

/// Makes the calls of the given functions pass their last arguments in a struct.
struct PackArguments<'a>(&'a EntitySet<Func>);

impl Rewrite for PackArguments<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Call { callee, args, .. } = visit.op else { return Ok(None) };
        let Some(func) = b.module.constants.function(callee).filter(|&it| self.0.contains(it))
        else {
            return Ok(None);
        };
        let mut args = b.body[args].to_vec();
        copy_byval_arguments(b, func, &mut args);
        let kept = b.module.signature(func).1.len() - 1;
        let surplus = args.split_off(kept);
        args.push(b.compose(b.module.signature(func).1[kept], &surplus));
        Ok(Some(b.call(func, &args)))
    }
}
