//! Tests that are `.ll` or `.cl` files, whose comments say what to expect. `CONTRIBUTING.md` has the format.

mod argument;
mod check;
mod directives;
mod run;
mod values;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use directives::Directives;

use crate::tools;

/// One file, as one LLVM release compiles it at one optimisation level.
pub struct Test {
    pub name: String,
    path: PathBuf,
    /// The release that the file asks for.
    llvm: Option<u32>,
    /// Only OpenCL C has one.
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
        if path.extension().is_some_and(|extension| extension == "ll" || extension == "cl") {
            tests.extend(variants(&path, &path.strip_prefix(root)?.to_string_lossy()));
        }
    }
    Ok(tests)
}

fn variants(path: &Path, name: &str) -> Vec<Test> {
    // A file with bad directives is listed all the same, and reports them when it runs.
    let Directives { llvm_versions, levels, .. } = read_directives(path).unwrap_or_default();
    let versions = if llvm_versions.is_empty() {
        vec![None]
    } else {
        llvm_versions.into_iter().map(Some).collect()
    };
    let levels = match (is_opencl_c(path), levels.is_empty()) {
        (false, _) => vec![None],
        (true, true) => vec![Some("O0".to_owned()), Some("O2".to_owned())],
        (true, false) => levels.into_iter().map(Some).collect(),
    };
    let mut tests = Vec::new();
    for &llvm in &versions {
        for level in &levels {
            let parts = [
                Some(name.to_owned()),
                llvm.map(|version| format!("llvm{version}")),
                level.clone(),
            ];
            let name = parts.into_iter().flatten().collect::<Vec<_>>().join(":");
            tests.push(Test { name, path: path.to_owned(), llvm, level: level.clone() });
        }
    }
    tests
}

impl Test {
    /// Runs the test on the program `compiler`. Its files are left in the folder `scratch` if it fails.
    pub fn run(&self, compiler: &Path, scratch: &Path) -> Result<()> {
        let directives = read_directives(&self.path)?;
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

fn is_opencl_c(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "cl")
}

fn read_directives(path: &Path) -> Result<Directives> {
    Directives::parse(
        &String::from_utf8_lossy(&fs::read(path)?),
        if is_opencl_c(path) { "//" } else { ";" },
    )
}
