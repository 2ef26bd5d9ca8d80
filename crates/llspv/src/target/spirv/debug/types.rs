//! Gathers the operands of types, of their members, and of the parameters of templates.

#![allow(non_upper_case_globals, reason = "DWARF's names are used as patterns")]

use llspv_ir::debug::dwarf::*;
use llspv_ir::debug::{Field, Flags, Kind, Node};
use llspv_ir::{Type, limits};
use llspv_spirv::{
    Capability, DebugInfoFlags, Limit, ShaderDebugInfo as Instruction, StorageClass,
};
use smallvec::{SmallVec, smallvec};

use super::declarations::{Declaration, Declarer};
use super::sets::{COMPOSITES, ENCODINGS, QUALIFIERS, SPACES, SUBRANGE, to_spirv};
use super::{Words, integer, is_kernel};
use crate::options::DebugInfoVersion;

/// How many items of a list fit in one instruction, at two words each. Any more are left out.
const MOST_ITEMS: usize = (Limit::INSTRUCTION_WORDS.maximum as usize - 16) / 2;

/// A struct whose members are being written.
pub(super) struct Open {
    parent: u32,
    /// The declaration that stands for the struct in the types of its members, once one has needed it.
    stand_in: Option<u32>,
}

/// Whether a node is a struct, a class or a union.
pub(super) fn is_record(node: Node) -> bool {
    node.kind == Kind::Composite && to_spirv(&COMPOSITES, node.tag()).is_some()
}

/// Returns the first type that is no typedef, from this one on.
fn without_typedefs(ty: Node) -> Node {
    ty.derivation().find(|it| it.tag() != DW_TAG_typedef).unwrap_or_else(|| ty.at(0))
}

/// Returns the type that is written in place of `ty`, which is that itself unless SPIR-V lacks its kind.
/// Returns `None` for `void`, and for what is no type of a value.
pub(super) fn written_as(ty: Node) -> Option<Node> {
    let is_transparent = |it: &Node| matches!(it.tag(), DW_TAG_typedef | DW_TAG_immutable_type);
    // The validator allows a typedef only of a basic type.
    if ty.tag() == DW_TAG_typedef && without_typedefs(ty).kind == Kind::Basic {
        return Some(ty);
    }
    ty.derivation().find(|it| !is_transparent(it)).filter(|it| match it.kind {
        Kind::Basic | Kind::Signature => true,
        Kind::Derived => !matches!(it.tag(), DW_TAG_member | DW_TAG_inheritance | DW_TAG_friend),
        Kind::Composite => it.tag() != DW_TAG_variant_part,
        _ => false,
    })
}

impl<'d> Declarer<'_, '_, 'd> {
    /// Returns the id of a type.
    pub(super) fn ty(&mut self, ty: Node) -> u32 {
        match written_as(ty) {
            Some(ty) => self.need(ty),
            None => self.out.none(self.w),
        }
    }

    /// Returns a constant for a size or an offset in bits. One that is too large for the module is 0.
    fn bits(&mut self, bits: u64) -> u32 {
        match u32::try_from(bits) {
            Ok(bits) => self.out.constant(self.w, bits),
            Err(_) => integer(self.w, bits).unwrap_or_else(|| self.w.u32(0).get()),
        }
    }

    pub(super) fn type_declaration(&mut self, node: Node<'d>) -> Declaration {
        let base = node.get(Field::Type);
        match (node.kind, node.tag()) {
            (Kind::Signature, _) => self.signature(node),
            (Kind::TemplateType | Kind::TemplateValue, _) => self.template_parameter(node),
            (Kind::Basic, DW_TAG_base_type) => {
                let encoding = to_spirv(&ENCODINGS, DwAte(node.number(Field::Encoding) as u8));
                self.basic(node, encoding.map_or(0, |it| it.0))
            }
            (_, DW_TAG_pointer_type | DW_TAG_reference_type | DW_TAG_rvalue_reference_type) => {
                self.pointer(node)
            }
            (_, tag) if let Some(qualifier) = to_spirv(&QUALIFIERS, tag) => (
                Instruction::DebugTypeQualifier,
                smallvec![self.ty(base), self.number(qualifier.0)],
            ),
            (_, DW_TAG_typedef) => {
                let base = self.need(without_typedefs(node));
                (Instruction::DebugTypedef, self.head(node, base))
            }
            (_, DW_TAG_ptr_to_member_type) if is_record(node.get(Field::Extra)) => (
                Instruction::DebugTypePtrToMember,
                smallvec![self.ty(base), self.need(node.get(Field::Extra))],
            ),
            (_, DW_TAG_member | DW_TAG_inheritance) => self.member(node),
            (_, DW_TAG_array_type) => self.array(node).unwrap_or_else(|| self.basic(node, 0)),
            (_, DW_TAG_enumeration_type) => self.enumeration(node),
            _ if is_record(node) => self.record(node),
            _ => self.basic(node, 0),
        }
    }

    /// With the encoding 0, this is a type of which only the name is known.
    fn basic(&mut self, node: Node, encoding: u32) -> Declaration {
        let size = self.bits(node.number(Field::Size));
        let mut operands: Words =
            smallvec![self.text(node, Field::Name), size, self.number(encoding)];
        if self.out.version.is_non_semantic() {
            operands.push(self.number(0));
        }
        (Instruction::DebugTypeBasic, operands)
    }

    fn pointer(&mut self, node: Node) -> Declaration {
        let space =
            node.number(Field::AddressSpace).checked_sub(1).and_then(|it| to_spirv(&SPACES, it));
        // As a literal, the class needs its capability, which debug information must not add.
        let may_be_generic =
            self.out.version.is_non_semantic() || self.w.spirv.has(Capability::GenericPointer);
        let class = space
            .filter(|&it| is_kernel(self.w) && (may_be_generic || it != StorageClass::Generic));
        let flags = match node.tag() {
            DW_TAG_reference_type => DebugInfoFlags::FlagLValueReference,
            DW_TAG_rvalue_reference_type => DebugInfoFlags::FlagRValueReference,
            _ => DebugInfoFlags::None,
        };
        let (base, class) =
            (self.ty(node.get(Field::Type)), class.unwrap_or(StorageClass::Function));
        (
            Instruction::DebugTypePointer,
            smallvec![base, self.number(class.0), self.flags(node, flags)],
        )
    }

    fn signature(&mut self, node: Node) -> Declaration {
        let mut types =
            node.get(Field::Elements).items().take(Limit::PARAMETERS.maximum as usize + 1);
        let result =
            types.next().and_then(written_as).map_or(self.out.void.get(), |it| self.need(it));
        let mut operands: Words = smallvec![self.flags(node, DebugInfoFlags::None), result];
        operands.extend(types.map(|ty| self.ty(ty)));
        (Instruction::DebugTypeFunction, operands)
    }

    /// Returns `None` if the length of a dimension cannot be said.
    fn array(&mut self, node: Node) -> Option<Declaration> {
        /// The most lanes that the validator allows. A longer vector is written as an array.
        const MOST_LANES: u64 = 4;
        const UNKNOWN: u64 = u64::MAX;
        let module = &*self.w.module;
        let count = |dimension: Node| {
            let count = dimension.get(Field::Count).as_constant();
            count
                .and_then(|it| module.constants.signed_bits(&module.types, it))
                .map_or(UNKNOWN, i64::cast_unsigned)
        };
        let dimensions = node.get(Field::Elements).items().take(limits::TYPE_DEPTH as usize);
        let (counts, base) =
            (SmallVec::<[u64; 4]>::from_iter(dimensions.map(count)), node.get(Field::Type));
        if let [lanes @ 1..=MOST_LANES] = counts[..]
            && node.flags().contains(Flags::Vector)
            && without_typedefs(base).kind == Kind::Basic
        {
            let operands = smallvec![self.need(without_typedefs(base)), self.number(lanes as u32)];
            return Some((Instruction::DebugTypeVector, operands));
        }
        let may_be_empty = self.out.version.is_non_semantic();
        let constant = |&count: &u64| match count as u32 {
            0 if !may_be_empty => integer(self.w, UNKNOWN),
            _ => integer(self.w, count),
        };
        let counts = counts.iter().map(constant).collect::<Option<Words>>()?;
        let (mut operands, (&outermost, inner)): (Words, _) =
            (smallvec![self.ty(base)], counts.split_first()?);
        if !self.is_ready() {
            return Some((Instruction::DebugTypeArray, operands));
        }
        if self.out.version == DebugInfoVersion::NonSemantic200 {
            let [lower, upper] = [self.number(0), self.out.none(self.w)];
            operands.extend(
                counts
                    .iter()
                    .map(|&count| self.out.declare(self.w, SUBRANGE, &[lower, upper, count])),
            );
            return Some((Instruction::DebugTypeArray, operands));
        }
        // The Khronos translator reads half of a list of counts as lower bounds, so the dimensions nest.
        for &count in inner.iter().rev() {
            operands[0] =
                self.out.declare(self.w, Instruction::DebugTypeArray, &[operands[0], count]);
        }
        operands.push(outermost);
        Some((Instruction::DebugTypeArray, operands))
    }

    fn enumeration(&mut self, node: Node) -> Declaration {
        let base = self.ty(node.get(Field::Type));
        let mut operands = self.head(node, base);
        // The validator allows no size of 0, which is that of an enum that is only declared.
        let size = [node.number(Field::Size), node.get(Field::Type).size_in_bits(), 32];
        let size =
            size.into_iter().find(|&it| it != 0 && it <= u32::MAX.into()).unwrap_or_default();
        operands.extend([self.bits(size), self.flags(node, DebugInfoFlags::None)]);
        let items = node.get(Field::Elements).items().filter(|it| it.kind == Kind::Enumerator);
        for item in items.take(MOST_ITEMS) {
            let value = item.number(Field::Value);
            let narrow = (size <= 32).then_some(value as u32);
            if let Some(value) = integer(self.w, value).or_else(|| Some(self.w.u32(narrow?).get()))
            {
                operands.extend([value, self.text(item, Field::Name)]);
            }
        }
        (Instruction::DebugTypeEnum, operands)
    }

    fn record(&mut self, node: Node<'d>) -> Declaration {
        let parent =
            self.open.get(&node.id).map(|it| it.parent).unwrap_or_else(|| self.parent(node));
        if !self.is_ready() {
            return (Instruction::DebugTypeComposite, Words::new());
        }
        let mut operands =
            self.record_head(node, parent, node.number(Field::Size), DebugInfoFlags::None);
        // A method's declaration cannot be a member. It is written with the method's definition.
        let is_written = |item: &Node| self.is_data_member(*item) || is_plain_base(node, *item);
        let members = SmallVec::<[Node; 16]>::from_iter(
            node.get(Field::Elements).items().filter(is_written).take(MOST_ITEMS),
        );
        if self.out.version.is_non_semantic() {
            self.open.entry(node.id).or_insert(Open { parent, stand_in: None });
            operands.extend(members.into_iter().map(|member| self.need(member)));
        } else {
            for member in members {
                self.owners.entry(member.id).or_insert(node.id);
                self.later.push(member.id);
                operands.push(self.out.id(self.w, member.id).get());
            }
        }
        if self.is_ready() {
            self.templates.push(node.id);
        }
        (Instruction::DebugTypeComposite, operands)
    }

    fn record_head(&mut self, node: Node, parent: u32, size: u64, flags: DebugInfoFlags) -> Words {
        let tag = to_spirv(&COMPOSITES, node.tag()).map_or(0, |it| it.0);
        let (name, [source, line, column]) =
            (self.text(node, Field::Name), self.out.place_of(self.w, node));
        let rest = [self.text(node, Field::LinkageName), self.bits(size), self.flags(node, flags)];
        [name, self.number(tag), source, line, column, parent].into_iter().chain(rest).collect()
    }

    /// Returns what stands for a struct in the types of its own members. A non-semantic set cannot refer
    /// ahead, and a debugger finds the definition by its name.
    #[cold]
    pub(super) fn forward_declaration(&mut self, node: Node) -> u32 {
        let Open { parent, stand_in } = self.open[&node.id];
        let id = stand_in.unwrap_or_else(|| {
            let operands = self.record_head(node, parent, 0, DebugInfoFlags::FlagFwdDecl);
            self.out.declare(self.w, Instruction::DebugTypeComposite, &operands)
        });
        self.open.insert(node.id, Open { parent, stand_in: Some(id) });
        id
    }

    pub(super) fn is_data_member(&self, node: Node) -> bool {
        let fits = |field| {
            node.number(field) <= u32::MAX.into()
                || is_kernel(self.w) && self.w.size_type == Type::I64
        };
        node.tag() == DW_TAG_member && fits(Field::Offset) && fits(Field::Size)
    }

    fn member(&mut self, node: Node<'d>) -> Declaration {
        let (base, is_base) = (node.get(Field::Type), node.tag() == DW_TAG_inheritance);
        let size = if is_base { base.size_in_bits() } else { node.number(Field::Size) };
        let layout = [
            self.bits(node.number(Field::Offset)),
            self.bits(size),
            self.flags(node, DebugInfoFlags::None),
        ];
        let owner =
            self.owners.get(&node.id).map_or(node.get(Field::Scope), |&it| self.out.info.get(it));
        let (ty, owner) =
            (self.ty(base), (!self.out.version.is_non_semantic()).then(|| self.need(owner)));
        // The validator refuses the form of a base class in `NonSemantic.Shader.DebugInfo.100`. A debugger
        // looks into a member that has no name just as well.
        if is_base && self.out.version != DebugInfoVersion::NonSemantic100 {
            return (
                Instruction::DebugTypeInheritance,
                owner.into_iter().chain([ty]).chain(layout).collect(),
            );
        }
        let (name, place) = (self.text(node, Field::Name), self.out.place_of(self.w, node));
        let mut operands =
            Words::from_iter([name, ty].into_iter().chain(place).chain(owner).chain(layout));
        if node.flags().contains(Flags::StaticMember) {
            operands.extend(self.constant(node.get(Field::Extra)));
        }
        (Instruction::DebugTypeMember, operands)
    }

    /// Returns an `OpConstant` for the value of a static member or of a template's parameter.
    fn constant(&mut self, value: Node) -> Option<u32> {
        let (module, constant) = (&*self.w.module, value.as_constant()?);
        let (ty, bits) = (module.constants[constant].ty, module.constants.bits(constant)?);
        match ty {
            Type::FLOAT => Some(self.w.constant(constant).id.get()),
            Type::I64 if bits >> 31 == 1 => None,
            _ if ty == Type::I64 || module.types.int_bits(ty).is_some_and(|it| it <= 32) => {
                integer(self.w, bits)
            }
            _ => self.w.has_values_of(ty).then(|| self.w.constant(constant).id.get()),
        }
    }

    /// Says that a function or a struct is an instance of a template, if it is one. Returns false if that
    /// has to wait for the nodes on the stack.
    pub(super) fn template(&mut self, target: Node<'d>) -> bool {
        let mut operands: Words = smallvec![self.need(target)];
        for parameter in
            target.get(Field::TemplateParameters).items().take(Limit::PARAMETERS.maximum as usize)
        {
            // The validator allows no pack, so its items take its place.
            let pack = parameter
                .get(Field::Value)
                .items()
                .take(MOST_ITEMS / Limit::PARAMETERS.maximum as usize);
            for item in [parameter].into_iter().chain(pack) {
                if item.kind == Kind::TemplateType
                    || self.constant(item.get(Field::Value)).is_some()
                {
                    operands.push(self.need(item));
                }
            }
        }
        if self.is_ready() && operands.len() > 1 {
            self.out.declare(self.w, Instruction::DebugTypeTemplate, &operands);
        }
        self.is_ready()
    }

    fn template_parameter(&mut self, node: Node) -> Declaration {
        let value = self.constant(node.get(Field::Value)).unwrap_or_else(|| self.out.none(self.w));
        let (name, [source, line, column]) =
            (self.text(node, Field::Name), self.out.place_of(self.w, node));
        let operands = smallvec![name, self.ty(node.get(Field::Type)), value, source, line, column];
        (Instruction::DebugTypeTemplateParameter, operands)
    }
}

/// Whether an element of a struct is a base class at a fixed offset.
fn is_plain_base(record: Node, element: Node) -> bool {
    let is_class = |it: Node| is_record(it) && it.tag() != DW_TAG_union_type;
    element.tag() == DW_TAG_inheritance
        && !element.flags().contains(Flags::Virtual)
        && is_class(record)
        && written_as(element.get(Field::Type)).is_some_and(is_class)
}
