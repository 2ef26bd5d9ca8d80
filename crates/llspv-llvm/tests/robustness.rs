//! No input makes a reader or the verifier panic, overflow a 2 MB stack or demand much memory.

#[expect(dead_code, reason = "damage must not be spent on a long function")]
mod common;

use std::fs;
use std::panic::catch_unwind;

use anyhow::{Result, ensure};
use llspv_ir::{FaultKind, Site, limits, print};
use llspv_testkit::damage::{self, Damage};
use llspv_testkit::tools::convert;

use common::{files, options, releases};

/// How often each input is damaged, unless `LLSPV_MUTATIONS` says otherwise.
const MUTATIONS: u64 = 100;

/// Reads, verifies and prints an input, and returns the kind of fault that stops it, if any.
fn outcome(input: &[u8]) -> Option<FaultKind> {
    let [checked, threaded] = [1, 3].map(|threads| {
        let module = llspv_llvm::read_with(input, options(threads))?;
        llspv_ir::verify_with_threads(&module, threads).map(|()| print::module(&module))
    });
    assert_eq!(checked.as_ref().ok(), threaded.as_ref().ok());
    let fault = checked.err()?;
    if !llspv_llvm::is_bitcode(input) && fault.site != Site::Module {
        assert!(llspv_llvm::locate(input, fault.site).is_some(), "no offset for `{fault}`");
    }
    assert!(fault.offset.is_none_or(|offset| offset <= input.len()), "`{fault}` is past the end");
    assert!(!fault.message.contains(char::is_control), "{:?} is not escaped", fault.message);
    Some(fault.kind)
}

fn survives(name: &str, original: &[u8], damage: Damage) -> Result<()> {
    let count = std::env::var("LLSPV_MUTATIONS").map_or(Ok(MUTATIONS), |count| count.parse())?;
    let mut refused = 0;
    for seed in 0..count {
        let input = damage(original, seed);
        let fault = catch_unwind(|| outcome(&input));
        ensure!(!matches!(fault, Err(_) | Ok(Some(FaultKind::Internal))), "{name}, seed {seed}");
        refused += u64::from(matches!(fault, Ok(Some(_))));
    }
    ensure!(refused > 0, "no damage to {name} was noticed");
    Ok(())
}

#[test]
fn damaged_text_is_refused_or_verified() -> Result<()> {
    for path in files("language")? {
        let (name, text) = (path.display().to_string(), fs::read(&path)?);
        survives(&name, &text, damage::bytes)?;
        survives(&name, &text, damage::one_word)?;
    }
    Ok(())
}

#[test]
fn damaged_bitcode_is_refused_or_verified() -> Result<()> {
    for path in files("language")? {
        let text = fs::read_to_string(&path)?;
        for release in releases(&text)? {
            let bitcode = convert("llvm-as", release, &[], text.as_bytes())?;
            survives(&format!("{} from LLVM {release}", path.display()), &bitcode, damage::bytes)?;
        }
    }
    Ok(())
}

fn on_small_stack(text: String) -> Option<FaultKind> {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    thread.spawn(move || outcome(text.as_bytes())).unwrap().join().unwrap()
}

fn nest(open: &str, innermost: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), innermost, &close.repeat(depth)].concat()
}

/// Returns an `i64` constant that nests `count` levels deeper than `value`, which is a cast.
fn casts(value: &str, count: usize) -> String {
    let pairs = nest("ptrtoint (ptr inttoptr (i64 ", value, " to ptr) to i64)", count / 2);
    if count.is_multiple_of(2) { pairs } else { format!("add (i64 {pairs}, i64 1)") }
}

/// Returns `count` lines that each refer to the next, and then `end`, in which `N` stands for
/// `count`.
fn chain(count: usize, link: fn(usize, usize) -> String, end: &str) -> String {
    let links: String = (0..count).map(|index| link(index, index + 1) + "\n").collect();
    links + &end.replace('N', &count.to_string())
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_beyond() {
    let shapes: [fn(usize) -> String; 7] = [
        |n| format!("@g = external global {}", nest("[1 x ", "i8", "]", n)),
        |n| format!("@g = external global {}", nest("{", "i8", "}", n)),
        |n| format!("@g = external global {}", nest("target(\"t\", ", "i8", ")", n)),
        |n| chain(n - 1, |a, b| format!("%s{a} = type {{ %s{b} }}"), "%sN = type { i8 }"),
        |n| format!("@g = global i64 {}", casts("ptrtoint (ptr @g to i64)", n - 1)),
        |n| {
            let members = (0..n).map(|level| nest("{", "i8", "}", n - level) + " {");
            format!("@g = global {} i8 1 {}", members.collect::<String>(), "}".repeat(n))
        },
        |n| {
            let deepest = format!(
                "ptrtoint (ptr getelementptr ({}, ptr @g, i32 1) to i64)",
                nest("{", "i8", "}", n)
            );
            format!("@g = global i64 {}", casts(&deepest, n - 1))
        },
    ];
    let limit = limits::TYPE_DEPTH.min(limits::CONSTANT_DEPTH) as usize;
    for (index, shape) in shapes.into_iter().enumerate() {
        assert_eq!(on_small_stack(shape(limit)), None, "shape {index}");
        for depth in [limit + 1, 4 * limit] {
            assert_eq!(on_small_stack(shape(depth)), Some(FaultKind::Limit), "shape {index}");
        }
    }
}

#[test]
fn long_chains_and_large_numbers_need_no_limit() {
    const LONG: usize = 20_000;
    let texts = [
        chain(LONG, |a, b| format!("!{a} = !{{!{b}}}"), "!N = !{!0}\n!opencl.chain = !{!0}"),
        format!(
            "@g = global i64 {}",
            nest("add (i64 ", "ptrtoint (ptr @g to i64)", ", i64 1)", LONG)
        ),
        format!("!opencl.nest = {}", nest("!{", "", "}", LONG)),
        chain(LONG, |a, b| format!("%s{a} = type {{ %s{b}* }}"), "%sN = type { %s0* }"),
        chain(LONG, |a, b| format!("@g{a} = global ptr @g{b}"), "@gN = global ptr null"),
        "!4294967295 = !{}\n!opencl.far = !{!4294967295}\nattributes #4000000000 = { }".to_owned(),
        "define i8 @4000000000(i8 %4000000000) { ret i8 %4000000000 }".to_owned(),
        "@g = global [4000000000000 x i8] zeroinitializer".to_owned(),
    ];
    for (index, text) in texts.into_iter().enumerate() {
        assert_eq!(on_small_stack(text), None, "text {index}");
    }
}

#[test]
fn a_small_file_cannot_stand_for_a_huge_module() {
    let splats = (0..1000).map(|n| format!("@g{n} = global <4096 x i32> splat (i32 {n})\n"));
    assert_eq!(outcome(splats.collect::<String>().as_bytes()), Some(FaultKind::Limit));
    let bodies = (0..400)
        .map(|n| format!("define <4096 x i32> @f{n}() {{ ret <4096 x i32> splat (i32 {n}) }}\n"));
    assert_eq!(outcome(bodies.collect::<String>().as_bytes()), Some(FaultKind::Limit));
    let strings: String = (0..1000).map(|n| format!("\"hlsl.{n}\" ")).collect();
    assert_eq!(outcome(format!("declare void @f() {strings}").as_bytes()), Some(FaultKind::Limit));
}
