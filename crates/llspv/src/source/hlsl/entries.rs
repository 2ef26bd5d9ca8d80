//! Finds a shader module's entry points, and reads the attributes that describe them.
//!
//! ```text
//! [numthreads(8, 4, 1)] void main()    ; HLSL
//! define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1"
//! ```

use llspv_ir::{Fault, Func, Module, Result, Site};

/// The entry point of a compute shader.
#[derive(Clone, Copy)]
pub(crate) struct EntryPoint {
    pub func: Func,
    pub work_group_size: [u32; 3],
    /// Whether the source asks that lanes which have diverged run together again as early as they
    /// can.
    pub reconverges_maximally: bool,
}

/// Parses a list such as `8,4,1`.
fn three_numbers(text: &[u8]) -> Option<[u32; 3]> {
    let numbers = str::from_utf8(text).ok()?.split(',').map(|number| number.parse().ok());
    numbers.collect::<Option<Vec<u32>>>()?.try_into().ok()
}

/// Returns the size of sub-group that `[WaveSize(least, most, preferred)]` asks for: the preferred
/// size if it gives one, and otherwise the least.
pub(crate) fn wave_size(module: &Module, func: Func) -> Option<u32> {
    let [least, _, preferred] = three_numbers(
        module.string_attribute(module.functions[func].attributes, "hlsl.wavesize")?,
    )?;
    Some(least.max(preferred))
}

/// Returns the entry points, and warns of each that has a wave size. It fails if the module has
/// none, has an OpenCL kernel beside its shaders, or has a shader of another stage than compute.
pub fn find(module: &Module, warnings: &mut Vec<Fault>) -> Result<Vec<EntryPoint>> {
    let mut entries = Vec::new();
    for (func, function) in &module.functions {
        let site = Site::Function(func);
        if function.is_kernel() {
            return Err(
                Fault::unsupported("a module of shaders cannot have an OpenCL kernel too").at(site)
            );
        }
        if let Some(stage) = module
            .string_attribute(module.functions[func].attributes, "hlsl.shader")
            .filter(|_| function.body.is_some())
        {
            entries.push(entry_point(module, func, stage).map_err(|fault| fault.at(site))?);
            if let Some(size) = wave_size(module, func) {
                let advice = format!("create the pipeline with a `requiredSubgroupSize` of {size}");
                let warning = Fault::unsupported("a SPIR-V shader cannot state its wave size");
                warnings.push(warning.note(advice).at(site));
            }
        }
    }
    if entries.is_empty() {
        return Err(Fault::unsupported(
            "the module has no entry point, and Vulkan links no libraries",
        )
        .note("an entry point has the attribute `\"hlsl.shader\"=\"compute\"`"));
    }
    Ok(entries)
}

fn entry_point(module: &Module, func: Func, stage: &[u8]) -> Result<EntryPoint> {
    if stage != b"compute" {
        return Err(unsupported_stage(stage));
    }
    if module.signature(func) != (llspv_ir::Type::VOID, &[]) {
        return Err(Fault::unsupported("an entry point can have no parameter and no result"));
    }
    let is_size = |size: &[u32; 3]| {
        size.iter().try_fold(1_u32, |all, &one| all.checked_mul(one)).is_some_and(|all| all > 0)
    };
    let size = module
        .string_attribute(module.functions[func].attributes, "hlsl.numthreads")
        .and_then(three_numbers)
        .filter(is_size);
    let malformed = || Fault::invalid("`\"hlsl.numthreads\"` must be three positive numbers");
    let reconvergence =
        module.string_attribute(module.functions[func].attributes, "enable-maximal-reconvergence");
    Ok(EntryPoint {
        func,
        work_group_size: size.ok_or_else(malformed)?,
        reconverges_maximally: reconvergence == Some(b"true"),
    })
}

/// Makes the error for a stage other than compute, such as `pixel`.
pub(crate) fn unsupported_stage(stage: &[u8]) -> Fault {
    Fault::unsupported(format!(
        "{} shaders are not supported: llspv compiles compute shaders",
        stage.escape_ascii()
    ))
}
