//! Tracks the edges of the old graph on their way through the new blocks.
//!
//! Edges that meet at a merge block go on together as one [`EdgeGroup`], until a gate parts them.
//! The planner needs only the nearest and the farthest of their targets to route the group.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Where to find the label of a group of edges, and the values for its target's phis.
#[derive(Clone, Copy, Default)]
pub enum Source {
    /// The function has just started, so there is neither.
    #[default]
    Start,
    /// The group is a single edge from this node. Its label is a constant, and the values are the
    /// old phis' entries for the node.
    Node(usize),
    /// They are in the phis of this new block, where the edges last met.
    Join(usize),
}

/// One or more edges of the old graph that share a branch of the new body.
#[derive(Default)]
pub struct EdgeGroup {
    /// The positions that the edges are bound for, with the nearest on top.
    targets: BinaryHeap<Reverse<usize>>,
    /// The farthest of those positions.
    last: usize,
    pub source: Source,
    /// Whether one of the edges has shared a branch with an edge that has another target.
    pub has_mixed: bool,
}

impl EdgeGroup {
    pub fn new(source: Source, target: usize) -> Self {
        Self { targets: [Reverse(target)].into(), last: target, source, has_mixed: false }
    }

    /// Returns the nearest target.
    pub fn first(&self) -> usize {
        self.targets.peek().map_or(self.last, |target| target.0)
    }

    /// Returns the farthest target.
    pub fn last(&self) -> usize {
        self.last
    }

    /// Returns the target, if all the edges have the same one.
    pub fn only(&self) -> Option<usize> {
        Some(self.last).filter(|&last| last == self.first())
    }

    /// Adds the edges of `other` to this group.
    pub fn absorb(&mut self, mut other: Self) {
        self.targets.append(&mut other.targets);
        self.last = self.last.max(other.last);
        self.source = other.source;
        self.has_mixed |= other.has_mixed || self.only().is_none();
    }

    /// Removes the edges whose targets lie before `end`, and returns them as a group.
    pub fn split_before(&mut self, end: usize) -> Self {
        let mut near = Self { source: self.source, has_mixed: true, ..Self::default() };
        while self.first() < end
            && let Some(target) = self.targets.pop()
        {
            near.last = target.0;
            near.targets.push(target);
        }
        near
    }
}
