//! Chooses the functions that a shader must inline.
//!
//! Logical addressing has to see, within one function, which variable or resource each pointer and
//! handle comes from. So a function is inlined if one passes through its signature, or through a
//! global variable that it uses. As a workaround for drivers, so is a function that takes or
//! returns an empty aggregate. All other calls stay, and the driver decides about them.
//!
//! ```text
//! call void @clear(ptr %p)              =>     store i32 0, ptr %p
//! %y = call i32 @square(i32 %x)                %y = call i32 @square(i32 %x)
//! ```

use llspv_ir::{EntitySet, Func, Module};
use llspv_passes::opaque::Opaque;
use llspv_passes::{Legality, Workarounds};
use rustc_hash::FxHashSet;

use super::Shader;
use super::handle_globals::handle_globals;

/// Returns the functions that must be inlined into all their callers. An entry point is never one.
pub(super) fn functions_to_inline(
    module: &Module,
    legality: &Legality,
    shader: &Shader,
) -> EntitySet<Func> {
    let (types, opaque) = (&module.types, Opaque::of(module));
    let avoids_empty = legality.workarounds.contains(Workarounds::EMPTY_STRUCT_CALLS);
    let is_avoided = |ty| avoids_empty && types.is_aggregate(ty) && types.size(ty) == 0;
    let entries: FxHashSet<Func> = shader.entries.iter().map(|entry| entry.func).collect();
    let (mut inlined, mut uses_global) = (EntitySet::new(), EntitySet::new());
    // Each function comes after its callees, so one walk carries `uses_global` up to all callers.
    for &func in shader.functions.iter().filter(|&&func| !entries.contains(&func)) {
        let function = &module.functions[func];
        let Some(body) = &function.body else { continue };
        if !handle_globals(module, body, &opaque, &shader.buffers).is_empty()
            || module.callees(body).any(|callee| uses_global.contains(callee))
        {
            uses_global.insert(func);
        }
        if uses_global.contains(func)
            || opaque.occurs_in(function.signature)
            || types.parts(function.signature).any(is_avoided)
        {
            inlined.insert(func);
        }
    }
    inlined
}
