//! The description of a compiled module that [`report`](crate::report()) returns.
//!
//! It tells a host how to launch the module's entry points, and what the driver must support. The
//! fields that only PTX has, or only kernels for Vulkan, are left out of the JSON for other modules.
//! Names in the fields are as the module has them, unescaped. `Display` escapes them.

mod bindings;
mod features;
mod gather;
mod host;
mod kernels;
mod layout;
mod listing;
mod ptx;
mod reflection;

use std::fmt;

pub use self::host::{HostValue, Place, PrintfFormat, Supplied};
use crate::diagnostic::Diagnostic;

/// A description of a compiled module. `Display` prints it as `llspv --emit=report` does.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Report {
    /// The version of SPIR-V, or of PTX if there is a [`gpu`](Self::gpu). It has no cause if it is
    /// the lowest, or the one that the triple or the options name.
    pub version: Requirement,
    /// The GPU that a module of PTX is for, such as `sm_75`. It is `None` for SPIR-V.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub gpu: Option<String>,
    /// The capabilities that the module declares.
    pub capabilities: Vec<Requirement>,
    /// The extensions that the module declares.
    pub extensions: Vec<Requirement>,
    /// The features that a Vulkan device must have enabled, such as `shaderSubgroupExtendedTypes`.
    /// For kernels these are all of them, and for shaders those that no capability stands for. They
    /// have no function or instruction.
    pub features: Vec<Requirement>,
    /// Whether a buffer or the push constants are laid out more tightly than Vulkan allows without
    /// the feature `scalarBlockLayout`, which is then among the [`features`](Self::features).
    pub needs_scalar_block_layout: bool,
    /// The module's entry points, whether they are kernels or shaders.
    pub kernels: Vec<Kernel>,
    /// The descriptors that the shaders use, sorted by set and binding.
    pub bindings: Vec<Binding>,
    /// The blocks of push constants that the shaders use. Each shader has at most one.
    pub push_constants: Vec<PushConstants>,
    /// The constants that the host can set when it loads the module.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// The functions and variables that another module or the driver must define.
    pub imports: Vec<String>,
    /// The variables of a PTX module through which the host gives the global offset and the number
    /// of dimensions, such as `__llspv_global_offset`.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub launch_variables: Vec<String>,
    /// What a Vulkan host must give every kernel besides its arguments, such as the global offset.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub host_values: Vec<HostValue>,
    /// The texts with which a Vulkan host prints what the kernels have passed to `printf`.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub printf_formats: Vec<PrintfFormat>,
    /// The warnings from compiling the module. They are neither printed nor serialised with it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub warnings: Vec<Diagnostic>,
}

/// Something that a driver must support, and the first thing in the module that needs it.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Requirement {
    /// The name of the capability, extension, feature or version, such as `Float64`,
    /// `SPV_KHR_linkonce_odr` or `1.3`.
    pub name: String,
    /// The part of SPIR-V that needs it, such as `OpGroupIAdd` or `a float of 64 bits`.
    pub cause: Option<String>,
    /// The function of the input whose translation first needed it.
    pub function: Option<String>,
    /// The instruction in that function, as LLVM would print it.
    pub instruction: Option<String>,
    /// The location in the source program, such as `saxpy.cl:3:9`, if the input's debug information
    /// gives one.
    pub source_line: Option<String>,
}

/// An entry point: an OpenCL kernel or a Vulkan compute shader.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Kernel {
    /// The name to launch it by.
    pub name: String,
    /// The arguments, in order. A shader has none.
    pub arguments: Vec<Argument>,
    /// The size that its work-groups must have.
    pub work_group_size: Option<[u32; 3]>,
    /// The size of work-group that it is likely to be launched with.
    pub work_group_size_hint: Option<[u32; 3]>,
    /// The size that its sub-groups must have.
    pub sub_group_size: Option<u32>,
    /// For PTX, the most work items that a work-group may have, if the kernel limits that.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub max_work_group_size: Option<u64>,
    /// What a Vulkan host must tell this kernel about its images and samplers.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub host_values: Vec<HostValue>,
}

/// An argument of a kernel.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Argument {
    /// Its name, if the input has one.
    pub name: Option<String>,
    /// Its type, such as `float4*` or `image2d_t`. This is the source's spelling if the input
    /// records it, and is otherwise derived from the type in the module.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// The address space of a pointer: `global`, `constant`, `local`, `generic` or `private`.
    pub address_space: Option<&'static str>,
    /// The access to an image or a pipe: `read_only`, `write_only` or `read_write`.
    pub access: Option<&'static str>,
    /// For PTX, how many bytes the host passes. An image or a sampler has no size.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub size: Option<u64>,
    /// For Vulkan, where the host puts it.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub place: Option<Place>,
}

/// A descriptor, or an array of them, that a Vulkan shader uses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Binding {
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// The `VkDescriptorType`: `storage buffer`, `uniform buffer`, `storage texel buffer`,
    /// `uniform texel buffer`, `storage image`, `sampled image` or `sampler`. Another compiler's
    /// module may also have a `combined image sampler`, an `input attachment` or an
    /// `acceleration structure`.
    pub kind: &'static str,
    /// The number of descriptors, or `None` for an array of any length.
    pub count: Option<u32>,
    /// Whether its type lets the shader write through it.
    pub is_writable: bool,
    /// Its name in the source. The counter of the buffer `B` is `B.counter`.
    pub name: Option<String>,
}

/// The push constants of a Vulkan shader, which start at offset 0.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PushConstants {
    /// The name of their variable.
    pub name: Option<String>,
    /// Their size in bytes.
    pub size: u64,
}

/// A constant that can be set when the module is loaded.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// Its `SpecId`, by which the host sets it.
    pub id: u32,
    /// Its type, such as `bool`, `int` or `float`.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// Its value if it is not set. SPIR-V's integers have no sign, so they are given as unsigned.
    pub default: String,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.gpu.is_some() { "PTX" } else { "SPIR-V" }, self.version)?;
        self.gpu.iter().try_for_each(|gpu| writeln!(f, "target {gpu}"))?;
        self.launch_variables.iter().try_for_each(|name| writeln!(f, "launch variable {name}"))?;
        self.capabilities.iter().try_for_each(|it| write!(f, "capability {it}"))?;
        self.extensions.iter().try_for_each(|it| write!(f, "extension {it}"))?;
        self.features.iter().try_for_each(|it| write!(f, "feature {it}"))?;
        self.imports.iter().try_for_each(|name| writeln!(f, "import {}", name.escape_debug()))?;
        self.host_values.iter().try_for_each(|value| writeln!(f, "{value}"))?;
        for PrintfFormat { id, text, sizes } in &self.printf_formats {
            writeln!(f, "printf format {id}: {text:?} {sizes:?}")?;
        }
        for SpecializationConstant { id, ty, default } in &self.specialization_constants {
            writeln!(f, "specialization constant {id}: {ty} = {default}")?;
        }
        self.bindings.iter().try_for_each(|binding| write!(f, "{binding}"))?;
        for PushConstants { name, size } in &self.push_constants {
            writeln!(f, "push constants: {size} bytes{}", after_space(name))?;
        }
        self.kernels.iter().try_for_each(|kernel| write!(f, "\n{kernel}"))
    }
}

/// Returns a space and the escaped name, or nothing if there is no name.
fn after_space(name: &Option<String>) -> String {
    name.iter().map(|name| format!(" {}", name.escape_debug())).collect()
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { set, binding, kind, count, is_writable, name } = self;
        let access = if *kind == "storage buffer" && !is_writable { "read-only " } else { "" };
        write!(f, "set {set} binding {binding}: {access}{kind}{}", after_space(name))?;
        match count {
            Some(1) => writeln!(f),
            Some(count) => writeln!(f, "[{count}]"),
            None => writeln!(f, "[]"),
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Some(cause) => writeln!(f, "{}, for {cause}", self.name)?,
            None => writeln!(f, "{}", self.name.escape_debug())?,
        }
        if let Some(function) = &self.function {
            write!(f, "  in @{}", function.escape_debug())?;
            self.instruction.iter().try_for_each(|instruction| write!(f, ": {instruction}"))?;
            writeln!(f)?;
        }
        self.source_line.iter().try_for_each(|line| writeln!(f, "  from {line}"))
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "kernel {}", self.name.escape_debug())?;
        for (what, size) in [("", self.work_group_size), (" hint", self.work_group_size_hint)] {
            size.iter()
                .try_for_each(|[x, y, z]| writeln!(f, "  work-group size{what} {x} x {y} x {z}"))?;
        }
        self.sub_group_size.iter().try_for_each(|size| writeln!(f, "  sub-group size {size}"))?;
        if let Some(size) = self.max_work_group_size {
            writeln!(f, "  work-group size at most {size}")?;
        }
        for (index, argument) in self.arguments.iter().enumerate() {
            let Argument { name, ty, address_space, access, size, place } = argument;
            write!(f, "  {index}:")?;
            let words = [*address_space, *access, Some(ty.as_str()), name.as_deref()];
            words
                .into_iter()
                .flatten()
                .try_for_each(|word| write!(f, " {}", word.escape_debug()))?;
            size.iter().try_for_each(|size| write!(f, " ({size} bytes)"))?;
            place.iter().try_for_each(|place| write!(f, " -> {place}"))?;
            writeln!(f)?;
        }
        self.host_values.iter().try_for_each(|value| writeln!(f, "  {value}"))
    }
}
