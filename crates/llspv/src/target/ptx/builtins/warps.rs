//! Shuffles, votes, scans and reductions among the threads of a warp.
//!
//! `shfl.sync` moves 32 bits, so other values are split into words or widened to one. A scan takes
//! five steps, in each of which a thread adds the partial result of one that is twice as far below
//! it as before (Hillis and Steele, "Data parallel algorithms", 1986). Where only some threads take
//! part, they form a linked list, and the distance doubles by pointer jumping, as in that paper.

use llspv_ir::{Builder, Intrinsic as I, Predicate, Type, Value};

use super::work_items::{self, WARP};
use crate::source::opencl::builtins::device::sub_groups::map_words;
use crate::source::opencl::builtins::operation::{Combiner, Fold, Shuffle, WorkItem};
use crate::source::opencl::builtins::{Kind, Operator};
use crate::target::ptx::assembly;
use crate::target::ptx::device::Device;

/// The threads of a warp that execute an operation together.
#[derive(Clone, Copy)]
pub(super) struct Warp {
    /// A bit for each of them, which PTX calls the member mask.
    pub members: Value,
    /// Whether they are all the threads that the warp has, and so leave no gaps.
    is_whole: bool,
}

impl Warp {
    /// All the threads of the caller's warp. Each must reach the operation.
    pub fn whole(b: &mut Builder) -> Self {
        let size = work_items::warp_size(b);
        Self { members: work_items::first_lanes(b, size), is_whole: true }
    }

    /// The threads that are at this instruction together with the caller. It needs PTX 6.2.
    pub fn active(b: &mut Builder) -> Self {
        let members = assembly::effect(b, "activemask.b32 $0;", Type::I32, &[]);
        Self { members, is_whole: false }
    }

    /// Returns whether `condition` holds for `all` or for `any` of the threads.
    pub fn vote(self, b: &mut Builder, mode: &str, condition: Value) -> Value {
        let vote = format!("vote.sync.{mode}.pred $0, $1, $2;");
        assembly::effect(b, &vote, Type::I1, &[condition, self.members])
    }

    pub fn ballot(self, b: &mut Builder, condition: Value) -> Value {
        let args = [condition, self.members];
        assembly::effect(b, "vote.sync.ballot.b32 $0, $1, $2;", Type::I32, &args)
    }

    /// Returns another thread's `value`, which is a number or a vector.
    pub fn shuffle(self, b: &mut Builder, how: Shuffle, value: Value, operand: Value) -> Value {
        let shuffle = match how {
            Shuffle::Index => "shfl.sync.idx.b32 $0, $1, $2, 31, $3;",
            Shuffle::Xor => "shfl.sync.bfly.b32 $0, $1, $2, 31, $3;",
            Shuffle::Up => "shfl.sync.up.b32 $0, $1, $2, 0, $3;",
            Shuffle::Down => "shfl.sync.down.b32 $0, $1, $2, 31, $3;",
        };
        let operand = b.zext(operand, Type::I32);
        map_words(b, value, |b, words| {
            for word in words {
                *word = assembly::effect(b, shuffle, Type::I32, &[*word, operand, self.members]);
            }
        })
    }

    /// Returns the `value` of the thread in the given lane.
    pub fn read(self, b: &mut Builder, value: Value, lane: Value) -> Value {
        self.shuffle(b, Shuffle::Index, value, lane)
    }

    /// Reduces or scans `value` over all the threads.
    pub fn fold(
        self,
        b: &mut Builder,
        device: &Device,
        how: Fold,
        operator: Operator,
        value: Value,
    ) -> Value {
        if matches!(how, Fold::Reduce)
            && b.type_of(value) == Type::I32
            && device.has(80, 70)
            && let Some(name) = redux_name(operator)
        {
            let redux = format!("redux.sync.{name} $0, $1, $2;");
            return assembly::effect(b, &redux, Type::I32, &[value, self.members]);
        }
        let inclusive = self.scan(b, operator, value);
        match how {
            Fold::InclusiveScan => inclusive,
            Fold::ExclusiveScan => self.previous(b, operator, inclusive),
            Fold::Reduce => {
                let last = highest_bit(b, self.members);
                self.read(b, inclusive, last)
            }
        }
    }

    /// Reduces `value` within each aligned run of `size` lanes, a power of two up to 32.
    pub fn reduce_clusters(
        self,
        b: &mut Builder,
        operator: Operator,
        value: Value,
        size: Value,
    ) -> Value {
        let (lane, high_bits) = (work_items::lane_id(b), b.neg(size));
        let (first_cluster, start) = (work_items::first_lanes(b, size), b.and(lane, high_bits));
        let cluster = b.shl(first_cluster, start);
        let peers = b.and(self.members, cluster);
        let steps = b.constant_bits(size).unwrap_or(WARP).ilog2();
        let inclusive = self.scan_list(b, operator, value, peers, steps);
        let last = highest_bit(b, peers);
        self.read(b, inclusive, last)
    }

    /// Returns the inclusive scan.
    pub fn scan(self, b: &mut Builder, operator: Operator, mut value: Value) -> Value {
        if !self.is_whole {
            return self.scan_list(b, operator, value, self.members, WARP.ilog2());
        }
        let lane = work_items::lane_id(b);
        for step in 0..WARP.ilog2() {
            let distance = b.number(Type::I32, 1 << step);
            let lower = self.shuffle(b, Shuffle::Up, value, distance);
            let combined = operator.apply(b, lower, value);
            let is_done = b.compare(Predicate::Ult, lane, distance);
            value = b.select(is_done, value, combined);
        }
        value
    }

    /// Returns the inclusive scan over `peers`, of which there are at most `2^steps`. Each thread
    /// links to the highest peer whose value it has not yet included, or to -1.
    fn scan_list(
        self,
        b: &mut Builder,
        operator: Operator,
        mut value: Value,
        peers: Value,
        steps: u32,
    ) -> Value {
        let (lane, mut link) = (work_items::lane_id(b), peer_below(b, peers));
        for step in 1..=steps {
            let is_linked = b.compare(Predicate::Ult, link, WARP);
            let source = b.select(is_linked, link, lane);
            let lower = self.read(b, value, source);
            let combined = operator.apply(b, lower, value);
            value = b.select(is_linked, combined, value);
            if step < steps {
                link = self.read(b, link, source);
            }
        }
        value
    }

    /// Returns the `value` of the thread before the caller. The first gets the identity.
    pub fn previous(self, b: &mut Builder, operator: Operator, value: Value) -> Value {
        let (lane, link) = (work_items::lane_id(b), peer_below(b, self.members));
        let is_linked = b.compare(Predicate::Ult, link, WARP);
        let source = b.select(is_linked, link, lane);
        let (lower, identity) =
            (self.read(b, value, source), operator.identity(b, b.type_of(value)));
        b.select(is_linked, lower, identity)
    }
}

/// Returns the operation and the type of `redux`, which reduces 32-bit integers from sm_80 on.
fn redux_name(operator: Operator) -> Option<&'static str> {
    Some(match (operator.combiner, operator.kind) {
        (Combiner::Add, _) => "add.u32",
        (Combiner::Min, Kind::Signed) => "min.s32",
        (Combiner::Min, _) => "min.u32",
        (Combiner::Max, Kind::Signed) => "max.s32",
        (Combiner::Max, _) => "max.u32",
        (Combiner::And, _) => "and.b32",
        (Combiner::Or, _) => "or.b32",
        (Combiner::Xor, _) => "xor.b32",
        _ => return None,
    })
}

/// Returns the highest lane of `peers` below the caller's, or -1.
fn peer_below(b: &mut Builder, peers: Value) -> Value {
    let below = work_items::lane_mask(b, WorkItem::SubGroupLtMask);
    let below = b.and(peers, below);
    highest_bit(b, below)
}

/// Returns the position of the highest bit that is set in an `i32`, or -1.
pub(super) fn highest_bit(b: &mut Builder, bits: Value) -> Value {
    let (zero_is_poison, top) = (b.zero(Type::I1), b.number(Type::I32, WARP - 1));
    let zeros = b.call_intrinsic(I::Ctlz, Type::I32, &[bits, zero_is_poison]);
    b.sub(top, zeros)
}

/// Returns the position of the lowest bit that is set in an `i32`, or -1.
pub(super) fn lowest_bit(b: &mut Builder, bits: Value) -> Value {
    let negated = b.neg(bits);
    let lowest = b.and(bits, negated);
    highest_bit(b, lowest)
}
