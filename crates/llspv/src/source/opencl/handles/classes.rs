//! Union-find over the values that may be handles, and the memory that they pass through.

use llspv_ir::{Type, Types, UnionFind, entity_impl};
use rustc_hash::FxHashMap;

use super::spelling;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node(u32);
entity_impl!(Node);

impl Node {
    /// The node that was added `count` after this one.
    pub fn after(self, count: usize) -> Self {
        Self(self.0 + count as u32)
    }
}

/// What is known about the values of a class.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fact {
    Unknown,
    /// They are used as addresses or as numbers.
    Data,
    Handle(Type),
}

/// What an address leads to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Member {
    /// The value stored there. The elements of an array are not told apart.
    Content,
    /// The address of the field at this offset, which is not 0.
    Field(u64),
}

#[derive(Clone, Copy)]
struct Class {
    fact: Fact,
    /// Its nodes and members. The lighter class joins the heavier, which bounds the moves.
    weight: u32,
    last_member: Option<u32>,
}

/// Classes whose facts contradict each other stay apart, and a value that passes from one to the
/// other is converted.
#[derive(Default)]
pub(super) struct Classes {
    classes: UnionFind<Node, Class>,
    members: FxHashMap<(Node, Member), Node>,
    /// The members of each class as a linked list: each with the place of the one before.
    member_lists: Vec<(Member, Option<u32>)>,
    pending: Vec<(Node, Node)>,
}

impl Classes {
    /// The node that will be added next.
    pub fn next(&self) -> Node {
        self.classes.next_key()
    }

    pub fn add(&mut self, fact: Fact) -> Node {
        self.classes.add(Class { fact, weight: 1, last_member: None })
    }

    pub fn handle(&mut self, node: Node) -> Option<Type> {
        match self.classes.value(node).fact {
            Fact::Handle(ty) => Some(ty),
            _ => None,
        }
    }

    /// Records a fact, unless it contradicts an earlier one.
    pub fn learn(&mut self, types: &Types, node: Node, fact: Fact) {
        let known = &mut self.classes.value(node).fact;
        *known = join(types, *known, fact).unwrap_or(*known);
    }

    pub fn existing_member(&mut self, node: Node, member: Member) -> Option<Node> {
        let root = self.classes.root(node);
        self.members.get(&(root, member)).copied()
    }

    pub fn member(&mut self, node: Node, member: Member) -> Node {
        self.existing_member(node, member).unwrap_or_else(|| {
            let (root, new) = (self.classes.root(node), self.add(Fact::Unknown));
            self.attach(root, member, new);
            new
        })
    }

    fn attach(&mut self, root: Node, member: Member, node: Node) {
        let place = self.member_lists.len() as u32;
        let class = &mut self.classes[root];
        class.weight += 1;
        let previous = class.last_member.replace(place);
        self.member_lists.push((member, previous));
        self.members.insert((root, member), node);
    }

    /// Merges two classes, and then what they lead to.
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

    fn absorb(&mut self, root: Node, other: Node, fact: Fact) {
        let Class { weight, mut last_member, .. } = self.classes[other];
        self.classes.link(other, root);
        let class = &mut self.classes[root];
        (class.fact, class.weight) = (fact, class.weight.saturating_add(weight));
        while let Some(place) = last_member {
            let member;
            (member, last_member) = self.member_lists[place as usize];
            let Some(moved) = self.members.remove(&(other, member)) else { continue };
            match self.members.get(&(root, member)) {
                Some(&kept) => self.pending.push((kept, moved)),
                None => self.attach(root, member, moved),
            }
        }
    }
}

fn join(types: &Types, a: Fact, b: Fact) -> Option<Fact> {
    match (a, b) {
        (Fact::Unknown, fact) | (fact, Fact::Unknown) => Some(fact),
        (Fact::Handle(a), Fact::Handle(b)) => spelling::join(types, a, b).map(Fact::Handle),
        _ => (a == b).then_some(a),
    }
}
