//! What `!hlsl.cbs` says: which global holds the handle of each constant buffer, and its members.

use llspv_ir::{EntitySet, Fault, Global, Module, Result, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Kind;
use crate::target::shader::layout;

#[derive(Default)]
pub struct ConstantBuffers {
    handles: EntitySet<Global>,
    /// The global with the handle, and the member's offset.
    pub(super) members: FxHashMap<Global, (Global, u64)>,
}

impl ConstantBuffers {
    pub fn of(module: &mut Module) -> Result<Self> {
        let (mut buffers, mut seen) = (Self::default(), FxHashSet::default());
        for node in module.named_metadata("hlsl.cbs").to_vec() {
            let global = |module: &Module, index| {
                module
                    .constants
                    .global(module.metadata.constant(module.metadata.item(node, index)?)?)
            };
            let Some(handle) = global(module, 0).filter(|_| seen.insert(node)) else { continue };
            let site = Site::Global(handle);
            let malformed =
                || Fault::invalid("`!hlsl.cbs` does not fit the buffer's layout").at(site);
            let kind = Kind::of(module, module.globals[handle].value_type)
                .map_err(|fault| fault.at(site))?;
            let Kind::Buffer { contents, .. } = kind else { return Err(malformed()) };
            buffers.handles.insert(handle);
            let mut offsets = layout::fields(&module.types, contents).map(|field| field.0);
            for index in 1..module.metadata.items(node).len() {
                let offset = offsets.next().ok_or_else(malformed)?;
                buffers
                    .members
                    .extend(global(module, index).map(|member| (member, (handle, offset))));
            }
        }
        Ok(buffers)
    }

    pub fn is_handle(&self, global: Global) -> bool {
        self.handles.contains(global)
    }
}
