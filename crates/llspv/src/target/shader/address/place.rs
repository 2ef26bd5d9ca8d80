//! Describes what a pointer or a handle designates, as a [`Place`].
//!
//! A place is mostly known at compile time, and makes no code until it is accessed. Where it has to
//! be a value, as in a choice, it is packed into 32-bit words:
//!
//! ```text
//! handle:   [ tag, descriptor ]
//! pointer:  [ tag, descriptor, x, y, z, offset ]
//! ```

use llspv_ir::{
    BinaryOp, Body, Builder, EntityRef, Global, Inst, Module, Result, Type, TypeData, Value, Visit,
};

use super::Addresses;
use super::offset::{Offset, Term};
use crate::target::shader::resources::{ResourceId, Resources};

/// The number of words in a packed handle.
pub(super) const HANDLE_WORDS: usize = 2;
/// The number of words in a packed pointer: those of a handle, three coordinates and the offset.
pub(super) const POINTER_WORDS: usize = HANDLE_WORDS + 3 + 1;

/// A whole resource or variable, which a pointer cannot leave.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Object {
    Resource(ResourceId),
    Global(Global),
    /// An `alloca` of the old body.
    Local(Inst),
}

impl Object {
    /// Returns the number that identifies the object at run time. It is never 0, which stands for
    /// null.
    fn tag(self) -> u64 {
        let (number, kind) = match self {
            Self::Resource(id) => (id.0 as usize, 1),
            Self::Global(global) => (global.index(), 2),
            Self::Local(inst) => (inst.index(), 3),
        };
        number as u64 * 4 + kind
    }
}

/// The objects that a place may be in.
#[derive(Clone, Copy)]
pub(super) enum Objects {
    /// The pointer is null or undefined.
    None,
    One(Object),
    /// Any object of the class with this number in [`PointsTo`](super::PointsTo).
    Class(usize),
}

/// The memory that a pointer designates, or the resource that a handle does. Its values are `i32`
/// of the new body.
#[derive(Clone)]
pub(super) struct Place {
    pub objects: Objects,
    /// The tag of the object that the place is in.
    pub tag: Value,
    /// The index into an array of descriptors, or 0 if there is no array.
    pub descriptor: Value,
    /// Whether the descriptor has been through a choice, which lanes may have made differently.
    pub is_chosen: bool,
    /// The index of a buffer's element, or the coordinates of a texel.
    pub element: [Value; 3],
    /// The bytes from the start of the element, or from that of the object if it has no elements.
    pub offset: Offset,
    /// The start and the size of the constant buffer's member that the pointer stays in, if it
    /// comes from such a member's global.
    pub member: Option<(u64, u64)>,
    /// The size of a texel in the source, if the `dereferenceable` attribute gives it.
    pub texel_bytes: Option<u64>,
}

impl Place {
    fn new(b: &mut Builder, objects: Objects, tag: u64) -> Self {
        let zero = b.number(Type::I32, 0);
        Self {
            objects,
            tag: b.number(Type::I32, tag),
            descriptor: zero,
            is_chosen: false,
            element: [zero; 3],
            offset: Offset::default(),
            member: None,
            texel_bytes: None,
        }
    }

    /// Returns the words of the place. `ty` is the array for a pointer or that for a handle.
    pub fn pack(&self, b: &mut Builder, ty: Type) -> Value {
        let [x, y, z] = self.element;
        let words = [self.tag, self.descriptor, x, y, z, self.offset.in_units(b, 1)];
        let count = b.module.types.member_count(ty).unwrap_or(0);
        b.compose(ty, &words[..count as usize])
    }
}

/// Returns the object of a global and its offset there. The object is the global itself, unless
/// that is a member of a constant buffer.
pub(super) fn object_of_global(resources: &Resources, global: Global) -> (Object, u64) {
    let member = resources.members.get(&global);
    member.map_or((Object::Global(global), 0), |&(id, offset)| (Object::Resource(id), offset))
}

/// What the index of `llvm.spv.resource.getpointer` counts.
pub(super) enum IndexKind {
    Elements,
    Bytes,
    /// The index selects the field at this offset.
    Field(u64),
    Unknown,
}

/// Tells from the arguments of `llvm.spv.resource.getpointer` what its index means.
pub(super) fn index_kind(module: &Module, body: &Body, args: &[Value]) -> IndexKind {
    let (types, handle) = (&module.types, body.type_of(&module.constants, args[0]));
    let Some(contents) = types.parts(handle).next() else { return IndexKind::Unknown };
    let index = module.constants.bits(args[1]);
    match types[contents] {
        _ if crate::target::spirv::writer::Image::of(module, handle).is_some() => {
            IndexKind::Elements
        }
        _ if types.lanes(body.type_of(&module.constants, args[1])).is_some() => IndexKind::Unknown,
        TypeData::Array { element: Type::I8, len: 0 } => IndexKind::Bytes,
        TypeData::Array { len: 0, .. } => IndexKind::Elements,
        _ if let Some(&offset) =
            index.and_then(|index| types.field_offsets(contents).get(index as usize)) =>
        {
            IndexKind::Field(offset)
        }
        _ if index == Some(0) => IndexKind::Field(0),
        _ => IndexKind::Unknown,
    }
}

impl Addresses<'_> {
    pub(super) fn place_of_object(&self, b: &mut Builder, object: Object) -> Place {
        Place::new(b, Objects::One(object), object.tag())
    }

    pub(super) fn place_of_global(&self, b: &mut Builder, global: Global) -> Place {
        let (object, start) = object_of_global(self.resources, global);
        let size = b.module.types.size(b.module.globals[global].value_type);
        Place {
            offset: Offset::of(start as i64),
            member: matches!(object, Object::Resource(_)).then_some((start, size)),
            ..self.place_of_object(b, object)
        }
    }

    /// Returns the place of a pointer or a handle of the old body. That of a choice is unpacked
    /// from its words, with what its class says about the offset.
    pub(super) fn place(&self, b: &mut Builder, visit: Visit, old: Value) -> Place {
        let Some(inst) = old.inst() else {
            return match b.module.constants.global(old) {
                Some(global) => self.place_of_global(b, global),
                None => Place::new(b, Objects::None, 0),
            };
        };
        let Some(number) = self.points_to.class_of(inst) else { return self.places[&inst].clone() };
        let (class, words) = (self.points_to.class(number), b.members(visit.mapped(inst)));
        let mut place = Place::new(b, Objects::Class(number), 0);
        (place.tag, place.descriptor, place.is_chosen) = (words[0], words[1], true);
        if let [_, _, x, y, z, bytes] = words[..] {
            (place.element, place.offset) = ([x, y, z], Offset::of(class.offset));
            if class.granule != 0 {
                // Offsets are computed in 32 bits, so a larger granule is of no use.
                let granule = if class.granule >> 31 == 0 { class.granule } else { 1 };
                place.offset.constant = class.offset.rem_euclid(granule as i64);
                let beyond = b.sub(bytes, place.offset.constant as u64);
                let granules = match granule.is_power_of_two() {
                    true => b.ashr(beyond, u64::from(granule.ilog2())),
                    false => b.binary(BinaryOp::SDiv, beyond, granule),
                };
                place.offset.add(b, Term::unbounded(granules, granule));
            }
        }
        place
    }

    /// Returns the objects that a place may be in.
    pub(super) fn objects<'a>(&'a self, place: &'a Place) -> &'a [Object] {
        match &place.objects {
            Objects::None => &[],
            Objects::One(object) => std::slice::from_ref(object),
            Objects::Class(number) => &self.points_to.class(*number).objects,
        }
    }

    /// Builds the code of `each` for the object that a place is in, and returns its result, of type
    /// `ty`. If there may be several objects, a `switch` on the tag leads to the code for each, and
    /// a phi joins the results. If there is none, no code is built and the result is poison.
    pub(super) fn for_object(
        &mut self,
        b: &mut Builder,
        place: &Place,
        ty: Type,
        mut each: impl FnMut(&mut Self, &mut Builder, Object) -> Result<Value>,
    ) -> Result<Value> {
        if let [object] = *self.objects(place) {
            return each(self, b, object);
        }
        let objects = self.objects(place).to_vec();
        b.spend(objects.len() as u64)?;
        let tags = Vec::from_iter(objects.iter().map(|object| object.tag()));
        b.cases(place.tag, &tags, ty, |b, index| each(self, b, objects[index]))
    }
}
