//! Checks and adjusts the arguments of instructions that are called by their `__spirv_*` names.
//!
//! The grammar and a row's signature do not capture all that SPIR-V's specification asks, such as
//! that an atomic load cannot release. A call that breaks such a rule is refused here, so that the
//! module is valid. A few instructions are also written in the form that drivers expect.

use llspv_ir::{Fault, Result, Type, TypeData};
use llspv_spirv::{
    Capability, Class, Enumerant, GroupOperation, ImageOperands, Kind, MemoryAccess,
    MemorySemantics, Op, OpenClStd, Scope, Version,
};

use super::Lowerer;
use super::instruction::{Argument, Arguments, ensure};
use crate::source::opencl::builtins;
use crate::space;
use crate::target::spirv::writer::Typed;

/// Returns an argument whose operand is an id.
fn value(arguments: &[Argument], index: usize) -> Typed {
    match arguments[index] {
        Argument::Value(value) => value,
        _ => unreachable!("the operand is an id"),
    }
}

/// Returns the index and the value of the first argument that is an enumerant of this kind.
fn enumerant(arguments: &[Argument], kind: Kind) -> Option<(usize, u32)> {
    arguments.iter().enumerate().find_map(|(index, argument)| match argument {
        Argument::Enumerant(enumerant) if enumerant.kind == kind => Some((index, enumerant.value)),
        _ => None,
    })
}

/// Checks the optional operands of a load or a store.
fn memory_access(op: Op, args: &[Argument]) -> Result<()> {
    let Some((at, mask)) = enumerant(args, Kind::MemoryAccess) else { return Ok(()) };
    let plain = MemoryAccess::Volatile | MemoryAccess::Aligned | MemoryAccess::Nontemporal;
    ensure(mask & !plain.0 == 0, || format!("{op} cannot have this memory access"))?;
    let is_aligned =
        |it: &Argument| matches!(it, Argument::Literal(bytes) if bytes.is_power_of_two());
    ensure(args.get(at + 1).is_none_or(is_aligned), || {
        format!("the alignment of {op} must be a power of two")
    })
}

impl Lowerer<'_, '_> {
    /// Checks and adjusts the arguments. Returns the call's result if it is already written, and
    /// `None` if the caller must still write the instruction.
    pub(super) fn apply_rules(&mut self, op: Op, args: &mut Arguments) -> Result<Option<Typed>> {
        match op {
            Op::UConvert | Op::SConvert | Op::FConvert | Op::Bitcast
                if value(args, 0).ty == self.result =>
            {
                return Ok(Some(value(args, 0)));
            }
            Op::CopyObject => {
                let (source, types) = (value(args, 0), &self.writer.module.types);
                ensure(
                    source.ty == self.result || types.address_space(source.ty).is_some(),
                    || format!("the result of {op} must have its argument's type"),
                )?;
                if source.ty != self.result {
                    return self.bitcast(source).map(Some);
                }
            }
            Op::Bitcast => return self.bitcast(value(args, 0)).map(Some),
            Op::UMulExtended | Op::SMulExtended => return Ok(Some(self.wide_product(op, args))),
            Op::BuildNDRange => return self.build_range(args).map(Some),
            Op::Select => args[0] = Argument::Value(self.writer.splat(value(args, 0), self.result)),
            Op::PtrCastToGeneric | Op::GenericCastToPtr | Op::GenericCastToPtrExplicit => {
                self.pointer_cast(op, args)?;
            }
            Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => self.same_pointers(op, args, 0)?,
            Op::GroupAsyncCopy => self.same_pointers(op, args, 1)?,
            Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => {
                self.dot_product(op, args)?;
            }
            Op::SampledImage | Op::Image => {
                let (from, to) = (self.image(value(args, 0).ty), self.image(self.result));
                ensure(from == to, || format!("the result of {op} must be of the same image"))?;
            }
            Op::ImageRead | Op::ImageWrite | Op::ImageSampleExplicitLod => self.texel(op, args)?,
            Op::Load | Op::Store => memory_access(op, args)?,
            Op::EnqueueKernel => self.local_sizes(args)?,
            _ if op.class() == Class::Atomic => self.atomic_rules(op)?,
            _ => {}
        }
        if matches!(op.class(), Class::Group | Class::NonUniform) {
            self.group_rules(op, args)?;
        }
        Ok(None)
    }

    fn bitcast(&mut self, source: Typed) -> Result<Typed> {
        let types = &self.writer.module.types;
        let is_number =
            |ty| matches!(types[types.scalar(ty)], TypeData::Int(2..) | TypeData::Float(_));
        let spaces = [source.ty, self.result].map(|ty| types.address_space(ty));
        if spaces[0].is_some() && spaces[0] == spaces[1] {
            return Ok(source);
        }
        // To a driver of explicit SIMD code, these are one address space.
        if spaces == [Some(space::SHADER_PRIVATE), Some(space::PRIVATE)] {
            return Ok(self.emit(Op::Bitcast, source.id));
        }
        let fits = is_number(source.ty)
            && is_number(self.result)
            && types.bits(source.ty) == types.bits(self.result);
        ensure(fits, || {
            "the argument and the result must be numbers of one size, or pointers into one \
             address space"
                .to_owned()
        })?;
        Ok(self.emit(Op::Bitcast, source.id))
    }

    /// Writes `OpUMulExtended` or `OpSMulExtended` as a low and a high product, because Intel's
    /// runtime does not implement the instructions.
    fn wide_product(&mut self, op: Op, args: &[Argument]) -> Typed {
        let (ty, factors) = (value(args, 0).ty, [0, 1].map(|index| value(args, index).id));
        let high = if op == Op::SMulExtended { OpenClStd::s_mul_hi } else { OpenClStd::u_mul_hi };
        let halves =
            [self.writer.value(Op::IMul, ty, factors), self.writer.opencl(high, ty, factors)];
        self.emit(Op::CompositeConstruct, halves.map(|half| half.id))
    }

    fn build_range(&mut self, args: &[Argument]) -> Result<Typed> {
        let (sizes, size) = ([0, 1, 2].map(|index| value(args, index)), self.writer.size_type);
        let types = &mut self.writer.module.types;
        let allowed = [size, types.array(size, 2), types.array(size, 3)];
        ensure(allowed.iter().any(|&ty| sizes.iter().all(|it| it.ty == ty)), || {
            "a range is made of three `size_t`s, or three arrays of two or three".to_owned()
        })?;
        let range = self.range_type(self.result);
        ensure(range == self.result || self.overload.sret, || {
            "the result is no `ndrange_t`".into()
        })?;
        Ok(self.writer.value(Op::BuildNDRange, range, sizes.map(|size| size.id)))
    }

    /// Converts the sizes of local memory that end an `OpEnqueueKernel`. The specification has them
    /// as `int`s, but drivers expect what clang makes: pointers to the elements of a `size_t`
    /// array.
    fn local_sizes(&mut self, args: &mut Arguments) -> Result<()> {
        const FIRST: usize = 10;
        let sizes: Vec<Typed> = (FIRST..args.len()).map(|index| value(args, index)).collect();
        let types = &self.writer.module.types;
        let are_pointers =
            sizes.iter().all(|it| types.address_space(it.ty) == Some(space::PRIVATE));
        let fits = are_pointers || sizes.iter().all(|it| it.ty == Type::I32);
        ensure(fits && sizes.len() == self.invoke(6).map_or(0, |(_, locals)| locals), || {
            "a block needs an `int` for each of its pointers to local memory".to_owned()
        })?;
        if are_pointers {
            return Ok(());
        }
        let size_type = self.writer.size_type;
        let array = self.writer.module.types.array(size_type, sizes.len() as u64);
        let (array, element) =
            (self.variable(array), self.writer.pointer_type(size_type, space::PRIVATE));
        for ((arg, size), index) in args[FIRST..].iter_mut().zip(sizes).zip(0..) {
            let size = self.writer.resize(size, size_type, false);
            let element_at = self.with_constant(Op::AccessChain, element, array, index);
            self.writer.spirv.op(Op::Store, (element_at.id, size.id));
            *arg = Argument::Value(element_at);
        }
        Ok(())
    }

    /// Checks the stated storage class, and casts the pointer to the result's pointee, which a cast
    /// between address spaces must keep.
    fn pointer_cast(&mut self, op: Op, args: &mut Arguments) -> Result<()> {
        let class = self.writer.storage_class(self.writer.space_of(self.result));
        if let Some((_, stated)) = enumerant(args, Kind::StorageClass) {
            ensure(stated == class.0, || {
                format!("the storage class must be the result's, which is {class} ({})", class.0)
            })?;
        }
        // Intel's drivers make this cast a call, which they link by the name for pointers to bytes.
        if self.writer.is_sycl && op == Op::GenericCastToPtrExplicit {
            self.result = self.writer.pointer_type(Type::I8, self.writer.space_of(self.result));
        }
        args[0] =
            Argument::Value(self.writer.point_to(value(args, 0), self.writer.pointee(self.result)));
        args.truncate(if op == Op::GenericCastToPtrExplicit { 2 } else { 1 });
        Ok(())
    }

    /// Makes argument `first` and the next point to one type. If the instruction counts elements,
    /// that type must be known.
    fn same_pointers(&mut self, op: Op, args: &mut Arguments, first: usize) -> Result<()> {
        let pointers = [first, first + 1].map(|index| value(args, index));
        let [left, right] = pointers.map(|pointer| self.writer.space_of(pointer.ty));
        ensure(op == Op::GroupAsyncCopy || left == right, || {
            format!("the pointers of {op} must be into one address space")
        })?;
        let [left, right] = pointers.map(|pointer| self.writer.pointee(pointer.ty));
        let stated = &self.overload.pointees[usize::from(self.overload.sret) + first..][..2];
        let types = &self.writer.module.types;
        // Pointee inference also gives `i8` where it finds no evidence, so that proves nothing.
        let is_inferred = left == right
            && matches!(types[types.scalar(left)], TypeData::Int(2..) | TypeData::Float(_))
            && left != Type::I8;
        let is_stated = stated[0].is_some() && stated[0] == stated[1];
        ensure(is_stated || is_inferred || matches!(op, Op::PtrEqual | Op::PtrNotEqual), || {
            format!("{op} counts elements, so its mangled name must give both pointers one type")
        })?;
        args[first + 1] = Argument::Value(self.writer.point_to(pointers[1], left));
        Ok(())
    }

    fn dot_product(&mut self, op: Op, args: &[Argument]) -> Result<()> {
        let (types, ty) = (&self.writer.module.types, value(args, 0).ty);
        let bits = if types.lanes(ty).is_some() { types.bits(types.scalar(ty)) } else { 8 };
        ensure(ty == value(args, 1).ty && bits <= types.bits(self.result), || {
            format!("{op} needs two vectors of one type, and a result as wide as their lanes")
        })?;
        self.require_dot_input(ty);
        Ok(())
    }

    /// Requires the capability for a dot product whose factors have this type.
    pub(super) fn require_dot_input(&mut self, factor: Type) {
        let types = &self.writer.module.types;
        self.writer.spirv.require(match (types.lanes(factor), types.bits(types.scalar(factor))) {
            (None, _) => Capability::DotProductInput4x8BitPacked,
            (Some(4), 8) => Capability::DotProductInput4x8Bit,
            _ => Capability::DotProductInputAll,
        });
    }

    fn atomic_rules(&mut self, op: Op) -> Result<()> {
        use MemorySemantics as M;
        self.require_atomic(op);
        let (index, forbidden) = match op {
            Op::AtomicLoad => (2, M::Release),
            Op::AtomicStore | Op::AtomicFlagClear => (2, M::Acquire),
            Op::AtomicCompareExchange => (3, M::Release),
            _ => return Ok(()),
        };
        let mask = u64::from((forbidden | M::AcquireRelease).0);
        ensure(self.constant(index).is_none_or(|bits| bits & mask == 0), || {
            format!("argument {} of {op} cannot be {forbidden} or AcquireRelease", index + 1)
        })
    }

    fn group_rules(&mut self, op: Op, args: &[Argument]) -> Result<()> {
        let inputs = op.inputs();
        if inputs.first().is_some_and(|operand| operand.kind == Kind::IdScope) {
            let groups = [Scope::Workgroup, Scope::Subgroup].map(|scope| u64::from(scope.0));
            ensure(self.constant(0).is_none_or(|scope| groups.contains(&scope)), || {
                format!("the scope of {op} must be Workgroup (2) or Subgroup (3)")
            })?;
        }
        let operation = enumerant(args, Kind::GroupOperation).map(|it| GroupOperation(it.1));
        let has_cluster = args.len() == 4 && op.name().starts_with("GroupNonUniform");
        if let Some(operation) = operation {
            let is_clustered = operation == GroupOperation::ClusteredReduce;
            ensure(operation.0 <= GroupOperation::ClusteredReduce.0, || {
                format!("{op} cannot do {operation}")
            })?;
            ensure(is_clustered == has_cluster, || {
                "the size of a cluster goes with ClusteredReduce (3), and only with that".to_owned()
            })?;
        }
        if op == Op::GroupNonUniformQuadSwap {
            ensure(self.constant(2).is_some_and(|direction| direction < 3), || {
                format!("the direction of {op} must be a constant from 0 to 2")
            })?;
        }
        if op == Op::GroupNonUniformQuadBroadcast && self.constant(2).is_none() {
            self.writer.spirv.require_version(Version::V1_5);
        }
        self.require_collective(op, operation, has_cluster);
        Ok(())
    }

    /// Returns the texel type and the numeric parameters of an image or a sampled image.
    fn image(&self, ty: Type) -> (Type, &[u32]) {
        match &self.writer.module.types[ty] {
            TypeData::Target(target) => (target.types[0], &target.numbers),
            _ => unreachable!("the signature has an image here"),
        }
    }

    /// Checks a read, a write or a sample of an image. It adds the sign of an integer texel as a
    /// hint, if the name shows that and the call gives none.
    fn texel(&mut self, op: Op, args: &mut Arguments) -> Result<()> {
        let (types, kind) = (&self.writer.module.types, self.overload.binding.image);
        let texel =
            types.scalar(if op == Op::ImageWrite { value(args, 2).ty } else { self.result });
        ensure([Type::VOID, texel].contains(&self.image(value(args, 0).ty).0), || {
            format!("the texel of {op} is not of the type that the image states")
        })?;
        let lanes = kind.axes();
        ensure(types.lanes(value(args, 1).ty).unwrap_or(1) >= lanes, || {
            format!("a coordinate in this image needs {lanes} lanes")
        })?;
        // Intel's drivers take fewer lanes too, and SYCL's bindless images rely on that.
        let is_whole = op != Op::ImageSampleExplicitLod || types.lanes(self.result) == Some(4);
        ensure(is_whole || self.writer.is_sycl, || {
            format!("the result of {op} must have 4 lanes")
        })?;
        let is_float = types.is_float(texel);
        let (at, mask) = enumerant(args, Kind::ImageOperands).unwrap_or((args.len(), 0));
        let mask = ImageOperands(mask);
        self.image_operand_rules(op, mask, args.get_mut(at + 1..).unwrap_or_default())?;
        let signs = mask.0 & (ImageOperands::SignExtend | ImageOperands::ZeroExtend).0;
        ensure(signs.count_ones() <= u32::from(!is_float), || {
            "only one of SignExtend and ZeroExtend may be given, and only for integers".to_owned()
        })?;
        let hint = self.overload.suffixes.result.map(|(scalar, _)| match scalar.kind {
            builtins::Kind::Signed => ImageOperands::SignExtend,
            _ => ImageOperands::ZeroExtend,
        });
        let hint = hint.filter(|&hint| signs == 0 && !is_float && self.writer.spirv.carries(hint));
        if let Some(hint) = hint {
            args.resize(args.len().max(at + 1), Argument::Literal(0));
            args[at] = Argument::Enumerant((mask | hint).into());
        }
        Ok(())
    }

    /// Checks that the level, the sample or the gradients suit the image. `ids` are the arguments
    /// that follow the mask.
    fn image_operand_rules(
        &mut self,
        op: Op,
        mask: ImageOperands,
        ids: &mut [Argument],
    ) -> Result<()> {
        use ImageOperands as I;
        let (kind, is_sampled) = (self.overload.binding.image, op == Op::ImageSampleExplicitLod);
        let selector = I(mask.0 & !(I::SignExtend | I::ZeroExtend | I::Nontemporal).0);
        let (element, lanes) = match selector {
            I::None if !is_sampled && !kind.multisampled => return Ok(()),
            I::Sample if kind.multisampled => (Type::I32, 1),
            I::Lod if is_sampled => (Type::FLOAT, 1),
            I::Lod if kind.has_levels() => (Type::I32, 1),
            I::Grad if is_sampled => (Type::FLOAT, kind.dimensions()),
            _ => {
                let selector = Enumerant::from(selector);
                return Err(Fault::unsupported(format!(
                    "{op} of this image cannot have {selector}"
                )));
            }
        };
        let types = &self.writer.module.types;
        let fits = |ty| {
            let given = types.lanes(ty).unwrap_or(1);
            types.scalar(ty) == element && [lanes, lanes.next_power_of_two()].contains(&given)
        };
        ensure((0..ids.len()).all(|index| fits(value(ids, index).ty)), || {
            format!("an argument for the image operand {selector} is of the wrong type")
        })?;
        for index in 0..ids.len() {
            let given = value(ids, index);
            if self.writer.module.types.lanes(given.ty) == Some(4) {
                ids[index] = Argument::Value(self.unpadded(given.id));
            }
        }
        let is_first_level = selector == I::Lod && self.constant(self.args.len() - 1) == Some(0);
        if selector != I::Sample && !(is_sampled && is_first_level) {
            self.writer.spirv.require(Capability::ImageMipmap);
        }
        Ok(())
    }
}
