//! Declares a `.samplerref` for each constant sampler.
//!
//! ```text
//! CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST
//!   =>
//! .global .samplerref __llspv_sampler_clamp_to_border_nearest_unnormalized = {
//!     addr_mode_0 = clamp_to_border, …, filter_mode = nearest, force_unnormalized_coords = 1 };
//! ```

use llspv_ir::{Builder, Type, Value};
use rustc_hash::FxHashMap;

use super::Lowered;
use crate::source::opencl::sampler::SamplerModes;
use crate::target::ptx::builtins::declare;
use crate::target::ptx::{Ptx, assembly};

/// PTX's mode for `CLK_ADDRESS_NONE`, `_CLAMP_TO_EDGE`, `_CLAMP`, `_REPEAT` and `_MIRRORED_REPEAT`.
/// The first promises that coordinates are within the image, so any mode would do.
const ADDRESSING: [&str; 5] =
    ["clamp_to_edge", "clamp_to_edge", "clamp_to_border", "wrap", "mirror"];

/// A sampler, as an operand of `tex`.
pub(super) enum Sampler<'a> {
    Named(&'a str),
    Value(Value),
}

/// The names of the constant samplers among the values of the function that is being built.
#[derive(Default)]
pub(in crate::target::ptx::builtins) struct Samplers(FxHashMap<Value, String>);

impl Samplers {
    /// Returns the sampler of type `ty` that the `CLK_…` bits describe.
    pub(super) fn make(&mut self, b: &mut Builder, ptx: &mut Ptx, bits: u64, ty: Type) -> Lowered {
        let name = declare_sampler(ptx, bits).ok_or("its bits do not describe a sampler")?;
        let value = assembly::call(b, &format!("mov.u64 $0, {name};"), ty, &[]);
        self.0.insert(value, name);
        Ok(value)
    }

    pub(super) fn operand(&self, value: Value) -> Sampler<'_> {
        self.0.get(&value).map_or(Sampler::Value(value), |name| Sampler::Named(name))
    }
}

/// Returns the name of the sampler that a read without one uses. `tex` always needs a sampler.
pub(super) fn for_fetch(ptx: &mut Ptx) -> String {
    declare_sampler(ptx, 0).expect("0 is unnormalized, nearest and without addressing")
}

fn declare_sampler(ptx: &mut Ptx, bits: u64) -> Option<String> {
    let SamplerModes { is_normalized, addressing, is_linear } = SamplerModes::from_bits(bits)?;
    let mode = ADDRESSING[addressing as usize];
    let filter = if is_linear { "linear" } else { "nearest" };
    let (coordinates, force) = if is_normalized { ("normalized", 0) } else { ("unnormalized", 1) };
    let name = format!("__llspv_sampler_{mode}_{filter}_{coordinates}");
    let statement = format!(
        ".global .samplerref {name} = {{ addr_mode_0 = {mode}, addr_mode_1 = {mode}, \
         addr_mode_2 = {mode}, filter_mode = {filter}, force_unnormalized_coords = {force} }};"
    );
    declare(ptx, &statement);
    Some(name)
}
