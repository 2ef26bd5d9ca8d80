//! What Intel's DPC++ means by the IR that it writes for SYCL, beyond the `__spirv_*` builtins.
//!
//! | Module | What it reads |
//! |---|---|
//! | [`accuracy`] | `llvm.fpbuiltin.*`, which is arithmetic with a stated greatest error |
//! | [`annotations`] | Cache hints and other decorations that are spelled as annotations |
//! | [`explicit_simd`] | ESIMD's vectors of any length, and its variables of one thread |
//! | [`gathers`] | ESIMD's loads and stores through vectors of pointers |
//! | [`requests`] | Attributes and metadata on functions and variables, for the emitter |
//!
//! All but the last make up the pass [`read_conventions`]. It leaves plain IR, in which a request
//! is a `!spirv.Decorations`. Each step looks at the declarations first, so other modules pay
//! nothing.

mod accuracy;
mod annotations;
mod decorate;
mod explicit_simd;
mod gathers;
pub(crate) mod requests;

use llspv_ir::{ConstantKind, MdKind, Module, Result};
use llspv_passes::Context;
use llspv_spirv::Decoration;

pub(crate) use self::explicit_simd::{has_simd_variable, is_explicit_simd};
use crate::space;

/// The attribute with which a SYCL compiler marks its kernels and the functions that it exports.
const MODULE_ID: &str = "sycl-module-id";

/// How many decorations one list may have. Any number of values may share it.
pub(crate) const MOST_DECORATIONS: usize = 64;

pub(crate) fn read_conventions(module: &mut Module, cx: &mut Context) -> Result<()> {
    if is_sycl(module) {
        leave_local_memory_undefined(module);
    }
    mark_device_globals(module);
    explicit_simd::read(module, cx)?;
    gathers::keep_whole(module, cx)?;
    accuracy::lower(module, cx)?;
    annotations::read(module, cx)
}

/// Whether this module or the [`requests`] read the attribute `"key"="…"`.
pub(super) fn reads_attribute(key: &[u8]) -> bool {
    key.starts_with(b"VC") || key == MODULE_ID.as_bytes() || key == accuracy::MAX_ERROR.as_bytes()
}

/// Whether a SYCL compiler wrote the module.
pub(crate) fn is_sycl(module: &Module) -> bool {
    module.symbols.find(MODULE_ID.as_bytes()).is_some()
}

/// Marks each `device_global` as one that the host may write. It then stays in global memory,
/// even if it is `static` and no code writes or uses it.
fn mark_device_globals(module: &mut Module) {
    const HOST_ACCESS: [Decoration; 2] =
        [Decoration::HostAccessDraftINTEL, Decoration::HostAccessINTEL];
    for global in module.globals.keys() {
        let Some(list) = module.globals[global].attachments.get(MdKind::Decorations) else {
            continue;
        };
        let nodes = module.metadata.items(list).iter().take(MOST_DECORATIONS).flatten();
        let mut numbers = nodes.filter_map(|&node| u32::try_from(module.md_integer(node, 0)?).ok());
        if numbers.any(|number| HOST_ACCESS.contains(&Decoration(number))) {
            module.globals[global].externally_initialized = true;
        }
    }
}

/// Drops the zeros that C++ gives a static variable in local memory, such as a `work_group_static`,
/// and those with which a sanitizer pads one. SYCL promises nothing about that memory, and storing
/// them would cost each kernel a barrier.
fn leave_local_memory_undefined(module: &mut Module) {
    for global in module.globals.values_mut().filter(|global| global.space == space::LOCAL) {
        let constants = &module.constants;
        let is_blank = |value| constants.is_zero(value) || constants.is_undefined(value);
        let has_no_data = |value| match &constants[value].kind {
            ConstantKind::Aggregate(members) => members.iter().copied().all(is_blank),
            _ => is_blank(value),
        };
        if global.initializer.is_some_and(has_no_data) {
            global.initializer = Some(module.constants.undef(global.value_type));
        }
    }
}
