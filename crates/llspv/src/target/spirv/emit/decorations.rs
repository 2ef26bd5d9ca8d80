//! The decorations that the input states, in `!spirv.Decorations` and
//! `!spirv.ParameterDecorations`.
//!
//! Each is a tuple of a decoration's number and its operands, such as `!{i32 44, i32 16}` for
//! `Alignment 16`. A malformed tuple is an error. A decoration that the module may not have, or
//! that does not suit its value, is left out with a warning.

use llspv_ir::{Fault, Func, Inst, Md, MdKind, Module, Result, Site, Type};
use llspv_spirv::{
    Decoration, Enumerant, FPFastMathMode, FunctionParameterAttribute, Id, Kind, LinkageType, Op,
    Operand, Position,
};

use super::metadata::{enumerant, malformed, operands};
use super::{Backend, Code, Emitter};
use crate::source::sycl::MOST_DECORATIONS;
use crate::target::spirv::writer::Typed;

/// The decorations of an extension that Intel has not registered, each with its successor. DPC++
/// writes the former, which have the same operands.
const DRAFTS: [(Decoration, Decoration); 3] = [
    (Decoration::HostAccessDraftINTEL, Decoration::HostAccessINTEL),
    (Decoration::InitModeDraftINTEL, Decoration::InitModeINTEL),
    (Decoration::ImplementInCSRINTEL, Decoration::ImplementInRegisterMapINTEL),
];

/// Front ends give one of these for each level of cache. See [`super::cache_controls`] for when a
/// value may have several.
const CACHE_CONTROLS: [Decoration; 2] =
    [Decoration::CacheControlLoadINTEL, Decoration::CacheControlStoreINTEL];

/// The kind of thing that a decoration is put on.
#[derive(Clone, Copy, PartialEq)]
enum Decorated {
    /// A global variable, with the only kind of linkage that it may be given.
    Variable(LinkageType),
    /// A function, likewise. A kernel may be given no linkage.
    Function(Option<LinkageType>),
    Parameter,
    /// The result of an instruction with this opcode.
    Result(Op),
}

/// Whether a decoration with these operands may be put on a value of type `ty`.
fn fits(
    module: &Module,
    what: Decoration,
    operands: &[Operand],
    decorated: Decorated,
    ty: Type,
) -> bool {
    use {Decoration as D, FunctionParameterAttribute as A};
    let is_pointer = module.types.address_space(ty).is_some();
    let is_object = is_pointer
        && matches!(
            decorated,
            Decorated::Variable(_) | Decorated::Parameter | Decorated::Result(Op::Variable)
        );
    let op = if let Decorated::Result(op) = decorated { op } else { Op::Nop };
    let value = match operands.last() {
        Some(&(Operand::Literal(value) | Operand::Enumerant(Enumerant { value, .. }))) => value,
        _ => 0,
    };
    let is_conversion = (Op::ConvertFToU.0..=Op::FConvert.0).contains(&op.0);
    let is_float = module.types.is_float(module.types.scalar(ty));
    match what {
        D::Restrict | D::Aliased | D::Volatile | D::Coherent => is_object,
        D::Constant => matches!(decorated, Decorated::Variable(_)),
        D::Alignment => {
            is_pointer && !matches!(decorated, Decorated::Function(_)) && value.is_power_of_two()
        }
        D::MaxByteOffset => is_pointer && !matches!(decorated, Decorated::Function(_)),
        D::FuncParamAttr if matches!(A(value), A::Zext | A::Sext) => {
            matches!(decorated, Decorated::Parameter | Decorated::Function(_)) && !is_pointer
        }
        D::FuncParamAttr => decorated == Decorated::Parameter && is_pointer,
        D::LinkageAttributes => {
            let (Decorated::Variable(own) | Decorated::Function(Some(own))) = decorated else {
                return false;
            };
            (LinkageType(value) == LinkageType::Import) == (own == LinkageType::Import)
        }
        D::SaturatedConversion => is_conversion && !is_float,
        D::FPRoundingMode => is_conversion && !matches!(op, Op::UConvert | Op::SConvert),
        // The bits after `Fast` are refused: they have rules among themselves, and with execution
        // modes.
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
        D::FPMaxErrorDecorationINTEL => is_float,
        // The other decorations of core SPIR-V are for types and shaders, or come from a
        // `__spirv_*` name. Those of vendors' extensions are taken on trust.
        _ => what.0 >= D::SIMTCallINTEL.0,
    }
}

impl<B: Backend> Emitter<'_, B> {
    /// Decorates each global variable that has been declared.
    pub fn decorate_globals(&mut self) -> Result<()> {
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
                    Decorated::Variable(linkage),
                    Site::Global(global),
                )?;
            }
        }
        Ok(())
    }

    /// Decorates the function that has `id`, and its parameters.
    pub fn decorate_function(&mut self, func: Func, id: Id, params: &[Typed]) -> Result<()> {
        B::decorate(self, func, id, params)?;
        let (function, site) = (&self.writer.module.functions[func], Site::Function(func));
        let lists = function.attachments.get(MdKind::ParameterDecorations);
        if let Some(list) = function.attachments.get(MdKind::Decorations) {
            let linkage = match function.body {
                None => Some(LinkageType::Import),
                Some(_) => Some(LinkageType::Export).filter(|_| !function.is_kernel()),
            };
            let ty = self.writer.module.signature(func).0;
            self.decorate(list, Typed { id, ty }, Decorated::Function(linkage), site)?;
        }
        let Some(lists) = lists else { return Ok(()) };
        for (index, &param) in params.iter().enumerate() {
            if let Some(list) = self.writer.module.metadata.item(lists, index) {
                self.decorate(list, param, Decorated::Parameter, site)?;
            }
        }
        Ok(())
    }

    /// Decorates the result of `inst`, whose SPIR-V instructions begin at `start`, and returns it.
    /// A pointer that is only passed on gets a copy, so that its other uses stay as they are.
    pub(super) fn decorate_result(
        &mut self,
        code: Code<'_>,
        inst: Inst,
        start: Position,
        mut result: Typed,
    ) -> Result<Typed> {
        let origin = code.body.origin(inst);
        let Some(list) = code.notes.attachment(origin, MdKind::Decorations) else {
            return Ok(result);
        };
        let site = Site::Inst(code.func, origin.inst());
        let is_variable = matches!(code.body[inst].op, llspv_ir::Op::Alloca { .. });
        self.writer.check()?;
        let is_address = matches!(code.body[inst].op, llspv_ir::Op::Gep { .. });
        if is_address && self.writer.spirv.maker(start, result.id).is_none() {
            result = self.writer.value(Op::AccessChain, result.ty, result.id);
        }
        match self.writer.spirv.maker(start, result.id).or(is_variable.then_some(Op::Variable)) {
            Some(op) => self.decorate(list, result, Decorated::Result(op), site)?,
            None => self.warn("decorations are left out: this makes no new value".to_owned(), site),
        }
        Ok(result)
    }

    /// Applies a list of decorations. One that this module cannot have is left out with a warning,
    /// as front ends attach them whether or not their extensions are allowed.
    #[cold]
    fn decorate(&mut self, list: Md, value: Typed, decorated: Decorated, site: Site) -> Result<()> {
        let nodes = self.writer.module.metadata.items(list).to_vec();
        if nodes.len() > MOST_DECORATIONS {
            return Err(
                Fault::limit(format!("a value has over {MOST_DECORATIONS} decorations")).at(site)
            );
        }
        let malformed = |why| malformed("Decorations", why).at(site);
        let (mut aliasing, mut caches) = (None, [None; CACHE_CONTROLS.len()]);
        let repeats_cache_controls = self.writer.is_sycl;
        for node in nodes.into_iter().flatten() {
            let (module, spirv) = (&*self.writer.module, &mut self.writer.spirv);
            let mut what = enumerant(module, node, 0, Kind::Decoration).map_err(malformed)?;
            if let Some(&(draft, successor)) = DRAFTS.iter().find(|row| row.0.0 == what.value)
                && !spirv.allows(draft)
            {
                what = successor.into();
            }
            let decoration = Decoration(what.value);
            if !spirv.allows(what) {
                self.warn_of_refusal(&what.to_string(), what, site);
                continue;
            }
            let cache = CACHE_CONTROLS.iter().position(|&control| control == decoration);
            // DPC++ leaves the cache hints of a kernel's argument in an encoding of its own.
            if cache.is_some() && module.metadata.items(node).len() == 2 {
                self.warn(format!("{what} is left out: it names no level of cache"), site);
                continue;
            }
            let operands = operands(module, node, 1, what).map_err(malformed)?;
            if !fits(module, decoration, &operands, decorated, value.ty) {
                self.warn(format!("{what} is left out: it cannot apply here"), site);
                continue;
            }
            let contradicts = matches!(decoration, Decoration::Restrict | Decoration::Aliased)
                && *aliasing.get_or_insert(decoration) != decoration;
            let is_further_level = cache.is_some_and(|cache| {
                let level = module.md_integer(node, 1);
                *caches[cache].get_or_insert(level) != level && !repeats_cache_controls
            });
            if !contradicts && !is_further_level && spirv.state(value.id, what, &operands) {
                continue;
            }
            if cache.is_none() {
                return Err(malformed(format!("{what} contradicts an earlier decoration")));
            }
            self.warn(format!("a second {what} is left out: a value can have only one"), site);
        }
        self.writer.check().map_err(|fault| fault.at(site))
    }
}
