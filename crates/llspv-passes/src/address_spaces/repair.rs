//! Rewrites the code to match the solution.
//!
//! Each result first gets its new type in place, which leaves the body ill-typed. The rewrite then
//! converts each operand to what its use needs. The casts of the input become such conversions too,
//! and so mostly vanish.
//!
//! A body that only loads from tables which have moved needs no conversion. It gets the new
//! addresses in place, and is not rewritten.

use llspv_ir::{
    Body, Builder, CastOp, Constant, Fault, Func, Inst, Instruction, Module, Op, Result, Rewrite,
    SecondaryMap, Site, Type, Value, ValueKind, Visit,
};
use rustc_hash::FxHashMap;

use super::calls::ADVICE;
use super::casts::convert;
use super::flows::Flows;
use super::retype::Retyped;
use crate::{AddressSpaces, Context, KnownFunctions};

pub(super) fn apply(
    module: &mut Module,
    cx: &mut Context,
    flows: &Flows,
    retyped: &Retyped,
) -> Result<()> {
    let mut repair = Repair {
        flows,
        retyped,
        spaces: flows.scope.spaces,
        known: cx.known,
        has_generic_pointers: cx.legality.generic_pointers,
        overloads: FxHashMap::default(),
        func: Func::from_u32(0),
        declared: Vec::new(),
        variables: SecondaryMap::new(),
        is_wrapper: false,
        loses_result: false,
    };
    let wrapped = FxHashMap::from_iter(retyped.wrappers.iter().copied());
    for func in Vec::from_iter(module.bodies().map(|(func, _)| func)) {
        repair.is_wrapper = wrapped.contains_key(&func);
        if !repair.set_types(module, func) {
            continue;
        }
        let site = Site::Function(wrapped.get(&func).copied().unwrap_or(func));
        cx.rewriter.rewrite(module, func, &mut repair).map_err(|mut fault| {
            fault.site = if repair.is_wrapper { site } else { fault.site };
            fault
        })?;
        if std::mem::take(&mut repair.loses_result) {
            let message = "other modules cannot use this function's result: they take it for a \
                           private pointer, but it may point to other memory";
            cx.warnings.push(Fault::unsupported(message).note(ADVICE).at(site));
        }
    }
    Ok(())
}

pub(super) struct Repair<'a> {
    flows: &'a Flows,
    pub retyped: &'a Retyped,
    pub spaces: AddressSpaces,
    pub known: KnownFunctions,
    pub has_generic_pointers: bool,
    /// The overload of each builtin for each new type, if it has one.
    pub overloads: FxHashMap<(Func, Type), Option<Func>>,
    /// The function that is being rewritten, to which the other fields belong.
    pub func: Func,
    /// The type that each instruction had in the input.
    declared: Vec<Type>,
    /// The new type of the pointer in each variable that only holds one.
    variables: SecondaryMap<Inst, Option<Type>>,
    pub is_wrapper: bool,
    /// Whether a wrapper returns a pointer as a private one that may not be.
    pub loses_result: bool,
}

impl Repair<'_> {
    /// Gives each result of a function its new type. Returns whether it must be rewritten, and
    /// otherwise gives it its new constants too.
    fn set_types(&mut self, module: &mut Module, func: Func) -> bool {
        let (flows, retyped) = (self.flows, self.retyped);
        let mut body = module.functions[func].body.take().expect("it is a definition");
        self.func = func;
        self.declared.clear();
        self.declared.extend(body.insts.values().map(|data| data.ty));
        self.variables.clear();
        let mut changes = self.is_wrapper || retyped.signatures[func].is_some();
        if !self.is_wrapper {
            let nodes = &flows.functions[func];
            for &(alloca, node) in &nodes.variables {
                self.variables[alloca] = Some(module.types.pointer(flows.graph.space(node)));
                changes |= flows.graph.changes(node);
            }
            for (inst, data) in &mut body.insts {
                let old = data.ty;
                data.ty = retyped.value_type(module, flows, old, nodes.values[inst]);
                changes |= retyped.in_heap(old) != old;
            }
        }
        changes = changes || !self.repair_in_place(module, &mut body);
        module.functions[func].body = Some(body);
        changes
    }

    /// Gives a body its new constants, if that makes it well typed. Otherwise it changes nothing,
    /// and returns false.
    fn repair_in_place(&self, module: &Module, body: &mut Body) -> bool {
        let (retyped, constants) = (self.retyped, &module.constants);
        let new = |value: Value| value.constant().map_or(value, |it| retyped.constant(it).into());
        let changes = |value: Value| match value.kind() {
            ValueKind::Inst(inst) => body[inst].ty != self.declared_type(module, value),
            ValueKind::Constant(it) => {
                new(value) != value || retyped.in_heap(constants[it].ty) != constants[it].ty
            }
        };
        let mut affected = Vec::new();
        for (inst, &Instruction { op, ty }) in &body.insts {
            let mut is_affected = changes(inst.into());
            match op {
                Op::Cast { op: CastOp::AddrSpaceCast, .. } if self.flows.scope.narrows => {
                    return false;
                }
                Op::Call { callee, args, .. } if let Some(callee) = constants.function(callee) => {
                    is_affected |= retyped.signatures[callee].is_some()
                        || body[args].iter().copied().any(changes);
                }
                _ => body.for_each_operand(inst, |operand| is_affected |= changes(operand)),
            }
            if !is_affected {
                continue;
            }
            // The pointers that a result is made from must have moved with it.
            let mut fits = match op {
                Op::Load { .. } => !changes(inst.into()),
                Op::Gep { source, .. } => retyped.in_heap(source) == source,
                Op::Phi { .. } | Op::Select { .. } => true,
                _ => false,
            };
            body.for_each_operand(inst, |operand| {
                let (old, own) =
                    (self.declared_type(module, operand), body.type_of(constants, new(operand)));
                let is_free = matches!(op, Op::Load { .. }) || !module.types.holds_pointer(old);
                fits &= retyped.in_heap(old) == old && (is_free || own == ty);
            });
            if !fits {
                return false;
            }
            affected.push(inst);
        }
        body.is_plain &= affected.is_empty();
        affected.into_iter().for_each(|inst| body.map_operands(inst, new));
        true
    }

    /// Returns the type that an operand of the old body had in the input.
    pub fn declared_type(&self, module: &Module, old: Value) -> Type {
        match old.kind() {
            ValueKind::Inst(inst) => self.declared[inst.as_u32() as usize],
            ValueKind::Constant(constant) => module.constants[constant].ty,
        }
    }

    pub fn convert(&self, b: &mut Builder, value: Value, to: Type) -> Value {
        convert(b, self.spaces, value, to)
    }

    /// Converts a new operand to the type that its `old` form has in the heap.
    fn to_heap(&self, b: &mut Builder, value: Value, old: Value) -> Value {
        let to = self.retyped.in_heap(self.declared_type(b.module, old));
        self.convert(b, value, to)
    }

    /// Converts an operand that is a pointer to the address space of `ty`.
    fn to_space_of(&self, b: &mut Builder, value: Value, ty: Type) -> Value {
        let (from, types) = (b.type_of(value), &mut b.module.types);
        if !(types.holds_pointer(from) && types.holds_pointer(ty)) || types.is_aggregate(ty) {
            return value;
        }
        let to = types.shaped_like(types.scalar(ty), from);
        self.convert(b, value, to)
    }

    /// Returns what becomes of an `addrspacecast` of `value`, which was `old` in the input.
    fn cast(&self, b: &mut Builder, value: Value, old: Value, visit: Visit) -> Value {
        let [from, to] = [old, visit.inst.into()].map(|it| self.declared_type(b.module, it));
        if self.flows.scope.follows_cast(&b.module.types, from, to) {
            return self.convert(b, value, visit.ty);
        }
        let value = self.convert(b, value, from);
        let cast = b.cast(CastOp::AddrSpaceCast, value, to);
        self.convert(b, cast, visit.ty)
    }

    /// Returns the type in which two pointers are compared.
    fn common_type(&self, b: &mut Builder, sides: [Value; 2]) -> Type {
        let types = sides.map(|side| b.type_of(side));
        let is_constant =
            |&ty: &Type| b.module.types.address_space(ty) == Some(self.spaces.constant);
        match sides.map(|side| b.is_zero(side)) {
            [true, _] => types[1],
            [_, true] => types[0],
            _ if types[0] == types[1] => types[0],
            // Only null is compared with a constant pointer without being one.
            _ => types.into_iter().find(is_constant).unwrap_or_else(|| {
                let generic = b.module.types.pointer(self.spaces.generic);
                b.module.types.shaped_like(generic, types[0])
            }),
        }
    }
}

impl Rewrite for Repair<'_> {
    fn constant(&mut self, _: &mut Builder, constant: Constant) -> Result<Value> {
        Ok(self.retyped.constant(constant).into())
    }

    fn phi_input(&mut self, b: &mut Builder, phi: Instruction, input: Value) -> Result<Value> {
        Ok(self.convert(b, input, phi.ty))
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Visit { mut op, ty, .. } = visit;
        match (&mut op, visit.old[visit.inst].op) {
            (Op::Alloca { allocated, .. }, _) => {
                let held = self.variables[visit.inst];
                let held = held.filter(|_| b.module.types.address_space(*allocated).is_some());
                *allocated = held.unwrap_or(self.retyped.in_heap(*allocated));
            }
            (Op::Store { value, .. }, Op::Store { value: old, .. }) => {
                *value = match self.flows.functions[self.func].values[visit.inst] {
                    Some(variable) => {
                        let held = b.module.types.pointer(self.flows.graph.space(variable));
                        self.convert(b, *value, held)
                    }
                    None => self.to_heap(b, *value, old),
                };
            }
            (Op::AtomicRmw { value, .. }, _) => *value = self.convert(b, *value, ty),
            (Op::CmpXchg { expected, new, .. }, Op::CmpXchg { new: old, .. }) => {
                (*expected, *new) = (self.to_heap(b, *expected, old), self.to_heap(b, *new, old));
            }
            (Op::InsertValue { member, .. }, Op::InsertValue { member: old, .. }) => {
                *member = self.to_heap(b, *member, old);
            }
            (Op::Gep { source, base, .. }, _) => {
                (*source, *base) = (self.retyped.in_heap(*source), self.to_space_of(b, *base, ty));
            }
            (Op::Cast { op: CastOp::AddrSpaceCast, value, .. }, Op::Cast { value: old, .. }) => {
                return Ok(Some(self.cast(b, *value, old, visit)));
            }
            (
                Op::Cast { op: CastOp::PtrToInt | CastOp::PtrToAddr, value, .. },
                Op::Cast { value: old, .. },
            ) => *value = self.to_heap(b, *value, old),
            (
                Op::Cast { value, .. }
                | Op::Freeze { value }
                | Op::InsertElement { element: value, .. },
                _,
            ) => *value = self.to_space_of(b, *value, ty),
            (Op::Select { if_true, if_false, .. }, _) => {
                (*if_true, *if_false) =
                    (self.convert(b, *if_true, ty), self.convert(b, *if_false, ty));
            }
            (Op::Compare { lhs, rhs, .. }, _) if b.module.types.holds_pointer(b.type_of(*lhs)) => {
                let common = self.common_type(b, [*lhs, *rhs]);
                (*lhs, *rhs) = (self.convert(b, *lhs, common), self.convert(b, *rhs, common));
            }
            (Op::Return { value: Some(value) }, _) => *value = self.result(b, *value)?,
            (Op::Call { .. }, _) => return self.call(b, visit).map(Some),
            _ => return Ok(None),
        }
        Ok(Some(b.push(op, ty)))
    }
}
