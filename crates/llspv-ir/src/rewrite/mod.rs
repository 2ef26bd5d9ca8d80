//! Rebuilds a function through a [`Builder`] and a value map, which is how every pass works.

mod builder;
mod composite;
mod control;
mod finish;
mod library;
mod phis;
mod scalar;

use cranelift_entity::EntityRef;

pub use builder::Builder;
use library::Library;
use phis::Phis;
pub use scalar::Operand;

use crate::{
    Block, Body, Cfg, Constant, Dominators, Func, Inst, Module, Op, Result, Site, Type, Types,
    Value, ValueKind, limits,
};

/// What a pass changes. Whatever it leaves alone is copied.
pub trait Rewrite {
    /// The type that a value of type `ty` gets. Types that an operation itself names (what an
    /// `alloca` holds, a call's signature) are left to [`Rewrite::instruction`].
    fn ty(&mut self, _module: &mut Module, ty: Type) -> Result<Type> {
        Ok(ty)
    }

    /// What stands for a constant operand. It may add straight-line code, which for the operand
    /// of a phi goes at the end of the predecessor.
    fn constant(&mut self, _b: &mut Builder, constant: Constant) -> Result<Value> {
        Ok(constant.into())
    }

    /// Whether a phi of this new type becomes one phi for each scalar or vector inside it.
    fn splits_phi(&self, _types: &Types, _ty: Type) -> bool {
        false
    }

    /// Adds what replaces an instruction other than a phi, and returns its result, or for a
    /// `void` one the instruction that takes its place. `None` pushes `visit.op` as it is.
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>>;
}

/// One instruction on its way from the old body to the new.
#[derive(Clone, Copy)]
pub struct Visit<'a> {
    pub old: &'a Body,
    /// The instruction in `old`.
    pub inst: Inst,
    /// Its operation, with the operands mapped and its list in the builder's pool. The blocks of
    /// `old` are labels of the builder too.
    pub op: Op,
    /// Its type, mapped.
    pub ty: Type,
    values: &'a [Value],
}

impl Visit<'_> {
    /// What became of an old instruction that dominates this one.
    pub fn mapped(&self, inst: Inst) -> Value {
        self.values[inst.index()]
    }
}

/// Runs passes. One rewriter serves a whole module: it knows the functions that expansions share,
/// and bounds how much they add in all.
#[derive(Default)]
pub struct Rewriter {
    library: Library,
    flow: Flow,
}

/// The tables for one function, whose memory is kept for the next.
#[derive(Default)]
struct Flow {
    cfg: Cfg,
    dominators: Dominators,
    order: Vec<Block>,
    values: Vec<Value>,
    phis: Phis,
    /// The old block that each new block is a part of.
    owners: Vec<Block>,
}

impl Rewriter {
    /// Replaces the body of a function, if it has one. Unreachable blocks are dropped, and so are
    /// unused instructions without effects. A pass that changes the types of parameters must
    /// change the signature itself.
    pub fn rewrite(
        &mut self,
        module: &mut Module,
        func: Func,
        pass: &mut dyn Rewrite,
    ) -> Result<()> {
        let Some(old) = module.functions[func].body.take() else { return Ok(()) };
        let (body, result) = match self.rebuild(module, func, &old, pass) {
            Ok(body) => (body, Ok(())),
            Err(fault) => (old, Err(fault.at(Site::Function(func)))),
        };
        module.functions[func].body = Some(body);
        result
    }

    /// Makes sure that each block of a function is reachable and comes after its dominators, as
    /// after any rewrite. A body that is already so is left as it is.
    pub fn order_blocks(&mut self, module: &mut Module, func: Func) -> Result<()> {
        struct Unchanged;
        impl Rewrite for Unchanged {
            fn instruction(&mut self, _: &mut Builder, _: Visit) -> Result<Option<Value>> {
                Ok(None)
            }
        }
        let Some(body) = &module.functions[func].body else { return Ok(()) };
        self.flow.prepare(body);
        let is_ordered = self.flow.order.iter().copied().eq(body.blocks());
        if is_ordered { Ok(()) } else { self.rewrite(module, func, &mut Unchanged) }
    }

    /// What [`Self::rewrite`] would make of a body that the caller has taken from `func`.
    pub fn rebuild(
        &mut self,
        module: &mut Module,
        func: Func,
        old: &Body,
        pass: &mut dyn Rewrite,
    ) -> Result<Body> {
        self.library.allowance += old.insts.len() * limits::EXPANSION_FACTOR;
        let flow = &mut self.flow;
        flow.prepare(old);
        let mut b = Builder::new(module, &mut self.library, old.block_count());
        b.body.insts.reserve(old.insts.len() + old.insts.len() / 8);
        b.body.origins.reserve(old.insts.len() + old.insts.len() / 8);
        for param in old.params() {
            b.origin = old.origin(param);
            let ty = pass.ty(b.module, old[param].ty)?;
            flow.values[param.index()] = b.push(Op::Param, ty);
        }
        for place in 0..flow.order.len() {
            let block = flow.order[place];
            b.begin_named(block, old.block_name(block));
            let phis = flow.begin_phis(&mut b, pass, old, block)?;
            for inst in old.block_insts(block).skip(phis) {
                flow.rewrite_instruction(&mut b, pass, old, block, inst)
                    .map_err(|fault| fault.at(Site::Inst(func, old.origin(inst).inst())))?;
            }
            flow.owners.resize(b.body.block_count(), block);
        }
        b.resolve_labels();
        flow.fill_phis(&mut b, old);
        Ok(b.finish())
    }
}

impl Flow {
    fn prepare(&mut self, old: &Body) {
        self.cfg.compute(old);
        self.order.clear();
        self.order.extend(old.blocks().filter(|&block| self.cfg.is_reachable(block)));
        if !self.follows_dominators() {
            self.order.copy_from_slice(self.cfg.reverse_postorder());
        }
        self.phis.prepare(old, &self.order);
        self.values.resize(old.insts.len(), Inst::new(0).into());
        self.owners.clear();
    }

    /// Whether each block of `order` is after its dominators, as it is if a predecessor is.
    fn follows_dominators(&mut self) -> bool {
        let Self { cfg, dominators, order, .. } = self;
        let follows_predecessor = |&block: &Block| {
            cfg.predecessors(block).iter().any(|&it| it < block && cfg.is_reachable(it))
        };
        order[1..].iter().all(follows_predecessor) || {
            dominators.compute(cfg);
            order.iter().all(|&block| dominators.immediate(block) <= block)
        }
    }

    fn rewrite_instruction(
        &mut self,
        b: &mut Builder,
        pass: &mut dyn Rewrite,
        old: &Body,
        block: Block,
        inst: Inst,
    ) -> Result<()> {
        let origin = old.origin(inst);
        b.origin = origin.helper();
        let ty = pass.ty(b.module, old[inst].ty)?;
        let first = b.body.insts.next_key();
        if old[inst].op.is_terminator() {
            self.map_phi_inputs(b, pass, old, block)?;
        }
        let op = self.map_operation(b, pass, old, inst)?;
        let replacement = pass.instruction(b, Visit { old, inst, op, ty, values: &self.values })?;
        let value = replacement.unwrap_or_else(|| b.push(op, ty));
        if let Some(heir) = value.inst().filter(|&heir| heir >= first) {
            b.body.origins[heir.index()] = origin;
        }
        self.values[inst.index()] = value;
        b.reserve(0)
    }

    fn map_value(&self, b: &mut Builder, pass: &mut dyn Rewrite, value: Value) -> Result<Value> {
        match value.kind() {
            ValueKind::Inst(inst) => Ok(self.values[inst.index()]),
            ValueKind::Constant(constant) => pass.constant(b, constant),
        }
    }

    fn map_operation(
        &self,
        b: &mut Builder,
        pass: &mut dyn Rewrite,
        old: &Body,
        inst: Inst,
    ) -> Result<Op> {
        let (mut op, mut are_results) = (old[inst].op, !old[inst].op.has_list());
        if are_results {
            op.map_operands(&mut [], &mut [], |value| {
                are_results &= value.inst().is_some();
                value.inst().map_or(value, |inst| self.values[inst.index()])
            });
        }
        if are_results {
            return Ok(op);
        }
        // Mapping a constant may add to the pools, so the operands are gathered first.
        let mut operands = smallvec::SmallVec::<[Value; 8]>::new();
        old.for_each_operand(inst, |value| operands.push(value));
        for operand in &mut operands {
            *operand = self.map_value(b, pass, *operand)?;
        }
        Ok(b.body.adopt(old, inst, &operands))
    }
}
