//! The rules of LLVM's verifier for each kind of node, beyond what the schema states.

#![allow(non_upper_case_globals, reason = "DWARF's names are used as patterns")]

use rustc_hash::FxHashSet;

use super::check::{Check, require};
use super::dwarf::*;
use super::schema::TYPES;
use super::{DebugInfo, Di, Field, Flags, Kind, Node, expression};
use crate::{Module, Type};

/// Repairs a node whose fields have the kinds that the schema says, or returns its flaw.
pub(super) fn repair(module: &mut Module, id: Di) -> Check {
    let debug = &mut module.debug;
    let node = debug.get(id);
    let kind = node.kind;
    require(has_suitable_tag(node), "a node has a tag that does not suit it")?;
    let holds_code = matches!(kind, Kind::Location | Kind::Block | Kind::BlockFile);
    let is_declaration = |it: Node| it.kind == Kind::Subprogram && !it.is_defined_subprogram();
    require(
        !holds_code || !is_declaration(node.get(Field::Scope)),
        "there is code in a function that is only declared",
    )?;
    let needs_file = TYPES.contains(kind) || kind == Kind::Subprogram;
    if node.number(Field::Line) == 0 || needs_file && node.number(Field::File) == 0 {
        debug.set(id, Field::Line, 0_u64);
        debug.set(id, Field::Column, 0_u64);
    }
    repair_flags(debug, id);
    match kind {
        Kind::Subprogram => return repair_subprogram(debug, id),
        Kind::Unit => return repair_unit(debug, id),
        Kind::Derived => repair_derived(debug, id),
        Kind::Composite => return repair_composite(debug, id),
        Kind::Subrange => return repair_subrange(module, id),
        Kind::File => repair_file(module, id),
        Kind::LocalVariable | Kind::GlobalVariable => {
            let ty = debug.get(id).get(Field::Type);
            require(ty.kind != Kind::Signature, "a variable has the type of a function")?;
            require(!ty.is_null() || kind == Kind::LocalVariable, "a global variable has no type")?;
        }
        Kind::GlobalPlace => {
            let (words, variable) =
                (debug.get(id).get(Field::Expression), debug.get(id).get(Field::Variable));
            let is_valid = expression::argument_count(words.fields) == Some(0)
                && expression::first_release(words.fields) <= 15
                && super::tidy::fits(expression::split(words.fields).1, variable);
            require(is_valid, "a global variable has an invalid expression")?;
            if words.is_null() {
                let empty = debug.expression(&[]);
                debug.set(id, Field::Expression, empty);
            }
        }
        _ => {}
    }
    Ok(())
}

#[rustfmt::skip]
fn has_suitable_tag(node: Node) -> bool {
    let tag = node.tag();
    match node.kind {
        Kind::Basic => matches!(tag, DW_TAG_base_type | DW_TAG_unspecified_type),
        Kind::Derived => matches!(tag,
            DW_TAG_typedef | DW_TAG_pointer_type | DW_TAG_ptr_to_member_type | DW_TAG_reference_type
            | DW_TAG_rvalue_reference_type | DW_TAG_const_type | DW_TAG_immutable_type
            | DW_TAG_volatile_type | DW_TAG_restrict_type | DW_TAG_atomic_type | DW_TAG_member
            | DW_TAG_variable | DW_TAG_inheritance | DW_TAG_friend | DW_TAG_template_alias
        ),
        Kind::Composite => matches!(tag,
            DW_TAG_array_type | DW_TAG_structure_type | DW_TAG_union_type | DW_TAG_class_type
            | DW_TAG_enumeration_type | DW_TAG_variant_part
        ),
        Kind::TemplateValue => matches!(tag,
            DW_TAG_template_value_parameter | DW_TAG_GNU_template_template_param
            | DW_TAG_GNU_template_parameter_pack
        ),
        Kind::Import => matches!(tag, DW_TAG_imported_module | DW_TAG_imported_declaration),
        Kind::Macro => matches!(DwMacinfo(tag.0 as u8), DW_MACINFO_define | DW_MACINFO_undef),
        Kind::MacroFile => DwMacinfo(tag.0 as u8) == DW_MACINFO_start_file,
        _ => true,
    }
}

/// Drops each pair of flags that contradict each other.
fn repair_flags(debug: &mut DebugInfo, id: Di) {
    let pairs = [
        Flags::LValueReference | Flags::RValueReference,
        Flags::TypePassByValue | Flags::TypePassByReference,
        Flags::BigEndian | Flags::LittleEndian,
    ];
    let flags = debug.get(id).flags();
    if let Some(both) = pairs.into_iter().filter(|&pair| flags.contains(pair)).reduce(Flags::union)
    {
        debug.set(id, Field::Flags, (flags - both).bits());
    }
}

fn repair_subprogram(debug: &mut DebugInfo, id: Di) -> Check {
    let node = debug.get(id);
    let (is_defined, flags) = (node.is_defined_subprogram(), node.flags());
    let (has_type, adjustment) =
        (!node.get(Field::Type).is_null(), node.number(Field::ThisAdjustment));
    require(!is_defined || !node.get(Field::Unit).is_null(), "a function has no compile unit")?;
    let declaration = node.get(Field::Declaration);
    let is_declared = is_defined && !declaration.is_null() && !declaration.is_defined_subprogram();
    // A class that linking merges by its identifier cannot hold a definition, only its declaration.
    let is_in_shared_class = node.get(Field::Scope).kind == Kind::Composite
        && !node.get(Field::Scope).get(Field::LinkageName).is_null();
    if !is_declared {
        debug.set(id, Field::Declaration, Di::NULL);
    }
    if is_defined && !is_declared && is_in_shared_class {
        debug.set(id, Field::Scope, Di::NULL);
    }
    if !is_defined {
        debug.set(id, Field::Unit, Di::NULL);
        debug.set(id, Field::Flags, (flags - Flags::AllCallsDescribed).bits());
    }
    if !has_type {
        let unknown = debug.add(Kind::Signature, false, &[]);
        debug.set(id, Field::Type, unknown);
    }
    debug.set(id, Field::ThisAdjustment, i64::from(adjustment as i32).cast_unsigned());
    debug.headers[id].is_distinct = is_defined;
    let mut arguments = FxHashSet::default();
    debug.retain(id, Field::Retained, |item| {
        let owner = if item.kind == Kind::GlobalPlace { item.get(Field::Variable) } else { item };
        let argument = item.number(Field::Argument);
        owner.subprogram() == id && (argument == 0 || arguments.insert(argument))
    });
    Ok(())
}

fn repair_unit(debug: &mut DebugInfo, id: Di) -> Check {
    /// This kind of name table, Apple's, is unknown before LLVM 17.
    const NEWEST_TABLE: u64 = 3;
    let node = debug.get(id);
    require(
        !node.get(Field::File).get(Field::Name).is_null(),
        "a compile unit's file has no name",
    )?;
    if node.number(Field::NameTable) == NEWEST_TABLE {
        debug.set(id, Field::NameTable, 0_u64);
    }
    debug.headers[id].is_distinct = true;
    debug.retain(id, Field::Enums, |item| item.tag() == DW_TAG_enumeration_type);
    debug.retain(id, Field::Retained, |item| !item.is_defined_subprogram());
    Ok(())
}

fn repair_derived(debug: &mut DebugInfo, id: Di) {
    let node = debug.get(id);
    let (tag, extra) = (node.tag(), node.get(Field::Extra).kind);
    let has_suitable_extra = if tag == DW_TAG_ptr_to_member_type {
        TYPES.contains(extra)
    } else {
        extra == Kind::Constant
    };
    if !has_suitable_extra {
        debug.set(id, Field::Extra, Di::NULL);
    }
    match tag {
        DW_TAG_pointer_type | DW_TAG_reference_type | DW_TAG_rvalue_reference_type => return,
        // Newer releases have these tags for a static member and for an alias that is a template.
        DW_TAG_variable => debug.set(id, Field::Tag, DW_TAG_member.0),
        DW_TAG_template_alias => debug.set(id, Field::Tag, DW_TAG_typedef.0),
        _ => {}
    }
    debug.set(id, Field::AddressSpace, 0_u64);
}

fn repair_composite(debug: &mut DebugInfo, id: Di) -> Check {
    let node = debug.get(id);
    let (tag, flags, elements) = (node.tag(), node.flags(), node.get(Field::Elements));
    require(tag != DW_TAG_array_type || !node.get(Field::Type).is_null(), "an array has no type")?;
    if elements.items().len() != 1 || elements.items().any(|it| it.kind != Kind::Subrange) {
        debug.set(id, Field::Flags, (flags - Flags::Vector).bits());
    }
    if tag != DW_TAG_variant_part {
        debug.set(id, Field::Discriminator, Di::NULL);
    }
    Ok(())
}

/// A dimension has either a count, which is -1 if it is unknown, or an upper bound.
fn repair_subrange(module: &mut Module, id: Di) -> Check {
    let Module { debug, constants, types, .. } = module;
    let node = debug.get(id);
    for bound in node.children() {
        let is_valid = match bound.as_constant() {
            Some(constant) => types.int_bits(constants[constant].ty).is_some(),
            None if bound.kind == Kind::Expression => {
                expression::argument_count(bound.fields).is_some()
                    && expression::first_release(bound.fields) <= 15
            }
            None => true,
        };
        require(is_valid, "an array has an invalid bound")?;
    }
    let (count, upper) = (node.get(Field::Count), node.get(Field::UpperBound));
    let number = count.as_constant().and_then(|it| constants.signed_bits(types, it));
    if number.is_some_and(|it| it < -1) || count.is_null() && upper.is_null() {
        let unknown = debug.constant(constants.signed(types, Type::I64, -1));
        debug.set(id, Field::Count, unknown);
    }
    if !debug.get(id).get(Field::Count).is_null() {
        debug.set(id, Field::UpperBound, Di::NULL);
    }
    Ok(())
}

fn repair_file(module: &mut Module, id: Di) {
    const DIGITS: [usize; 4] = [0, 32, 40, 64];
    let file = module.debug.get(id);
    let checksum = &module.symbols[file.text(Field::Checksum)];
    let digits = DIGITS[file.number(Field::ChecksumKind) as usize];
    if checksum.len() != digits || !checksum.iter().all(u8::is_ascii_hexdigit) {
        module.debug.set(id, Field::ChecksumKind, 0_u64);
        module.debug.set(id, Field::Checksum, Di::NULL);
    }
}
