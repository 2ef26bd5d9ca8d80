//! Measures OpenCL kernels that are compiled for Vulkan: how long that takes beside compiling them for
//! OpenCL, and how fast they run on lavapipe beside the same code as HLSL.

use anyhow::Result;
use llspv_testkit::driver::Launch;
use llspv_testkit::driver::vulkan::Interface;
use llspv_testkit::driver::vulkan::timing::Race;

use super::comparison::compare;
use super::drivers::{KERNELS, LAUNCHES, RELAXED};
use super::{Bench, compilers, inputs, page};

fn environment() -> [String; 2] {
    ["--target-env", "vulkan1.3"].map(String::from)
}

/// Returns the table of llspv's own time for darktable's kernels.
pub fn compile_table(bench: &Bench) -> Result<String> {
    let for_vulkan = compilers::llspv(bench).with(&environment());
    let mut for_opencl = [compilers::llspv(bench)];
    for_opencl[0].name = "llspv for OpenCL";
    let mut rows = Vec::new();
    for level in ["O2", "O0"] {
        let files = inputs::darktable(level)?;
        let title = format!("{} kernel files", files.len());
        let costs = compare(bench, title, &files, &for_vulkan, &for_opencl, &environment())?;
        let seconds = [costs.peers[0].seconds, costs.llspv.seconds];
        rows.push(page::beside_first([&costs.title, &format!("`-{level}`")], &seconds, page::time));
    }
    Ok(page::table(&["Workload", "Level"], &["For OpenCL", "For Vulkan"], &rows))
}

/// Returns the table of the time that each kernel takes that has a twin in HLSL.
pub fn run_table(bench: &Bench) -> Result<String> {
    let (llspv, mut rows) = (compilers::llspv(bench), Vec::new());
    let for_vulkan = compilers::llspv(bench).with(&environment());
    for twin in inputs::files(&inputs::own_sources("twins"), "hlsl")? {
        let mut rows_of_twin =
            KERNELS.iter().filter(|row| twin.file_stem() == Some(row.1.as_ref()));
        let &(title, name, _, global, local) = rows_of_twin.next().expect("a twin has a kernel");
        let mut kernels = Vec::new();
        for flags in [RELAXED, &[]] {
            let module = for_vulkan.compile(bench, &inputs::kernel(bench, name, flags)?)?;
            kernels.push((module.clone(), Interface::of(&bench.llspv, &module)?));
        }
        let race = Race {
            shader: llspv.compile(bench, &inputs::shader(bench, &twin)?)?,
            kernels,
            launch: Launch { global: global.into(), local: local.into(), ..Launch::new("k") },
            rounds: LAUNCHES.saturating_mul(bench.rounds),
        };
        let title = title.split(',').next().unwrap_or(title);
        let mut row = page::beside_first([title, ""], &race.run()?, page::time);
        row.remove(1);
        rows.push(row);
    }
    Ok(page::table(&["Kernel"], &["HLSL", "OpenCL C, relaxed math", "OpenCL C"], &rows))
}
