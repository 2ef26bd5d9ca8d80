//! The table of ids, and the look-ups that turn an operand into a type, a value or a constant.
//!
//! SPIR-V's types say more than the IR's, such as what a pointer points to. That is not copied
//! into a table: [`Lifter::definition`] finds the instruction that has it.

use std::cell::Cell;

use llspv_ir::debug::Di;
use llspv_ir::{Block, Constant, Fault, Func, Md, Result, Type, Value, limits};
use llspv_spirv::Op;

use super::words::Instruction;
use super::{Lifter, require};
use crate::options::DebugInfoVersion;

/// What an id has become.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Entity {
    #[default]
    Undefined,
    Type(Type),
    /// A pointer type that `OpTypeForwardPointer` has announced.
    ForwardPointer(Type),
    Value(Value),
    /// A value that has no code until something asks for it. Its instruction is then lifted at the
    /// use, or at the start of the function if it is global. So a load of a builtin vector costs
    /// nothing where only single lanes are extracted.
    Deferred,
    /// A constant that depends on a specialization constant which is kept. In code it is deferred,
    /// and elsewhere it has this value, which follows from the defaults.
    Specializable(Constant),
    /// A label of the builder. It may be used before it is defined.
    Label(Block),
    Function(Func),
    /// The metadata for an alias domain, a scope or a list of scopes.
    Node(Md),
    /// The import of `OpenCL.std`.
    OpenClSet,
    /// The import of a set whose instructions have no effect, or are not kept.
    NonSemanticSet,
    /// The import of a set for debug information that is kept.
    DebugSet(DebugInfoVersion),
    /// An instruction of such a set, with its own node.
    Debug(Di),
    /// One that stands for the node of another, or for none.
    DebugAlias(Di),
    /// A value or a label of a function that has been lifted.
    Expired,
    /// Anything else, such as a string.
    Other,
}

impl Entity {
    pub fn value(self) -> Option<Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub entity: Entity,
    /// The offset of the instruction that defines the id.
    pub definition: u32,
    /// The offset of its `OpName`, or 0.
    pub name: u32,
    /// Where its [list of decorations](super::decorations::Lists) starts, or 0.
    pub decorations: u32,
}

/// Most ids belong to one function, so their slots are used again for the next. That keeps the
/// table small enough for the cache.
pub(super) struct Ids {
    /// The index in `slots` for each id.
    places: Vec<u32>,
    /// After the two slots that ids share, each id has one from the time that it is first mentioned.
    slots: Vec<Slot>,
    /// The ids whose slots were added last, since [`Self::begin_functions`] or the last function.
    recent: Vec<u32>,
    /// What the header says that all ids are below.
    bound: usize,
    /// The most ids that the table may have.
    limit: usize,
    /// The last id that was needed and not defined.
    pub last_missing: Cell<Option<u32>>,
}

/// The index of the slot of every id that has not been met. [`Ids::get_mut`] never returns it.
const UNMENTIONED: u32 = 0;
/// The index of the slot of every id of a finished function. It stays as it is, because only a slot
/// that is still undefined can be given a definition.
const EXPIRED: u32 = 1;

impl Ids {
    pub fn new(words: &[u32]) -> Self {
        // A definition takes at least two words, so a larger bound has unused ids below it.
        let bound = words[3] as usize;
        let count = bound.min(words.len() / 2);
        let mut slots = Vec::with_capacity(count / 4);
        slots.extend([Slot::default(), Slot { entity: Entity::Expired, ..Slot::default() }]);
        Self {
            places: vec![UNMENTIONED; count],
            slots,
            recent: Vec::new(),
            bound,
            limit: limits::SPIRV_IDS.max(words.len()),
            last_missing: Cell::new(None),
        }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Slot {
        self.slots[self.places.get(id as usize).copied().unwrap_or(UNMENTIONED) as usize]
    }

    #[inline]
    pub fn get_mut(&mut self, id: u32) -> Result<&mut Slot> {
        if id as usize >= self.places.len() {
            self.grow(id as usize)?;
        }
        let place = &mut self.places[id as usize];
        if *place == UNMENTIONED {
            *place = self.slots.len() as u32;
            self.slots.push(Slot::default());
            self.recent.push(id);
        }
        Ok(&mut self.slots[*place as usize])
    }

    /// Makes the slots so far permanent. Those include the ids with a name or a decoration.
    pub fn begin_functions(&mut self) {
        self.recent.clear();
    }

    /// Takes back the slots that a function has added.
    pub fn end_function(&mut self) {
        self.slots.truncate(self.slots.len() - self.recent.len());
        self.recent.drain(..).for_each(|id| self.places[id as usize] = EXPIRED);
    }

    #[cold]
    fn grow(&mut self, id: usize) -> Result<()> {
        let Self { bound, limit, .. } = *self;
        if id >= bound {
            return Err(Fault::invalid(format!(
                "%{id} is not below the module's bound of {bound}"
            )));
        }
        if id >= limit {
            return Err(Fault::limit(format!("%{id} exceeds the limit of {limit} ids")));
        }
        self.places.resize(id + 1, UNMENTIONED);
        Ok(())
    }

    /// Does what [`Self::define`] does, but only for an id that has no name and no decoration.
    #[inline(always)]
    pub fn define_unmentioned(&mut self, id: u32, offset: usize, entity: Entity) -> Option<()> {
        let place = self.places.get_mut(id as usize).filter(|it| **it == UNMENTIONED && id != 0)?;
        *place = self.slots.len() as u32;
        self.slots.push(Slot { entity, definition: offset as u32, ..Slot::default() });
        self.recent.push(id);
        Some(())
    }

    /// Records what the result of an instruction has become.
    #[inline]
    pub fn define(&mut self, inst: &Instruction, entity: Entity) -> Result<()> {
        require(inst.result != 0, "an instruction cannot be outside a function")?;
        let slot = self.get_mut(inst.result)?;
        match (slot.entity, entity) {
            (Entity::Undefined, _) => {}
            (Entity::ForwardPointer(announced), Entity::Type(ty))
                if announced == ty && inst.op.name().contains("Pointer") => {}
            _ => return Err(defined_twice(inst.result)),
        }
        (slot.entity, slot.definition) = (entity, inst.offset);
        Ok(())
    }
}

#[cold]
pub(super) fn defined_twice(id: u32) -> Fault {
    Fault::invalid(format!("%{id} is defined twice, or is also used as a label"))
}

impl<'a> Lifter<'a> {
    /// Returns the fault for an operand that is not of the kind that its place needs.
    #[cold]
    pub(super) fn is_no(&self, id: u32, wanted: &str) -> Fault {
        Fault::invalid(match self.ids.get(id).entity {
            Entity::Undefined => {
                self.ids.last_missing.set(Some(id));
                format!("%{id} is not defined before its use")
            }
            _ => format!("%{id} is not {wanted}"),
        })
    }

    /// Returns the instruction that defines an id, or the operation in it if that is an
    /// `OpSpecConstantOp`.
    #[inline]
    pub(super) fn definition(&self, id: u32) -> Result<Instruction<'a>> {
        match self.ids.get(id).definition as usize {
            0 => Err(self.is_no(id, "defined")),
            mut offset => Instruction::read(self.words, &mut offset).map(Instruction::operation),
        }
    }

    #[inline]
    pub(super) fn ty(&self, id: u32) -> Result<Type> {
        match self.ids.get(id).entity {
            Entity::Type(ty) | Entity::ForwardPointer(ty) => Ok(ty),
            _ => Err(self.is_no(id, "a type")),
        }
    }

    /// Returns the id of a value's type.
    #[inline]
    pub(super) fn type_id(&self, value: u32) -> Result<u32> {
        let slot = self.ids.get(value);
        match slot.entity {
            Entity::Value(_) | Entity::Deferred | Entity::Specializable(_) => {
                Ok(self.words[slot.definition as usize + 1])
            }
            Entity::Expired => Err(self.is_no(value, "a value of this function")),
            _ => Err(self.is_no(value, "a value")),
        }
    }

    /// Returns the id of what a pointer type points to, or `None` if the pointer is untyped.
    #[inline]
    pub(super) fn pointee_id(&self, pointer_type: u32) -> Result<Option<u32>> {
        let definition = self.definition(pointer_type)?;
        match definition.op {
            Op::TypePointer => definition.word(1).map(Some),
            Op::TypeUntypedPointerKHR => Ok(None),
            _ => Err(self.is_no(pointer_type, "a pointer type")),
        }
    }

    /// Returns what a pointer type points to, which is `i8` if the pointer is untyped.
    #[inline]
    pub(super) fn pointee(&self, pointer_type: u32) -> Result<Type> {
        self.pointee_id(pointer_type)?.map_or(Ok(Type::I8), |id| self.ty(id))
    }

    /// Returns an operand as a value of the function that is being lifted. This may append code.
    #[inline]
    pub(super) fn value(&mut self, id: u32) -> Result<Value> {
        self.lifted(id).map_or_else(|| self.rare_value(id), Ok)
    }

    /// Returns an operand that is a constant or has its code in the function already.
    #[inline(always)]
    pub(super) fn lifted(&self, id: u32) -> Option<Value> {
        let slot = self.ids.get(id);
        slot.entity.value().filter(|it| it.inst().is_none() || slot.definition > self.code.start)
    }

    fn rare_value(&mut self, id: u32) -> Result<Value> {
        let slot = self.ids.get(id);
        let is_global = (slot.definition as usize) < self.preamble.first_function;
        match slot.entity {
            Entity::Function(func) => Ok(self.b.module.function_address(func).into()),
            Entity::Specializable(default) if self.code.start == 0 => Ok(default.into()),
            Entity::Deferred | Entity::Specializable(_) if is_global => self.hoisted_value(id),
            Entity::Deferred if slot.definition > self.code.start => self.lift_deferred(id),
            Entity::Deferred | Entity::Value(_) | Entity::Expired => {
                Err(self.is_no(id, "a value of this function"))
            }
            _ => Err(self.is_no(id, "a value")),
        }
    }

    /// Returns the first `N` operands as values.
    #[inline]
    pub(super) fn values<const N: usize>(&mut self, inst: &Instruction) -> Result<[Value; N]> {
        let mut values = [Value::from(Constant::from_u32(0)); N];
        for (value, id) in values.iter_mut().zip(inst.first::<N>()?) {
            *value = self.value(id)?;
        }
        Ok(values)
    }

    /// Returns an operand that must be a constant, such as the length of an array. One that could
    /// be specialized gets its default, with a warning.
    pub(super) fn constant(&mut self, id: u32) -> Result<Constant> {
        match self.ids.get(id).entity {
            Entity::Value(value) if let Some(constant) = value.constant() => Ok(constant),
            Entity::Specializable(default) => {
                self.warn_of_fixed_default(id);
                Ok(default)
            }
            Entity::Function(func) => Ok(self.b.module.function_address(func)),
            Entity::Deferred => Err(Fault::unsupported(format!(
                "%{id} is used as a constant, but LLVM IR can compute it only in a function"
            ))),
            _ => Err(self.is_no(id, "a constant")),
        }
    }

    /// Returns the value of an operand that must be a constant integer.
    pub(super) fn integer(&mut self, id: u32) -> Result<u64> {
        let constant = self.constant(id)?;
        let module = &*self.b.module;
        let bits = module.types.int_bits(module.constants[constant].ty);
        bits.and(module.constants.bits(constant)).ok_or_else(|| self.is_no(id, "an integer"))
    }

    /// Returns the label for an id, which need not have been defined yet.
    #[inline]
    pub(super) fn label(&mut self, id: u32) -> Result<Block> {
        let slot = self.ids.get_mut(id)?;
        match slot.entity {
            Entity::Undefined => {
                let label = self.b.label();
                slot.entity = Entity::Label(label);
                self.code.open_labels += 1;
                if !self.code.waiting.is_empty() {
                    self.code.ready.extend(self.code.waiting.remove(&id));
                }
                Ok(label)
            }
            Entity::Label(label) if slot.definition == 0 || slot.definition > self.code.start => {
                Ok(label)
            }
            _ => Err(self.is_no(id, "a label of this function")),
        }
    }

    /// Whether a type is an integer, a boolean, or a vector of either.
    #[inline]
    pub(super) fn holds_integers(&self, ty: Type) -> bool {
        let types = &self.b.module.types;
        types.int_bits(types.scalar(ty)).is_some()
    }

    /// Whether a type is a float or a vector of floats.
    #[inline]
    pub(super) fn holds_floats(&self, ty: Type) -> bool {
        let types = &self.b.module.types;
        types.is_float(types.scalar(ty))
    }

    /// Returns an operand, which must have the type `ty`.
    pub(super) fn typed_value(&mut self, id: u32, ty: Type) -> Result<Value> {
        let value = self.value(id)?;
        if self.b.type_of(value) == ty {
            return Ok(value);
        }
        let wanted = llspv_ir::print::ty(self.b.module, ty);
        Err(self.is_no(id, &format!("of the type `{wanted}`")))
    }
}
