//! `--emit=report`.

use llspv_testkit::spirv;
use serde_json::{Value, json};

use crate::{Folder, Printed, assert_has};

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

const SHADER: &str = r#"
target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [4 x i8] c"Out\00"
@pushed = external addrspace(13) externally_initialized global { i32, [3 x float] }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" "hlsl.wavesize"="32,0,0" {
  %out = call OUT @llvm.spv.resource.handlefrombinding(i32 1, i32 4, i32 1, i32 0, ptr @name)
  %in = call IN @llvm.spv.resource.handlefromimplicitbinding(i32 0, i32 1, i32 0, i32 2, ptr null)
  %texels = call TEXELS @llvm.spv.resource.handlefrombinding(i32 0, i32 7, i32 3, i32 1, ptr null)
  %counter = call COUNTER @llvm.spv.resource.counterhandlefromimplicitbinding(OUT %out, i32 1, i32 1)
  %index = call i32 @llvm.spv.resource.updatecounter(COUNTER %counter, i8 1)
  %from = call ptr addrspace(11) @llvm.spv.resource.getpointer(IN %in, i32 %index)
  %to = call ptr addrspace(11) @llvm.spv.resource.getpointer(OUT %out, i32 0)
  %texel = call ptr addrspace(11) @llvm.spv.resource.getpointer(TEXELS %texels, i32 0)
  call void @copy(ptr addrspace(11) %to, ptr addrspace(11) %from)
  %first = load float, ptr addrspace(13) @pushed
  store float %first, ptr addrspace(11) %texel
  ret void
}

define void @copy(ptr addrspace(11) %to, ptr addrspace(11) %from) {
  %word = load i32, ptr addrspace(11) %from
  %sum = call i32 @llvm.spv.wave.reduce.sum(i32 %word)
  store i32 %sum, ptr addrspace(11) %to
  ret void
}
"#;

#[test]
fn the_report_of_a_shader_has_what_its_pipeline_layout_needs() {
    let types = [
        ("OUT", r#"target("spirv.VulkanBuffer", [0 x i32], 12, 1)"#),
        ("IN", r#"target("spirv.VulkanBuffer", [0 x i32], 12, 0)"#),
        ("COUNTER", r#"target("spirv.VulkanBuffer", i32, 12, 1)"#),
        ("TEXELS", r#"target("spirv.Image", float, 5, 2, 0, 0, 2, 3)"#),
    ];
    let folder = Folder::new();
    folder.write("s.ll", types.iter().fold(SHADER.to_owned(), |ir, it| ir.replace(it.0, it.1)));
    let lines = "set 0 binding 7: storage texel buffer[3]\n\
        set 1 binding 0: read-only storage buffer[]\n\
        set 1 binding 1: storage buffer Out.counter\n\
        set 1 binding 4: storage buffer Out\n\
        push constants: 16 bytes pushed\n\n\
        kernel main\n  work-group size 8 x 4 x 1\n  sub-group size 32\n";
    let inlined = "for OpGroupNonUniformIAdd\n  in @copy: %sum = call";
    let run = |flags: &str| Printed::of(&mut folder.llspv(&format!("s.ll {flags}")), 0).stdout;
    assert_has(&String::from_utf8(run("--emit=report")).unwrap(), &[lines, inlined]);
    let report: Value = serde_json::from_slice(&run("--emit=report --json")).unwrap();
    let unbounded = json!({
        "set": 1, "binding": 0, "kind": "storage buffer", "count": null, "is_writable": false, "name": null
    });
    assert_eq!(report["bindings"][1], unbounded);
    assert_eq!(report["push_constants"], json!([{ "name": "pushed", "size": 16 }]));
}

#[test]
fn the_report_asks_for_scalar_layout_when_the_validator_does() {
    let folder = Folder::new();
    for (contents, class, is_tight) in [
        ("[0 x { float, <3 x float> }]", 12, false),
        ("[0 x <3 x float>]", 12, true),
        ("[0 x { float, float, <3 x float>, [3 x float] }]", 12, true),
        ("{ [2 x { float, <2 x float>, [3 x float] }] }", 12, true),
        ("{ float, [2 x float] }", 12, false),
        ("{ float, [2 x float] }", 2, true),
        ("{ { float }, float }", 2, true),
        ("{ <4 x float>, { float } }", 2, false),
    ] {
        let handle = format!(r#"target("spirv.VulkanBuffer", {contents}, {class}, 0)"#);
        let ir = format!(
            r#"target datalayout = "e-ve"
            target triple = "spirv-unknown-vulkan-compute"
            define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
              %h = call {handle} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
              %p = call ptr addrspace(11) @llvm.spv.resource.getpointer({handle} %h, i32 0)
              load volatile float, ptr addrspace(11) %p
              ret void
            }}"#
        );
        folder.write("s.ll", ir);
        assert_eq!(folder.json("s.ll")["needs_scalar_block_layout"], is_tight, "{handle}");
        folder.bytes("s.ll");
        let verdict = spirv::validate(
            &folder.path("s.spv"),
            &["--target-env", "vulkan1.3"].map(String::from),
        );
        assert_eq!(verdict.is_err(), is_tight, "{handle}");
    }
}
