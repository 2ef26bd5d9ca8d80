//! What a target accepts, as a value.
//!
//! A pass never asks which target it is compiling for. It asks a [`Legality`] whether some type,
//! operation or size may stay, and rewrites whatever may not. A new target is therefore a new value
//! of this type, and a SPIR-V extension is a change to one of its fields.

use llspv_ir::{
    AddressSpace, AtomicOp, Body, Builder, FloatKind, Intrinsic, Module, Type, TypeData, Types,
    Value,
};

use crate::{IntrinsicCall, Workarounds};

/// The types, operations, address spaces and sizes that a target takes as they are.
#[derive(Clone, Copy)]
pub struct Legality {
    /// What messages call the target, as in "SPIR-V has no type `fp128`".
    pub name: &'static str,

    /// The widths of the integers that values and memory may have, joined with `|`. Each is a power
    /// of two, and 64 must be among them.
    pub int_widths: u64,
    /// Whether values may also be integers of every other width up to 64 bits, such as `i24`.
    /// Memory still holds only the widths of `int_widths`.
    pub odd_int_widths: bool,
    /// The numbers of lanes that a vector may have.
    pub vector_lanes: &'static [u32],
    /// Whether a vector may also have any other number of lanes, even one.
    pub any_vector_lanes: bool,
    /// How memory is addressed, which decides the pass that makes the types in memory legal.
    pub memory: MemoryModel,
    /// What the numbers of the address spaces mean.
    pub spaces: AddressSpaces,
    /// How long an instruction may be.
    pub sizes: Sizes,

    /// Whether the target can write this call as it is. The call may be one that an expansion is
    /// about to add to the body.
    pub has_intrinsic: fn(&Module, &Body, IntrinsicCall) -> bool,
    /// Whether a call in the input, with a result of this type, stays although `has_intrinsic` is
    /// false for it. The target takes over such calls, but no expansion makes a new one.
    pub keeps_intrinsic: fn(&Types, Intrinsic, Type) -> bool,
    /// Whether `fpext` and `fptrunc` convert between `bfloat` and `float`.
    pub bfloat_casts: bool,
    /// Whether there are instructions that convert between `float` and the bits of a `bfloat`.
    pub bfloat_bit_conversions: bool,
    /// Whether every device converts between `half` and `float` exactly. If not, code that only keeps
    /// `half` in memory converts in integer arithmetic.
    pub half_casts: bool,
    /// Whether there are instructions that reverse bits, and that insert and extract bit fields.
    pub bit_instructions: bool,
    /// Whether there is an instruction that keeps a driver from rearranging arithmetic across it.
    pub arithmetic_fences: bool,
    /// Which dot products of integers have an instruction.
    pub integer_dot: IntegerDot,
    /// Which floating-point operations of `atomicrmw` have an instruction.
    pub float_atomics: FloatAtomics,
    /// Whether a pointer into the private address space may point to memory that other threads see.
    /// If not, an atomic access through one becomes a plain access.
    pub private_pointers_may_be_shared: bool,
    /// Whether calls keep their `convergencectrl` operand bundles.
    pub convergence_tokens: bool,
    /// Whether the driver fills a variable in local memory with zeros, if that is its initializer.
    pub zeroes_local_memory: bool,
    /// Whether `printf` reads strings from any address space, and not only from constant memory.
    pub printf_from_any_space: bool,
    /// Whether the target has calls through a pointer, and the addresses of functions.
    pub function_pointers: Feature,
    /// Whether the target has an `alloca` that gets new memory each time it runs.
    pub dynamic_allocas: Feature,
    /// Whether the target has generic pointers, and the user does not ask to avoid them.
    pub generic_pointers: bool,
    /// Whether a function with `linkonce_odr` linkage is exported, for a linker to choose among its
    /// copies. If not, each module keeps its own.
    pub exports_linkonce_odr: bool,
    /// Whether a function may call itself, directly or through others.
    pub recursion: bool,
    /// Whether an operation on floats can state the greatest error that its result may have.
    pub max_errors: Feature,
    /// Whether divisions and square roots are correctly rounded, which OpenCL does not demand.
    pub rounds_division: bool,
    /// How a handle is converted to and from its bits, if that needs no memory.
    pub cast_handle: Option<CastHandle>,
    /// Whether a variable can carry the text of an annotation.
    pub annotations: bool,
    /// Whether a function can be explicit SIMD code, in which one thread computes on whole vectors
    /// of any length.
    pub explicit_simd: bool,
    /// Whether such code can load and store through a vector of addresses, under a mask.
    pub masked_gathers: bool,

    /// The bugs of the target's drivers that the passes must steer clear of.
    pub workarounds: Workarounds,
}

/// Converts a handle to an integer of its size, or such an integer to a handle of the given type.
/// The IR has no cast for that.
pub type CastHandle = fn(&mut Builder, Value, Type) -> Value;

/// Something that a target may lack, and that no pass can always make up for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Present,
    /// `advice` tells the user how to turn the feature on, if there is a way.
    Absent {
        advice: Option<&'static str>,
    },
}

/// How a target's memory is addressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MemoryModel {
    /// Pointers are byte addresses, and types in memory are laid out as in OpenCL C. Type
    /// legalisation changes variables, accesses and kernel parameters that have other layouts.
    Physical,
    /// Pointers are paths into typed variables. A pass of the target's own has made all memory
    /// legal before type legalisation, which changes only values.
    Logical,
}

/// The number that the target gives to each kind of memory.
#[derive(Clone, Copy)]
pub struct AddressSpaces {
    /// Memory of one thread, which `alloca` returns.
    pub private: AddressSpace,
    /// Memory that all threads and the host share.
    pub global: AddressSpace,
    /// Global memory that no thread writes.
    pub constant: AddressSpace,
    /// Memory that the threads of one work-group share.
    pub local: AddressSpace,
    /// The union of private, global and local memory.
    pub generic: AddressSpace,
}

/// The largest instructions that a target can encode.
#[derive(Clone, Copy)]
pub struct Sizes {
    /// The most operands of one instruction, which bounds phis and constant arrays.
    pub operands: usize,
    /// The most parameters of a function.
    pub parameters: usize,
    /// The most cases of a `switch`, not counting its default.
    pub switch_cases: usize,
    /// The most fields of a struct.
    pub fields: usize,
}

/// When a dot product of integers may use the target's instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum IntegerDot {
    Never,
    /// The instruction would raise the module's version. That is worth it only where the source
    /// asks for this very instruction, and not for a portable builtin such as OpenCL C's `dot`.
    OnRequest,
    Always,
}

/// The floating-point operations of `atomicrmw` that need no compare-and-swap loop.
#[derive(Clone, Copy, Default)]
pub struct FloatAtomics {
    /// `fadd` and `fsub` on `float` and `double`.
    pub add: bool,
    /// `fadd` and `fsub` on `half`.
    pub add_half: bool,
    /// `fmin` and `fmax` on all three types.
    pub min_max: bool,
}

impl Legality {
    /// Whether both values and memory may have integers of this width.
    #[inline]
    pub fn has_width(&self, bits: u64) -> bool {
        bits.is_power_of_two() && bits & self.int_widths != 0
    }

    /// Whether a vector may have this many lanes.
    pub fn has_lanes(&self, lanes: u32) -> bool {
        self.any_vector_lanes || self.vector_lanes.contains(&lanes)
    }

    /// Whether the target computes with a scalar type. Every target is taken to have `half`,
    /// `float` and `double`.
    pub fn has_number(&self, types: &Types, scalar: Type) -> bool {
        matches!(scalar, Type::HALF | Type::FLOAT | Type::DOUBLE)
            || types.int_bits(scalar).is_some_and(|bits| self.has_width(bits.into()))
    }

    /// Whether there is an instruction for `atomicrmw` with this floating-point operation.
    pub fn has_float_atomic(&self, op: AtomicOp, ty: Type) -> bool {
        let FloatAtomics { add, add_half, min_max } = self.float_atomics;
        match (op, ty) {
            (AtomicOp::FAdd | AtomicOp::FSub, Type::HALF) => add_half,
            (AtomicOp::FAdd | AtomicOp::FSub, Type::FLOAT | Type::DOUBLE) => add,
            (AtomicOp::FMin | AtomicOp::FMax, Type::HALF | Type::FLOAT | Type::DOUBLE) => min_max,
            _ => false,
        }
    }
}

impl Feature {
    pub fn is_present(self) -> bool {
        self == Self::Present
    }

    /// Fails with `message`, and with the advice if there is any, unless the feature is present.
    pub(crate) fn require(self, message: impl FnOnce() -> String) -> llspv_ir::Result<()> {
        let Self::Absent { advice } = self else { return Ok(()) };
        Err(advice.into_iter().fold(llspv_ir::Fault::unsupported(message()), llspv_ir::Fault::note))
    }
}

/// Whether a type is `bfloat`, or a vector of it.
pub fn is_bfloat(types: &Types, ty: Type) -> bool {
    matches!(types[types.scalar(ty)], TypeData::Float(FloatKind::BFloat))
}
