//! `vloadn` and `vstoren`, and their forms that keep `half` in memory.
//!
//! ```text
//! vload4(%i, %p)   =>   %first = mul i64 %i, 4
//!                       %at = getelementptr inbounds float, ptr %p, i64 %first
//!                       %r = load <4 x float>, ptr %at, align 4
//! ```
//!
//! Three lanes are moved one by one, because a target may touch a fourth when it moves a vector.

use llspv_ir::{Align, Builder, Fault, Result, Type, Value};
use llspv_passes::expand::{from_half_bits, to_half_bits};
use llspv_passes::{Legality, nothing};
use llspv_spirv::{FPRoundingMode, OpenClStd};

use super::conversions::{between_floats, direction};
use super::{Call, Operation};
use crate::source::opencl::builtins::Rounding;
use crate::space;

/// Expands a load. In an `aligned` one, three lanes take the room of four.
pub(super) fn load(
    b: &mut Builder,
    legality: Option<&Legality>,
    call: &Call,
    aligned: bool,
) -> Result<Value> {
    let (args, ty) = (&call.args[..], call.result);
    let lanes = b.module.types.lanes(ty).map(u64::from);
    if args.get(2).is_some_and(|&stated| b.constant_bits(stated) != lanes) {
        return Err(Fault::unsupported(
            "the last argument of a vector load must be its result's number of lanes",
        ));
    }
    let is_half = matches!(call.overload.operation, Operation::LoadHalf { .. }) || lanes.is_none();
    let has_casts = legality.is_none_or(|legality| legality.half_casts);
    let half = if has_casts { Type::HALF } else { Type::I16 };
    let stored = if is_half { b.module.types.shaped_like(half, ty) } else { ty };
    let parts = parts(b, stored, [args[0], args[1]], aligned);
    let parts = Vec::from_iter(parts.into_iter().map(|(ty, at, align)| b.load(ty, at, align)));
    let value = if let [whole] = parts[..] { whole } else { b.compose(stored, &parts) };
    Ok(match is_half {
        true if has_casts => between_floats(b, value, ty, None),
        true => from_half_bits(b, value, ty),
        false => value,
    })
}

/// Expands a store. `aligned` is as for a [`load`].
pub(super) fn store(
    b: &mut Builder,
    legality: Option<&Legality>,
    call: &Call,
    aligned: bool,
    rounding: Option<Rounding>,
) -> Value {
    let (args, mut value) = (&call.args[..], call.args[0]);
    if !matches!(call.overload.operation, Operation::StoreVector) {
        let halves = b.module.types.shaped_like(Type::HALF, b.type_of(value));
        let mode = direction(rounding).unwrap_or("round.tonearest");
        value = (legality.filter(|legality| !legality.half_casts))
            .and_then(|legality| to_half_bits(b, legality, value, mode))
            .unwrap_or_else(|| between_floats(b, value, halves, rounding));
    }
    let parts = parts(b, b.type_of(value), [args[1], args[2]], aligned);
    if let [(_, at, align)] = parts[..] {
        return b.store(value, at, align);
    }
    for (lane, (_, at, align)) in b.members(value).into_iter().zip(parts) {
        b.store(lane, at, align);
    }
    nothing(b)
}

/// Returns the type, the address and the alignment of each access that moves the value of type `ty`
/// which is `index` values after `base`.
fn parts(
    b: &mut Builder,
    ty: Type,
    [index, base]: [Value; 2],
    aligned: bool,
) -> Vec<(Type, Value, Align)> {
    let types = &b.module.types;
    let (element, lanes) = (types.scalar(ty), types.lanes(ty).map_or(1, u64::from));
    let (size, stride) =
        (types.size(element), if aligned { lanes.next_power_of_two() } else { lanes });
    // Programs also use the aligned forms on private and local arrays of `short`, which only happen
    // to be aligned with other compilers. So the promise is relied on only for the host's buffers.
    let is_buffer = types.address_space(b.type_of(base)) == Some(space::GLOBAL);
    let align = Align::covering(if aligned && is_buffer { stride * size } else { size });
    let first = b.mul(index, stride);
    let start = b.element_offset(element, base, first);
    if lanes != 3 {
        return vec![(ty, start, align)];
    }
    let part =
        |lane| (element, b.element_offset(element, start, lane), align.at_offset(lane * size));
    (0..lanes).map(part).collect()
}

/// Expands the instructions of `OpenCL.std` that OpenCL C has only under several names.
pub(super) fn extended(
    b: &mut Builder,
    legality: Option<&Legality>,
    which: OpenClStd,
    call: &Call,
) -> Result<Option<Value>> {
    let aligned = match which {
        OpenClStd::vload_half => return load(b, legality, call, false).map(Some),
        OpenClStd::vstore_half_r | OpenClStd::vstore_halfn_r => false,
        OpenClStd::vstorea_halfn_r => true,
        _ => return Ok(None),
    };
    let rounding = match b.constant_bits(call.args[3]).map(|mode| FPRoundingMode(mode as u32)) {
        Some(FPRoundingMode::RTE) => Rounding::NearestEven,
        Some(FPRoundingMode::RTZ) => Rounding::TowardZero,
        Some(FPRoundingMode::RTP) => Rounding::Up,
        Some(FPRoundingMode::RTN) => Rounding::Down,
        _ => {
            let message = format!("the rounding mode of `{which}` must be a constant from 0 to 3");
            return Err(Fault::unsupported(message));
        }
    };
    Ok(Some(store(b, legality, call, aligned, Some(rounding))))
}

/// Stores a value through a pointer to its type.
pub(super) fn store_whole(b: &mut Builder, value: Value, pointer: Value) -> Value {
    b.store(value, pointer, b.module.types.align(b.type_of(value)))
}
