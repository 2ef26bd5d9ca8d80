//! Tests of the linker, with `llvm-link` and `lli` as the judges.
//!
//! A file in `link/` holds cases with blank lines between them. In each, a line `; input` or
//! `; library` starts a module, and these lines say what to expect:
//!
//! - `; returns: N`: `@main` returns `N`, whether llspv or `llvm-link` has joined the modules.
//! - `; has: TEXT` and `; lacks: TEXT` are about the result as it is printed.
//! - `; error: UNIT: MESSAGE`: `llvm-link` refuses them too. The units are `m0`, `m1` and so on.
//! - `; warning: UNIT: MESSAGE` is the only warning.
//! - `; unlike LLVM`: `llvm-link` is not asked.
//!
//! The modules' bitcode must give the same result as their text.

#[expect(dead_code, reason = "the other tests use the rest")]
mod common;

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use llspv_ir::{Fault, print};
use llspv_llvm::link::{Source, link};
use llspv_testkit::damage::{self, Damage};
use llspv_testkit::process::Run;
use llspv_testkit::tools::{self, LLVM};

const NAMES: [&str; 5] = ["m0", "m1", "m2", "m3", "m4"];

/// A module, and whether it is a library.
type Part = (Vec<u8>, bool);

#[test]
fn modules_are_joined_as_llvm_joins_them() -> Result<()> {
    let mut failures = Vec::new();
    for path in common::files("link")? {
        for case in fs::read_to_string(path)?.split("\n\n") {
            failures.extend(check(case).err().map(|error| format!("{case}\n{error:#}\n")));
        }
    }
    ensure!(failures.is_empty(), "\n{}", failures.join("\n"));
    Ok(())
}

#[test]
fn a_body_that_is_not_needed_is_not_decoded() -> Result<()> {
    let library = b"define void @good() { ret void }
        define void @bad() { callbr void asm \"\", \"\"() to label %b [] b: ret void }";
    for library in [library.to_vec(), tools::convert("llvm-as", LLVM, &[], library)?] {
        let calling = |name| {
            let input = format!("declare void @{name}() @p = global ptr @{name}");
            linked(&[(input.into_bytes(), false), (library.clone(), true)])
        };
        assert!(calling("good").unwrap().contains("define internal void @good"));
        assert!(calling("bad").is_err_and(|it| it.starts_with("m1: ") && it.contains("`callbr`")));
    }
    Ok(())
}

#[test]
fn bitcode_is_decoded_only_as_far_as_it_is_needed() -> Result<()> {
    // The reader refuses a function with a prologue, and a module with assembly.
    let libraries = [
        "define void @good() { ret void } define void @prologue() prologue i8 1 { ret void }",
        "module asm \"nop\"\n define void @asm() { ret void }",
    ];
    let libraries = assemble(&libraries.map(|text| (text.into(), true)))?;
    let calling = |name| {
        let input = format!("declare void @{name}() @p = global ptr @{name}");
        linked(&[&[(input.into_bytes(), false)], &libraries[..]].concat())
    };
    assert!(calling("good").unwrap().contains("define internal void @good"));
    assert!(calling("prologue").is_err_and(|it| it.starts_with("m1: `prologue`")));
    assert!(calling("asm").is_err_and(|it| it.starts_with("m2: `module asm`")));
    Ok(())
}

#[test]
fn long_chains_need_little_stack_and_time() {
    const LINKS: usize = 20_000;
    // Each function calls one in the other library.
    let library = |parity: usize| {
        let link = |n: usize| {
            let next = n + 1;
            format!(
                "declare void @f{next}() define void @f{n}() {{ call void @f{next}() ret void }}\n"
            )
        };
        (String::from_iter((parity..LINKS).step_by(2).map(link)).into_bytes(), true)
    };
    let nodes = String::from_iter((0..LINKS).map(|n| format!("!{n} = !{{!{}}}\n", n + 1)));
    let input =
        format!("!opencl.chain = !{{!0}}\n{nodes}!{LINKS} = !{{ptr @f0}} declare void @f0()");
    let text = linked(&[(input.into_bytes(), false), library(1), library(0)]).unwrap();
    assert_eq!(text.matches("define internal").count(), LINKS);
}

#[test]
fn damaged_modules_are_refused_or_linked() -> Result<()> {
    let count = std::env::var("LLSPV_MUTATIONS").map_or(Ok(50), |count| count.parse())?;
    let mut outcomes = [0; 2];
    for path in common::files("link")? {
        for case in fs::read_to_string(path)?.split("\n\n") {
            let text = parts(case);
            let forms = [(assemble(&text)?, damage::bytes as Damage), (text, damage::one_word)];
            for ((original, damage), seed) in
                forms.iter().flat_map(|it| (0..count).map(move |n| (it, n)))
            {
                let mut parts = original.clone();
                let victim = &mut parts[seed as usize % original.len()].0;
                *victim = damage(victim, seed);
                let result = catch_unwind(|| linked(&parts)).ok();
                outcomes
                    [usize::from(result.context(format!("seed {seed} of\n{case}"))?.is_ok())] += 1;
            }
        }
    }
    ensure!(!outcomes.contains(&0), "{outcomes:?}");
    Ok(())
}

/// Returns the linked module's text after its warnings, or the error.
fn linked(parts: &[Part]) -> Result<String, String> {
    let source = |((bytes, is_library), name): (_, _)| Source { name, bytes, is_library };
    let sources = Vec::from_iter(parts.iter().map(|it| (&it.0[..], it.1)).zip(NAMES).map(source));
    let spell = |fault: &Fault| format!("{}: {fault}", fault.unit.map_or("none", |it| NAMES[it]));
    let mut linked = link(&sources, common::options(1)).map_err(|fault| spell(&fault))?;
    llspv_ir::verify(&linked.module).map_err(|fault| spell(&fault))?;
    linked.module.source_filename = Default::default();
    let warnings = linked.triple_warnings.iter().map(|it| format!("; warning: {}\n", spell(it)));
    Ok(String::from_iter(warnings) + &print::module(&linked.module))
}

fn parts(case: &str) -> Vec<Part> {
    let mut parts = Vec::<Part>::new();
    for line in case.lines() {
        match (line, parts.last_mut()) {
            ("; input" | "; library", _) => parts.push((Vec::new(), line == "; library")),
            (_, Some(part)) => part.0.extend([line, "\n"].concat().bytes()),
            _ => {}
        }
    }
    parts
}

fn assemble(parts: &[Part]) -> Result<Vec<Part>> {
    parts.iter().map(|it| Ok((tools::convert("llvm-as", LLVM, &[], &it.0)?, it.1))).collect()
}

fn check(case: &str) -> Result<()> {
    let expected = |key| case.lines().filter_map(move |line| line.strip_prefix(key));
    let parts = parts(case);
    let bitcode = assemble(&parts)?;
    let (result, from_bitcode) = (linked(&parts), linked(&bitcode));
    ensure!(result == from_bitcode, "text gives {result:#?}\nand bitcode {from_bitcode:#?}");

    let folder = tempfile::tempdir()?;
    let (ours, theirs) = (folder.path().join("ours.ll"), folder.path().join("theirs.ll"));
    let judged = (!case.contains("; unlike LLVM")).then(|| llvm_link(&bitcode, &theirs));
    if let Some(message) = expected("; error: ").next() {
        ensure!(result.as_ref().err().is_some_and(|it| it == message), "it gives {result:#?}");
        ensure!(judged.is_none_or(|it| it.is_err()), "llvm-link accepts it");
        return Ok(());
    }
    let text = result.map_err(anyhow::Error::msg)?;
    fs::write(&ours, &text)?;
    tools::convert("llvm-as", LLVM, &[], text.as_bytes()).with_context(|| text.clone())?;
    let warnings = text.lines().filter_map(|line| line.strip_prefix("; warning: "));
    ensure!(warnings.eq(expected("; warning: ")), "other warnings in\n{text}");
    for part in expected("; has: ") {
        ensure!(text.contains(part), "no `{part}` in\n{text}");
    }
    for part in expected("; lacks: ") {
        ensure!(!text.contains(part), "`{part}` in\n{text}");
    }
    let theirs = judged.transpose()?.map(|()| theirs);
    for status in expected("; returns: ") {
        for module in [&ours].into_iter().chain(&theirs) {
            let found = tools::llvm("lli", LLVM)?.arg(module).capture()?.status.code();
            ensure!(found == Some(status.parse()?), "{module:?} returns {found:?}\n{text}");
        }
    }
    Ok(())
}

/// Joins the inputs, and then gives the result the libraries twice, as they may need each other.
fn llvm_link(parts: &[Part], output: &Path) -> Result<()> {
    let (mut inputs, mut libraries) = (Vec::new(), Vec::new());
    for ((bytes, is_library), name) in parts.iter().zip(NAMES) {
        let path = output.with_file_name(name);
        fs::write(&path, bytes)?;
        if *is_library { &mut libraries } else { &mut inputs }.push(path);
    }
    let linker = || tools::llvm("llvm-link", LLVM);
    linker()?.args(inputs).args(["-S", "-o"]).arg(output).read()?;
    if !libraries.is_empty() {
        let mut linker = linker()?;
        linker.arg("--only-needed").arg(output).args(&libraries).args(&libraries);
        linker.args(["-S", "-o"]).arg(output).read()?;
    }
    // The object files of `lli` cannot have these rules.
    let text = fs::read_to_string(output)?.replace("comdat largest", "comdat any");
    Ok(fs::write(output, text.replace("comdat samesize", "comdat any"))?)
}
