//! Reads the records of the module block: the target, variables, functions and aliases.
//!
//! Initializers, aliasees and bodies come later in the file than the records that declare them, so
//! they are noted in [`Pending`].

use std::collections::VecDeque;

use llspv_ir::{
    AddressSpace, Alias, AliasData, Align, CallingConvention, Constant, ConstantKind, DataLayout,
    Fault, Func, Function, Global, GlobalVariable, Linkage, Result, Symbol, Type, Visibility,
};

use super::codes::{self, module};
use super::record::{Operands, Record};
use super::stream::Codes;
use super::{Operand, Reader, corrupt, lookup, truncated, undefined};
use crate::opened::{GlobalValue, Selection};
use crate::upgrade;

pub(super) const WANTED: Codes = Codes::of(&[
    module::VERSION,
    module::TRIPLE,
    module::DATA_LAYOUT,
    module::SECTION,
    module::COMDAT,
    module::GLOBAL,
    module::FUNCTION,
    module::ALIAS,
    module::IFUNC,
    module::SOURCE_FILENAME,
]);

/// What the module's records leave to be used or resolved later.
#[derive(Clone, Default)]
pub(super) struct Pending {
    has_layout: bool,
    /// The functions whose bodies are still to come, in their order.
    pub bodies: VecDeque<Func>,
    sections: Vec<Symbol>,
    pub initializers: Vec<(Global, u64)>,
    aliasees: Vec<(Alias, u64)>,
}

/// The type in [`Reader::values`] of a function that was left out, with its calls.
pub(super) const DROPPED: Type = Type::VOID;

/// How many operands the name of a value takes, if there is a string table.
const NAME_OPERANDS: usize = 2;

// These are places in the record of a function, counted from the end of its name.
const IS_PROTOTYPE: usize = 2;
const COMDAT_OF_FUNCTION: usize = 12;

impl<'a> Reader<'a> {
    pub(super) fn module_record(&mut self, code: u32, mut record: Record) -> Result<()> {
        match code {
            module::VERSION => match record.next()? {
                // The producer has been named since LLVM 3.8.
                1 if !self.producer.is_empty() && self.old_names.is_some() => {}
                0 | 1 => return Err(self.unsupported("bitcode from before LLVM 3.8")),
                2 if self.string_table.is_some() => {}
                2 => return Err(truncated()),
                version => return Err(self.unknown("format version", version)),
            },
            module::TRIPLE => self.module.triple = self.symbol(record),
            module::SOURCE_FILENAME => self.module.source_filename = self.symbol(record),
            module::DATA_LAYOUT => self.data_layout(record)?,
            module::SECTION => {
                let section = self.symbol(record);
                self.globals.sections.push(section);
            }
            module::COMDAT if self.comdats.is_some() => self.comdat(record)?,
            module::GLOBAL => self.global(record)?,
            module::FUNCTION => {
                if let Some(func) = self.declare_function(record)? {
                    self.expect_body(func, record);
                }
            }
            module::ALIAS => self.alias(record)?,
            module::ASM => return Err(self.unsupported("`module asm`")),
            module::IFUNC => {
                let name = self.name(&mut record)?;
                let name = self.module.symbols.display(name);
                return Err(self.unsupported(&format!("the `ifunc` `{name}`")));
            }
            _ => {}
        }
        Ok(())
    }

    fn data_layout(&mut self, record: Record) -> Result<()> {
        if std::mem::replace(&mut self.globals.has_layout, true) {
            return Err(corrupt("it has two data layouts"));
        }
        let layout = DataLayout::parse(record.text(&mut self.text));
        let layout = layout.map_err(|error| corrupt(&error.to_string()))?;
        self.module.types.set_data_layout(layout);
        // Types come first in bitcode, so their sizes were measured under another layout.
        self.module.types.keys().try_for_each(|ty| self.module.types.check_limits(ty))
    }

    /// Reads the name of the next value, which is written as an offset and a length in the string
    /// table if there is one.
    fn name(&mut self, record: &mut Record) -> Result<Symbol> {
        if let Some(names) = &self.old_names {
            return Ok(names.get(&(self.values.len() as u64)).copied().unwrap_or_default());
        }
        let name = self.name_in_table(record.take(NAME_OPERANDS as u64)?);
        let name = name.ok_or_else(|| undefined("a name"))?;
        self.spend(name.len()).map(|()| self.module.symbols.intern(name))
    }

    /// Returns the part of the string table that the first operands of a record name.
    #[inline]
    pub(super) fn name_in_table(&self, record: Record) -> Option<&'a [u8]> {
        let &[start, len, ..] = record.0 else { return None };
        self.string_table?.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(len).ok()?)
    }

    fn comdat(&mut self, mut record: Record) -> Result<()> {
        let (name, code) = if self.old_names.is_some() {
            let (code, len) = (record.next()?, record.next()?);
            (self.symbol(record.take(len)?), code)
        } else {
            (self.name(&mut record)?, record.next()?)
        };
        let row = Selection::ALL.get((code as usize).wrapping_sub(1));
        let selection = row.ok_or_else(|| self.unknown("kind of comdat", code))?.0;
        self.comdats.get_or_insert_default().declared.push((name, selection));
        Ok(())
    }

    /// Puts `member` into the comdat of this number, which counts from 1. Zero is none.
    fn join_comdat(&mut self, member: GlobalValue, number: u64) -> Result<()> {
        if let Some((comdats, index)) = self.comdats.as_mut().zip(number.checked_sub(1)) {
            comdats.of_member.insert(member, lookup(&comdats.declared, index, "a comdat")?.0);
        }
        Ok(())
    }

    fn linkage(&self, code: u64) -> Result<Linkage> {
        codes::linkage(code).ok_or_else(|| self.unknown("linkage", code))
    }

    fn visibility(&self, code: u64) -> Result<Visibility> {
        codes::visibility(code).ok_or_else(|| self.unknown("visibility", code))
    }

    pub(super) fn define_constant(&mut self, constant: Constant) {
        self.values
            .push(Operand { value: constant.into(), ty: self.module.constants[constant].ty });
    }

    fn global(&mut self, mut record: Record) -> Result<()> {
        const COMDAT: usize = 5;
        const ATTRIBUTES: usize = 9;
        let name = self.name(&mut record)?;
        let value_type = self.ty(record.next()?)?;
        let (flags, initializer) = (record.next_u32()?, record.next()?);
        let attributes = self.attribute_list(record.at_or_zero(ATTRIBUTES))?;
        let variable = GlobalVariable {
            is_constant: flags & 1 != 0,
            linkage: self.linkage(record.next()?)?,
            align: alignment(record.next()?)?,
            section: match record.next()?.checked_sub(1) {
                Some(index) => *lookup(&self.globals.sections, index, "a section")?,
                None => Symbol::EMPTY,
            },
            visibility: self.visibility(record.at_or_zero(0))?,
            thread_local: record.at_or_zero(1) != 0,
            externally_initialized: record.at_or_zero(3) != 0,
            attributes: upgrade::only_strings(&mut self.module, attributes),
            ..GlobalVariable::new(name, value_type, AddressSpace(flags >> 2))
        };
        let global = self.module.globals.push(variable);
        self.join_comdat(GlobalValue::Variable(global), record.at_or_zero(COMDAT))?;
        self.globals.initializers.extend(initializer.checked_sub(1).map(|id| (global, id)));
        let address = self.module.global_address(global);
        self.define_constant(address);
        Ok(())
    }

    /// Returns how many operands [`Self::can_be_declared_later`] and [`Self::expect_body`] need.
    pub(super) fn telling_operands(&self) -> usize {
        let has_comdats = self.comdats.as_ref().is_some_and(|it| !it.declared.is_empty());
        NAME_OPERANDS + 1 + if has_comdats { COMDAT_OF_FUNCTION } else { IS_PROTOTYPE }
    }

    /// Whether the function of a library's record can stay out of the module until something refers
    /// to it. The linker has to see all of a comdat, and the upgrade all intrinsics.
    pub(super) fn can_be_declared_later(&self, record: Record) -> bool {
        let is_plain = |name: &[u8]| !name.starts_with(b"llvm.");
        record.at_or_zero(NAME_OPERANDS + COMDAT_OF_FUNCTION) == 0
            && self.name_in_table(record).is_some_and(is_plain)
    }

    /// Notes that a block is to come for `func`, if its record says that it is defined.
    pub(super) fn expect_body(&mut self, func: Func, record: Record) {
        let is_prototype = IS_PROTOTYPE + if self.old_names.is_some() { 0 } else { NAME_OPERANDS };
        self.globals.bodies.extend((record.at_or_zero(is_prototype) == 0).then_some(func));
    }

    /// Defines the next value as a function, and returns that unless it is left out.
    pub(super) fn declare_function(&mut self, mut record: Record) -> Result<Option<Func>> {
        const VISIBILITY: usize = 2;
        const PROLOGUE: usize = 5;
        const COMDAT: usize = 7;
        const PREFIX: usize = 8;
        const SPACE: usize = 11;
        let name = self.name(&mut record)?;
        let type_id = record.next()?;
        let signature = self.ty(type_id)?;
        if self.module.types.signature(signature).is_none() {
            return Err(self.wrong_type(signature, "a function"));
        }
        let (convention, is_defined) = (record.next()?, record.next()? == 0);
        let (linkage, attributes) = (record.next()?, record.next()?);
        let space = AddressSpace(record.at_or_zero(SPACE) as u32);
        if !is_defined && upgrade::is_dropped(&self.module.symbols[name]) {
            let poison = self.module.constants.poison(self.module.types.pointer(space));
            let ty = match &self.module.symbols[name] {
                b"llvm.dbg.declare" => super::debug::DECLARE,
                b"llvm.dbg.value" | b"llvm.dbg.assign" | b"llvm.dbg.label" => {
                    super::debug::DESCRIBE
                }
                _ => DROPPED,
            };
            self.values.push(Operand { value: poison.into(), ty });
            return Ok(None);
        }
        for (index, construct) in [(PROLOGUE, "`prologue` data"), (PREFIX, "`prefix` data")] {
            if record.at_or_zero(index) != 0 {
                let name = self.module.symbols.display(name);
                return Err(self.unsupported(&format!("{construct} in function `{name}`")));
            }
        }
        let function = Function {
            space,
            linkage: self.linkage(linkage)?,
            visibility: self.visibility(record.at_or_zero(VISIBILITY))?,
            convention: CallingConvention(convention as u16),
            attributes: self.attribute_list(attributes)?,
            pointee_hints: self.pointee_hints(type_id)?,
            ..Function::new(name, signature)
        };
        let func = self.module.functions.push(function);
        self.join_comdat(GlobalValue::Function(func), record.at_or_zero(COMDAT))?;
        let address = self.module.function_address(func);
        self.define_constant(address);
        Ok(Some(func))
    }

    fn alias(&mut self, mut record: Record) -> Result<()> {
        let name = self.name(&mut record)?;
        let value_type = self.ty(record.next()?)?;
        let space = AddressSpace(record.next_u32()?);
        let alias = self.module.aliases.next_key();
        let pointer = self.module.types.pointer(space);
        let address = self.module.constants.intern(pointer, ConstantKind::Alias(alias));
        self.globals.aliasees.push((alias, record.next()?));
        let data = AliasData {
            name,
            value_type,
            space,
            linkage: self.linkage(record.next()?)?,
            visibility: self.visibility(record.next_or_zero())?,
            aliasee: address,
        };
        self.module.aliases.push(data);
        self.define_constant(address);
        Ok(())
    }

    pub(super) fn finish_globals(&mut self) -> Result<()> {
        if !self.globals.bodies.is_empty() {
            return Err(corrupt("the body of a function is missing"));
        }
        for (global, id) in std::mem::take(&mut self.globals.initializers) {
            self.module.globals[global].initializer = Some(self.constant(id)?);
        }
        for (alias, id) in std::mem::take(&mut self.globals.aliasees) {
            self.module.aliases[alias].aliasee = self.constant(id)?;
        }
        Ok(())
    }

    pub(super) fn constant(&mut self, id: u64) -> Result<Constant> {
        self.make_value(id as usize)?;
        lookup(&self.values, id, "a value")?.value.constant().ok_or_else(|| undefined("a constant"))
    }
}

/// Decodes an alignment, which is written as its logarithm plus one, or as zero if there is none.
#[inline(always)]
pub(super) fn alignment(code: u64) -> Result<Option<Align>> {
    #[cold]
    fn impossible() -> Fault {
        corrupt("an alignment is impossible")
    }
    code.checked_sub(1).map(|log2| Align::from_log2(log2).ok_or_else(impossible)).transpose()
}
