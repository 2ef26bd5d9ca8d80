//! The GPU and the version of PTX that a module is compiled for.
//!
//! The options name them as `llc` does, with `sm_75` and `+ptx63`. Without a GPU in the options,
//! the one in the input's `"target-cpu"` attributes is used. Without a version, the module gets
//! the lowest that has the GPU and all the instructions that were written, and no lower than the one in the
//! input's `"target-features"`.

use std::fmt;

use llspv_ir::{Fault, Module, Result};

/// Each GPU, by what follows `sm_` in its name, with the first version of PTX that has it. llspv
/// writes nothing older than PTX 6.0.
#[rustfmt::skip]
const GPUS: [(&str, u32); 31] = [
    ("60", 60), ("61", 60), ("62", 60), ("70", 60), ("72", 61), ("75", 63),
    ("80", 70), ("86", 71), ("87", 74), ("88", 90), ("89", 78), ("90", 78), ("90a", 80),
    ("100", 86), ("100a", 86), ("100f", 88), ("101", 86), ("101a", 86), ("101f", 88),
    ("103", 88), ("103a", 88), ("103f", 88), ("110", 90), ("110a", 90), ("110f", 90),
    ("120", 87), ("120a", 87), ("120f", 88), ("121", 88), ("121a", 88), ("121f", 88),
];

/// The GPU of a module that names none. It is the oldest that CUDA 13 supports.
const DEFAULT_GPU: &str = "75";

/// The last minor version of each major version of PTX, from 6 on.
const LAST_MINORS: [u32; 4] = [5, 8, 8, 9];

/// A GPU, and the version of PTX that the module needs so far. Versions are written as in `+ptx63`,
/// so 63 stands for PTX 6.3.
#[derive(Clone, Debug)]
pub(crate) struct Device {
    /// What follows `sm_` in the GPU's name, such as `75` or `90a`.
    model: &'static str,
    /// The GPU's compute capability, such as 75.
    pub sm: u32,
    pub version: u32,
    /// What needs `version`, unless the GPU or the user does.
    pub version_cause: Option<String>,
    /// Whether the options name the version, so that it may not rise.
    is_version_fixed: bool,
}

impl Device {
    /// Chooses the device from the options `cpu` and `features`, and from the attributes of the
    /// module's functions. A feature that is not a version gets a warning.
    pub fn choose(
        module: &Module,
        cpu: Option<&str>,
        features: &[String],
        warnings: &mut Vec<Fault>,
    ) -> Result<Self> {
        let (model, least) = match cpu {
            Some(name) => find_gpu(name.as_bytes()).ok_or_else(|| unknown_gpu(name))?,
            None => gpu_of_attributes(module),
        };
        let mut named = None;
        for feature in features {
            match parse_version(feature) {
                Some(version) => named = Some(version),
                None => warnings.push(Fault::unsupported(format!(
                    "the feature `{}` is ignored: llspv knows only `+ptx60` and later versions",
                    feature.escape_debug()
                ))),
            }
        }
        let mut device = Self {
            model,
            sm: capability(model),
            version: named.unwrap_or(least),
            version_cause: None,
            is_version_fixed: named.is_some(),
        };
        device.require(0, least, format_args!("sm_{model}"))?;
        // Inline assembly may rely on the version that the front end compiled for.
        if named.is_none() {
            let lists = attribute_values(module, b"target-features").flat_map(str::from_utf8);
            let stated = lists.flat_map(|list| list.split(',')).filter_map(parse_version);
            device.version = stated.fold(least, u32::max);
        }
        Ok(device)
    }

    /// Whether an instruction that came with this GPU and this version of PTX may be written.
    pub fn has(&self, sm: u32, version: u32) -> bool {
        self.sm >= sm && (self.version >= version || !self.is_version_fixed)
    }

    /// Notes that `what` needs this GPU and this version of PTX, or later ones. It is an error if
    /// the options rule that out.
    pub fn require(&mut self, sm: u32, version: u32, what: impl fmt::Display) -> Result<()> {
        if self.sm < sm {
            let message = format!("{what} needs sm_{sm} or later, and the GPU is {self}");
            return Err(Fault::unsupported(message).note(format!("`-mcpu=sm_{sm}` chooses that")));
        }
        if self.version < version {
            if self.is_version_fixed {
                let (needed, named) = (spell_version(version), spell_version(self.version));
                let message = format!("{what} needs PTX {needed}, and the options ask for {named}");
                let advice = format!("give `-mattr=+ptx{version}`, or leave the version to llspv");
                return Err(Fault::unsupported(message).note(advice));
            }
            (self.version, self.version_cause) = (version, Some(what.to_string()));
        }
        Ok(())
    }
}

/// Writes the GPU's name, such as `sm_90a`.
impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sm_{}", self.model)
    }
}

/// Turns 63 into `6.3`.
pub(crate) fn spell_version(version: u32) -> String {
    format!("{}.{}", version / 10, version % 10)
}

fn find_gpu(name: &[u8]) -> Option<(&'static str, u32)> {
    let model = name.strip_prefix(b"sm_")?;
    GPUS.into_iter().find(|row| row.0.as_bytes() == model)
}

fn capability(model: &str) -> u32 {
    model.trim_end_matches(['a', 'f']).parse().expect("each row starts with a number")
}

/// Returns the latest GPU that any function was compiled for. One that [`GPUS`] lacks counts as the latest
/// before it whose modules it runs, or if it is as old as sm_52, as sm_60.
fn gpu_of_attributes(module: &Module) -> (&'static str, u32) {
    let nearest = |name: &[u8]| {
        let model = str::from_utf8(name.strip_prefix(b"sm_")?).ok()?;
        let number: u32 = model.trim_end_matches(['a', 'f']).parse().ok()?;
        GPUS.into_iter().rfind(|row| row.0.parse().is_ok_and(|it: u32| it <= number))
    };
    let names = attribute_values(module, b"target-cpu").filter(|name| name.starts_with(b"sm_"));
    let stated = names.map(|name| find_gpu(name).or_else(|| nearest(name)).unwrap_or(GPUS[0]));
    let default = || GPUS.into_iter().find(|row| row.0 == DEFAULT_GPU).expect("it is a row");
    stated.max_by_key(|row| (capability(row.0), row.0)).unwrap_or_else(default)
}

fn attribute_values<'a>(module: &'a Module, key: &[u8]) -> impl Iterator<Item = &'a [u8]> {
    let key = module.symbols.find(key);
    let attributes = |(func, _)| module.attributes.of_function(module.functions[func].attributes);
    let strings = module.bodies().map(attributes).flat_map(|data| &data.strings);
    strings.filter(move |string| Some(string.0) == key).map(|string| &module.symbols[string.1])
}

/// Parses a feature such as `+ptx63`.
fn parse_version(feature: &str) -> Option<u32> {
    let version: u32 = feature.strip_prefix("+ptx")?.parse().ok()?;
    let last_minor = LAST_MINORS.get((version / 10).checked_sub(6)? as usize)?;
    (version % 10 <= *last_minor).then_some(version)
}

fn unknown_gpu(name: &str) -> Fault {
    let known = Vec::from_iter(GPUS.iter().map(|row| format!("sm_{}", row.0)));
    Fault::unsupported(format!("llspv does not compile for the GPU `{}`", name.escape_debug()))
        .note(format!("it knows {}", known.join(", ")))
}
