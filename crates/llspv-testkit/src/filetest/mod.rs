//! Tests that are `.ll`, `.cl` or `.hlsl` files, whose comments say what to expect. `CONTRIBUTING.md` has the format.

mod argument;
mod check;
mod directives;
mod resource;
mod run;
mod values;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use directives::Directives;

use crate::tools;

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Llvm,
    OpenClC,
    Hlsl,
}

impl Language {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "ll" => Some(Language::Llvm),
            "cl" => Some(Language::OpenClC),
            "hlsl" => Some(Language::Hlsl),
            _ => None,
        }
    }

    /// The releases and the optimisation levels of a file that names none.
    fn defaults(self) -> (&'static [u32], &'static [&'static str]) {
        match self {
            Language::Llvm => (&[], &[]),
            Language::OpenClC => (&[], &["O0", "O2"]),
            Language::Hlsl => (&[tools::LLVM, tools::NEWEST_LLVM], &["O3", "Od"]),
        }
    }
}

/// One file, as one LLVM release compiles it at one optimisation level.
pub struct Test {
    pub name: String,
    path: PathBuf,
    language: Language,
    /// The release that the file asks for.
    llvm: Option<u32>,
    /// Only a file for clang has one.
    level: Option<String>,
}

/// Lists the tests under `root`. Files in a folder named `inputs` only serve other tests.
pub fn find(root: &Path) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for entry in walkdir::WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "inputs")
    {
        let path = entry?.into_path();
        if let Some(language) = Language::of(&path) {
            tests.extend(variants(&path, language, &path.strip_prefix(root)?.to_string_lossy()));
        }
    }
    Ok(tests)
}

fn variants(path: &Path, language: Language, name: &str) -> Vec<Test> {
    // A file with bad directives is listed all the same, and reports them when it runs.
    let Directives { llvm_versions, levels, .. } =
        read_directives(path, language).unwrap_or_default();
    let (default_versions, default_levels) = language.defaults();
    let versions = choices(llvm_versions, default_versions);
    let levels =
        if language == Language::Llvm { vec![None] } else { choices(levels, default_levels) };
    let mut tests = Vec::new();
    for &llvm in &versions {
        for level in &levels {
            let parts = [
                Some(name.to_owned()),
                llvm.map(|version| format!("llvm{version}")),
                level.clone(),
            ];
            let name = parts.into_iter().flatten().collect::<Vec<_>>().join(":");
            tests.push(Test { name, path: path.to_owned(), language, llvm, level: level.clone() });
        }
    }
    tests
}

/// What the file names, or else the defaults, or else a single `None`.
fn choices<T, D: Copy + Into<T>>(mut named: Vec<T>, defaults: &[D]) -> Vec<Option<T>> {
    if named.is_empty() {
        named.extend(defaults.iter().map(|&default| default.into()));
    }
    if named.is_empty() { vec![None] } else { named.into_iter().map(Some).collect() }
}

impl Test {
    /// Runs the test on the program `compiler`. Its files are left in the folder `scratch` if it fails.
    pub fn run(&self, compiler: &Path, scratch: &Path) -> Result<()> {
        let directives = read_directives(&self.path, self.language)?;
        let folder = scratch.join(self.name.replace(['/', ':'], "-"));
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        let result = run::Run { test: self, directives, compiler, folder: &folder }.all();
        result.map_err(|error| {
            anyhow::anyhow!("{error:#}\n(its files are in {})", folder.display())
        })?;
        Ok(fs::remove_dir_all(folder)?)
    }

    fn llvm_version(&self) -> u32 {
        self.llvm.unwrap_or(tools::LLVM)
    }
}

fn read_directives(path: &Path, language: Language) -> Result<Directives> {
    Directives::parse(&String::from_utf8_lossy(&fs::read(path)?), language)
}
