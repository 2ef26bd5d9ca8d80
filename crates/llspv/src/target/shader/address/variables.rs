//! Makes the SPIR-V variables that objects become.
//!
//! A variable shows its object in one [`View`]: as its own type wherever the accesses fit that, and
//! otherwise as an array of words. A buffer can have several views at once, as variables with the
//! same binding. Any other object has only one variable. So one access that does not fit turns it
//! into words altogether, and the functions are rewritten again in a new round.
//!
//! ```text
//! %v = alloca { float, float }                 %v = alloca [2 x i32]
//! store i16 %x, ptr %v                  =>     ; The low half of word 0 is replaced.
//! ```

use llspv_ir::{
    AddressSpace, Body, Builder, Fault, Func, Global, GlobalVariable, Inst, Module, Op, Result,
    Site, Type, TypeData, Value,
};
use rustc_hash::FxHashMap;

use super::place::{Object, Place};
use super::{Addresses, initializers};
use crate::source::hlsl::intrinsics::Spv;
use crate::space;
use crate::target::shader::Binding;
use crate::target::shader::layout::Layouts;
use crate::target::shader::resources::{Kind, ResourceId, Resources};

/// If this many rounds have not settled which objects must be words, all objects but resources and
/// inputs become words.
const MOST_ROUNDS: u32 = 4;
/// The size of one row of a constant buffer. It is the least stride that every device takes for an
/// array there, so such a buffer's words are grouped into vectors of this size.
const ROW: u64 = 16;

/// The type as which a variable shows an object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum View {
    /// The memory type of the object's own type.
    Typed,
    /// An array of this integer type, which is usually `i32`. Only a storage buffer can be viewed
    /// as `i16`. Once an atomic has asked for `i64` words of an object that is no buffer, the
    /// object has no other view.
    Words(Type),
}

/// The variables that have been made so far. It lasts through all rounds.
#[derive(Default)]
pub(super) struct Variables {
    layouts: Layouts,
    round: u32,
    /// Whether this round has changed the type of a variable, so that its code must be made again.
    has_changed: bool,
    /// The type of word of each object that is held as words. A local object is named together with
    /// its function.
    untyped: FxHashMap<(Object, Option<Func>), Type>,
    /// The new `alloca` of each local object.
    locals: FxHashMap<(Func, Object), Value>,
    /// The new type of each global that this round has used.
    globals: FxHashMap<Global, Type>,
    /// The variable of each view of a resource that has been tried.
    views: FxHashMap<(ResourceId, View), Global>,
    /// The variables among `views` that this round's code uses. Only these get a binding.
    used: FxHashMap<Global, ResourceId>,
}

/// An object as one view shows it, which is the start of an access chain.
pub(super) struct Root {
    pub variable: Value,
    pub variable_type: Type,
    /// The indices that lead from the variable to `ty`.
    pub path: Vec<Value>,
    pub ty: Type,
    pub space: AddressSpace,
}

impl Variables {
    /// Returns whether the round's code is final. If it is not, this prepares the next round.
    pub fn end_round(&mut self) -> bool {
        if self.has_changed {
            self.round += 1;
            self.locals.clear();
            self.globals.clear();
            self.used.clear();
        }
        !std::mem::take(&mut self.has_changed)
    }

    /// Returns the variable for an `alloca`, if it has one that shows it as its own type.
    pub fn typed_local(&self, func: Func, alloca: Inst) -> Option<Value> {
        let object = Object::Local(alloca);
        let is_typed =
            self.round < MOST_ROUNDS && !self.untyped.contains_key(&(object, Some(func)));
        self.locals.get(&(func, object)).copied().filter(|_| is_typed)
    }

    /// Gives the globals their new types and initialisers, and returns the binding of each
    /// descriptor's variable.
    pub fn finish(
        self,
        module: &mut Module,
        resources: &Resources,
    ) -> Result<FxHashMap<Global, Binding>> {
        let mut bytes_left = initializers::allowance(module);
        for global in module.globals.keys() {
            let Some(&held) = self.globals.get(&global) else { continue };
            let data = &module.globals[global];
            let (space, initializer) = (space_of(data.space), data.initializer);
            let initializer = initializer
                .map(|it| initializers::convert(module, it, held, &mut bytes_left))
                .transpose();
            let data = &mut module.globals[global];
            data.initializer = initializer.map_err(|fault| fault.at(Site::Global(global)))?;
            (data.value_type, data.space) = (held, space);
        }
        let numbers = resources.bindings(self.used.values().copied());
        let key = |id| (resources.get(id).0.set, resources.get(id).0.number);
        let mut sharers = FxHashMap::<_, (u32, bool)>::default();
        let is_writable = |id| resources.get(id).1.is_writable();
        for &id in self.used.values() {
            let entry = sharers.entry(key(id)).or_default();
            *entry = (entry.0 + 1, entry.1 || is_writable(id));
        }
        let binding = |(&global, &id): (&Global, &ResourceId)| {
            let (set, number) = (key(id).0, numbers[&key(id)]);
            let is_aliased = matches!(sharers[&key(id)], (2.., true));
            (global, Binding { set, number, is_writable: is_writable(id), is_aliased })
        };
        Ok(self.used.iter().map(binding).collect())
    }
}

/// Returns the address space of a global's variable. SPIR-V has one storage class for local
/// variables and another for private globals, so a global leaves address space 0.
fn space_of(declared: AddressSpace) -> AddressSpace {
    if declared == space::PRIVATE { space::SHADER_PRIVATE } else { declared }
}

/// Returns an array of `unit` that is large enough for a `ty`, and not empty.
fn words(module: &mut Module, ty: Type, unit: Type) -> Type {
    let count = module.types.size(ty).div_ceil(module.types.size(unit)).max(1);
    module.types.array(unit, count)
}

impl Addresses<'_> {
    /// Returns the variable for one view of an object, or `None` if the object has no such view.
    /// Asking for the words of a global or a local object changes its type for good.
    pub(super) fn root(
        &mut self,
        b: &mut Builder,
        old: &Body,
        object: Object,
        place: &Place,
        view: View,
    ) -> Result<Option<Root>> {
        let (declared, space) = match object {
            Object::Resource(id) => return Ok(self.descriptor(b, id, place, view)),
            Object::Global(global) => self
                .check_global(b.module, global)
                .map_err(|fault| fault.at(Site::Global(global)))?,
            Object::Local(inst) => {
                let Op::Alloca { allocated, .. } = old[inst].op else {
                    unreachable!("a local is an alloca")
                };
                (allocated, space::PRIVATE)
            }
        };
        if b.module.types.size(declared) > u64::from(u32::MAX) {
            return Err(Fault::limit("a shader's variable must be smaller than 4 GB"));
        }
        let variables = &mut *self.variables;
        let key = (object, matches!(object, Object::Local(_)).then_some(self.func));
        let typed = variables.layouts.memory_type(&mut b.module.types, declared);
        let may_be_typed = variables.round < MOST_ROUNDS || space == space::INPUT;
        let typed = typed.filter(|_| may_be_typed && !variables.untyped.contains_key(&key));
        let mut ty = match (view, typed) {
            (View::Typed, Some(typed)) => typed,
            (View::Words(wanted @ (Type::I32 | Type::I64)), _) if space != space::INPUT => {
                let unit = variables.untyped.entry(key).or_insert(Type::I32);
                let widens = wanted == Type::I64 && std::mem::replace(unit, wanted) != wanted;
                variables.has_changed |= typed.is_some() || widens;
                words(b.module, declared, *unit)
            }
            _ => return Ok(None),
        };
        let (mut path, mut variable_type) = (Vec::new(), ty);
        let variable = match object {
            Object::Global(global) => {
                // Only `OpConstantNull` may initialise group-shared memory, and the emitter writes
                // no scalar that way, so the variable is wrapped in a struct.
                let is_zeroed = space == space::LOCAL
                    && b.module.globals[global]
                        .initializer
                        .is_some_and(|it| b.module.constants.is_zero(it));
                if space == space::PUSH_CONSTANT || is_zeroed {
                    (variable_type, ty) = block(b, ty, &mut path);
                }
                variables.globals.insert(global, variable_type);
                let pointer = b.module.types.pointer(space);
                b.module.constants.intern(pointer, llspv_ir::ConstantKind::Global(global)).into()
            }
            _ => *variables.locals.entry((self.func, object)).or_insert_with(|| b.alloca(ty)),
        };
        Ok(Some(Root { variable, variable_type, path, ty, space }))
    }

    /// Returns the type that a global is declared with and the address space of its variable, or
    /// fails if a shader cannot have such a global.
    fn check_global(&self, module: &Module, global: Global) -> Result<(Type, AddressSpace)> {
        let data = &module.globals[global];
        let refusal = match (space_of(data.space), data.initializer) {
            _ if self.buffers.is_handle(global) => "the handle of a constant buffer cannot be read",
            // `localize-handle-globals` has replaced every such global that is supported.
            _ if self.opaque.occurs_in(data.value_type) => {
                "a global variable with a handle or a pointer must be private, and named directly"
            }
            (space::UNIFORM, _) => {
                "this is a member of no constant buffer that an entry point binds"
            }
            (space::SHADER_PRIVATE, None) => "a shader cannot import a variable",
            (space::INPUT | space::PUSH_CONSTANT, Some(_)) => {
                "a variable in this address space cannot be defined"
            }
            (
                space
                @ (space::SHADER_PRIVATE | space::LOCAL | space::INPUT | space::PUSH_CONSTANT),
                _,
            ) => {
                return Ok((data.value_type, space));
            }
            _ => "a shader has no variables in this address space",
        };
        Err(Fault::unsupported(refusal))
    }

    /// Returns the variable for one view of a resource, and declares it if it is new. The path
    /// leads to one image or sampler, or to the contents of one buffer.
    fn descriptor(
        &mut self,
        b: &mut Builder,
        id: ResourceId,
        place: &Place,
        view: View,
    ) -> Option<Root> {
        let (resource, kind) = self.resources.get(id);
        let mut path = Vec::new();
        if resource.count != 1 {
            let may_differ = place.is_chosen || self.resources.has_non_uniform_index;
            path.push(match may_differ && place.descriptor.inst().is_some() {
                true => {
                    self.intrinsics.call(b, Spv::NonUniformIndex, Type::I32, &[place.descriptor])
                }
                false => place.descriptor,
            });
        }
        let ((mut variable_type, ty), space) = match kind {
            Kind::Buffer { contents, space, .. } => {
                let held = self.contents(b.module, contents, space, view)?;
                (block(b, held, &mut path), space)
            }
            _ => ((resource.handle, resource.handle), space::CONSTANT),
        };
        if resource.count != 1 {
            variable_type = b.module.types.array(variable_type, resource.count.into());
        }
        let declare =
            || b.module.globals.push(GlobalVariable::new(resource.name, variable_type, space));
        let global = *self.variables.views.entry((id, view)).or_insert_with(declare);
        Some(Root {
            variable: b.module.global_address(global).into(),
            variable_type,
            path,
            ty,
            space,
        })
    }

    /// Returns the type of a buffer's contents in one view, or `None` if it has no such view.
    fn contents(
        &mut self,
        module: &mut Module,
        contents: Type,
        space: AddressSpace,
        view: View,
    ) -> Option<Type> {
        let layouts = &mut self.variables.layouts;
        match (view, &module.types[contents], space) {
            (View::Typed, &TypeData::Array { element, len: 0 }, space::STORAGE_BUFFER) => {
                let single = module.types.array(element, 1);
                let element = layouts.memory_type(&mut module.types, single)?;
                Some(module.types.array(module.types.member(element, 0)?, 0))
            }
            (View::Typed, ..) => layouts.memory_type(&mut module.types, contents),
            (View::Words(unit), _, space::STORAGE_BUFFER) => Some(module.types.array(unit, 0)),
            (View::Words(Type::I32), ..)
                if (1..=u64::from(u32::MAX) - ROW).contains(&module.types.size(contents)) =>
            {
                let row = module.types.vector(Type::I32, (ROW / 4) as u32);
                Some(words(module, contents, row))
            }
            _ => None,
        }
    }

    /// Records that the code uses a root. A view that was only tried gets no binding.
    pub(super) fn note_use(&mut self, b: &Builder, object: Object, root: &Root) {
        if let (Object::Resource(id), Some(global)) =
            (object, b.module.constants.global(root.variable))
        {
            self.variables.used.insert(global, id);
        }
    }
}

/// Wraps `ty` in a struct unless it is one, as SPIR-V requires of a `Block`, and adds the index of
/// the field to `path`. Returns the struct and `ty`.
fn block(b: &mut Builder, ty: Type, path: &mut Vec<Value>) -> (Type, Type) {
    if matches!(b.module.types[ty], TypeData::Struct { .. }) {
        return (ty, ty);
    }
    path.push(b.number(Type::I32, 0));
    (b.module.types.tuple(&[ty]), ty)
}
