//! Intel's hints on memory accesses: which cannot alias, and how each is cached.

use llspv_ir::{self as ir, Block, Fault, Inst, Intrinsic, Md, MdKind, Result, Value};
use llspv_spirv::{
    self as spirv, Decoration, Enumerant, Extension, Id, Kind, MemoryAccess, Op, Operand,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Emitter;
use super::function::Code;
use crate::target::spirv::writer::Typed;

/// Longer lists are left out, since any number of instructions may share one.
const MOST_SCOPES: usize = 1024;
const MOST_CACHE_CONTROLS: usize = 64;

/// What each metadata node has been declared as.
#[derive(Default)]
pub(super) struct Aliasing {
    /// Whether the function that is being written keeps its scopes.
    is_kept: bool,
    domains: FxHashMap<Md, Id>,
    scopes: FxHashMap<Md, Id>,
    lists: FxHashMap<Md, Option<Id>>,
}

/// The values that stand in for an instruction's pointers while it is written.
pub(super) type Replaced = Vec<(Inst, Typed)>;

impl Emitter<'_> {
    /// A scope that is declared inside a loop holds for one iteration. SPIR-V cannot say that,
    /// and a driver that unrolled the loop would apply it across them.
    pub(super) fn begin_aliasing(&mut self, Code { body, notes, .. }: Code<'_>) {
        let declares = |inst: Inst| match body[inst].op {
            ir::Op::Call { callee, .. } => (self.writer.module.constants.function(callee))
                .is_some_and(|func| self.intrinsics[func] == Some(Intrinsic::NoAliasScopeDecl)),
            _ => false,
        };
        let later = body.blocks().filter(|&block| block != Block::ENTRY);
        self.aliasing.is_kept = !notes.attachments.is_empty()
            && !self.writer.avoid_poison
            && self.writer.spirv.allows(Extension::SPV_INTEL_memory_access_aliasing)
            && !later.flat_map(|block| body.block_insts(block)).any(declares);
    }

    /// Adds to a load's or a store's mask, and gives the operands for that.
    #[inline]
    pub(super) fn alias_operands(
        &mut self,
        code: Code<'_>,
        inst: Inst,
        mask: &mut MemoryAccess,
    ) -> [Option<Id>; 2] {
        if !self.aliasing.is_kept {
            return [None; 2];
        }
        [
            (MdKind::AliasScope, MemoryAccess::AliasScopeINTELMask),
            (MdKind::NoAlias, MemoryAccess::NoAliasINTELMask),
        ]
        .map(|(kind, bit)| {
            let list = self.scope_list(code.notes.attachment(code.body.origin(inst), kind)?)?;
            *mask |= bit;
            Some(list)
        })
    }

    /// `None` for a list that is empty or has something that is no scope.
    fn scope_list(&mut self, list: Md) -> Option<Id> {
        let Aliasing { domains, scopes, lists, .. } = &mut self.aliasing;
        let (metadata, spirv) = (&self.writer.module.metadata, &mut self.writer.spirv);
        *lists.entry(list).or_insert_with(|| {
            let items = metadata.items(list);
            let with_domain = |&scope: &Option<Md>| Some((scope?, metadata.item(scope?, 1)?));
            let items = Some(items).filter(|items| (1..=MOST_SCOPES).contains(&items.len()))?;
            let items: Vec<(Md, Md)> = items.iter().map(with_domain).collect::<Option<_>>()?;
            let declare = |(scope, domain)| {
                let domain = *(domains.entry(domain))
                    .or_insert_with(|| spirv.declaration(Op::AliasDomainDeclINTEL, ()));
                let scope = (scopes.entry(scope))
                    .or_insert_with(|| spirv.declaration(Op::AliasScopeDeclINTEL, domain));
                Operand::Id(*scope)
            };
            let operands: Vec<_> = items.into_iter().map(declare).collect();
            Some(spirv.ty(spirv::Type::Other(Op::AliasScopeListDeclINTEL, &operands)))
        })
    }

    /// A cache control decorates a pointer but is meant for one access, so that gets a pointer of
    /// its own. The caller puts back what is returned.
    #[inline]
    pub(super) fn control_caches(
        &mut self,
        code: Code<'_>,
        inst: Inst,
    ) -> Result<Option<Replaced>> {
        if !self.platform.target.extensions.contains(Extension::SPV_INTEL_cache_controls) {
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
