//! The command line.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use llspv::{Options, SpirvVersion};

use crate::files::Stream;
use crate::messages;

/// Compiles LLVM IR to SPIR-V.
#[derive(Parser)]
#[command(name = "llspv", version)]
pub struct Arguments {
    /// Bitcode or text from LLVM 9 to 23, or - for standard input
    pub input: PathBuf,

    /// Where to write, or - for standard output [default: the input's name with .spv]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write SPIR-V assembly; the same as --emit=asm
    #[arg(short = 'S', conflicts_with = "emit")]
    assembly: bool,

    /// What to write
    #[arg(long, value_name = "FORM", default_value = "spirv")]
    emit: Emit,

    /// Leave out names and source lines
    #[arg(long)]
    strip: bool,

    /// The highest version of SPIR-V to write, from 1.0 to 1.6
    #[arg(long, value_name = "VERSION")]
    spirv_max_version: Option<SpirvVersion>,

    /// Extensions to allow or forbid, as in -all,+SPV_KHR_linkonce_odr
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true, value_parser = switch)]
    spirv_ext: Vec<(bool, String)>,

    /// Import unknown llvm.* functions: all, or those with these prefixes
    #[arg(long, value_name = "PREFIXES", value_delimiter = ',', num_args = 0..=1, require_equals = true, default_missing_value = "")]
    spirv_allow_unknown_intrinsics: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    Spirv,
    Asm,
    Llvm,
    Legalized,
}

fn switch(item: &str) -> Result<(bool, String), &'static str> {
    match item.split_at_checked(1) {
        Some((sign @ ("+" | "-"), name)) => Ok((sign == "+", name.to_owned())),
        _ => Err("each extension needs + or - before it"),
    }
}

impl Arguments {
    pub fn emit(&self) -> Emit {
        if self.assembly { Emit::Asm } else { self.emit }
    }

    pub fn options(&self) -> Options {
        let mut options = Options::new().strip(self.strip);
        if let Some(version) = self.spirv_max_version {
            options = options.max_version(version);
        }
        for (allowed, name) in &self.spirv_ext {
            match name.parse() {
                Ok(extension) => options = options.extension(extension, *allowed),
                Err(_) if name == "all" => options = options.all_extensions(*allowed),
                Err(unknown) => messages::warn(unknown),
            }
        }
        self.spirv_allow_unknown_intrinsics.iter().fold(options, Options::allow_unknown_intrinsics)
    }

    /// IR goes to standard output by default, where it cannot replace the input.
    pub fn destination(&self) -> Stream {
        match (&self.output, Stream::named(&self.input), self.emit()) {
            (Some(path), ..) => Stream::named(path),
            (None, Stream::File(input), Emit::Spirv) => Stream::File(input.with_extension("spv")),
            (None, Stream::File(input), Emit::Asm) => Stream::File(input.with_extension("spvasm")),
            (None, ..) => Stream::Standard,
        }
    }
}
