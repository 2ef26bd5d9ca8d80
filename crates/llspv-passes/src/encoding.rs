//! The bits of `half`, `float` and `double`.

use llspv_ir::{Builder, Type};

#[derive(Clone, Copy)]
pub(crate) struct Encoding {
    /// The type of the values, scalar or vector, and that of their bits.
    pub ty: Type,
    pub int: Type,
    pub fraction_bits: u64,
    pub exponent_bits: u64,
}

impl Encoding {
    pub fn of(b: &mut Builder, ty: Type) -> Self {
        let width = b.lane_bits(ty);
        let exponent_bits = match width {
            16 => 5,
            32 => 8,
            _ => 11,
        };
        Self {
            ty,
            int: b.int_like(width, ty),
            fraction_bits: width - 1 - exponent_bits,
            exponent_bits,
        }
    }

    pub fn sign(self) -> u64 {
        1 << (self.fraction_bits + self.exponent_bits)
    }

    pub fn bias(self) -> u64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    pub fn least_normal(self) -> u64 {
        1 << self.fraction_bits
    }

    pub fn infinity(self) -> u64 {
        self.sign() - self.least_normal()
    }

    pub fn quiet_nan(self) -> u64 {
        self.infinity() + self.least_normal() / 2
    }

    /// Infinity, if the format does not reach that far.
    pub fn power_of_two(self, exponent: u64) -> u64 {
        (self.bias() + exponent).min(2 * self.bias() + 1) << self.fraction_bits
    }
}
