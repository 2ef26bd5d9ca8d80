//! SPIR-V for Vulkan: compute shaders with logical addressing and structured control flow.
//!
//! A shader is much further from LLVM IR than a kernel is. It has no pointer arithmetic, cannot keep
//! pointers or handles in memory, and must nest its branches. So every function is rebuilt, where
//! most functions of a kernel are not touched.

mod address;
pub(crate) mod emit;
mod expand;
mod halves;
mod handle_globals;
mod inlining;
mod layout;
mod legality;
pub(crate) mod lowering;
mod resources;
mod widths;

use llspv_ir::{
    Access, Fault, Func, Global, Module, Ordering, Result, SecondaryMap, Site, SyncScope,
};
use llspv_passes::opaque::Opaque;
use llspv_passes::{self as passes, Constructs, Context, InlinedOrigins, Pass, Recursion};
use rustc_hash::FxHashMap;

use self::legality::MOST_LANES;
pub(crate) use self::legality::legality;
use self::resources::ConstantBuffers;
use crate::source::hlsl::entries::{self, EntryPoint};
use crate::source::hlsl::intrinsics::Intrinsics;
use crate::source::opencl::builtins::{self, Builtins};
use crate::target::spirv::argument_text::check_argument_text;

/// The passes for shaders, in order.
///
/// Logical addressing comes between the passes on operations and the one on types. The first leave
/// only plain loads, stores, copies and fills for it, and it may make values of any type.
pub(crate) const PASSES: &[Pass<Shader>] = &[
    Pass::with_state("read-hlsl-conventions", read_hlsl_conventions),
    Pass::new("resolve-symbols", passes::resolve_symbols),
    Pass::with_state("global-dce", global_dce),
    Pass::new("check-argument-text", check_argument_text),
    Pass::new("legalize-allocas", passes::legalize_allocas),
    Pass::new("expand-operations", passes::expand_operations),
    Pass::new("expand-traps", passes::expand_traps),
    Pass::with_state("global-dce", global_dce),
    Pass::with_state("inline", inline),
    Pass::with_state("localize-handle-globals", handle_globals::localize),
    Pass::with_state("expand-shader-operations", expand::expand),
    Pass::with_state("mem2reg", mem2reg),
    Pass::with_state("logical-addressing", address::resolve),
    Pass::with_state("dce", dce),
    Pass::with_state("choose-int-widths", choose_int_widths),
    Pass::new("legalize-types", passes::legalize_types),
    Pass::new("split-switches", passes::split_switches),
    Pass::with_state("global-dce", global_dce),
    Pass::with_state("dce", dce),
    Pass::with_state("split-i64", split_i64),
    Pass::with_state("dce", dce),
    Pass::with_state("structurize", structurize),
    Pass::with_state("resolve-builtins", |module, cx, shader| {
        shader.builtins = builtins::resolve(module, &mut cx.warnings)?;
        Ok(())
    }),
];

/// What the passes find out about a shader module, for one another and for the emitter.
#[derive(Default)]
pub(crate) struct Shader {
    pub entries: Vec<EntryPoint>,
    pub intrinsics: Intrinsics,
    /// Of the builtins, a shader may call only those that make specialization constants.
    pub builtins: Builtins,
    pub bindings: FxHashMap<Global, Binding>,
    pub constructs: SecondaryMap<Func, Constructs>,
    /// Leads from inlined instructions back to the input, once the passes have run.
    pub inlined: InlinedOrigins,
    buffers: ConstantBuffers,
    /// The definitions that the entry points reach, each after those that it calls.
    functions: Vec<Func>,
    /// Whether the source itself multiplies integers of 64 bits, and so asks for them.
    has_long_product: bool,
}

/// Where the variable of a descriptor is bound.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub set: u32,
    pub number: u32,
    pub is_writable: bool,
    /// Whether another variable shows the same memory, and one of them may write it.
    pub is_aliased: bool,
}

fn read_hlsl_conventions(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    shader.entries = entries::find(module, &mut cx.warnings)?;
    shader.intrinsics.find_from(module, 0)?;
    shader.buffers = ConstantBuffers::of(module)?;
    Ok(())
}

fn global_dce(module: &mut Module, _: &mut Context, shader: &mut Shader) -> Result<()> {
    let reached = passes::global_dce(module, shader.entries.iter().map(|entry| entry.func));
    shader.functions = reached.map_err(|Recursion(func)| {
        Fault::unsupported("Vulkan does not allow recursion").at(Site::Function(func))
    })?;
    Ok(())
}

fn inline(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    let (chosen, first_new) =
        (inlining::functions_to_inline(module, &cx.legality, shader), module.functions.len());
    shader.functions = passes::inline(module, cx, &shader.functions, |func| chosen.contains(func))?;
    // The inliner may have declared an intrinsic that makes convergence tokens.
    shader.intrinsics.find_from(module, first_new)
}

fn mem2reg(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    let (opaque, is_pure) = (Opaque::of(module), |func| shader.intrinsics.is_pure(func));
    let promote = |&func| passes::mem2reg(module, &mut cx.rewriter, func, &opaque, &is_pure);
    shader.functions.iter().try_for_each(promote)
}

/// What is left after this decides which resources the shader declares.
fn dce(module: &mut Module, _: &mut Context, shader: &mut Shader) -> Result<()> {
    for &func in &shader.functions {
        passes::dce(module, func, &|callee| shader.intrinsics.is_pure(callee));
    }
    Ok(())
}

/// Notes which optional widths of integer the shader asks for, before type legalisation adds
/// arithmetic of its own. The device is then not asked for any other.
fn choose_int_widths(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    cx.legality.int_widths = widths::needed_widths(module) | 32 | 64;
    shader.has_long_product = halves::has_long_product(module, &shader.functions);
    Ok(())
}

fn split_i64(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    if shader.has_long_product || !halves::can_halve(module, &shader.functions) {
        return Ok(());
    }
    let split = |&func| cx.rewriter.rewrite(module, func, &mut halves::Halves);
    shader.functions.iter().try_for_each(split)
}

fn structurize(module: &mut Module, _: &mut Context, shader: &mut Shader) -> Result<()> {
    for &func in &shader.functions {
        shader.constructs[func] = passes::structurize(module, func)?;
    }
    Ok(())
}

/// The access of HLSL's atomic operations, which order nothing else.
fn relaxed(access: impl Into<Access>) -> Access {
    Access { ordering: Ordering::Monotonic, scope: SyncScope::Device, ..access.into() }
}
