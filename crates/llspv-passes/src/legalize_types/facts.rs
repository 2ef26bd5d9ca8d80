//! Finds which steps of type legalisation each type, instruction and function needs.
//!
//! The facts about a type are computed once, from the [`Legality`] and the data layout, so that
//! asking about an instruction takes only look-ups in a table. A type can be illegal for values,
//! for memory, or for both. With the usual widths and at most four lanes:
//!
//! | Type | A value needs | Memory needs another type |
//! |---|---|---|
//! | `i32` | nothing | no |
//! | `i1` | nothing | yes |
//! | `i24` | `NARROW` | yes |
//! | `<5 x i128>` | `VECTORS` and `WIDE` | yes |

use bitflags::bitflags;
use llspv_ir::{
    Align, AttributeList, BinaryOp, Body, CallSite, CastOp, Constant, EntityRef, Fault, Func,
    Instruction, Module, Op, Predicate, Type, TypeData, Types, print,
};

use super::aggregates::{cannot_be_selected, is_small_aggregate};
use crate::{Legality, MemoryModel, Workarounds};

bitflags! {
    /// A set of steps of type legalisation.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub(crate) struct Needs: u8 {
        const MEMORY = 1;
        const BITCASTS = 1 << 1;
        const VECTORS = 1 << 2;
        const WIDE = 1 << 3;
        const NARROW = 1 << 4;
        const AGGREGATES = 1 << 5;
        const LONG_FLOATS = 1 << 6;
    }
}

/// What type legalisation must do about one type.
#[derive(Clone, Copy, Default)]
struct TypeFacts {
    /// The steps that change a value of this type.
    value: Needs,
    /// Whether memory must hold another type in its place, which [`super::storage`] chooses.
    needs_storage_type: bool,
    /// Whether a load or a store of this type must become accesses of other types.
    splits_access: bool,
    /// The alignment that OpenCL C gives the type.
    align: Align,
}

/// The tables of what each type and call site of a module needs. They grow with the module.
pub(crate) struct Facts {
    pub legality: Legality,
    /// The facts about each type, by its index.
    types: Vec<TypeFacts>,
    /// Whether values of any type need a step.
    has_illegal_value_type: bool,
    /// Whether any of the first `constants_seen` constants has such a type. If none has, operands
    /// need not be looked at.
    has_illegal_constant: bool,
    constants_seen: usize,
    /// What the attributes of each call site need, by its index.
    call_sites: Vec<Needs>,
}

/// Facts about types.
impl Facts {
    pub fn is_legal_width(&self, bits: u64) -> bool {
        self.legality.has_width(bits)
    }

    /// Whether a type is a vector that must be taken apart, because the target lacks its number of
    /// lanes, or because they are pointers or integers wider than 64 bits.
    pub fn is_illegal_vector(&self, types: &Types, ty: Type) -> bool {
        let TypeData::Vector { element, lanes } = types[ty] else { return false };
        !self.legality.has_lanes(lanes)
            || !matches!(types[element], TypeData::Int(..=64) | TypeData::Float(_))
    }

    /// Computes the facts about the types that were made since the last call.
    pub fn update(&mut self, types: &Types) {
        for ty in (self.types.len()..types.keys().len()).map(Type::new) {
            let facts = self.compute(types, ty);
            self.has_illegal_value_type |= !facts.value.is_empty();
            self.types.push(facts);
        }
    }

    /// Returns the steps that change a value of this type.
    #[inline]
    pub fn of_value(&self, ty: Type) -> Needs {
        self.types[ty.index()].value
    }

    /// Whether memory must hold another type in place of this one.
    #[inline]
    pub fn needs_storage_type(&self, ty: Type) -> bool {
        self.types[ty.index()].needs_storage_type
    }

    /// Whether a load or a store of this type must become accesses of other types.
    #[inline]
    pub fn splits_access(&self, ty: Type) -> bool {
        self.types[ty.index()].splits_access
    }

    /// Whether a type is legal both for values and in memory.
    pub fn is_simple(&self, ty: Type) -> bool {
        self.of_value(ty).is_empty() && !self.needs_storage_type(ty)
    }

    /// Computes the facts about a type from those about its parts, which have lower indices.
    fn compute(&self, types: &Types, ty: Type) -> TypeFacts {
        let of_parts = || types.parts(ty).map(|part| self.of_value(part)).collect::<Needs>();
        let primitive = |value: Needs| {
            let align = Align::covering(types.store_size(ty));
            let is_odd = |bits: u32| !self.is_legal_width(bits.into());
            let splits_access =
                !value.is_empty() || types.int_bits(types.scalar(ty)).is_some_and(is_odd);
            TypeFacts {
                value,
                splits_access,
                needs_storage_type: splits_access || types.size(ty) != align.bytes(),
                align,
            }
        };
        let aggregate = |value, needs_storage_type, align| TypeFacts {
            value,
            needs_storage_type,
            splits_access: needs_storage_type,
            align,
        };
        let unchanged = TypeFacts { align: types.align(ty), ..TypeFacts::default() };
        match types[ty] {
            TypeData::Int(65..) => primitive(Needs::WIDE),
            TypeData::Int(bits @ 2..)
                if !self.is_legal_width(bits.into()) && !self.legality.odd_int_widths =>
            {
                primitive(Needs::NARROW)
            }
            TypeData::Vector { .. } if self.is_illegal_vector(types, ty) => {
                primitive(of_parts() | Needs::VECTORS)
            }
            TypeData::Int(_) | TypeData::Vector { .. } => primitive(of_parts()),
            TypeData::Float(kind) if kind.bits() <= 64 => primitive(Needs::empty()),
            TypeData::Float(_) => primitive(Needs::LONG_FLOATS),
            TypeData::Array { len: 0, .. } => aggregate(Needs::AGGREGATES, true, Align::ONE),
            TypeData::Array { element, .. } => {
                let TypeFacts { value, needs_storage_type, align, .. } =
                    self.types[element.index()];
                aggregate(value, needs_storage_type, align)
            }
            TypeData::Struct { packed, ref fields, .. } => {
                let align = self.opencl_struct_align(types, ty, packed, fields);
                aggregate(of_parts(), align.is_none(), align.unwrap_or(Align::ONE))
            }
            TypeData::Function { .. } => TypeFacts { value: of_parts(), ..unchanged },
            TypeData::TypedPointer { pointee, .. } => {
                TypeFacts { needs_storage_type: self.needs_storage_type(pointee), ..unchanged }
            }
            _ => unchanged,
        }
    }

    /// Returns the alignment of a struct in OpenCL C. Returns `None` if its offsets or its size
    /// would differ from the data layout's there, or if a field needs a storage type.
    fn opencl_struct_align(
        &self,
        types: &Types,
        ty: Type,
        packed: bool,
        fields: &[Type],
    ) -> Option<Align> {
        let (mut align, mut end) = (Align::ONE, 0);
        for (&field, &offset) in fields.iter().zip(types.field_offsets(ty)) {
            let facts = self.types[field.index()];
            let field_align = if packed { Align::ONE } else { facts.align };
            if facts.needs_storage_type || field_align.round_up(end) != offset {
                return None;
            }
            (align, end) = (align.max(field_align), offset.saturating_add(types.size(field)));
        }
        (align.round_up(end) == types.size(ty)).then_some(align)
    }
}

/// Facts about code.
impl Facts {
    pub fn of(module: &Module, legality: Legality) -> Self {
        let mut facts = Self {
            legality,
            types: Vec::with_capacity(module.types.keys().len()),
            has_illegal_value_type: false,
            has_illegal_constant: false,
            constants_seen: 0,
            call_sites: Vec::new(),
        };
        facts.update_all(module);
        facts
    }

    fn update_all(&mut self, module: &Module) {
        self.update(&module.types);
        let constants = &module.constants;
        let seen = std::mem::replace(&mut self.constants_seen, constants.keys().len());
        let is_illegal = |at| !self.of_value(constants[Constant::new(at)].ty).is_empty();
        self.has_illegal_constant |=
            self.has_illegal_value_type && (seen..self.constants_seen).any(is_illegal);
        for site in (self.call_sites.len()..module.attributes.call_sites().len()).map(CallSite::new)
        {
            self.call_sites.push(self.of_attributes(module, module.attributes[site].attributes));
        }
    }

    /// Returns the steps that a function needs, for its signature, its attributes and its body.
    pub fn of_function(&mut self, module: &Module, func: Func) -> Needs {
        self.update_all(module);
        let function = &module.functions[func];
        let mut needs =
            self.of_value(function.signature) | self.of_attributes(module, function.attributes);
        if function.pointee_hints.iter().flatten().any(|&hint| self.needs_storage_type(hint)) {
            needs |= Needs::MEMORY;
        }
        let is_logical = self.legality.memory == MemoryModel::Logical;
        let Some(body) = &function.body else {
            return if is_logical { Needs::empty() } else { needs };
        };
        needs |= body.unless_plain(|| {
            body.insts.values().map(|it| self.of_instruction(module, body, it)).collect()
        });
        if is_logical { needs - Needs::MEMORY } else { needs }
    }

    /// Returns the steps that an instruction needs, for its operation, its result and its constant
    /// operands. Any other operand is the result of another instruction.
    #[inline(always)]
    pub fn of_instruction(&self, module: &Module, body: &Body, instruction: &Instruction) -> Needs {
        let mut needs =
            self.of_operation(module, body, instruction) | self.of_value(instruction.ty);
        if self.has_illegal_constant {
            instruction.op.for_each_operand(&body.values, &body.edges, |operand| {
                if let Some(constant) = operand.constant() {
                    needs |= self.of_value(module.constants[constant].ty);
                }
            });
        }
        needs
    }

    /// Returns the steps that an instruction needs beyond those for the types of its values. For
    /// example, `i1` is a legal type, but an `add` of it needs `NARROW`.
    #[inline(always)]
    fn of_operation(&self, module: &Module, body: &Body, instruction: &Instruction) -> Needs {
        use BinaryOp::{And, Or, Xor};
        let (types, ty) = (&module.types, instruction.ty);
        let type_of = |value| body.type_of(&module.constants, value);
        let is_bool = |ty| types.scalar(ty) == Type::I1;
        let when = |holds: bool, needs| if holds { needs } else { Needs::empty() };
        match instruction.op {
            Op::Load { .. } => when(self.splits_access(ty), Needs::MEMORY),
            Op::Store { value, .. } => when(self.splits_access(type_of(value)), Needs::MEMORY),
            Op::Alloca { allocated, count, .. } => {
                when(self.needs_storage_type(allocated), Needs::MEMORY)
                    | when(type_of(count) == Type::I1, Needs::NARROW)
            }
            Op::Gep { source, indices, .. } => {
                when(self.needs_storage_type(source), Needs::MEMORY)
                    | when(body[indices].iter().any(|&at| type_of(at) == Type::I1), Needs::NARROW)
            }
            Op::Call { site, .. } => self.call_sites[site.index()],
            Op::Binary { op: And | Or | Xor, .. }
            | Op::Compare { predicate: Predicate::Eq | Predicate::Ne, .. } => Needs::empty(),
            Op::Binary { .. } => when(is_bool(ty), Needs::NARROW),
            Op::Compare { lhs, .. } => when(is_bool(type_of(lhs)), Needs::NARROW),
            Op::Cast { op: CastOp::BitCast, value, .. } => {
                when(!self.is_legal_bitcast(types, type_of(value), ty), Needs::BITCASTS)
            }
            Op::Cast { op: CastOp::FpToSi | CastOp::FpToUi | CastOp::PtrToInt, .. } => {
                when(is_bool(ty), Needs::NARROW)
            }
            Op::Cast { op: CastOp::IntToPtr, value, .. }
            | Op::Switch { value, .. }
            | Op::ExtractElement { index: value, .. }
            | Op::InsertElement { index: value, .. } => {
                when(type_of(value) == Type::I1, Needs::NARROW)
            }
            Op::Select { .. } => when(cannot_be_selected(types, ty), Needs::AGGREGATES),
            Op::Phi { .. } => when(self.splits_phi(types, ty), Needs::AGGREGATES),
            _ => Needs::empty(),
        }
    }

    /// Whether a phi of this type becomes one phi for each of its members.
    #[inline]
    pub fn splits_phi(&self, types: &Types, ty: Type) -> bool {
        is_small_aggregate(types, ty)
            && self.legality.workarounds.contains(Workarounds::AGGREGATE_PHIS)
    }

    /// Returns the fault for arithmetic on a type that the target lacks, and that nothing can stand
    /// in for.
    pub fn missing_type(&self, module: &Module, ty: Type) -> Fault {
        let (target, ty) = (self.legality.name, print::ty(module, ty));
        Fault::unsupported(format!("{target} cannot compute with `{ty}`"))
            .note("such a value can only be loaded, stored, selected, passed and cast to its bits")
    }

    /// Returns the fault for an atomic access to a type that would have to be taken apart.
    pub fn missing_atomic(&self, ty: impl std::fmt::Display) -> Fault {
        Fault::unsupported(format!("{} has no atomic operation on `{ty}`", self.legality.name))
    }

    /// Returns the fault for a constant expression whose type would have to change.
    pub fn illegal_expression(&self, module: &Module, ty: Type) -> Fault {
        let (target, ty) = (self.legality.name, print::ty(module, ty));
        Fault::unsupported(format!(
            "a constant expression cannot have type `{ty}`, which {target} does not have"
        ))
    }

    /// Whether a bitcast may stay, which it may if both types can be loaded and stored as they are.
    /// In explicit SIMD code a vector of `i1` is a register of flags, and can be cast too.
    pub fn is_legal_bitcast(&self, types: &Types, from: Type, to: Type) -> bool {
        let is_flags = |ty, other| {
            self.legality.any_vector_lanes
                && types.lanes(ty).is_some()
                && types.scalar(ty) == Type::I1
                && types.int_bits(other).is_some()
        };
        [(from, to), (to, from)]
            .into_iter()
            .all(|(ty, other)| !self.splits_access(ty) || is_flags(ty, other))
    }

    /// Returns `MEMORY` if an attribute such as `byval` names a type that needs a storage type.
    fn of_attributes(&self, module: &Module, list: AttributeList) -> Needs {
        let mut pointees =
            module.attributes[list].iter().flat_map(|&at| module.attributes[at].pointee);
        if pointees.any(|(_, ty)| self.needs_storage_type(ty)) {
            Needs::MEMORY
        } else {
            Needs::empty()
        }
    }
}
