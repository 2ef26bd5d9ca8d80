//! The code of one function: its instructions and basic blocks.
//!
//! All the instructions lie in one array, in the order of their layout, and a block is just the
//! index at which it starts:
//!
//! ```text
//! define i32 @f(i32 %a) {        inst0   a parameter, which is in no block
//! entry:                                 block0 starts at inst1
//!   %b = add i32 %a, 1           inst1
//!   br label %exit               inst2
//! exit:                                  block1 starts at inst3
//!   ret i32 %b                   inst3
//! }
//! ```
//!
//! That is compact and quick to walk, but leaves no room to insert. To add or remove instructions,
//! a pass builds a new body, usually through a [`Rewriter`](crate::Rewriter).

use std::ops::Index;

use cranelift_entity::{EntityRef, Keys, PrimaryMap};

use crate::debug::Record;
use crate::{
    Block, CastOp, Constants, Edge, Inst, Instruction, List, Op, Origin, Symbol, Type, Types,
    Value, ValueKind,
};

/// The instructions and blocks of one function. The parameters are its first instructions.
///
/// A body is built by appending: [`Body::begin`] a block, then [`Body::push`] its instructions.
/// Blocks are numbered in the order of their layout, and block 0 is the entry.
#[derive(Clone, Default)]
pub struct Body {
    pub insts: PrimaryMap<Inst, Instruction>,
    blocks: PrimaryMap<Block, BlockData>,
    /// The pool that holds each [`List`] of values: the arguments of calls and bundles, and the
    /// indices of `getelementptr`.
    pub values: Vec<Value>,
    /// The pool that holds each [`List`] of edges: the entries of phis and the cases of switches.
    pub edges: Vec<Edge>,
    /// The origin of each instruction. It is empty until a pass rebuilds the body, so read it
    /// through [`Body::origin`].
    pub origins: Vec<Origin>,
    /// Where the source's variables are, in the order of the instructions that they stand before.
    pub records: Vec<Record>,
    /// Whether the survey pass found nothing here for the later passes to do, which lets them skip
    /// the body. It is false for a newly built body.
    pub is_plain: bool,
    /// Whether a `freeze` has been appended, so that `legalize-freeze` need not search every body for one.
    pub has_freeze: bool,
}

#[derive(Clone, Copy)]
struct BlockData {
    start: Inst,
    name: Symbol,
}

impl Block {
    pub const ENTRY: Self = Self(0);
}

/// Building.
impl Body {
    /// Returns a body with these parameters and no blocks.
    pub fn with_params(params: &[Type]) -> Self {
        Self {
            insts: params.iter().map(|&ty| Instruction { op: Op::Param, ty }).collect(),
            ..Self::default()
        }
    }

    /// Empties the body, but keeps its memory.
    pub fn clear(&mut self) {
        self.insts.clear();
        self.blocks.clear();
        self.values.clear();
        self.edges.clear();
        self.origins.clear();
        self.records.clear();
        self.has_freeze = false;
    }

    /// Returns the contents of a body that a reader uses as a buffer for one function after
    /// another.
    ///
    /// A small body is copied into allocations of exactly its size, and the buffer keeps its
    /// memory. A large one is moved out instead. Either way, [`Body::clear`] the buffer before
    /// using it again.
    pub fn take_or_copy(&mut self) -> Self {
        const MOST_COPIED: usize = 1 << 14;
        if self.insts.len() > MOST_COPIED { std::mem::take(self) } else { self.clone() }
    }

    /// Gives back the memory that was reserved for more instructions.
    pub fn shrink_to_fit(&mut self) {
        self.insts.shrink_to_fit();
        self.origins.shrink_to_fit();
    }

    /// Runs `search`, with which a pass looks for work in this body, unless the body is plain. Then
    /// it returns the default, such as `false`. A debug build checks that the search agrees.
    #[inline]
    pub fn unless_plain<T: Default + PartialEq>(&self, search: impl Fn() -> T) -> T {
        debug_assert!(!self.is_plain || search() == T::default(), "the survey is out of date");
        if self.is_plain { T::default() } else { search() }
    }

    /// Starts the next block.
    #[inline]
    pub fn begin(&mut self, name: Symbol) -> Block {
        self.blocks.push(BlockData { start: self.insts.next_key(), name })
    }

    #[inline]
    pub fn push(&mut self, op: Op, ty: Type) -> Inst {
        self.has_freeze |= matches!(op, Op::Freeze { .. });
        self.insts.push(Instruction { op, ty })
    }

    #[inline]
    pub fn value_list(&mut self, values: impl IntoIterator<Item = Value>) -> List<Value> {
        List::push(&mut self.values, values)
    }

    #[inline]
    pub fn edge_list(&mut self, edges: impl IntoIterator<Item = Edge>) -> List<Edge> {
        List::push(&mut self.edges, edges)
    }

    /// Returns the operation of `inst`, an instruction of `old`, with `operands` in place of its
    /// own. Its list is copied into this body's pool, but the instruction is not appended.
    pub fn adopt(&mut self, old: &Self, inst: Inst, operands: &[Value]) -> Op {
        let mut operands = operands.iter().copied();
        self.adopt_with(old, inst, |value| operands.next().unwrap_or(value))
    }

    /// Does what [`Body::adopt`] does, with the operands that `map` gives for the old ones.
    #[inline]
    pub fn adopt_with(&mut self, old: &Self, inst: Inst, map: impl FnMut(Value) -> Value) -> Op {
        old[inst].op.copy_with((&old.values, &old.edges), (&mut self.values, &mut self.edges), map)
    }

    /// Appends an `extractvalue` for each index of a path into `whole`, whose type is `ty`, and
    /// returns the last. Returns `None` if the path is empty or does not fit the type.
    pub fn push_extract_path(
        &mut self,
        types: &Types,
        whole: Value,
        ty: Type,
        path: &[u32],
    ) -> Option<Inst> {
        let (mut aggregate, mut ty) = (whole, ty);
        for &index in path {
            ty = types.aggregate_member(ty, index)?;
            aggregate = self.push(Op::ExtractValue { aggregate, index }, ty).into();
        }
        aggregate.inst().filter(|_| !path.is_empty())
    }

    /// Appends the one-level instructions that make up an `insertvalue` with a path of any length,
    /// and returns the last. Returns `None` if the path is empty or does not fit the type `ty`.
    ///
    /// ```text
    ///                                       %inner = extractvalue %a, 1
    /// %r = insertvalue %a, %m, 1, 2    =>   %new = insertvalue %inner, %m, 2
    ///                                       %r = insertvalue %a, %new, 1
    /// ```
    pub fn push_insert_path(
        &mut self,
        types: &Types,
        aggregate: Value,
        ty: Type,
        mut member: Value,
        path: &[u32],
    ) -> Option<Inst> {
        let (&index, rest) = path.split_first()?;
        let inner_ty = types.aggregate_member(ty, index)?;
        if !rest.is_empty() {
            let inner = self.push(Op::ExtractValue { aggregate, index }, inner_ty);
            member = self.push_insert_path(types, inner.into(), inner_ty, member, rest)?.into();
        }
        Some(self.push(Op::InsertValue { aggregate, member, index }, ty))
    }

    /// Returns a copy with only the instructions for which `keep` is true, and the parameters. An
    /// instruction that stays must not use one that goes.
    ///
    /// Each instruction in `first` also stays, and moves to the start of the block that it is
    /// paired with. `first` must be sorted by block.
    pub fn retain(&self, first: &[(Block, Inst)], keep: Vec<bool>) -> Self {
        self.copy(self.params().len(), first, keep)
    }

    /// Returns a copy without the parameters, none of which may be used.
    pub fn without_params(&self) -> Self {
        let count = self.params().len();
        self.copy(0, &[], Vec::from_iter((0..self.insts.len()).map(|index| index >= count)))
    }

    /// Does the work of [`Self::retain`], and keeps this many parameters.
    fn copy(&self, params: usize, first: &[(Block, Inst)], mut keep: Vec<bool>) -> Self {
        let (mut body, mut moved) = (Self::default(), vec![Inst(0); self.insts.len()]);
        first.iter().for_each(|entry| keep[entry.1.index()] = false);
        let mut copy = |body: &mut Self, inst: Inst| {
            let pools = (&mut body.values, &mut body.edges);
            let op = self[inst].op.copy_lists((&self.values, &self.edges), pools);
            moved[inst.index()] = body.push(op, self[inst].ty);
            body.origins.push(self.origin(inst));
        };
        self.params().take(params).for_each(|param| copy(&mut body, param));
        let (first_insts, mut first) = (first, first.iter().peekable());
        for block in self.blocks() {
            body.begin(self.block_name(block));
            while let Some(&(_, inst)) = first.next_if(|entry| entry.0 == block) {
                copy(&mut body, inst);
            }
            self.block_insts(block)
                .filter(|inst| keep[inst.index()])
                .for_each(|inst| copy(&mut body, inst));
        }
        for inst in body.insts.keys() {
            body.map_operands(inst, |value| {
                value.inst().map_or(value, |inst| moved[inst.index()].into())
            });
        }
        if !self.records.is_empty() {
            body.records = self.retained_records(first_insts, &keep, &moved);
        }
        body
    }

    /// Returns the records for [`Self::retain`]. `keep` has the instructions that stay in their place.
    fn retained_records(
        &self,
        first: &[(Block, Inst)],
        keep: &[bool],
        moved: &[Inst],
    ) -> Vec<Record> {
        let mut values = vec![None; keep.len()];
        let kept = self.insts.keys().filter(|inst| keep[inst.index()]);
        for inst in self.params().chain(kept).chain(first.iter().map(|entry| entry.1)) {
            values[inst.index()] = Some(Value::from(moved[inst.index()]));
        }
        // A record that names a removed `bitcast` or `addrspacecast` can name the operand instead.
        for (inst, data) in &self.insts {
            if let Op::Cast { op: CastOp::BitCast | CastOp::AddrSpaceCast, value, .. } = data.op {
                let operand = value.inst().and_then(|it| values[it.index()]);
                values[inst.index()] = values[inst.index()].or(operand);
            }
        }
        let (mut records, mut next) = (self.records.clone(), 0);
        for record in &mut records {
            next =
                (next.max(record.before.index())..keep.len()).find(|&it| keep[it]).unwrap_or(next);
            record.before = moved[next];
            record.map_values(|value| value.inst().map_or(Some(value), |it| values[it.index()]));
        }
        records
    }

    pub fn set_block_name(&mut self, block: Block, name: Symbol) {
        self.blocks[block].name = name;
    }

    /// Replaces each operand of an instruction in place.
    #[inline]
    pub fn map_operands(&mut self, inst: Inst, map: impl FnMut(Value) -> Value) {
        self.insts[inst].op.map_operands(&mut self.values, &mut self.edges, map);
    }

    /// Replaces each operand of every instruction, and each value of every record.
    pub fn map_all_values(&mut self, map: impl Fn(Value) -> Value) {
        self.insts.keys().for_each(|inst| self.map_operands(inst, &map));
        self.records.iter_mut().for_each(|record| record.map_values(|value| Some(map(value))));
    }

    /// Replaces each block that an instruction names in place.
    #[inline]
    pub fn map_blocks(&mut self, inst: Inst, map: impl FnMut(Block) -> Block) {
        self.insts[inst].op.map_blocks(&mut self.edges, map);
    }
}

/// Reading.
impl Body {
    pub fn blocks(&self) -> Keys<Block> {
        self.blocks.keys()
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn block_name(&self, block: Block) -> Symbol {
        self.blocks[block].name
    }

    pub fn params(&self) -> impl ExactSizeIterator<Item = Inst> + use<> {
        (0..self.start_or_end(Block::ENTRY)).map(Inst)
    }

    #[inline]
    pub fn block_insts(
        &self,
        block: Block,
    ) -> impl DoubleEndedIterator<Item = Inst> + ExactSizeIterator + use<> {
        (self.blocks[block].start.0..self.start_or_end(Block(block.0 + 1))).map(Inst)
    }

    #[inline]
    fn start_or_end(&self, block: Block) -> u32 {
        self.blocks.get(block).map_or(self.insts.len() as u32, |data| data.start.0)
    }

    /// Finds the block that holds an instruction, by binary search. A parameter gives the entry.
    pub fn block_of(&self, inst: Inst) -> Block {
        let after = self.blocks.values().as_slice().partition_point(|data| data.start <= inst);
        Block::new(after.saturating_sub(1))
    }

    /// Returns the last instruction of a block.
    #[inline]
    pub fn terminator(&self, block: Block) -> Inst {
        Inst(self.start_or_end(Block(block.0 + 1)) - 1)
    }

    /// Returns the phis at the start of a block, each with its entries.
    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = (Inst, &[Edge])> {
        self.block_insts(block).map_while(|inst| match self[inst].op {
            Op::Phi { incoming, .. } => Some((inst, &self[incoming])),
            _ => None,
        })
    }

    /// Returns the target of each edge out of a block. A target with several edges appears once for
    /// each.
    #[inline]
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + '_ {
        let (first, second, cases): (_, _, &[Edge]) = match self[self.terminator(block)].op {
            Op::Jump { target } => (Some(target), None, &[]),
            Op::Branch { if_true, if_false, .. } => (Some(if_true), Some(if_false), &[]),
            Op::Switch { default, cases, .. } => (Some(default), None, &self[cases]),
            _ => (None, None, &[]),
        };
        first.into_iter().chain(second).chain(cases.iter().map(|case| case.block))
    }

    #[inline]
    pub fn for_each_operand(&self, inst: Inst, visit: impl FnMut(Value)) {
        self[inst].op.for_each_operand(&self.values, &self.edges, visit);
    }

    #[inline]
    pub fn type_of(&self, constants: &Constants, value: Value) -> Type {
        match value.kind() {
            ValueKind::Inst(inst) => self[inst].ty,
            ValueKind::Constant(constant) => constants[constant].ty,
        }
    }

    /// Returns the instruction of the input that `inst` was made from.
    #[inline]
    pub fn origin(&self, inst: Inst) -> Origin {
        self.origins.get(inst.index()).copied().unwrap_or(Origin::heir_of(inst))
    }
}

impl Index<Inst> for Body {
    type Output = Instruction;

    #[inline]
    fn index(&self, inst: Inst) -> &Instruction {
        &self.insts[inst]
    }
}

impl Index<List<Value>> for Body {
    type Output = [Value];

    #[inline]
    fn index(&self, list: List<Value>) -> &[Value] {
        &self.values[list.range()]
    }
}

impl Index<List<Edge>> for Body {
    type Output = [Edge];

    #[inline]
    fn index(&self, list: List<Edge>) -> &[Edge] {
        &self.edges[list.range()]
    }
}
