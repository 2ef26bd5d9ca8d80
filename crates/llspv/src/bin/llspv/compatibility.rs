//! Accepts the flags of `llvm-spirv`, `llc` and clspv, and LLVM's ways of spelling flags, such as a long
//! flag with one dash. `docs/replacing.md` lists them.
//!
//! They are taken out of the command line before clap sees it, because clap would spend time
//! building a parser for every one of them on every run.

use std::error::Error;
use std::ffi::OsString;
use std::mem;

use llspv::{DebugInfoVersion, Options, VulkanHost};

use crate::clspv::{self, Clspv};
use crate::program::Program;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What the other compilers' flags asked for.
#[derive(Default)]
pub struct Translated {
    pub program: Program,
    pub options: Options,
    pub clspv: Clspv,
    pub host: VulkanHost,
    /// Whether the triple asks for PTX.
    pub is_ptx: bool,
    /// Whether to write SPIR-V assembly, as `llc` does by default.
    pub assembly: bool,
    /// Whether `llc`'s flag asks for a binary module.
    pub is_object: bool,
    /// Whether llspv stands in for another compiler: it was started through a link with that
    /// compiler's name, or was given one of its flags.
    pub is_other_compiler: bool,
}

/// How another compiler's flag is parsed, and what it does.
pub enum Flag {
    /// A flag that turns something on, or off if it is given with `=false` or `=0`.
    Switch(fn(&mut Translated, bool)),
    /// A flag with a value, which comes after `=` or as the next argument.
    Valued(fn(&mut Translated, &str) -> Result<()>),
    /// A flag that has no effect. Its value must be one of these, or anything if the list is empty.
    Choice(&'static [&'static str]),
    /// The flag that allows unknown intrinsics. It may have a list of prefixes, but only after `=`.
    Intrinsics,
    /// A flag that is an error, for this reason.
    Refused(&'static str),
}

/// llspv's own flags that take a value, and that the other compilers have too or that drivers pass.
/// Each is joined to its value, which may start with a dash.
const JOINED: [&str; 9] = [
    "llvm-version",
    "out-dir",
    "output",
    "spec-const",
    "spirv-builtin-format",
    "spirv-ext",
    "spirv-max-version",
    "spirv-target-env",
    "target-env",
];

/// The library's name for each option whose flag has its name from another compiler, and that flag.
const SYNONYMS: [(&str, &str); 13] = [
    ("allow-unknown-intrinsics", "spirv-allow-unknown-intrinsics"),
    ("argument-type-strings", "preserve-ocl-kernel-arg-type-metadata-through-string"),
    ("avoid-capabilities", "avoid-spirv-capabilities"),
    ("builtin-convention", "spirv-target-env"),
    ("contraction", "spirv-fp-contract"),
    ("cpu", "mcpu"),
    ("debug-info-version", "spirv-debug-info-version"),
    ("environment", "target-env"),
    ("extensions", "spirv-ext"),
    ("features", "mattr"),
    ("max-version", "spirv-max-version"),
    ("spec-constants", "spec-const"),
    ("triple", "mtriple"),
];

/// Looks up another compiler's flag by its name without dashes.
fn flag(name: &str) -> Option<Flag> {
    Some(match name {
        "spirv-tools-dis" => Flag::Switch(|it, on| it.assembly = on),
        "filetype" => Flag::Valued(|it, kind| {
            it.assembly = one_of(kind, &["obj", "asm"])? == "asm";
            it.is_object = !it.assembly;
            Ok(())
        }),
        "mtriple" | "march" => Flag::Valued(|it, triple| {
            it.is_ptx = triple.starts_with("nvptx");
            it.set(|options| Ok(options.triple(triple)))
        }),
        "mcpu" => Flag::Valued(|it, name| it.set(|options| Ok(options.cpu(name)))),
        "mattr" => Flag::Valued(|it, list| it.set(|options| Ok(options.features(list)))),
        "spirv-fp-contract" | "fp-contract" => {
            Flag::Valued(|it, mode| it.set(|options| Ok(options.contraction(mode.parse()?))))
        }
        "avoid-spirv-capabilities" => Flag::Valued(|it, names| {
            let avoid = |options: Options, name: &str| Ok(options.avoid_capability(name.parse()?));
            it.set(|options| names.split(',').try_fold(options, avoid))
        }),
        "preserve-ocl-kernel-arg-type-metadata-through-string" => {
            Flag::Switch(|it, on| it.options = mem::take(&mut it.options).argument_type_strings(on))
        }
        "spirv-debug-info-version" => {
            Flag::Valued(|it, name| it.set(|options| Ok(options.debug_info_version(name.parse()?))))
        }
        "spv-emit-nonsemantic-debug-info" => Flag::Switch(|it, on| {
            if on {
                it.options =
                    mem::take(&mut it.options).debug_info_version(DebugInfoVersion::NonSemantic100);
            }
        }),
        "spirv-allow-unknown-intrinsics" | "spv-allow-unknown-intrinsics" => Flag::Intrinsics,

        "O" => Flag::Choice(&["0", "1", "2", "3"]),
        "spirv-ext-inst" => Flag::Choice(&["none", "OpenCL.std"]),
        "O0" | "O1" | "O2" | "O3" => Flag::Switch(|_, _| {}),
        "emit-opaque-pointers"
        | "spirv-allow-extra-diexpressions"
        | "spirv-debug"
        | "spirv-emit-function-ptr-addr-space"
        | "spirv-emit-op-names"
        | "spirv-erase-cl-md"
        | "spirv-expand-step"
        | "spirv-force-cooperative-matrix"
        | "spirv-force-joint-matrix"
        | "spirv-gen-kernel-arg-name-md"
        | "spirv-lower-const-expr"
        | "spirv-mem2reg"
        | "spirv-preserve-auxdata"
        | "spirv-replace-fmuladd-with-ocl-mad"
        | "spirv-use-llvm-backend-target"
        | "spirv-verify-regularize-passes"
        | "spv-dump-deps"
        | "translator-compatibility-mode"
        | "verify-machineinstrs" => Flag::Switch(|_, _| {}),

        "fnvar-spec-enable" => Flag::Refused("llspv does not read SPV_INTEL_function_variants"),
        "spirv-print-report" => Flag::Refused("`--emit=report` describes a module"),
        "s" => Flag::Refused("`--emit=legalized` prints llspv's own form of regularized IR"),
        "spirv-text" | "to-binary" | "to-text" => {
            Flag::Refused("that format is llvm-spirv's own; `-S` writes assembly")
        }
        _ => return clspv::flag(name),
    })
}

pub fn one_of<'a>(value: &'a str, choices: &[&str]) -> Result<&'a str> {
    if choices.is_empty() || choices.contains(&value) {
        return Ok(value);
    }
    Err(format!("`{value}` is not one of {}", choices.join(", ")).into())
}

/// Returns whether a switch is on, given what follows its `=`.
pub fn is_on(attached: Option<&str>) -> Result<bool> {
    let word = attached.unwrap_or("1").to_ascii_lowercase();
    Ok(matches!(one_of(&word, &["true", "false", "1", "0"])?, "true" | "1"))
}

impl Translated {
    pub fn set(&mut self, change: impl FnOnce(Options) -> Result<Options>) -> Result<()> {
        self.options = change(mem::take(&mut self.options))?;
        Ok(())
    }

    /// Applies a flag. Its value is `attached` if it had an `=`, and may otherwise be taken from
    /// `rest`.
    fn apply(
        &mut self,
        flag: Flag,
        attached: Option<&str>,
        rest: &mut dyn Iterator<Item = OsString>,
    ) -> Result<()> {
        let mut value = || {
            let next = || Some(rest.next()?.to_string_lossy().into_owned());
            attached.map(str::to_owned).or_else(next).ok_or("it needs a value")
        };
        self.is_other_compiler = true;
        match flag {
            Flag::Switch(set) => is_on(attached).map(|on| set(self, on)),
            Flag::Valued(set) => set(self, &value()?),
            Flag::Choice(choices) => one_of(&value()?, choices).map(drop),
            Flag::Intrinsics => {
                let prefixes = attached.unwrap_or_default().split_terminator(',');
                let all = attached.is_none_or(str::is_empty).then_some("");
                self.set(|options| {
                    Ok(prefixes.chain(all).fold(options, Options::allow_unknown_intrinsics))
                })
            }
            Flag::Refused(reason) => Err(format!("not supported: {reason}").into()),
        }
    }
}

/// Splits a command line into llspv's own arguments, spelled as clap takes them, and what the other
/// compilers' flags ask for.
pub fn translate(mut given: impl Iterator<Item = OsString>) -> Result<(Vec<OsString>, Translated)> {
    let program = given.next().unwrap_or_default();
    let named = Program::named(&program);
    let mut translated = Translated {
        program: named,
        assembly: named == Program::Llc,
        is_other_compiler: named != Program::Llspv,
        ..Translated::default()
    };
    let mut own = vec![program];
    while let Some(argument) = given.next() {
        let Some(text) = argument.to_str().filter(|text| text.len() > 1 && text.starts_with('-'))
        else {
            own.push(argument);
            continue;
        };
        let bare = text.strip_prefix("--").unwrap_or(&text[1..]);
        let (name, attached) =
            bare.split_once('=').map_or((bare, None), |(name, value)| (name, Some(value)));
        let name = SYNONYMS.iter().find(|it| it.0 == name).map_or(name, |it| it.1);
        if let Some(flag) = flag(name) {
            let applied = translated.apply(flag, attached, &mut given);
            applied.map_err(|error| format!("`{text}`: {error}"))?;
            continue;
        }
        own.push(match name {
            "help-hidden" | "help-list" => "--help".into(),
            "r" | "spec-const-info" => {
                if !is_on(attached).map_err(|error| format!("`{text}`: {error}"))? {
                    continue;
                }
                if name == "r" { "--reverse" } else { "--spec-const-info" }.into()
            }
            _ if name == "o" || JOINED.contains(&name) => {
                let name = if name == "o" { "output" } else { name };
                let mut joined = OsString::from(format!("--{name}="));
                let value = attached.map(OsString::from).or_else(|| given.next());
                joined.push(value.ok_or_else(|| format!("`{text}`: it needs a value"))?);
                joined
            }
            // A long flag may have one dash. `-S` and `-oFILE` are short flags, and `-j4` is meant as one.
            _ if name.trim_end_matches(char::is_numeric).len() > 1 && !text.starts_with("-o") => {
                format!("--{bare}").into()
            }
            _ => argument.clone(),
        });
        if text == "--" {
            own.extend(&mut given);
        }
    }
    translated.options = translated.clspv.apply(mem::take(&mut translated.options))?;
    translated.host = translated.clspv.host();
    Ok((own, translated))
}
