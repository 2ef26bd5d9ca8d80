//! Runs a module of generated programs on each side of the comparison: on the host through `lli`,
//! and on a driver through llspv.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};

use super::generate::resources::{
    self, BUFFER_BYTES, PUSH_CONSTANT_BYTES, SCRATCH, UNIFORM_BINDING,
};
use super::generate::{INPUT_ADDRESS, Program};
use super::{Api, Settings, Target};
use crate::driver::{self, Argument, Job, Launch, vulkan};
use crate::process::Run;
use crate::{ptx, reverse, spirv, tools};

/// What each program left in its buffer.
pub type Buffers = Vec<Vec<u8>>;

/// Returns the module after `opt -O2`.
pub fn optimise(module: &str, folder: &Path) -> Result<String> {
    let path = folder.join("unoptimised.ll");
    fs::write(&path, module)?;
    tools::llvm("opt", tools::LLVM)?.args(["-O2", "-S", "-o", "-"]).arg(path).read()
}

/// Returns the module of kernels after the newest clang's `-O2`. That release has no `lli` here,
/// and an older one may be unable to read the result.
pub fn optimise_with_newest(module: &str, folder: &Path) -> Result<String> {
    let path = folder.join("unoptimised.ll");
    fs::write(&path, module)?;
    let target = format!("--target={}", tools::triple(module).context("a module has a triple")?);
    let mut clang = tools::llvm("clang", tools::NEWEST_LLVM)?;
    clang.args([&target, "-O2", "-w", "-S", "-emit-llvm", "-o", "-"]).arg(path).read()
}

/// Returns the module of one program with constants for inputs, so that `opt` computes most of it.
pub fn with_known_inputs(module: &str, program: &Program) -> String {
    let module = module.replace(INPUT_ADDRESS, &INPUT_ADDRESS.replace("%memory", "@inputs"));
    let inputs = resources::byte_array(&program.memory);
    format!("{module}@inputs = internal addrspace(1) constant {inputs}\n")
}

/// Runs the module with `lli`, under a `main` that calls each kernel and writes its buffer to
/// standard output. The module keeps its data layout, since the host's aligns wide integers
/// differently.
pub fn on_host(module: &str, programs: &[&Program], folder: &Path) -> Result<Buffers> {
    let lines = module.lines().filter(|line| !line.starts_with("target triple"));
    let mut text: String = lines
        .map(|line| line.replace("spir_kernel ", "").replace("spir_func ", "") + "\n")
        .collect();
    let mut main = String::new();
    for program @ Program { kernel, memory, .. } in programs {
        let buffer = format!("ptr addrspace(1) @{kernel}.buffer");
        let mut argument = "";
        if program.api == Api::OpenCl {
            text += &program.buffer_definition();
            argument = &buffer;
        }
        main += &format!(
            "call void @{kernel}({argument})\ncall i64 @write(i32 1, {buffer}, i64 {})\n",
            memory.len()
        );
    }
    text += &format!(
        "declare i64 @write(i32, ptr addrspace(1), i64)\ndefine i32 @main() {{\n{main}ret i32 0\n}}\n"
    );
    let path = folder.join("host.ll");
    fs::write(&path, text)?;
    let mut lli = tools::llvm("lli", tools::LLVM)?;
    // The default linker refuses an alias into the middle of a variable.
    lli.arg("--jit-linker=rtdyld");
    lli.env("LLVM_DISABLE_SYMBOLIZATION", "1").args(["-O0", "-fast-isel=false", "-mcpu=x86-64"]);
    let output = lli.arg(path).capture()?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "lli failed ({}): {}",
        output.status,
        stderr.lines().next().unwrap_or_default()
    );
    let mut rest = output.stdout.as_slice();
    let buffer = |program: &&Program| Some(rest.split_off(..program.memory.len())?.to_vec());
    programs.iter().map(buffer).collect::<Option<_>>().context("lli wrote too little")
}

/// Returns the options for `clBuildProgram`. Generic pointers came with OpenCL 2.0, and Intel's
/// runtime has no atomics on them unless it is asked for that version.
pub fn build_options(module: &str) -> &'static str {
    if module.contains("addrspace(4)") { "-cl-std=CL2.0" } else { "-cl-std=CL1.2" }
}

/// The context of an error that means that `llc` made no valid PTX, as it cannot of much IR.
#[derive(Debug)]
pub struct LlcFailed;

impl fmt::Display for LlcFailed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("llc failed")
    }
}

/// Compiles the module, validates it and runs it.
pub fn on_driver(
    Settings { target, compiler, .. }: &Settings,
    module: &str,
    programs: &[&Program],
    folder: &Path,
) -> Result<Buffers> {
    let text = folder.join("module.ll");
    fs::write(&text, target.input(module))?;
    let compile = |output: &Path, flags: &[&str]| {
        Command::new(compiler).arg(&text).arg("-o").arg(output).args(flags).read()
    };
    if *target == Target::VulkanKernels {
        let (binary, environment) = (text.with_extension("spv"), ["--target-env", "vulkan1.3"]);
        compile(&binary, &environment)?;
        spirv::validate(&binary, &environment.map(String::from))?;
        return Ok(driver::run_on_vulkan(&job(binary, programs), compiler)?.reads);
    }
    if let Target::OpenCl | Target::Vulkan | Target::RoundTrip = target {
        let mut binary = text.with_extension("spv");
        compile(&binary, &[])?;
        if *target == Target::Vulkan {
            return dispatch(binary, programs);
        }
        spirv::validate(&binary, &[])?;
        if *target == Target::RoundTrip {
            let bitcode = text.with_extension("bc");
            Command::new(compiler)
                .args(reverse::FLAGS)
                .arg(binary)
                .arg("-o")
                .arg(&bitcode)
                .read()?;
            reverse::verify(&bitcode, tools::LLVM)?;
            binary = bitcode;
        }
        let build_options = build_options(module).to_owned();
        return Ok(driver::run(&Job { build_options, ..job(binary, programs) })?.reads);
    }
    let (output, gpu) = (text.with_extension("ptx"), format!("-mcpu={}", *ptx::ANY_GPU));
    let flags = ["-mtriple=nvptx64-nvidia-cuda", &gpu];
    if *target == Target::Llc {
        let compiled = ptx::compile_with_llc(&text, &output, &[], &flags);
        compiled.and_then(|()| ptx::validate(&output, true)).context(LlcFailed)?;
    } else {
        compile(&output, &flags)?;
        ptx::validate(&output, true)?;
    }
    Ok(ptx::run(&job(output, programs))?.reads)
}

/// Returns the job that runs each kernel on a buffer of its own.
fn job(binary: PathBuf, programs: &[&Program]) -> Job {
    let launch = |(index, program): (usize, &&Program)| Launch {
        arguments: vec![index],
        reads: vec![index],
        ..Launch::new(&program.kernel)
    };
    Job {
        modules: vec![binary],
        arguments: programs
            .iter()
            .map(|program| Argument::Buffer(program.memory.clone()))
            .collect(),
        launches: programs.iter().enumerate().map(launch).collect(),
        ..Job::default()
    }
}

fn dispatch(module: PathBuf, programs: &[&Program]) -> Result<Buffers> {
    spirv::validate(&module, &spirv::FOR_SHADERS.map(String::from))?;
    let buffer = |binding: usize, bytes| vulkan::Resource {
        slot: Some(vulkan::Slot { set: 0, binding: binding as u32 }),
        kind: vulkan::Kind::Buffer { storage: binding != UNIFORM_BINDING },
        bytes,
    };
    let (largest, fixed) =
        (programs.iter().map(|it| it.memory.len()).max(), resources::uniform_bytes());
    let mut resources =
        vec![buffer(0, vec![0; largest.unwrap_or(0)]), buffer(UNIFORM_BINDING, fixed.clone())];
    resources.extend(SCRATCH.map(|(binding, _)| buffer(binding, vec![0; BUFFER_BYTES])));
    let dispatch = |program: &&Program| vulkan::Dispatch {
        entry_point: program.kernel.clone(),
        groups: [1; 3],
        initial: program.memory.clone(),
        reads: vec![0],
    };
    let job = vulkan::Job {
        module,
        push_constants: fixed[..PUSH_CONSTANT_BYTES].to_vec(),
        resources,
        dispatches: programs.iter().map(dispatch).collect(),
        ..vulkan::Job::default()
    };
    let buffers = driver::run_shader(&job)?.reads.into_iter().zip(programs);
    Ok(buffers.map(|(bytes, program)| bytes[..program.memory.len()].to_vec()).collect())
}
