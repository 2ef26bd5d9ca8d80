//! Decides which kind of SPIR-V a module is compiled to, from its triple and the options.
//!
//! The triple gives the target and the size of a pointer, and may name a version of SPIR-V and an
//! environment. The options override the version and the environment, and allow extensions. Three
//! versions result, none of which exceeds the environment's limit:
//!
//! - The highest is that of the options, or else the triple's, or else the latest.
//! - The lowest is the triple's, or else 1.0. It is capped by the highest.
//! - Hints may raise the version only as far as the options or the triple name.
//!
//! Where neither names a version, that of a SPIR-V input counts as the options'. Kernels for Vulkan ignore the
//! versions of the triple and of the input, and their lowest is 1.5.

use llspv_ir::{DataLayout, Fault, Module, Result, Type};
use llspv_spirv::{AddressingModel, Extension, Target, Version};

use crate::environment::Environment;
use crate::options::{DebugInfoVersion, Options};
use crate::source::amd;
use crate::source::hlsl::entries::unsupported_stage;
use crate::space;

/// The data layout of SPIR targets, without the size of a pointer. Vectors are aligned to their
/// size.
const SPIR_LAYOUT: &str = "e-i64:64";

/// What a module is compiled for.
pub(crate) struct Platform {
    /// The versions, extensions and capabilities that the output may use.
    pub target: Target,
    pub addressing: AddressingModel,
    /// The integer type that is as wide as a pointer.
    pub size_type: Type,
    /// Whether the module is for Vulkan, and has kernels of OpenCL or SYCL in place of shaders.
    pub has_kernels_for_vulkan: bool,
    /// Whether the module is for AMD's HIP runtime, which has conventions of its own.
    pub is_amd: bool,
    /// The instruction set for debug information, if the output has more of that than lines.
    pub debug_info: Option<DebugInfoVersion>,
}

/// The extensions that a group such as `+all` does not allow. The drivers of other vendors, or the
/// validator, refuse them, and llspv would use them where a module can do without.
const ONLY_BY_NAME: [Extension; 4] = [
    Extension::SPV_AMD_weak_linkage,
    Extension::SPV_INTEL_global_variable_decorations,
    Extension::SPV_INTEL_subgroup_requirements,
    Extension::SPV_INTEL_vector_compute,
];

/// The extensions that every release of AMD's runtime reads, and that its triple therefore allows.
const AMD_EXTENSIONS: [Extension; 7] = [
    Extension::SPV_EXT_shader_atomic_float_add,
    Extension::SPV_EXT_shader_atomic_float16_add,
    Extension::SPV_EXT_shader_atomic_float_min_max,
    Extension::SPV_INTEL_function_pointers,
    Extension::SPV_INTEL_inline_assembly,
    Extension::SPV_INTEL_kernel_attributes,
    Extension::SPV_INTEL_variable_length_array,
];

/// The generator's word by which AMD's runtime knows a module that follows its conventions.
const AMD_GENERATOR: u32 = 0xffff;

/// The extensions that a shader may always use. Each is declared only if the source uses the
/// feature that it stands for.
const SHADER_EXTENSIONS: [Extension; 3] = [
    Extension::SPV_EXT_shader_image_int64,
    Extension::SPV_KHR_compute_shader_derivatives,
    Extension::SPV_KHR_maximal_reconvergence,
];

/// The extensions that kernels for Vulkan need. Only the first is not a part of SPIR-V 1.5.
const KERNEL_EXTENSIONS: [Extension; 3] = [
    Extension::SPV_KHR_non_semantic_info,
    Extension::SPV_KHR_float_controls,
    Extension::SPV_KHR_physical_storage_buffer,
];

impl Platform {
    /// Returns the platform of `module`, and sets the module's triple and data layout to match it.
    pub fn of(module: &mut Module, options: &Options) -> Result<Self> {
        if let Some(triple) = &options.triple {
            module.triple = module.symbols.intern(triple.as_bytes());
        }
        let has_shader = module.symbols.find(b"hlsl.shader").is_some();
        let triple =
            Triple::parse(&module.symbols[module.triple], options.environment, has_shader)?;
        let mut extensions = options.usable_extensions();
        let unnamed = ONLY_BY_NAME.into_iter().filter(|&it| !options.named_extensions.contains(it));
        unnamed.for_each(|extension| extensions.remove(extension));
        let is_amd = amd::is_for_amd(module);
        if is_amd {
            AMD_EXTENSIONS.into_iter().for_each(|extension| extensions.insert(extension));
        }
        if triple.addressing == AddressingModel::Logical {
            SHADER_EXTENSIONS.into_iter().for_each(|extension| extensions.insert(extension));
            module.types.set_padding_name(module.symbols.intern(b"spirv.Padding"));
        }
        let stated = architecture(
            module.symbols[module.triple].split(|&byte| byte == b'-').next().unwrap_or_default(),
        );
        let stated = stated.map_or(AddressingModel::Logical, |stated| stated.0);
        let has_kernels_for_vulkan = triple.addressing == AddressingModel::Logical
            && !has_shader
            && (stated != AddressingModel::Logical
                || module.functions.values().any(|it| it.is_kernel()));
        if has_kernels_for_vulkan {
            KERNEL_EXTENSIONS.into_iter().for_each(|extension| extensions.insert(extension));
            if stated == AddressingModel::Physical32 {
                return Err(Fault::unsupported(
                    "a kernel for Vulkan needs 64-bit pointers, to hold device addresses",
                )
                .note("compile it for spir64"));
            }
        }
        let size_type =
            if triple.addressing == AddressingModel::Physical32 { Type::I32 } else { Type::I64 };
        settle_layout(module, size_type)?;
        let (version, environment) = (triple.version, triple.environment.map(Environment::limits));
        let inherited =
            options.input_version.filter(|_| version.is_none() && !has_kernels_for_vulkan);
        let named_version = options.max_version.map(|version| version.0).or(inherited);
        let version = version.filter(|_| !has_kernels_for_vulkan);
        let max_version = (named_version.or(version).unwrap_or(Version::LATEST))
            .min(environment.map_or(Version::LATEST, |environment| environment.max_version));
        let target = Target {
            min_version: version
                .max(has_kernels_for_vulkan.then_some(Version::V1_5))
                .map_or(Version::V1_0, |version| version.min(max_version)),
            max_version,
            hint_version: named_version.map_or(Version::V1_0, |version| version.min(max_version)),
            extensions,
            avoided_capabilities: options.avoided_capabilities.clone(),
            environment,
            generator: if is_amd { AMD_GENERATOR } else { 0 },
        };
        Ok(Self {
            target,
            addressing: triple.addressing,
            size_type,
            has_kernels_for_vulkan,
            is_amd,
            debug_info: None,
        })
    }

    pub fn is_vulkan(&self) -> bool {
        self.addressing == AddressingModel::Logical
    }

    /// Whether the input has shaders, as opposed to kernels for OpenCL or for Vulkan.
    pub fn is_for_shaders(&self) -> bool {
        self.is_vulkan() && !self.has_kernels_for_vulkan
    }
}

/// What a target triple says.
struct Triple {
    addressing: AddressingModel,
    version: Option<Version>,
    environment: Option<Environment>,
}

impl Triple {
    /// Parses a triple such as `spirv64v1.4-unknown-unknown` or
    /// `spirv1.6-unknown-vulkan1.3-compute`.
    ///
    /// `asked` is the environment of the options, which overrides the triple's. A Vulkan
    /// environment also makes Vulkan the target. A plain `spirv` for no such environment is for
    /// kernels with 64-bit pointers, unless the module has a shader.
    fn parse(text: &[u8], asked: Option<Environment>, has_shader: bool) -> Result<Self> {
        let words: Vec<&[u8]> = text.split(|&byte| byte == b'-').collect();
        let vulkan = words.iter().position(|word| word.starts_with(b"vulkan"));
        let is_asked_for_vulkan = asked.is_some_and(Environment::is_vulkan);
        let architecture = match words[0] {
            b"" if is_asked_for_vulkan => Some((AddressingModel::Logical, None)),
            name => architecture(name),
        };
        let is_vulkan = is_asked_for_vulkan || vulkan.is_some();
        let is_known = |it: &(AddressingModel, _)| {
            is_vulkan || it.0 != AddressingModel::Logical || !has_shader
        };
        let Some((addressing, version)) = architecture.filter(is_known) else {
            let what = match text {
                [] => "the module has no target triple".to_owned(),
                _ => format!("the module is for `{}`", text.escape_ascii()),
            };
            let known = "llspv compiles for spir, spir64, spirv32, spirv64, spirv-unknown-vulkan and nvptx64";
            return Err(Fault::unsupported(format!("{what}, and {known}")));
        };
        if !is_vulkan {
            let is_plain = addressing == AddressingModel::Logical;
            let addressing = if is_plain { AddressingModel::Physical64 } else { addressing };
            return Ok(Self { addressing, version, environment: asked });
        }
        if let Some(other) = asked.filter(|_| !is_asked_for_vulkan) {
            return Err(Fault::unsupported(format!(
                "the module is for Vulkan, not for {}",
                other.limits().name
            )));
        }
        let (system, stage) = vulkan.map_or((&[][..], None), |at| (words[at], words.get(at + 1)));
        if let Some(stage) =
            stage.filter(|stage| !matches!(**stage, b"compute" | b"library" | b"unknown"))
        {
            return Err(unsupported_stage(stage));
        }
        let (environment, version) = match system {
            b"vulkan1.0" | b"vulkan1.1" => {
                (Environment::Vulkan1_2, version.or(Some(Version::V1_3)))
            }
            b"vulkan1.2" => (Environment::Vulkan1_2, version),
            _ => (Environment::Vulkan1_3, version),
        };
        Ok(Self {
            addressing: AddressingModel::Logical,
            version,
            environment: asked.or(Some(environment)),
        })
    }
}

/// Parses the first component of a triple, such as `spir64` or `spirv64v1.4`.
fn architecture(name: &[u8]) -> Option<(AddressingModel, Option<Version>)> {
    use AddressingModel as A;
    let (addressing, rest): (_, &[u8]) = match (name, name.strip_prefix(b"spirv")) {
        (b"spir", _) => (A::Physical32, b""),
        (b"spir64" | b"spir64_gen" | b"spir64_x86_64", _) => (A::Physical64, b""),
        (_, Some([b'3', b'2', rest @ ..])) => (A::Physical32, rest),
        (_, Some([b'6', b'4', rest @ ..])) => (A::Physical64, rest),
        (_, rest) => (A::Logical, rest?),
    };
    match *rest {
        [] => Some((addressing, None)),
        [b'v', b'1', b'.', minor] | [b'1', b'.', minor] => {
            Some((addressing, Some(Version::from_minor(minor.checked_sub(b'0')?)?)))
        }
        _ => None,
    }
}

/// Makes the data layout's pointers as wide as `size_type`, because the driver goes by the triple.
/// A module without a layout gets [`SPIR_LAYOUT`].
///
/// It is an error if the layout is big-endian, pads `i64`, or gives OpenCL's address spaces
/// pointers of different sizes.
fn settle_layout(module: &mut Module, size_type: Type) -> Result<()> {
    let bits = module.types.bits(size_type) as u32;
    super::common::check_layout(module)?;
    let layout = module.types.data_layout();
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
