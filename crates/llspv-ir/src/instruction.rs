//! The instructions of the IR, which are LLVM's except for exception handling and indirect
//! branches.
//!
//! An [`Instruction`] is 24 bytes and `Copy`. To keep it so, an operand list of variable length is
//! a [`List`], which refers to a pool of the [`Body`].
//!
//! [`Body`]: crate::Body

use bitflags::bitflags;

use crate::{
    AtomicOp, BinaryOp, Block, CallSite, CastOp, List, Ordering, Predicate, Symbol, SyncScope,
    Type, Value,
};

/// An operation and the type of its result, which is `void` if it has none.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Instruction {
    pub op: Op,
    pub ty: Type,
}

/// An operation with its operands. Each has the meaning that LLVM's language reference gives it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Op {
    /// Parameter `n` is instruction `n` of its function, and lies in no block.
    Param,
    Binary {
        op: BinaryOp,
        flags: Flags,
        math: FastMath,
        lhs: Value,
        rhs: Value,
    },
    FNeg {
        math: FastMath,
        value: Value,
    },
    Cast {
        op: CastOp,
        flags: Flags,
        math: FastMath,
        value: Value,
    },
    Compare {
        predicate: Predicate,
        flags: Flags,
        math: FastMath,
        lhs: Value,
        rhs: Value,
    },
    Select {
        math: FastMath,
        condition: Value,
        if_true: Value,
        if_false: Value,
    },
    Freeze {
        value: Value,
    },
    Phi {
        math: FastMath,
        incoming: List<Edge>,
    },

    ExtractElement {
        vector: Value,
        index: Value,
    },
    InsertElement {
        vector: Value,
        element: Value,
        index: Value,
    },
    /// The mask is a constant vector of `i32`.
    ShuffleVector {
        first: Value,
        second: Value,
        mask: Value,
    },
    /// This and `InsertValue` have a single index. Readers turn a longer path into several
    /// instructions.
    ExtractValue {
        aggregate: Value,
        index: u32,
    },
    InsertValue {
        aggregate: Value,
        member: Value,
        index: u32,
    },

    Alloca {
        allocated: Type,
        count: Value,
        align: Align,
    },
    Load {
        pointer: Value,
        access: Access,
    },
    Store {
        value: Value,
        pointer: Value,
        access: Access,
    },
    /// `getelementptr`, whose indices step through the type `source`.
    Gep {
        flags: Flags,
        source: Type,
        base: Value,
        indices: List<Value>,
    },
    AtomicRmw {
        op: AtomicOp,
        pointer: Value,
        value: Value,
        access: Access,
    },
    /// `access` holds the ordering on success, and `failure` the ordering on failure.
    CmpXchg {
        pointer: Value,
        expected: Value,
        new: Value,
        access: Access,
        failure: Ordering,
        weak: bool,
    },
    Fence {
        ordering: Ordering,
        scope: SyncScope,
    },

    Call {
        math: FastMath,
        site: CallSite,
        callee: Value,
        args: List<Value>,
    },
    /// An operand bundle, such as `[ "align"(ptr %p, i64 16) ]`. The bundles of a call are
    /// instructions of their own, which come directly before it.
    Bundle {
        tag: Symbol,
        args: List<Value>,
    },
    VaArg {
        list: Value,
    },

    Return {
        value: Option<Value>,
    },
    /// An unconditional `br`.
    Jump {
        target: Block,
    },
    /// A conditional `br`.
    Branch {
        condition: Value,
        if_true: Block,
        if_false: Block,
    },
    Switch {
        value: Value,
        default: Block,
        cases: List<Edge>,
    },
    Unreachable,
}

/// A phi's value and the block that it comes from, or a switch's case and the block it leads to.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Edge {
    pub value: Value,
    pub block: Block,
}

bitflags! {
    /// LLVM's flags on integer and address arithmetic, such as `nsw`. Each is a promise about the
    /// operands, and the result is poison if it is broken.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Flags: u8 {
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAME_SIGN = 1 << 5;
        /// `inbounds` implies `nusw`, but `NUSW` is not set along with it.
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;
    }

    /// LLVM's fast-math flags, which relax the rules of floating point. `fast` is all of them.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct FastMath: u8 {
        const REASSOC = 1;
        const NNAN = 1 << 1;
        const NINF = 1 << 2;
        const NSZ = 1 << 3;
        const ARCP = 1 << 4;
        const CONTRACT = 1 << 5;
        const AFN = 1 << 6;
    }
}

/// The flags that each kind of operation may have.
impl Flags {
    pub const OF_GEP: Self = Self::INBOUNDS.union(Self::NUSW).union(Self::NUW);

    #[inline]
    pub fn of_binary(op: BinaryOp) -> Self {
        match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl => Self::NUW | Self::NSW,
            BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::LShr | BinaryOp::AShr => Self::EXACT,
            BinaryOp::Or => Self::DISJOINT,
            _ => Self::empty(),
        }
    }

    #[inline]
    pub fn of_cast(op: CastOp) -> Self {
        match op {
            CastOp::Trunc => Self::NUW | Self::NSW,
            CastOp::ZExt | CastOp::UiToFp => Self::NNEG,
            _ => Self::empty(),
        }
    }
}

/// An alignment: a power of two from 1 to 2³² bytes, stored as its logarithm.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
pub struct Align(u8);

impl Align {
    pub const ONE: Self = Self(0);
    const MAX_LOG2: u8 = 32;

    #[inline]
    pub fn from_log2(log2: u64) -> Option<Self> {
        (log2 <= Self::MAX_LOG2.into()).then_some(Self(log2 as u8))
    }

    #[inline]
    pub fn from_bytes(bytes: u64) -> Option<Self> {
        bytes.is_power_of_two().then(|| Self::from_log2(bytes.ilog2().into()))?
    }

    /// Returns the least alignment that is no smaller than `bytes`, or else the largest that there
    /// is.
    pub fn covering(bytes: u64) -> Self {
        Self(bytes.min(1 << Self::MAX_LOG2).next_power_of_two().ilog2() as u8)
    }

    #[inline]
    pub fn bytes(self) -> u64 {
        1 << self.0
    }

    /// Returns the alignment of an address `offset` bytes after one that has this alignment. For
    /// example, 16 at the offset 4 gives 4.
    pub fn at_offset(self, offset: u64) -> Self {
        Self(self.0.min(offset.trailing_zeros() as u8))
    }

    /// Rounds `offset` up to a multiple of the alignment. On overflow it returns `u64::MAX`.
    pub fn round_up(self, offset: u64) -> u64 {
        offset.checked_next_multiple_of(self.bytes()).unwrap_or(u64::MAX)
    }
}

/// The alignment, volatility and atomicity of an access to memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Access {
    pub align: Align,
    pub volatile: bool,
    pub ordering: Ordering,
    pub scope: SyncScope,
}

impl Access {
    /// Returns an access that is neither volatile nor atomic.
    #[inline]
    pub fn plain(align: Align) -> Self {
        Self { align, volatile: false, ordering: Ordering::NotAtomic, scope: SyncScope::System }
    }

    #[inline]
    pub fn is_atomic(self) -> bool {
        self.ordering != Ordering::NotAtomic
    }
}

/// Runs code on each operand of an operation: `$on_value` for a single value, and `$on_values` or
/// `$on_edges` for a list. It is a macro so that shared and mutable visitors use one definition of
/// which fields are operands, and of their order.
macro_rules! visit_operands {
    ($op:expr, $value:ident => $on_value:expr, $values:ident => $on_values:expr, $edges:ident => $on_edges:expr) => {{
        macro_rules! each {
            ($field:expr) => {{
                let $value = $field;
                $on_value
            }};
        }
        match $op {
            Op::Param | Op::Fence { .. } | Op::Jump { .. } | Op::Unreachable => {}
            Op::Return { value: None } => {}
            Op::FNeg { value: a, .. }
            | Op::Cast { value: a, .. }
            | Op::Freeze { value: a }
            | Op::ExtractValue { aggregate: a, .. }
            | Op::Alloca { count: a, .. }
            | Op::Load { pointer: a, .. }
            | Op::VaArg { list: a }
            | Op::Return { value: Some(a) }
            | Op::Branch { condition: a, .. } => each!(a),
            Op::Binary { lhs: a, rhs: b, .. }
            | Op::Compare { lhs: a, rhs: b, .. }
            | Op::ExtractElement { vector: a, index: b }
            | Op::InsertValue { aggregate: a, member: b, .. }
            | Op::Store { value: a, pointer: b, .. }
            | Op::AtomicRmw { pointer: a, value: b, .. } => {
                each!(a);
                each!(b);
            }
            Op::Select { condition: a, if_true: b, if_false: c, .. }
            | Op::InsertElement { vector: a, element: b, index: c }
            | Op::ShuffleVector { first: a, second: b, mask: c }
            | Op::CmpXchg { pointer: a, expected: b, new: c, .. } => {
                each!(a);
                each!(b);
                each!(c);
            }
            Op::Gep { base: a, indices: $values, .. }
            | Op::Call { callee: a, args: $values, .. } => {
                each!(a);
                $on_values
            }
            Op::Bundle { args: $values, .. } => $on_values,
            Op::Phi { incoming: $edges, .. } => $on_edges,
            Op::Switch { value: a, cases: $edges, .. } => {
                each!(a);
                $on_edges
            }
        }
    }};
}

impl Op {
    /// Returns a cast without flags.
    pub fn cast(op: CastOp, value: Value) -> Self {
        Op::Cast { op, flags: Flags::empty(), math: FastMath::empty(), value }
    }

    /// Returns the operation's keyword in LLVM's text. A comparison includes its predicate, as in
    /// `icmp eq`.
    pub fn keyword(&self) -> &'static str {
        match self {
            Op::Binary { op, .. } => op.keyword(),
            Op::Cast { op, .. } => op.keyword(),
            Op::Compare { predicate, .. } => predicate.keyword(),
            Op::Jump { .. } | Op::Branch { .. } => "br",
            Op::Param => "parameter",
            Op::FNeg { .. } => "fneg",
            Op::Select { .. } => "select",
            Op::Freeze { .. } => "freeze",
            Op::Phi { .. } => "phi",
            Op::ExtractElement { .. } => "extractelement",
            Op::InsertElement { .. } => "insertelement",
            Op::ShuffleVector { .. } => "shufflevector",
            Op::ExtractValue { .. } => "extractvalue",
            Op::InsertValue { .. } => "insertvalue",
            Op::Alloca { .. } => "alloca",
            Op::Load { .. } => "load",
            Op::Store { .. } => "store",
            Op::Gep { .. } => "getelementptr",
            Op::AtomicRmw { .. } => "atomicrmw",
            Op::CmpXchg { .. } => "cmpxchg",
            Op::Fence { .. } => "fence",
            Op::Call { .. } => "call",
            Op::Bundle { .. } => "bundle",
            Op::VaArg { .. } => "va_arg",
            Op::Return { .. } => "ret",
            Op::Switch { .. } => "switch",
            Op::Unreachable => "unreachable",
        }
    }

    #[inline]
    pub fn is_terminator(&self) -> bool {
        use Op::{Branch, Jump, Return, Switch, Unreachable};
        matches!(self, Return { .. } | Jump { .. } | Branch { .. } | Switch { .. } | Unreachable)
    }

    /// Returns whether the operation only computes a value from its operands, so that it can be
    /// removed if that is unused. Phis, calls and `alloca` do not count.
    pub fn only_computes(&self) -> bool {
        matches!(
            self,
            Op::Binary { .. }
                | Op::FNeg { .. }
                | Op::Cast { .. }
                | Op::Compare { .. }
                | Op::Select { .. }
                | Op::Freeze { .. }
                | Op::ExtractElement { .. }
                | Op::InsertElement { .. }
                | Op::ShuffleVector { .. }
                | Op::ExtractValue { .. }
                | Op::InsertValue { .. }
                | Op::Gep { .. }
        )
    }

    /// Visits each operand, given the pools that the operation's lists refer to.
    #[inline(always)]
    pub fn for_each_operand(&self, values: &[Value], edges: &[Edge], mut visit: impl FnMut(Value)) {
        visit_operands!(self,
            value => visit(*value),
            list => values[list.range()].iter().for_each(|value| visit(*value)),
            list => edges[list.range()].iter().for_each(|edge| visit(edge.value)));
    }

    /// Replaces each operand in place, in the pools too.
    #[inline]
    pub fn map_operands(
        &mut self,
        values: &mut [Value],
        edges: &mut [Edge],
        mut map: impl FnMut(Value) -> Value,
    ) {
        visit_operands!(self,
            value => *value = map(*value),
            list => values[list.range()].iter_mut().for_each(|value| *value = map(*value)),
            list => edges[list.range()].iter_mut().for_each(|edge| edge.value = map(edge.value)));
    }

    /// Replaces each block that the operation names: a terminator's targets, a phi's sources.
    #[inline]
    pub fn map_blocks(&mut self, edges: &mut [Edge], mut map: impl FnMut(Block) -> Block) {
        let list = match self {
            Op::Jump { target } => return *target = map(*target),
            Op::Branch { if_true, if_false, .. } => {
                return (*if_true, *if_false) = (map(*if_true), map(*if_false));
            }
            Op::Switch { default, cases, .. } => {
                *default = map(*default);
                cases
            }
            Op::Phi { incoming, .. } => incoming,
            _ => return,
        };
        edges[list.range()].iter_mut().for_each(|edge| edge.block = map(edge.block));
    }

    /// Returns the same operation for use in another body, by copying its list, if it has one, from
    /// the first pair of pools to the second.
    #[inline]
    pub fn copy_lists(
        self,
        old: (&[Value], &[Edge]),
        new: (&mut Vec<Value>, &mut Vec<Edge>),
    ) -> Self {
        self.copy_with(old, new, |value| value)
    }

    /// Does what [`Op::copy_lists`] does, and replaces each operand on the way.
    #[inline]
    pub fn copy_with(
        mut self,
        (values, edges): (&[Value], &[Edge]),
        (new_values, new_edges): (&mut Vec<Value>, &mut Vec<Edge>),
        mut map: impl FnMut(Value) -> Value,
    ) -> Self {
        visit_operands!(&mut self,
        value => *value = map(*value),
        list => *list = List::push(new_values, values[list.range()].iter().map(|&it| map(it))),
        list => {
            let edge = |edge: &Edge| Edge { value: map(edge.value), ..*edge };
            *list = List::push(new_edges, edges[list.range()].iter().map(edge));
        });
        self
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_instruction_stays_small() {
        assert_eq!(size_of::<super::Instruction>(), 24);
    }
}
