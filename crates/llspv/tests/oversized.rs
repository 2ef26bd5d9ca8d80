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

/// What a module has besides the function that is checked: its triple, and for a shader an entry
/// point that keeps the function alive.
struct Target {
    prelude: &'static str,
    validator_flags: &'static [&'static str],
}

const KERNEL: Target = Target { prelude: r#"target triple = "spir64""#, validator_flags: &[] };

const SHADER: Target = Target {
    prelude: r#"target triple = "spirv-unknown-vulkan1.3-compute"
        @result = internal addrspace(10) global i32 0
        define void @shader() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
          %x = load volatile i32, ptr addrspace(10) @result
          %y = call i32 @f(i32 %x)
          store volatile i32 %y, ptr addrspace(10) @result
          ret void
        }"#,
    validator_flags: &spirv::FOR_SHADERS,
};

fn check(name: &str, globals: &str, code: &str, pairs: [(u32, u32); 4]) -> Result<()> {
    check_for(KERNEL, name, globals, code, pairs)
}

/// Checks `code`, which computes `%y` from `%x`, against `pairs` of an input and its result.
fn check_for(
    target: Target,
    name: &str,
    globals: &str,
    code: &str,
    pairs: [(u32, u32); 4],
) -> Result<()> {
    let calls = joined(4, "\n", |at| {
        let ((x, y), next) = (pairs[at as usize], at + 1);
        format!(
            "%y{at} = call i32 @f(i32 {x})
             %wrong{at} = icmp ne i32 %y{at}, {y}
             %status{next} = select i1 %wrong{at}, i32 {next}, i32 %status{at}"
        )
    });
    let main =
        format!("define i32 @main() {{\n%status0 = add i32 0, 0\n{calls}\nret i32 %status4\n}}");
    let ir = format!(
        "{}\n{globals}\ndefine i32 @f(i32 %x) {{\nentry:\n{code}\nret i32 %y\n}}",
        target.prelude
    );
    let (options, path) = (Options::new(), Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    let (module, legalized) = (path.with_extension("spv"), path.with_extension("ll"));
    fs::write(&module, llspv::compile(ir.as_bytes(), &options)?.to_bytes())?;
    spirv::validate(&module, &Vec::from_iter(target.validator_flags.iter().map(|&it| it.into())))?;
    fs::write(&legalized, llspv::print_ir(ir.as_bytes(), &options, Stage::Legalized)? + &main)?;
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

/// The table is inside a struct, and its last row is not full.
#[test]
fn a_long_table_of_a_shader_is_folded() -> Result<()> {
    const LEN: u32 = 65_536 + 10;
    let elements = joined(LEN, ", ", |index| format!("i32 {}", index % 1000));
    let ty = format!("{{ i32, [{LEN} x i32] }}");
    let globals = format!(
        "@table = internal addrspace(10) constant {ty} {{ i32 7, [{LEN} x i32] [{elements}] }}"
    );
    let code = format!(
        "%index = urem i32 %x, {LEN}
         %at = getelementptr inbounds {ty}, ptr addrspace(10) @table, i32 0, i32 1, i32 %index
         %element = load i32, ptr addrspace(10) %at
         %first = load i32, ptr addrspace(10) @table
         %y = add i32 %element, %first"
    );
    let pairs = [(255, 262), (256, 263), (65_532, 539), (LEN - 1, 552)];
    check_for(SHADER, "folded_table", &globals, &code, pairs)
}

/// This is how clang writes `int rows[17000][12]` if the rows end in zeros of different lengths.
#[test]
fn ragged_rows_of_a_shader_become_words() -> Result<()> {
    const ROWS: u32 = 17_000;
    let ty = |row: u32| ["<{ i32, [11 x i32] }>", "<{ i32, i32, [10 x i32] }>"][row as usize % 2];
    let rest = |row: u32| ["[11 x i32]", "i32 8, [10 x i32]"][row as usize % 2];
    let rows = joined(ROWS, ", ", |at| {
        format!("{} <{{ i32 {}, {} zeroinitializer }}>", ty(at), at % 1000, rest(at))
    });
    let types = joined(ROWS, ", ", |row| ty(row).into());
    let globals = format!("@rows = internal addrspace(10) constant <{{ {types} }}> <{{ {rows} }}>");
    let code = "%at = getelementptr i32, ptr addrspace(10) @rows, i32 %x
  %y = load i32, ptr addrspace(10) %at";
    let pairs = [(13, 8), (16_382 * 12, 382), (16_999 * 12, 999), (ROWS * 12 - 1, 0)];
    check_for(SHADER, "ragged_shader", &globals, code, pairs)
}

/// The struct has padding, which must stay, as must that of the struct around it. Addresses are
/// computed with its type in code and in an initializer, and a variable on the stack has it too.
#[test]
fn a_long_struct_is_split() -> Result<()> {
    const PAIRS: u32 = 8_200;
    let fields = joined(PAIRS, ", ", |_| "i8, i32".into());
    let members = joined(PAIRS, ", ", |pair| format!("i8 1, i32 {}", pair % 1000));
    let globals = format!(
        "%long = type {{ {fields} }}
         %outer = type {{ i8, %long, i8, i32 }}
         @table = internal addrspace(2) constant %outer
           {{ i8 1, %long {{ {members} }}, i8 2, i32 7777 }}
         @last = internal addrspace(2) constant ptr addrspace(2)
           getelementptr (%outer, ptr addrspace(2) @table, i32 0, i32 1, i32 16399)"
    );
    let code = "%copy = alloca %long
  %at = getelementptr i32, ptr addrspace(2) @table, i32 %x
  %word = load i32, ptr addrspace(2) %at
  %field = getelementptr %long, ptr %copy, i32 0, i32 16397
  store i32 %word, ptr %field
  %same = getelementptr i32, ptr %copy, i32 16397
  %copied = load i32, ptr %same
  %address = load ptr addrspace(2), ptr addrspace(2) @last
  %last = load i32, ptr addrspace(2) %address
  %y = add i32 %copied, %last";
    let pairs = [(4, 1), (16_384, 191), (16_400, 199), (16_402, 7777)];
    check("long_struct", &globals, code, pairs.map(|(x, word)| (x, word + 199)))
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
