//! Makes entry points store the initial values of group-shared variables.
//!
//! Vulkan 1.3 can fill such a variable with zeros, and Vulkan 1.2 cannot even do that. Every other
//! initializer becomes stores in [`llspv_passes::local_initializers`], which gets these from here:
//!
//! ```text
//! index = call i32 @llvm.spv.flattened.thread.id.in.group()
//! count = the product of the entry point's "hlsl.numthreads"
//! call void @llvm.spv.group.memory.barrier.with.group.sync()
//! ```

use llspv_ir::{Builder, Func, Module, Result, Type, Value};
use llspv_passes::Context;
use llspv_passes::local_initializers::{self, WorkGroup};
use rustc_hash::FxHashMap;

use super::Shader;
use crate::source::hlsl::intrinsics::{Intrinsics, Spv};

pub(super) fn initialize(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    let variables = local_initializers::variables(module, cx);
    if variables.is_empty() {
        return Ok(());
    }
    let entries: Vec<Func> = shader.entries.iter().map(|entry| entry.func).collect();
    let sizes = shader.entries.iter().map(|it| (it.func, it.work_group_size.iter().product()));
    let mut group = Vulkan { sizes: sizes.collect(), intrinsics: &mut shader.intrinsics };
    local_initializers::initialize(module, cx, &variables, &entries, &mut group)
}

struct Vulkan<'a> {
    /// The number of threads in a group of each entry point.
    sizes: FxHashMap<Func, u32>,
    intrinsics: &'a mut Intrinsics,
}

impl WorkGroup for Vulkan<'_> {
    fn position(&mut self, b: &mut Builder, entry: Func) -> [Value; 2] {
        let index = self.intrinsics.call(b, Spv::ThreadIndex, Type::I32, &[]);
        [index, b.number(Type::I32, self.sizes[&entry].into())]
    }

    fn barrier(&mut self, b: &mut Builder) {
        self.intrinsics.call(b, Spv::GroupBarrier, Type::VOID, &[]);
    }
}
