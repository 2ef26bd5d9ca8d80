//! Parses and applies the items of `--vulkan-host`, such as `push-constant-bytes=256`. Each has the
//! name of the method of [`VulkanHost`] that it calls.

use std::str::FromStr;

use llspv::VulkanHost;

use crate::compatibility::{Result, is_on, one_of};

/// One item of the list, which is known to be well-formed.
#[derive(Clone)]
pub struct Setting(String);

impl FromStr for Setting {
    type Err = String;

    fn from_str(item: &str) -> std::result::Result<Self, String> {
        change(VulkanHost::new(), item).map(|_| Self(item.into())).map_err(|it| it.to_string())
    }
}

impl Setting {
    pub fn apply(&self, host: VulkanHost) -> VulkanHost {
        change(host, &self.0).expect("the item has been checked")
    }
}

fn change(host: VulkanHost, item: &str) -> Result<VulkanHost> {
    let (name, attached) = item.split_once('=').map_or((item, None), |it| (it.0, Some(it.1)));
    let value = attached.unwrap_or_default();
    Ok(match name {
        "push-constant-bytes" => host.push_constant_bytes(value.parse()?),
        "uniform-bytes" => host.uniform_bytes(value.parse()?),
        "arguments" => host.arguments(value.parse()?),
        "range-offset" => host.range_offset(value.parse()?),
        "printf-bytes" => host.printf_bytes(value.parse()?),
        "private-constant-bytes" => host.private_constant_bytes(value.parse()?),
        "has-int64" => host.has_int64(is_on(attached)?),
        "has-accurate-sqrt" => host.has_accurate_sqrt(is_on(attached)?),
        "has-fused-fma" => host.has_fused_fma(is_on(attached)?),
        "float-mode" => {
            let (mode, bits) = value.split_once(':').ok_or("it needs MODE:BITS")?;
            host.float_mode(mode.parse()?, one_of(bits, &["16", "32", "64"])?.parse()?)
        }
        _ => return Err("there is no such setting; `--man` lists them".into()),
    })
}
