//! Builds a SPIR-V module.
//!
//! There is no tree of instructions. Each is encoded at once into the words of its section, and
//! [`Builder::finish`] puts the sections in order. On the way, the `registry` declares each type
//! and constant only once, and `requirements` works out the capabilities, extensions and version
//! that the instructions need.

mod annotations;
mod code;
mod draft;
mod numbers;
mod operands;
mod registry;
mod requirements;
mod stated;
mod types;

use std::num::NonZeroU32;

use code::OpenFunction;
pub use code::{FunctionKind, Position};
use draft::LogEntry;
pub use draft::{Draft, StaleDraft};
pub(crate) use operands::Encoder;
use operands::encode;
pub use operands::{Operand, Operands};
use registry::Registry;
use requirements::Requirements;
pub use requirements::{Need, Requirement};
pub use types::{ImageType, StructType, Type};

use crate::{
    Capability, Enumerant, Error, ErrorKind, Extension, Id, Limit, MAGIC, Op, Subject, Tag, Target,
    Version,
};

/// The parts of a module before its definitions, in the order that the specification gives them.
#[derive(Clone, Copy)]
enum Section {
    /// Capabilities and extensions.
    Preamble,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    /// Strings and source information.
    Sources,
    Names,
    /// What tools have done to the module.
    Processes,
    AliasScopes,
    Decorations,
    /// Types, constants and global variables.
    Globals,
    /// The instructions of debug information that lie outside functions.
    Debug,
    Declarations,
}

/// A finished module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Module {
    /// The module's words, in runs that follow one another. Each function has a run of its own,
    /// whose allocation can reuse memory that the caller has freed.
    pub parts: Vec<Vec<u32>>,
    pub version: Version,
    /// Each declared capability and extension, and the version if something raised it.
    pub needs: Vec<Need>,
}

/// Builds one module.
///
/// No call fails by itself: the first failure is kept, and [`finish`](Self::finish) returns it.
///
/// ```
/// use llspv_spirv::*;
///
/// let mut builder = Builder::new(Target::default());
/// builder.memory_model(AddressingModel::Physical64, MemoryModel::OpenCL);
/// let void = builder.ty(Type::Void);
/// let signature = builder.ty(Type::Function { result: void, parameters: &[] });
/// let (kernel, block) = (builder.id(), builder.id());
/// let (kind, control) = (FunctionKind::Definition, FunctionControl::None);
/// builder.begin_function(kind, void, kernel, control, signature);
/// builder.op(Op::Label, block);
/// builder.op(Op::Return, ());
/// builder.end_function();
/// builder.entry_point(ExecutionModel::Kernel, kernel, "nothing", &[]);
/// assert_eq!(builder.finish()?.version, Version::V1_0);
/// # Ok::<(), Error>(())
/// ```
pub struct Builder {
    next_id: Id,
    first_id: Id,
    sections: [Vec<u32>; Section::Declarations as usize + 1],
    /// The words of each finished function that has a body.
    definitions: Vec<Vec<u32>>,
    requirements: Requirements,
    registry: Registry,
    numbers: numbers::Numbers,
    stated: stated::Stated,
    /// The instructions of the open functions.
    code: Vec<u32>,
    /// Their `OpVariable`s, which go to the top of the first block when a function ends.
    locals: Vec<u32>,
    open_functions: Vec<OpenFunction>,
}

impl Builder {
    pub fn new(target: Target) -> Self {
        /// A small kernel's code and its declarations each fit in this many words.
        const USUAL_WORDS: usize = 512;
        let mut builder = Self::with(Id(NonZeroU32::MIN), Requirements::new(target));
        builder.code.reserve(USUAL_WORDS);
        builder.sections[Section::Globals as usize].reserve(USUAL_WORDS);
        builder
    }

    fn with(first_id: Id, requirements: Requirements) -> Self {
        Self {
            next_id: first_id,
            first_id,
            sections: Default::default(),
            definitions: Vec::new(),
            requirements,
            registry: Registry::default(),
            numbers: numbers::Numbers::default(),
            stated: stated::Stated::default(),
            code: Vec::new(),
            locals: Vec::new(),
            open_functions: Vec::new(),
        }
    }

    /// Returns a fresh id.
    #[inline]
    pub fn id(&mut self) -> Id {
        self.ids(1)
    }

    /// Reserves a run of `count` ids and returns the first; [`Id::offset`] gives the others.
    #[inline]
    pub fn ids(&mut self, count: u32) -> Id {
        let first = self.next_id;
        self.next_id = first.offset(count);
        self.requirements.check_limit(
            Limit::IDS,
            (self.next_id.get() - self.first_id.get()) as usize,
            Subject::Other("the module"),
        );
        first
    }

    /// Sets the token that is kept with the requirements and errors that follow.
    #[inline]
    pub fn set_tag(&mut self, tag: Tag) {
        self.requirements.tag = tag;
    }

    /// Whether any call so far has failed.
    #[inline]
    pub fn failed(&self) -> bool {
        self.requirements.error.is_some()
    }

    /// Returns the first failure.
    pub fn error(&self) -> Option<&Error> {
        self.requirements.error.as_ref()
    }

    /// Declares a capability or an extension, or records the needs of an enumerant that is not
    /// written as one, such as a scope held in a constant.
    #[inline]
    pub fn require(&mut self, thing: impl Into<Enumerant>) {
        self.requirements.note(thing.into());
    }

    /// Declares an extension that has no enumerant of its own. Messages name `what` as the cause.
    pub fn require_for(&mut self, extension: Extension, what: &'static str) {
        self.requirements.require_extension(extension, Subject::Other(what));
    }

    pub fn require_version(&mut self, version: Version) {
        self.requirements.require_version(version, Subject::Other("this construct"));
    }

    /// Returns the version that the module would have if it were finished at this point.
    pub fn version(&self) -> Version {
        self.requirements.version()
    }

    /// Whether `thing` can be used within the target, without an avoided capability and without
    /// mixing `Kernel` and `Shader`. Set the memory model first: it decides which of those the
    /// module is.
    pub fn allows(&mut self, thing: impl Into<Enumerant>) -> bool {
        let thing = thing.into();
        let answer = self.requirements.allows(thing);
        self.requirements.log(LogEntry::Allows(thing, answer));
        answer
    }

    /// Whether the module has needed a capability so far.
    pub fn has(&self, capability: Capability) -> bool {
        self.requirements.has(capability)
    }

    /// Whether an optional hint is [allowed](Self::allows), and needs no version beyond the one
    /// that the user or the triple named. An allowed extension may take the place of a version.
    pub fn carries(&mut self, thing: impl Into<Enumerant>) -> bool {
        let thing = thing.into();
        let answer = self.requirements.carries(thing);
        self.requirements.log(LogEntry::Carries(thing, answer));
        answer
    }

    #[inline]
    fn append(&mut self, section: Section, op: Op, operands: impl Operands) {
        encode(&mut self.sections[section as usize], &mut self.requirements, op, operands);
    }

    /// Chooses the capabilities and extensions, and returns the module or else the first failure.
    pub fn finish(mut self) -> Result<Module, Error> {
        self.merge_stated();
        let needs = self.requirements.settle();
        for (missing, op) in [
            (self.sections[Section::MemoryModel as usize].is_empty(), Op::MemoryModel),
            (!self.open_functions.is_empty(), Op::FunctionEnd),
            (!self.code.is_empty() || !self.locals.is_empty(), Op::Function),
            (self.registry.has_incomplete_pointers(), Op::TypePointer),
        ] {
            if missing {
                self.requirements.fail(ErrorKind::Misuse, op.into());
            }
        }
        for need in &needs {
            match need.requirement {
                Requirement::Capability(capability) => {
                    self.append(Section::Preamble, Op::Capability, capability.0)
                }
                Requirement::Extension(extension) => {
                    self.append(Section::Preamble, Op::Extension, extension.name())
                }
                Requirement::Version(_) => {}
            }
        }
        if let Some(error) = self.requirements.error {
            return Err(error);
        }
        let version = self.version();
        let header = [MAGIC, version.word(), self.requirements.generator(), self.next_id.get(), 0];
        let mut parts = self.definitions;
        parts.splice(..0, [header.to_vec()].into_iter().chain(self.sections));
        Ok(Module { parts, version, needs })
    }
}
