//! The options of a compilation that choose one of a few modes.

use std::str::FromStr;

use crate::names::UnknownName;

/// Where a driver may fuse floating-point operations, such as `a * b + c`, and round only once.
///
/// It parses from `on`, `off` and `fast`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[non_exhaustive]
pub enum Contraction {
    /// Fusing is allowed where the IR allows it. OpenCL decides this for a whole kernel, and Vulkan
    /// and PTX for each operation.
    #[default]
    On,
    /// Fusing is allowed nowhere.
    Off,
    /// Fusing is allowed in every kernel for OpenCL or PTX, whatever its IR says. A module for Vulkan
    /// is treated as with `On`.
    Fast,
}

impl FromStr for Contraction {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        match name {
            "on" => Ok(Self::On),
            "off" => Ok(Self::Off),
            "fast" => Ok(Self::Fast),
            _ => Err(UnknownName::new("mode of contraction (on, off or fast)", name)),
        }
    }
}

/// The widest set of work items with which an atomic operation or a fence may synchronise.
///
/// An operation that names no `syncscope` has LLVM's widest, which is `CrossDevice` in SPIR-V. Some
/// drivers lack that scope, and Mesa aborts on it.
///
/// It parses from `all-devices` and `device`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[non_exhaustive]
pub enum WidestScope {
    /// Every operation keeps the scope that the IR gives it.
    #[default]
    AllDevices,
    /// `CrossDevice` becomes `Device`. That is safe unless the host or another device uses the same
    /// memory while the kernel runs.
    Device,
}

impl FromStr for WidestScope {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        match name {
            "all-devices" => Ok(Self::AllDevices),
            "device" => Ok(Self::Device),
            _ => Err(UnknownName::new("scope (device or all-devices)", name)),
        }
    }
}
