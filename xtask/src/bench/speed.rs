//! The workloads on which the compilers' own time and memory are compared.

use std::path::PathBuf;

use anyhow::Result;
use llspv_testkit::spirv;

use super::comparison::{Comparison, compare, compare_times};
use super::{Bench, compilers, inputs, sycl};

/// The form in which the compilers are given IR.
pub enum Form {
    Bitcode,
    Text,
}

/// Measures darktable's kernels, file by file and linked into one module.
pub fn kernels(bench: &Bench, form: Form) -> Result<Vec<Comparison>> {
    let (name, extension, peers) = match form {
        Form::Bitcode => ("bitcode", "bc", Vec::from(compilers::peers())),
        Form::Text => ("text", "ll", Vec::from(compilers::text_peers())),
    };
    let in_form = |file: &PathBuf| file.with_extension(extension);
    let separate: Vec<_> = inputs::darktable("O2")?.iter().map(in_form).collect();
    let linked = [in_form(&inputs::linked_darktable(bench)?)];
    let (llspv, title) =
        (compilers::llspv(bench), format!("{} kernel files, {name}", separate.len()));
    Ok(vec![
        compare(bench, title, &separate, &llspv, &peers, &[])?,
        compare(bench, format!("One large module, {name}"), &linked, &llspv, &peers, &[])?,
    ])
}

/// Measures the files that are large enough to wait for: hashcat's kernel, and SYCL's tables.
pub fn large_files(bench: &Bench) -> Result<Vec<Comparison>> {
    let workloads = [
        ("hashcat, unoptimised", inputs::hashcat("O0")?),
        ("hashcat, optimised", inputs::hashcat("O2")?),
        ("SYCL's library of tables", sycl::library_of_tables()),
    ];
    let (llspv, peers) = (compilers::llspv(bench), compilers::peers());
    let measure =
        |(title, file): (&str, _)| compare(bench, title.to_owned(), &[file], &llspv, &peers, &[]);
    workloads.into_iter().map(measure).collect()
}

/// Measures a SYCL program's device images, beside the translator that DPC++ ships and with the
/// flags that DPC++ gives it.
pub fn sycl(bench: &Bench) -> Result<Vec<Comparison>> {
    // `spirv-val` does not know the set for debug information that DPC++ asks for.
    let known_set = ["--spirv-debug-info-version=nonsemantic-shader-100".to_owned()];
    let measure = |(kind, sycl::DeviceCode { images, flags }): (&str, &_)| {
        let [llspv, peer] =
            [compilers::llspv(bench), compilers::intel_translator()].map(|it| it.with(flags));
        let checked = compilers::llspv(bench).with(flags).with(&known_set);
        images.iter().try_for_each(|it| spirv::validate(&checked.compile(bench, it)?, &[]))?;
        compare_times(
            bench,
            format!("{} SYCL images, {kind}", images.len()),
            images,
            &llspv,
            &[peer],
        )
    };
    let for_debugging = sycl::build(bench, &["-O0", "-g"])?;
    [("bitcode", sycl::device_code(bench)?), ("-O0 -g", &for_debugging)]
        .into_iter()
        .map(measure)
        .collect()
}

/// Measures the shaders of which every peer makes a valid module. llspv must do so for all.
pub fn shaders(bench: &Bench) -> Result<Vec<Comparison>> {
    let peers = compilers::back_ends("spirv1.6-unknown-vulkan1.3-compute");
    let rules = ["--target-env".to_owned(), "vulkan1.3".to_owned()];
    let (llspv, mut files) = (compilers::llspv(bench), inputs::shaders(bench)?);
    for file in &files {
        spirv::validate(&llspv.compile(bench, file)?, &rules)?;
    }
    files.retain(|file| {
        peers.iter().all(|peer| {
            peer.compile(bench, file).and_then(|module| spirv::validate(&module, &rules)).is_ok()
        })
    });
    let title = format!("{} Vulkan shaders, bitcode", files.len());
    Ok(vec![compare(bench, title, &files, &llspv, &peers, &rules)?])
}
