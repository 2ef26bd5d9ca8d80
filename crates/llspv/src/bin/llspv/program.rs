//! What the name that the command was started by stands for, such as a link called `llvm-spirv-19`.

use std::ffi::OsStr;
use std::path::Path;

use llspv::LlvmVersion;

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Program {
    #[default]
    Llspv,
    Llc,
    /// `llvm-spirv`, with the release of LLVM that follows it in the name.
    LlvmSpirv(Option<u32>),
}

impl Program {
    pub fn named(path: &OsStr) -> Self {
        let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
        // Windows starts `llc.exe` for `LLC` too.
        let name = name.to_ascii_lowercase();
        // ROCm calls its translator `amd-llvm-spirv`.
        match name.split_once("llvm-spirv") {
            Some((_, suffix)) => {
                let digits = suffix.trim_start_matches('-').split(|it: char| !it.is_ascii_digit());
                Self::LlvmSpirv({ digits }.next().and_then(|major| major.parse().ok()))
            }
            None if name.starts_with("llc") => Self::Llc,
            None => Self::Llspv,
        }
    }

    /// Returns the release to write IR for, if the name has one. A release that is newer than llspv
    /// reads the bitcode of the newest that llspv knows.
    pub fn llvm_version(self) -> Result<Option<LlvmVersion>, String> {
        let Self::LlvmSpirv(Some(major)) = self else { return Ok(None) };
        LlvmVersion::new(major.min(LlvmVersion::NEWEST.major())).map(Some).ok_or_else(|| {
            let oldest = LlvmVersion::OLDEST;
            format!(
                "the command's name is for LLVM {major}, and llspv writes for {oldest} or later"
            )
        })
    }

    /// Returns the text of `--version`. In place of `llvm-spirv`, or if a release was `asked` for,
    /// it has the line in which builds such as PoCL's look for the release of LLVM.
    pub fn version_text(self, asked: Option<LlvmVersion>) -> String {
        let implied = match self {
            Self::LlvmSpirv(major) => major.or(Some(LlvmVersion::NEWEST.major())),
            Self::Llspv | Self::Llc => None,
        };
        let major = asked.map(LlvmVersion::major).or(implied);
        let line = major.map(|major| format!("  LLVM version {major}.0.0\n")).unwrap_or_default();
        format!("llspv {}\n{line}", env!("CARGO_PKG_VERSION"))
    }
}
