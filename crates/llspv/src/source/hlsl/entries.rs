//! The entry points of a shader module, and the functions that they reach.

use llspv_ir::{Fault, Func, Module, Result, Site};

#[derive(Clone, Copy)]
pub(crate) struct EntryPoint {
    pub func: Func,
    pub work_group_size: [u32; 3],
    pub reconverges_maximally: bool,
}

fn attribute<'m>(module: &'m Module, func: Func, key: &str) -> Option<&'m [u8]> {
    let strings = &module.attributes.of_function(module.functions[func].attributes).strings;
    let entry = strings.iter().find(|entry| &module.symbols[entry.0] == key.as_bytes())?;
    Some(&module.symbols[entry.1])
}

fn three_numbers(text: &[u8]) -> Option<[u32; 3]> {
    let numbers = str::from_utf8(text).ok()?.split(',').map(|number| number.parse().ok());
    numbers.collect::<Option<Vec<u32>>>()?.try_into().ok()
}

/// The size of sub-group that `[WaveSize]` asks for: the preferred one, or else the least.
pub(crate) fn wave_size(module: &Module, func: Func) -> Option<u32> {
    let [least, _, preferred] = three_numbers(attribute(module, func, "hlsl.wavesize")?)?;
    Some(least.max(preferred))
}

pub fn find(module: &Module, warnings: &mut Vec<Fault>) -> Result<Vec<EntryPoint>> {
    let mut entries = Vec::new();
    for (func, function) in &module.functions {
        let site = Site::Function(func);
        if function.is_kernel() {
            return Err(
                Fault::unsupported("an OpenCL kernel cannot be compiled for Vulkan").at(site)
            );
        }
        if let Some(stage) =
            attribute(module, func, "hlsl.shader").filter(|_| function.body.is_some())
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
    let size = attribute(module, func, "hlsl.numthreads").and_then(three_numbers).filter(is_size);
    let malformed = || Fault::invalid("`\"hlsl.numthreads\"` must be three positive numbers");
    let reconvergence = attribute(module, func, "enable-maximal-reconvergence");
    Ok(EntryPoint {
        func,
        work_group_size: size.ok_or_else(malformed)?,
        reconverges_maximally: reconvergence == Some(b"true"),
    })
}

pub(crate) fn unsupported_stage(stage: &[u8]) -> Fault {
    Fault::unsupported(format!(
        "{} shaders are not supported: llspv compiles compute shaders",
        stage.escape_ascii()
    ))
}
