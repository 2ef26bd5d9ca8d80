//! Decides the blocks and constructs of the new body, and the route of every old edge through them.
//!
//! The planner walks through the layout once, with a stack of the constructs that are open. A node
//! with several successors opens a selection around its arms, and the start of a loop opens a loop.
//!
//! An edge becomes a `break` or a `continue` where the rules allow one. Otherwise it *falls*: on to
//! the next position, or at the end of an arm to the merge block. When edges fall to a position
//! that not all of them are bound for, a gate takes the others around it.

use llspv_ir::{Result, limits};
use smallvec::{SmallVec, smallvec};

use super::edge_group::{EdgeGroup, Source};
use super::graph::Graph;
use super::layout::{Kind, Layout};
use super::too_deep;

/// From this depth on only light items nest, and long chains are laid flat behind gates. Drivers
/// have lower limits on nesting than SPIR-V has.
const FLAT_DEPTH: usize = 32;

/// The shape of the new body. Blocks are referred to by their index in `blocks`.
pub struct Plan {
    pub blocks: Vec<PlannedBlock>,
    /// What becomes of each node of the graph.
    pub nodes: Vec<PlannedNode>,
}

/// A block of the new body.
#[derive(Default)]
pub struct PlannedBlock {
    /// The branches that lead to the block.
    pub arrivals: Vec<Arrival>,
    /// What the block's phis hold, if branches join here.
    pub phis: Option<JoinPhis>,
    /// The nodes whose code the block has, in order.
    pub nodes: SmallVec<[usize; 2]>,
    pub terminator: Terminator,
    /// The blocks that the terminator leads to. A node's terminator has one for each successor.
    pub targets: SmallVec<[usize; 2]>,
    /// The merge block, if this block is the header of a construct.
    pub merge: Option<usize>,
    /// If this block is the header of a loop: the loop's continue target, and its header in the
    /// graph.
    pub continue_target: Option<(usize, usize)>,
}

/// A branch into a new block, and what it brings for the phis there.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub from: usize,
    pub source: Source,
    /// The label, if it is a constant. Otherwise it is the phi of the block that `source` names.
    pub label: Option<usize>,
}

/// What the phis of a new block hold.
#[derive(Clone, Copy)]
pub enum JoinPhis {
    /// The edges have different targets, so one phi holds the label.
    Label,
    /// All the edges are bound for this node, so the block has a phi for each of its phis.
    Phis(usize),
}

/// How a new block ends.
#[derive(Clone, Copy, Default)]
pub enum Terminator {
    #[default]
    Unreachable,
    Jump,
    /// The terminator of this node, with new targets.
    Node(usize),
    /// A branch to the first target if the label is less than `bound`, and otherwise to the second.
    Gate {
        source: Source,
        bound: usize,
    },
}

/// Where a node ends up in the new body.
#[derive(Clone, Copy, Default)]
pub struct PlannedNode {
    pub block: usize,
    /// Where the values of the node's phis are found.
    pub source: Source,
    /// Whether an edge to the node has shared a branch with an edge to another. The node's phis
    /// then go through variables, since repeating them at every such join would take quadratic
    /// room.
    pub has_mixed: bool,
}

/// One of the targets of a block's terminator, which is filled in when the target is begun.
#[derive(Clone, Copy)]
struct Slot {
    block: usize,
    index: usize,
}

/// The branches to a merge block or a continue target that has not been begun yet.
#[derive(Default)]
struct Pending {
    edges: Vec<(Slot, Arrival)>,
    group: EdgeGroup,
}

/// One of the branches of a terminator, and the edges that take it.
struct Outgoing {
    /// Which of the terminator's targets this is.
    index: usize,
    group: EdgeGroup,
    /// The end of the code that the branch leads to, if that becomes an arm of the selection.
    arm_end: Option<usize>,
}

/// A construct that is open, or at the bottom of the stack the function.
#[derive(Default)]
struct Frame {
    header: usize,
    /// The position at which the current arm ends, or the body of a loop.
    end: usize,
    /// The position at which the last arm ends.
    last_end: usize,
    /// The position of the next code that an edge comes to if it falls out of the current arm.
    resume: usize,
    /// The arms that are still to come, in reverse order.
    arms: Vec<Outgoing>,
    merge: Pending,
    continues: Pending,
    /// The frame of the innermost loop, which may be this one. An edge can break or continue there.
    in_loop: Option<usize>,
    /// The frame of the innermost switch within that loop, which an edge can break out of.
    in_switch: Option<usize>,
}

/// A branch to the merge block or the continue target of the frame with this index.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Merge(usize),
    Continue(usize),
}

struct Planner<'a> {
    graph: &'a Graph,
    layout: &'a Layout,
    plan: Plan,
    frames: Vec<Frame>,
    /// The position that is planned next.
    at: usize,
    /// The edges that are passing through the last block, if that has no terminator yet.
    open: Option<EdgeGroup>,
}

pub fn plan(graph: &Graph, layout: &Layout) -> Result<Plan> {
    let end = layout.positions.len();
    let plan = Plan {
        blocks: vec![PlannedBlock::default()],
        nodes: vec![PlannedNode::default(); graph.nodes.len()],
    };
    let frames = vec![Frame { end, last_end: end, resume: end, ..Frame::default() }];
    let open = Some(EdgeGroup::new(Source::Start, 0));
    let mut planner = Planner { graph, layout, plan, frames, at: 0, open };
    while planner.at < end || planner.frames.len() > 1 {
        planner.step();
        planner.take_exit();
        if planner.frames.len() - 1 > limits::CONSTRUCT_DEPTH {
            return Err(too_deep());
        }
    }
    Ok(planner.plan)
}

/// The walk through the positions.
impl Planner<'_> {
    /// Plans the next position, or ends the arm or the loop that stops there.
    fn step(&mut self) {
        let top = self.top();
        let is_at_end = self.at == self.frames[top].end;
        if is_at_end && self.frames[top].in_loop != Some(top) {
            return self.end_arm();
        }
        let Some(group) = self.open.take() else { return self.end_loop() };
        let position = self.layout.positions[self.at];
        match position.kind {
            _ if group.last() >= position.end => self.gate(group, is_at_end),
            Kind::Loop { latch } => self.begin_loop(group, latch),
            _ => self.code_node(group),
        }
    }

    /// Adds a gate, which parts the edges that are bound for the next item from those that skip it.
    fn gate(&mut self, mut passing: EdgeGroup, is_latch: bool) {
        let position = self.layout.positions[self.at];
        let entering = passing.split_before(position.end);
        let end = if self.may_nest(self.at) { position.region_end } else { position.light_end };
        let gate = Terminator::Gate { source: passing.source, bound: position.end };
        let branches = vec![
            Outgoing { index: 0, group: entering, arm_end: (!is_latch).then_some(end) },
            Outgoing { index: 1, group: passing, arm_end: None },
        ];
        self.fork(gate, branches, false);
    }

    /// Whether all that the item at `position` dominates may become an arm at the current depth.
    fn may_nest(&self, position: usize) -> bool {
        self.frames.len() <= FLAT_DEPTH || self.layout.positions[position].is_light
    }

    /// Plans a position that holds a node. A node with one successor leaves the block open.
    fn code_node(&mut self, group: EdgeGroup) {
        let (node, mut branches) = self.add_node(&group);
        match branches.len() {
            0 => self.end_block(Terminator::Node(node), 0),
            1 => self.open = branches.pop().map(|branch| branch.group),
            _ => self.fork(Terminator::Node(node), branches, self.graph.nodes[node].is_switch),
        }
    }

    /// Adds the next position's node to the last block, and returns it with its branches.
    fn add_node(&mut self, group: &EdgeGroup) -> (usize, Vec<Outgoing>) {
        let (node, block) = (self.layout.positions[self.at].node, self.last_block());
        self.at += 1;
        self.plan.blocks[block].nodes.push(node);
        self.plan.nodes[node] =
            PlannedNode { block, source: group.source, has_mixed: group.has_mixed };
        let branch = |(index, &to)| {
            let target = self.layout.target(node, to);
            let position = self.layout.positions[target];
            let fits = position.is_arm && position.region_end <= self.frames[self.top()].end;
            let arm_end = (fits && self.may_nest(target)).then_some(position.region_end);
            Outgoing { index, group: EdgeGroup::new(Source::Node(node), target), arm_end }
        };
        (node, self.graph.nodes[node].successors.iter().enumerate().map(branch).collect())
    }
}

/// Selections.
impl Planner<'_> {
    /// Ends the last block with a terminator that has several targets. It heads a selection, unless
    /// it is a two-way branch of which one side can break or continue.
    fn fork(&mut self, end: Terminator, mut branches: Vec<Outgoing>, is_switch: bool) {
        let last_end = branches.iter().filter_map(|branch| branch.arm_end).max().unwrap_or(self.at);
        if !is_switch
            && let Some((index, exit)) =
                (0..2).find_map(|index| Some((index, self.exit(&branches[index].group, last_end)?)))
        {
            let leaving = branches.remove(index);
            return self.leave_or_stay(end, (leaving, exit), branches.remove(0));
        }
        if self.frames[self.top()].in_loop.map(|frame| self.frames[frame].header)
            == Some(self.last_block())
        {
            // A block heads one construct at most.
            let slot = self.jump();
            self.begin_block(slot, &EdgeGroup::default());
        }
        self.end_block(end, branches.len());
        self.begin_selection(branches, last_end, is_switch);
    }

    /// Ends the last block with a conditional `break` or `continue`, which needs no construct.
    fn leave_or_stay(
        &mut self,
        end: Terminator,
        (leaving, exit): (Outgoing, Exit),
        staying: Outgoing,
    ) {
        let block = self.last_block();
        self.end_block(end, 2);
        self.send(Slot { block, index: leaving.index }, leaving.group, exit);
        let slot = Slot { block, index: staying.index };
        match self.exit(&staying.group, self.at).filter(|&other| other != exit) {
            Some(exit) => self.send(slot, staying.group, exit),
            None => self.open_block(slot, staying.group),
        }
    }

    /// Opens a selection whose header is the last block, and routes the branches that have no arm.
    fn begin_selection(&mut self, branches: Vec<Outgoing>, last_end: usize, is_switch: bool) {
        let (header, index) = (self.last_block(), self.frames.len());
        let (mut arms, empty): (Vec<_>, _) =
            branches.into_iter().partition(|branch| branch.arm_end.is_some());
        arms.sort_by_key(|branch| std::cmp::Reverse(branch.arm_end));
        let Frame { in_loop, in_switch, .. } = self.frames[self.top()];
        self.frames.push(Frame {
            header,
            end: self.at,
            last_end,
            resume: self.resume(last_end),
            arms,
            in_loop,
            in_switch: if is_switch { Some(index) } else { in_switch },
            ..Frame::default()
        });
        for branch in empty {
            let exit = self.exit(&branch.group, self.at).unwrap_or(Exit::Merge(index));
            let mut slot = Slot { block: header, index: branch.index };
            // A phi tells edges apart only by the blocks that they come from.
            if exit != Exit::Merge(index) || !self.frames[index].merge.edges.is_empty() {
                self.begin_block(slot, &branch.group);
                slot = self.jump();
            }
            self.send(slot, branch.group, exit);
        }
    }

    /// Ends the current arm of the innermost selection, and begins the next or the merge block.
    fn end_arm(&mut self) {
        let top = self.top();
        if let Some(group) = self.open.take() {
            let slot = self.jump();
            self.send(slot, group, Exit::Merge(top));
        }
        let frame = &mut self.frames[top];
        let Some(branch) = frame.arms.pop() else { return self.merge() };
        let slot = Slot { block: frame.header, index: branch.index };
        if frame.arms.is_empty() && frame.merge.edges.is_empty() {
            // The other arms have all left, so this one is simply what comes next.
            self.send(slot, branch.group, Exit::Merge(top));
            return self.merge();
        }
        frame.end = branch.arm_end.unwrap_or(self.at);
        self.open_block(slot, branch.group);
    }

    /// Closes the innermost construct, and begins its merge block.
    fn merge(&mut self) {
        let Some(frame) = self.frames.pop() else { return };
        let is_reached = !frame.merge.edges.is_empty();
        self.open = Some(self.begin_meeting_block(frame.merge)).filter(|_| is_reached);
        self.plan.blocks[frame.header].merge = Some(self.last_block());
    }
}

/// Loops.
impl Planner<'_> {
    /// Opens a loop, with a new block as its header.
    fn begin_loop(&mut self, mut group: EdgeGroup, latch: usize) {
        let slot = self.jump();
        self.begin_block(slot, &group);
        self.join(&mut group);
        self.open = Some(group);
        self.at += 1;
        self.frames.push(Frame {
            header: self.last_block(),
            end: latch,
            resume: latch,
            in_loop: Some(self.frames.len()),
            ..Frame::default()
        });
    }

    /// Adds the continue target, which is a single block, and the merge block.
    fn end_loop(&mut self) {
        let top = self.top();
        let continues = std::mem::take(&mut self.frames[top].continues);
        let group = self.begin_meeting_block(continues);
        let (header, block) = (self.frames[top].header, self.last_block());
        let (end, branches) = match self.layout.positions[self.at].kind {
            Kind::Code => {
                let (node, branches) = self.add_node(&group);
                (Terminator::Node(node), branches)
            }
            _ => (Terminator::Jump, vec![Outgoing { index: 0, group, arm_end: None }]),
        };
        self.end_block(end, branches.len());
        let node = self.layout.positions[self.at].node;
        for Outgoing { index, group, .. } in branches {
            if group.first() != self.at {
                self.send(Slot { block, index }, group, Exit::Merge(top));
                continue;
            }
            // Any label passes the header's gate if it is less than the gate's bound.
            let arrival = Arrival { from: block, source: group.source, label: Some(0) };
            self.plan.blocks[block].targets[index] = header;
            self.plan.blocks[header].arrivals.push(arrival);
            self.plan.nodes[node].has_mixed |= group.has_mixed;
        }
        self.plan.blocks[header].continue_target = Some((block, node));
        self.at += 1;
        self.merge();
    }
}

/// Routes.
impl Planner<'_> {
    /// Returns the `break` or `continue` that takes the edges nearer to their targets, or `None` if
    /// they should fall on from `position`.
    fn exit(&self, group: &EdgeGroup, position: usize) -> Option<Exit> {
        let (frame, first) = (&self.frames[self.top()], group.first());
        // Lanes meet sooner at a merge block, so falling is better where it skips no code.
        let can_fall = self.resume(position) == first;
        if let Some(index) = frame.in_loop {
            let latch = self.frames[index].end;
            if first > latch {
                return Some(Exit::Merge(index));
            }
            let is_there = index == self.top() && self.at == latch;
            if group.only() == Some(latch) && (is_there || !can_fall) {
                return Some(Exit::Continue(index));
            }
        }
        let is_past = |&index: &usize| first >= self.frames[index].last_end && !can_fall;
        frame.in_switch.filter(is_past).map(Exit::Merge)
    }

    /// Returns the position of the first code that an edge comes to if it falls from `position`.
    fn resume(&self, position: usize) -> usize {
        let frame = &self.frames[self.top()];
        if position < frame.end { position } else { frame.resume }
    }

    /// Ends the last block with a `break` or a `continue`, if its edges should take one.
    fn take_exit(&mut self) {
        if let Some(exit) = self.open.as_ref().and_then(|group| self.exit(group, self.at))
            && let Some(group) = self.open.take()
        {
            let slot = self.jump();
            self.send(slot, group, exit);
        }
    }

    /// Makes a branch lead to a merge block or a continue target, once that block is begun.
    fn send(&mut self, slot: Slot, group: EdgeGroup, exit: Exit) {
        let pending = match exit {
            Exit::Merge(frame) => &mut self.frames[frame].merge,
            Exit::Continue(frame) => &mut self.frames[frame].continues,
        };
        pending.edges.push((slot, arrival(slot, &group)));
        pending.group.absorb(group);
    }
}

/// Blocks.
impl Planner<'_> {
    fn top(&self) -> usize {
        self.frames.len() - 1
    }

    fn last_block(&self) -> usize {
        self.plan.blocks.len() - 1
    }

    fn end_block(&mut self, end: Terminator, targets: usize) {
        let last = self.last_block();
        let block = &mut self.plan.blocks[last];
        (block.terminator, block.targets) = (end, smallvec![0; targets]);
    }

    /// Ends the last block with a jump, whose target is still to be filled in.
    fn jump(&mut self) -> Slot {
        self.end_block(Terminator::Jump, 1);
        Slot { block: self.last_block(), index: 0 }
    }

    fn begin_block(&mut self, slot: Slot, group: &EdgeGroup) {
        self.gather([(slot, arrival(slot, group))]);
    }

    /// Begins a block as the target of `slot`, and goes on planning the edges in it.
    fn open_block(&mut self, slot: Slot, group: EdgeGroup) {
        self.begin_block(slot, &group);
        self.open = Some(group);
    }

    /// Begins a block, and makes it the target of the given branches.
    fn gather(&mut self, edges: impl IntoIterator<Item = (Slot, Arrival)>) {
        let mut block = PlannedBlock::default();
        for (slot, arrival) in edges {
            self.plan.blocks[slot.block].targets[slot.index] = self.last_block() + 1;
            block.arrivals.push(arrival);
        }
        self.plan.blocks.push(block);
    }

    /// Begins the block that the pending branches wait for, and returns all their edges as one
    /// group.
    fn begin_meeting_block(&mut self, Pending { edges, mut group }: Pending) -> EdgeGroup {
        let is_join = edges.len() > 1;
        self.gather(edges);
        if is_join {
            self.join(&mut group);
        }
        group
    }

    /// Gives the last block phis for the label or the values that the edges carry, and makes those
    /// the group's source.
    fn join(&mut self, group: &mut EdgeGroup) {
        let block = self.last_block();
        let phis = group.only().map(|target| JoinPhis::Phis(self.layout.positions[target].node));
        self.plan.blocks[block].phis = Some(phis.unwrap_or(JoinPhis::Label));
        group.source = Source::Join(block);
    }
}

fn arrival(slot: Slot, group: &EdgeGroup) -> Arrival {
    Arrival { from: slot.block, source: group.source, label: group.only() }
}
