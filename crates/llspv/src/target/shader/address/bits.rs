//! Joins a scalar from the pieces that memory holds it in, and cuts one into such pieces.
//!
//! An access need not have the type of its memory. A `double` in an array of words, for example, is
//! loaded as two `i32`, joined into a `<2 x i32>` and cast.

use llspv_ir::{Builder, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::target::shader::split_i64::words_of;

/// The pieces of a value, from the lowest address up. Each is a scalar of 1, 2, 4 or 8 bytes.
pub(super) type Pieces = SmallVec<[Value; 2]>;

/// Remembers the pieces of each joined value, so that a store can use them directly. If the
/// optimiser has turned a copy into a load and a store of `i64`, that `i64` is then dead code.
#[derive(Default)]
pub(super) struct Joined(FxHashMap<Value, Pieces>);

pub(super) fn bytes_of(b: &Builder, value: Value) -> u64 {
    b.module.types.store_size(b.type_of(value))
}

/// Returns the bits of a value as one integer.
pub(super) fn as_integer(b: &mut Builder, value: Value) -> Value {
    let ty = b.module.types.int(b.module.types.bits(b.type_of(value)) as u32);
    reinterpret(b, value, ty)
}

/// Builds a `bitcast`, or folds it if it is from one scalar constant to another.
pub(super) fn reinterpret(b: &mut Builder, value: Value, ty: Type) -> Value {
    match b.module.constants.bits(value).filter(|_| b.module.types.lanes(ty).is_none()) {
        Some(bits) => b.number(ty, bits),
        None => b.bitcast(value, ty),
    }
}

impl Joined {
    /// Makes a value of type `ty` from its pieces.
    pub fn join(&mut self, b: &mut Builder, pieces: Pieces, ty: Type) -> Value {
        let bits = b.module.types.bits(ty);
        let whole = match pieces[..] {
            [piece] if 8 * bytes_of(b, piece) == bits => piece,
            // Going through a vector means that a `double` needs no `i64`.
            [low, high] if bits == 64 && bytes_of(b, low) == 4 => {
                let (halves, pair) = (
                    [low, high].map(|half| as_integer(b, half)),
                    b.module.types.vector(Type::I32, 2),
                );
                b.compose(pair, &halves)
            }
            _ => {
                let (wide, exact) = (
                    b.module.types.int(bits.next_multiple_of(8) as u32),
                    b.module.types.int(bits as u32),
                );
                let (mut whole, mut filled) = (b.zero(wide), 0);
                for &piece in &pieces {
                    let integer = as_integer(b, piece);
                    let widened = b.zext(integer, wide);
                    let placed = b.shl(widened, filled);
                    (whole, filled) = (b.or(whole, placed), filled + 8 * bytes_of(b, piece));
                }
                b.trunc(whole, exact)
            }
        };
        let value = reinterpret(b, whole, ty);
        if bits.is_multiple_of(8) && pieces[0] != value && value.inst().is_some() {
            self.0.insert(value, pieces);
        }
        value
    }

    /// Returns the bytes of a value from `start` on, as a value of type `ty`.
    pub fn cut(&self, b: &mut Builder, value: Value, start: u64, ty: Type) -> Value {
        let (size, mut at) = (b.module.types.store_size(ty), 0);
        for &piece in self.0.get(&value).into_iter().flatten().filter(|_| b.type_of(value) != ty) {
            if (at, bytes_of(b, piece)) == (start, size) {
                return reinterpret(b, piece, ty);
            }
            at += bytes_of(b, piece);
        }
        let bits = b.module.types.bits(b.type_of(value));
        let part = if bits == 8 * size {
            value
        } else if (bits, size, start % 4) == (64, 4, 0) && value.inst().is_some() {
            words_of(b, value)[start as usize / 4]
        } else {
            let (whole, part) = (as_integer(b, value), b.module.types.int(8 * size as u32));
            let lowered = b.lshr(whole, 8 * start);
            b.zext(lowered, part)
        };
        reinterpret(b, part, ty)
    }
}
