//! Rebuilds a function one instruction at a time, which is how most passes change code.
//!
//! A pass implements [`Rewrite`]. The [`Rewriter`] shows it each instruction of the old body as a
//! [`Visit`], in an order in which a definition comes before its uses. The pass either leaves the
//! instruction to be copied, or appends a replacement through the [`Builder`] and returns the new
//! value. The rewriter keeps a map from old values to new ones, so later instructions arrive with
//! their operands already replaced, and no use lists are needed.
//!
//! This pass turns `%y = mul i32 %x, 2` into `%y = add i32 %x, %x`:
//!
//! ```text
//! impl Rewrite for Double {
//!     fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
//!         Ok(match visit.op {
//!             Op::Binary { op: BinaryOp::Mul, lhs, rhs, .. } if b.constant_bits(rhs) == Some(2) => {
//!                 Some(b.add(lhs, lhs))
//!             }
//!             _ => None,
//!         })
//!     }
//! }
//! ```
//!
//! A replacement may have branches and loops of its own. The rewriter repairs the phis of the
//! blocks that follow ([`phis`]), gives each new instruction its [`Origin`](crate::Origin), moves each
//! [record](crate::debug::Record) of a variable to the new place and value, and removes unused arithmetic at
//! the end ([`finish`]).

mod budget;
mod builder;
mod calls;
mod composite;
mod control;
mod finish;
mod phis;
mod scalar;

use std::ops::Range;

use cranelift_entity::EntityRef;

use budget::Budget;
pub use builder::Builder;
use calls::ModuleState;
use phis::Phis;
pub use scalar::Operand;

use crate::debug::{Record, follow_rewrite};
use crate::{
    Block, Body, Cfg, Constant, Dominators, Func, Inst, Instruction, Module, Op, Result, Site,
    Type, Types, Value, ValueKind, limits,
};

/// The changes that a pass makes to a function. The [`Rewriter`] calls these methods as it builds
/// the new body, and copies whatever they leave alone.
pub trait Rewrite {
    /// Returns the new type for a value of type `ty`. A type that an operation names, such as what
    /// an `alloca` holds or the signature of a call, is left to [`Rewrite::instruction`].
    fn ty(&mut self, _module: &mut Module, ty: Type) -> Result<Type> {
        Ok(ty)
    }

    /// Returns the value that replaces a constant operand. It may append code without branches. For
    /// an operand of a phi, that code goes at the end of the predecessor.
    fn constant(&mut self, _b: &mut Builder, constant: Constant) -> Result<Value> {
        Ok(constant.into())
    }

    /// Returns the value that the code is to use in place of the parameter at `index`. It may
    /// append code without branches, which goes at the start of the entry block.
    fn parameter(&mut self, _b: &mut Builder, _index: usize, param: Value) -> Result<Value> {
        Ok(param)
    }

    /// Returns what the old `phi` is to take in place of `input`, which is a new value. It may
    /// append code without branches, which goes at the end of the predecessor.
    fn phi_input(&mut self, _b: &mut Builder, _phi: Instruction, input: Value) -> Result<Value> {
        Ok(input)
    }

    /// Returns whether a phi whose new type is this struct or array is to be split into one phi for
    /// each scalar or vector inside it.
    fn splits_phi(&self, _types: &Types, _ty: Type) -> bool {
        false
    }

    /// Returns how many of these instructions of `old`, from the first on, the pass would leave as
    /// they are, with their types and constants. The rewriter copies those without showing them,
    /// which is much faster in a long body with little to change.
    fn count_unchanged(&self, _module: &Module, _old: &Body, _next: &[Instruction]) -> usize {
        0
    }

    /// Returns the new `alloca` that holds what an old one did, if that is not the old one's new
    /// value. It is asked only for debug information, after all instructions have been shown.
    fn storage(&self, _alloca: Inst) -> Option<Value> {
        None
    }

    /// Appends the replacement of an instruction and returns its result, or returns `None` to have
    /// `visit.op` appended as it is. For a `void` instruction, the result is the instruction that
    /// inherits its metadata. Phis are not shown to this method.
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>>;
}

/// An instruction of the old body, as the [`Rewriter`] shows it to a pass.
#[derive(Clone, Copy)]
pub struct Visit<'a> {
    pub old: &'a Body,
    /// The instruction in `old`.
    pub inst: Inst,
    /// Its operation, with the new operands, and with its list in the builder's pool. The blocks
    /// that it names are those of `old`, which are also valid as labels of the builder.
    pub op: Op,
    /// Its new type, as [`Rewrite::ty`] gave it.
    pub ty: Type,
    values: &'a [Value],
}

impl Visit<'_> {
    /// Returns the new value of an old instruction, which must dominate this one.
    pub fn mapped(&self, inst: Inst) -> Value {
        self.values[inst.index()]
    }
}

/// Applies a [`Rewrite`] to a function.
///
/// Use one rewriter for all the passes on a module. It remembers the functions that expansions have
/// declared or defined, and bounds the total number of instructions that they add.
#[derive(Default)]
pub struct Rewriter {
    module_state: ModuleState,
    budget: Budget,
    state: FunctionState,
}

/// The rewriter's tables for one function. Their memory is reused for the next.
#[derive(Default)]
struct FunctionState {
    cfg: Cfg,
    dominators: Dominators,
    /// The reachable old blocks, in the order in which they are visited.
    order: Vec<Block>,
    /// The new value of each old instruction that has been visited.
    values: Vec<Value>,
    /// The constant operands of the instruction that is being visited.
    constants: Vec<Value>,
    phis: Phis,
    /// The old block that each new block is a part of.
    old_blocks: Vec<Block>,
    /// The old records, which have their new places and still their old values.
    records: Vec<Record>,
}

impl Rewriter {
    /// Replaces the body of a function, if it has one, by its rewritten form. On a fault the old
    /// body stays.
    ///
    /// Unreachable blocks are dropped, and so are unused instructions that [only
    /// compute](Op::only_computes). A pass that changes the types of parameters must change the
    /// function's signature itself.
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

    /// Returns a builder for the bodies of new functions, one after another. All of them together
    /// may have `allowance` instructions more than [`limits::EXPANSION`].
    pub fn builder<'a>(&'a mut self, module: &'a mut Module, allowance: usize) -> Builder<'a> {
        self.module_state.allowance = allowance;
        Builder::new(module, &mut self.module_state, 0)
    }

    /// Notes the size of the module, from which the budget grows, unless a rewrite has done so. A
    /// pass calls this before it takes bodies out of the module.
    pub fn measure(&mut self, module: &Module) {
        self.budget.input(module, 0);
    }

    /// Makes every block of a function reachable and puts it after its dominators, as any rewrite
    /// does. A body that is already in such an order is not rebuilt.
    pub fn order_blocks(&mut self, module: &mut Module, func: Func) -> Result<()> {
        struct Unchanged;
        impl Rewrite for Unchanged {
            fn instruction(&mut self, _: &mut Builder, _: Visit) -> Result<Option<Value>> {
                Ok(None)
            }
        }
        let Some(body) = &module.functions[func].body else { return Ok(()) };
        self.state.prepare(body);
        let is_ordered = self.state.order.iter().copied().eq(body.blocks());
        if is_ordered { Ok(()) } else { self.rewrite(module, func, &mut Unchanged) }
    }

    /// Builds and returns the rewritten form of `old`, a body that the caller has taken out of
    /// `func`.
    pub fn rebuild(
        &mut self,
        module: &mut Module,
        func: Func,
        old: &Body,
        pass: &mut dyn Rewrite,
    ) -> Result<Body> {
        let limit = self.budget.limit_for(module, old, self.module_state.spent);
        self.module_state.allowance = limit - limits::EXPANSION;
        let state = &mut self.state;
        state.prepare(old);
        let mut b = Builder::new(module, &mut self.module_state, old.block_count());
        // Room that stays unused costs nothing, whereas growing would copy the body.
        let room = old.insts.len() + old.insts.len() / 2;
        b.body.insts.reserve(room);
        b.body.origins.reserve(room);
        b.body.values.reserve(old.values.len());
        for param in old.params() {
            b.origin = old.origin(param);
            let ty = pass.ty(b.module, old[param].ty)?;
            state.values[param.index()] = b.push(Op::Param, ty);
        }
        for position in 0..state.order.len() {
            let block = state.order[position];
            b.begin_named(block, old.block_name(block));
            for param in old.params().take_while(|_| position == 0) {
                b.origin = old.origin(param).location_only();
                let value = &mut state.values[param.index()];
                *value = pass.parameter(&mut b, param.index(), *value)?;
            }
            let phis = state.begin_phis(&mut b, pass, old, block)?;
            let last = old.terminator(block).index();
            let mut next = old.block_insts(block).nth(phis).map_or(last, Inst::index);
            while next <= last {
                let start = b.body.insts.len();
                let inst = state.copy_unchanged(&mut b, pass, old, next..last);
                if !old.records.is_empty() {
                    state.place_records(old, next..inst.index() + 1, start);
                }
                state
                    .rewrite_instruction(&mut b, pass, old, block, inst)
                    .map_err(|fault| fault.at(Site::Inst(func, old.origin(inst).inst())))?;
                next = inst.index() + 1;
            }
            state.old_blocks.resize(b.body.block_count(), block);
        }
        b.resolve_labels();
        state.fill_phis(&mut b, old);
        state.finish_records(&mut b, pass, old);
        Ok(b.finish())
    }
}

impl FunctionState {
    /// Resets the tables for `old`, and chooses the order of its blocks. They keep their layout if
    /// each comes after its dominators, and otherwise go in reverse postorder.
    fn prepare(&mut self, old: &Body) {
        self.cfg.compute(old);
        self.order.clear();
        self.order.extend(old.blocks().filter(|&block| self.cfg.is_reachable(block)));
        if !self.follows_dominators() {
            self.order.copy_from_slice(self.cfg.reverse_postorder());
        }
        self.phis.prepare(old, &self.order);
        self.values.resize(old.insts.len(), Inst::new(0).into());
        self.old_blocks.clear();
        self.records.clear();
    }

    /// Moves the records before a range of old instructions, whose new ones begin at `start`.
    fn place_records(&mut self, old: &Body, range: Range<usize>, start: usize) {
        let moved = |record: &Record| {
            let before = Inst::new(start + record.before.index() - range.start);
            Record { before, ..record.clone() }
        };
        self.records.extend(old.records_in(range.clone()).iter().map(moved));
    }

    /// Gives the old records their new values, and merges them with those that the pass has added.
    fn finish_records(&mut self, b: &mut Builder, pass: &dyn Rewrite, old: &Body) {
        for record in &mut self.records {
            let alloca = record.values.first().and_then(|value| value.inst());
            if let Some(storage) = alloca.and_then(|it| pass.storage(it)) {
                record.values[0] = storage;
                continue;
            }
            let is_visited = |inst| self.cfg.is_reachable(old.block_of(inst));
            let new_value = |inst: Inst| is_visited(inst).then(|| self.values[inst.index()]);
            follow_rewrite(record, b.module, [old, &b.body], new_value);
        }
        b.body.records.splice(..0, self.records.drain(..));
        b.body.records.sort_by_key(|record| record.before);
    }

    /// Returns whether each block of `order` comes after its dominators. That is so if each but the
    /// entry comes after one of its reachable predecessors, which usually spares computing the
    /// tree.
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

    /// Copies the leading instructions in `range` that the pass would not change, and returns the
    /// one after them.
    fn copy_unchanged(
        &mut self,
        b: &mut Builder,
        pass: &dyn Rewrite,
        old: &Body,
        range: Range<usize>,
    ) -> Inst {
        let next = &old.insts.values().as_slice()[range.clone()];
        let end = range.start + pass.count_unchanged(b.module, old, next);
        for inst in (range.start..end).map(Inst::new) {
            let new = |value: Value| value.inst().map_or(value, |it| self.values[it.index()]);
            let op = b.body.adopt_with(old, inst, new);
            b.origin = old.origin(inst);
            self.values[inst.index()] = b.push(op, old[inst].ty);
        }
        Inst::new(end)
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
        b.origin = origin.location_only();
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

    /// Returns the operation of an old instruction with its new operands.
    ///
    /// The pass may append code for a constant, which it cannot do while the list is being copied.
    /// So the constants are copied as they are, and the copy is made again if it replaces one.
    #[inline]
    fn map_operation(
        &mut self,
        b: &mut Builder,
        pass: &mut dyn Rewrite,
        old: &Body,
        inst: Inst,
    ) -> Result<Op> {
        let Self { values, constants, .. } = self;
        constants.clear();
        let op = b.body.adopt_with(old, inst, |value| match value.inst() {
            Some(inst) => values[inst.index()],
            None => *constants.push_mut(value),
        });
        let mut is_final = true;
        for value in constants.iter_mut() {
            let new = value.constant().map_or(Ok(*value), |it| pass.constant(b, it))?;
            is_final &= std::mem::replace(value, new) == new;
        }
        if is_final {
            return Ok(op);
        }
        let mut constants = constants.iter().copied();
        Ok(b.body.adopt_with(old, inst, |value| match value.inst() {
            Some(inst) => values[inst.index()],
            None => constants.next().unwrap_or(value),
        }))
    }
}
