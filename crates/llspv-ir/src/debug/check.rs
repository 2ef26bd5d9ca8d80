//! Makes the graph of nodes obey the rules of LLVM's verifier, in every release that llspv writes for.
//!
//! What only one release forbids, or what has one obvious repair, is repaired. Any other fault suggests
//! damage, so all debug information but the source lines is then removed, as LLVM does it.

use std::hint::select_unpredictable;

use cranelift_entity::EntitySet;

use super::rules::repair;
use super::schema::{Class, Kinds, Need, Slot, TEMPLATE_PARAMETERS};
use super::{DebugInfo, Di, Field, Header, Kind, Node, strip, tidy};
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
    let has_fields = |entry: &(Di, &Header)| !entry.1.kind.slots().is_empty();
    let mut described = Vec::with_capacity(debug.headers.len());
    described.extend(debug.headers.iter().filter(has_fields).map(|entry| entry.0));
    check_fields(debug, &described)?;
    // Every cycle has an edge to a node whose number is not lower. LLVM writes nearly every type
    // after its parts, so the search starts only from the few types that have such an edge.
    let leads_on = |&id: &Di| {
        let (few, more) = parts_of_type(debug.get(id));
        few.iter().chain(more).fold(0, |last, &edge| last.max(edge)) >= id.into()
    };
    let suspects = Vec::from_iter(described.iter().copied().filter(leads_on));
    in_post_order(debug, &suspects, parts_of_type, |_, _| {})?;
    in_post_order(debug, &described, surroundings, DebugInfo::find_subprogram)?;
    described.iter().try_for_each(|&id| repair(module, id))?;
    let (debug, mut listed) = (&mut module.debug, EntitySet::new());
    let units = debug.units.iter().copied().chain(debug.nodes_of(Kind::Unit).map(|it| it.id));
    debug.units =
        units.filter(|&it| debug.get(it).kind == Kind::Unit && listed.insert(it)).collect();
    require(!debug.units.is_empty(), "it has no compile unit")
}

/// Checks that each field of these nodes has what the schema says.
fn check_fields(debug: &mut DebugInfo, described: &[Di]) -> Check {
    /// This stands for the kind of a node that is missing or not kept, which no field allows.
    const ABSENT: u8 = 63;
    let mut budget = limits::EXPANSION + limits::EXPANSION_FACTOR * debug.size();
    let kind_of = |(id, header): (Di, &Header)| match header.kind {
        Kind::Null if !id.is_null() => ABSENT,
        kind => kind as u8,
    };
    let kinds = Vec::from_iter(debug.headers.iter().map(kind_of).chain([ABSENT]));
    for &id in described {
        let Header { kind, start, .. } = debug.headers[id];
        let (fields, mut doubtful) = (&debug.fields[start as usize..], 0_u32);
        // This sets a bit of `doubtful` for each field that `mended` must look at. A number is tested
        // by its own bits, and a reference by the bit of the kind that it names. Which fields are null
        // cannot be predicted, so the loop has no branch.
        for (position, (slot, &value)) in kind.slots().iter().zip(fields).enumerate() {
            let named = 1 << kinds[value.min(kinds.len() as u64 - 1) as usize];
            let bits =
                select_unpredictable(kind.node_positions() >> position & 1 != 0, named, value);
            doubtful |= u32::from(bits & !slot.allowed != 0) << position;
        }
        while doubtful != 0 {
            let position = doubtful.trailing_zeros() as usize;
            let (slot, place) = (&kind.slots()[position], start as usize + position);
            debug.fields[place] = mended(debug, slot, debug.fields[place], &mut budget)?;
            doubtful &= doubtful - 1;
        }
    }
    Ok(())
}

/// Returns the value for a field that has a list, or something that its slot does not allow. A node
/// that the IR does not keep becomes null.
fn mended(
    debug: &mut DebugInfo,
    slot: &Slot,
    value: u64,
    budget: &mut usize,
) -> Result<u64, &'static str> {
    const WRONG_KIND: &str = "a node names one of the wrong kind";
    match slot.class {
        Class::Bool => return Ok(1),
        Class::Word(_) => return Ok(value & slot.allowed),
        class if !class.is_node() => return Ok(0),
        _ => require(value < debug.headers.len() as u64, "a node names one that does not exist")?,
    }
    let child = debug.get(Di(value as u32));
    *budget =
        budget.checked_sub(child.items().len()).ok_or("too many of its nodes share a long list")?;
    match (slot.class, child.kind) {
        (_, Kind::Null) => {
            require(slot.need != Need::Value, "a node lacks a field that it must have").and(Ok(0))
        }
        (Class::List(kinds), Kind::List) => {
            checked_list(debug, child.id, kinds).map(u64::from).ok_or(WRONG_KIND)
        }
        // A list here is kept only if it is a pack of template parameters. No debugger shows any other.
        (Class::Node(kinds), Kind::List) if kinds.contains(Kind::List) => {
            Ok(checked_list(debug, child.id, TEMPLATE_PARAMETERS).map_or(0, u64::from))
        }
        _ => Err(WRONG_KIND),
    }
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

/// Returns the types that a type is made of, other than through the members of a struct.
#[inline]
fn parts_of_type(node: Node<'_>) -> ([u64; 3], &[u64]) {
    match node.kind {
        Kind::Signature => ([0; 3], node.get(Field::Elements).fields),
        Kind::Derived | Kind::Composite => {
            ([node.number(Field::Type), node.number(Field::Extra), 0], &[])
        }
        _ => ([0; 3], &[]),
    }
}

/// Returns the nodes that a node lies in or stands for.
#[inline]
fn surroundings(node: Node<'_>) -> ([u64; 3], &[u64]) {
    ([node.number(Field::Scope), node.number(Field::InlinedAt), node.number(Field::Entity)], &[])
}

/// Visits the `roots` and the nodes that their `edges` lead to, each after its successors. It fails
/// if they form a cycle. `edges` returns up to three fields, with 0 for none, and the items of a list.
fn in_post_order(
    debug: &mut DebugInfo,
    roots: &[Di],
    edges: impl Fn(Node<'_>) -> ([u64; 3], &[u64]),
    visit: impl Fn(&mut DebugInfo, Di),
) -> Check {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let (mut states, mut stack) = (vec![State::New; debug.headers.len()], Vec::new());
    states[0] = State::Done;
    for &root in roots {
        let mut next = Some(root);
        while let Some(id) = next {
            let depth = stack.len();
            if states[id.0 as usize] == State::New {
                states[id.0 as usize] = State::Open;
                let (few, more) = edges(debug.get(id));
                let is_pending = |edge: &&u64| states[**edge as usize] != State::Done;
                for &edge in few.iter().filter(is_pending).chain(more.iter().filter(is_pending)) {
                    require(
                        states[edge as usize] == State::New,
                        "a scope or a type is a part of itself",
                    )?;
                    stack.extend(
                        (stack.len() == depth).then_some(id).into_iter().chain([Di(edge as u32)]),
                    );
                }
            }
            if stack.len() == depth
                && std::mem::replace(&mut states[id.0 as usize], State::Done) == State::Open
            {
                visit(debug, id);
            }
            next = stack.pop();
        }
    }
    Ok(())
}
