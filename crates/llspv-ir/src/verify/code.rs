//! Checks function bodies, in one pass over their instructions.
//!
//! The rules for blocks, phis, calls and terminators are here. Those for other instructions are in
//! [`super::operations`] and [`super::memory`], and whatever needs the control-flow graph is in
//! [`super::flow`].

use cranelift_entity::EntitySet;

use super::flow::FlowChecker;
use super::operations::{Defined, Operands, RESULT};
use super::types::{Class, Shapes, Want};
use super::{Intrinsics, NO_ADDRESS, attributes, globals, is_intrinsic, require};
use crate::{
    Block, Body, CallSite, CallSiteData, Constant, ConstantKind, Edge, Fault, Func, Inst,
    Instruction, Op, Result, Site, Type, Value,
};

pub(super) fn check(
    shapes: &Shapes,
    intrinsics: &Intrinsics,
    bodies: &mut dyn Iterator<Item = (Func, &Body)>,
) -> Result<()> {
    let mut scratch = Scratch::default();
    for (func, body) in bodies {
        let Body { insts, values, edges, .. } = body;
        let mut checker = Checker {
            operands: Operands { shapes, insts, values, edges, defined: Defined::default() },
            body,
            result: shapes.module.signature(func).0,
            intrinsics,
            scratch: &mut scratch,
        };
        checker.function().map_err(|(inst, fault)| {
            let site = |inst| Site::Inst(func, body.origin(inst).inst());
            fault.at(inst.map_or(Site::Function(func), site))
        })?;
    }
    Ok(())
}

/// The tables that are reused from one function to the next.
#[derive(Default)]
struct Scratch {
    flow: FlowChecker,
    /// The cases of one switch, which are sorted to find duplicates.
    cases: Vec<Constant>,
    /// The call sites whose attributes are known to fit their signatures.
    checked_sites: EntitySet<CallSite>,
}

struct Checker<'a> {
    operands: Operands<'a>,
    body: &'a Body,
    result: Type,
    intrinsics: &'a Intrinsics,
    scratch: &'a mut Scratch,
}

/// A fault, with the instruction that it is in unless it is about the whole function.
type Located = (Option<Inst>, Fault);

const ARGUMENT: &Want = &Want(Class::DATA.union(Class::TOKEN), "a type with a size");

impl Checker<'_> {
    fn function(&mut self) -> Result<(), Located> {
        let body = self.body;
        require(body.block_count() > 0, "a function's body has no block")
            .map_err(|it| (None, it))?;
        // Terminators come first: any instruction may need the control-flow graph, which is built
        // from them.
        for block in body.blocks() {
            let last = body.block_insts(block).next_back();
            let ends = last.is_some_and(|last| body[last].op.is_terminator());
            require(ends, "a block does not end in a terminator").map_err(|it| (last, it))?;
        }
        self.scratch.flow.next_function();
        body.blocks().try_for_each(|block| self.block(block))
    }

    fn block(&mut self, block: Block) -> Result<(), Located> {
        let body = self.body;
        let last = body.terminator(block);
        let start = last.0 + 1 - body.block_insts(block).len() as u32;
        let prefix_end =
            if block == Block::ENTRY { start } else { body.terminator(Block::ENTRY).0 };
        self.operands.defined = Defined { prefix_end, start, ..Defined::default() };
        for (phi, entries) in body.phis(block) {
            self.phi(block, phi, entries).map_err(|fault| self.locate(phi, fault))?;
            self.operands.defined.count += 1;
        }
        self.operands.defined.needs_second_look.set(false);
        let after_phis = start + self.operands.defined.count;
        for instruction in &body.insts.values().as_slice()[after_phis as usize..last.0 as usize] {
            self.instruction(instruction).map_err(|fault| self.locate(self.current(), fault))?;
            self.finish_instruction(block)?;
        }
        self.terminator(last).map_err(|fault| self.locate(last, fault))?;
        self.finish_instruction(block)
    }

    /// Returns the instruction that is being checked.
    fn current(&self) -> Inst {
        Inst(self.operands.defined.start + self.operands.defined.count)
    }

    #[cold]
    fn locate(&self, inst: Inst, fault: Fault) -> Located {
        let Instruction { ref op, ty } = self.body[inst];
        (Some(inst), self.operands.blame_foreign_type(fault, op, ty))
    }

    /// Takes a second look at the current instruction if an operand needs it, and moves on to the
    /// next.
    #[inline]
    fn finish_instruction(&mut self, block: Block) -> Result<(), Located> {
        if self.operands.defined.needs_second_look.get() {
            self.second_look(block).map_err(|fault| (Some(self.current()), fault))?;
        }
        self.operands.defined.count += 1;
        Ok(())
    }

    /// Checks with the dominator tree each operand of the current instruction that [`Defined`] does
    /// not vouch for, and that an intrinsic is only ever the callee.
    #[inline(never)]
    fn second_look(&mut self, block: Block) -> Result<()> {
        let (inst, defined, mut dominated) = (self.current(), &self.operands.defined, true);
        defined.needs_second_look.set(false);
        let (module, mut intrinsics) = (self.operands.module, 0);
        self.body.for_each_operand(inst, |operand| {
            intrinsics += usize::from(is_intrinsic(module, operand));
            if let Some(definition) = operand.inst().filter(|&it| !defined.contains(it)) {
                dominated &= self.scratch.flow.dominates_start(self.body, definition, block);
            }
        });
        let calls_intrinsic =
            matches!(self.body[inst].op, Op::Call { callee, .. } if is_intrinsic(module, callee));
        require(intrinsics == usize::from(calls_intrinsic), NO_ADDRESS)?;
        require(dominated, NOT_DOMINATED)
    }

    #[inline]
    fn instruction(&mut self, &Instruction { ref op, ty }: &Instruction) -> Result<()> {
        match *op {
            Op::Call { math, site, callee, args } => {
                self.call(site, callee, &self.body[args], ty)?;
                self.operands.math_of_result(math, ty)
            }
            Op::Bundle { args, .. } => self.bundle(self.current(), &self.body[args]),
            _ => self.operands.check(op, ty),
        }
    }

    fn phi(&mut self, block: Block, phi: Inst, entries: &[Edge]) -> Result<()> {
        let (body, operands, flow) = (self.body, &self.operands, &mut self.scratch.flow);
        let Instruction { op, ty } = body[phi];
        require(block != Block::ENTRY, "the entry block cannot have a phi")?;
        operands.want(RESULT, ty, Want::DATA)?;
        if let Op::Phi { math, .. } = op {
            operands.math_of_result(math, ty)?;
        }
        flow.check_entries(body, block, entries)?;
        entries.iter().try_for_each(|&Edge { value, block }| {
            operands.same("an incoming value", operands.type_of(value), ty)?;
            require(!is_intrinsic(operands.module, value), NO_ADDRESS)?;
            let dominates = |definition| flow.dominates_end(body, definition, block);
            require(value.inst().is_none_or(dominates), NOT_DOMINATED)
        })
    }

    fn call(&mut self, site: CallSite, callee: Value, args: &[Value], ty: Type) -> Result<()> {
        let (operands, module) = (&self.operands, self.operands.module);
        let CallSiteData { signature, attributes, .. } = module.attributes[site];
        let func = module.constants.function(callee);
        let name = || func.map_or(&[][..], |func| module.function_name(func));
        let (result, params, variadic) = globals::signature(operands, signature, name)?;
        if func.is_none() {
            operands.want("the callee", operands.type_of(callee), Want::POINTER)?;
        }
        operands.same(RESULT, ty, result)?;
        if args.len() != params.len() && !(variadic && args.len() > params.len()) {
            let (given, taken) = (args.len(), params.len());
            return Err(Fault::invalid(format!(
                "the call has {given} arguments for {taken} parameters"
            )));
        }
        for (index, &arg) in args.iter().enumerate() {
            match (operands.type_of(arg), params.get(index)) {
                (given, Some(&taken)) if given == taken => {}
                (given, Some(&taken)) => {
                    return Err(operands.mismatch(
                        &format!("argument {}", index + 1),
                        given,
                        taken,
                    ));
                }
                (given, None) => operands.want("a variadic argument", given, Want::DATA)?,
            }
        }
        if variadic || !self.scratch.checked_sites.contains(site) {
            self.scratch.checked_sites.insert(site);
            let types = args.iter().map(|&arg| operands.type_of(arg));
            attributes::check(operands, attributes, result, types)?;
        }
        let Some(func) = func else { return Ok(()) };
        require(
            signature == module.functions[func].signature || !is_intrinsic(module, callee),
            "an intrinsic is called with another type than its own",
        )?;
        self.intrinsics[func].map_or(Ok(()), |intrinsic| intrinsic.check_call(module, args))
    }

    fn bundle(&self, inst: Inst, args: &[Value]) -> Result<()> {
        let operands = &self.operands;
        operands.same(RESULT, self.body[inst].ty, Type::VOID)?;
        let next = self.body[Inst(inst.0 + 1)].op;
        require(matches!(next, Op::Bundle { .. } | Op::Call { .. }), "a bundle has no call")?;
        args.iter()
            .try_for_each(|&arg| operands.want("an operand", operands.type_of(arg), ARGUMENT))
    }

    fn terminator(&mut self, inst: Inst) -> Result<()> {
        let (operands, Instruction { op, ty }) = (&self.operands, self.body[inst]);
        operands.same(RESULT, ty, Type::VOID)?;
        match op {
            Op::Return { value: None } => operands.same(RESULT, Type::VOID, self.result),
            Op::Return { value: Some(value) } => {
                operands.same(RESULT, operands.type_of(value), self.result)?;
                operands.want(RESULT, self.result, Want::DATA)
            }
            Op::Jump { target } => check_target(target),
            Op::Branch { condition, if_true, if_false } => {
                operands.same("the condition", operands.type_of(condition), Type::I1)?;
                check_target(if_true).and_then(|()| check_target(if_false))
            }
            Op::Switch { value, default, cases } => {
                check_target(default)?;
                self.switch(operands.type_of(value), &self.body[cases])
            }
            _ => Ok(()),
        }
    }

    fn switch(&mut self, ty: Type, cases: &[Edge]) -> Result<()> {
        let (operands, seen) = (&self.operands, &mut self.scratch.cases);
        operands.want("the selector", ty, Want::INT)?;
        seen.clear();
        for case in cases {
            check_target(case.block)?;
            operands.same("a case", operands.type_of(case.value), ty)?;
            let number = case.value.constant().filter(|&number| {
                let kind = &operands.module.constants[number].kind;
                matches!(kind, ConstantKind::Bits(_) | ConstantKind::WideBits(_))
            });
            seen.push(number.ok_or_else(|| Fault::invalid("a case must be a number"))?);
        }
        seen.sort_unstable();
        require(seen.windows(2).all(|pair| pair[0] != pair[1]), "a switch has the same case twice")
    }
}

const NOT_DOMINATED: &str = "an operand is not defined on every path to its use";

#[inline]
fn check_target(target: Block) -> Result<()> {
    require(target != Block::ENTRY, "the entry block cannot be branched to")
}
