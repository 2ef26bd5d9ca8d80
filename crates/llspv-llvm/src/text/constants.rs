//! Parses constants: numbers, addresses, strings, aggregates and splats.
//!
//! The text gives the type before the constant, so the expected type is always known. Constant
//! expressions are in [`expressions`](super::expressions).

use std::hash::BuildHasher;

use llspv_ir::{
    Constant, ConstantKind, Fault, InlineAsm, Module, Numbers, Result, Type, TypeData, limits,
    print,
};
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::cursor::Cursor;
use super::expressions::is_operator;
use super::{Parser, invalid, located, too_deep, unsupported};

/// The 64-bit words of a number, lowest first.
type Words = SmallVec<[u64; 2]>;

/// A direct-mapped cache of short literals by spelling and type, which saves parsing and interning
/// most of them.
pub(super) struct Literals([Option<(u128, Type, Constant)>; 128]);

impl Default for Literals {
    fn default() -> Self {
        Self([None; _])
    }
}

impl Cursor<'_> {
    /// Whether a number comes next.
    #[inline(always)]
    fn at_literal(&self) -> bool {
        matches!(
            (self.peek(), self.peek_at(1)),
            (b'0'..=b'9' | b'-' | b'+', _) | (b'u' | b's' | b'f', b'0')
        )
    }

    /// Whether the next word starts a constant.
    pub(super) fn at_constant_keyword(&self) -> bool {
        match self.word() {
            b"true"
            | b"false"
            | b"null"
            | b"none"
            | b"undef"
            | b"poison"
            | b"zeroinitializer"
            | b"c"
            | b"splat"
            | b"asm"
            | b"blockaddress"
            | b"dso_local_equivalent"
            | b"no_cfi"
            | b"ptrauth"
            | [b'u' | b's' | b'f', b'0', b'x', ..] => true,
            word => is_operator(word),
        }
    }
}

impl Parser<'_> {
    /// Parses a constant whose type `ty` is already known.
    pub(super) fn constant(&mut self, ty: Type) -> Result<Constant> {
        match (self.input.peek(), self.input.peek_at(1)) {
            _ if self.input.at_literal() => self.literal(ty),
            (b'@', _) => self.address(ty),
            (b'[' | b'{' | b'<', _) => self.nested_constant(ty, Self::aggregate),
            (b'c', b'"' | b' ') => self.characters(ty),
            _ => match self.keyword_constant(ty)? {
                Some(constant) => Ok(constant),
                None => self.nested_constant(ty, Self::operation),
            },
        }
    }

    pub(super) fn typed_constant(&mut self) -> Result<Constant> {
        let ty = self.value_type()?;
        self.constant(ty)
    }

    #[inline]
    fn nested_constant(
        &mut self,
        ty: Type,
        read: impl FnOnce(&mut Self, Type) -> Result<Constant>,
    ) -> Result<Constant> {
        if self.constant_depth >= limits::CONSTANT_DEPTH {
            return Err(too_deep(self.input.offset(), "a constant", limits::CONSTANT_DEPTH));
        }
        let at = self.input.offset();
        self.constant_depth += 1;
        let constant = read(self, ty)?;
        self.constant_depth -= 1;
        self.module.constants.check_limits(constant).map_err(|fault| located(at, fault))?;
        Ok(constant)
    }

    #[cold]
    pub(super) fn expected_value(&self, ty: Type) -> Fault {
        self.input.expected(&format!("a value of type `{}`", print::ty(&self.module, ty)))
    }

    #[inline]
    pub(super) fn check_type(&self, at: usize, expected: Type, found: Type) -> Result<()> {
        if expected == found { Ok(()) } else { Err(self.mismatch(at, expected, found)) }
    }

    #[cold]
    fn mismatch(&self, at: usize, expected: Type, found: Type) -> Fault {
        let [expected, found] = [expected, found].map(|ty| print::ty(&self.module, ty));
        invalid(at, format!("expected a value of type `{expected}`, found one of type `{found}`"))
    }

    fn keyword_constant(&mut self, ty: Type) -> Result<Option<Constant>> {
        let word = self.input.word();
        let (types, constants) = (&self.module.types, &mut self.module.constants);
        let constant = match (word, &types[ty]) {
            (_, TypeData::Metadata) => return Err(self.expected_value(ty)),
            (b"poison", _) => constants.poison(ty),
            (b"undef", _) => constants.undef(ty),
            (b"zeroinitializer", _)
            | (b"null", TypeData::Pointer(_) | TypeData::Target(_))
            | (b"none", TypeData::Token) => constants.zero(types, ty),
            (b"true" | b"false", TypeData::Int(1)) => {
                constants.number(types, ty, (word == b"true").into())
            }
            _ => return Ok(None),
        };
        self.input.advance(word.len());
        Ok(Some(constant))
    }

    /// Parses a constant that is a keyword with operands, such as `splat (i32 1)`.
    #[inline(never)]
    fn operation(&mut self, ty: Type) -> Result<Constant> {
        let at = self.input.offset();
        match self.input.word() {
            b"splat" => self.splat(ty),
            b"asm" => self.inline_asm(ty),
            b"blockaddress" => self.block_address(ty),
            b"ptrauth" => Err(unsupported(at, "`ptrauth`")),
            // Neither changes which function is meant.
            word @ (b"dso_local_equivalent" | b"no_cfi") => {
                self.input.advance(word.len());
                self.address(ty)
            }
            _ => self.expression(ty),
        }
    }

    #[inline(never)]
    fn address(&mut self, ty: Type) -> Result<Constant> {
        let at = self.input.offset();
        if self.input.peek() != b'@' {
            return Err(self.input.expected("a name that starts with `@`"));
        }
        let name = self.name(1)?;
        let address =
            self.globals.get(name).ok_or_else(|| self.bad_name(at, '@', name, "is not defined"))?;
        self.check_type(at, ty, self.module.constants[address].ty)?;
        Ok(address)
    }

    #[inline]
    fn literal(&mut self, ty: Type) -> Result<Constant> {
        let Some((spelling, len)) = self.input.short_token() else { return self.new_literal(ty) };
        let slot = FxBuildHasher.hash_one((spelling, ty)) as usize % self.literals.0.len();
        match self.literals.0[slot] {
            Some(known) if (known.0, known.1) == (spelling, ty) => {
                self.input.advance(len);
                Ok(known.2)
            }
            _ => {
                let end = self.input.after(len).offset();
                let constant = self.new_literal(ty)?;
                if self.input.offset() == end {
                    self.literals.0[slot] = Some((spelling, ty, constant));
                }
                Ok(constant)
            }
        }
    }

    #[inline(never)]
    fn new_literal(&mut self, ty: Type) -> Result<Constant> {
        let (words, types) = (self.literal_words(ty)?, &self.module.types);
        Ok(match words[..] {
            [bits] => self.module.constants.number(types, ty, bits),
            _ => self.module.constants.wide_number(types, ty, &words, false),
        })
    }

    /// Parses a number, which has yet to be truncated to its type.
    #[inline(always)]
    fn literal_words(&mut self, ty: Type) -> Result<Words> {
        let words = match self.module.types[ty] {
            TypeData::Int(bits) => {
                let sign = usize::from(self.input.peek() == b'-');
                if let (..=64, Some((value, len))) = (bits, self.input.digits_at(sign)) {
                    self.input.advance(sign + len);
                    let value = if sign == 0 { value } else { value.wrapping_neg() };
                    return Ok(Words::from_buf_and_len([value, 0], 1));
                }
                self.input.eat_keyword(|word| integer(word, bits))
            }
            TypeData::Float(kind) => {
                let (bits, len) = (self.input.float(kind)?, kind.bits().div_ceil(64));
                Some(Words::from_buf_and_len([bits as u64, (bits >> 64) as u64], len as usize))
            }
            _ => None,
        };
        words.ok_or_else(|| self.expected_value(ty))
    }

    #[inline(never)]
    fn characters(&mut self, ty: Type) -> Result<Constant> {
        let at = self.input.offset();
        self.input.advance(1);
        let text = self.input.string()?;
        let found = self.module.types.array(Type::I8, text.len() as u64);
        self.check_type(at, ty, found)?;
        Ok(self.module.constants.numbers(&self.module.types, ty, text.iter().map(|&it| it.into())))
    }

    #[inline(never)]
    fn aggregate(&mut self, ty: Type) -> Result<Constant> {
        let at = self.input.offset();
        let close = self.open_aggregate(ty)?;
        let is_table = Numbers::element_of(&self.module.types, ty).is_some();
        // A table's elements stay bits, and are not interned, unless one turns out to be no number.
        let (mut numbers, mut members, mut index) = (Vec::new(), Vec::new(), 0);
        self.list::<_, ()>(close[0], |this| {
            let member_ty = this.member_of(ty, index)?;
            index += 1;
            if is_table && members.is_empty() && this.input.at_literal() {
                numbers.push(this.literal_words(member_ty)?[0]);
                return Ok(());
            }
            let Module { types, constants, .. } = &mut this.module;
            members.extend(numbers.drain(..).map(|bits| constants.number(types, member_ty, bits)));
            this.constant(member_ty).map(|member| members.push(member))
        })?;
        close[1..].iter().try_for_each(|&byte| self.input.expect(byte))?;
        if self.module.types.member_count(ty) != Some(index) {
            return Err(self.miscounted(at, ty, index));
        }
        if !numbers.is_empty() {
            return Ok(self.module.constants.numbers(&self.module.types, ty, numbers.into_iter()));
        }
        // LLVM reads `[]` as poison, not as zero.
        if members.is_empty() && close == b"]" {
            return Ok(self.module.constants.poison(ty));
        }
        Ok(self.module.constants.aggregate(&self.module.types, ty, members))
    }

    #[cold]
    fn miscounted(&self, at: usize, ty: Type, found: u64) -> Fault {
        let expected = self.module.types.member_count(ty).unwrap_or(0);
        let ty = print::ty(&self.module, ty);
        invalid(at, format!("expected {expected} members for the type `{ty}`, found {found}"))
    }

    /// Consumes the brackets that open a constant of type `ty`, and returns those that close it.
    fn open_aggregate(&mut self, ty: Type) -> Result<&'static [u8]> {
        let (open, close): (&[u8], &[u8]) = match self.module.types[ty] {
            TypeData::Array { .. } => (b"[", b"]"),
            TypeData::Vector { .. } => (b"<", b">"),
            TypeData::Struct { packed: false, .. } => (b"{", b"}"),
            TypeData::Struct { packed: true, .. } => (b"<{", b"}>"),
            _ => return Err(self.expected_value(ty)),
        };
        open.iter().try_for_each(|&byte| self.input.expect(byte))?;
        Ok(close)
    }

    /// Parses and checks the type that is written before member `index` of a constant of type
    /// `whole`.
    fn member_of(&mut self, whole: Type, index: u64) -> Result<Type> {
        let at = self.input.offset();
        let found = self.value_type()?;
        match self.module.types.member(whole, index) {
            Some(expected) => self.check_type(at, expected, found).map(|()| found),
            None => Err(self.bad_type(at, "there are too many members for the type", whole)),
        }
    }

    fn splat(&mut self, ty: Type) -> Result<Constant> {
        let at = self.input.offset();
        let lanes = match self.module.types[ty] {
            TypeData::Vector { lanes, .. } => lanes as usize,
            TypeData::Foreign(_) => return Err(unsupported(at, "a scalable vector")),
            _ => return Err(self.expected_value(ty)),
        };
        self.spend_lanes(at, lanes)?;
        self.input.advance("splat".len());
        self.input.expect(b'(')?;
        let element = self.member_of(ty, 0)?;
        let scalar = self.constant(element)?;
        self.input.expect(b')')?;
        Ok(self.module.constants.splat(&self.module.types, ty, scalar))
    }

    pub(super) fn spend_lanes(&mut self, at: usize, lanes: usize) -> Result<()> {
        self.splat_budget = self.splat_budget.checked_sub(lanes).ok_or_else(|| {
            located(at, Fault::limit("the `splat` constants are too large for a file of this size"))
        })?;
        Ok(())
    }

    fn inline_asm(&mut self, ty: Type) -> Result<Constant> {
        if self.module.types.address_space(ty).is_none() {
            return Err(self.expected_value(ty));
        }
        self.input.advance("asm".len());
        let side_effects = self.input.eat_word("sideeffect");
        for option in ["alignstack", "inteldialect", "unwind"] {
            self.input.eat_word(option);
        }
        let text = self.symbol_after(0)?;
        self.input.expect(b',')?;
        let asm = InlineAsm { text, constraints: self.symbol_after(0)?, side_effects };
        Ok(self.module.constants.intern(ty, ConstantKind::InlineAsm(Box::new(asm))))
    }
}

/// Returns the low `bits` of an integer that is written in decimal, or as `u0x…` or `s0x…`.
fn integer(word: &[u8], bits: u32) -> Option<Words> {
    let (digits, radix) = match word {
        [b'u' | b's', b'0', b'x', digits @ ..] => (digits, 16),
        [b'-', digits @ ..] | digits => (digits, 10),
    };
    if digits.is_empty() {
        return None;
    }
    let mut words: Words = smallvec![0; bits.div_ceil(64) as usize];
    let mut significant_bits = 0usize;
    for &digit in digits {
        let digit = char::from(digit).to_digit(radix)?;
        significant_bits +=
            if significant_bits > 0 { 4 } else { 32 - digit.leading_zeros() as usize };
        multiply_add(&mut words, radix.into(), digit.into());
    }
    if word[0] == b'-' {
        words.iter_mut().for_each(|word| *word = !*word);
        multiply_add(&mut words, 1, 1);
    } else if word[0] == b's' && significant_bits > 0 {
        // In `s0x…`, the highest set bit is the sign bit.
        for (index, word) in words.iter_mut().enumerate() {
            let kept = significant_bits.saturating_sub(64 * index).min(64);
            *word |= u64::MAX.checked_shl(kept as u32).unwrap_or(0);
        }
    }
    Some(words)
}

fn multiply_add(words: &mut [u64], factor: u64, mut carry: u64) {
    for word in words {
        (*word, carry) = word.carrying_mul(factor, carry);
    }
}
