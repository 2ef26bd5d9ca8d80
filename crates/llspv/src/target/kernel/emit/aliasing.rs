//! `SPV_INTEL_memory_access_aliasing`: says which loads and stores cannot alias one another.
//!
//! The extension mirrors LLVM's `!alias.scope` and `!noalias`. Each names a list of scopes, and
//! each scope belongs to a domain. All three are declared on first use.

use llspv_ir::{self as ir, Block, Inst, Intrinsic, Md, MdKind};
use llspv_spirv::{self as spirv, Extension, Id, MemoryAccess, Op, Operand};
use rustc_hash::FxHashMap;

use super::KernelEmitter;
use crate::target::spirv::emit::Code;

/// A longer list of scopes is left out, since any number of instructions may share one.
const MOST_SCOPES: usize = 1024;

/// The ids of the metadata nodes that have been declared as domains, scopes and lists.
#[derive(Default)]
pub(super) struct Aliasing {
    /// Whether the function that is being written keeps its scopes.
    is_kept: bool,
    domains: FxHashMap<Md, Id>,
    scopes: FxHashMap<Md, Id>,
    lists: FxHashMap<Md, Option<Id>>,
}

impl KernelEmitter<'_> {
    /// Decides whether a function keeps its alias scopes.
    ///
    /// It does not if it declares a scope outside its entry block. A scope that is declared inside
    /// a loop holds for one iteration. SPIR-V cannot say that, and a driver that unrolled the loop
    /// would apply the scope across iterations.
    pub(super) fn begin_aliasing(&mut self, Code { body, notes, .. }: Code<'_>) {
        let declares = |inst: Inst| match body[inst].op {
            ir::Op::Call { callee, .. } => (self.writer.module.constants.function(callee))
                .is_some_and(|func| self.intrinsics[func] == Some(Intrinsic::NoAliasScopeDecl)),
            _ => false,
        };
        let later = body.blocks().filter(|&block| block != Block::ENTRY);
        self.backend.aliasing.is_kept = !notes.attachments.is_empty()
            && !body.has_freeze
            && self.writer.spirv.allows(Extension::SPV_INTEL_memory_access_aliasing)
            && !later.flat_map(|block| body.block_insts(block)).any(declares);
    }

    /// Returns the lists of scopes of a load or a store, and sets the bit of `mask` for each.
    #[inline]
    pub(super) fn alias_operands(
        &mut self,
        code: Code<'_>,
        inst: Inst,
        mask: &mut MemoryAccess,
    ) -> [Option<Id>; 2] {
        if !self.backend.aliasing.is_kept {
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

    /// Declares a list of scopes. Returns `None` if it is empty, too long or malformed.
    fn scope_list(&mut self, list: Md) -> Option<Id> {
        let Aliasing { domains, scopes, lists, .. } = &mut self.backend.aliasing;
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
}
