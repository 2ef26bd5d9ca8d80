//! Builds, completes and compares handle types.
//!
//! A handle type is complete when it has every parameter that SPIR-V needs, and partial when it
//! lacks its last ones. For example, `target("spirv.Pipe")` is partial, and `target("spirv.Pipe",
//! 1)` is a complete write-only pipe. Evidence often gives only a partial type, which other
//! evidence may extend.

use llspv_ir::{Module, TargetType, Type, TypeData, Types};

/// The number of parameters before an image's access: dim, depth, arrayed, multisampled, sampled
/// and format.
const IMAGE_SHAPE: usize = 6;
/// The index of the parameter "sampled" among an image's numbers.
const SAMPLED: usize = 4;
const READ_ONLY: u32 = 0;

#[inline]
pub(super) fn is_handle(types: &Types, ty: Type) -> bool {
    matches!(types[ty], TypeData::Target(_))
}

fn target(module: &Module, ty: Type) -> Option<&TargetType> {
    match &module.types[ty] {
        TypeData::Target(target) => Some(target),
        _ => None,
    }
}

/// Returns a handle type's name without `spirv.`, such as `Image`, or `None` for any other type.
pub(super) fn kind(module: &Module, ty: Type) -> Option<&[u8]> {
    module.symbols[target(module, ty)?.name].strip_prefix(b"spirv.")
}

fn intern(module: &mut Module, target: TargetType) -> Type {
    module.types.intern(TypeData::Target(Box::new(target)))
}

/// Returns the handle type that has this name and these numbers, and no type parameter.
pub(super) fn named(module: &mut Module, name: &str, numbers: &[u32]) -> Type {
    let name = module.symbols.intern(name.as_bytes());
    intern(module, TargetType { name, types: Box::default(), numbers: numbers.into() })
}

pub(super) fn sampler(module: &mut Module) -> Type {
    named(module, "spirv.Sampler", &[])
}

/// Returns the type of an image that is paired with a sampler, or `None` if `image` is not an
/// image.
pub(super) fn sampled(module: &mut Module, image: Type) -> Option<Type> {
    let image = target(module, image).filter(|_| kind(module, image) == Some(b"Image"))?.clone();
    let name = module.symbols.intern(b"spirv.SampledImage");
    Some(intern(module, TargetType { name, ..image }))
}

/// Returns how many numbers a complete type of this kind has, the last being its access. Returns
/// `None` for a kind that has no access.
fn number_count(module: &Module, ty: Type) -> Option<usize> {
    match kind(module, ty)? {
        // Only Vulkan's images say whether they are sampled, and they have no access.
        b"Image" | b"SampledImage" => {
            let sampled = target(module, ty)?.numbers.get(SAMPLED);
            matches!(sampled, None | Some(0)).then_some(IMAGE_SHAPE + 1)
        }
        b"Pipe" => Some(1),
        _ => None,
    }
}

/// Returns whether `ty` is an image, a sampled image or a pipe that lacks some parameters.
pub(super) fn is_partial(module: &Module, ty: Type) -> bool {
    let Some(target) = target(module, ty) else { return false };
    number_count(module, ty).is_some_and(|count| {
        target.numbers.len() < count || (count > IMAGE_SHAPE && target.types.is_empty())
    })
}

/// Returns `ty` with defaults for every missing parameter but its access. Returns `None` for an
/// image that has no parameters at all.
pub(super) fn with_shape(module: &mut Module, ty: Type) -> Option<Type> {
    if !is_partial(module, ty) || kind(module, ty) == Some(b"Pipe") {
        return Some(ty);
    }
    let TargetType { name, types, numbers } = target(module, ty)?;
    if types.is_empty() && numbers.is_empty() {
        return None;
    }
    let mut numbers = numbers.to_vec();
    numbers.resize(numbers.len().max(IMAGE_SHAPE), 0);
    let types = if types.is_empty() { [Type::VOID].into() } else { types.clone() };
    Some(intern(module, TargetType { name: *name, types, numbers: numbers.into() }))
}

/// Returns `ty` completed with this access, unless it has one already or takes none. Returns `None`
/// where [`with_shape`] does.
pub(super) fn with_access(module: &mut Module, ty: Type, access: u32) -> Option<Type> {
    let ty = with_shape(module, ty)?;
    if !is_partial(module, ty) {
        return Some(ty);
    }
    let partial = target(module, ty)?.clone();
    let numbers = [&partial.numbers[..], &[access]].concat().into();
    Some(intern(module, TargetType { numbers, ..partial }))
}

/// Returns the complete type that a partial one means when nothing more is known: a read-only one.
pub(super) fn completed(module: &mut Module, ty: Type) -> Option<Type> {
    with_access(module, ty, READ_ONLY)
}

/// Returns whichever of two handle types has more parameters, or `None` if they disagree.
pub(super) fn join(types: &Types, a: Type, b: Type) -> Option<Type> {
    let extends = |long: Type, short: Type| match (&types[long], &types[short]) {
        (TypeData::Target(long), TypeData::Target(short)) => {
            long.name == short.name
                && long.types.starts_with(&short.types)
                && long.numbers.starts_with(&short.numbers)
        }
        _ => false,
    };
    if a == b || extends(a, b) { Some(a) } else { extends(b, a).then_some(b) }
}
