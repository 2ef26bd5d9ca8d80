//! `--emit=report`.

use serde_json::{Value, json};

use crate::{Folder, assert_has};

const IR: &str = r#"
target triple = "spir64"
%pair = type { i32, i32 }
@table = external addrspace(1) global i32

define spir_kernel void @scale(ptr addrspace(1) %out, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %picture,
    <4 x float> %by, ptr byval(%pair) %two) !reqd_work_group_size !0 {
  %n = call i32 @_Z20__spirv_SpecConstantii(i32 7, i32 42)
  %f = call float @_Z20__spirv_SpecConstantif(i32 3, float 1.5)
  %sum = call i32 @_Z22sub_group_shuffle_downij(i32 %n, i32 1)
  store i32 %sum, ptr addrspace(1) @table
  call void @widen(ptr addrspace(1) %out, float %f)
  ret void
}

define internal void @widen(ptr addrspace(1) %out, float %f) noinline {
  %wide = fpext float %f to double
  %back = fptrunc double %wide to float
  store float %back, ptr addrspace(1) %out
  %more = add nsw i32 1, 2
  call void @elsewhere(i32 %more)
  ret void
}

define spir_kernel void @typed(ptr addrspace(3) %0) !kernel_arg_type !1 !work_group_size_hint !0 {
  ret void
}

declare void @elsewhere(i32)
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare float @_Z20__spirv_SpecConstantif(i32, float)
declare i32 @_Z22sub_group_shuffle_downij(i32, i32)
!0 = !{i32 8, i32 4, i32 1}
!1 = !{!"my_type*"}
"#;

impl Folder {
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_slice(&self.bytes(&format!("--emit=report --json {arguments}"))).unwrap()
    }
}

#[test]
fn the_report_says_what_needs_each_thing() {
    let folder = Folder::new();
    folder.write("r.ll", IR);
    let report =
        folder.text("r.ll --emit=report --strip --spirv-ext=+SPV_KHR_no_integer_wrap_decoration");
    assert_has(
        &report,
        &[
            "SPIR-V 1.3, for OpGroupNonUniformShuffleDown\n  in @scale: %sum = call i32 @_Z22sub_group",
            "capability Float64, for a float of 64 bits\n  in @widen: %wide = fpext float %f to double\n",
            "extension SPV_KHR_no_integer_wrap_decoration, for Decoration NoSignedWrap\n  in @widen: %more",
            "import table\nimport elsewhere\n",
            "specialization constant 3: float = 1.5\nspecialization constant 7: int = 42\n",
            "kernel scale\n  work-group size 8 x 4 x 1\n  0: global float* out\n  \
             1: read_only image2d_t picture\n  2: float4 by\n  3: pair two\n",
            "kernel typed\n  work-group size hint 8 x 4 x 1\n  0: local my_type*\n",
        ],
    );
}

#[test]
fn json_has_the_same_facts() {
    let folder = Folder::new();
    folder.write("r.ll", IR);
    folder.assemble("r.ll");
    let report = folder.json("r.bc");
    assert_eq!((&report["input"], &report["version"]["name"]), (&json!("r.bc"), &json!("1.3")));
    let capabilities = report["capabilities"].as_array().unwrap();
    assert!(capabilities.contains(&json!({
        "name": "Float64", "cause": "a float of 64 bits", "function": "widen",
        "instruction": "%wide = fpext float %f to double", "source_line": null,
    })));
    assert_eq!(capabilities.len(), folder.text("r.bc -S -o -").matches("OpCapability").count());
    assert_eq!(report["kernels"][0]["work_group_size"], json!([8, 4, 1]));
    assert_eq!(
        report["kernels"][0]["arguments"][0],
        json!({"name": "out", "type": "float*", "address_space": "global", "access": null})
    );
    assert_eq!(
        report["specialization_constants"][1],
        json!({"id": 7, "type": "int", "default": "42"})
    );
    assert_eq!(report["imports"], json!(["table", "elsewhere"]));
}
