//! Gives a meaning to the address of a builtin variable, where code does more than load from it.
//!
//! An optimiser may merge the loads of two variables into one load through a `select`, and C++ may
//! pass a reference to one. But such a variable differs for each work item, and is in no memory
//! that the pointer's address space has. So its address becomes a number at the very end of the
//! address space, where no memory is. Each load that may see such a number tests for it, and then
//! reads from a private copy of the variables:
//!
//! ```text
//! %p = select i1 %c, ptr addrspace(1) @__spirv_BuiltInGlobalSize, ptr addrspace(1) %other
//! %x = load i64, ptr addrspace(1) %p
//!   =>
//! %p = select i1 %c, ptr addrspace(1) inttoptr (i64 -4096), ptr addrspace(1) %other
//! %offset = sub (ptrtoint %p), -4096
//! %x = load i64 from (%offset < 32 ? the copy + %offset : %p)
//! ```
//!
//! Which loads those are is found by following the addresses forwards, through the whole module and
//! without regard to the order of instructions. All of memory counts as one place.

use llspv_ir::{
    Access, Align, Body, Builder, CastOp, Constant, EntitySet, Fault, Func, Global, Inst,
    Intrinsic, Module, Op, PointeeRole, Predicate, Result, Rewrite, Rewriter, SecondaryMap, Site,
    Type, Value, ValueKind, Visit,
};
use llspv_passes::Substitution;
use rustc_hash::{FxHashMap, FxHashSet};

use super::variables;

/// The addresses are in the last so many bytes of an address space.
const RESERVED_BYTES: u64 = 4096;
/// The room for each variable, which is that of the largest: a vector of three `size_t`s.
const SLOT_BYTES: u64 = 32;

/// Returns the constants that are, or contain, the address of a builtin variable.
pub(super) fn mentions(
    module: &Module,
    is_builtin: &SecondaryMap<Global, bool>,
) -> EntitySet<Constant> {
    let mut found = EntitySet::new();
    for constant in module.constants.keys() {
        let mut mentions = module.constants.global(constant).is_some_and(|it| is_builtin[it]);
        module.constants.for_each_part(constant, |part| mentions |= found.contains(part));
        if mentions {
            found.insert(constant);
        }
    }
    found
}

/// Replaces each remaining address of a builtin variable, and guards what may read through it.
pub(super) fn replace(
    module: &mut Module,
    rewriter: &mut Rewriter,
    is_builtin: &SecondaryMap<Global, bool>,
    warnings: &mut Vec<Fault>,
) -> Result<()> {
    let flow = Flow::of(module, &mentions(module, is_builtin));
    let variables = flow.variables(module, is_builtin);
    let mut substitution = Substitution::default();
    for (slot, &global) in (0..).zip(&variables) {
        let (ty, offset) = (module.globals[global].value_type, slot * SLOT_BYTES);
        if !module.types.is_sized(ty)
            || module.types.size(ty) > SLOT_BYTES
            || offset >= RESERVED_BYTES
        {
            let message = "this builtin variable cannot have an address";
            return Err(Fault::unsupported(message).at(Site::Global(global)));
        }
        let old = module.global_address(global);
        let new = reserved_address(module, module.constants[old].ty, offset);
        substitution.constants.insert(old, new);
    }
    let readers = flow.readers(module, warnings)?;
    for func in module.functions.keys() {
        if let Some(readers) = readers.get(&func) {
            rewriter.rewrite(module, func, &mut Guard { readers, variables: &variables })?;
        }
    }
    substitution.apply(module)
}

/// Returns the address that is `offset` bytes into the reserved ones, as a pointer of type `ty`.
fn reserved_address(module: &mut Module, ty: Type, offset: u64) -> Constant {
    let integer = module.types.int(module.types.bits(ty) as u32);
    let bits = module.constants.number(&module.types, integer, offset.wrapping_sub(RESERVED_BYTES));
    module.constants.expr(ty, Op::cast(CastOp::IntToPtr, bits.into()), [])
}

/// Something that may hold an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    /// Every constant that has one.
    Constant,
    Value(Func, Inst),
    /// What a function returns.
    Result(Func),
    /// All of memory, and the arguments and results of calls through pointers.
    Memory,
}

/// Where the addresses may go.
struct Flow {
    mentions: EntitySet<Constant>,
    /// The holders that an address reaches without passing through memory.
    direct: FxHashSet<Holder>,
    /// All the holders that it reaches.
    reached: FxHashSet<Holder>,
    /// The constants with an address that code or an initializer uses.
    used: Vec<Constant>,
}

impl Flow {
    fn of(module: &Module, mentions: &EntitySet<Constant>) -> Self {
        let (direct, reached, used) = Default::default();
        let mut flow = Self { mentions: mentions.clone(), direct, reached, used };
        let mut edges = FxHashMap::<Holder, Vec<Holder>>::default();
        let mut used = Vec::new();
        for global in module.globals.values() {
            let value = global.initializer.filter(|&value| mentions.contains(value));
            if let Some(value) =
                value.filter(|_| !module.symbols[global.name].starts_with(b"llvm."))
            {
                used.push(value);
                edges.entry(Holder::Constant).or_default().push(Holder::Memory);
            }
        }
        let called_indirectly = functions_with_addresses(module);
        for (func, body) in module.bodies() {
            if called_indirectly.contains(func) {
                edges.entry(Holder::Result(func)).or_default().push(Holder::Memory);
                let params = body.params().map(|param| Holder::Value(func, param));
                edges.entry(Holder::Memory).or_default().extend(params);
            }
            for inst in body.insts.keys() {
                body.for_each_operand(inst, |value| {
                    used.extend(value.constant().filter(|&it| mentions.contains(it)));
                });
                flow.add_edges(module, func, body, inst, |from, to| {
                    edges.entry(from).or_default().push(to)
                });
            }
        }
        let search = |enters_memory: bool| {
            let (mut found, mut pending) = (FxHashSet::default(), vec![Holder::Constant]);
            while let Some(holder) = pending.pop() {
                if (enters_memory || holder != Holder::Memory) && found.insert(holder) {
                    pending.extend(edges.get(&holder).into_iter().flatten());
                }
            }
            found
        };
        (flow.direct, flow.reached, flow.used) = (search(false), search(true), used);
        flow
    }

    fn holder(&self, func: Func, value: Value) -> Option<Holder> {
        match value.kind() {
            ValueKind::Inst(inst) => Some(Holder::Value(func, inst)),
            ValueKind::Constant(it) => self.mentions.contains(it).then_some(Holder::Constant),
        }
    }

    /// Calls `edge` for each way in which an instruction may pass an address on.
    fn add_edges(
        &self,
        module: &Module,
        func: Func,
        body: &Body,
        inst: Inst,
        mut edge: impl FnMut(Holder, Holder),
    ) {
        let own = Holder::Value(func, inst);
        let mut pass = |value: Value, to| {
            self.holder(func, value).into_iter().for_each(|from| edge(from, to));
        };
        let source = match body[inst].op {
            Op::Load { .. } => Some(Holder::Memory),
            Op::Store { value, .. }
            | Op::AtomicRmw { value, .. }
            | Op::CmpXchg { new: value, .. } => {
                pass(value, Holder::Memory);
                Some(Holder::Memory)
            }
            Op::Gep { base, .. } => {
                pass(base, own);
                None
            }
            Op::Return { value } => {
                value.into_iter().for_each(|value| pass(value, Holder::Result(func)));
                None
            }
            Op::Compare { .. } => None,
            Op::Call { callee, args, .. } => {
                let callee = module.constants.function(callee);
                let target = callee.and_then(|it| Some((it, module.functions[it].body.as_ref()?)));
                let mut params = target
                    .map(|(callee, body)| body.params().map(move |it| Holder::Value(callee, it)));
                for &arg in &body[args] {
                    let param = params.as_mut().and_then(Iterator::next);
                    pass(arg, param.unwrap_or(if callee.is_some() { own } else { Holder::Memory }));
                }
                Some(callee.map_or(Holder::Memory, Holder::Result))
            }
            _ => {
                body.for_each_operand(inst, |value| pass(value, own));
                None
            }
        };
        source.into_iter().for_each(|source| edge(source, own));
    }

    /// Returns the builtin variables whose addresses are used, in the order of the module.
    fn variables(&self, module: &Module, is_builtin: &SecondaryMap<Global, bool>) -> Vec<Global> {
        let (mut pending, mut seen, mut found) = (self.used.clone(), EntitySet::new(), Vec::new());
        while let Some(constant) = pending.pop() {
            if !seen.contains(constant) {
                seen.insert(constant);
                found.extend(module.constants.global(constant).filter(|&it| is_builtin[it]));
                module.constants.for_each_part(constant, |part| pending.push(part));
            }
        }
        found.sort();
        found
    }

    /// Returns the loads and the copies that may read through an address.
    ///
    /// Nothing can guard the [`unguarded_arguments`] of a call. An address that gets there is an
    /// error. One that gets there only through memory may not do so at all, so that is a warning.
    fn readers(
        &self,
        module: &Module,
        warnings: &mut Vec<Fault>,
    ) -> Result<FxHashMap<Func, EntitySet<Inst>>> {
        let (mut readers, mut doubt) = (FxHashMap::<Func, EntitySet<Inst>>::default(), None);
        for (func, body) in module.bodies() {
            let is_in = |set: &FxHashSet<Holder>, value| {
                module.types.holds_pointer(body.type_of(&module.constants, value))
                    && self.holder(func, value).is_some_and(|holder| set.contains(&holder))
            };
            for (inst, data) in &body.insts {
                if source_of(module, body, data.op).is_some_and(|it| is_in(&self.reached, it)) {
                    readers.entry(func).or_default().insert(inst);
                }
                let site = Site::Inst(func, body.origin(inst).inst());
                if let Op::Store { pointer, .. }
                | Op::AtomicRmw { pointer, .. }
                | Op::CmpXchg { pointer, .. } = data.op
                    && self.holder(func, pointer) == Some(Holder::Constant)
                {
                    let message = "a builtin variable can only be loaded from";
                    return Err(Fault::unsupported(message).at(site));
                }
                for arg in unguarded_arguments(module, body, data.op) {
                    let fault = |message| {
                        Fault::unsupported(message).note("pass a copy of the variable").at(site)
                    };
                    if is_in(&self.direct, arg) {
                        return Err(fault(
                            "this call cannot read a builtin variable by its address",
                        ));
                    }
                    if doubt.is_none() && is_in(&self.reached, arg) {
                        doubt = Some(fault(
                            "memory holds the address of a builtin variable, which this call \
                             cannot read if it gets it",
                        ));
                    }
                }
            }
        }
        warnings.extend(doubt);
        Ok(readers)
    }
}

/// Returns the arguments of a call that it may read through, in code that is not in the module:
/// those that are `byval`, and all those of an import, a builtin or an intrinsic on masked lanes.
fn unguarded_arguments(module: &Module, body: &Body, op: Op) -> Vec<Value> {
    let Op::Call { callee, args, site, .. } = op else { return Vec::new() };
    let is_foreign = module.constants.function(callee).is_some_and(|callee| {
        let name = module.function_name(callee);
        module.functions[callee].body.is_none()
            && (module.intrinsic(callee).is_none()
                || ["llvm.masked.", "llvm.vp."].iter().any(|it| name.starts_with(it.as_bytes())))
    });
    let is_copied = |index| {
        let attributes = module.attributes.of_param(module.attributes[site].attributes, index);
        attributes.pointee_as(PointeeRole::ByVal).is_some()
    };
    let args = body[args].iter().enumerate();
    args.filter(|&(index, _)| is_foreign || is_copied(index)).map(|(_, &arg)| arg).collect()
}

/// Returns the functions that are used other than by being called.
fn functions_with_addresses(module: &Module) -> EntitySet<Func> {
    let mut found = EntitySet::new();
    let mut note = |value: Value| _ = module.constants.function(value).map(|it| found.insert(it));
    for constant in module.constants.keys() {
        module.constants.for_each_part(constant, |part| note(part.into()));
    }
    let initializers = module.globals.values().filter_map(|global| global.initializer);
    initializers.chain(module.aliases.values().map(|it| it.aliasee)).for_each(|it| note(it.into()));
    for (_, body) in module.bodies() {
        for (inst, data) in &body.insts {
            match data.op {
                Op::Call { args, .. } => body[args].iter().copied().for_each(&mut note),
                _ => body.for_each_operand(inst, &mut note),
            }
        }
    }
    found
}

/// Returns the pointer that a load or a copy reads through.
fn source_of(module: &Module, body: &Body, op: Op) -> Option<Value> {
    match op {
        Op::Load { pointer, .. } => Some(pointer),
        Op::Call { callee, args, .. } => {
            let intrinsic = module.intrinsic(module.constants.function(callee)?)?;
            let copies = matches!(
                intrinsic,
                Intrinsic::MemCpy | Intrinsic::MemCpyInline | Intrinsic::MemMove
            );
            body[args].get(1).copied().filter(|_| copies)
        }
        _ => None,
    }
}

/// Makes the `readers` of one function test their pointers.
struct Guard<'a> {
    readers: &'a EntitySet<Inst>,
    variables: &'a [Global],
}

impl Rewrite for Guard<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let pointer = source_of(b.module, &b.body, visit.op);
        let Some(pointer) = pointer.filter(|_| self.readers.contains(visit.inst)) else {
            return Ok(None);
        };
        let (size_type, bytes) = (b.size_type(pointer), self.variables.len() as u64 * SLOT_BYTES);
        let address = b.cast(CastOp::PtrToInt, pointer, size_type);
        let offset = b.add(address, RESERVED_BYTES);
        let is_builtin = b.compare(Predicate::Ult, offset, bytes);
        let [builtin, memory, join] = [(); 3].map(|()| b.label());
        b.branch(is_builtin, builtin, memory);

        b.begin(builtin);
        let table = b.module.types.array(Type::I8, bytes);
        let align = Align::covering(SLOT_BYTES);
        let copy = b.aligned_alloca(table, Some(align));
        for (slot, &global) in (0..).zip(self.variables) {
            let (value, place) =
                (variables::read(b, global), b.byte_offset(copy, slot * SLOT_BYTES));
            b.store(value, place, align);
        }
        let place = b.byte_offset(copy, offset);
        let from_copy = match visit.op {
            Op::Load { access, .. } => {
                b.load(visit.ty, place, Access::plain(access.align.min(align)))
            }
            Op::Call { args, .. } => {
                let mut args = b.body[args].to_vec();
                args[1] = place;
                b.call_intrinsic(Intrinsic::MemCpy, Type::VOID, &args)
            }
            _ => unreachable!("nothing else has a source"),
        };
        b.jump(join);

        b.begin(memory);
        let from_memory = b.push(visit.op, visit.ty);
        b.jump(join);

        b.begin(join);
        if visit.ty == Type::VOID {
            return Ok(Some(from_memory));
        }
        let phi = b.phi(visit.ty);
        b.incoming(phi, from_copy, builtin);
        b.incoming(phi, from_memory, memory);
        Ok(Some(phi))
    }
}
