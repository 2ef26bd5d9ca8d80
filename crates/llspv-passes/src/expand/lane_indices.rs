//! Keeps the index of an `extractelement` or an `insertelement` within its vector.
//!
//! In LLVM an index out of range only makes the result poison, so the optimiser moves such an
//! instruction above the test that guards it. In SPIR-V the instruction is then undefined
//! behaviour, even if its result is not used. Any lane will do for such an index:
//!
//! ```text
//! %x = extractelement <4 x float> %v, i32 %i   =>   %lane = and i32 %i, 3
//!                                                   %x = extractelement <4 x float> %v, i32 %lane
//! ```

use llspv_ir::{BinaryOp, Body, Builder, ConstantKind, Module, Op, Predicate, Type, Value};

/// Whether the type or the definition of `number` shows that it is less than `limit` in every lane.
pub(crate) fn is_below(module: &Module, body: &Body, number: Value, limit: u64) -> bool {
    let (types, constants) = (&module.types, &module.constants);
    let is_constant_below = |value: Value, limit: u64| {
        value.constant().is_some_and(|constant| {
            let is_small = |lane| constants.bits(lane).is_some_and(|bits| bits < limit);
            match &constants[constant].kind {
                ConstantKind::Aggregate(lanes) => lanes.iter().copied().all(is_small),
                _ => constants.is_zero(constant) || is_small(constant),
            }
        })
    };
    let bits = types.bits(types.scalar(body.type_of(constants, number)));
    bits <= limit.ilog2().into()
        || match number.inst().map(|inst| body[inst].op) {
            Some(Op::Binary { op: BinaryOp::And, rhs, .. }) => is_constant_below(rhs, limit),
            Some(Op::Binary { op: BinaryOp::URem, rhs, .. }) => is_constant_below(rhs, limit + 1),
            _ => is_constant_below(number, limit),
        }
}

/// Returns `number` in the lanes where it is less than `limit`, and some number that is elsewhere.
pub(crate) fn keep_below(b: &mut Builder, number: Value, limit: u64) -> Value {
    if is_below(b.module, &b.body, number, limit) {
        return number;
    }
    if limit.is_power_of_two() {
        return b.and(number, limit - 1);
    }
    let fits = b.compare(Predicate::Ult, number, limit);
    b.select(fits, number, 0)
}

fn lane_count(module: &Module, body: &Body, vector: Value) -> u64 {
    module.types.lanes(body.type_of(&module.constants, vector)).unwrap_or(1).into()
}

/// Whether `index` is known to name a lane of `vector`.
pub(crate) fn is_in_range(module: &Module, body: &Body, vector: Value, index: Value) -> bool {
    is_below(module, body, index, lane_count(module, body, vector))
}

/// Appends an `extractelement` or an `insertelement` whose index is in range.
pub(crate) fn push_in_range(b: &mut Builder, mut op: Op, ty: Type) -> Value {
    if let Op::ExtractElement { vector, index } | Op::InsertElement { vector, index, .. } = &mut op
    {
        *index = keep_below(b, *index, lane_count(b.module, &b.body, *vector));
    }
    b.push(op, ty)
}

/// Returns the lane of `vector` at `index`, or some other lane if there is no such.
pub(super) fn lane_at(b: &mut Builder, vector: Value, index: Value) -> Value {
    match b.constant_bits(index) {
        Some(index) => b.extract(vector, (index % lane_count(b.module, &b.body, vector)) as u32),
        None => {
            let ty = b.module.types.scalar(b.type_of(vector));
            push_in_range(b, Op::ExtractElement { vector, index }, ty)
        }
    }
}
