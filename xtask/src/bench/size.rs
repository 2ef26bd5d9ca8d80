//! Measures the size of the modules that each compiler makes of darktable's kernels. Compilers keep
//! different amounts of names, so the modules are also measured without any.

use anyhow::Result;
use llspv_testkit::process::Run;
use llspv_testkit::tools;

use super::{Bench, compilers, inputs, page};

pub fn table(bench: &Bench) -> Result<String> {
    let compilers = compilers::at_common_version(bench);
    let optimised = inputs::darktable("O2")?;
    let workloads = [
        (format!("{} kernel files", optimised.len()), optimised),
        ("One large module".to_owned(), vec![inputs::linked_darktable(bench)?]),
    ];
    let (mut rows, stripped) = (Vec::new(), bench.file("stripped.spv"));
    for (title, files) in workloads {
        let (mut with_names, mut without) = (Vec::new(), Vec::new());
        for compiler in &compilers {
            let (mut whole, mut bare) = (0, 0);
            for file in &files {
                let module = compiler.compile(bench, file)?;
                let flags = ["--strip-debug", "--skip-validation", "-o"];
                tools::spirv("spirv-opt")?.args(flags).args([&stripped, &module]).read()?;
                whole += inputs::bytes(&module)?;
                bare += inputs::bytes(&stripped)?;
            }
            with_names.push(whole as f64);
            without.push(bare as f64);
        }
        rows.push(page::beside_first([&title, "kept"], &with_names, page::bytes));
        rows.push(page::beside_first(["", "stripped"], &without, page::bytes));
    }
    Ok(page::table(&["Workload", "Names"], &compilers.map(|compiler| compiler.name), &rows))
}
