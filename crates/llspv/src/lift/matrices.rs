//! Expands the products of matrices and vectors, and recognises cooperative matrices.
//!
//! A matrix is an array of its columns. Every product is built from one step, the product of a
//! matrix and a vector, which is the sum of the columns, each scaled by a lane.

use llspv_ir::{BinaryOp, Fault, Result, Type, TypeData, Value};
use llspv_spirv::{Class, Op};
use smallvec::SmallVec;

use super::memory::is_chain;
use super::words::Instruction;
use super::{Lifter, require};

type Values = SmallVec<[Value; 4]>;

impl<'a> Lifter<'a> {
    /// Returns `None` for an instruction of another kind.
    pub(super) fn matrix_operation(
        &mut self,
        inst: &Instruction,
        ty: Type,
    ) -> Result<Option<Value>> {
        if inst.op == Op::Transpose {
            let [matrix] = self.values(inst)?;
            let rows = self.rows(matrix)?;
            return self.join(ty, &rows).map(Some);
        }
        if !(Op::VectorTimesScalar.0..=Op::OuterProduct.0).contains(&inst.op.0) {
            return Ok(None);
        }
        let [left, right] = self.values(inst)?;
        let columns: Result<Values> = match inst.op {
            Op::VectorTimesScalar => return self.scale(left, right).map(Some),
            Op::MatrixTimesVector => {
                let columns = self.split(left)?;
                return self.combine(&columns, right).map(Some);
            }
            Op::VectorTimesMatrix => {
                let rows = self.rows(right)?;
                return self.combine(&rows, left).map(Some);
            }
            Op::MatrixTimesScalar => {
                self.split(left)?.into_iter().map(|it| self.scale(it, right)).collect()
            }
            Op::OuterProduct => {
                self.split(right)?.into_iter().map(|it| self.scale(left, it)).collect()
            }
            _ => {
                let columns = self.split(left)?;
                self.split(right)?.into_iter().map(|it| self.combine(&columns, it)).collect()
            }
        };
        self.join(ty, &columns?).map(Some)
    }

    /// Returns the columns of a matrix, or the lanes of a vector.
    fn split(&mut self, whole: Value) -> Result<Values> {
        let count = self.b.module.types.member_count(self.b.type_of(whole)).unwrap_or(0);
        require((1..=16).contains(&count), "an operand must be a matrix or a vector")?;
        (0..count as u32).map(|index| self.extract(whole, index)).collect()
    }

    fn join(&mut self, ty: Type, members: &[Value]) -> Result<Value> {
        let fits = self.b.module.types.member_count(ty) == Some(members.len() as u64);
        require(fits, "the result does not have the size of the product")?;
        self.compose(ty, members)
    }

    fn rows(&mut self, matrix: Value) -> Result<Values> {
        let columns = self.split(matrix)?;
        let cells: Vec<Values> = columns.iter().map(|&it| self.split(it)).collect::<Result<_>>()?;
        let element = self.b.type_of(cells[0][0]);
        let is_matrix = cells.iter().all(|column| column.len() == cells[0].len());
        require(is_matrix && self.b.module.types.is_float(element), NO_FLOATS)?;
        let ty = self.b.module.types.vector(element, cells.len() as u32);
        let row = |row: usize| Values::from_iter(cells.iter().map(|column| column[row]));
        (0..cells[0].len()).map(|index| self.compose(ty, &row(index))).collect()
    }

    fn scale(&mut self, vector: Value, factor: Value) -> Result<Value> {
        let ty = self.b.type_of(vector);
        let fits =
            self.holds_floats(ty) && self.b.module.types.scalar(ty) == self.b.type_of(factor);
        let lanes = self.b.module.types.lanes(ty).filter(|_| fits);
        let lanes = lanes.ok_or_else(|| Fault::invalid(NO_FLOATS))?;
        self.charge(lanes.into())?;
        let unused = self.b.poison(ty);
        let first = self.b.insert(unused, factor, 0);
        let factors = self.shuffle(first, unused, (0..lanes).map(|_| 0));
        Ok(self.binary(BinaryOp::FMul, vector, factors, ty))
    }

    /// Returns the sum of the vectors, each scaled by its lane of `weights`.
    fn combine(&mut self, vectors: &[Value], weights: Value) -> Result<Value> {
        let weights = self.split(weights)?;
        require(weights.len() == vectors.len(), "the sizes of the factors do not match")?;
        let mut sum = self.scale(vectors[0], weights[0])?;
        for (&vector, &weight) in vectors.iter().zip(&weights).skip(1) {
            let term = self.scale(vector, weight)?;
            sum = self.binary(BinaryOp::FAdd, sum, term, self.b.type_of(sum));
        }
        Ok(sum)
    }

    /// Whether a type is a cooperative matrix.
    pub(super) fn is_matrix(&self, ty: Type) -> bool {
        let module = &*self.b.module;
        matches!(&module.types[ty], TypeData::Target(target)
            if &module.symbols[target.name] == b"spirv.CooperativeMatrixKHR")
    }

    /// Whether an instruction computes with a cooperative matrix, or points into one. To the IR
    /// that type is opaque, so it can only be loaded, stored and passed on.
    pub(super) fn is_on_matrix(&self, inst: &Instruction) -> Result<bool> {
        let operand = |index| inst.word(index).and_then(|id| self.type_id(id));
        let is_one = |ty: Result<Type>| ty.is_ok_and(|ty| self.is_matrix(ty));
        Ok(match inst.op {
            Op::CopyObject | Op::Undef | Op::PoisonKHR => false,
            Op::UntypedAccessChainKHR => is_one(self.ty(inst.word(0)?)) && inst.operands.len() > 2,
            Op::AccessChain | Op::InBoundsAccessChain => {
                is_one(self.pointee(operand(0)?)) && inst.operands.len() > 1
            }
            op if is_chain(op) => false,
            Op::CompositeExtract => is_one(self.ty(operand(0)?)),
            op => {
                use Class::{Arithmetic, Composite, ConstantCreation, Conversion};
                matches!(op.class(), Arithmetic | Composite | ConstantCreation | Conversion)
                    && is_one(self.ty(inst.result_type))
            }
        })
    }
}

const NO_FLOATS: &str = "the factors must be made of floats of one type";
