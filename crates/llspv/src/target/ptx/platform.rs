//! Decides whether a module is compiled to PTX, and what its address spaces mean.
//!
//! The triple in the options, or else the module's own, chooses PTX if it is for `nvptx64`. The
//! module keeps its own triple and data layout, since those say how its front end numbered the
//! address spaces and laid out memory.

use llspv_ir::{AddressSpace, DataLayout, Fault, Module, Result};

use super::Ptx;
use super::device::Device;
use crate::options::Options;

/// The conventions that the input follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Those of `spir64` and `spirv64`, in which address space 4 is the generic one.
    Spir,
    /// Those of `nvptx64`, in which address space 0 is the generic one and 4 is constant memory.
    Nvvm,
}

impl Dialect {
    /// Returns the data layout of a module that has none.
    fn default_layout(self) -> &'static str {
        match self {
            Self::Spir => "e-i64:64",
            Self::Nvvm => "e-i64:64-i128:128-v16:16-v32:32",
        }
    }
}

/// Whether the options, or else the module, have a triple for one of NVIDIA's GPUs.
pub(crate) fn is_chosen(module: &Module, options: &Options) -> bool {
    chosen_triple(module, options).starts_with(b"nvptx")
}

fn chosen_triple<'a>(module: &'a Module, options: &'a Options) -> &'a [u8] {
    options.triple.as_deref().map_or(&module.symbols[module.triple], str::as_bytes)
}

impl Ptx {
    /// Returns the state with which the passes start, and gives the module a data layout if it has
    /// none.
    pub fn of(module: &mut Module, options: &Options, warnings: &mut Vec<Fault>) -> Result<Self> {
        let triple = chosen_triple(module, options);
        if architecture(triple) != b"nvptx64" {
            return Err(Fault::unsupported(format!(
                "the triple is `{}`, and llspv writes PTX only for nvptx64",
                triple.escape_ascii()
            )));
        }
        let (dialect, is_for_opencl) = (dialect(module)?, triple.ends_with(b"-nvcl"));
        settle_layout(module, dialect)?;
        warnings.extend(options.for_spirv_only().map(|option| {
            Fault::unsupported(format!("{option} is ignored: it applies only to SPIR-V"))
        }));
        let device = Device::choose(module, options.cpu.as_deref(), &options.features, warnings)?;
        Ok(Self { device, dialect, is_for_opencl, declarations: Vec::new() })
    }
}

fn architecture(triple: &[u8]) -> &[u8] {
    triple.split(|&byte| byte == b'-').next().unwrap_or_default()
}

/// Tells the dialect by the module's own triple. Like `llc`, llspv reads a module for some other
/// machine as one for `nvptx64`, unless it has OpenCL's kernels.
fn dialect(module: &Module) -> Result<Dialect> {
    let triple = &module.symbols[module.triple];
    let refuse = |reason| {
        let triple = triple.escape_ascii();
        Err(Fault::unsupported(format!("a module for `{triple}` cannot become PTX: {reason}")))
    };
    match architecture(triple) {
        _ if triple.array_windows().any(|word| word == b"vulkan") => refuse("it has shaders"),
        name if matches!(name, b"spir" | b"nvptx") || name.starts_with(b"spirv32") => {
            refuse("its pointers have 32 bits")
        }
        b"nvptx64" => Ok(Dialect::Nvvm),
        name if name.starts_with(b"spir") => Ok(Dialect::Spir),
        _ if module.functions.values().any(|it| it.is_kernel()) => Ok(Dialect::Spir),
        _ => Ok(Dialect::Nvvm),
    }
}

/// Checks that the data layout is one that the emitter can follow.
fn settle_layout(module: &mut Module, dialect: Dialect) -> Result<()> {
    if module.types.data_layout().text().is_empty() {
        let layout = DataLayout::parse(dialect.default_layout().as_bytes());
        module.types.set_data_layout(layout.expect("its items are valid"));
    }
    crate::target::common::check_layout(module)?;
    let layout = module.types.data_layout();
    match (0..=5).find(|&space| layout.pointer_bits(AddressSpace(space)) != 64) {
        Some(space) => Err(Fault::unsupported(format!(
            "pointers to address space {space} must have 64 bits for PTX"
        ))
        .note("compile without clang's `-fcuda-short-ptr`")),
        None => Ok(()),
    }
}
