//! Replaces the pointers and handles of one function by integers.
//!
//! Every pointer gets its address. One into a variable also gets a `getelementptr` from that variable, which
//! its accesses use. Most of the addresses of such pointers are then unused, and go.

use llspv_ir::{
    Access, Body, Builder, CastOp, Constant, ConstantKind, Fault, Flags, Inst, Instruction, Module,
    Op, Result, Rewrite, Symbol, Type, TypeData, Value, Visit,
};
use llspv_passes::expand::without_atomicity;
use llspv_passes::opaque::Opaque;
use llspv_passes::{Legality, nothing};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::device::at_offset;
use super::homes::{Home, Homes, held_as};
use super::roots::{Memories, Object, Roots, Target, memory_of};
use super::{LOCAL, PRIVATE, upper_word};
use crate::source::opencl::builtins::{self, device::refusal};
use crate::space;
use crate::target::shader::kernels::Kernels;
use crate::target::shader::kernels::instructions::is_cast;
use crate::target::shader::kernels::interface::{Launch, Specialized, Written};

/// Maps each type to the one that has an `i64` for each pointer and handle.
pub(super) struct Integers {
    opaque: Opaque,
    known: FxHashMap<Type, Type>,
}

impl Integers {
    pub fn new(opaque: Opaque) -> Self {
        Self { opaque, known: FxHashMap::default() }
    }

    pub fn of(&mut self, module: &mut Module, ty: Type) -> Type {
        if !self.opaque.occurs_in(ty) {
            return ty;
        }
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let mut data = module.types[ty].clone();
        data.parts_mut().for_each(|part| *part = self.of(module, *part));
        let mapped = match data {
            TypeData::Pointer(_) | TypeData::Target(_) => Type::I64,
            TypeData::Struct { packed, fields, .. } => {
                module.types.intern(TypeData::Struct { name: Symbol::EMPTY, packed, fields })
            }
            data => module.types.intern(data),
        };
        *self.known.entry(ty).or_insert(mapped)
    }
}

pub(super) struct Flatten<'a> {
    legality: &'a Legality,
    kernels: &'a mut Kernels,
    integers: &'a mut Integers,
    roots: &'a Roots,
    homes: Homes,
    /// The new pointer for each old one that is known to lead into a variable, other than through a choice.
    paths: FxHashMap<Inst, Value>,
    private_arena: Option<Value>,
}

impl<'a> Flatten<'a> {
    pub fn new(
        legality: &'a Legality,
        kernels: &'a mut Kernels,
        integers: &'a mut Integers,
        roots: &'a Roots,
        homes: Homes,
    ) -> Self {
        Self {
            legality,
            kernels,
            integers,
            roots,
            homes,
            paths: FxHashMap::default(),
            private_arena: None,
        }
    }

    /// Whether the new code may access any variable.
    pub fn has_variables(&self) -> bool {
        self.homes.homes.values().any(|home| !matches!(home, Home::Data(_)))
    }

    fn address_of(&mut self, b: &mut Builder, object: Object) -> Value {
        match self.homes.homes[&object] {
            Home::Variable { address, .. } | Home::Arena(address) => b.number(Type::I64, address),
            Home::Data(offset) => {
                let data =
                    self.kernels.instructions.address(b, Written::Launch(Launch::DataAddress));
                b.add(data, offset)
            }
            Home::AfterArguments(count) => {
                let arena = self.homes.local_arena.expect("the argument is in it");
                let size = self.kernels.sized_locals[&arena].clone();
                let mut start = b.number(Type::I32, size.fixed.into());
                for (position, &(index, align)) in size.arguments[..=count].iter().enumerate() {
                    let beyond = b.add(start, align.bytes() - 1);
                    start = b.and(beyond, !(align.bytes() - 1));
                    if position < count {
                        let bytes = self
                            .kernels
                            .instructions
                            .specialized(b, Specialized::LocalBytes(index));
                        start = b.add(start, bytes);
                    }
                }
                let start = b.zext(start, Type::I64);
                b.or(start, LOCAL << 32)
            }
        }
    }

    /// Returns the new pointer for an old one with this address, if it leads into a variable of its own.
    fn path(&mut self, b: &mut Builder, old: Value, address: Value) -> Option<Value> {
        let Target::Object(object) = self.roots.target(b.module, old) else { return None };
        let Home::Variable { global, .. } = self.homes.homes[&object] else { return None };
        let variable = match object {
            Object::Alloca(inst) => self.paths[&inst],
            Object::Global(_) => b.module.global_address(global?).into(),
        };
        Some(match old.inst() {
            Some(inst) => self
                .paths
                .get(&inst)
                .copied()
                .unwrap_or_else(|| at_lower_word(b, variable, address)),
            None => variable,
        })
    }

    /// Replaces a load, a store or an atomic, whose operands are new but for the address `old`.
    fn access(
        &mut self,
        b: &mut Builder,
        visit: Visit,
        old: Value,
        address: Value,
    ) -> Result<Value> {
        let accessed = match visit.old[visit.inst].op {
            Op::Store { value, .. } => visit.old.type_of(&b.module.constants, value),
            _ => visit.old[visit.inst].ty,
        };
        if let Some(pointer) = self.path(b, old, address) {
            return self.by_members(b, with_pointer(visit.op, pointer), accessed, false);
        }
        let space = b
            .module
            .types
            .address_space(visit.old.type_of(&b.module.constants, old))
            .unwrap_or_default();
        let memories = match self.roots.target(b.module, old) {
            Target::Object(object) => memory_of(b.module, object),
            Target::Any(memories) => memories & self.roots.memories(space) & self.homes.occupied(),
        };
        let rows = [(Memories::DEVICE, 0), (Memories::PRIVATE, PRIVATE), (Memories::LOCAL, LOCAL)];
        let tags = SmallVec::<[u64; 3]>::from_iter(
            rows.iter().filter(|row| memories.contains(row.0)).map(|row| row.1),
        );
        let selector = if tags.len() > 1 { upper_word(b, address) } else { address };
        b.cases(selector, &tags, visit.ty, |b, index| {
            let arena = match (tags[index], self.homes.local_arena) {
                (PRIVATE, _) => *self.private_arena.get_or_insert_with(|| {
                    let words =
                        b.module.types.array(Type::I32, self.homes.private_bytes.div_ceil(4));
                    b.alloca(words)
                }),
                (LOCAL, Some(arena)) => b.module.global_address(arena).into(),
                _ => return self.by_members(b, visit.op, accessed, true),
            };
            let pointer = at_lower_word(b, arena, address);
            self.by_members(b, with_pointer(visit.op, pointer), accessed, false)
        })
    }

    /// Builds an access whose value had the type `old`. An aggregate that held pointers is taken apart, since
    /// its new type may have another layout. The pointer is an address if the access is `on_device`.
    fn by_members(&mut self, b: &mut Builder, op: Op, old: Type, on_device: bool) -> Result<Value> {
        let ty = self.integers.of(b.module, old);
        let (Op::Load { pointer, access } | Op::Store { pointer, access, .. }) = op else {
            return self.whole(b, op, ty, on_device);
        };
        if ty == old || !b.module.types.is_aggregate(old) {
            return self.whole(b, op, ty, on_device);
        }
        let mut members = Vec::new();
        for (index, (member, offset)) in b.member_layout(old)?.into_iter().enumerate() {
            let (pointer, access) = match on_device {
                true => at_offset(b, pointer, access, offset),
                false => (
                    b.byte_offset(pointer, offset),
                    Access { align: access.align.at_offset(offset), ..access },
                ),
            };
            let op = match op {
                Op::Store { value, .. } => {
                    Op::Store { value: b.extract(value, index as u32), pointer, access }
                }
                _ => Op::Load { pointer, access },
            };
            members.push(self.by_members(b, op, member, on_device)?);
        }
        Ok(if matches!(op, Op::Load { .. }) { b.compose(ty, &members) } else { nothing(b) })
    }

    /// Builds an access to a value of type `ty`, which for a `cmpxchg` is that of its result.
    fn whole(&mut self, b: &mut Builder, op: Op, ty: Type, on_device: bool) -> Result<Value> {
        let (pointer, value, access) = match op {
            Op::Load { pointer, access } => (pointer, None, access),
            Op::Store { pointer, value, access }
            | Op::AtomicRmw { pointer, value, access, .. }
            | Op::CmpXchg { pointer, new: value, access, .. } => (pointer, Some(value), access),
            _ => unreachable!("the caller has an access"),
        };
        let result = if matches!(op, Op::Store { .. }) { Type::VOID } else { ty };
        if !on_device {
            let is_shared = b.module.types.address_space(b.type_of(pointer)) == Some(space::LOCAL);
            return Ok(if is_shared {
                b.push(op, result)
            } else {
                without_atomicity(b, self.legality, op, result)
            });
        }
        match value {
            _ if access.is_atomic() => {
                let pointer =
                    self.kernels.pointer(b, pointer, value.map_or(ty, |it| b.type_of(it)));
                Ok(b.push(with_pointer(op, pointer), result))
            }
            Some(value) => self.kernels.store(b, pointer, value, access).map(|()| nothing(b)),
            None => self.kernels.load(b, pointer, ty, access),
        }
    }

    /// Returns the replacement for a call, or `None` if it stays as it is.
    fn call(
        &mut self,
        b: &mut Builder,
        visit: Visit,
        callee: Value,
        args: &[Value],
    ) -> Result<Option<Value>> {
        let Some(func) = b.module.constants.function(callee) else {
            return Err(Fault::unsupported("Vulkan has no inline assembly"));
        };
        let module = &mut *b.module;
        if self.kernels.instructions.get(func).is_some() || module.intrinsic(func).is_some() {
            return Ok(None);
        }
        if module.functions[func].body.is_some() {
            let Op::Call { site, .. } = visit.op else { unreachable!("the caller has a call") };
            let is_changed = module.attributes[site].signature != module.functions[func].signature;
            return Ok(is_changed.then(|| b.call(func, args)));
        }
        if is_cast(module, func) {
            return Ok(Some(b.zext(args[0], visit.ty)));
        }
        if let Some(builtin) = builtins::find(module, &mut Vec::new()).get(func) {
            return Err(refusal(module, func, builtin, self.legality.name));
        }
        let name = module.function_name(func);
        if name.starts_with(b"llvm.") {
            return Err(llspv_ir::RefusedIntrinsics::fault(name));
        }
        let message = format!(
            "`{}` is not defined, and a module for Vulkan can import nothing",
            name.escape_ascii()
        );
        Err(Fault::unsupported(message).note("`--link` or `--library` adds its definition"))
    }
}

impl Rewrite for Flatten<'_> {
    fn ty(&mut self, module: &mut Module, ty: Type) -> Result<Type> {
        Ok(self.integers.of(module, ty))
    }

    fn constant(&mut self, b: &mut Builder, constant: Constant) -> Result<Value> {
        let old = b.module.constants[constant].ty;
        let (ty, kind) = (self.integers.of(b.module, old), &b.module.constants[constant].kind);
        Ok(match *kind {
            _ if ty == old => constant.into(),
            ConstantKind::Function(_) | ConstantKind::InlineAsm(_) => constant.into(),
            ConstantKind::Global(global) => self.address_of(b, Object::Global(global)),
            ConstantKind::Zero => b.zero(ty),
            ConstantKind::Undef => b.module.constants.undef(ty).into(),
            ConstantKind::Poison => b.poison(ty),
            ConstantKind::Aggregate(ref members) => {
                let members = members.clone();
                b.spend(members.len() as u64)?;
                let members = members
                    .iter()
                    .map(|&member| self.constant(b, member))
                    .collect::<Result<Vec<_>>>()?;
                b.compose(ty, &members)
            }
            _ => return Err(Fault::unsupported("Vulkan has no such constant address")),
        })
    }

    fn count_unchanged(&self, module: &Module, old: &Body, next: &[Instruction]) -> usize {
        let is_plain =
            |value| !self.integers.opaque.occurs_in(old.type_of(&module.constants, value));
        let is_unchanged = |it: &&Instruction| match it.op {
            Op::Binary { .. } | Op::FNeg { .. } => true,
            Op::Cast { value, .. }
            | Op::Compare { lhs: value, .. }
            | Op::Select { if_true: value, .. } => {
                is_plain(value) && !self.integers.opaque.occurs_in(it.ty)
            }
            Op::ExtractElement { vector, .. }
            | Op::InsertElement { vector, .. }
            | Op::ShuffleVector { first: vector, .. } => is_plain(vector),
            _ => false,
        };
        next.iter().take_while(is_unchanged).count()
    }

    fn storage(&self, alloca: Inst) -> Option<Value> {
        self.paths
            .get(&alloca)
            .copied()
            .filter(|_| self.homes.homes.contains_key(&Object::Alloca(alloca)))
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let old = visit.old[visit.inst];
        let mut names_function = false;
        if !matches!(old.op, Op::Call { .. }) {
            visit.old.for_each_operand(visit.inst, |it| {
                names_function |= b.module.constants.function(it).is_some()
            });
        }
        if names_function {
            return Err(Fault::unsupported("Vulkan cannot take the address of this function"));
        }
        Ok(Some(match (old.op, visit.op) {
            (Op::Alloca { allocated, count, align }, _) => {
                if b.constant_bits(count) != Some(1) {
                    return Err(Fault::unsupported("Vulkan has no array of a computed length"));
                }
                let object = Object::Alloca(visit.inst);
                if let Home::Variable { .. } = self.homes.homes[&object] {
                    let held = held_as(b.module, self.kernels, allocated);
                    self.paths.insert(visit.inst, b.aligned_alloca(held, Some(align)));
                }
                self.address_of(b, object)
            }
            (Op::Gep { base: old_base, .. }, Op::Gep { flags, source, base, indices }) => {
                let indices = SmallVec::<[Value; 4]>::from_slice(&b.body[indices]);
                let Some(lanes) = b.module.types.lanes(visit.ty) else {
                    if let Some(from) = self.path(b, old_base, base) {
                        self.paths.insert(visit.inst, b.gep(flags, source, from, &indices));
                    }
                    return Ok(Some(offset(b, base, source, &indices)));
                };
                b.reserve(lanes.into())?;
                let addresses = Vec::from_iter((0..lanes).map(|lane| {
                    let (base, indices) = (b.in_lane(&[base], lane)[0], b.in_lane(&indices, lane));
                    offset(b, base, source, &indices)
                }));
                b.compose(visit.ty, &addresses)
            }
            (Op::Cast { value: source, .. }, Op::Cast { op, value, .. }) => {
                if let Some(&path) = source.inst().and_then(|it| self.paths.get(&it)) {
                    self.paths.insert(visit.inst, path);
                }
                match op {
                    CastOp::AddrSpaceCast => value,
                    CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr => {
                        b.zext(value, visit.ty)
                    }
                    _ if b.type_of(value) == visit.ty => value,
                    _ => return Ok(None),
                }
            }
            (Op::Load { pointer: old, .. }, Op::Load { pointer, .. })
            | (Op::Store { pointer: old, .. }, Op::Store { pointer, .. })
            | (Op::AtomicRmw { pointer: old, .. }, Op::AtomicRmw { pointer, .. })
            | (Op::CmpXchg { pointer: old, .. }, Op::CmpXchg { pointer, .. }) => {
                self.access(b, visit, old, pointer)?
            }
            (_, Op::Call { callee, args, .. }) => {
                let args = SmallVec::<[Value; 8]>::from_slice(&b.body[args]);
                return self.call(b, visit, callee, &args);
            }
            (_, Op::VaArg { .. }) => return Err(Fault::unsupported("`va_arg` is not supported")),
            _ => return Ok(None),
        }))
    }
}

/// Computes the address that a `getelementptr` gives.
fn offset(b: &mut Builder, base: Value, source: Type, indices: &[Value]) -> Value {
    let (constant, terms) = b.module.offset_terms(source, indices);
    let sum = terms.into_iter().fold(base, |sum, (index, scale)| {
        let index = b.sext(index, Type::I64);
        let bytes = if scale.is_power_of_two() {
            b.shl(index, u64::from(scale.ilog2()))
        } else {
            b.mul(index, scale)
        };
        b.add(sum, bytes)
    });
    b.add(sum, constant.cast_unsigned())
}

/// Returns the pointer that is as far into a variable as the lower word of an address says.
fn at_lower_word(b: &mut Builder, variable: Value, address: Value) -> Value {
    let offset = b.trunc(address, Type::I32);
    b.gep(Flags::empty(), Type::I8, variable, &[offset])
}

fn with_pointer(mut op: Op, new: Value) -> Op {
    if let Op::Load { pointer, .. }
    | Op::Store { pointer, .. }
    | Op::AtomicRmw { pointer, .. }
    | Op::CmpXchg { pointer, .. } = &mut op
    {
        *pointer = new;
    }
    op
}
