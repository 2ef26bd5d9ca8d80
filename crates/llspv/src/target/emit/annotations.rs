//! What `!spirv.*` metadata says about the module, its kernels and its values.
//!
//! Metadata is unchecked input, so each number is looked up in the grammar before it is written.

use llspv_ir::{Fault, Func, Inst, Md, MdKind, Module, Result, Site, Type};
use llspv_spirv::{
    AddressingModel, Capability, Category, Decoration, Enumerant, ExecutionMode, Extension,
    FPFastMathMode, FunctionParameterAttribute, Id, Kind, LinkageType, MemoryModel, Op, Operand,
    Position, Quantifier,
};
use rustc_hash::FxHashMap;

use super::function::Code;
use super::{Emitter, origin_of};
use crate::target::spirv::writer::Typed;

/// How many decorations one list may have. Any number of values may share it.
const MOST_DECORATIONS: usize = 64;

/// Front ends give one of these for each level of cache, but the validator allows no repetition.
const CACHE_CONTROLS: [Decoration; 2] =
    [Decoration::CacheControlLoadINTEL, Decoration::CacheControlStoreINTEL];

type Operands<'m> = Vec<Operand<'m>>;

/// What is decorated.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    /// With the only linkage that it may have.
    Variable(LinkageType),
    Function(Option<LinkageType>),
    Parameter,
    /// The result of this instruction.
    Result(Op),
}

fn malformed(name: &str, why: impl std::fmt::Display) -> Fault {
    Fault::invalid(format!("`!spirv.{name}` is malformed: {why}"))
}

fn word(module: &Module, node: Md, index: usize) -> Option<u32> {
    u32::try_from(module.md_integer(node, index)?).ok()
}

/// The enumerant that an item of a tuple is the number of.
fn enumerant(module: &Module, node: Md, index: usize, kind: Kind) -> Result<Enumerant, String> {
    let value = word(module, node, index);
    let value = value.ok_or_else(|| format!("item {} is no 32-bit integer", index + 1))?;
    let found = Some(Enumerant { kind, value }).filter(|found| found.is_known());
    found.ok_or_else(|| format!("{value} is no {}", kind.name()))
}

/// The items from `first` on, as the operands of `owner`.
fn operands(
    module: &Module,
    node: Md,
    first: usize,
    owner: Enumerant,
) -> Result<Operands<'_>, String> {
    let (infos, given) = (owner.operands(), module.metadata.items(node).len() - first);
    let is_open = infos.last().is_some_and(|info| info.quantifier == Quantifier::Many);
    if given != infos.len() && !(is_open && given > infos.len()) {
        let count = infos.len();
        return Err(format!("{owner} takes {count} operand{}", if count == 1 { "" } else { "s" }));
    }
    let operand = |index: usize| {
        let (kind, at) = (infos[index.min(infos.len() - 1)].kind, first + index);
        let float = || {
            let constant = module.metadata.constant(module.metadata.item(node, at)?)?;
            let bits = module.constants.bits(constant)?;
            (module.constants[constant].ty == Type::FLOAT).then_some(bits as u32)
        };
        let operand = match kind {
            Kind::LiteralString => module.md_string(node, at).map(Operand::String),
            Kind::LiteralInteger => word(module, node, at).map(Operand::Literal),
            Kind::LiteralFloat => float().map(Operand::Literal),
            _ if kind.category() == Category::Id => return Err(format!("{owner} takes an id")),
            _ => return enumerant(module, node, at, kind).map(Operand::Enumerant),
        };
        operand.ok_or_else(|| format!("operand {} of {owner} is no {}", index + 1, kind.name()))
    };
    (0..given).map(operand).collect()
}

/// Whether a decoration with these operands may be put on a value of type `ty`.
fn fits(module: &Module, what: Decoration, operands: &[Operand], target: Target, ty: Type) -> bool {
    use {Decoration as D, FunctionParameterAttribute as A};
    let is_pointer = module.types.address_space(ty).is_some();
    let is_object = is_pointer
        && matches!(target, Target::Variable(_) | Target::Parameter | Target::Result(Op::Variable));
    let op = if let Target::Result(op) = target { op } else { Op::Nop };
    let value = match operands.last() {
        Some(&(Operand::Literal(value) | Operand::Enumerant(Enumerant { value, .. }))) => value,
        _ => 0,
    };
    let is_conversion = (Op::ConvertFToU.0..=Op::FConvert.0).contains(&op.0);
    let is_float = module.types.is_float(module.types.scalar(ty));
    match what {
        D::Restrict | D::Aliased | D::Volatile | D::Coherent => is_object,
        D::Constant => matches!(target, Target::Variable(_)),
        D::Alignment => {
            is_pointer && !matches!(target, Target::Function(_)) && value.is_power_of_two()
        }
        D::MaxByteOffset => is_pointer && !matches!(target, Target::Function(_)),
        D::FuncParamAttr if matches!(A(value), A::Zext | A::Sext) => {
            matches!(target, Target::Parameter | Target::Function(_)) && !is_pointer
        }
        D::FuncParamAttr => target == Target::Parameter && is_pointer,
        D::LinkageAttributes => {
            let (Target::Variable(own) | Target::Function(Some(own))) = target else {
                return false;
            };
            (LinkageType(value) == LinkageType::Import) == (own == LinkageType::Import)
        }
        D::SaturatedConversion => is_conversion && !is_float,
        D::FPRoundingMode => is_conversion && !matches!(op, Op::UConvert | Op::SConvert),
        // The later bits have rules among themselves, and with execution modes.
        D::FPFastMathMode => {
            let is_arithmetic = matches!(
                op,
                Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod
            );
            is_arithmetic && value < FPFastMathMode::Fast.0 << 1
        }
        D::NoSignedWrap | D::NoUnsignedWrap => {
            matches!(op, Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical)
        }
        // The rest of the core's are for types and shaders, or come from a `__spirv_*` name.
        _ => what.0 >= D::SIMTCallINTEL.0,
    }
}

impl Emitter<'_> {
    fn warn(&mut self, message: String, site: Site) {
        self.warnings.push(Fault::unsupported(message).at(site));
    }

    /// The metadata that is about the whole module.
    pub(super) fn annotate_module(&mut self) -> Result<()> {
        let named = |emitter: &Self, name| emitter.writer.module.named_metadata(name).to_vec();
        if let Some(&node) = named(self, "spirv.MemoryModel").first() {
            self.check_memory_model(node)?;
        }
        for node in named(self, "spirv.Capability") {
            let capability = enumerant(self.writer.module, node, 0, Kind::Capability);
            let capability = capability.map_err(|why| malformed("Capability", why))?;
            // Each of these obliges a module to have something else too.
            let needy = [
                Capability::VulkanMemoryModel,
                Capability::GraphARM,
                Capability::BindlessTextureNV,
            ];
            if needy.iter().any(|&it| Capability(capability.value).implies(it)) {
                return Err(Fault::unsupported(format!("{capability} is not supported")));
            }
            self.writer.require_in_kernel(capability)?;
        }
        for node in named(self, "spirv.Extension") {
            let name = self.writer.module.md_string(node, 0).unwrap_or_default();
            let extension = str::from_utf8(name).ok().and_then(Extension::from_name);
            let unknown = || malformed("Extension", format!("`{}` is none", name.escape_ascii()));
            self.writer.spirv.require(extension.ok_or_else(unknown)?);
        }
        for node in named(self, "spirv.SourceExtension") {
            let name = self.writer.module.md_string(node, 0);
            self.writer.spirv.source_extension(
                name.ok_or_else(|| malformed("SourceExtension", "it has no name"))?,
            );
        }
        for node in named(self, "spirv.EntryPoint") {
            if !self.function_at(node, 1).is_some_and(|func| self.is_entry_point(func)) {
                return Err(malformed("EntryPoint", "item 2 is no `spir_kernel` function"));
            }
        }
        self.writer.check()
    }

    fn check_memory_model(&mut self, node: Md) -> Result<()> {
        let item = |index, kind| {
            enumerant(self.writer.module, node, index, kind)
                .map_err(|why| malformed("MemoryModel", why))
        };
        let addressing = AddressingModel(item(0, Kind::AddressingModel)?.value);
        let memory = MemoryModel(item(1, Kind::MemoryModel)?.value);
        let own = self.platform.addressing;
        if (addressing, memory) != (own, MemoryModel::OpenCL) {
            let message = format!(
                "`!spirv.MemoryModel` asks for {addressing} {memory}, but kernels for this triple have {own} OpenCL"
            );
            self.warn(message, Site::Module);
        }
        Ok(())
    }

    fn function_at(&self, node: Md, index: usize) -> Option<Func> {
        let (metadata, constants) = (&self.writer.module.metadata, &self.writer.module.constants);
        constants.function(metadata.constant(metadata.item(node, index)?)?)
    }

    fn is_entry_point(&self, func: Func) -> bool {
        let function = &self.writer.module.functions[func];
        function.is_kernel() && function.body.is_some()
    }

    /// `entry_points` has the id of each kernel's.
    pub(super) fn state_execution_modes(&mut self, entry_points: &[(Func, Id)]) -> Result<()> {
        let nodes = self.writer.module.named_metadata("spirv.ExecutionMode").to_vec();
        let ids: FxHashMap<_, _> =
            entry_points.iter().copied().filter(|_| !nodes.is_empty()).collect();
        for node in nodes {
            let malformed = |why| malformed("ExecutionMode", why);
            // An optimiser leaves `null` for a kernel that it deletes.
            let Some(first) = self.writer.module.metadata.item(node, 0) else { continue };
            // The oldest form names a node of `!spirv.EntryPoint`.
            let func = self.function_at(node, 0).or_else(|| self.function_at(first, 1));
            let func = func.ok_or_else(|| malformed("item 1 is no function".to_owned()))?;
            let site = Site::Function(func);
            self.writer.spirv.set_origin(origin_of(func, None));
            let mode =
                enumerant(self.writer.module, node, 1, Kind::ExecutionMode).map_err(malformed);
            let mode = mode.map_err(|fault| fault.at(site))?;
            match ids.get(&func) {
                Some(&id) => self.state_mode(id, node, mode).map_err(|fault| fault.at(site))?,
                None => self.warn(format!("{mode} is left out: this is no kernel"), site),
            }
        }
        Ok(())
    }

    fn state_mode(&mut self, id: Id, node: Md, mode: Enumerant) -> Result<()> {
        use ExecutionMode as M;
        // Metadata can only hold constants, for which the plain modes will do.
        let mode = match M(mode.value) {
            M::LocalSizeId => M::LocalSize,
            M::LocalSizeHintId => M::LocalSizeHint,
            M::SubgroupsPerWorkgroupId => M::SubgroupsPerWorkgroup,
            M::MaximumRegistersIdINTEL => M::MaximumRegistersINTEL,
            mode => mode,
        };
        self.writer.require_in_kernel(mode.into())?;
        // The grammar does not mark every extension's mode that is for shaders.
        let is_for_kernels = mode.0 <= M::LocalSizeHintId.0
            || (M::DenormPreserve.0..=M::RoundingModeRTZ.0).contains(&mode.0)
            || mode.name().ends_with("INTEL");
        if !is_for_kernels {
            return Err(Fault::unsupported(format!("the execution mode {mode} is not supported")));
        }
        let malformed = |why| malformed("ExecutionMode", why);
        let operands = operands(self.writer.module, node, 2, mode.into()).map_err(malformed)?;
        if mode == M::LocalSize && operands.contains(&Operand::Literal(0)) {
            return Err(malformed("a work-group's size cannot be 0".to_owned()));
        }
        if !self.writer.spirv.state(id, mode.into(), &operands) {
            return Err(malformed(format!("{mode} is given twice, differently")));
        }
        self.writer.check()
    }

    pub(super) fn decorate_globals(&mut self) -> Result<()> {
        for index in 0..self.writer.uses.globals.len() {
            let (global, id) = self.writer.uses.globals[index];
            let data = &self.writer.module.globals[global];
            if let Some(list) = data.attachments.get(MdKind::Decorations) {
                let is_defined = self.writer.initializer(global).is_some();
                let linkage = if is_defined { LinkageType::Export } else { LinkageType::Import };
                let ty = self.writer.pointer_type(data.value_type, data.space);
                self.decorate(
                    list,
                    Typed { id, ty },
                    Target::Variable(linkage),
                    Site::Global(global),
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn decorate_function(&mut self, func: Func, id: Id, params: &[Typed]) -> Result<()> {
        let (function, site) = (&self.writer.module.functions[func], Site::Function(func));
        let lists = function.attachments.get(MdKind::ParameterDecorations);
        if let Some(list) = function.attachments.get(MdKind::Decorations) {
            let linkage = match function.body {
                None => Some(LinkageType::Import),
                Some(_) => Some(LinkageType::Export).filter(|_| !function.is_kernel()),
            };
            let ty = self.writer.module.signature(func).0;
            self.decorate(list, Typed { id, ty }, Target::Function(linkage), site)?;
        }
        let Some(lists) = lists else { return Ok(()) };
        for (index, &param) in params.iter().enumerate() {
            if let Some(list) = self.writer.module.metadata.item(lists, index) {
                self.decorate(list, param, Target::Parameter, site)?;
            }
        }
        Ok(())
    }

    /// `start` is where the code for `inst` begins.
    pub(super) fn decorate_result(
        &mut self,
        code: Code<'_>,
        inst: Inst,
        start: Position,
        result: Typed,
    ) -> Result<()> {
        let origin = code.body.origin(inst);
        let Some(list) = code.notes.attachment(origin, MdKind::Decorations) else { return Ok(()) };
        let site = Site::Inst(code.func, origin.inst());
        let is_variable = matches!(code.body[inst].op, llspv_ir::Op::Alloca { .. });
        self.writer.check()?;
        match self.writer.spirv.maker(start, result.id).or(is_variable.then_some(Op::Variable)) {
            Some(op) => self.decorate(list, result, Target::Result(op), site)?,
            None => self.warn("decorations are left out: this makes no new value".to_owned(), site),
        }
        Ok(())
    }

    /// Applies a list of decorations. One that this module cannot have is left out with a warning,
    /// as front ends attach them whether or not their extensions are allowed.
    #[cold]
    fn decorate(&mut self, list: Md, value: Typed, target: Target, site: Site) -> Result<()> {
        let nodes = self.writer.module.metadata.items(list).to_vec();
        if nodes.len() > MOST_DECORATIONS {
            return Err(
                Fault::limit(format!("a value has over {MOST_DECORATIONS} decorations")).at(site)
            );
        }
        let malformed = |why| malformed("Decorations", why).at(site);
        let mut aliasing = None;
        for node in nodes.into_iter().flatten() {
            let (module, spirv) = (&*self.writer.module, &mut self.writer.spirv);
            let what = enumerant(module, node, 0, Kind::Decoration).map_err(malformed)?;
            let decoration = Decoration(what.value);
            if !spirv.allows(what) {
                self.warn(
                    format!(
                        "{what} is left out: it needs a shader, a later version or an extension"
                    ),
                    site,
                );
                continue;
            }
            let operands = operands(module, node, 1, what).map_err(malformed)?;
            if !fits(module, decoration, &operands, target, value.ty) {
                self.warn(format!("{what} is left out: it cannot apply here"), site);
                continue;
            }
            let contradicts = matches!(decoration, Decoration::Restrict | Decoration::Aliased)
                && *aliasing.get_or_insert(decoration) != decoration;
            if !contradicts && spirv.state(value.id, what, &operands) {
                continue;
            }
            if !CACHE_CONTROLS.contains(&decoration) {
                return Err(malformed(format!("{what} contradicts an earlier decoration")));
            }
            self.warn(format!("a second {what} is left out: a value can have only one"), site);
        }
        self.writer.check().map_err(|fault| fault.at(site))
    }
}
