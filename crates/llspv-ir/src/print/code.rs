//! Prints the blocks and instructions of a function.

use std::fmt::{self, Write};

use cranelift_entity::EntityRef;

use super::Printer;
use super::names::{LocalNames, Quoted};
use crate::{
    Access, Block, Body, CallSite, Edge, FastMath, Flags, Func, Function, Inst, Instruction, List,
    Module, Notes, Op, Ordering, SyncScope, Type, TypeData, Value, ValueKind,
};

/// A body with the names that it is printed under.
pub(super) struct Code<'m> {
    body: &'m Body,
    notes: &'m Notes,
    names: LocalNames,
}

impl<'m> Code<'m> {
    pub fn new(module: &Module, function: &'m Function) -> Option<Self> {
        let (body, notes) = (function.body.as_ref()?, &function.notes);
        Some(Self { body, notes, names: LocalNames::new(module, body, notes) })
    }

    pub fn param_name(&self, index: usize) -> &str {
        &self.names.insts[Inst::new(index)]
    }

    fn block(&self, block: Block) -> &str {
        &self.names.blocks[block]
    }

    fn type_of(&self, module: &Module, value: Value) -> Type {
        self.body.type_of(&module.constants, value)
    }
}

/// The keyword of each flag, in the order in which LLVM prints them.
const FLAG_KEYWORDS: [(Flags, &str); 8] = [
    (Flags::INBOUNDS, " inbounds"),
    (Flags::NUSW, " nusw"),
    (Flags::NUW, " nuw"),
    (Flags::NSW, " nsw"),
    (Flags::EXACT, " exact"),
    (Flags::DISJOINT, " disjoint"),
    (Flags::NNEG, " nneg"),
    (Flags::SAME_SIGN, " samesign"),
];

/// Whole blocks and instructions.
impl Printer<'_> {
    pub(super) fn blocks(&mut self, code: &Code) -> fmt::Result {
        let body = code.body;
        for block in body.blocks() {
            self.write_if(block != Block::ENTRY, "\n")?;
            writeln!(self, "{}:", code.names.blocks[block])?;
            for inst in body.block_insts(block) {
                body.records_at(inst).iter().try_for_each(|record| self.record(code, record))?;
                if is_bundle(body, inst) {
                    continue;
                }
                self.write_str("  ")?;
                self.instruction(code, inst)?;
                self.attachments(",", code.notes.attachments(body.origin(inst)))?;
                self.end_instruction(code.notes.locations[body.origin(inst).inst()])?;
            }
        }
        Ok(())
    }

    pub(super) fn lone_instruction(&mut self, func: Func, inst: Inst) -> fmt::Result {
        let code = Code::new(self.module, &self.module.functions[func]).ok_or(fmt::Error)?;
        match code.body.insts.get(inst).ok_or(fmt::Error)?.op {
            Op::Param => self.typed_value(&code, inst.into()),
            _ => self.instruction(&code, inst),
        }
    }

    fn instruction(&mut self, code: &Code, inst: Inst) -> fmt::Result {
        let Instruction { ref op, ty } = code.body[inst];
        if ty != Type::VOID {
            write!(self, "%{} = ", code.names.insts[inst])?;
        }
        self.opcode(op)?;
        match *op {
            Op::Unreachable => Ok(()),
            Op::Fence { ordering, scope } => self.ordering(scope, ordering),
            Op::Call { site, callee, args, .. } => {
                self.call(code, site, callee, args)?;
                self.bundles(code, inst)
            }
            _ => {
                self.write_char(' ')?;
                self.operands(code, op, ty)?;
                self.trailer(op, ty)
            }
        }
    }

    fn call(
        &mut self,
        code: &Code,
        site: CallSite,
        callee: Value,
        args: List<Value>,
    ) -> fmt::Result {
        let module = self.module;
        let (site, attributes) = (module.attributes[site], &module.attributes);
        self.convention(site.convention)?;
        self.attributes(attributes.of_result(site.attributes))?;
        let space = module.types.address_space(code.type_of(module, callee));
        self.program_space(space.unwrap_or_default())?;
        self.write_char(' ')?;
        self.ty(match module.types[site.signature] {
            TypeData::Function { result, variadic: false, .. } => result,
            _ => site.signature,
        })?;
        self.write_char(' ')?;
        self.value(code, callee)?;
        self.write_char('(')?;
        self.list(code.body.values[args.range()].iter().enumerate(), |this, (index, &arg)| {
            this.ty(code.type_of(module, arg))?;
            this.attributes(attributes.of_param(site.attributes, index))?;
            this.write_char(' ')?;
            this.value(code, arg)
        })?;
        self.write_char(')')?;
        self.function_attributes(attributes.of_function(site.attributes))
    }

    fn bundles(&mut self, code: &Code, call: Inst) -> fmt::Result {
        let before = (0..call.0).rev().take_while(|&inst| is_bundle(code.body, Inst(inst)));
        let Some(first) = before.last() else { return Ok(()) };
        self.write_str(" [ ")?;
        self.list(first..call.0, |this, inst| {
            this.operands(code, &code.body[Inst(inst)].op, Type::VOID)
        })?;
        self.write_str(" ]")
    }
}

/// The parts of an operation, from left to right.
impl Printer<'_> {
    pub(super) fn opcode(&mut self, op: &Op) -> fmt::Result {
        let (no_flags, no_math) = (Flags::empty(), FastMath::empty());
        let (flags, math) = match *op {
            Op::Binary { flags, math, .. }
            | Op::Cast { flags, math, .. }
            | Op::Compare { flags, math, .. } => (flags, math),
            Op::Gep { flags, .. } => (flags, no_math),
            Op::FNeg { math, .. }
            | Op::Select { math, .. }
            | Op::Phi { math, .. }
            | Op::Call { math, .. } => (no_flags, math),
            _ => (no_flags, no_math),
        };
        let keyword = op.keyword();
        // Flags go between `icmp` and its condition.
        let (keyword, condition) = keyword.split_at(keyword.find(' ').unwrap_or(keyword.len()));
        self.write_str(keyword)?;
        if math.is_all() {
            self.write_str(" fast")?;
        } else {
            math.iter_names().try_for_each(|flag| write!(self, " {}", flag.0.to_lowercase()))?;
        }
        FLAG_KEYWORDS.iter().try_for_each(|row| self.write_if(flags.contains(row.0), row.1))?;
        self.write_str(condition)?;
        self.memory_modifiers(op)
    }

    fn memory_modifiers(&mut self, op: &Op) -> fmt::Result {
        match *op {
            Op::Load { access, .. } | Op::Store { access, .. } => {
                self.write_if(access.is_atomic(), " atomic")?;
                self.write_if(access.volatile, " volatile")
            }
            Op::CmpXchg { access, weak, .. } => {
                self.write_if(weak, " weak")?;
                self.write_if(access.volatile, " volatile")
            }
            Op::AtomicRmw { op, access, .. } => {
                self.write_if(access.volatile, " volatile")?;
                write!(self, " {}", op.keyword())
            }
            _ => Ok(()),
        }
    }

    fn operands(&mut self, code: &Code, op: &Op, ty: Type) -> fmt::Result {
        match *op {
            Op::Binary { lhs, rhs, .. } | Op::Compare { lhs, rhs, .. } => {
                self.typed_value(code, lhs)?;
                self.write_str(", ")?;
                self.value(code, rhs)
            }
            Op::Cast { value, .. } | Op::VaArg { list: value } => {
                self.typed_value(code, value)?;
                self.write_str(if matches!(op, Op::Cast { .. }) { " to " } else { ", " })?;
                self.ty(ty)
            }
            Op::Load { .. } => self.type_and_operands(ty, code, op),
            Op::Gep { source, .. } => self.type_and_operands(source, code, op),
            Op::Alloca { allocated, count, .. } => {
                let one = self.module.constants.bits(count) == Some(1);
                if one && code.type_of(self.module, count) == Type::I32 {
                    self.ty(allocated)
                } else {
                    self.type_and_operands(allocated, code, op)
                }
            }
            Op::ExtractValue { index, .. } | Op::InsertValue { index, .. } => {
                self.typed_operands(code, op)?;
                write!(self, ", {index}")
            }
            Op::Bundle { tag, .. } => {
                write!(self, "{}(", Quoted(&self.module.symbols[tag]))?;
                self.typed_operands(code, op)?;
                self.write_char(')')
            }
            _ => self.flow_operands(code, op, ty),
        }
    }

    fn flow_operands(&mut self, code: &Code, op: &Op, ty: Type) -> fmt::Result {
        let edges = |list: List<Edge>| code.body.edges.get(list.range()).unwrap_or_default();
        match *op {
            Op::Phi { incoming, .. } => {
                self.ty(ty)?;
                self.write_if(!incoming.is_empty(), " ")?;
                self.list(edges(incoming), |this, edge| {
                    this.write_str("[ ")?;
                    this.value(code, edge.value)?;
                    write!(this, ", %{} ]", code.block(edge.block))
                })
            }
            Op::Return { value: None } => self.write_str("void"),
            Op::Jump { target } => write!(self, "label %{}", code.block(target)),
            Op::Branch { condition, if_true, if_false } => {
                self.typed_value(code, condition)?;
                write!(self, ", label %{}, label %{}", code.block(if_true), code.block(if_false))
            }
            Op::Switch { value, default, cases } => {
                self.typed_value(code, value)?;
                write!(self, ", label %{} [", code.block(default))?;
                for case in edges(cases) {
                    self.write_char(' ')?;
                    self.typed_value(code, case.value)?;
                    write!(self, ", label %{}", code.block(case.block))?;
                }
                self.write_str(" ]")
            }
            _ => self.typed_operands(code, op),
        }
    }

    /// Prints what follows the operands of an operation on memory: its orderings and alignment, and
    /// the address space of an `alloca`.
    fn trailer(&mut self, op: &Op, ty: Type) -> fmt::Result {
        match *op {
            Op::Alloca { align, .. } => {
                write!(self, ", align {}", align.bytes())?;
                let space = self.module.types.address_space(ty).unwrap_or_default();
                self.write_if(space.0 != 0, ",")?;
                self.address_space(space)
            }
            Op::Load { access, .. } | Op::Store { access, .. } | Op::AtomicRmw { access, .. } => {
                self.access(access, Ordering::NotAtomic)
            }
            Op::CmpXchg { access, failure, .. } => self.access(access, failure),
            _ => Ok(()),
        }
    }

    fn access(&mut self, access: Access, failure: Ordering) -> fmt::Result {
        self.ordering(access.scope, access.ordering)?;
        self.ordering(SyncScope::System, failure)?;
        write!(self, ", align {}", access.align.bytes())
    }

    fn ordering(&mut self, scope: SyncScope, ordering: Ordering) -> fmt::Result {
        match (ordering, scope) {
            (Ordering::NotAtomic, _) => Ok(()),
            (_, SyncScope::System) => write!(self, " {}", ordering.keyword()),
            _ => {
                let scope = self.dialect.scope_name(scope);
                write!(self, " syncscope(\"{scope}\") {}", ordering.keyword())
            }
        }
    }
}

/// Operands.
impl Printer<'_> {
    fn type_and_operands(&mut self, ty: Type, code: &Code, op: &Op) -> fmt::Result {
        self.ty(ty)?;
        self.write_str(", ")?;
        self.typed_operands(code, op)
    }

    fn typed_operands(&mut self, code: &Code, op: &Op) -> fmt::Result {
        let mut operands = Vec::new();
        op.for_each_operand(&code.body.values, &code.body.edges, |operand| operands.push(operand));
        self.list(operands, |this, operand| this.typed_value(code, operand))
    }

    pub(super) fn typed_value(&mut self, code: &Code, value: Value) -> fmt::Result {
        self.ty(code.type_of(self.module, value))?;
        self.write_char(' ')?;
        self.value(code, value)
    }

    fn value(&mut self, code: &Code, value: Value) -> fmt::Result {
        match value.kind() {
            ValueKind::Constant(constant) => self.constant(constant),
            ValueKind::Inst(inst) => match code.names.insts[inst].as_str() {
                "" => self.write_str("<no value>"),
                name => write!(self, "%{name}"),
            },
        }
    }
}

fn is_bundle(body: &Body, inst: Inst) -> bool {
    matches!(body[inst].op, Op::Bundle { .. })
}
