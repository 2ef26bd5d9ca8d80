//! Parses and applies the items of `--spirv-ext`, such as `+SPV_KHR_fma` or `-all`.

use std::str::FromStr;

use llspv::{Options, SpirvExtension, UnknownName};

use crate::messages::Messages;

/// The extensions that `llvm-spirv` or `llc` take, but that Khronos's grammar lacks. llspv emits
/// none of them, and accepts their names without a warning.
const UNREGISTERED: &str = "SPV_EXT_image_raw10_raw12 SPV_INTEL_arithmetic_fence \
    SPV_INTEL_bfloat16_arithmetic SPV_INTEL_complex_float_mul_div SPV_INTEL_fast_composite \
    SPV_INTEL_long_constant_composite SPV_INTEL_optimization_hints SPV_INTEL_predicated_io \
    SPV_INTEL_shader_atomic_bfloat16 SPV_INTEL_tensor_float32_rounding SPV_INTEL_token_type";

/// One item of the list, which allows or forbids an extension or a group of them.
#[derive(Clone)]
pub struct Switch {
    allowed: bool,
    name: String,
}

impl FromStr for Switch {
    type Err = &'static str;

    fn from_str(item: &str) -> Result<Self, Self::Err> {
        match item.split_at_checked(1) {
            Some((sign @ ("+" | "-"), name)) => {
                Ok(Self { allowed: sign == "+", name: name.into() })
            }
            // llc takes its two groups without a sign.
            _ if matches!(item, "" | "all" | "khr" | "KHR") => {
                Ok(Self { allowed: true, name: item.into() })
            }
            _ => Err("each extension needs + or - before it"),
        }
    }
}

impl Switch {
    pub fn apply(&self, options: Options, messages: &mut Messages) -> Options {
        match (self.name.as_str(), self.name.parse()) {
            (_, Ok(extension)) => options.extension(extension, self.allowed),
            ("all", _) => options.all_extensions(self.allowed),
            ("khr" | "KHR", _) => {
                let is_khr = |it: &SpirvExtension| it.to_string().starts_with("SPV_KHR_");
                options.extension_group(SpirvExtension::all().filter(is_khr), self.allowed)
            }
            (name, _) if name.is_empty() || UNREGISTERED.split(' ').any(|known| known == name) => {
                options
            }
            (name, Err(unknown)) => {
                warn(name, &unknown, messages);
                options
            }
        }
    }
}

/// Warns of an unknown extension, and suggests the known name that is most like it.
fn warn(name: &str, unknown: &UnknownName, messages: &mut Messages) {
    let name = name.to_lowercase();
    let known = SpirvExtension::all().map(|it| it.to_string());
    let nearest = (known.chain(UNREGISTERED.split(' ').map(str::to_owned)))
        .min_by_key(|known| strsim::osa_distance(&name, &known.to_lowercase()))
        .unwrap_or_default();
    messages.warn(format_args!("{unknown}, and is ignored; the nearest is `{nearest}`"));
}
