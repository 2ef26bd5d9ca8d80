//! SPIR-V as an input: how the options steer the lifter, and what the input adds to the options.

use llspv_ir::{Fault, Module, Result};
use llspv_llvm::link::Source;
use llspv_spirv::{Extension, Op, Version};

use crate::lift::{self, Convention, Lifted, Settings};
use crate::options::{BuiltinConvention, Options};
use crate::specialization::SpecConstant;

/// Lifts a module for the result that `options` are for.
///
/// A compilation takes any version and any extension, since the limits in the options are those of
/// its output. LLVM IR has neither, so for that they limit the input, as they do for `llvm-spirv`.
pub(super) fn lift(bytes: &[u8], options: &Options) -> Result<Lifted> {
    if let Some(highest) = options.max_version.filter(|_| options.writes_llvm) {
        check_version(bytes, highest.0)?;
    }
    let convention = match options.builtin_convention {
        _ if !options.writes_llvm => Convention::SpirvFunctions,
        BuiltinConvention::OpenCl1_2 => Convention::OpenCl12,
        BuiltinConvention::OpenCl2_0 => Convention::OpenCl20,
        BuiltinConvention::SpirvFunctions => Convention::SpirvFunctions,
        BuiltinConvention::SpirvVariables => Convention::SpirvVariables,
    };
    let values = options.spec_constants.iter().map(|&(id, value)| (id, value.bits));
    let settings = Settings {
        convention,
        specializations: &Vec::from_iter(values),
        keeps_specialization: !options.writes_llvm && !options.names_ptx(),
        marks_contraction: !options.writes_llvm,
        is_for_llspv: !options.writes_llvm,
        keeps_lines: !options.writes_llvm,
        keeps_debug_info: options.keeps_debug_info()(b"spir64"),
        strip: options.strip,
        imports_intrinsic: &|name| options.imports_intrinsic(name),
        accepts_extension: &|it| !options.writes_llvm || !options.forbidden_extensions.contains(it),
    };
    lift::lift(bytes, &settings)
}

/// Removes what says that a lifted module's pointers all have their real address spaces. Once the
/// module is linked, that would be said of the first input too, whose pointers may be flat.
pub(super) fn forget_language(module: &mut Module) {
    let Module { metadata, symbols, .. } = module;
    metadata.named.retain(|it| !matches!(&symbols[it.0], b"spirv.Source" | b"opencl.ocl.version"));
}

fn check_version(bytes: &[u8], highest: Version) -> Result<()> {
    match version(&lift::words(bytes)?) {
        Some(version) if version > highest => Err(Fault::unsupported(format!(
            "the module is SPIR-V {version}, and the highest version that is allowed is {highest}"
        ))
        .note("raise or remove `--spirv-max-version`")),
        _ => Ok(()),
    }
}

/// Returns the version in a module's header, if llspv knows it.
pub(crate) fn version(words: &[u32]) -> Option<Version> {
    Version::ALL.into_iter().find(|it| words.get(1) == Some(&it.word()))
}

/// Lists the constants of a module that have a `SpecId`.
pub(crate) fn spec_constants(bytes: &[u8]) -> Result<Vec<SpecConstant>> {
    let public = |lift::SpecializationConstant { id, bits, is_float, default }| SpecConstant {
        id,
        bits,
        is_float,
        default,
    };
    Ok(lift::specialization_constants(bytes)?.into_iter().map(public).collect())
}

/// Checks that each value in the options is for a constant of one of the `sources`, and has its
/// size. If no source is SPIR-V, the values only get a warning.
pub(crate) fn check_spec_values(
    sources: &[Source],
    options: &Options,
    warnings: &mut Vec<Fault>,
) -> Result<()> {
    if options.spec_constants.is_empty() {
        return Ok(());
    }
    if !sources.iter().any(|it| lift::is_spirv(it.bytes)) {
        let message = "the values of specialization constants are ignored: no input is SPIR-V";
        warnings.push(Fault::unsupported(message));
        return Ok(());
    }
    let mut constants = Vec::new();
    for (index, source) in sources.iter().enumerate().filter(|it| lift::is_spirv(it.1.bytes)) {
        constants.extend(spec_constants(source.bytes).map_err(|fault| fault.in_unit(index))?);
    }
    constants.sort_by_key(|it| it.id);
    for &(id, value) in &options.spec_constants {
        let from_first = &constants[constants.partition_point(|it| it.id < id)..];
        let named = &from_first[..from_first.partition_point(|it| it.id == id)];
        let message = match named.iter().find(|it| it.size() != value.size) {
            Some(other) => format!(
                "specialization constant {id} is an {}, but its value has {} bits",
                other.type_name(),
                value.size * 8
            ),
            None if named.is_empty() => format!("the module has no specialization constant {id}"),
            None => continue,
        };
        return Err(Fault::unsupported(message).note("`--spec-const-info` lists the constants"));
    }
    Ok(())
}

/// Returns the options for compiling SPIR-V to SPIR-V. They let the output use what the inputs use,
/// which the driver is likely to have, unless `options` forbid it.
///
/// The extensions of each input count as allowed by name. If all inputs are SPIR-V, the highest of
/// their versions is the default limit. A library adds nothing, since little of it may be taken.
pub(crate) fn inherit(sources: &[Source], options: &Options) -> Result<Options> {
    let (mut options, mut highest) = (options.clone(), Some(Version::V1_0));
    for source in sources.iter().filter(|it| !it.is_library) {
        if !lift::is_spirv(source.bytes) {
            highest = None;
            continue;
        }
        let words = lift::words(source.bytes)?;
        highest = highest.zip(version(&words)).map(|(a, b)| a.max(b));
        let declarations = llspv_spirv::instructions(&words).flatten();
        let extensions = declarations
            .take_while(|it| it.op != Op::Function)
            .filter(|it| it.op == Op::Extension)
            .filter_map(|mut it| Extension::from_name(&it.string().ok()?));
        for extension in extensions.filter(|&it| !options.forbidden_extensions.contains(it)) {
            options.extensions.insert(extension);
            options.named_extensions.insert(extension);
        }
    }
    options.input_version = highest;
    // The lifter lets these through, since only Intel's driver for GPUs defines them.
    Ok(options.allow_unknown_intrinsics("llvm.genx."))
}
