//! Gives debug information the forms of one release.

use llspv_ir::debug::{DebugInfo, Di, Field, Kind, Node, Record, Role, expression, tidy};
use llspv_ir::{Function, Module, Type, Value};
use rustc_hash::FxHashMap;

use crate::write::handles::is_handle;
use crate::write::release::{Choice, Release};

/// The first release in which a subprogram lists its own imports.
const LOCAL_IMPORTS: Release = Release(17);
/// The first in which a subprogram lists its types and static variables, and their unit may not.
const LOCAL_GLOBALS: Release = Release(23);
/// The first in which some files may have their text, and others not.
const MIXED_SOURCES: Release = Release(18);

fn records(module: &Module) -> impl Iterator<Item = &Record> {
    module.bodies().flat_map(|(_, body)| &body.records)
}

/// Notes the release that the expressions need.
pub(in crate::write) fn prefer_release(module: &Module, choice: &mut Choice) {
    let needed = |it: &Record| expression::first_release(module.debug.get(it.expression).fields);
    records(module).map(needed).for_each(|first| choice.prefer(Release(first)));
}

/// `has_calls` says whether records are written as calls, whose callees are then declared.
pub(in crate::write) fn adapt(module: &mut Module, release: Release, has_calls: bool) {
    forget_unwritable_values(module, release);
    tidy(module);
    place_local_entities(&mut module.debug, release);
    let debug = &mut module.debug;
    let files = Vec::from_iter(debug.nodes_of(Kind::File).map(|file| file.id));
    if release < MIXED_SOURCES && files.iter().any(|&it| debug.get(it).get(Field::Source).is_null())
    {
        files.into_iter().for_each(|file| debug.set(file, Field::Source, Di::NULL));
    }
    if has_calls {
        declare_intrinsics(module);
    }
}

fn forget_unwritable_values(module: &mut Module, release: Release) {
    for func in module.functions.keys() {
        let Some(mut body) = module.functions[func].body.take() else { continue };
        let is_writable = |value: &Value| {
            let Some(constant) = value.constant() else { return true };
            let (constants, ty) = (&module.constants, module.constants[constant].ty);
            let is_simple = !module.types.is_aggregate(ty) && !is_handle(module, ty);
            is_simple && constants.is_literal(constant) || constants.global(constant).is_some()
        };
        for record in &mut body.records {
            let first = expression::first_release(module.debug.get(record.expression).fields);
            if first > release.0 || !record.values.iter().all(is_writable) {
                record.values.clear();
            }
        }
        module.functions[func].body = Some(body);
    }
}

/// Moves what is declared inside a function, other than its variables and labels, to the list that the
/// release wants it in: that of the subprogram, or one of those of its unit.
fn place_local_entities(debug: &mut DebugInfo, release: Release) {
    let subprogram_of = |item: Node| match item.kind {
        Kind::GlobalPlace => item.get(Field::Variable).subprogram(),
        _ => item.subprogram(),
    };
    let is_retained = |item: Node| match item.kind {
        Kind::LocalVariable | Kind::Label => true,
        Kind::Import => release >= LOCAL_IMPORTS,
        _ => release >= LOCAL_GLOBALS,
    };
    let (mut moved, mut order) = (FxHashMap::<_, Vec<Di>>::default(), Vec::new());
    let mut add = |list: (Di, Field), item: Node| {
        let items = moved.entry((list.0, list.1 as u8)).or_default();
        order.extend(items.is_empty().then_some(list));
        items.push(item.id);
        false
    };
    for id in debug.keys() {
        match debug.get(id).kind {
            Kind::Unit => {
                [Field::Enums, Field::Globals, Field::Imports].into_iter().for_each(|field| {
                    debug.retain(id, field, |item| {
                        let owner = item.at(subprogram_of(item).into());
                        !owner.is_defined_subprogram()
                            || !is_retained(item)
                            || add((owner.id, Field::Retained), item)
                    });
                })
            }
            Kind::Subprogram => {
                let unit = debug.get(id).get(Field::Unit).id;
                debug.retain(id, Field::Retained, |item| match item.kind {
                    _ if is_retained(item) => true,
                    _ if unit.is_null() => false,
                    Kind::GlobalPlace => add((unit, Field::Globals), item),
                    Kind::Import => add((unit, Field::Imports), item),
                    _ => false,
                });
            }
            _ => {}
        }
    }
    for (owner, field) in order {
        let old = debug.get(owner).get(field).items().map(|item| item.id);
        let items = Vec::from_iter(old.chain(moved[&(owner, field as u8)].iter().copied()));
        let list = debug.list(&items);
        debug.set(owner, field, list);
    }
}

/// Returns the name of the intrinsic for a kind of record.
pub(in crate::write) fn intrinsic_name(role: Role) -> String {
    format!("llvm.dbg.{}", role.keyword())
}

fn declare_intrinsics(module: &mut Module) {
    for (role, count) in [(Role::Address, 3), (Role::Value, 3), (Role::Label, 1)] {
        if records(module).any(|record| record.role == role) {
            let name = module.symbols.intern(intrinsic_name(role).as_bytes());
            let signature = module.types.function(Type::VOID, &[Type::METADATA; 3][..count]);
            module.functions.push(Function::new(name, signature));
        }
    }
    // A call must have a value, and poison says that the variable is not known.
    let unknown = module.constants.poison(Type::I32).into();
    let bodies = module.functions.values_mut().flat_map(|function| &mut function.body);
    for record in bodies.flat_map(|body| &mut body.records) {
        if record.values.is_empty() && record.role != Role::Label {
            record.values.push(unknown);
        }
    }
}
