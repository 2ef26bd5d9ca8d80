//! The graph of where pointers flow, and its solution.
//!
//! A node stands for some pointers that will all have one address space, and holds the kinds of
//! memory that they may point into. Solving has two steps:
//!
//! 1. The kinds spread along the edges until nothing changes. A node gains each kind at most once,
//!    so this takes linear time.
//! 2. Pointers into read-only memory cannot be cast, so all that are connected by edges must agree.
//!    Each such component stays in constant memory unless one of its nodes has another kind or is
//!    pinned. Then the whole component is global.

use bitflags::bitflags;
use llspv_ir::{AddressSpace, EntityRef, PrimaryMap, UnionFind, entity_impl};

use super::scope::Scope;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) struct Node(u32);
entity_impl!(Node);

bitflags! {
    /// The kinds of memory that a pointer may point into. Null has none.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub(super) struct Memory: u8 {
        const PRIVATE = 1;
        const GLOBAL = 1 << 1;
        const LOCAL = 1 << 2;
        /// Memory that can be in the constant space or in the global one.
        const READ_ONLY = 1 << 3;
        /// Not a kind of its own: the host may put pointers into this memory, or take them out.
        const HOST = 1 << 4;

        const WRITABLE = Self::PRIVATE.bits() | Self::GLOBAL.bits() | Self::LOCAL.bits();
    }
}

struct NodeData {
    /// The address space that the input gives these pointers.
    declared: AddressSpace,
    memory: Memory,
    /// Whether they are used in a way that constant memory does not allow.
    is_pinned: bool,
}

pub(super) struct Graph {
    scope: Scope,
    nodes: PrimaryMap<Node, NodeData>,
    edges: Vec<(Node, Node)>,
}

impl Graph {
    pub fn new(scope: Scope) -> Self {
        Self { scope, nodes: PrimaryMap::new(), edges: Vec::new() }
    }

    pub fn add(&mut self, declared: AddressSpace) -> Node {
        self.nodes.push(NodeData { declared, memory: Memory::empty(), is_pinned: false })
    }

    /// Records that the pointers of `from` become pointers of `to`.
    pub fn flow(&mut self, from: Node, to: Node) {
        if from != to {
            self.edges.push((from, to));
        }
    }

    /// Adds the kinds of `memory` that the node's declared space can hold. Returns whether any is
    /// new.
    pub fn extend(&mut self, node: Node, mut memory: Memory) -> bool {
        let (data, spaces) = (&mut self.nodes[node], self.scope.spaces);
        if data.declared == spaces.global || data.declared == spaces.constant {
            memory -= Memory::PRIVATE | Memory::LOCAL;
        }
        let is_new = !data.memory.contains(memory);
        data.memory |= memory;
        is_new
    }

    /// Keeps the pointers of a node out of constant memory, unless the input has put them there.
    pub fn pin(&mut self, node: Node) {
        self.nodes[node].is_pinned |= self.nodes[node].declared != self.scope.spaces.constant;
    }

    pub fn memory(&self, node: Node) -> Memory {
        self.nodes[node].memory
    }

    /// Returns all that a pointer into `space` may point into, if nothing more is known of it.
    pub fn memory_of(&self, space: AddressSpace) -> Memory {
        let spaces = self.scope.spaces;
        let kinds = [
            (spaces.private, Memory::PRIVATE),
            (spaces.global, Memory::GLOBAL | Memory::HOST),
            (spaces.constant, Memory::READ_ONLY | Memory::HOST),
            (spaces.local, Memory::LOCAL),
        ];
        let kind = kinds.iter().find(|row| row.0 == space);
        kind.map_or(Memory::WRITABLE | Memory::HOST, |row| row.1)
    }

    /// Spreads the kinds of memory along the edges. It may be called again after [`Self::extend`].
    pub fn propagate(&mut self) {
        self.edges.sort_unstable();
        let mut pending =
            Vec::from_iter(self.nodes.keys().filter(|&it| !self.memory(it).is_empty()));
        while let Some(node) = pending.pop() {
            let first = self.edges.partition_point(|edge| edge.0 < node);
            for at in first..first + self.edges[first..].partition_point(|edge| edge.0 == node) {
                let to = self.edges[at].1;
                if self.extend(to, self.memory(node)) {
                    pending.push(to);
                }
            }
        }
    }

    /// Makes read-only memory global wherever it cannot be constant.
    pub fn settle_read_only_memory(&mut self) {
        let mut components = UnionFind::<Node, bool>::default();
        for data in self.nodes.values() {
            components.add(data.is_pinned || data.memory.intersects(Memory::WRITABLE));
        }
        for &(from, to) in &self.edges {
            let (a, b) = (components.root(from), components.root(to));
            if self.memory(from).contains(Memory::READ_ONLY) && a != b {
                components[b] |= components[a];
                components.link(a, b);
            }
        }
        for (node, data) in &mut self.nodes {
            if data.memory.contains(Memory::READ_ONLY) && *components.value(node) {
                data.memory = (data.memory - Memory::READ_ONLY) | Memory::GLOBAL;
            }
        }
    }

    /// Returns the address space of a node's pointers, once the graph is solved.
    pub fn space(&self, node: Node) -> AddressSpace {
        let (NodeData { declared, memory, .. }, spaces) = (&self.nodes[node], self.scope.spaces);
        match *memory - Memory::HOST {
            Memory::READ_ONLY => spaces.constant,
            _ if !self.scope.narrows => *declared,
            Memory::PRIVATE => spaces.private,
            Memory::GLOBAL => spaces.global,
            Memory::LOCAL => spaces.local,
            several if !several.is_empty() => spaces.generic,
            _ if *declared == spaces.generic || Some(*declared) == self.scope.code => {
                spaces.private
            }
            _ => *declared,
        }
    }

    /// Whether the solution gives a node another space than the input does.
    pub fn changes(&self, node: Node) -> bool {
        self.space(node) != self.nodes[node].declared
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        (0..self.nodes.len()).map(Node::new)
    }
}
