//! Finds the descriptors and push constants of a shader module in its finished SPIR-V.

use llspv_spirv::{Decoration, Dim, Op, StorageClass};

use super::gather::{Listing, bits};
use super::layout::Layouts;
use super::{Binding, PushConstants};

impl Listing<'_> {
    /// Returns the id, the storage class and the pointee type of each global variable, in order.
    fn variables(&self) -> impl Iterator<Item = (u32, StorageClass, u32)> {
        self.variables.iter().filter_map(|&id| match self.global(self.globals[&id].result_type?) {
            (Op::TypePointer, &[class, held]) => Some((id, StorageClass(class), held)),
            _ => None,
        })
    }

    /// Returns the operand of a decoration on `id` that takes one number.
    fn decoration(&self, id: u32, decoration: Decoration) -> Option<u32> {
        self.numbers.get(&(id, decoration)).copied()
    }

    /// Returns the module's descriptors, sorted by set and binding.
    pub(super) fn bindings(&self) -> Vec<Binding> {
        let binding = |(id, class, held)| {
            let (single, count) = self.descriptors(held);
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
        // A buffer may have a second variable at the same binding, which views it as words.
        bindings.dedup();
        bindings
    }

    pub(super) fn push_constants(&self) -> Vec<PushConstants> {
        let blocks = self.variables().filter(|variable| variable.1 == StorageClass::PushConstant);
        blocks
            .map(|(id, class, held)| PushConstants {
                name: self.names.get(&id).cloned(),
                size: Layouts::new(self, class).of(held).size,
            })
            .collect()
    }

    /// Returns whether any buffer or block of push constants needs `scalarBlockLayout`.
    pub(super) fn needs_scalar_layout(&self) -> bool {
        let classes =
            [StorageClass::StorageBuffer, StorageClass::Uniform, StorageClass::PushConstant];
        classes.into_iter().any(|class| {
            let mut layouts = Layouts::new(self, class);
            let mut blocks = self.variables().filter(|variable| variable.1 == class);
            blocks.any(|(.., held)| layouts.of(self.descriptors(held).0).is_too_tight())
        })
    }

    /// Returns the type of one descriptor in a variable of type `held`, and how many the variable
    /// has. The count is `None` for a runtime array.
    fn descriptors(&self, held: u32) -> (u32, Option<u32>) {
        match self.global(held) {
            (Op::TypeArray, &[element, length]) => {
                (element, Some(bits(self.global(length).1) as u32))
            }
            (Op::TypeRuntimeArray, &[element]) => (element, None),
            _ => (held, Some(1)),
        }
    }
}
