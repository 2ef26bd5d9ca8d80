//! The builder's state, and the instructions that touch memory.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::{Library, Operand};
use crate::{
    Access, Align, Block, Body, Edge, Fault, Flags, Inst, List, Module, Op, Origin, Result, Type,
    Value, limits,
};

/// Appends code to a body, folding what is trivial.
///
/// A [`Block`] given to or taken from a builder is a label: blocks are numbered anew at the end,
/// in the order in which they were begun. A value must be made before any use but a phi's.
pub struct Builder<'a> {
    pub module: &'a mut Module,
    pub body: Body,
    pub(super) library: &'a mut Library,
    /// Of the instructions that are added next.
    pub origin: Origin,
    pub(super) current: Block,
    /// The block that each label became.
    pub(super) places: Vec<Block>,
    pub(super) phi_entries: Vec<(Value, Edge)>,
    /// The variables that move to the entry block.
    pub(super) variables: Vec<Inst>,
    /// The members of what [`Builder::compose`] made.
    pub(super) composed: FxHashMap<Value, List<Value>>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(module: &'a mut Module, library: &'a mut Library, labels: usize) -> Self {
        Self {
            module,
            body: Body::default(),
            library,
            origin: Origin::heir_of(Inst::new(0)).helper(),
            current: Block::ENTRY,
            places: vec![Block::ENTRY; labels],
            phi_entries: Vec::new(),
            variables: Vec::new(),
            composed: FxHashMap::default(),
        }
    }

    /// Appends any instruction, as it is.
    pub fn push(&mut self, op: Op, ty: Type) -> Value {
        self.library.spent += 1;
        self.body.origins.push(self.origin);
        self.body.push(op, ty).into()
    }

    /// Fails unless the module may grow by `count` more instructions. The rewriter asks after
    /// each instruction; an expansion asks before it does work that its input does not bound.
    pub fn reserve(&self, count: u64) -> Result<()> {
        let left = (limits::EXPANSION + self.library.allowance).checked_sub(self.library.spent);
        if left.is_some_and(|left| count <= left as u64) {
            return Ok(());
        }
        Err(Fault::limit(format!(
            "expanding what the target has no instruction for takes more than {} instructions",
            limits::EXPANSION
        )))
    }

    /// Counts work that may make no instruction as if it did, and fails as [`Self::reserve`] does.
    pub fn spend(&mut self, count: u64) -> Result<()> {
        self.reserve(count)?;
        self.library.spent += count as usize;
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

    /// An integer of `bits` bits, or a vector of them if `shape` is a vector.
    pub fn int_like(&mut self, bits: u64, shape: Type) -> Type {
        let scalar = self.module.types.int(bits as u32);
        self.module.types.shaped_like(scalar, shape)
    }

    /// The operation that made a value.
    pub fn definition(&self, value: Value) -> Option<Op> {
        Some(self.body[value.inst()?].op)
    }

    /// A variable in the entry block, wherever the builder is.
    pub fn alloca(&mut self, allocated: Type) -> Value {
        let types = &mut self.module.types;
        let (align, ty) = (types.align(allocated), types.pointer(types.data_layout().alloca_space));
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

    /// A scalar `getelementptr`.
    pub fn gep(&mut self, flags: Flags, source: Type, base: Value, indices: &[Value]) -> Value {
        let indices = self.body.value_list(indices.iter().copied());
        self.push(Op::Gep { flags, source, base, indices }, self.type_of(base))
    }

    /// The integer type that is as wide as a pointer.
    pub fn size_type(&mut self, pointer: Value) -> Type {
        self.module.types.int(self.lane_bits(self.type_of(pointer)) as u32)
    }

    /// The address `index` elements after `base`, in the same object.
    pub fn element_offset(&mut self, element: Type, base: Value, index: impl Operand) -> Value {
        let size_type = self.size_type(base);
        let index = index.value(self, size_type);
        if self.is_zero(index) { base } else { self.gep(Flags::INBOUNDS, element, base, &[index]) }
    }

    /// The address `offset` bytes after `base`, in the same object.
    pub fn byte_offset(&mut self, base: Value, offset: impl Operand) -> Value {
        self.element_offset(Type::I8, base, offset)
    }
}

impl From<Align> for Access {
    fn from(align: Align) -> Self {
        Self::plain(align)
    }
}
