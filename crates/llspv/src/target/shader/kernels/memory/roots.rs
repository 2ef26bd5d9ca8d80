//! Finds what each pointer of a function may point into, and which variables escape.
//!
//! A pointer is followed back through offsets and casts to its *root*. Phis and selects that feed one another
//! are merged into a class by union-find, as in Steensgaard's analysis (1996), and share one answer:
//!
//! ```text
//! %p = phi ptr [ %a, %entry ], [ %next, %loop ]       ; %p points into %a, which does not escape
//! %next = getelementptr float, ptr %p, i64 1
//! %q = select i1 %c, ptr addrspace(3) @b, ptr addrspace(3) @c       ; @b and @c escape
//! ```
//!
//! Memory is not followed. A pointer that comes from there may point to anything that has escaped.

use bitflags::bitflags;
use llspv_ir::{
    AddressSpace, Body, CastOp, Constant, ConstantKind, EntitySet, Global, Inst, Module, Op,
    SecondaryMap, Type, UnionFind, Value, entity_impl,
};
use rustc_hash::FxHashMap;

use crate::space;

/// A variable: an `alloca` of the function, or a global.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Object {
    Alloca(Inst),
    Global(Global),
}

bitflags! {
    /// The kinds of memory that a pointer may point into.
    #[derive(Clone, Copy, PartialEq, Default)]
    pub(super) struct Memories: u8 {
        const DEVICE = 1;
        const PRIVATE = 1 << 1;
        const LOCAL = 1 << 2;
    }
}

/// What a pointer points into.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Object(Object),
    /// Anything that has escaped in these memories. With none, the pointer is null or undefined.
    Any(Memories),
}

impl Default for Target {
    fn default() -> Self {
        Self::Any(Memories::empty())
    }
}

#[derive(Clone, Copy)]
enum Root {
    Known(Target),
    Choice(Class),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Class(u32);
entity_impl!(Class);

/// How a function uses a variable.
pub(super) struct Use {
    pub object: Object,
    pub escapes: bool,
    /// The type of the first load or store that is known to be to it.
    pub accessed_as: Option<Type>,
}

#[derive(Default)]
pub(super) struct Roots {
    /// Whether the private address space is a flat one.
    is_flat: bool,
    roots: SecondaryMap<Inst, Option<Root>>,
    classes: UnionFind<Class, Target>,
    /// The variables that the function names, in the order in which it does.
    pub uses: Vec<Use>,
    positions: FxHashMap<Object, usize>,
}

impl Roots {
    /// Analyses a body whose blocks each come after their dominators.
    pub fn of(module: &Module, body: &Body, is_flat: bool) -> Self {
        let mut this = Self { is_flat, ..Self::default() };
        let mut choices = Vec::new();
        for (inst, data) in &body.insts {
            let Some(space) = module.types.address_space(data.ty) else { continue };
            this.roots[inst] = Some(match data.op {
                Op::Alloca { .. } => {
                    Root::Known(Target::Object(this.note(Object::Alloca(inst)).object))
                }
                // A vector of one pointer is not followed.
                Op::Cast { value, .. }
                    if module.types.lanes(body.type_of(&module.constants, value)).is_some() =>
                {
                    Root::Known(Target::Any(this.memories(space)))
                }
                Op::Gep { base: value, .. }
                | Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. }
                | Op::Freeze { value } => this.root(module, value),
                Op::Phi { .. } | Op::Select { .. } => {
                    let class = this.classes.add(Target::default());
                    choices.push((inst, class));
                    Root::Choice(class)
                }
                _ => Root::Known(Target::Any(this.memories(space))),
            });
        }
        this.solve(module, body, &choices);
        let mut seen = EntitySet::new();
        for inst in body.insts.keys() {
            this.note_operands(module, body, inst, &mut seen);
        }
        this
    }

    /// Returns the memories that a pointer into this address space can reach.
    pub fn memories(&self, space: AddressSpace) -> Memories {
        match space::canonical(space) {
            space::GLOBAL | space::CONSTANT => Memories::DEVICE,
            space::LOCAL => Memories::LOCAL,
            space::PRIVATE if !self.is_flat => Memories::PRIVATE,
            _ => Memories::all(),
        }
    }

    pub fn target(&self, module: &Module, pointer: Value) -> Target {
        match self.root(module, pointer) {
            Root::Known(target) => target,
            Root::Choice(class) => self.classes[class],
        }
    }

    fn root(&self, module: &Module, pointer: Value) -> Root {
        let known = pointer.inst().and_then(|inst| self.roots[inst]);
        let global =
            || module.constants.global(pointer).map(|it| Target::Object(Object::Global(it)));
        known.unwrap_or_else(|| Root::Known(global().unwrap_or_default()))
    }

    fn note(&mut self, object: Object) -> &mut Use {
        let position = *self.positions.entry(object).or_insert_with(|| {
            self.uses.push(Use { object, escapes: false, accessed_as: None });
            self.uses.len() - 1
        });
        &mut self.uses[position]
    }

    /// Makes the variable that a target is escape, and returns the memories that the target is in.
    fn escape(&mut self, module: &Module, target: Target) -> Memories {
        match target {
            Target::Object(object) => {
                self.note(object).escapes = true;
                memory_of(module, object)
            }
            Target::Any(memories) => memories,
        }
    }

    /// Merges the choices that feed one another, and finds the target of each class.
    fn solve(&mut self, module: &Module, body: &Body, choices: &[(Inst, Class)]) {
        let mut inputs = Vec::new();
        for &(inst, class) in choices {
            body.for_each_operand(inst, |operand| match self.root(module, operand) {
                Root::Choice(other) => {
                    let (class, other) = (self.classes.root(class), self.classes.root(other));
                    self.classes.link(class.max(other), class.min(other));
                }
                Root::Known(target) => inputs.push((class, target)),
            });
        }
        for (class, input) in inputs.into_iter().filter(|input| input.1 != Target::default()) {
            let known = *self.classes.value(class);
            *self.classes.value(class) = match known == input || known == Target::default() {
                true => input,
                false => Target::Any(self.escape(module, known) | self.escape(module, input)),
            };
        }
        for class in self.classes.keys() {
            self.classes[class] = *self.classes.value(class);
        }
    }

    /// Notes the variables that an instruction names, and those that it lets escape. `seen` has the aggregates
    /// that have been searched for addresses.
    fn note_operands(
        &mut self,
        module: &Module,
        body: &Body,
        inst: Inst,
        seen: &mut EntitySet<Constant>,
    ) {
        let (types, data) = (&module.types, body[inst]);
        let (address, stored) = match data.op {
            Op::Load { pointer, .. } => (Some(pointer), None),
            Op::Store { pointer, value, .. }
            | Op::AtomicRmw { pointer, value, .. }
            | Op::CmpXchg { pointer, new: value, .. } => (Some(pointer), Some(value)),
            _ => (None, None),
        };
        if let Some(Target::Object(object)) = address.map(|it| self.target(module, it)) {
            let ty = stored.map_or(data.ty, |value| body.type_of(&module.constants, value));
            self.note(object).accessed_as.get_or_insert(ty);
        }
        let is_followed = match data.op {
            Op::Gep { .. }
            | Op::Cast { .. }
            | Op::Freeze { .. }
            | Op::Phi { .. }
            | Op::Select { .. } => types.address_space(data.ty).is_some(),
            op => matches!(op, Op::Compare { .. }),
        };
        // A constant may have a private copy here and a place in the module's data too. Only that
        // place is right to compare with a pointer from elsewhere.
        if let Op::Compare { lhs, rhs, .. } = data.op {
            let [first, second] = [lhs, rhs].map(|it| self.target(module, it));
            for pair in [(first, second), (second, first)] {
                if let (Target::Object(object), Target::Any(memories)) = pair
                    && memories.intersects(Memories::DEVICE & memory_of(module, object))
                {
                    self.note(object).escapes = true;
                }
            }
        }
        body.for_each_operand(inst, |operand| {
            if let Target::Object(object) = self.target(module, operand) {
                self.note(object).escapes |=
                    !is_followed && (address != Some(operand) || stored == address);
            } else if let Some(constant) =
                operand.constant().filter(|&it| !module.constants.is_literal(it))
            {
                let mut pending = vec![constant];
                while let Some(constant) = pending.pop() {
                    match module.constants[constant].kind {
                        ConstantKind::Global(global) => {
                            self.note(Object::Global(global)).escapes = true
                        }
                        _ if seen.insert(constant) => {
                            module.constants.for_each_part(constant, |part| pending.push(part))
                        }
                        _ => {}
                    }
                }
            }
        });
    }
}

/// Returns the memory that a variable is in if it escapes.
pub(super) fn memory_of(module: &Module, object: Object) -> Memories {
    match object {
        Object::Alloca(_) => Memories::PRIVATE,
        Object::Global(global) if module.globals[global].space == space::LOCAL => Memories::LOCAL,
        Object::Global(_) => Memories::DEVICE,
    }
}
