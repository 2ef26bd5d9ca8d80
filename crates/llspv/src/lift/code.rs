//! Builds the body of a function, in one pass over its instructions.
//!
//! SPIR-V puts each block after its dominators, so an operand has been lifted before it is used.
//! Only labels and the operands of phis may come later, and [`finish`](super::finish) sees to those.
//! Older releases of the Khronos translator break that rule, so a block waits until a branch to it
//! has been lifted.

use llspv_ir::{
    self as ir, Block, Edge, EntityRef, FastMath, Fault, Func, Inst, Location, Notes, Result, Type,
    Value, limits,
};
use llspv_spirv::{Class, Decoration, Op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ids::{Entity, defined_twice};
use super::words::{Instruction, blame_at, skip};
use super::{Lifter, preamble, require, types};

/// What is known of the function that is being lifted. Its memory is reused for the next.
#[derive(Default)]
pub(super) struct Code {
    /// The offset of its `OpFunction`, or 0 outside functions.
    pub start: u32,
    pub func: Option<Func>,
    /// The label of the block of SPIR-V that is being lifted, unless that has been terminated.
    pub block: Option<Block>,
    /// The offset of each block that comes before every branch to it, by its label.
    pub waiting: FxHashMap<u32, usize>,
    /// The offsets of those to which a branch has now been lifted.
    pub ready: Vec<usize>,
    /// How many labels have been used and not defined.
    pub open_labels: usize,
    /// For each label, the block of the IR that has its terminator. It is the label's own unless
    /// an expansion has branches.
    pub last_blocks: Vec<Option<Block>>,
    /// Each phi, with its block and the offset of its instruction.
    pub phis: Vec<(Inst, Block, u32)>,
    /// The instructions that are to move to the start of the function.
    pub hoisted: Vec<Inst>,
    /// The values that those give the deferred ids of the module.
    pub globals: FxHashMap<u32, Value>,
    /// Whether all the deferred code that is asked for is to be hoisted.
    pub hoists: bool,
    /// How many deferred instructions are being lifted, each for the one before it.
    depth: u32,
    pub line: Location,
    pub notes: Notes,
    pub hints: super::hints::Hints,
    pub scratch: super::finish::Scratch,
}

impl<'a> Lifter<'a> {
    /// Lifts the blocks that start at `offset`, and returns the offset after `OpFunctionEnd`. The
    /// parameters have been appended.
    pub(super) fn lift_blocks(&mut self, mut offset: usize) -> Result<usize> {
        self.code.line = Location::default();
        loop {
            let start = offset;
            let inst = Instruction::read(self.words, &mut offset)?;
            match inst.op {
                Op::FunctionEnd => break,
                Op::Label if self.is_early(inst.result) => {
                    offset = self.end_of_block(offset)?;
                    if self.code.waiting.insert(inst.result, start).is_some() {
                        return Err(defined_twice(inst.result));
                    }
                }
                Op::Label => offset = self.lift_block_and_ready(start)?,
                _ => {
                    let is_done = self.lift_non_code(&inst).map_err(|fault| inst.blame(fault))?;
                    require(is_done, "an instruction must be in a block")
                        .map_err(|fault| inst.blame(fault))?;
                }
            }
        }
        // No branch leads to those that still wait.
        let mut unreachable = Vec::from_iter(self.code.waiting.drain().map(|entry| entry.1));
        unreachable.sort_unstable();
        unreachable.into_iter().try_for_each(|start| self.lift_block_and_ready(start).map(drop))?;
        Ok(offset)
    }

    /// Whether a block is not the first, and no branch to it has been lifted. Once one has, so have
    /// all its dominators.
    fn is_early(&self, label: u32) -> bool {
        self.b.body.block_count() > 0 && self.ids.get(label).entity == Entity::Undefined
    }

    /// Returns the offset of the next label, or of the function's end.
    fn end_of_block(&self, mut offset: usize) -> Result<usize> {
        loop {
            let start = offset;
            if let Op::Label | Op::FunctionEnd = skip(self.words, &mut offset)? {
                return Ok(start);
            }
        }
    }

    /// Lifts a block, and then those that were waiting for it. Returns the offset after the first.
    fn lift_block_and_ready(&mut self, start: usize) -> Result<usize> {
        let end = self.lift_block(start)?;
        while let Some(start) = self.code.ready.pop() {
            self.lift_block(start)?;
        }
        Ok(end)
    }

    /// Lifts the instructions from a label to its terminator, and returns the offset after that.
    fn lift_block(&mut self, mut offset: usize) -> Result<usize> {
        loop {
            let (start, first) = (offset, self.b.body.insts.len());
            if let Some(length) = self.lift_plain_access(offset) {
                offset += length;
            } else {
                let inst = Instruction::read(self.words, &mut offset)?;
                self.lift_statement(&inst).map_err(|fault| blame_at(self.words, start, fault))?;
            }
            if self.code.line.line != 0 || !self.code.line.scope.is_null() {
                for index in first..self.b.body.insts.len() {
                    self.code.notes.locations[Inst::new(index)] = self.code.line;
                }
            }
            if self.code.block.is_none() {
                self.code.line = Location::default();
                return Ok(offset);
            }
        }
    }

    /// Deals with an instruction that may be outside a block, and returns whether it is one.
    #[inline(always)]
    fn lift_non_code(&mut self, inst: &Instruction<'a>) -> Result<bool> {
        match inst.op {
            Op::Line | Op::NoLine if self.settings.keeps_lines || self.preamble.has_debug_set => {
                self.set_line(inst).map(|()| true)
            }
            Op::ExtInst if self.preamble.has_debug_set && self.lift_debug_statement(inst) => {
                Ok(true)
            }
            _ => self.has_no_effect(inst),
        }
    }

    #[inline(always)]
    fn lift_statement(&mut self, inst: &Instruction<'a>) -> Result<()> {
        if inst.op == Op::Label {
            return self.begin_block(inst);
        } else if self.lift_non_code(inst)? {
            return Ok(());
        }
        let first = self.b.body.insts.next_key();
        let value = match inst.op {
            Op::Branch | Op::BranchConditional | Op::Switch => return self.terminate(inst),
            Op::Return | Op::ReturnValue | Op::Unreachable => return self.terminate(inst),
            Op::FunctionEnd => return Err(Fault::invalid("a block has no terminator")),
            Op::SelectionMerge => return Ok(()),
            Op::LoopMerge | Op::LoopControlINTEL => return self.note_loop(inst),
            Op::LifetimeStart | Op::LifetimeStop => return self.lifetime(inst),
            Op::Phi => self.phi(inst)?,
            _ if self.is_deferred(inst) => return self.ids.define(inst, Entity::Deferred),
            _ => self.lift_operation(inst)?,
        };
        if self.b.body.insts.len() > first.index() + 1 {
            self.charge(0)?;
        }
        if inst.result == 0 {
            return Ok(());
        }
        self.check_result(inst, value)?;
        self.ids.define(inst, Entity::Value(value))?;
        let slot = self.ids.get(inst.result);
        if slot.name | slot.decorations != 0 {
            self.annotate(inst, value.inst().filter(|&new| new >= first))?;
        }
        Ok(())
    }

    #[inline]
    fn check_result(&self, inst: &Instruction, value: Value) -> Result<()> {
        let fits = self.ty(inst.result_type)? == self.b.type_of(value);
        require(fits, "an instruction's result type does not suit its operands")
    }

    #[inline]
    fn is_deferred(&self, inst: &Instruction) -> bool {
        inst.op == Op::SampledImage && self.defers_sampled_images()
            || self.derives_from_builtin_variable(inst)
    }

    /// Appends the code for an instruction that is no phi and no terminator, and returns its
    /// result, or its last instruction if it has none.
    #[inline(always)]
    pub(super) fn lift_operation(&mut self, inst: &Instruction<'a>) -> Result<Value> {
        if self.is_for_builtins(inst)? {
            return self.call_builtin(inst);
        }
        let ty = if inst.result_type == 0 { Type::VOID } else { self.ty(inst.result_type)? };
        if let Some(value) = self.memory_operation(inst, ty)? {
            return Ok(value);
        }
        if let Some(value) = self.arithmetic(inst, ty)? {
            return Ok(value);
        }
        if let Some(value) = self.composite_operation(inst, ty)? {
            return Ok(value);
        }
        if let Some(value) = self.call_operation(inst, ty)? {
            return Ok(value);
        }
        self.other_operation(inst, ty)
    }

    fn other_operation(&mut self, inst: &Instruction<'a>, ty: Type) -> Result<Value> {
        match inst.op {
            Op::ExtInst => self.call_builtin(inst),
            Op::ConstantSampler => self.constant_sampler(inst),
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                self.call_spec_constant(inst, ty)
            }
            Op::Undef | Op::PoisonKHR => match self.lift_constant(inst)? {
                Entity::Value(value) => Ok(value),
                _ => unreachable!("an undefined value is a constant"),
            },
            op => match op.class() {
                Class::TypeDeclaration | Class::ConstantCreation | Class::Function => {
                    Err(types::unsupported(op))
                }
                _ if preamble::belongs(op) || op.name().is_empty() => Err(types::unsupported(op)),
                // Outside a function, as in an `OpSpecConstantOp`, no builtin can be called.
                _ if self.code.start == 0 => Err(types::unsupported(op)),
                _ => self.call_builtin(inst),
            },
        }
    }

    /// Whether an instruction that plain IR has is nevertheless a call: a conversion that rounds
    /// or saturates, or an operation on a cooperative matrix.
    #[inline]
    pub(super) fn is_for_builtins(&self, inst: &Instruction) -> Result<bool> {
        if (Op::ConvertFToU.0..=Op::FConvert.0).contains(&inst.op.0) {
            let modes = [Decoration::FPRoundingMode, Decoration::SaturatedConversion];
            if self.decorations(inst.result).any(|it| modes.contains(&it.what)) {
                return Ok(true);
            }
        }
        if self.has_matrices { self.is_on_matrix(inst) } else { Ok(false) }
    }

    /// Lifts the definition of a deferred id at the present place.
    pub(super) fn lift_deferred(&mut self, id: u32) -> Result<Value> {
        if self.code.hoists {
            return self.hoisted_value(id);
        }
        self.lift_definition(id)
    }

    fn lift_definition(&mut self, id: u32) -> Result<Value> {
        if self.code.depth == limits::DEFERRED_DEPTH {
            return Err(Fault::limit(format!(
                "%{id} ends a chain of over {} constants or casts that must be computed at each use",
                limits::DEFERRED_DEPTH
            )));
        }
        let inst = self.definition(id)?;
        self.charge(1 + inst.operands.len() as u64)?;
        self.code.depth += 1;
        let value = self.lift_operation(&inst).map_err(|fault| match fault.notes.len() {
            0 => inst.blame(fault),
            _ => fault,
        })?;
        self.code.depth -= 1;
        self.check_result(&inst, value).map(|()| value)
    }

    /// Returns the value of a deferred id whose code is to be at the start of the function.
    pub(super) fn hoisted_value(&mut self, id: u32) -> Result<Value> {
        if self.code.start == 0 {
            return self.constant(id).map(Value::from);
        }
        if let Some(&value) = self.code.globals.get(&id) {
            return Ok(value);
        }
        let (first, blocks) = (self.b.body.insts.len(), self.b.body.block_count());
        let value = self.lift_definition(id)?;
        require(self.b.body.block_count() == blocks, "a constant cannot be computed")?;
        self.code.hoisted.extend((first..self.b.body.insts.len()).map(Inst::new));
        self.code.globals.insert(id, value);
        Ok(value)
    }

    fn set_line(&mut self, inst: &Instruction) -> Result<()> {
        let (file, line, column) = match *inst.operands {
            [file, line, column] => (self.file_name(file)?, line, column),
            _ => Default::default(),
        };
        self.code.line = Location { file, line, column, ..self.code.line };
        Ok(())
    }

    fn begin_block(&mut self, inst: &Instruction) -> Result<()> {
        require(self.code.block.is_none(), "a block has no terminator")?;
        let label = self.label(inst.result)?;
        let slot = self.ids.get_mut(inst.result)?;
        if std::mem::replace(&mut slot.definition, inst.offset) != 0 {
            return Err(defined_twice(inst.result));
        }
        self.code.open_labels -= 1;
        self.code.block = Some(label);
        let name = self.local_name(inst.result)?;
        self.b.begin_named(label, name);
        Ok(())
    }

    fn phi(&mut self, inst: &Instruction) -> Result<Value> {
        let phi = self.b.phi(self.ty(inst.result_type)?);
        let block = Block::new(self.b.body.block_count() - 1);
        self.code.phis.extend(phi.inst().map(|phi| (phi, block, inst.offset)));
        Ok(phi)
    }

    fn terminate(&mut self, inst: &Instruction) -> Result<()> {
        let op = match inst.op {
            Op::Branch => ir::Op::Jump { target: self.label(inst.word(0)?)? },
            Op::BranchConditional => {
                let [condition, if_true, if_false] = inst.first()?;
                ir::Op::Branch {
                    condition: self.value(condition)?,
                    if_true: self.label(if_true)?,
                    if_false: self.label(if_false)?,
                }
            }
            Op::Switch => self.switch(inst)?,
            Op::Return => ir::Op::Return { value: None },
            Op::ReturnValue => ir::Op::Return { value: Some(self.value(inst.word(0)?)?) },
            _ => ir::Op::Unreachable,
        };
        self.b.push(op, Type::VOID);
        let Code { block, last_blocks, .. } = &mut self.code;
        let label = block.take().expect("the caller has checked for a block").index();
        last_blocks.resize(last_blocks.len().max(label + 1), None);
        last_blocks[label] = Some(Block::new(self.b.body.block_count() - 1));
        Ok(())
    }

    fn switch(&mut self, inst: &Instruction) -> Result<ir::Op> {
        let [selector, default] = inst.first()?;
        let value = self.value(selector)?;
        let ty = self.b.type_of(value);
        let bits = self.b.module.types.int_bits(ty);
        let width = bits.ok_or_else(|| self.is_no(selector, "an integer"))?.div_ceil(32) as usize;
        require(inst.rest(2).len().is_multiple_of(width + 1), "a case lacks its label")?;
        let mut cases = SmallVec::<[Edge; 8]>::new();
        for case in inst.rest(2).chunks(width + 1) {
            let value = self.number(ty, &case[..width])?.into();
            cases.push(Edge { value, block: self.label(case[width])? });
        }
        let cases = self.b.body.edge_list(cases);
        Ok(ir::Op::Switch { value, default: self.label(default)?, cases })
    }

    /// Returns the flags that floating-point arithmetic has without any decoration.
    #[inline]
    pub(super) fn usual_math(&self) -> FastMath {
        if self.functions.may_contract { FastMath::CONTRACT } else { FastMath::empty() }
    }
}
