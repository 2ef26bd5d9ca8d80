//! Accepts the flags that clvk and AdaptiveCpp give clspv along with IR. `docs/vulkan-kernels.md` lists them.
//!
//! Some of them take effect only together, so they are collected and then applied.

use llspv::{ArgumentBlock, Environment, FloatMode, Options, RangeOffset, VulkanHost};

use crate::compatibility::{Flag, Result, one_of};

/// What clspv's flags have asked for.
#[derive(Default)]
pub struct Clspv {
    /// Whether the command line is one for clspv, whose defaults then apply.
    is_standing_in: bool,
    has_addresses: bool,
    is_for_vulkan_1_3: bool,
    host: VulkanHost,
    range: Option<RangeOffset>,
    has_regions: bool,
    block: ArgumentBlock,
    separates_arguments: bool,
    has_constant_buffer: bool,
    /// The capabilities that a switch has turned off, and those that storage buffers lack.
    forbidden: Vec<&'static str>,
    avoided: Vec<&'static str>,
}

/// Looks up a flag by its name without dashes.
pub fn flag(name: &str) -> Option<Flag> {
    Some(match name {
        "x" => Flag::Valued(|it, language| {
            it.clspv.is_standing_in = true;
            one_of(language, &["ir"]).map(drop)
        }),
        "physical-storage-buffers" => {
            Flag::Switch(|it, on| (it.clspv.is_standing_in, it.clspv.has_addresses) = (true, on))
        }
        "arch" => Flag::Choice(&["spir64"]),
        "spv-version" => Flag::Valued(|it, version| {
            it.clspv.is_for_vulkan_1_3 = version == "1.6";
            it.set(|options| Ok(options.max_version(version.parse()?)))
        }),
        "max-pushconstant-size" => Flag::Valued(|it, bytes| {
            it.clspv.set(|host| Ok(host.push_constant_bytes(bytes.parse()?)))
        }),
        "max-ubo-size" => {
            Flag::Valued(|it, bytes| it.clspv.set(|host| Ok(host.uniform_bytes(bytes.parse()?))))
        }
        "printf-buffer-size" => {
            Flag::Valued(|it, bytes| it.clspv.set(|host| Ok(host.printf_bytes(bytes.parse()?))))
        }
        "pod-ubo" => Flag::Switch(|it, on| it.clspv.choose(ArgumentBlock::Uniform, on)),
        "pod-pushconstant" => {
            Flag::Switch(|it, on| it.clspv.choose(ArgumentBlock::PushConstants, on))
        }
        "cluster-pod-kernel-args" => Flag::Switch(|it, on| it.clspv.separates_arguments = !on),
        "global-offset" => Flag::Switch(|it, on| {
            it.clspv.range = if on {
                it.clspv.range.or(Some(RangeOffset::Specialized))
            } else {
                Some(RangeOffset::Zero)
            };
        }),
        "global-offset-push-constant" => Flag::Switch(|it, on| {
            it.clspv.range = on.then_some(RangeOffset::Pushed).or(it.clspv.range)
        }),
        "cl-arm-non-uniform-work-group-size" => Flag::Switch(|it, on| it.clspv.has_regions = on),
        "module-constants-in-storage-buffer" => {
            Flag::Switch(|it, on| it.clspv.has_constant_buffer = on)
        }
        "rounding-mode-rte" => {
            Flag::Valued(|it, widths| it.clspv.float_mode(FloatMode::RoundToNearest, widths))
        }
        "denorm-preserve" => {
            Flag::Valued(|it, widths| it.clspv.float_mode(FloatMode::PreserveDenormals, widths))
        }
        "denorm-flush-to-zero" => {
            Flag::Valued(|it, widths| it.clspv.float_mode(FloatMode::FlushDenormals, widths))
        }
        "use-native-builtins" => Flag::Valued(|it, names| {
            it.clspv.set(|host| {
                Ok(names.split(',').fold(host, |host, name| match name {
                    "fma" => host.has_fused_fma(true),
                    "sqrt" => host.has_accurate_sqrt(true),
                    _ => host,
                }))
            })
        }),
        "cl-native-math" => Flag::Switch(|it, on| {
            it.clspv.host = it.clspv.host.has_fused_fma(on).has_accurate_sqrt(on)
        }),
        "int8" => Flag::Switch(|it, on| it.clspv.allow("Int8", on)),
        "int64" => Flag::Switch(|it, on| {
            it.clspv.host = it.clspv.host.has_int64(on);
            it.clspv.allow("Int64", on);
        }),
        "no-8bit-storage" => Flag::Valued(|it, kinds| it.clspv.avoid_in_buffers("Int8", kinds)),
        "no-16bit-storage" => Flag::Valued(|it, kinds| it.clspv.avoid_in_buffers("Int16", kinds)),
        "hack-image1d-buffer-bgra" => Flag::Switch(|_, _| {
            eprintln!(
                "warning: `-hack-image1d-buffer-bgra` is ignored: channels are not reordered"
            );
        }),

        // llspv does what these ask for anyway, or they allow something that it never needs.
        "decorate-nonuniform"
        | "enable-printf"
        | "fp16"
        | "fp64"
        | "hack-convert-to-float"
        | "hack-mul-extended"
        | "images"
        | "inline-entry-points"
        | "long-vector"
        | "rewrite-packed-structs"
        | "std430-ubo-layout"
        | "work-dim" => Flag::Switch(|_, _| {}),
        _ => return None,
    })
}

impl Clspv {
    fn set(&mut self, change: impl FnOnce(VulkanHost) -> Result<VulkanHost>) -> Result<()> {
        self.host = change(self.host)?;
        Ok(())
    }

    fn choose(&mut self, block: ArgumentBlock, is_on: bool) {
        if is_on || self.block == block {
            self.block = if is_on { block } else { ArgumentBlock::Automatic };
        }
    }

    fn allow(&mut self, capability: &'static str, is_allowed: bool) {
        self.forbidden.retain(|&it| it != capability);
        self.forbidden.extend((!is_allowed).then_some(capability));
    }

    fn float_mode(&mut self, mode: FloatMode, widths: &str) -> Result<()> {
        let ask = |host: VulkanHost, bits| {
            Ok(host.float_mode(mode, one_of(bits, &["16", "32", "64"])?.parse()?))
        };
        self.set(|host| widths.split(',').try_fold(host, ask))
    }

    /// Arguments are always read as words, so only what the device lacks in storage buffers matters.
    fn avoid_in_buffers(&mut self, capability: &'static str, kinds: &str) -> Result<()> {
        for kind in kinds.split(',') {
            self.avoided.extend(
                (one_of(kind, &["ssbo", "ubo", "pushconstant"])? == "ssbo").then_some(capability),
            );
        }
        Ok(())
    }

    pub fn apply(&self, mut options: Options) -> Result<Options> {
        if self.is_standing_in {
            if !self.has_addresses {
                return Err("llspv passes buffers only by address, so it needs `--physical-storage-buffers`".into());
            }
            options = options.environment(if self.is_for_vulkan_1_3 {
                Environment::Vulkan1_3
            } else {
                Environment::Vulkan1_2
            });
        }
        for name in self.forbidden.iter().chain(&self.avoided) {
            options = options.avoid_capability(name.parse()?);
        }
        Ok(options)
    }

    pub fn host(&self) -> VulkanHost {
        let mut host = self.host;
        if self.is_standing_in {
            // A host of clspv enables `shaderInt64`, and knows only what it has asked for.
            host = host.has_int64(true).range_offset(RangeOffset::Zero);
            if !self.has_constant_buffer {
                host = host.private_constant_bytes(u32::MAX);
            }
        }
        if let Some(range) = self.has_regions.then_some(RangeOffset::Regions).or(self.range) {
            host = host.range_offset(range);
        }
        host.arguments(if self.separates_arguments {
            ArgumentBlock::UniformEach
        } else {
            self.block
        })
    }
}
