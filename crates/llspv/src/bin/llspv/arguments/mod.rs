//! Parses llspv's own command line, and turns it into options and jobs.
//!
//! [`compatibility`] takes out the flags of other compilers first. The doc comments on
//! [`Arguments`] are the text of the manual page and of the completions.

mod jobs;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum, ValueHint};
use llspv::{
    BuiltinConvention, DebugInfo, Environment, LlvmVersion, Options, SpirvVersion, WidestScope,
};

use crate::compatibility::{self, Translated};
use crate::extensions::Switch;
use crate::messages::{Messages, printable};
use crate::spec_constants::Assignments;
use crate::trace::EVERY_PASS;
use crate::{response, vulkan_host};

/// The text of `--help`, which has the usual flags of each job and fits a screen.
const HELP: &str = "\
Compiles LLVM IR to SPIR-V or PTX, and SPIR-V back to LLVM IR.
Usage: llspv [OPTIONS] [INPUT]...    IR of LLVM 9 to 23, SPIR-V, - or @FILE

Files   -o, --output FILE       Write here, or - for standard output [INPUT.spv]
        --out-dir DIR           Write each input's result into this folder
        --link                  Join all inputs into one module
        --library FILE          Take the definitions that are needed from FILE
Result  -S                      Write assembly, or with -r LLVM's text
        --emit FORM [--json]    spirv, asm, report, llvm, llvm-bc or legalized
        --strip                 Leave out names, lines and debug information
OpenCL  --target-env ENV        opencl1.2, opencl2.0 or opencl3.0 [any]
        --spirv-max-version V   The highest version of SPIR-V, from 1.0 to 1.6
        --spirv-ext LIST        Allow extensions: +all or -all,+SPV_KHR_fma,...
        --widest-scope SCOPE    Of atomics and fences: device or all-devices
Vulkan  --target-env ENV        vulkan1.2 or vulkan1.3, for a kernel or a shader
        --vulkan-host LIST      What a kernel's host provides: has-int64,...
PTX     -mtriple=nvptx64        With -mcpu=sm_NN and -mattr=+ptxNN if need be
Back    -r, --reverse           Translate SPIR-V to LLVM bitcode [INPUT.bc]
        --llvm-version N        For this release of LLVM, from 15 to 23
        --spirv-target-env ENV  Spell builtins as CL1.2, CL2.0 or SPV-IR does

--man has every flag, such as --threads, --debug-info, --timings and --version.
The flags of llvm-spirv, llc and clspv work too.";

/// Compiles LLVM IR to SPIR-V or PTX, and SPIR-V back to LLVM IR.
#[derive(Parser, Default)]
#[command(name = "llspv", version, args_override_self = true, hide_possible_values = true)]
#[command(help_template = HELP, disable_version_flag = true)]
pub struct Arguments {
    /// IR from LLVM 9 to 23, SPIR-V, - for standard input, or @FILE
    #[arg(value_name = "INPUT", value_hint = ValueHint::FilePath)]
    inputs: Vec<PathBuf>,

    /// Write here, or - for standard output [INPUT.spv]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,

    /// Write each input's result into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, conflicts_with = "output")]
    pub out_dir: Option<PathBuf>,

    /// Join all inputs into one module
    #[arg(long)]
    link: bool,

    /// Take the definitions that are needed from FILE
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub library: Vec<PathBuf>,

    /// Translate SPIR-V to LLVM bitcode [INPUT.bc]
    #[arg(short, long)]
    reverse: bool,

    /// Write SPIR-V assembly, or with -r LLVM's text
    #[arg(short = 'S', conflicts_with = "emit")]
    assembly: bool,

    /// spirv, asm, report, llvm, llvm-bc or legalized
    #[arg(long, value_name = "FORM")]
    emit: Option<Emit>,

    /// Write the report as JSON
    #[arg(long)]
    json: bool,

    /// Leave out names, lines and debug information
    #[arg(long)]
    strip: bool,

    /// How much debug information to keep: lines or full [full, but lines for a shader]
    #[arg(long, value_name = "AMOUNT")]
    debug_info: Option<DebugInfo>,

    /// Hold the module to opencl1.2, opencl2.0, opencl3.0, vulkan1.2 or vulkan1.3
    #[arg(long, value_name = "ENV", value_parser = environments())]
    target_env: Option<Environment>,

    /// The highest version of SPIR-V, from 1.0 to 1.6
    #[arg(long, value_name = "V")]
    spirv_max_version: Option<SpirvVersion>,

    /// Allow extensions: +all or -all,+SPV_KHR_fma,...
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    spirv_ext: Vec<Switch>,

    /// Of atomics and fences: device or all-devices
    #[arg(long, value_name = "SCOPE")]
    widest_scope: Option<WidestScope>,

    /// Describe the host of a kernel for Vulkan: push-constant-bytes=N, uniform-bytes=N,
    /// printf-bytes=N, private-constant-bytes=N, arguments=PLACE, range-offset=KIND, has-int64,
    /// has-accurate-sqrt, has-fused-fma and float-mode=MODE:BITS
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    vulkan_host: Vec<vulkan_host::Setting>,

    /// Write IR for this release of LLVM, from 15 to 23 [the oldest that can express the module]
    #[arg(long, value_name = "N")]
    llvm_version: Option<LlvmVersion>,

    /// How IR from SPIR-V spells builtins: CL1.2 (default), CL2.0, SPV-IR or SPV-IR-global
    #[arg(long, value_name = "ENV")]
    spirv_target_env: Option<TargetEnv>,

    /// What builtin variables become for SPV-IR: function (default) or global
    #[arg(long, value_name = "FORMAT")]
    spirv_builtin_format: Option<BuiltinFormat>,

    /// Set specialization constants of a SPIR-V input, as in "1:i32:100 2:f32:0.5"
    #[arg(long, value_name = "LIST")]
    spec_const: Vec<Assignments>,

    /// List the specialization constants of a SPIR-V input on standard output
    #[arg(long, conflicts_with_all = ["reverse", "assembly", "emit", "link"])]
    spec_const_info: bool,

    /// Use at most N threads [one for each processor]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Print the time that each stage and pass takes
    #[arg(long)]
    timings: bool,

    /// Print the IR after these passes, or after all
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = passes())]
    print_after: Vec<String>,

    /// List the builtins, or one builtin's overloads
    #[arg(long, value_name = "NAME")]
    #[arg(conflicts_with_all = ["inputs", "builtin_header"])]
    pub builtins: Option<Option<String>>,

    /// Print a header that declares __spirv_* builtins
    #[arg(long, conflicts_with = "inputs")]
    pub builtin_header: bool,

    /// Print completions for bash, zsh, fish and others
    #[arg(long, value_name = "SHELL")]
    pub completions: Option<clap_complete::Shell>,

    /// Print the manual page
    #[arg(long)]
    pub man: bool,

    /// Print version
    #[arg(short = 'V', long)]
    pub version: bool,

    #[arg(skip)]
    translated: Translated,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Emit {
    Spirv,
    Asm,
    Report,
    Llvm,
    LlvmBc,
    Legalized,
}

#[derive(Clone, Copy, ValueEnum)]
enum TargetEnv {
    #[value(name = "CL1.2")]
    OpenCl1_2,
    #[value(name = "CL2.0")]
    OpenCl2_0,
    #[value(name = "SPV-IR")]
    Spirv,
    #[value(name = "SPV-IR-global")]
    SpirvVariables,
}

#[derive(Clone, Copy, ValueEnum)]
enum BuiltinFormat {
    Function,
    Global,
}

fn environments() -> impl TypedValueParser<Value = Environment> {
    PossibleValuesParser::new(Environment::all().map(Environment::name))
        .try_map(|name| name.parse::<Environment>())
}

fn passes() -> PossibleValuesParser {
    PossibleValuesParser::new([EVERY_PASS].into_iter().chain(llspv::pass_names()))
}

/// Reports bad usage as clap does, and exits with status 2.
fn misuse(message: impl Display) -> ! {
    Arguments::command().error(ErrorKind::InvalidValue, printable(&message.to_string())).exit()
}

impl Arguments {
    /// Parses the process's arguments, and exits if they are wrong.
    pub fn from_command_line() -> Self {
        let given = response::arguments().unwrap_or_else(|error| misuse(error));
        let (own, translated) =
            compatibility::translate(given.into_iter()).unwrap_or_else(|error| misuse(error));
        let is_bare = own.len() == 1 && !translated.is_other_compiler;
        let parsed = Self::plain(&own[1..]).unwrap_or_else(|| Self::parse_from(&own));
        let mut arguments = Self { translated, ..parsed };
        let describes_itself =
            arguments.version || arguments.man || arguments.completions.is_some();
        let needs_input =
            !describes_itself && arguments.builtins.is_none() && !arguments.builtin_header;
        if arguments.inputs.is_empty() && needs_input {
            if is_bare || io::stdin().is_terminal() {
                misuse("no input was given");
            }
            arguments.inputs.push("-".into());
        }
        arguments
    }

    /// Parses a command line that has only what compilers and drivers give. Returns `None` for any
    /// other, and for one with a mistake. This saves building clap's parser, which takes about a
    /// tenth of such a run.
    fn plain(own: &[OsString]) -> Option<Self> {
        let mut arguments = Self::default();
        for argument in own {
            let text = argument.to_str()?;
            match text.split_once('=').filter(|(_, value)| !value.is_empty()) {
                Some(("--output", path)) => arguments.output = Some(path.into()),
                Some(("--spirv-max-version", version)) => {
                    arguments.spirv_max_version = Some(version.parse().ok()?);
                }
                Some(("--spirv-ext", list)) => {
                    for switch in list.split(',') {
                        arguments.spirv_ext.push(switch.parse().ok()?);
                    }
                }
                Some(("--llvm-version", major)) => {
                    arguments.llvm_version = Some(major.parse().ok()?)
                }
                Some(("--spirv-target-env", name)) => {
                    arguments.spirv_target_env = Some(TargetEnv::from_str(name, false).ok()?);
                }
                Some(("--spirv-builtin-format", name)) => {
                    let format = BuiltinFormat::from_str(name, false).ok()?;
                    arguments.spirv_builtin_format = Some(format);
                }
                Some(("--spec-const", list)) => arguments.spec_const.push(list.parse().ok()?),
                None if text == "--reverse" && !arguments.spec_const_info => {
                    arguments.reverse = true
                }
                None if text == "--spec-const-info" && !arguments.reverse => {
                    arguments.spec_const_info = true;
                }
                _ if text.is_empty() || text.starts_with('-') => return None,
                _ => arguments.inputs.push(text.into()),
            }
        }
        Some(arguments)
    }

    pub fn options(&self, messages: &mut Messages) -> Options {
        let mut options = self.translated.options.clone().strip(self.strip).timings(self.timings);
        // Several inputs are compiled side by side, so each gets only one thread.
        options = options.threads(if self.compiled().len() > 1 { 1 } else { self.threads() });
        if let Some(version) = self.spirv_max_version {
            options = options.max_version(version);
        }
        if let Some(environment) = self.target_env {
            options = options.environment(environment);
        }
        if let Some(amount) = self.debug_info {
            options = options.debug_info(amount);
        }
        if let Some(scope) = self.widest_scope {
            options = options.widest_scope(scope);
        }
        if let Some(version) = self.llvm_version() {
            options = options.llvm_version(version);
        }
        let host = self.vulkan_host.iter().fold(self.translated.host, |host, it| it.apply(host));
        options = options.vulkan_host(host).builtin_convention(self.builtin_convention());
        options = self.spec_const.iter().fold(options, |options, list| list.apply(options));
        self.spirv_ext.iter().fold(options, |options, switch| switch.apply(options, messages))
    }

    /// Returns the release that the flag or else the command's name asks for, if IR is written.
    fn llvm_version(&self) -> Option<LlvmVersion> {
        let writes_ir = self.reverse || matches!(self.emit, Some(Emit::Llvm | Emit::LlvmBc));
        let implied = || self.translated.program.llvm_version().unwrap_or_else(|it| misuse(it));
        writes_ir.then(|| self.llvm_version.or_else(implied))?
    }

    fn builtin_convention(&self) -> BuiltinConvention {
        match (self.spirv_target_env, self.spirv_builtin_format) {
            (None | Some(TargetEnv::OpenCl1_2), _) => BuiltinConvention::OpenCl1_2,
            (Some(TargetEnv::OpenCl2_0), _) => BuiltinConvention::OpenCl2_0,
            (Some(TargetEnv::SpirvVariables), _) | (_, Some(BuiltinFormat::Global)) => {
                BuiltinConvention::SpirvVariables
            }
            (_, None | Some(BuiltinFormat::Function)) => BuiltinConvention::SpirvFunctions,
        }
    }

    pub fn version_text(&self) -> String {
        self.translated.program.version_text(self.llvm_version)
    }

    /// Returns the most threads to use, where 0 means one for each processor.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or(0)
    }

    /// Returns the inputs that each have a result of their own.
    fn compiled(&self) -> &[PathBuf] {
        &self.inputs[..if self.link { 1 } else { self.inputs.len() }]
    }

    /// Returns the inputs that are joined with the first.
    pub fn linked(&self) -> &[PathBuf] {
        &self.inputs[self.compiled().len()..]
    }
}
