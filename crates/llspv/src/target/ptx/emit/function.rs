//! Writes the definition of a function.
//!
//! The code is written in one walk over the blocks. Each instruction of the IR leaves an
//! [`Operand`] for each leaf of its result. One that only rearranges leaves, such as
//! `extractelement` or `bitcast`, writes nothing and passes its operands' on.

use std::ops::Range;

use llspv_ir::{
    AttributeFlags, Body, EntityRef, FastMath, Fault, FaultKind, Func, Inst, Location, Notes, Op,
    Result, Site, limits,
};
use smallvec::SmallVec;

use super::Emitter;
use super::control::Control;
use super::demand::{Demand, Lanes};
use super::registers::Registers;
use super::text::{Name, Operand};
use crate::options::Contraction;
use crate::source::nvvm;

/// A few operands, such as the lanes of a vector.
pub(super) type Operands = SmallVec<[Operand; 4]>;

/// The tables for one function. Their memory is reused for the next.
#[derive(Default)]
pub(super) struct Tables {
    pub registers: Registers,
    pub control: Control,
    pub demand: Demand,
    /// The leaves of each instruction's result, as a range of `leaves`.
    pub values: Vec<Range<u32>>,
    pub leaves: Vec<Operand>,
    /// The name, size and alignment of each variable in local memory.
    pub locals: Vec<(Name, u64, u64)>,
    /// The function's code, which has to follow declarations that are known only at its end.
    code: Vec<u8>,
}

/// Writes the code of one function.
pub(super) struct Writer<'a, 'm> {
    pub e: &'a mut Emitter<'m>,
    pub t: &'a mut Tables,
    pub func: Func,
    pub body: &'m Body,
    pub notes: &'m Notes,
    /// The modifier of instructions on `float`, which is `.ftz` if the function flushes denormals.
    pub ftz: &'static str,
    /// The fast-math flags that each of the function's instructions has, besides its own.
    pub math: FastMath,
    /// The name of the value that is being computed, which its registers take.
    stem: &'m [u8],
    /// The lanes of that value which are needed. Each of the others is left as zero.
    pub needed: Lanes,
    location: Option<Location>,
}

impl<'m> Emitter<'m> {
    /// Returns the fast-math flags that its attributes and the options give to a whole function.
    fn fast_math(&self, func: Func) -> FastMath {
        let attributes = self.module.attributes.of_function(self.module.functions[func].attributes);
        match self.options.contraction {
            _ if attributes.flags.contains(AttributeFlags::STRICT_FP) => FastMath::empty(),
            _ if nvvm::has_unsafe_math(self.module, func) => FastMath::all(),
            Contraction::Fast => FastMath::CONTRACT,
            _ => FastMath::empty(),
        }
    }

    pub(super) fn define(&mut self, t: &mut Tables, func: Func, body: &'m Body) -> Result<()> {
        let first_name = self.text.next_name();
        self.text.push("\n");
        let parameters = self.write_head(func)?;
        if self.module.functions[func].is_kernel() {
            self.write_launch_bounds(func)?;
        }
        self.text.push("\n{\n");
        std::mem::swap(&mut self.text.out, &mut t.code);
        t.values.clear();
        t.values.resize(body.insts.len(), 0..0);
        t.leaves.clear();
        t.demand.compute(self.module, body, |inst| self.is_per_lane(body, inst));
        let notes = &self.module.functions[func].notes;
        let ftz = if nvvm::flushes_denormals(self.module, func) { ".ftz" } else { "" };
        let math = self.fast_math(func);
        let mut writer = Writer {
            e: self,
            t,
            func,
            body,
            notes,
            ftz,
            math,
            stem: &[],
            needed: 0,
            location: None,
        };
        writer.write_code(&parameters)?;
        std::mem::swap(&mut self.text.out, &mut t.code);
        t.registers.declare(&mut self.text);
        for (name, size, align) in t.locals.drain(..) {
            let text = self.text.begin(&[".local .align "]).integer(align).push(" .b8 ");
            text.name(name).push("[").integer(size.max(1)).push("]").end();
        }
        self.text.push("\n").out.append(&mut t.code);
        self.text.push("}\n");
        self.text.forget_names_from(first_name);
        Ok(())
    }
}

impl<'m> Writer<'_, 'm> {
    fn write_code(&mut self, parameters: &[Name]) -> Result<()> {
        let (body, func) = (self.body, self.func);
        self.prepare_blocks()?;
        self.locate(Some(self.e.module.functions[func].location).filter(|it| it.line != 0));
        for (param, &name) in body.params().zip(parameters) {
            self.define(param, |w| w.receive_parameter(param, name))?;
        }
        for block in body.blocks() {
            self.begin_block(block);
            for inst in body.block_insts(block).filter(|&it| !matches!(body[it].op, Op::Phi { .. }))
            {
                let origin = body.origin(inst);
                self.locate(self.notes.location(origin));
                let written = self.define(inst, |w| w.instruction(block, inst));
                written.map_err(|fault| fault.at(Site::Inst(func, origin.inst())))?;
            }
        }
        Ok(())
    }

    /// Makes the leaves that `compute` returns the result of an instruction, and gives the
    /// instruction's name to the registers that it makes.
    #[inline]
    pub fn define(
        &mut self,
        inst: Inst,
        compute: impl FnOnce(&mut Self) -> Result<Range<usize>>,
    ) -> Result<()> {
        if !self.e.options.strip {
            self.stem = &self.e.module.symbols[self.notes.name(self.body.origin(inst))];
        }
        self.needed = self.t.demand.of(inst);
        let leaves =
            if self.needed == 0 { self.zeros(self.body[inst].ty)? } else { compute(self)? };
        self.t.values[inst.index()] = leaves.start as u32..leaves.end as u32;
        Ok(())
    }

    fn instruction(&mut self, block: llspv_ir::Block, inst: Inst) -> Result<Range<usize>> {
        let ty = self.body[inst].ty;
        match self.body[inst].op {
            Op::Binary { op, math, lhs, rhs, .. } => {
                self.binary(op, math | self.math, ty, [lhs, rhs])
            }
            Op::FNeg { value, .. } => self.per_lane(ty, [value], |w, to, [x]| w.negate(to, x)),
            Op::Cast { op, value, .. } => self.cast(inst, op, value),
            Op::Compare { predicate, lhs, rhs, .. } => self.compare(predicate, ty, [lhs, rhs]),
            Op::Select { condition, if_true, if_false, .. } => {
                self.select(inst, condition, [if_true, if_false])
            }
            // No register is ever undefined, since `undef` and `poison` are written as zero.
            Op::Freeze { value } => self.leaves_in(value, self.space_of(inst.into())),
            Op::ExtractElement { vector, index } => self.extract_element(vector, index),
            Op::InsertElement { vector, element, index } => {
                self.insert_element(vector, element, index)
            }
            Op::ShuffleVector { first, second, mask } => self.shuffle(ty, [first, second], mask),
            Op::ExtractValue { aggregate, index } => self.extract_value(aggregate, index, ty),
            Op::InsertValue { aggregate, member, index } => {
                self.insert_value(aggregate, member, index)
            }
            Op::Alloca { allocated, count, align } => self.alloca(inst, allocated, count, align),
            Op::Gep { source, base, indices, .. } => self.gep(inst, source, base, indices),
            Op::Load { pointer, access } => self.load(inst, pointer, access),
            Op::Store { value, pointer, access } => self.store(value, pointer, access),
            Op::AtomicRmw { op, pointer, value, access } => {
                self.atomic_update(op, pointer, value, access)
            }
            Op::CmpXchg { pointer, expected, new, access, failure, .. } => {
                self.compare_exchange(pointer, [expected, new], access, failure)
            }
            Op::Fence { ordering, scope } => {
                self.fence(ordering, scope);
                Ok(0..0)
            }
            Op::Call { math, site, callee, args } => {
                self.call(inst, math | self.math, site, callee, &self.body[args])
            }
            op if op.is_terminator() => self.terminator(block, op).map(|()| 0..0),
            op => Err(unexpected(op.keyword())),
        }
    }

    /// Writes a `.loc` line, unless the last one still applies.
    #[inline]
    fn locate(&mut self, location: Option<Location>) {
        if let Some(Location { file, line, column, .. }) = location
            && !self.e.options.strip
            && std::mem::replace(&mut self.location, location) != location
        {
            let next = self.e.files.len() + 1;
            let file = *self.e.files.entry(file).or_insert(next);
            let text = self.e.text.begin(&[".loc "]).integer(file).push(" ");
            text.integer(line).push(" ").integer(column).push("\n");
        }
    }

    /// Returns the name of the value that is being computed.
    pub fn stem(&self) -> &'m [u8] {
        self.stem
    }
}

impl Emitter<'_> {
    /// Charges for handling `count` leaves. An instruction on a large aggregate is short in the IR
    /// and long in PTX.
    #[inline]
    pub(super) fn spend(&mut self, count: usize) -> Result<()> {
        self.budget = self.budget.checked_sub(count).ok_or_else(|| {
            let most = limits::MODULE_EXPANSION;
            Fault::limit(format!("taking aggregates apart takes more than {most} steps"))
        })?;
        Ok(())
    }
}

/// Makes the error for something that a pass should have removed.
#[cold]
pub(super) fn unexpected(what: impl std::fmt::Display) -> Fault {
    Fault::new(FaultKind::Internal, format!("internal error: `{what}` has reached the emitter"))
}
