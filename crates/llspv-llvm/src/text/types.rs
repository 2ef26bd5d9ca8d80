//! Parses types where they are used.
//!
//! Nearly every operand spells its type, so the commonest types have fast paths and a cache. A
//! typed pointer such as `i32*` becomes an opaque pointer or a handle.

use llspv_ir::{
    AddressSpace, EntityRef, Fault, FloatKind, Result, Symbol, TargetType, Type, TypeData, limits,
    print,
};
use rustc_hash::FxHashMap;

use super::cursor::{Cursor, is_name_byte, is_trivia};
use super::{Parser, invalid, located, too_deep};
use crate::upgrade;

/// A cache of the types that nearly every instruction spells, which saves interning them again.
#[derive(Default)]
pub(super) struct TypeCache {
    pointers: [Option<Type>; 8],
    /// The vectors of the predefined scalar types, indexed by element type and then by number of
    /// lanes.
    vectors: [[Option<Type>; 17]; 9],
    typed_pointers: FxHashMap<(Type, AddressSpace), Type>,
}

/// Returns the width of an integer type such as `i32`, or of a byte type such as `b32`, which is
/// read as the integer of its width.
fn integer_width(word: &[u8]) -> Option<u32> {
    let [b'i' | b'b', digits @ ..] = word else { return None };
    str::from_utf8(digits).ok()?.parse().ok()
}

/// Returns the type that `text` starts with, and its length, if it is one of the commonest scalars.
#[inline(always)]
fn common_scalar(text: &[u8]) -> Option<(Type, usize)> {
    match text {
        [b'i', b'3', b'2', ..] => Some((Type::I32, 3)),
        [b'i', b'6', b'4', ..] => Some((Type::I64, 3)),
        [b'i', b'1', ..] => Some((Type::I1, 2)),
        [b'i', b'8', ..] => Some((Type::I8, 2)),
        _ => text.starts_with(b"float").then_some((Type::FLOAT, 5)),
    }
}

impl Cursor<'_> {
    pub(super) fn at_type_keyword(&self) -> bool {
        let word = self.word();
        matches!(word, b"void" | b"ptr" | b"label" | b"metadata" | b"token" | b"target")
            || matches!(word, b"x86_amx" | b"x86_mmx" | [b'i' | b'b', b'0'..=b'9', ..])
            || FloatKind::from_keyword(word).is_some()
    }

    #[inline]
    pub(super) fn at_type_suffix(&self) -> bool {
        matches!(self.peek(), b'*' | b'(') || self.at_word("addrspace")
    }
}

impl Parser<'_> {
    #[inline]
    pub(super) fn ty(&mut self) -> Result<Type> {
        if let Some(ty) = self.common_type() {
            return Ok(ty);
        }
        let base = self.base_type()?;
        if self.input.at_type_suffix() { Ok(self.type_suffixes(base)?.0) } else { Ok(base) }
    }

    /// Parses a type that a value can have.
    #[inline]
    pub(super) fn value_type(&mut self) -> Result<Type> {
        self.common_type().map_or_else(|| Ok(self.hinted_type()?.0), Ok)
    }

    /// Parses one of the types that nearly all operands have, spelled exactly as LLVM prints it.
    /// For any other it returns `None` and does not move.
    fn common_type(&mut self) -> Option<Type> {
        let text = self.input.rest().first_chunk::<19>()?;
        let (vectors, pointers) = (&self.type_cache.vectors, &self.type_cache.pointers);
        let digit = |byte: u8| usize::from(byte.wrapping_sub(b'0'));
        let (ty, len) = match text {
            [b'<', lanes @ b'0'..=b'9', b' ', b'x', b' ', rest @ ..] => {
                let (element, len) = common_scalar(rest).filter(|found| rest[found.1] == b'>')?;
                (vectors[element.index()][digit(*lanes)]?, len + 6)
            }
            [head @ .., space, b')', _, _, _] if head[0] == b'p' && head == b"ptr addrspace(" => {
                ((*pointers.get(digit(*space))?)?, 16)
            }
            [b'p', b't', b'r', ..] => (pointers[0]?, 3),
            _ => common_scalar(text)?,
        };
        let len = match (text[len], text[len + 1]) {
            (b',' | b')', _) => len,
            (b' ', next) if !matches!(next, b'a' | b'*' | b'(') && !is_trivia(next) => len + 1,
            _ => return None,
        };
        self.input.step(len, text[len]);
        Some(ty)
    }

    /// Parses a type that a value can have, and also returns its pointee if it is a typed pointer.
    #[inline]
    pub(super) fn hinted_type(&mut self) -> Result<(Type, Option<Type>)> {
        let at = self.input.offset();
        let base = self.base_type()?;
        let hinted =
            if self.input.at_type_suffix() { self.type_suffixes(base)? } else { (base, None) };
        match self.module.types[hinted.0] {
            TypeData::Void | TypeData::Label | TypeData::Function { .. } => {
                Err(self.bad_type(at, "no value can have the type", hinted.0))
            }
            _ => Ok(hinted),
        }
    }

    #[inline]
    fn base_type(&mut self) -> Result<Type> {
        let ty = match self.input.peek() {
            b'i' | b'f'
                if let Some((ty, len)) = common_scalar(self.input.rest())
                    && !is_name_byte(self.input.peek_at(len)) =>
            {
                self.input.advance(len);
                ty
            }
            b'v' if self.input.eat_word("void") => Type::VOID,
            b'p' if self.input.eat_word("ptr") => {
                let space = self.address_space()?.unwrap_or_default();
                self.pointer(space)
            }
            b'<' | b'[' | b'{' | b't' => return self.compound_type(),
            _ => return self.other_type(),
        };
        Ok(ty)
    }

    #[inline(never)]
    fn other_type(&mut self) -> Result<Type> {
        let at = self.input.offset();
        if self.input.peek() == b'%' {
            let name = self.name(1)?;
            return self.named_type(name, at);
        }
        let word = self.input.word();
        let data = match word {
            b"label" => TypeData::Label,
            b"metadata" => TypeData::Metadata,
            b"token" => TypeData::Token,
            b"x86_amx" | b"x86_mmx" => TypeData::Foreign(self.module.symbols.intern(word)),
            _ if let Some(bits @ 1..) = integer_width(word) => TypeData::Int(bits),
            _ if let Some(kind) = FloatKind::from_keyword(word) => TypeData::Float(kind),
            _ => return Err(self.input.expected("a type")),
        };
        self.input.advance(word.len());
        self.intern_type(at, data)
    }

    pub(super) fn intern_type(&mut self, at: usize, data: TypeData) -> Result<Type> {
        upgrade::limited_type(&mut self.module.types, data).map_err(|fault| located(at, fault))
    }

    #[inline]
    pub(super) fn pointer(&mut self, space: AddressSpace) -> Type {
        let types = &mut self.module.types;
        match self.type_cache.pointers.get_mut(space.0 as usize) {
            Some(cached) => *cached.get_or_insert_with(|| types.pointer(space)),
            None => types.pointer(space),
        }
    }

    /// Parses `addrspace(…)`, if that comes next.
    #[inline]
    pub(super) fn address_space(&mut self) -> Result<Option<AddressSpace>> {
        if self.input.eat_word("addrspace") {
            self.address_space_argument().map(Some)
        } else {
            Ok(None)
        }
    }

    fn address_space_argument(&mut self) -> Result<AddressSpace> {
        const HIGHEST: u32 = (1 << 24) - 1;
        self.input.expect(b'(')?;
        let (at, layout) = (self.input.offset(), self.module.types.data_layout());
        let space = match self.input.peek() {
            b'"' => match &*self.input.string()? {
                b"A" => layout.alloca_space,
                b"G" => layout.globals_space,
                b"P" => layout.program_space,
                _ => return Err(invalid(at, "expected a number, \"A\", \"G\" or \"P\"")),
            },
            _ => AddressSpace(self.input.number()?),
        };
        if space.0 > HIGHEST {
            return Err(invalid(at, format!("no address space is above {HIGHEST}")));
        }
        self.input.expect(b')')?;
        Ok(space)
    }

    #[inline]
    pub(super) fn nested_type<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.type_depth > limits::TYPE_DEPTH {
            return Err(too_deep(self.input.offset(), "a type", limits::TYPE_DEPTH));
        }
        self.type_depth += 1;
        let result = read(self);
        self.type_depth -= 1;
        result
    }

    #[inline(never)]
    fn compound_type(&mut self) -> Result<Type> {
        self.nested_type(|this| match this.input.peek() {
            b'[' => this.array_type(),
            b't' if this.input.at_word("target") => this.target_type(),
            b't' => this.other_type(),
            _ if this.at_struct() => this.struct_type(Symbol::EMPTY),
            _ => this.vector_type(),
        })
    }

    #[inline]
    pub(super) fn at_struct(&self) -> bool {
        match self.input.peek() {
            b'<' => !self.input.peek_at(1).is_ascii_digit() && self.input.after(1).peek() == b'{',
            first => first == b'{',
        }
    }

    /// Parses a type inside another. In the definition of a named type, pointees are not read.
    #[inline]
    pub(super) fn part_type(&mut self) -> Result<Type> {
        if self.in_type_definition
            && let Some(pointer) = self.pointer_without_pointee()?
        {
            return Ok(pointer);
        }
        self.ty()
    }

    fn member_type(&mut self) -> Result<Type> {
        let at = self.input.offset();
        let ty = self.part_type()?;
        match self.module.types[ty] {
            TypeData::Void
            | TypeData::Label
            | TypeData::Metadata
            | TypeData::Token
            | TypeData::Function { .. } => {
                Err(self.bad_type(at, "no aggregate can hold the type", ty))
            }
            _ => Ok(ty),
        }
    }

    fn array_type(&mut self) -> Result<Type> {
        let at = self.input.offset();
        self.input.advance(1);
        let len = self.input.number()?;
        self.input.expect_word("x")?;
        let element = self.member_type()?;
        self.input.expect(b']')?;
        self.intern_type(at, TypeData::Array { element, len })
    }

    fn vector_type(&mut self) -> Result<Type> {
        let at = self.input.offset();
        self.input.advance(1);
        let scalable = self.input.eat_word("vscale");
        if scalable {
            self.input.expect_word("x")?;
        }
        let lanes = self.input.number()?;
        self.input.expect_word("x")?;
        let element = self.part_type()?;
        self.input.expect(b'>')?;
        if scalable {
            self.scalable_vector(at, element, lanes)
        } else {
            self.vector(at, element, lanes)
        }
    }

    #[cold]
    fn scalable_vector(&mut self, at: usize, element: Type, lanes: u32) -> Result<Type> {
        self.vector(at, element, lanes)?;
        let data = upgrade::scalable_vector(&mut self.module, element, lanes);
        self.intern_type(at, data)
    }

    #[inline]
    pub(super) fn vector(&mut self, at: usize, element: Type, lanes: u32) -> Result<Type> {
        let row = self.type_cache.vectors.get(element.index());
        match row.and_then(|row| *row.get(lanes as usize)?) {
            Some(known) => Ok(known),
            None => self.new_vector(at, element, lanes),
        }
    }

    fn new_vector(&mut self, at: usize, element: Type, lanes: u32) -> Result<Type> {
        use TypeData::{Float, Int, Pointer, Target};
        if !matches!(self.module.types[element], Int(_) | Float(_) | Pointer(_) | Target(_)) {
            return Err(self.bad_type(at, "no vector can hold the type", element));
        }
        if lanes == 0 {
            return Err(invalid(at, "a vector needs at least one element"));
        }
        let ty = self.intern_type(at, TypeData::Vector { element, lanes })?;
        let row = self.type_cache.vectors.get_mut(element.index());
        if let Some(cached) = row.and_then(|row| row.get_mut(lanes as usize)) {
            *cached = Some(ty);
        }
        Ok(ty)
    }

    /// Returns `scalar`, or a vector of it with the same lanes if `shape` is a vector.
    #[inline]
    pub(super) fn shaped_like(&mut self, scalar: Type, shape: Type) -> Result<Type> {
        let lanes = self.module.types.lanes(shape);
        lanes.map_or(Ok(scalar), |lanes| self.vector(self.input.offset(), scalar, lanes))
    }

    pub(super) fn struct_type(&mut self, name: Symbol) -> Result<Type> {
        let at = self.input.offset();
        let packed = self.input.eat(b'<');
        self.input.advance(1);
        let fields: Vec<_> = self.list(b'}', Self::member_type)?;
        if packed {
            self.input.expect(b'>')?;
        }
        self.intern_type(at, TypeData::Struct { name, packed, fields: fields.into() })
    }

    fn target_type(&mut self) -> Result<Type> {
        let at = self.input.offset();
        self.input.advance("target".len());
        self.input.expect(b'(')?;
        let name = self.symbol_after(0)?;
        let (mut types, mut numbers) = (Vec::new(), Vec::new());
        while self.input.list_continues(b')')? {
            if self.input.peek().is_ascii_digit() || !numbers.is_empty() {
                numbers.push(self.input.number()?);
            } else {
                types.push(self.part_type()?);
            }
        }
        let target = TargetType { name, types: types.into(), numbers: numbers.into() };
        self.intern_type(at, TypeData::Target(Box::new(target)))
    }

    /// Applies each `*` and parameter list that follows to `ty`. Also returns the pointee if the
    /// result is a typed pointer.
    fn type_suffixes(&mut self, mut ty: Type) -> Result<(Type, Option<Type>)> {
        let mut pointee = None;
        while self.input.at_type_suffix() {
            let at = self.input.offset();
            if self.input.eat(b'(') {
                (ty, pointee) = (self.nested_type(|this| this.function_type(at, ty))?, None);
            } else {
                (ty, pointee) = self.typed_pointer(ty, pointee)?;
            }
        }
        Ok((ty, pointee))
    }

    /// Parses one `*`, and returns the pointer to `ty` with its pointee hint. If `ty` is itself a
    /// typed pointer, `inner` is what it points to.
    fn typed_pointer(&mut self, ty: Type, inner: Option<Type>) -> Result<(Type, Option<Type>)> {
        let at = self.input.offset();
        let space = self.address_space()?.unwrap_or_default();
        self.input.expect(b'*')?;
        let pointer = match self.module.types[ty] {
            TypeData::Void | TypeData::Label | TypeData::Metadata | TypeData::Token => {
                return Err(self.bad_type(at, "no pointer can point to the type", ty));
            }
            TypeData::Opaque(_) => {
                let known = self.type_cache.typed_pointers.entry((ty, space));
                *known.or_insert_with(|| upgrade::pointer_to(&mut self.module, ty, space))
            }
            _ => self.pointer(space),
        };
        let pointee = match inner.zip(self.module.types.address_space(ty)) {
            Some((pointee, space)) => {
                self.intern_type(at, TypeData::TypedPointer { pointee, space })?
            }
            None => ty,
        };
        Ok((pointer, self.module.types.address_space(pointer).map(|_| pointee)))
    }

    fn function_type(&mut self, at: usize, result: Type) -> Result<Type> {
        let mut params = Vec::new();
        let variadic = self.parameters(|this| {
            params.push(this.part_type()?);
            Ok(())
        })?;
        self.signature(at, result, &params, variadic)
    }

    /// Reads each parameter up to the `)`, and says whether the last is `...`.
    pub(super) fn parameters(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        let mut more = !self.input.eat(b')');
        while more {
            if self.input.eat_word("...") {
                return self.input.expect(b')').map(|()| true);
            }
            read(self)?;
            more = self.input.list_continues(b')')?;
        }
        Ok(false)
    }

    pub(super) fn signature(
        &mut self,
        at: usize,
        result: Type,
        params: &[Type],
        variadic: bool,
    ) -> Result<Type> {
        let is_function = |ty| self.module.types.signature(ty).is_some();
        if is_function(result) || result == Type::LABEL {
            return Err(self.bad_type(at, "no function can return the type", result));
        }
        if let Some(&param) = params.iter().find(|&&ty| is_function(ty) || ty == Type::VOID) {
            return Err(self.bad_type(at, "no parameter can have the type", param));
        }
        self.intern_type(at, TypeData::Function { result, params: params.into(), variadic })
    }

    #[cold]
    pub(super) fn bad_type(&self, at: usize, complaint: &str, ty: Type) -> Fault {
        invalid(at, format!("{complaint} `{}`", print::ty(&self.module, ty)))
    }
}
