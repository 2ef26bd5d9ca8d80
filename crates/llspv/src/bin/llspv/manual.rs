//! Gives the version, and generates shell completions and the manual page from [`Arguments`].

use clap::CommandFactory;

use crate::arguments::Arguments;

const DESCRIPTION: &str = "\
llspv compiles LLVM bitcode or text for the spir, spir64, spirv32, spirv64 and \
spirv-unknown-vulkan triples to SPIR-V. \
By default the output uses no extension and has the lowest version of SPIR-V that it needs. \
With --target-env vulkan1.2 or vulkan1.3, a kernel of OpenCL or SYCL is compiled for Vulkan. \
With -mtriple=nvptx64-nvidia-cuda, or a module for that triple, it writes PTX for NVIDIA's GPUs: \
-mcpu=sm_NN chooses the GPU, and -mattr=+ptxNN the version. \
Several inputs are compiled in parallel, or joined with --link. A file is replaced only by a \
complete result. An argument @FILE stands for the arguments in FILE.

With -r it translates a kernel module of SPIR-V to LLVM bitcode, or with -S to text, for the \
release that --llvm-version names. --spirv-max-version and --spirv-ext then limit the input. \
Without -r, SPIR-V is an input like any other. -S and --emit=report describe it as it is, unless \
another flag could change it. SPIR-V that is compiled from it may by default use its version \
and its extensions.

Each option of the library is a flag too: --environment, --triple, --cpu, --features, \
--max-version, --extensions, --avoid-capabilities, --contraction, --argument-type-strings, \
--allow-unknown-intrinsics, --debug-info-version, --builtin-convention and --spec-constants.

It also takes clspv's flags for IR, and the command lines of llvm-spirv and llc. It can be started \
through a link with the name of either of those two. A link such as llvm-spirv-19 stands for --llvm-version 19. \
docs/replacing.md, in the source, says what each of their flags does here.

The exit status is 0 on success, 1 if an input was not compiled or a result was not written, \
and 2 on bad usage.";

/// Returns the text that `--version`, `--completions` or `--man` asks for, if one was given.
pub fn requested(arguments: &Arguments) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    if arguments.version {
        text = arguments.version_text().into_bytes();
    } else if let Some(shell) = arguments.completions {
        clap_complete::generate(shell, &mut Arguments::command(), "llspv", &mut text);
    } else if arguments.man {
        let page = clap_mangen::Man::new(Arguments::command().long_about(DESCRIPTION));
        page.render(&mut text).expect("a vector takes any write");
    } else {
        return None;
    }
    Some(text)
}
