//! The notation in which the table gives overloads: `T<n>(T<n>, int<n>*) | … for floats 2 4`.
//!
//! What follows `for` is a [`Family`]. A type is qualifiers, an [`Element`], [`Lanes`] and `*`. A
//! pointer is into the address spaces that are named before it, or else into any that fits its
//! `const`ness. Text needs no relocation, and only the rows that a module names are parsed.

use llspv_ir::{AddressSpace, Module, TargetType, Type, TypeData};
use smallvec::SmallVec;

use super::family::{Binding, Family, Kind, Scalar};
use crate::space;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Element {
    /// Behind a pointer, anything at all.
    Void,
    Bool,
    /// What OpenCL C has where SPIR-V has a `bool`: an `int`, or a vector of `I`.
    Truth,
    /// A `bool`, or any integer in its place. C spells it `bool`, or as a vector of `char`.
    Flag,
    /// An integer of any width. C spells it `uint`.
    Integer,
    /// A `float`, or an integer with its bits.
    Word,
    /// Any type at all, which the lowering checks.
    Any,
    /// A struct of two `T`.
    Pair,
    /// An `int` that holds an enumerant, spelled as the grammar names the kind.
    Enumerant,
    /// A sampled `image`.
    Sampled,
    Fixed(Scalar),
    /// `size_t`.
    Size,
    /// The family's scalar.
    T,
    /// The signed integer as wide as `T`.
    I,
    /// The unsigned one.
    U,
    /// `IU`: either of those two.
    AnySign,
    /// `W`: twice as wide as `T`.
    Wide,
    /// `memory_order`.
    Order,
    /// `memory_scope`.
    Scope,
    Image,
    Handle(Handle),
    NdRange,
    /// The kernel that runs a block, and always before the pointer to the block's literal.
    Invoke,
}

/// An opaque type other than an image.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Handle {
    Sampler,
    Event,
    DeviceEvent,
    Queue,
    ReserveId,
    ReadPipe,
    WritePipe,
}

impl Handle {
    const ALL: [Self; 7] = [
        Self::Sampler,
        Self::Event,
        Self::DeviceEvent,
        Self::Queue,
        Self::ReserveId,
        Self::ReadPipe,
        Self::WritePipe,
    ];

    /// The name and the numbers of its target type.
    fn target(self) -> (&'static [u8], &'static [u32]) {
        match self {
            Self::Sampler => (b"spirv.Sampler", &[]),
            Self::Event => (b"spirv.Event", &[]),
            Self::DeviceEvent => (b"spirv.DeviceEvent", &[]),
            Self::Queue => (b"spirv.Queue", &[]),
            Self::ReserveId => (b"spirv.ReserveId", &[]),
            Self::ReadPipe => (b"spirv.Pipe", &[0]),
            Self::WritePipe => (b"spirv.Pipe", &[1]),
        }
    }

    pub fn ty(self, module: &mut Module) -> Type {
        let (name, numbers) = self.target();
        let name = module.symbols.intern(name);
        let target = TargetType { name, types: Box::default(), numbers: numbers.into() };
        module.types.intern(TypeData::Target(Box::new(target)))
    }

    pub fn from_target(name: &[u8], target: &TargetType) -> Option<Self> {
        Self::ALL.into_iter().find(|handle| handle.target() == (name, &target.numbers))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Lanes {
    /// `<4>`, or nothing for 1.
    Fixed(u8),
    /// `<n>` is 0, and `<m>` 1.
    Variable(u8),
    /// `<coord>`, `<grad>`, `<size>` and `<texel>` depend on the image.
    Coordinate,
    Gradient,
    Size,
    Texel,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Param {
    pub element: Element,
    pub lanes: Lanes,
    /// A bit for each address space that it may point into; none if it is no pointer.
    spaces: u8,
    /// As the table spells it.
    pub text: &'static str,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub result: Param,
    pub params: SmallVec<[Param; 4]>,
    pub variadic: bool,
    pub family: Family,
    /// As the table spells it, and its family.
    pub text: (&'static str, &'static str),
}

impl Signature {
    /// Each of the alternatives of a row.
    pub fn parse(overloads: &'static str) -> impl Iterator<Item = Self> {
        let (alternatives, words) = overloads.split_at(overloads.rfind(')').expect(overloads) + 1);
        let family = Family::parse(words.trim_start_matches(" for"));
        alternatives.split('|').map(str::trim_ascii).map(move |text| {
            let (result, params) = text.trim_end_matches(')').split_once('(').expect(text);
            let fixed = params.trim_end_matches("...").trim_ascii_end();
            Self {
                result: Param::parse(result),
                params: fixed.split_terminator(',').map(Param::parse).collect(),
                variadic: fixed.len() != params.len(),
                family,
                text: (text, words),
            }
        })
    }

    /// Where the first parameter with this element is.
    pub fn position(&self, element: Element) -> Option<usize> {
        self.params.iter().position(|param| param.element == element)
    }
}

impl Param {
    fn parse(text: &'static str) -> Self {
        let text = text.trim_ascii();
        let (qualifiers, ty) = text.rsplit_once(' ').unwrap_or(("", text));
        let (ty, spaces) = ty.strip_suffix('*').map_or((ty, 0), |ty| (ty, spaces(qualifiers)));
        let (element, lanes) = ty.split_once('<').unwrap_or((ty, ""));
        let lanes = match lanes.trim_end_matches('>') {
            "" => Lanes::Fixed(1),
            "n" => Lanes::Variable(0),
            "m" => Lanes::Variable(1),
            "coord" => Lanes::Coordinate,
            "grad" => Lanes::Gradient,
            "size" => Lanes::Size,
            "texel" => Lanes::Texel,
            count => Lanes::Fixed(count.parse().expect(text)),
        };
        Self { element: Element::parse(element), lanes, spaces, text }
    }

    pub fn is_pointer(self) -> bool {
        self.spaces != 0
    }

    pub fn may_point_into(self, space: AddressSpace) -> bool {
        self.spaces.checked_shr(space::canonical(space).0).is_some_and(|spaces| spaces & 1 != 0)
    }
}

fn spaces(qualifiers: &str) -> u8 {
    let (mut named, mut otherwise) = (0, 0b11011);
    for word in qualifiers.split_ascii_whitespace() {
        match word {
            "private" => named |= 1 << space::PRIVATE.0,
            "global" => named |= 1 << space::GLOBAL.0,
            "constant" => named |= 1 << space::CONSTANT.0,
            "local" => named |= 1 << space::LOCAL.0,
            "generic" => named |= 1 << space::GENERIC.0,
            _ => {
                assert_eq!(word, "const");
                otherwise |= 1 << space::CONSTANT.0;
            }
        }
    }
    if named == 0 { otherwise } else { named }
}

impl Element {
    fn parse(word: &str) -> Self {
        match word {
            "void" => Self::Void,
            "bool" => Self::Bool,
            "truth" => Self::Truth,
            "flag" => Self::Flag,
            "integer" => Self::Integer,
            "word" => Self::Word,
            "any" => Self::Any,
            "pair" => Self::Pair,
            "sampled" => Self::Sampled,
            "Scope" | "MemorySemantics" | "GroupOperation" | "ImageOperands" | "StorageClass"
            | "FPRoundingMode" | "PackedVectorFormat" => Self::Enumerant,
            "size_t" => Self::Size,
            "T" => Self::T,
            "I" => Self::I,
            "U" => Self::U,
            "IU" => Self::AnySign,
            "W" => Self::Wide,
            "memory_order" => Self::Order,
            "memory_scope" => Self::Scope,
            "image" => Self::Image,
            "sampler_t" => Self::Handle(Handle::Sampler),
            "event_t" => Self::Handle(Handle::Event),
            "clk_event_t" => Self::Handle(Handle::DeviceEvent),
            "queue_t" => Self::Handle(Handle::Queue),
            "reserve_id_t" => Self::Handle(Handle::ReserveId),
            "read_pipe" => Self::Handle(Handle::ReadPipe),
            "write_pipe" => Self::Handle(Handle::WritePipe),
            "ndrange_t" => Self::NdRange,
            "invoke" => Self::Invoke,
            _ => Self::Fixed(Scalar::from_name(word).expect(word)),
        }
    }

    /// Whether it may be an integer where SPIR-V has a `bool`.
    pub fn is_truth(self) -> bool {
        matches!(self, Self::Truth | Self::Flag)
    }

    /// The number that it is, given `T`, the width of `size_t`, and whether it is in a vector.
    pub fn scalar(self, t: Scalar, size_bits: u8, in_vector: bool) -> Option<Scalar> {
        Some(match self {
            Self::Fixed(scalar) => scalar,
            Self::Size => Scalar::new(Kind::Unsigned, size_bits),
            Self::T => t,
            Self::Enumerant => Scalar::new(Kind::Signed, 32),
            Self::Truth | Self::Order | Self::Scope if !in_vector => Scalar::new(Kind::Signed, 32),
            Self::I | Self::AnySign | Self::Truth => Scalar::new(Kind::Signed, t.bits),
            Self::U => Scalar::new(Kind::Unsigned, t.bits),
            Self::Wide => Scalar::new(t.kind, t.bits * 2),
            _ => return None,
        })
    }
}

impl Lanes {
    pub fn count(self, binding: Binding) -> u32 {
        match self {
            Self::Fixed(count) => count.into(),
            Self::Variable(index) => binding.lanes[usize::from(index)],
            Self::Coordinate => binding.image.coordinate_lanes(),
            Self::Gradient => binding.image.dimensions().next_power_of_two(),
            Self::Size => binding.image.axes(),
            Self::Texel => binding.image.texel_lanes(),
        }
    }
}
