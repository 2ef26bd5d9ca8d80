//! The interned constants of a module.
//!
//! A constant has one canonical form however the input spelled it. For example, `<i32 0, i32 0>`
//! and `zeroinitializer` are the same [`Constant`], so comparing entity references is enough. The
//! table does not fold constant expressions.

use std::ops::Index;

use cranelift_entity::{Keys, PrimaryMap};
use smallvec::SmallVec;

use crate::intern::Interner;
use crate::{Alias, Constant, Func, Global, Md, Numbers, Op, Symbol, Type, TypeData, Types, Value};

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct ConstantData {
    pub ty: Type,
    pub kind: ConstantKind,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum ConstantKind {
    /// The bits of an integer or a float of up to 64 bits, zero-extended.
    Bits(u64),
    /// The bits of a wider number, zero-extended, in exactly as many words as its type needs. The
    /// least significant word comes first.
    WideBits(Box<[u64]>),
    /// `null`, `none` or `zeroinitializer`. The zero of a scalar number is `Bits` or `WideBits`.
    Zero,
    Undef,
    Poison,
    /// The members of a struct, an array or a vector. They are never all zero, all `undef` or all
    /// `poison`, as the whole is then `Zero`, `Undef` or `Poison`. Nor do they make up `Numbers`.
    Aggregate(Box<[Constant]>),
    /// An array whose type [can be packed](Numbers::element_of), and whose elements are all numbers
    /// and not all zero. The elements are not constants of their own, and so are not its
    /// [parts](Constants::for_each_part). [`Constants::members`] makes them such.
    Numbers(Numbers),
    /// The address of a global variable. `Function` and `Alias` are addresses too.
    Global(Global),
    Function(Func),
    Alias(Alias),
    Expr(Box<Expr>),
    /// Metadata as the argument of an intrinsic.
    Metadata(Md),
    InlineAsm(Box<InlineAsm>),
}

/// A constant expression: an operation whose operands are all constants.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Expr {
    pub op: Op,
    /// The pool that the operation's list refers to. It holds the indices of a `getelementptr`.
    pub pool: Box<[Value]>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct InlineAsm {
    pub text: Symbol,
    pub constraints: Symbol,
    pub side_effects: bool,
}

/// The constants of a module.
#[derive(Clone, Default)]
pub struct Constants {
    interner: Interner<Constant, ConstantData>,
    nestings: PrimaryMap<Constant, Nesting>,
    /// The `i32` and the `i64` of each value below [`SMALL`], in turns. Most indices and amounts of
    /// shifts are among them, and are found here without hashing.
    small_integers: Vec<Option<Constant>>,
}

const SMALL: u64 = 64;

/// What is known of a constant's parts at any depth.
#[derive(Clone, Copy)]
struct Nesting {
    /// This saturates, far beyond the limit on depth.
    depth: u16,
    is_literal: bool,
}

impl Index<Constant> for Constants {
    type Output = ConstantData;

    #[inline]
    fn index(&self, constant: Constant) -> &ConstantData {
        &self.interner[constant]
    }
}

/// Making constants.
impl Constants {
    /// Interns a constant that is already in its canonical form. For numbers, zeros and aggregates,
    /// use the functions below, which find that form.
    #[inline]
    pub fn intern(&mut self, ty: Type, kind: ConstantKind) -> Constant {
        let constant = self.interner.intern(ConstantData { ty, kind });
        if self.nestings.len() < self.interner.len() {
            self.nestings.push(self.find_nesting(constant));
        }
        constant
    }

    fn find_nesting(&self, constant: Constant) -> Nesting {
        use ConstantKind as K;
        let (is_literal, is_expression) = match self[constant].kind {
            K::Bits(_) | K::WideBits(_) | K::Zero | K::Undef | K::Poison => {
                return Nesting { depth: 0, is_literal: true };
            }
            K::Numbers(_) => return Nesting { depth: 1, is_literal: true },
            ref kind => (matches!(kind, K::Aggregate(_)), matches!(kind, K::Expr(_))),
        };
        let mut own = Nesting { depth: 0, is_literal };
        self.for_each_part(constant, |part| {
            let is_chained = is_expression
                && matches!(&self[part].kind, K::Expr(it) if !matches!(it.op, Op::Cast { .. }));
            let Nesting { depth, is_literal } = self.nestings[part];
            own.depth = own.depth.max(depth.saturating_add((!is_chained).into()));
            own.is_literal &= is_literal;
        });
        own
    }

    /// Returns the integer or float with these bits, truncated or zero-extended to the type.
    #[inline]
    pub fn number(&mut self, types: &Types, ty: Type, bits: u64) -> Constant {
        if bits < SMALL && matches!(ty, Type::I32 | Type::I64) {
            let index = 2 * bits as usize + usize::from(ty == Type::I64);
            let known = self.small_integers.get(index).copied().flatten();
            return known.unwrap_or_else(|| self.first_small_integer(ty, bits, index));
        }
        match types.bits(ty) {
            width @ 1..=64 => {
                self.intern(ty, ConstantKind::Bits(bits & (u64::MAX >> (64 - width))))
            }
            _ => self.wide_number(types, ty, &[bits], false),
        }
    }

    fn first_small_integer(&mut self, ty: Type, bits: u64, index: usize) -> Constant {
        let constant = self.intern(ty, ConstantKind::Bits(bits));
        self.small_integers.resize(2 * SMALL as usize, None);
        *self.small_integers[index].insert(constant)
    }

    /// Returns the integer `value`, truncated or sign-extended to the type.
    #[inline]
    pub fn signed(&mut self, types: &Types, ty: Type, value: i64) -> Constant {
        if types.bits(ty) <= 64 {
            self.number(types, ty, value as u64)
        } else {
            self.wide_number(types, ty, &[value as u64], value < 0)
        }
    }

    /// Returns the number made of `words`, least significant first. It is truncated to the type, or
    /// extended with one bits if `ones` is true and otherwise with zeros.
    pub fn wide_number(&mut self, types: &Types, ty: Type, words: &[u64], ones: bool) -> Constant {
        let width = types.bits(ty).max(1);
        let fill = std::iter::repeat(if ones { u64::MAX } else { 0 });
        let mut words: SmallVec<[u64; 4]> =
            words.iter().copied().chain(fill).take(width.div_ceil(64) as usize).collect();
        *words.last_mut().expect("the width is not zero") &=
            u64::MAX >> (width.wrapping_neg() % 64);
        match words[..] {
            [word] => self.intern(ty, ConstantKind::Bits(word)),
            _ => self.intern(ty, ConstantKind::WideBits(words[..].into())),
        }
    }

    pub fn zero(&mut self, types: &Types, ty: Type) -> Constant {
        match types[ty] {
            TypeData::Int(_) | TypeData::Float(_) => self.number(types, ty, 0),
            _ => self.intern(ty, ConstantKind::Zero),
        }
    }

    pub fn undef(&mut self, ty: Type) -> Constant {
        self.intern(ty, ConstantKind::Undef)
    }

    pub fn poison(&mut self, ty: Type) -> Constant {
        self.intern(ty, ConstantKind::Poison)
    }

    /// Returns a struct, an array or a vector. The caller must check the members against the type.
    pub fn aggregate(
        &mut self,
        types: &Types,
        ty: Type,
        members: impl Into<Box<[Constant]>>,
    ) -> Constant {
        let members = members.into();
        if let Some(element) = Numbers::element_of(types, ty)
            && members.iter().all(|&member| self.bits(member).is_some())
        {
            let numbers = Numbers::new(element, members.iter().flat_map(|&it| self.bits(it)));
            return self.packed(ty, numbers);
        }
        let all = |kind| members.iter().all(|&member| self[member].kind == kind);
        let kind = if members.iter().all(|&member| self.is_zero(member)) {
            ConstantKind::Zero
        } else if all(ConstantKind::Poison) {
            ConstantKind::Poison
        } else if all(ConstantKind::Undef) {
            ConstantKind::Undef
        } else {
            ConstantKind::Aggregate(members)
        };
        self.intern(ty, kind)
    }

    /// Returns the array or vector of the numbers with these bits, as [`Constants::number`] makes
    /// them. The caller must check their count against the type.
    pub fn numbers(
        &mut self,
        types: &Types,
        ty: Type,
        bits: impl Iterator<Item = u64>,
    ) -> Constant {
        if let Some(element) = Numbers::element_of(types, ty) {
            return self.packed(ty, Numbers::new(element, bits));
        }
        let number = |bits| self.number(types, element_of(types, ty), bits);
        let members: Box<[_]> = bits.map(number).collect();
        self.aggregate(types, ty, members)
    }

    fn packed(&mut self, ty: Type, numbers: Numbers) -> Constant {
        let is_zero = numbers.iter().all(|bits| bits == 0);
        self.intern(ty, if is_zero { ConstantKind::Zero } else { ConstantKind::Numbers(numbers) })
    }

    /// Returns a vector of type `ty` with `scalar` in every lane, or `scalar` if `ty` is not a
    /// vector.
    #[inline]
    pub fn splat(&mut self, types: &Types, ty: Type, scalar: Constant) -> Constant {
        types
            .lanes(ty)
            .map_or(scalar, |lanes| self.aggregate(types, ty, vec![scalar; lanes as usize]))
    }

    pub fn expr(&mut self, ty: Type, op: Op, pool: impl Into<Box<[Value]>>) -> Constant {
        self.intern(ty, ConstantKind::Expr(Box::new(Expr { op, pool: pool.into() })))
    }

    /// Returns a member of a constant struct, array or vector. Returns `None` for a constant
    /// expression, which would have to be evaluated.
    pub fn member(&mut self, types: &Types, composite: Constant, index: u64) -> Option<Constant> {
        let ty = types.member(self[composite].ty, index)?;
        match &self[composite].kind {
            ConstantKind::Aggregate(members) => members.get(usize::try_from(index).ok()?).copied(),
            ConstantKind::Numbers(numbers) => {
                Some(self.number(types, ty, numbers.at(index as usize)))
            }
            ConstantKind::Zero => Some(self.zero(types, ty)),
            ConstantKind::Undef => Some(self.undef(ty)),
            ConstantKind::Poison => Some(self.poison(ty)),
            _ => None,
        }
    }

    /// Returns the members of an `Aggregate` or of `Numbers`, whose elements it interns. Any other
    /// constant lists none.
    pub fn members(&mut self, types: &Types, composite: Constant) -> Vec<Constant> {
        let ConstantData { ty, kind } = self[composite].clone();
        match kind {
            ConstantKind::Aggregate(members) => members.into(),
            ConstantKind::Numbers(numbers) => {
                let element = element_of(types, ty);
                numbers.iter().map(|bits| self.number(types, element, bits)).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn element_of(types: &Types, ty: Type) -> Type {
    types.member(ty, 0).expect("an array or a vector with elements has a first one")
}

/// Looking at constants.
impl Constants {
    /// Returns every constant, each after those that it is made of.
    pub fn keys(&self) -> Keys<Constant> {
        self.interner.keys()
    }

    /// Returns the bits of a value, if it is a constant integer or float of up to 64 bits.
    #[inline]
    pub fn bits(&self, value: impl Into<Value>) -> Option<u64> {
        match self[value.into().constant()?].kind {
            ConstantKind::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    /// Returns what [`Constants::bits`] does, but sign-extended from the width of the type.
    #[inline]
    pub fn signed_bits(&self, types: &Types, value: impl Into<Value>) -> Option<i64> {
        let constant = value.into().constant()?;
        let bits = self.bits(constant)?;
        let spare = 64 - types.bits(self[constant].ty);
        Some((bits << spare) as i64 >> spare)
    }

    /// Returns the bits of the members that a constant lists, up to the first that is not a number.
    /// Returns `None` if it lists no members.
    pub fn leading_numbers(&self, composite: Constant) -> Option<impl Iterator<Item = u64>> {
        let (members, numbers) = match &self[composite].kind {
            ConstantKind::Aggregate(members) => (&members[..], None),
            ConstantKind::Numbers(numbers) => (&[][..], Some(numbers)),
            _ => return None,
        };
        let members = members.iter().map_while(|&member| self.bits(member));
        Some(members.chain(numbers.into_iter().flat_map(Numbers::iter)))
    }

    /// Returns the function that a value is the address of, if there is one.
    #[inline]
    pub fn function(&self, value: impl Into<Value>) -> Option<Func> {
        match self[value.into().constant()?].kind {
            ConstantKind::Function(func) => Some(func),
            _ => None,
        }
    }

    /// Returns the global variable that a value is the address of, if there is one.
    pub fn global(&self, value: impl Into<Value>) -> Option<Global> {
        match self[value.into().constant()?].kind {
            ConstantKind::Global(global) => Some(global),
            _ => None,
        }
    }

    /// Returns whether all the bits of a constant are zero, which those of `-0.0` are not.
    pub fn is_zero(&self, constant: Constant) -> bool {
        match &self[constant].kind {
            ConstantKind::Zero | ConstantKind::Bits(0) => true,
            ConstantKind::WideBits(words) => words.iter().all(|&word| word == 0),
            _ => false,
        }
    }

    pub fn is_zero_value(&self, value: Value) -> bool {
        value.constant().is_some_and(|constant| self.is_zero(constant))
    }

    /// Whether the constant is `undef` or `poison`.
    pub fn is_undefined(&self, constant: Constant) -> bool {
        matches!(self[constant].kind, ConstantKind::Undef | ConstantKind::Poison)
    }

    /// Returns how deeply a constant nests, which is 0 if it has no members or operands.
    ///
    /// An expression other than a cast adds no level when it is an operand of another expression.
    /// Such chains can therefore be of any length, and code that walks them must not recurse.
    pub fn depth(&self, constant: Constant) -> u32 {
        self.nestings[constant].depth.into()
    }

    /// Whether a constant is made only of numbers, zeros and undefined values, at any depth.
    #[inline]
    pub fn is_literal(&self, constant: Constant) -> bool {
        self.nestings[constant].is_literal
    }

    /// Returns the constants that are not [literal](Self::is_literal), each after its parts. A
    /// search for addresses or expressions passes over the rows of tables this way.
    pub fn symbolic(&self) -> impl Iterator<Item = Constant> {
        self.nestings.iter().filter(|entry| !entry.1.is_literal).map(|entry| entry.0)
    }

    /// Visits the members of an `Aggregate`, or the operands of an expression.
    #[inline]
    pub fn for_each_part(&self, constant: Constant, mut visit: impl FnMut(Constant)) {
        match &self[constant].kind {
            ConstantKind::Aggregate(members) => members.iter().copied().for_each(visit),
            ConstantKind::Expr(expr) => expr.op.for_each_operand(&expr.pool, &[], |operand| {
                operand.constant().into_iter().for_each(&mut visit);
            }),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_has_one_form() {
        let (mut types, mut constants) = (Types::default(), Constants::default());
        let (i24, i100) = (types.int(24), types.int(100));
        let narrow = constants.signed(&types, i24, -1);
        assert_eq!(narrow, constants.number(&types, i24, 0xFF_FFFF));
        assert_eq!(constants.signed_bits(&types, narrow), Some(-1));
        let wide = constants.signed(&types, i100, -2);
        let words = [u64::MAX - 1, (1 << 36) - 1];
        assert_eq!(constants[wide].kind, ConstantKind::WideBits(words.into()));
    }

    #[test]
    fn an_aggregate_of_zeros_is_zero() {
        let (mut types, mut constants) = (Types::default(), Constants::default());
        let pair = types.tuple(&[Type::I32, Type::FLOAT]);
        let members = [constants.zero(&types, Type::I32), constants.zero(&types, Type::FLOAT)];
        assert_eq!(constants.aggregate(&types, pair, members), constants.zero(&types, pair));
    }
}
