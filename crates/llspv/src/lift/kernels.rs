//! Gives each kernel the metadata for its execution modes.
//!
//! A mode that OpenCL C has an attribute for gets clang's metadata, such as
//! `!reqd_work_group_size`. Any other is listed in `!spirv.ExecutionMode`, with its operands.

use llspv_ir::{
    self as ir, AttributeList, CallingConvention, Fault, Func, Function, GlobalVariable, Linkage,
    Md, MdKind, Result, Type,
};
use llspv_spirv::{Enumerant, ExecutionMode as M};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hints::fast_math;
use super::words::Instruction;
use super::{Lifter, require};
use crate::source::sycl::requests::{self, OF_KERNEL};
use crate::space;

/// The types of the lanes in `VecTypeHint`, in the order of their codes.
const HINTED_TYPES: [Type; 7] =
    [Type::I8, Type::I16, Type::I32, Type::I64, Type::HALF, Type::FLOAT, Type::DOUBLE];

/// The modes of kernels that run when a program is loaded and released, with LLVM's lists of those.
const STRUCTORS: [(M, &str); 2] =
    [(M::Initializer, "llvm.global_ctors"), (M::Finalizer, "llvm.global_dtors")];

impl<'a> Lifter<'a> {
    /// Whether no kernel forbids fusing a multiplication with an addition.
    pub(super) fn allows_contraction(&self) -> bool {
        let forbids = |mode: &u32| matches!(M(*mode), M::ContractionOff | M::FPFastMathDefault);
        !self.preamble.execution_modes.iter().any(|it| it.operands.get(1).is_some_and(forbids))
    }

    pub(super) fn describe_kernels(&mut self) -> Result<()> {
        let mut modes = FxHashMap::<u32, Vec<Instruction>>::default();
        for &inst in &self.preamble.execution_modes {
            modes.entry(inst.word(0)?).or_default().push(inst);
        }
        let (mut listed, mut seen) = (Vec::new(), FxHashSet::default());
        let mut arguments = self.read_argument_strings();
        for inst in self.preamble.entry_points.clone() {
            let id = inst.word(1)?;
            let func = self.function(id).map_err(|fault| inst.blame(fault))?;
            let name = self.b.module.symbols.intern(&inst.string(2)?.0);
            if !seen.insert((func, name)) {
                continue;
            }
            let is_first = self.b.module.functions[func].name == name;
            let kernel = if is_first { func } else { self.second_kernel(func, name)? };
            self.describe_arguments(kernel, id, func, &mut arguments)?;
            for &mode in modes.get(&id).into_iter().flatten() {
                listed.extend(self.execution_mode(kernel, &mode).map_err(|it| mode.blame(it))?);
            }
        }
        for (mode, name) in STRUCTORS {
            self.list_structors(mode, name)?;
        }
        if !listed.is_empty() {
            self.add_named("spirv.ExecutionMode", listed);
        }
        Ok(())
    }

    /// Puts the kernels that have `mode` into the list called `name`.
    fn list_structors(&mut self, mode: M, name: &str) -> Result<()> {
        const LAST_PRIORITY: u64 = 65535;
        let modes = self.preamble.execution_modes.iter();
        let ids = modes.filter(|it| it.operands.get(1) == Some(&mode.0)).map(|it| it.operands[0]);
        let kernels: Vec<Func> = ids.map(|id| self.function(id)).collect::<Result<_>>()?;
        if kernels.is_empty() {
            return Ok(());
        }
        let module = &mut *self.b.module;
        let takes_nothing = kernels.iter().all(|&it| module.signature(it).1.is_empty());
        require(takes_nothing, "an initializer or a finalizer cannot have parameters")?;
        let pointer = module.types.pointer(space::PRIVATE);
        let entry_type = module.types.tuple(&[Type::I32, pointer, pointer]);
        let ty = module.types.array(entry_type, kernels.len() as u64);
        let priority = module.constants.number(&module.types, Type::I32, LAST_PRIORITY);
        let null = module.constants.zero(&module.types, pointer);
        let entries = Vec::from_iter(kernels.into_iter().map(|kernel| {
            let members = [priority, module.function_address(kernel), null];
            module.constants.aggregate(&module.types, entry_type, members)
        }));
        let name = module.symbols.intern(name.as_bytes());
        module.globals.push(GlobalVariable {
            linkage: Linkage::Appending,
            initializer: Some(module.constants.aggregate(&module.types, ty, entries)),
            ..GlobalVariable::new(name, ty, space::GLOBAL)
        });
        Ok(())
    }

    /// Adds a kernel that calls another, for a function that is an entry point under two names.
    fn second_kernel(&mut self, first: Func, name: ir::Symbol) -> Result<Func> {
        let params = self.b.module.signature(first).1.to_vec();
        self.charge(params.len() as u64)?;
        let args = Vec::from_iter(params.iter().map(|&ty| self.b.push(ir::Op::Param, ty)));
        self.b.body.begin(ir::Symbol::EMPTY);
        let (callee, site) = self.direct_call(first);
        self.b.call_at((callee, site, Type::VOID), &args);
        self.b.push(ir::Op::Return { value: None }, Type::VOID);
        let Function { signature, attributes, .. } = self.b.module.functions[first];
        let convention = CallingConvention::SPIR_KERNEL;
        let mut body = self.b.body.clone();
        body.origins.clear();
        self.b.restart();
        let function = Function::new(name, signature);
        Ok(self.b.module.functions.push(Function {
            attributes,
            convention,
            body: Some(body),
            ..function
        }))
    }

    /// Applies a mode to a kernel, or else returns its node for `!spirv.ExecutionMode`.
    fn execution_mode(&mut self, kernel: Func, inst: &Instruction) -> Result<Option<Md>> {
        let (mode, operands) = (M(inst.word(1)?), inst.rest(2));
        let kind = match mode {
            M::LocalSize | M::LocalSizeId => Some(MdKind::ReqdWorkGroupSize),
            M::LocalSizeHint | M::LocalSizeHintId => Some(MdKind::WorkGroupSizeHint),
            M::SubgroupSize => Some(MdKind::ReqdSubGroupSize),
            M::ContractionOff | M::Initializer | M::Finalizer => return Ok(None),
            M::VecTypeHint => return self.hint_vector_type(kernel, inst.word(2)?).map(|()| None),
            M::FPFastMathDefault => return self.relax_kernel(kernel, inst).map(|()| None),
            _ if mode.name().is_empty() => {
                return Err(Fault::unsupported(format!("the execution mode {mode} is unknown")));
            }
            _ => requests::kind_of_mode(mode),
        };
        if let Some(row) = OF_KERNEL.iter().find(|row| row.1 == mode) {
            self.add_kernel_attribute(kernel, row.0, inst.word(2)?);
            return Ok(None);
        }
        let mut items = Vec::new();
        if kind.is_none() {
            // Metadata holds the constants themselves, so the mode is the one for literals.
            let literal = match mode {
                M::SubgroupsPerWorkgroupId => M::SubgroupsPerWorkgroup,
                M::MaximumRegistersIdINTEL => M::MaximumRegistersINTEL,
                _ => mode,
            };
            let address = self.b.module.function_address(kernel);
            items = vec![self.md_constant(address), self.md_i32(literal.0)];
        }
        self.push_md_operands(&mut items, Enumerant::from(mode), operands)?;
        Ok(match kind {
            Some(kind) => {
                self.attach(kernel, kind, &items);
                None
            }
            None => Some(self.md_tuple(&items)),
        })
    }

    fn hint_vector_type(&mut self, kernel: Func, code: u32) -> Result<()> {
        let (element, lanes) = (HINTED_TYPES.get(code as usize & 0xffff), code >> 16);
        require(element.is_some() && lanes <= 16, "the hint names no type")?;
        let (module, element) = (&mut *self.b.module, element.copied().unwrap_or(Type::I32));
        let ty = if lanes > 1 { module.types.vector(element, lanes) } else { element };
        let example = module.constants.undef(ty);
        let is_signed = module.types.int_bits(element).is_some();
        let items = [self.md_constant(example), self.md_i32(is_signed.into())];
        self.attach(kernel, MdKind::VecTypeHint, &items);
        Ok(())
    }

    /// Applies `FPFastMathDefault` to a kernel's own arithmetic, unless any instruction of the
    /// module has flags of its own, which the default must not widen.
    fn relax_kernel(&mut self, kernel: Func, inst: &Instruction) -> Result<()> {
        let [_, _, ty, mode] = inst.first()?;
        let (ty, flags) = (self.ty(ty)?, fast_math(self.integer(mode)? as u32));
        if self.decorations.has_fast_math {
            return Ok(());
        }
        let size = self.b.module.functions[kernel].body.as_ref().map_or(0, |it| it.insts.len());
        self.charge(size as u64)?;
        let ir::Module { functions, types, .. } = &mut *self.b.module;
        for data in functions[kernel].body.iter_mut().flat_map(|body| body.insts.values_mut()) {
            if let ir::Op::Binary { math, .. } | ir::Op::FNeg { math, .. } = &mut data.op
                && types.scalar(data.ty) == ty
                && types.is_float(ty)
            {
                *math = flags;
            }
        }
        Ok(())
    }

    fn add_kernel_attribute(&mut self, kernel: Func, key: &str, value: u32) {
        let module = &mut *self.b.module;
        let list = module.functions[kernel].attributes;
        let mut own = module.attributes.of_function(list).clone();
        let [key, value] = [key, &value.to_string()].map(|it| module.symbols.intern(it.as_bytes()));
        own.strings.retain(|pair| pair.0 != key);
        own.strings.push((key, value));
        own.strings.sort_by(|a, b| module.symbols[a.0].cmp(&module.symbols[b.0]));
        let mut sets = module.attributes[list].to_vec();
        sets[AttributeList::FUNCTION] = module.attributes.set(own);
        module.functions[kernel].attributes = module.attributes.list(&sets);
    }
}
