//! Edges of the old graph on their way through the new blocks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Who knows the label, and the values for the target's phis.
#[derive(Clone, Copy, Default)]
pub enum Source {
    /// Nobody: the function has just started.
    #[default]
    Start,
    /// The node that the edge left.
    Node(usize),
    /// The phis of the new block where it last met others.
    Join(usize),
}

/// One or more edges that take the same way for now.
#[derive(Default)]
pub struct Travel {
    /// The places that they are bound for.
    targets: BinaryHeap<Reverse<usize>>,
    last: usize,
    pub source: Source,
    /// Whether one of them has met an edge with another target.
    pub has_mixed: bool,
}

impl Travel {
    pub fn new(source: Source, target: usize) -> Self {
        Self { targets: [Reverse(target)].into(), last: target, source, has_mixed: false }
    }

    /// The nearest target.
    pub fn first(&self) -> usize {
        self.targets.peek().map_or(self.last, |target| target.0)
    }

    /// The farthest target.
    pub fn last(&self) -> usize {
        self.last
    }

    /// The target, if there is only one.
    pub fn only(&self) -> Option<usize> {
        Some(self.last).filter(|&last| last == self.first())
    }

    pub fn absorb(&mut self, mut other: Self) {
        self.targets.append(&mut other.targets);
        self.last = self.last.max(other.last);
        self.source = other.source;
        self.has_mixed |= other.has_mixed || self.only().is_none();
    }

    /// Takes out the edges whose targets lie before `end`.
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
