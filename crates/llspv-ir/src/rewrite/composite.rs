//! Taking apart and putting together vectors, arrays and structs.

use smallvec::SmallVec;

use super::Builder;
use crate::{Op, Type, Value};

/// How many insertions an extraction looks through, which keeps long chains linear.
const LOOK_BACK: usize = 16;

impl Builder<'_> {
    /// A member of a vector, an array or a struct.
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
            // Folding makes no instruction, but a small file can ask for a great deal of it.
            self.library.spent += 1;
            return member.into();
        }
        let ty = types.member(whole_type, index.into()).expect("the member exists");
        if types.is_aggregate(whole_type) {
            return self.push(Op::ExtractValue { aggregate: whole, index }, ty);
        }
        let index = self.number(Type::I32, index.into());
        self.push(Op::ExtractElement { vector: whole, index }, ty)
    }

    /// One lane of each argument that is a vector, and the others as they are.
    pub fn in_lane(&mut self, args: &[Value], lane: u32) -> SmallVec<[Value; 4]> {
        let of_lane = |&arg: &Value| match self.module.types.lanes(self.type_of(arg)) {
            Some(_) => self.extract(arg, lane),
            None => arg,
        };
        args.iter().map(of_lane).collect()
    }

    /// What a value was made from by replacing one member, that member and its index.
    fn insertion(&self, whole: Value) -> Option<(Value, Value, u64)> {
        match self.definition(whole)? {
            Op::InsertValue { aggregate, member, index } => Some((aggregate, member, index.into())),
            Op::InsertElement { vector, element, index } => {
                Some((vector, element, self.known(index)?))
            }
            _ => None,
        }
    }

    /// A vector, an array or a struct with one member replaced.
    pub fn insert(&mut self, whole: Value, member: Value, index: u32) -> Value {
        let ty = self.type_of(whole);
        if self.module.types.is_aggregate(ty) {
            return self.push(Op::InsertValue { aggregate: whole, member, index }, ty);
        }
        let index = self.number(Type::I32, index.into());
        self.push(Op::InsertElement { vector: whole, element: member, index }, ty)
    }

    /// Every member of a vector, an array or a struct; of anything else, the value itself.
    pub fn members(&mut self, whole: Value) -> Vec<Value> {
        match self.module.types.member_count(self.type_of(whole)) {
            Some(count) => (0..count as u32).map(|index| self.extract(whole, index)).collect(),
            None => vec![whole],
        }
    }

    /// The inverse of [`Builder::members`].
    pub fn compose(&mut self, ty: Type, members: &[Value]) -> Value {
        if self.module.types.member_count(ty).is_none() {
            return members[0];
        }
        if let Some(constants) = members.iter().map(|member| member.constant()).collect() {
            self.library.spent += members.len();
            return self.module.constants.aggregate(ty, Vec::into_boxed_slice(constants)).into();
        }
        let start = self.poison(ty);
        let whole =
            members.iter().zip(0..).fold(start, |whole, (&one, at)| self.insert(whole, one, at));
        self.composed.insert(whole, self.body.value_list(members.iter().copied()));
        whole
    }

    /// The values inside a struct or an array, at any depth, that are neither themselves.
    pub fn leaves(&mut self, whole: Value) -> Vec<Value> {
        if !self.module.types.is_aggregate(self.type_of(whole)) {
            return vec![whole];
        }
        self.members(whole).into_iter().flat_map(|member| self.leaves(member)).collect()
    }

    /// The inverse of [`Builder::leaves`].
    pub fn compose_leaves(&mut self, ty: Type, leaves: &mut dyn Iterator<Item = Value>) -> Value {
        let types = &self.module.types;
        let Some(count) = types.member_count(ty).filter(|_| types.is_aggregate(ty)) else {
            return leaves.next().expect("there is one for each");
        };
        let parts: Vec<Type> = (0..count).flat_map(|index| types.member(ty, index)).collect();
        let members: Vec<_> = parts.iter().map(|&part| self.compose_leaves(part, leaves)).collect();
        self.compose(ty, &members)
    }

    /// `scalar` in every lane of `ty`, or itself if that is no vector.
    pub fn splat(&mut self, ty: Type, scalar: Value) -> Value {
        let lanes = self.module.types.lanes(ty).unwrap_or(1);
        self.compose(ty, &vec![scalar; lanes as usize])
    }
}
