//! Rewrites loads and stores through a pointer into an image as reads and writes of whole texels.
//!
//! Clang indexes a typed buffer or a texture with `getpointer`, as it does any buffer. Vulkan
//! allows a pointer to a texel only for atomics, so a store of one component reads the texel and
//! writes it back. With short names for the intrinsics:
//!
//! ```text
//! %p = getpointer(%image, %i)          %old = load.typedbuffer(%image, %i)
//! store float %x, ptr %p          =>   %new = insertelement <4 x float> %old, float %x, i32 0
//!                                      store.typedbuffer(%image, %i, %new)
//! ```
//!
//! The read is left out if the store covers every component that the texel has.

use llspv_ir::{Align, Builder, Fault, Op, Result, Type, Value};

use super::Addresses;
use super::bits::Pieces;
use super::chain::{Chain, Pointee};
use super::offset::Offset;
use super::place::Object;
use super::variables::View;
use crate::source::hlsl::intrinsics::Spv;
use crate::space;
use crate::target::shader::resources::Kind;
use crate::target::spirv::writer::Image;

/// Whatever the format, an image is read and written four components at a time.
const COMPONENTS: u32 = 4;

fn misfit() -> Fault {
    Fault::unsupported("only whole components of a texel can be accessed")
}

impl Addresses<'_> {
    pub(super) fn image_of(&self, object: Object) -> Option<Image> {
        let Object::Resource(id) = object else { return None };
        let Kind::Image(image) = self.resources.get(id).1 else { return None };
        Some(image)
    }

    /// Returns the chain to an image, a sampler or the contents of a buffer, and records that its
    /// descriptor is used.
    pub(super) fn descriptor_chain(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        view: View,
    ) -> Result<Option<Chain>> {
        let root = self.root(b, pointee.old, pointee.object, pointee.place, view)?;
        Ok(root.map(|root| {
            self.note_use(b, pointee.object, &root);
            Chain { root, offset: Offset::default() }
        }))
    }

    /// Loads an image or a sampler from its descriptor.
    pub(super) fn handle(&mut self, b: &mut Builder, pointee: Pointee) -> Result<Value> {
        let chain = self
            .descriptor_chain(b, pointee, View::Typed)?
            .filter(|it| it.root.space == space::CONSTANT);
        let chain = chain.ok_or_else(|| Fault::unsupported("this operation is not for buffers"))?;
        let pointer = chain.pointer(b);
        Ok(b.load(chain.root.ty, pointer, Align::ONE))
    }

    /// Makes the pointer for an atomic of type `ty` on a texel.
    pub(super) fn texel_pointer(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        image: Image,
        ty: Type,
    ) -> Result<Value> {
        let chain = self.descriptor_chain(b, pointee, View::Typed)?;
        let chain = chain
            .filter(|_| ty == image.texel && pointee.place.offset.known() == Some(0))
            .ok_or_else(misfit)?;
        let (args, pointer) = (
            [chain.pointer(b), coordinates(b, pointee, image)],
            b.module.types.pointer(space::TEXEL),
        );
        Ok(self.intrinsics.call(b, Spv::TexelAddress, pointer, &args))
    }

    /// Reads all four components of a texel.
    fn read(&mut self, b: &mut Builder, pointee: Pointee, image: Image) -> Result<Value> {
        let (args, ty) = (
            [self.handle(b, pointee)?, coordinates(b, pointee, image)],
            b.module.types.vector(image.texel, COMPONENTS),
        );
        Ok(self.intrinsics.call(b, Spv::LoadTexel, ty, &args))
    }

    pub(super) fn load_texel(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        image: Image,
        offset: &Offset,
        ty: Type,
    ) -> Result<Value> {
        let (first, per_lane) = components(b, image, offset, ty)?;
        let texel = self.read(b, pointee, image)?;
        if is_whole(b, texel, ty) {
            return Ok(b.bitcast(texel, ty));
        }
        let lanes = 0..b.module.types.lanes(ty).unwrap_or(1);
        let lane = |lane: u32| {
            let pieces: Pieces = (lane * per_lane..(lane + 1) * per_lane)
                .map(|at| {
                    let index = b.add(first, u64::from(at));
                    b.push(Op::ExtractElement { vector: texel, index }, image.texel)
                })
                .collect();
            self.joined.join(b, pieces, b.module.types.scalar(ty))
        };
        let lanes: Vec<Value> = lanes.map(lane).collect();
        Ok(b.compose(ty, &lanes))
    }

    pub(super) fn store_texel(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        image: Image,
        offset: &Offset,
        value: Value,
    ) -> Result<()> {
        let (ty, size) = (b.type_of(value), b.module.types.size(image.texel));
        let (first, per_lane) = components(b, image, offset, ty)?;
        let present =
            pointee.place.texel_bytes.unwrap_or(u64::MAX).min(u64::from(image.components()) * size);
        let whole = b.module.types.vector(image.texel, COMPONENTS);
        let mut texel = match offset.known() {
            Some(0) if b.module.types.store_size(ty) >= present => b.zero(whole),
            _ => self.read(b, pointee, image)?,
        };
        if is_whole(b, texel, ty) {
            texel = b.bitcast(value, whole);
        } else {
            for (lane, at) in b.members(value).into_iter().zip(0..) {
                for part in 0..per_lane {
                    let element = self.joined.cut(b, lane, u64::from(part) * size, image.texel);
                    let index = b.add(first, u64::from(at * per_lane + part));
                    texel = b.push(Op::InsertElement { vector: texel, element, index }, whole);
                }
            }
        }
        let args = [self.handle(b, pointee)?, coordinates(b, pointee, image), texel];
        self.intrinsics.call(b, Spv::StoreTexel, Type::VOID, &args);
        Ok(())
    }
}

/// Whether an access of type `ty` is as large as the whole texel.
fn is_whole(b: &Builder, texel: Value, ty: Type) -> bool {
    b.module.types.bits(ty) == b.module.types.bits(b.type_of(texel))
}

/// Returns the index of the first component that an access touches, and the number of components in
/// each of its lanes.
fn components(b: &mut Builder, image: Image, offset: &Offset, ty: Type) -> Result<(Value, u32)> {
    let (types, size) = (&b.module.types, b.module.types.size(image.texel));
    let is_number = types.is_float(types.scalar(ty)) || types.int_bits(types.scalar(ty)).is_some();
    let bits = b.lane_bits(ty);
    if !is_number
        || !bits.is_multiple_of(8 * size)
        || types.store_size(ty) > u64::from(COMPONENTS) * size
    {
        return Err(misfit());
    }
    let (first, rest) = offset.split(b, size, size).ok_or_else(misfit)?;
    rest.known().map(|_| (first, (bits / 8 / size) as u32)).ok_or_else(misfit)
}

fn coordinates(b: &mut Builder, pointee: Pointee, image: Image) -> Value {
    let count = image.texel_coordinates();
    let ty = if count == 1 { Type::I32 } else { b.module.types.vector(Type::I32, count) };
    b.compose(ty, &pointee.place.element[..count as usize])
}
