//! Lifts types, their members, and the parameters of templates.

use llspv_ir::debug::dwarf::*;
use llspv_ir::debug::{Di, Field, Flags, Kind};
use llspv_ir::{Fault, Result, Type};
use llspv_spirv::{
    DebugBaseTypeAttributeEncoding as Encoding, DebugCompositeType, DebugTypeQualifier,
    ShaderDebugInfo as Which, StorageClass,
};
use smallvec::smallvec;

use super::operands::{Fields, Operands};
use crate::lift::Lifter;
use crate::lift::ids::Entity;
use crate::target::spirv::debug::sets::{
    COMPOSITES, ENCODINGS, QUALIFIERS, SPACES, SUBRANGE, to_dwarf,
};

/// The types of Fortran's that `NonSemantic.Shader.DebugInfo.200` has, and the IR does not.
const DYNAMIC_ARRAY: Which = Which(202);
const STRING: Which = Which(203);

fn unknown_number() -> Fault {
    Fault::invalid("an enumerant is unknown")
}

impl Lifter<'_> {
    /// Fills the node of a type. That of any other instruction stays null.
    pub(super) fn lift_debug_type(&mut self, node: Di, it: Operands) -> Result<()> {
        let base = (Field::Type, self.debug_node(it.optional(0)).into());
        let (kind, tag, mut fields): (_, _, Fields) = match it.which {
            Which::DebugTypeBasic => {
                let encoding = to_dwarf(&ENCODINGS, Encoding(self.debug_number(it, 2)?));
                let mut fields: Fields =
                    smallvec![(Field::Name, self.debug_text(it.word(0)?).into())];
                fields.extend(encoding.map(|it| (Field::Encoding, it.0.into())));
                fields.extend(encoding.map(|_| (Field::Size, self.debug_integer(it.words[1]))));
                (
                    Kind::Basic,
                    if encoding.is_some() { DW_TAG_base_type } else { DW_TAG_unspecified_type },
                    fields,
                )
            }
            DYNAMIC_ARRAY | STRING | Which::DebugTypeMatrix => {
                (Kind::Basic, DW_TAG_unspecified_type, Fields::new())
            }
            Which::DebugTypePointer => {
                // The Khronos translator has the storage class `0xFFFFFFFF` for a pointer without one.
                let space = to_dwarf(&SPACES, StorageClass(self.debug_number(it, 1)?))
                    .map_or(0, |it| it + 1);
                let flags = self.debug_flags(it, 2)?.1;
                let tag = match flags {
                    _ if flags.contains(Flags::LValueReference) => DW_TAG_reference_type,
                    _ if flags.contains(Flags::RValueReference) => DW_TAG_rvalue_reference_type,
                    _ => DW_TAG_pointer_type,
                };
                let flags = (flags & (Flags::Artificial | Flags::ObjectPointer)).bits().into();
                let size = self.b.module.types.bits(self.size_type());
                (
                    Kind::Derived,
                    tag,
                    smallvec![
                        base,
                        (Field::AddressSpace, space),
                        (Field::Size, size),
                        (Field::Flags, flags)
                    ],
                )
            }
            Which::DebugTypeQualifier => {
                let tag = to_dwarf(&QUALIFIERS, DebugTypeQualifier(self.debug_number(it, 1)?));
                (Kind::Derived, tag.ok_or_else(unknown_number)?, smallvec![base])
            }
            Which::DebugTypedef => (Kind::Derived, DW_TAG_typedef, self.debug_head(it)?),
            Which::DebugTypePtrToMember => (
                Kind::Derived,
                DW_TAG_ptr_to_member_type,
                smallvec![base, (Field::Extra, self.debug_node(it.word(1)?).into())],
            ),
            Which::DebugTypeArray | Which::DebugTypeVector => {
                (Kind::Composite, DW_TAG_array_type, self.array_fields(it)?)
            }
            SUBRANGE => {
                let fields = [Field::LowerBound, Field::UpperBound, Field::Count, Field::Stride]
                    .into_iter()
                    .zip(it.words);
                (
                    Kind::Subrange,
                    DW_TAG_null,
                    fields.map(|(field, &id)| (field, self.bound(id).into())).collect(),
                )
            }
            Which::DebugTypeFunction => {
                let types = Vec::from_iter(it.rest(1).iter().map(|&id| self.debug_node(id)));
                let (types, flags) = (self.b.module.debug.list(&types), self.debug_flags(it, 0)?.1);
                (
                    Kind::Signature,
                    DW_TAG_null,
                    smallvec![(Field::Elements, types.into()), (Field::Flags, flags.bits().into())],
                )
            }
            Which::DebugTypeEnum => {
                (Kind::Composite, DW_TAG_enumeration_type, self.enum_fields(it)?)
            }
            Which::DebugTypeComposite => {
                let tag = to_dwarf(&COMPOSITES, DebugCompositeType(self.debug_number(it, 1)?));
                (Kind::Composite, tag.ok_or_else(unknown_number)?, self.record_fields(it)?)
            }
            Which::DebugTypeMember => (Kind::Derived, DW_TAG_member, self.member_fields(it)?),
            Which::DebugTypeInheritance => {
                let first = usize::from(!it.version.is_non_semantic());
                let (base, offset) =
                    (self.debug_node(it.word(first)?), self.debug_integer(it.word(first + 1)?));
                let flags = self.debug_flags(it, first + 3)?.1.bits().into();
                (
                    Kind::Derived,
                    DW_TAG_inheritance,
                    smallvec![
                        (Field::Type, base.into()),
                        (Field::Offset, offset),
                        (Field::Flags, flags)
                    ],
                )
            }
            Which::DebugTypeTemplateParameter
            | Which::DebugTypeTemplateParameterPack
            | Which::DebugTypeTemplateTemplateParameter => self.template_parameter_fields(it)?,
            _ => return Ok(()),
        };
        fields.push((Field::Tag, tag.0.into()));
        // Two structs without names may be alike and still be two.
        self.b.module.debug.fill_named(node, kind, it.which == Which::DebugTypeComposite, &fields);
        Ok(())
    }

    /// Returns a type for what must have one in LLVM, and has none in the module.
    pub(super) fn unknown_type(&mut self) -> Di {
        self.b.module.debug.add(
            Kind::Basic,
            false,
            &[(Field::Tag, DW_TAG_unspecified_type.0.into())],
        )
    }

    /// Returns the node for a constant, a variable or an expression that bounds an array.
    fn bound(&mut self, id: u32) -> Di {
        match self.debug_constant(id) {
            Some(_) => self.constant_bound(self.debug_integer(id)),
            None => self.debug_node(id),
        }
    }

    fn constant_bound(&mut self, bound: u64) -> Di {
        let module = &mut *self.b.module;
        module.debug.constant(module.constants.number(&module.types, Type::I64, bound))
    }

    fn array_fields(&mut self, it: Operands) -> Result<Fields> {
        let (base, mut counts) = (self.debug_node(it.word(0)?), it.rest(1));
        let base = if base.is_null() { self.unknown_type() } else { base };
        let is_subrange =
            |&id: &u32| self.debug_definition(id).is_some_and(|it| it.which == SUBRANGE);
        let (mut flags, mut dimensions) = (Flags::empty(), Vec::new());
        if it.which == Which::DebugTypeVector {
            let count = self.constant_bound(self.debug_number(it, 1)?.into());
            dimensions.push(self.b.module.debug.add(
                Kind::Subrange,
                false,
                &[(Field::Count, count.into())],
            ));
            flags = Flags::Vector;
        } else if counts.iter().all(is_subrange) {
            dimensions.extend(counts.iter().map(|&id| self.debug_node(id)));
        } else {
            // The Khronos translator follows the counts with as many lower bounds.
            let (first_half, mut lower) = counts.split_at(counts.len() / 2);
            let is_zero = |&id: &u32| self.debug_integer(id) == 0 && self.debug_node(id).is_null();
            if first_half.len() == lower.len()
                && (self.is_from_translator() || lower.iter().all(is_zero))
            {
                counts = first_half;
            } else {
                lower = &[];
            }
            for (index, &count) in counts.iter().enumerate() {
                let lower = lower
                    .get(index)
                    .filter(|&&id| self.debug_integer(id) != 0)
                    .map(|&id| self.bound(id));
                let fields = [
                    (Field::Count, self.bound(count).into()),
                    (Field::LowerBound, lower.unwrap_or_default().into()),
                ];
                dimensions.push(self.b.module.debug.add(Kind::Subrange, false, &fields));
            }
        }
        let dimensions = self.b.module.debug.list(&dimensions).into();
        Ok(smallvec![
            (Field::Type, base.into()),
            (Field::Elements, dimensions),
            (Field::Flags, flags.bits().into())
        ])
    }

    fn enum_fields(&mut self, it: Operands) -> Result<Fields> {
        const MOST_TYPEDEFS: usize = 16;
        let mut fields = self.debug_head(it)?;
        let named = |it: &Operands| {
            self.debug_definition(it.optional(1)).filter(|_| it.which == Which::DebugTypedef)
        };
        let base = std::iter::successors(self.debug_definition(it.words[1]), named)
            .take(MOST_TYPEDEFS)
            .last();
        let encoding =
            base.filter(|it| it.which == Which::DebugTypeBasic).map(|it| self.debug_number(it, 2));
        let is_unsigned = matches!(
            encoding.transpose()?.map(Encoding),
            Some(Encoding::Unsigned | Encoding::UnsignedChar | Encoding::Boolean)
        );
        let mut items = Vec::new();
        for &[value, name] in it.rest(8).as_chunks().0 {
            let module = &*self.b.module;
            let signed = self
                .debug_constant(value)
                .and_then(|it| module.constants.signed_bits(&module.types, it));
            let value = signed
                .filter(|_| !is_unsigned)
                .map_or(self.debug_integer(value), i64::cast_unsigned);
            let item = [
                (Field::Name, self.debug_text(name).into()),
                (Field::Value, value),
                (Field::IsUnsigned, is_unsigned.into()),
            ];
            items.push(self.b.module.debug.add(Kind::Enumerator, false, &item));
        }
        let flags = self.debug_flags(it, 7)?.1 & (Flags::FwdDecl | Flags::EnumClass);
        fields.extend([
            (Field::Size, self.debug_integer(it.word(6)?)),
            (Field::Flags, flags.bits().into()),
        ]);
        fields.push((Field::Elements, self.b.module.debug.list(&items).into()));
        Ok(fields)
    }

    pub(super) fn is_forward_declaration(&self, composite: Operands) -> Result<bool> {
        Ok(self.debug_flags(composite, 8)?.1.contains(Flags::FwdDecl))
    }

    fn record_fields(&mut self, it: Operands) -> Result<Fields> {
        let mut fields = self.debug_head(it)?;
        let members = Vec::from_iter(
            it.rest(9).iter().map(|&id| self.debug_node(id)).filter(|it| !it.is_null()),
        );
        let flags = self.debug_flags(it, 8)?.1 - Flags::Public;
        fields.extend([
            (Field::Type, 0),
            (Field::LinkageName, self.debug_text(it.word(6)?).into()),
            (Field::Size, self.debug_integer(it.word(7)?)),
            (Field::Flags, flags.bits().into()),
            (Field::Elements, self.b.module.debug.list(&members).into()),
        ]);
        Ok(fields)
    }

    fn member_fields(&mut self, it: Operands) -> Result<Fields> {
        let first = 5 + usize::from(!it.version.is_non_semantic());
        let mut fields = Fields::from_slice(&self.debug_place(it, 2)?);
        let value =
            self.debug_constant(it.optional(first + 3)).map(|it| self.b.module.debug.constant(it));
        fields.extend([
            (Field::Name, self.debug_text(it.word(0)?).into()),
            (Field::Type, self.debug_node(it.word(1)?).into()),
            (Field::Scope, if first == 6 { self.debug_node(it.word(5)?).into() } else { 0 }),
            (Field::Offset, self.debug_integer(it.word(first)?)),
            (Field::Size, self.debug_integer(it.word(first + 1)?)),
            (Field::Flags, self.debug_flags(it, first + 2)?.1.bits().into()),
            (Field::Extra, value.unwrap_or_default().into()),
        ]);
        Ok(fields)
    }

    /// Makes a struct the scope of its members, which only OpenCL's set states. A member without a name
    /// whose type is a struct with one is a base class, as llspv writes it in `NonSemantic.Shader.DebugInfo.100`.
    pub(super) fn adopt_members(&mut self, record: Di) {
        let debug = &mut self.b.module.debug;
        let elements = debug.get(record).get(Field::Elements).items();
        let orphans =
            elements.filter(|it| it.kind == Kind::Derived && it.get(Field::Scope).is_null());
        for id in Vec::from_iter(orphans.map(|it| it.id)) {
            let (member, ty) = (debug.get(id), debug.get(id).get(Field::Type));
            let is_record = [DW_TAG_class_type, DW_TAG_structure_type].contains(&ty.tag());
            if member.get(Field::Name).is_null() && is_record && !ty.get(Field::Name).is_null() {
                let fields = [Field::Type, Field::Offset, Field::Flags]
                    .map(|field| (field, member.number(field)));
                debug.fill_named(id, Kind::Derived, false, &fields);
                debug.set(id, Field::Tag, DW_TAG_inheritance.0);
            }
            debug.set(id, Field::Scope, record);
        }
    }

    fn template_parameter_fields(&mut self, it: Operands) -> Result<(Kind, DwTag, Fields)> {
        let name = (Field::Name, self.debug_text(it.word(0)?).into());
        let (tag, ty, value) = if it.which == Which::DebugTypeTemplateParameter {
            let ty = self.debug_node(it.word(1)?);
            let Some(value) = self.debug_constant(it.word(2)?) else {
                let is_type = self.ids.get(it.words[2]).entity.value().is_none();
                let kind = if is_type { Kind::TemplateType } else { Kind::TemplateValue };
                return Ok((
                    kind,
                    DW_TAG_template_value_parameter,
                    smallvec![name, (Field::Type, ty.into())],
                ));
            };
            (DW_TAG_template_value_parameter, ty, self.b.module.debug.constant(value))
        } else if self.ids.get(it.word(1)?).entity == Entity::Other {
            // The Khronos translator swaps the opcodes for a pack and for a template template parameter, so
            // the operands decide which this is.
            (DW_TAG_GNU_template_template_param, Di::NULL, self.debug_text(it.words[1]))
        } else {
            let items = Vec::from_iter(it.rest(4).iter().map(|&id| self.debug_node(id)));
            (DW_TAG_GNU_template_parameter_pack, Di::NULL, self.b.module.debug.list(&items))
        };
        Ok((
            Kind::TemplateValue,
            tag,
            smallvec![name, (Field::Type, ty.into()), (Field::Value, value.into())],
        ))
    }
}
