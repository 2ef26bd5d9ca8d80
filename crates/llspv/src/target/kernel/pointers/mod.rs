//! Infers what each pointer points to, across the whole module.
//!
//! LLVM's pointers are opaque, but every pointer type in SPIR-V names its pointee. The writer casts
//! wherever a use needs another pointee, and each access states its own alignment, so a wrong guess
//! here costs an `OpBitcast` and never a wrong result. The aim is to need few casts. The pointee of
//! a parameter also promises an alignment, so [`parameters`] checks each of those before it is
//! used.
//!
//! The result goes into the IR, where pointer types become `TypedPointer`s, shown here with `*`:
//!
//! ```text
//! define internal void @f(ptr %p) {            ;  =>  %p is a float*
//!   %next = getelementptr i8, ptr %p, i64 4    ;      %next is a float*
//!   store float 1.0, ptr %next
//! ```
//!
//! A pointer that is left opaque points to `i8`, or to whatever its operation makes it point to.
//! The types of pointers inside aggregates are returned separately, as [`Slots`].
//!
//! The algorithm is unification-based inference over union-find, in the style of Steensgaard's
//! points-to analysis ("Points-to analysis in almost linear time", 1996), except that classes whose
//! pointees conflict stay apart. Earlier evidence therefore wins, in this order:
//!
//! 1. What is declared: the types of variables, and what signatures say (`declared`).
//! 2. What is loaded and stored through a pointer (`code`).
//! 3. Where a pointer flows: through phis, calls, returns and memory.
//! 4. The byte offsets that are taken from it.
//!
//! Two modules that are linked must agree on the types of their symbols. So an imported or exported
//! function is typed from its attributes and mangled name alone, and pointers in the aggregates
//! that such symbols expose point to `i8`.

mod classes;
mod code;
mod declared;
mod parameters;
mod untouched;

use std::cell::OnceCell;

use llspv_ir::{
    Constant, ConstantKind, EntitySet, Func, Global, Inst, Module, Op, Result, SecondaryMap, Type,
    TypeData,
};
use llspv_spirv::Target;
use rustc_hash::FxHashMap;

use crate::source::opencl::builtins::Builtins;
use crate::space;
use crate::target::spirv::writer::{Slots, is_linked};
use classes::{Class, Classes, Pointee};
use parameters::Accesses;

/// Gives the module's pointers their pointees, and returns those of the pointers in aggregates.
pub(crate) fn infer(module: &mut Module, builtins: &Builtins, target: &Target) -> Result<Slots> {
    let is_yielded = vec![false; module.types.keys().len()];
    // Room that stays unused costs nothing, whereas growing would copy these tables.
    let room = module.bodies().map(|(_, body)| body.insts.len()).sum::<usize>() / 2;
    let mut inference = Inference {
        module,
        builtins,
        classes: Classes::with_capacity(room),
        known: SecondaryMap::new(),
        slots: FxHashMap::default(),
        linked_types: EntitySet::new(),
        globals: SecondaryMap::new(),
        functions: SecondaryMap::new(),
        signature_classes: Vec::new(),
        origins: Vec::new(),
        values: SecondaryMap::new(),
        is_yielded,
        results: Vec::with_capacity(room),
        flows: Vec::new(),
        byte_offsets: Vec::with_capacity(room),
    };
    inference.declare_symbols(target);
    let mut visited = EntitySet::new();
    for global in inference.module.globals.keys() {
        inference.visit_initializer(global, &mut visited);
    }
    for func in inference.module.functions.keys() {
        inference.visit_function(func)?;
    }
    inference.solve();
    // Only a member of an aggregate can be a generic pointer that is merely pointed to.
    let generic = inference.module.types.pointer(space::GENERIC);
    let types = &inference.module.types;
    let is_member =
        types.keys().any(|ty| types.is_aggregate(ty) && types.parts(ty).any(|it| it == generic));
    let Inference { module, is_yielded, .. } = &mut inference;
    let mut is_untouched = |ty| untouched::is_untouched(module, builtins, target, is_yielded, ty);
    let stand_ins = (is_untouched(Type::DOUBLE), is_member && is_untouched(generic));
    let mut slots = inference.write_back();
    (slots.doubles_as_integers, slots.generic_pointers_as_global) = stand_ins;
    Ok(slots)
}

/// The state of inference over one module.
struct Inference<'a> {
    module: &'a mut Module,
    builtins: &'a Builtins,
    classes: Classes,
    /// The class of the pointers that are declared to point to each type.
    known: SecondaryMap<Type, Option<Class>>,
    slots: FxHashMap<(Type, u32), Class>,
    /// The types that other modules see. Pointers in them point to `i8`.
    linked_types: EntitySet<Type>,
    globals: SecondaryMap<Global, Option<Class>>,
    functions: SecondaryMap<Func, Signature>,
    /// For each function, the class of its result and then those of its parameters. An entry is
    /// `None` where nothing is inferred.
    signature_classes: Vec<Option<Class>>,
    /// What decides the pointee of each entry of `signature_classes`.
    origins: Vec<Origin>,
    /// The class of each instruction's result, in the function that is being visited.
    values: SecondaryMap<Inst, Option<Class>>,
    /// Whether any instruction has a result of each type, by its index.
    is_yielded: Vec<bool>,
    /// The instructions whose types are to be written back, grouped by function.
    results: Vec<(Func, Inst, Class)>,
    /// The pairs of classes to unify once every function has been visited.
    flows: Vec<(Class, Class)>,
    byte_offsets: Vec<ByteOffset>,
}

/// A function's range in [`Inference::signature_classes`].
#[derive(Clone, Copy, Default)]
struct Signature {
    start: usize,
    len: usize,
}

/// Where the pointee of a parameter comes from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// Another module or the runtime relies on it, so it cannot change.
    Fixed,
    /// The source language names it.
    Declared,
    Inferred,
}

/// A `getelementptr` that moves by a multiple of `stride` bytes.
struct ByteOffset {
    base: Class,
    result: Class,
    stride: u64,
}

impl Inference<'_> {
    /// Adds a class about which nothing is known.
    fn fresh(&mut self) -> Class {
        self.classes.add(Pointee::Unknown)
    }

    /// Returns the class of a pointer that is declared to point to `ty`.
    #[inline]
    fn pointing_to(&mut self, ty: Type) -> Class {
        self.known[ty].unwrap_or_else(|| self.first_pointing_to(ty))
    }

    /// Adds the class for [`Self::pointing_to`]. If `ty` is itself a pointer, the class is not
    /// shared, because each such pointer may point to something else.
    fn first_pointing_to(&mut self, ty: Type) -> Class {
        match self.module.types.address_space(ty) {
            Some(space) => {
                let inner = self.fresh();
                self.classes.add(Pointee::Pointer(space::canonical(space), inner))
            }
            None => *self.known[ty].insert(self.classes.add(Pointee::Type(ty))),
        }
    }

    /// Returns the class of the pointer that is member `index` of an aggregate type. All the
    /// elements of an array share one class.
    fn slot(&mut self, aggregate: Type, index: u64) -> Class {
        if self.linked_types.contains(aggregate) {
            return self.fresh();
        }
        let is_struct = matches!(self.module.types[aggregate], TypeData::Struct { .. });
        let field = if is_struct { index as u32 } else { 0 };
        *self.slots.entry((aggregate, field)).or_insert_with(|| self.classes.add(Pointee::Unknown))
    }

    fn is_pointer(&self, ty: Type) -> bool {
        self.module.types.address_space(ty).is_some()
    }

    /// Makes the classes of globals and signatures, and finds the types that other modules see.
    fn declare_symbols(&mut self, target: &Target) {
        let mut linked_types = Vec::new();
        for global in self.module.globals.keys() {
            let data = &self.module.globals[global];
            let (ty, is_linked) = (data.value_type, !data.linkage.is_local());
            if is_linked {
                linked_types.push(ty);
            }
            self.globals[global] =
                (!is_linked || !self.is_pointer(ty)).then(|| self.pointing_to(ty));
        }
        for func in self.module.functions.keys().filter(|&func| self.builtins.get(func).is_none()) {
            let is_linked = is_linked(&self.module.functions[func], target);
            let pointees = declared::parameter_pointees(self.module, func, is_linked);
            let (start, signature) =
                (self.signature_classes.len(), self.module.functions[func].signature);
            let parts: smallvec::SmallVec<[Type; 16]> =
                self.module.types.parts(signature).collect();
            for (index, &part) in parts.iter().enumerate() {
                let declared = index.checked_sub(1).and_then(|param| *pointees.get(param)?);
                let class = match declared {
                    // The pointer behind a linked `byval(ptr)` must stay a pointer to `i8`.
                    Some(ty) if is_linked => Some(self.classes.add(Pointee::Type(ty))),
                    Some(ty) => Some(self.pointing_to(ty)),
                    None => (!is_linked && self.is_pointer(part)).then(|| self.fresh()),
                };
                self.signature_classes.push(class);
                self.origins.push(match declared {
                    _ if is_linked || declared::is_block_kernel(self.module, func) => Origin::Fixed,
                    Some(_) => Origin::Declared,
                    None => Origin::Inferred,
                });
            }
            self.functions[func] = Signature { start, len: parts.len() };
            if is_linked {
                linked_types.extend(parts.into_iter().chain(pointees.into_iter().flatten()));
            }
        }
        while let Some(ty) = linked_types.pop() {
            if self.module.types.holds_pointer(ty) && self.linked_types.insert(ty) {
                linked_types.extend(self.module.types.parts(ty));
            }
        }
    }

    /// Returns the class of a function's result, which is part 0, or of a parameter. Returns `None`
    /// if that part's type is not inferred.
    fn signature_class(&self, func: Func, part: usize) -> Option<Class> {
        let Signature { start, len } = self.functions[func];
        *self.signature_classes[start..start + len].get(part)?
    }

    /// Records that the pointers in a global's initialiser flow into the global and its slots.
    fn visit_initializer(&mut self, global: Global, visited: &mut EntitySet<Constant>) {
        let Some(initializer) = self.module.globals[global].initializer else { return };
        if let Some(Pointee::Pointer(_, held)) =
            self.globals[global].map(|class| self.classes.pointee(class))
        {
            self.flows.extend(self.class_of_constant(initializer).map(|class| (held, class)));
        }
        let mut pending = vec![initializer];
        while let Some(constant) = pending.pop() {
            let data = &self.module.constants[constant];
            let ConstantKind::Aggregate(members) = &data.kind else { continue };
            if !self.module.types.holds_pointer(data.ty) || !visited.insert(constant) {
                continue;
            }
            let ty = data.ty;
            for (index, member) in (0..).zip(members.to_vec()) {
                if let Some(class) = self.class_of_constant(member) {
                    let slot = self.slot(ty, index);
                    self.flows.push((slot, class));
                }
                pending.push(member);
            }
        }
    }

    /// Returns the class of a global's address, looking through address space casts. Returns `None`
    /// for a constant that says nothing about its pointee, such as null.
    fn class_of_constant(&self, constant: Constant) -> Option<Class> {
        match &self.module.constants[constant].kind {
            ConstantKind::Global(global) => self.globals[*global],
            ConstantKind::Expr(expr) => match expr.op {
                Op::Cast { op: llspv_ir::CastOp::AddrSpaceCast, value, .. } => {
                    self.class_of_constant(value.constant()?)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Unifies along the flows, and then across each byte offset that is a whole number of
    /// pointees.
    fn solve(&mut self) {
        for &(a, b) in &self.flows {
            self.classes.unify(a, b);
        }
        // Types spread backwards from the accessed results to their bases, and then forwards to the
        // results that nothing accesses.
        let backward = self
            .byte_offsets
            .iter()
            .rev()
            .map(|offset| (offset.result, offset.base, offset.stride));
        let forward =
            self.byte_offsets.iter().map(|offset| (offset.base, offset.result, offset.stride));
        for (from, to, stride) in backward.chain(forward) {
            if self.classes.pointee(to) != Pointee::Unknown {
                continue;
            }
            let types = &self.module.types;
            let size = match self.classes.pointee(from) {
                Pointee::Type(ty) => types.size(ty),
                Pointee::Pointer(space, _) => {
                    u64::from(types.data_layout().pointer_bits(space) / 8)
                }
                Pointee::Unknown => continue,
            };
            if stride.is_multiple_of(size) {
                self.classes.unify(from, to);
            }
        }
    }

    /// Returns the pointer type `ty` with the pointee of `class`. Any other type is returned as it
    /// is.
    fn typed(&mut self, ty: Type, class: Class) -> Type {
        let Some(space) = self.module.types.address_space(ty) else { return ty };
        let pointee = self.classes.resolve(&mut self.module.types, class);
        self.module.types.typed_pointer(pointee, space::canonical(space))
    }

    /// Writes the inferred types into instructions, globals and signatures, and returns the slots.
    fn write_back(mut self) -> Slots {
        let accesses = OnceCell::new();
        for func in self.module.functions.keys() {
            self.write_back_signature(func, &accesses);
        }
        for results in std::mem::take(&mut self.results).chunk_by(|a, b| a.0 == b.0) {
            let func = results[0].0;
            let mut body = self.module.functions[func].body.take().expect("it was visited");
            for &(_, inst, class) in results {
                body.insts[inst].ty = self.typed(body[inst].ty, class);
            }
            self.module.functions[func].body = Some(body);
        }
        for global in self.module.globals.keys() {
            if let Some(class) = self.globals[global] {
                self.module.globals[global].value_type =
                    self.classes.resolve(&mut self.module.types, class);
            }
        }
        let slots = std::mem::take(&mut self.slots).into_iter();
        slots.filter_map(|(slot, class)| Some((slot, self.slot_type(slot, class)?))).collect()
    }

    fn write_back_signature(&mut self, func: Func, accesses: &OnceCell<Accesses>) {
        let Signature { start, len } = self.functions[func];
        if self.signature_classes[start..start + len].iter().all(Option::is_none) {
            return;
        }
        let mut signature = self.module.types[self.module.functions[func].signature].clone();
        if let TypeData::Function { result, params, .. } = &mut signature {
            for (part, ty) in std::iter::once(result).chain(params).enumerate() {
                let (Some(class), Some(space)) =
                    (self.signature_class(func, part), self.module.types.address_space(*ty))
                else {
                    continue;
                };
                let mut pointee = self.classes.resolve(&mut self.module.types, class);
                if let Some(index) = part.checked_sub(1)
                    && let origin @ (Origin::Declared | Origin::Inferred) =
                        self.origins[start + part]
                {
                    let is_declared = origin == Origin::Declared;
                    pointee = parameters::pointee(
                        self.module,
                        (func, index),
                        pointee,
                        is_declared,
                        accesses,
                    );
                }
                *ty = self.module.types.typed_pointer(pointee, space::canonical(space));
            }
        }
        self.module.functions[func].signature = self.module.types.intern(signature);
    }

    /// Returns the typed pointer for a slot. Returns `None` if it could make a recursive type that
    /// no forward pointer can break, which [`Slots`] forbids.
    fn slot_type(&mut self, (aggregate, field): (Type, u32), class: Class) -> Option<Type> {
        let pointer = self.typed(self.module.types.member(aggregate, field.into())?, class);
        let types = &self.module.types;
        let pointee = types.pointee(pointer)?;
        let innermost = std::iter::successors(Some(pointee), |&ty| types.pointee(ty)).last()?;
        let is_struct = |ty| matches!(types[ty], TypeData::Struct { .. });
        let may_recur = types.is_aggregate(innermost) && types.holds_pointer(innermost);
        (!may_recur || (is_struct(aggregate) && is_struct(pointee))).then_some(pointer)
    }
}
