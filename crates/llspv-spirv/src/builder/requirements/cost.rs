//! Works out what using something would cost the module, such as a later version or an extension.
//!
//! The cost decides between capabilities that would each do, and whether an optional hint is
//! written.

use super::{Requirements, version_of};
use crate::grammar::Needs;
use crate::{Capability, Enumerant, Extension, Kind, Version};

/// What using something takes. Less is better, and the fields are compared in the order of their
/// importance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    /// It brings `Shader` into a kernel module, or `Kernel` into a shader.
    foreign: bool,
    /// The target does not allow it.
    pub impossible: bool,
    /// It needs a capability that the user wants to avoid.
    avoided: bool,
    /// The version that the module would then have.
    version: Version,
    /// It needs an extension.
    extension: bool,
}

impl Cost {
    /// Returns the cost of using both things.
    fn and(self, other: Self) -> Self {
        Self {
            foreign: self.foreign | other.foreign,
            impossible: self.impossible | other.impossible,
            avoided: self.avoided | other.avoided,
            version: self.version.max(other.version),
            extension: self.extension | other.extension,
        }
    }

    fn is_acceptable(self) -> bool {
        !(self.foreign || self.impossible || self.avoided)
    }
}

impl Requirements {
    /// Returns the cheapest of `capabilities`, or `None` if the list is empty or one is enabled
    /// already.
    pub(super) fn best(&self, capabilities: &[Capability]) -> Option<(Cost, Capability)> {
        if capabilities.iter().any(|capability| self.enabled.contains(capability)) {
            return None;
        }
        capabilities
            .iter()
            .map(|&capability| (self.cost(capability.into()), capability))
            .min_by_key(|&(cost, _)| cost)
    }

    fn free(&self) -> Cost {
        Cost {
            foreign: false,
            impossible: false,
            avoided: false,
            version: self.version,
            extension: false,
        }
    }

    fn version_cost(&self, version: Version) -> Cost {
        Cost {
            impossible: version > self.target.max_version,
            version: version.max(self.version),
            ..self.free()
        }
    }

    fn extension_cost(&self, extension: Extension) -> Cost {
        let impossible = !self.target.extensions.contains(extension);
        Cost { impossible, extension: true, ..self.free() }
            .and(self.version_cost(version_of(extension)))
    }

    /// Returns the cost of the version or the extension that `needs` asks for.
    fn availability_cost(&self, needs: &Needs) -> Cost {
        let impossible = Cost { impossible: true, ..self.free() };
        if needs.last_version() < self.version {
            return impossible;
        }
        if self.is_core(needs) {
            return self.free();
        }
        let by_extension =
            self.allowed_extensions(needs).next().map(|extension| self.extension_cost(extension));
        by_extension
            .or_else(|| needs.first_version().map(|version| self.version_cost(version)))
            .unwrap_or(impossible)
    }

    fn capability_cost(&self, capability: Capability, needs: &Needs) -> Cost {
        if self.enabled.contains(&capability) {
            return self.free();
        }
        let foreign = match capability {
            Capability::Shader => self.enabled.contains(&Capability::Kernel),
            Capability::Kernel => self.enabled.contains(&Capability::Shader),
            _ => false,
        };
        let avoided = self.target.avoided_capabilities.contains(&capability);
        let impossible = self.refuser(capability).is_some();
        let own =
            Cost { foreign, impossible, avoided, ..self.free() }.and(self.availability_cost(needs));
        needs.capabilities().iter().fold(own, |cost, &implied| cost.and(self.cost(implied.into())))
    }

    fn cost(&self, thing: Enumerant) -> Cost {
        thing.parts().fold(self.free(), |cost, part| {
            cost.and(match (part.kind, part.needs()) {
                (_, None) => Cost { impossible: true, ..self.free() },
                (Kind::Extension, _) => self.extension_cost(Extension(part.value)),
                (Kind::Capability, Some(needs)) => {
                    self.capability_cost(Capability(part.value), needs)
                }
                (_, Some(needs)) => {
                    let capability =
                        self.best(needs.capabilities()).map_or(self.free(), |(cost, _)| cost);
                    self.availability_cost(needs).and(capability)
                }
            })
        })
    }

    /// Returns the version that the module would have if the waiting choices were made at this
    /// point.
    pub fn version(&self) -> Version {
        let choices =
            self.capability_choices.iter().filter_map(|(capabilities, _)| self.best(capabilities));
        choices.fold(self.version, |version, (cost, _)| version.max(cost.version))
    }

    pub fn allows(&self, thing: Enumerant) -> bool {
        self.cost(thing).is_acceptable()
    }

    /// Whether an optional hint may be written.
    ///
    /// The hint is priced as if nothing had raised the module's version yet. So the answer is the
    /// same in every function, whatever the functions before and after it need.
    pub fn carries(&mut self, hint: Enumerant) -> bool {
        if let Some(&(_, answer)) = self.hint_answers.iter().find(|&&(known, _)| known == hint) {
            return answer;
        }
        let reached = std::mem::replace(&mut self.version, self.target.min_version);
        let cost = self.cost(hint);
        self.version = reached;
        let answer = cost.is_acceptable() && cost.version <= self.target.named_version();
        self.hint_answers.push((hint, answer));
        answer
    }
}
