//! Reads a test file's directives, the comments of the form `name: text`, and turns them into
//! checks and into jobs for a driver. A directive that is unknown, or a test that asserts nothing,
//! is an error, so that no mistake in a test can make it succeed.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::Language;
use super::argument::{self, BUFFER_BYTES};
use super::check::Check;
use super::repeat::Repeat;
use super::resource::Resources;
use super::values::Values;
use super::{ptx, reverse};
use crate::driver::{Argument, Job, Launch, vulkan};
use crate::tools;

const ONLY_FOR_KERNELS: &[&str] =
    &["global", "local", "offset", "build", "link", "stdout", "shared"];
const ONLY_FOR_SHADERS: &[&str] = &["groups", "push"];

/// One run of a kernel or of a shader's entry point, and the values that its arguments must then
/// hold, by their indices.
pub struct CheckedLaunch {
    pub launch: Launch,
    pub expected: BTreeMap<usize, Values>,
}

/// Everything that the directives ask of one case of a file.
#[derive(Default)]
pub struct Directives {
    /// Whether the file has shaders, and not kernels.
    pub is_shader: bool,
    pub flags: Vec<String>,
    pub validator_flags: Vec<String>,
    pub clang_flags: Vec<String>,
    pub llvm_versions: Vec<u32>,
    pub levels: Vec<String>,
    pub checks: Vec<Check>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    /// Whether the compiler may warn although no warning is expected.
    pub may_warn: bool,
    pub imports: BTreeSet<String>,
    pub links: Vec<String>,
    pub stdout: Vec<String>,
    pub launches: Vec<CheckedLaunch>,
    pub ptx: ptx::Directives,
    pub vulkan: Repeat,
    pub reverse: reverse::Directives,
    /// Whether the last launch was begun by a directive other than `kernel:`, so that a later
    /// `kernel:` may still name it.
    has_default_name: bool,
    /// A kernel's arguments after argument 0, which every test has.
    arguments: Vec<Argument>,
    /// A shader's arguments, with argument 0.
    resources: Resources,
    push_constants: Vec<u8>,
    build_options: String,
    pub specializations: Vec<(u32, Vec<u8>)>,
}

impl Directives {
    /// Reads the directives that all of a file's cases share, and those of `case`. A file that
    /// `has_kernels` is no shader, even if it names Vulkan.
    pub fn parse(
        source: &str,
        language: Language,
        case: Option<&str>,
        has_kernels: bool,
    ) -> Result<Self> {
        let mut found = scan(source, language);
        found.retain(|it| it.name != "case" && it.case.is_none_or(|own| Some(own) == case));
        let flags = found.iter().filter(|it| it.name == "flags");
        let environment = flags
            .flat_map(|it| it.text.split([' ', '\n', '=']))
            .find(|word| word.starts_with("vulkan"));
        let has_triple = tools::triple(source).is_some_and(|triple| triple.contains("vulkan"));
        let is_shader =
            language == Language::Hlsl || (!has_kernels && (environment.is_some() || has_triple));
        let mut directives = Directives { is_shader, ..Directives::default() };
        if is_shader {
            let environment = environment.unwrap_or("vulkan1.3");
            directives.validator_flags = vec!["--target-env".into(), environment.into()];
        }
        for Directive { line, name, text, .. } in found {
            directives.add(name, &text).with_context(|| format!("line {line}: `{name}:`"))?;
        }
        directives.verify()?;
        Ok(directives)
    }

    /// Returns the job that runs a kernel test's launches. The caller adds the modules.
    pub fn job(&self) -> Job {
        let mut arguments = vec![Argument::Buffer(vec![0; BUFFER_BYTES])];
        arguments.extend(self.arguments.iter().cloned());
        for (index, size) in self.sizes_used() {
            if let Argument::Buffer(bytes) = &mut arguments[index] {
                bytes.resize(bytes.len().max(size), 0);
            }
        }
        let launch = |checked: &CheckedLaunch| Launch {
            reads: checked.expected.keys().copied().collect(),
            ..checked.launch.clone()
        };
        Job {
            modules: Vec::new(),
            build_options: self.build_options.clone(),
            specializations: self.specializations.clone(),
            arguments,
            launches: self.launches.iter().map(launch).collect(),
        }
    }

    /// Returns the job that runs a shader test's launches. The caller adds the module.
    pub fn shader_job(&self) -> vulkan::Job {
        let mut resources = self.resources.0.clone();
        for (index, size) in self.sizes_used() {
            let vulkan::Resource { kind, bytes, .. } = &mut resources[index];
            if let vulkan::Kind::Buffer { .. } = kind {
                bytes.resize(bytes.len().max(size), 0);
            }
        }
        let dispatch = |CheckedLaunch { launch, expected }: &CheckedLaunch| vulkan::Dispatch {
            entry_point: launch.kernel.clone(),
            groups: argument::in_three_dimensions(&launch.global),
            initial: launch.initial.clone(),
            reads: expected.keys().copied().collect(),
        };
        vulkan::Job {
            specializations: self.specializations.clone(),
            push_constants: self.push_constants.clone(),
            resources,
            dispatches: self.launches.iter().map(dispatch).collect(),
            ..vulkan::Job::default()
        }
    }

    /// Returns pairs of an argument's index and a number of bytes that some launch writes to it or
    /// expects in it. Buffers grow to hold these.
    fn sizes_used(&self) -> impl Iterator<Item = (usize, usize)> {
        self.launches.iter().flat_map(|CheckedLaunch { launch, expected }| {
            let expected = expected.iter().map(|(&index, values)| (index, values.bytes().len()));
            expected.chain([(0, launch.initial.len())])
        })
    }

    fn add(&mut self, name: &str, text: &str) -> Result<()> {
        ensure!(!text.is_empty(), "it is empty");
        if self.is_shader {
            ensure!(!ONLY_FOR_KERNELS.contains(&name), "it is not for shaders (see `groups:`)");
        } else {
            ensure!(!ONLY_FOR_SHADERS.contains(&name), "it is only for shaders");
        }
        let (first, rest) = text.split_once([' ', '\n']).unwrap_or((text, ""));
        let lines = || text.lines().map(str::to_owned);
        match name {
            "flags" => self.flags.extend(words(text)?),
            "spirv-val" => self.validator_flags.extend(words(text)?),
            "clang" => self.clang_flags.extend(words(text)?),
            "llvm" => self.llvm_versions.extend(words::<u32>(text)?),
            "levels" => self.levels.extend(words(text)?),
            "check" => self.checks.extend(lines().map(Check::InOrder)),
            "check-not" => self.checks.extend(lines().map(|pattern| Check::Count(0, pattern))),
            "check-count" => self.checks.push(Check::Count(first.parse()?, rest.to_owned())),
            "error" => self.errors.extend(lines()),
            "warning" => self.warnings.extend(lines()),
            "imports" => self.imports.extend(words(text)?),
            "link" => self.links.extend(words(text)?),
            "build" => self.build_options = text.to_owned(),
            "specialize" => {
                self.specializations.push((first.parse()?, Values::parse(rest)?.bytes()))
            }
            "push" => self.push_constants.extend(Values::parse(text)?.bytes()),
            "arg" if self.is_shader => self.resources.add(text)?,
            "arg" => self.arguments.push(argument::parse(text)?),
            "kernel" => self.name_kernel(first, words(rest)?),
            "global" | "groups" => self.current_launch().launch.global = words(text)?,
            "local" => self.current_launch().launch.local = words(text)?,
            "offset" => self.current_launch().launch.offset = words(text)?,
            "shared" => self.current_launch().launch.shared_bytes = text.parse()?,
            "init" => self.current_launch().launch.initial.extend(Values::parse(text)?.bytes()),
            "expect" => self.current_launch().expected.entry(0).or_default().append(text)?,
            "expect-arg" => {
                self.current_launch().expected.entry(first.parse()?).or_default().append(rest)?
            }
            "stdout" => {
                self.current_launch();
                self.stdout.extend(lines());
            }
            "no-bitcode" => self.ptx.skips_bitcode = true,
            "no-ptx" | "no-vulkan" => self.repeat(name).is_excluded = true,
            "ptx-flags" | "vulkan-flags" => self.repeat(name).flags.extend(words(text)?),
            "ptx-error" | "vulkan-error" => self.repeat(name).errors.extend(lines()),
            "ptx-warning" | "vulkan-warning" => self.repeat(name).warnings.extend(lines()),
            "traps" => {
                self.current_launch();
                self.ptx.traps = true;
            }
            "version" => self.reverse.version = Some(text.to_owned()),
            "invalid" => self.reverse.is_invalid = true,
            "no-back" => self.reverse.skips_round_trip = true,
            "no-again" => self.reverse.skips_recompiling = true,
            "peer" if text == "llc" => self.ptx.has_peer = true,
            _ => bail!("there is no such directive (docs/file-tests.md lists them)"),
        }
        Ok(())
    }

    /// Returns the directives for the target that is in the name of one of them.
    fn repeat(&mut self, name: &str) -> &mut Repeat {
        if name.contains("ptx") { &mut self.ptx.repeat } else { &mut self.vulkan }
    }

    /// Returns the launch that directives apply to. If there is none, it begins one of the default
    /// kernel.
    fn current_launch(&mut self) -> &mut CheckedLaunch {
        if self.launches.is_empty() {
            self.name_kernel(if self.is_shader { "main" } else { "k" }, Vec::new());
            self.has_default_name = true;
        }
        self.launches.last_mut().expect("there is a launch")
    }

    /// Begins a launch of `kernel`, as `kernel:` does.
    fn name_kernel(&mut self, kernel: &str, arguments: Vec<usize>) {
        // Sizes written above the first `kernel:` line are that kernel's.
        let begun = self.launches.pop_if(|checked| {
            self.has_default_name && checked.expected.is_empty() && self.stdout.is_empty()
        });
        let launch = begun.map_or_else(|| Launch::new(kernel), |checked| checked.launch);
        let launch = Launch { kernel: kernel.to_owned(), arguments, ..launch };
        self.launches.push(CheckedLaunch { launch, expected: BTreeMap::new() });
        self.has_default_name = false;
    }

    /// Checks that the directives agree with one another, and assert something.
    fn verify(&self) -> Result<()> {
        let arguments = self.arguments.len() + self.resources.0.len();
        for CheckedLaunch { launch, expected } in &self.launches {
            let fits = |sizes: &[usize]| sizes.is_empty() || sizes.len() == launch.global.len();
            ensure!(
                fits(&launch.local) && fits(&launch.offset),
                "`local:` and `offset:` need as many sizes as `global:`"
            );
            ensure!(
                !self.is_shader || launch.arguments.is_empty(),
                "every entry point of a shader has the same arguments"
            );
            ensure!(
                expected.keys().all(|&index| index < arguments),
                "`expect-arg:` names no argument"
            );
        }
        let computes = self
            .launches
            .iter()
            .flat_map(|checked| checked.expected.values())
            .any(Values::constrains);
        let succeeds = computes
            || !self.checks.is_empty()
            || !self.stdout.is_empty()
            || !self.imports.is_empty()
            || self.ptx.traps;
        ensure!(self.errors.is_empty() || !succeeds, "a test with `error:` has no output to check");
        ensure!(
            succeeds || !self.errors.is_empty() || !self.warnings.is_empty(),
            "the test asserts nothing"
        );
        Ok(())
    }
}

fn words<T: FromStr<Err: Into<anyhow::Error>>>(text: &str) -> Result<Vec<T>> {
    text.split_whitespace().map(|word| word.parse().map_err(Into::into)).collect()
}

/// One directive as the file spells it, with its continuation lines.
struct Directive<'a> {
    line: usize,
    name: &'a str,
    text: String,
    /// The last `case:` in the same run of comments, or `None` if the directive is for all cases.
    case: Option<&'a str>,
}

/// Returns the names of a file's cases.
pub fn cases(source: &str, language: Language) -> BTreeSet<&str> {
    scan(source, language).into_iter().filter_map(|it| it.case).collect()
}

/// Finds each `name: text` comment, with the indented comments that continue it.
fn scan(source: &str, language: Language) -> Vec<Directive<'_>> {
    let marker = if matches!(language, Language::Llvm | Language::Spirv) { ";" } else { "//" };
    let (mut found, mut case) = (Vec::new(), None);
    let mut lines = source.lines().map(|line| line.trim().strip_prefix(marker)).zip(1..).peekable();
    while let Some((comment, line)) = lines.next() {
        case = comment.and(case);
        let Some((name, text)) = comment.and_then(directive) else { continue };
        if name == "case" {
            case = Some(text.trim());
        }
        let mut text = text.trim().to_owned();
        let continues = |comment: &str| comment.starts_with("  ");
        while let Some((Some(more), _)) =
            lines.next_if(|(comment, _)| comment.is_some_and(continues))
        {
            text = format!("{text}\n{}", more.trim());
        }
        found.push(Directive { line, name, text: text.trim_start().to_owned(), case });
    }
    found
}

/// Splits a comment into a directive's name and text, or returns `None` for prose. Any word before
/// a colon counts if it is all in lower case or all in upper case, so that `CHECK:` and a misspelt
/// `expcet:` are reported as unknown.
fn directive(comment: &str) -> Option<(&str, &str)> {
    let (name, text) = comment.trim_start().split_once(':')?;
    let all = |test: fn(&char) -> bool| name.chars().all(|letter| letter == '-' || test(&letter));
    (!name.is_empty() && (all(char::is_ascii_lowercase) || all(char::is_ascii_uppercase)))
        .then_some((name, text))
}

#[cfg(test)]
mod tests {
    use super::{Directives, Language, cases};

    #[test]
    fn a_test_must_assert_something_and_spell_it_right() {
        for source in [
            "",
            "; Prose: only",
            "; expect: _",
            "; expect: 1\n; expcet: 2",
            "; expect: 1\n; CHECK: x",
        ] {
            assert!(Directives::parse(source, Language::Llvm, None, false).is_err(), "{source}");
        }
    }

    #[test]
    fn the_triple_or_a_flag_makes_a_shader() {
        let validator_flags = |line: &str| {
            let source = format!("; groups: 2\n; expect: 1\n{line}");
            Directives::parse(&source, Language::Llvm, None, false)
                .ok()
                .map(|it| it.validator_flags.join(" "))
        };
        let triple = "target triple = \"spirv-unknown-vulkan-compute\"";
        assert_eq!(validator_flags(triple).unwrap(), "--target-env vulkan1.3");
        let flag = "; flags: --target-env=vulkan1.2";
        assert_eq!(validator_flags(flag).unwrap(), "--target-env vulkan1.2");
        assert_eq!(validator_flags("target triple = \"spir64\""), None);
    }

    #[test]
    fn a_case_ends_at_the_next_or_with_its_comments() {
        let source =
            "; flags: 1\n; case: a\n; flags: 2\n; case: b\n; flags: 3\n\n; flags: 4\n; check: x";
        let flags = |case| {
            Directives::parse(source, Language::Llvm, Some(case), false).unwrap().flags.concat()
        };
        assert_eq!(
            Vec::from_iter(cases(source, Language::Llvm).into_iter().map(flags)),
            ["124", "134"]
        );
    }

    #[test]
    fn each_kernel_has_its_own_sizes_and_values() {
        let source =
            "; global: 4\n; kernel: a\n; expect: i8 1\n;   2\ncode\n; kernel: b 1 0\n; expect: 3";
        let launches = Directives::parse(source, Language::Llvm, None, false).unwrap().launches;
        let seen = launches.iter().map(|checked| {
            (&*checked.launch.kernel, checked.launch.global[0], checked.expected[&0].bytes())
        });
        assert_eq!(seen.collect::<Vec<_>>(), [("a", 4, vec![1, 2]), ("b", 1, vec![3, 0, 0, 0])]);
    }
}
