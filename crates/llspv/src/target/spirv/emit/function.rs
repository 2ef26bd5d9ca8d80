//! Writes one function: its blocks in order, each instruction, and its phis and branches.
//!
//! The walk is a single pass. A phi may name values that are written after it, so it is written
//! with placeholders, which are patched at the end of the function.

use llspv_ir::{
    self as ir, Block, Body, EntityRef, EntitySet, Fault, Func, Inst, Instruction, Location, Notes,
    Result, SecondaryMap, Site, Type, Value,
};
use llspv_passes::Workarounds;
use llspv_spirv::{FunctionKind, Id, Limit, Op, Position};
use smallvec::SmallVec;

use super::counters::{exclusive_test, inclusive_tests};
use super::{Backend, Emitter, tag_of};
use crate::source::amd;
use crate::target::spirv::writer::{Call, Traits, Typed, is_linked};

/// Tables about the function that is being written. Their memory is reused for the next.
#[derive(Default)]
pub(super) struct Scratch {
    /// The reachable blocks, each after its dominators.
    order: Vec<Block>,
    blocks: SecondaryMap<Block, BlockState>,
    /// The inputs of all phis, in the order in which the phis are written.
    phi_inputs: Vec<PhiInput>,
    /// Each phi that has been written, and how many inputs it has.
    phis: Vec<(Position, usize)>,
    /// How many of `phi_inputs` belong to the phis that have been written.
    phi_inputs_taken: usize,
    /// The source line that is in force in the current block.
    last_location: Option<Location>,
    /// Whether the function has a subprogram, and the output has debug information.
    is_described: bool,
    /// Whether any instruction has stated decorations or cache controls.
    has_decorations: bool,
    /// The comparisons that are written with [`exclusive_test`].
    inclusive_tests: EntitySet<Inst>,
}

#[derive(Clone, Copy, Default)]
struct BlockState {
    /// This is `None` for a block that is left out.
    label: Option<Id>,
    /// The last of the phi inputs that come from this block, which starts a linked list of them.
    last_input: Option<u32>,
}

/// What a phi receives from one predecessor. The value may need a cast, which has to be written at
/// the end of that predecessor.
struct PhiInput {
    phi: Inst,
    value: Value,
    /// The label of the predecessor.
    from: Id,
    /// The id of the value after any cast, once the predecessor has been written.
    made: Id,
    previous_from_block: Option<u32>,
}

/// The function that is being written.
#[derive(Clone, Copy)]
pub(crate) struct Code<'f> {
    pub func: Func,
    pub body: &'f Body,
    pub notes: &'f Notes,
}

/// Takes a function's body out of the module. A definition is left with an empty body, so that it
/// still counts as a definition. For a declaration, this returns an empty body.
pub(crate) fn take_body(function: &mut ir::Function) -> Body {
    function.body.as_mut().map(std::mem::take).unwrap_or_default()
}

impl<B: Backend> Emitter<'_, B> {
    /// Writes a function whose body has been taken out of the module, and frees the body.
    pub fn function(&mut self, func: Func, body: Body) -> Result<()> {
        self.function_without_end(func, &body)?;
        // Ending the function allocates its run of words, which can then reuse the body's memory.
        drop(body);
        self.writer.uses.end_function(func);
        self.writer.spirv.end_function();
        self.writer.check()
    }

    /// Writes all of a function up to `OpFunctionEnd`, and leaves it open.
    pub fn function_without_end(&mut self, func: Func, body: &Body) -> Result<()> {
        self.writer.spirv.set_tag(tag_of(func, None));
        let id = self.writer.function(func);
        let function = &self.writer.module.functions[func];
        let (mut name, linkage, is_defined) =
            (function.name, function.linkage, function.body.is_some());
        // A kernel is named with its entry point.
        let is_kernel = function.is_kernel() && is_defined;
        let is_linked = is_linked(function, &self.setting.platform.target);
        let symbols = &mut self.writer.module.symbols;
        if self.setting.platform.is_amd && symbols[name].starts_with(b"llvm.") {
            name = symbols.intern(&amd::import_name(&symbols[name]));
        }
        if is_linked {
            self.writer.link(id, name, linkage, is_defined);
        }
        if !is_kernel {
            self.writer.name(id, name);
        }
        let kind = if is_defined { FunctionKind::Definition } else { FunctionKind::Declaration };
        let params = self.begin_function(func, id, kind);
        self.decorate_function(func, id, &params)?;
        self.writer.check()?;
        self.writer.uses.begin_function();
        if is_defined {
            let functions = self.writer.module.functions.clone();
            return self.body(Code { func, body, notes: &functions[func].notes }, &params);
        }
        // An imported function may compute anything, but it cannot name this module's variables.
        self.writer.uses.traits = Traits::all() - Traits::NAMES_GLOBALS;
        Ok(())
    }

    fn body(&mut self, code: Code<'_>, params: &[Typed]) -> Result<()> {
        let body = code.body;
        self.writer.values.clear();
        self.writer.values.resize(body.insts.len());
        let decorates = |kind| matches!(kind, ir::MdKind::Decorations | ir::MdKind::CacheControl);
        self.scratch.has_decorations = code.notes.attachments.iter().any(|it| decorates(it.1));
        let subprogram = self.writer.module.functions[code.func].location.scope;
        self.scratch.is_described = self.debug.is_some() && !subprogram.is_null();
        self.order_blocks(body);
        self.list_phi_inputs(body);
        if self.writer.workarounds.contains(Workarounds::INCLUSIVE_LOOP_BOUNDS) {
            self.scratch.inclusive_tests = inclusive_tests(self.writer.module, body);
        }
        B::begin_body(self, code);
        for index in 0..self.scratch.order.len() {
            let block = self.scratch.order[index];
            let label = self.label(block);
            self.writer.spirv.op(Op::Label, label);
            self.writer.name(label, body.block_name(block));
            self.scratch.last_location = None;
            if let Some(debug) = self.debug.as_mut().filter(|_| self.scratch.is_described) {
                if block == Block::ENTRY {
                    let id = self.writer.function(code.func);
                    debug.begin_function(&mut self.writer, subprogram, id, params);
                }
                debug.begin_block(body, block);
            }
            if block == Block::ENTRY {
                self.name_parameters(code.func, code.notes, params);
                body.params()
                    .zip(params)
                    .for_each(|(inst, &param)| self.define(inst, body[inst].ty, param));
            }
            self.block(code, block)?;
        }
        B::end_body(self);
        self.patch_phis();
        Ok(())
    }

    /// Names parameters as `!kernel_arg_name` does, or else as the IR does.
    pub fn name_parameters(&mut self, func: Func, notes: &Notes, params: &[Typed]) {
        let source_names =
            self.writer.module.functions[func].attachments.get(ir::MdKind::KernelArgName);
        for (index, param) in params.iter().enumerate() {
            let metadata = &self.writer.module.metadata;
            let source_name =
                source_names.and_then(|names| metadata.string(metadata.item(names, index)?));
            self.writer.name(param.id, source_name.unwrap_or(notes.names[Inst::new(index)]));
        }
    }

    /// Chooses the order of the blocks, and gives each its label.
    ///
    /// The input's order is kept, except that a block waits until one of its predecessors has been
    /// placed. That puts it after its dominators, as SPIR-V requires, and leaves out unreachable
    /// blocks.
    fn order_blocks(&mut self, body: &Body) {
        let Scratch { order, blocks, .. } = &mut self.scratch;
        order.clear();
        blocks.clear();
        blocks.resize(body.block_count());
        // Structured blocks are in order already, and a construct may name an unreachable one.
        if B::DIALECT.structured_control_flow {
            order.extend(body.blocks());
            return blocks
                .values_mut()
                .for_each(|block| block.label = Some(self.writer.spirv.id()));
        }
        blocks[Block::ENTRY].label = Some(self.writer.spirv.id());
        for next in body.blocks() {
            let mut unexplored = order.len();
            order.extend(blocks[next].label.map(|_| next));
            while let Some(&block) = order.get(unexplored) {
                body.successors(block).for_each(|target| {
                    if blocks[target].label.is_none() {
                        blocks[target].label = Some(self.writer.spirv.id());
                        order.extend(Some(target).filter(|&target| target < next));
                    }
                });
                unexplored += 1;
            }
        }
    }

    pub fn label(&self, block: Block) -> Id {
        self.scratch.blocks[block].label.expect("the block is reachable")
    }

    /// Lists the inputs of every phi. SPIR-V wants one for each predecessor, where LLVM has one for
    /// each edge.
    fn list_phi_inputs(&mut self, body: &Body) {
        let Scratch { order, blocks, phi_inputs, .. } = &mut self.scratch;
        phi_inputs.clear();
        for (phi, edges) in order.iter().flat_map(|&block| body.phis(block)) {
            for edge in edges {
                let source = &mut blocks[edge.block];
                let is_repeat =
                    source.last_input.is_some_and(|last| phi_inputs[last as usize].phi == phi);
                if let Some(from) = source.label.filter(|_| !is_repeat) {
                    let previous_from_block = source.last_input.replace(phi_inputs.len() as u32);
                    phi_inputs.push(PhiInput {
                        phi,
                        value: edge.value,
                        from,
                        made: Id::PLACEHOLDER,
                        previous_from_block,
                    });
                }
            }
        }
        self.scratch.phis.clear();
        self.scratch.phi_inputs_taken = 0;
    }

    /// Writes a phi with placeholders for its values.
    fn phi(&mut self, phi: Inst, ty: Type) -> Result<Typed> {
        if self.writer.module.is_target_type(ty, "spirv.SampledImage") {
            return Err(Fault::unsupported("SPIR-V cannot choose between sampled images")
                .note("choose the image and the sampler, and join them where they are used"));
        }
        let inputs = self.scratch.phi_inputs[self.scratch.phi_inputs_taken..].iter();
        let pairs: SmallVec<[[Id; 2]; 8]> = inputs
            .take_while(|input| input.phi == phi)
            .map(|input| [Id::PLACEHOLDER, input.from])
            .collect();
        self.scratch.phi_inputs_taken += pairs.len();
        self.scratch.phis.push((self.writer.spirv.position(), pairs.len()));
        Ok(self.writer.value(Op::Phi, ty, pairs))
    }

    /// Writes the values that `block` passes to phis, each cast to the type of its phi.
    fn make_phi_inputs(&mut self, body: &Body, block: Block) {
        let mut next = self.scratch.blocks[block].last_input;
        while let Some(index) = next {
            let input = &mut self.scratch.phi_inputs[index as usize];
            let (w, ty) = (&mut self.writer, body[input.phi].ty);
            input.made = w.operand_as(input.value, ty).id;
            if self.debug.is_some()
                && w.workarounds.contains(Workarounds::CONSTANT_SAMPLERS_IN_PHIS)
                && w.module.is_target_type(ty, "spirv.Sampler")
            {
                input.made = w.value(Op::CopyObject, ty, input.made).id;
            }
            next = input.previous_from_block;
        }
    }

    /// Replaces the placeholders in all phis of the function.
    fn patch_phis(&mut self) {
        const FIRST_VALUE: usize = 3;
        let phis = self.scratch.phis.iter();
        let positions = phis.flat_map(|&(phi, count)| {
            (0..count).map(move |index| phi.offset(FIRST_VALUE + 2 * index))
        });
        for (position, input) in positions.zip(&self.scratch.phi_inputs) {
            self.writer.spirv.patch(position, input.made);
        }
    }

    #[inline(never)]
    fn block(&mut self, code: Code<'_>, block: Block) -> Result<()> {
        for inst in code.body.block_insts(block) {
            let origin = code.body.origin(inst).inst();
            self.writer.spirv.set_tag(tag_of(code.func, Some(origin)));
            self.instruction(code, block, inst)
                .map_err(|fault| fault.at(Site::Inst(code.func, origin)))?;
        }
        Ok(())
    }

    /// Writes an instruction with all that the input says about it: its source line, its
    /// decorations and its name. Most functions have none of those, which one test each finds out.
    #[inline(always)]
    fn instruction(&mut self, code: Code<'_>, block: Block, inst: Inst) -> Result<()> {
        let Code { body, notes, .. } = code;
        let (op, has_decorations) = (&body[inst].op, self.scratch.has_decorations);
        let start = self.writer.spirv.position();
        let replaced = if has_decorations { self.control_caches(code, inst)? } else { None };
        if self.scratch.is_described {
            self.describe(code, inst);
        } else if !notes.locations.is_empty()
            && !matches!(op, ir::Op::Phi { .. } | ir::Op::Alloca { .. })
        {
            self.source_line(notes.location(body.origin(inst)));
        }
        let operation_start = self.writer.spirv.position();
        if let Some(mut result) = self.operation(code, block, inst)? {
            if has_decorations {
                result = self.decorate_result(code, inst, operation_start, result)?;
            }
            // An operation that wrote nothing passes on another's value, and must not rename it.
            if !notes.names.is_empty()
                && (self.writer.spirv.position() != operation_start
                    || matches!(op, ir::Op::Alloca { .. }))
            {
                self.writer.name(result.id, notes.name(body.origin(inst)));
            }
            self.define(inst, body[inst].ty, result);
        }
        if let Some(replaced) = replaced {
            replaced.into_iter().for_each(|(inst, old)| self.writer.values[inst] = Some(old));
        }
        B::end_instruction(self, start)?;
        self.writer.check()
    }

    #[inline(never)]
    fn describe(&mut self, Code { body, notes, .. }: Code<'_>, inst: Inst) {
        if let Some(debug) = &mut self.debug {
            debug.begin_instruction(&mut self.writer, body, notes, inst);
        }
    }

    /// Adds the `OpVariable` for an `alloca`, whose type is the pointer `ty`.
    #[inline]
    pub fn local_variable(&mut self, alloca: Inst, ty: Type) -> Id {
        let ty = self.writer.ty(ty);
        let id = self.writer.spirv.local_variable(ty);
        self.debug.iter_mut().for_each(|debug| debug.note_variable(alloca, id));
        id
    }

    /// Writes what an instruction does, and returns its result if it has one.
    #[inline(always)]
    fn operation(&mut self, code: Code<'_>, block: Block, inst: Inst) -> Result<Option<Typed>> {
        let body = code.body;
        let Instruction { op, ty } = body[inst];
        Ok(match op {
            ir::Op::Phi { .. } => Some(self.phi(inst, ty)?),
            ir::Op::Load { pointer, access } if self.needs_atomic_load(body, pointer, access) => {
                Some(self.atomic_load(pointer, access, ty)?)
            }
            ir::Op::Store { value, pointer, access } if access.is_atomic() => {
                self.atomic_store(body, value, pointer, access)?;
                None
            }
            ir::Op::Alloca { .. }
            | ir::Op::Load { .. }
            | ir::Op::Store { .. }
            | ir::Op::Gep { .. } => B::memory(self, code, inst)?,
            ir::Op::AtomicRmw { op, pointer, value, access } => {
                Some(self.atomic_update(op, pointer, value, access)?)
            }
            ir::Op::CmpXchg { pointer, expected, new, access, failure, .. } => {
                Some(self.compare_exchange(pointer, [expected, new], access, failure, ty)?)
            }
            ir::Op::Fence { ordering, scope } => {
                self.fence(ordering, scope);
                None
            }
            ir::Op::Call { math, site, callee, args } => {
                self.call(callee, &Call { args: &body[args], result: ty, math, site })?
            }
            ir::Op::Compare { .. } if self.scratch.inclusive_tests.contains(inst) => {
                Some(exclusive_test(&mut self.writer, body, inst))
            }
            ir::Op::VaArg { .. } => {
                return Err(Fault::unsupported(
                    "`va_arg` is not supported: SPIR-V has no variadic functions",
                ));
            }
            ir::Op::Bundle { tag, .. } => {
                let tag = self.writer.module.symbols.display(tag);
                return Err(Fault::unsupported(format!(
                    "the operand bundle \"{tag}\" is not supported"
                )));
            }
            _ if op.is_terminator() => {
                self.terminator(code, block, op)?;
                None
            }
            _ => Some(self.writer.operation(op, ty, &body.values)),
        })
    }

    /// Records the value of an instruction.
    ///
    /// A pointer is cast to its inferred type `ty` here, which saves a cast at each use. It is not
    /// cast to a pointer to `i8`, which is also what inference gives when it has found nothing.
    #[inline(always)]
    fn define(&mut self, inst: Inst, ty: Type, mut value: Typed) {
        if value.ty != ty && self.writer.pointee(ty) != Type::I8 {
            value = self.writer.point_to(value, self.writer.pointee(ty));
        }
        self.writer.values[inst] = Some(value);
    }

    /// Writes `OpLine` or `OpNoLine` if the location differs from the one in force.
    #[inline]
    fn source_line(&mut self, location: Option<Location>) {
        if location == self.scratch.last_location || self.writer.strip {
            return;
        }
        self.scratch.last_location = location;
        let Some(Location { file, line, column, .. }) = location else {
            return self.writer.spirv.op(Op::NoLine, ());
        };
        let file = self.writer.file(file);
        self.writer.spirv.op(Op::Line, (file, line, column));
    }

    fn terminator(&mut self, code: Code<'_>, block: Block, op: ir::Op) -> Result<()> {
        self.make_phi_inputs(code.body, block);
        match op {
            ir::Op::Return { value: Some(value) } => {
                let value =
                    self.writer.operand_as(value, self.writer.module.signature(code.func).0);
                self.writer.spirv.op(Op::ReturnValue, value.id);
            }
            ir::Op::Return { value: None } => self.writer.spirv.op(Op::Return, ()),
            ir::Op::Branch { condition, if_true, if_false } if if_true != if_false => {
                let condition = self.writer.operand(condition);
                B::merge(self, code, block);
                let targets = (self.label(if_true), self.label(if_false));
                self.writer.spirv.op(Op::BranchConditional, (condition.id, targets));
            }
            ir::Op::Jump { target } | ir::Op::Branch { if_true: target, .. } => {
                B::merge(self, code, block);
                self.writer.spirv.op(Op::Branch, self.label(target));
            }
            ir::Op::Switch { value, default, cases } => {
                B::merge(self, code, block);
                self.switch(value, default, &code.body[cases])?
            }
            _ if self.writer.workarounds.contains(Workarounds::UNREACHABLE_INSTRUCTION) => {
                match self.writer.module.signature(code.func).0 {
                    Type::VOID => self.writer.spirv.op(Op::Return, ()),
                    result => {
                        let any = self.writer.undef(result);
                        self.writer.spirv.op(Op::ReturnValue, any.id);
                    }
                }
            }
            _ => self.writer.spirv.op(Op::Unreachable, ()),
        }
        Ok(())
    }

    fn switch(&mut self, selector: Value, default: Block, cases: &[ir::Edge]) -> Result<()> {
        if cases.len() > Limit::SWITCH_CASES.maximum as usize {
            return Err(Fault::limit("the switch has more cases than SPIR-V allows"));
        }
        let selector = self.writer.operand(selector);
        let case = |case: &ir::Edge| {
            let bits = self.writer.module.constants.bits(case.value).unwrap_or_default();
            (self.writer.literal(selector.ty, bits), self.label(case.block))
        };
        let cases: SmallVec<[_; 16]> = cases.iter().map(case).collect();
        self.writer.spirv.op(Op::Switch, (selector.id, self.label(default), cases));
        Ok(())
    }
}
