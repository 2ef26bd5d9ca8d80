//! Lifts the conversions that round in a stated direction or that saturate.
//!
//! ```text
//! OpDecorate %r SaturatedConversion
//! OpDecorate %r FPRoundingMode RTP      =>   %r = call i32 @_Z19convert_int_sat_rtpf(float %x)
//! %r = OpConvertFToS %uint %x
//! ```
//!
//! A source that OpenCL C lacks, such as an `i24` or a `bfloat`, is first extended, which is exact.
//! An integer result that it lacks is computed in plain IR.

use llspv_ir::{CastOp, Fault, Result, Type, Value};
use llspv_passes::is_bfloat;
use llspv_spirv::{Decoration, Op};

use super::declare::Wanted;
use crate::lift::words::Instruction;
use crate::lift::{Lifter, require};
use crate::source::opencl::builtins::operation::Operation;
use crate::source::opencl::builtins::{Kind, Rounding, Scalar, Suffixes};
use crate::target::spirv::builtins::Instruction as Selected;

/// Returns the kinds of number that an instruction converts from and to, or `None` if it is no conversion.
pub(super) fn kinds(op: Op) -> Option<[Kind; 2]> {
    use Kind::{Float, Signed, Unsigned};
    Some(match op {
        Op::ConvertFToU => [Float, Unsigned],
        Op::ConvertFToS => [Float, Signed],
        Op::ConvertSToF => [Signed, Float],
        Op::ConvertUToF => [Unsigned, Float],
        Op::UConvert => [Unsigned; 2],
        Op::SConvert => [Signed; 2],
        Op::FConvert => [Float; 2],
        Op::SatConvertSToU => [Signed, Unsigned],
        Op::SatConvertUToS => [Unsigned, Signed],
        _ => return None,
    })
}

impl<'a> Lifter<'a> {
    /// Returns the saturation and the rounding of a conversion, without those that do nothing. A
    /// float has infinities, and so nothing saturates to one.
    pub(super) fn conversion_suffixes(
        &self,
        inst: &Instruction,
        [from, to]: [Kind; 2],
    ) -> Result<Suffixes> {
        let saturated = matches!(inst.op, Op::SatConvertSToU | Op::SatConvertUToS)
            || self.decoration(inst.result, Decoration::SaturatedConversion).is_some();
        let mode = self.decoration(inst.result, Decoration::FPRoundingMode);
        let rounding = mode.map(|mode| rounding(mode.number())).transpose()?;
        Ok(Suffixes {
            saturated: saturated && to != Kind::Float,
            rounding: rounding.filter(|_| from == Kind::Float || to == Kind::Float),
            ..Suffixes::default()
        })
    }

    pub(super) fn convert(
        &mut self,
        inst: &Instruction<'a>,
        [from, to]: [Kind; 2],
        ty: Type,
    ) -> Result<Option<Value>> {
        let ([mut x], suffixes) = (self.values(inst)?, self.conversion_suffixes(inst, [from, to])?);
        let (source, types) = (self.b.type_of(x), &self.b.module.types);
        let is_of_kind = |ty, kind| match kind {
            Kind::Float => self.holds_floats(ty),
            _ => self.holds_integers(ty) && types.scalar(ty) != Type::I1,
        };
        let fits = is_of_kind(source, from) && is_of_kind(ty, to);
        require(
            fits && types.lanes(source) == types.lanes(ty),
            "a conversion has the wrong types",
        )?;

        let bits = self.b.lane_bits(source);
        if is_bfloat(types, source) {
            let floats = self.b.module.types.shaped_like(Type::FLOAT, source);
            x = self.b.cast(CastOp::FpExt, x, floats);
        } else if from != Kind::Float && bits < 64 {
            let wide = self.b.int_like(bits.next_power_of_two().max(8), source);
            x = if from == Kind::Signed { self.b.sext(x, wide) } else { self.b.zext(x, wide) };
        }
        if let Some(scalar) = Scalar::of(self.b.module.types.scalar(ty), to) {
            let wanted = Wanted::Operation(Operation::Convert(scalar), Some(from));
            let call = |this: &mut Self, ty, args: &[Value], _| {
                Ok(this.call_with(wanted, suffixes, None, ty, args))
            };
            if let Some(value) = call(self, ty, &[x], 0)? {
                return Ok(Some(value));
            }
            if let Some(value) = self.by_lanes(ty, &[x], call)? {
                return Ok(Some(value));
            }
        }
        match (to, suffixes.rounding) {
            (Kind::Float, None | Some(Rounding::NearestEven)) => Ok(Some(match from {
                Kind::Signed => self.b.cast(CastOp::SiToFp, x, ty),
                Kind::Unsigned => self.b.cast(CastOp::UiToFp, x, ty),
                Kind::Float => self.convert_float(x, ty),
            })),
            // Few of LLVM's targets can round in a stated direction.
            (Kind::Float, _) => Ok(None),
            _ => {
                let is_named_for_it = matches!(inst.op, Op::SatConvertSToU | Op::SatConvertUToS);
                let suffixes = if is_named_for_it { Suffixes::default() } else { suffixes };
                self.compute_with(Selected::Core(inst.op), suffixes, ty, &[x])
            }
        }
    }
}

/// Reads an `FPRoundingMode`.
pub(super) fn rounding(mode: u32) -> Result<Rounding> {
    let known = Rounding::ALL.get(mode as usize).copied();
    known.ok_or_else(|| Fault::invalid(format!("{mode} is no FPRoundingMode")))
}
