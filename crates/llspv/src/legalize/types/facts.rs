//! Which passes a type, and so a function, needs.

use bitflags::bitflags;
use llspv_ir::{
    Align, AttributeList, BinaryOp, Body, CallSite, CastOp, EntityRef, Func, Instruction, Module,
    Op, Predicate, Type, TypeData, Types,
};

use super::aggregates::{cannot_be_selected, is_small_aggregate};
use crate::legalize::SHADER_LANES;

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub(in crate::legalize) struct Needs: u8 {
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

#[derive(Default)]
pub(in crate::legalize) struct Facts {
    types: Vec<TypeFacts>,
    /// Whether any type needs a pass. If not, operands need not be looked at.
    any_value: bool,
    /// Whether SPIR-V has values of every width up to 64 bits. Memory still holds whole bytes.
    pub keeps_narrow: bool,
    /// A shader has no long vectors, and its memory has been seen to.
    pub is_shader: bool,
    /// The sum of the widths, of 8 and 16, that a shader does without.
    pub shunned_widths: u64,
    call_sites: Vec<Needs>,
}

/// Facts about types.
impl Facts {
    pub fn is_legal_width(&self, bits: u64) -> bool {
        matches!(bits, 8 | 16 | 32 | 64) && bits & self.shunned_widths == 0
    }

    /// Whether a type is a vector that must be taken apart.
    pub fn is_odd_vector(&self, types: &Types, ty: Type) -> bool {
        let TypeData::Vector { element, lanes } = types[ty] else { return false };
        !matches!((lanes, self.is_shader), (2..=SHADER_LANES, _) | (8 | 16, false))
            || !matches!(types[element], TypeData::Int(..=64) | TypeData::Float(_))
    }

    /// Catches up with the types that were made since the last call.
    pub fn update(&mut self, types: &Types) {
        for ty in (self.types.len()..types.handles().len()).map(Type::new) {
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
                if !self.is_legal_width(bits.into()) && !self.keeps_narrow =>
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
    /// For a kernel module as it is, with no extension that would spare it a pass.
    pub fn of(module: &Module) -> Self {
        let mut facts = Self::default();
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
        let Some(body) = &function.body else {
            return if self.is_shader { Needs::empty() } else { needs };
        };
        needs |= body.needs(|| {
            let operations = body.insts.values().map(|it| self.of_operation(module, body, it));
            operations.collect::<Needs>() | self.of_values(module, body)
        });
        if self.is_shader { needs - Needs::MEMORY } else { needs }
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
            Op::Phi { .. } => when(is_small_aggregate(types, ty), Needs::AGGREGATES),
            _ => Needs::empty(),
        }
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
