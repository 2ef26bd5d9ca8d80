//! Choosing PTX, its GPU and its version, and the report on it.

use llspv_testkit::ptx;
use serde_json::json;

use crate::{Folder, assert_has, kernel};

const TO_PTX: &str = "-mtriple=nvptx64-nvidia-cuda";

/// IR for a CUDA kernel with these attributes and this body.
fn cuda(attributes: &str, body: &str) -> String {
    format!(
        "target triple = \"nvptx64-nvidia-cuda\"\n\
         define ptx_kernel void @k(ptr %p, i64 %n) {attributes} {{\n  {body}\n  ret void\n}}\n"
    )
}

#[test]
fn the_output_is_named_after_its_target() {
    let folder = Folder::new();
    folder.write("c.ll", cuda("", ""));
    folder.bytes("k.ll c.ll");
    assert_eq!(folder.names(), ["c.ll", "c.ptx", "k.ll", "k.spv"]);
    folder.bytes(&format!("k.ll -S --out-dir out {TO_PTX}"));
    ptx::validate(&folder.path("out/k.ptx"), true).unwrap();
    folder.bytes("c.ll -o named.spv");
    assert_eq!(folder.read("named.spv"), folder.read("c.ptx"));
    assert_has(&folder.on_terminal(r#""$LLSPV" c.ll -o -"#, 0), &[".entry k(", "    ret;"]);
}

#[test]
fn an_input_is_not_replaced_by_its_result() {
    let folder = Folder::new();
    folder.write("c.ptx", cuda("", ""));
    assert_has(&folder.messages("c.ptx", 1), &["would replace c.ptx"]);
    assert_eq!(folder.read("c.ptx"), cuda("", "").as_bytes());
}

#[test]
fn the_gpu_and_the_version_come_from_the_flags_or_else_the_input() {
    let folder = Folder::new();
    folder.write("plain.ll", cuda("", ""));
    folder.write("old.ll", cuda(r#""target-cpu"="sm_52""#, ""));
    folder.write("unknown.ll", cuda(r#""target-cpu"="sm_107""#, ""));
    folder.write("new.ll", cuda(r#""target-cpu"="sm_86" "target-features"="+ptx75,+sm_86""#, ""));
    for (arguments, header) in [
        ("plain.ll", ".version 6.3\n.target sm_75\n"),
        ("plain.ll -mcpu=sm_60", ".version 6.0\n.target sm_60\n"),
        ("plain.ll -mcpu sm_90a", ".version 8.0\n.target sm_90a\n"),
        ("plain.ll -mattr=+ptx82", ".version 8.2\n.target sm_75\n"),
        ("plain.ll -mtriple=nvptx64-nvidia-nvcl", ".target sm_75, texmode_independent\n"),
        ("old.ll", ".target sm_60\n"),
        ("unknown.ll", ".target sm_103\n"),
        ("new.ll", ".version 7.5\n.target sm_86\n"),
        ("new.ll -mcpu=sm_70 -mattr=+ptx64", ".version 6.4\n.target sm_70\n"),
    ] {
        folder.bytes(&format!("{arguments} -o out.ptx"));
        assert_has(&String::from_utf8(folder.read("out.ptx")).unwrap(), &[header]);
        ptx::validate(&folder.path("out.ptx"), true).unwrap();
    }
}

#[test]
fn what_the_flags_rule_out_is_an_error() {
    let folder = Folder::new();
    folder.write("c.ll", cuda("", "%a = alloca i8, i64 %n\n  store ptr %a, ptr %p"));
    folder.write("narrow.ll", kernel("").replace("spir64", "spir"));
    for (arguments, message) in [
        ("c.ll -mcpu=sm_52", "does not compile for the GPU `sm_52`"),
        ("c.ll -mcpu=sm_80 -mattr=+ptx63", "sm_80 needs PTX 7.0, and the options ask for 6.3"),
        ("c.ll -mattr=+ptx70", "`alloca` of variable size needs PTX 7.3"),
        ("c.ll -mtriple=nvptx", "only for nvptx64"),
        ("c.ll --emit=spirv", "the target is PTX"),
        ("c.ll -filetype=obj", "the target is PTX"),
        ("narrow.ll -march=nvptx64", "its pointers have 32 bits"),
    ] {
        assert_has(&folder.messages(arguments, 1), &[message]);
    }
    assert_eq!(folder.names(), ["c.ll", "k.ll", "narrow.ll"]);
}

#[test]
fn a_request_that_ptx_cannot_honour_gets_a_warning() {
    let folder = Folder::new();
    let flags = "-mattr=+fast --spirv-max-version=1.2 --spirv-ext=+all --target-env=opencl2.0";
    let warnings = ["`+fast` is ignored", "highest version", "list of extensions", "environment"];
    assert_has(&folder.messages(&format!("k.ll {TO_PTX} {flags}"), 0), &warnings);
    assert_eq!(folder.bytes("k.ll -mcpu=anything -mattr=+anything -o -"), folder.expected());
}

#[test]
fn the_report_says_how_to_launch_each_kernel() {
    let folder = Folder::new();
    folder.write(
        "r.ll",
        r#"target triple = "spir64"
        define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i16 %n,
            ptr byval({ i32, double }) %pair, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %image)
            !reqd_work_group_size !{i32 8, i32 4, i32 1} {
          %id = call i64 @_Z13get_global_idj(i32 0)
          %room = alloca i8, i64 %id
          call void @elsewhere(ptr %room)
          ret void
        }
        declare i64 @_Z13get_global_idj(i32)
        declare void @elsewhere(ptr)"#,
    );
    let report = folder.json(&format!("r.ll {TO_PTX}"));
    assert_eq!(report["gpu"], "sm_75");
    assert_eq!(report["version"]["name"], "7.3");
    assert_eq!(report["imports"], json!(["elsewhere"]));
    assert_eq!(report["launch_variables"], json!(["__llspv_global_offset"]));
    assert_eq!(report["kernels"][0]["work_group_size"], json!([8, 4, 1]));
    let sizes = report["kernels"][0]["arguments"].as_array().unwrap().iter().map(|it| &it["size"]);
    assert_eq!(json!(Vec::from_iter(sizes)), json!([8, 8, 2, 16, null]));
    let lines = [
        "PTX 7.3, for an `alloca` of variable size\ntarget sm_75\n",
        "1: local ptr addrspace(3) tile (8 bytes)",
        "4: write_only target(",
    ];
    assert_has(&folder.text(&format!("r.ll {TO_PTX} --emit=report")), &lines);
    assert!(folder.json("k.ll").get("gpu").is_none());
}
