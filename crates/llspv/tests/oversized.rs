//! Tables, switches and phis that are too long for one SPIR-V instruction. Drivers take minutes to
//! build them, so the SPIR-V is only validated, and `lli` checks the values on the legalised IR.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use llspv::{Options, Stage};
use llspv_testkit::{spirv, tools};

fn joined(count: u32, separator: &str, item: impl Fn(u32) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

/// Checks `code`, which computes `%y` from `%x`, against `pairs` of an input and its result.
fn check(name: &str, globals: &str, code: &str, pairs: [(u32, u32); 4]) -> Result<()> {
    let calls = joined(4, "\n", |at| {
        let ((x, y), next) = (pairs[at as usize], at + 1);
        format!(
            "%y{at} = call i32 @f(i32 {x})
             %wrong{at} = icmp ne i32 %y{at}, {y}
             %status{next} = select i1 %wrong{at}, i32 {next}, i32 %status{at}"
        )
    });
    let ir = format!(
        "target triple = \"spir64\"\n{globals}
         define i32 @f(i32 %x) {{\nentry:\n{code}\nret i32 %y\n}}
         define i32 @main() {{\n%status0 = add i32 0, 0\n{calls}\nret i32 %status4\n}}"
    );
    let (options, path) = (Options::new(), Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    let (module, legalized) = (path.with_extension("spv"), path.with_extension("ll"));
    fs::write(&module, llspv::compile(ir.as_bytes(), &options)?.to_bytes())?;
    spirv::validate(&module, &[])?;
    fs::write(&legalized, llspv::print_ir(ir.as_bytes(), &options, Stage::Legalized)?)?;
    let mut lli = tools::llvm("lli", tools::LLVM)?;
    let status = lli.args(["--jit-kind=mcjit", "--force-interpreter"]).arg(&legalized).status()?;
    ensure!(status.success(), "{status} gives the pair that is wrong, counting from 1");
    Ok(())
}

/// The table fills two of the longest arrays exactly, and the field after it must not move.
#[test]
fn a_long_table_is_split() -> Result<()> {
    const LEN: u32 = 2 * 65_532;
    let elements = joined(LEN, ", ", |index| format!("i32 {}", index % 1000));
    let globals = format!(
        "@table = internal addrspace(2) constant {{ [{LEN} x i32], i32 }} \
         {{ [{LEN} x i32] [{elements}], i32 7777 }}"
    );
    let code = "%entry.at = getelementptr i32, ptr addrspace(2) @table, i32 %x
  %y = load i32, ptr addrspace(2) %entry.at";
    check("long_table", &globals, code, [(65_531, 531), (65_532, 532), (LEN - 1, 63), (LEN, 7777)])
}

/// The switch is split in two. Both halves and the default branch straight to the phi, which then
/// needs an entry for each.
#[test]
fn a_long_switch_is_split() -> Result<()> {
    const CASES: u32 = 16_400;
    let target = |case: u32| if case.is_multiple_of(2) { "join" } else { "odd" };
    let cases = joined(CASES, "\n", |case| format!("i32 {case}, label %{}", target(case)));
    let direct = joined(CASES / 2 + 1, ", ", |_| "[ 1, %entry ]".to_owned());
    let code = format!(
        "switch i32 %x, label %join [ {cases} ]
odd:
  br label %join
join:
  %y = phi i32 {direct}, [ %x, %odd ]"
    );
    check("long_switch", "", &code, [(16_381, 16_381), (16_383, 16_383), (16_398, 1), (16_401, 1)])
}

#[test]
fn a_long_phi_is_split() -> Result<()> {
    const SOURCES: u32 = 32_800;
    let cases = joined(SOURCES, "\n", |case| format!("i32 {case}, label %b{case}"));
    let blocks = joined(SOURCES, "\n", |case| format!("b{case}: br label %join"));
    let sources = joined(SOURCES, ", ", |case| format!("[ {}, %b{case} ]", case % 1000));
    let code = format!(
        "switch i32 %x, label %join [ {cases} ]\n{blocks}
join:
  %y = phi i32 [ 7777, %entry ], {sources}"
    );
    check("long_phi", "", &code, [(5, 5), (32_765, 765), (32_799, 799), (SOURCES, 7777)])
}
