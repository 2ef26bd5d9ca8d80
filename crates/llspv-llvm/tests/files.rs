//! Tests that are IR files, with LLVM's own tools as the judge.
//!
//! A file in `language/` names the releases that can assemble it, in a line `; llvm: 14 19 22`.
//! For each of them, both readers must give the same module. LLVM must also see the same in the
//! printed module as in the file, which catches a misreading that the readers share. Where the IR
//! leaves something out or spells it otherwise, LLVM is shown `NAME.kept` instead of the file.
//!
//! A file in `errors/` holds cases with blank lines between them. In each, a comment such as
//! `;  ^ invalid: …` points at a column of the line above, and gives the kind and the message.
//! LLVM must refuse the cases that are called invalid, and accept the others.

mod common;

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::{Arguments, Trial};
use llspv_ir::{FaultKind, Module, print};
use llspv_testkit::tools::{LLVM, convert};

use common::{after_long_function, files, options, releases};

fn main() -> Result<std::process::ExitCode> {
    let mut trials = Vec::new();
    let checks = [("language", language as fn(&Path) -> Result<()>), ("errors", errors)];
    for (folder, check) in checks {
        for path in files(folder)? {
            let name = format!("{folder}/{}", path.file_stem().unwrap_or_default().display());
            trials.push(Trial::test(name, move || {
                Ok(check(&path).map_err(|error| format!("{error:#}"))?)
            }));
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn read(input: &[u8]) -> llspv_ir::Result<Module> {
    let module = llspv_llvm::read_with(input, options(1))?;
    llspv_ir::verify(&module)?;
    Ok(module)
}

fn language(path: &Path) -> Result<()> {
    let text = fs::read_to_string(path)?;
    let module = read(text.as_bytes()).map_err(|fault| {
        let at = fault.offset.or(llspv_llvm::locate(text.as_bytes(), fault.site)).unwrap_or(0);
        anyhow::Error::new(fault).context(format!("line {}", line_and_column(&text, at).0))
    })?;
    let (printed, described) = (print::module(&module), describe(&module)?);
    let lengthened = after_long_function(&text);
    same_on_threads(lengthened.as_bytes())?;
    for release in releases(&text)? {
        let bitcode = convert("llvm-as", release, &[], text.as_bytes())?;
        let other = read(&bitcode).with_context(|| format!("the bitcode of LLVM {release}"))?;
        same(&described, &describe(&other)?)
            .with_context(|| format!("text and LLVM {release}'s bitcode"))?;
        if !text.contains("\ndefine") {
            continue;
        }
        same_on_threads(&convert("llvm-as", release, &[], lengthened.as_bytes())?)
            .with_context(|| format!("LLVM {release}'s bitcode"))?;
    }
    for unprinted in text.lines().filter_map(|line| line.strip_prefix("; has: ")) {
        ensure!(
            described.lines().any(|line| line == unprinted),
            "no `{unprinted}` in\n{described}"
        );
    }

    let kept = path.with_extension("kept");
    let kept = if kept.exists() { fs::read_to_string(kept)? } else { text.clone() };
    let judge = releases(&kept)?.pop().context("no release can judge the file")?;
    let mut compared = module.clone();
    if !kept.contains("!dbg") {
        llvm_view(&printed, judge).context("printed with its debug information")?;
        let options = llspv_llvm::Options { keeps_debug_info: |_| false, ..options(1) };
        compared = llspv_llvm::read_with(text.as_bytes(), options)?;
    }
    same(&llvm_view(&kept, judge)?, &llvm_view(&print::module(&compared), judge)?)
        .context("original and printed")?;
    let reprinted = print::module(&read(printed.as_bytes())?);
    same(&without_comments(&printed), &without_comments(&reprinted)).context("printed twice")?;

    let untidy = [b"\xEF\xBB\xBF; \xFF\xFE\r\n", text.replace('\n', "\r\n").as_bytes()].concat();
    same(&described, &describe(&read(&untidy)?)?).context("with a byte-order mark and CRLF")
}

fn same_on_threads(input: &[u8]) -> Result<()> {
    let described = |threads| describe(&llspv_llvm::read_with(input, options(threads))?);
    let expected = described(1)?;
    [2, 7].into_iter().try_for_each(|threads| {
        same(&expected, &described(threads)?).with_context(|| format!("on {threads} threads"))
    })
}

/// Returns the printed module, followed by the hints and source locations that the printer leaves
/// out. Each `; has:` line of a file must be a line of this.
fn describe(module: &Module) -> Result<String> {
    let mut text = print::module(module);
    for function in module.functions.values() {
        let name = module.symbols.display(function.name);
        for (index, hint) in function.pointee_hints.iter().enumerate() {
            if let Some(ty) = *hint {
                let pointees = std::iter::successors(Some(ty), |&ty| module.types.pointee(ty));
                let (depth, innermost) = pointees.enumerate().last().unwrap_or((0, ty));
                let (ty, stars) = (print::ty(module, innermost), "*".repeat(depth));
                writeln!(text, "@{name} parameter {index} points to {ty}{stars}")?;
            }
        }
        let insts =
            function.notes.locations.iter().map(|(inst, position)| (format!(" {inst}"), *position));
        for (inst, position) in insts.chain([(String::new(), function.location)]) {
            if position.line != 0 {
                let file = module.symbols.display(position.file);
                writeln!(text, "@{name}{inst} at {file}:{}:{}", position.line, position.column)?;
            }
        }
    }
    Ok(text)
}

/// Returns the text as LLVM prints it, without comments.
fn llvm_view(text: &str, release: u32) -> Result<String> {
    let flags: &[&str] = if release < 15 { &["-opaque-pointers"] } else { &[] };
    let bitcode = convert("llvm-as", release, flags, text.as_bytes())?;
    Ok(without_comments(&String::from_utf8(convert("llvm-dis", release, flags, &bitcode)?)?))
}

/// Removes the comments that LLVM and the printer write, which start a line or follow a space.
fn without_comments(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.starts_with(';'));
    let code = lines.map(|line| line.split(" ; ").next().unwrap_or(line).trim_end());
    code.collect::<Vec<_>>().join("\n")
}

fn same(first: &str, second: &str) -> Result<()> {
    if let Some((first, second)) = first.lines().zip(second.lines()).find(|pair| pair.0 != pair.1) {
        bail!("they differ:\n{first}\n{second}");
    }
    ensure!(first == second, "one is longer:\n{first}\n\n{second}");
    Ok(())
}

/// Returns the line of an offset, counted from 1, and its column, counted from 0.
fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let mut lines = text[..offset].split('\n');
    (lines.clone().count(), lines.next_back().map_or(0, str::len))
}

fn errors(path: &Path) -> Result<()> {
    let text = fs::read_to_string(path)?;
    let failures =
        text.split("\n\n").filter_map(|case| Some(format!("{case}\n{:#}\n", error(case).err()?)));
    let failures: Vec<_> = failures.collect();
    ensure!(failures.is_empty(), "\n{}", failures.join("\n"));
    Ok(())
}

fn error(case: &str) -> Result<()> {
    let marker = |(above, line): (usize, &str)| {
        let (indent, expected) = line.split_once('^')?;
        // The semicolon is in the way, so `;^` means the first column.
        let column = if indent == ";" { 0 } else { indent.len() };
        (indent.trim_end() == ";").then(|| ((above, column), expected.trim().to_owned()))
    };
    let expected = case.lines().enumerate().find_map(marker).context("the case has no marker")?;
    let fault = read(case.as_bytes()).err().context("the case was accepted")?;
    let lengthened = after_long_function(case);
    let [alone, helped] = [1, 2].map(|threads| {
        format!("{:?}", llspv_llvm::read_with(lengthened.as_bytes(), options(threads)).err())
    });
    same(&alone, &helped).context("on 2 threads")?;
    let offset = fault.offset.or(llspv_llvm::locate(case.as_bytes(), fault.site));
    let position = line_and_column(case, offset.context("the fault has no position")?);
    let kind = format!("{:?}", fault.kind).to_lowercase();
    let message =
        fault.notes.iter().fold(format!("{kind}: {fault}"), |all, note| all + "; " + note);
    // The wording of the verifier has its own tests.
    let message = if fault.offset.is_some() { message } else { format!("{kind} in the verifier") };
    ensure!((position, &message) == (expected.0, &expected.1), "found at {position:?}: {message}");

    match (convert("llvm-as", LLVM, &[], case.as_bytes()), fault.kind) {
        (Ok(_), FaultKind::Invalid) => bail!("LLVM accepts it"),
        (Ok(bitcode), kind) => {
            let other = read(&bitcode).err().context("its bitcode was accepted")?;
            ensure!(other.kind == kind, "its bitcode gives: {other}");
        }
        (Err(refusal), kind) => ensure!(kind == FaultKind::Invalid, refusal),
    }
    Ok(())
}
