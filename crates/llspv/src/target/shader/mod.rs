//! The Vulkan target: compute shaders with logical addressing and structured control flow.
//!
//! A shader is much further from LLVM IR than a kernel is. It has no pointer arithmetic, cannot
//! keep pointers or handles in memory, and must nest its branches. So every function of a shader is
//! rebuilt, whereas most functions of a kernel are not touched. [`PASSES`] lists the steps, and
//! [`Shader`] carries what they find out to the emitter. OpenCL and SYCL [`kernels`] have a list of their own,
//! which ends in the same steps.

mod address;
pub(crate) mod emit;
mod expand;
mod handle_globals;
mod inlining;
pub(crate) mod kernels;
mod layout;
mod legality;
mod local_initializers;
mod lowering;
mod resources;
mod split_i64;
mod split_tables;
mod widths;

use llspv_ir::{
    Access, EntitySet, Fault, Func, Global, Module, Ordering, Result, SecondaryMap, Site, SyncScope,
};
use llspv_passes::opaque::Opaque;
use llspv_passes::{self as passes, Constructs, Context, InlinedOrigins, Pass, Recursion};
use rustc_hash::FxHashMap;

use self::kernels::Kernels;
use self::legality::MOST_LANES;
pub(crate) use self::legality::legality;
use self::resources::ConstantBuffers;
use crate::source::hlsl::entries::{self, EntryPoint};
use crate::source::hlsl::intrinsics::Intrinsics;
use crate::source::hlsl::{constant_buffers, module_flags};
use crate::source::opencl::builtins::{self, Builtins};
use crate::target::spirv::argument_text::check_argument_text;

/// The passes for shaders, in order.
///
/// Logical addressing comes after the passes that expand operations, because they leave it only
/// simple accesses, copies and fills. It comes before type legalisation, because it may make values
/// of any type.
pub(crate) const PASSES: &[Pass<Shader>] = &[
    Pass::with_state("read-hlsl-conventions", read_hlsl_conventions),
    Pass::new("resolve-symbols", passes::resolve_symbols),
    Pass::with_state("global-dce", global_dce),
    Pass::new("check-argument-text", check_argument_text),
    Pass::with_state("initialize-local-memory", local_initializers::initialize),
    Pass::new("legalize-allocas", passes::legalize_allocas),
    Pass::new("expand-operations", passes::expand_operations),
    Pass::new("expand-traps", passes::expand_traps),
    Pass::with_state("global-dce", global_dce),
    Pass::with_state("inline", inline),
    Pass::with_state("localize-handle-globals", handle_globals::localize),
    Pass::with_state("expand-shader-operations", expand::expand),
    Pass::with_state("mem2reg", mem2reg),
    Pass::new("legalize-freeze", passes::legalize_freeze),
    Pass::with_state("logical-addressing", address::resolve),
    Pass::with_state("dce", dce),
    Pass::with_state("split-tables", split_tables::split_tables),
    Pass::with_state("choose-int-widths", choose_int_widths),
    Pass::new("legalize-types", passes::legalize_types),
    Pass::new("split-switches", passes::split_switches),
    Pass::with_state("global-dce", global_dce),
    Pass::with_state("dce", dce),
    Pass::with_state("split-i64", split_i64::split),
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
    /// The builtins that the module declares. A shader may call only those that make specialisation
    /// constants.
    pub builtins: Builtins,
    /// The binding of each global that logical addressing has made for a descriptor in use.
    pub bindings: FxHashMap<Global, Binding>,
    /// The selections and loops that the structuriser has found in each function.
    pub constructs: SecondaryMap<Func, Constructs>,
    /// Leads from inlined instructions back to the input. It is filled in after the last pass.
    pub inlined: InlinedOrigins,
    /// `None` unless the module has kernels of OpenCL or SYCL.
    kernels: Option<Box<Kernels>>,
    buffers: ConstantBuffers,
    /// Whether the source may have 16-bit types, even if the optimiser has left none.
    has_16_bit_types: bool,
    /// The definitions that the entry points reach, each after those that it calls.
    functions: Vec<Func>,
    /// Whether the source seems to need the full product of two 32-bit integers, in which case
    /// `i64` is not split.
    has_64_bit_product: bool,
}

/// Where the variable of a descriptor is bound.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub set: u32,
    pub number: u32,
    pub is_writable: bool,
    /// Whether another variable has the same binding, and one of them is writable.
    pub is_aliased: bool,
}

/// Reads what the front end has put in attributes, names and metadata. It changes no code.
fn read_hlsl_conventions(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    shader.entries = entries::find(module, &mut cx.warnings)?;
    shader.intrinsics.find_from(module, 0)?;
    shader.has_16_bit_types = module_flags::has_16_bit_types(module);
    let declared = constant_buffers::find(module);
    shader.buffers = ConstantBuffers::lay_out(module, &declared)?;
    Ok(())
}

/// Removes what the entry points do not reach, and lists the functions that remain.
fn global_dce(module: &mut Module, _: &mut Context, shader: &mut Shader) -> Result<()> {
    let reached = passes::global_dce(module, shader.entries.iter().map(|entry| entry.func));
    shader.functions = reached.map_err(|Recursion(cycle)| {
        let name = |&func| format!("`{}`", module.function_name(func).escape_ascii());
        let calls =
            Vec::from_iter(cycle[1..].iter().chain(&cycle[..1]).map(name)).join(", which calls ");
        let message = format!("Vulkan does not allow recursion: {} calls {calls}", name(&cycle[0]));
        Fault::unsupported(message).at(Site::Function(cycle[0]))
    })?;
    Ok(())
}

/// Inlines the functions that [`inlining`] chooses.
fn inline(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    let (chosen, first_new) =
        (inlining::functions_to_inline(module, &cx.legality, shader), module.functions.len());
    shader.functions = passes::inline(module, cx, &shader.functions, |func| chosen.contains(func))?;
    // The inliner may have declared an intrinsic that makes convergence tokens.
    shader.intrinsics.find_from(module, first_new)
}

/// Turns local variables into SSA values, so that pointers and handles need not be kept in memory.
fn mem2reg(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    let (opaque, is_pure) = (Opaque::of(module), |func| shader.intrinsics.is_pure(func));
    let promote = |&func| passes::mem2reg(module, &mut cx.rewriter, func, &opaque, &is_pure);
    shader.functions.iter().try_for_each(promote)
}

/// Removes dead code. The code that is left decides which resources the shader declares.
fn dce(module: &mut Module, _: &mut Context, shader: &mut Shader) -> Result<()> {
    let mut pure = EntitySet::new();
    for func in module.functions.keys().filter(|&func| module.functions[func].body.is_none()) {
        if shader.intrinsics.is_pure(func)
            || shader.kernels.as_ref().is_some_and(|it| it.is_pure(module, func))
        {
            pure.insert(func);
        }
    }
    shader.functions.iter().for_each(|&func| passes::dce(module, func, &|it| pure.contains(it)));
    Ok(())
}

/// Notes which optional widths of integer the shader needs, before type legalisation adds
/// arithmetic of its own. The device is then not asked for any other width.
fn choose_int_widths(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    cx.legality.int_widths = widths::needed_widths(module) | 32 | 64;
    shader.has_64_bit_product = split_i64::has_64_bit_product(module, &shader.functions);
    Ok(())
}

/// Gives each function structured control flow, and keeps its constructs for the emitter.
fn structurize(module: &mut Module, _: &mut Context, shader: &mut Shader) -> Result<()> {
    for &func in &shader.functions {
        shader.constructs[func] = passes::structurize(module, func)?;
    }
    Ok(())
}

/// Makes an access atomic as HLSL's operations are: across the device, and without ordering any
/// other access.
fn relaxed(access: impl Into<Access>) -> Access {
    Access { ordering: Ordering::Monotonic, scope: SyncScope::Device, ..access.into() }
}
