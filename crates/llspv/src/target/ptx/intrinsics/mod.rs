//! Replaces the calls of `llvm.nvvm.*` intrinsics by inline assembly or by plain IR.
//!
//! Most of them are one instruction of PTX, so the call only gets another callee, and the body is
//! not rebuilt. [`table`] has a row for each family, in the notation that [`row`] describes.
//!
//! ```text
//! %y = call float @llvm.nvvm.add.rz.ftz.f(float %a, float %b)
//!   =>
//! %y = call float asm "add.rz.ftz.f32 $0, $1, $2;", "=f,f,f"(float %a, float %b)
//! ```

mod code;
mod pattern;
mod row;
mod signature;
mod table;
#[cfg(test)]
mod tests;

use std::collections::hash_map::Entry;

use llspv_ir::{
    Body, Builder, Constant, Edge, Fault, Func, Instruction, Module, Op, Result, Rewrite,
    SecondaryMap, Site, Type, Value, Visit,
};
use llspv_passes::{Context, is_bfloat, nothing};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::row::{Form, Instance};
use super::platform::Dialect;
use super::{Ptx, assembly};

const PREFIX: &str = "llvm.nvvm.";

/// The starts of the names of the intrinsics for tensor cores and the tensor memory accelerator.
const TENSOR_OPERATIONS: [&str; 11] = [
    "wmma.",
    "mma.",
    "hmma.",
    "imma.",
    "bmma.",
    "wgmma.",
    "tcgen05.",
    "ldmatrix.",
    "stmatrix.",
    "tensormap.",
    "cp.async.bulk.",
];

/// Replaces each call of an intrinsic of NVVM. One that is declared and not called needs no row.
pub(crate) fn lower(module: &mut Module, cx: &mut Context, ptx: &mut Ptx) -> Result<()> {
    let mut lowering = Lowering::default();
    for (func, function) in module.functions.iter() {
        if function.body.is_none() && module.function_name(func).starts_with(PREFIX.as_bytes()) {
            lowering.is_intrinsic[func] = true;
        }
    }
    if lowering.is_intrinsic.is_empty() {
        return Ok(());
    }
    for func in module.functions.keys() {
        let Some(mut body) = module.functions[func].body.take() else { continue };
        let is_done = lowering.replace_callees(module, ptx, func, &mut body);
        module.functions[func].body = Some(body);
        if !is_done? {
            cx.rewriter.rewrite(module, func, &mut lowering)?;
        }
    }
    Ok(())
}

#[derive(Default)]
struct Lowering {
    is_intrinsic: SecondaryMap<Func, bool>,
    /// The meaning of each intrinsic that has been called.
    instances: FxHashMap<Func, Instance>,
    /// The assembly for an intrinsic, by the index of its template and by which operands are
    /// immediate.
    callees: FxHashMap<(Func, usize, u32), Constant>,
}

impl Lowering {
    #[inline]
    fn called(&self, module: &Module, op: &Op) -> Option<Func> {
        let Op::Call { callee, .. } = *op else { return None };
        module.constants.function(callee).filter(|&func| self.is_intrinsic[func])
    }

    /// Checks each call in a body, and replaces the callee of those that are one piece of assembly.
    /// Returns whether all were.
    fn replace_callees(
        &mut self,
        module: &mut Module,
        ptx: &mut Ptx,
        caller: Func,
        body: &mut Body,
    ) -> Result<bool> {
        let mut is_done = true;
        for inst in body.insts.keys() {
            let Some(func) = self.called(module, &body[inst].op) else { continue };
            let Op::Call { math, site, args, .. } = body[inst].op else { continue };
            let signature = module.attributes[site].signature;
            let template = self
                .check_call(module, ptx, func, &body[args])
                .map_err(|fault| fault.at(Site::Inst(caller, body.origin(inst).inst())))?;
            match template.filter(|_| !self.instances[&func].has_bfloat) {
                Some(template) => {
                    let callee = self.callee(module, func, template, signature, &body[args]).into();
                    body.insts[inst].op = Op::Call { math, site, callee, args };
                }
                None => is_done = false,
            }
        }
        Ok(is_done)
    }

    /// Checks a call, and returns the index of the template that it uses, if that is known.
    fn check_call(
        &mut self,
        module: &Module,
        ptx: &mut Ptx,
        func: Func,
        args: &[Value],
    ) -> Result<Option<usize>> {
        let name = module.function_name(func).escape_ascii();
        let instance = match self.instances.entry(func) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(resolve(module, ptx, func)?),
        };
        if let Some(missing) =
            set_bits(instance.constant & !constant_arguments(module, args)).next()
        {
            let position = missing + 1;
            return Err(Fault::invalid(format!(
                "argument {position} of `{name}` must be a number"
            )));
        }
        Ok(match instance.row.form {
            Form::Assembly(_) | Form::Spelled(_) => Some(0),
            Form::Code(_) => None,
            Form::Chosen { by, templates } => match module.constants.bits(args[by]) {
                Some(mode) if mode >= templates.len() as u64 => {
                    return Err(Fault::unsupported(format!("`{name}` has no mode {mode}")));
                }
                mode => mode.map(|mode| mode as usize),
            },
        })
    }

    fn callee(
        &mut self,
        module: &mut Module,
        func: Func,
        template: usize,
        signature: Type,
        args: &[Value],
    ) -> Constant {
        let instance = &self.instances[&func];
        let immediates = instance.immediate & constant_arguments(module, args);
        *self.callees.entry((func, template, immediates)).or_insert_with(|| {
            let (text, effects) = (&instance.templates[template], instance.row.has_effect);
            let callee = assembly::callee(module, text, signature, effects);
            assembly::with_immediates(module, callee, immediates)
        })
    }
}

/// Returns a set with bit `n` for each argument `n` that is a number.
fn constant_arguments(module: &Module, args: &[Value]) -> u32 {
    let bit =
        |(index, &arg): (u32, &Value)| u32::from(module.constants.bits(arg).is_some()) << index;
    (0..u32::BITS).zip(args).map(bit).sum()
}

fn set_bits(set: u32) -> impl Iterator<Item = u32> {
    (0..u32::BITS - set.leading_zeros()).filter(move |index| set >> index & 1 != 0)
}

/// Finds the row that has an intrinsic's name and type, and checks that the device has it.
fn resolve(module: &Module, ptx: &mut Ptx, func: Func) -> Result<Instance> {
    let name = module.function_name(func);
    let (stem, name) = (&name[PREFIX.len()..], name.escape_ascii());
    let signature = module.functions[func].signature;
    let mut expected = None;
    for row in table::rows() {
        let Some(words) = pattern::matches(row.name, stem) else { continue };
        let instance = Instance::new(row, words);
        if !signature::fits(&module.types, signature, &instance.signature) {
            expected.get_or_insert(instance.signature);
            continue;
        }
        if ptx.dialect != Dialect::Nvvm && module.types.passes_pointer(signature) {
            let reason = "its pointers are into the address spaces of nvptx64";
            return Err(Fault::unsupported(format!("`{name}` needs another triple: {reason}")));
        }
        if row.ends_with_pascal && ptx.device.sm >= 70 {
            let message =
                format!("`{name}` needs a GPU before sm_70, and the GPU is {}", ptx.device);
            return Err(Fault::unsupported(message).note("use the form with `sync` and a mask"));
        }
        ptx.device.require(row.sm, row.version, format_args!("`{name}`"))?;
        let has_bfloat = module.types.parts(signature).any(|ty| is_bfloat(&module.types, ty));
        return Ok(Instance { has_bfloat, ..instance });
    }
    Err(match expected {
        Some(expected) => Fault::invalid(format!("`{name}` has no such type"))
            .note(format!("its type is `{}`", signature::describe(&expected))),
        None if TENSOR_OPERATIONS.iter().any(|start| stem.starts_with(start.as_bytes())) => {
            Fault::unsupported(format!("the tensor operation `{name}` is not supported"))
                .note("inline assembly can express it")
        }
        None => Fault::unsupported(format!("the intrinsic `{name}` is not supported")),
    })
}

/// Replaces the calls that take more than another callee.
impl Rewrite for Lowering {
    fn count_unchanged(&self, module: &Module, _: &Body, next: &[Instruction]) -> usize {
        next.iter().position(|it| self.called(module, &it.op).is_some()).unwrap_or(next.len())
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let (Some(func), Op::Call { args, .. }) = (self.called(b.module, &visit.op), visit.op)
        else {
            return Ok(None);
        };
        let (instance, args) =
            (&self.instances[&func], SmallVec::<[_; 8]>::from_slice(&b.body[args]));
        Ok(Some(match instance.row.form {
            Form::Code(build) => build(b, &instance.words, visit.ty, &args)?,
            Form::Chosen { by, .. } => choose(b, &instance.templates, args[by], visit.ty, &args),
            Form::Assembly(_) | Form::Spelled(_) => {
                // No register holds a `bfloat`, so the instruction gets its bits.
                let bits = |b: &mut Builder, ty| match is_bfloat(&b.module.types, ty) {
                    true => b.module.types.int(b.module.types.bits(ty) as u32),
                    false => ty,
                };
                let cast = |&arg: &Value| {
                    let ty = bits(b, b.type_of(arg));
                    b.bitcast(arg, ty)
                };
                let args = Vec::from_iter(args.iter().map(cast));
                let result = bits(b, visit.ty);
                let result = assembly::call(b, &instance.templates[0], result, &args);
                b.bitcast(result, visit.ty)
            }
        }))
    }
}

/// Branches to the template for a mode that is not a constant, as in Numba's unoptimised IR.
fn choose(b: &mut Builder, templates: &[String], mode: Value, ty: Type, args: &[Value]) -> Value {
    let (done, mode_type) = (b.label(), b.type_of(mode));
    let case = |index| Edge { value: b.number(mode_type, index as u64), block: b.label() };
    let cases = Vec::from_iter((0..templates.len()).map(case));
    b.switch(mode, cases[0].block, &cases[1..]);
    let arm = |(case, template): (&Edge, &String)| {
        b.begin(case.block);
        let result = assembly::effect(b, template, ty, args);
        b.jump(done);
        (result, case.block)
    };
    let results = Vec::from_iter(cases.iter().zip(templates).map(arm));
    b.begin(done);
    if ty == Type::VOID {
        return nothing(b);
    }
    let phi = b.phi(ty);
    results.into_iter().for_each(|(result, from)| b.incoming(phi, result, from));
    phi
}
