//! Records what each function uses, directly and through its calls.
//!
//! An entry point must list the variables that it reaches, and some of its execution modes depend
//! on the operations that it reaches. The writer notes these as it writes each function, and
//! [`Uses::propagate`] passes them up the call graph at the end.

use bitflags::bitflags;
use llspv_ir::{
    Constant, ConstantKind, EntityRef, Fault, Func, Global, Result, SecondaryMap, limits,
};
use llspv_passes::Reachability;
use llspv_spirv::{BuiltIn, Id};

use super::{Typed, Writer};

bitflags! {
    /// Facts about a function that hold for its callers too. Each bit above the named ones says
    /// that the function reads one builtin variable.
    #[derive(Clone, Copy, PartialEq, Eq, Default)]
    pub(crate) struct Traits: u64 {
        /// The function multiplies floats.
        const MULTIPLIES = 1;
        /// It adds or subtracts floats.
        const ADDS = 1 << 1;
        /// It has a multiplication that may not be contracted.
        const MULTIPLIES_STRICTLY = 1 << 2;
        /// It has an addition or a subtraction that may not be contracted.
        const ADDS_STRICTLY = 1 << 3;
        /// It uses the address of a global variable.
        const NAMES_GLOBALS = 1 << 4;
        /// It takes derivatives between the lanes of a quad, so its shader must say how quads are
        /// formed.
        const DERIVES = 1 << 5;
    }
}

impl Traits {
    /// Whether a driver might fuse two operations that must each be rounded. They need not be
    /// neighbours here: the driver inlines calls and promotes variables first.
    pub fn forbid_contraction(self) -> bool {
        self.contains(Self::MULTIPLIES_STRICTLY | Self::ADDS)
            || self.contains(Self::MULTIPLIES | Self::ADDS_STRICTLY)
    }

    /// Returns the bit for the builtin variable at `index`, if there are that many bits.
    fn of_builtin(index: usize) -> Option<Self> {
        1_u64
            .checked_shl(Self::all().bits().count_ones() + index as u32)
            .map(Self::from_bits_retain)
    }
}

/// What the functions that have been written use.
#[derive(Default)]
pub(crate) struct Uses {
    /// The global variables that have been declared.
    pub globals: Vec<(Global, Id)>,
    /// The traits of the function that is being written.
    pub traits: Traits,
    builtins: Vec<(BuiltIn, Typed)>,
    /// The callees of all functions. Each function's [`Summary`] has its range of them.
    callees: Vec<Func>,
    /// Likewise, the constants used that hold the address of a global variable.
    addresses: Vec<Constant>,
    functions: SecondaryMap<Func, Summary>,
    /// Where the open function's part of `callees` and `addresses` starts.
    starts: (usize, usize),
    /// The functions whose address is taken.
    indirect_targets: Vec<Func>,
    /// An imaginary function that calls all of `indirect_targets`. Each call through a pointer
    /// counts as a call of it.
    any_target: Option<Func>,
}

/// What one function uses.
#[derive(Clone, Default)]
struct Summary {
    traits: Traits,
    is_called: bool,
    callees: std::ops::Range<usize>,
    addresses: std::ops::Range<usize>,
}

/// The traits and the callees of a draft.
pub(super) struct Calls {
    traits: Traits,
    callees: Box<[Func]>,
    any_target: Option<Func>,
}

impl Uses {
    pub fn note_call(&mut self, callee: Func) {
        self.functions[callee].is_called = true;
        self.callees.push(callee);
    }

    pub fn note_indirect_target(&mut self, func: Func) {
        self.functions[func].is_called = true;
        self.indirect_targets.push(func);
    }

    /// Notes a call through a pointer. `unused` is an entity reference that no function has.
    pub fn note_indirect_call(&mut self, unused: Func) {
        self.any_target = Some(unused);
        self.callees.push(unused);
    }

    pub fn note_address(&mut self, constant: Constant) {
        self.traits |= Traits::NAMES_GLOBALS;
        self.addresses.push(constant);
    }

    /// Notes a use of a builtin variable and returns it, if it has been added.
    pub(super) fn note_builtin(&mut self, builtin: BuiltIn) -> Option<Typed> {
        let index = self.builtins.iter().position(|entry| entry.0 == builtin)?;
        self.traits |= Traits::of_builtin(index)?;
        Some(self.builtins[index].1)
    }

    /// Adds a builtin variable and notes a use of it; false if there is no bit left for it.
    pub(super) fn add_builtin(&mut self, builtin: BuiltIn, variable: Typed) -> bool {
        self.builtins.push((builtin, variable));
        self.note_builtin(builtin).is_some()
    }

    /// Takes what has been noted for a draft. Its variables are not included: they are noted when
    /// the draft's requests are met.
    pub(super) fn take_calls(&mut self) -> Calls {
        let callees = self.callees.drain(..).as_slice().into();
        Calls { traits: self.traits, callees, any_target: self.any_target.take() }
    }

    /// Notes the traits and the callees of a draft for the current function.
    pub(super) fn note_calls(&mut self, calls: &Calls) {
        self.traits |= calls.traits;
        self.any_target = self.any_target.or(calls.any_target);
        calls.callees.iter().for_each(|&callee| self.note_call(callee));
    }

    pub fn begin_function(&mut self) {
        self.traits = Traits::empty();
        self.starts = (self.callees.len(), self.addresses.len());
    }

    pub fn end_function(&mut self, func: Func) {
        let summary = &mut self.functions[func];
        summary.traits = self.traits;
        summary.callees = self.starts.0..self.callees.len();
        summary.addresses = self.starts.1..self.addresses.len();
    }

    /// Gives each function the traits of all that it calls. A function is revisited only when it
    /// gains a bit, which keeps this linear.
    pub fn propagate(&mut self) {
        if let Some(any_target) = self.any_target {
            self.begin_function();
            self.callees.append(&mut self.indirect_targets);
            // The pointer may also come from elsewhere.
            self.traits = Traits::all();
            self.end_function(any_target);
        }
        let mut calls: Vec<(Func, Func)> = Vec::with_capacity(self.callees.len());
        for (caller, summary) in self.functions.iter() {
            calls.extend(
                self.callees[summary.callees.clone()].iter().map(|&callee| (callee, caller)),
            );
        }
        calls.sort_unstable();
        calls.dedup();
        let mut changed: Vec<Func> = self.functions.keys().collect();
        while let Some(callee) = changed.pop() {
            let traits = self.functions[callee].traits;
            let first = calls.partition_point(|call| call.0.index() < callee.index());
            for &(_, caller) in calls[first..].iter().take_while(|call| call.0 == callee) {
                if !self.functions[caller].traits.contains(traits) {
                    self.functions[caller].traits |= traits;
                    changed.push(caller);
                }
            }
        }
    }

    pub fn traits_of(&self, func: Func) -> Traits {
        self.functions[func].traits
    }

    pub fn callees_of(&self, func: Func) -> &[Func] {
        &self.callees[self.functions[func].callees.clone()]
    }

    pub fn is_called(&self, func: Func) -> bool {
        self.functions[func].is_called
    }

    /// Returns the builtin variables that a function reads. [`Self::propagate`] must have run.
    pub fn builtins_of(&self, func: Func) -> impl Iterator<Item = Id> {
        let reads = move |index| {
            Traits::of_builtin(index).is_some_and(|bit| self.traits_of(func).contains(bit))
        };
        self.builtins
            .iter()
            .enumerate()
            .filter(move |(index, _)| reads(*index))
            .map(|(_, entry)| entry.1.id)
    }
}

/// A node in the graph of what uses what.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Function(Func),
    Global(Global),
    /// An aggregate or an expression that holds the address of a global variable.
    Constant(Constant),
}

impl Writer<'_> {
    /// Returns, for each of `roots`, the positions in `globals` of those that it reaches through
    /// calls and initializers. [`Uses::propagate`] must have run.
    pub fn globals_reached(&self, roots: &[Func], globals: &[Global]) -> Result<Vec<Vec<u32>>> {
        if globals.is_empty() {
            return Ok(vec![Vec::new(); roots.len()]);
        }
        let node_of = |constant| match self.module.constants[constant].kind {
            ConstantKind::Global(global) => Node::Global(global),
            _ => Node::Constant(constant),
        };
        let successors = |node, next: &mut Vec<Node>| {
            let follow = |part| next.extend(self.holds_address(part).then(|| node_of(part)));
            match node {
                Node::Global(global) => self.initializer(global).into_iter().for_each(follow),
                Node::Constant(constant) => self.module.constants.for_each_part(constant, follow),
                Node::Function(func) => {
                    let addresses = self.uses.functions[func].addresses.clone();
                    next.extend(self.uses.addresses[addresses].iter().copied().map(node_of));
                    let callees = self.uses.callees_of(func).iter().copied();
                    let matters = |&it: &_| self.uses.traits_of(it).contains(Traits::NAMES_GLOBALS);
                    next.extend(callees.filter(matters).map(Node::Function));
                }
            }
        };
        let graph = Reachability::from_roots(roots.iter().copied().map(Node::Function), successors);
        // Kernels can share what they reach, so the lists can grow with the square of the input.
        let uses = self.uses.callees.len() + self.uses.addresses.len();
        let most = limits::INTERFACE_VARIABLES + uses * limits::MODULE_EXPANSION_FACTOR;
        let targets: Vec<Node> = globals.iter().copied().map(Node::Global).collect();
        graph.targets_of_each_root(&targets, most).ok_or_else(|| {
            Fault::limit("the kernels reach too many global variables to list them")
                .note("before SPIR-V 1.4 a kernel does not list them")
        })
    }
}
