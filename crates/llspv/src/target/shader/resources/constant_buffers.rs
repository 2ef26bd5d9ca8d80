//! Finds the offset of each member of a constant buffer.
//!
//! The front end lists a buffer's members in order, each as a global of its own. Here they are
//! matched with the fields of the buffer's type, so that logical addressing can treat the address
//! of such a global as an offset into the buffer.

use llspv_ir::{EntitySet, Fault, Global, Module, Result, Site};
use rustc_hash::FxHashMap;

use super::Kind;
use crate::source::hlsl::constant_buffers::ConstantBuffer;
use crate::target::shader::layout;

/// The globals that stand for constant buffers and for their members.
#[derive(Default)]
pub struct ConstantBuffers {
    handles: EntitySet<Global>,
    /// For each member, the global that holds its buffer's handle, and its offset in the buffer.
    pub(super) members: FxHashMap<Global, (Global, u64)>,
}

impl ConstantBuffers {
    /// Finds the offsets. It fails if a handle is not that of a buffer, or if its buffer has fewer
    /// fields than members.
    pub fn lay_out(module: &mut Module, declared: &[ConstantBuffer]) -> Result<Self> {
        let mut buffers = Self::default();
        for &ConstantBuffer { handle, ref members } in declared {
            let site = Site::Global(handle);
            let malformed =
                || Fault::invalid("`!hlsl.cbs` does not fit the buffer's layout").at(site);
            let kind = Kind::of(module, module.globals[handle].value_type)
                .map_err(|fault| fault.at(site))?;
            let Kind::Buffer { contents, .. } = kind else { return Err(malformed()) };
            buffers.handles.insert(handle);
            let mut offsets = layout::fields(&module.types, contents).map(|field| field.0);
            for member in members {
                let offset = offsets.next().ok_or_else(malformed)?;
                buffers.members.extend(member.map(|member| (member, (handle, offset))));
            }
        }
        Ok(buffers)
    }

    /// Whether a global is the one that holds the handle of a constant buffer.
    pub fn is_handle(&self, global: Global) -> bool {
        self.handles.contains(global)
    }
}
