//! Expands `llvm.matrix.transpose` and `llvm.matrix.multiply` into operations on single lanes.
//!
//! A matrix is a vector that holds one column after another. Transposing two rows of three columns
//! only reorders the lanes:
//!
//! ```text
//! <a, b, c, d, e, f>     =>     <a, c, e, b, d, f>
//! ```

use llspv_ir::{BinaryOp, Builder, FastMath, Result, Type, Value};

use llspv_passes::expand::with_math;

/// Builds a binary operation, with the fast-math flags if it is on floats.
pub(super) fn arithmetic(
    b: &mut Builder,
    op: BinaryOp,
    [lhs, rhs]: [Value; 2],
    math: FastMath,
) -> Value {
    let value = b.binary(op, lhs, rhs);
    if op.is_float() { with_math(b, value, math) } else { value }
}

/// Returns the last `N` arguments of a call, which are the dimensions, if they are all constants.
fn dimensions<const N: usize>(b: &Builder, args: &[Value]) -> Option<[usize; N]> {
    let numbers =
        args.last_chunk::<N>()?.iter().map(|&arg| usize::try_from(b.constant_bits(arg)?).ok());
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn has_shape(b: &Builder, ty: Type, rows: usize, columns: usize) -> bool {
    b.module.types.lanes(ty).map(|lanes| lanes as usize) == rows.checked_mul(columns)
}

/// Returns the transposed matrix, or `None` if the dimensions do not fit the vector.
pub(super) fn transpose(b: &mut Builder, args: &[Value]) -> Option<Value> {
    let ty = b.type_of(args[0]);
    let [rows, columns] =
        dimensions(b, args).filter(|&[rows, columns]| has_shape(b, ty, rows, columns))?;
    let lanes = b.members(args[0]);
    let moved: Vec<Value> =
        (0..lanes.len()).map(|at| lanes[at % columns * rows + at / columns]).collect();
    Some(b.compose(ty, &moved))
}

/// Returns the product, or `None` if the dimensions do not fit the vectors.
pub(super) fn multiply(
    b: &mut Builder,
    ty: Type,
    args: &[Value],
    math: FastMath,
) -> Result<Option<Value>> {
    let fits = |&[rows, inner, columns]: &[usize; 3]| {
        has_shape(b, b.type_of(args[0]), rows, inner)
            && has_shape(b, b.type_of(args[1]), inner, columns)
            && has_shape(b, ty, rows, columns)
    };
    let Some([rows, inner, columns]) = dimensions(b, args).filter(fits) else { return Ok(None) };
    b.reserve((rows * inner * columns) as u64)?;
    let is_float = b.module.types.is_float(b.module.types.scalar(ty));
    let (times, plus) =
        if is_float { (BinaryOp::FMul, BinaryOp::FAdd) } else { (BinaryOp::Mul, BinaryOp::Add) };
    let (left, right) = (b.members(args[0]), b.members(args[1]));
    let mut lanes = Vec::with_capacity(rows * columns);
    for (column, row) in (0..rows * columns).map(|at| (at / rows, at % rows)) {
        let mut sum = None;
        for step in 0..inner {
            let term =
                arithmetic(b, times, [left[step * rows + row], right[column * inner + step]], math);
            sum = Some(sum.map_or(term, |sum| arithmetic(b, plus, [sum, term], math)));
        }
        lanes.extend(sum);
    }
    Ok(Some(b.compose(ty, &lanes)))
}
