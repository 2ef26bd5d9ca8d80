//! Walks through the layout once, opening and closing constructs, and routes every edge.
//!
//! An edge breaks or continues if SPIR-V lets it. Otherwise it *falls*: on to the next place, or at
//! the end of an arm to the merge block.

use llspv_ir::{Result, limits};
use smallvec::{SmallVec, smallvec};

use super::graph::Graph;
use super::layout::{Kind, Layout};
use super::too_deep;
use super::travel::{Source, Travel};

/// From this depth on, long chains are laid flat behind gates. Drivers have lower limits than SPIR-V.
const FLAT_DEPTH: usize = 32;

pub struct Plan {
    pub blocks: Vec<Planned>,
    /// By node.
    pub visits: Vec<Visit>,
}

/// A block of the new body.
#[derive(Default)]
pub struct Planned {
    pub arrivals: Vec<Arrival>,
    /// What its phis hold.
    pub joins: Option<Joins>,
    pub nodes: SmallVec<[usize; 2]>,
    pub end: End,
    /// The blocks that the end leads to; for a node's, one for each successor.
    pub targets: SmallVec<[usize; 2]>,
    pub merge: Option<usize>,
    /// For a loop, its continue target and the node that heads it.
    pub repeats: Option<(usize, usize)>,
}

#[derive(Clone, Copy)]
pub struct Arrival {
    pub from: usize,
    pub source: Source,
    /// Unless only the source knows it.
    pub label: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Joins {
    Label,
    /// The values for the phis of this node.
    Phis(usize),
}

#[derive(Clone, Copy, Default)]
pub enum End {
    #[default]
    Unreachable,
    Jump,
    /// The terminator of this node.
    Node(usize),
    /// To the first target if the label is less than `bound`.
    Gate {
        source: Source,
        bound: usize,
    },
}

#[derive(Clone, Copy, Default)]
pub struct Visit {
    pub block: usize,
    pub source: Source,
    /// Whether the node's phis go through variables. Phis at each meeting with other edges would
    /// take quadratic room.
    pub has_mixed: bool,
}

/// One of the targets of a block.
#[derive(Clone, Copy)]
struct Slot {
    block: usize,
    index: usize,
}

/// The edges that wait for a merge block or a continue target.
#[derive(Default)]
struct Meeting {
    edges: Vec<(Slot, Arrival)>,
    travel: Travel,
}

/// One way on from a block with several.
struct Way {
    index: usize,
    travel: Travel,
    /// Where its code ends, if that goes inside the construct.
    arm_end: Option<usize>,
}

/// An open construct, or the function.
#[derive(Default)]
struct Frame {
    header: usize,
    /// Where the present arm ends, or a loop's body.
    end: usize,
    /// Where the last arm ends.
    last_end: usize,
    /// The next code that an edge comes to if it falls out of the present arm.
    resume: usize,
    /// Those to come, the last first.
    arms: Vec<Way>,
    merge: Meeting,
    continues: Meeting,
    /// The frames that an edge can break out of.
    in_loop: Option<usize>,
    in_switch: Option<usize>,
}

/// A branch out of the frame with this index.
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
    /// The next place.
    at: usize,
    /// The edges in the last block, if that has no end yet.
    open: Option<Travel>,
}

pub fn plan(graph: &Graph, layout: &Layout) -> Result<Plan> {
    let end = layout.places.len();
    let plan = Plan {
        blocks: vec![Planned::default()],
        visits: vec![Visit::default(); graph.nodes.len()],
    };
    let frames = vec![Frame { end, last_end: end, resume: end, ..Frame::default() }];
    let open = Some(Travel::new(Source::Start, 0));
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

/// Places.
impl Planner<'_> {
    fn step(&mut self) {
        let top = self.top();
        let is_at_end = self.at == self.frames[top].end;
        if is_at_end && self.frames[top].in_loop != Some(top) {
            return self.end_arm();
        }
        let Some(travel) = self.open.take() else { return self.end_loop() };
        let place = self.layout.places[self.at];
        match place.kind {
            _ if travel.last() >= place.end => self.gate(travel, is_at_end),
            Kind::Loop { latch } => self.begin_loop(travel, latch),
            _ => self.code(travel),
        }
    }

    /// Parts the edges that are bound for this place from those that pass it by.
    fn gate(&mut self, mut passing: Travel, is_latch: bool) {
        let place = self.layout.places[self.at];
        let entering = passing.split_before(place.end);
        let end = if self.may_nest(self.at) { place.region_end } else { place.light_end };
        let gate = End::Gate { source: passing.source, bound: place.end };
        let ways = vec![
            Way { index: 0, travel: entering, arm_end: (!is_latch).then_some(end) },
            Way { index: 1, travel: passing, arm_end: None },
        ];
        self.fork(gate, ways, false);
    }

    fn may_nest(&self, place: usize) -> bool {
        self.frames.len() <= FLAT_DEPTH || self.layout.places[place].is_light
    }

    fn code(&mut self, travel: Travel) {
        let (node, mut ways) = self.visit(&travel);
        match ways.len() {
            0 => self.end_block(End::Node(node), 0),
            1 => self.open = ways.pop().map(|way| way.travel),
            _ => self.fork(End::Node(node), ways, self.graph.nodes[node].is_switch),
        }
    }

    /// Adds the next place's node to the last block.
    fn visit(&mut self, travel: &Travel) -> (usize, Vec<Way>) {
        let (node, block) = (self.layout.places[self.at].node, self.last_block());
        self.at += 1;
        self.plan.blocks[block].nodes.push(node);
        self.plan.visits[node] =
            Visit { block, source: travel.source, has_mixed: travel.has_mixed };
        let way = |(index, &to)| {
            let target = self.layout.target(node, to);
            let place = self.layout.places[target];
            let fits = place.is_arm && place.region_end <= self.frames[self.top()].end;
            let arm_end = (fits && self.may_nest(target)).then_some(place.region_end);
            Way { index, travel: Travel::new(Source::Node(node), target), arm_end }
        };
        (node, self.graph.nodes[node].successors.iter().enumerate().map(way).collect())
    }
}

/// Selections.
impl Planner<'_> {
    fn fork(&mut self, end: End, mut ways: Vec<Way>, is_switch: bool) {
        let last_end = ways.iter().filter_map(|way| way.arm_end).max().unwrap_or(self.at);
        if !is_switch
            && let Some((index, exit)) =
                (0..2).find_map(|index| Some((index, self.exit(&ways[index].travel, last_end)?)))
        {
            let leaving = ways.remove(index);
            return self.leave_or_stay(end, (leaving, exit), ways.remove(0));
        }
        if self.frames[self.top()].in_loop.map(|frame| self.frames[frame].header)
            == Some(self.last_block())
        {
            // A block heads one construct at most.
            let slot = self.jump();
            self.begin_block(slot, &Travel::default());
        }
        self.end_block(end, ways.len());
        self.begin_selection(ways, last_end, is_switch);
    }

    /// A conditional `break` or `continue`, which needs no construct.
    fn leave_or_stay(&mut self, end: End, (leaving, exit): (Way, Exit), staying: Way) {
        let block = self.last_block();
        self.end_block(end, 2);
        self.send(Slot { block, index: leaving.index }, leaving.travel, exit);
        let slot = Slot { block, index: staying.index };
        match self.exit(&staying.travel, self.at).filter(|&other| other != exit) {
            Some(exit) => self.send(slot, staying.travel, exit),
            None => self.open_block(slot, staying.travel),
        }
    }

    fn begin_selection(&mut self, ways: Vec<Way>, last_end: usize, is_switch: bool) {
        let (header, index) = (self.last_block(), self.frames.len());
        let (mut arms, empty): (Vec<_>, _) =
            ways.into_iter().partition(|way| way.arm_end.is_some());
        arms.sort_by_key(|way| std::cmp::Reverse(way.arm_end));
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
        for way in empty {
            let exit = self.exit(&way.travel, self.at).unwrap_or(Exit::Merge(index));
            let mut slot = Slot { block: header, index: way.index };
            // A phi tells edges apart only by the blocks that they come from.
            if exit != Exit::Merge(index) || !self.frames[index].merge.edges.is_empty() {
                self.begin_block(slot, &way.travel);
                slot = self.jump();
            }
            self.send(slot, way.travel, exit);
        }
    }

    fn end_arm(&mut self) {
        let top = self.top();
        if let Some(travel) = self.open.take() {
            let slot = self.jump();
            self.send(slot, travel, Exit::Merge(top));
        }
        let frame = &mut self.frames[top];
        let Some(way) = frame.arms.pop() else { return self.merge() };
        let slot = Slot { block: frame.header, index: way.index };
        if frame.arms.is_empty() && frame.merge.edges.is_empty() {
            // The other arms have all left, so this one is simply what comes next.
            self.send(slot, way.travel, Exit::Merge(top));
            return self.merge();
        }
        frame.end = way.arm_end.unwrap_or(self.at);
        self.open_block(slot, way.travel);
    }

    /// Closes the innermost construct.
    fn merge(&mut self) {
        let Some(frame) = self.frames.pop() else { return };
        let is_reached = !frame.merge.edges.is_empty();
        self.open = Some(self.meet(frame.merge)).filter(|_| is_reached);
        self.plan.blocks[frame.header].merge = Some(self.last_block());
    }
}

/// Loops.
impl Planner<'_> {
    fn begin_loop(&mut self, mut travel: Travel, latch: usize) {
        let slot = self.jump();
        self.begin_block(slot, &travel);
        self.join(&mut travel);
        self.open = Some(travel);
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
        let travel = self.meet(continues);
        let (header, block) = (self.frames[top].header, self.last_block());
        let (end, ways) = match self.layout.places[self.at].kind {
            Kind::Code => {
                let (node, ways) = self.visit(&travel);
                (End::Node(node), ways)
            }
            _ => (End::Jump, vec![Way { index: 0, travel, arm_end: None }]),
        };
        self.end_block(end, ways.len());
        let node = self.layout.places[self.at].node;
        for Way { index, travel, .. } in ways {
            if travel.first() != self.at {
                self.send(Slot { block, index }, travel, Exit::Merge(top));
                continue;
            }
            // Any label passes the header's gate if it is less than the gate's bound.
            let arrival = Arrival { from: block, source: travel.source, label: Some(0) };
            self.plan.blocks[block].targets[index] = header;
            self.plan.blocks[header].arrivals.push(arrival);
            self.plan.visits[node].has_mixed |= travel.has_mixed;
        }
        self.plan.blocks[header].repeats = Some((block, node));
        self.at += 1;
        self.merge();
    }
}

/// Routes.
impl Planner<'_> {
    /// The branch that takes edges nearer to their targets, unless they should fall from `place`.
    fn exit(&self, travel: &Travel, place: usize) -> Option<Exit> {
        let (frame, first) = (&self.frames[self.top()], travel.first());
        // Lanes meet sooner at a merge block, so falling is better where it passes no code by.
        let can_fall = self.resume(place) == first;
        if let Some(index) = frame.in_loop {
            let latch = self.frames[index].end;
            if first > latch {
                return Some(Exit::Merge(index));
            }
            let is_there = index == self.top() && self.at == latch;
            if travel.only() == Some(latch) && (is_there || !can_fall) {
                return Some(Exit::Continue(index));
            }
        }
        let is_past = |&index: &usize| first >= self.frames[index].last_end && !can_fall;
        frame.in_switch.filter(is_past).map(Exit::Merge)
    }

    /// The first code from `place` on that a falling edge comes to.
    fn resume(&self, place: usize) -> usize {
        let frame = &self.frames[self.top()];
        if place < frame.end { place } else { frame.resume }
    }

    /// Ends the last block if its edges have no business with the code that follows.
    fn take_exit(&mut self) {
        if let Some(exit) = self.open.as_ref().and_then(|travel| self.exit(travel, self.at))
            && let Some(travel) = self.open.take()
        {
            let slot = self.jump();
            self.send(slot, travel, exit);
        }
    }

    fn send(&mut self, slot: Slot, travel: Travel, exit: Exit) {
        let meeting = match exit {
            Exit::Merge(frame) => &mut self.frames[frame].merge,
            Exit::Continue(frame) => &mut self.frames[frame].continues,
        };
        meeting.edges.push((slot, arrival(slot, &travel)));
        meeting.travel.absorb(travel);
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

    fn end_block(&mut self, end: End, targets: usize) {
        let last = self.last_block();
        let block = &mut self.plan.blocks[last];
        (block.end, block.targets) = (end, smallvec![0; targets]);
    }

    fn jump(&mut self) -> Slot {
        self.end_block(End::Jump, 1);
        Slot { block: self.last_block(), index: 0 }
    }

    fn begin_block(&mut self, slot: Slot, travel: &Travel) {
        self.gather([(slot, arrival(slot, travel))]);
    }

    fn open_block(&mut self, slot: Slot, travel: Travel) {
        self.begin_block(slot, &travel);
        self.open = Some(travel);
    }

    /// Begins the block that the edges lead to.
    fn gather(&mut self, edges: impl IntoIterator<Item = (Slot, Arrival)>) {
        let mut block = Planned::default();
        for (slot, arrival) in edges {
            self.plan.blocks[slot.block].targets[slot.index] = self.last_block() + 1;
            block.arrivals.push(arrival);
        }
        self.plan.blocks.push(block);
    }

    fn meet(&mut self, Meeting { edges, mut travel }: Meeting) -> Travel {
        let is_join = edges.len() > 1;
        self.gather(edges);
        if is_join {
            self.join(&mut travel);
        }
        travel
    }

    /// Gives the last block the phis for what the edges carry.
    fn join(&mut self, travel: &mut Travel) {
        let block = self.last_block();
        let phis = travel.only().map(|target| Joins::Phis(self.layout.places[target].node));
        self.plan.blocks[block].joins = Some(phis.unwrap_or(Joins::Label));
        travel.source = Source::Join(block);
    }
}

fn arrival(slot: Slot, travel: &Travel) -> Arrival {
    Arrival { from: slot.block, source: travel.source, label: travel.only() }
}
