//! Tests the writer, with LLVM's own verifier as the judge.
//!
//! A file in `write/` holds cases with blank lines between them. Each is a module, which is written
//! for every release. Its comments say what the text for some of those must be like:
//!
//! | Comment | Meaning |
//! |---|---|
//! | `; 15-18 has: TEXT` | The output for these releases contains the text |
//! | `; 19- lacks: TEXT` | That for LLVM 19 and later does not |
//! | `; -20 error: TEXT` | Up to LLVM 20 there is an error with this text. Any other error fails |
//! | `; default: 17` | With no release given, the writer takes this one |

#[expect(dead_code, reason = "the writer's tests keep all metadata and attributes")]
mod common;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::{Arguments, Trial};
use llspv_ir::{
    AddressSpace, AttributeData, AttributeFlags, AttributeList, EntityRef, FaultKind, Func,
    GlobalVariable, Inst, Linkage, Module, Symbol, TypeData, print,
};
use llspv_llvm::{Form, Release, Request, Written};
use llspv_testkit::damage;
use llspv_testkit::tools::{self, LLVM, NEWEST_LLVM, convert};

use common::files;

/// The releases that are installed.
const JUDGES: [u32; 5] = [15, 16, 19, LLVM, NEWEST_LLVM];

/// How often each case is damaged in each way, unless `LLSPV_MUTATIONS` says otherwise.
const MUTATIONS: u64 = 10;

fn main() -> Result<std::process::ExitCode> {
    let mut trials = Vec::new();
    let mut add = |name: String, test: Box<dyn FnOnce() -> Result<()> + Send>| {
        trials.push(Trial::test(name, move || Ok(test().map_err(|error| format!("{error:#}"))?)));
    };
    for path in files("write")? {
        let (name, text) = (path.file_stem().unwrap_or_default(), fs::read_to_string(&path)?);
        let copy = text.clone();
        add(format!("cases/{}", name.display()), Box::new(move || each_case(&text, case)));
        add(format!("damaged/{}", name.display()), Box::new(move || each_case(&copy, damaged)));
    }
    add("repository".into(), Box::new(repository));
    add("lazy_loading".into(), Box::new(lazy_loading));
    add("hints_for_llvm".into(), Box::new(hints_for_llvm));
    add("names_with_zeros".into(), Box::new(names_with_zeros));
    add("long_chains".into(), Box::new(long_chains));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn read(input: &[u8]) -> llspv_ir::Result<Module> {
    let module = llspv_llvm::read(input)?;
    llspv_ir::verify(&module).map(|()| module)
}

fn write(module: &Module, release: Option<u32>, form: Form) -> llspv_ir::Result<Written> {
    llspv_llvm::write(&mut module.clone(), Request::new(release.map(Release), form))
}

/// Has a release read and verify a file that was written for `module`.
fn judge(module: &Module, release: u32, file: &[u8]) -> Result<()> {
    let triple = str::from_utf8(&module.symbols[module.triple]).unwrap_or_default();
    let flags = ["-cc1", "-triple", triple, "-emit-llvm-only", "-disable-llvm-passes", "-x", "ir"];
    if release != NEWEST_LLVM {
        return convert("opt", release, &["-passes=verify", "-disable-output"], file).map(drop);
    }
    let input = tempfile::NamedTempFile::new()?;
    fs::write(&input, file)?;
    let output = tools::llvm("clang", release)?.args(flags).arg(input.path()).output()?;
    ensure!(
        output.status.success(),
        "clang-{release}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

/// Prints a module without what the readers do not get back: source lines, `nounwind`, and the
/// declarations of the intrinsics for debug information.
fn comparable(module: &Module) -> Vec<String> {
    let code = |line: &str| line.split(" ; ").next().unwrap_or(line).replace(" nounwind", "");
    let is_kept = |line: &&str| !line.is_empty() && !line.starts_with("declare void @llvm.dbg.");
    print::module(module).lines().filter(is_kept).map(code).collect()
}

fn same(expected: &Module, found: &Module) -> Result<()> {
    let (expected, found) = (comparable(expected), comparable(found));
    match expected.iter().zip(&found).find(|pair| pair.0 != pair.1) {
        Some((expected, found)) => bail!("`{expected}` became `{found}`"),
        None => ensure!(expected.len() == found.len(), "lines were lost or added"),
    }
    Ok(())
}

/// Writes both forms, which must read back as one module. The two readers number that differently,
/// and it must still give the same bitcode again.
fn both_forms(module: &Module, release: Option<u32>) -> Result<[Written; 2]> {
    let mut adapted = module.clone();
    let bitcode =
        llspv_llvm::write(&mut adapted, Request::new(release.map(Release), Form::Bitcode))?;
    let text = write(module, release, Form::Text)?;
    let (from_bitcode, from_text) = (read(&bitcode.bytes)?, read(&text.bytes)?);
    // The readers undo what older releases need, and respell `denormal_fpenv`.
    if bitcode.release.0 == LLVM {
        let renames = |name: &str| name.contains("annotation") || name.contains(".dependence.");
        if !renames(&String::from_utf8_lossy(&text.bytes)) {
            same(&adapted, &from_bitcode).context("bitcode")?;
        }
    }
    if !String::from_utf8_lossy(&text.bytes).contains("denormal_fpenv") {
        same(&from_text, &from_bitcode).context("text and bitcode")?;
        let again = |module| write(module, Some(bitcode.release.0), Form::Bitcode);
        ensure!(again(&from_bitcode)? == again(&from_text)?, "the order of the tables shows");
    }
    Ok([bitcode, text])
}

fn each_case(text: &str, check: fn(&str) -> Result<()>) -> Result<()> {
    text.split("\n\n").try_for_each(|case| {
        let triple =
            if case.contains("target triple") { "" } else { "target triple = \"spir64\"\n" };
        check(&format!("{triple}{case}\n")).with_context(|| format!("in\n{case}\n"))
    })
}

/// Returns the texts of a case's comments of one kind that apply to a release.
fn expectations<'a>(case: &'a str, kind: &str, release: u32) -> impl Iterator<Item = &'a str> {
    case.lines().filter_map(move |line| {
        let (range, rest) = line.strip_prefix("; ")?.split_once(' ')?;
        let text = rest.strip_prefix(kind)?.strip_prefix(": ")?;
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        (first.parse().unwrap_or(0)..=last.parse().unwrap_or(99)).contains(&release).then_some(text)
    })
}

fn case(case: &str) -> Result<()> {
    let module = read(case.as_bytes())?;
    for release in Release::OLDEST.0..=Release::NEWEST.0 {
        for_release(case, &module, release).with_context(|| format!("for LLVM {release}"))?;
    }
    if let Some(expected) = case.lines().find_map(|line| line.strip_prefix("; default: ")) {
        let Written { bytes, release: Release(release) } = write(&module, None, Form::Bitcode)?;
        ensure!(release == expected.parse::<u32>()?, "the default is LLVM {release}");
        for later in JUDGES.into_iter().filter(|&later| later > release) {
            judge(&module, later, &bytes).context("the default")?;
        }
    }
    Ok(())
}

fn for_release(case: &str, module: &Module, release: u32) -> Result<()> {
    if let Some(expected) = expectations(case, "error", release).next() {
        let fault =
            write(module, Some(release), Form::Bitcode).err().context("there is no error")?;
        ensure!(fault.message.contains(expected), "the error is `{fault}`");
        return Ok(());
    }
    let files = both_forms(module, Some(release))?;
    let text = str::from_utf8(&files[1].bytes)?;
    for expected in expectations(case, "has", release) {
        ensure!(text.contains(expected), "there is no `{expected}` in\n{text}");
    }
    for unexpected in expectations(case, "lacks", release) {
        ensure!(!text.contains(unexpected), "there is `{unexpected}` in\n{text}");
    }
    let mut judged = files.iter().filter(|_| JUDGES.contains(&release));
    judged.try_for_each(|file| judge(module, release, &file.bytes))
}

fn damaged(case: &str) -> Result<()> {
    let count = std::env::var("LLSPV_MUTATIONS").map_or(Ok(MUTATIONS), |count| count.parse())?;
    let code = case.lines().filter(|line| !line.starts_with(';')).collect::<Vec<_>>().join("\n");
    let (triple, original) = (tools::triple(case), print::module(&read(code.as_bytes())?));
    for seed in 0..count {
        for damage in [damage::bytes, damage::one_word, damage::each_use] {
            let input = damage(code.as_bytes(), seed);
            let Ok(module) = read(&input) else { continue };
            // `opt` and clang refuse a triple that they do not know.
            let has_triple = triple.map(str::as_bytes) == Some(&module.symbols[module.triple]);
            if !has_triple || print::module(&module) == original {
                continue;
            }
            let release = JUDGES[seed as usize % JUDGES.len()];
            let form = if seed / 5 % 2 == 0 { Form::Bitcode } else { Form::Text };
            match write(&module, Some(release), form) {
                Ok(written) => judge(&module, release, &written.bytes),
                Err(fault) if fault.kind == FaultKind::Unsupported => Ok(()),
                Err(fault) => Err(fault.into()),
            }
            .with_context(|| format!("{form:?} of\n{}\n", String::from_utf8_lossy(&input)))?;
        }
    }
    Ok(())
}

/// Writes every `.ll` file of the workspace for the oldest release that can express it, and for
/// one of the others in turn.
fn repository() -> Result<()> {
    let crates =
        Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("a crate is in a folder")?;
    let (mut tried, mut written) = (0, 0);
    for entry in walkdir::WalkDir::new(crates).sort_by_file_name() {
        let path = entry?.into_path();
        // The writer does not check the calls of a target's own intrinsics.
        let is_misuse = path.parent().is_some_and(|folder| folder.ends_with("nvvm/errors"));
        if path.extension().is_none_or(|extension| extension != "ll") || is_misuse {
            continue;
        }
        let Ok(module) = read(&fs::read(&path)?) else { continue };
        tried += 1;
        let Ok(Written { release: Release(oldest), .. }) = write(&module, None, Form::Bitcode)
        else {
            continue;
        };
        written += 1;
        let other = JUDGES[1 + written % 4];
        for release in [oldest, other] {
            let is_possible = write(&module, Some(release), Form::Bitcode).is_ok();
            let judged = JUDGES.into_iter().find(|&judge| judge >= release).unwrap_or(release);
            let has_tool = judged != NEWEST_LLVM || !module.symbols[module.triple].is_empty();
            if is_possible && has_tool {
                both_forms(&module, Some(release))
                    .and_then(|[bitcode, _]| judge(&module, judged, &bitcode.bytes))
                    .with_context(|| format!("{} for LLVM {release}", path.display()))?;
            }
        }
    }
    ensure!(tried > 300 && 100 * written >= 97 * tried, "{written} of {tried} files were written");
    Ok(())
}

/// Clang loads only the bodies that it needs from a library, and skips to each of them.
fn lazy_loading() -> Result<()> {
    let library = read(
        br#"target triple = "spir64"
        define spir_func i32 @unused() { ret i32 1 }
        define spir_func i32 @outer(i32 %x) { %y = call spir_func i32 @inner(i32 %x) ret i32 %y }
        define internal spir_func i32 @inner(i32 %x) { %y = mul i32 %x, 1234 ret i32 %y }"#,
    )?;
    let folder = tempfile::tempdir()?;
    let (bitcode, source) = (folder.path().join("library.bc"), folder.path().join("main.cl"));
    fs::write(&bitcode, write(&library, None, Form::Bitcode)?.bytes)?;
    fs::write(&source, "int outer(int); int f(void) { return outer(2); }")?;
    for release in [16, 19, LLVM, NEWEST_LLVM] {
        let mut clang = tools::llvm("clang", release)?;
        clang.args(["-cc1", "-triple", "spir64", "-O2", "-emit-llvm", "-o", "-"]).arg(&source);
        let output = clang.arg("-mlink-builtin-bitcode").arg(&bitcode).output()?;
        let text = String::from_utf8(output.stdout)?;
        ensure!(text.contains("ret i32 2468") && !text.contains("@unused"), "{release}:\n{text}");
    }
    Ok(())
}

/// The readers drop these flags, so only a module that was built otherwise can have them.
fn hints_for_llvm() -> Result<()> {
    let mut module = read(b"declare void @f(ptr) argmemonly nounwind willreturn")?;
    let func = Func::new(0);
    ensure!(module.functions[func].attributes == AttributeList::EMPTY);
    let flags = AttributeFlags::FOR_LLVM | AttributeFlags::READ_ONLY;
    let set = module.attributes.set(AttributeData { flags, ..AttributeData::default() });
    module.functions[func].attributes = module.attributes.list(&[set]);
    let old = "argmemonly nounwind readonly willreturn";
    for (release, expected) in [(15, old), (19, "nounwind willreturn memory(argmem: read)")] {
        for form in [Form::Bitcode, Form::Text] {
            let file = write(&module, Some(release), form)?.bytes;
            let text = String::from_utf8(convert("opt", release, &["-S"], &file)?)?;
            ensure!(text.contains(expected), "{form:?} for LLVM {release}:\n{text}");
        }
    }
    Ok(())
}

/// A module can have a name that LLVM's parser refuses, or one that it would cut short.
fn names_with_zeros() -> Result<()> {
    let mut module = read(b"define internal void @f(i8 %a, i8 %b, i8 %c) { ret void }")?;
    let [zero, long] = [&b"a\0b"[..], &[b'x'; 2000]].map(|name| module.symbols.intern(name));
    let ty = module.types.intern(TypeData::Opaque(zero));
    module.globals.push(GlobalVariable::new(Symbol::EMPTY, ty, AddressSpace(0)));
    let function = &mut module.functions[Func::new(0)];
    function.name = zero;
    function.notes.names[Inst::new(0)] = zero;
    function.notes.names[Inst::new(1)] = long;
    for file in both_forms(&module, None)? {
        let text = String::from_utf8(convert("opt", LLVM, &["-S"], &file.bytes)?)?;
        ensure!(text.contains("@1(i8 %0, i8 %1, i8 %c)") && text.contains("%a_b"), "{text}");
    }
    module.functions[Func::new(0)].linkage = Linkage::External;
    ensure!(write(&module, None, Form::Bitcode).is_err(), "an exported name cannot change");
    Ok(())
}

/// Chains of expressions and of metadata have no limit, so no step may recurse over them.
fn long_chains() -> Result<()> {
    const LONG: usize = 20_000;
    let chain = |op: &str| {
        let open = format!("{op} (i64 ").repeat(LONG);
        format!("{open}ptrtoint (ptr @g to i64){}", ", i64 3)".repeat(LONG))
    };
    let nodes: String = (0..LONG).map(|n| format!("!{n} = !{{!{}}}\n", n + 1)).collect();
    let text = format!(
        "@g = global i64 {}\ndefine i64 @f() {{ ret i64 {} }}\n\
         {nodes}!{LONG} = !{{}}\n!a = !{{!0}}",
        chain("add"),
        chain("udiv")
    );
    let thread = std::thread::Builder::new().stack_size(2 << 20).spawn(move || {
        let written = write(&read(text.as_bytes())?, None, Form::Bitcode)?;
        let module = read(&written.bytes)?;
        let lengths = module.bodies().map(|(_, body)| body.insts.len());
        ensure!(lengths.eq([LONG + 1]), "each `udiv` should be an instruction");
        Ok(())
    });
    thread?.join().unwrap_or_else(|_| bail!("the writer panicked"))
}
