//! The `llspv` command.

mod arguments;
mod files;
mod messages;

use std::process::ExitCode;

use clap::Parser;
use llspv::Stage;

use arguments::{Arguments, Emit};
use files::Stream;
use messages::Severity;

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Reported) => ExitCode::FAILURE,
    }
}

/// A failure that the user has been told of.
struct Reported;

fn run(arguments: &Arguments) -> Result<(), Reported> {
    let options = arguments.options();
    let source = Stream::named(&arguments.input);
    let input = source.read().map_err(|error| {
        messages::fail(format_args!("cannot read {}: {error}", source.input_name()))
    })?;
    let report = |severity, diagnostic: &_| {
        messages::report(severity, diagnostic, &source.input_name(), &input)
    };
    let print = |stage| llspv::print_ir(&input, &options, stage).map(String::into_bytes);
    let result = match arguments.emit() {
        Emit::Llvm => print(Stage::Read),
        Emit::Legalized => print(Stage::Legalized),
        emit => llspv::compile(&input, &options).map(|output| {
            output.warnings().iter().for_each(|warning| report(Severity::Warning, warning));
            if emit == Emit::Asm { output.to_assembly().into_bytes() } else { output.to_bytes() }
        }),
    };
    let bytes = result.map_err(|error| {
        report(Severity::Error, error.diagnostic());
        Reported
    })?;
    let destination = arguments.destination();
    destination.write(&bytes).map_err(|error| {
        messages::fail(format_args!("cannot write {}: {error}", destination.output_name()))
    })
}
