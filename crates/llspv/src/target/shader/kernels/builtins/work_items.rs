//! Computes the work-item functions, in 32 bits, which is all that Vulkan has for a range.
//!
//! Vulkan's ids start at zero in each dispatch. The host supplies the global offset, and if it dispatches a
//! range as several regions, the sizes of the whole and the start of each region.

use llspv_ir::{Builder, Intrinsic, Type, Value};
use llspv_spirv::BuiltIn;

use super::{Instruction, Lower};
use crate::options::RangeOffset;
use crate::source::opencl::builtins::Call;
use crate::source::opencl::builtins::device::range::{by_dimension, linear};
use crate::source::opencl::builtins::operation::WorkItem as W;
use crate::target::shader::kernels::interface::{Launch, Specialized, Written};

impl Lower<'_> {
    /// Returns the result of a work-item function, or `None` if Vulkan has no such value.
    pub(super) fn work_item(&mut self, b: &mut Builder, call: &Call, query: W) -> Option<Value> {
        let ty = b.module.types.scalar(call.result);
        let mut mask = |builtin| Some(self.call(b, Instruction::Input(builtin), call.result, &[]));
        let value = match query {
            W::SubGroupEqMask => return mask(BuiltIn::SubgroupEqMask),
            W::SubGroupGeMask => return mask(BuiltIn::SubgroupGeMask),
            W::SubGroupGtMask => return mask(BuiltIn::SubgroupGtMask),
            W::SubGroupLeMask => return mask(BuiltIn::SubgroupLeMask),
            W::SubGroupLtMask => return mask(BuiltIn::SubgroupLtMask),
            W::GlobalLinearId => {
                let ids = [0, 1, 2].map(|axis| {
                    let [id, offset] =
                        [W::GlobalId, W::GlobalOffset].map(|it| self.on_axis(b, it, axis));
                    let id = b.sub(id, offset);
                    b.zext(id, ty)
                });
                let sizes = [0, 1].map(|axis| self.on_axis(b, W::GlobalSize, axis));
                let sizes = sizes.map(|size| b.zext(size, ty));
                linear(b, ids, sizes)
            }
            W::LocalLinearId => self.input(b, BuiltIn::LocalInvocationIndex),
            W::WorkDim => self.kernels.instructions.specialized(b, Specialized::WorkDim),
            W::SubGroupLocalId => self.input(b, BuiltIn::SubgroupLocalInvocationId),
            W::SubGroupId => self.input(b, BuiltIn::SubgroupId),
            W::NumSubGroups => self.input(b, BuiltIn::NumSubgroups),
            W::MaxSubGroupSize => self.input(b, BuiltIn::SubgroupSize),
            // Only the last sub-group may be short.
            W::SubGroupSize => {
                let [id, width] =
                    [BuiltIn::SubgroupId, BuiltIn::SubgroupSize].map(|it| self.input(b, it));
                let (all, before) = (self.volume(b, W::LocalSize), b.mul(id, width));
                let left = b.sub(all, before);
                b.call_intrinsic(Intrinsic::UMin, Type::I32, &[left, width])
            }
            W::EnqueuedNumSubGroups => {
                let (all, width) =
                    (self.volume(b, W::EnqueuedLocalSize), self.input(b, BuiltIn::SubgroupSize));
                let last = b.sub(all, 1);
                let whole = b.udiv(last, width);
                b.add(whole, 1)
            }
            W::SubDeviceId | W::HardwareThreadId => return None,
            _ => {
                return Some(by_dimension(b, call, query, |b, axis| {
                    let value = self.on_axis(b, query, axis);
                    b.zext(value, ty)
                }));
            }
        };
        Some(b.zext(value, ty))
    }

    /// Returns one dimension of an id or a size.
    pub(super) fn on_axis(&mut self, b: &mut Builder, query: W, axis: usize) -> Value {
        let range = self.kernels.host.range;
        let builtin = |this: &mut Self, b: &mut Builder, builtin| {
            let triple = b.module.types.vector(Type::I32, 3);
            let all = this.call(b, Instruction::Input(builtin), triple, &[]);
            b.extract(all, axis as u32)
        };
        let pushed = |this: &mut Self, b: &mut Builder, launch| {
            this.kernels.instructions.word(b, Written::Launch(launch), axis as u64)
        };
        match (query, range) {
            (W::LocalId, _) => builtin(self, b, BuiltIn::LocalInvocationId),
            (W::GlobalId, _) => {
                let offset = match range {
                    RangeOffset::Regions => pushed(self, b, Launch::RegionOffset),
                    _ => self.on_axis(b, W::GlobalOffset, axis),
                };
                let id = builtin(self, b, BuiltIn::GlobalInvocationId);
                b.add(id, offset)
            }
            (W::GroupId, RangeOffset::Regions) => {
                let (id, first) = (
                    builtin(self, b, BuiltIn::WorkgroupId),
                    pushed(self, b, Launch::RegionGroupOffset),
                );
                b.add(id, first)
            }
            (W::GroupId, _) => builtin(self, b, BuiltIn::WorkgroupId),
            (W::GlobalOffset, RangeOffset::Zero) => b.zero(Type::I32),
            (W::GlobalOffset, RangeOffset::Specialized) => {
                self.kernels.instructions.specialized(b, Specialized::GlobalOffset(axis as u8))
            }
            (W::GlobalOffset, _) => pushed(self, b, Launch::GlobalOffset),
            (W::NumGroups, RangeOffset::Regions) => pushed(self, b, Launch::NumGroups),
            (W::NumGroups, _) => builtin(self, b, BuiltIn::NumWorkgroups),
            (W::GlobalSize, RangeOffset::Regions) => pushed(self, b, Launch::GlobalSize),
            (W::GlobalSize, _) => {
                let [count, size] =
                    [W::NumGroups, W::LocalSize].map(|it| self.on_axis(b, it, axis));
                b.mul(count, size)
            }
            (W::EnqueuedLocalSize, RangeOffset::Regions) => {
                pushed(self, b, Launch::EnqueuedLocalSize)
            }
            _ => match self.fixed_size() {
                Some(size) => b.number(Type::I32, size[axis].into()),
                None => {
                    self.kernels.instructions.specialized(b, Specialized::WorkGroupSize(axis as u8))
                }
            },
        }
    }

    /// Returns the product of a size's three dimensions.
    pub(super) fn volume(&mut self, b: &mut Builder, size: W) -> Value {
        let [x, y, z] = [0, 1, 2].map(|axis| self.on_axis(b, size, axis));
        let area = b.mul(x, y);
        b.mul(area, z)
    }

    /// Reads a builtin variable that is one integer.
    pub(super) fn input(&mut self, b: &mut Builder, builtin: BuiltIn) -> Value {
        self.call(b, Instruction::Input(builtin), Type::I32, &[])
    }
}
