//! Turns LLVM's `llvm.loop.unroll.*` hints into the loop controls of `OpLoopMerge`.

use llspv_ir::{Md, Module, limits};
use llspv_spirv::LoopControl;

use super::{Backend, Emitter};

/// How the source wants a loop to be unrolled.
#[derive(Clone, Copy)]
pub(crate) enum Unroll {
    Never,
    /// The driver chooses how far.
    Freely,
    By(u32),
}

/// Returns the first hint on unrolling among the properties in an `!llvm.loop` node.
pub(crate) fn unroll_hint(module: &Module, node: Md) -> Option<Unroll> {
    module.metadata.items(node).iter().take(limits::LOOP_PROPERTIES).flatten().find_map(|&hint| {
        match module.md_string(hint, 0)?.strip_prefix(b"llvm.loop.unroll.")? {
            b"disable" => Some(Unroll::Never),
            b"enable" | b"full" => Some(Unroll::Freely),
            b"count" => match u32::try_from(module.md_integer(hint, 1)?).ok()? {
                0 | 1 => Some(Unroll::Never),
                count => Some(Unroll::By(count)),
            },
            _ => None,
        }
    })
}

impl<B: Backend> Emitter<'_, B> {
    /// Returns the last operands of `OpLoopMerge`. A count needs SPIR-V 1.4, and without that
    /// version it becomes a plain request to unroll.
    pub fn loop_control(&mut self, unroll: Option<Unroll>) -> (LoopControl, Option<u32>) {
        match unroll {
            None => (LoopControl::None, None),
            Some(Unroll::Never) => (LoopControl::DontUnroll, None),
            Some(Unroll::By(count)) if self.writer.spirv.carries(LoopControl::PartialCount) => {
                (LoopControl::PartialCount, Some(count))
            }
            Some(Unroll::Freely | Unroll::By(_)) => (LoopControl::Unroll, None),
        }
    }
}
