//! Works out what LLVM's nodes state and SPIR-V's leave implied: the sizes of arrays, which members are
//! bit fields, and the lists of what each unit and each function declares.

use std::collections::BTreeMap;

use llspv_ir::debug::dwarf::{DW_TAG_array_type, DW_TAG_enumeration_type, DW_TAG_member};
use llspv_ir::debug::{Di, Field, Flags, Kind, Node, SubprogramFlags};
use llspv_ir::{Module, limits};

use crate::lift::Lifter;

impl Lifter<'_> {
    pub(super) fn complete_debug_info(&mut self) {
        let module = &mut *self.b.module;
        let Some(&first_unit) = module.debug.units.first() else { return };
        let mut lists = BTreeMap::<(Di, u8), (Field, Vec<Di>)>::new();
        for id in module.debug.keys() {
            let node = module.debug.get(id);
            let unit = || around(node, Kind::Unit).unwrap_or(first_unit);
            let list = match node.kind {
                Kind::LocalVariable => {
                    around(node, Kind::Subprogram).map(|it| (it, Field::Retained))
                }
                Kind::GlobalPlace if node.get(Field::Variable).number(Field::IsDefinition) != 0 => {
                    Some((
                        around(node.get(Field::Variable), Kind::Unit).unwrap_or(first_unit),
                        Field::Globals,
                    ))
                }
                Kind::Import => Some((unit(), Field::Imports)),
                Kind::Composite if node.tag() == DW_TAG_enumeration_type => {
                    Some((unit(), Field::Enums))
                }
                Kind::Subprogram if node.is_defined_subprogram() => {
                    let (unit, is_optimized) =
                        (unit(), node.subprogram_flags().contains(SubprogramFlags::Optimized));
                    module.debug.set(id, Field::Unit, unit);
                    if is_optimized {
                        module.debug.set(unit, Field::IsOptimized, true);
                    }
                    None
                }
                _ => None,
            };
            if let Some((owner, field)) = list {
                lists.entry((owner, field as u8)).or_insert((field, Vec::new())).1.push(id);
            }
            size_array(module, id);
        }
        for ((owner, _), (field, items)) in lists {
            let list = module.debug.list(&items);
            module.debug.set(owner, field, list);
        }
        // This is for the arrays that come before the type of their elements.
        module.debug.keys().rev().for_each(|id| size_array(module, id));
        for id in module.debug.keys() {
            let node = module.debug.get(id);
            if node.tag() == DW_TAG_member
                && (1..node.get(Field::Type).size_in_bits()).contains(&node.number(Field::Size))
            {
                module.debug.set(id, Field::Flags, (node.flags() | Flags::BitField).bits());
            }
        }
    }
}

/// Returns the innermost node of this kind that a node lies in.
fn around(node: Node, kind: Kind) -> Option<Di> {
    let scopes = std::iter::successors(Some(node), |it| {
        Some(it.get(Field::Scope)).filter(|it| !it.is_null())
    });
    scopes.take(limits::TYPE_DEPTH as usize).find(|it| it.kind == kind).map(|it| it.id)
}

/// Gives an array or a vector its size, which is 0 while that of its elements is not known.
fn size_array(module: &mut Module, id: Di) {
    let node = module.debug.get(id);
    if node.tag() != DW_TAG_array_type {
        return;
    }
    let count = |dimension: Node| {
        let count = module
            .constants
            .signed_bits(&module.types, dimension.get(Field::Count).as_constant()?)?;
        // A vector of three lanes takes the room of four.
        let count = u64::try_from(count).ok()?;
        if node.flags().contains(Flags::Vector) {
            count.checked_next_power_of_two()
        } else {
            Some(count)
        }
    };
    let element = node.get(Field::Type).size_in_bits();
    let size = node
        .get(Field::Elements)
        .items()
        .try_fold(element, |size, it| size.checked_mul(count(it)?));
    module.debug.set(id, Field::Size, size.unwrap_or(0));
}
