//! Makes the global variables that hold handles or pointers local to each entry point.
//!
//! HLSL keeps each resource in a global, which a constructor fills at the start of the entry point.
//! Vulkan cannot store a handle at all. After inlining, only entry points use those globals, and
//! each work item has its own copy of them, so they can be variables for mem2reg to remove:
//!
//! ```text
//! @Out = internal global %RWBuffer poison
//! define void @main() {                              define void @main() {
//!                                             =>       %Out = alloca %RWBuffer
//!   store target(...) %h, ptr @Out                     store target(...) %h, ptr %Out
//! ```

use llspv_ir::{
    Align, Body, Builder, CastOp, Constant, Global, Module, Result, Rewrite, Value, Visit,
};
use llspv_passes::Context;
use llspv_passes::opaque::{Opaque, Part};
use rustc_hash::FxHashMap;

use super::Shader;
use super::resources::ConstantBuffers;
use crate::space;

pub(super) fn localize(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    let opaque = &Opaque::of(module);
    for entry in &shader.entries {
        let Some(body) = &module.functions[entry.func].body else { continue };
        let pending = handle_globals(module, body, opaque, &shader.buffers);
        if !pending.is_empty() {
            let mut localizer = Localizer { opaque, pending, variables: FxHashMap::default() };
            cx.rewriter.rewrite(module, entry.func, &mut localizer)?;
        }
    }
    Ok(())
}

/// Returns the private globals with a handle or a pointer inside that a body uses, in their order
/// in the module. The handle of a constant buffer is not among them: it stands for the buffer
/// itself.
pub(super) fn handle_globals(
    module: &Module,
    body: &Body,
    opaque: &Opaque,
    buffers: &ConstantBuffers,
) -> Vec<Global> {
    let holds_handle = |&global: &Global| {
        let data = &module.globals[global];
        opaque.occurs_in(data.value_type)
            && matches!(data.space, space::PRIVATE | space::SHADER_PRIVATE)
            && !buffers.is_handle(global)
    };
    let mut globals = Vec::new();
    for inst in body.insts.keys() {
        body.for_each_operand(inst, |operand| {
            globals.extend(module.constants.global(operand).filter(holds_handle));
        });
    }
    globals.sort_unstable();
    globals.dedup();
    globals
}

/// Rewrites one entry point, replacing each use of such a global by a local variable.
struct Localizer<'a> {
    opaque: &'a Opaque,
    /// The globals that have yet to get their variables.
    pending: Vec<Global>,
    variables: FxHashMap<Global, Value>,
}

impl Rewrite for Localizer<'_> {
    fn constant(&mut self, b: &mut Builder, constant: Constant) -> Result<Value> {
        self.make_variables(b)?;
        let variable = b.module.constants.global(constant).and_then(|it| self.variables.get(&it));
        Ok(variable.copied().unwrap_or(constant.into()))
    }

    fn instruction(&mut self, b: &mut Builder, _: Visit) -> Result<Option<Value>> {
        self.make_variables(b).map(|()| None)
    }
}

impl Localizer<'_> {
    /// Makes and initialises all the variables. The first call does so, at the start of the
    /// function.
    fn make_variables(&mut self, b: &mut Builder) -> Result<()> {
        for global in std::mem::take(&mut self.pending) {
            let data = b.module.globals[global].clone();
            let variable = b.alloca(data.value_type);
            let pointer_type = b.module.types.pointer(data.space);
            self.variables.insert(global, b.cast(CastOp::AddrSpaceCast, variable, pointer_type));
            let Some(initializer) = data.initializer else { continue };
            if !b.module.constants.is_undefined(initializer) {
                for Part { path, offset, .. } in self.opaque.parts(b, data.value_type)? {
                    let value =
                        path.iter().fold(initializer.into(), |whole, &at| b.extract(whole, at));
                    let pointer = b.byte_offset(variable, offset);
                    b.store(value, pointer, Align::ONE);
                }
            }
        }
        Ok(())
    }
}
