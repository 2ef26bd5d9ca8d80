//! Checks that every input gives either a valid module or an error that blames the input. A panic,
//! an internal error, or needing more than a 2 MB stack is a failure. The inputs are damaged test
//! files, unusual types in every kind of use, and modules at each of the limits.

#[path = "robustness/shaders.rs"]
mod shaders;
#[path = "robustness/spirv.rs"]
mod spirv_input;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use llspv::{Environment, ErrorKind, Options};
use llspv_ir::limits;
use llspv_spirv::Limit;
use llspv_testkit::damage::{self, Damage};
use llspv_testkit::process::Run;
use llspv_testkit::{ptx, spirv, tools};

/// How often each file is damaged in each way, unless `LLSPV_MUTATIONS` says otherwise.
const MUTATIONS: u64 = 4;

/// Compiles inputs, and validates each different module once.
#[derive(Default)]
struct Judge(HashSet<Vec<u8>>);

impl Judge {
    /// Returns the error that refuses an input, or `None` if it compiles to a valid module. The
    /// input is judged as one for PTX and for Vulkan too, which may have the other outcome.
    fn refusal(&mut self, input: &[u8], options: &Options) -> Result<Option<llspv::Error>> {
        self.refusal_for(input, &Options::new().triple("nvptx64")).context("for PTX")?;
        let for_vulkan = Options::new().environment(Environment::Vulkan1_3);
        self.refusal_for(input, &for_vulkan).context("for Vulkan")?;
        self.refusal_for(input, options)
    }

    fn refusal_for(&mut self, input: &[u8], options: &Options) -> Result<Option<llspv::Error>> {
        let compile = || llspv::compile(input, options).inspect(|it| drop(it.to_assembly()));
        match on_small_stack(compile)? {
            Err(error) if error.kind() == ErrorKind::Internal => bail!(error),
            Err(error) => Ok(Some(error)),
            Ok(output) if output.ptx().is_some_and(|text| !is_worth_assembling(input, text)) => {
                Ok(None)
            }
            Ok(output) => self.validate(&output).map(|()| None),
        }
    }

    fn validate(&mut self, output: &llspv::Output) -> Result<()> {
        let module = output.to_bytes();
        if self.0.contains(&module) {
            return Ok(());
        }
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("module");
        fs::write(&file, &module)?;
        self.0.insert(module);
        if output.ptx().is_some() {
            return ptx::validate(&file, false).with_context(|| output.to_assembly());
        }
        let is_shader = output.to_assembly().contains(" GLSL450\n");
        let flags = if is_shader { &spirv::FOR_SHADERS.map(String::from)[..] } else { &[] };
        spirv::validate(&file, flags)
    }

    fn refusal_of_text(&mut self, text: &str) -> Result<Option<llspv::Error>> {
        let triple = if text.contains("hlsl.shader") {
            "spirv-unknown-vulkan1.3-compute"
        } else {
            "spirv64"
        };
        let text = format!("target triple = \"{triple}\"\n{text}");
        let start: String = text.chars().take(500).collect();
        self.refusal(text.as_bytes(), &Options::new()).context(start)
    }
}

/// Runs `work` on a thread with a stack of 2 MB.
fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    let outcome = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(2 << 20);
        thread.spawn_scoped(scope, work).map(|thread| thread.join())
    });
    outcome?.ok().context("it panics")
}

/// Whether `ptxas` has to accept a module, and can tell soon. Inline assembly is copied as it is, and
/// the assembler spells out every byte of an array.
fn is_worth_assembling(input: &[u8], ptx: &str) -> bool {
    let is_huge = |after: &str| after.bytes().take_while(u8::is_ascii_digit).count() > 5;
    let ir = || llspv::print_ir(input, &Options::new(), llspv::Stage::Read);
    ptx.len() < 4000 && !ptx.split('[').any(is_huge) && ir().is_ok_and(|ir| !ir.contains(" asm "))
}

#[track_caller]
fn compiles(text: &str) {
    let error = Judge::default().refusal_of_text(text).unwrap();
    assert!(error.is_none(), "{error:?}");
}

#[track_caller]
fn exceeds(limit: &str, text: &str) {
    let error = Judge::default().refusal_of_text(text).unwrap().expect("it should be refused");
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    assert!(error.to_string().contains(limit), "{error}");
}

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn list(count: usize, item: &str) -> String {
    vec![item; count].join(", ")
}

/// Leaves out the files that take long: large ones, and those that expect an error, since some of
/// them run until a limit stops them.
fn is_worth_damaging(text: &[u8]) -> bool {
    let has = |directive: &[u8]| text.windows(directive.len()).any(|window| window == directive);
    text.len() <= 3000 && (has(b"; case:") || !has(b"; error:"))
}

/// Compiles damaged copies of the `.ll` test files. `read` turns each into text or bitcode first.
fn survives_damage(read: fn(&Path) -> Result<Vec<u8>>, damages: &[Damage]) -> Result<()> {
    let count = std::env::var("LLSPV_MUTATIONS").map_or(Ok(MUTATIONS), |count| count.parse())?;
    let (mut judge, mut refused) = (Judge::default(), 0);
    for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files")) {
        let path = entry?.into_path();
        if path.extension().is_none_or(|it| it != "ll") || !is_worth_damaging(&fs::read(&path)?) {
            continue;
        }
        let original = read(&path)?;
        for (way, damage) in damages.iter().enumerate().filter(|_| !original.is_empty()) {
            for seed in 0..count {
                let input = damage(&original, seed + ((original.len() as u64) << 32));
                let refusal = judge.refusal(&input, &Options::new().all_extensions(seed % 2 == 1));
                let place = || format!("{}, damage {way}, seed {seed}", path.display());
                refused += usize::from(refusal.with_context(place)?.is_some());
            }
        }
    }
    ensure!(refused > 0 && !judge.0.is_empty(), "the damage should leave both outcomes");
    Ok(())
}

#[test]
fn damaged_text_is_refused_or_valid() -> Result<()> {
    let without_comments = |path: &Path| {
        let text = fs::read(path)?;
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        Ok(lines.filter(|line| line[0] != b';').flatten().copied().collect())
    };
    survives_damage(without_comments, &damage::OF_TEXT)
}

#[test]
fn damaged_bitcode_is_refused_or_valid() -> Result<()> {
    // A file that `llvm-as` refuses gives no bytes, and is left out.
    let assemble = |path: &Path| {
        Ok(tools::llvm("llvm-as", tools::LLVM)?.arg(path).arg("-o=-").capture()?.stdout)
    };
    survives_damage(assemble, &[damage::bytes])
}

#[test]
fn each_odd_type_is_refused_or_valid_in_each_use() -> Result<()> {
    let templates = include_str!("robustness/uses.txt").split("\n\n").map(String::from);
    each_fits_or_is_refused(include_str!("robustness/types.txt"), templates)
}

fn each_fits_or_is_refused(types: &str, templates: impl Iterator<Item = String>) -> Result<()> {
    let mut judge = Judge::default();
    for template in templates {
        let mut compiled = 0;
        for ty in types.lines() {
            let text = format!("%opaque = type opaque\n{}", template.replace("TYPE", ty));
            compiled += usize::from(judge.refusal_of_text(&text)?.is_none());
        }
        ensure!(compiled > 0, "no type fits {template}");
    }
    Ok(())
}

/// Returns a type that nests `depth` deep, and a constant of it that spells out every level.
fn nested(open: &str, depth: usize, leaf: &str, value: &str) -> (String, String) {
    let (start, end) = if open == "{" { ("{", "}") } else { ("[", "]") };
    let ty = |depth| [&open.repeat(depth), leaf, &end.repeat(depth)].concat();
    let levels = joined(depth, "", |level| ty(depth - level) + start);
    (ty(depth), format!("{levels}{leaf} {value}{}", end.repeat(depth)))
}

#[test]
fn nesting_up_to_the_limit_fits_the_stack() {
    let depth = limits::TYPE_DEPTH.min(limits::CONSTANT_DEPTH) as usize - 4;
    for (leaf, value) in [("i24", "1"), ("ptr", "@g")] {
        let module = |open, depth| {
            let (ty, constant) = nested(open, depth, leaf, value);
            format!(
                "@long = external addrspace(1) global [70000 x i8]
                 @g = global i8 0
                 @h = addrspace(1) global {constant}
                 define {ty} @f(ptr %p) {{
                   store {constant}, ptr %p
                   %loaded = load {ty}, ptr %p
                   %frozen = freeze {ty} %loaded
                   ret {ty} %frozen
                 }}"
            )
        };
        compiles(&module("[1 x ", depth));
        exceeds("nested structs", &module("{", depth));
    }
    let address = ["ptr addrspace(1) getelementptr (i24, ", "ptr addrspace(1) @g", ", i32 1)"];
    let address = [&address[0].repeat(depth), address[1], &address[2].repeat(depth)].concat();
    compiles(&format!(
        "@g = addrspace(1) global i8 0
         @h = addrspace(1) global {address}
         @a = alias i8, {address}
         define ptr addrspace(1) @f() {{ ret {address} }}"
    ));
}

#[test]
fn long_chains_need_no_stack() {
    const LONG: usize = 3000;
    let chain = |link: fn(usize, usize) -> String| joined(LONG, "\n", |at| link(at, at + 1));
    let globals = chain(|a, b| format!("@g{a} = addrspace(1) global ptr addrspace(1) @g{b}"));
    compiles(&format!("{globals}\n@g{LONG} = addrspace(1) global i8 0"));
    let calls = chain(|a, b| format!("define void @f{a}() {{ call void @f{b}() ret void }}"));
    compiles(&format!("{calls}\ndeclare void @f{LONG}()"));
    let nest = |open: &str, inner, close: &str| open.repeat(LONG) + inner + &close.repeat(LONG);
    let sum = nest("add (i64 ", "ptrtoint (ptr addrspace(1) @g to i64)", ", i64 1)");
    let address = nest("getelementptr (i24, ptr addrspace(1) ", "@g", ", i32 1)");
    for (ty, constant) in [("i64", sum), ("ptr addrspace(1)", address)] {
        compiles(&format!(
            "@g = addrspace(1) global i8 0
             @h = addrspace(1) global {ty} {constant}
             define {ty} @f() {{ ret {ty} {constant} }}"
        ));
    }
    let loads = chain(|a, b| format!("%p{b} = load ptr, ptr %p{a}"));
    compiles(&format!("define void @f(ptr %p0) {{ {loads} ret void }}"));
}

/// `spirv-val` takes exponential time on these types, so the module is not validated.
#[test]
fn shared_parts_of_a_type_are_visited_once() {
    let levels = joined(40, "\n", |at| format!("%t{} = type {{ %t{at}, %t{at} }}", at + 1));
    for leaf in ["", "i24", "ptr", "target(\"spirv.Sampler\")"] {
        let text = format!(
            "target triple = \"spir64\"\n%t0 = type {{ {leaf} }}\n{levels}
             @g = addrspace(1) global %t40 zeroinitializer
             define %t40 @f(i1 %c, %t40 %a) {{
               %chosen = select i1 %c, %t40 %a, %t40 undef
               %frozen = freeze %t40 %chosen
               ret %t40 %frozen
             }}"
        );
        assert!(llspv::compile(text.as_bytes(), &Options::new()).unwrap().words().len() < 1000);
    }
}

#[test]
fn a_small_file_cannot_ask_for_much_work() {
    let function = |code: &str| format!("define void @f(ptr %p) {{ {code} ret void }}");
    exceeds("expanding", &function("store [4000000000 x i24] zeroinitializer, ptr %p"));
    let shuffle = "shufflevector <4096 x i8> undef, <4096 x i8> undef, <4096 x i32> undef\n";
    exceeds("expanding", &function(&shuffle.repeat(1000)));

    let padded = joined(17_000, "\n", |at| format!("@g{at} = addrspace(1) global i24 {}", at + 1));
    exceeds("initializers of odd types", &format!("target datalayout = \"e-i24:32768\"\n{padded}"));

    let aliases = joined(2000, "\n", |at| format!("@a{at} = alias i8, ptr @f"));
    exceeds("aliases", &format!("define void @f({}) {{ ret void }} {aliases}", list(1000, "i8")));

    let kernel =
        |at| format!("define spir_kernel void @k{at}(i8) !kernel_arg_name !0 {{ ret void }}");
    let name = "x".repeat(60_000);
    exceeds("of arguments", &format!("{}\n!0 = !{{!\"{name}\"}}", joined(300, "\n", kernel)));
}

/// Each module takes more than `EXPANSION` instructions: the first in many kernels that are each
/// far below it, and the second in one. They are too large to validate in good time.
#[test]
fn the_budget_for_expansion_grows_with_the_input() {
    for (kernels, products) in [(66, 100), (1, 6600)] {
        let code =
            joined(products, "\n", |at| format!("%v{} = fmul <64 x float> %v{at}, %v{at}", at + 1));
        let kernel = |at| {
            format!(
                "define spir_kernel void @k{at}(ptr addrspace(1) %p) {{
                   %v0 = load <64 x float>, ptr addrspace(1) %p
                   {code}
                   store <64 x float> %v{products}, ptr addrspace(1) %p
                   ret void
                 }}"
            )
        };
        let text = format!("target triple = \"spirv64\"\n{}", joined(kernels, "\n", kernel));
        let output = llspv::compile(text.as_bytes(), &Options::new()).unwrap();
        let instructions = llspv_spirv::instructions(output.words()).map(Result::unwrap);
        assert!(instructions.filter(|it| it.op == llspv_spirv::Op::FMul).count() >= 4 * 6600);
    }
}

/// Each function stays within the budget for one function.
#[test]
fn many_small_functions_cannot_ask_for_much_work() {
    let shuffle = "shufflevector <4096 x i8> undef, <4096 x i8> undef, <4096 x i32> undef\n";
    let function = |at| format!("define void @f{at}() {{ {} ret void }}", shuffle.repeat(20));
    compiles(&function(0));
    exceeds("expanding", &joined(1000, "\n", function));
}

#[test]
fn interfaces_do_not_grow_without_bound() {
    const COUNT: usize = limits::INTERFACE_VARIABLES.isqrt() + 100;
    let global = |at| format!("@g{at} = addrspace(1) global ptr addrspace(1) @g{}", at + 1);
    let kernel = |at| {
        format!("define spir_kernel void @k{at}() {{ store i8 0, ptr addrspace(1) @g0 ret void }}")
    };
    let (globals, kernels) = (joined(COUNT, "\n", global), joined(COUNT, "\n", kernel));
    let last = format!("@g{COUNT} = addrspace(1) global i8 0");
    let text = format!("target triple = \"spirv64v1.4\"\n{globals}\n{last}\n{kernels}");
    exceeds("too many global variables", &text);
}

/// Writes a module that has the given number of whatever a limit counts.
type Generator = fn(usize) -> String;

#[test]
fn each_limit_of_spirv_is_met_or_an_error() {
    let generators: [(Limit, Generator); _] = [
        (Limit::STRUCT_MEMBERS, |n| {
            format!("define void @f({{{}}} %value) {{ ret void }}", list(n, "i8"))
        }),
        (Limit::STRUCT_NESTING, |n| {
            format!("@g = addrspace(1) global {}", nested("{", n, "i8", "1").1)
        }),
        (Limit::PARAMETERS, |n| {
            format!("define spir_kernel void @k({}) {{ ret void }}", list(n, "i8"))
        }),
        (Limit::STRING_LENGTH, |n| format!("define void @{}() {{ ret void }}", "f".repeat(n))),
        (Limit::INDICES, |n| {
            let (ty, indices) = (nested("[1 x ", n, "i32", "0").0, list(n, "i32 %i"));
            format!(
                "define ptr @f(ptr %p, i32 %i) {{
                   %q = getelementptr {ty}, ptr %p, i32 1, {indices}
                   ret ptr %q
                 }}"
            )
        }),
    ];
    for (limit, generate) in generators {
        compiles(&generate(limit.maximum as usize));
        exceeds(limit.unit, &generate(limit.maximum as usize + 1));
    }
    let limit = Limit::GLOBAL_VARIABLES;
    let global = |at| format!("@{at} = addrspace(1) global i8 0");
    exceeds(limit.unit, &joined(limit.maximum as usize + 1, "\n", global));
    let limit = Limit::INSTRUCTION_WORDS;
    let table = format!("[70000 x i8] c\"{}\"", "x".repeat(70_000));
    exceeds(limit.unit, &format!("define [70000 x i8] @f() {{ ret {table} }}"));
}
