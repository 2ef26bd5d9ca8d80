//! Builtins whose instructions need an extension that is not allowed, computed another way.

use llspv_ir::{
    Access, AtomicOp, Builder, Func, Intrinsic as I, Module, Op, Ordering, Predicate, Result,
    Rewrite, SyncScope, Type, Value, Visit,
};
use llspv_passes::expand::{apply, bfloat, bits, is_mismatched};
use llspv_passes::{Context, IntegerDot, Legality};
use llspv_spirv::Op as Spirv;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::optional::{Optional, optional_instruction};

pub fn expand_builtins(module: &mut Module, cx: &mut Context) -> Result<()> {
    let mut missing = FxHashMap::default();
    for func in module.functions.keys() {
        if let Some(builtin) = optional_instruction(module, func)
            && !is_available(builtin, module.signature(func).0, &cx.legality)
        {
            missing.insert(func, builtin);
        }
    }
    if missing.is_empty() {
        return Ok(());
    }
    let callers = module.callers(|callee| missing.contains_key(&callee));
    callers.into_iter().try_for_each(|func| {
        cx.rewriter.rewrite(module, func, &mut Substitutes(&missing, &cx.legality))
    })
}

fn is_available(builtin: Optional, ty: Type, legality: &Legality) -> bool {
    match builtin.op {
        op if let Some(op) = atomic_operation(op) => legality.has_float_atomic(op, ty),
        Spirv::BitReverse
        | Spirv::BitFieldInsert
        | Spirv::BitFieldSExtract
        | Spirv::BitFieldUExtract => legality.bit_instructions,
        Spirv::ConvertFToBF16INTEL | Spirv::ConvertBF16ToFINTEL => legality.bfloat_bit_conversions,
        op if dot_signs(op).is_some() => {
            legality.integer_dot
                >= if builtin.is_named { IntegerDot::OnRequest } else { IntegerDot::Always }
        }
        _ => true,
    }
}

/// OpenCL C's subtraction of floats has the integers' opcode in the table.
fn atomic_operation(op: Spirv) -> Option<AtomicOp> {
    Some(match op {
        Spirv::AtomicFAddEXT => AtomicOp::FAdd,
        Spirv::AtomicISub => AtomicOp::FSub,
        Spirv::AtomicFMinEXT => AtomicOp::FMin,
        Spirv::AtomicFMaxEXT => AtomicOp::FMax,
        _ => return None,
    })
}

/// Whether each factor is signed.
fn dot_signs(op: Spirv) -> Option<[bool; 2]> {
    Some(match op {
        Spirv::SDot | Spirv::SDotAccSat => [true, true],
        Spirv::UDot | Spirv::UDotAccSat => [false, false],
        Spirv::SUDot | Spirv::SUDotAccSat => [true, false],
        _ => return None,
    })
}

struct Substitutes<'a>(&'a FxHashMap<Func, Optional>, &'a Legality);

impl Rewrite for Substitutes<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Call { site, callee, args, .. } = visit.op else { return Ok(None) };
        let func = b.module.constants.function(callee);
        let func = func.filter(|&func| !is_mismatched(b.module, site, func));
        let Some(&builtin) = func.and_then(|func| self.0.get(&func)) else { return Ok(None) };
        let args = &SmallVec::<[Value; 4]>::from_slice(&b.body[args]);
        Ok(match builtin.op {
            op if let Some(op) = atomic_operation(op) => Some(atomic(b, op, builtin, args)),
            op if let Some(signs) = dot_signs(op) => dot(b, self.1, builtin, signs, args, visit.ty),
            Spirv::ConvertFToBF16INTEL => Some(bfloat::to_bits(b, args[0])),
            Spirv::ConvertBF16ToFINTEL => Some(bfloat::from_bits(b, args[0])),
            Spirv::BitReverse => Some(bits::reverse(b, args[0], 1)),
            op => Some(bit_field(b, op, args)),
        })
    }
}

/// An order or a scope that is not known yet is taken to be the strongest.
fn atomic(b: &mut Builder, op: AtomicOp, builtin: Optional, args: &[Value]) -> Value {
    use Ordering::{AcqRel, Acquire, Monotonic, Release, SeqCst};
    use SyncScope::{Device, SingleThread, Subgroup, System, Workgroup};
    let known = |index: usize| args.get(index).map(|&arg| b.known(arg).unwrap_or(u64::MAX));
    let pick = |number: Option<u64>| usize::try_from(number?).ok();
    let (value, ordering, scope) = if builtin.is_named {
        let orders = known(2).map(|semantics| semantics >> 1 & 0xF);
        let ordering = pick(orders).and_then(|at| [Monotonic, Acquire, Release].get(at).copied());
        let scopes = [System, Device, Workgroup, Subgroup, SingleThread];
        (args[3], ordering, pick(known(1)).and_then(|at| scopes.get(at).copied()))
    } else {
        let orders = [Monotonic, Acquire, Acquire, Release, AcqRel];
        let scopes = [SingleThread, Workgroup, Device, System, Subgroup];
        let scope = pick(known(3)).map_or(Some(Device), |at| scopes.get(at).copied());
        (args[1], pick(known(2)).and_then(|at| orders.get(at).copied()), scope)
    };
    let ty = b.type_of(value);
    let access = Access {
        ordering: ordering.unwrap_or(SeqCst),
        scope: scope.unwrap_or(System),
        ..Access::plain(llspv_ir::Align::covering(b.module.types.store_size(ty)))
    };
    b.push(Op::AtomicRmw { op, pointer: args[0], value, access }, ty)
}

/// Only the last addition saturates. `None` leaves factors that do not fit to be refused.
fn dot(
    b: &mut Builder,
    legality: &Legality,
    builtin: Optional,
    mut signs: [bool; 2],
    args: &[Value],
    ty: Type,
) -> Option<Value> {
    let mut factor = b.type_of(args[0]);
    if factor == Type::I32 {
        factor = b.module.types.vector(Type::I8, 4);
    }
    if b.type_of(args[0]) != b.type_of(args[1]) || b.lane_bits(factor) > b.lane_bits(ty) {
        return None;
    }
    if builtin.is_swapped {
        signs.reverse();
    }
    let wide = b.module.types.shaped_like(ty, factor);
    let [x, y] = [0, 1].map(|index| {
        let lanes = b.bitcast(args[index], factor);
        if signs[index] { b.sext(lanes, wide) } else { b.zext(lanes, wide) }
    });
    let products = b.mul(x, y);
    let sum = b.members(products).into_iter().reduce(|sum, term| b.add(sum, term))?;
    Some(match builtin.op {
        Spirv::UDotAccSat => apply(b, legality, I::UAddSat, &[sum, args[2]]),
        Spirv::SDotAccSat | Spirv::SUDotAccSat => apply(b, legality, I::SAddSat, &[sum, args[2]]),
        _ => sum,
    })
}

/// The count may be the whole width, and so may the offset of a field without bits.
fn bit_field(b: &mut Builder, op: Spirv, args: &[Value]) -> Value {
    let (base, ty) = (args[0], b.type_of(args[0]));
    let (scalar, last) = (b.module.types.scalar(ty), b.lane_bits(ty) - 1);
    let [offset, count] = [2, 1].map(|back| b.zext(args[args.len() - back], scalar));
    let (ones, spare) = (b.signed(scalar, -1), b.neg(count));
    let (offset, spare) = (b.and(offset, last), b.and(spare, last));
    let (has_bits, mask) = (b.compare(Predicate::Ne, count, 0), b.lshr(ones, spare));
    let mask = b.select(has_bits, mask, 0);
    let [offset, mask] =
        [offset, mask].map(|value| if scalar == ty { value } else { b.splat(ty, value) });
    if op == Spirv::BitFieldInsert {
        let (place, field) = (b.shl(mask, offset), b.shl(args[1], offset));
        let around = b.not(place);
        let (kept, field) = (b.and(base, around), b.and(field, place));
        return b.or(kept, field);
    }
    let field = b.lshr(base, offset);
    let field = b.and(field, mask);
    if op == Spirv::BitFieldUExtract {
        return field;
    }
    let below_sign = b.lshr(mask, 1);
    let sign = b.xor(mask, below_sign);
    let flipped = b.xor(field, sign);
    b.sub(flipped, sign)
}
