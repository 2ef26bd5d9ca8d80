//! Expands the intrinsics that compute addresses and sizes, and finds the object that a pointer
//! points into.
//!
//! ```text
//! %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -16)
//!     =>
//! %address = ptrtoint ptr %p to i64
//! %masked = and i64 %address, -16
//! %offset = sub i64 %masked, %address
//! %q = getelementptr i8, ptr %p, i64 %offset
//! ```

use llspv_ir::{Align, Builder, CastOp, ConstantKind, Flags, Linkage, Op, Type, Value};

use crate::Legality;

/// Expands `llvm.ptrmask`. It subtracts the bits that the mask clears, and does not use `inttoptr`,
/// so that the result keeps the provenance of `pointer`.
pub(super) fn mask_pointer(b: &mut Builder, pointer: Value, mask: Value) -> Value {
    let ty = b.type_of(pointer);
    let address_type = b.int_like(b.lane_bits(ty), ty);
    let (address, mask) =
        (b.cast(CastOp::PtrToInt, pointer, address_type), b.zext(mask, address_type));
    let masked = b.and(address, mask);
    let offset = b.sub(masked, address);
    b.gep(Flags::empty(), Type::I8, pointer, &[offset])
}

/// Expands `llvm.load.relative`, which reads an entry of a table that holds distances from its own
/// start, and returns the address at that distance.
pub(super) fn load_relative(b: &mut Builder, ty: Type, table: Value, offset: Value) -> Value {
    let entry = b.gep(Flags::empty(), Type::I8, table, &[offset]);
    let distance = b.load(Type::I32, entry, Align::covering(4));
    let address = b.gep(Flags::empty(), Type::I8, table, &[distance]);
    b.cast(CastOp::AddrSpaceCast, address, ty)
}

/// Folds `llvm.objectsize` to the number of bytes from a pointer to the end of its object.
///
/// If that is unknown, the result is -1, or 0 if `args[1]` asks for a lower bound. `args[2]` says
/// whether the size behind a null pointer counts as unknown.
pub(super) fn object_size(b: &mut Builder, legality: &Legality, ty: Type, args: &[Value]) -> Value {
    let (object, offset) = underlying_object(b, args[0]);
    let (module, fits) =
        (&*b.module, |size: &u64| size.checked_shr(b.lane_bits(ty) as u32).unwrap_or(0) == 0);
    let size = match (b.definition(object), object.constant().map(|it| &module.constants[it].kind))
    {
        (Some(Op::Alloca { allocated, count, .. }), _) => {
            b.constant_bits(count).and_then(|count| module.types.size(allocated).checked_mul(count))
        }
        (_, Some(&ConstantKind::Global(global))) => {
            let global = &module.globals[global];
            let is_final = global.linkage.is_local() || global.linkage == Linkage::External;
            global.initializer.filter(|_| is_final).map(|_| module.types.size(global.value_type))
        }
        (_, Some(ConstantKind::Zero))
            if b.is_zero(args[2])
                && module.types.address_space(b.type_of(object))
                    == Some(legality.spaces.private) =>
        {
            Some(0)
        }
        _ => None,
    };
    match size.zip(offset).map(|(size, offset)| size.saturating_sub(offset)).filter(fits) {
        Some(size) => b.number(ty, size),
        None => b.signed(ty, -i64::from(b.is_zero(args[1]))),
    }
}

/// Follows casts and `getelementptr` back to the pointer that `pointer` is computed from. Returns
/// that, and the offset from it in bytes if the offset is constant.
///
/// The search stops after a fixed number of steps, so the result need not be the object itself.
pub(crate) fn underlying_object(b: &Builder, mut pointer: Value) -> (Value, Option<u64>) {
    const STEPS: usize = 32;
    let mut offset = Some(0_u64);
    for _ in 0..STEPS {
        pointer = match b.definition(pointer) {
            Some(Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. }) => value,
            Some(Op::Gep { source, base, indices, .. }) => {
                let step = b.module.constant_offset(source, &b.body[indices]);
                offset = offset.zip(step).map(|(offset, step)| offset.wrapping_add_signed(step));
                base
            }
            _ => break,
        };
    }
    (pointer, offset)
}

/// Whether a pointer is known to point into an `alloca` of the current function.
pub(super) fn is_on_stack(b: &Builder, pointer: Value) -> bool {
    matches!(b.definition(underlying_object(b, pointer).0), Some(Op::Alloca { .. }))
}
