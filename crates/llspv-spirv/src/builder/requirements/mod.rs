//! Works out a module's capabilities, extensions and version, and keeps its first error.
//!
//! Each opcode and enumerant that is written is looked up in the grammar, once. A requirement that
//! can be met in only one way is recorded at once. A choice, such as one of two capabilities, waits
//! for [`Requirements::settle`], because something that the module needs later may meet it for
//! free.

mod cost;
mod drafts;

use crate::grammar::names::KIND_COUNT;
use crate::grammar::{Needs, ROW_COUNT};
use crate::{
    Capability, Category, Enumerant, Environment, Error, ErrorKind, Extension, Kind, Limit,
    Subject, Tag, Target, Version,
};

/// Something that a module's consumer must support.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requirement {
    Capability(Capability),
    Extension(Extension),
    Version(Version),
}

/// A requirement, and the first thing that had it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Need {
    pub requirement: Requirement,
    pub subject: Subject,
    pub tag: Tag,
}

/// What first had a requirement, and where in the input that was.
#[derive(Clone, Copy)]
struct Reason {
    subject: Subject,
    tag: Tag,
}

impl Reason {
    fn need(self, requirement: Requirement) -> Need {
        Need { requirement, subject: self.subject, tag: self.tag }
    }
}

/// A capability that the module needs.
#[derive(Clone, Copy)]
struct Declared {
    capability: Capability,
    reason: Reason,
    /// Whether it is written even if another capability implies it. Some drivers look no further
    /// than the list.
    explicit: bool,
}

/// Opcodes below this, which include all the common ones, are recognised without a search.
const QUICK_OPS: u32 = 512;

/// A bit set of enumerants that needs no search. It has one word for each kind, with a bit for each
/// mask bit or each value below 64, and then a bit for each of the opcodes below [`QUICK_OPS`].
type QuickSet = [u64; KIND_COUNT + QUICK_OPS as usize / 64];

#[derive(Clone)]
pub(super) struct Requirements {
    target: Target,
    pub tag: Tag,
    pub error: Option<Error>,
    /// Whether some word that is no id could be taken for an id of a draft.
    pub has_lookalike: bool,
    /// Only a drafter has a log.
    log: Option<Box<drafts::Log>>,
    /// The enumerants that have been noted, of those that the set can hold.
    seen_quick: QuickSet,
    /// The rows of the grammar whose requirements have been recorded.
    seen_rows: [u64; ROW_COUNT.div_ceil(64)],
    version: Version,
    version_reason: Option<Reason>,
    /// The last version that has everything used, if that is not the latest.
    ceiling: Option<(Version, Reason)>,
    /// The answers of [`Self::carries`], since the same few hints are asked about at every
    /// instruction. This is emptied when a capability is enabled.
    hint_answers: Vec<(Enumerant, bool)>,
    declared: Vec<Declared>,
    /// The declared capabilities and all that they imply.
    enabled: Vec<Capability>,
    extensions: Vec<(Extension, Reason)>,
    /// The choices that wait for [`Self::settle`]: one capability from each list is needed.
    capability_choices: Vec<(&'static [Capability], Reason)>,
    /// Likewise, the things that one of several extensions or a later version can provide.
    extension_choices: Vec<(&'static Needs, Reason)>,
}

/// Returns the version that an extension itself needs, which the grammar does not state.
fn version_of(extension: Extension) -> Version {
    match extension {
        Extension::SPV_KHR_vulkan_memory_model
        | Extension::SPV_QCOM_cooperative_matrix_conversion => Version::V1_3,
        Extension::SPV_KHR_workgroup_memory_explicit_layout
        | Extension::SPV_EXT_mesh_shader
        | Extension::SPV_EXT_shader_invocation_reorder
        | Extension::SPV_NV_cluster_acceleration_structure
        | Extension::SPV_NV_linear_swept_spheres
        | Extension::SPV_QCOM_image_processing
        | Extension::SPV_QCOM_image_processing2
        | Extension::SPV_NV_shader_invocation_reorder => Version::V1_4,
        _ => Version::V1_0,
    }
}

/// Returns the word and the bits of `thing` in a [`QuickSet`], if it has any.
#[inline]
fn quick_bits(thing: Enumerant) -> Option<(usize, u64)> {
    let Enumerant { kind, value } = thing;
    if kind == Kind::Op {
        (value < QUICK_OPS).then(|| (KIND_COUNT + value as usize / 64, 1 << (value % 64)))
    } else if kind.category() == Category::BitEnum {
        Some((kind as usize, value.into()))
    } else {
        (value < 64).then(|| (kind as usize, 1 << value))
    }
}

impl Requirements {
    pub fn new(target: Target) -> Self {
        Self {
            version: target.min_version,
            target,
            tag: Tag::default(),
            error: None,
            has_lookalike: false,
            log: None,
            seen_quick: [0; _],
            seen_rows: [0; _],
            version_reason: None,
            ceiling: None,
            hint_answers: Vec::new(),
            declared: Vec::new(),
            enabled: Vec::new(),
            extensions: Vec::new(),
            capability_choices: Vec::new(),
            extension_choices: Vec::new(),
        }
    }

    pub fn generator(&self) -> u32 {
        self.target.generator
    }

    fn reason(&self, subject: Subject) -> Reason {
        Reason { subject, tag: self.tag }
    }

    #[cold]
    pub fn fail(&mut self, kind: ErrorKind, subject: Subject) {
        self.fail_for(kind, self.reason(subject));
    }

    fn fail_for(&mut self, kind: ErrorKind, Reason { subject, tag }: Reason) {
        self.error.get_or_insert(Error { kind, subject, tag });
    }

    #[inline]
    pub fn check_limit(&mut self, limit: Limit, count: usize, subject: Subject) {
        if count > limit.maximum as usize {
            self.fail(ErrorKind::Limit(limit), subject);
        }
    }

    /// Records that the module uses `thing`.
    #[inline]
    pub fn note(&mut self, thing: Enumerant) {
        if quick_bits(thing).is_none_or(|(word, bits)| self.seen_quick[word] & bits != bits) {
            self.note_rare(thing);
        }
    }

    /// Records the requirements of an enumerant that is new, or that the quick set cannot hold.
    #[inline(never)]
    fn note_rare(&mut self, thing: Enumerant) {
        if let Some((word, bits)) = quick_bits(thing) {
            self.seen_quick[word] |= bits;
        }
        if let Some(log) = &mut self.log {
            return log.note(thing, self.tag);
        }
        for part in thing.parts() {
            let Some((index, row)) = part.locate() else {
                return self.fail(ErrorKind::Unknown, part.into());
            };
            if self.is_seen(index) {
                continue;
            }
            self.seen_rows[index / 64] |= 1 << (index % 64);
            let reason = self.reason(part.into());
            match part.kind {
                Kind::Capability => self.declare(Capability(part.value), reason, true),
                Kind::Extension => self.use_extension(Extension(part.value), reason),
                _ => {
                    self.make_available(row.needs(), reason);
                    self.choose(row.needs().capabilities(), reason, false);
                }
            }
        }
    }

    fn is_seen(&self, row: usize) -> bool {
        self.seen_rows[row / 64] >> (row % 64) & 1 != 0
    }

    /// Requires one of `capabilities`, where the grammar does not say so.
    pub fn require_any(&mut self, capabilities: &'static [Capability], subject: Subject) {
        self.choose(capabilities, self.reason(subject), true);
    }

    pub fn require_extension(&mut self, extension: Extension, subject: Subject) {
        self.use_extension(extension, self.reason(subject));
    }

    pub fn require_version(&mut self, version: Version, subject: Subject) {
        self.raise(version, self.reason(subject));
    }

    fn raise(&mut self, version: Version, reason: Reason) {
        if version > self.target.max_version {
            let kind = match self.target.environment.filter(|it| version > it.max_version) {
                Some(environment) => ErrorKind::VersionRefused(version, environment),
                None => ErrorKind::NeedsVersion(version),
            };
            self.fail_for(kind, reason);
        } else if version > self.version {
            (self.version, self.version_reason) = (version, Some(reason));
        }
    }

    fn use_extension(&mut self, extension: Extension, reason: Reason) {
        if !self.target.extensions.contains(extension) {
            self.fail_for(ErrorKind::NeedsExtension { extension, or_version: None }, reason);
        } else if !self.has_extension(extension) {
            self.raise(version_of(extension), reason);
            self.extensions.push((extension, reason));
        }
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.enabled.contains(&capability)
    }

    fn has_extension(&self, extension: Extension) -> bool {
        self.extensions.iter().any(|&(used, _)| used == extension)
    }

    fn allowed_extensions(&self, needs: &Needs) -> impl Iterator<Item = Extension> {
        needs
            .extensions()
            .iter()
            .copied()
            .filter(|&extension| self.target.extensions.contains(extension))
    }

    /// Whether the module's version so far provides something. One that has neither a version nor
    /// an extension of its own comes with its capability, and so counts as provided.
    fn is_core(&self, needs: &Needs) -> bool {
        needs.first_version().map_or(needs.extensions().is_empty(), |first| first <= self.version)
    }

    /// Raises the version, or plans to use an extension, as `needs` asks. An allowed extension is
    /// preferred.
    fn make_available(&mut self, needs: &'static Needs, reason: Reason) {
        if needs.last_version() < self.ceiling.map_or(Version::LATEST, |(last, _)| last) {
            self.ceiling = Some((needs.last_version(), reason));
        }
        if self.is_core(needs) {
            return;
        }
        let allowed = self.allowed_extensions(needs).next();
        match (allowed, needs.extensions().first(), needs.first_version()) {
            (Some(extension), ..) => {
                self.raise(version_of(extension), reason);
                self.extension_choices.push((needs, reason));
            }
            (None, Some(&extension), or_version)
                if or_version.is_none_or(|v| v > self.target.max_version) =>
            {
                self.fail_for(ErrorKind::NeedsExtension { extension, or_version }, reason);
            }
            (None, _, version) => self.raise(version.unwrap_or(self.version), reason),
        }
    }

    /// Returns the target's environment if that does not have `capability`.
    fn refuser(&self, capability: Capability) -> Option<&'static Environment> {
        let comes_by_extension = |needs: &Needs| {
            !needs.extensions().is_empty()
                && needs.first_version().is_none_or(|first| first > self.target.max_version)
        };
        self.target.environment.filter(|environment| {
            !environment.capabilities.iter().any(|group| group.contains(&capability))
                && !Enumerant::from(capability).needs().is_some_and(comes_by_extension)
        })
    }

    fn declare(&mut self, capability: Capability, reason: Reason, explicit: bool) {
        if let Some(environment) = self.refuser(capability) {
            // A capability that is required by name would otherwise be said to need itself.
            let is_own_reason = reason.subject == capability.into();
            let subject = if is_own_reason { Subject::Other("the code") } else { reason.subject };
            let kind = ErrorKind::CapabilityRefused(capability, environment);
            self.fail_for(kind, Reason { subject, ..reason });
        }
        let explicit = explicit
            || matches!(
                capability,
                Capability::Kernel | Capability::Shader | Capability::Addresses
            );
        match self.declared.iter_mut().find(|declared| declared.capability == capability) {
            Some(declared) => declared.explicit |= explicit,
            None => self.declared.push(Declared { capability, reason, explicit }),
        }
        self.enable(capability, reason);
    }

    /// Notes that the module has a capability, and all those that it implies.
    fn enable(&mut self, capability: Capability, reason: Reason) {
        if let Some(needs) =
            Enumerant::from(capability).needs().filter(|_| !self.enabled.contains(&capability))
        {
            self.enabled.push(capability);
            self.hint_answers.clear();
            self.make_available(needs, reason);
            needs.capabilities().iter().for_each(|&implied| self.enable(implied, reason));
        }
    }

    /// Requires one of `capabilities`: at once if there is no real choice, and otherwise in
    /// [`Self::settle`].
    fn choose(&mut self, capabilities: &'static [Capability], reason: Reason, explicit: bool) {
        match (capabilities, self.best(capabilities)) {
            (&[only], _) => self.declare(only, reason, explicit),
            // Declaring it reports what the target lacks.
            (_, Some((cost, best))) if cost.impossible => self.declare(best, reason, explicit),
            (_, Some(_))
                if self.capability_choices.iter().all(|&(waiting, _)| waiting != capabilities) =>
            {
                self.capability_choices.push((capabilities, reason));
            }
            _ => {}
        }
    }

    /// Makes the choices that were put off, and lists what the module declares.
    pub fn settle(&mut self) -> Vec<Need> {
        for (capabilities, reason) in std::mem::take(&mut self.capability_choices) {
            if let Some((_, best)) = self.best(capabilities) {
                self.declare(best, reason, false);
            }
        }
        // Those with no alternative go first, as they may serve the others too.
        let mut choices = std::mem::take(&mut self.extension_choices);
        for forced in [true, false] {
            let now = choices.extract_if(.., |(needs, _)| !forced || needs.extensions().len() == 1);
            now.for_each(|(needs, reason)| self.settle_extension(needs, reason));
        }
        if let Some((last, reason)) = self.ceiling.filter(|&(last, _)| last < self.version) {
            self.fail_for(ErrorKind::RemovedAfter(last), reason);
        }
        // For OpenCL, `spirv-val` accepts these only after `ImageBasic`.
        self.declared.sort_by_key(|it| {
            matches!(it.capability, Capability::Sampled1D | Capability::SampledBuffer)
        });
        let capabilities = self.declared.iter().filter(|declared| !self.is_redundant(declared));
        let capabilities =
            capabilities.map(|it| it.reason.need(Requirement::Capability(it.capability)));
        let extensions =
            self.extensions.iter().map(|&(it, reason)| reason.need(Requirement::Extension(it)));
        let version =
            self.version_reason.map(|reason| reason.need(Requirement::Version(self.version)));
        capabilities.chain(extensions).chain(version).collect()
    }

    fn settle_extension(&mut self, needs: &Needs, reason: Reason) {
        let met = self.is_core(needs)
            || needs.extensions().iter().any(|&extension| self.has_extension(extension));
        let extension = self.allowed_extensions(needs).next();
        if let Some(extension) = extension.filter(|_| !met) {
            self.use_extension(extension, reason);
        }
    }

    /// Whether a needed capability can be left out of the module, because another covers it.
    fn is_redundant(&self, &Declared { capability, explicit, .. }: &Declared) -> bool {
        let implies_it = |other: &Declared| {
            other.capability != capability && other.capability.implies(capability)
        };
        (capability == Capability::Float16Buffer && self.enabled.contains(&Capability::Float16))
            || (!explicit && self.declared.iter().any(implies_it))
    }
}
