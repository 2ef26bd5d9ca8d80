//! Turns the parts of variables that are only loaded and stored, always in one way, into values.
//!
//! Unoptimised code keeps the address of one variable in another, so each round may free more. It
//! also copies handles with `memcpy`, after which any use would have to branch on which it has got.

use llspv_ir::{
    Align, Body, Builder, CastOp, EntityRef, EntitySet, Func, Inst, Intrinsic, Module, Op, Pass,
    Result, Rewriter, SecondaryMap, Step, Type, Value, limits,
};

use super::intrinsics::Intrinsics;
use super::opaque::{Opaque, Part};
use super::prune::prune;
use super::ssa::{Accesses, rename};
use crate::legalize::nothing;

pub(super) fn promote(
    module: &mut Module,
    rewriter: &mut Rewriter,
    (intrinsics, opaque): (&Intrinsics, &Opaque),
    func: Func,
) -> Result<()> {
    for _ in 0..limits::PROMOTION_ROUNDS {
        prune(module, intrinsics, func);
        let Some(body) = &module.functions[func].body else { break };
        let addresses = addresses(module, body);
        let mut copies = HandleCopies { opaque, addresses: &addresses };
        if body.insts.keys().any(|inst| copies.copied(module, body, inst).is_some()) {
            rewriter.rewrite(module, func, &mut copies)?;
            continue;
        }
        let accesses = promotable(module, body, &addresses);
        if accesses.is_empty() {
            break;
        }
        let body = module.functions[func].body.take().expect("it has just been seen");
        module.functions[func].body = Some(rename(module, &body, &accesses)?);
    }
    Ok(())
}

/// A constant number of bytes into a variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Address {
    variable: Inst,
    offset: u64,
}

type Addresses = SecondaryMap<Inst, Option<Address>>;

fn addresses(module: &Module, body: &Body) -> Addresses {
    let mut addresses = Addresses::new();
    for (inst, data) in &body.insts {
        let of = |pointer: Value| addresses[pointer.inst()?];
        let address = match data.op {
            Op::Alloca { count, .. } if module.constants.bits(count) == Some(1) => {
                Some(Address { variable: inst, offset: 0 })
            }
            Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. } => of(value),
            Op::Gep { source, base, indices, .. } => of(base).and_then(|base| {
                let step = module.constant_offset(source, &body[indices])?;
                Some(Address { offset: base.offset.checked_add_signed(step)?, ..base })
            }),
            _ => continue,
        };
        addresses[inst] = address.filter(|_| module.types.address_space(data.ty).is_some());
    }
    addresses
}

/// Takes apart each `memcpy` of a member with handles, so that those are loaded and stored.
struct HandleCopies<'a> {
    opaque: &'a Opaque,
    addresses: &'a Addresses,
}

impl HandleCopies<'_> {
    /// The type that an instruction copies, if it is one to take apart.
    fn copied(&self, module: &Module, body: &Body, inst: Inst) -> Option<Type> {
        let Op::Call { callee, args, .. } = body[inst].op else { return None };
        let &[to, from, size, volatile] = &body[args] else { return None };
        let is_copy =
            module.intrinsic(module.constants.function(callee)?) == Some(Intrinsic::MemCpy);
        let size = module
            .constants
            .bits(size)
            .filter(|_| is_copy && module.constants.is_zero_value(volatile))?;
        [to, from].into_iter().find_map(|pointer| {
            let Address { variable, offset } = self.addresses[pointer.inst()?]?;
            let Op::Alloca { allocated, .. } = body[variable].op else { return None };
            self.opaque.member_at(&module.types, allocated, offset, size)
        })
    }
}

impl Pass for HandleCopies<'_> {
    fn instruction(&mut self, b: &mut Builder, step: Step) -> Result<Option<Value>> {
        let (Op::Call { args, .. }, Some(ty)) =
            (step.op, self.copied(b.module, step.old, step.inst))
        else {
            return Ok(None);
        };
        let ends = [b.body[args][0], b.body[args][1]];
        for Part { offset, ty, .. } in self.opaque.parts(b, ty)? {
            let [to, from] = ends.map(|pointer| b.byte_offset(pointer, offset));
            let value = b.load(ty, from, Align::ONE);
            b.store(value, to, Align::ONE);
        }
        Ok(Some(nothing(b)))
    }
}

/// The loads and stores of each part that can be promoted.
fn promotable(module: &Module, body: &Body, addresses: &Addresses) -> Accesses {
    let (mut escaped, mut found) = (EntitySet::new(), Vec::<(Address, Inst, Type)>::new());
    for (inst, data) in &body.insts {
        let mut escape = |value: Value| {
            if let Some(address) = value.inst().and_then(|inst| addresses[inst]) {
                escaped.insert(address.variable);
            }
        };
        let (pointer, ty, access) = match data.op {
            Op::Load { pointer, access } => (pointer, data.ty, access),
            Op::Store { value, pointer, access } => {
                escape(value);
                (pointer, body.type_of(&module.constants, value), access)
            }
            // The variable keeps its identity, whatever becomes of its contents.
            Op::Compare { .. } => continue,
            _ if addresses[inst].is_some() => continue,
            _ => {
                body.for_each_operand(inst, escape);
                continue;
            }
        };
        if access.volatile {
            escape(pointer);
        }
        found.extend(pointer.inst().and_then(|inst| addresses[inst]).map(|at| (at, inst, ty)));
    }
    found.retain(|entry| !escaped.contains(entry.0.variable));
    found.sort_unstable_by_key(|entry| (entry.0, entry.1.index()));
    let (mut accesses, mut rest) = (Accesses::default(), &found[..]);
    while let Some(&(first, _, ty)) = rest.first() {
        let mut end = 0;
        let overlaps = |&&(address, _, ty): &&(Address, Inst, Type)| {
            let is_inside =
                address == first || (address.variable == first.variable && address.offset < end);
            end = end.max(address.offset.saturating_add(module.types.store_size(ty)));
            is_inside
        };
        let group;
        (group, rest) = rest.split_at(rest.iter().take_while(overlaps).count());
        if group.iter().all(|entry| (entry.0, entry.2) == (first, ty)) {
            accesses.add(ty, group.iter().map(|entry| entry.1));
        }
    }
    accesses
}
