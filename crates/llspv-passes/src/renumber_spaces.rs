//! Gives the private and the generic address space their usual numbers, in a module that has them swapped.
//!
//! AdaptiveCpp numbers the spaces as AMD's GPUs do: 0 is generic, and private memory has the number
//! that is otherwise the generic one. Its data layout says so with `A4`, which puts every `alloca`
//! there. The pass swaps the two numbers wherever they occur:
//!
//! ```text
//! %x = alloca i32, addrspace(4)
//! %p = addrspacecast ptr addrspace(4) %x to ptr
//!     =>
//! %x = alloca i32
//! %p = addrspacecast ptr %x to ptr addrspace(4)
//! ```

use llspv_ir::{DataLayout, Module, Result};

use crate::{AddressSpaces, Context};

/// Swaps the private and the generic address space, if the data layout asks for that.
pub fn renumber_address_spaces(module: &mut Module, cx: &mut Context) -> Result<()> {
    let AddressSpaces { private, generic, .. } = cx.legality.spaces;
    if module.types.data_layout().alloca_space != generic || generic == private {
        return Ok(());
    }
    let swapped = |space| match space {
        _ if space == private => generic,
        _ if space == generic => private,
        _ => space,
    };
    module.types.rename_spaces(swapped);
    module.globals.values_mut().for_each(|global| global.space = swapped(global.space));
    module.aliases.values_mut().for_each(|alias| alias.space = swapped(alias.space));
    for func in module.functions.keys() {
        let signature = module.functions[func].signature;
        let name = module.intrinsic(func).and_then(|it| it.overload_name(&module.types, signature));
        let function = &mut module.functions[func];
        function.space = swapped(function.space);
        if let Some(name) = name.filter(|_| module.types.passes_pointer(signature)) {
            function.name = module.symbols.intern(name.as_bytes());
        }
    }
    let layout = module.types.data_layout();
    let (items, program) = (layout.text().trim_end_matches('-'), swapped(layout.program_space));
    let text = format!("{items}-A{}-P{}", private.0, program.0);
    module.types.set_data_layout(DataLayout::parse(text.as_bytes()).expect("its items are valid"));
    Ok(())
}
