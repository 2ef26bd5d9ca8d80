//! Writes images with `sust`, and reads those that are also written with `suld`.
//!
//! `sust.p` converts a texel to the image's format. PTX has no load that converts it back, so a
//! read queries the format, loads as many bytes as a texel has, and decodes them in IR.

use llspv_ir::{Builder, Edge, Intrinsic, Op, Type, Value};

use super::formats::Format;
use super::{Access, Lowered, NO_LEVELS, Operands, Selector, coordinates, geometry, property_of};
use crate::source::opencl::builtins::Kind;
use crate::target::ptx::assembly;

/// The sizes that a texel can have in bytes, each with the vector and the type that load it.
const LOADS: [(u64, &str, Type); 5] = [
    (1, "b8", Type::I16),
    (2, "b16", Type::I16),
    (4, "b32", Type::I32),
    (8, "v2.b32", Type::I32),
    (16, "v4.b32", Type::I32),
];

fn check(access: &Access) -> Lowered<()> {
    match access.selector {
        Selector::First => Ok(()),
        Selector::Sample(_) => Err("PTX has multisampling only in read-only images"),
        _ => Err(NO_LEVELS),
    }
}

/// Writes a texel. A write outside the image is dropped.
pub(super) fn write(b: &mut Builder, access: Access, channels: [Value; 4]) -> Lowered {
    check(&access)?;
    let mut operands = Operands::after(0);
    let (image, place) =
        (operands.scalar(access.image.value), operands.vector(&coordinates(&access)));
    let (geometry, texel) = (geometry(access.image.kind), operands.vector(&channels));
    let sust = format!("sust.p.{geometry}.v4.b32.zero [{image}, {place}], {texel};");
    Ok(assembly::effect(b, &sust, Type::VOID, &operands.inputs))
}

/// Reads a texel. It traps if the image has a format that [`Format`] does not know.
pub(super) fn read(b: &mut Builder, mut access: Access) -> Lowered<[Value; 4]> {
    check(&access)?;
    let [order, data_type] =
        ["channel_order", "channel_data_type"].map(|it| property_of(b, access.image, it));
    let format = Format::new(b, order, data_type);
    // `suld` counts the first coordinate in bytes.
    access.coordinates[0] = b.mul(access.coordinates[0], format.texel_bytes);

    let (unknown, done) = (b.label(), b.label());
    let cases =
        LOADS.map(|(bytes, ..)| Edge { value: b.number(Type::I32, bytes), block: b.label() });
    b.switch(format.texel_bytes, unknown, &cases);
    b.begin(unknown);
    b.call_intrinsic(Intrinsic::Trap, Type::VOID, &[]);
    b.push(Op::Unreachable, Type::VOID);
    let mut loaded = Vec::new();
    for (case, load) in cases.into_iter().zip(LOADS) {
        b.begin(case.block);
        loaded.push((load_words(b, &access, load), case.block));
        b.jump(done);
    }
    b.begin(done);
    let words = [0, 1, 2, 3].map(|index| {
        let phi = b.phi(Type::I32);
        loaded.iter().for_each(|&(words, block)| b.incoming(phi, words[index], block));
        phi
    });
    Ok(format.decode(b, words, access.channels == Kind::Float))
}

/// Loads a texel's bytes, and pads them with zeros. The load bypasses the first-level cache, which
/// writes to a surface do not update.
fn load_words(
    b: &mut Builder,
    access: &Access,
    (bytes, name, ty): (u64, &str, Type),
) -> [Value; 4] {
    let count = bytes.div_ceil(4) as usize;
    let mut operands = Operands::after(count);
    let (image, place) =
        (operands.scalar(access.image.value), operands.vector(&coordinates(access)));
    let (geometry, outputs) = (geometry(access.image.kind), &"$0, $1, $2, $3"[..4 * count - 2]);
    let suld = format!("suld.b.{geometry}.cg.{name}.zero {{{outputs}}}, [{image}, {place}];");
    let result = if count == 1 { ty } else { b.module.types.tuple(&[ty; 4][..count]) };
    let loaded = assembly::effect(b, &suld, result, &operands.inputs);
    let (words, zero) = (b.members(loaded), b.zero(Type::I32));
    [0, 1, 2, 3].map(|index| words.get(index).map_or(zero, |&word| b.zext(word, Type::I32)))
}
