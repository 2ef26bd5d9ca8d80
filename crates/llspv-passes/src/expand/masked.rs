//! Scalarises masked loads and stores, gathers and scatters, and expanding loads and compressing
//! stores, as LLVM's `ScalarizeMaskedMemIntrin` does.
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

use llspv_ir::{Align, Builder, Fault, Intrinsic as I, Result, Type, Value, print};

use crate::IntrinsicCall;
use crate::nothing;

/// Computes the address of each lane of one masked access.
struct LaneAddresses {
    intrinsic: I,
    /// A vector of pointers for a gather or a scatter, and otherwise the address of lane 0. An
    /// expanding load or a compressing store advances it past each enabled lane.
    pointer: Value,
    element: Type,
    align: Align,
}

impl LaneAddresses {
    /// Returns the address of a lane, and its alignment. Lanes must be asked for in order.
    fn next(&mut self, b: &mut Builder, lane: u32, enabled: Value) -> (Value, Align) {
        let stride = b.module.types.size(self.element);
        let (base, size_type) = (self.pointer, b.size_type(self.pointer));
        let after =
            |b: &mut Builder, index| b.gep(Default::default(), self.element, base, &[index]);
        match self.intrinsic {
            I::MaskedGather | I::MaskedScatter => (b.extract(base, lane), self.align),
            I::MaskedLoad | I::MaskedStore => {
                let index = b.number(size_type, lane.into());
                (after(b, index), self.align.at_offset(stride * u64::from(lane)))
            }
            _ => {
                let step = b.zext(enabled, size_type);
                self.pointer = after(b, step);
                (base, self.align.at_offset(stride))
            }
        }
    }
}

/// Starts on an access to a vector of type `ty`. It fails if the vector lies in memory as a whole
/// and its lanes are packed more tightly than an array's elements, as in `<8 x i1>`.
fn lane_addresses(
    b: &Builder,
    intrinsic: I,
    pointer: Value,
    ty: Type,
    align: Option<Align>,
) -> Result<LaneAddresses> {
    let types = &b.module.types;
    let element = types.scalar(ty);
    let is_vector_in_memory = matches!(intrinsic, I::MaskedLoad | I::MaskedStore);
    if is_vector_in_memory && types.bits(element) != 8 * types.size(element) {
        let element = print::ty(b.module, element);
        return Err(Fault::unsupported(format!(
            "the lanes of a masked access to `{element}` have no addresses of their own"
        )));
    }
    Ok(LaneAddresses { intrinsic, pointer, element, align: align.unwrap_or(Align::ONE) })
}

/// Expands `llvm.masked.load`, `llvm.masked.gather` or `llvm.masked.expandload`.
pub(super) fn load(b: &mut Builder, call: IntrinsicCall, align: Option<Align>) -> Result<Value> {
    let mut addresses = lane_addresses(b, call.intrinsic, call.args[0], call.ty, align)?;
    let (mask, mut lanes) = (b.members(call.args[1]), b.members(call.args[2]));
    for ((lane, enabled), index) in lanes.iter_mut().zip(mask).zip(0..) {
        let (pointer, align) = addresses.next(b, index, enabled);
        let load = |b: &mut Builder| b.load(addresses.element, pointer, align);
        match b.constant_bits(enabled) {
            Some(0) => {}
            Some(_) => *lane = load(b),
            None => *lane = b.value_when(enabled, *lane, load),
        }
    }
    Ok(b.compose(call.ty, &lanes))
}

/// Expands `llvm.masked.store`, `llvm.masked.scatter` or `llvm.masked.compressstore`.
pub(super) fn store(b: &mut Builder, call: IntrinsicCall, align: Option<Align>) -> Result<Value> {
    let mut addresses =
        lane_addresses(b, call.intrinsic, call.args[1], b.type_of(call.args[0]), align)?;
    let (lanes, mask) = (b.members(call.args[0]), b.members(call.args[2]));
    for ((lane, enabled), index) in lanes.into_iter().zip(mask).zip(0..) {
        let (pointer, align) = addresses.next(b, index, enabled);
        let store = |b: &mut Builder| _ = b.store(lane, pointer, align);
        match b.constant_bits(enabled) {
            Some(0) => {}
            Some(_) => store(b),
            None => b.when(enabled, store),
        }
    }
    Ok(nothing(b))
}
