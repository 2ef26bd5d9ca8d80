//! Reads the module flags in which clang records how the HLSL was compiled.

use llspv_ir::Module;

/// Whether the source was compiled with `-enable-16bit-types`, as the flag `dx.nativelowprec` says.
/// The code itself cannot tell, because the optimiser may have merged every 16-bit access into a
/// wider one.
pub(crate) fn has_16_bit_types(module: &Module) -> bool {
    let flags = module.named_metadata("llvm.module.flags");
    flags.iter().any(|&flag| {
        module.md_string(flag, 1) == Some(b"dx.nativelowprec")
            && module.md_integer(flag, 2) != Some(0)
    })
}
