//! Masked loads and stores, lane by lane: a lane that is off touches no memory.

use llspv_ir::{Align, Builder, Fault, Intrinsic as I, Result, Type, Value, print};

use crate::IntrinsicCall;
use crate::nothing;

/// Where the lanes of one access lie.
struct Places {
    intrinsic: I,
    /// A vector of pointers, or the first lane's address. If lanes lie packed, the next one's.
    pointer: Value,
    element: Type,
    align: Align,
}

impl Places {
    /// The address of a lane, and its alignment. Lanes must be asked for in order.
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

fn places(
    b: &Builder,
    intrinsic: I,
    pointer: Value,
    ty: Type,
    align: Option<Align>,
) -> Result<Places> {
    let types = &b.module.types;
    let element = types.scalar(ty);
    let is_vector_in_memory = matches!(intrinsic, I::MaskedLoad | I::MaskedStore);
    if is_vector_in_memory && types.bits(element) != 8 * types.size(element) {
        let element = print::ty(b.module, element);
        return Err(Fault::unsupported(format!(
            "the lanes of a masked access to `{element}` have no addresses of their own"
        )));
    }
    Ok(Places { intrinsic, pointer, element, align: align.unwrap_or(Align::ONE) })
}

pub(super) fn load(b: &mut Builder, call: IntrinsicCall, align: Option<Align>) -> Result<Value> {
    let mut places = places(b, call.intrinsic, call.args[0], call.ty, align)?;
    let (mask, mut lanes) = (b.members(call.args[1]), b.members(call.args[2]));
    for ((lane, enabled), index) in lanes.iter_mut().zip(mask).zip(0..) {
        let (pointer, align) = places.next(b, index, enabled);
        let load = |b: &mut Builder| b.load(places.element, pointer, align);
        match b.known(enabled) {
            Some(0) => {}
            Some(_) => *lane = load(b),
            None => *lane = b.value_when(enabled, *lane, load),
        }
    }
    Ok(b.compose(call.ty, &lanes))
}

pub(super) fn store(b: &mut Builder, call: IntrinsicCall, align: Option<Align>) -> Result<Value> {
    let mut places = places(b, call.intrinsic, call.args[1], b.type_of(call.args[0]), align)?;
    let (lanes, mask) = (b.members(call.args[0]), b.members(call.args[2]));
    for ((lane, enabled), index) in lanes.into_iter().zip(mask).zip(0..) {
        let (pointer, align) = places.next(b, index, enabled);
        let store = |b: &mut Builder| _ = b.store(lane, pointer, align);
        match b.known(enabled) {
            Some(0) => {}
            Some(_) => store(b),
            None => b.when(enabled, store),
        }
    }
    Ok(nothing(b))
}
