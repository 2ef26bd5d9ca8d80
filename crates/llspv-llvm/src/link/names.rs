//! The table that binds each name which the units share to one definition or declaration.

use llspv_ir::{Align, Fault, Linkage, Result, Visibility};
use rustc_hash::FxHashMap;

use super::blame;
use super::unit::{Head, Id, Unit};
use crate::opened::GlobalValue;

/// How firmly a value claims its name. A stronger one replaces a weaker, and of two equal ones the
/// first stays.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// An `extern_weak` declaration.
    WeakReference,
    Reference,
    /// A definition that serves only if no unit has another: it is `available_externally`, or in a
    /// comdat that was not chosen.
    Fallback,
    LinkOnce,
    Weak,
    /// Of two, the larger is stronger.
    Common,
    /// Two are a fault.
    Strong,
    /// The first stands for all, whose elements are joined.
    Appending,
}

impl Strength {
    pub fn of(head: Head) -> Self {
        match head.linkage {
            Linkage::ExternWeak => Self::WeakReference,
            _ if !head.is_defined => Self::Reference,
            Linkage::AvailableExternally => Self::Fallback,
            Linkage::LinkOnce | Linkage::LinkOnceOdr => Self::LinkOnce,
            Linkage::Weak | Linkage::WeakOdr => Self::Weak,
            Linkage::Common => Self::Common,
            Linkage::Appending => Self::Appending,
            Linkage::External | Linkage::Internal | Linkage::Private => Self::Strong,
        }
    }

    /// Whether the search for a definition is over.
    pub fn is_final(self) -> bool {
        self > Self::Fallback
    }
}

/// What a name stands for, and what all the values of that name say together.
pub(super) struct Binding {
    pub chosen: Id,
    pub strength: Strength,
    pub is_needed: bool,
    /// Whether `chosen` has been taken for want of a definition, and so has to stay.
    is_settled: bool,
    /// The narrowest visibility.
    pub visibility: Visibility,
    /// The greatest alignment that a variable is given.
    pub align: Option<Align>,
    /// Whether every variable is `constant`.
    pub is_constant: bool,
}

#[derive(Default)]
pub(super) struct Names(FxHashMap<Box<[u8]>, Binding>);

impl Names {
    /// Returns the binding for the name of a value, unless that is not shared or was never offered.
    pub fn get(&self, units: &[Unit], id: Id) -> Option<&Binding> {
        let unit = &units[id.unit];
        self.0.get(unit.name_of(id.value)).filter(|_| unit.is_shared(id.value))
    }

    /// Returns the value that a reference to `id` means in the linked module.
    pub fn resolve(&self, units: &[Unit], id: Id) -> Id {
        self.get(units, id).map_or(id, |binding| binding.chosen)
    }

    /// Ends the competition for the name of `id`, and returns the value that it is bound to.
    pub fn settle(&mut self, units: &[Unit], id: Id) -> Id {
        self.0.get_mut(units[id.unit].name_of(id.value)).map_or(id, |binding| {
            binding.is_settled = true;
            binding.chosen
        })
    }

    /// Lets a shared value compete for its name, and returns the binding. A library's definition
    /// never replaces another, nor conflicts with one.
    pub fn offer(&mut self, units: &[Unit], id: Id, strength: Strength) -> Result<&mut Binding> {
        let unit = &units[id.unit];
        let visibility = unit.head(id.value).visibility;
        let binding = self.0.entry(unit.name_of(id.value).into()).or_insert(Binding {
            chosen: id,
            strength,
            is_needed: false,
            is_settled: false,
            visibility,
            align: None,
            is_constant: true,
        });
        if binding.chosen != id && binding.yields_to(units, id, strength)? && !binding.is_settled {
            (binding.chosen, binding.strength) = (id, strength);
        }
        if !unit.is_library
            && (binding.visibility == Visibility::Default || visibility == Visibility::Hidden)
        {
            binding.visibility = visibility;
        }
        if let GlobalValue::Variable(global) = id.value {
            binding.align = binding.align.max(unit.module.globals[global].align);
            binding.is_constant &= unit.module.globals[global].is_constant;
        }
        Ok(binding)
    }
}

impl Binding {
    fn yields_to(&self, units: &[Unit], id: Id, strength: Strength) -> Result<bool> {
        use Strength::{Appending, Common, Fallback, Strong};
        let conflict = |complaint: &str| {
            let (name, other) = (units[id.unit].quote(id.value), units[self.chosen.unit].name);
            Err(blame(id, Fault::invalid(format!("{name} {complaint} {other}"))))
        };
        let size = |id: Id| match id.value {
            GlobalValue::Variable(global) => {
                let module = &units[id.unit].module;
                module.types.size(module.globals[global].value_type)
            }
            _ => 0,
        };
        match (self.strength, strength) {
            (Appending, Appending) => Ok(false),
            (Appending, new) if new >= Fallback => conflict("is not `appending` here, but is in"),
            (old, Appending) if old >= Fallback => conflict("is `appending` here, but not in"),
            (old, _) if old.is_final() && units[id.unit].is_library => Ok(false),
            (Strong, Strong) => conflict("is defined twice: here and in"),
            (Common, Common) => Ok(size(id) > size(self.chosen)),
            (old, new) => Ok(new > old),
        }
    }
}
