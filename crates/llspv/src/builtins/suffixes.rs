//! The endings that make many names of one row: `convert_int4_sat_rte` is `convert_int`.

use llspv_spirv::FPRoundingMode;

use super::table::Traits;

#[derive(Clone, Copy, Debug, Default)]
pub struct Suffixes {
    pub lanes: Option<u32>,
    pub saturated: bool,
    pub rounding: Option<FPRoundingMode>,
    pub explicit: bool,
}

impl Suffixes {
    /// Splits a name into its stem and its suffixes.
    pub fn split(mut name: &[u8]) -> (&[u8], Self) {
        let mut strip = |suffix: &[u8]| name.strip_suffix(suffix).map(|stem| name = stem).is_some();
        let explicit = strip(b"_explicit");
        // In the order of SPIR-V's numbers.
        let rounding = [*b"_rte", *b"_rtz", *b"_rtp", *b"_rtn"].iter().position(|mode| strip(mode));
        let saturated = strip(b"_sat");
        let lanes = match strip(b"16") {
            true => Some(16),
            false => [2, 3, 4, 8].into_iter().find(|lanes| strip(&[b'0' + lanes])),
        };
        let rounding = rounding.map(|mode| FPRoundingMode(mode as u32));
        (name, Self { lanes: lanes.map(u32::from), saturated, rounding, explicit })
    }

    /// What a row must allow to have a name with these suffixes.
    pub fn traits(self) -> Traits {
        let mut traits = Traits::empty();
        traits.set(Traits::LANES, self.lanes.is_some());
        traits.set(Traits::SATURATION, self.saturated);
        traits.set(Traits::ROUNDING, self.rounding.is_some());
        traits.set(Traits::EXPLICIT, self.explicit);
        traits
    }
}
