//! Validates and inspects SPIR-V modules with Khronos's tools, so that no test relies on llspv's
//! own idea of what a module says.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::driver::vulkan::Slot;
use crate::process::Run;
use crate::tools;

const HEADER_BYTES: usize = 20;

/// The validator's flags for a shader that may have any layout.
pub const FOR_SHADERS: [&str; 3] = ["--target-env", "vulkan1.3", "--scalar-block-layout"];

/// Runs `spirv-val`.
pub fn validate(module: &Path, flags: &[String]) -> Result<()> {
    tools::spirv("spirv-val")?.args(flags).arg(module).read().context("the module is invalid")?;
    Ok(())
}

/// Returns the module that `spirv-as` makes of a text.
pub fn assemble(text: &str, flags: &[&str]) -> Result<Vec<u8>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, text)?;
    let output =
        tools::spirv("spirv-as")?.args(flags).arg(file.path()).args(["-o", "-"]).capture()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

/// Checks that `spirv-as` turns `text` into `module`, up to the numbering of ids.
pub fn check_assembles_to(text: &Path, module: &Path) -> Result<()> {
    let binary = fs::read(module)?;
    let &[_, _, _, _, _, minor, major, ..] = binary.as_slice() else {
        bail!("the module has no header")
    };
    let assembled = text.with_extension("assembled.spv");
    tools::spirv("spirv-as")?
        .args(["--preserve-numeric-ids", "--target-env", &format!("spv{major}.{minor}"), "-o"])
        .args([&assembled, text])
        .read()
        .context("spirv-as rejects the -S text")?;
    if fs::read(&assembled)?.get(HEADER_BYTES..) == binary.get(HEADER_BYTES..) {
        return Ok(());
    }
    let (expected, actual) = (renumber(&disassemble(module)?), renumber(&disassemble(&assembled)?));
    ensure!(
        expected == actual,
        "the -S text is not the binary module\n{}",
        first_difference(&expected, &actual)
    );
    Ok(())
}

/// Returns the names of the imported functions that `module` calls. A builtin that llspv failed to
/// lower is valid SPIR-V, and shows up only here.
pub fn called_imports(module: &Path) -> Result<BTreeSet<String>> {
    let listing = disassemble(module)?;
    let mut imports = HashMap::new();
    let mut called = BTreeSet::new();
    for line in listing.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["OpDecorate", id, "LinkageAttributes", ref name @ .., "Import"] => {
                imports.insert(id, name.join(" ").trim_matches('"').to_owned());
            }
            [_, "=", "OpFunctionCall", _, callee, ..] => {
                called.extend(imports.get(callee).cloned())
            }
            _ => {}
        }
    }
    Ok(called)
}

/// The entry points that a shader offers, and the slots at which it expects resources.
pub struct Interface {
    pub entry_points: Vec<String>,
    pub slots: BTreeSet<Slot>,
}

/// Reads the [`Interface`] of a shader from its disassembly.
pub fn interface(module: &Path) -> Result<Interface> {
    let listing = disassemble(module)?;
    let (mut entry_points, mut slots) = (Vec::new(), HashMap::<_, Slot>::new());
    for line in listing.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["OpEntryPoint", _, _, name, ..] => entry_points.push(name.trim_matches('"').into()),
            ["OpDecorate", id, "DescriptorSet", set] => {
                slots.entry(id).or_default().set = set.parse()?
            }
            ["OpDecorate", id, "Binding", binding] => {
                slots.entry(id).or_default().binding = binding.parse()?
            }
            _ => {}
        }
    }
    Ok(Interface { entry_points, slots: slots.into_values().collect() })
}

/// Returns the module as text with numeric ids.
pub fn disassemble(module: &Path) -> Result<String> {
    tools::spirv("spirv-dis")?.args(["--raw-id", "--no-header", "--no-indent"]).arg(module).read()
}

/// Returns the first pair of lines on which two texts disagree, in the style of a diff.
pub fn first_difference(left: &str, right: &str) -> String {
    let same = left.lines().zip(right.lines()).take_while(|(left, right)| left == right).count();
    let [left, right] = [left, right].map(|text| text.lines().nth(same).unwrap_or("(the end)"));
    format!("- {left}\n+ {right}")
}

/// Numbers ids in order of appearance. What looks like an id inside a string stays as it is.
fn renumber(listing: &str) -> String {
    let mut numbers = HashMap::new();
    let mut text = String::new();
    let mut in_string = false;
    for word in listing.split_inclusive([' ', '\n']) {
        let id = word.trim_end();
        if !in_string && id.starts_with('%') {
            let next = numbers.len();
            let _ = write!(text, "%{}{}", numbers.entry(id).or_insert(next), &word[id.len()..]);
        } else {
            in_string ^= word.replace("\\\\", "").replace("\\\"", "").matches('"').count() % 2 == 1;
            text.push_str(word);
        }
    }
    text
}

#[test]
fn renumbering_keeps_structure_and_strings() {
    assert_eq!(
        renumber("%7 = OpString \"a %7 b\"\n%3 = Op %7 %3\n"),
        "%0 = OpString \"a %7 b\"\n%1 = Op %0 %1\n"
    );
}
