//! Settles the triple and the data layout of the linked module.
//!
//! As in LLVM, each comes from the first unit that has one, and a different triple is only worth a
//! warning. A different layout is accepted as long as it changes nothing that is used: the rules
//! for the whole module are checked here, and each type when it is copied.

use llspv_ir::{Fault, Module, Result, Symbol};

use super::unit::Unit;

/// Returns an empty module for the units at the indices `used`, and warnings about their triples.
pub(super) fn settle(units: &[Unit], used: &[usize]) -> Result<(Module, Vec<Fault>)> {
    let used = || used.iter().map(|&index| (index, &units[index]));
    let (mut module, mut warnings) = (Module::default(), Vec::new());
    let first = &units[0].module;
    module.source_filename = module.symbols.intern(&first.symbols[first.source_filename]);

    let mut with_triples = used().filter(|(_, unit)| unit.module.triple != Symbol::EMPTY);
    if let Some((_, first)) = with_triples.next() {
        module.triple = module.symbols.intern(triple(first));
        for (index, unit) in with_triples {
            let (theirs, ours) = (triple(unit), triple(first));
            let differs = || {
                let (theirs, ours, file) = (theirs.escape_ascii(), ours.escape_ascii(), first.name);
                format!("the module is for `{theirs}`, but {file} is for `{ours}`")
            };
            match [theirs, ours].map(device) {
                [theirs, ours] if theirs == ours => {}
                [Device::Spir32, Device::Spir64] | [Device::Spir64, Device::Spir32] => {
                    let fault =
                        Fault::unsupported(differs() + ", whose pointers have another size");
                    return Err(fault.in_unit(index));
                }
                _ => warnings.push(Fault::unsupported(differs()).in_unit(index)),
            }
        }
    }

    let has_layout = |(_, unit): &(_, &Unit)| !unit.module.types.data_layout().text().is_empty();
    let Some((_, first)) = used().find(has_layout) else { return Ok((module, warnings)) };
    let ours = first.module.types.data_layout();
    for (index, unit) in used().filter(has_layout) {
        let theirs = unit.module.types.data_layout();
        let difference = if theirs.big_endian != ours.big_endian {
            "order of bytes"
        } else if theirs.alloca_space != ours.alloca_space {
            "address space for `alloca`"
        } else {
            continue;
        };
        let message =
            format!("the data layout has another {difference} than that of {}", first.name);
        return Err(Fault::unsupported(message).in_unit(index));
    }
    module.types.set_data_layout(ours.clone());
    Ok((module, warnings))
}

fn triple<'u>(unit: &'u Unit) -> &'u [u8] {
    &unit.module.symbols[unit.module.triple]
}

/// What a triple is for, regardless of its vendor and of any version.
#[derive(PartialEq)]
enum Device<'t> {
    Spir32,
    Spir64,
    Vulkan,
    Other(&'t [u8]),
}

fn device(triple: &[u8]) -> Device<'_> {
    let mut words = triple.split(|&byte| byte == b'-');
    match words.next().unwrap_or_default() {
        _ if words.any(|word| word.starts_with(b"vulkan")) => Device::Vulkan,
        name if name.starts_with(b"spir64") || name.starts_with(b"spirv64") => Device::Spir64,
        name if name == b"spir" || name.starts_with(b"spirv32") => Device::Spir32,
        name => Device::Other(name),
    }
}
