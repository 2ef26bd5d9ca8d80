//! Decides what a target gets of the debug information that has been read.

use llspv_ir::debug::strip;
use llspv_ir::{Fault, Module};
use llspv_spirv::Extension;

use super::platform::Platform;
use crate::options::{DebugInfo, DebugInfoVersion, Options};

/// Drops all but the source lines, with a warning if the options ask for more.
pub(crate) fn leave_out_for_ptx(module: &mut Module, options: &Options, warnings: &mut Vec<Fault>) {
    if options.debug_info == Some(DebugInfo::Full) {
        warnings.push(Fault::unsupported("PTX gets only the lines of the debug information"));
    }
    strip(module);
}

/// Chooses the instruction set, and prepares the module's debug information for the passes.
pub(crate) fn choose_set(
    module: &mut Module,
    options: &Options,
    platform: &mut Platform,
    warnings: &mut Vec<Fault>,
) {
    let is_requested = options.debug_info.is_some() || options.debug_info_version.is_some();
    let forbids_extension =
        options.forbidden_extensions.contains(Extension::SPV_KHR_non_semantic_info);
    if module.debug.is_empty() || !is_requested && (platform.is_vulkan() || forbids_extension) {
        if options.debug_info == Some(DebugInfo::Full)
            && !options.strip
            && module.debug.flaw.is_none()
        {
            warnings.push(Fault::unsupported(
                "the input has no debug information: compile it with `-g`",
            ));
        }
        return strip(module);
    }
    let version = match options.debug_info_version {
        Some(DebugInfoVersion::OpenCl100) if platform.is_vulkan() => {
            let message =
                "a shader cannot have OpenCL.DebugInfo.100, so it gets the non-semantic set";
            warnings.push(Fault::unsupported(message));
            DebugInfoVersion::NonSemantic100
        }
        Some(version) => version,
        None if forbids_extension && !platform.is_vulkan() => DebugInfoVersion::OpenCl100,
        // Mesa's driver aborts on OpenCL's own set, whereas every driver can skip this one.
        None => DebugInfoVersion::NonSemantic100,
    };
    if version.is_non_semantic() {
        platform.target.extensions.insert(Extension::SPV_KHR_non_semantic_info);
    }
    platform.debug_info = Some(version);
    // A pass that moves a global does not look for its address in the records.
    let bodies = module.functions.values_mut().flat_map(|function| &mut function.body);
    for record in bodies.flat_map(|body| &mut body.records) {
        record.map_values(|it| {
            it.constant().is_none_or(|it| module.constants.is_literal(it)).then_some(it)
        });
    }
}
