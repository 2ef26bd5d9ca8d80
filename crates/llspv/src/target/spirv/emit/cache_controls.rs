//! `SPV_INTEL_cache_controls`: hints on how each level of cache should treat one access.
//!
//! The input attaches them to a load, a store or a call. SPIR-V puts them on a pointer, where they
//! would apply to every access through it, so the instruction gets a copy of the pointer to itself:
//!
//! ```text
//! %copy = OpAccessChain %type %pointer     ; with no index, and decorated CacheControlLoadINTEL
//! %value = OpLoad %uint %copy
//! ```
//!
//! The extension lets a pointer have a control for each level, and Intel's driver reads all the
//! levels of an access from one pointer. But the validator refuses that, so only a SYCL module has
//! them so. In any other, each copy has one control, and is made from the last.

use llspv_ir::{self as ir, Fault, Inst, Md, MdKind, Result, Site, Value};
use llspv_spirv::{Decoration, Enumerant, Kind, Op};
use smallvec::SmallVec;

use super::{Backend, Code, Emitter};
use crate::target::spirv::writer::Typed;

/// The controls in a list beyond this many are ignored, since any number of instructions may share
/// one list.
const MOST_CACHE_CONTROLS: usize = 64;

/// The IR values whose pointers have been replaced by decorated copies, each with its own pointer.
pub(super) type Replaced = Vec<(Inst, Typed)>;

impl<B: Backend> Emitter<'_, B> {
    /// Makes the operands of `inst` that have cache controls stand for decorated copies. Once the
    /// instruction is written, the caller puts back the pointers that this returns.
    #[inline]
    pub(super) fn control_caches(
        &mut self,
        code: Code<'_>,
        inst: Inst,
    ) -> Result<Option<Replaced>> {
        let list = code.notes.attachment(code.body.origin(inst), MdKind::CacheControl);
        list.map(|list| self.replace_pointers(code, inst, list)).transpose()
    }

    #[cold]
    fn replace_pointers(&mut self, code: Code<'_>, inst: Inst, list: Md) -> Result<Replaced> {
        let (mut replaced, needed) = (Replaced::new(), Decoration::CacheControlLoadINTEL);
        let site = Site::Inst(code.func, code.body.origin(inst).inst());
        if !self.writer.spirv.allows(needed) {
            self.warn_of_refusal("a cache hint", needed.into(), site);
            return Ok(replaced);
        }
        let operands: SmallVec<[Value; 8]> = match code.body[inst].op {
            ir::Op::Load { pointer, .. } => [pointer].into_iter().collect(),
            ir::Op::Store { value, pointer, .. } => [value, pointer].into_iter().collect(),
            ir::Op::Call { args, .. } => code.body[args].into(),
            _ => SmallVec::new(),
        };
        for index in 0..self.writer.module.metadata.items(list).len().min(MOST_CACHE_CONTROLS) {
            let writer = &mut self.writer;
            let (decoration, level, control, operand) = cache_control(writer.module, list, index)
                .ok_or_else(|| {
                Fault::invalid(format!("`!{}` is malformed", MdKind::CacheControl.keyword()))
            })?;
            let is_pointer =
                |&source: &Inst| writer.module.types.address_space(code.body[source].ty).is_some();
            let source = operands.get(operand).and_then(|value| value.inst());
            let Some(source) = source.filter(is_pointer) else {
                let message = "a cache hint is left out: its operand is no computed pointer";
                self.warn(message.to_owned(), site);
                continue;
            };
            let mut pointer = writer.operand(source.into());
            let is_first = replaced.iter().all(|entry| entry.0 != source);
            if is_first {
                replaced.push((source, pointer));
            }
            if is_first || !writer.is_sycl {
                pointer = writer.value(Op::AccessChain, pointer.ty, pointer.id);
                writer.values[source] = Some(pointer);
            }
            writer.spirv.decorate(pointer.id, decoration, (level, control));
        }
        Ok(replaced)
    }
}

/// Reads one item of a list: the decoration, the level of cache, the control for that level, and
/// the index of the operand that it applies to.
fn cache_control(
    module: &ir::Module,
    list: Md,
    index: usize,
) -> Option<(Decoration, u32, Enumerant, usize)> {
    let node = module.metadata.item(list, index)?;
    let word = |index| u32::try_from(module.md_integer(node, index)?).ok();
    let decoration = Decoration(word(0)?);
    let kind = match decoration {
        Decoration::CacheControlLoadINTEL => Kind::LoadCacheControl,
        Decoration::CacheControlStoreINTEL => Kind::StoreCacheControl,
        _ => return None,
    };
    let control = Some(Enumerant { kind, value: word(2)? }).filter(|control| control.is_known())?;
    Some((decoration, word(1)?, control, word(3)? as usize))
}
