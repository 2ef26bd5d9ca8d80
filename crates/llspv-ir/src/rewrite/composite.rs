//! The [`Builder`]'s methods that take vectors, arrays and structs apart, and put them together.
//!
//! Extracting a member that was just inserted gives the member itself. So when one expansion builds
//! a vector and the next takes it apart, the vector is left unused, and is removed.

use smallvec::SmallVec;

use super::Builder;
use crate::{Op, Type, Value};

/// How many insertions an extraction looks back through. Without a bound, extracting each member
/// after a long chain of insertions would take quadratic time.
const LOOK_BACK: usize = 16;

impl Builder<'_> {
    /// Returns a member of a vector, an array or a struct. It appends an instruction only if the
    /// member is not already at hand as a constant or as something inserted.
    pub fn extract(&mut self, mut whole: Value, index: u32) -> Value {
        for _ in 0..LOOK_BACK {
            if let Some(&members) = self.composed.get(&whole) {
                return self.body[members][index as usize];
            }
            match self.insertion(whole) {
                Some((_, member, at)) if at == u64::from(index) => return member,
                Some((rest, ..)) => whole = rest,
                None => break,
            }
        }
        let whole_type = self.type_of(whole);
        let crate::Module { types, constants, .. } = &mut *self.module;
        if let Some(member) =
            whole.constant().and_then(|whole| constants.member(types, whole, index.into()))
        {
            // Folding appends nothing, but is charged: a small file can ask for a great deal of it.
            self.module_state.spent += 1;
            return member.into();
        }
        let ty = types.member(whole_type, index.into()).expect("the member exists");
        if types.is_aggregate(whole_type) {
            return self.push(Op::ExtractValue { aggregate: whole, index }, ty);
        }
        let index = self.number(Type::I32, index.into());
        self.push(Op::ExtractElement { vector: whole, index }, ty)
    }

    /// Returns the arguments for one lane of an operation: that lane of each vector, and each
    /// scalar as it is.
    pub fn in_lane(&mut self, args: &[Value], lane: u32) -> SmallVec<[Value; 4]> {
        let of_lane = |&arg: &Value| match self.module.types.lanes(self.type_of(arg)) {
            Some(_) => self.extract(arg, lane),
            None => arg,
        };
        args.iter().map(of_lane).collect()
    }

    /// If `whole` is the result of an insertion at a constant index, returns the value inserted
    /// into, the new member and the index.
    fn insertion(&self, whole: Value) -> Option<(Value, Value, u64)> {
        match self.definition(whole)? {
            Op::InsertValue { aggregate, member, index } => Some((aggregate, member, index.into())),
            Op::InsertElement { vector, element, index } => {
                Some((vector, element, self.constant_bits(index)?))
            }
            _ => None,
        }
    }

    /// Returns a vector, an array or a struct with one member replaced.
    pub fn insert(&mut self, whole: Value, member: Value, index: u32) -> Value {
        let ty = self.type_of(whole);
        if self.module.types.is_aggregate(ty) {
            return self.push(Op::InsertValue { aggregate: whole, member, index }, ty);
        }
        let index = self.number(Type::I32, index.into());
        self.push(Op::InsertElement { vector: whole, element: member, index }, ty)
    }

    /// Returns every member of a vector, an array or a struct. Any other value is its own only
    /// member.
    pub fn members(&mut self, whole: Value) -> Vec<Value> {
        match self.module.types.member_count(self.type_of(whole)) {
            Some(count) => (0..count as u32).map(|index| self.extract(whole, index)).collect(),
            None => vec![whole],
        }
    }

    /// Returns the type and the offset of each member of a vector, an array or a struct, and charges
    /// the budget for them. Any other type has none.
    pub fn member_layout(&mut self, ty: Type) -> crate::Result<Vec<(Type, u64)>> {
        let count = self.module.types.member_count(ty).unwrap_or(0);
        // An array such as `[18446744073709551615 x {}]` takes no memory, and so is within every limit.
        self.spend(count.saturating_add(1))?;
        Ok((0..count).flat_map(|index| self.module.types.member_and_offset(ty, index)).collect())
    }

    /// Builds a value of type `ty` from its members, as the inverse of [`Builder::members`].
    pub fn compose(&mut self, ty: Type, members: &[Value]) -> Value {
        if self.module.types.member_count(ty).is_none() {
            return members[0];
        }
        if let Some(constants) = members.iter().map(|member| member.constant()).collect() {
            self.module_state.spent += members.len();
            return self
                .module
                .constants
                .aggregate(&self.module.types, ty, Vec::into_boxed_slice(constants))
                .into();
        }
        let start = self.poison(ty);
        let whole =
            members.iter().zip(0..).fold(start, |whole, (&one, at)| self.insert(whole, one, at));
        self.composed.insert(whole, self.body.value_list(members.iter().copied()));
        whole
    }

    /// Flattens nested structs and arrays into the values inside them. A vector stays whole, so
    /// `{ i32, [2 x <4 x float>] }` has three leaves.
    pub fn leaves(&mut self, whole: Value) -> Vec<Value> {
        if !self.module.types.is_aggregate(self.type_of(whole)) {
            return vec![whole];
        }
        self.members(whole).into_iter().flat_map(|member| self.leaves(member)).collect()
    }

    /// Builds a value of type `ty` from its leaves, as the inverse of [`Builder::leaves`].
    pub fn compose_leaves(&mut self, ty: Type, leaves: &mut dyn Iterator<Item = Value>) -> Value {
        let types = &self.module.types;
        let Some(count) = types.member_count(ty).filter(|_| types.is_aggregate(ty)) else {
            return leaves.next().expect("there is one for each");
        };
        let parts: Vec<Type> = (0..count).flat_map(|index| types.member(ty, index)).collect();
        let members: Vec<_> = parts.iter().map(|&part| self.compose_leaves(part, leaves)).collect();
        self.compose(ty, &members)
    }

    /// Returns a vector of type `ty` with `scalar` in every lane, or `scalar` if `ty` is not a
    /// vector.
    pub fn splat(&mut self, ty: Type, scalar: Value) -> Value {
        let lanes = self.module.types.lanes(ty).unwrap_or(1);
        self.compose(ty, &vec![scalar; lanes as usize])
    }
}
