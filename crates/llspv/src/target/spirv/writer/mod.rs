//! A layer over the SPIR-V builder that knows the IR's types. The emitters and the lowerings of
//! builtins write through it.
//!
//! It declares the IR's types, constants and global variables on first use, and writes the
//! operations that only compute a value. Every value carries its IR type, including what a pointer
//! points to, and is cast where a use needs another. So a poor guess by pointee inference costs a
//! cast, and never correctness.
//!
//! Few methods return a `Result`. The first fault is kept until [`Writer::check`] is called, and
//! until then writing carries on with placeholders.

mod address;
mod call;
mod constants;
mod draft;
mod extended;
mod operations;
mod shader;
mod symbols;
mod types;
mod uses;

use llspv_ir::{
    Constant, Fault, Func, Inst, Module, Result, SecondaryMap, Symbol, Type, Value, ValueKind,
};
use llspv_passes::Workarounds;
use llspv_spirv::{Builder, Enumerant, Id, Op, OpenClStd, Operands};
use rustc_hash::FxHashMap;

use super::dialect::{Dialect, InstructionSet};
use crate::source::opencl::builtins::Matrix;
use crate::space;
pub(crate) use address::{is_raw_bytes, leading_members};
pub(crate) use call::Call;
use constants::Declared;
pub(crate) use draft::DraftWithRequests;
use draft::Request;
pub(crate) use operations::comparison_opcode;
use shader::LaidOut;
pub(crate) use shader::{Image, is_laid_out, padded_array};
pub(crate) use symbols::{alignment, is_linked};
pub(crate) use types::Slots;
use types::TypeIds;
pub(crate) use uses::{Traits, Uses};

/// A value that has been written, with its IR type. A pointer whose type is no `TypedPointer`
/// points to `i8`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Typed {
    pub id: Id,
    pub ty: Type,
}

impl Typed {
    /// Stands in for a value after a fault.
    const FAILED: Self = Self { id: Id::PLACEHOLDER, ty: Type::I32 };
}

/// The SPIR-V module that is being built, and the id of each thing in the IR that it has so far.
pub(crate) struct Writer<'a> {
    /// The IR. A function's body is taken out of it before the function is written.
    pub module: &'a mut Module,
    pub spirv: Builder,
    /// The integer type that is as wide as a pointer, which is C's `size_t`.
    pub size_type: Type,
    pub dialect: Dialect,
    /// The bugs of drivers that the code must steer clear of.
    pub workarounds: Workarounds,
    /// Whether names and source lines are left out.
    pub strip: bool,
    /// Whether a SYCL compiler wrote the module. It is then for Intel's drivers, and follows them
    /// where they differ from the validator.
    pub is_sycl: bool,
    /// Whether the module has explicit SIMD code, and may say so.
    pub is_explicit_simd: bool,
    /// Whether `OpFmaKHR` takes the place of OpenCL's `fma`.
    pub prefers_fma_instruction: bool,
    /// Whether the options forbid fusing a multiplication and an addition anywhere.
    pub forbids_contraction: bool,
    pub uses: Uses,
    /// Whether any atomic instruction has a generic pointer.
    pub has_generic_atomic: bool,
    /// The results of the current function's instructions.
    pub values: SecondaryMap<Inst, Option<Typed>>,
    pub slots: &'a Slots,
    type_ids: TypeIds,
    laid_out: LaidOut,
    constants: SecondaryMap<Constant, Option<Declared>>,
    /// A buffer for the elements of an array of numbers. It is `None` before the first such array.
    element_ids: Option<Vec<Id>>,
    /// Whether each aggregate type has a null constant.
    nullable: FxHashMap<Type, bool>,
    function_ids: SecondaryMap<Func, Option<Id>>,
    /// The functions that have an id, in the order in which they got it. All of them must be
    /// written.
    pub wanted_functions: Vec<Func>,
    /// The `OpString` of each source file.
    files: SecondaryMap<Symbol, Option<Id>>,
    instruction_set: Option<Id>,
    /// What each stand-in of the current function stands for. This is `None` unless the writer
    /// makes drafts.
    requests: Option<Vec<Request>>,
    /// Whether operations become `OpSpecConstantOp`s, as they do in an initializer.
    in_constant: bool,
    /// Whether the module can carry `NoSignedWrap`, once the builder has been asked.
    wrap_hints: Option<bool>,
    fault: Option<Fault>,
}

impl<'a> Writer<'a> {
    pub fn new(
        module: &'a mut Module,
        slots: &'a Slots,
        spirv: Builder,
        size_type: Type,
        dialect: Dialect,
    ) -> Self {
        Self {
            module,
            spirv,
            size_type,
            dialect,
            workarounds: Workarounds::empty(),
            strip: false,
            is_sycl: false,
            is_explicit_simd: false,
            prefers_fma_instruction: false,
            forbids_contraction: false,
            uses: Uses::default(),
            has_generic_atomic: false,
            values: SecondaryMap::new(),
            slots,
            type_ids: TypeIds::default(),
            laid_out: LaidOut::default(),
            constants: SecondaryMap::new(),
            element_ids: None,
            nullable: FxHashMap::default(),
            function_ids: SecondaryMap::new(),
            wanted_functions: Vec::new(),
            files: SecondaryMap::new(),
            instruction_set: None,
            requests: None,
            in_constant: false,
            wrap_hints: None,
            fault: None,
        }
    }

    /// Keeps the fault if it is the first, and returns a placeholder to carry on with.
    #[cold]
    pub fn fail(&mut self, fault: Fault) -> Typed {
        self.fault.get_or_insert(fault);
        Typed::FAILED
    }

    /// Fails with the writer's first fault, or else with the builder's.
    #[inline]
    pub fn check(&mut self) -> Result<()> {
        if self.fault.is_none() && !self.spirv.failed() { Ok(()) } else { Err(self.take_fault()) }
    }

    #[cold]
    fn take_fault(&mut self) -> Fault {
        let of_builder = || self.spirv.error().map(builder_fault);
        self.fault.take().or_else(of_builder).expect("something has failed")
    }

    /// Returns an operand of an instruction. A constant is declared if this is its first use, and
    /// an instruction's result must have been written already.
    #[inline]
    pub fn operand(&mut self, value: Value) -> Typed {
        match value.kind() {
            ValueKind::Inst(inst) => self.values[inst].unwrap_or(Typed::FAILED),
            ValueKind::Constant(constant) => self.constant(constant),
        }
    }

    /// Returns an operand as a value of type `ty`, which may differ from its own type only in what
    /// it points to.
    #[inline]
    pub fn operand_as(&mut self, value: Value, ty: Type) -> Typed {
        match self.module.types.address_space(ty) {
            Some(_) => self.pointer_operand(value, self.pointee(ty)),
            None => self.operand(value),
        }
    }

    /// Whether a value of this type has been written, so that another needs no more capabilities.
    pub fn has_values_of(&self, ty: Type) -> bool {
        self.type_ids.of_values[ty].is_some()
    }

    /// Writes an instruction that has a result.
    #[inline]
    pub fn value(&mut self, op: Op, ty: Type, operands: impl Operands) -> Typed {
        let ty_id = self.ty(ty);
        let id = if self.in_constant {
            self.constant_operation(op, ty_id, operands)
        } else {
            self.spirv.value(op, ty_id, operands)
        };
        Typed { id, ty }
    }

    /// Notes the pointer of an atomic instruction, for [`Self::has_generic_atomic`].
    pub fn note_atomic_pointer(&mut self, pointer: Typed) {
        if self.space_of(pointer.ty) == space::GENERIC {
            self.has_generic_atomic |= self.stand_in(Request::GenericAtomic).is_none();
        }
    }

    /// Requires an enumerant that the input names by its number. Fails if the module cannot have
    /// it, as a kernel cannot have one that is for shaders.
    pub fn require_in_kernel(&mut self, thing: Enumerant) -> Result<()> {
        let is_allowed = self.spirv.allows(thing);
        self.spirv.require(thing);
        self.check()?;
        let refusal =
            || Fault::unsupported(format!("{thing} cannot be used in this kernel module"));
        is_allowed.then_some(()).ok_or_else(refusal)
    }

    /// Writes an instruction of `OpenCL.std`, or its counterpart in the dialect's instruction set.
    pub fn opencl(&mut self, instruction: OpenClStd, ty: Type, operands: impl Operands) -> Typed {
        if self.prefers_fma_instruction && instruction == OpenClStd::fma {
            return self.value(Op::FmaKHR, ty, operands);
        }
        if self.dialect.instruction_set == InstructionSet::Glsl {
            return self.as_glsl(instruction, ty, operands);
        }
        let set = self.instruction_set();
        self.value(Op::ExtInst, ty, (set, instruction, operands))
    }

    /// Returns the id of the dialect's extended instruction set, which is imported on first use.
    #[inline]
    fn instruction_set(&mut self) -> Id {
        let name = self.dialect.instruction_set.name();
        let set = self.instruction_set.or_else(|| self.stand_in(Request::InstructionSet));
        *self.instruction_set.insert(set.unwrap_or_else(|| self.spirv.import(name)))
    }

    /// Returns the `OpString` that names a source file.
    #[inline]
    pub fn file(&mut self, file: Symbol) -> Id {
        let id = self.files[file].or_else(|| self.stand_in(Request::File(file)));
        let name = || String::from_utf8_lossy(&self.module.symbols[file]);
        *self.files[file].insert(id.unwrap_or_else(|| self.spirv.string(&*name())))
    }

    /// Truncates or extends an integer, or a vector of them, to `ty`.
    pub fn resize(&mut self, value: Typed, ty: Type, signed: bool) -> Typed {
        if value.ty == ty {
            return value;
        }
        self.value(if signed { Op::SConvert } else { Op::UConvert }, ty, value.id)
    }

    /// Copies a scalar into each lane of a vector as long as `shape`. Returns the value itself if
    /// `shape` is no vector, or if the value is one already.
    pub fn splat(&mut self, value: Typed, shape: Type) -> Typed {
        let types = &mut self.module.types;
        let (Some(lanes), None) = (types.lanes(shape), types.lanes(value.ty)) else { return value };
        let ty = types.vector(value.ty, lanes);
        let copies: smallvec::SmallVec<[Id; 16]> = smallvec::smallvec![value.id; lanes as usize];
        self.value(Op::CompositeConstruct, ty, copies)
    }

    /// Gives `id` a debug name, unless it is empty or names are stripped.
    #[inline]
    pub fn name(&mut self, id: Id, name: Symbol) {
        if name != Symbol::EMPTY && !self.strip {
            self.spirv.name(id, &self.module.symbols[name]);
        }
    }
}

/// Turns the builder's error into a fault, with a note on the option that would help.
pub(crate) fn builder_fault(error: &llspv_spirv::Error) -> Fault {
    use llspv_ir::FaultKind;
    use llspv_spirv::ErrorKind;
    let unsupported = Fault::unsupported(error.to_string());
    match error.kind {
        ErrorKind::NeedsExtension { extension, .. } => {
            unsupported.note(format!("`--spirv-ext=+{extension}` allows the extension"))
        }
        ErrorKind::VersionRefused(..) | ErrorKind::CapabilityRefused(..) => {
            unsupported.note(crate::environment::ADVICE)
        }
        ErrorKind::NeedsVersion(version) => {
            unsupported.note(format!("`--spirv-max-version={version}` allows that version"))
        }
        ErrorKind::Limit(_) => Fault::limit(error.to_string()),
        ErrorKind::Misuse => Fault::new(FaultKind::Internal, error.to_string()),
        _ => unsupported,
    }
}
