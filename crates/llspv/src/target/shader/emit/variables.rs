//! Access chains, and the variables that a shader shares with the host and the driver.
//!
//! Those are descriptors, push constants and builtin inputs. Their SPIR-V types are not those of
//! any IR value: a buffer is a block with explicit offsets. So every use of one goes through an
//! access chain, which declares the variable on first use.

use llspv_ir::{Fault, Global, MdKind, Op as Ir, Result, Site, Type, TypeData, Value};
use llspv_spirv::{self as spirv, BuiltIn, Capability, Decoration, Dim, Id, Op};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::ShaderEmitter;
use crate::source::hlsl::intrinsics::Spv;
use crate::space;
use crate::target::spirv::emit::Code;
use crate::target::spirv::writer::{Image, Typed, is_laid_out, padded_array};

#[derive(Default)]
pub(super) struct Variables {
    /// The id of each declared variable, and of the type of its block or handle. For an array of
    /// descriptors, that is the type of one element.
    declared: FxHashMap<Global, (Id, Id)>,
    /// The pointers and handles whose descriptor may differ between lanes.
    non_uniform: FxHashSet<Id>,
    /// The pointers to the texels of signed images, each with the id of the signed type.
    pub(super) signed_texels: FxHashMap<Id, Id>,
}

/// The builtin inputs of a compute shader, each with the number of 32-bit integers in it.
const INPUTS: [(BuiltIn, u32); 15] = [
    (BuiltIn::NumWorkgroups, 3),
    (BuiltIn::WorkgroupId, 3),
    (BuiltIn::LocalInvocationId, 3),
    (BuiltIn::GlobalInvocationId, 3),
    (BuiltIn::LocalInvocationIndex, 1),
    (BuiltIn::SubgroupSize, 1),
    (BuiltIn::NumSubgroups, 1),
    (BuiltIn::SubgroupId, 1),
    (BuiltIn::SubgroupLocalInvocationId, 1),
    (BuiltIn::SubgroupEqMask, 4),
    (BuiltIn::SubgroupGeMask, 4),
    (BuiltIn::SubgroupGtMask, 4),
    (BuiltIn::SubgroupLeMask, 4),
    (BuiltIn::SubgroupLtMask, 4),
    (BuiltIn::DeviceIndex, 1),
];

impl ShaderEmitter<'_, '_> {
    /// Writes a `getelementptr`. Logical addressing has made it start at a variable, with a first
    /// index of zero.
    pub(super) fn access_chain(
        &mut self,
        code: Code<'_>,
        source: Type,
        base: Value,
        indices: &[Value],
    ) -> Result<Typed> {
        let module = &*self.writer.module;
        let space = self.writer.space_of(code.body.type_of(&module.constants, base));
        let (variable, block) = match module.constants.global(base) {
            Some(global) if space == space::INPUT => {
                (self.input(global).map_err(|fault| fault.at(Site::Global(global)))?, None)
            }
            Some(global) if is_laid_out(space) || space == space::CONSTANT => {
                let (variable, block) = self.interface_variable(global);
                (variable, Some(block))
            }
            Some(global)
                if let Some(kernels) = &self.backend.shader.kernels
                    && let Some(size) = kernels.sized_locals.get(&global) =>
            {
                (self.sized_local(kernels, global, size), None)
            }
            _ => (self.writer.operand(base).id, None),
        };
        let (mut reached, mut ids) = (source, SmallVec::<[Id; 8]>::new());
        for &index in &indices[1..] {
            let (types, field) =
                (&self.writer.module.types, self.writer.module.constants.bits(index).unwrap_or(0));
            let outer = reached;
            reached = types.member(outer, field).expect("the chain fits its variable");
            let has_padding = is_laid_out(space)
                && matches!(types[outer], TypeData::Struct { .. })
                && padded_array(types, outer).is_none();
            ids.push(match has_padding {
                true => self.writer.u32(self.writer.laid_out_member(outer, field as u32)),
                false => self.writer.operand(index).id,
            });
        }
        let ty = self.writer.pointer_type(reached, space);
        if ids.is_empty() {
            return Ok(Typed { id: variable, ty });
        }
        let (class, is_block) =
            (self.writer.storage_class(space), self.writer.module.types.is_aggregate(reached));
        let pointer = match block.filter(|_| is_block) {
            Some(pointee) => self.writer.spirv.ty(spirv::Type::Pointer { class, pointee }),
            None => self.writer.ty(ty),
        };
        let id = self.writer.spirv.value(Op::AccessChain, pointer, (variable, ids));
        if let (Some(_), TypeData::Array { element, .. }, Some(index)) =
            (block, &self.writer.module.types[source], indices[1].inst())
        {
            let intrinsics = &self.backend.shader.intrinsics;
            let differs = matches!(code.body[index].op, Ir::Call { callee, .. }
                if intrinsics.called(self.writer.module, callee) == Some(Spv::NonUniformIndex));
            let image = Image::of(self.writer.module, *element);
            self.writer.spirv.require(indexing_capability(space, image, differs));
            if differs {
                self.mark_non_uniform(id);
            }
        }
        Ok(Typed { id, ty })
    }

    fn mark_non_uniform(&mut self, id: Id) {
        self.backend.variables.non_uniform.insert(id);
        self.writer.spirv.decorate(id, Decoration::NonUniform, ());
    }

    /// Decorates `made` as `NonUniform` if any of `sources` is. Vulkan wants that on every result
    /// between a descriptor and the instruction that uses it.
    pub(super) fn inherit_uniformity(&mut self, made: Id, sources: &[Id]) {
        if sources.iter().any(|source| self.backend.variables.non_uniform.contains(source)) {
            self.mark_non_uniform(made);
        }
    }

    /// Returns the builtin variable that a global's `BuiltIn` decoration names.
    fn input(&mut self, global: Global) -> Result<Id> {
        let module = &*self.writer.module;
        let (data, ty) = (&module.globals[global], module.globals[global].value_type);
        let decorations = data
            .attachments
            .get(MdKind::Decorations)
            .map_or(&[][..], |node| module.metadata.items(node));
        let is_builtin =
            |&&node: &&_| module.md_integer(node, 0) == Some(Decoration::BuiltIn.0.into());
        let number = decorations
            .iter()
            .flatten()
            .find(is_builtin)
            .and_then(|&node| module.md_integer(node, 1));
        let lanes = module.types.lanes(ty).unwrap_or(1);
        let found = INPUTS.iter().find(|row| Some(row.0.0.into()) == number && row.1 == lanes);
        match found.filter(|_| module.types.scalar(ty) == Type::I32) {
            Some(&(builtin, _)) => Ok(self.writer.builtin_address(builtin, ty).id),
            None => Err(Fault::unsupported(
                "this is no builtin input of a compute shader, or has not its type",
            )),
        }
    }

    /// Declares the variable of a descriptor or of the push constants, unless that has been done.
    /// Returns its entry in [`Variables::declared`].
    fn interface_variable(&mut self, global: Global) -> (Id, Id) {
        let address = self.writer.module.global_address(global);
        self.writer.uses.note_address(address);
        if let Some(&known) = self.backend.variables.declared.get(&global) {
            return known;
        }
        let (writer, binding) = (&mut self.writer, self.backend.shader.bindings.get(&global));
        let data = writer.module.globals[global].clone();
        let (single, count) = match writer.module.types[data.value_type] {
            TypeData::Array { element, len } => (element, Some(len as u32)),
            _ => (data.value_type, None),
        };
        let element = match data.space {
            space::CONSTANT => writer.ty(single),
            space => writer.block(single, space, binding.is_some_and(|it| it.is_writable)),
        };
        let pointee = match count {
            None => element,
            Some(0) => {
                writer.spirv.require(Capability::RuntimeDescriptorArray);
                writer.spirv.ty(spirv::Type::RuntimeArray { element, stride: None })
            }
            Some(count) => {
                let length = writer.u32(count);
                writer.spirv.ty(spirv::Type::Array { element, length, stride: None })
            }
        };
        let class = writer.storage_class(data.space);
        let pointer = writer.spirv.ty(spirv::Type::Pointer { class, pointee });
        let id = writer.spirv.global_variable(pointer, class, None);
        writer.name(id, data.name);
        if let Some(binding) = binding {
            writer.spirv.decorate(id, Decoration::DescriptorSet, binding.set);
            writer.spirv.decorate(id, Decoration::Binding, binding.number);
            if binding.is_aliased {
                writer.spirv.decorate(id, Decoration::Aliased, ());
            }
        }
        writer.uses.globals.push((global, id));
        *self.backend.variables.declared.entry(global).or_insert((id, element))
    }
}

/// Returns the capability that a computed index into an array of descriptors needs.
fn indexing_capability(
    space: llspv_ir::AddressSpace,
    image: Option<Image>,
    is_non_uniform: bool,
) -> Capability {
    use Capability as C;
    let capabilities =
        match (space, image.map(|image| (image.dim == Dim::Buffer, image.is_storage()))) {
            (space::STORAGE_BUFFER, _) => {
                [C::StorageBufferArrayDynamicIndexing, C::StorageBufferArrayNonUniformIndexing]
            }
            (space::UNIFORM, _) => {
                [C::UniformBufferArrayDynamicIndexing, C::UniformBufferArrayNonUniformIndexing]
            }
            (_, Some((true, true))) => [
                C::StorageTexelBufferArrayDynamicIndexing,
                C::StorageTexelBufferArrayNonUniformIndexing,
            ],
            (_, Some((true, false))) => [
                C::UniformTexelBufferArrayDynamicIndexing,
                C::UniformTexelBufferArrayNonUniformIndexing,
            ],
            (_, Some((false, true))) => {
                [C::StorageImageArrayDynamicIndexing, C::StorageImageArrayNonUniformIndexing]
            }
            _ => [C::SampledImageArrayDynamicIndexing, C::SampledImageArrayNonUniformIndexing],
        };
    capabilities[usize::from(is_non_uniform)]
}
