//! The functions on the header's `llspv_vulkan_host`, which is a [`VulkanHost`].

use llspv::VulkanHost;

use crate::Text;
use crate::options::set;

#[unsafe(no_mangle)]
extern "C" fn llspv_vulkan_host_new() -> Box<VulkanHost> {
    Box::default()
}

#[unsafe(no_mangle)]
extern "C" fn llspv_vulkan_host_free(host: Option<Box<VulkanHost>>) {
    drop(host);
}

#[unsafe(no_mangle)]
extern "C" fn llspv_vulkan_host_set_push_constant_bytes(
    host: Option<&mut VulkanHost>,
    bytes: u32,
) -> bool {
    set(host, Some(bytes), VulkanHost::push_constant_bytes)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_vulkan_host_set_uniform_bytes(
    host: Option<&mut VulkanHost>,
    bytes: u32,
) -> bool {
    set(host, Some(bytes), VulkanHost::uniform_bytes)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_vulkan_host_set_arguments(host: Option<&mut VulkanHost>, name: Text) -> bool {
    set(host, name.parse(), VulkanHost::arguments)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_vulkan_host_set_range_offset(
    host: Option<&mut VulkanHost>,
    name: Text,
) -> bool {
    set(host, name.parse(), VulkanHost::range_offset)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_vulkan_host_set_printf_bytes(
    host: Option<&mut VulkanHost>,
    bytes: u32,
) -> bool {
    set(host, Some(bytes), VulkanHost::printf_bytes)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_vulkan_host_set_private_constant_bytes(
    host: Option<&mut VulkanHost>,
    bytes: u32,
) -> bool {
    set(host, Some(bytes), VulkanHost::private_constant_bytes)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_vulkan_host_set_has_int64(host: Option<&mut VulkanHost>, has: bool) -> bool {
    set(host, Some(has), VulkanHost::has_int64)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_vulkan_host_set_has_accurate_sqrt(
    host: Option<&mut VulkanHost>,
    has: bool,
) -> bool {
    set(host, Some(has), VulkanHost::has_accurate_sqrt)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_vulkan_host_set_has_fused_fma(
    host: Option<&mut VulkanHost>,
    has: bool,
) -> bool {
    set(host, Some(has), VulkanHost::has_fused_fma)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_vulkan_host_set_float_mode(
    host: Option<&mut VulkanHost>,
    name: Text,
    bits: u32,
) -> bool {
    let mode = name.parse().filter(|_| matches!(bits, 16 | 32 | 64));
    set(host, mode, |host, mode| host.float_mode(mode, bits))
}
