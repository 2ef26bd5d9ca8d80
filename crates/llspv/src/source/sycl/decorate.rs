//! Makes `!spirv.Decorations` metadata, and attaches it to instructions.

use llspv_ir::{Func, Inst, Md, MdKind, MdNode, Module, Type};
use llspv_spirv::Decoration;

/// Returns the node for a decoration, such as `!{i32 44, i32 16}`.
pub(super) fn decoration(
    module: &mut Module,
    what: Decoration,
    operands: impl IntoIterator<Item = Md>,
) -> Md {
    let what = number(module, Type::I32, what.0);
    tuple(module, [what].into_iter().chain(operands))
}

/// Returns the node for an `i32` or a `float` with these bits.
pub(super) fn number(module: &mut Module, ty: Type, bits: u32) -> Md {
    let constant = module.constants.number(&module.types, ty, bits.into());
    module.metadata.nodes.push(MdNode::Constant(constant))
}

pub(super) fn string(module: &mut Module, text: &[u8]) -> Md {
    let text = module.symbols.intern(text);
    module.metadata.nodes.push(MdNode::String(text))
}

pub(super) fn tuple(module: &mut Module, items: impl IntoIterator<Item = Md>) -> Md {
    let items = items.into_iter().map(Some).collect();
    module.metadata.nodes.push(MdNode::Tuple { distinct: false, items })
}

/// Returns a list with the decorations of both lists. It is cut off at one more than the emitter
/// accepts, so that it is still refused, and sharing a long list cannot multiply the work.
pub(super) fn join(module: &mut Module, lists: [Md; 2]) -> Md {
    let items = lists.iter().flat_map(|&list| module.metadata.items(list)).flatten();
    let items: Vec<Md> = items.copied().take(super::MOST_DECORATIONS + 1).collect();
    tuple(module, items)
}

/// Gives instructions of `func`, as it was read, a list of decorations each, beside any they have.
pub(super) fn attach(module: &mut Module, func: Func, lists: impl IntoIterator<Item = (Inst, Md)>) {
    let mut all = std::mem::take(&mut module.functions[func].notes.attachments);
    all.extend(lists.into_iter().map(|(inst, list)| (inst, MdKind::Decorations, list)));
    all.sort_by_key(|&(inst, kind, _)| (inst, kind));
    all.dedup_by(|later, kept| {
        let is_repeat = (later.0, later.1) == (kept.0, kept.1);
        if is_repeat {
            kept.2 = join(module, [kept.2, later.2]);
        }
        is_repeat
    });
    module.functions[func].notes.attachments = all;
}
