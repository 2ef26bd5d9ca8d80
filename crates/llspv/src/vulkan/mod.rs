//! Rewrites a module of HLSL compute shaders into what Vulkan's SPIR-V can say.

mod address;
mod entries;
mod expand;
mod halves;
mod inline;
mod intrinsics;
mod layout;

mod opaque;
mod promote;
mod prune;
mod resources;
mod sources;
mod ssa;
mod structure;

use llspv_ir::{
    Access, Fault, Func, Global, Module, Ordering, Result, Rewriter, SecondaryMap, Site, SyncScope,
};
use llspv_spirv::{Target, Version};
use rustc_hash::FxHashMap;

pub(crate) use self::entries::{EntryPoint, wave_size};
use self::intrinsics::Intrinsics;
pub(crate) use self::intrinsics::{Lowering, Memory, Role, Spv};
use self::resources::ConstantBuffers;
use self::sources::Sources;
use self::structure::Constructs;
pub(crate) use self::structure::Merge;
use crate::legalize::{self, SHADER_LANES as MOST_LANES};

/// What the emitter must know of a shader module beside its IR.
#[derive(Default)]
pub(crate) struct Shader {
    pub entries: Vec<EntryPoint>,
    pub intrinsics: Intrinsics,
    pub bindings: FxHashMap<Global, Binding>,
    pub constructs: SecondaryMap<Func, Constructs>,
    sources: Sources,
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

pub(crate) fn lower(
    module: &mut Module,
    target: &Target,
    warnings: &mut Vec<Fault>,
) -> Result<Shader> {
    let mut shader = Shader::default();
    match shader.lower(module, target, warnings) {
        Ok(()) => Ok(shader),
        Err(fault) => Err(shader.place(fault)),
    }
}

impl Shader {
    fn lower(
        &mut self,
        module: &mut Module,
        target: &Target,
        warnings: &mut Vec<Fault>,
    ) -> Result<()> {
        let Self { entries, intrinsics, bindings, constructs, sources } = self;
        let rewriter = &mut Rewriter::default();
        *entries = entries::find(module, warnings)?;
        *intrinsics = Intrinsics::of(module)?;
        let buffers = ConstantBuffers::of(module)?;
        legalize::shader_symbols(module, warnings)?;
        entries::keep_reached(module, entries)?;
        legalize::shader_operations(module, rewriter)?;
        let reached = entries::keep_reached(module, entries)?;
        let functions =
            inline::inline(module, rewriter, intrinsics, (entries, &reached), &buffers, sources)?;
        let opaque = opaque::Opaque::of(module);
        let has_packed_dot = target.max_version >= Version::V1_6;
        for &func in &functions {
            expand::expand(module, rewriter, intrinsics, func, has_packed_dot)?;
            promote::promote(module, rewriter, (intrinsics, &opaque), func)
                .map_err(|fault| fault.at(Site::Function(func)))?;
        }
        let mut unbound = Vec::new();
        *bindings =
            address::resolve(module, rewriter, intrinsics, &functions, &buffers, &mut unbound)?;
        warnings.extend(unbound.into_iter().map(|warning| sources.place(warning)));
        functions.iter().for_each(|&func| prune::prune(module, intrinsics, func));
        let wants_long = halves::has_long_product(module, &functions);
        legalize::shader_types(module, rewriter)?;
        let functions = entries::keep_reached(module, entries)?;
        functions.iter().for_each(|&func| prune::prune(module, intrinsics, func));
        let is_halved = !wants_long && halves::can_halve(module, &functions);
        for func in functions {
            if is_halved {
                rewriter.rewrite(module, func, &mut halves::Halves)?;
                prune::prune(module, intrinsics, func);
            }
            constructs[func] = structure::structurize(module, func)?;
        }
        Ok(())
    }

    /// The place in the input of an instruction that may have been inlined.
    pub fn site(&self, site: Site) -> Site {
        self.sources.site(site)
    }

    pub fn place(&self, fault: Fault) -> Fault {
        self.sources.place(fault)
    }
}

/// The access of HLSL's atomic operations, which order nothing else.
fn relaxed(access: impl Into<Access>) -> Access {
    Access { ordering: Ordering::Monotonic, scope: SyncScope::Device, ..access.into() }
}
