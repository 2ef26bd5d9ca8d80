//! The options for debug information.

use std::str::FromStr;

use super::Options;
use crate::names::UnknownName;

/// How much of the input's debug information the output has.
///
/// It parses from `lines` and `full`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum DebugInfo {
    /// Only the file, the line and the column of each instruction, as `OpLine` or PTX's `.loc`. LLVM IR
    /// cannot have just those, and so gets none.
    Lines,
    /// Also the functions, scopes, types and variables of the source, and where each variable is.
    Full,
}

impl FromStr for DebugInfo {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        match name {
            "lines" => Ok(Self::Lines),
            "full" => Ok(Self::Full),
            _ => Err(UnknownName::new("amount of debug information (lines or full)", name)),
        }
    }
}

/// One of SPIR-V's instruction sets for debug information.
///
/// It parses from the names that `llvm-spirv` has: `ocl-100`, `nonsemantic-shader-100` and
/// `nonsemantic-shader-200`. Its `legacy`, whose instructions are those of the first, gives that.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum DebugInfoVersion {
    /// `OpenCL.DebugInfo.100`, which only a kernel can have, and which Mesa refuses.
    OpenCl100,
    /// `NonSemantic.Shader.DebugInfo.100`, which RenderDoc reads.
    NonSemantic100,
    /// `NonSemantic.Shader.DebugInfo.200`, which DPC++ and chipStar ask for.
    NonSemantic200,
}

impl FromStr for DebugInfoVersion {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        const WHAT: &str = "version of debug information (ocl-100, nonsemantic-shader-100 or nonsemantic-shader-200)";
        match name {
            "ocl-100" | "legacy" => Ok(Self::OpenCl100),
            "nonsemantic-shader-100" => Ok(Self::NonSemantic100),
            "nonsemantic-shader-200" => Ok(Self::NonSemantic200),
            _ => Err(UnknownName::new(WHAT, name)),
        }
    }
}

impl Options {
    /// Sets how much of the input's debug information to keep. [`strip`](Self::strip) overrides this.
    ///
    /// By default a kernel for OpenCL and LLVM IR have all of it. A module for Vulkan has only lines,
    /// unless a [version](Self::debug_info_version) has been set, and so has a kernel for which
    /// `SPV_KHR_non_semantic_info` is forbidden. PTX can have no more than lines.
    pub fn debug_info(mut self, amount: DebugInfo) -> Self {
        self.debug_info = Some(amount);
        self
    }

    /// Chooses the instruction set for debug information. The default is
    /// `NonSemantic.Shader.DebugInfo.100`, or `OpenCL.DebugInfo.100` for a kernel that may not have that.
    ///
    /// A non-semantic set needs `SPV_KHR_non_semantic_info`, which this allows.
    pub fn debug_info_version(mut self, version: DebugInfoVersion) -> Self {
        self.debug_info_version = Some(version);
        self
    }

    /// Returns what says, from an input's triple, whether to read all of its debug information.
    pub(crate) fn keeps_debug_info(&self) -> fn(&[u8]) -> bool {
        fn is_for_kernels(triple: &[u8]) -> bool {
            !triple.starts_with(b"nvptx") && !triple.array_windows().any(|word| word == b"vulkan")
        }
        let names_other_target = self.environment.is_some_and(|it| it.is_vulkan())
            || self.triple.as_ref().is_some_and(|it| !is_for_kernels(it.as_bytes()));
        match self.debug_info {
            _ if self.strip => |_| false,
            Some(DebugInfo::Lines) => |_| false,
            Some(DebugInfo::Full) => |_| true,
            None if self.writes_llvm || self.debug_info_version.is_some() => |_| true,
            None if names_other_target => |_| false,
            None if self.triple.is_some() => |_| true,
            None => is_for_kernels,
        }
    }
}
