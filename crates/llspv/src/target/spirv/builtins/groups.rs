//! Writes work-item functions, and the operations that a work-group or a sub-group does together.

use llspv_ir::Type;
use llspv_spirv::{BuiltIn, Capability, GroupOperation, Op, Scope, Version};

use super::Lowerer;
use crate::source::opencl::builtins::operation::WorkItem;
use crate::target::spirv::writer::Typed;

const DIMENSIONS: u32 = 3;

impl Lowerer<'_, '_> {
    /// Reads a builtin variable, or one dimension of it. The variable has the type that OpenCL
    /// gives it, even if the declaration returns an integer of another width.
    pub(super) fn work_item(&mut self, query: WorkItem, variable: BuiltIn) -> Typed {
        let value = if self.args.is_empty() {
            let element = if query.is_size_t() { self.writer.size_type } else { Type::I32 };
            let ty = self.writer.module.types.shaped_like(element, self.result);
            self.writer.builtin_variable(variable, ty)
        } else {
            self.dimension(variable, query.out_of_range())
        };
        self.writer.resize(value, self.result, false)
    }

    /// Reads the lane of a variable that the argument names, or gives `default` if there is none.
    fn dimension(&mut self, variable: BuiltIn, default: u64) -> Typed {
        let size = self.writer.size_type;
        let constant = self.constant(0);
        if constant.is_some_and(|dimension| dimension >= DIMENSIONS.into()) {
            return self.writer.int(size, default);
        }
        let ty = self.writer.module.types.vector(size, DIMENSIONS);
        let all = self.writer.builtin_variable(variable, ty).id;
        if let Some(dimension) = constant {
            return self.writer.value(Op::CompositeExtract, size, (all, dimension as u32));
        }
        // Reading a lane that is not there is undefined behaviour, even if it is not used.
        let (dimension, zero) = (self.arg(0).id, self.writer.u32(0));
        let exists = self.with_constant(Op::ULessThan, Type::I1, dimension, DIMENSIONS).id;
        let lane = self.writer.value(Op::Select, Type::I32, (exists, dimension, zero));
        let value = self.writer.value(Op::VectorExtractDynamic, size, (all, lane.id));
        let default = self.writer.int(size, default);
        self.writer.value(Op::Select, size, (exists, value.id, default.id))
    }

    /// Writes an instruction whose operands are a scope, perhaps an operation, and the arguments.
    pub(super) fn collective(
        &mut self,
        op: Op,
        scope: Scope,
        operation: Option<GroupOperation>,
    ) -> Typed {
        let count = self.args.len();
        let has_cluster = operation == Some(GroupOperation::ClusteredReduce)
            || op == Op::GroupNonUniformRotateKHR && count == 3;
        self.require_collective(op, operation, has_cluster);
        let operands = (self.scope(scope), operation, self.ids(0..count));
        self.emit(op, operands)
    }

    /// Checks the size of a cluster, and requires the version and the capability that depend on a
    /// group instruction's operands. That size is the last argument, as is the index of a
    /// broadcast.
    pub(super) fn require_collective(
        &mut self,
        op: Op,
        operation: Option<GroupOperation>,
        has_cluster: bool,
    ) {
        let last = self.args.len().checked_sub(1).and_then(|last| self.constant(last));
        if has_cluster && !last.is_some_and(u64::is_power_of_two) {
            self.refuse("the size of a cluster must be a constant power of two");
        }
        // Before SPIR-V 1.5, the index must be a constant.
        if op == Op::GroupNonUniformBroadcast && last.is_none() {
            self.writer.spirv.require_version(Version::V1_5);
        }
        // The grammar lists several capabilities for these, of which the operation picks one.
        if operation == Some(GroupOperation::ClusteredReduce) {
            self.writer.spirv.require(Capability::GroupNonUniformClustered);
        } else if (Op::GroupNonUniformIAdd.0..=Op::GroupNonUniformLogicalXor.0).contains(&op.0) {
            self.writer.spirv.require(Capability::GroupNonUniformArithmetic);
        }
    }

    /// OpenCL C takes one argument for each dimension of the id, and SPIR-V takes them as a vector.
    pub(super) fn broadcast(&mut self, scope: Scope) -> Typed {
        let (scope, value) = (self.scope(scope), self.arg(0).id);
        let indices = self.ids(1..self.args.len());
        let item = match indices[..] {
            [index] => index,
            _ => {
                let types = &mut self.writer.module.types;
                let ty = types.vector(self.writer.size_type, indices.len() as u32);
                self.writer.value(Op::CompositeConstruct, ty, indices).id
            }
        };
        self.emit(Op::GroupBroadcast, (scope, value, item))
    }
}
