//! The first pass over a module, which reads all that comes before its types.
//!
//! It takes those instructions wherever they are before the first function, as compilers differ in
//! their order. It also checks the length of every instruction, and finds the functions, so that a
//! call or a constant can name one that comes later.

use llspv_ir::{DataLayout, Fault, Result, Site, Symbol, Type};
use llspv_spirv::{AddressingModel, Capability, ExecutionModel, Extension, MemoryModel, Op};

use super::ids::Entity;
use super::words::{HEADER_WORDS, Instruction, skip};
use super::{Lifter, require};
use crate::options::DebugInfoVersion;
use crate::target::spirv::debug::sets::PRODUCER;

/// What the data layouts of clang's `spir` and `spir64` have in common.
const ALIGNMENTS: &str =
    "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";

/// The sets of debug information whose names do not start with `NonSemantic.`.
const DEBUG_SETS: [&[u8]; 3] = [b"OpenCL.DebugInfo.100", b"DebugInfo", b"SPIRV.debug"];

#[derive(Default)]
pub(super) struct Preamble<'a> {
    pub addressing: Option<AddressingModel>,
    pub capabilities: Vec<Capability>,
    pub has_bindless_images: bool,
    pub has_debug_set: bool,
    /// The compiler that has written the debug information, which OpenCL's set has no operand for.
    pub producer: Symbol,
    /// The language and its version, from the first `OpSource`.
    pub source: Option<[u32; 2]>,
    pub source_extensions: Vec<Instruction<'a>>,
    pub strings: Vec<Instruction<'a>>,
    pub entry_points: Vec<Instruction<'a>>,
    pub execution_modes: Vec<Instruction<'a>>,
    /// Each `OpFunction`.
    pub functions: Vec<Instruction<'a>>,
    /// The offset after the last instruction that this pass reads.
    end: usize,
    /// The offset of the first instruction that this pass leaves to the next.
    pub first_declaration: usize,
    /// The offset of the first function, or else of the module's end.
    pub first_function: usize,
}

/// Whether an instruction is read by this pass.
#[inline]
#[rustfmt::skip]
pub(super) fn belongs(op: Op) -> bool {
    matches!(op,
        Op::Capability | Op::Extension | Op::ExtInstImport | Op::MemoryModel | Op::EntryPoint
        | Op::ExecutionMode | Op::ExecutionModeId | Op::String | Op::Source | Op::SourceContinued
        | Op::SourceExtension | Op::ModuleProcessed | Op::Name | Op::MemberName | Op::Decorate
        | Op::DecorateId | Op::DecorateString | Op::MemberDecorate | Op::MemberDecorateString
        | Op::DecorationGroup | Op::GroupDecorate | Op::GroupMemberDecorate
    )
}

#[cold]
fn shader(evidence: impl std::fmt::Display) -> Fault {
    Fault::unsupported("the module is a shader, and only kernels can be read from SPIR-V")
        .note(format!("it has {evidence}"))
}

impl<'a> Preamble<'a> {
    /// Checks the length of every instruction, and finds the parts of the module.
    pub fn outline(words: &'a [u32]) -> Result<Self> {
        let mut own = Self { first_declaration: words.len(), ..Self::default() };
        let mut offset = HEADER_WORDS;
        while offset < words.len() {
            let mut end = offset;
            match skip(words, &mut end)? {
                Op::Function => break,
                op if belongs(op) => own.end = end,
                _ => own.first_declaration = own.first_declaration.min(offset),
            }
            offset = end;
        }
        own.first_function = offset;
        while offset < words.len() {
            let mut start = offset;
            if skip(words, &mut offset)? == Op::Function {
                own.functions.push(Instruction::read(words, &mut start)?);
            }
        }
        Ok(own)
    }
}

impl<'a> Lifter<'a> {
    pub(super) fn read_preamble(&mut self) -> Result<()> {
        let mut offset = HEADER_WORDS;
        while offset < self.preamble.end {
            let inst = Instruction::read(self.words, &mut offset)?;
            if belongs(inst.op) {
                self.note(&inst)?;
            }
        }
        self.choose_triple()
    }

    fn note(&mut self, inst: &Instruction<'a>) -> Result<()> {
        let blame = |fault| inst.blame(fault);
        match inst.op {
            Op::Capability => {
                let capability = Capability(inst.word(0).map_err(blame)?);
                self.preamble.capabilities.push(capability);
                self.preamble.has_bindless_images |= capability == Capability::BindlessImagesINTEL;
            }
            Op::Extension => self.check_extension(&inst.string(0).map_err(blame)?.0)?,
            Op::ExtInstImport => {
                let entity = match &inst.string(0).map_err(blame)?.0[..] {
                    b"OpenCL.std" => Entity::OpenClSet,
                    name if self.settings.keeps_debug_info
                        && let Some(version) = DebugInfoVersion::from_set_name(name) =>
                    {
                        self.preamble.has_debug_set = true;
                        Entity::DebugSet(version)
                    }
                    name if name.starts_with(b"NonSemantic.") || DEBUG_SETS.contains(&name) => {
                        Entity::NonSemanticSet
                    }
                    _ => Entity::Other,
                };
                self.ids.define(inst, entity).map_err(blame)?;
            }
            Op::MemoryModel => {
                let [addressing, memory] = inst.first().map_err(blame)?;
                if let model @ (MemoryModel::GLSL450 | MemoryModel::Vulkan) = MemoryModel(memory) {
                    return Err(shader(format_args!("the memory model {model}")));
                }
                self.preamble.addressing = Some(AddressingModel(addressing));
            }
            Op::EntryPoint => match ExecutionModel(inst.word(0).map_err(blame)?) {
                ExecutionModel::Kernel => self.preamble.entry_points.push(*inst),
                model => return Err(shader(format_args!("the execution model {model}"))),
            },
            Op::ExecutionMode | Op::ExecutionModeId => self.preamble.execution_modes.push(*inst),
            Op::String => {
                self.preamble.strings.push(*inst);
                self.ids.define(inst, Entity::Other).map_err(blame)?;
            }
            Op::Source => _ = self.preamble.source.get_or_insert(inst.first().map_err(blame)?),
            Op::SourceExtension => self.preamble.source_extensions.push(*inst),
            Op::Name => {
                let slot = inst.word(0).and_then(|id| self.ids.get_mut(id)).map_err(blame)?;
                slot.name = inst.offset;
            }
            Op::ModuleProcessed
                if let Ok((text, _)) = inst.string(0)
                    && let Some(producer) = text.strip_prefix(PRODUCER.as_bytes()) =>
            {
                self.preamble.producer = self.b.module.symbols.intern(producer);
            }
            Op::SourceContinued | Op::ModuleProcessed | Op::MemberName => {}
            _ => self.note_decoration(inst).map_err(blame)?,
        }
        Ok(())
    }

    fn check_extension(&mut self, name: &[u8]) -> Result<()> {
        match str::from_utf8(name).ok().and_then(Extension::from_name) {
            Some(extension) if (self.settings.accepts_extension)(extension) => {}
            Some(extension) => {
                let message = format!("the module uses {extension}, which is not allowed");
                let advice = format!("`--spirv-ext=+{extension}` allows it");
                return Err(Fault::unsupported(message).note(advice));
            }
            // Whatever it adds to the grammar is an error where it is used.
            None => {
                let name = name[..name.len().min(100)].escape_ascii();
                self.warn(
                    format!("the module declares the unknown extension {name}"),
                    Site::Module,
                );
            }
        }
        Ok(())
    }

    fn choose_triple(&mut self) -> Result<()> {
        let declares = |wanted| self.preamble.capabilities.iter().any(|it| it.implies(wanted));
        if !self.preamble.capabilities.contains(&Capability::Kernel)
            && !declares(Capability::Kernel)
        {
            if declares(Capability::Shader) {
                return Err(shader("the capability Shader, and not Kernel"));
            }
            require(self.preamble.addressing.is_none(), "the module lacks the capability Kernel")?;
        }
        let (triple, pointers) = match self.preamble.addressing {
            Some(AddressingModel::Physical32) => ("spir-unknown-unknown", "p:32:32-"),
            Some(AddressingModel::Physical64 | AddressingModel::Logical) => {
                ("spir64-unknown-unknown", "")
            }
            Some(other) => return Err(shader(format_args!("the addressing model {other}"))),
            None => return Err(Fault::invalid("the module has no OpMemoryModel")),
        };
        let layout = DataLayout::parse(["e-", pointers, ALIGNMENTS].concat().as_bytes());
        let module = &mut *self.b.module;
        module.types.set_data_layout(layout.expect("the layout is well formed"));
        module.triple = module.symbols.intern(triple.as_bytes());
        Ok(())
    }

    /// Returns the integer type that is as wide as a pointer.
    #[inline]
    pub(super) fn size_type(&self) -> Type {
        match self.preamble.addressing {
            Some(AddressingModel::Physical32) => Type::I32,
            _ => Type::I64,
        }
    }

    /// Whether an instruction leaves nothing in the IR, and so may be anywhere. That includes an
    /// `Op…ContinuedINTEL`, whose operands are read with the instruction that it continues.
    #[inline(always)]
    pub(super) fn has_no_effect(&self, inst: &Instruction) -> Result<bool> {
        Ok(match inst.op {
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                match self.ids.get(inst.word(0)?).entity {
                    Entity::OpenClSet => false,
                    Entity::NonSemanticSet | Entity::DebugSet(_) => true,
                    _ => return Err(self.unknown_set(inst.word(0)?)),
                }
            }
            Op::Nop | Op::Line | Op::NoLine => true,
            Op::TypeStructContinuedINTEL | Op::CompositeConstructContinuedINTEL => true,
            Op::ConstantCompositeContinuedINTEL | Op::SpecConstantCompositeContinuedINTEL => true,
            _ => false,
        })
    }

    #[cold]
    fn unknown_set(&self, id: u32) -> Fault {
        let import = self.definition(id).ok().filter(|it| it.op == Op::ExtInstImport);
        match import.and_then(|it| it.string(0).ok()) {
            Some((name, _)) => Fault::unsupported(format!(
                "the instruction set `{}` is not supported",
                name[..name.len().min(100)].escape_ascii()
            )),
            None => self.is_no(id, "an instruction set"),
        }
    }
}
