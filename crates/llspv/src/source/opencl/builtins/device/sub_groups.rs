//! Computes the sub-group functions that need only a work item's lane and a way to read another's.

use llspv_ir::{Builder, Predicate, Result, Type, Value};
use llspv_passes::nothing;

use crate::source::opencl::builtins::Call;
use crate::source::opencl::builtins::operation::Shuffle;

/// A work item's place in its sub-group, as two `i32`.
#[derive(Clone, Copy)]
pub struct Place {
    pub lane: Value,
    /// The number of lanes in a whole sub-group, which is a power of two.
    pub width: Value,
}

impl Place {
    /// Lowers one of Intel's shuffles that see two values as one row of lanes. `read` returns a value
    /// as another lane has it.
    pub fn shift_pair(
        self,
        b: &mut Builder,
        how: Shuffle,
        [low, high, distance]: [Value; 3],
        mut read: impl FnMut(&mut Builder, Value, Value) -> Value,
    ) -> Value {
        let place = if matches!(how, Shuffle::Down) {
            b.add(self.lane, distance)
        } else {
            let own = b.add(self.lane, self.width);
            b.sub(own, distance)
        };
        let last = b.sub(self.width, 1);
        let source = b.and(place, last);
        let from_low = read(b, low, source);
        let from_high = if low == high { from_low } else { read(b, high, source) };
        let is_low = b.compare(Predicate::Ult, place, self.width);
        b.select(is_low, from_low, from_high)
    }

    /// Lowers a block read, in which each work item takes one element from each row of `width`.
    pub fn block_read(self, b: &mut Builder, call: &Call) -> Result<Value> {
        let element = b.module.types.scalar(call.result);
        let mut places = self.block_places(b, call.args[0], call.result)?;
        for place in &mut places {
            *place = b.load(element, *place, b.module.types.align(element));
        }
        Ok(b.compose(call.result, &places))
    }

    pub fn block_write(self, b: &mut Builder, call: &Call) -> Result<Value> {
        let places = self.block_places(b, call.args[0], b.type_of(call.args[1]))?;
        for (value, place) in b.members(call.args[1]).into_iter().zip(places) {
            b.store(value, place, b.module.types.align(b.type_of(value)));
        }
        Ok(nothing(b))
    }

    /// Returns the address of each lane of the caller's value of type `ty`.
    fn block_places(self, b: &mut Builder, start: Value, ty: Type) -> Result<Vec<Value>> {
        let (element, count) = (b.module.types.scalar(ty), b.module.types.lanes(ty).unwrap_or(1));
        b.reserve(count.into())?;
        let size_type = b.size_type(start);
        let [lane, width] = [self.lane, self.width].map(|it| b.zext(it, size_type));
        let first = b.element_offset(element, start, lane);
        let place = |row: u32| {
            let distance = b.mul(width, u64::from(row));
            b.element_offset(element, first, distance)
        };
        Ok((0..count).map(place).collect())
    }
}

/// Returns the lane that is in the cluster of `lane`, at the place that `place` has in its own.
pub fn within_cluster(b: &mut Builder, lane: Value, place: Value, size: Value) -> Value {
    let (high_bits, low_bits) = (b.neg(size), b.sub(size, 1));
    let (start, offset) = (b.and(lane, high_bits), b.and(place, low_bits));
    b.or(start, offset)
}

/// Splits a number or a vector into 32-bit words, lets `replace` change them, and joins them again.
pub fn map_words(
    b: &mut Builder,
    value: Value,
    replace: impl FnOnce(&mut Builder, &mut [Value]),
) -> Value {
    let ty = b.type_of(value);
    let (bits, lane_bits) = (b.module.types.bits(ty), b.lane_bits(ty));
    // Narrow lanes share a word if they fill it, and otherwise each is widened to one.
    let is_packed = bits.is_multiple_of(32) && lane_bits.is_multiple_of(8);
    let (integers, wide) = match is_packed {
        true => (ty, ty),
        false => (b.int_like(lane_bits, ty), b.int_like(lane_bits.next_multiple_of(32), ty)),
    };
    let packed = match b.module.types.bits(wide) / 32 {
        1 => Type::I32,
        count => b.module.types.vector(Type::I32, count as u32),
    };
    let value = b.bitcast(value, integers);
    let value = b.zext(value, wide);
    let value = b.bitcast(value, packed);
    let mut words = b.members(value);
    replace(b, &mut words);
    let value = b.compose(packed, &words);
    let value = b.bitcast(value, wide);
    let value = b.trunc(value, integers);
    b.bitcast(value, ty)
}
