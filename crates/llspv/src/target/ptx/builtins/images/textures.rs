//! Reads read-only images with `tex`.

use llspv_ir::{Builder, CastOp, Intrinsic as I, Type, Value};

use super::samplers::{self, Sampler};
use super::{Access, Lowered, Operands, Selector, coordinates, geometry, property_of};
use crate::source::opencl::builtins::Kind;
use crate::target::ptx::{Ptx, assembly};

/// Reads a texel through a sampler.
///
/// Integer coordinates become floats, which are exact for any image's size, because the sampler's
/// addressing mode must apply to them too. A layer is rounded and clamped as OpenCL specifies.
pub(super) fn sample(b: &mut Builder, mut access: Access, sampler: Sampler) -> Lowered<[Value; 4]> {
    let image = access.image;
    if !image.is_read_only {
        return Err("PTX can sample only a read-only image");
    }
    let (place, layer) = access.coordinates.split_at_mut(image.kind.dimensions() as usize);
    place.iter_mut().for_each(|value| *value = b.cast(CastOp::SiToFp, *value, Type::FLOAT));
    if let [layer] = layer {
        let natural = if b.type_of(*layer) == Type::FLOAT {
            assembly::call(b, "cvt.rni.u32.f32 $0, $1;", Type::I32, &[*layer])
        } else {
            let zero = b.zero(Type::I32);
            b.call_intrinsic(I::SMax, Type::I32, &[*layer, zero])
        };
        let count = property_of(b, image, "array_size");
        let last = b.sub(count, 1);
        *layer = b.call_intrinsic(I::UMin, Type::I32, &[natural, last]);
    }
    tex(b, &access, sampler, Type::FLOAT)
}

/// Reads the texel at integer coordinates, which must be within the image.
pub(super) fn fetch(b: &mut Builder, ptx: &mut Ptx, access: Access) -> Lowered<[Value; 4]> {
    tex(b, &access, Sampler::Named(&samplers::for_fetch(ptx)), Type::I32)
}

/// Appends a `tex` whose coordinates, and level if it has one, are of type `number`.
fn tex(b: &mut Builder, access: &Access, sampler: Sampler, number: Type) -> Lowered<[Value; 4]> {
    let mut operands = Operands::after(4);
    let image = operands.scalar(access.image.value);
    let sampler = match sampler {
        Sampler::Named(name) => name.to_owned(),
        Sampler::Value(value) => operands.scalar(value),
    };
    let place = operands.vector(&coordinates(access));
    let (mode, rest) = match access.selector {
        Selector::First => ("", String::new()),
        Selector::Sample(sample) if b.type_of(sample) == Type::I32 => ("", String::new()),
        Selector::Level(level) if b.type_of(level) == number && access.image.kind.has_levels() => {
            (".level", format!(", {}", operands.scalar(level)))
        }
        Selector::Gradients(gradients) if number == Type::FLOAT => {
            let dimensions = access.image.kind.dimensions() as usize;
            let mut rest = String::new();
            for gradient in gradients {
                let is_float = b.module.types.scalar(b.type_of(gradient)) == Type::FLOAT;
                let lanes = if is_float { b.members(gradient) } else { Vec::new() };
                let lanes =
                    lanes.get(..dimensions).ok_or("a gradient needs a float for each dimension")?;
                rest += &format!(", {}", operands.vector(lanes));
            }
            (".grad", rest)
        }
        _ => return Err("its level, sample or gradients do not suit the image"),
    };
    let (channel, channel_type) = match access.channels {
        Kind::Signed => ("s32", Type::I32),
        Kind::Unsigned => ("u32", Type::I32),
        Kind::Float => ("f32", Type::FLOAT),
    };
    let (geometry, number) =
        (geometry(access.image.kind), if number == Type::FLOAT { "f32" } else { "s32" });
    let tex = format!(
        "tex{mode}.{geometry}.v4.{channel}.{number} {{$0, $1, $2, $3}}, \
         [{image}, {sampler}, {place}]{rest};"
    );
    let result = b.module.types.tuple(&[channel_type; 4]);
    let texel = assembly::call(b, &tex, result, &operands.inputs);
    Ok([0, 1, 2, 3].map(|channel| b.extract(texel, channel)))
}
