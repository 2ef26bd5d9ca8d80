//! The work for one input: reading it, compiling it and writing the result.

use std::io::{self, IsTerminal};

use annotate_snippets::Level;
use llspv::report::Report;
use llspv::{Diagnostic, LlvmForm, Options, Output, Stage};
use zerocopy::IntoBytes;

use crate::companions::Companions;
use crate::files::Stream;
use crate::messages::{Messages, printable};
use crate::trace::print_after;
use crate::{Reported, clashes, spec_constants};

/// The form of a job's result, as `--emit`, `-S`, `-r` and their kin choose it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Binary,
    Assembly,
    Report,
    Json,
    /// The IR as llspv has it, in the newest release's text.
    Ir(Stage),
    /// IR for a release of LLVM, from any input.
    Llvm(LlvmForm),
    /// The same, from an input that must be SPIR-V.
    Reverse(LlvmForm),
    SpecConstants,
}

impl Form {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Binary => "spv",
            Self::Assembly => "spvasm",
            Self::Report | Self::SpecConstants => "txt",
            Self::Json => "json",
            Self::Llvm(LlvmForm::Bitcode) | Self::Reverse(LlvmForm::Bitcode) => "bc",
            Self::Ir(_) | Self::Llvm(_) | Self::Reverse(_) => "ll",
        }
    }

    /// Whether the result goes by default to a file beside the input, and not to standard output.
    pub fn is_saved(self) -> bool {
        matches!(self, Self::Binary | Self::Assembly | Self::Reverse(_)) || self.is_bitcode()
    }

    fn is_bitcode(self) -> bool {
        matches!(self, Self::Llvm(LlvmForm::Bitcode) | Self::Reverse(LlvmForm::Bitcode))
    }
}

/// What all jobs share.
pub struct Setting {
    pub options: Options,
    pub companions: Companions,
    /// Whether a job may start a thread beside those of the library.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub has_spare_thread: bool,
}

pub struct Job {
    pub source: Stream,
    pub destination: Stream,
    /// Whether the destination's name was made from the input's, so that its extension depends on
    /// the target.
    pub is_named_after_input: bool,
    pub form: Form,
    /// Whether the user has asked for binary SPIR-V by name, so that PTX will not do.
    pub demands_spirv: bool,
    /// The passes after which to print the IR on standard error.
    pub print_after: Vec<String>,
    pub is_timed: bool,
    pub is_one_of_many: bool,
}

/// A job's result. A binary module is kept as it is, so that its parts are written without a copy.
pub enum Product {
    Module(Box<Output>),
    Bytes(Vec<u8>),
}

impl Product {
    fn text(text: String) -> Self {
        Self::Bytes(text.into_bytes())
    }

    fn is_ptx(&self) -> bool {
        matches!(self, Self::Module(output) if output.ptx().is_some())
    }

    fn parts(&self) -> Vec<&[u8]> {
        match self {
            Self::Module(output) if let Some(text) = output.ptx() => vec![text.as_bytes()],
            Self::Module(output) => output.parts().map(IntoBytes::as_bytes).collect(),
            Self::Bytes(bytes) => vec![bytes],
        }
    }
}

/// Runs `work` on an input, and prepares the memory that an input of its kind and size needs.
#[cfg(target_os = "linux")]
fn with_memory_for<T>(input: &[u8], setting: &Setting, work: impl FnOnce() -> T) -> T {
    use crate::heap::{PageSize, prefer_huge_pages, with_pages_ahead};
    /// A smaller input needs too little memory for a huge page to pay. For a larger one, the gain is a
    /// smaller share, and the tables that have room to grow take more memory.
    const FOR_HUGE_PAGES: std::ops::Range<usize> = 128 << 10..512 << 10;
    // The first thread usually allocates at least `factor` times the size of a large input.
    let (factor, size) = if llspv::is_spirv(input) {
        (3, PageSize::Huge)
    } else if FOR_HUGE_PAGES.contains(&input.len()) {
        prefer_huge_pages();
        return work();
    } else if llspv_llvm::is_bitcode(input) {
        (4, PageSize::Small)
    } else {
        return work();
    };
    match setting.has_spare_thread {
        true => with_pages_ahead(input.len().saturating_mul(factor), size, work),
        false => work(),
    }
}

#[cfg(not(target_os = "linux"))]
fn with_memory_for<T>(_: &[u8], _: &Setting, work: impl FnOnce() -> T) -> T {
    work()
}

#[derive(serde::Serialize)]
struct NamedReport<'a> {
    input: &'a str,
    #[serde(flatten)]
    report: &'a Report,
}

impl Job {
    /// Reads and compiles the input.
    pub fn run(&self, setting: &Setting, messages: &mut Messages) -> Result<Product, Reported> {
        let (input, name) = (self.source.read(messages)?, self.source.input_name());
        let options = setting.options.clone().input_name(&name);
        if !self.print_after.is_empty() {
            print_after(&self.print_after, &name, &input, &options, messages);
        }
        let describe = |messages: &mut Messages, level, diagnostic: &Diagnostic| {
            let file = diagnostic.file().unwrap_or(&name);
            let other = setting.companions.find(file).filter(|_| file != name);
            messages.describe(level, diagnostic, file, other.unwrap_or(&input));
        };
        let warn = |messages: &mut _, warning: &_| describe(messages, Level::WARNING, warning);
        let compile = || self.compile(&input, &options, messages, warn);
        with_memory_for(&input, setting, compile).map_err(|error| {
            describe(messages, Level::ERROR, error.diagnostic());
            Reported
        })
    }

    fn compile(
        &self,
        input: &[u8],
        options: &Options,
        messages: &mut Messages,
        warn: impl Fn(&mut Messages, &Diagnostic),
    ) -> Result<Product, llspv::Error> {
        let name = &self.source.input_name();
        let is_spirv = llspv::is_spirv(input);
        // SPIR-V has no IR of its own to show, so it is written as `-r -S` writes it.
        let form = match self.form {
            Form::Ir(Stage::Read) if is_spirv => Form::Llvm(LlvmForm::Text),
            form => form,
        };
        let warn = |warning: &Diagnostic| warn(messages, warning);
        match form {
            Form::Ir(stage) => llspv::print_ir(input, options, stage).map(Product::text),
            Form::Llvm(llvm) | Form::Reverse(llvm) => {
                let write = if form == Form::Llvm(llvm) { llspv::write_ir } else { llspv::reverse };
                let output = write(input, options, llvm)?;
                output.warnings().iter().for_each(warn);
                messages.timings(name, output.timings());
                Ok(Product::Bytes(output.into_bytes()))
            }
            Form::SpecConstants => {
                let listing = spec_constants::listing(&llspv::spec_constants(input)?);
                Ok(Product::text(self.titled(listing)))
            }
            Form::Assembly if is_spirv && !options.changes_spirv() => {
                if self.is_timed {
                    messages.warn(format_args!("{name}: it is not compiled, so nothing is timed"));
                }
                llspv::disassemble(input).map(Product::text)
            }
            Form::Binary | Form::Assembly => {
                let output = llspv::compile(input, options)?;
                output.warnings().iter().for_each(warn);
                messages.timings(name, output.timings());
                Ok(match self.form {
                    _ if output.ptx().is_some() => Product::Module(output.into()),
                    Form::Assembly => Product::text(output.to_assembly()),
                    _ if cfg!(target_endian = "big") => Product::Bytes(output.to_bytes()),
                    _ => Product::Module(output.into()),
                })
            }
            Form::Report | Form::Json => {
                let report = llspv::report(input, options)?;
                report.warnings.iter().for_each(warn);
                Ok(Product::text(self.spell(&report)))
            }
        }
    }

    /// Formats a report as JSON or as text.
    fn spell(&self, report: &Report) -> String {
        let input = &self.source.input_name();
        if self.form == Form::Json {
            let json = serde_json::to_string(&NamedReport { input, report });
            json.expect("a report has no map") + "\n"
        } else {
            self.titled(report.to_string())
        }
    }

    /// Puts the input's name before a description that shares standard output with others.
    fn titled(&self, text: String) -> String {
        if self.is_one_of_many && matches!(self.destination, Stream::Standard) {
            return format!("==> {} <==\n{text}\n", printable(&self.source.input_name()));
        }
        text
    }

    /// Writes what [`run`](Self::run) returned. A terminal gets nothing binary and no control
    /// characters.
    pub fn write(&self, product: &Product, messages: &mut Messages) -> Result<(), Reported> {
        if product.is_ptx() && self.demands_spirv {
            return Err(messages.fail("the target is PTX, which is text, and not binary SPIR-V"));
        }
        match (&self.source, &self.destination) {
            (Stream::File(input), Stream::File(path))
                if product.is_ptx() && self.is_named_after_input =>
            {
                let path = path.with_extension("ptx");
                let clash = clashes::check(&[(input, &path)], [input.as_path()].into_iter());
                clash.map_err(|clash| messages.fail(clash))?;
                return Stream::File(path).write(&product.parts(), messages);
            }
            (_, Stream::File(_)) => return self.destination.write(&product.parts(), messages),
            (_, Stream::Standard) => {}
        }
        let mut bytes = product.parts().concat();
        if io::stdout().is_terminal() {
            if self.form == Form::Binary && !product.is_ptx() {
                return Err(messages.fail("binary SPIR-V is not for a terminal: use `-o` or `-S`"));
            }
            if self.form.is_bitcode() {
                return Err(messages.fail("bitcode is not for a terminal: use `-o`, or write text"));
            }
            // Assembly has no escape for a control character in a name.
            let text = String::from_utf8_lossy(&bytes);
            bytes = text
                .lines()
                .map(|line| printable(&line.replace('\t', "    ")) + "\n")
                .collect::<String>()
                .into_bytes();
        }
        Stream::Standard.write(&[&bytes], messages)
    }
}
