//! Keeps poison away from every `freeze`, for targets that have no such instruction.
//!
//! The emitter passes the operand of a `freeze` on unchanged. That is right only if the operand is
//! never poison, and a driver that is built on LLVM turns each undefined result of SPIR-V back into
//! poison. So [`flow`] finds everything that can reach a `freeze`, and this pass makes it defined:
//!
//! ```text
//! %sum = add nsw i32 %x, 1                  %sum = add i32 %x, 1
//! %bit = lshr i32 %sum, %n          =>      %amount = and i32 %n, 31
//! %safe = freeze i32 %bit                   %bit = lshr i32 %sum, %amount
//!                                           %safe = freeze i32 %bit
//! ```
//!
//! | Source of poison or `undef` | What it becomes |
//! |---|---|
//! | `nsw`, `exact`, `inbounds` and the other flags on integers; `nnan` and `ninf` | The flag is dropped |
//! | A shift by too much, or a lane that the vector lacks | The amount or the index is put in range |
//! | `fptosi` or `fptoui` of a number out of range | Zero is converted instead |
//! | `undef` or `poison` in an operand, a shuffle's mask or an initializer | Zero |
//! | A local variable that is read before it is written | The variable is cleared |
//!
//! The pass runs after the expansions, so it sees an intrinsic that can give poison, such as
//! `llvm.ushl.sat`, as the instructions above. The intrinsics that stay give none, because the
//! emitter passes on neither their fast-math flags nor an argument such as that of `llvm.ctlz`.
//!
//! Other code keeps its flags. A module without a `freeze` is not read at all.

mod flow;

use llspv_ir::{
    BinaryOp, Body, Builder, CastOp, Constant, ConstantKind, EntitySet, FastMath, Flags, Inst,
    Intrinsic, Module, Op, Result, Rewrite, Type, Value, Visit,
};
use rustc_hash::FxHashMap;

use self::flow::{Mark, Marks};
use crate::expand::floats::zero_unless_it_fits;
use crate::expand::lane_indices::{is_below, is_in_range, keep_below, push_in_range};
use crate::expand::memory;
use crate::opaque::{is_handle, types_holding};
use crate::{Context, Legality, MemoryModel};

/// Makes each value that can reach a `freeze` free of poison and `undef`.
pub fn legalize_freeze(module: &mut Module, cx: &mut Context) -> Result<()> {
    if !module.bodies().any(|(_, body)| body.has_freeze) {
        return Ok(());
    }
    let reached = flow::find(module, &cx.legality);
    let mut zeros = Zeros::new(module, &cx.legality);
    if reached.initializers {
        zeros.define_initializers(module);
    }
    for (func, marks) in &reached.functions {
        let Some(mut body) = module.functions[*func].body.take() else { continue };
        let mut guarded = EntitySet::new();
        for (inst, &mark) in marks.iter().filter(|entry| !entry.1.is_empty()) {
            if mark.contains(Mark::CONSTANTS) {
                body.map_operands(inst, |value| {
                    value.constant().map_or(value, |it| zeros.define(module, it).into())
                });
            }
            if mark.contains(Mark::VALUE) {
                drop_promises(&mut body.insts[inst].op);
            }
            if needs_guard(module, &body, inst, marks, &zeros, &cx.legality) {
                guarded.insert(inst);
            }
        }
        module.functions[*func].body = Some(body);
        if !guarded.is_empty() {
            cx.rewriter.rewrite(module, *func, &mut Guard { guarded, legality: &cx.legality })?;
        }
    }
    Ok(())
}

/// Removes the flags that make the result poison if the operands are not as promised.
fn drop_promises(op: &mut Op) {
    match op {
        Op::Binary { flags, math, .. }
        | Op::Cast { flags, math, .. }
        | Op::Compare { flags, math, .. } => {
            *flags = Flags::empty();
            *math -= FastMath::NNAN | FastMath::NINF;
        }
        Op::FNeg { math, .. } | Op::Select { math, .. } | Op::Phi { math, .. } => {
            *math -= FastMath::NNAN | FastMath::NINF;
        }
        Op::Gep { flags, .. } => *flags = Flags::empty(),
        _ => {}
    }
}

/// Whether an instruction needs new code around it, which [`Guard`] adds.
fn needs_guard(
    module: &Module,
    body: &Body,
    inst: Inst,
    marks: &Marks,
    zeros: &Zeros,
    legality: &Legality,
) -> bool {
    let types = &module.types;
    match body[inst].op {
        Op::Alloca { allocated, .. } => {
            marks[inst].contains(Mark::POINTEE) && !zeros.lacking.contains(allocated)
        }
        _ if !marks[inst].contains(Mark::VALUE) => false,
        Op::Binary { op: BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, rhs, .. } => {
            !is_below(module, body, rhs, types.bits(types.scalar(body[inst].ty)))
        }
        Op::ExtractElement { vector, index } | Op::InsertElement { vector, index, .. } => {
            !is_in_range(module, body, vector, index)
        }
        // A float of any other type is refused later.
        Op::Cast { op: CastOp::FpToSi | CastOp::FpToUi, value, .. } => {
            legality.has_number(types, types.scalar(body.type_of(&module.constants, value)))
        }
        _ => false,
    }
}

/// The rewrite that puts the operands of the `guarded` instructions in range, and clears the
/// variables among them.
struct Guard<'a> {
    guarded: EntitySet<Inst>,
    legality: &'a Legality,
}

impl Rewrite for Guard<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        if !self.guarded.contains(visit.inst) {
            return Ok(None);
        }
        let (ty, width) = (visit.ty, b.lane_bits(visit.ty));
        Ok(Some(match visit.op {
            Op::Binary { op, lhs, rhs, .. } => {
                let amount = keep_below(b, rhs, width);
                b.binary(op, lhs, amount)
            }
            Op::Cast { op, value, .. } => {
                let safe = zero_unless_it_fits(b, op == CastOp::FpToSi, value, width);
                b.cast(op, safe, ty)
            }
            Op::Alloca { allocated, count, align } => {
                let variable = b.push(visit.op, ty);
                let size_type = b.size_type(variable);
                let count = b.zext(count, size_type);
                let size = b.mul(count, b.module.types.size(allocated));
                let args = [variable, b.zero(Type::I8), size, b.zero(Type::I1)];
                if b.constant_bits(count) == Some(1) && !b.module.types.is_aggregate(allocated) {
                    let zero = b.zero(allocated);
                    b.store(zero, variable, align);
                } else if (self.legality.keeps_intrinsic)(
                    &b.module.types,
                    Intrinsic::MemSet,
                    Type::VOID,
                ) {
                    b.call_intrinsic(Intrinsic::MemSet, Type::VOID, &args);
                } else {
                    memory::set(b, &args, Some(align));
                }
                variable
            }
            op => push_in_range(b, op, ty),
        }))
    }
}

/// Replaces `undef` and `poison` in constants by zero.
struct Zeros {
    /// The types that have no zero: those with a handle in them, or with a pointer where memory is
    /// addressed logically.
    lacking: EntitySet<Type>,
    /// The constants that are undefined, or have a member at any depth that is.
    undefined: EntitySet<Constant>,
    /// The replacement of each aggregate among those, once it has been made.
    defined: FxHashMap<Constant, Constant>,
}

impl Zeros {
    fn new(module: &Module, legality: &Legality) -> Self {
        let Module { types, constants, .. } = module;
        let lacking = types_holding(types, |ty| {
            is_handle(types, ty)
                || (legality.memory == MemoryModel::Logical && types.address_space(ty).is_some())
        });
        let mut undefined = EntitySet::new();
        for constant in constants.keys() {
            let is_undefined = match &constants[constant].kind {
                ConstantKind::Aggregate(members) => {
                    members.iter().any(|&it| undefined.contains(it))
                }
                _ => constants.is_undefined(constant) && !lacking.contains(constants[constant].ty),
            };
            if is_undefined {
                undefined.insert(constant);
            }
        }
        Self { lacking, undefined, defined: FxHashMap::default() }
    }

    fn define(&mut self, module: &mut Module, constant: Constant) -> Constant {
        let ty = module.constants[constant].ty;
        match &module.constants[constant].kind {
            _ if !self.undefined.contains(constant) => constant,
            _ if let Some(&known) = self.defined.get(&constant) => known,
            ConstantKind::Aggregate(members) => {
                let mut members = members.clone();
                members.iter_mut().for_each(|member| *member = self.define(module, *member));
                let defined = module.constants.aggregate(&module.types, ty, members);
                self.defined.insert(constant, defined);
                defined
            }
            _ => module.constants.zero(&module.types, ty),
        }
    }

    /// Fills the holes in initializers, such as those of a table that the optimiser has made of a
    /// `switch`. A writable variable that has no initial value at all is left so.
    fn define_initializers(&mut self, module: &mut Module) {
        for global in module.globals.keys() {
            let data = &module.globals[global];
            let has_value =
                |&value: &Constant| data.is_constant || !module.constants.is_undefined(value);
            if let Some(value) = data.initializer.filter(has_value) {
                module.globals[global].initializer = Some(self.define(module, value));
            }
        }
    }
}
