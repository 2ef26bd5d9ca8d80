//! Intel's hints on memory accesses: which cannot alias, and how each is cached.

use llspv_ir::{self as ir, Fault, Inst, Md, MdKind, Result, Value};
use llspv_spirv::{Decoration, Enumerant, Extension, Kind, Op};
use smallvec::SmallVec;

use super::{Backend, Code, Emitter};
use crate::target::spirv::writer::Typed;

const MOST_CACHE_CONTROLS: usize = 64;

/// The values that stand in for an instruction's pointers while it is written.
pub(super) type Replaced = Vec<(Inst, Typed)>;

impl<B: Backend> Emitter<'_, B> {
    /// A cache control decorates a pointer but is meant for one access, so that gets a pointer of
    /// its own. The caller puts back what is returned.
    #[inline]
    pub(super) fn control_caches(
        &mut self,
        code: Code<'_>,
        inst: Inst,
    ) -> Result<Option<Replaced>> {
        if !self.setting.platform.target.extensions.contains(Extension::SPV_INTEL_cache_controls) {
            return Ok(None);
        }
        let list = code.notes.attachment(code.body.origin(inst), MdKind::CacheControl);
        list.map(|list| self.replace_pointers(code, inst, list)).transpose()
    }

    fn replace_pointers(&mut self, code: Code<'_>, inst: Inst, list: Md) -> Result<Replaced> {
        let (writer, mut replaced) = (&mut self.writer, Replaced::new());
        let operands: SmallVec<[Value; 8]> = match code.body[inst].op {
            ir::Op::Load { pointer, .. } => [pointer].into_iter().collect(),
            ir::Op::Store { value, pointer, .. } => [value, pointer].into_iter().collect(),
            ir::Op::Call { args, .. } => code.body[args].into(),
            _ => return Ok(replaced),
        };
        for index in 0..writer.module.metadata.items(list).len().min(MOST_CACHE_CONTROLS) {
            let (decoration, level, control, operand) = cache_control(writer.module, list, index)
                .ok_or_else(|| {
                Fault::invalid(format!("`!{}` is malformed", MdKind::CacheControl.keyword()))
            })?;
            let Some(source) = operands.get(operand).and_then(|value| value.inst()) else {
                continue;
            };
            let mut pointer = writer.operand(source.into());
            if writer.module.types.address_space(pointer.ty).is_none() {
                continue;
            }
            if replaced.iter().all(|entry| entry.0 != source) {
                replaced.push((source, pointer));
            }
            // The validator allows a pointer only one control, so each is made from the last.
            pointer = writer.value(Op::AccessChain, pointer.ty, pointer.id);
            writer.values[source] = Some(pointer);
            writer.spirv.decorate(pointer.id, decoration, (level, control));
        }
        Ok(replaced)
    }
}

/// The decoration, the level of cache, its control, and the operand that they are for.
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
