//! Dispatches on an instruction's keyword, and parses arithmetic, vector, aggregate and control
//! instructions.
//!
//! The others are in [`calls`](super::calls), [`memory`](super::memory) and
//! [`exceptions`](super::exceptions). The parser works out the type of each result, and leaves most
//! checks of operands to the verifier.

use llspv_ir::{
    BinaryOp, CastOp, Edge, FastMath, Fault, Flags, Inst, Op, Predicate, Result, Type, Value,
};
use smallvec::SmallVec;

use super::cursor::Cursor;
use super::exceptions::Handling;
use super::{Parser, unsupported};
use crate::upgrade;

#[derive(Clone, Copy)]
enum Opcode {
    Binary(BinaryOp),
    Cast(CastOp),
    ICmp,
    FCmp,
    FNeg,
    Select,
    Freeze,
    Phi,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    ExtractValue,
    InsertValue,
    Alloca,
    Load,
    Store,
    Gep,
    AtomicRmw,
    CmpXchg,
    Fence,
    Call,
    /// `tail`, `musttail` or `notail`, which come before `call`.
    TailCall,
    VaArg,
    Return,
    Branch,
    Switch,
    Unreachable,
    Handling(Handling),
    IndirectBranch,
    CallAndBranch,
}

#[inline]
fn opcode(word: &[u8]) -> Option<Opcode> {
    Some(match word {
        b"icmp" => Opcode::ICmp,
        b"fcmp" => Opcode::FCmp,
        b"fneg" => Opcode::FNeg,
        b"select" => Opcode::Select,
        b"freeze" => Opcode::Freeze,
        b"phi" => Opcode::Phi,
        b"extractelement" => Opcode::ExtractElement,
        b"insertelement" => Opcode::InsertElement,
        b"shufflevector" => Opcode::ShuffleVector,
        b"extractvalue" => Opcode::ExtractValue,
        b"insertvalue" => Opcode::InsertValue,
        b"alloca" => Opcode::Alloca,
        b"load" => Opcode::Load,
        b"store" => Opcode::Store,
        b"getelementptr" => Opcode::Gep,
        b"atomicrmw" => Opcode::AtomicRmw,
        b"cmpxchg" => Opcode::CmpXchg,
        b"fence" => Opcode::Fence,
        b"call" => Opcode::Call,
        b"tail" | b"musttail" | b"notail" => Opcode::TailCall,
        b"va_arg" => Opcode::VaArg,
        b"ret" => Opcode::Return,
        b"br" => Opcode::Branch,
        b"switch" => Opcode::Switch,
        b"unreachable" => Opcode::Unreachable,
        b"invoke" => Opcode::Handling(Handling::Invoke),
        b"landingpad" => Opcode::Handling(Handling::LandingPad),
        b"resume" => Opcode::Handling(Handling::Resume),
        b"catchswitch" => Opcode::Handling(Handling::CatchSwitch),
        b"catchpad" | b"cleanuppad" => Opcode::Handling(Handling::FuncletPad),
        b"catchret" => Opcode::Handling(Handling::CatchReturn),
        b"cleanupret" => Opcode::Handling(Handling::CleanupReturn),
        b"indirectbr" => Opcode::IndirectBranch,
        b"callbr" => Opcode::CallAndBranch,
        _ if let Some(op) = BinaryOp::from_keyword(word) => Opcode::Binary(op),
        _ => Opcode::Cast(CastOp::from_keyword(word)?),
    })
}

fn flag(word: &[u8]) -> Option<(Flags, FastMath)> {
    let integer = |flag| (flag, FastMath::empty());
    let float = |flag| (Flags::empty(), flag);
    Some(match word {
        b"nuw" => integer(Flags::NUW),
        b"nsw" => integer(Flags::NSW),
        b"exact" => integer(Flags::EXACT),
        b"disjoint" => integer(Flags::DISJOINT),
        b"nneg" => integer(Flags::NNEG),
        b"samesign" => integer(Flags::SAME_SIGN),
        b"inbounds" => integer(Flags::INBOUNDS),
        b"nusw" => integer(Flags::NUSW),
        b"reassoc" => float(FastMath::REASSOC),
        b"nnan" => float(FastMath::NNAN),
        b"ninf" => float(FastMath::NINF),
        b"nsz" => float(FastMath::NSZ),
        b"arcp" => float(FastMath::ARCP),
        b"contract" => float(FastMath::CONTRACT),
        b"afn" => float(FastMath::AFN),
        b"fast" => float(FastMath::all()),
        _ => return None,
    })
}

impl Cursor<'_> {
    pub(super) fn at_instruction(&self) -> bool {
        opcode(self.word()).is_some()
    }

    /// Consumes a comma, unless it is the one before the attachments.
    #[inline]
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        if self.peek() != b',' {
            return false;
        }
        let after = self.after(1);
        if after.peek() != b'!' {
            *self = after;
        }
        after.peek() != b'!'
    }
}

impl Parser<'_> {
    /// Reads an instruction from its keyword on, and appends what it becomes. Returns its result,
    /// if it has one.
    #[inline]
    pub(super) fn instruction(&mut self) -> Result<Option<Value>> {
        let (at, word) = (self.input.offset(), self.input.word());
        let Some(opcode) = opcode(word) else { return Err(self.no_instruction()) };
        self.input.advance(word.len());
        let (op, ty) = match opcode {
            Opcode::Binary(op) => self.binary(op)?,
            Opcode::Cast(op) => self.cast(op)?,
            Opcode::ICmp => self.compare(false)?,
            Opcode::FCmp => self.compare(true)?,
            Opcode::FNeg => {
                let math = self.fast_math();
                self.typed_value().map(|(ty, value)| (Op::FNeg { math, value }, ty))?
            }
            Opcode::Select => self.select()?,
            Opcode::Freeze => self.typed_value().map(|(ty, value)| (Op::Freeze { value }, ty))?,
            Opcode::Phi => self.phi()?,
            Opcode::ExtractElement => self.extract_element()?,
            Opcode::InsertElement => self.insert_element()?,
            Opcode::ShuffleVector => self.shuffle_vector()?,
            Opcode::ExtractValue => return self.extract_value().map(|it| Some(it.into())),
            Opcode::InsertValue => return self.insert_value().map(|it| Some(it.into())),
            Opcode::Alloca => self.alloca()?,
            Opcode::Load => self.load()?,
            Opcode::Store => (self.store()?, Type::VOID),
            Opcode::Gep => self.gep()?,
            Opcode::AtomicRmw => self.atomic_rmw()?,
            Opcode::CmpXchg => self.cmp_xchg()?,
            Opcode::Fence => (self.fence()?, Type::VOID),
            Opcode::Call => return self.call(),
            Opcode::TailCall => return self.input.expect_word("call").and_then(|()| self.call()),
            Opcode::VaArg => {
                let list = self.typed_value()?.1;
                self.input.expect(b',')?;
                (Op::VaArg { list }, self.value_type()?)
            }
            Opcode::Return => (self.ret()?, Type::VOID),
            Opcode::Branch => (self.branch()?, Type::VOID),
            Opcode::Switch => (self.switch()?, Type::VOID),
            Opcode::Unreachable => (Op::Unreachable, Type::VOID),
            Opcode::Handling(opcode) => return self.handling(opcode),
            Opcode::IndirectBranch => (self.indirect_branch()?, Type::VOID),
            Opcode::CallAndBranch => return Err(unsupported(at, "an indirect jump (`callbr`)")),
        };
        Ok(self.append(op, ty))
    }

    /// Appends an instruction, and returns its result if it has one.
    #[inline(always)]
    pub(super) fn append(&mut self, op: Op, ty: Type) -> Option<Value> {
        let inst = self.code.body.push(op, ty);
        (ty != Type::VOID).then_some(inst.into())
    }

    #[cold]
    fn no_instruction(&mut self) -> Fault {
        let fault = self.input.expected("an instruction");
        if self.input.peek() == b'}' || self.input.at_label() {
            return fault.note("a block ends with a terminator, such as `br` or `ret`");
        }
        let Some(producer) = self.producer() else { return fault };
        fault.note(format!("the file was written by {}", producer.escape_ascii()))
    }

    /// Parses any of the `allowed` flags, and also fast-math flags if `float` is set.
    #[inline(always)]
    pub(super) fn flags(&mut self, allowed: Flags, float: bool) -> (Flags, FastMath) {
        // Most often a type comes next.
        match (self.input.peek(), self.input.peek_at(1)) {
            (b'<' | b'%', _) | (b'i', b'0'..=b'9') | (b'f', b'l') => Default::default(),
            _ => self.some_flags(allowed, float),
        }
    }

    #[inline(never)]
    fn some_flags(&mut self, allowed: Flags, float: bool) -> (Flags, FastMath) {
        let (mut flags, mut math) = (Flags::empty(), FastMath::empty());
        let fits = |one: &(Flags, FastMath)| allowed.contains(one.0) && (float || one.1.is_empty());
        while let Some(one) = self.input.eat_keyword(|word| flag(word).filter(fits)) {
            (flags, math) = (flags | one.0, math | one.1);
        }
        if flags.contains(Flags::INBOUNDS) {
            flags -= Flags::NUSW;
        }
        (flags, math)
    }

    #[inline]
    pub(super) fn fast_math(&mut self) -> FastMath {
        self.flags(Flags::empty(), true).1
    }

    fn binary(&mut self, op: BinaryOp) -> Result<(Op, Type)> {
        let (flags, math) = self.flags(Flags::of_binary(op), op.is_float());
        let (ty, lhs) = self.typed_value()?;
        self.input.expect(b',')?;
        Ok((Op::Binary { op, flags, math, lhs, rhs: self.value(ty)? }, ty))
    }

    fn cast(&mut self, op: CastOp) -> Result<(Op, Type)> {
        let takes_math =
            matches!(op, CastOp::UiToFp | CastOp::SiToFp | CastOp::FpTrunc | CastOp::FpExt);
        let (flags, math) = self.flags(Flags::of_cast(op), takes_math);
        let (from, value) = self.typed_value()?;
        self.input.expect_word("to")?;
        let to = self.value_type()?;
        let op = upgrade::cast_op(&self.module.types, op, from, to);
        Ok((Op::Cast { op, flags, math, value }, to))
    }

    pub(super) fn predicate(&mut self, float: bool) -> Result<Predicate> {
        let predicate = self.input.eat_keyword(|word| {
            let mut spelling = if float { *b"fcmp      " } else { *b"icmp      " };
            let spelling = spelling.get_mut(..5 + word.len())?;
            spelling[5..].copy_from_slice(word);
            Predicate::from_keyword(spelling)
        });
        let what = if float { "a condition such as `oeq`" } else { "a condition such as `eq`" };
        predicate.ok_or_else(|| self.input.expected(what))
    }

    fn compare(&mut self, float: bool) -> Result<(Op, Type)> {
        let (flags, math) =
            self.flags(if float { Flags::empty() } else { Flags::SAME_SIGN }, float);
        let predicate = self.predicate(float)?;
        let (ty, lhs) = self.typed_value()?;
        self.input.expect(b',')?;
        let op = Op::Compare { predicate, flags, math, lhs, rhs: self.value(ty)? };
        Ok((op, self.shaped_like(Type::I1, ty)?))
    }

    fn select(&mut self) -> Result<(Op, Type)> {
        let math = self.fast_math();
        let condition = self.typed_value()?.1;
        let (ty, if_true) = self.next_value()?;
        Ok((Op::Select { math, condition, if_true, if_false: self.next_value()?.1 }, ty))
    }

    fn phi(&mut self) -> Result<(Op, Type)> {
        let math = self.fast_math();
        let ty = self.value_type()?;
        let mut more = self.input.peek() == b'[';
        while more {
            self.input.expect(b'[')?;
            let value = self.value(ty)?;
            self.input.expect(b',')?;
            let block = self.block()?;
            self.input.expect(b']')?;
            self.code.edges.push(Edge { value, block });
            more = self.input.eat_operand_comma();
        }
        Ok((Op::Phi { math, incoming: self.code.body.edge_list(self.code.edges.drain(..)) }, ty))
    }
}

/// Vectors and aggregates.
impl Parser<'_> {
    fn extract_element(&mut self) -> Result<(Op, Type)> {
        let (ty, vector) = self.typed_value()?;
        let index = self.next_value()?.1;
        Ok((Op::ExtractElement { vector, index }, self.module.types.scalar(ty)))
    }

    fn insert_element(&mut self) -> Result<(Op, Type)> {
        let (ty, vector) = self.typed_value()?;
        let element = self.next_value()?.1;
        Ok((Op::InsertElement { vector, element, index: self.next_value()?.1 }, ty))
    }

    fn shuffle_vector(&mut self) -> Result<(Op, Type)> {
        let (ty, first) = self.typed_value()?;
        let second = self.next_value()?.1;
        let (mask_ty, mask) = self.next_value()?;
        let ty = self.shaped_like(self.module.types.scalar(ty), mask_ty)?;
        let mask = upgrade::shuffle_mask(&mut self.module, mask);
        Ok((Op::ShuffleVector { first, second, mask }, ty))
    }

    /// Parses the indices of an `extractvalue` or an `insertvalue`, such as `, 1, 0`.
    pub(super) fn member_path(&mut self) -> Result<SmallVec<[u32; 4]>> {
        let mut path = SmallVec::new();
        self.input.expect(b',')?;
        while path.is_empty() || self.input.eat_operand_comma() {
            path.push(self.input.number()?);
        }
        Ok(path)
    }

    #[cold]
    pub(super) fn bad_path(&self, at: usize, ty: Type) -> Fault {
        self.bad_type(at, "the indices lead to no member of the type", ty)
    }

    fn extract_value(&mut self) -> Result<Inst> {
        let at = self.input.offset();
        let (ty, whole) = self.typed_value()?;
        let path = self.member_path()?;
        self.code
            .body
            .push_extract_path(&self.module.types, whole, ty, &path)
            .ok_or_else(|| self.bad_path(at, ty))
    }

    fn insert_value(&mut self) -> Result<Inst> {
        let at = self.input.offset();
        let (ty, whole) = self.typed_value()?;
        let member = self.next_value()?.1;
        let path = self.member_path()?;
        self.code
            .body
            .push_insert_path(&self.module.types, whole, ty, member, &path)
            .ok_or_else(|| self.bad_path(at, ty))
    }
}

/// Terminators.
impl Parser<'_> {
    fn ret(&mut self) -> Result<Op> {
        let ty = self.ty()?;
        Ok(Op::Return { value: if ty == Type::VOID { None } else { Some(self.value(ty)?) } })
    }

    fn branch(&mut self) -> Result<Op> {
        if self.input.eat_word("label") {
            return Ok(Op::Jump { target: self.block()? });
        }
        let condition = self.typed_value()?.1;
        Ok(Op::Branch { condition, if_true: self.next_label()?, if_false: self.next_label()? })
    }

    fn switch(&mut self) -> Result<Op> {
        let value = self.typed_value()?.1;
        let default = self.next_label()?;
        self.input.expect(b'[')?;
        while !self.input.eat(b']') {
            let case = Edge { value: self.typed_constant()?.into(), block: self.next_label()? };
            self.code.edges.push(case);
        }
        Ok(Op::Switch {
            value,
            default,
            cases: self.code.body.edge_list(self.code.edges.drain(..)),
        })
    }
}
