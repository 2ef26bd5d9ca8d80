//! The union-find structure behind handle inference.
//!
//! A class is a set of values that have the same type. As in Steensgaard's analysis, a class of
//! addresses has an edge to the class of what is stored there, and merging two classes also merges
//! the classes that their edges lead to. Each field offset has an edge of its own, so a struct can
//! hold handles of different types.

use llspv_ir::{Type, Types, UnionFind, entity_impl};
use rustc_hash::FxHashMap;

use super::spelling;

/// An element of the union-find: a value, a function's result, or a piece of memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node(u32);
entity_impl!(Node);

impl Node {
    /// Returns the node that was added `count` nodes after this one.
    pub fn after(self, count: usize) -> Self {
        Self(self.0 + count as u32)
    }
}

/// What is known about the values of a class.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fact {
    Unknown,
    /// The values are used as addresses or as numbers, so they are not handles.
    Data,
    /// The values are handles of this type, which may be partial.
    Handle(Type),
}

/// The label of an edge from a class of addresses to another class.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Member {
    /// The value stored at the address. The elements of an array are not told apart.
    Content,
    /// The address of the field at this offset, which is not 0.
    Field(u64),
}

/// The data kept at the root of each class.
#[derive(Clone, Copy)]
struct Class {
    fact: Fact,
    /// The number of nodes and members in the class. The lighter of two classes joins the heavier,
    /// which bounds how often a member is moved.
    weight: u32,
    /// The head of the class's list in [`Classes::member_lists`].
    last_member: Option<u32>,
}

/// All the classes of a module.
///
/// Classes whose facts contradict each other stay apart, and a value that passes from one to the
/// other is converted later.
#[derive(Default)]
pub(super) struct Classes {
    classes: UnionFind<Node, Class>,
    /// The edges out of each root.
    members: FxHashMap<(Node, Member), Node>,
    /// Linked lists of the members of each class. Each entry has the index of the one before it.
    member_lists: Vec<(Member, Option<u32>)>,
    /// The work list of [`Self::unite`], which is kept to reuse its allocation.
    pending: Vec<(Node, Node)>,
}

impl Classes {
    /// Returns the node that will be added next.
    pub fn next(&self) -> Node {
        self.classes.next_key()
    }

    /// Adds a node in a class of its own.
    pub fn add(&mut self, fact: Fact) -> Node {
        self.classes.add(Class { fact, weight: 1, last_member: None })
    }

    /// Returns the handle type of a node's class, or `None` if it is not known to hold handles.
    pub fn handle(&mut self, node: Node) -> Option<Type> {
        match self.classes.value(node).fact {
            Fact::Handle(ty) => Some(ty),
            _ => None,
        }
    }

    /// Records a fact about a node's class, unless it contradicts an earlier one.
    pub fn learn(&mut self, types: &Types, node: Node, fact: Fact) {
        let known = &mut self.classes.value(node).fact;
        *known = join(types, *known, fact).unwrap_or(*known);
    }

    /// Follows an edge out of a node's class, or returns `None` if there is no such edge yet.
    pub fn existing_member(&mut self, node: Node, member: Member) -> Option<Node> {
        let root = self.classes.root(node);
        self.members.get(&(root, member)).copied()
    }

    /// Follows an edge out of a node's class, and first adds the edge if it is missing.
    pub fn member(&mut self, node: Node, member: Member) -> Node {
        self.existing_member(node, member).unwrap_or_else(|| {
            let (root, new) = (self.classes.root(node), self.add(Fact::Unknown));
            self.attach(root, member, new);
            new
        })
    }

    fn attach(&mut self, root: Node, member: Member, node: Node) {
        let entry = self.member_lists.len() as u32;
        let class = &mut self.classes[root];
        class.weight += 1;
        let previous = class.last_member.replace(entry);
        self.member_lists.push((member, previous));
        self.members.insert((root, member), node);
    }

    /// Merges two classes unless their facts contradict, and then the classes that their edges lead
    /// to.
    pub fn unite(&mut self, types: &Types, a: Node, b: Node) {
        self.pending.push((a, b));
        while let Some((a, b)) = self.pending.pop() {
            let (a, b) = (self.classes.root(a), self.classes.root(b));
            let fact = join(types, self.classes[a].fact, self.classes[b].fact);
            if let Some(fact) = fact.filter(|_| a != b) {
                let a_is_lighter = self.classes[a].weight < self.classes[b].weight;
                if a_is_lighter { self.absorb(b, a, fact) } else { self.absorb(a, b, fact) }
            }
        }
    }

    /// Merges the class `other` into `root`. Where both have an edge with the same label, the two
    /// targets are queued for merging.
    fn absorb(&mut self, root: Node, other: Node, fact: Fact) {
        let Class { weight, mut last_member, .. } = self.classes[other];
        self.classes.link(other, root);
        let class = &mut self.classes[root];
        (class.fact, class.weight) = (fact, class.weight.saturating_add(weight));
        while let Some(entry) = last_member {
            let member;
            (member, last_member) = self.member_lists[entry as usize];
            let Some(moved) = self.members.remove(&(other, member)) else { continue };
            match self.members.get(&(root, member)) {
                Some(&kept) => self.pending.push((kept, moved)),
                None => self.attach(root, member, moved),
            }
        }
    }
}

/// Combines two facts, or returns `None` if they contradict each other.
fn join(types: &Types, a: Fact, b: Fact) -> Option<Fact> {
    match (a, b) {
        (Fact::Unknown, fact) | (fact, Fact::Unknown) => Some(fact),
        (Fact::Handle(a), Fact::Handle(b)) => spelling::join(types, a, b).map(Fact::Handle),
        _ => (a == b).then_some(a),
    }
}
