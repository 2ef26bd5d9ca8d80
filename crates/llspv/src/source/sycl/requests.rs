//! Finds what the attributes and metadata of a function or a variable ask of the driver.
//!
//! DPC++ has a spelling of its own for each such request, and SPIR-V a decoration or an execution
//! mode. For example, `!max_work_group_size !{i32 64}` is `MaxWorkgroupSizeINTEL 64 1 1`. The
//! emitter writes each [`Request`] that the module may have, and warns of the others.
//!
//! The attributes that start with `sycl-` are not listed. DPC++ has turned them into the metadata
//! here, or into properties that its runtime reads from beside the module.

use llspv_ir::{AttributeData, Fault, Func, Global, Md, MdKind, Module, Result};
use llspv_spirv::{
    Decoration as D, Enumerant, ExecutionMode as M, FPDenormMode, FPOperationMode, FPRoundingMode,
    FunctionParameterAttribute, NamedMaximumNumberOfRegisters, Operand,
};
use smallvec::SmallVec;

/// One thing that the source asks for.
pub(crate) struct Request {
    /// The attribute or the kind of metadata that asks, for messages.
    pub name: &'static str,
    /// The parameter that it is about, if any.
    pub parameter: Option<usize>,
    /// The decoration or the execution mode. It is `None` if SPIR-V has neither.
    pub what: Option<Enumerant>,
    pub operands: SmallVec<[Operand<'static>; 3]>,
}

impl Request {
    /// Whether it is only a hint, which DPC++ gives for every accessor without being asked.
    pub fn is_hint(&self) -> bool {
        self.name == MdKind::RuntimeAligned.keyword()
    }
}

/// How the integers in a node become the operands of its decoration or execution mode.
#[derive(Clone, Copy)]
enum Numbers {
    /// They are the operands, and this number stands for any that are left out at the end.
    Padded(u32),
    /// The first says whether there is a request at all. It is also the operand, if one is taken.
    UnlessZero,
}

/// The kinds of metadata that need only a table, each with its execution mode or its decoration.
const MODES: [(MdKind, M, Numbers); 5] = [
    (MdKind::MaxWorkGroupSize, M::MaxWorkgroupSizeINTEL, Numbers::Padded(1)),
    (MdKind::MaxGlobalWorkDim, M::MaxWorkDimINTEL, Numbers::Padded(0)),
    (MdKind::NoGlobalWorkOffset, M::NoGlobalOffsetINTEL, Numbers::Padded(0)),
    (MdKind::NumSimdWorkItems, M::NumSIMDWorkitemsINTEL, Numbers::Padded(1)),
    (MdKind::SchedulerTargetFmax, M::SchedulerTargetFmaxMhzINTEL, Numbers::Padded(0)),
];
const DECORATIONS: [(MdKind, D, Numbers); 5] = [
    (MdKind::StallEnable, D::StallEnableINTEL, Numbers::UnlessZero),
    (MdKind::StallFree, D::StallFreeINTEL, Numbers::UnlessZero),
    (MdKind::InitiationInterval, D::InitiationIntervalINTEL, Numbers::UnlessZero),
    (MdKind::MaxConcurrency, D::MaxConcurrencyINTEL, Numbers::Padded(0)),
    (MdKind::PipelineKernel, D::PipelineEnableINTEL, Numbers::Padded(0)),
];

fn simple(kind: MdKind) -> Option<(Enumerant, Numbers)> {
    let mode = MODES.iter().find(|row| row.0 == kind).map(|row| (row.1.into(), row.2));
    mode.or_else(|| DECORATIONS.iter().find(|row| row.0 == kind).map(|row| (row.1.into(), row.2)))
}

/// Returns the kind of metadata whose integers are the operands of a mode, if there is one.
pub(crate) fn kind_of_mode(mode: M) -> Option<MdKind> {
    MODES.iter().find(|row| row.1 == mode).map(|row| row.0)
}

/// The attributes of explicit SIMD code that decorate a function. In this table and in those below,
/// the attribute's value is the operand, if one is taken.
pub(crate) const OF_FUNCTION: [(&str, D); 4] = [
    ("VCFunction", D::VectorComputeFunctionINTEL),
    ("VCStackCall", D::StackCallINTEL),
    ("VCSIMTCall", D::SIMTCallINTEL),
    ("VCCallable", D::VectorComputeCallableFunctionINTEL),
];

pub(crate) const OF_KERNEL: [(&str, M); 2] = [
    ("VCSLMSize", M::SharedLocalMemorySizeINTEL),
    ("VCNamedBarrierCount", M::NamedBarrierCountINTEL),
];

pub(crate) const OF_PARAMETER: [(&str, D); 2] =
    [("VCArgumentIOKind", D::FuncParamIOKindINTEL), ("VCMediaBlockIO", D::MediaBlockIOINTEL)];

pub(crate) const OF_VARIABLE: [(&str, D); 3] = [
    ("VCGlobalVariable", D::VectorComputeVariableINTEL),
    ("VCByteOffset", D::GlobalVariableOffsetINTEL),
    ("VCVolatile", D::Volatile),
];

/// This one is for a result, a parameter or a variable.
pub(crate) const OF_VALUE: [(&str, D); 1] =
    [("VCSingleElementVector", D::SingleElementVectorINTEL)];

/// What Intel's drivers read for the register modes automatic, small and large. A thread has the
/// more registers, the fewer threads share an execution unit.
const REGISTER_MODES: [&str; 3] =
    ["num-thread-per-eu 0", "num-thread-per-eu 8", "num-thread-per-eu 4"];

/// Returns the requests of a function and of its parameters.
pub(crate) fn of_function(module: &Module, func: Func) -> Result<Vec<Request>> {
    let function = &module.functions[func];
    let mut found = Found { module, requests: Vec::new() };
    let params = module.signature(func).1.len();
    for (kind, node) in function.attachments.iter() {
        let read = found.metadata(kind, node, params);
        read.ok_or_else(|| Fault::invalid(format!("`!{}` is malformed", kind.keyword())))?;
    }
    let own = module.attributes.of_function(function.attributes);
    found.attributes(&OF_FUNCTION, own, None)?;
    found.attributes(&OF_KERNEL, own, None)?;
    // The reader drops the attributes of intrinsics, and DPC++ gives each of these this one.
    if module.function_name(func).starts_with(b"llvm.genx.") && super::is_explicit_simd(module) {
        found.push("VCFunction", None, D::VectorComputeFunctionINTEL, []);
    }
    found.attributes(&OF_VALUE, module.attributes.of_result(function.attributes), None)?;
    if let Some(control) = number(module, own, FLOAT_CONTROL)? {
        found.float_control(control, function.is_kernel());
    }
    for index in 0..params {
        let set = module.attributes.of_param(function.attributes, index);
        found.attributes(&OF_PARAMETER, set, Some(index))?;
        found.attributes(&OF_VALUE, set, Some(index))?;
    }
    Ok(found.requests)
}

pub(crate) fn of_variable(module: &Module, global: Global) -> Result<Vec<Request>> {
    let mut found = Found { module, requests: Vec::new() };
    let set = module.attributes.of_function(module.globals[global].attributes);
    found.attributes(&OF_VARIABLE, set, None)?;
    found.attributes(&OF_VALUE, set, None)?;
    Ok(found.requests)
}

/// Whether `!intel_reqd_sub_group_size` has a name, or the -1 that stands for `"primary"`.
pub(crate) fn names_sub_group_size(module: &Module, node: Md) -> bool {
    module.md_string(node, 0).is_some() || module.md_integer(node, 0) == Some(u32::MAX.into())
}

const FLOAT_CONTROL: &str = "VCFloatControl";

/// Returns the value of an attribute that is a number, in which an empty value counts as zero.
fn number(module: &Module, set: &AttributeData, key: &str) -> Result<Option<u32>> {
    let parse = |text: &[u8]| {
        let number = str::from_utf8(text).ok().and_then(|text| text.parse().ok());
        number.or(text.is_empty().then_some(0)).ok_or_else(|| {
            Fault::invalid(format!("\"{key}\" is `{}`, not a number", text.escape_ascii()))
        })
    };
    set.string(&module.symbols, key).map(parse).transpose()
}

struct Found<'m> {
    module: &'m Module,
    requests: Vec<Request>,
}

impl Found<'_> {
    fn push(
        &mut self,
        name: &'static str,
        parameter: Option<usize>,
        what: impl Into<Enumerant>,
        operands: impl IntoIterator<Item = Operand<'static>>,
    ) {
        let what = what.into();
        let operands = operands.into_iter().take(what.operands().len()).collect();
        self.requests.push(Request { name, parameter, what: Some(what), operands });
    }

    fn attributes(
        &mut self,
        table: &[(&'static str, impl Into<Enumerant> + Copy)],
        set: &AttributeData,
        parameter: Option<usize>,
    ) -> Result<()> {
        for &(name, what) in table.iter().take_while(|_| !set.strings.is_empty()) {
            if let Some(value) = number(self.module, set, name)? {
                self.push(name, parameter, what, [Operand::Literal(value)]);
            }
        }
        Ok(())
    }

    /// Reads one attachment of a function with this many parameters. Returns `None` if it is
    /// malformed.
    fn metadata(&mut self, kind: MdKind, node: Md, params: usize) -> Option<()> {
        let (module, name) = (self.module, kind.keyword());
        let word = |index| u32::try_from(module.md_integer(node, index)?).ok();
        let given = module.metadata.items(node).len();
        match (kind, simple(kind)) {
            (_, Some((what, Numbers::Padded(padding)))) => {
                let operand = |at| if at < given { word(at) } else { Some(padding) };
                let operands: Option<Vec<u32>> = (0..what.operands().len()).map(operand).collect();
                self.push(name, None, what, operands?.into_iter().map(Operand::Literal));
            }
            (_, Some((what, Numbers::UnlessZero))) => {
                if let value @ 1.. = word(0)? {
                    self.push(name, None, what, [Operand::Literal(value)]);
                }
            }
            (MdKind::RegisterAllocMode, _) => self.registers(node)?,
            (MdKind::ReqdSubGroupSize, _) if names_sub_group_size(module, node) => {
                match module.md_string(node, 0) {
                    Some(b"automatic") => {}
                    Some(b"primary") | None => {
                        self.push(name, None, M::NamedSubgroupSizeINTEL, [Operand::Literal(0)]);
                    }
                    Some(_) => return None,
                }
            }
            (MdKind::BufferLocation, _) => {
                for at in 0..params.min(given) {
                    // Most parameters have -1, which is no location.
                    if let location @ ..=0x7fff_ffff = word(at)? {
                        let location = [Operand::Literal(location)];
                        self.push(name, Some(at), D::BufferLocationINTEL, location);
                    }
                }
            }
            (MdKind::RuntimeAligned, _) => {
                for at in (0..params.min(given)).filter(|&at| word(at) == Some(1)) {
                    let aligned = FunctionParameterAttribute::RuntimeAlignedINTEL.into();
                    self.push(name, Some(at), D::FuncParamAttr, [Operand::Enumerant(aligned)]);
                }
            }
            (
                MdKind::MaxLinearWorkGroupSize
                | MdKind::MinWorkGroupsPerUnit
                | MdKind::MaxWorkGroupsPerUnit
                | MdKind::IpInterface
                | MdKind::LoopFuse
                | MdKind::PreferDsp,
                _,
            ) => {
                let operands = SmallVec::new();
                self.requests.push(Request { name, parameter: None, what: None, operands });
            }
            _ => {}
        }
        Some(())
    }

    /// Reads `!RegisterAllocMode`, which has a mode from 0 to 3, a number of registers or a name.
    fn registers(&mut self, node: Md) -> Option<()> {
        const DEFAULT_MODE: u32 = 3;
        let (module, name) = (self.module, MdKind::RegisterAllocMode.keyword());
        if let Some(text) = module.md_string(node, 0) {
            let named = NamedMaximumNumberOfRegisters::from_name(str::from_utf8(text).ok()?)?;
            let named = [Operand::Enumerant(named.into())];
            self.push(name, None, M::NamedMaximumRegistersINTEL, named);
            return Some(());
        }
        let nested = || module.md_integer(module.metadata.item(node, 0)?, 0);
        match u32::try_from(module.md_integer(node, 0).or_else(nested)?).ok()? {
            mode @ ..DEFAULT_MODE => {
                let text = Operand::String(REGISTER_MODES[mode as usize].as_bytes());
                self.push(name, None, D::UserSemantic, [text]);
            }
            DEFAULT_MODE => {}
            count => self.push(name, None, M::MaximumRegistersINTEL, [Operand::Literal(count)]),
        }
        Some(())
    }

    /// Reads `"VCFloatControl"`, which has the bits of the GPU's control register: bit 0 for its
    /// alternative arithmetic, bits 4 and 5 for rounding, and one bit for each width to keep its
    /// denormals.
    fn float_control(&mut self, control: u32, is_kernel: bool) {
        let rounding = [
            (M::RoundingModeRTE, FPRoundingMode::RTE),
            (M::RoundingModeRTPINTEL, FPRoundingMode::RTP),
            (M::RoundingModeRTNINTEL, FPRoundingMode::RTN),
            (M::RoundingModeRTZ, FPRoundingMode::RTZ),
        ][control as usize >> 4 & 3];
        let arithmetic = [
            (M::FloatingPointModeIEEEINTEL, FPOperationMode::IEEE),
            (M::FloatingPointModeALTINTEL, FPOperationMode::ALT),
        ][control as usize & 1];
        for (width, bit) in [(64, 6), (32, 7), (16, 10)] {
            let denormals = [
                (M::DenormFlushToZero, FPDenormMode::FlushToZero),
                (M::DenormPreserve, FPDenormMode::Preserve),
            ][control as usize >> bit & 1];
            let choices: [(M, D, Enumerant); 3] = [
                (rounding.0, D::FunctionRoundingModeINTEL, rounding.1.into()),
                (arithmetic.0, D::FunctionFloatingPointModeINTEL, arithmetic.1.into()),
                (denormals.0, D::FunctionDenormModeINTEL, denormals.1.into()),
            ];
            for (mode, decoration, choice) in choices {
                let what = if is_kernel { Enumerant::from(mode) } else { decoration.into() };
                let operands = [Operand::Literal(width), Operand::Enumerant(choice)];
                self.push(FLOAT_CONTROL, None, what, operands);
            }
        }
    }
}
