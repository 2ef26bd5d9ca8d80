//! Recognises the two families of intrinsics that wrap an ordinary operation in further arguments.
//!
//! A call has the operation's own operands first. In `llvm.experimental.constrained.*`, metadata
//! follows: the predicate or the rounding mode if there is one, and then the treatment of
//! floating-point exceptions. In `llvm.vp.*`, a mask and a number of lanes follow.

use super::signature::{Match, find_match};
use super::{Intrinsic, IntrinsicClass, stems};
use crate::{BinaryOp, CastOp, Type, Types};

/// The operation that a constrained or a vector-predicated intrinsic performs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Wrapped {
    Binary(BinaryOp),
    Cast(CastOp),
    FNeg,
    FCmp,
    ICmp,
    Call(Intrinsic),
    /// One of `llvm.vector.reduce.*`, with a start value even if that intrinsic has none.
    Reduce(Intrinsic),
}

impl Wrapped {
    /// Returns the operation of the constrained intrinsic with this full name, if it is one on
    /// floats.
    pub fn constrained(name: &[u8]) -> Option<Self> {
        let name = name.strip_prefix(b"llvm.experimental.constrained.")?;
        let found = stems(name).find_map(|stem| match stem {
            "fcmp" | "fcmps" => Some(Self::FCmp),
            _ => Self::call(stem).or_else(|| Self::instruction(stem)),
        });
        let pattern = found?.signature();
        found.filter(|_| pattern.contains(['F', 'G']) && !pattern.contains('#'))
    }

    /// Returns the operation of the `llvm.vp.*` intrinsic with this full name, if it is one that
    /// also exists without a mask.
    pub fn predicated(name: &[u8]) -> Option<Self> {
        let found = stems(name.strip_prefix(b"llvm.vp.")?).find_map(|stem| match stem {
            "fneg" => Some(Self::FNeg),
            "fcmp" => Some(Self::FCmp),
            "icmp" => Some(Self::ICmp),
            // `llvm.vp.trunc` is the cast.
            "roundtozero" => Some(Self::Call(Intrinsic::Trunc)),
            _ if stem.starts_with("reduce.") => {
                Intrinsic::from_stem(&format!("vector.{stem}")).map(Self::Reduce)
            }
            _ => Self::instruction(stem).or_else(|| Self::call(stem)),
        });
        found.filter(|found| !found.signature().is_empty())
    }

    fn instruction(stem: &str) -> Option<Self> {
        let binary = BinaryOp::from_keyword(stem.as_bytes()).map(Self::Binary);
        binary.or_else(|| CastOp::from_keyword(stem.as_bytes()).map(Self::Cast))
    }

    /// Finds an intrinsic that computes lane by lane.
    fn call(stem: &str) -> Option<Self> {
        let is_lanewise = |it: &Intrinsic| {
            it.class() == IntrinsicClass::Arithmetic && !it.signature().contains('V')
        };
        Intrinsic::from_stem(stem).filter(is_lanewise).map(Self::Call)
    }

    /// Returns the pattern of the operation's result and its own operands, which is empty if
    /// neither family has the operation.
    fn signature(self) -> &'static str {
        match self {
            Self::Binary(op) if op.is_float() => "F00",
            Self::Binary(_) => "I00",
            Self::Cast(CastOp::FpToSi | CastOp::FpToUi) => "IG",
            Self::Cast(CastOp::SiToFp | CastOp::UiToFp) => "FJ",
            Self::Cast(CastOp::FpTrunc) => "FS",
            Self::Cast(CastOp::FpExt) => "FT",
            Self::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) => "IJ",
            Self::Cast(CastOp::PtrToInt) => "IW",
            Self::Cast(CastOp::IntToPtr) => "QJ",
            Self::Cast(_) => "",
            Self::FNeg => "F0",
            Self::FCmp => "mF0",
            Self::ICmp => "mI0",
            Self::Call(intrinsic) => intrinsic.signature(),
            Self::Reduce(intrinsic) if intrinsic.signature().contains('F') => "eeVF",
            Self::Reduce(_) => "eeVI",
        }
    }

    pub(super) fn match_constrained(
        self,
        types: &Types,
        result: Type,
        params: &[Type],
    ) -> Option<Match> {
        let operands = params.iter().rposition(|&param| param != Type::METADATA)? + 1;
        let found = find_match(types, self.signature(), result, &params[..operands]);
        found.filter(|_| operands < params.len())
    }

    pub(super) fn match_predicated(
        self,
        types: &Types,
        result: Type,
        params: &[Type],
    ) -> Option<Match> {
        let predicate = if matches!(self, Self::FCmp | Self::ICmp) { "M" } else { "" };
        let found =
            find_match(types, &format!("{}{predicate}Vmw", self.signature()), result, params);
        let narrows = || types.bits(result) < types.bits(params[0]);
        let widens = || types.bits(result) > types.bits(params[0]);
        found.filter(|_| match self {
            Self::Cast(CastOp::Trunc) => narrows(),
            Self::Cast(CastOp::ZExt | CastOp::SExt) => widens(),
            _ => true,
        })
    }
}
