//! Lifts the instructions of `OpenCL.std`, and those that plain IR computes exactly.
//!
//! A function of `OpenCL.std` is OpenCL C's builtin if that has an overload for its types. If not,
//! the first of these applies:
//!
//! | Case | Example | What it becomes |
//! |---|---|---|
//! | An unusual number of lanes | `sin` of 5 floats | One call for each lane |
//! | A less accurate form of another function | `native_sin` of a `double` | That function |
//! | Any other | `s_max` of `i24` | Its [portable expansion](compute) |
//!
//! Tests such as `OpIsNan`, bit fields, dot products of integers and conversions to the bits of a
//! `bfloat` always take the expansion. It is as fast as a call, and every driver can link it.

use llspv_ir::{CastOp, Predicate, Result, Type, TypeData, Value};
use llspv_passes::is_bfloat;
use llspv_spirv::{Class, Op, OpenClStd};

use super::Values;
use super::instructions::Operands;
use crate::lift::Lifter;
use crate::lift::words::Instruction;
use crate::source::opencl::builtins::lookup::Prototype;
use crate::source::opencl::builtins::operation::Operation;
use crate::source::opencl::builtins::{Kind, Overload, Scalar, Suffixes, compute};
use crate::target::spirv::builtins::Instruction as Selected;

impl<'a> Lifter<'a> {
    pub(super) fn extended_instruction(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        let function = OpenClStd(inst.word(1)?);
        let value = match function {
            OpenClStd::prefetch => return self.prefetch(inst.rest(2)),
            _ if (OpenClStd::vloadn.0..=OpenClStd::vstorea_halfn_r.0).contains(&function.0) => {
                self.load_or_store(inst, function, ty)?
            }
            _ => {
                let args = self.operand_values(inst.rest(2))?;
                self.math_function(function, ty, &args)?
            }
        };
        value.map_or_else(|| self.compute_instruction(inst, ty), |value| Ok(Some(value)))
    }

    fn math_function(
        &mut self,
        function: OpenClStd,
        ty: Type,
        args: &[Value],
    ) -> Result<Option<Value>> {
        let wanted = Selected::Extended(function);
        if let Some(value) = self.call_overload(wanted, ty, args) {
            return Ok(Some(value));
        }
        let name = function.name();
        let exact = ["native_", "half_", "fast_"].iter().find_map(|it| name.strip_prefix(it));
        if let Some(exact) = exact.and_then(OpenClStd::from_name) {
            return self.math_function(exact, ty, args);
        }
        let mixes_lanes = matches!(
            function,
            OpenClStd::cross
                | OpenClStd::normalize
                | OpenClStd::select
                | OpenClStd::shuffle
                | OpenClStd::shuffle2
                | OpenClStd::printf
        );
        // The functions with a pointer store a second result there.
        let stored = match function {
            OpenClStd::frexp | OpenClStd::lgamma_r | OpenClStd::remquo => Type::I32,
            _ => self.b.module.types.scalar(ty),
        };
        let call = |this: &mut Self, ty, args: &[Value], lane: u32| {
            let mut args = Values::from_slice(args);
            if let Some(last) = args.last_mut()
                && this.b.module.types.address_space(this.b.type_of(*last)).is_some()
            {
                *last = this.b.element_offset(stored, *last, u64::from(lane));
            }
            Ok(this.call_overload(wanted, ty, &args))
        };
        let is_usual = Scalar::of(stored, Kind::Signed).is_some();
        if mixes_lanes || !is_usual { Ok(None) } else { self.by_lanes(ty, args, call) }
    }

    /// Builds a vector of type `ty` from what `build` gives for each lane of the arguments. Those
    /// that are vectors must have as many lanes. Returns `None` if `ty` is no vector.
    pub(super) fn by_lanes(
        &mut self,
        ty: Type,
        args: &[Value],
        build: impl Fn(&mut Self, Type, &[Value], u32) -> Result<Option<Value>>,
    ) -> Result<Option<Value>> {
        let types = &self.b.module.types;
        let Some(count) = types.lanes(ty) else { return Ok(None) };
        if args.iter().any(|&arg| types.lanes(self.b.type_of(arg)).is_some_and(|it| it != count)) {
            return Ok(None);
        }
        let (scalar, mut lanes) = (types.scalar(ty), Vec::new());
        self.charge(u64::from(count) * args.len() as u64)?;
        for lane in 0..count {
            let args = self.b.in_lane(args, lane);
            match build(self, scalar, &args, lane)? {
                Some(value) if self.b.type_of(value) == scalar => lanes.push(value),
                _ => return Ok(None),
            }
        }
        Ok(Some(self.b.compose(ty, &lanes)))
    }

    /// OpenCL C's `dot` takes up to four lanes, and no `bfloat`.
    pub(super) fn dot_product(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        let [x, y] = self.values(inst)?;
        let (vector, types) = (self.b.type_of(x), &mut self.b.module.types);
        if vector == ty || types.scalar(vector) != ty || !types.is_float(ty) {
            return Ok(None);
        }
        if is_bfloat(types, ty) && self.b.type_of(y) == vector {
            let floats = self.b.module.types.shaped_like(Type::FLOAT, vector);
            let args = [x, y].map(|it| self.b.cast(CastOp::FpExt, it, floats));
            let sum = self.compute_values(Selected::Core(Op::Dot), Type::FLOAT, &args)?;
            return Ok(sum.map(|sum| self.b.cast(CastOp::FpTrunc, sum, ty)));
        }
        match self.call_overload(Operation::Dot, ty, &[x, y]) {
            None => self.compute_instruction(inst, ty),
            value => Ok(value),
        }
    }

    /// Lifts an `OpAny` or an `OpAll` whose operand has integers in place of booleans. LLVM's back
    /// end writes that for OpenCL C's `any` and `all`, which test the signs.
    pub(super) fn test_signs(&mut self, inst: &Instruction<'a>, ty: Type) -> Result<Option<Value>> {
        let of_operand = self.ty(self.type_id(inst.word(0)?)?)?;
        if !self.holds_integers(of_operand) || self.b.lane_bits(of_operand) == 1 {
            return Ok(None);
        }
        let operand = self.typed_value(inst.word(0)?, of_operand)?;
        let signs = self.b.compare(Predicate::Slt, operand, 0);
        match self.b.module.types.lanes(of_operand) {
            Some(_) => self.compute_values(Selected::Core(inst.op), ty, &[signs]),
            None => Ok(Some(signs)),
        }
    }

    /// Computes an instruction in plain IR, if its row has its types and it needs no device.
    pub(super) fn compute_instruction(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        if !self.may_call(inst.op) {
            return Ok(None);
        }
        let (selected, Operands { mut values, .. }) = self.operands(inst, ty)?;
        // The expansions of bit fields need a width that is a power of two.
        let is_field = inst.op.class() == Class::Bit && inst.op.name().starts_with("BitField");
        let bits = self.b.lane_bits(ty);
        if !is_field || !self.holds_integers(ty) || bits.is_power_of_two() || bits > 64 {
            return self.compute_values(selected, ty, &values);
        }
        let (wide, fields) = (self.b.int_like(64, ty), values.len().saturating_sub(2));
        for value in &mut values[..fields] {
            if self.b.type_of(*value) == ty {
                *value = self.b.zext(*value, wide);
            }
        }
        Ok(self.compute_values(selected, wide, &values)?.map(|value| self.b.trunc(value, ty)))
    }

    fn compute_values(
        &mut self,
        selected: Selected,
        ty: Type,
        args: &[Value],
    ) -> Result<Option<Value>> {
        self.compute_with(selected, Suffixes::default(), ty, args)
    }

    pub(super) fn compute_with(
        &mut self,
        selected: Selected,
        suffixes: Suffixes,
        result: Type,
        args: &[Value],
    ) -> Result<Option<Value>> {
        let params = args.iter().map(|&arg| self.b.type_of(arg)).collect();
        let prototype = Prototype { result, params, suffixes };
        let types = &self.b.module.types;
        let lanes = prototype.params.iter().filter_map(|&ty| types.lanes(ty)).map(u64::from).sum();
        self.charge(lanes)?;
        let request = (selected, prototype);
        if !self.builtins.expansions.contains_key(&request) {
            let overload = self.find_expansion(selected, &request.1);
            self.builtins.expansions.insert(request.clone(), overload.map(Box::new));
        }
        let Some(overload) = &self.builtins.expansions[&request] else { return Ok(None) };
        compute(&mut self.b, &mut self.builtins.library, overload, args, result)
    }

    /// Checks the types against the instruction's row, and returns the overload.
    ///
    /// An expansion works on the types that its arguments have. So one scalar type that OpenCL C
    /// lacks is matched as one that it has, and that no operand has already.
    fn find_expansion(&mut self, selected: Selected, prototype: &Prototype) -> Option<Overload> {
        let module = &mut *self.b.module;
        let mut matched = prototype.clone();
        let all = || prototype.params.iter().chain([&prototype.result]);
        let scalars = Vec::from_iter(all().map(|&ty| module.types.scalar(ty)));
        let odd = scalars.iter().copied().find(|&ty| match module.types[ty] {
            TypeData::Int(bits @ 2..=64) => bits < 8 || !bits.is_power_of_two(),
            _ => is_bfloat(&module.types, ty) && matches!(selected, Selected::Core(_)),
        });
        let mut stand_in = None;
        if let Some(odd) = odd {
            let choices = match module.types.is_float(odd) {
                true => &[Type::HALF][..],
                false => &[Type::I64, Type::I16, Type::I8],
            };
            let choice = *choices.iter().find(|ty| !scalars.contains(ty))?;
            for ty in matched.params.iter_mut().chain([&mut matched.result]) {
                if module.types.scalar(*ty) == odd {
                    *ty = module.types.shaped_like(choice, *ty);
                }
            }
            stand_in = Some(choice);
        }
        let found = matched.find_instruction(module, &super::spelling::stem(selected))?;
        let is_own_type = stand_in.is_none_or(|ty| ty == found.binding.scalar.ty());
        let is_exact = match found.operation() {
            Operation::Math(_) | Operation::ToBfloatBits | Operation::FromBfloatBits => is_own_type,
            Operation::LoadVector | Operation::StoreVector => stand_in.is_none(),
            _ => true,
        };
        is_exact.then(|| found.overload(prototype.suffixes))
    }
}
