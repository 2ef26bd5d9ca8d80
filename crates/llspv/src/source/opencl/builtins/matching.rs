//! Matches a declaration against a signature: first by its mangled name, then by its IR types.

use llspv_ir::{AddressSpace, FloatKind, Module, Type, TypeData};

use super::family::{Binding, Family, ImageKind, Images, Kind, LANES, Scalar};
use super::signature::{Element, Handle, Lanes, Param, Signature};
use crate::source::mangling::{Base, SourceType};

/// Why a declaration does not fit a signature.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Mismatch {
    Count,
    /// Counted from 0, without any `sret` parameter.
    Param(usize),
    Result,
    /// A suffix of the name, such as the `4` of `vload4`.
    Name,
}

impl Mismatch {
    pub fn explain(self, signature: &Signature) -> String {
        match self {
            Self::Count => {
                let (count, least) =
                    (signature.params.len(), if signature.variadic { "at least " } else { "" });
                format!("it takes {least}{count} argument{}", if count == 1 { "" } else { "s" })
            }
            Self::Param(index) => {
                format!("argument {} is not `{}`", index + 1, signature.params[index].text)
            }
            Self::Result => format!("the result is not `{}`", signature.result.text),
            Self::Name => "the suffix of the name does not fit".to_owned(),
        }
    }
}

/// A parameter's type, as far as a mangled name or the IR tells.
#[derive(Clone, Copy)]
pub struct Actual {
    what: What,
    lanes: u32,
    /// For a pointer, where to; the other fields are then about the pointee.
    space: Option<AddressSpace>,
}

#[derive(Clone, Copy, PartialEq)]
enum What {
    Void,
    Bool,
    Number(Scalar),
    /// An integer of this width and either sign.
    Signless(u8),
    Image(Images),
    Sampled(Images),
    /// A struct of two equal numbers, whose lanes are the [`Actual`]'s.
    Pair(u8),
    Handle(Handle),
    /// In a mangled name, a struct or an enumeration.
    Named,
    Struct,
    /// What an opaque pointer points to.
    Unknown,
    Other,
}

impl Actual {
    pub fn from_source(ty: SourceType) -> Self {
        let (ty, space) = ty.pointee().map_or((ty, None), |(ty, space)| (ty, Some(space)));
        let what = match ty.base {
            _ if ty.pointee().is_some() => What::Other,
            Base::Void => What::Void,
            Base::Bool => What::Bool,
            Base::Int { bits, signed: true } => What::Number(Scalar::new(Kind::Signed, bits)),
            Base::Int { bits, signed: false } => What::Number(Scalar::new(Kind::Unsigned, bits)),
            Base::Float(kind) => What::float(kind),
            Base::Named(name) => What::named(name),
            Base::Block | Base::Other => What::Other,
        };
        Self { what, lanes: ty.lanes, space }
    }

    pub fn from_ir(module: &Module, ty: Type) -> Self {
        let types = &module.types;
        let (lanes, space) = (types.lanes(ty), types.address_space(ty));
        let what = match &types[types.scalar(ty)] {
            _ if space.is_some() => What::Unknown,
            _ if lanes == Some(1) => What::Other,
            TypeData::Void => What::Void,
            TypeData::Int(1) => What::Bool,
            &TypeData::Int(bits) => bits.try_into().map_or(What::Other, What::Signless),
            &TypeData::Float(kind) => What::float(kind),
            TypeData::Struct { fields, .. } => {
                match (&**fields, fields.first().map(|&ty| types.scalar(ty))) {
                    (&[low, high], Some(Type::I8 | Type::I16 | Type::I32 | Type::I64))
                        if low == high =>
                    {
                        let what = What::Pair(types.bits(types.scalar(low)) as u8);
                        return Self { what, lanes: types.lanes(low).unwrap_or(1), space };
                    }
                    _ => What::Struct,
                }
            }
            TypeData::Target(target) => match &module.symbols[target.name] {
                b"spirv.Image" => Images::from_target(target).map_or(What::Other, What::Image),
                b"spirv.SampledImage" => {
                    Images::from_target(target).map_or(What::Other, What::Sampled)
                }
                name => Handle::from_target(name, target).map_or(What::Other, What::Handle),
            },
            _ => What::Other,
        };
        Self { what, lanes: lanes.unwrap_or(1), space }
    }

    pub fn is_pointer(self) -> bool {
        self.space.is_some()
    }

    /// The scalar and the lanes of the type, or of what it points to.
    pub fn number(self) -> Option<(Scalar, u32)> {
        let scalar = Scalar::ALL.into_iter().find(|&scalar| self.what.is(scalar, false))?;
        LANES.contains(&self.lanes).then_some((scalar, self.lanes))
    }

    pub fn is_number(self, (scalar, lanes): (Scalar, u32)) -> bool {
        !self.is_pointer() && self.lanes == lanes && self.what.is(scalar, true)
    }

    /// If it is a pointer, one to these numbers, whatever their sign.
    pub fn pointing_to(self, pointee: Option<(Scalar, u32)>) -> Self {
        let Some((scalar, lanes)) = pointee.filter(|_| self.is_pointer()) else { return self };
        let is_float = scalar.kind == Kind::Float;
        let what = if is_float { What::Number(scalar) } else { What::Signless(scalar.bits) };
        Self { what, lanes, ..self }
    }
}

impl What {
    fn float(kind: FloatKind) -> Self {
        match kind {
            FloatKind::Half | FloatKind::Float | FloatKind::Double => {
                Self::Number(Scalar::new(Kind::Float, kind.bits() as u8))
            }
            _ => Self::Other,
        }
    }

    fn named(name: &[u8]) -> Self {
        match name {
            b"ocl_sampler" => Self::Handle(Handle::Sampler),
            b"ocl_event" => Self::Handle(Handle::Event),
            b"ocl_clkevent" => Self::Handle(Handle::DeviceEvent),
            b"ocl_queue" => Self::Handle(Handle::Queue),
            b"ocl_reserveid" => Self::Handle(Handle::ReserveId),
            _ => name
                .strip_prefix(b"ocl_image")
                .map(Images::from_name)
                .map_or(Self::Named, Self::Image),
        }
    }

    fn is(self, scalar: Scalar, any_sign: bool) -> bool {
        match self {
            Self::Number(Scalar { kind: Kind::Signed | Kind::Unsigned, bits }) if any_sign => {
                Self::Signless(bits).is(scalar, true)
            }
            Self::Number(number) => number == scalar,
            Self::Signless(bits) => scalar.kind != Kind::Float && scalar.bits == bits,
            _ => false,
        }
    }
}

/// Narrows a signature's family to the members that fit everything seen so far.
pub struct Matcher<'a> {
    signature: &'a Signature,
    family: Family,
    size_bits: u8,
}

impl<'a> Matcher<'a> {
    pub fn new(signature: &'a Signature, size_bits: u8) -> Self {
        Self { signature, family: signature.family, size_bits }
    }

    pub fn binding(&self) -> Binding {
        self.family.first()
    }

    /// Binds `n` to what the name says.
    pub fn named_lanes(&mut self, count: u32) -> Result<(), Mismatch> {
        self.lanes(Lanes::Variable(0), count).then_some(()).ok_or(Mismatch::Name)
    }

    pub fn params(&mut self, actuals: &[Actual]) -> Result<(), Mismatch> {
        let params = &self.signature.params;
        if actuals.len() < params.len() || actuals.len() > params.len() && !self.signature.variadic
        {
            return Err(Mismatch::Count);
        }
        let misfit = params.iter().zip(actuals).position(|(&p, &actual)| !self.fits(p, actual));
        misfit.map_or(Ok(()), |index| Err(Mismatch::Param(index)))
    }

    pub fn result(&mut self, actual: Actual) -> Result<(), Mismatch> {
        self.fits(self.signature.result, actual).then_some(()).ok_or(Mismatch::Result)
    }

    fn fits(&mut self, param: Param, actual: Actual) -> bool {
        match actual.space {
            _ if param.element == Element::Any => true,
            Some(space) if !param.may_point_into(space) => false,
            Some(_) if actual.what == What::Unknown || param.element == Element::Void => true,
            None if param.is_pointer() => false,
            _ => self.lanes(param.lanes, actual.lanes) && self.element(param.element, actual),
        }
    }

    fn lanes(&mut self, lanes: Lanes, count: u32) -> bool {
        let binding = self.binding();
        match lanes {
            Lanes::Fixed(fixed) => count == u32::from(fixed),
            Lanes::Variable(index) => {
                self.family.lanes[usize::from(index)].retain(&LANES, |lanes| lanes == count)
            }
            _ => self.family.images.kinds.retain(&ImageKind::ALL, |image| {
                lanes.count(Binding { image, ..binding }) == count
            }),
        }
    }

    fn element(&mut self, element: Element, Actual { what, lanes, .. }: Actual) -> bool {
        let family = &mut self.family;
        match (element, what) {
            (Element::Void, What::Void) | (Element::Bool, What::Bool) => true,
            (Element::Order | Element::Scope | Element::NdRange, What::Named) => true,
            (Element::NdRange, What::Struct) => true,
            (Element::Handle(expected), What::Handle(handle)) => handle == expected,
            (Element::Flag, What::Bool) | (Element::Word, What::Signless(32)) => true,
            (Element::Word, What::Number(number)) => number.ty() == Type::FLOAT,
            (Element::Flag | Element::Integer, What::Signless(8 | 16 | 32 | 64)) => true,
            (Element::Pair, What::Pair(bits)) => {
                family.scalars.retain(&Scalar::ALL, |t| t.bits == bits)
            }
            (Element::Image, What::Image(images)) | (Element::Sampled, What::Sampled(images)) => {
                family.images.kinds.intersect(images.kinds)
                    && family.images.accesses.intersect(images.accesses)
            }
            _ => family.scalars.retain(&Scalar::ALL, |t| {
                let any_sign =
                    matches!(element, Element::AnySign | Element::Order | Element::Scope);
                element.scalar(t, self.size_bits, lanes > 1).is_some_and(|it| what.is(it, any_sign))
            }),
        }
    }
}
