//! Parses the instructions of exception handling, and appends what stands for them on a device,
//! where nothing unwinds. [`upgrade::pad`] has the rules.

use llspv_ir::{Op, Result, Type, Value};

use super::Parser;
use crate::upgrade;

#[derive(Clone, Copy)]
pub(super) enum Handling {
    Invoke,
    LandingPad,
    Resume,
    CatchSwitch,
    /// `catchpad` or `cleanuppad`.
    FuncletPad,
    CatchReturn,
    CleanupReturn,
}

impl Parser<'_> {
    /// Parses what follows the keyword, and returns the instruction's result, if it has one.
    #[cold]
    pub(super) fn handling(&mut self, opcode: Handling) -> Result<Option<Value>> {
        let (result, terminator) = match opcode {
            Handling::Invoke => {
                let call = self.call()?;
                let jump = self.continuation()?;
                self.unwind_destination()?;
                (call, Some(jump))
            }
            Handling::LandingPad => {
                let ty = self.value_type()?;
                self.input.eat_word("cleanup");
                while self.input.eat_word("catch") || self.input.eat_word("filter") {
                    self.typed_constant()?;
                }
                (Some(self.pad(ty)), None)
            }
            Handling::Resume => (self.typed_value().map(|_| None)?, Some(Op::Unreachable)),
            Handling::CatchSwitch => {
                let token = self.funclet_pad()?;
                self.unwind_destination()?;
                (Some(token), Some(Op::Unreachable))
            }
            Handling::FuncletPad => (Some(self.funclet_pad()?), None),
            Handling::CatchReturn => {
                self.token_after("from")?;
                (None, Some(self.continuation()?))
            }
            Handling::CleanupReturn => {
                self.token_after("from")?;
                self.unwind_destination()?;
                (None, Some(Op::Unreachable))
            }
        };
        if let Some(terminator) = terminator {
            self.code.body.push(terminator, Type::VOID);
        }
        Ok(result)
    }

    fn pad(&mut self, ty: Type) -> Value {
        upgrade::pad(&mut self.module, &mut self.code.body, ty)
    }

    /// Parses `within %parent […]`, and returns the pad's token.
    fn funclet_pad(&mut self) -> Result<Value> {
        self.token_after("within")?;
        if self.input.peek() == b'[' { self.input.skip_group() } else { self.input.expect(b'[') }?;
        Ok(self.pad(Type::TOKEN))
    }

    fn token_after(&mut self, keyword: &str) -> Result<()> {
        self.input.expect_word(keyword)?;
        self.value(Type::TOKEN).map(drop)
    }

    /// Parses `to label %next`, and returns the branch there.
    fn continuation(&mut self) -> Result<Op> {
        self.input.expect_word("to")?;
        self.input.expect_word("label")?;
        Ok(Op::Jump { target: self.block()? })
    }

    /// Parses `unwind label %pad` or `unwind to caller`.
    fn unwind_destination(&mut self) -> Result<()> {
        self.input.expect_word("unwind")?;
        if self.input.eat_word("to") {
            return self.input.expect_word("caller");
        }
        self.input.expect_word("label")?;
        self.block().map(drop)
    }
}
