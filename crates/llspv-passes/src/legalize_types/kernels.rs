//! The host passes a kernel's arguments as bytes in the layout of their types. A parameter that
//! would not keep that layout is passed as C passes a struct, and loaded.

use llspv_ir::{
    AttributeData, AttributeList, AttributeSet, Builder, Func, Module, Op, PointeeRole, Result,
    Rewrite, Rewriter, SecondaryMap, Type, Types, Value, Visit,
};

use super::facts::Facts;
use crate::thunks::{copy_byval_arguments, forward, split};

pub(super) fn legalize(module: &mut Module, rewriter: &mut Rewriter, facts: &Facts) -> Result<()> {
    let mut inner = SecondaryMap::new();
    let mut kernels = Vec::new();
    for func in module.functions.keys() {
        let function = &module.functions[func];
        if function.is_kernel()
            && function.body.is_some()
            && module.signature(func).1.iter().any(|&ty| goes_by_memory(&module.types, facts, ty))
        {
            inner[func] = Some(split(module, func, function.signature));
            kernels.push(func);
        }
    }
    if kernels.is_empty() {
        return Ok(());
    }
    let callers = module.callers(|callee| inner[callee].is_some());
    for func in callers.into_iter().filter(|&func| inner[func].is_none()) {
        rewriter.rewrite(module, func, &mut Redirect { inner: &inner, is_entry: false })?;
    }
    for kernel in kernels {
        change_signature(module, facts, kernel);
        forward(module, kernel, kernel);
        rewriter.rewrite(module, kernel, &mut Redirect { inner: &inner, is_entry: true })?;
    }
    Ok(())
}

/// A narrow integer only gains spare bits.
fn goes_by_memory(types: &Types, facts: &Facts, ty: Type) -> bool {
    let widens = types.int_bits(ty).is_some_and(|bits| bits <= 64)
        && types.size(ty) == types.store_size(ty).next_power_of_two();
    facts.is_split(ty) && !widens
}

fn change_signature(module: &mut Module, facts: &Facts, kernel: Func) {
    let (result, params) = module.signature(kernel);
    let mut params = params.to_vec();
    let mut sets = module.attributes[module.functions[kernel].attributes].to_vec();
    sets.resize(AttributeList::FIRST_PARAM + params.len(), AttributeSet::EMPTY);
    let types = &mut module.types;
    for (param, set) in params.iter_mut().zip(&mut sets[AttributeList::FIRST_PARAM..]) {
        if goes_by_memory(types, facts, *param) {
            let pointee = Some((PointeeRole::ByVal, types.tuple(&[*param])));
            let align = Some(types.align(*param));
            *set = module.attributes.set(AttributeData { pointee, align, ..Default::default() });
            *param = types.pointer(types.data_layout().alloca_space);
        }
    }
    module.functions[kernel].signature = types.function(result, &params);
    module.functions[kernel].attributes = module.attributes.list(&sets);
}

/// Sends the calls of a kernel to the function that now has its code.
struct Redirect<'a> {
    inner: &'a SecondaryMap<Func, Option<Func>>,
    /// Whether the caller is the kernel itself, which has the new parameters.
    is_entry: bool,
}

impl Rewrite for Redirect<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Call { callee, args, .. } = visit.op else { return Ok(None) };
        let kernel = b.module.constants.function(callee);
        let Some((kernel, inner)) = kernel.and_then(|it| Some((it, self.inner[it]?))) else {
            return Ok(None);
        };
        let (mut args, params) = (b.body[args].to_vec(), b.module.signature(inner).1.to_vec());
        args.truncate(params.len());
        if !self.is_entry {
            copy_byval_arguments(b, kernel, &mut args);
        }
        for (arg, ty) in args.iter_mut().zip(params) {
            if b.type_of(*arg) != ty {
                *arg = b.load(ty, *arg, b.module.types.align(ty));
            }
        }
        Ok(Some(b.call(inner, &args)))
    }
}
