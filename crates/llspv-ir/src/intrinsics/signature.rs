//! Matches a function type against the pattern of an intrinsic.
//!
//! A pattern is a string with one item for the result, and then one for each parameter. A capital
//! other than `M` and `V` accepts any type of its class, which becomes the next *overloaded* type.
//! Those are the types that the intrinsic's name spells out.
//!
//! For example, `llvm.abs` has the pattern `I0#b`. It returns an integer or a vector of them (`I`),
//! and takes a value of the same type (`0`) and a constant `i1` (`#b`).
//!
//! | Item | Type |
//! |---|---|
//! | `I` `F` `B` `Q` | integers, floats, `i1` or pointers, as a scalar or a vector |
//! | `E` | like `I`, of an even number of bytes |
//! | `J` `G` `W` | integers, floats or pointers, in as many lanes as the first overloaded type |
//! | `S` `T` | like `G`, but wider or narrower than the first overloaded type |
//! | `N` `R` `P` | a scalar integer, float or pointer |
//! | `L` | a vector of the same elements as the first overloaded type |
//! | `A` | anything that memory can hold |
//! | `0` `1` | that overloaded type again |
//! | `m` `n` | an `i1` for each lane of the first overloaded type (its mask), or of the second |
//! | `e` | the element of the first overloaded type |
//! | `d` | a vector of an equal share of that type's lanes, among all the `d` of the pattern |
//! | `b` `c` `h` `w` `l` | `i1`, `i8`, `i16`, `i32`, `i64` |
//! | `v` `p` `M` | `void`, a pointer, `metadata` |
//! | `?` `.` | any one type; any remaining parameters |
//! | `{…}` | a struct of these fields |
//! | `V…` | the next item, which must also be a vector |
//! | `#…` | the next item, whose argument must be a constant number |

use smallvec::SmallVec;

use crate::{Type, TypeData, Types};

/// What matching a function type against a pattern has found.
#[derive(Default)]
pub(super) struct Match {
    /// The overloaded types, in the order of the pattern.
    pub overloaded: SmallVec<[Type; 4]>,
    /// One bit for each parameter whose argument must be a constant number.
    pub immediates: u32,
}

pub(super) fn find_match(
    types: &Types,
    pattern: &str,
    result: Type,
    params: &[Type],
) -> Option<Match> {
    let (pattern, found) = (pattern.as_bytes(), Match::default());
    let mut matcher = Matcher { types, pattern, found, dependent: SmallVec::new() };
    matcher.signature(result, params).map(|()| matcher.found)
}

struct Matcher<'a> {
    types: &'a Types,
    /// The part of the pattern that is still to be matched.
    pattern: &'a [u8],
    found: Match,
    /// The items that depend on the first overloaded type, each with the type that it met. They are
    /// checked at the end, because that type may come after them, as in `mF#w`.
    dependent: SmallVec<[(u8, Type); 4]>,
}

impl Matcher<'_> {
    fn signature(&mut self, result: Type, params: &[Type]) -> Option<()> {
        self.item(result)?;
        for (index, &param) in params.iter().enumerate() {
            if self.pattern == b"." {
                break;
            }
            self.found.immediates |= u32::from(self.eat(b'#')) << index;
            self.item(param)?;
        }
        let complete = matches!(self.pattern, b"" | b".");
        (complete && self.dependent.iter().all(|&(item, ty)| self.agrees_with_first(item, ty)))
            .then_some(())
    }

    fn eat(&mut self, item: u8) -> bool {
        self.pattern.strip_prefix(&[item]).map(|rest| self.pattern = rest).is_some()
    }

    fn item(&mut self, ty: Type) -> Option<()> {
        let item = *self.pattern.split_off_first()?;
        match (item, &self.types[ty]) {
            (b'V', TypeData::Vector { .. }) => return self.item(ty),
            (b'{', TypeData::Struct { fields, .. }) => {
                fields.iter().try_for_each(|&field| self.item(field))?;
                return self.eat(b'}').then_some(());
            }
            (b'm' | b'n' | b'e' | b'd' | b'J' | b'G' | b'S' | b'T' | b'W' | b'L', _) => {
                self.dependent.push((item, ty))
            }
            _ => {}
        }
        if item.is_ascii_uppercase() && item != b'M' {
            self.found.overloaded.push(ty);
        }
        self.admits(item, ty).then_some(())
    }

    /// Returns whether `ty` is in the class of `item`, which is as much as can be checked at once.
    fn admits(&self, item: u8, ty: Type) -> bool {
        let types = self.types;
        let scalar = types.scalar(ty);
        match item {
            b'I' | b'J' => types.int_bits(scalar).is_some(),
            b'E' => types.int_bits(scalar).is_some_and(|bits| bits.is_multiple_of(16)),
            b'F' | b'G' | b'S' | b'T' => types.is_float(scalar),
            b'Q' | b'W' => types.address_space(scalar).is_some(),
            b'B' | b'm' | b'n' => scalar == Type::I1,
            b'N' => types.int_bits(ty).is_some(),
            b'R' => types.is_float(ty),
            b'P' | b'p' => types.address_space(ty).is_some(),
            b'L' | b'd' => scalar != ty,
            b'A' => types.is_sized(ty),
            b'0' | b'1' => self.found.overloaded.get(usize::from(item - b'0')) == Some(&ty),
            b'v' => ty == Type::VOID,
            b'b' => ty == Type::I1,
            b'c' => ty == Type::I8,
            b'h' => ty == Type::I16,
            b'w' => ty == Type::I32,
            b'l' => ty == Type::I64,
            b'M' => ty == Type::METADATA,
            _ => matches!(item, b'e' | b'?'),
        }
    }

    /// Returns whether `ty` has the relation to the first overloaded type that `item` asks for.
    fn agrees_with_first(&self, item: u8, ty: Type) -> bool {
        let (types, first) = (self.types, self.found.overloaded[0]);
        let same_elements = types.scalar(ty) == types.scalar(first);
        match item {
            b'e' => ty == types.scalar(first),
            b'L' => same_elements,
            b'S' if types.bits(ty) <= types.bits(first) => false,
            b'T' if types.bits(ty) >= types.bits(first) => false,
            b'd' => {
                let shares = self.dependent.iter().filter(|other| other.0 == b'd').count() as u32;
                same_elements && types.lanes(ty).map(|lanes| shares * lanes) == types.lanes(first)
            }
            b'n' => types.lanes(ty) == types.lanes(self.found.overloaded[1]),
            _ => types.lanes(ty) == types.lanes(first),
        }
    }
}
