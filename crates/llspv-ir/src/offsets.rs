//! Computes the offset in bytes that a `getelementptr` adds to its pointer.

use smallvec::SmallVec;

use crate::{Module, Type, Value};

impl Module {
    /// Splits the offset of a `getelementptr` on the type `source` into a constant number of bytes,
    /// which wraps on overflow, and a list of the other indices, each with its stride in bytes.
    ///
    /// ```text
    /// getelementptr { i32, [8 x i16] }, ptr %p, i64 %i, i32 1, i64 %j
    ///     =>   (4, [(%i, 20), (%j, 2)])
    /// ```
    pub fn offset_terms(
        &self,
        source: Type,
        indices: &[Value],
    ) -> (i64, SmallVec<[(Value, u64); 2]>) {
        let (mut constant, mut computed, mut outer) = (0_u64, SmallVec::new(), None);
        for &index in indices {
            let known = self.constants.signed_bits(&self.types, index);
            let steps = known.unwrap_or(1) as u64;
            let (member, bytes) = match outer {
                None => (source, self.types.size(source).wrapping_mul(steps)),
                Some(outer) => self.types.member_and_offset(outer, steps).unwrap_or((outer, 0)),
            };
            match known {
                Some(_) => constant = constant.wrapping_add(bytes),
                None => computed.push((index, bytes)),
            }
            outer = Some(member);
        }
        (constant as i64, computed)
    }

    /// Returns the offset of a `getelementptr` in bytes, if every index is a constant.
    pub fn constant_offset(&self, source: Type, indices: &[Value]) -> Option<i64> {
        let (constant, computed) = self.offset_terms(source, indices);
        computed.is_empty().then_some(constant)
    }
}
