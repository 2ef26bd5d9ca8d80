//! The machine that a module is for: what its triple and the options say together.

use llspv_ir::{DataLayout, Fault, Module, Result, Type};
use llspv_spirv::{AddressingModel, Target, Version};

use crate::writer::space;
use crate::{Environment, Options};

/// The layout of SPIR targets, less the size of a pointer. Vectors are aligned to their size.
const SPIR_LAYOUT: &str = "e-i64:64";

pub(crate) struct Platform {
    pub target: Target,
    pub addressing: AddressingModel,
    pub size_type: Type,
}

impl Platform {
    /// Also gives the module the data layout of its triple, if it has none.
    pub fn of(module: &mut Module, options: &Options) -> Result<Self> {
        if let Some(triple) = &options.triple {
            module.triple = module.symbols.intern(triple.as_bytes());
        }
        let triple = &module.symbols[module.triple];
        let (size_type, version) = parse_triple(triple).ok_or_else(|| {
            let what = match triple {
                [] => "the module has no target triple".to_owned(),
                _ => format!("the module is for `{}`", triple.escape_ascii()),
            };
            Fault::unsupported(format!(
                "{what}, and llspv compiles for spir, spir64, spirv32 and spirv64"
            ))
        })?;
        settle_layout(module, size_type)?;
        let environment = options.environment.map(Environment::limits);
        let named_version = options.max_version.map(|version| version.0);
        let max_version = (named_version.or(version).unwrap_or(Version::LATEST))
            .min(environment.map_or(Version::LATEST, |environment| environment.max_version));
        let target = Target {
            min_version: version.map_or(Version::V1_0, |version| version.min(max_version)),
            max_version,
            hint_version: named_version.map_or(Version::V1_0, |version| version.min(max_version)),
            extensions: options.usable_extensions(),
            avoided_capabilities: options.avoided_capabilities.clone(),
            environment,
        };
        let addressing = if size_type == Type::I32 {
            AddressingModel::Physical32
        } else {
            AddressingModel::Physical64
        };
        Ok(Self { target, addressing, size_type })
    }
}

/// The type of `size_t`, and the version that a triple such as `spirv64v1.4-unknown-unknown` names.
fn parse_triple(triple: &[u8]) -> Option<(Type, Option<Version>)> {
    let (size_type, rest): (_, &[u8]) = match triple.split(|&byte| byte == b'-').next()? {
        b"spir" => (Type::I32, b""),
        b"spir64" | b"spir64_gen" | b"spir64_x86_64" => (Type::I64, b""),
        [b's', b'p', b'i', b'r', b'v', b'3', b'2', rest @ ..] => (Type::I32, rest),
        [b's', b'p', b'i', b'r', b'v', b'6', b'4', rest @ ..] => (Type::I64, rest),
        _ => return None,
    };
    match rest {
        [] => Some((size_type, None)),
        &[b'v', b'1', b'.', minor] => {
            Some((size_type, Some(Version::from_minor(minor.checked_sub(b'0')?)?)))
        }
        _ => None,
    }
}

/// The triple decides the size of a pointer, as it does for the driver.
fn settle_layout(module: &mut Module, size_type: Type) -> Result<()> {
    let bits = module.types.bits(size_type) as u32;
    let layout = module.types.data_layout();
    if layout.big_endian {
        return Err(Fault::unsupported("a big-endian data layout is not supported"));
    }
    if layout.text().is_empty() || layout.pointer_bits(space::PRIVATE) != bits {
        let rest = Some(layout.text()).filter(|text| !text.is_empty()).unwrap_or(SPIR_LAYOUT);
        let text = format!("{}-p:{bits}:{bits}", rest.trim_end_matches('-'));
        let layout = DataLayout::parse(text.as_bytes())
            .map_err(|error| Fault::invalid(error.to_string()))?;
        module.types.set_data_layout(layout);
    }
    let layout = module.types.data_layout();
    match (1..=space::HOST.0)
        .find(|&space| layout.pointer_bits(llspv_ir::AddressSpace(space)) != bits)
    {
        Some(space) => Err(Fault::unsupported(format!(
            "pointers to address space {space} must have {bits} bits, like all others"
        ))),
        None => Ok(()),
    }
}
