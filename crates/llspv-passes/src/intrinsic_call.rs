//! Describes a call of one of LLVM's intrinsics, whether or not the call is in a body yet.
//!
//! An expansion describes the call that it would like to make, and asks
//! [`Legality::has_intrinsic`](crate::Legality::has_intrinsic) about it before it adds anything to
//! the body.

use llspv_ir::{ConstantKind, FastMath, Fault, Intrinsic, Module, Predicate, Result, Type, Value};

/// A call of an intrinsic, in a body or about to be added to one.
#[derive(Clone, Copy)]
pub struct IntrinsicCall<'a> {
    pub intrinsic: Intrinsic,
    /// The type of the result.
    pub ty: Type,
    pub math: FastMath,
    pub args: &'a [Value],
}

/// A rounding mode of IEEE 754 other than the default, which is to the nearest even number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    TowardZero,
    Up,
    Down,
}

impl IntrinsicCall<'_> {
    /// Returns the metadata strings among the arguments, such as `round.upward`.
    pub fn strings<'m>(&self, module: &'m Module) -> impl Iterator<Item = &'m [u8]> {
        self.args.iter().filter_map(|arg| match module.constants[arg.constant()?].kind {
            ConstantKind::Metadata(node) => Some(&module.symbols[module.metadata.string(node)?]),
            _ => None,
        })
    }

    /// Returns the comparison that the call names, as in `olt`. `keyword` is `icmp` or `fcmp`.
    pub fn predicate(&self, module: &Module, keyword: &[u8]) -> Result<Predicate> {
        let text = self.strings(module).next().unwrap_or_default();
        Predicate::from_keyword(&[keyword, b" ", text].concat()).ok_or_else(|| {
            Fault::invalid(format!("\"{}\" is not a comparison", text.escape_ascii()))
        })
    }

    /// Returns the rounding mode that the call names, if it is a directed one.
    pub fn directed_rounding(&self, module: &Module) -> Option<Rounding> {
        match self.strings(module).next()? {
            b"round.towardzero" => Some(Rounding::TowardZero),
            b"round.upward" => Some(Rounding::Up),
            b"round.downward" => Some(Rounding::Down),
            _ => None,
        }
    }
}
