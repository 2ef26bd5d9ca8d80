//! Lifts what only helps the optimiser: flags, loop controls, alias scopes and lifetimes.

use llspv_ir::{
    self as ir, Block, EntityRef, FastMath, Flags, Inst, Intrinsic, Md, MdKind, MdNode, Result,
    Site, Symbol, Type, limits,
};
use llspv_spirv::{Decoration, Enumerant, FPFastMathMode, LoopControl, Op};

use super::Lifter;
use super::decorations::Decorated;
use super::ids::Entity;
use super::words::Instruction;
use crate::source::unroll::LOOP_REQUESTS;

/// The hints of the function that is being lifted.
#[derive(Default)]
pub(super) struct Hints {
    loops: Vec<HintedLoop>,
    /// The calls of `llvm.lifetime.*`.
    lifetimes: Vec<Inst>,
    /// Whether the function marks a lifetime in a way that LLVM cannot.
    has_other_lifetime: bool,
}

struct HintedLoop {
    /// The block that has the instruction with the hint.
    block: Block,
    /// Whether that is the loop's header, and not its latch.
    is_header: bool,
    properties: Md,
}

impl Hints {
    /// Returns the instructions to leave out. A marker that is dropped could be the start for an
    /// end that is kept, so a function keeps all of them or none.
    pub fn take_dropped(&mut self) -> Vec<Inst> {
        let drops = std::mem::take(&mut self.has_other_lifetime);
        self.lifetimes.drain(..).filter(|_| drops).collect()
    }
}

/// Returns LLVM's flags for the operand of `FPFastMathMode`.
pub(super) fn fast_math(mode: u32) -> FastMath {
    const FLAGS: [(FPFastMathMode, FastMath); 7] = [
        (FPFastMathMode::NotNaN, FastMath::NNAN),
        (FPFastMathMode::NotInf, FastMath::NINF),
        (FPFastMathMode::NSZ, FastMath::NSZ),
        (FPFastMathMode::AllowRecip, FastMath::ARCP),
        (FPFastMathMode::AllowContract, FastMath::CONTRACT),
        (FPFastMathMode::AllowReassoc, FastMath::REASSOC),
        (FPFastMathMode::Fast, FastMath::all()),
    ];
    FLAGS.iter().filter(|row| mode & row.0.0 != 0).map(|row| row.1).collect()
}

impl<'a> Lifter<'a> {
    /// Returns the name of a parameter, a block or an instruction.
    #[inline]
    pub(super) fn local_name(&mut self, id: u32) -> Result<Symbol> {
        if self.settings.strip { Ok(Symbol::EMPTY) } else { self.name(id) }
    }

    /// Gives the name and the decorations of an instruction's result to `made`, the instruction
    /// that computes it. There is none if the result is a constant or an operand.
    pub(super) fn annotate(&mut self, inst: &Instruction, made: Option<Inst>) -> Result<()> {
        let id = inst.result;
        if let Some(made) = made.filter(|&it| self.b.body[it].ty != Type::VOID)
            && self.ids.get(id).name != 0
        {
            self.code.notes.names[made] = self.local_name(id)?;
        }
        // A variable has its alignment already.
        if self.decorations(id).all(|it| it.what == Decoration::Alignment) {
            return Ok(());
        }
        let (mut flags, mut math, mut strict) = (Flags::empty(), None, FastMath::empty());
        let (mut scopes, mut has_others) = ([None; 2], false);
        for decorated @ Decorated { what, .. } in self.decorations(id) {
            match what {
                Decoration::NoSignedWrap => flags |= Flags::NSW,
                Decoration::NoUnsignedWrap => flags |= Flags::NUW,
                Decoration::FPFastMathMode => math = Some(fast_math(decorated.number())),
                Decoration::NoContraction => strict = FastMath::CONTRACT | FastMath::REASSOC,
                Decoration::AliasScopeINTEL => scopes[0] = Some(decorated.number()),
                Decoration::NoAliasINTEL => scopes[1] = Some(decorated.number()),
                Decoration::Alignment => {}
                _ => has_others = true,
            }
        }
        let others = if has_others { self.remaining_decorations(id, |_| false)? } else { None };
        let made = match made {
            None if others.is_some() => self.hold_decorations(id),
            _ => made,
        };
        let Some(made) = made else { return Ok(()) };
        self.code.notes.attachments.extend(others.map(|list| (made, MdKind::Decorations, list)));
        let is_float = self.holds_floats(self.b.body[made].ty);
        let may_wrap =
            matches!(inst.op, Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate);
        let relax = |own: &mut FastMath| *own = (*own | math.unwrap_or_default()) - strict;
        match &mut self.b.body.insts[made].op {
            ir::Op::Binary { flags: own, .. } if may_wrap => *own = flags,
            ir::Op::Compare { predicate, math, .. } if predicate.is_float() => relax(math),
            ir::Op::Binary { math, .. } | ir::Op::FNeg { math, .. } if is_float => relax(math),
            ir::Op::Select { math, .. } | ir::Op::Phi { math, .. } if is_float => relax(math),
            ir::Op::Call { math, .. } => {
                if is_float {
                    relax(math);
                }
                self.attach_scopes(made, scopes)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Makes an instruction for the decorations of a pointer that is only a copy of another.
    fn hold_decorations(&mut self, id: u32) -> Option<Inst> {
        let value = self.ids.get(id).entity.value()?;
        if self.b.module.types.address_space(self.b.type_of(value)).is_none() {
            self.warn_of_lost_decorations(self.code.func.map_or(Site::Module, Site::Function));
            return None;
        }
        let zero = self.b.number(Type::I32, 0);
        let copy = self.b.gep(Flags::empty(), Type::I8, value, &[zero]);
        self.ids.get_mut(id).ok()?.entity = Entity::Value(copy);
        copy.inst()
    }

    /// Lifts a domain, a scope or a list of scopes of `SPV_INTEL_memory_access_aliasing`.
    pub(super) fn alias_declaration(&mut self, inst: &Instruction) -> Result<Md> {
        Ok(match inst.op {
            Op::AliasDomainDeclINTEL => self.md_distinct(&[]),
            Op::AliasScopeDeclINTEL => {
                let domain = self.alias_node(inst.word(0)?, Op::AliasDomainDeclINTEL)?;
                self.md_distinct(&[domain])
            }
            _ => {
                let scope = |&id| self.alias_node(id, Op::AliasScopeDeclINTEL);
                let scopes: Vec<Md> = inst.operands.iter().map(scope).collect::<Result<_>>()?;
                self.md_tuple(&scopes)
            }
        })
    }

    fn alias_node(&self, id: u32, op: Op) -> Result<Md> {
        match self.ids.get(id).entity {
            Entity::Node(node) if self.definition(id)?.op == op => Ok(node),
            _ => Err(self.is_no(id, &format!("an {op}"))),
        }
    }

    /// Attaches `!alias.scope` and `!noalias`, given the ids of their lists.
    pub(super) fn attach_scopes(&mut self, inst: Inst, lists: [Option<u32>; 2]) -> Result<()> {
        for (kind, list) in [MdKind::AliasScope, MdKind::NoAlias].into_iter().zip(lists) {
            if let Some(id) = list {
                let node = self.alias_node(id, Op::AliasScopeListDeclINTEL)?;
                self.code.notes.attachments.push((inst, kind, node));
            }
        }
        Ok(())
    }

    /// Reads an `OpLoopMerge`, which is in a loop's header, or an `OpLoopControlINTEL`, which is in its
    /// latch.
    pub(super) fn note_loop(&mut self, inst: &Instruction) -> Result<()> {
        let is_header = inst.op == Op::LoopMerge;
        let Some((&mask, mut operands)) = inst.rest(if is_header { 2 } else { 0 }).split_first()
        else {
            return Ok(());
        };
        let mut properties = Vec::new();
        for part in Enumerant::from(LoopControl(mask)).parts().take(limits::LOOP_PROPERTIES) {
            let control = LoopControl(part.value);
            // The operands of these cannot be counted, so nothing after them can be read.
            if !part.is_known() || control == LoopControl::DependencyArrayINTEL {
                break;
            }
            let count =
                if control == LoopControl::LoopCountINTEL { 6 } else { part.operands().len() };
            let Some(own) = operands.split_off(..count) else { break };
            let name = match (control, own) {
                (LoopControl::Unroll, _) if mask & LoopControl::PartialCount.0 != 0 => continue,
                (LoopControl::Unroll, _) => "unroll.enable",
                (LoopControl::DontUnroll, _) => "unroll.disable",
                (LoopControl::PartialCount, [1..=0x7fff_ffff]) => "unroll.count",
                (LoopControl::LoopCoalesceINTEL, [1..=u32::MAX]) => "coalesce.count",
                _ if let Some(row) = LOOP_REQUESTS.iter().find(|row| row.1 == control) => row.0,
                _ => continue,
            };
            let mut items = vec![self.md_string(format!("llvm.loop.{name}").as_bytes())];
            items.extend(
                own.iter().filter(|_| name != "coalesce.enable").map(|&it| self.md_i32(it)),
            );
            properties.push(self.md_tuple(&items));
        }
        if let Some(label) = self.code.block.filter(|_| !properties.is_empty()) {
            let last = Block::new(self.b.body.block_count() - 1);
            let block = if is_header { self.b.block_of_label(label) } else { last };
            let properties = self.md_distinct(&properties);
            self.code.hints.loops.push(HintedLoop { block, is_header, properties });
        }
        Ok(())
    }

    /// Puts each loop's hints on the branches of its latches, where LLVM has them.
    pub(super) fn attach_loop_hints(&mut self) -> Result<()> {
        if self.code.hints.loops.is_empty() {
            return Ok(());
        }
        let (body, code) = (&self.b.body, &mut self.code);
        code.scratch.cfg.compute(body);
        code.scratch.dominators.compute(&code.scratch.cfg);
        let (cfg, dominators) = (&code.scratch.cfg, &code.scratch.dominators);
        code.hints.loops.dedup_by_key(|hinted| hinted.block);
        for HintedLoop { block, is_header, properties } in code.hints.loops.drain(..) {
            let is_latch = |&&it: &&Block| cfg.is_reachable(it) && dominators.dominates(block, it);
            let latches = cfg.predecessors(block).iter().filter(is_latch).filter(|_| is_header);
            for &latch in latches.chain((!is_header).then_some(&block)) {
                code.notes.attachments.push((body.terminator(latch), MdKind::Loop, properties));
            }
        }
        Ok(())
    }

    /// Lifts `OpLifetimeStart` or `OpLifetimeStop`. LLVM marks only whole variables.
    pub(super) fn lifetime(&mut self, inst: &Instruction) -> Result<()> {
        let ([pointer], size) = (self.values(inst)?, u64::from(inst.word(1)?));
        let types = &self.b.module.types;
        let is_whole = matches!(self.b.definition(pointer),
            Some(ir::Op::Alloca { allocated, count, .. })
                if self.b.constant_bits(count) == Some(1)
                    && types.address_space(self.b.type_of(pointer)).is_some()
                    && (size == 0 || size >= types.size(allocated)));
        if is_whole {
            let is_start = inst.op == Op::LifetimeStart;
            let marker = if is_start { Intrinsic::LifetimeStart } else { Intrinsic::LifetimeEnd };
            let call = self.b.call_intrinsic(marker, Type::VOID, &[pointer]);
            self.code.hints.lifetimes.extend(call.inst());
        }
        self.code.hints.has_other_lifetime |= !is_whole;
        Ok(())
    }

    /// Returns a distinct node whose first item is itself, as a loop's and a scope's are.
    fn md_distinct(&mut self, items: &[Md]) -> Md {
        let nodes = &mut self.b.module.metadata.nodes;
        let items = [nodes.next_key()].into_iter().chain(items.iter().copied()).map(Some).collect();
        nodes.push(MdNode::Tuple { distinct: true, items })
    }
}
