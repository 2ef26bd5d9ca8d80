//! Which passes a type, and so a function, needs.

use bitflags::bitflags;
use llspv_ir::{
    Align, AttributeList, BinaryOp, Body, CallSite, CastOp, EntityRef, Fault, Func, Instruction,
    Module, Op, Predicate, Type, TypeData, Types, print,
};

use super::aggregates::{cannot_be_selected, is_small_aggregate};
use crate::{Legality, MemoryModel, Workarounds};

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub(crate) struct Needs: u8 {
        const MEMORY = 1;
        const BITCASTS = 1 << 1;
        const VECTORS = 1 << 2;
        const WIDE = 1 << 3;
        const NARROW = 1 << 4;
        const AGGREGATES = 1 << 5;
    }
}

#[derive(Clone, Copy, Default)]
struct TypeFacts {
    /// The passes that change a value of this type.
    value: Needs,
    /// Whether memory must hold another type in its place.
    misplaced: bool,
    /// Whether it takes other loads and stores than one of the type itself.
    split: bool,
    /// The alignment that OpenCL C gives it.
    align: Align,
}

pub(crate) struct Facts {
    pub legality: Legality,
    types: Vec<TypeFacts>,
    /// Whether any type needs a pass. If not, operands need not be looked at.
    any_value: bool,
    call_sites: Vec<Needs>,
}

/// Facts about types.
impl Facts {
    pub fn is_legal_width(&self, bits: u64) -> bool {
        self.legality.has_width(bits)
    }

    /// Whether a type is a vector that must be taken apart.
    pub fn is_odd_vector(&self, types: &Types, ty: Type) -> bool {
        let TypeData::Vector { element, lanes } = types[ty] else { return false };
        !self.legality.vector_lanes.contains(&lanes)
            || !matches!(types[element], TypeData::Int(..=64) | TypeData::Float(_))
    }

    /// Catches up with the types that were made since the last call.
    pub fn update(&mut self, types: &Types) {
        for ty in (self.types.len()..types.keys().len()).map(Type::new) {
            let facts = self.work_out(types, ty);
            self.any_value |= !facts.value.is_empty();
            self.types.push(facts);
        }
    }

    #[inline]
    pub fn of_value(&self, ty: Type) -> Needs {
        self.types[ty.index()].value
    }

    #[inline]
    pub fn is_misplaced(&self, ty: Type) -> bool {
        self.types[ty.index()].misplaced
    }

    #[inline]
    pub fn is_split(&self, ty: Type) -> bool {
        self.types[ty.index()].split
    }

    /// Whether values and memory both have the type as it is.
    pub fn is_simple(&self, ty: Type) -> bool {
        self.of_value(ty).is_empty() && !self.is_misplaced(ty)
    }

    fn work_out(&self, types: &Types, ty: Type) -> TypeFacts {
        let of_parts = || types.parts(ty).map(|part| self.of_value(part)).collect::<Needs>();
        let primitive = |value: Needs| {
            let align = Align::covering(types.store_size(ty));
            let is_odd = |bits: u32| !self.is_legal_width(bits.into());
            let split = !value.is_empty() || types.int_bits(types.scalar(ty)).is_some_and(is_odd);
            TypeFacts { value, split, misplaced: split || types.size(ty) != align.bytes(), align }
        };
        let aggregate =
            |value, misplaced, align| TypeFacts { value, misplaced, split: misplaced, align };
        let as_it_is = TypeFacts { align: types.align(ty), ..TypeFacts::default() };
        match types[ty] {
            TypeData::Int(65..) => primitive(Needs::WIDE),
            TypeData::Int(bits @ 2..)
                if !self.is_legal_width(bits.into()) && !self.legality.odd_int_widths =>
            {
                primitive(Needs::NARROW)
            }
            TypeData::Vector { .. } if self.is_odd_vector(types, ty) => {
                primitive(of_parts() | Needs::VECTORS)
            }
            TypeData::Int(_) | TypeData::Vector { .. } => primitive(of_parts()),
            TypeData::Float(kind) if kind.bits() <= 64 => primitive(Needs::empty()),
            TypeData::Array { len: 0, .. } => aggregate(Needs::AGGREGATES, true, Align::ONE),
            TypeData::Array { element, .. } => {
                let TypeFacts { value, misplaced, align, .. } = self.types[element.index()];
                aggregate(value, misplaced, align)
            }
            TypeData::Struct { packed, ref fields, .. } => {
                let align = self.natural_struct(types, ty, packed, fields);
                aggregate(of_parts(), align.is_none(), align.unwrap_or(Align::ONE))
            }
            TypeData::Function { .. } => TypeFacts { value: of_parts(), ..as_it_is },
            TypeData::TypedPointer { pointee, .. } => {
                TypeFacts { misplaced: self.is_misplaced(pointee), ..as_it_is }
            }
            _ => as_it_is,
        }
    }

    /// The alignment of a struct, if OpenCL C lays it out as the data layout does.
    fn natural_struct(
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
            if facts.misplaced || field_align.round_up(end) != offset {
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
        let mut facts =
            Self { legality, types: Vec::new(), any_value: false, call_sites: Vec::new() };
        facts.update_all(module);
        facts
    }

    fn update_all(&mut self, module: &Module) {
        self.update(&module.types);
        for site in (self.call_sites.len()..module.attributes.call_sites().len()).map(CallSite::new)
        {
            self.call_sites.push(self.of_attributes(module, module.attributes[site].attributes));
        }
    }

    pub fn of_function(&mut self, module: &Module, func: Func) -> Needs {
        self.update_all(module);
        let function = &module.functions[func];
        let mut needs =
            self.of_value(function.signature) | self.of_attributes(module, function.attributes);
        if function.pointee_hints.iter().flatten().any(|&hint| self.is_misplaced(hint)) {
            needs |= Needs::MEMORY;
        }
        let is_logical = self.legality.memory == MemoryModel::Logical;
        let Some(body) = &function.body else {
            return if is_logical { Needs::empty() } else { needs };
        };
        needs |= body.needs(|| {
            let operations = body.insts.values().map(|it| self.of_operation(module, body, it));
            operations.collect::<Needs>() | self.of_values(module, body)
        });
        if is_logical { needs - Needs::MEMORY } else { needs }
    }

    /// What the types of a body's results and operands need.
    pub fn of_values(&self, module: &Module, body: &Body) -> Needs {
        let mut needs = Needs::empty();
        if self.any_value {
            for (inst, instruction) in body.insts.iter() {
                needs |= self.of_value(instruction.ty);
                body.for_each_operand(inst, |operand| {
                    needs |= self.of_value(body.type_of(&module.constants, operand));
                });
            }
        }
        needs
    }

    /// What an instruction needs apart from what the types of its values do.
    #[inline(always)]
    pub fn of_operation(&self, module: &Module, body: &Body, instruction: &Instruction) -> Needs {
        use BinaryOp::{And, Or, Xor};
        let (types, ty) = (&module.types, instruction.ty);
        let type_of = |value| body.type_of(&module.constants, value);
        let is_truth = |ty| types.scalar(ty) == Type::I1;
        let when = |holds: bool, needs| if holds { needs } else { Needs::empty() };
        match instruction.op {
            Op::Load { .. } => when(self.is_split(ty), Needs::MEMORY),
            Op::Store { value, .. } => when(self.is_split(type_of(value)), Needs::MEMORY),
            Op::Alloca { allocated, count, .. } => {
                when(self.is_misplaced(allocated), Needs::MEMORY)
                    | when(type_of(count) == Type::I1, Needs::NARROW)
            }
            Op::Gep { source, indices, .. } => {
                when(self.is_misplaced(source), Needs::MEMORY)
                    | when(body[indices].iter().any(|&at| type_of(at) == Type::I1), Needs::NARROW)
            }
            Op::Call { site, .. } => self.call_sites[site.index()],
            Op::Binary { op: And | Or | Xor, .. }
            | Op::Compare { predicate: Predicate::Eq | Predicate::Ne, .. } => Needs::empty(),
            Op::Binary { .. } => when(is_truth(ty), Needs::NARROW),
            Op::Compare { lhs, .. } => when(is_truth(type_of(lhs)), Needs::NARROW),
            Op::Cast { op: CastOp::BitCast, value, .. } => {
                when(!self.is_legal_bitcast(type_of(value), ty), Needs::BITCASTS)
            }
            Op::Cast { op: CastOp::FpToSi | CastOp::FpToUi | CastOp::PtrToInt, .. } => {
                when(is_truth(ty), Needs::NARROW)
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

    /// Returns the fault for a type that the target lacks, and that nothing can stand in for.
    pub fn missing_type(&self, module: &Module, ty: Type) -> Fault {
        let (target, ty) = (self.legality.name, print::ty(module, ty));
        Fault::unsupported(format!("{target} has no type `{ty}`"))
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

    pub fn is_legal_bitcast(&self, from: Type, to: Type) -> bool {
        !self.is_split(from) && !self.is_split(to)
    }

    fn of_attributes(&self, module: &Module, list: AttributeList) -> Needs {
        let mut pointees =
            module.attributes[list].iter().flat_map(|&at| module.attributes[at].pointee);
        if pointees.any(|(_, ty)| self.is_misplaced(ty)) { Needs::MEMORY } else { Needs::empty() }
    }
}
