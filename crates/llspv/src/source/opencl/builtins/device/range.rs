//! Computes the work-item functions from the value of each dimension.

use llspv_ir::{Builder, Predicate, Value};

use crate::source::opencl::builtins::Call;
use crate::source::opencl::builtins::operation::WorkItem;

/// Returns the value for the dimension that the argument names, or a vector of all three if there
/// is no argument. `on_axis` gives one dimension, with the type of the result's lanes.
pub fn by_dimension(
    b: &mut Builder,
    call: &Call,
    query: WorkItem,
    mut on_axis: impl FnMut(&mut Builder, usize) -> Value,
) -> Value {
    let Some(&dimension) = call.args.first() else {
        let values = [0, 1, 2].map(|axis| on_axis(b, axis));
        return b.compose(call.result, &values);
    };
    let mut result = b.number(call.result, query.out_of_range());
    for axis in (0..3).rev() {
        let is_it = b.compare(Predicate::Eq, dimension, axis as u64);
        if !b.is_zero(is_it) {
            let value = on_axis(b, axis);
            result = b.select(is_it, value, result);
        }
    }
    result
}

/// Returns `x + width * (y + height * z)`.
pub fn linear(b: &mut Builder, [x, y, z]: [Value; 3], [width, height]: [Value; 2]) -> Value {
    let rows = b.mul(z, height);
    let rows = b.add(rows, y);
    let start = b.mul(rows, width);
    b.add(start, x)
}
