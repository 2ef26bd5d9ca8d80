//! Removes the functions that a source only declares, for a target that describes none of them.
//!
//! Each class of C++ lists all its methods, whether or not the module has their code. In SYCL, those
//! declarations, their signatures and their mangled names are more than half of the debug information.

use super::{DebugInfo, Di, Field, Kind, Node};

/// How a node is named by those that stay.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Use {
    None,
    Listed,
    Named,
}

fn is_declaration(node: Node) -> bool {
    node.kind == Kind::Subprogram && !node.is_defined_subprogram()
}

impl DebugInfo {
    /// Makes null each declaration that is only listed or imported, and each signature that nothing
    /// else names. Returns a test of whether any node that stays names a given one.
    ///
    /// The graph need not have been validated, and [`validate`](super::validate) must follow: it takes
    /// the null nodes out of their lists.
    pub fn drop_declared_functions(&mut self) -> impl Fn(Di) -> bool + use<> {
        // The last entry stands for every reference that is out of range.
        let mut uses = vec![Use::None; self.headers.len() + 1];
        let (mut optional, mut dropped) = (Vec::new(), Vec::new());
        for node in self.keys().map(|id| self.get(id)) {
            match node.kind {
                Kind::Import if is_declaration(node.get(Field::Entity)) => dropped.push(node.id),
                _ if node.kind == Kind::Signature || is_declaration(node) => optional.push(node.id),
                _ => note_uses(node, &mut uses, |_| {}),
            }
        }
        let stays = |uses: &[Use], node: Node| {
            uses[node.id.0 as usize] > if is_declaration(node) { Use::Listed } else { Use::None }
        };
        let mut pending = optional.clone();
        pending.retain(|&id| stays(&uses, self.get(id)));
        while let Some(id) = pending.pop() {
            note_uses(self.get(id), &mut uses, |named| {
                pending.extend(Some(named.id).filter(|_| is_declaration(named)));
            });
        }
        dropped.extend(optional.into_iter().filter(|&id| !stays(&uses, self.get(id))));
        dropped.into_iter().for_each(|id| self.headers[id] = Default::default());
        move |id| uses[id.0 as usize] != Use::None
    }
}

/// Notes the nodes that one names, and gives `on_first` each that no field has named before.
#[inline]
fn note_uses<'a>(node: Node<'a>, uses: &mut [Use], mut on_first: impl FnMut(Node<'a>)) {
    let last = uses.len() as u64 - 1;
    for &item in if node.kind == Kind::List { node.fields } else { &[] } {
        let known = &mut uses[item.min(last) as usize];
        *known = if *known == Use::Named { Use::Named } else { Use::Listed };
    }
    let mut positions = node.kind.node_positions();
    while positions != 0 {
        let field = node.fields[positions.trailing_zeros() as usize].min(last);
        if std::mem::replace(&mut uses[field as usize], Use::Named) != Use::Named {
            on_first(node.at(field));
        }
        positions &= positions - 1;
    }
}
