//! The way back: lifts a kernel module of SPIR-V to the IR.
//!
//! ```text
//! %ids = OpLoad %v3ulong %gl_GlobalInvocationId
//! %id = OpCompositeExtract %ulong %ids 0            %id = call i64 @_Z13get_global_idj(i32 0)
//! %at = OpPtrAccessChain %ptr_float %data %id   =>  %at = getelementptr float, ptr %data, i64 %id
//! %x = OpLoad %float %at Aligned 4                  %x = load float, ptr %at, align 4
//! %y = OpExtInst %float %opencl sqrt %x             %y = call float @_Z4sqrtf(float %x)
//! ```
//!
//! The lifter reads the words where they are. It keeps one table, with the place of each id's
//! definition and what that has become ([`ids`]), and goes through the module in four steps:
//!
//! 1. [`preamble`] notes the names, decorations and entry points, and where each function starts.
//! 2. [`declarations`] lifts the [`types`], [`constants`] and [`variables`], and [`debug`] its information.
//! 3. [`functions`] and [`signatures`] declare each function, and [`code`] builds its body.
//! 4. [`kernels`] and [`metadata`] add what drivers look for, and [`names`] names the rest.
//!
//! The input is untrusted. Each id and word is checked as it is read, and the instructions that
//! are made count against a budget. An instruction that maps to one of the IR is appended as it
//! is, so its types and dominance are left to the verifier. One that is expanded has its operands'
//! types checked first, because the builder relies on them.

mod arithmetic;
mod builtin_variables;
mod builtins;
mod calls;
mod code;
mod composites;
mod constants;
mod debug;
mod declarations;
mod decorations;
mod evaluate;
mod finish;
mod functions;
mod hints;
mod ids;
mod kernel_arguments;
mod kernels;
mod matrices;
mod memory;
mod metadata;
mod names;
mod preamble;
mod signatures;
mod specialization;
mod types;
mod variables;
mod words;

use llspv_ir::{Builder, Fault, Md, MdNode, Module, Result, Rewriter, Site, limits};
use llspv_spirv::Extension;
use rustc_hash::FxHashMap;

use self::ids::Ids;
pub(crate) use self::specialization::{SpecializationConstant, specialization_constants};
pub(crate) use self::words::{is_spirv, words};

/// How the IR spells builtins.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Convention {
    /// The names of OpenCL C 1.2, and those of 2.0 for what 1.2 lacks.
    OpenCl12,
    OpenCl20,
    /// `__spirv_*` functions, also for builtin variables.
    SpirvFunctions,
    /// `__spirv_*` functions, and variables such as `__spirv_BuiltInGlobalSize`.
    SpirvVariables,
}

pub(crate) struct Settings<'a> {
    pub convention: Convention,
    /// The id of each specialization constant that is set, and the bits of its value. The last
    /// for an id counts.
    pub specializations: &'a [(u32, u64)],
    /// Whether the other specialization constants stay so, as calls of `__spirv_SpecConstant`.
    pub keeps_specialization: bool,
    /// Whether arithmetic gets the flag `contract` if every kernel allows contraction. llspv's
    /// own targets go by that flag, and drivers by `!opencl.enable.FP_CONTRACT`.
    pub marks_contraction: bool,
    /// Whether llspv itself will compile the IR, and not a driver.
    pub is_for_llspv: bool,
    /// Whether each `OpLine` becomes a location.
    pub keeps_lines: bool,
    /// Whether to lift the instruction sets for debug information, and the lines of a module that has one.
    pub keeps_debug_info: bool,
    /// Whether to leave out the names of local values.
    pub strip: bool,
    /// Whether the module may import this `llvm.*` name, which llspv does not know.
    pub imports_intrinsic: &'a dyn Fn(&[u8]) -> bool,
    pub accepts_extension: &'a dyn Fn(Extension) -> bool,
}

pub(crate) struct Lifted {
    /// The module, which has yet to be verified.
    pub module: Module,
    pub warnings: Vec<Fault>,
}

/// Lifts a module in either byte order.
pub(crate) fn lift(bytes: &[u8], settings: &Settings) -> Result<Lifted> {
    let words = words(bytes)?;
    let (mut module, mut rewriter) = (Module::default(), Rewriter::default());
    let allowance = words.len().saturating_mul(limits::EXPANSION_FACTOR);
    let mut lifter = Lifter::new(&words, settings, rewriter.builder(&mut module, allowance))?;
    lifter.run()?;
    let warnings = lifter.warnings;
    llspv_ir::debug::validate(&mut module);
    Ok(Lifted { module, warnings })
}

/// The state of lifting one module. Its methods are spread over the files of this folder.
struct Lifter<'a> {
    words: &'a [u32],
    settings: &'a Settings<'a>,
    /// The builder, which also holds the module.
    b: Builder<'a>,
    ids: Ids,
    preamble: preamble::Preamble<'a>,
    decorations: decorations::Lists,
    functions: functions::Functions,
    /// The function that is being lifted.
    code: code::Code,
    specialization: specialization::Specialization,
    names: names::Names,
    /// The nodes of metadata that are not distinct, by their contents.
    nodes: FxHashMap<MdNode, Md>,
    shuffles: composites::Shuffles,
    builtins: builtins::State,
    debug: debug::Debug,
    /// Whether the IR calls a builtin that OpenCL C has only from version 2.0 on.
    calls_opencl_2: bool,
    /// Whether the module has a type of cooperative matrix.
    has_matrices: bool,
    warnings: Vec<Fault>,
}

impl<'a> Lifter<'a> {
    fn new(words: &'a [u32], settings: &'a Settings<'a>, b: Builder<'a>) -> Result<Self> {
        Ok(Self {
            words,
            settings,
            b,
            preamble: preamble::Preamble::outline(words)?,
            ids: Ids::new(words),
            decorations: Default::default(),
            functions: Default::default(),
            code: Default::default(),
            specialization: specialization::Specialization::new(settings.specializations),
            names: Default::default(),
            nodes: FxHashMap::default(),
            shuffles: Default::default(),
            builtins: Default::default(),
            debug: Default::default(),
            calls_opencl_2: false,
            has_matrices: false,
            warnings: Vec::new(),
        })
    }

    fn run(&mut self) -> Result<()> {
        self.read_preamble()?;
        self.number_functions()?;
        self.lift_declarations()?;
        self.lift_debug_declarations();
        self.declare_functions()?;
        self.define_functions()?;
        self.describe_kernels()?;
        self.describe_module();
        self.define_substitutes()?;
        self.name_internal_symbols();
        Ok(())
    }

    /// Charges the budget for work that the size of one instruction does not bound.
    #[inline]
    fn charge(&mut self, count: u64) -> Result<()> {
        self.b.spend(count).map_err(|_| {
            let factor = limits::EXPANSION_FACTOR;
            Fault::limit(format!(
                "the module expands to more than {} instructions and {factor} for each of its words",
                limits::EXPANSION
            ))
        })
    }

    /// Gives a warning, unless it has been given or there are many already.
    #[cold]
    fn warn(&mut self, message: impl Into<String>, site: Site) {
        const MOST: usize = 100;
        let fault = Fault::unsupported(message).at(site);
        let is_new = |known: &Fault| (&known.message, known.site) != (&fault.message, site);
        if self.warnings.len() < MOST && self.warnings.iter().all(is_new) {
            self.warnings.push(fault);
        }
    }
}

/// Fails with `complaint` unless the condition holds.
#[inline]
fn require(condition: bool, complaint: &'static str) -> Result<()> {
    if condition { Ok(()) } else { Err(Fault::invalid(complaint)) }
}
