//! Makes the graph of nodes obey the rules of LLVM's verifier, in every release that llspv writes for.
//!
//! What only one release forbids, or what has one obvious repair, is repaired. Any other fault suggests
//! damage, so all debug information but the source lines is then removed, as LLVM does it.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::rules::repair;
use super::schema::{Class, Kinds, Need, TEMPLATE_PARAMETERS};
use super::{DebugInfo, Di, Field, Kind, Node, strip, tidy};
use crate::{MdNode, Module, Type, limits};

pub(super) type Check = Result<(), &'static str>;

pub(super) fn require(condition: bool, flaw: &'static str) -> Check {
    if condition { Ok(()) } else { Err(flaw) }
}

/// Repairs or removes a module's debug information. If it is removed, [`DebugInfo::flaw`] says why.
pub fn validate(module: &mut Module) {
    /// These say what LLVM's linker does with two values of a module flag.
    const WARNING: u64 = 2;
    const GREATEST: u64 = 7;
    if module.debug.is_empty() {
        return;
    }
    match module.debug.flaw.map_or_else(|| check(module), Err) {
        Ok(()) => {
            state_version(module, "Dwarf Version", GREATEST, module.debug.dwarf_version);
            state_version(module, "Debug Info Version", WARNING, 3);
            tidy(module);
        }
        Err(flaw) => {
            strip(module);
            module.debug.flaw = Some(flaw);
        }
    }
}

/// Sets a module flag, unless the version is 0. LLVM ignores debug information that lacks its version.
fn state_version(module: &mut Module, key: &str, merging: u64, version: u32) {
    if version == 0 {
        return;
    }
    let Module { symbols, types, constants, metadata, .. } = module;
    let (name, key) = (symbols.intern(b"llvm.module.flags"), symbols.intern(key.as_bytes()));
    let mut number = |bits| MdNode::Constant(constants.number(types, Type::I32, bits));
    let items = [number(merging), MdNode::String(key), number(version.into())];
    let items = items.map(|item| Some(metadata.nodes.push(item))).into();
    let flag = metadata.nodes.push(MdNode::Tuple { distinct: false, items });
    let list = metadata.named.iter().take_while(|list| list.0 != name).count();
    if list == metadata.named.len() {
        metadata.named.push((name, Vec::new()));
    }
    let has_key = |&old: &_| metadata.item(old, 1).and_then(|it| metadata.string(it)) == Some(key);
    match metadata.named[list].1.iter().position(has_key) {
        Some(index) => metadata.named[list].1[index] = flag,
        None => metadata.named[list].1.push(flag),
    }
}

fn check(module: &mut Module) -> Check {
    let debug = &mut module.debug;
    let mut budget = limits::EXPANSION + limits::EXPANSION_FACTOR * debug.size();
    let described =
        Vec::from_iter(debug.keys().filter(|&it| !debug.get(it).kind.slots().is_empty()));
    described.iter().try_for_each(|&id| check_fields(debug, id, &mut budget))?;
    post_order(debug, &described, parts_of_type)?;
    for id in post_order(debug, &described, surroundings)? {
        debug.find_subprogram(id);
    }
    described.iter().try_for_each(|&id| repair(module, id))?;
    let (debug, mut listed) = (&mut module.debug, EntitySet::new());
    let units = debug.units.iter().chain(&described).copied();
    debug.units =
        units.filter(|&it| debug.get(it).kind == Kind::Unit && listed.insert(it)).collect();
    require(!debug.units.is_empty(), "it has no compile unit")
}

/// Checks that each field has what the schema says. A node that the IR does not keep becomes null.
fn check_fields(debug: &mut DebugInfo, id: Di, budget: &mut usize) -> Check {
    const WRONG_KIND: &str = "a node names one of the wrong kind";
    let header = debug.headers[id];
    for (index, slot) in header.kind.slots().iter().enumerate() {
        let place = header.start as usize + index;
        let value = debug.fields[place];
        if value == 0 {
            require(slot.need != Need::Value, "a node lacks a field that it must have")?;
            continue;
        }
        debug.fields[place] = match slot.class {
            Class::Number(bits) => {
                if bits < 64 && value >> bits != 0 {
                    0
                } else {
                    value
                }
            }
            Class::Optional => {
                if value >> 32 != 0 {
                    0
                } else {
                    value
                }
            }
            Class::Signed => value,
            Class::Bool => 1,
            Class::Word(family) => value & family.mask(),
            class => {
                let is_in_range = value < debug.headers.len() as u64;
                require(is_in_range, "a node names one that does not exist")?;
                let child = debug.get(Di(value as u32));
                *budget = (budget.checked_sub(child.items().len()))
                    .ok_or("too many of its nodes share a long list")?;
                match class {
                    _ if child.is_null() && slot.need != Need::Value => 0,
                    Class::Text => require(child.kind == Kind::Text, WRONG_KIND).and(Ok(value))?,
                    Class::List(kinds) if child.kind == Kind::List => {
                        checked_list(debug, child.id, kinds).ok_or(WRONG_KIND)?.into()
                    }
                    Class::Node(kinds)
                        if child.kind == Kind::List && kinds.contains(Kind::List) =>
                    {
                        // Other than a pack of parameters, it is something that no debugger shows.
                        checked_list(debug, child.id, TEMPLATE_PARAMETERS).map_or(0, u64::from)
                    }
                    Class::Node(kinds) if kinds.contains(child.kind) => value,
                    _ => return Err(WRONG_KIND),
                }
            }
        };
    }
    Ok(())
}

/// Returns a list without its null items, unless `kinds` has those, or `None` if an item has another
/// kind.
fn checked_list(debug: &mut DebugInfo, id: Di, kinds: Kinds) -> Option<Di> {
    let list = debug.get(id);
    let is_exact = |item: Node| kinds.contains(item.kind) && item.is_null() == item.id.is_null();
    if list.items().all(is_exact) {
        return Some(if list.fields.is_empty() { Di::NULL } else { id });
    }
    let items = list.items().filter(|item| !item.is_null() || kinds.contains(Kind::Null));
    let checked =
        |it: Node| kinds.contains(it.kind).then_some(if it.is_null() { Di::NULL } else { it.id });
    let items = items.map(checked).collect::<Option<Vec<_>>>()?;
    Some(debug.list(&items))
}

type Edges = SmallVec<[Di; 8]>;

/// Returns the types that a type is made of, other than through the members of a struct.
fn parts_of_type(node: Node) -> Edges {
    match node.kind {
        Kind::Signature => node.get(Field::Elements).items().map(|it| it.id).collect(),
        Kind::Derived | Kind::Composite => {
            [Field::Type, Field::Extra].map(|it| node.get(it).id)[..].into()
        }
        _ => Edges::new(),
    }
}

/// Returns the nodes that a node lies in or stands for.
fn surroundings(node: Node) -> Edges {
    let fields = [Field::Scope, Field::InlinedAt, Field::Entity];
    fields.map(|field| node.get(field).id)[..].into()
}

/// Returns the nodes that `edges` lead to from the `roots`, each after its successors. It fails if
/// they form a cycle.
fn post_order(
    debug: &DebugInfo,
    roots: &[Di],
    edges: impl Fn(Node) -> Edges,
) -> Result<Vec<Di>, &'static str> {
    #[derive(Clone, Copy, Default, PartialEq)]
    enum State {
        #[default]
        New,
        Open,
        Done,
    }
    let (mut states, mut order) = (SecondaryMap::with_capacity(debug.headers.len()), Vec::new());
    let mut stack = Vec::from_iter(roots.iter().rev().map(|&root| (root, false)));
    states[Di::NULL] = State::Done;
    while let Some((id, has_successors_done)) = stack.pop() {
        match states[id] {
            _ if has_successors_done => {
                states[id] = State::Done;
                order.push(id);
            }
            State::Done => {}
            State::Open => return Err("a scope or a type is a part of itself"),
            State::New => {
                states[id] = State::Open;
                stack.push((id, true));
                stack.extend(
                    edges(debug.get(id))
                        .into_iter()
                        .filter(|it| !it.is_null())
                        .map(|it| (it, false)),
                );
            }
        }
    }
    Ok(order)
}
