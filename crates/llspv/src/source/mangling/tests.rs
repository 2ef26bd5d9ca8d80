//! Tests the Itanium demangler against `cpp_demangle`, and on OpenCL's extensions and malformed
//! names.

use super::*;

/// Spells a type the way that `cpp_demangle` does, with address spaces as `@n`.
fn spell(ty: SourceType) -> String {
    if let Some((pointee, AddressSpace(space))) = ty.pointee() {
        let space = if space == 0 { String::new() } else { format!("@{space}") };
        return format!("{}{space}*", spell(pointee));
    }
    let base = match ty.base {
        Base::Int { bits, signed } => {
            let name = ["char", "short", "int", "long"][bits.ilog2() as usize - 3];
            format!("{}{name}", if signed { "" } else { "unsigned " })
        }
        Base::Float(kind) => kind.keyword().to_owned(),
        Base::Named(name) => name.escape_ascii().to_string(),
        other => format!("{other:?}").to_lowercase(),
    };
    if ty.lanes == 1 { base } else { format!("{base} __vector({})", ty.lanes) }
}

fn prototype(symbol: &str) -> Option<String> {
    let Demangled { name, params, .. } = demangle(symbol.as_bytes())?;
    let params: Vec<_> = params?.into_iter().map(spell).collect();
    Some(format!("{}({})", name.escape_ascii(), params.join(", ")))
}

#[test]
fn plain_names_agree_with_another_demangler() {
    for symbol in [
        "_Z12get_work_dimv",
        "_Z5clampDv4_fS_S_",
        "_Z6selectDv2_dS_Dv2_m",
        "_Z6remquoDv8_fS_PDv8_i",
        "_Z1fPiPS_S0_S_",
        "_Z1f1A1BPS0_S1_S_",
        "_Z1fbchstijlmfd",
        "_Z1fP1aP1bP1cP1dP1eP1fP1gSA_SB_SC_",
    ] {
        let oracle = cpp_demangle::Symbol::new(symbol).unwrap().demangle().unwrap();
        assert_eq!(prototype(symbol), Some(oracle));
    }
}

#[test]
fn qualifiers_scopes_and_templates_keep_substitutions_in_step() {
    for (symbol, expected) in [
        ("_Z1fPU3AS1VKfS0_PU3AS3Dh", "f(float@1*, float@1*, half@3*)"),
        ("_Z1fPU3AS4VU7_AtomiciPU3AS4iS1_S3_", "f(int@4*, int@4*, int@4*, int@4*)"),
        ("_Z1fPU8CLglobalPU7CLlocalc", "f(char@3*@1*)"),
        ("_Z1f14ocl_image2d_ro11ocl_samplerS0_", "f(ocl_image2d_ro, ocl_sampler, ocl_sampler)"),
        ("_Z1fU13block_pointerFvPvzES1_", "f(block, block)"),
        ("_Z1fN5__spv5Scope4FlagES1_S0_", "f(Flag, Flag, Scope)"),
        ("_Z1fI1APvET0_T_S0_S2_S3_", "f(A, A, void*, A)"),
        ("_ZN2ns1CIiLi3EE3runIfEEvT_PS1_", "run(float, C*)"),
        ("_Z1fSt5arrayIiLm2EES0_S_IfLm1EES1_", "f(array, array, array, array)"),
        ("_Z1fPi5orderS1_", "f(int*, order, order)"),
        ("_Z6printfPU3AS2Kcz", "printf(char@2*)"),
        ("_ZL3absDF16_.1", "abs(half)"),
        ("_Z1fPPPPi", "f(other*)"),
    ] {
        assert_eq!(prototype(symbol).as_deref(), Some(expected), "{symbol}");
    }
}

#[test]
fn malformed_names_have_no_parameters() {
    let deep = format!("_Z1f{}i", "P".repeat(100_000));
    for symbol in ["main", "_Z", "_Z9f", "_Z1f", "_Z1fS_", "_Z1fT_", "_Z1fDv4", "_ZN1a", &deep] {
        assert_eq!(prototype(symbol), None);
    }
}
