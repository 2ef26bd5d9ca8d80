//! A recursive-descent parser for the Itanium C++ ABI's mangled names.
//!
//! It covers what the declarations of builtins and kernels use, with clang's extensions for
//! vectors, address spaces and blocks. For example, `_Z5clampDv4_fS_S_` is `clamp(float4, float4,
//! float4)`. There, `S_` is a substitution: a reference to an earlier component of the name.
//! Substitutions are numbered in order, so the parser must count even the components that it does
//! not keep.

use llspv_ir::{FloatKind, limits};
use smallvec::SmallVec;

use super::{Base, Demangled, Params, SourceType};

/// Demangles what follows `_Z`. If the parameters do not parse, it tries again with OpenCL C's way
/// of counting substitutions (see [`Parser::private_is_unwritten`]).
pub fn demangle(encoding: &[u8]) -> Option<Demangled<'_>> {
    let Some(demangled) = parse(encoding, false) else { return loosely_mangled(encoding) };
    if demangled.params.is_some() { Some(demangled) } else { parse(encoding, true) }
}

/// Reads only the name of a `__spirv_*` function. Front ends tell the overloads of such a function
/// apart by any text at all, such as `Int32`, so the rest need not be a valid mangling.
fn loosely_mangled(encoding: &[u8]) -> Option<Demangled<'_>> {
    let digits = encoding.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let name = encoding[digits..].get(..parse_number(&encoding[..digits], 10)? as usize)?;
    let demangled = Demangled { name, scoped: false, templated: false, params: None, result: None };
    name.starts_with(b"__spirv_").then_some(demangled)
}

fn parse(encoding: &[u8], private_is_unwritten: bool) -> Option<Demangled<'_>> {
    let mut parser = Parser {
        rest: encoding,
        private_is_unwritten,
        depth: 0,
        substitutions: SmallVec::new(),
        arguments: SmallVec::new(),
    };
    parser.eat(b"L");
    let scoped = matches!(parser.rest.first()?, b'N' | b'S');
    let Name { name, templated, has_result } = parser.name()?;
    let Base::Named(name) = name.base else { return None };
    // Some front ends write no parameters at all.
    let is_bare = parser.rest.is_empty();
    let result = if has_result { parser.ty() } else { None };
    let params =
        if is_bare || has_result != result.is_some() { None } else { parser.function_params() };
    Some(Demangled { name, scoped, templated, params, result })
}

struct Parser<'a> {
    /// The input that has not been read yet.
    rest: &'a [u8],
    /// The depth of recursion, which `limits::MANGLING_DEPTH` bounds.
    depth: u32,
    /// Whether an unqualified pointee counts as a substitution. In OpenCL C, clang does not write
    /// the private address space but still counts it as one. The only sign of that in a name is a
    /// substitution that would otherwise be out of range.
    private_is_unwritten: bool,
    /// What `S_`, `S0_`, … stand for.
    substitutions: SmallVec<[SourceType<'a>; 12]>,
    /// What `T_`, `T0_`, … stand for.
    arguments: SmallVec<[SourceType<'a>; 4]>,
}

/// A parsed name of a function or a type.
struct Name<'a> {
    name: SourceType<'a>,
    templated: bool,
    /// Whether a function of this name has its result type mangled.
    has_result: bool,
}

fn other<'a>() -> SourceType<'a> {
    SourceType::scalar(Base::Other)
}

/// Tokens.
impl<'a> Parser<'a> {
    /// Skips `prefix` if it comes next, and returns whether it did.
    fn eat(&mut self, prefix: &[u8]) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, prefix: &[u8]) -> Option<()> {
        self.eat(prefix).then_some(())
    }

    fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn take_while(&mut self, accept: impl Fn(&u8) -> bool) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(self.rest.iter().take_while(|b| accept(b)).count());
        self.rest = rest;
        taken
    }

    fn number(&mut self) -> Option<u32> {
        parse_number(self.take_while(u8::is_ascii_digit), 10)
    }

    /// Reads an identifier, which has its length before it.
    fn identifier(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.rest.split_off(..length as usize)
    }

    /// Reads the index of a substitution or a template parameter: `_` is 0, `0_` is 1, and so on.
    fn index(&mut self, radix: u32) -> Option<usize> {
        let digits = self.take_while(|&byte| byte != b'_');
        self.expect(b"_")?;
        if digits.is_empty() { Some(0) } else { Some(parse_number(digits, radix)? as usize + 1) }
    }

    /// Adds `ty` to the substitutions, and returns it.
    fn remember(&mut self, ty: SourceType<'a>) -> SourceType<'a> {
        self.substitutions.push(ty);
        ty
    }

    /// Runs `parse` one level deeper, or returns `None` if that is too deep.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = if self.depth <= limits::MANGLING_DEPTH { parse(self) } else { None };
        self.depth -= 1;
        parsed
    }
}

fn parse_number(digits: &[u8], radix: u32) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}

/// Names.
impl<'a> Parser<'a> {
    /// Reads a name, which may have scopes and template arguments. Each prefix becomes a
    /// substitution. The whole name does so only if it is a type's, which is left to [`Self::ty`].
    fn name(&mut self) -> Option<Name<'a>> {
        let is_nested = self.eat(b"N");
        if is_nested {
            self.take_while(|byte| b"rVKRO".contains(byte));
        }
        let mut last = None;
        let (mut is_new, mut is_special) = (false, false);
        loop {
            if let Some(prefix) = last.filter(|_| is_new) {
                self.remember(prefix);
            }
            let templated = self.eat(b"I");
            is_new = true;
            if templated {
                self.template_arguments()?;
            } else if self.eat(b"St") {
                is_new = false;
                continue;
            } else if self.eat(b"S") {
                (last, is_new) = (Some(self.substitution()?), false);
            } else if self.eat(b"T") {
                last = Some(self.template_parameter()?);
            } else {
                is_special = matches!(self.rest.first()?, b'C' | b'D');
                last = Some(self.unqualified_name()?);
            }
            let is_whole =
                if is_nested { self.eat(b"E") } else { templated || !self.rest.starts_with(b"I") };
            if is_whole {
                return Some(Name { name: last?, templated, has_result: templated && !is_special });
            }
        }
    }

    /// Reads one component of a name. An operator, a constructor or a destructor is named by its
    /// two-letter code.
    fn unqualified_name(&mut self) -> Option<SourceType<'a>> {
        self.eat(b"L");
        let name = match self.rest {
            [b'0'..=b'9', ..] => self.identifier()?,
            [b'c', b'v', ..] | [b'l', b'i', ..] => return None,
            [b'C' | b'D', b'0'..=b'5', ..] | [b'a'..=b'z', ..] => self.rest.split_off(..2)?,
            _ => return None,
        };
        while self.eat(b"B") {
            self.identifier()?;
        }
        Some(SourceType::scalar(Base::Named(name)))
    }

    /// Reads what follows `S`. The abbreviations for standard types, such as `Ss`, give
    /// [`Base::Other`].
    fn substitution(&mut self) -> Option<SourceType<'a>> {
        if self.rest.first()?.is_ascii_lowercase() {
            return self.next().map(|_| other());
        }
        let index = self.index(36)?;
        self.substitutions.get(index).copied()
    }

    fn template_parameter(&mut self) -> Option<SourceType<'a>> {
        let index = self.index(10)?;
        self.arguments.get(index).copied()
    }

    /// Reads what follows `I` or `J`. Only the outermost list is what `T_` refers to.
    fn template_arguments(&mut self) -> Option<()> {
        let mut arguments = SmallVec::new();
        while !self.eat(b"E") {
            arguments.push(self.nested(Self::template_argument)?);
        }
        if self.depth == 0 {
            self.arguments = arguments;
        }
        Some(())
    }

    fn template_argument(&mut self) -> Option<SourceType<'a>> {
        if self.eat(b"L") {
            self.ty()?;
            self.take_while(|&byte| byte != b'E');
            self.expect(b"E")?;
        } else if self.eat(b"J") {
            self.template_arguments()?;
        } else if self.eat(b"XT") {
            self.template_parameter()?;
            self.expect(b"E")?;
        } else {
            return self.ty();
        }
        Some(other())
    }
}

/// Types.
impl<'a> Parser<'a> {
    /// Reads the parameters up to any `...`. The caller has read the result type, if the name has one.
    fn function_params(&mut self) -> Option<Params<'a>> {
        let mut params = Params::new();
        // LLVM appends `.1` and the like to tell symbols apart.
        while !matches!(self.rest, [] | [b'.', ..] | [b'z' | b'v'] | [b'z' | b'v', b'.', ..]) {
            params.push(self.ty()?);
        }
        Some(params)
    }

    /// Reads a type, which becomes a substitution unless it is fundamental or is one already.
    fn ty(&mut self) -> Option<SourceType<'a>> {
        if let Some(base) = self.fundamental_type() {
            return Some(SourceType::scalar(base));
        }
        let start = self.rest;
        let ty = self.nested(Self::compound_type)?;
        let read = &start[..start.len() - self.rest.len()];
        let is_substitution = match read {
            [b'S', b't', ..] => false,
            [b'S', .., last] => *last != b'E',
            _ => false,
        };
        Some(if is_substitution { ty } else { self.remember(ty) })
    }

    fn fundamental_type(&mut self) -> Option<Base<'a>> {
        let int = |bits, signed| (1, Base::Int { bits, signed });
        let (length, base) = match self.rest {
            [b'v', ..] => (1, Base::Void),
            [b'b', ..] => (1, Base::Bool),
            [b'c' | b'a', ..] => int(8, true),
            [b'h', ..] => int(8, false),
            [b's', ..] => int(16, true),
            [b't', ..] => int(16, false),
            [b'i' | b'w', ..] => int(32, true),
            [b'j', ..] => int(32, false),
            [b'l' | b'x', ..] => int(64, true),
            [b'm' | b'y', ..] => int(64, false),
            [b'n', ..] => int(128, true),
            [b'o', ..] => int(128, false),
            [b'f', ..] => (1, Base::Float(FloatKind::Float)),
            [b'd', ..] => (1, Base::Float(FloatKind::Double)),
            [b'e' | b'g' | b'z', ..] => (1, Base::Other),
            [b'D', b'h', ..] => (2, Base::Float(FloatKind::Half)),
            [b'D', b'F', b'1', b'6', b'_', ..] => (5, Base::Float(FloatKind::Half)),
            [b'D', b'F', b'1', b'6', b'b', ..] => (5, Base::Float(FloatKind::BFloat)),
            [b'D', b'n' | b'u' | b's' | b'i', ..] => (2, Base::Other),
            _ => return None,
        };
        self.rest = &self.rest[length..];
        Some(base)
    }

    fn compound_type(&mut self) -> Option<SourceType<'a>> {
        if self.eat(b"U7_Atomic") {
            return self.ty();
        }
        if self.eat(b"U13block_pointer") {
            return self.ty().map(|_| SourceType::scalar(Base::Block));
        }
        match self.rest.first()? {
            b'U' | b'r' | b'V' | b'K' => return self.qualified_type(),
            b'0'..=b'9' | b'N' | b'S' | b'T' => return Some(self.name()?.name),
            _ => {}
        }
        match self.next()? {
            b'P' | b'R' | b'O' => return self.pointer_type(),
            b'u' => return Some(SourceType::scalar(Base::Named(self.identifier()?))),
            b'D' if self.eat(b"v") => {
                let lanes = self.number()?;
                self.expect(b"_")?;
                return Some(SourceType { lanes, ..self.ty()? });
            }
            b'D' if self.eat(b"B") || self.eat(b"U") => {
                self.number()?;
                self.expect(b"_")?;
            }
            b'A' => {
                self.index(10)?;
                self.ty()?;
            }
            b'C' => drop(self.ty()?),
            b'M' => drop((self.ty()?, self.ty()?)),
            b'F' => {
                while !self.eat(b"E") {
                    self.ty()?;
                }
            }
            _ => return None,
        }
        Some(other())
    }

    fn pointer_type(&mut self) -> Option<SourceType<'a>> {
        let is_qualified =
            b"UrVK".contains(self.rest.first()?) && !self.rest.starts_with(b"U7_Atomic");
        let pointee = self.ty()?;
        if self.private_is_unwritten && !is_qualified {
            self.remember(pointee);
        }
        Some(pointee.pointer())
    }

    /// Reads a type with its qualifiers, which together make one substitution.
    fn qualified_type(&mut self) -> Option<SourceType<'a>> {
        let mut space = None;
        while !self.rest.starts_with(b"U7_Atomic")
            && !self.rest.starts_with(b"U13block_pointer")
            && self.eat(b"U")
        {
            space = address_space(self.identifier()?).or(space);
        }
        self.take_while(|byte| b"rVK".contains(byte));
        let ty = self.ty()?;
        Some(space.map_or(ty, |space| ty.in_space(space)))
    }
}

/// Returns the address space that a vendor qualifier such as `AS1` or `CLglobal` names, if any.
fn address_space(qualifier: &[u8]) -> Option<u8> {
    match qualifier {
        b"CLprivate" | b"SYprivate" => Some(0),
        b"CLglobal" | b"SYglobal" => Some(1),
        b"CLconstant" => Some(2),
        b"CLlocal" | b"SYlocal" => Some(3),
        b"CLgeneric" => Some(4),
        _ => parse_number(qualifier.strip_prefix(b"AS")?, 10)?.try_into().ok(),
    }
}
