//! Defines the [`Builder`], with its budget of instructions and its methods for memory and
//! addresses.
//!
//! Its other methods are in [`super::scalar`], [`super::composite`], [`super::control`] and
//! [`super::calls`].

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::{ModuleState, Operand};
use crate::{
    Access, Align, Block, Body, Edge, Fault, Flags, Inst, List, Module, Op, Origin, Result, Type,
    Value, limits,
};

/// Appends instructions to a new body, like LLVM's `IRBuilder`. Most methods fold constants and
/// simple identities, so they may return an existing value and append nothing.
///
/// A [`Block`] that is given to or returned by a builder is a *label*, which can be branched to
/// before its block exists. At the end each label is replaced by the number of its block, and
/// blocks are numbered in the order in which they were begun. A value must be made before it is
/// used, except by a phi.
pub struct Builder<'a> {
    pub module: &'a mut Module,
    pub body: Body,
    pub(super) module_state: &'a mut ModuleState,
    /// The origin that each appended instruction gets.
    pub origin: Origin,
    /// The label of the block that is being filled.
    pub(super) current: Block,
    /// The block of each label that has been begun.
    pub(super) label_blocks: Vec<Block>,
    /// The entries that [`Builder::incoming`] has recorded, each with its phi.
    pub(super) phi_entries: Vec<(Value, Edge)>,
    /// The results of [`Builder::alloca`], which move to the entry block at the end.
    pub(super) variables: Vec<Inst>,
    /// The members of each result of [`Builder::compose`], for [`Builder::extract`] to reuse.
    pub(super) composed: FxHashMap<Value, List<Value>>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        module: &'a mut Module,
        module_state: &'a mut ModuleState,
        labels: usize,
    ) -> Self {
        Self {
            module,
            body: Body::default(),
            module_state,
            origin: Origin::heir_of(Inst::new(0)).location_only(),
            current: Block::ENTRY,
            label_blocks: vec![Block::ENTRY; labels],
            phi_entries: Vec::new(),
            variables: Vec::new(),
            composed: FxHashMap::default(),
        }
    }

    /// Appends an instruction without folding it.
    pub fn push(&mut self, op: Op, ty: Type) -> Value {
        self.module_state.spent += 1;
        self.body.origins.push(self.origin);
        self.body.push(op, ty).into()
    }

    /// Fails unless the budget has room for `count` more instructions.
    ///
    /// The rewriter checks the budget after each old instruction. An expansion calls this first if
    /// its work is not bounded by the size of the input.
    pub fn reserve(&self, count: u64) -> Result<()> {
        let left =
            (limits::EXPANSION + self.module_state.allowance).checked_sub(self.module_state.spent);
        if left.is_some_and(|left| count <= left as u64) {
            return Ok(());
        }
        Err(Fault::limit(format!(
            "expanding what the target has no instruction for takes more than {} instructions",
            limits::EXPANSION
        )))
    }

    /// Charges the budget for `count` instructions, for work that may not append any. It fails as
    /// [`Self::reserve`] does.
    pub fn spend(&mut self, count: u64) -> Result<()> {
        self.reserve(count)?;
        self.module_state.spent += count as usize;
        Ok(())
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.body.type_of(&self.module.constants, value)
    }

    /// The width of a scalar, or of each lane of a vector.
    pub fn lane_bits(&self, ty: Type) -> u64 {
        self.module.types.bits(self.module.types.scalar(ty))
    }

    /// Returns the integer type of `bits` bits, or if `shape` is a vector, a vector of it with as
    /// many lanes.
    pub fn int_like(&mut self, bits: u64, shape: Type) -> Type {
        let scalar = self.module.types.int(bits as u32);
        self.module.types.shaped_like(scalar, shape)
    }

    /// Returns the operation that defines a value of the new body, or `None` for a constant.
    pub fn definition(&self, value: Value) -> Option<Op> {
        Some(self.body[value.inst()?].op)
    }

    /// Adds an `alloca` of one value, which ends up in the entry block whichever block is being
    /// filled.
    pub fn alloca(&mut self, allocated: Type) -> Value {
        self.aligned_alloca(allocated, None)
    }

    /// Does what [`Self::alloca`] does, with an alignment of at least `least`.
    pub fn aligned_alloca(&mut self, allocated: Type, least: Option<Align>) -> Value {
        let types = &mut self.module.types;
        let (align, ty) = (types.align(allocated), types.pointer(types.data_layout().alloca_space));
        let align = least.map_or(align, |least| least.max(align));
        let count = self.number(Type::I32, 1);
        self.variables.push(self.body.insts.next_key());
        self.push(Op::Alloca { allocated, count, align }, ty)
    }

    pub fn load(&mut self, ty: Type, pointer: Value, access: impl Into<Access>) -> Value {
        self.push(Op::Load { pointer, access: access.into() }, ty)
    }

    pub fn store(&mut self, value: Value, pointer: Value, access: impl Into<Access>) -> Value {
        self.push(Op::Store { value, pointer, access: access.into() }, Type::VOID)
    }

    /// Appends a `getelementptr` whose result has the type of `base`.
    pub fn gep(&mut self, flags: Flags, source: Type, base: Value, indices: &[Value]) -> Value {
        let indices = self.body.value_list(indices.iter().copied());
        self.push(Op::Gep { flags, source, base, indices }, self.type_of(base))
    }

    /// Returns the integer type that is as wide as `pointer`.
    pub fn size_type(&mut self, pointer: Value) -> Type {
        self.module.types.int(self.lane_bits(self.type_of(pointer)) as u32)
    }

    /// Returns the address `index` elements after `base`, which must be within the same object.
    pub fn element_offset(&mut self, element: Type, base: Value, index: impl Operand) -> Value {
        let size_type = self.size_type(base);
        let index = index.value(self, size_type);
        if self.is_zero(index) { base } else { self.gep(Flags::INBOUNDS, element, base, &[index]) }
    }

    /// Returns the address `offset` bytes after `base`, which must be within the same object.
    pub fn byte_offset(&mut self, base: Value, offset: impl Operand) -> Value {
        self.element_offset(Type::I8, base, offset)
    }
}

impl From<Align> for Access {
    fn from(align: Align) -> Self {
        Self::plain(align)
    }
}
