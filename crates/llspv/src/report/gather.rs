//! Builds a [`Report`] by reading the finished SPIR-V, so that a compilation without a report pays
//! nothing for it, and so that a module from any compiler can be described.
//!
//! One scan fills a [`Listing`]. After a compilation, the input IR supplies what SPIR-V lacks: the
//! source types of arguments, and the instruction behind each requirement.

use llspv_ir::{Fault, FaultKind, Func, MdKind, Module, Result, Site};
use llspv_spirv::{self as spirv, Decoration, DisassemblyError, Need, Version};
use rustc_hash::FxHashMap;

use super::kernels::Budget;
use super::listing::Listing;
use super::{Report, Requirement};
use crate::diagnostic::Diagnostic;
use crate::output::{Code, Output};
use crate::source::hlsl::entries::wave_size;
use crate::source::spirv::version;
use crate::target::spirv::emit::site_of;

impl Report {
    /// Describes `output`, which was compiled from `input`. That must be as it was read, before any
    /// pass.
    pub(crate) fn of(output: Output, input: &Module) -> Result<Self> {
        let mut report = Self { warnings: output.warnings.clone(), ..Self::default() };
        let module = match &output.code {
            Code::Spirv(module) => module,
            Code::Ptx(written) => return Ok(report.with_ptx(written, input)),
        };
        report.version.name = module.version.to_string();
        for need in &module.needs {
            match need.requirement {
                spirv::Requirement::Capability(it) => {
                    report.capabilities.push(explain(it.to_string(), need, input));
                }
                spirv::Requirement::Extension(it) => {
                    report.extensions.push(explain(it.to_string(), need, input));
                }
                spirv::Requirement::Version(it) => {
                    report.version = explain(it.to_string(), need, input);
                }
            }
        }
        let internal = |error: DisassemblyError| Fault::new(FaultKind::Internal, error.to_string());
        let mut listing = Listing::of(output.words()).map_err(internal)?;
        let sources: FxHashMap<&[u8], Func> =
            input.functions.keys().map(|func| (input.function_name(func), func)).collect();
        let mut budget = Budget::for_module(output.words());
        for (id, name) in &listing.entry_points {
            let source = sources.get(name.as_bytes()).copied();
            let types = source
                .and_then(|func| input.functions[func].attachments.get(MdKind::KernelArgType));
            let source_type = |index| input.md_string(types?, index);
            let mut kernel = listing.kernel(*id, name, source_type, &mut budget)?;
            kernel.sub_group_size = kernel.sub_group_size.or_else(|| wave_size(input, source?));
            report.kernels.push(kernel);
        }
        listing.reflect(&mut report, &mut budget)?;
        report.add_interface(&mut listing, output.words(), module.version);
        Ok(report)
    }

    /// Describes a module of SPIR-V as it is. It need not be valid. Its requirements are those that
    /// it declares, and have no causes.
    pub(crate) fn of_spirv(words: &[u32]) -> Result<Self> {
        let unknown = || Fault::invalid("the header has no version of SPIR-V from 1.0 to 1.6");
        let version = version(words).ok_or_else(unknown)?;
        let mut listing = Listing::of(words).map_err(|error| Fault::invalid(error.to_string()))?;
        let named = |name: String| Requirement { name, ..Requirement::default() };
        let mut report = Self {
            version: named(version.to_string()),
            capabilities: listing.capabilities.iter().map(|it| named(it.to_string())).collect(),
            extensions: listing.extensions.iter().cloned().map(named).collect(),
            ..Self::default()
        };
        let types = listing.argument_types.iter().map(|(name, list)| (name, split_types(list)));
        let (types, mut budget) = (FxHashMap::from_iter(types), Budget::for_module(words));
        for (id, name) in &listing.entry_points {
            let types = types.get(name);
            let source_type = |index| types?.get(index).copied();
            report.kernels.push(listing.kernel(*id, name, source_type, &mut budget)?);
        }
        listing.reflect(&mut report, &mut budget)?;
        report.add_interface(&mut listing, words, version);
        Ok(report)
    }

    /// Adds what a host or a linker must supply.
    fn add_interface(&mut self, listing: &mut Listing, words: &[u32], version: Version) {
        // Each kernel for Vulkan has descriptors and push constants of its own, in its arguments.
        if listing.reflection.is_empty() {
            (self.bindings, self.push_constants) = (listing.bindings(), listing.push_constants());
        }
        self.needs_scalar_block_layout = listing.needs_scalar_layout();
        self.features = listing.features(words, version, &self.kernels);
        listing.specializations.sort_unstable();
        let constants = listing.specializations.iter();
        self.specialization_constants =
            constants.filter_map(|&(number, id)| listing.specialization(number, id)).collect();
        // A builtin variable is an import too, but no linker has to supply it.
        let is_builtin = |id| listing.numbers.contains_key(&(id, Decoration::BuiltIn));
        let imports = listing.imports.iter().filter(|import| !is_builtin(import.0));
        self.imports = imports.map(|import| import.1.clone()).collect();
    }
}

/// Splits `float*,pair<int,int>,` at the commas that are outside brackets.
fn split_types(list: &str) -> Vec<&[u8]> {
    let mut depth = 0;
    let is_separator = move |&byte: &u8| {
        depth += i32::from(b"<(".contains(&byte)) - i32::from(b">)".contains(&byte));
        byte == b',' && depth == 0
    };
    list.as_bytes().split(is_separator).take_while(|ty| !ty.is_empty()).collect()
}

/// Describes the requirement called `name`, with the part of the input that first needed it.
fn explain(name: String, need: &Need, input: &Module) -> Requirement {
    let site = site_of(need.tag);
    let location = Diagnostic::at(input, site);
    let function = match site {
        Site::Function(func) | Site::Inst(func, _) => input.functions.get(func),
        _ => None,
    };
    let is_own_cause =
        matches!(need.subject, spirv::Subject::Enumerant(it) if it.name() == Some(&name));
    Requirement {
        cause: (!is_own_cause).then(|| need.subject.to_string()),
        name,
        function: function.map(|it| String::from_utf8_lossy(&input.symbols[it.name]).into_owned()),
        instruction: location.instruction().map(str::to_owned),
        source_line: location.source_line().map(str::to_owned),
    }
}
