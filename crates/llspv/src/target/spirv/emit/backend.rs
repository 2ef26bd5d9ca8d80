//! The interface between the shared emitter and a target's own.

use llspv_ir::{Block, Func, Inst, Ordering, Result};
use llspv_spirv::{Id, MemorySemantics, Op, Operands, Position, Scope};

use super::{Code, Emitter};
use crate::target::spirv::dialect::Dialect;
use crate::target::spirv::writer::{Call, Typed};

/// The parts of writing a function that differ between targets, and the state that they need.
///
/// A difference that a flag or a table can express belongs in [`Dialect`] instead. The methods take
/// the whole emitter, which holds `Self` as [`Emitter::backend`].
pub(crate) trait Backend: Sized {
    const DIALECT: Dialect;

    /// Adds the target's own decorations to the function that has `id`, and to its parameters.
    fn decorate(_: &mut Emitter<'_, Self>, _: Func, _id: Id, _params: &[Typed]) -> Result<()> {
        Ok(())
    }

    /// Runs before the first block of a function is written, when every block has its label.
    fn begin_body(_: &mut Emitter<'_, Self>, _: Code<'_>) {}

    /// Runs after the last block of a function, and may add blocks.
    fn end_body(_: &mut Emitter<'_, Self>) {}

    /// Runs after each IR instruction, whose SPIR-V instructions begin at `start`.
    fn end_instruction(_: &mut Emitter<'_, Self>, _start: Position) -> Result<()> {
        Ok(())
    }

    /// Writes the merge instruction that goes before the terminator of `block`, if there is one.
    fn merge(emitter: &mut Emitter<'_, Self>, code: Code<'_>, block: Block);

    /// Writes an `alloca`, a `getelementptr`, or a `load` or a `store` that needs no atomic
    /// instruction. Returns its result, if it has one.
    fn memory(emitter: &mut Emitter<'_, Self>, code: Code<'_>, inst: Inst)
    -> Result<Option<Typed>>;

    /// Writes an atomic instruction on `pointer`, as [`Emitter::atomic`] does.
    fn atomic(
        emitter: &mut Emitter<'_, Self>,
        op: Op,
        pointer: Typed,
        head: impl Operands,
        values: &[Typed],
    ) -> Typed {
        emitter.atomic(op, pointer, head, values)
    }

    /// Returns the scope and the semantics with which the atomic instruction or barrier `op` gets
    /// the effect of an LLVM ordering. That covers all memory, whichever `op` itself touches.
    fn synchronization(op: Op, scope: Scope, ordering: Ordering) -> (Scope, MemorySemantics);

    /// Writes a call of a known function, as [`Emitter::direct_call`] does.
    fn call(emitter: &mut Emitter<'_, Self>, func: Func, call: &Call) -> Result<Option<Typed>> {
        emitter.direct_call(func, call)
    }
}
