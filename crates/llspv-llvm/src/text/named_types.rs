//! Resolves named types such as `%node = type { i32, %node* }`.
//!
//! Each is read when it is first mentioned, so definitions may come in any order. A type can refer
//! to itself only through a typed pointer, which becomes an opaque pointer without its pointee
//! being read.

use llspv_ir::{AddressSpace, Result, Type, TypeData};

use super::Parser;
use super::names::Name;

#[derive(Clone, Copy)]
pub(super) enum NamedType {
    /// Its definition is at this offset.
    Unread(usize),
    BeingRead,
    Read(Type),
}

impl Parser<'_> {
    /// Returns the type that `name` stands for. `at` is the offset of the mention, for faults.
    pub(super) fn named_type(&mut self, name: Name, at: usize) -> Result<Type> {
        let definition = match self.named_types.get(name) {
            Some(NamedType::Read(ty)) => return Ok(ty),
            Some(NamedType::Unread(definition)) => definition,
            Some(NamedType::BeingRead) => {
                return Err(self.bad_name(at, '%', name, "contains itself"));
            }
            None => return Err(self.bad_name(at, '%', name, "is not a defined type")),
        };
        self.named_types.set(name, NamedType::BeingRead);
        let was_in_definition = std::mem::replace(&mut self.in_type_definition, true);
        let ty = self.read_at(definition, |this| this.nested_type(|this| this.type_body(name)))?;
        self.in_type_definition = was_in_definition;
        self.named_types.set(name, NamedType::Read(ty));
        Ok(ty)
    }

    fn type_body(&mut self, name: Name) -> Result<Type> {
        let ty = if self.input.eat_word("opaque") {
            self.module.types.intern(TypeData::Opaque(name.symbol()))
        } else if self.at_struct() {
            self.struct_type(name.symbol())?
        } else {
            self.part_type()?
        };
        self.input.expect_entity()?;
        Ok(ty)
    }

    /// Consumes a typed pointer without reading its pointee, which may be the type that is being
    /// defined. Returns `None` and consumes nothing for any other type, or for a pointer that may
    /// be a handle.
    pub(super) fn pointer_without_pointee(&mut self) -> Result<Option<Type>> {
        let start = self.input;
        let opaque = match self.input.peek() {
            b'%' => self.name(1).map(|name| self.is_opaque(name))?,
            b'<' | b'[' | b'{' => self.input.skip_group().map(|()| false)?,
            _ if self.input.at_type_keyword() => self.input.skip_item().map(|()| false)?,
            _ => return Ok(None),
        };
        let (mut space, mut suffixes) = (None, 0usize);
        while self.input.at_type_suffix() {
            suffixes += 1;
            self.input.skip_arguments()?;
            space =
                self.address_space()?.or(Some(AddressSpace(0))).filter(|_| self.input.eat(b'*'));
        }
        match space {
            Some(space) if !(opaque && suffixes == 1) => return Ok(Some(self.pointer(space))),
            _ => self.input = start,
        }
        Ok(None)
    }

    /// Whether `name` is an opaque struct. An undefined name counts as one, so that the caller goes
    /// on to read it and reports the fault.
    fn is_opaque(&self, name: Name) -> bool {
        match self.named_types.get(name) {
            Some(NamedType::Read(ty)) => matches!(self.module.types[ty], TypeData::Opaque(_)),
            Some(NamedType::Unread(definition)) => {
                let mut body = self.input;
                body.seek(definition);
                body.at_word("opaque")
            }
            Some(NamedType::BeingRead) => false,
            None => true,
        }
    }
}
