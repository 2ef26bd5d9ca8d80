//! Decodes and encodes the bits from which OpenCL C makes a sampler, such as
//! `CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST`.

pub(crate) const CLK_NORMALIZED_COORDS_TRUE: u32 = 1;
const CLK_FILTER_NEAREST: u32 = 0x10;
pub(crate) const CLK_FILTER_LINEAR: u32 = 0x20;

/// What a sampler's bits say.
#[derive(Clone, Copy)]
pub(crate) struct SamplerModes {
    pub is_normalized: bool,
    /// From 0 to 4: none, clamp to edge, clamp, repeat or mirrored repeat. SPIR-V has the same numbers.
    pub addressing: u32,
    pub is_linear: bool,
}

impl SamplerModes {
    /// Returns `None` if the bits describe no sampler. Older front ends give the nearest filter no bit.
    pub fn from_bits(bits: u64) -> Option<Self> {
        let (addressing @ 0..=4, filter @ 0..=2) = (bits as u32 >> 1 & 0b111, bits >> 4) else {
            return None;
        };
        Some(Self { is_normalized: bits & 1 != 0, addressing, is_linear: filter == 2 })
    }

    pub fn bits(self) -> u32 {
        let filter = if self.is_linear { CLK_FILTER_LINEAR } else { CLK_FILTER_NEAREST };
        u32::from(self.is_normalized) | self.addressing << 1 | filter
    }
}
