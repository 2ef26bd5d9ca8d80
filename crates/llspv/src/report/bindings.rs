//! The descriptors and push constants of a shader module, read off its words.

use llspv_spirv::{Decoration, Dim, Op, StorageClass};

use super::gather::{Listing, bits};
use super::{Binding, PushConstants};

impl Listing<'_> {
    /// Each variable in a storage class, with what it holds, in the order of the module.
    fn variables(&self) -> impl Iterator<Item = (u32, StorageClass, u32)> {
        self.variables.iter().filter_map(|&id| match self.global(self.globals[&id].result_type?) {
            (Op::TypePointer, &[class, held]) => Some((id, StorageClass(class), held)),
            _ => None,
        })
    }

    fn decoration(&self, id: u32, decoration: Decoration) -> Option<u32> {
        self.numbers.get(&(id, decoration)).copied()
    }

    pub(super) fn bindings(&self) -> Vec<Binding> {
        let binding = |(id, class, held)| {
            let (single, count) = match self.global(held) {
                (Op::TypeArray, &[element, length]) => {
                    (element, Some(bits(self.global(length).1) as u32))
                }
                (Op::TypeRuntimeArray, &[element]) => (element, None),
                _ => (held, Some(1)),
            };
            let kind = match (class, self.global(single)) {
                (StorageClass::StorageBuffer, _) => "storage buffer",
                (StorageClass::Uniform, _) => "uniform buffer",
                (_, (Op::TypeImage, &[_, dim, _, _, _, sampled, ..])) => {
                    match (Dim(dim), sampled) {
                        (Dim::Buffer, 1) => "uniform texel buffer",
                        (Dim::Buffer, _) => "storage texel buffer",
                        (_, 1) => "sampled image",
                        _ => "storage image",
                    }
                }
                _ => "sampler",
            };
            Some(Binding {
                set: self.decoration(id, Decoration::DescriptorSet)?,
                binding: self.decoration(id, Decoration::Binding)?,
                kind,
                count,
                is_writable: kind.starts_with("storage") && !self.read_only.contains(&single),
                name: self.names.get(&id).cloned(),
            })
        };
        let mut bindings: Vec<Binding> = self.variables().filter_map(binding).collect();
        bindings.sort_by(|a, b| (a.set, a.binding, &a.name).cmp(&(b.set, b.binding, &b.name)));
        // A buffer may have a second variable, which shows it as words.
        bindings.dedup();
        bindings
    }

    pub(super) fn push_constants(&self) -> Vec<PushConstants> {
        let blocks = self.variables().filter(|variable| variable.1 == StorageClass::PushConstant);
        blocks
            .map(|(id, _, held)| PushConstants {
                name: self.names.get(&id).cloned(),
                size: self.extent(held),
            })
            .collect()
    }

    /// Up to the last byte of a type with explicit layout.
    fn extent(&self, ty: u32) -> u64 {
        match self.global(ty) {
            (Op::TypeStruct, &[.., last]) => u64::from(self.last_offsets[&ty]) + self.extent(last),
            (Op::TypeArray, &[element, length]) => {
                let stride = self.decoration(ty, Decoration::ArrayStride).unwrap_or(0);
                (bits(self.global(length).1) - 1) * u64::from(stride) + self.extent(element)
            }
            (Op::TypeVector, &[element, lanes]) => u64::from(lanes) * self.extent(element),
            (_, operands) => operands.first().map_or(0, |&width| u64::from(width) / 8),
        }
    }
}
