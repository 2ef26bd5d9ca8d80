//! Passes a kernel's parameter of an illegal type in memory, as C passes a struct.
//!
//! The host gives each argument as bytes in the layout of its type, and the later steps would
//! change that layout. The kernel's code therefore moves to an inner function, and the kernel loads
//! the argument and calls that:
//!
//! ```text
//! define spir_kernel void @k(<5 x i32> %v) { ... }
//!     =>
//! define internal spir_func void @k.inner(<5 x i32> %v) { ... }
//!
//! define spir_kernel void @k(ptr byval({ <5 x i32> }) align 32 %p) {
//!   %v = load <5 x i32>, ptr %p, align 32
//!   call spir_func void @k.inner(<5 x i32> %v)
//!   ret void
//! }
//! ```
//!
//! Calls of the kernel from inside the module go straight to the inner function.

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
            && module.signature(func).1.iter().any(|&ty| needs_byval(&module.types, facts, ty))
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

/// Whether a parameter of this type must be passed in memory. An integer such as `i24` need not be:
/// promoting it only makes use of its padding, so its size stays the same.
fn needs_byval(types: &Types, facts: &Facts, ty: Type) -> bool {
    let widens = types.int_bits(ty).is_some_and(|bits| bits <= 64)
        && types.size(ty) == types.store_size(ty).next_power_of_two();
    facts.splits_access(ty) && !widens
}

/// Turns each parameter that must be passed in memory into a `byval` pointer.
fn change_signature(module: &mut Module, facts: &Facts, kernel: Func) {
    let (result, params) = module.signature(kernel);
    let mut params = params.to_vec();
    let mut sets = module.attributes[module.functions[kernel].attributes].to_vec();
    sets.resize(AttributeList::FIRST_PARAM + params.len(), AttributeSet::EMPTY);
    let types = &mut module.types;
    for (param, set) in params.iter_mut().zip(&mut sets[AttributeList::FIRST_PARAM..]) {
        if needs_byval(types, facts, *param) {
            let pointee = Some((PointeeRole::ByVal, types.tuple(&[*param])));
            let align = Some(types.align(*param));
            *set = module.attributes.set(AttributeData { pointee, align, ..Default::default() });
            *param = types.pointer(types.data_layout().alloca_space);
        }
    }
    module.functions[kernel].signature = types.function(result, &params);
    module.functions[kernel].attributes = module.attributes.list(&sets);
}

/// The rewrite that sends each call of a changed kernel to its inner function.
struct Redirect<'a> {
    /// The inner function of each changed kernel.
    inner: &'a SecondaryMap<Func, Option<Func>>,
    /// Whether the caller is the kernel itself, whose `byval` parameters must be loaded.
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
