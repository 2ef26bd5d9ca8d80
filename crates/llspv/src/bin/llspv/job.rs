//! The work for one input: reading it, compiling it and writing the result.

use std::io::{self, IsTerminal};

use annotate_snippets::Level;
use llspv::report::Report;
use llspv::{Diagnostic, Options, Output, Stage};
use zerocopy::IntoBytes;

use crate::Reported;
use crate::files::Stream;
use crate::messages::{Messages, printable};
use crate::trace::print_after;

/// The form of a job's result, as `--emit`, `-S` and `--json` choose it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Binary,
    Assembly,
    Report,
    Json,
    Ir(Stage),
}

impl Form {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Binary => "spv",
            Self::Assembly => "spvasm",
            Self::Report => "txt",
            Self::Json => "json",
            Self::Ir(_) => "ll",
        }
    }
}

pub struct Job {
    pub source: Stream,
    pub destination: Stream,
    pub form: Form,
    /// The passes after which to print the IR on standard error.
    pub print_after: Vec<String>,
    pub is_one_of_many: bool,
}

/// A job's result. A binary module is kept as it is, so that its parts are written without a copy.
enum Product {
    Module(Output),
    Bytes(Vec<u8>),
}

impl Product {
    fn text(text: String) -> Self {
        Self::Bytes(text.into_bytes())
    }

    fn parts(&self) -> Vec<&[u8]> {
        match self {
            Self::Module(output) => output.parts().map(IntoBytes::as_bytes).collect(),
            Self::Bytes(bytes) => vec![bytes],
        }
    }
}

#[derive(serde::Serialize)]
struct NamedReport<'a> {
    input: &'a str,
    #[serde(flatten)]
    report: &'a Report,
}

impl Job {
    /// Compiles the input, and writes the result if it goes to a file. A result for standard output
    /// is returned instead, so that parallel jobs can [`print`](Self::print) theirs in order.
    pub fn run(
        &self,
        options: &Options,
        messages: &mut Messages,
    ) -> Result<Option<Vec<u8>>, Reported> {
        let input = self.source.read(messages)?;
        if !self.print_after.is_empty() {
            print_after(&self.print_after, &self.source.input_name(), &input, options, messages);
        }
        let product = self.compile(&input, options, messages).map_err(|error| {
            messages.describe(Level::ERROR, error.diagnostic(), &self.source.input_name(), &input);
            Reported
        })?;
        match self.destination {
            Stream::Standard => Ok(Some(product.parts().concat())),
            Stream::File(_) => self.destination.write(&product.parts(), messages).map(|()| None),
        }
    }

    fn compile(
        &self,
        input: &[u8],
        options: &Options,
        messages: &mut Messages,
    ) -> Result<Product, llspv::Error> {
        let name = &self.source.input_name();
        let warn = |warning: &Diagnostic| messages.describe(Level::WARNING, warning, name, input);
        match self.form {
            Form::Ir(stage) => llspv::print_ir(input, options, stage).map(Product::text),
            Form::Binary | Form::Assembly => {
                let output = llspv::compile(input, options)?;
                output.warnings().iter().for_each(warn);
                messages.timings(name, output.timings());
                Ok(match self.form {
                    Form::Assembly => Product::text(output.to_assembly()),
                    _ if cfg!(target_endian = "big") => Product::Bytes(output.to_bytes()),
                    _ => Product::Module(output),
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
        } else if self.is_one_of_many && matches!(self.destination, Stream::Standard) {
            format!("==> {} <==\n{report}\n", printable(input))
        } else {
            report.to_string()
        }
    }

    /// Writes what [`run`](Self::run) returned to standard output. A terminal gets no binary SPIR-V
    /// and no control characters.
    pub fn print(&self, bytes: Option<Vec<u8>>, messages: &mut Messages) -> Result<(), Reported> {
        let Some(mut bytes) = bytes else { return Ok(()) };
        if io::stdout().is_terminal() {
            if self.form == Form::Binary {
                return Err(messages.fail("binary SPIR-V is not for a terminal: use `-o` or `-S`"));
            }
            // Assembly has no escape for a control character in a name.
            let text = String::from_utf8_lossy(&bytes);
            bytes =
                text.lines().map(|line| printable(line) + "\n").collect::<String>().into_bytes();
        }
        Stream::Standard.write(&[&bytes], messages)
    }
}
