//! Parses the notation in which the table gives the overloads of a builtin.
//!
//! ```text
//! T<n>(T<n>, T<n>) | T<n>(T<n>, T) for floats          fmax, with a vector or a scalar
//! T<n>(size_t, const T*) for vectors                   vloadn
//! int(const char*, ...)                                printf
//! ```
//!
//! Signatures are separated by `|`, and share the [`Family`] after `for`, which says what the
//! variables `T`, `n`, `m` and `image` may be. Each signature has its result first.
//!
//! A type is an [`Element`], with its [`Lanes`] in angle brackets if it may be a vector, and with
//! `*` if it is a pointer. A pointer may point into the address spaces that are named before it, as
//! in `global local T*`. If none is named it may point anywhere, though into constant memory only
//! if it is `const`. The qualifiers `volatile` and `_Atomic` restrict nothing, and are there for
//! the names that the way back from SPIR-V mangles.
//!
//! A row may accept more than clang's `opencl-c.h` declares, and so more than drivers define. It
//! then ends in `declared` and the words for that smaller family, or in `declared none`.
//!
//! The table holds text because text is compact and needs no relocation when the program loads.
//! Only the rows that a module names are parsed, and a unit test parses all of them.

use llspv_ir::{AddressSpace, Module, TargetType, Type, TypeData};
use smallvec::SmallVec;

use super::family::{Binding, Family, Kind, Scalar};
use crate::space;

/// The type of one lane of a parameter, or of what it points to. Each comment starts with its word
/// in the notation.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Element {
    /// `void`, which behind a pointer matches any type.
    Void,
    /// `bool`.
    Bool,
    /// `truth` is OpenCL C's form of a boolean: an `int`, or a vector of `I`.
    Truth,
    /// `flag` is a `bool`, or any integer in its place. The header spells it `bool`, or as a vector
    /// of `char`.
    Flag,
    /// `integer` is an integer of any width. The header spells it `uint`.
    Integer,
    /// `word` is a `float`, or a 32-bit integer that holds the bits of one.
    Word,
    /// `any` matches every type, and leaves the check to the target.
    Any,
    /// `pair` is a struct of two `T`.
    Pair,
    /// `Scope`, `MemorySemantics` and the like are an `int` that holds such a SPIR-V enumerant.
    Enumerant,
    /// `sampled` is `image` combined with a sampler.
    Sampled,
    /// `int`, `float` and the like.
    Fixed(Scalar),
    /// `size_t`.
    Size,
    /// `T` is the family's scalar.
    T,
    /// `I` is the signed integer as wide as `T`.
    I,
    /// `U` is the unsigned integer as wide as `T`.
    U,
    /// `IU` is either `I` or `U`.
    AnySign,
    /// `W` is like `T`, but twice as wide.
    Wide,
    /// `memory_order`.
    Order,
    /// `memory_scope`.
    Scope,
    /// `image` is the family's image.
    Image,
    /// `sampler_t`, `event_t`, `read_pipe` and the like.
    Handle(Handle),
    /// `ndrange_t`.
    NdRange,
    /// `invoke` is the function that runs a block. The next parameter points to the block's
    /// literal.
    Invoke,
}

/// A type of handle other than an image.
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

    /// Returns the name and the numbers of the IR's `target(…)` type for it.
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

    /// Returns the name of the type in a mangled name.
    pub fn mangled_name(self) -> &'static str {
        match self {
            Self::Sampler => "ocl_sampler",
            Self::Event => "ocl_event",
            Self::DeviceEvent => "ocl_clkevent",
            Self::Queue => "ocl_queue",
            Self::ReserveId => "ocl_reserveid",
            Self::ReadPipe | Self::WritePipe => "ocl_pipe",
        }
    }

    /// The inverse of [`Self::mangled_name`], but for pipes, whose name does not show their access.
    pub fn from_mangled_name(name: &[u8]) -> Option<Self> {
        let mut handles = Self::ALL.into_iter().take_while(|&handle| handle != Self::ReadPipe);
        handles.find(|handle| handle.mangled_name().as_bytes() == name)
    }

    pub fn from_target(name: &[u8], target: &TargetType) -> Option<Self> {
        Self::ALL.into_iter().find(|handle| handle.target() == (name, &target.numbers))
    }
}

/// The number of lanes of a type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Lanes {
    /// `<4>` and the like, or 1 where there are no brackets.
    Fixed(u8),
    /// `<n>` is variable 0, and `<m>` is variable 1.
    Variable(u8),
    /// `<coord>` is as many as a coordinate in the family's image has.
    Coordinate,
    /// `<grad>` is one for each dimension of a layer, with three padded to four.
    Gradient,
    /// `<size>` is one for each dimension, and one more for the layers of an array.
    Size,
    /// `<texel>` is 1 for a depth image, and otherwise 4.
    Texel,
}

/// The type of a parameter or a result.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Param {
    pub element: Element,
    pub lanes: Lanes,
    /// A bit for each address space that it may point into, or 0 if it is no pointer.
    spaces: u8,
    /// The table's spelling, for messages.
    pub text: &'static str,
}

/// One of the alternatives of a row, with the family of overloads that it stands for.
#[derive(Clone, Debug)]
pub struct Signature {
    pub result: Param,
    pub params: SmallVec<[Param; 4]>,
    pub variadic: bool,
    pub family: Family,
    /// The table's spelling of the signature and of its family, for messages.
    pub text: (&'static str, &'static str),
    /// The words after `declared`.
    declared: &'static str,
}

const DECLARED: &str = " declared ";

impl Signature {
    /// Parses the signatures of a row. Malformed text panics.
    pub fn parse(overloads: &'static str) -> impl Iterator<Item = Self> {
        // These texts are so short that a loop over their bytes is faster than `str::find`.
        let last = overloads.bytes().rposition(|byte| byte == b')').expect(overloads);
        let (alternatives, words) = overloads.split_at(last + 1);
        let end = words.as_bytes().windows(DECLARED.len()).position(|it| it == DECLARED.as_bytes());
        let (words, declared) = words.split_at(end.unwrap_or(words.len()));
        let family = Family::parse(words.strip_prefix(" for").unwrap_or(words));
        alternatives.split('|').map(str::trim_ascii).map(move |text| {
            let (result, params) = text.trim_end_matches(')').split_once('(').expect(text);
            let fixed = params.strip_suffix("...").unwrap_or(params).trim_ascii_end();
            Self {
                result: Param::parse(result),
                params: fixed.split_terminator(',').map(Param::parse).collect(),
                variadic: fixed.len() != params.len(),
                family,
                text: (text, words),
                declared: declared.strip_prefix(DECLARED).unwrap_or(declared),
            }
        })
    }

    /// Narrows the family to the overloads that clang declares, and returns whether any is left.
    pub fn keep_declared(&mut self) -> bool {
        match self.declared {
            "" => true,
            "none" => false,
            words => {
                let declared = Family::parse(words);
                self.family.scalars.intersect(declared.scalars)
                    && self.family.lanes[0].intersect(declared.lanes[0])
                    && self.family.images.kinds.intersect(declared.images.kinds)
            }
        }
    }

    /// Returns the index of the first parameter with this element.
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

    /// Whether the pointee has a qualifier, such as `const`.
    pub fn is(self, qualifier: &str) -> bool {
        self.text.split(' ').any(|word| word == qualifier)
    }

    pub fn is_pointer(self) -> bool {
        self.spaces != 0
    }

    pub fn may_point_into(self, space: AddressSpace) -> bool {
        self.spaces.checked_shr(space::canonical(space).0).is_some_and(|spaces| spaces & 1 != 0)
    }
}

/// Returns [`Param::spaces`] for a pointer with these qualifiers.
fn spaces(qualifiers: &str) -> u8 {
    let (mut named, mut otherwise) = (0, 0b11011);
    for word in qualifiers.split_ascii_whitespace() {
        match word {
            "private" => named |= 1 << space::PRIVATE.0,
            "global" => named |= 1 << space::GLOBAL.0,
            "constant" => named |= 1 << space::CONSTANT.0,
            "local" => named |= 1 << space::LOCAL.0,
            "generic" => named |= 1 << space::GENERIC.0,
            "volatile" | "_Atomic" => {}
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

    /// Whether it is a boolean that may be passed as an integer.
    pub fn is_truth(self) -> bool {
        matches!(self, Self::Truth | Self::Flag)
    }

    /// Returns the scalar type that it stands for, if any. That depends on `T`, on the width of
    /// `size_t`, and for `truth` on whether it is a lane of a vector.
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
