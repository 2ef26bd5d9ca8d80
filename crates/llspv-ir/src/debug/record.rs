//! Records, which tie variables to values, and how they follow those through a rewrite.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::expression::{self, Fragment};
use super::{DebugInfo, Di, Field};
use crate::{Body, Inst, Location, Module, Op, Type, TypeData, Types, Value};

/// Says where a variable is from one instruction on, as LLVM's `#dbg_value` and its kin do.
#[derive(Clone, PartialEq, Debug)]
pub struct Record {
    /// The instruction that the record stands before.
    pub before: Inst,
    pub role: Role,
    /// The inputs of the expression, of which there is nearly always one. With none, the record says
    /// that the variable's value is not known. A record is no use of its values, so it keeps nothing
    /// alive, and they need not dominate it.
    pub values: SmallVec<[Value; 2]>,
    /// The local variable, or the label.
    pub variable: Di,
    pub expression: Di,
    pub location: Location,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// The expression gives the variable's address, for the whole of its scope.
    Address,
    /// The expression gives the variable's value, until the next such record.
    Value,
    /// A label of the source is here.
    Label,
}

impl Role {
    /// Returns what follows `#dbg_` or `llvm.dbg.`.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Address => "declare",
            Self::Value => "value",
            Self::Label => "label",
        }
    }
}

impl Record {
    /// Replaces each value. If `map` has none for one of them, the variable is no longer known.
    pub fn map_values(&mut self, mut map: impl FnMut(Value) -> Option<Value>) {
        if !self.values.iter_mut().all(|value| map(*value).map(|new| *value = new).is_some()) {
            self.values.clear();
        }
    }

    /// Makes the record describe only a part of the bits that it has described. It fails, and forgets
    /// its values, if the expression computes anything or the part lies outside those bits.
    pub fn narrow(&mut self, debug: &mut DebugInfo, part: Fragment) {
        let (computation, fragment) = expression::split(debug.get(self.expression).fields);
        let size = debug.get(self.variable).get(Field::Type).size_in_bits();
        let whole = fragment.unwrap_or(Fragment { offset: 0, size });
        if !expression::is_identity(computation) || part.offset >= whole.size {
            return self.values.clear();
        }
        let (offset, size) = (whole.offset.saturating_add(part.offset), whole.size - part.offset);
        let part = Fragment { offset, size: size.min(part.size) };
        let words = expression::join(&[], if part == whole { fragment } else { Some(part) });
        self.expression = debug.expression(&words);
    }
}

impl Body {
    /// Returns the records that stand before an instruction in this range of indices.
    pub fn records_in(&self, range: std::ops::Range<usize>) -> &[Record] {
        let after = |index| self.records.partition_point(|it| it.before.index() < index);
        &self.records[after(range.start)..after(range.end)]
    }

    /// Returns the records that stand before an instruction.
    pub fn records_at(&self, inst: Inst) -> &[Record] {
        self.records_in(inst.index()..inst.index() + 1)
    }
}

/// Gives a record of `old` the value that a rewrite has made of its own.
///
/// A pass may have given the value another type. The variable stays known as far as the new value
/// has the same bits in the same places, as when an integer is widened or cut into limbs.
pub(crate) fn follow_rewrite(
    record: &mut Record,
    module: &mut Module,
    [old, new]: [&Body; 2],
    new_value: impl Fn(Inst) -> Option<Value>,
) {
    let mut valid_bits = None;
    record.map_values(|value| {
        let Some(inst) = value.inst() else { return Some(value) };
        let (from, value) = (old[inst].ty, new_value(inst)?);
        let to = new.type_of(&module.constants, value);
        match (module.types.int_bits(from), &module.types) {
            (_, types) if has_same_bits(types, from, to) => {}
            (Some(bits), types) if holds_only_integers(types, to) => valid_bits = Some(bits.into()),
            _ => return None,
        }
        Some(value)
    });
    if let Some(size) = valid_bits {
        record.narrow(&mut module.debug, Fragment { offset: 0, size });
    }
}

/// Replaces each record of a vector or an aggregate that is built member by member, and is not `live`, by
/// one for each member. That is what is left of a value that a pass has split.
pub fn describe_by_members(module: &mut Module, body: &mut Body, live: &[bool]) {
    /// How many insertions are followed for one record.
    const MOST_STEPS: usize = 64;
    let Module { debug, types, constants, .. } = module;
    let insertion = |body: &Body, whole: Value| {
        let inst = whole.inst().filter(|it| !live[it.index()])?;
        let (rest, member, index) = match body[inst].op {
            Op::InsertValue { aggregate, member, index } => (aggregate, member, index.into()),
            Op::InsertElement { vector, element, index } => {
                (vector, element, constants.bits(index)?)
            }
            _ => return None,
        };
        let (ty, offset) =
            types.member_and_offset(body[inst].ty, index).filter(|it| it.0 != Type::I1)?;
        let [offset, size] = [offset, types.store_size(ty)].map(|bytes| bytes.saturating_mul(8));
        Some((rest, member, Fragment { offset, size }))
    };
    let is_split = |body: &Body, it: &Record| matches!(it.values[..], [value] if insertion(body, value).is_some());
    if !body.records.iter().any(|record| is_split(body, record)) {
        return;
    }
    for record in std::mem::take(&mut body.records) {
        // The record itself stays, and so ends the value of any member that is not found.
        let (mut pending, mut steps) = (vec![record.clone()], 0..MOST_STEPS);
        body.records.push(record);
        while let Some(whole) = pending.pop() {
            let (&[mut value], mut found) = (&whole.values[..], SmallVec::<[Fragment; 8]>::new())
            else {
                continue;
            };
            while let Some((rest, member, part)) =
                insertion(body, value).filter(|_| steps.next().is_some())
            {
                value = rest;
                let mut record = Record { values: [member][..].into(), ..whole.clone() };
                record.narrow(debug, part);
                if !record.values.is_empty() && !found.contains(&part) {
                    found.push(part);
                    if is_split(body, &record) { &mut pending } else { &mut body.records }
                        .push(record);
                }
            }
        }
    }
}

fn holds_only_integers(types: &Types, ty: Type) -> bool {
    types.int_bits(types.member(ty, 0).unwrap_or(ty)).is_some()
        && !matches!(types[ty], TypeData::Struct { .. })
}

/// Whether a value of the type `to` that stands for one of the type `from` has all of its bits, and
/// no others.
fn has_same_bits(types: &Types, from: Type, to: Type) -> bool {
    let is_address =
        |ty| types.address_space(ty).is_some() || matches!(types[ty], TypeData::Target(_));
    let total_bits = |ty| match types[ty] {
        TypeData::Array { element, len } => types.bits(element).saturating_mul(len),
        _ => types.bits(ty),
    };
    match types[from] {
        _ if from == to || is_address(from) && is_address(to) => true,
        TypeData::Vector { element, .. } => element == types.member(to, 0).unwrap_or(to),
        TypeData::Int(_) | TypeData::Float(_) => {
            holds_only_integers(types, to) && total_bits(from) == total_bits(to)
        }
        _ => false,
    }
}
