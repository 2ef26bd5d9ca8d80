//! Reads `!hlsl.cbs`, the metadata that lists the members of each `cbuffer`.
//!
//! Clang declares each member as an external global, and code loads from that global directly. Only
//! this metadata ties the member to its buffer. Each node names the global that holds the buffer's
//! handle and then the members in order, with `null` for one that has no global:
//!
//! ```text
//! @buffer = internal global target("spirv.VulkanBuffer", <{ float, i32 }>, 2, 0) poison
//! @count = external addrspace(12) global i32
//! !hlsl.cbs = !{!0}
//! !0 = !{ptr @buffer, null, ptr addrspace(12) @count}
//! ```

use llspv_ir::{Global, Module};
use rustc_hash::FxHashSet;

/// One `cbuffer` of the source.
pub(crate) struct ConstantBuffer {
    /// The global that the buffer's handle is stored in. Its type gives the buffer's layout.
    pub handle: Global,
    /// The global of each member, if it has one, in the order of the fields that are not padding.
    pub members: Vec<Option<Global>>,
}

/// Returns the module's constant buffers. A node is skipped if it does not start with a global, or
/// has been listed before.
pub(crate) fn find(module: &Module) -> Vec<ConstantBuffer> {
    let (metadata, mut seen) = (&module.metadata, FxHashSet::default());
    let read = |&node| {
        let global =
            |index| module.constants.global(metadata.constant(metadata.item(node, index)?)?);
        let handle = global(0).filter(|_| seen.insert(node))?;
        Some(ConstantBuffer {
            handle,
            members: (1..metadata.items(node).len()).map(global).collect(),
        })
    };
    module.named_metadata("hlsl.cbs").iter().filter_map(read).collect()
}
