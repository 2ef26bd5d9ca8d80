//! Writes `__spirv_*` instructions on cooperative matrices and on `bfloat`.
//!
//! The table's signatures cannot spell those types, so the arguments are checked here. A method
//! that returns `Option<Result<Typed>>` gives `None` if the types do not fit, for which there is
//! one general message, and `Some(Err(…))` for a fault that has a message of its own.

use llspv_ir::{Fault, Result, Type};
use llspv_passes::is_bfloat;
use llspv_spirv::{
    Capability, CooperativeMatrixLayout, CooperativeMatrixOperands, Enumerant, MemoryAccess, Op,
};

use super::Lowerer;
use super::instruction::ensure;
use crate::source::opencl::builtins::Matrix;
use crate::space;
use crate::target::common::is_number;
use crate::target::spirv::writer::Typed;

/// The form of an instruction that works on each component of a matrix by itself.
enum Shape {
    /// It has this many operands of the result's type. The flag says whether they are floats.
    Arithmetic(usize, bool),
    /// It converts one operand. The flags say whether the operand and the result are floats.
    Conversion([bool; 2]),
}

fn shape(op: Op) -> Option<Shape> {
    Some(match op {
        Op::SNegate => Shape::Arithmetic(1, false),
        Op::FNegate => Shape::Arithmetic(1, true),
        Op::IAdd | Op::ISub | Op::IMul | Op::SDiv | Op::UDiv => Shape::Arithmetic(2, false),
        Op::FAdd | Op::FSub | Op::FMul | Op::FDiv => Shape::Arithmetic(2, true),
        Op::ConvertFToU | Op::ConvertFToS => Shape::Conversion([true, false]),
        Op::ConvertSToF | Op::ConvertUToF => Shape::Conversion([false, true]),
        Op::UConvert | Op::SConvert => Shape::Conversion([false; 2]),
        Op::FConvert => Shape::Conversion([true; 2]),
        _ => return None,
    })
}

impl Lowerer<'_, '_> {
    pub(super) fn on_special_types(&mut self, op: Op) -> Typed {
        let args: Vec<Typed> = (0..self.args.len()).map(|index| self.arg(index)).collect();
        let lowered = match (op, &args[..], shape(op)) {
            (Op::CompositeConstruct, &[value], _) => self.fill(value),
            (Op::MatrixTimesScalar, &[matrix, scalar], _) => self.scale(matrix, scalar),
            (Op::Bitcast, &[matrix], _) => self.reinterpret(matrix),
            (Op::Dot, &[x, y], _) => self.bfloat_dot(x, y),
            (Op::AccessChain | Op::UntypedAccessChainKHR, &[base, index], _) => {
                self.component_address(base, index)
            }
            (Op::CooperativeMatrixLengthKHR, &[matrix], _) => self.length(matrix),
            (Op::CooperativeMatrixMulAddKHR, [_, _, _] | [_, _, _, _], _) => self.multiply(&args),
            (Op::CooperativeMatrixLoadKHR, [_, _, _, ..], _) => self.transfer(op, &args, None),
            (Op::CooperativeMatrixStoreKHR, &[_, object, _, _, ..], _) => {
                self.transfer(op, &args, Some(object))
            }
            (Op::CooperativeMatrixLoadCheckedINTEL, [_, _, _, _, _, _, _, ..], _) => {
                self.transfer(op, &args, None)
            }
            (Op::CooperativeMatrixStoreCheckedINTEL, &[_, _, _, object, _, _, _, _, ..], _) => {
                self.transfer(op, &args, Some(object))
            }
            (Op::CooperativeMatrixConstructCheckedINTEL, [bounds @ .., value], _)
                if bounds.len() == 4 =>
            {
                let fits = self.matrix(self.result).is_some_and(|it| it.component == value.ty);
                self.write_if(fits && self.are_integers(bounds), op, &args)
            }
            (Op::CooperativeMatrixGetElementCoordINTEL, &[matrix, index], _) => {
                let pair = self.writer.module.types.vector(Type::I32, 2);
                let fits = self.matrix(matrix.ty).is_some() && self.result == pair;
                self.write_if(fits && self.are_integers(&[index]), op, &args)
            }
            (Op::CooperativeMatrixPrefetchINTEL, [_, _, _, _, _, _], _) => self.prefetch(op, &args),
            (Op::MaskedGatherINTEL, &[space, addresses, _, mask, fill], _) => {
                self.gather_or_scatter(op, [space, addresses, mask, fill], self.constant(2))
            }
            (Op::MaskedScatterINTEL, &[data, space, addresses, _, mask], _) => {
                self.gather_or_scatter(op, [space, addresses, mask, data], self.constant(3))
            }
            (_, _, Some(Shape::Arithmetic(count, is_float))) if args.len() == count => {
                self.by_component(op, &args, is_float)
            }
            (_, &[value], Some(Shape::Conversion(floats))) => self.conversion(op, value, floats),
            _ => None,
        };
        let misfit = || Fault::unsupported(format!("{op} cannot have these arguments and result"));
        lowered.ok_or_else(misfit).flatten().unwrap_or_else(|fault| self.writer.fail(fault))
    }

    /// Requires the extension for `bfloat` if `ty` is one. Without it the type is written as a
    /// 16-bit integer, which is not what an instruction on floats takes.
    pub(super) fn require_bfloat(&mut self, ty: Type) {
        if is_bfloat(&self.writer.module.types, ty) {
            self.writer.spirv.require(Capability::BFloat16TypeKHR);
        }
    }

    fn matrix(&self, ty: Type) -> Option<Matrix> {
        Matrix::of(self.writer.module, ty)
    }

    fn are_integers(&self, args: &[Typed]) -> bool {
        args.iter()
            .all(|arg| self.writer.module.types.int_bits(arg.ty).is_some_and(|bits| bits > 1))
    }

    /// Writes the instruction with `args` as its operands, if their types fit.
    fn write_if(&mut self, fits: bool, op: Op, args: &[Typed]) -> Option<Result<Typed>> {
        let ids: super::Ids = args.iter().map(|arg| arg.id).collect();
        fits.then(|| Ok(self.emit(op, ids)))
    }

    fn fill(&mut self, value: Typed) -> Option<Result<Typed>> {
        let fits = self.matrix(self.result)?.component == value.ty;
        self.write_if(fits, Op::CompositeConstruct, &[value])
    }

    fn scale(&mut self, matrix: Typed, scalar: Typed) -> Option<Result<Typed>> {
        let fits = self.matrix(self.result)?.component == scalar.ty
            && matrix.ty == self.result
            && is_number(&self.writer.module.types, scalar.ty);
        self.write_if(fits, Op::MatrixTimesScalar, &[matrix, scalar])
    }

    fn reinterpret(&mut self, value: Typed) -> Option<Result<Typed>> {
        let (from, to) = (self.matrix(value.ty)?, self.matrix(self.result)?);
        let types = &self.writer.module.types;
        let fits = from.shape == to.shape && types.bits(from.component) == types.bits(to.component);
        if value.ty == self.result {
            Some(Ok(value))
        } else {
            self.write_if(fits, Op::Bitcast, &[value])
        }
    }

    fn bfloat_dot(&mut self, x: Typed, y: Typed) -> Option<Result<Typed>> {
        self.writer.spirv.require(Capability::BFloat16DotProductKHR);
        let fits = x.ty == y.ty
            && x.ty != self.result
            && self.writer.module.types.scalar(x.ty) == self.result;
        self.write_if(fits, Op::Dot, &[x, y])
    }

    fn by_component(&mut self, op: Op, args: &[Typed], is_float: bool) -> Option<Result<Typed>> {
        let (component, types) = (self.matrix(self.result)?.component, &self.writer.module.types);
        let fits = is_number(types, component)
            && types.is_float(component) == is_float
            && args.iter().all(|arg| arg.ty == self.result);
        self.write_if(fits, op, args)
    }

    fn conversion(&mut self, op: Op, value: Typed, floats: [bool; 2]) -> Option<Result<Typed>> {
        let types = &self.writer.module.types;
        let sides = [value.ty, self.result];
        let [from, to] = match sides.map(|ty| self.matrix(ty)) {
            [Some(from), Some(to)] if from.shape == to.shape => [from.component, to.component],
            [None, None] if types.lanes(value.ty) == types.lanes(self.result) => {
                self.writer.spirv.require(Capability::BFloat16TypeKHR);
                sides.map(|ty| types.scalar(ty))
            }
            _ => return None,
        };
        // A conversion to a float cannot saturate. `_sat` is accepted only where it changes
        // nothing, because the result is a wider float.
        let widens = floats == [true; 2] && types.bits(to) > types.bits(from);
        if [from, to].map(|ty| types.is_float(ty)) != floats
            || (self.overload.suffixes.saturated && floats[1] && !widens)
        {
            return None;
        }
        if from == to {
            return Some(Ok(value));
        }
        let converted = self.emit(op, value.id);
        Some(Ok(self.apply_suffixes(converted, !floats[1], floats.contains(&true))))
    }

    /// Returns the address of one of the components of a matrix that this work item holds.
    fn component_address(&mut self, base: Typed, index: Typed) -> Option<Result<Typed>> {
        let types = &self.writer.module.types;
        let space = types.address_space(base.ty).and(types.address_space(self.result));
        if space.is_none()
            || self.writer.space_of(base.ty) != self.writer.space_of(self.result)
            || types.int_bits(index.ty).is_none_or(|bits| bits == 1)
        {
            return None;
        }
        let leading = self.writer.leading_types(self.writer.pointee(base.ty));
        let Some((ty, matrix)) = leading.into_iter().find_map(|ty| Some((ty, self.matrix(ty)?)))
        else {
            let message = "the base of this access chain is not known to be a cooperative matrix";
            return Some(Err(Fault::unsupported(message)));
        };
        let base = self.writer.point_to(base, ty);
        let pointer = self.writer.pointer_type(matrix.component, self.writer.space_of(base.ty));
        Some(Ok(self.writer.value(Op::AccessChain, pointer, (base.id, index.id))))
    }

    fn length(&mut self, matrix: Typed) -> Option<Result<Typed>> {
        self.matrix(matrix.ty).and(self.writer.module.types.int_bits(self.result))?;
        // The specification has the matrix's type as the operand, and a result of 32 bits. Intel's
        // drivers expect the matrix and the `size_t` that DPC++ declares, and fail on a conversion.
        let (width, operand) = match self.writer.is_sycl {
            true => (self.result, matrix.id),
            false => (Type::I32, self.writer.ty(matrix.ty)),
        };
        let length = self.writer.value(Op::CooperativeMatrixLengthKHR, width, operand);
        (self.result != Type::I1).then(|| Ok(self.writer.resize(length, self.result, false)))
    }

    /// Writes `A * B + C`, where `A` is `m` by `k`, `B` is `k` by `n`, and `C` is `m` by `n`.
    fn multiply(&mut self, args: &[Typed]) -> Option<Result<Typed>> {
        let [a, b, c] = [0, 1, 2].map(|index| self.matrix(args[index].ty));
        let matrices = [a?, b?, c?, self.matrix(self.result)?];
        let ([scope, m, k, _], n) = (matrices[0].shape, matrices[1].shape[2]);
        let wanted = [[scope, m, k, 0], [scope, k, n, 1], [scope, m, n, 2], [scope, m, n, 2]];
        let flags = if args.len() == 4 { u32::try_from(self.constant(3)?).ok()? } else { 0 };
        // The first four flags each mark a matrix as signed, and the fifth saturates the result.
        // All five are only for integers. Intel's flags follow, and say that the components hold
        // TF32 or the bits of a `bfloat`.
        let is_float =
            |bit: usize| self.writer.module.types.is_float(matrices[bit.min(3)].component);
        let operands = CooperativeMatrixOperands(flags);
        let fits = matrices.map(|matrix| matrix.shape) == wanted
            && Enumerant::from(operands).is_known()
            && !(0..5).any(|bit| flags >> bit & 1 != 0 && is_float(bit));
        let operands =
            ([0, 1, 2].map(|index| args[index].id), Some(operands).filter(|_| args.len() == 4));
        fits.then(|| Ok(self.emit(Op::CooperativeMatrixMulAddKHR, operands)))
    }

    /// Loads a matrix, or stores `object`. The stride counts elements of the pointee, which is the
    /// type that the declaration shows, or else the type of a component.
    ///
    /// Intel's checked forms have the coordinates of the matrix after the pointer, and the size of
    /// the whole array after the layout.
    fn transfer(&mut self, op: Op, args: &[Typed], object: Option<Typed>) -> Option<Result<Typed>> {
        let matrix = self.matrix(object.map_or(self.result, |object| object.ty))?;
        let is_checked =
            !matches!(op, Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR);
        let pair = if is_checked { 2 } else { 0 };
        let at = 1 + pair + usize::from(object.is_some());
        let (coordinates, sizes) = (&args[1..][..pair], &args[at + 1..][..pair + 1]);
        self.writer.module.types.address_space(args[0].ty)?;
        if self.overload.sret
            || object.is_some() != (self.result == Type::VOID)
            || !(self.are_integers(coordinates) && self.are_integers(sizes))
        {
            return None;
        }
        let pointer =
            self.writer.point_to(args[0], self.overload.pointees[0].unwrap_or(matrix.component));
        Some(self.transfer_operands(op, pointer, at, at + 2 + pair).map(
            |(layout, access, align)| {
                let ids = |args: &[Typed]| super::Ids::from_iter(args.iter().map(|arg| arg.id));
                self.emit(op, (pointer.id, ids(&args[1..at]), layout, ids(sizes), access, align))
            },
        ))
    }

    /// Writes a prefetch, whose arguments are a pointer, the rows, the columns, a level of cache,
    /// the layout and the stride.
    fn prefetch(&mut self, op: Op, args: &[Typed]) -> Option<Result<Typed>> {
        let level = u32::try_from(self.constant(3)?).ok()?;
        if self.result != Type::VOID || self.overload.sret || !self.are_integers(&args[1..]) {
            return None;
        }
        if self.overload.pointees[0].is_none() {
            let message = format!("{op} counts elements, so its mangled name must give their type");
            return Some(Err(Fault::unsupported(message)));
        }
        Some(self.transfer_operands(op, args[0], 4, args.len()).map(|(layout, ..)| {
            self.emit(op, (args[0].id, args[1].id, args[2].id, level, layout, args[5].id))
        }))
    }

    /// Returns the layout, which is argument `at`, and the optional memory access and alignment,
    /// which are the arguments from `rest` on.
    fn transfer_operands(
        &mut self,
        op: Op,
        pointer: Typed,
        at: usize,
        rest: usize,
    ) -> Result<(llspv_spirv::Id, Option<MemoryAccess>, Option<u32>)> {
        let space = self.writer.space_of(pointer.ty);
        ensure(matches!(space, space::GLOBAL | space::LOCAL | space::GENERIC), || {
            format!("{op} needs a pointer to global or local memory")
        })?;
        let word = |index| u32::try_from(self.constant(index)?).ok();
        let not_constant =
            || Fault::unsupported(format!("{op} needs a constant layout and access"));
        let layout = word(at).ok_or_else(not_constant)?;
        let rest: Option<Vec<u32>> = (rest..self.args.len()).map(word).collect();
        let plain = (MemoryAccess::Volatile | MemoryAccess::Nontemporal).0;
        let (access, align) = match rest.ok_or_else(not_constant)?[..] {
            [] => (None, None),
            [mask] if mask & !plain == 0 => (Some(MemoryAccess(mask)), None),
            [mask, align]
                if mask & !plain == MemoryAccess::Aligned.0 && align.is_power_of_two() =>
            {
                (Some(MemoryAccess(mask)), Some(align))
            }
            _ => return Err(Fault::unsupported(format!("{op} cannot have this memory access"))),
        };
        self.writer.require_in_kernel(CooperativeMatrixLayout(layout).into())?;
        Ok((self.writer.u32(layout), access, align))
    }
}
