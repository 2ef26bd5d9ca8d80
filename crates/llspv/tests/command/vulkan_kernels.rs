//! Kernels for Vulkan: their report, and the flags of clspv.

use serde_json::json;

use crate::{Folder, assert_has};

const IR: &str = r#"
target triple = "spir64"
%image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
@count = addrspace(1) global i16 258

define spir_kernel void @k(i32 %n, ptr addrspace(1) %out, ptr addrspace(3) %tile, %image %picture)
    !intel_reqd_sub_group_size !{i32 8} {
  %order = call spir_func i32 @_Z23get_image_channel_order14ocl_image2d_ro(%image %picture)
  store i32 %order, ptr addrspace(3) %tile
  %old = load i16, ptr addrspace(1) @count
  store i16 %old, ptr addrspace(1) %out
  %sum = atomicrmw add ptr addrspace(1) %out, i64 1 monotonic
  ret void
}

declare spir_func i32 @_Z23get_image_channel_order14ocl_image2d_ro(%image)
"#;

#[test]
fn the_report_lists_each_feature_and_where_each_argument_goes() {
    let folder = Folder::new();
    folder.write("k.ll", IR);
    assert_has(
        &folder.text("k.ll --target-env vulkan1.2 --emit=report"),
        &[
            "buffer with 4 bytes of data -> 8 bytes at 0 in the push constants\n",
            "  sub-group size 8\n  0: value n -> 4 bytes at 12 in the push constants\n",
            "  1: global void* out -> 8 bytes at 16 in the push constants\n",
            "  2: local void* tile -> its size in specialization constant 7\n",
            "  3: image picture -> the sampled image at set 0 binding 0\n",
            "  channel order of 3 -> 4 bytes at 8 in the push constants\n",
        ],
    );
    let report = folder.json("k.ll --target-env vulkan1.2");
    let features = report["features"].as_array().unwrap().iter().map(|it| &it["name"]);
    assert_eq!(
        Vec::from_iter(features),
        [
            "bufferDeviceAddress",
            "shaderBufferInt64Atomics",
            "shaderInt16",
            "shaderInt64",
            "storageBuffer16BitAccess",
            "subgroupSizeControl"
        ]
    );
    let place = json!({ "in": "push_constants", "offset": 0, "size": 8 });
    assert_eq!(
        report["host_values"][1],
        json!({ "what": "data", "bytes": [2, 1, 0, 0], "place": place })
    );

    // The finished module says the same.
    folder.bytes("k.ll --target-env vulkan1.2");
    assert_eq!(folder.json("k.spv")["kernels"], report["kernels"]);
}

#[test]
fn clspv_without_device_addresses_is_bad_usage() {
    let folder = Folder::new();
    folder.write("k.ll", IR);
    assert_has(&folder.messages("k.ll -x=ir -o=k.spv", 2), &["needs `--physical-storage-buffers`"]);
}
