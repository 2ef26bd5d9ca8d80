//! The code of one function.

use std::ops::Index;

use cranelift_entity::{EntityRef, Keys, PrimaryMap};

use crate::{
    Block, Constants, Edge, Inst, Instruction, List, Op, Origin, Symbol, Type, Types, Value,
    ValueKind,
};

/// Instructions in one array, of which each block is a run. The parameters come first.
///
/// A body is built by appending: [`Body::begin`] a block, then [`Body::push`] its instructions.
/// Blocks are numbered in the order of their layout, and block 0 is the entry.
#[derive(Clone, Default)]
pub struct Body {
    pub insts: PrimaryMap<Inst, Instruction>,
    blocks: PrimaryMap<Block, BlockData>,
    /// The pool of arguments and indices.
    pub values: Vec<Value>,
    /// The pool of phi entries and switch cases.
    pub edges: Vec<Edge>,
    /// Where each instruction came from. Empty until a pass rebuilds the body.
    pub origins: Vec<Origin>,
    /// Whether a survey found nothing for the passes to do. A new body has not been surveyed.
    pub is_plain: bool,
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
    /// A body that has only its parameters yet.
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
    }

    /// The contents of a body whose memory serves again: in a copy of exactly their size, or in
    /// that memory itself if there is too much to copy.
    pub fn hand_over(&mut self) -> Self {
        const MOST_COPIED: usize = 1 << 14;
        if self.insts.len() > MOST_COPIED { std::mem::take(self) } else { self.clone() }
    }

    /// What a pass's `search` for work finds. In a plain body that is nothing, and no search is made.
    #[inline]
    pub fn needs<T: Default + PartialEq>(&self, search: impl Fn() -> T) -> T {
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

    /// The operation of an instruction of another body, with these operands in place of its own.
    pub fn adopt(&mut self, old: &Self, inst: Inst, operands: &[Value]) -> Op {
        let Self { values, edges, .. } = self;
        let mut op = old[inst].op.copy_lists((&old.values, &old.edges), (values, edges));
        let mut operands = operands.iter().copied();
        op.map_operands(values, edges, |value| operands.next().unwrap_or(value));
        op
    }

    /// Appends an `extractvalue` for each index of a path into a value of type `ty`. `None` if
    /// the path is empty or does not fit the type.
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

    /// Appends what an `insertvalue` with a path of any length stands for, with the same proviso.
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

    /// A copy with only the instructions to `keep`, and with each of `first`, which is sorted by
    /// block, at the start of its block. What stays may use nothing that goes.
    pub fn retain(&self, first: &[(Block, Inst)], mut keep: Vec<bool>) -> Self {
        let (mut body, mut moved) = (Self::default(), vec![Inst(0); self.insts.len()]);
        first.iter().for_each(|entry| keep[entry.1.index()] = false);
        let mut copy = |body: &mut Self, inst: Inst| {
            let pools = (&mut body.values, &mut body.edges);
            let op = self[inst].op.copy_lists((&self.values, &self.edges), pools);
            moved[inst.index()] = body.push(op, self[inst].ty);
            body.origins.push(self.origin(inst));
        };
        self.params().for_each(|param| copy(&mut body, param));
        let mut first = first.iter().peekable();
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
        body
    }

    pub fn set_block_name(&mut self, block: Block, name: Symbol) {
        self.blocks[block].name = name;
    }

    /// Replaces each operand of an instruction in place.
    #[inline]
    pub fn map_operands(&mut self, inst: Inst, map: impl FnMut(Value) -> Value) {
        self.insts[inst].op.map_operands(&mut self.values, &mut self.edges, map);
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

    /// The block that holds an instruction, by binary search. A parameter counts to the entry.
    pub fn block_of(&self, inst: Inst) -> Block {
        let after = self.blocks.values().as_slice().partition_point(|data| data.start <= inst);
        Block::new(after.saturating_sub(1))
    }

    /// The last instruction of a block.
    #[inline]
    pub fn terminator(&self, block: Block) -> Inst {
        Inst(self.start_or_end(Block(block.0 + 1)) - 1)
    }

    /// The phis that a block starts with, and their entries.
    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = (Inst, &[Edge])> {
        self.block_insts(block).map_while(|inst| match self[inst].op {
            Op::Phi { incoming, .. } => Some((inst, &self[incoming])),
            _ => None,
        })
    }

    /// The target of each edge out of a block, so one block may come several times.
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

    /// The instruction of the input that `inst` was made from.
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
