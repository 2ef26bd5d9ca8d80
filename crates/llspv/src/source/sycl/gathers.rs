//! Keeps the gathers and scatters of explicit SIMD code whole, where the target has them.
//!
//! No later pass takes a vector of pointers, but ESIMD computes its addresses as integers and casts
//! them last. So the call becomes that of a builtin on those integers. A null pointer carries the
//! address space, and the target casts the addresses when it writes the instruction:
//!
//! ```text
//! %p = inttoptr <32 x i64> %addresses to <32 x ptr addrspace(4)>
//! %x = call @llvm.masked.gather(align 4 %p, %mask, %fill)
//!   =>
//! %x = call @__spirv_MaskedGatherINTEL(ptr addrspace(4) null, %addresses, i32 4, %mask, %fill)
//! ```
//!
//! Pointers that were made in any other way are cast to integers first.

use llspv_ir::{Builder, CastOp, Func, Intrinsic, Module, Op, Result, Rewrite, Type, Value, Visit};
use llspv_passes::expand::is_mismatched;
use llspv_passes::{Context, Legality};

pub(super) fn keep_whole(module: &mut Module, cx: &mut Context) -> Result<()> {
    if !(cx.legality.any_vector_lanes && cx.legality.masked_gathers) {
        return Ok(());
    }
    let callers = module.callers(|callee| role(module, callee).is_some());
    let mut pass = KeepWhole { legality: &cx.legality };
    callers.into_iter().try_for_each(|func| cx.rewriter.rewrite(module, func, &mut pass))
}

/// Returns the builtin for a gather or a scatter, and the position of the intrinsic's pointers.
fn role(module: &Module, func: Func) -> Option<(&'static str, usize)> {
    match module.intrinsic(func)? {
        Intrinsic::MaskedGather => Some(("__spirv_MaskedGatherINTEL", 0)),
        Intrinsic::MaskedScatter => Some(("__spirv_MaskedScatterINTEL", 1)),
        _ => None,
    }
}

struct KeepWhole<'a> {
    legality: &'a Legality,
}

impl Rewrite for KeepWhole<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        Ok(self.replace(b, visit))
    }
}

impl KeepWhole<'_> {
    fn replace(&self, b: &mut Builder, visit: Visit) -> Option<Value> {
        let Op::Call { site, callee, args, .. } = visit.op else { return None };
        let callee = b.module.constants.function(callee)?;
        let (name, at) =
            role(b.module, callee).filter(|_| !is_mismatched(b.module, site, callee))?;
        let mut args = b.body[args].to_vec();
        let pointers = args.remove(at);
        // Of the two arguments that are left, a gather's data comes last and a scatter's first.
        let (types, data) = (&b.module.types, b.type_of(args[1 - at]));
        if !self.legality.has_number(types, types.scalar(data)) {
            return None;
        }
        let ty = b.int_like(b.lane_bits(b.type_of(pointers)), data);
        let addresses = match b.definition(pointers) {
            Some(Op::Cast { op: CastOp::IntToPtr, value, .. }) if b.type_of(value) == ty => value,
            _ => b.cast(CastOp::PtrToInt, pointers, ty),
        };
        let stated = b.module.attributes.of_param(b.module.attributes[site].attributes, at).align;
        let align = stated.map_or(1, |align| align.bytes().min(1 << 31));
        let space = b.module.types.scalar(b.type_of(pointers));
        let (null, align) = (b.zero(space), b.number(Type::I32, align));
        args.splice(at..at, [null, addresses, align]);
        let params: Vec<Type> = args.iter().map(|&arg| b.type_of(arg)).collect();
        // The suffix keeps the overloads apart.
        let name = format!("{name}_RP{}", callee.as_u32());
        let builtin = b.declare(&name, visit.ty, &params);
        Some(b.call(builtin, &args))
    }
}
