//! The pass `drop-requests`, which removes the decorations and the execution modes that a kernel states
//! for an OpenCL driver.
//!
//! Most of them would be invalid in a shader. Those that only promise something, and those that an
//! earlier pass has carried out, go silently. For any other there is a warning, once for each kind.

use std::collections::BTreeMap;

use llspv_ir::{EntitySet, Fault, Md, MdKind, Module, Result, Site};
use llspv_passes::Context;
use llspv_spirv::{Decoration as D, ExecutionMode as M};

const KINDS: [MdKind; 3] =
    [MdKind::Decorations, MdKind::ParameterDecorations, MdKind::CacheControl];

const SILENT_DECORATIONS: [D; 14] = [
    D::AliasScopeINTEL,
    D::Aliased,
    D::Alignment,
    D::Constant,
    D::FPFastMathMode,
    D::FPRoundingMode,
    D::FuncParamAttr,
    D::MaxByteOffset,
    D::NoAliasINTEL,
    D::NoSignedWrap,
    D::NoUnsignedWrap,
    D::Restrict,
    D::SaturatedConversion,
    D::Volatile,
];

const SILENT_MODES: [M; 3] = [M::ContractionOff, M::LocalSizeHint, M::VecTypeHint];

pub(super) fn drop_requests(module: &mut Module, cx: &mut Context) -> Result<()> {
    let (mut found, mut seen) = (BTreeMap::new(), EntitySet::new());
    let mut note = |kind, list: Md, site| match kind {
        MdKind::CacheControl => _ = found.entry("a cache hint".to_owned()).or_insert(site),
        MdKind::Decorations if seen.insert(list) => {
            let entries = module.metadata.items(list).iter().flatten();
            let stated = entries.filter_map(|&it| Some(D(module.md_integer(it, 0)? as u32)));
            for decoration in stated.filter(|it| !SILENT_DECORATIONS.contains(it)) {
                found.entry(format!("the decoration {decoration}")).or_insert(site);
            }
        }
        _ => {}
    };
    for (global, data) in &module.globals {
        data.attachments.iter().for_each(|(kind, list)| note(kind, list, Site::Global(global)));
    }
    for (func, data) in &module.functions {
        data.attachments.iter().for_each(|(kind, list)| note(kind, list, Site::Function(func)));
        for &(inst, kind, list) in &data.notes.attachments {
            note(kind, list, Site::Inst(func, inst));
        }
    }
    for &node in module.named_metadata("spirv.ExecutionMode") {
        let mode = module.md_integer(node, 1).map(|it| M(it as u32));
        if let Some(mode) = mode.filter(|it| !SILENT_MODES.contains(it)) {
            found.entry(format!("the execution mode {mode}")).or_insert(Site::Module);
        }
    }
    for (what, site) in found {
        let message = format!("{what} is left out of a kernel for Vulkan");
        cx.warnings.push(Fault::unsupported(message).at(site));
    }
    for data in module.globals.values_mut() {
        data.attachments.retain(|kind| !KINDS.contains(&kind));
    }
    for data in module.functions.values_mut() {
        data.attachments.retain(|kind| !KINDS.contains(&kind));
        data.notes.attachments.retain(|entry| !KINDS.contains(&entry.1));
    }
    Ok(())
}
