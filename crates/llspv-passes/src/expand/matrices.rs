//! Expands `llvm.matrix.*` into operations on single lanes.
//!
//! A matrix is a vector that holds one column after another. Transposing two rows of three columns
//! only reorders the lanes:
//!
//! ```text
//! <a, b, c, d, e, f>     =>     <a, c, e, b, d, f>
//! ```

use llspv_ir::{Access, Align, BinaryOp, Builder, Fault, Intrinsic as I, Result, Type, Value};

use super::intrinsics::{binary, has_no_expansion};
use super::masked::addressable_lane;
use crate::{IntrinsicCall, nothing};

/// Expands an intrinsic of the class `Matrix`. `aligns` are those of its first two arguments.
pub(super) fn expand(
    b: &mut Builder,
    call: IntrinsicCall,
    aligns: [Option<Align>; 2],
) -> Result<Value> {
    let IntrinsicCall { intrinsic, ty, args, .. } = call;
    match intrinsic {
        I::MatrixTranspose => {
            let [rows, columns] = shape(b, call, ty, [1, 2])?;
            let lanes = b.members(args[0]);
            let moved: Vec<Value> =
                (0..lanes.len()).map(|at| lanes[at % columns * rows + at / columns]).collect();
            Ok(b.compose(ty, &moved))
        }
        I::MatrixMultiply => multiply(b, call),
        I::MatrixLoad => {
            let (places, lane) = (places(b, call, ty, 0, aligns[0])?, b.module.types.scalar(ty));
            let lanes: Vec<Value> =
                places.into_iter().map(|(pointer, access)| b.load(lane, pointer, access)).collect();
            Ok(b.compose(ty, &lanes))
        }
        I::MatrixStore => {
            let places = places(b, call, b.type_of(args[0]), 1, aligns[1])?;
            for (lane, (pointer, access)) in b.members(args[0]).into_iter().zip(places) {
                b.store(lane, pointer, access);
            }
            Ok(nothing(b))
        }
        _ => Err(has_no_expansion(intrinsic)),
    }
}

/// Returns the numbers of rows and of columns that the arguments at `indices` give. It fails unless
/// a matrix of that shape fills a vector of type `ty`.
fn shape(b: &Builder, call: IntrinsicCall, ty: Type, indices: [usize; 2]) -> Result<[usize; 2]> {
    let [rows, columns] = indices.map(|index| b.constant_bits(call.args[index]).unwrap_or(0));
    if b.module.types.lanes(ty).map(u64::from) == Some(rows * columns) {
        return Ok([rows as usize, columns as usize]);
    }
    let name = call.intrinsic.name();
    Err(Fault::invalid(format!("the dimensions of `llvm.{name}` do not fit its vectors")))
}

fn multiply(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let IntrinsicCall { ty, math, args, .. } = call;
    let [rows, inner] = shape(b, call, b.type_of(args[0]), [2, 3])?;
    let [_, columns] = shape(b, call, b.type_of(args[1]), [3, 4])?;
    shape(b, call, ty, [2, 4])?;
    b.reserve((rows * inner * columns) as u64)?;
    let types = &b.module.types;
    let (times, plus) = match types.scalar(ty) {
        lane if types.is_float(lane) => (BinaryOp::FMul, BinaryOp::FAdd),
        lane if types.int_bits(lane).is_some() => (BinaryOp::Mul, BinaryOp::Add),
        _ => return Err(Fault::invalid("`llvm.matrix.multiply` needs matrices of numbers")),
    };
    let (left, right) = (b.members(args[0]), b.members(args[1]));
    let mut lanes = Vec::with_capacity(rows * columns);
    for (column, row) in (0..rows * columns).map(|at| (at / rows, at % rows)) {
        let mut sum = None;
        for step in 0..inner {
            let term =
                binary(b, times, [left[step * rows + row], right[column * inner + step]], math);
            sum = Some(sum.map_or(term, |sum| binary(b, plus, [sum, term], math)));
        }
        lanes.extend(sum);
    }
    Ok(b.compose(ty, &lanes))
}

/// Returns the address of each lane of a matrix of type `ty` that is loaded or stored, and how to
/// access it. The arguments from `first` on are the address, the number of elements from the start
/// of one column to that of the next, whether the accesses are volatile, and the shape.
fn places(
    b: &mut Builder,
    call: IntrinsicCall,
    ty: Type,
    first: usize,
    align: Option<Align>,
) -> Result<Vec<(Value, Access)>> {
    let [rows, columns] = shape(b, call, ty, [first + 3, first + 4])?;
    let (lane, start) = (addressable_lane(b, ty, "a matrix's access")?, call.args[first]);
    let (size, size_type) = (b.module.types.size(lane), b.size_type(start));
    let align = align.unwrap_or(b.module.types.align(lane)).at_offset(size);
    let access = Access { volatile: !b.is_zero(call.args[first + 2]), ..Access::plain(align) };
    let (stride, mut places) = (b.zext(call.args[first + 1], size_type), Vec::new());
    for column in 0..columns as u64 {
        let top = b.mul(stride, column);
        for row in 0..rows as u64 {
            let index = b.add(top, row);
            places.push((b.element_offset(lane, start, index), access));
        }
    }
    Ok(places)
}
