//! Scalarises masked loads and stores, gathers and scatters, expanding loads, compressing stores
//! and histograms, as LLVM's `ScalarizeMaskedMemIntrin` does, and expands masked division.
//!
//! A lane that is masked off must touch no memory, so each lane's access gets a branch of its own,
//! unless its bit of the mask is constant. This shows lane 1 of two:
//!
//! ```text
//! call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr align 4 %p, <2 x i1> %mask)
//!     =>
//!   %v1 = extractelement <2 x i32> %v, i32 1
//!   %enabled1 = extractelement <2 x i1> %mask, i32 1
//!   %p1 = getelementptr i32, ptr %p, i64 1
//!   br i1 %enabled1, label %store1, label %done
//! store1:
//!   store i32 %v1, ptr %p1, align 4
//!   br label %done
//! ```

use llspv_ir::{
    Align, BinaryOp, Builder, FastMath, Fault, Intrinsic as I, Result, Type, Value, print,
};

use super::intrinsics::{Combiner, has_no_expansion};
use crate::{IntrinsicCall, Legality, nothing};

/// Expands an intrinsic of the class `Masked`. `aligns` are those of its first two arguments.
pub(super) fn expand(
    b: &mut Builder,
    legality: &Legality,
    call: IntrinsicCall,
    aligns: [Option<Align>; 2],
) -> Result<Value> {
    let IntrinsicCall { intrinsic, args, .. } = call;
    let addresses = |layout, at: usize| LaneAddresses {
        layout,
        pointer: args[at],
        align: aligns[at].unwrap_or(Align::ONE),
    };
    let divide = |b: &mut Builder, op| Ok(divide(b, op, [args[0], args[1]], args[2]));
    let histogram = |b: &mut Builder, combiner| Ok(histogram(b, legality, combiner, args));
    match intrinsic {
        I::MaskedLoad => addresses(Layout::Vector, 0).load(b, args[1], args[2]),
        I::MaskedGather => addresses(Layout::Scattered, 0).load(b, args[1], args[2]),
        I::MaskedExpandLoad => addresses(Layout::Packed, 0).load(b, args[1], args[2]),
        I::MaskedStore => addresses(Layout::Vector, 1).store(b, args[2], args[0]),
        I::MaskedScatter => addresses(Layout::Scattered, 1).store(b, args[2], args[0]),
        I::MaskedCompressStore => addresses(Layout::Packed, 1).store(b, args[2], args[0]),
        I::MaskedSDiv => divide(b, BinaryOp::SDiv),
        I::MaskedUDiv => divide(b, BinaryOp::UDiv),
        I::MaskedSRem => divide(b, BinaryOp::SRem),
        I::MaskedURem => divide(b, BinaryOp::URem),
        I::HistogramAdd => histogram(b, Combiner::Op(BinaryOp::Add)),
        I::HistogramUAddSat => histogram(b, Combiner::Call(I::UAddSat)),
        I::HistogramUMax => histogram(b, Combiner::Call(I::UMax)),
        I::HistogramUMin => histogram(b, Combiner::Call(I::UMin)),
        _ => Err(has_no_expansion(intrinsic)),
    }
}

/// Computes a quotient or a remainder. A lane that is masked off divides by one, since its own
/// divisor may be zero.
pub(super) fn divide(b: &mut Builder, op: BinaryOp, [x, y]: [Value; 2], mask: Value) -> Value {
    let divisor = b.select(mask, y, 1);
    b.binary(op, x, divisor)
}

/// Expands `llvm.experimental.vector.histogram.*`. Several lanes may point to one bucket, so each
/// is updated before the next is read.
fn histogram(b: &mut Builder, legality: &Legality, combiner: Combiner, args: &[Value]) -> Value {
    let (amount, ty) = (args[1], b.type_of(args[1]));
    let align = b.module.types.align(ty);
    for (bucket, enabled) in b.members(args[0]).into_iter().zip(b.members(args[2])) {
        if_enabled(b, enabled, |b| {
            let old = b.load(ty, bucket, align);
            let new = combiner.apply(b, legality, [old, amount], FastMath::empty());
            b.store(new, bucket, align);
        });
    }
    nothing(b)
}

fn if_enabled(b: &mut Builder, enabled: Value, access: impl FnOnce(&mut Builder)) {
    match b.constant_bits(enabled) {
        Some(0) => {}
        Some(_) => access(b),
        None => b.when(enabled, access),
    }
}

/// Where the lanes of a masked access lie in memory.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// As in a vector.
    Vector,
    /// Each at the address in its own lane of a vector of pointers.
    Scattered,
    /// One after another, with no room for the lanes that are masked off.
    Packed,
    /// This many bytes apart, which may be a negative number.
    Strided(Value),
}

/// Computes the address of each lane of one masked access.
pub(super) struct LaneAddresses {
    pub layout: Layout,
    /// The vector of pointers, or else the address of lane 0. In the packed layout it advances past
    /// each enabled lane.
    pub pointer: Value,
    pub align: Align,
}

impl LaneAddresses {
    /// Loads the lanes that `mask` enables, and takes the others from `otherwise`.
    pub fn load(mut self, b: &mut Builder, mask: Value, otherwise: Value) -> Result<Value> {
        let ty = b.type_of(otherwise);
        let element = self.element(b, ty)?;
        let (mask, mut lanes) = (b.members(mask), b.members(otherwise));
        for ((lane, enabled), index) in lanes.iter_mut().zip(mask).zip(0..) {
            let (pointer, align) = self.next(b, element, index, enabled);
            let load = |b: &mut Builder| b.load(element, pointer, align);
            match b.constant_bits(enabled) {
                Some(0) => {}
                Some(_) => *lane = load(b),
                None => *lane = b.value_when(enabled, *lane, load),
            }
        }
        Ok(b.compose(ty, &lanes))
    }

    /// Stores the lanes of `vector` that `mask` enables, from the first to the last.
    pub fn store(mut self, b: &mut Builder, mask: Value, vector: Value) -> Result<Value> {
        let element = self.element(b, b.type_of(vector))?;
        let (lanes, mask) = (b.members(vector), b.members(mask));
        for ((lane, enabled), index) in lanes.into_iter().zip(mask).zip(0..) {
            let (pointer, align) = self.next(b, element, index, enabled);
            if_enabled(b, enabled, |b| _ = b.store(lane, pointer, align));
        }
        Ok(nothing(b))
    }

    fn element(&self, b: &Builder, vector: Type) -> Result<Type> {
        match self.layout {
            Layout::Vector => addressable_lane(b, vector, "a masked access"),
            _ => Ok(b.module.types.scalar(vector)),
        }
    }

    /// Returns the address of a lane, and its alignment. Lanes must be asked for in order.
    fn next(
        &mut self,
        b: &mut Builder,
        element: Type,
        lane: u32,
        enabled: Value,
    ) -> (Value, Align) {
        let size = b.module.types.size(element);
        let (base, size_type) = (self.pointer, b.size_type(self.pointer));
        let after = |b: &mut Builder, unit, index| b.gep(Default::default(), unit, base, &[index]);
        match self.layout {
            Layout::Scattered => (b.extract(base, lane), self.align),
            Layout::Vector => {
                let index = b.number(size_type, lane.into());
                (after(b, element, index), self.align.at_offset(size * u64::from(lane)))
            }
            Layout::Packed => {
                let step = b.zext(enabled, size_type);
                self.pointer = after(b, element, step);
                (base, self.align.at_offset(size))
            }
            Layout::Strided(stride) => {
                let stride = b.sext(stride, size_type);
                let offset = b.mul(stride, u64::from(lane));
                (after(b, Type::I8, offset), self.align.at_offset(size))
            }
        }
    }
}

/// Returns the type of the lanes of a vector that `access` reads or writes lane by lane. It fails
/// if they are packed more tightly than an array's elements, as in `<8 x i1>`.
pub(super) fn addressable_lane(b: &Builder, vector: Type, access: &str) -> Result<Type> {
    let types = &b.module.types;
    let element = types.scalar(vector);
    if types.bits(element) == 8 * types.size(element) {
        return Ok(element);
    }
    let element = print::ty(b.module, element);
    Err(Fault::unsupported(format!(
        "the lanes of {access} to `{element}` have no addresses of their own"
    )))
}
