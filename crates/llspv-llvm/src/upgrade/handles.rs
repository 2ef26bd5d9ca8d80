//! Turns typed pointers to `%opencl.*` and `%spirv.*` opaque structs into target extension types.
//!
//! With typed pointers, front ends wrote a handle as a pointer to a struct of a well-known name. An
//! opaque pointer would lose that name, so the readers give the type that later releases of clang
//! write:
//!
//! ```text
//! %opencl.image2d_ro_t addrspace(1)*  =>  target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
//! %opencl.event_t*                    =>  target("spirv.Event")
//! ```

use llspv_ir::{AddressSpace, Module, TargetType, Type, TypeData};

/// Returns the type for the typed pointer `pointee addrspace(space)*`: a handle or an opaque
/// pointer.
pub(crate) fn pointer_to(module: &mut Module, pointee: Type, space: AddressSpace) -> Type {
    let handle = match module.types[pointee] {
        TypeData::Opaque(name) => str::from_utf8(&module.symbols[name]).ok().and_then(parse),
        _ => None,
    };
    match handle {
        Some(handle) => handle.intern(module),
        None => module.types.pointer(space),
    }
}

/// Returns the type of handle that a pointer to the opaque struct of this name stands for, if any.
pub fn handle_type(module: &mut Module, struct_name: &str) -> Option<Type> {
    Some(parse(struct_name)?.intern(module))
}

/// Returns the scalar type that has this name in OpenCL C, such as `i32` for `uint`.
pub fn scalar_type(name: &str) -> Option<Type> {
    Some(match name {
        "char" | "uchar" => Type::I8,
        "short" | "ushort" => Type::I16,
        "int" | "uint" => Type::I32,
        "long" | "ulong" => Type::I64,
        "half" => Type::HALF,
        "float" => Type::FLOAT,
        "double" => Type::DOUBLE,
        _ => return None,
    })
}

/// The name and parameters of a target extension type.
#[derive(PartialEq, Debug)]
struct Handle {
    /// The name without its prefix `spirv.`.
    name: String,
    types: Vec<Type>,
    numbers: Vec<u32>,
}

impl Handle {
    fn named(name: &str) -> Self {
        Self { name: name.to_owned(), types: Vec::new(), numbers: Vec::new() }
    }

    fn intern(self, module: &mut Module) -> Type {
        let name = module.symbols.intern(format!("spirv.{}", self.name).as_bytes());
        let target = TargetType { name, types: self.types.into(), numbers: self.numbers.into() };
        module.types.intern(TypeData::Target(Box::new(target)))
    }
}

fn parse(mut name: &str) -> Option<Handle> {
    // LLVM keeps the names of structs distinct by appending `.N`.
    while let Some((stem, suffix)) = name.rsplit_once('.')
        && suffix.bytes().all(|byte| byte.is_ascii_digit())
    {
        name = stem;
    }
    match name.split_once('.')? {
        ("opencl", rest) => opencl(rest),
        ("spirv", rest) => spirv(rest),
        _ => None,
    }
}

/// Parses what follows `opencl.`, such as `image2d_array_ro_t`, `pipe_wo_t` or `event_t`. The
/// access qualifier becomes the last number, which is left off if the name has none.
fn opencl(name: &str) -> Option<Handle> {
    let name = name.strip_suffix("_t")?;
    let (stem, access) = match name.rsplit_once('_') {
        Some((stem, "ro")) => (stem, Some(0)),
        Some((stem, "wo")) => (stem, Some(1)),
        Some((stem, "rw")) => (stem, Some(2)),
        _ => (name, None),
    };
    let mut handle = match stem {
        "event" => Handle::named("Event"),
        "clk_event" => Handle::named("DeviceEvent"),
        "queue" => Handle::named("Queue"),
        "reserve_id" => Handle::named("ReserveId"),
        "sampler" => Handle::named("Sampler"),
        "pipe" => Handle::named("Pipe"),
        _ => image(stem).or_else(|| motion_estimation(stem))?,
    };
    handle.numbers.extend(access);
    Some(handle)
}

fn image(stem: &str) -> Option<Handle> {
    let mut words = stem.split('_');
    let mut dim = ["image1d", "image2d", "image3d"]
        .iter()
        .zip(0..)
        .find_map(|(name, dim)| stem.starts_with(name).then_some(dim))?;
    words.next();
    let (mut depth, mut arrayed, mut multisampled) = (0, 0, 0);
    for word in words {
        match word {
            "buffer" => dim = 5,
            "depth" => depth = 1,
            "array" => arrayed = 1,
            "msaa" => multisampled = 1,
            _ => return None,
        }
    }
    let numbers = vec![dim, depth, arrayed, multisampled, 0, 0];
    Some(Handle { types: vec![Type::VOID], numbers, ..Handle::named("Image") })
}

/// Parses the name of one of Intel's types for motion estimation. For example,
/// `intel_sub_group_avc_mce_payload` becomes `AvcMcePayloadINTEL`.
fn motion_estimation(stem: &str) -> Option<Handle> {
    let mut name = String::new();
    for word in stem.strip_prefix("intel_sub_group_")?.split('_') {
        let (first, rest) = word.split_at_checked(1)?;
        name.extend([&first.to_ascii_uppercase(), rest]);
    }
    Some(Handle::named(&(name + "INTEL")))
}

/// Parses what follows `spirv.`, such as `Event`, `Image._void_1_0_0_0_0_0_0` or
/// `SampledImage.image1d_ro_t`.
fn spirv(name: &str) -> Option<Handle> {
    let Some((kind, operands)) = name.split_once('.') else { return Some(Handle::named(name)) };
    let Some(operands) = operands.strip_prefix('_') else {
        return opencl(operands).map(|image| Handle { name: kind.to_owned(), ..image });
    };
    let mut handle = Handle::named(kind);
    for operand in operands.split('_') {
        match scalar_type(operand).or((operand == "void").then_some(Type::VOID)) {
            Some(ty) => handle.types.push(ty),
            None => handle.numbers.push(operand.parse().ok()?),
        }
    }
    Some(handle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn struct_names_give_the_types_that_clang_spells() {
        let rows: [(&str, &str, &[Type], &[u32]); 10] = [
            ("opencl.image2d_ro_t", "Image", &[Type::VOID], &[1, 0, 0, 0, 0, 0, 0]),
            ("opencl.image1d_buffer_wo_t.12", "Image", &[Type::VOID], &[5, 0, 0, 0, 0, 0, 1]),
            ("opencl.image2d_array_msaa_depth_t", "Image", &[Type::VOID], &[1, 1, 1, 1, 0, 0]),
            ("opencl.pipe_wo_t", "Pipe", &[], &[1]),
            ("opencl.pipe_t", "Pipe", &[], &[]),
            ("opencl.clk_event_t", "DeviceEvent", &[], &[]),
            ("opencl.intel_sub_group_avc_mce_payload_t", "AvcMcePayloadINTEL", &[], &[]),
            ("spirv.Image._uint_2_0_0_0_0_0_2.1", "Image", &[Type::I32], &[2, 0, 0, 0, 0, 0, 2]),
            ("spirv.SampledImage.image1d_ro_t", "SampledImage", &[Type::VOID], &[0; 7]),
            ("spirv.Sampler", "Sampler", &[], &[]),
        ];
        for (spelling, name, types, numbers) in rows {
            let expected =
                Handle { name: name.into(), types: types.into(), numbers: numbers.into() };
            assert_eq!(parse(spelling), Some(expected), "{spelling}");
        }
    }

    #[test]
    fn other_structs_are_no_handles() {
        for name in ["struct.image2d_t", "opencl.ndrange_t", "opencl.image2d_cube_t", "spirv.X._y"]
        {
            assert_eq!(parse(name), None, "{name}");
        }
    }
}
