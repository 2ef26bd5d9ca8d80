//! Parses constant expressions, such as `ptrtoint (ptr @g to i64)`, including the kinds that later
//! releases of LLVM have removed.

use llspv_ir::{
    BinaryOp, CastOp, Constant, FastMath, Flags, List, Op, Predicate, Result, Type, Value,
};

use super::{Parser, invalid};
use crate::upgrade;

#[derive(Clone, Copy)]
enum Operator {
    Binary(BinaryOp),
    Cast(CastOp),
    Gep,
    Compare { float: bool },
    FNeg,
    Select,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    ExtractValue,
    InsertValue,
}

fn operator(word: &[u8]) -> Option<Operator> {
    Some(match word {
        b"getelementptr" => Operator::Gep,
        b"icmp" | b"fcmp" => Operator::Compare { float: word[0] == b'f' },
        b"fneg" => Operator::FNeg,
        b"select" => Operator::Select,
        b"extractelement" => Operator::ExtractElement,
        b"insertelement" => Operator::InsertElement,
        b"shufflevector" => Operator::ShuffleVector,
        b"extractvalue" => Operator::ExtractValue,
        b"insertvalue" => Operator::InsertValue,
        _ if let Some(op) = CastOp::from_keyword(word) => Operator::Cast(op),
        _ => Operator::Binary(BinaryOp::from_keyword(word)?),
    })
}

pub(super) fn is_operator(word: &[u8]) -> bool {
    operator(word).is_some()
}

/// An expression that is being parsed.
struct Parts {
    /// The offset at which the expression starts.
    at: usize,
    /// The type that the expression must have.
    expected: Type,
    operator: Operator,
    flags: Flags,
    predicate: Option<Predicate>,
    /// What a `getelementptr` indexes, or what a cast gives.
    ty: Type,
    operands: Vec<Constant>,
    path: Vec<u32>,
}

impl Parser<'_> {
    /// Parses an expression of type `ty`. Expressions may nest without a limit, so this keeps its
    /// own stack instead of recursing.
    pub(super) fn expression(&mut self, ty: Type) -> Result<Constant> {
        let (mut parts, mut outer) = (self.expression_head(ty)?, Vec::new());
        loop {
            // Before LLVM 19, `inrange` came before an index of a `getelementptr`.
            self.input.eat_word("inrange");
            let ty = self.value_type()?;
            if ty != Type::METADATA && is_operator(self.input.word()) {
                outer.push(std::mem::replace(&mut parts, self.expression_head(ty)?));
                continue;
            }
            parts.operands.push(self.constant(ty)?);
            while !self.expression_continues(&mut parts)? {
                let constant = self.assemble(&parts)?;
                self.check_type(parts.at, parts.expected, self.module.constants[constant].ty)?;
                let Some(next) = outer.pop() else { return Ok(constant) };
                parts = next;
                parts.operands.push(constant);
            }
        }
    }

    /// Looks ahead for the type of an expression that is written without one, as an aliasee may be.
    /// The cursor does not move.
    pub(super) fn expression_type(&mut self) -> Result<Option<Type>> {
        if !is_operator(self.input.word()) {
            return Ok(None);
        }
        self.read_at(self.input.offset(), |this| {
            if !matches!(this.expression_head(Type::VOID)?.operator, Operator::Gep) {
                while !this.input.eat_word("to") {
                    this.input.skip_item()?;
                }
            }
            this.value_type().map(Some)
        })
    }

    /// Reads up to the first operand.
    fn expression_head(&mut self, expected: Type) -> Result<Parts> {
        let at = self.input.offset();
        let operator =
            self.input.eat_keyword(operator).ok_or_else(|| self.expected_value(expected))?;
        let (operands, path) = (Vec::new(), Vec::new());
        let flags = Flags::empty();
        let mut parts =
            Parts { at, expected, operator, flags, predicate: None, ty: expected, operands, path };
        match operator {
            Operator::Binary(op) => parts.flags = self.flags(Flags::of_binary(op), op.is_float()).0,
            Operator::Compare { float } => parts.predicate = Some(self.predicate(float)?),
            Operator::Gep => {
                parts.flags = self.flags(Flags::OF_GEP, false).0;
                if self.input.eat_word("inrange") {
                    self.input.skip_arguments()?;
                }
            }
            _ => {}
        }
        self.input.expect(b'(')?;
        if let Operator::Gep = operator {
            parts.ty = self.ty()?;
            self.input.expect(b',')?;
        }
        Ok(parts)
    }

    /// Reads up to the next operand and returns true, or to the end of the expression and returns
    /// false.
    fn expression_continues(&mut self, parts: &mut Parts) -> Result<bool> {
        match (parts.operator, parts.operands.len()) {
            (Operator::Cast(_), _) => {
                self.input.expect_word("to")?;
                parts.ty = self.value_type()?;
            }
            (Operator::ExtractValue, 1) | (Operator::InsertValue, 2) => {
                parts.path = self.member_path()?.into_vec();
            }
            _ => return self.input.list_continues(b')'),
        }
        self.input.expect(b')').map(|()| false)
    }

    fn assemble(&mut self, parts: &Parts) -> Result<Constant> {
        let at = parts.at;
        let values: Vec<Value> = parts.operands.iter().map(|&operand| operand.into()).collect();
        let types: Vec<Type> =
            parts.operands.iter().map(|&operand| self.module.constants[operand].ty).collect();
        let (flags, math, mut pool) = (parts.flags, FastMath::empty(), Vec::new());
        let (op, ty) = match (parts.operator, &values[..]) {
            (Operator::Binary(op), &[lhs, rhs]) => {
                (Op::Binary { op, flags, math, lhs, rhs }, types[0])
            }
            (Operator::Cast(op), &[value]) => {
                let op = upgrade::cast_op(&self.module.types, op, types[0], parts.ty);
                (Op::Cast { op, flags, math, value }, parts.ty)
            }
            (Operator::Gep, &[base, ref indices @ ..]) => {
                let indices = List::push(&mut pool, indices.iter().copied());
                let ty =
                    types[1..].iter().try_fold(types[0], |ty, &index| self.indexed(ty, index))?;
                (Op::Gep { flags, source: parts.ty, base, indices }, ty)
            }
            (Operator::Compare { .. }, &[lhs, rhs]) if let Some(predicate) = parts.predicate => (
                Op::Compare { predicate, flags, math, lhs, rhs },
                self.shaped_like(Type::I1, types[0])?,
            ),
            (Operator::FNeg, &[value]) => (Op::FNeg { math, value }, types[0]),
            (Operator::Select, &[condition, if_true, if_false]) => {
                (Op::Select { math, condition, if_true, if_false }, types[1])
            }
            (Operator::ExtractElement, &[vector, index]) => {
                (Op::ExtractElement { vector, index }, self.module.types.scalar(types[0]))
            }
            (Operator::InsertElement, &[vector, element, index]) => {
                (Op::InsertElement { vector, element, index }, types[0])
            }
            (Operator::ShuffleVector, &[first, second, mask]) => {
                let element = self.module.types.scalar(types[0]);
                (Op::ShuffleVector { first, second, mask }, self.shaped_like(element, types[2])?)
            }
            (Operator::ExtractValue, [_]) => {
                let extract = |whole, &index| self.extracted(at, whole, index);
                return parts.path.iter().try_fold(parts.operands[0], extract);
            }
            (Operator::InsertValue, [_, _]) => return self.inserted(at, parts),
            _ => {
                return Err(invalid(
                    at,
                    format!("this expression cannot have {} operands", values.len()),
                ));
            }
        };
        Ok(upgrade::expression(&mut self.module, ty, op, pool))
    }

    /// Returns one step of an `extractvalue`, folded if the member is known.
    fn extracted(&mut self, at: usize, whole: Constant, index: u32) -> Result<Constant> {
        let (types, constants) = (&self.module.types, &mut self.module.constants);
        let whole_ty = constants[whole].ty;
        let Some(ty) = types.aggregate_member(whole_ty, index) else {
            return Err(self.bad_path(at, whole_ty));
        };
        let op = Op::ExtractValue { aggregate: whole.into(), index };
        Ok(constants
            .member(types, whole, index.into())
            .unwrap_or_else(|| constants.expr(ty, op, [])))
    }

    /// Returns an `insertvalue` as a chain of expressions that have one index each.
    fn inserted(&mut self, at: usize, parts: &Parts) -> Result<Constant> {
        let mut wholes = vec![parts.operands[0]];
        for &index in &parts.path {
            wholes.push(self.extracted(at, wholes[wholes.len() - 1], index)?);
        }
        let constants = &mut self.module.constants;
        let insert = |member: Constant, (&whole, &index): (&Constant, &u32)| {
            let op = Op::InsertValue { aggregate: whole.into(), member: member.into(), index };
            constants.expr(constants[whole].ty, op, [])
        };
        Ok(wholes.iter().zip(&parts.path).rev().fold(parts.operands[1], insert))
    }
}
