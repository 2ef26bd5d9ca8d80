//! The calls of LLVM's own intrinsics that PTX has instructions for.
//!
//! The passes and the emitter read this one table, so they cannot disagree. `expand-operations`
//! leaves a call alone if [`writes_intrinsic`] is true for it.

use std::ops::Range;

use llspv_ir::{
    BinaryOp, Body, FastMath, Inst, Instruction, Intrinsic as I, Module, Op, Result, Type,
};
use llspv_passes::{IntrinsicCall, Rounding};

use super::Emitter;
use super::arithmetic::{SignChange, precision};
use super::function::{Writer, unexpected};
use super::scalar::Scalar;
use super::spaces::Space;
use super::text::Operand;
use crate::options::Contraction;
use crate::target::common::is_number;

/// How the call of an intrinsic is written.
#[derive(Clone, Copy)]
enum Form {
    /// The call is a hint, and is dropped.
    Nothing,
    /// An instruction without operands.
    Statement(&'static str),
    /// A read of a 64-bit special register.
    Register(&'static str),
    FAbs,
    CopySign,
    Sqrt,
    /// `fma`, which must be fused, or else may be.
    MultiplyAdd {
        must_fuse: bool,
    },
    /// `min` or `max` on floats, which ignores a NaN and orders -0 below +0.
    FloatExtreme(&'static str),
    /// A `cvt` that rounds to a whole number in this mode.
    Whole(&'static str),
    /// A conversion to a float in this rounding mode.
    Rounded {
        mode: &'static str,
        signed: bool,
    },
    Abs,
    /// `min` or `max` on integers.
    Extreme {
        name: &'static str,
        signed: bool,
    },
    /// An operation on bits, which PTX has for 32 and 64 of them.
    Bits,
    /// `shf`, a funnel shift of 32 bits in this direction.
    Funnel(&'static str),
}

fn form(module: &Module, call: IntrinsicCall) -> Option<Form> {
    let rounded = |signed| {
        let mode = match call.directed_rounding(module)? {
            Rounding::TowardZero => ".rz",
            Rounding::Up => ".rp",
            Rounding::Down => ".rm",
        };
        Some(Form::Rounded { mode, signed })
    };
    let is_word = module.types.scalar(call.ty) == Type::I32;
    Some(match call.intrinsic {
        I::LifetimeStart | I::LifetimeEnd | I::NoAliasScopeDecl | I::Assume => Form::Nothing,
        I::Trap | I::UbsanTrap => Form::Statement("trap"),
        I::CycleCounter => Form::Register("%clock64"),
        I::SteadyCounter => Form::Register("%globaltimer"),

        I::FAbs => Form::FAbs,
        I::CopySign => Form::CopySign,
        I::Sqrt => Form::Sqrt,
        I::Fma | I::FMulAdd => Form::MultiplyAdd { must_fuse: call.intrinsic == I::Fma },
        I::MinNum | I::MinimumNum => Form::FloatExtreme("min"),
        I::MaxNum | I::MaximumNum => Form::FloatExtreme("max"),
        I::Floor => Form::Whole(".rmi"),
        I::Ceil => Form::Whole(".rpi"),
        I::Trunc => Form::Whole(".rzi"),
        I::Rint | I::NearbyInt | I::RoundEven => Form::Whole(".rni"),
        I::ConstrainedSiToFp => rounded(true)?,
        I::ConstrainedUiToFp | I::ConstrainedFpTrunc | I::FpTruncRound => rounded(false)?,

        I::Abs => Form::Abs,
        I::SMin | I::UMin => Form::Extreme { name: "min", signed: call.intrinsic == I::SMin },
        I::SMax | I::UMax => Form::Extreme { name: "max", signed: call.intrinsic == I::SMax },
        I::CtPop | I::Ctlz | I::Cttz | I::BitReverse => Form::Bits,
        I::Fshl if is_word => Form::Funnel("shf.l.wrap.b32"),
        I::Fshr if is_word => Form::Funnel("shf.r.wrap.b32"),
        _ => return None,
    })
}

/// Whether the emitter has instructions for a call, with the types that it has.
pub(crate) fn writes_intrinsic(module: &Module, body: &Body, call: IntrinsicCall) -> bool {
    match form(module, call) {
        None => false,
        Some(Form::Nothing | Form::Statement(_) | Form::Register(_)) => true,
        Some(_) => [call.ty, body.type_of(&module.constants, call.args[0])]
            .into_iter()
            .all(|ty| is_number(&module.types, ty)),
    }
}

impl Emitter<'_> {
    /// Whether a call only computes each lane of its result from the same lane of its arguments.
    pub(super) fn is_per_lane(&self, body: &Body, call: Inst) -> bool {
        let Instruction { op: Op::Call { math, callee, args, .. }, ty } = body[call] else {
            return false;
        };
        let intrinsic =
            self.module.constants.function(callee).and_then(|func| self.intrinsics[func]);
        let form = intrinsic.and_then(|intrinsic| {
            form(self.module, IntrinsicCall { intrinsic, ty, math, args: &body[args] })
        });
        !matches!(form, None | Some(Form::Nothing | Form::Statement(_) | Form::Register(_)))
    }
}

impl Writer<'_, '_> {
    pub(super) fn call_intrinsic(
        &mut self,
        inst: Inst,
        call: IntrinsicCall,
    ) -> Result<Range<usize>> {
        let IntrinsicCall { intrinsic, ty, math, args } = call;
        let Some(form) = form(self.e.module, call) else { return self.move_stack(inst, call) };
        let one = || [args[0]];
        let two = || [args[0], args[1]];
        let three = || [args[0], args[1], args[2]];
        match form {
            Form::Nothing => Ok(0..0),
            Form::Statement(opcode) => {
                self.e.text.instruction(&[opcode], &[]);
                Ok(0..0)
            }
            Form::Register(name) => {
                let register = Operand::Register(self.e.text.add_name(name));
                let value = self.compute(&["mov.u64"], Scalar::I64, [register]);
                Ok(self.keep([value]))
            }
            Form::FAbs => self.per_lane(ty, one(), |w, scalar, [x]| match scalar {
                Scalar::F16 => w.change_sign(SignChange::Clear, scalar, x),
                _ => w.compute(&["abs", scalar.exact(true)], scalar, [x]),
            }),
            Form::CopySign => {
                let starts = [self.leaves(args[0])?.start, self.exact_bits(args[1])?.start];
                self.per_lane_from(ty, starts, |w, scalar, [x, sign]| w.copy_sign(scalar, x, sign))
            }
            Form::Sqrt => self.per_lane(ty, one(), |w, scalar, x| {
                w.in_float(scalar, x, |w, it, x| w.on_floats(["sqrt", precision(math, it)], it, x))
            }),
            Form::MultiplyAdd { must_fuse } => {
                self.per_lane(ty, three(), |w, scalar, [x, y, z]| {
                    if must_fuse || w.e.options.contraction != Contraction::Off {
                        return w.on_floats(["fma", ".rn"], scalar, [x, y, z]);
                    }
                    let product =
                        w.float_operation(BinaryOp::FMul, FastMath::empty(), scalar, [x, y]);
                    w.float_operation(BinaryOp::FAdd, FastMath::empty(), scalar, [product, z])
                })
            }
            Form::FloatExtreme(name) => self.per_lane(ty, two(), |w, scalar, pair| {
                w.in_float(scalar, pair, |w, scalar, pair| w.on_floats([name, ""], scalar, pair))
            }),
            Form::Whole(mode) => {
                self.per_lane(ty, one(), |w, scalar, [x]| w.round(x, scalar, scalar, true, mode))
            }
            Form::Rounded { mode, signed } => {
                let from = self.lane_scalar(self.type_of(args[0]))?;
                self.per_lane(ty, one(), |w, to, [x]| w.round(x, from, to, signed, mode))
            }
            Form::Abs => self
                .per_lane(ty, one(), |w, scalar, x| w.on_filled_registers("abs", scalar, true, x)),
            Form::Extreme { name, signed } => self.per_lane(ty, two(), |w, scalar, pair| {
                w.on_filled_registers(name, scalar, signed, pair)
            }),
            Form::Bits => {
                self.per_lane(ty, one(), |w, scalar, [x]| w.on_bits(intrinsic, scalar, x))
            }
            Form::Funnel(opcode) => self.per_lane(ty, three(), |w, scalar, [high, low, amount]| {
                w.compute(&[opcode], scalar, [low, high, amount])
            }),
        }
    }

    fn copy_sign(&mut self, scalar: Scalar, magnitude: Operand, sign: Operand) -> Operand {
        if scalar != Scalar::F16 {
            return self.compute(&["copysign", scalar.exact(true)], scalar, [sign, magnitude]);
        }
        let magnitude = self.change_sign(SignChange::Clear, scalar, magnitude);
        let sign = self.compute(&["and.b16"], scalar, [sign, Operand::Number(0x8000, Scalar::I16)]);
        self.compute(&["or.b16"], scalar, [magnitude, sign])
    }

    /// Counts or reverses bits. A scalar of fewer than 32 is extended with zeros first.
    fn on_bits(&mut self, intrinsic: I, scalar: Scalar, x: Operand) -> Operand {
        let wide = if scalar == Scalar::I64 { scalar } else { Scalar::I32 };
        let (mut x, spare) = (self.resize(x, scalar, wide, false), wide.width() - scalar.width());
        let adjust = |w: &mut Self, op, x, by| match spare {
            0 => x,
            _ => w.integer_operation(op, Scalar::I32, [x, Operand::u32(by)]),
        };
        if intrinsic == I::Cttz {
            x = adjust(self, BinaryOp::Or, x, 1 << (scalar.width() % 32));
        }
        if matches!(intrinsic, I::Cttz | I::BitReverse) {
            x = self.compute(&["brev", wide.bits()], wide, [x]);
        }
        if intrinsic == I::BitReverse {
            let reversed = adjust(self, BinaryOp::LShr, x, spare);
            return self.resize(reversed, wide, scalar, false);
        }
        let name = if intrinsic == I::CtPop { "popc" } else { "clz" };
        let mut count = self.compute(&[name, wide.bits()], Scalar::I32, [x]);
        if intrinsic == I::Ctlz {
            count = adjust(self, BinaryOp::Sub, count, spare);
        }
        self.resize(count, Scalar::I32, scalar, false)
    }

    /// Writes `llvm.stacksave` or `llvm.stackrestore`, which stay only beside a dynamic `alloca`.
    fn move_stack(&mut self, inst: Inst, call: IntrinsicCall) -> Result<Range<usize>> {
        match call.intrinsic {
            I::StackSave => {
                let top = self.compute(&["stacksave.u64"], Scalar::I64, []);
                self.keep_address(inst, top, Space::Local)
            }
            I::StackRestore => {
                let top = self.leaves_in(call.args[0], Some(Space::Local))?.start;
                let top = self.in_register(self.t.leaves[top]);
                self.e.text.instruction(&["stackrestore.u64"], &[top]);
                Ok(0..0)
            }
            other => Err(unexpected(format_args!("llvm.{}", other.name()))),
        }
    }
}
