//! Lifts the instructions that build vectors, arrays and structs, and take them apart.

use llspv_ir::{self as ir, Fault, Result, Type, Value, limits};
use llspv_spirv::Op;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::constants::is_replicated;
use super::words::Instruction;
use super::{Lifter, require};

/// The lane of an `OpVectorShuffle` that may be anything.
const ANY_LANE: u32 = u32::MAX;

/// The mask and the result's type for each type of element and choice of lanes that has been met.
pub(super) type Shuffles = FxHashMap<(Type, SmallVec<[u32; 16]>), (Value, Type)>;

impl<'a> Lifter<'a> {
    /// Returns `None` for an instruction of another kind.
    #[inline]
    pub(super) fn composite_operation(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        Ok(Some(match inst.op {
            Op::CompositeExtract => {
                if let Some(lane) = self.builtin_lane(inst, ty)? {
                    return Ok(Some(lane));
                }
                let [whole] = self.values(inst)?;
                inst.rest(1).iter().try_fold(whole, |whole, &index| self.extract(whole, index))?
            }
            Op::CompositeInsert => {
                let [member, whole] = self.values(inst)?;
                self.insert(whole, member, inst.rest(2))?
            }
            Op::VectorExtractDynamic => {
                if let Some(lane) = self.builtin_lane(inst, ty)? {
                    return Ok(Some(lane));
                }
                let [vector, index] = self.values(inst)?;
                self.b.push(ir::Op::ExtractElement { vector, index }, ty)
            }
            Op::VectorInsertDynamic => {
                let [vector, element, index] = self.values(inst)?;
                // `Builder::extract` folds an extraction from this result into one from `vector`, or
                // into `element`. That happens before the verifier runs, so their types are checked here.
                let types = &self.b.module.types;
                let is_vector = types.lanes(ty).is_some() && self.b.type_of(vector) == ty;
                require(is_vector, "a lane is inserted into no vector of the result's type")?;
                require(self.b.type_of(element) == types.scalar(ty), WRONG_MEMBER)?;
                self.b.push(ir::Op::InsertElement { vector, element, index }, ty)
            }
            Op::VectorShuffle => self.vector_shuffle(inst, ty)?,
            Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite => {
                self.construct(inst, ty)?
            }
            op if is_replicated(op) => self.construct(inst, ty)?,
            // A register of an FPGA only delays its value.
            Op::CopyObject | Op::FPGARegINTEL => self.value(inst.word(0)?)?,
            Op::CopyLogical => {
                let [value] = self.values(inst)?;
                self.copy_logical(value, ty)?
            }
            _ => return self.matrix_operation(inst, ty),
        }))
    }

    #[inline]
    fn member_of(&self, whole: Value, index: u32) -> Result<Type> {
        let (ty, types) = (self.b.type_of(whole), &self.b.module.types);
        let is_inside = types.member_count(ty).is_some_and(|count| u64::from(index) < count);
        let member = types.member(ty, index.into()).filter(|_| is_inside);
        member.ok_or_else(|| Fault::invalid(format!("a composite has no member {index}")))
    }

    /// Appends an extraction, or fails if the composite has no such member. Unlike the builder's own,
    /// it folds nothing, so the IR keeps the instruction that the input has.
    #[inline]
    pub(super) fn extract(&mut self, whole: Value, index: u32) -> Result<Value> {
        let ty = self.member_of(whole, index)?;
        let op = match self.b.module.types.is_aggregate(self.b.type_of(whole)) {
            true => ir::Op::ExtractValue { aggregate: whole, index },
            false => {
                let index = self.b.number(Type::I32, index.into());
                ir::Op::ExtractElement { vector: whole, index }
            }
        };
        Ok(self.b.push(op, ty))
    }

    fn insert(&mut self, whole: Value, member: Value, path: &[u32]) -> Result<Value> {
        require(
            path.len() <= limits::TYPE_DEPTH as usize,
            "a path is longer than any type is deep",
        )?;
        let Some((&index, rest)) = path.split_first() else { return Ok(member) };
        let mut member = member;
        if !rest.is_empty() {
            let inner = self.extract(whole, index)?;
            member = self.insert(inner, member, rest)?;
        }
        require(self.member_of(whole, index)? == self.b.type_of(member), WRONG_MEMBER)?;
        Ok(self.b.insert(whole, member, index))
    }

    /// Returns the lanes of a vector that two vectors of any lengths supply.
    fn vector_shuffle(&mut self, inst: &Instruction, ty: Type) -> Result<Value> {
        let [first, second] = self.values(inst)?;
        let types = &self.b.module.types;
        let [Some(left), Some(right)] = [first, second].map(|it| types.lanes(self.b.type_of(it)))
        else {
            return Err(Fault::invalid("a shuffle's operands must be vectors"));
        };
        let (lanes, width) = (inst.rest(2), left.max(right));
        let fits = types.lanes(ty) == Some(lanes.len() as u32)
            && lanes.iter().all(|&lane| lane == ANY_LANE || lane < left + right);
        require(fits, "a shuffle's lanes do not suit its operands and its result")?;
        let [first, second] = [(first, left), (second, right)].map(|(vector, own)| match own {
            _ if own == width => vector,
            _ => {
                let padded = (0..width).map(|lane| if lane < own { lane } else { ANY_LANE });
                let unused = self.b.poison(self.b.type_of(vector));
                self.shuffle(vector, unused, padded)
            }
        });
        self.charge(u64::from(width - left.min(right)))?;
        let moved =
            |&lane: &u32| if lane < left || lane == ANY_LANE { lane } else { lane - left + width };
        Ok(self.shuffle(first, second, lanes.iter().map(moved)))
    }

    /// Appends a `shufflevector` of two vectors.
    pub(super) fn shuffle(
        &mut self,
        first: Value,
        second: Value,
        lanes: impl Iterator<Item = u32>,
    ) -> Value {
        let element = self.b.module.types.scalar(self.b.type_of(first));
        let ir::Module { types, constants, .. } = &mut *self.b.module;
        let shuffle = self.shuffles.entry((element, lanes.collect()));
        let (mask, ty) = *shuffle.or_insert_with_key(|(_, lanes)| {
            let lane = |&lane| match lane {
                ANY_LANE => constants.poison(Type::I32),
                _ => constants.number(types, Type::I32, lane.into()),
            };
            let lanes: Box<[_]> = lanes.iter().map(lane).collect();
            let [mask, ty] = [Type::I32, element].map(|it| types.vector(it, lanes.len() as u32));
            (constants.aggregate(types, mask, lanes).into(), ty)
        });
        self.b.push(ir::Op::ShuffleVector { first, second, mask }, ty)
    }

    /// Builds a composite. The members of a vector may be vectors, which supply all their lanes.
    fn construct(&mut self, inst: &Instruction<'a>, ty: Type) -> Result<Value> {
        let count = self.b.module.types.member_count(ty);
        let count = count.ok_or_else(|| self.is_no(inst.result_type, "a composite type"))?;
        self.charge(count)?;
        let is_vector = self.b.module.types.lanes(ty).is_some();
        let mut members = SmallVec::<[Value; 16]>::new();
        for &id in self.constituents(inst)?.iter() {
            let value = self.value(id)?;
            match self.b.module.types.lanes(self.b.type_of(value)).filter(|_| is_vector) {
                Some(lanes) => (0..lanes).try_for_each(|lane| {
                    self.extract(value, lane).map(|lane| members.push(lane))
                })?,
                None => members.push(value),
            }
            require(members.len() as u64 <= count, "a composite has too many members")?;
        }
        if is_replicated(inst.op) && members.len() == 1 {
            members.resize(count as usize, members[0]);
        }
        require(members.len() as u64 == count, "a composite has too few members")?;
        self.compose(ty, &members)
    }

    /// Builds a composite from one value for each member.
    pub(super) fn compose(&mut self, ty: Type, members: &[Value]) -> Result<Value> {
        let types = &self.b.module.types;
        let fits = |(&member, index)| types.member(ty, index) == Some(self.b.type_of(member));
        require(members.iter().zip(0..).all(fits), WRONG_MEMBER)?;
        Ok(self.b.compose(ty, members))
    }

    /// Copies a value to a type that has the same structure under other names.
    fn copy_logical(&mut self, value: Value, ty: Type) -> Result<Value> {
        let (from, types) = (self.b.type_of(value), &self.b.module.types);
        if from == ty {
            return Ok(value);
        }
        let count = types.member_count(ty).filter(|&it| Some(it) == types.member_count(from));
        let count = count.ok_or_else(|| Fault::invalid("the types of a copy do not match"))?;
        self.charge(count)?;
        let mut members = Vec::new();
        for index in 0..count {
            let member = self.extract(value, index as u32)?;
            let wanted = self.b.module.types.member(ty, index).expect("it is below the count");
            members.push(self.copy_logical(member, wanted)?);
        }
        self.compose(ty, &members)
    }
}

const WRONG_MEMBER: &str = "a member does not have the type that its composite gives it";
