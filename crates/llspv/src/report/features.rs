//! Finds the features of a Vulkan device that a module needs.
//!
//! They come from the appendix "Vulkan Environment for SPIR-V" of the Vulkan specification. Some
//! have no capability at all, such as `shaderSubgroupExtendedTypes`. Others share one, as the three
//! kinds of 64-bit atomics share `Int64Atomics`. Those that a capability names are listed only for
//! OpenCL and SYCL kernels, whose hosts know nothing of SPIR-V.

use std::collections::BTreeMap;

use llspv_spirv::{
    Capability, Class, ExecutionMode, ImageFormat, Instruction, Op, StorageClass, Version,
};
use rustc_hash::FxHashMap;

use super::listing::Listing;
use super::{Kernel, Requirement};

/// The feature that each capability stands for.
const NAMED: [(Capability, &str); 11] = [
    (Capability::DotProduct, "shaderIntegerDotProduct"),
    (Capability::ExpectAssumeKHR, "shaderExpectAssume"),
    (Capability::Float16, "shaderFloat16"),
    (Capability::Float64, "shaderFloat64"),
    (Capability::Int16, "shaderInt16"),
    (Capability::Int64, "shaderInt64"),
    (Capability::Int8, "shaderInt8"),
    (Capability::PhysicalStorageBufferAddresses, "bufferDeviceAddress"),
    (Capability::StorageImageMultisample, "shaderStorageImageMultisample"),
    (Capability::VariablePointers, "variablePointers"),
    (Capability::VariablePointersStorageBuffer, "variablePointersStorageBuffer"),
];

/// The features for atomics on 64-bit integers, by the storage class of the pointer. Atomics on
/// floats need none, since they have become atomics on integers.
const LONG_ATOMICS: [(StorageClass, &str); 4] = [
    (StorageClass::PhysicalStorageBuffer, "shaderBufferInt64Atomics"),
    (StorageClass::StorageBuffer, "shaderBufferInt64Atomics"),
    (StorageClass::Workgroup, "shaderSharedInt64Atomics"),
    (StorageClass::Image, "shaderImageInt64Atomics"),
];

/// The operand of `OpTypeImage` that marks a storage image.
const STORAGE_IMAGE: u32 = 2;

impl Listing<'_> {
    /// Returns the features that a module needs, sorted by name. One for OpenCL needs none.
    pub(super) fn features(
        &self,
        words: &[u32],
        version: Version,
        kernels: &[Kernel],
    ) -> Vec<Requirement> {
        if !self.is_shader {
            return Vec::new();
        }
        let mut scan =
            Scan { listing: self, version, types: FxHashMap::default(), found: BTreeMap::new() };
        for instruction in llspv_spirv::instructions(words).flatten() {
            scan.instruction(&instruction);
        }
        if self.needs_scalar_layout() {
            scan.found.insert("scalarBlockLayout", None);
        }
        if !self.reflection.is_empty() {
            for (capability, name) in NAMED.iter().filter(|it| self.capabilities.contains(&it.0)) {
                scan.need(name, || format!("the capability {capability}"));
            }
            if kernels.iter().any(|kernel| kernel.sub_group_size.is_some()) {
                scan.need("subgroupSizeControl", || "a required size of sub-group".into());
            }
        }
        let requirement = |(name, cause): (&str, _)| Requirement {
            name: name.into(),
            cause,
            ..Default::default()
        };
        scan.found.into_iter().map(requirement).collect()
    }
}

struct Scan<'a> {
    listing: &'a Listing<'a>,
    version: Version,
    /// The type of each result so far.
    types: FxHashMap<u32, u32>,
    /// Each feature, and the first thing that needs it.
    found: BTreeMap<&'static str, Option<String>>,
}

impl Scan<'_> {
    fn instruction(&mut self, it: &Instruction<'_>) {
        self.types.extend(it.result.zip(it.result_type));
        match (it.op, it.rest) {
            (Op::Variable, &[class, _]) if class == StorageClass::Workgroup.0 => {
                let cause = || "a Workgroup variable with an initializer".into();
                self.need("shaderZeroInitializeWorkgroupMemory", cause);
            }
            (Op::ExecutionMode, &[_, mode]) if mode == ExecutionMode::MaximallyReconvergesKHR.0 => {
                let cause = || "ExecutionMode MaximallyReconvergesKHR".into();
                self.need("shaderMaximalReconvergence", cause);
            }
            // Before Vulkan 1.3, such an image needs the feature for each kind of access that its
            // variable does not forbid, whether or not the code has that access.
            (Op::TypeImage, &[_, _, _, _, _, STORAGE_IMAGE, format])
                if format == ImageFormat::Unknown.0 && self.version < Version::V1_6 =>
            {
                for name in
                    ["shaderStorageImageReadWithoutFormat", "shaderStorageImageWriteWithoutFormat"]
                {
                    self.need(name, || "a storage image of unknown format".into());
                }
            }
            (Op::TypePointer, &[class, pointee])
                if class == StorageClass::PhysicalStorageBuffer.0
                    && let Some(number @ (_, bits @ (8 | 16))) = self.number(pointee) =>
            {
                let name =
                    if bits == 8 { "storageBuffer8BitAccess" } else { "storageBuffer16BitAccess" };
                self.need(name, || describe(Op::TypePointer, number));
            }
            (Op::FmaKHR, _) if let Some(number) = it.result_type.and_then(|ty| self.number(ty)) => {
                let name = match number.1 {
                    16 => "shaderFmaFloat16",
                    32 => "shaderFmaFloat32",
                    _ => "shaderFmaFloat64",
                };
                self.need(name, || describe(Op::FmaKHR, number));
            }
            (op, &[pointer, ..]) if op.class() == Class::Atomic => self.atomic(op, pointer),
            (op, operands) if op.class() == Class::NonUniform => {
                // A vote is the one operation whose result lacks the type of its operand.
                let voted = operands.last().filter(|_| op == Op::GroupNonUniformAllEqual);
                let ty = voted.and_then(|id| self.types.get(id).copied()).or(it.result_type);
                if let Some(number @ ((Op::TypeInt, 8 | 16 | 64) | (Op::TypeFloat, 16))) =
                    ty.and_then(|ty| self.number(ty))
                {
                    self.need("shaderSubgroupExtendedTypes", || describe(op, number));
                }
            }
            _ => {}
        }
    }

    fn atomic(&mut self, op: Op, pointer: u32) {
        if let Some(&ty) = self.types.get(&pointer)
            && let (Op::TypePointer, &[class, pointee]) = self.listing.global(ty)
            && let Some(number @ (Op::TypeInt, 64)) = self.number(pointee)
            && let Some(row) = LONG_ATOMICS.iter().find(|row| row.0.0 == class)
        {
            self.need(row.1, || describe(op, number));
        }
    }

    /// Returns the kind and the width of a number, or of the lanes of a vector.
    fn number(&self, ty: u32) -> Option<(Op, u32)> {
        let scalar = match self.listing.global(ty) {
            (Op::TypeVector, &[lane, _]) => lane,
            _ => ty,
        };
        match self.listing.global(scalar) {
            (op @ (Op::TypeInt | Op::TypeFloat), &[bits, ..]) => Some((op, bits)),
            _ => None,
        }
    }

    fn need(&mut self, feature: &'static str, cause: impl FnOnce() -> String) {
        self.found.entry(feature).or_insert_with(|| Some(cause()));
    }
}

fn describe(op: Op, (kind, bits): (Op, u32)) -> String {
    format!("{op} on {} of {bits} bits", if kind == Op::TypeInt { "an integer" } else { "a float" })
}
