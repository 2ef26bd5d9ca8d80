//! Rewrites pointers and handles for logical addressing.
//!
//! LLVM computes with addresses, whereas a Vulkan pointer is a path of indices into one typed
//! variable (an access chain). This pass follows each pointer and handle as a [`Place`], which is
//! an object and an offset in bytes, and builds a new path at each access:
//!
//! ```text
//! ; %h is the handle of a buffer of { float, i32 }.
//! %e = call ptr addrspace(11) @llvm.spv.resource.getpointer(target(...) %h, i32 %i)
//! %p = getelementptr i8, ptr addrspace(11) %e, i32 4
//! %x = load i32, ptr addrspace(11) %p
//!     =>
//! %p = getelementptr { [0 x { float, i32 }] }, ptr addrspace(11) @buffer,
//!     i32 0, i32 0, i32 %i, i32 1
//! %x = load i32, ptr addrspace(11) %p
//! ```
//!
//! A phi or a `select` of pointers or handles is called a *choice* here. Vulkan has none, so the
//! parts of the place go through it as integers, among them a tag that tells the objects apart. An
//! access that may be to several objects branches to each:
//!
//! ```text
//!                                            %tag = select i1 %c, i32 TAG_A, i32 TAG_B
//! %p = select i1 %c, ptr @a, ptr @b    =>    switch i32 %tag, label %a [ i32 TAG_B, label %b ]
//! store i32 1, ptr %p                     a: store i32 1, ptr @a ...
//!                                         b: store i32 1, ptr @b ...
//! ```
//!
//! Afterwards each load, store and atomic has the type that the variable holds there. Its pointer
//! is one `getelementptr` into the variable, built at the access itself, or else a pointer to a
//! texel. Each image and sampler is loaded where it is used, and no other pointer or handle is
//! left. Only an access at a device address, which a kernel may have, stays as it is.
//!
//! | Step | Modules |
//! |---|---|
//! | Find what a pointer designates | [`place`], [`offset`], [`points_to`] |
//! | Give each object a variable | [`variables`], [`initializers`] |
//! | Turn an offset into indices | [`chain`] |
//! | Rewrite loads, stores and atomics | [`access`], [`bits`], [`texels`] |
//! | Rewrite calls | [`calls`], [`copies`], [`cover`] |

mod access;
mod bits;
mod calls;
mod chain;
mod copies;
mod cover;
pub(super) mod initializers;
mod offset;
mod place;
mod points_to;
mod texels;
mod variables;

use llspv_ir::{
    BinaryOp, Body, Builder, CastOp, Constant, ConstantKind, Fault, Func, Global, Inst, Module, Op,
    Predicate, Result, Rewrite, Site, Symbol, Type, TypeData, Types, Value, Visit,
};
use rustc_hash::{FxHashMap, FxHashSet};

use self::bits::Joined;
use self::place::{HANDLE_WORDS, POINTER_WORDS, Place};
use self::points_to::PointsTo;
use self::variables::Variables;
use super::Shader;
use super::resources::{ConstantBuffers, Resources};
use crate::source::hlsl::intrinsics::Intrinsics;
use crate::space;
use llspv_passes::opaque::{Opaque, is_handle, is_pointer_or_handle};
use llspv_passes::{Context, nothing};

/// Runs the pass. It also makes the variables that stand for descriptors, and warns of handles that
/// are never bound.
///
/// An access may show that a variable needs another type than earlier accesses assumed. All
/// functions are then rewritten again from their old bodies, in a new *round*.
pub(super) fn resolve(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    let Shader { intrinsics, functions, buffers, bindings, has_16_bit_types, .. } = shader;
    let resources = Resources::of(module, intrinsics, functions, buffers)?;
    let functions = match &shader.kernels {
        Some(kernels) => &kernels.users_of_variables,
        None => &*functions,
    };
    let (opaque, mut variables) =
        (Opaque::except(module, space::DEVICE_ADDRESS), Variables::default());
    let mut unbound = FxHashSet::default();
    loop {
        let mut originals = Vec::with_capacity(functions.len());
        for &func in functions {
            let body = module.functions[func].body.take().expect("it is defined");
            let mut pass = Addresses {
                func,
                points_to: PointsTo::of(module, intrinsics, &resources, func, &body),
                intrinsics,
                resources: &resources,
                buffers,
                has_16_bit_types: *has_16_bit_types,
                opaque: &opaque,
                variables: &mut variables,
                places: FxHashMap::default(),
                types: FxHashMap::default(),
                joined: Joined::default(),
                unbound: &mut unbound,
                warnings: &mut cx.warnings,
            };
            let new = cx.rewriter.rebuild(module, func, &body, &mut pass);
            module.functions[func].body =
                Some(new.map_err(|fault| fault.at(Site::Function(func)))?);
            originals.push(body);
        }
        if variables.end_round() {
            *bindings = variables.finish(module, &resources)?;
            return Ok(());
        }
        for (&func, body) in functions.iter().zip(originals) {
            module.functions[func].body = Some(body);
        }
    }
}

/// The rewrite of one function in one round. In the new body, a pointer or a handle is an array of
/// words, as [`Place::pack`] makes it.
struct Addresses<'a> {
    func: Func,
    points_to: PointsTo,
    intrinsics: &'a mut Intrinsics,
    resources: &'a Resources,
    buffers: &'a ConstantBuffers,
    /// Whether the source may have 16-bit types, even if the optimiser has left none.
    has_16_bit_types: bool,
    opaque: &'a Opaque,
    variables: &'a mut Variables,
    /// The place of each pointer and handle of the old body, other than those with a class in
    /// `points_to`.
    places: FxHashMap<Inst, Place>,
    /// A cache of the new type of each aggregate that holds a handle.
    types: FxHashMap<Type, Type>,
    joined: Joined,
    /// The types of handle that have been reported as never bound, so that each is reported once.
    unbound: &'a mut FxHashSet<Type>,
    warnings: &'a mut Vec<Fault>,
}

impl Rewrite for Addresses<'_> {
    fn ty(&mut self, module: &mut Module, ty: Type) -> Result<Type> {
        if !self.opaque.occurs_in(ty) {
            return Ok(ty);
        }
        let words = match module.types[ty] {
            TypeData::Pointer(_) => POINTER_WORDS,
            TypeData::Target(_) => HANDLE_WORDS,
            _ if module.types.holds_pointer(ty) => {
                return Err(Fault::unsupported(
                    "a shader can have no vector or aggregate of pointers",
                ));
            }
            _ => return self.aggregate_type(module, ty),
        };
        Ok(module.types.array(Type::I32, words as u64))
    }

    fn constant(&mut self, b: &mut Builder, constant: Constant) -> Result<Value> {
        let old = b.module.constants[constant].ty;
        if !self.opaque.occurs_in(old) || b.module.constants.function(constant).is_some() {
            return Ok(constant.into());
        }
        let ty = self.ty(b.module, old)?;
        Ok(match b.module.constants[constant].kind.clone() {
            ConstantKind::Global(global) => self.place_of_global(b, global).pack(b, ty),
            ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => b.zero(ty),
            ConstantKind::Aggregate(members) => {
                b.spend(members.len() as u64)?;
                let members = members.iter().map(|&member| self.constant(b, member));
                let members = members.collect::<Result<Vec<_>>>()?;
                b.compose(ty, &members)
            }
            _ => return Err(Fault::unsupported("a shader cannot take the address of a function")),
        })
    }

    fn splits_phi(&self, types: &Types, ty: Type) -> bool {
        let most = POINTER_WORDS as u64;
        matches!(types[ty], TypeData::Array { element: Type::I32, len } if len <= most)
    }

    fn storage(&self, alloca: Inst) -> Option<Value> {
        self.variables.typed_local(self.func, alloca)
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let (old, types) = (visit.old[visit.inst], &b.module.types);
        let is_opaque =
            |value| self.opaque.occurs_in(visit.old.type_of(&b.module.constants, value));
        let is_pointer = types.address_space(old.ty).is_some();
        let place = match old.op {
            Op::Alloca { count, .. } if b.constant_bits(count) != Some(1) => {
                return Err(Fault::unsupported("a shader can have no array of a computed length"));
            }
            Op::Alloca { .. } => self.place_of_object(b, place::Object::Local(visit.inst)),
            Op::Gep { flags, source, base, .. } => {
                let Op::Gep { indices, .. } = visit.op else {
                    unreachable!("mapping keeps the operation")
                };
                let (mut place, indices) = (self.place(b, visit, base), b.body[indices].to_vec());
                place.offset.step(b, flags, source, &indices);
                place
            }
            Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. }
            | Op::Freeze { value }
                if is_pointer_or_handle(types, old.ty) =>
            {
                self.place(b, visit, value)
            }
            Op::Cast { value, .. } if is_pointer || is_opaque(value) => {
                return Err(Fault::unsupported(
                    "a shader cannot convert between pointers and integers",
                ));
            }
            Op::Select { .. } if is_pointer_or_handle(types, old.ty) => {
                return Ok(Some(select(b, visit)));
            }
            Op::Compare { lhs, .. } if is_opaque(lhs) => return Ok(Some(compare(b, visit))),
            Op::Call { .. } => return self.call(b, visit),
            Op::Store { pointer, value, .. }
                if let Some(global) = b.module.constants.global(pointer)
                    && self.buffers.is_handle(global) =>
            {
                return self
                    .check_constant_buffer_store(b, global, value)
                    .map(|()| Some(nothing(b)));
            }
            Op::Load { pointer, .. }
            | Op::Store { pointer, .. }
            | Op::AtomicRmw { pointer, .. }
            | Op::CmpXchg { pointer, .. }
                if is_opaque(pointer) =>
            {
                return self.access(b, visit, pointer).map(Some);
            }
            _ => return Ok(None),
        };
        Ok(Some(self.define(b, visit, place)))
    }
}

impl Addresses<'_> {
    /// Returns the new type of an aggregate, in which each handle is replaced by its words.
    fn aggregate_type(&mut self, module: &mut Module, ty: Type) -> Result<Type> {
        if let Some(&known) = self.types.get(&ty) {
            return Ok(known);
        }
        let parts: Vec<Type> = module.types.parts(ty).collect();
        let fields =
            parts.into_iter().map(|part| self.ty(module, part)).collect::<Result<Box<[_]>>>()?;
        let mapped = match module.types[ty] {
            TypeData::Array { len, .. } => module.types.array(fields[0], len),
            _ => {
                module.types.intern(TypeData::Struct { name: Symbol::EMPTY, packed: false, fields })
            }
        };
        Ok(*self.types.entry(ty).or_insert(mapped))
    }

    /// Checks a store to the global that holds a constant buffer's handle. The buffer's members are
    /// always read from one descriptor, so every store must be of that same handle.
    fn check_constant_buffer_store(
        &self,
        b: &Builder,
        global: Global,
        handle: Value,
    ) -> Result<()> {
        let bound = handle
            .inst()
            .and_then(|inst| Some((self.resources.bound.get(&(self.func, inst))?, inst)));
        match bound {
            Some((id, inst))
                if self.resources.by_global.get(&global) == Some(id)
                    && b.is_zero(self.places[&inst].descriptor) =>
            {
                Ok(())
            }
            _ => Err(Fault::unsupported("a constant buffer must always have the same handle")),
        }
    }

    /// Records the place that an instruction gives, and returns its words. They are poison for a
    /// pointer that is only accessed, because an access uses the recorded place.
    fn define(&mut self, b: &mut Builder, visit: Visit, place: Place) -> Value {
        let is_wanted = self.points_to.needs_words(visit.inst)
            || is_handle(&b.module.types, visit.old[visit.inst].ty);
        let value = if is_wanted { place.pack(b, visit.ty) } else { b.poison(visit.ty) };
        self.places.insert(visit.inst, place);
        value
    }
}

/// Selects between two pointers or handles, word by word.
fn select(b: &mut Builder, visit: Visit) -> Value {
    let Op::Select { condition, if_true, if_false, .. } = visit.op else {
        unreachable!("the caller has a select")
    };
    let pairs = b.members(if_true).into_iter().zip(b.members(if_false));
    let words: Vec<Value> = pairs.map(|(yes, no)| b.select(condition, yes, no)).collect();
    b.compose(visit.ty, &words)
}

/// Compares two pointers. Equality needs all their words. An order is defined only within one
/// object, so it compares just the offset, which is the last word.
fn compare(b: &mut Builder, visit: Visit) -> Value {
    let Op::Compare { predicate, lhs, rhs, .. } = visit.op else {
        unreachable!("the caller has a comparison")
    };
    let (lhs, rhs) = (b.members(lhs), b.members(rhs));
    let (op, first) = match predicate {
        Predicate::Eq => (BinaryOp::And, 0),
        Predicate::Ne => (BinaryOp::Or, 0),
        _ => (BinaryOp::And, POINTER_WORDS - 1),
    };
    let each: Vec<Value> =
        (first..POINTER_WORDS).map(|word| b.compare(predicate, lhs[word], rhs[word])).collect();
    each.into_iter().reduce(|all, one| b.binary(op, all, one)).expect("a pointer has words")
}

/// Returns the arguments of a call in the old body.
fn old_args(old: &Body, inst: Inst) -> &[Value] {
    match old[inst].op {
        Op::Call { args, .. } => &old[args],
        _ => &[],
    }
}
