//! Expands `llvm.arithmetic.fence`, across which no fast-math flag may rearrange arithmetic.
//!
//! Without an instruction for it, the value has to be hidden from the driver's optimiser. A
//! function reads one zero through a volatile variable, which the driver may not assume to be zero,
//! and each fence then costs one operation on integers:
//!
//! ```text
//! %sum = fadd reassoc float %a, %b
//! %kept = call float @llvm.arithmetic.fence.f32(float %sum)
//!     =>
//! store volatile <2 x i32> <i32 0, i32 1>, ptr %slot     ; at the start of the function
//! %zero = load volatile i32, ptr %slot
//! ...
//! %sum = fadd float %a, %b
//! %bits = bitcast float %sum to i32
//! %same = xor i32 %bits, %zero
//! %kept = bitcast i32 %same to float
//! ```
//!
//! Mesa sees through a volatile private variable, but leaves alone any expression that contains an
//! exact operation. So the operation before the fence also loses `reassoc` and `contract`.

use llspv_ir::{Access, Builder, FastMath, Op, Type, Types, Value};

use crate::Legality;

/// Whether a fence on this type stays, because the target has an instruction for it.
pub(super) fn is_kept(types: &Types, legality: &Legality, ty: Type) -> bool {
    legality.arithmetic_fences
        && legality.has_number(types, types.scalar(ty))
        && types.lanes(ty).is_none_or(|lanes| legality.vector_lanes.contains(&lanes))
}

/// Expands the fences of one function.
#[derive(Default)]
pub(super) struct Fences {
    hidden_zero: Option<Value>,
}

impl Fences {
    /// Returns the hidden zero. The first call makes it, and must come in the entry block.
    pub fn prepare(&mut self, b: &mut Builder) -> Value {
        *self.hidden_zero.get_or_insert_with(|| {
            // PoCL forwards a constant through a volatile variable unless the types differ.
            let ty = b.module.types.vector(Type::I32, 2);
            let lanes = [0, 1].map(|lane| b.number(Type::I32, lane));
            let (slot, pair) = (b.alloca(ty), b.compose(ty, &lanes));
            let access = Access { volatile: true, ..Access::plain(b.module.types.align(ty)) };
            b.store(pair, slot, access);
            b.load(Type::I32, slot, access)
        })
    }

    pub fn expand(&mut self, b: &mut Builder, x: Value) -> Value {
        if let Some(Op::Binary { math, .. }) = x.inst().map(|inst| &mut b.body.insts[inst].op) {
            *math -= FastMath::REASSOC | FastMath::CONTRACT;
        }
        let (ty, zero) = (b.type_of(x), self.prepare(b));
        let int = b.int_like(b.lane_bits(ty), ty);
        // Sign extension leaves the driver no bit of a wider lane that it knows to be unchanged.
        let zero = b.sext(zero, b.module.types.scalar(int));
        let (bits, zeros) = (b.bitcast(x, int), b.splat(int, zero));
        let same = b.xor(bits, zeros);
        b.bitcast(same, ty)
    }
}
